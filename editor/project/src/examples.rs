//! The example games, which are built into the program, and what else a new project can start from.

use gasworks_core::authoring::{AssetId, Kind};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use crate::Project;
use crate::starter::{built_in, starter};

static MOBA: Dir = include_dir!("$CARGO_MANIFEST_DIR/games/moba");
static RAID: Dir = include_dir!("$CARGO_MANIFEST_DIR/games/raid");
static SURVIVORS: Dir = include_dir!("$CARGO_MANIFEST_DIR/games/survivors");
static TACTICS: Dir = include_dir!("$CARGO_MANIFEST_DIR/games/tactics");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Example {
    Moba,
    Raid,
    Survivors,
    Tactics,
}

impl Example {
    pub const ALL: [Self; 4] = [Self::Moba, Self::Raid, Self::Survivors, Self::Tactics];

    /// As the command line has it.
    pub fn word(self) -> &'static str {
        self.into()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Moba => "MOBA",
            Self::Raid => "Raid",
            Self::Survivors => "Survivors",
            Self::Tactics => "Tactics",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Moba => "Three heroes with ranked abilities, skill shots, minions and items",
            Self::Raid => "Threat, a healer, a pet, and a boss with phases, adds and fire",
            Self::Survivors => "One hero who levels up, with fans, bounces and an aura, against hundreds",
            Self::Tactics => "Turns, dice, saving throws, advantage, and conditions that last rounds",
        }
    }

    /// The scenario that shows it best.
    pub fn main_fight(self) -> AssetId {
        let name = match self {
            Self::Moba => "TeamFight",
            Self::Raid => "BossFight",
            Self::Survivors => "LongNight",
            Self::Tactics => "Ambush",
        };
        AssetId::new(Kind::Scenario, name)
    }

    pub fn project(self) -> Project {
        built_in(match self {
            Self::Moba => &MOBA,
            Self::Raid => &RAID,
            Self::Survivors => &SURVIVORS,
            Self::Tactics => &TACTICS,
        })
    }
}

/// What a new project is a copy of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartWith {
    Starter,
    Nothing,
    Example(Example),
}

impl StartWith {
    pub(crate) fn project(self) -> Project {
        match self {
            Self::Starter => starter(),
            Self::Nothing => Project::default(),
            Self::Example(example) => example.project(),
        }
    }
}
