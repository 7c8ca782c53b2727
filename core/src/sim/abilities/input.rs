//! Pressing and releasing inputs (A8).

use smallvec::SmallVec;

use crate::asset::Edge;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::WaitId;
use crate::sim::observe::Happening;
use crate::sim::store::Aim;

impl Sim<'_> {
    pub fn input(&mut self, actor: ActorId, input: TagId, edge: Edge, aim: Aim) {
        let is_pressed = edge == Edge::Press;
        self.store.set_input(actor, input, is_pressed);
        let waiting = self.store.waits_on(actor).filter(|&wait| self.awaited_input(wait) == Some((input, edge)));
        let waiting: SmallVec<[WaitId; 4]> = waiting.collect();
        let bound = self.granted(actor, |grant| is_pressed && grant.input() == Some(input));
        let mut tried: SmallVec<[AbilityId; 4]> = SmallVec::new();
        for ability in bound {
            let takes_it = |&wait: &WaitId| self.store.runs[self.store.waits[wait].run].ability == ability;
            if self.store.first_run_of(actor, ability).is_none()
                || (!waiting.iter().any(takes_it) && self.would_wait(actor, ability, aim))
            {
                tried.push(ability);
            }
        }
        self.because(actor, Happening::Input { input, is_pressed }, |this| {
            for wait in waiting {
                let held = &this.store.waits[wait];
                this.wake(wait, aim, held.flow.with_value((this.now() - held.started).seconds()).payload);
            }
            for ability in tried {
                this.activate_or_wait(actor, ability, aim);
            }
        });
    }

    fn awaited_input(&self, wait: WaitId) -> Option<(TagId, Edge)> {
        let wait = &self.store.waits[wait];
        let Task::WaitInput { edge, input } = wait.definition(self.library).task else { return None };
        Some((input.or(self.store.runs[wait.run].input)?, edge))
    }
}
