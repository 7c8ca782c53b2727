//! What the time axis's gestures do to an ability's nodes.

mod structure;
mod written;

use gasworks_core::authoring::*;

use crate::Project;
pub use structure::{Removal, Spot, add_hit, add_window, remove, separate};
pub use written::WrittenTime;

/// An output pin: the ability's `start`, or the one at `path` within a node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PinId {
    pub node: Option<Name>,
    pub path: FieldPath,
}

impl PinId {
    pub fn then(node: &Name) -> Self {
        Self { node: Some(node.clone()), path: FieldPath::of("then") }
    }

    pub fn is(&self, field: &'static str) -> bool {
        self.path.0 == [Segment::Field(field)]
    }

    /// Its place among its montage's notifies, if it is the pin of one.
    pub fn notify(&self) -> Option<usize> {
        if let [Segment::Field("notifies"), Segment::Index(index), _] = self.path.0[..] { Some(index) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub from: PinId,
    pub to: Name,
}

/// Where a time is written. The names are those of nodes, and the numbers are places in their lists.
#[derive(Clone, Debug, PartialEq)]
pub enum TimeField {
    Length(Name),
    Interval(Name),
    Timeout(Name),
    Notify(Name, usize),
    WindowStart(Name, usize),
    WindowEnd(Name, usize),
    /// The `delay` of an `ApplyEffect`.
    ActionDelay(Name, usize),
    Duration(EffectName),
    /// Nothing waits here yet, so a `Delay` goes into this wire.
    NewDelay(Wire),
}

impl TimeField {
    pub fn node(&self) -> Option<&Name> {
        match self {
            Self::Length(node)
            | Self::Interval(node)
            | Self::Timeout(node)
            | Self::Notify(node, _)
            | Self::WindowStart(node, _)
            | Self::WindowEnd(node, _)
            | Self::ActionDelay(node, _) => Some(node),
            Self::Duration(_) | Self::NewDelay(_) => None,
        }
    }

    /// "the length of “swing”".
    pub fn words(&self) -> String {
        match self {
            Self::Length(node) => format!("the length of “{node}”"),
            Self::Interval(node) => format!("the interval of “{node}”"),
            Self::Timeout(node) => format!("the timeout of “{node}”"),
            Self::Notify(node, _) => format!("a notify of “{node}”"),
            Self::WindowStart(node, _) | Self::WindowEnd(node, _) => format!("a window of “{node}”"),
            Self::ActionDelay(node, _) => format!("a delay in “{node}”"),
            Self::Duration(effect) => format!("the duration of {effect}"),
            Self::NewDelay(wire) => format!("a new Delay before “{}”", wire.to),
        }
    }

    /// What is written there now, if there is such a place.
    pub fn read(&self, bundle: &Bundle, ability: &Ability) -> Option<Formula> {
        match self {
            Self::NewDelay(_) => Some(Formula::default()),
            Self::Duration(effect) => match bundle.whole_effect(bundle.get(effect)?).duration {
                Duration::Seconds(seconds) => Some(seconds),
                _ => None,
            },
            _ => Some(match self.within(&mut ability.nodes.find(self.node()?)?.clone())? {
                Slot::Formula(formula) => formula.clone(),
                Slot::Number(number) => number.0.into(),
            }),
        }
    }

    fn within<'n>(&self, node: &'n mut Node) -> Option<Slot<'n>> {
        Some(match (self, node) {
            (
                Self::Length(_),
                Node::Delay { seconds, .. }
                | Node::Montage { seconds, .. }
                | Node::Dash { seconds, .. }
                | Node::WeaponTrace { seconds, .. },
            ) => Slot::Formula(seconds),
            (Self::Interval(_), Node::Repeat { every, .. }) => Slot::Formula(every),
            (
                Self::Timeout(_),
                Node::WaitEvent { timeout, .. } | Node::WaitInput { timeout, .. } | Node::WaitUntil { timeout, .. },
            ) => Slot::Formula(timeout.as_mut()?),
            (Self::Notify(_, index), Node::Montage { notifies, .. }) => Slot::Number(&mut notifies.get_mut(*index)?.at),
            (Self::WindowStart(_, index), Node::Montage { windows, .. }) => {
                Slot::Number(&mut windows.get_mut(*index)?.from)
            }
            (Self::WindowEnd(_, index), Node::Montage { windows, .. }) => {
                Slot::Number(&mut windows.get_mut(*index)?.until)
            }
            (Self::ActionDelay(_, index), Node::Do { actions, .. }) => match actions.get_mut(*index)? {
                Action::ApplyEffect { delay, .. } => Slot::Formula(delay),
                _ => return None,
            },
            _ => return None,
        })
    }
}

enum Slot<'n> {
    Formula(&'n mut Formula),
    Number(&'n mut Number),
}

/// How one field follows a drag.
#[derive(Clone, Debug, PartialEq)]
pub struct Shift {
    pub field: TimeField,
    pub written: WrittenTime,
    /// What the field gains for each second of the drag: a montage's rate, or a third for a repeat's third lap.
    pub gain: f64,
    /// The values that it may take.
    pub least: f64,
    pub most: f64,
}

/// A drag's hold on an ability. It keeps what was there at first, so each frame's edit replaces the last one's.
#[derive(Clone, Debug)]
pub struct Retiming {
    id: AssetId,
    ability: Ability,
    effects: Vec<(AssetId, Asset)>,
    shifts: Vec<Shift>,
}

impl Retiming {
    /// `None` if a field no longer says what it did when the shifts were worked out.
    pub fn new(bundle: &Bundle, id: &AssetId, shifts: &[Shift]) -> Option<Self> {
        let (ability, mut effects) = (bundle.get::<Ability>(&id.name)?, Vec::new());
        for Shift { field, written, .. } in shifts {
            if field.read(bundle, ability)? != written.formula {
                return None;
            } else if let TimeField::Duration(effect) = field {
                let (id, effect) = bundle.assets.get_key_value(&AssetId::new(Kind::Effect, effect.0.clone()))?;
                effects.push((id.clone(), effect.clone()));
            }
        }
        Some(Self { id: id.clone(), ability: ability.clone(), effects, shifts: shifts.to_vec() })
    }

    /// How many seconds earlier (below 0) and later it can go.
    pub fn limits(&self) -> (f64, f64) {
        let (mut earliest, mut latest) = (f64::NEG_INFINITY, f64::INFINITY);
        for Shift { written, gain, least, most, .. } in &self.shifts {
            let [one, other] = [least, most].map(|limit| (limit - written.value) / gain);
            (earliest, latest) = (earliest.max(one.min(other)), latest.min(one.max(other)));
        }
        (earliest.min(0.0), latest.max(0.0))
    }

    /// Goes by so many seconds from where it began, as far as its limits allow.
    pub fn apply(&self, project: &mut Project, seconds: f64) {
        let (earliest, latest) = self.limits();
        let (seconds, mut ability) = (seconds.clamp(earliest, latest), self.ability.clone());
        for (id, effect) in &self.effects {
            project.set(id, effect.clone());
        }
        let shifts = if seconds.is_finite() && seconds.abs() >= written::FINEST / 2.0 { &self.shifts[..] } else { &[] };
        for Shift { field, written, gain, .. } in shifts {
            let formula = written.changed_to(written.value + seconds * gain);
            match field {
                TimeField::NewDelay(wire) => structure::delay(&mut ability, wire, formula),
                // Of an effect that exists, this sets only the duration, as an override if it was inherited.
                TimeField::Duration(effect) => {
                    let folder = project.folder(&self.id).clone();
                    project.set_cooldown(effect, &folder, &self.id.name, Duration::Seconds(formula));
                }
                _ => {
                    let node = field.node().and_then(|name| super::ability_pins::node_mut(&mut ability, name));
                    match (node.and_then(|node| field.within(node)), formula) {
                        (Some(Slot::Formula(slot)), formula) => *slot = formula,
                        (Some(Slot::Number(slot)), Formula::Constant(value)) => slot.0 = value,
                        _ => {}
                    }
                }
            }
        }
        project.set(&self.id, ability.into());
    }
}
