//! The window's background jobs, by which a panic in one is reported.

use crate::Panel;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Preview,
    ActorPreview,
    State,
    Log,
    Checks,
    Tests,
    Spread,
    Fonts,
}

impl Job {
    pub fn title(self) -> &'static str {
        match self {
            Self::Preview => "The preview stopped",
            Self::ActorPreview => "The actor’s preview stopped",
            Self::State => "Reading the state at the playhead stopped",
            Self::Log => "Writing the log stopped",
            Self::Checks => "Checking the project stopped",
            Self::Tests => "Running the scenarios stopped",
            Self::Spread => "Working out the spread stopped",
            Self::Fonts => "Loading the system's fonts stopped",
        }
    }

    /// Those that would seem to have nothing to show without it.
    pub fn panels(self) -> &'static [Panel] {
        match self {
            Self::Preview => &[Panel::Preview, Panel::Stage, Panel::Setup, Panel::State, Panel::Why, Panel::Log],
            Self::ActorPreview => &[Panel::Preview, Panel::Setup],
            Self::State => &[Panel::State, Panel::Why],
            Self::Log => &[Panel::Log],
            Self::Checks => &[Panel::Problems],
            Self::Tests => &[Panel::Tests],
            Self::Spread | Self::Fonts => &[],
        }
    }
}
