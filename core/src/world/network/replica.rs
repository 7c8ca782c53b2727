//! The server's world as it is sent, and taking it in on the client.

use std::ops::Range;

use super::*;
use crate::world::arena::{Arena, EntryKey, VariablesKey};
use crate::world::state::{ActorState, Entry, Variables};

/// It holds all that the server has, so that values aggregate as they do there. The view leaves out what is not sent.
#[derive(Debug)]
pub(super) struct Replica {
    pub arrives: Time,
    /// Of the server's trace, since the replica before.
    pub events: Range<usize>,
    pub actors: Ids<ActorId, ActorState>,
    pub entries: Arena<EntryKey, Entry>,
    variables: Arena<VariablesKey, Variables>,
    /// The activations of the player's abilities that are still running.
    pub running: Vec<EventId>,
}

impl Engine<'_> {
    /// On the server. A run that the client `predicts` holds its tags there by itself, and they are not sent.
    pub(super) fn replicate(
        &mut self,
        link: Link,
        events: Range<usize>,
        predicts: impl Fn(EventId) -> bool,
    ) -> Replica {
        let (mut actors, state) = (self.state.actors.clone(), &mut *self.state);
        state.guards.work += (actors.len() * self.library.attributes.len() + state.entries.values().count()) as u64 / 8;
        let (player, own) = (&state.actors[link.actor], &mut actors[link.actor]);
        let is_predicted = |key: &_| state.instances[*key].cause.is_some_and(&predicts);
        let owned = player
            .instances
            .iter()
            .copied()
            .filter(is_predicted)
            .flat_map(|key| &self.library.abilities[state.instances[key].ability].owned_tags);
        let waits = player.waits.iter().map(|&key| &state.waits[key]).filter(|wait| is_predicted(&wait.instance));
        for tag in owned.chain(waits.flat_map(|wait| wait.open_windows())) {
            own.held_tags.iter_mut().filter(|held| held.tag == *tag).for_each(|held| held.count -= 1);
        }
        own.held_tags.retain(|held| held.count > 0);
        own.tag_mask = self.library.tags.mask(own.tags());
        let running = player.instances.iter().filter_map(|&key| state.instances[key].cause).collect();
        let (entries, variables) = (state.entries.clone(), state.variables.clone());
        Replica { arrives: state.now + link.latency, events, actors, entries, variables, running }
    }

    /// On the client. The runs of its own abilities are all that it keeps.
    pub(super) fn rebuild<'p>(
        &mut self,
        link: Link,
        replica: &Replica,
        predictions: impl Iterator<Item = &'p Predicted>,
    ) {
        let (library, state) = (self.library, &mut *self.state);
        for variables in state.entries.values().filter_map(|entry| entry.variables) {
            state.variables.remove(variables);
        }
        state.entries = replica.entries.clone();
        for key in replica.entries.keys() {
            let entry = &mut state.entries[key];
            entry.variables = entry.variables.map(|theirs| state.variables.insert(replica.variables[theirs].clone()));
            entry.end = entry.end.map(|end| end + link.latency);
        }
        for id in replica.actors.ids() {
            let (held, mut fresh) = (&mut state.actors[id], replica.actors[id].clone());
            for grant in &mut fresh.grants {
                let known = held.grants.iter().find(|known| known.ability == grant.ability);
                let triggers = library.abilities[grant.ability].triggers.iter().zip(&grant.seen);
                let at_first = triggers.map(|(trigger, seen)| *seen && matches!(trigger, TriggerDef::TagAdded(_)));
                grant.seen = known.map_or(at_first.collect(), |known| known.seen.clone());
            }
            let old = std::mem::replace(held, fresh);
            (held.random, held.instances, held.waits, held.listeners) =
                (old.random, old.instances, old.waits, old.listeners);
            (held.kept_variables, held.held_inputs, held.is_prompted) =
                (old.kept_variables, old.held_inputs, old.is_prompted);
            (held.montage, held.dash) = (old.montage, old.dash);
        }

        let player = &state.actors[link.actor];
        let owned =
            player.instances.iter().flat_map(|&key| &library.abilities[state.instances[key].ability].owned_tags);
        let tags: Vec<TagId> =
            owned.chain(player.waits.iter().flat_map(|&key| state.waits[key].open_windows())).copied().collect();
        self.hold_tags(link.actor, &tags, true);
        self.settle();
        predictions.for_each(|predicted| _ = self.put_on(link.actor, predicted));
        self.state.actors[link.actor].may_react = true;
        self.state.actors.ids().for_each(|actor| self.touch(actor));
    }
}
