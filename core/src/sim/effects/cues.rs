//! Cues (C1 to C3). They change nothing, so they are worked out only for an observer or a count.

use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::EntryId;
use crate::sim::observe::{CueMoment, Happening};
use crate::sim::store::{Entry, Spec};
use crate::sim::values::Context;

impl Sim<'_> {
    /// Its writes start at `first_write`.
    #[inline]
    pub(super) fn execution_cues(&mut self, definition: &EffectDef, context: &Context, first_write: usize) {
        if !self.is_observed || !definition.plays_execution_cues(self.scratch.written.len() != first_write) {
            return;
        }
        for cue in &definition.cues {
            let writes = self.scratch.written[first_write..].iter().filter(|write| cue.attribute == Some(write.0));
            let magnitude = writes.fold(0.0, |sum, (_, magnitude)| sum + magnitude);
            self.fire_cue(cue, CueMoment::Executed, context.spec, context.target(), magnitude);
        }
    }

    /// An entry's cues as it switches. Their magnitude is that of its lasting modifiers.
    #[inline(always)]
    pub(in crate::sim) fn entry_cues(&mut self, entry: EntryId, moment: CueMoment) {
        if self.is_observed {
            self.fire_entry_cues(entry, moment);
        }
    }

    fn fire_entry_cues(&mut self, entry: EntryId, moment: CueMoment) {
        let Entry { effect, target, .. } = self.store.entries[entry];
        for cue in &self.library.effects[effect].cues {
            let magnitude = cue.attribute.map_or(0.0, |attribute| {
                let modifiers = self.store.modifiers(self.store.slot(target, attribute)).list().iter();
                let own = modifiers.filter(|modifier| modifier.entry == entry);
                own.filter_map(|modifier| modifier.magnitude).fold(0.0, |sum, one| sum + one)
            });
            self.fire_cue(cue, moment, &self.store.entries[entry].spec.clone(), target, magnitude);
        }
    }

    pub(in crate::sim) fn fire_cue(
        &mut self,
        cue: &CueDef,
        moment: CueMoment,
        spec: &Spec,
        target: ActorId,
        magnitude: f64,
    ) {
        let range = cue.max_level - cue.min_level;
        let level = if range == 0.0 { 1.0 } else { ((spec.level - cue.min_level) / range).clamp(0.0, 1.0) };
        self.tell(target, Happening::Cue { moment, tag: cue.tag, source: spec.source, level, magnitude });
    }
}
