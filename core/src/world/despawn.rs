//! Takes actors out of the world. One that others can still read stays, frozen, until none can.

use serde::{Deserialize, Serialize};

use super::settle::{Node, Part};
use super::state::Ended;
use super::waits::Wait;
use super::*;
use crate::library::*;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Departed {
    /// Those that something may still refer to, and how many did when that was last looked into.
    lingering: Vec<ActorId>,
    kept: usize,
    /// Ids for the next actors.
    pub vacant: Vec<ActorId>,
}

impl Engine<'_> {
    /// Its abilities are cancelled, so their `on_end` runs. Its entries go without their expiry actions.
    pub(super) fn despawn(&mut self, actor: ActorId) {
        self.state.actors[actor].is_gone = true;
        self.state.actors[actor].grants.clear();
        self.cancel_where(actor, |_, _| true);
        for key in std::mem::take(&mut self.state.actors[actor].entries) {
            let entry = self.state.entries[key].clone();
            self.record(actor, Happening::Removed { effect: entry.effect, entry: entry.number() });
            if entry.is_on {
                self.entry_cues(key, CueMoment::Removed);
                for modifier in self.library.effects[entry.effect].lasting_modifiers() {
                    let node = Node { actor, attribute: modifier.attribute, part: Part::Current };
                    self.watch(node, &modifier.follows, &Context::new(&entry.spec, actor), false);
                }
            }
            self.state.ended.extend(entry.variables.map(Ended::Variables).into_iter().chain([Ended::Entry(key)]));
        }
        let gone = &mut self.state.actors[actor];
        for attribute in self.library.attributes.ids() {
            let slot = &mut gone.slots[attribute];
            (slot.is_present, slot.values.modifiers) = (false, Default::default());
        }
        self.aim_again_at(actor);
        self.state.departed.lingering.push(actor);
        self.state_changed(actor);
        self.step();
    }
}

impl State {
    /// Looks through the whole world, so only once enough have gone to pay for that.
    pub(super) fn free_departed(&mut self) {
        if self.departed.lingering.len() <= 2 * self.departed.kept + 16 + self.actors.len() / 8 {
            return;
        }
        let mut is_needed = vec![false; self.actors.len()];
        let referred = (self.actors.iter().filter(|actor| !actor.is_gone).filter_map(|actor| actor.target))
            .chain(self.entries.values().map(|entry| entry.spec.source))
            .chain(self.instances.values().map(|instance| instance.target))
            .chain(self.waits.values().map(|wait| wait.flow.target))
            .chain(self.waits.values().flat_map(Wait::already_hit).copied())
            .chain(self.projectiles.values().flat_map(|flying| [flying.spec.source, flying.flow.target]))
            .chain(self.projectiles.values().flat_map(|flying| &flying.passed).copied())
            .chain(self.delayed.values().flat_map(|delayed| [delayed.spec.source, delayed.target]));
        referred.for_each(|actor| is_needed[actor.index()] = true);
        let Departed { lingering, kept, vacant } = &mut self.departed;
        for actor in lingering.extract_if(.., |actor| !is_needed[actor.index()]) {
            // Its projectiles shared them.
            for (_, key) in self.actors[actor].kept_variables.drain(..) {
                self.variables.remove(key);
            }
            vacant.push(actor);
        }
        *kept = lingering.len();
    }
}
