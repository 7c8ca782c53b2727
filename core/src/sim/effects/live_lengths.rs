//! Durations and periods that follow their formulas (L1).

use std::ops::Range;

use crate::formula::tolerance::equal;
use crate::library::code::Code;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::EntryId;
use crate::sim::observe::Happening;
use crate::sim::store::{Entry, Ticks};
use crate::sim::values::Context;

impl Sim<'_> {
    /// It makes no step, so all can be retimed before any reaction sees one of them.
    #[inline(never)]
    pub(in crate::sim) fn retime_entry(&mut self, entry: EntryId) {
        let Entry { effect, ref spec, .. } = self.store.entries[entry];
        let (definition, spec) = (&self.library.effects[effect], spec.clone());
        let context = self.entry_context(entry, &spec);
        if let Some(code) = definition.live_duration() {
            self.retime_end(entry, code, &context);
        }
        if let Some(code) = definition.live_period()
            && let Some(ticks) = self.store.entries[entry].ticks
            && let Some((interval, inputs)) = self.new_length(code, ticks.interval, &context)
        {
            self.stretch_period(entry, code, interval, inputs);
        }
    }

    /// With where a trace has what it read. `None` if it is still `old`.
    pub(in crate::sim) fn new_length(&mut self, code: &Code, old: f64, context: &Context) -> Option<(f64, Range<u32>)> {
        let (seconds, inputs) = self.with_inputs(|this| this.evaluate(code, context));
        let seconds = self.interval(seconds, context.target(), code.site);
        if equal(seconds, old) {
            self.forget_inputs(inputs);
            return None;
        }
        Some((seconds, inputs))
    }

    fn retime_end(&mut self, entry: EntryId, code: &Code, context: &Context) {
        let held @ &Entry { effect, target, end: Some(end), .. } = &self.store.entries[entry] else { return };
        let (number, old, from, now) =
            (held.number(), held.live_duration(), held.last_end().unwrap_or(end), self.now());
        let Some((seconds, inputs)) = self.new_length(code, old, context) else { return };
        let stretched = |end: Time| end.stretched(now, seconds / old);
        self.store.set_live_duration(entry, seconds);
        self.store.set_duration(entry, Time::from_seconds(seconds));
        self.store.move_stack_ends(entry, stretched);
        self.set_end(entry, stretched(end));
        let (to, site) = (stretched(from), code.site);
        self.tell(target, Happening::Retimed { effect, entry: number, is_tick: false, from, to, site, inputs });
    }

    /// The pending tick keeps its share of the period.
    pub(super) fn stretch_period(&mut self, entry: EntryId, code: &Code, interval: f64, inputs: Range<u32>) {
        let held @ &Entry { effect, target, ticks: Some(ticks), .. } = &self.store.entries[entry] else { return };
        let (number, from, site) = (held.number(), ticks.due, code.site);
        let to = from.stretched(self.now(), interval / ticks.interval);
        self.store.set_pending_period(entry, None);
        self.schedule_tick(entry, Ticks::new(to, interval, 0));
        self.tell(target, Happening::Retimed { effect, entry: number, is_tick: true, from, to, site, inputs });
    }
}
