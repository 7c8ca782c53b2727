//! A trace as curves and lanes.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::{listed, reason_text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub end: f64,
    pub curves: Vec<AttributeCurve>,
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AttributeCurve {
    pub actor: Name,
    pub attribute: Name,
    /// The value before anything happened, then the value after each instant that changed it.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub time: f64,
    pub base: f64,
    pub current: f64,
}

/// One effect or ability on one actor. Entries that overlap go on lanes of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub actor: Name,
    pub asset: AssetId,
    pub bars: Vec<Bar>,
    pub marks: Vec<Mark>,
}

/// A stretch in which an entry stays the same.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub from: f64,
    /// `None` if it outlasts the run.
    pub until: Option<f64>,
    pub stacks: u32,
    pub is_inhibited: bool,
    pub source: Name,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub time: f64,
    pub kind: MarkKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MarkKind {
    /// An instant effect's application.
    Hit,
    Tick,
    Overflow,
    /// Its entry was removed before its time.
    Removal,
    /// With the reasons in words.
    Refusal(String),
}

/// Every attribute of every actor, as it is after the first `count` events.
pub fn starting_values(
    simulation: &Simulation,
    trace: &Trace,
    count: usize,
) -> IndexMap<(ActorId, AttributeId), Point> {
    let held = simulation
        .actors()
        .flat_map(|actor| simulation.attributes(actor).iter().map(move |&attribute| (actor, attribute)));
    let mut values: IndexMap<_, _> = held.map(|key| (key, Point::default())).collect();
    for event in &trace.events[..count] {
        if let Happening::Changed { attribute, base, current } = event.happening {
            values.insert((event.actor, attribute), Point { time: 0.0, base, current });
        }
    }
    values
}

impl Timeline {
    /// Shows everything that changes after the actors are set up.
    pub fn whole(simulation: &Simulation, trace: &Trace, end: Time) -> Self {
        Self::new(simulation, trace, end, trace.setup_length, |_| true)
    }

    /// Starts after `skipped` events. It shows the attributes and entries that some event touches
    /// for which `matters` holds, and shows all that happens to those.
    pub fn new(
        simulation: &Simulation,
        trace: &Trace,
        end: Time,
        skipped: usize,
        matters: impl Fn(usize) -> bool,
    ) -> Self {
        let matters = |index| index >= skipped && matters(index);
        Self {
            end: end.seconds(),
            curves: curves(simulation, trace, skipped, matters),
            lanes: ability_lanes(simulation, trace, matters)
                .into_iter()
                .chain(lanes(simulation, trace, matters))
                .collect(),
        }
    }

    pub fn curve(&self, actor: &Name, attribute: &Name) -> Option<&AttributeCurve> {
        self.curves.iter().find(|curve| curve.actor.matches(actor) && curve.attribute.matches(attribute))
    }
}

fn curves(
    simulation: &Simulation,
    trace: &Trace,
    skipped: usize,
    matters: impl Fn(usize) -> bool,
) -> Vec<AttributeCurve> {
    let start = starting_values(simulation, trace, skipped).into_iter();
    let mut all: IndexMap<_, _> = start.map(|(key, point)| (key, (false, vec![point]))).collect();
    for (index, event) in trace.events.iter().enumerate().skip(skipped) {
        let Happening::Changed { attribute, base, current } = event.happening else { continue };
        let Some((is_shown, points)) = all.get_mut(&(event.actor, attribute)) else { continue };
        let time = event.time.seconds();
        if points.len() > 1 {
            points.pop_if(|last| last.time == time);
        }
        points.push(Point { time, base, current });
        *is_shown |= matters(index);
    }
    let named = |((actor, attribute), (_, points))| AttributeCurve {
        actor: simulation.actor_name(actor).clone(),
        attribute: simulation.names().attribute(attribute).clone(),
        points,
    };
    all.into_iter().filter(|(_, (is_shown, _))| *is_shown).map(named).collect()
}

/// The effect that an event is about, and its entry if it has one.
pub fn effect_of(happening: &Happening) -> Option<(EffectId, Option<EntryNumber>)> {
    match *happening {
        Happening::Applied { effect, entry, .. } | Happening::Executed { effect, entry } => Some((effect, entry)),
        Happening::Refused { effect, .. } => Some((effect, None)),
        Happening::Overflowed { effect, entry }
        | Happening::Inhibited { effect, entry }
        | Happening::Resumed { effect, entry }
        | Happening::StacksDropped { effect, entry, .. }
        | Happening::EndMoved { effect, entry, .. }
        | Happening::Expired { effect, entry }
        | Happening::Removed { effect, entry } => Some((effect, Some(entry))),
        _ => None,
    }
}

fn lanes(simulation: &Simulation, trace: &Trace, matters: impl Fn(usize) -> bool) -> Vec<Lane> {
    let about_effects = || {
        trace.events.iter().enumerate().filter_map(|(index, event)| Some((index, event, effect_of(&event.happening)?)))
    };
    let shown: HashSet<EntryNumber> =
        about_effects().filter(|(index, ..)| matters(*index)).filter_map(|(.., (_, entry))| entry).collect();
    let mut groups: IndexMap<(ActorId, EffectId), Vec<Lane>> = IndexMap::new();
    let mut lane_of = HashMap::new();
    for (index, event, (effect, entry)) in about_effects() {
        if !entry.map_or_else(|| matters(index), |entry| shown.contains(&entry)) {
            continue;
        }
        let group = groups.entry((event.actor, effect)).or_default();
        let free = || {
            group.iter().position(|lane| lane.bars.last().is_none_or(|bar| bar.until.is_some())).unwrap_or(group.len())
        };
        let place = entry.map_or(0, |entry| *lane_of.entry(entry).or_insert_with(free));
        if place == group.len() {
            let (actor, effect) =
                (simulation.actor_name(event.actor).clone(), simulation.names().effect(effect).clone());
            group.push(Lane { actor, asset: AssetId::new(Kind::Effect, effect), bars: Vec::new(), marks: Vec::new() });
        }
        group[place].take_in(simulation, event);
    }
    groups.into_values().flatten().collect()
}

/// A bar's stacks are the runs in progress.
fn ability_lanes(simulation: &Simulation, trace: &Trace, matters: impl Fn(usize) -> bool) -> Vec<Lane> {
    let mut lanes: IndexMap<(ActorId, AbilityId), Lane> = IndexMap::new();
    for (index, event) in trace.events.iter().enumerate() {
        let (ability, runs, mark) = match event.happening {
            Happening::Activated { ability, .. } => (ability, 1, Some(MarkKind::Hit)),
            Happening::Ended { ability, cancelled } => (ability, -1, cancelled.then_some(MarkKind::Removal)),
            Happening::Failed { ability, reasons } | Happening::CommitFailed { ability, reasons } => {
                (ability, 0, Some(MarkKind::Refusal(listed(reasons.iter().map(reason_text), "and"))))
            }
            _ => continue,
        };
        if !matters(index) && !lanes.contains_key(&(event.actor, ability)) {
            continue;
        }
        let (time, actor) = (event.time.seconds(), simulation.actor_name(event.actor));
        let asset = AssetId::new(Kind::Ability, simulation.names().ability(ability).clone());
        let lane = lanes.entry((event.actor, ability)).or_insert(Lane {
            actor: actor.clone(),
            asset,
            bars: Vec::new(),
            marks: Vec::new(),
        });
        lane.marks.extend(mark.map(|kind| Mark { time, kind }));
        if runs != 0 {
            let stacks = lane
                .bars
                .last()
                .filter(|bar| bar.until.is_none())
                .map_or(0, |bar| bar.stacks)
                .saturating_add_signed(runs);
            lane.go_on(
                time,
                (stacks > 0).then(|| Bar {
                    from: time,
                    until: None,
                    stacks,
                    is_inhibited: false,
                    source: actor.clone(),
                }),
            );
        }
    }
    lanes.into_values().collect()
}

impl Lane {
    fn take_in(&mut self, simulation: &Simulation, event: &Event) {
        let time = event.time.seconds();
        let mut mark = |kind| self.marks.push(Mark { time, kind });
        match event.happening {
            Happening::Applied { entry: None, .. } => mark(MarkKind::Hit),
            Happening::Executed { entry: Some(_), .. } => mark(MarkKind::Tick),
            // With a limit of one, overflowing is only being applied again.
            Happening::Overflowed { .. } if self.bars.last().is_some_and(|bar| bar.stacks > 1) => {
                mark(MarkKind::Overflow)
            }
            Happening::Removed { .. } => mark(MarkKind::Removal),
            Happening::Refused { reasons, .. } => {
                mark(MarkKind::Refusal(listed(reasons.iter().map(reason_text), "and")))
            }
            _ => {}
        }
        let open = self.bars.last().filter(|bar| bar.until.is_none()).cloned();
        let next = match event.happening {
            Happening::Applied { entry: Some(_), source, stacks, .. } => {
                let is_inhibited = open.is_some_and(|bar| bar.is_inhibited);
                Some(Bar {
                    from: time,
                    until: None,
                    stacks,
                    is_inhibited,
                    source: simulation.actor_name(source).clone(),
                })
            }
            Happening::StacksDropped { stacks, .. } => open.map(|bar| Bar { stacks, ..bar }),
            Happening::Inhibited { .. } => open.map(|bar| Bar { is_inhibited: true, ..bar }),
            Happening::Resumed { .. } => open.map(|bar| Bar { is_inhibited: false, ..bar }),
            Happening::Expired { .. } | Happening::Removed { .. } => None,
            _ => return,
        };
        self.go_on(time, next);
    }

    /// Ends the open bar, and starts the next.
    fn go_on(&mut self, time: f64, next: Option<Bar>) {
        self.bars.pop_if(|bar| bar.until.is_none() && bar.from == time);
        if let Some(last) = self.bars.last_mut() {
            last.until.get_or_insert(time);
        }
        self.bars.extend(next.map(|bar| Bar { from: time, ..bar }));
    }
}

impl AttributeCurve {
    /// Before time 0, this is the value before anything happened.
    pub fn at(&self, time: f64) -> Point {
        self.points[self.points.partition_point(|point| point.time <= time).saturating_sub(1)]
    }

    pub fn last(&self) -> Point {
        self.at(f64::INFINITY)
    }

    pub fn base_differs(&self) -> bool {
        self.points.iter().any(|point| point.base != point.current)
    }

    /// The lowest and highest value, base or current.
    pub fn range(&self) -> (f64, f64) {
        let values = self.points.iter().flat_map(|point| [point.base, point.current]);
        values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
    }

    pub fn padded_range(&self) -> (f64, f64) {
        padded(self.range())
    }

    /// The corners of a step line.
    pub fn steps(&self, from: f64, until: f64, value: impl Fn(&Point) -> f64) -> Vec<[f64; 2]> {
        let mut corners = vec![[from, value(&self.points[0])]];
        for pair in self.points.windows(2).filter(|pair| pair[1].time <= until) {
            corners.extend(pair.iter().map(|point| [pair[1].time, value(point)]));
        }
        corners.push([until, value(&self.at(until))]);
        corners
    }
}

/// A range with room around it, and a size that a plot can divide by.
pub fn padded((low, high): (f64, f64)) -> (f64, f64) {
    let (low, high) = (low.clamp(-1e100, 1e100), high.clamp(-1e100, 1e100));
    let room = if high - low > high.abs() * 1e-9 { (high - low) * 0.14 } else { (high.abs() * 0.1).max(1.0) };
    (low - room, high + room)
}
