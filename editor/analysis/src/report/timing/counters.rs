//! What tells one use of a combo from the next: a variable, or the stacks of an effect on its owner.

use gasworks_core::authoring::*;
use gasworks_project::edit::ranks::cell_text;
use rustc_hash::FxHashMap;

use super::Uses;
use crate::report::Recording;

/// Of a node that several uses run.
#[derive(Clone, Debug, PartialEq)]
pub struct Sharing {
    pub uses: usize,
    /// Holds when this use reaches the node, and not when the one before or after it does.
    pub condition: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq)]
enum Counter {
    Variable(Name),
    Stacks(EffectId),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Counters {
    /// Each with its first value.
    all: Vec<(Counter, f64)>,
    /// By actor, and place in `all`.
    changes: FxHashMap<(ActorId, usize), Vec<(EventId, f64)>>,
}

impl Counters {
    pub fn new(recording: &Recording, ability: &Ability) -> Self {
        let mut all = Vec::new();
        if ability.instancing == Instancing::PerActor {
            all.extend(ability.variables.iter().map(|(name, first)| (Counter::Variable(name.clone()), first.0)));
        }
        for (_, node) in ability.wired_nodes() {
            let Node::Do { actions, .. } = node else { continue };
            for action in actions {
                if let Action::ApplyEffect { effect, to: Role::Source, .. } = action {
                    let effect = recording.names().effect_called(&AssetId::new(Kind::Effect, effect.0.clone()));
                    all.extend(effect.map(|effect| (Counter::Stacks(effect), 0.0)));
                }
            }
        }
        Self { all, changes: FxHashMap::default() }
    }

    pub fn take_in(&mut self, recording: &Recording, own: &AssetId, ability: &Ability, id: EventId) {
        let event = recording.trace.event(id);
        let (counter, value) = match event.happening {
            Happening::VariableSet { site, value } if recording.names().site(site).asset == *own => {
                let Some(variable) = variable_set_at(ability, &recording.names().site(site).path) else { return };
                (Counter::Variable(variable), value)
            }
            Happening::Applied { effect, stacks, entry: Some(_), .. }
            | Happening::StacksDropped { effect, stacks, .. } => (Counter::Stacks(effect), stacks.into()),
            Happening::Expired { effect, .. } | Happening::Removed { effect, .. } => (Counter::Stacks(effect), 0.0),
            _ => return,
        };
        if let Some(place) = self.all.iter().position(|(held, _)| *held == counter) {
            self.changes.entry((event.actor, place)).or_default().push((id, value));
        }
    }

    fn value(&self, place: usize, (actor, before): (ActorId, EventId)) -> f64 {
        let changes = self.changes.get(&(actor, place)).map_or(&[][..], Vec::as_slice);
        let earlier = &changes[..changes.partition_point(|(event, _)| *event < before)];
        earlier.last().map_or(self.all[place].1, |(_, value)| *value)
    }
}

/// As it is declared.
fn variable_set_at(ability: &Ability, path: &FieldPath) -> Option<Name> {
    let action = match &path.0[..] {
        [Segment::Field("on_end"), Segment::Index(index), ..] => ability.on_end.get(*index)?,
        [_, Segment::Key(node), _, Segment::Index(index), ..] => match ability.nodes.find(node)? {
            Node::Do { actions, .. } | Node::Projectile { actions, .. } => actions.get(*index)?,
            _ => return None,
        },
        _ => return None,
    };
    let Action::Set { variable, .. } = action else { return None };
    ability.variables.names().find(|declared| declared.matches(variable)).cloned()
}

impl Uses {
    /// `None` unless another use by the same actor runs the node too, and the ability may be a combo.
    pub(super) fn sharing(&self, recording: &Recording, index: usize, node: &Name) -> Option<Sharing> {
        let actor = self.uses[index].actor;
        let arrival = |index: usize| {
            let visit = self.uses[index].visits.iter().find(|visit| visit.wire.to == *node)?;
            (self.uses[index].actor == actor).then_some((actor, visit.event))
        };
        let (own, all) = (arrival(index)?, (0..self.uses.len()).filter_map(arrival).collect::<Vec<_>>());
        // A combo comes round again, so only the uses next to this one have to differ from it.
        let neighbours: Vec<_> =
            all.windows(2).filter(|pair| pair.contains(&own)).flatten().copied().filter(|it| *it != own).collect();
        let condition = self.counters.all.iter().enumerate().find_map(|(place, (counter, _))| {
            let value = self.counters.value(place, own);
            // A variable that holds a time or an amount is no count, and may never be the same again.
            if value.fract() != 0.0 || neighbours.iter().any(|other| self.counters.value(place, *other) == value) {
                return None;
            }
            let read = match counter {
                Counter::Variable(name) => quoted(name.as_str()),
                Counter::Stacks(effect) => {
                    format!("stacks_of(self, {})", quoted(recording.names().effect(*effect).as_str()))
                }
            };
            Some(format!("{read} == {}", cell_text(value)).as_str().into())
        });
        let has_branch = self.ability.nodes.iter().any(|(_, node)| matches!(node, Node::Branch { .. }));
        (all.len() > 1 && (has_branch || !self.counters.all.is_empty()))
            .then_some(Sharing { uses: all.len(), condition })
    }
}
