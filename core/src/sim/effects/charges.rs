//! Cooldowns whose charges come back one after another (L4).

use super::stacking::Stack;
use crate::asset::{StackBy, StackDuration, StackExpiration, StackPeriod};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::EntryId;
use crate::sim::observe::Happening;
use crate::sim::store::Entry;
use crate::sim::values::Context;

/// How a use joins the entry, whatever the effect says. Its own `scale` and `on_change` still hold.
static IN_TURN: StackingDef = StackingDef {
    by: StackBy::Target,
    limit: None,
    limit_reads_variables: false,
    duration: StackDuration::Keep,
    max_duration: None,
    period: StackPeriod::Keep,
    expiration: StackExpiration::RemoveOne,
    scale: false,
    suppress_cues: false,
    on_change: Vec::new(),
    on_overflow: Vec::new(),
    deny: false,
    clear: false,
};

impl<'l> Sim<'l> {
    /// Whether an application spends a charge: it is by such an ability on its owner, or charges are coming back.
    pub(super) fn is_charge(&self, effect: EffectId, context: &Context) -> bool {
        let by_its_ability = context.spec.origin.ability.is_some_and(|ability| {
            self.library.abilities[ability].recharges_in_turn
                && self.library.abilities[ability].cooldown == Some(effect)
        });
        (by_its_ability && context.spec.source == context.target())
            || self.charges_of(context.target(), effect).is_some()
    }

    fn charges_of(&self, actor: ActorId, effect: EffectId) -> Option<EntryId> {
        self.store.entries_of(actor, effect, None).find(|&entry| self.store.entries[entry].is_in_turn())
    }

    /// As `find_stack` does. An entry that something else made becomes the first charge.
    pub(super) fn find_charges(&mut self, effect: EffectId, added: u32, context: &mut Context) -> Option<Stack<'l>> {
        let oldest = self.store.entries_of(context.target(), effect, None).next();
        let joined = self.charges_of(context.target(), effect).or(oldest);
        context.stacks = joined.map_or(0, |entry| self.store.entries[entry].stacks).saturating_add(added);
        self.evaluate_variables(&self.library.effects[effect], joined, context);
        joined.map(|entry| Stack { entry, stacking: &IN_TURN, limit: u32::MAX })
    }

    /// Ends the turn of one charge, and of as many more as `overdue` covers. It leaves the last, and says whether that
    /// has run out too.
    pub(super) fn return_charges(&mut self, entry: EntryId, mut overdue: Time) -> bool {
        let Entry { effect, target, .. } = self.store.entries[entry];
        while self.store.entries[entry].stacks > 1 {
            let held = &self.store.entries[entry];
            let stacks = held.stacks - 1;
            self.because(target, Happening::StacksDropped { effect, entry: held.number(), stacks }, |this| {
                this.store.set_stacks(this.library, entry, stacks);
                this.settle();
                let (duration, present) = (this.start_turn(entry), this.store.entries[entry].present(this.now()));
                this.set_end(entry, present + (duration - overdue).max(Time::ZERO));
                overdue = overdue - duration;
                this.step();
                this.stacks_changed(entry, -1.0);
            });
            if !self.has_run_out(entry) || !self.spend(target, self.library.effects[effect].site) {
                return false;
            }
        }
        true
    }

    /// Evaluates the duration for the next charge.
    fn start_turn(&mut self, entry: EntryId) -> Time {
        let Entry { effect, duration, ref spec, .. } = self.store.entries[entry];
        let (definition, spec) = (&self.library.effects[effect], spec.clone());
        // A library swap may have made the effect infinite.
        let Some(code) = &definition.duration else { return duration.unwrap_or(Time::NEVER) };
        let context = self.entry_context(entry, &spec);
        let value = self.evaluate(code, &context);
        let (duration, seconds) = self.duration_of(definition, value, context.target());
        self.store.set_duration(entry, duration);
        self.store.set_live_duration(entry, seconds);
        duration
    }
}
