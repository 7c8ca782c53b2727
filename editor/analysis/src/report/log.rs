//! Which events a log shows.

use std::sync::Arc;

use gasworks_core::authoring::*;

use super::Recording;

pub struct Log {
    pub recording: Arc<Recording>,
    pub events: Vec<EventId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Category {
    Values,
    Abilities,
    Effects,
    Tags,
    Cues,
    /// Their coming and going, their targets, and pushes.
    Actors,
    /// Failures, misses, rollbacks and faults too.
    Refusals,
    /// Nodes, calculations, writes and the like.
    Steps,
}

impl Category {
    pub fn of(happening: &Happening, names: Names) -> Self {
        use Happening::*;
        match *happening {
            Changed { .. } | Grew { .. } | LevelSet { .. } => Self::Values,
            Wrote { attribute, .. } if names.is_meta(attribute) => Self::Values,
            Refused { .. } | Failed { .. } | CommitFailed { .. } | Fault { .. } | Missed { .. } | RolledBack { .. } => {
                Self::Refusals
            }
            Granted { .. }
            | Revoked { .. }
            | Input { .. }
            | Activated { .. }
            | Buffered { .. }
            | WaitRetimed { .. }
            | Committed { .. }
            | Ended { .. }
            | Hit { .. }
            | Picked { .. }
            | Predicted { .. } => Self::Abilities,
            Applied { .. }
            | Executed { entry: Some(_), .. }
            | Overflowed { .. }
            | Inhibited { .. }
            | Resumed { .. }
            | StacksDropped { .. }
            | EndMoved { .. }
            | Retimed { .. }
            | CountedDown { .. }
            | Entered { .. }
            | Left { .. }
            | Expired { .. }
            | Removed { .. } => Self::Effects,
            TagChanged { .. } | Event { .. } => Self::Tags,
            Cue { .. } => Self::Cues,
            Summoned { .. } | Despawned { .. } | TargetSet { .. } | Retargeted { .. } | Pushed { .. } => Self::Actors,
            Spawned
            | Scripted { .. }
            | Rotated { .. }
            | Received { .. }
            | Executed { .. }
            | PartTick { .. }
            | Unlinked { .. }
            | Calculated { .. }
            | Wrote { .. }
            | VariableSet { .. }
            | NodeRan { .. }
            | Window { .. } => Self::Steps,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    /// Words that all have to be there.
    pub search: String,
    pub hidden: Vec<Category>,
}

impl Filter {
    pub fn hiding(hidden: &[Category]) -> Self {
        Self { search: String::new(), hidden: hidden.to_vec() }
    }

    pub fn shows(&self, category: Category) -> bool {
        !self.hidden.contains(&category)
    }

    pub fn finds(&self, text: impl FnOnce() -> String) -> bool {
        self.search.trim().is_empty() || {
            let text = text().to_lowercase();
            self.search.to_lowercase().split_whitespace().all(|word| text.contains(word))
        }
    }
}

/// The actors' first values are left out, as is all that was there before a game's recording began.
pub fn log(recording: &Recording, filter: &Filter) -> Vec<EventId> {
    let is_shown = |(id, event): &(EventId, &Event)| {
        let category = Category::of(&event.happening, recording.names());
        (category != Category::Values || !recording.is_setup(*id))
            && !recording.is_restored(*id)
            && filter.shows(category)
            && filter.finds(|| format!("{} {}", recording.actor(event.actor), recording.describe(*id)))
    };
    recording.numbered(0..recording.trace.events.len()).filter(is_shown).map(|(id, _)| id).collect()
}
