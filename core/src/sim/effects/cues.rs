//! Cues (C1 to C3). They change nothing, so they are worked out only for an observer or a count.

use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::EntryId;
use crate::sim::observe::{CueMoment, Happening};
use crate::sim::store::{Entry, Spec};
use crate::sim::values::Context;
use crate::{Event, EventKind};

#[inline]
fn normalised_level(cue: &CueDef, spec: &Spec) -> f64 {
    let range = cue.max_level - cue.min_level;
    if range == 0.0 { 1.0 } else { ((spec.level - cue.min_level) / range).clamp(0.0, 1.0) }
}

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
            let magnitude = self.lasting_magnitude(entry, cue);
            self.fire_cue(cue, moment, &self.store.entries[entry].spec.clone(), target, magnitude);
        }
    }

    fn lasting_magnitude(&self, entry: EntryId, cue: &CueDef) -> f64 {
        cue.attribute.map_or(0.0, |attribute| {
            let modifiers = self.store.modifiers(self.store.slot(self.store.entries[entry].target, attribute)).list();
            let own = modifiers.iter().filter(|modifier| modifier.entry == entry);
            own.filter_map(|modifier| modifier.magnitude).fold(0.0, |sum, one| sum + one)
        })
    }

    /// Those of the actor's entries that are on, as the events that would start them.
    pub fn looping_cues(&self, actor: ActorId) -> Vec<Event> {
        let (store, mut events) = (&self.store, Vec::new());
        for entry in store.entries_on(actor).filter(|&entry| store.entries[entry].is_on) {
            let Entry { effect, spec, .. } = &store.entries[entry];
            for cue in &self.library.effects[*effect].cues {
                let kind = EventKind::Cue {
                    tag: self.library.catalogue[cue.tag],
                    moment: CueMoment::Active,
                    source: store.handle(spec.source),
                    level: normalised_level(cue, spec),
                    magnitude: self.lasting_magnitude(entry, cue),
                };
                events.push(Event { time: self.now().duration(), actor: store.handle(actor), kind });
            }
        }
        events
    }

    pub(in crate::sim) fn fire_cue(
        &mut self,
        cue: &CueDef,
        moment: CueMoment,
        spec: &Spec,
        target: ActorId,
        magnitude: f64,
    ) {
        let level = normalised_level(cue, spec);
        self.tell(target, Happening::Cue { moment, tag: cue.tag, source: spec.source, level, magnitude });
    }
}
