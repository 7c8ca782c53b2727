//! A game's settings, to a document and back.

use super::document as saved;
use crate::sim::store::{Ai, LeftToGame, Settings};

impl From<Ai> for saved::Ai {
    fn from(Ai { rotation, retarget, walking }: Ai) -> Self {
        Self(rotation, retarget, walking)
    }
}

impl From<saved::Ai> for Ai {
    fn from(saved::Ai(rotation, retarget, walking): saved::Ai) -> Self {
        Self { rotation, retarget, walking }
    }
}

pub(super) fn saved(Settings { left_to_game, summon_ai, think, work_per_second }: Settings) -> saved::Settings {
    let LeftToGame { targets, montages, traces, projectiles, dashes, areas } = left_to_game;
    saved::Settings {
        game_finds_targets: targets,
        game_plays_montages: montages,
        game_swings: traces,
        game_flies_projectiles: projectiles,
        game_dashes: dashes,
        game_tests_areas: areas,
        summon_ai: summon_ai.into(),
        think,
        work_per_second,
    }
}

pub(super) fn restored(saved: &saved::Settings) -> Settings {
    let left_to_game = LeftToGame {
        targets: saved.game_finds_targets,
        montages: saved.game_plays_montages,
        traces: saved.game_swings,
        projectiles: saved.game_flies_projectiles,
        dashes: saved.game_dashes,
        areas: saved.game_tests_areas,
    };
    Settings {
        left_to_game,
        summon_ai: saved.summon_ai.into(),
        think: saved.think,
        work_per_second: saved.work_per_second,
    }
}
