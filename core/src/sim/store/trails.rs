//! The targets that a flow has had before its present one, which `fresh` passes over (P8).
//!
//! Flows are copied at every wire, so each holds only the last link of a chain that it shares with those it came from.

use std::num::NonZeroU32;

use super::*;

/// A place in [`Trails::links`], from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trail(NonZeroU32);

#[derive(Clone, Debug, Default)]
pub(crate) struct Trails {
    links: Vec<(ActorId, Option<Trail>)>,
    /// So many links are worth a sweep: twice as many as the last one left.
    sweep_at: usize,
}

impl Trails {
    /// The latest first.
    pub fn actors(&self, trail: Option<Trail>) -> impl Iterator<Item = ActorId> {
        let link = |trail: Option<Trail>| Some(self.links[trail?.0.get() as usize - 1]);
        std::iter::successors(link(trail), move |&(_, earlier)| link(earlier)).map(|(actor, _)| actor)
    }

    fn extend(&mut self, trail: Option<Trail>, actor: ActorId) -> Option<Trail> {
        self.links.push((actor, trail));
        NonZeroU32::new(self.links.len() as u32).map(Trail)
    }

    /// Of these actors, which are the latest first.
    pub fn add(&mut self, actors: impl DoubleEndedIterator<Item = ActorId>) -> Option<Trail> {
        actors.rfold(None, |trail, actor| self.extend(trail, actor))
    }
}

impl Store {
    /// The flow as it is about to take another target.
    #[inline]
    pub fn leave_target(&mut self, library: &Library, flow: Flow) -> Flow {
        let flow = Flow { payload: Payload { is_aimed: false, ..flow.payload }, ..flow };
        if library.uses.fresh_targets { Flow { trail: self.trail_with_target(flow), ..flow } } else { flow }
    }

    #[inline(never)]
    fn trail_with_target(&mut self, Flow { target, trail, .. }: Flow) -> Option<Trail> {
        let trails = &mut self.facts.trails;
        if trails.actors(trail).any(|former| former == target) {
            return trail;
        }
        if trails.links.len() > trails.sweep_at.max(1024 + self.facts.waits.len()) {
            trails.sweep_at = usize::MAX;
            self.ended.push(Ended::Trails);
        }
        trails.extend(trail, target)
    }
}

impl Facts {
    /// Between chains, when only waits hold flows that can go on.
    pub(super) fn sweep_trails(&mut self) {
        let old = std::mem::take(&mut self.trails);
        let waits: Vec<WaitId> = self.waits.iter().map(|(wait, _)| wait).collect();
        for wait in waits {
            let actors: Vec<ActorId> = old.actors(self.waits[wait].flow.trail).collect();
            self.waits[wait].flow.trail = self.trails.add(actors.into_iter());
        }
        self.trails.sweep_at = 2 * self.trails.links.len();
    }
}
