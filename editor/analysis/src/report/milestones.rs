//! What happens to an actor as a whole: its defeat, and its growth.

use gasworks_core::authoring::*;
use rustc_hash::FxHashSet;

use super::Recording;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Milestone {
    pub actor: ActorId,
    pub time: f64,
    pub kind: MilestoneKind,
    pub event: EventId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MilestoneKind {
    Defeat,
    /// A new level moved its bases (R6).
    Growth,
}

/// A defeat is gaining the `defeated` tag or, in a project that has none, running out of `health`.
pub fn milestones(recording: &Recording) -> Vec<Milestone> {
    let (names, mut milestones) = (recording.names(), Vec::<Milestone>::new());
    let defeated = recording.bundle.vitals.defeated.as_ref();
    let defeated = defeated.map(|tag| Redirects::of(&recording.bundle).resolve(tag).unwrap_or_else(|| tag.clone()));
    let mut down = FxHashSet::default();
    for (id, event) in recording.numbered(recording.trace.setup_length..recording.trace.events.len()) {
        let (actor, time) = (event.actor, event.time.seconds());
        let is_down = match (&event.happening, &defeated) {
            (&Happening::TagChanged { tag, count }, Some(defeated))
                if Tag(names.tag(tag).clone()).is_under(defeated) =>
            {
                count > 0
            }
            (&Happening::Changed { attribute, current, .. }, None)
                if recording.is_health(names.attribute(attribute)) =>
            {
                current <= 0.0
            }
            (Happening::Grew { .. }, _) => {
                let growth = Milestone { actor, time, kind: MilestoneKind::Growth, event: event.cause.unwrap_or(id) };
                if milestones.last() != Some(&growth) {
                    milestones.push(growth);
                }
                continue;
            }
            _ => continue,
        };
        if !is_down {
            down.remove(&actor);
        } else if down.insert(actor) {
            milestones.push(Milestone { actor, time, kind: MilestoneKind::Defeat, event: id });
        }
    }
    milestones
}
