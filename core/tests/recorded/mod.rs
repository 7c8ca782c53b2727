//! Runs and saves come out as they were recorded (T3).
//!
//! `runs.txt` and `saves.txt` hold a checksum of each transcript. Only a correction that the
//! changelog lists may change one. A failure leaves today's transcripts in `target/tmp/recorded`,
//! to compare with those of an earlier commit.

mod transcript;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_core::{Library, World};

const STARTER: &str = "released/1/starter.bundle.ron";

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests").join(path)
}

fn read_bundle(path: &str) -> Bundle {
    Bundle::from_ron(&fs::read_to_string(fixture(path)).unwrap()).unwrap()
}

/// Each line of `recorded` is a checksum and then the words that `transcribe` takes.
fn compare(recorded: &str, mut transcribe: impl FnMut(&[&str]) -> String) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("recorded");
    let mut changed = Vec::new();
    for line in recorded.lines() {
        let (checksum, case) = line.split_once('\t').unwrap();
        let text = transcribe(&case.split('\t').collect::<Vec<_>>());
        let actual = format!("{:016x}", fnv(text.as_bytes()));
        if actual != checksum {
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(format!("{actual}.txt")), text).unwrap();
            changed.push(format!("{actual}\t{case}"));
        }
    }
    assert!(changed.is_empty(), "these came out otherwise; see {}\n{}", folder.display(), changed.join("\n"));
}

#[test]
fn every_scenario_runs_as_it_was_recorded() {
    let mut open = (String::new(), Bundle::default());
    compare(include_str!("runs.txt"), |case| {
        let [path, name, seeds, client] = *case else { panic!("{case:?}") };
        if open.0 != path {
            open = (path.to_owned(), read_bundle(path));
        }
        let (bundle, name) = (&open.1, Name::from(name));
        let simulation = Simulation::new(bundle, &name, bundle.get(&name).unwrap()).unwrap();
        let mut text = String::new();
        for seed in seeds.split(',') {
            let client = (client != "-").then(|| (client.into(), 0.1));
            let options = RunOptions { seed: Some(seed.parse().unwrap()), client, ..RunOptions::default() };
            text += &transcript::of_run(&simulation, &options);
        }
        text
    });
}

/// Each save is of a fight among the starter's actors, and is named after what it is in the middle of.
#[test]
fn a_fight_carries_on_from_a_version_1_save_and_from_todays_save_of_that() {
    let bundle = read_bundle(STARTER);
    let library = Arc::new(Library::from_ron(&fs::read_to_string(fixture(STARTER)).unwrap()).unwrap());
    let other_text = Arc::new(Library::from_json(&bundle.to_json()).unwrap());
    compare(include_str!("saves.txt"), |case| {
        let [path, which] = *case else { panic!("{case:?}") };
        let library = if which == "same library" { &library } else { &other_text };
        let mut world = World::restore(library.clone(), &fs::read(fixture(path)).unwrap()).unwrap();
        let mut saved_again = World::restore(library.clone(), &world.save()).unwrap();
        let text = transcript::of_world(&mut world, &bundle);
        assert!(transcript::of_world(&mut saved_again, &bundle) == text, "{path}");
        text
    });
}
