//! What a run keeps count of, whoever observes it. None of it is part of a save.

use super::observe::{FaultLog, Happening};
use crate::library::*;
use crate::sim::Sim;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    /// A scenario's parameters, and the totals of the library's counters.
    pub parameters: Vec<f64>,
    pub counts: Vec<u64>,
    /// Some draw so far could have come out otherwise with another seed.
    pub is_random: bool,
    pub faults: FaultLog,
}

impl Tally {
    pub fn reset(&mut self, library: &Library) {
        self.parameters.clear();
        self.counts.clear();
        self.counts.resize(library.counters.len(), 0);
        (self.is_random, self.faults) = (false, FaultLog::default());
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(super) fn count(&mut self, actor: ActorId, happening: &Happening) {
        for (index, counter) in self.library.counters.iter().enumerate() {
            let Some((topic, reasons)) = happening.counted_as(counter.kind) else { continue };
            let is_about = counter.about.is_none_or(|(who, wanted)| {
                who == actor
                    && match (topic, wanted) {
                        (Some(Topic::Tag(tag)), Topic::Tag(ancestor)) => self.library.tags.any_under([&tag], ancestor),
                        _ => topic == Some(wanted),
                    }
            });
            if is_about && counter.reason.is_none_or(|reason| reasons.contains(reason)) {
                self.tally.counts[index] += 1;
                self.store.signal(ActorId::at(0), Signal::count(index));
            }
        }
    }
}
