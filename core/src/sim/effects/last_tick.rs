//! The execution that an entry is owed when it runs out between two ticks (L1, L2).

use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::EntryId;
use crate::sim::observe::Happening;
use crate::sim::store::{Entry, Ticks};
use crate::sim::values::Context;

/// Each change to a live length rounds to a microsecond, so an end and a tick that were at one instant can drift apart.
/// Within so many seconds they still are (L1).
const LIVE_SLACK: f64 = 0.000_05;

impl Sim<'_> {
    pub(super) fn pay_last_tick(&mut self, entry: EntryId) {
        let held @ &Entry { effect, target, ticks: Some(ticks), is_on: true, .. } = &self.store.entries[entry] else {
            return;
        };
        let (definition, number, now) = (&self.library.effects[effect], held.number(), self.now());
        let is_live = definition.live_duration().or(definition.live_period()).is_some();
        let slack = Time::from_seconds(if is_live { LIVE_SLACK } else { 0.0 });
        let began = period_start(held, ticks);
        let is_on_the_beat = is_live && ticks.due <= now + slack;
        let is_partial = definition.period.as_ref().is_some_and(|period| period.is_partial) && now > began + slack;
        if !is_on_the_beat && !is_partial {
            return;
        }
        // Its execution may give it more time, or end it again. Either way this much has been paid for.
        self.start_period(entry, ticks.interval);
        self.nested(target, definition.site, |this| {
            if is_on_the_beat {
                return this.execute_entry(entry);
            }
            let share = (now - began).seconds() / (ticks.due - began).seconds();
            this.because(target, Happening::PartTick { effect, entry: number, share }, |this| {
                let (spec, outer) = (this.store.entries[entry].spec.clone(), this.scratch.tick_share);
                this.scratch.tick_share = share;
                this.execute(effect, &Context { is_partial: true, ..this.entry_context(entry, &spec) });
                this.scratch.tick_share = outer;
            });
        });
    }
}

/// Of the period that is under way. After a live change, it is when one of the new length would have begun.
fn period_start(entry: &Entry, ticks: Ticks) -> Time {
    match ticks.next.checked_sub(1) {
        Some(latest) => ticks.start.lap(latest, ticks.interval),
        None => ticks.due - Time::from_seconds(entry.pending_period().unwrap_or(ticks.interval)),
    }
}
