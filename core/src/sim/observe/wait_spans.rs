//! How long each node waited, which no event tells if nothing is wired to its pins.

use super::Cause;
use crate::library::EventId;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::WaitId;
use crate::sim::store::Progress;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaitSpan {
    /// The `NodeRan` with which it began.
    pub node: EventId,
    /// The ability's.
    pub level: f64,
    /// What its length, timeout or interval came to at first. A montage's is not divided by its rate.
    pub seconds: Option<f64>,
    /// When that was at first to be over. A `WaitRetimed` may have moved it since.
    pub due: Option<Time>,
    /// `None` if it outlasts the run.
    pub until: Option<Time>,
}

impl Sim<'_> {
    #[inline(never)]
    pub(super) fn note_wait(&mut self, wait: WaitId) {
        let (Some(node), held) = (self.cause(), &self.store.waits[wait]) else { return };
        let due = match &held.progress {
            Progress::Montage(montage) => Some(montage.end),
            Progress::Swing(swing) => Some(held.started + swing.length),
            _ => held.alarm.map(|alarm| alarm.at),
        };
        let length = due.map(|due| (due - held.started).seconds());
        let seconds = match &held.progress {
            Progress::Montage(montage) => {
                montage.pace.map(|pace| pace.length).or(length.map(|length| length * montage.rate))
            }
            _ => length,
        };
        let span = WaitSpan { node, level: self.store.runs[held.run].spec.level, seconds, due, until: None };
        self.record(|recorder| recorder.trace.wait_spans.push(span));
    }

    #[inline(never)]
    pub(super) fn note_end_of_wait(&mut self, wait: WaitId) {
        let (Some(node), now) = (self.kept_cause(Cause::OfAge(self.store.waits[wait].age)), self.now()) else { return };
        self.record(|recorder| {
            let spans = &mut recorder.trace.wait_spans;
            if let Ok(index) = spans.binary_search_by_key(&node, |span| span.node) {
                spans[index].until = Some(now);
            }
        });
    }
}
