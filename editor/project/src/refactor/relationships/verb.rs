//! What one thing can do to another.

use crate::refactor::tag_uses::TagRole;

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verb {
    Grants,
    Blocks,
    Cancels,
    /// An ability from starting, through its activation requirements.
    Stops,
    Allows,
    Removes,
    IsImmuneTo,
    Needs,
    RulesOut,
    Tests,
    EndsOn,
    TakesAway,
    Adjusts,
    Activates,
    StartsOn,
    Sends,
    Hears,
    Plays,
    IsLabelled,
    Owns,
    Uses,
    Contains,
    Declares,
    Redirects,
}

impl Verb {
    /// As it is said when it is certain, when it depends on the run, and of its object.
    fn forms(self) -> [&'static str; 3] {
        match self {
            Self::Grants => ["grants", "may grant", "granted by"],
            Self::Blocks => ["blocks", "may block", "blocked by"],
            Self::Cancels => ["cancels", "may cancel", "cancelled by"],
            Self::Stops => ["stops", "may stop", "stopped by"],
            Self::Allows => ["allows", "may allow", "allowed by"],
            Self::Removes => ["removes", "may remove", "removed by"],
            Self::IsImmuneTo => ["is immune to", "may be immune to", "kept off by"],
            Self::Needs => ["needs", "may need", "needed by"],
            Self::RulesOut => ["rules out", "may rule out", "ruled out by"],
            Self::Tests => ["tests", "may test", "tested by"],
            Self::EndsOn => ["ends on", "may end on", "ends"],
            Self::TakesAway => ["takes away", "may take away", "taken away by"],
            Self::Adjusts => ["adjusts", "may adjust", "adjusted by"],
            Self::Activates => ["activates", "may activate", "activated by"],
            Self::StartsOn => ["starts on", "may start on", "starts"],
            Self::Sends => ["sends", "may send", "sent by"],
            Self::Hears => ["hears", "may hear", "heard by"],
            Self::Plays => ["plays", "may play", "played by"],
            Self::IsLabelled => ["is labelled", "may be labelled", "a label of"],
            Self::Owns => ["owns", "may own", "owned by"],
            Self::Uses => ["uses", "may use", "used by"],
            Self::Contains => ["contains", "may contain", "under"],
            Self::Declares => ["declares", "may declare", "declared in"],
            Self::Redirects => ["redirects", "may redirect", "redirected in"],
        }
    }

    pub fn active(self, is_sure: bool) -> &'static str {
        self.forms()[usize::from(!is_sure)]
    }

    pub fn passive(self) -> &'static str {
        self.forms()[2]
    }

    /// Whether saying it of a tag says it of every tag under that too (G1).
    pub(super) fn reaches_descendants(self) -> bool {
        use Verb::*;
        matches!(
            self,
            Blocks
                | Cancels
                | Removes
                | IsImmuneTo
                | Needs
                | RulesOut
                | EndsOn
                | Adjusts
                | Activates
                | StartsOn
                | Hears
        )
    }
}

impl From<TagRole> for Verb {
    fn from(role: TagRole) -> Self {
        match role {
            TagRole::Granted => Self::Grants,
            TagRole::Labels => Self::IsLabelled,
            TagRole::Required => Self::Needs,
            TagRole::Ignored => Self::RulesOut,
            TagRole::Queried => Self::Tests,
            TagRole::Blocks => Self::Blocks,
            TagRole::Cancels => Self::Cancels,
            TagRole::Activates => Self::Activates,
            TagRole::Triggers => Self::StartsOn,
            TagRole::Immune => Self::IsImmuneTo,
            TagRole::Removes => Self::Removes,
            TagRole::EndsEffect => Self::EndsOn,
            TagRole::AdjustsDuration => Self::Adjusts,
            TagRole::TakenAway => Self::TakesAway,
            TagRole::EventSent => Self::Sends,
            TagRole::EventHeard => Self::Hears,
            TagRole::Cue => Self::Plays,
            TagRole::Input | TagRole::SetByCaller | TagRole::Formula => Self::Uses,
        }
    }
}
