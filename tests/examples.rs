//! The example games are made by the command, check clean, pass, and are fit to learn from.

use std::sync::Arc;

use gasworks_analysis::preview::{Request, preview};
use gasworks_core::authoring::*;
use gasworks_project::{Disk, Example};

use crate::cli::{Sandbox, assert_has};

fn is_made_clean_and_passes(example: Example) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("new game --example {}", example.word()), 0);
    let made = Disk::open(&sandbox.path("game")).unwrap().saved;
    assert_eq!(made.bundle.name, "game");
    let built_in = example.project();
    assert_eq!(made.ids().count(), built_in.ids().count());
    for id in built_in.ids() {
        // The working of an expectation is in a comment, which has to arrive too.
        assert_eq!(made.item(id).unwrap().text(), built_in.item(id).unwrap().text());
    }
    assert_eq!(sandbox.run("check game --deny-warnings", 0).err, "");
    assert_has(&sandbox.run("test game", 0).out, example.main_fight().name.as_str());
}

#[test]
fn the_moba_is_clean_and_passes() {
    is_made_clean_and_passes(Example::Moba);
}

#[test]
fn the_raid_is_clean_and_passes() {
    is_made_clean_and_passes(Example::Raid);
}

#[test]
fn the_survivors_game_is_clean_and_passes() {
    is_made_clean_and_passes(Example::Survivors);
}

#[test]
fn the_tactics_game_is_clean_and_passes() {
    is_made_clean_and_passes(Example::Tactics);
}

#[test]
fn every_asset_is_described_and_none_silences_a_warning() {
    for example in Example::ALL {
        let project = example.project();
        assert!(project.bundle.names(Kind::Scenario).count() >= 3, "{example:?}");
        for (id, asset) in project.bundle.assets.iter() {
            let text = project.item(id).unwrap().text();
            assert!(text.contains("\n    description: ") && !text.contains("allow:"), "{example:?}: {id}");
            match asset {
                Asset::Scenario(fight) => assert!(!fight.expect.is_empty() && !fight.metrics.is_empty(), "{id}"),
                Asset::Ability(ability) => {
                    assert!(!ability.ui.name.is_empty() && !ability.ui.text.0.is_empty(), "{id}")
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_wrong_request_says_what_there_is_and_makes_nothing() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.run("new game --example chess", 2).err, "moba, raid, survivors, tactics");
    assert_has(&sandbox.run("new game --example raid --empty", 2).err, "cannot be used with");
    assert!(!sandbox.path("game").exists());
    sandbox.run("new game --example MOBA", 0);
}

#[test]
fn every_ability_and_effect_previews_without_a_fault_and_each_ability_activates() {
    let mut broken = Vec::new();
    for example in Example::ALL {
        let project = Arc::new(example.project());
        for id in project.ids().filter(|id| matches!(id.kind, Kind::Ability | Kind::Effect)) {
            let outcome = preview(&Request::new(project.clone(), id.clone())).outcome.unwrap();
            let has_run = id.kind == Kind::Effect || outcome.totals.iter().any(|total| total.contains("activation"));
            if !outcome.faults.is_empty() || !has_run {
                broken.push(format!("{example:?} {id}: {:?}", outcome.totals));
            }
        }
    }
    assert_eq!(broken, Vec::<String>::new());
}
