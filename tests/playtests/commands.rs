//! `sim` and `explain`, given a playtest.

use gasworks_core::authoring::Playtest;
use serde_json::json;

use super::recordings::*;
use crate::cli::{Sandbox, assert_has};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new().with("save.playtest", from_a_save()).with("walls.playtest", with_walls());
    sandbox.run("new game --example survivors", 0);
    sandbox
}

fn with_flare(sandbox: Sandbox, magnitude: &str) -> Sandbox {
    let text = sandbox.read("game/hero/FlareHit.effect.ron").replace("50% * source.Power", magnitude);
    sandbox.with("game/hero/FlareHit.effect.ron", text)
}

#[test]
fn sim_prints_a_playtest_and_ends_with_what_would_have_changed() {
    let sandbox = sandbox();
    let text = sandbox.run("sim game save.playtest", 0).out;
    assert!(
        text.starts_with("save.playtest, seed 7, from 21 s\n") && text.ends_with("\nNothing would have changed.\n")
    );

    let sandbox = with_flare(sandbox, "20");
    let text = sandbox.run("sim game walls.playtest --actor open", 0).out;
    let (events, comparison) = text.split_once("\n\n").unwrap();
    assert!(events.contains("open.Health") && !events.contains("sheltered"), "{events}");
    let words = comparison.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&words, "3 results would have changed. actor result as played now change hero Damage dealt ");
    assert!(words.ends_with("−15 The runs part at 0.5 s."), "{comparison}");

    let run = sandbox.json("sim game walls.playtest", 0);
    let (playtest, last) = (&run["playtest"], &run["playtest"]["changes"][2]);
    assert_eq!(
        [&playtest["end"], &playtest["parts_at"], &playtest["skipped_calls"]],
        [&json!(2.0), &json!(0.5), &json!(0)]
    );
    assert_eq!([&last["actor"], &last["result"], &last["name"]], ["open", "value", "Health"]);
    assert_eq!((&last["now"], &last["change"]), (&run["actors"]["open"]["Health"]["current"], &json!(-15.0)));
    assert_eq!(sandbox.json("sim duel.bundle.ron Duel", 0).get("playtest"), None);
}

#[test]
fn its_table_and_its_plot_begin_where_the_recording_does() {
    let sandbox = sandbox();
    let table = sandbox.run("sim game save.playtest --format csv --plot save.svg", 0).out;
    assert_has(&table, "time,actor,attribute,base,current\n21,Lamplighter,");
    assert!(table.lines().skip(1).all(|row| row.split(',').next().unwrap().parse::<f64>().unwrap() >= 21.0));
    let plot = sandbox.read("save.svg");
    assert!(plot.contains("\n21 s\n") && !plot.contains("\n0 s\n") && plot.contains("Moth.standing"), "{plot}");
}

#[test]
fn runs_that_reach_the_limit_of_work_are_compared_as_far_as_both_go() {
    let output = sandbox().run("sim game save.playtest --max-events 50", 1);
    assert_has(&output.out, "Nothing would have changed, as far as 21");
    assert_has(&output.err, "--max-events raises it");
}

#[test]
fn explain_takes_a_playtest() {
    let sandbox = sandbox();
    assert_has(
        &sandbox.run("explain game walls.playtest --at 0.5 open.Health", 0).out,
        "the game told hero to use Flare",
    );
    assert_has(&sandbox.run("explain game save.playtest --at 3 Lamplighter.Health", 2).err, "begins at 21 s");
}

#[test]
fn what_makes_no_sense_for_a_playtest_is_refused() {
    let sandbox = sandbox();
    for flag in ["--seed 3", "--set a=1", "--client hero"] {
        let refusal = sandbox.run(&format!("sim game walls.playtest {flag}"), 2).err;
        assert_has(&refusal, &format!("{} is for a scenario", flag.split(' ').next().unwrap()));
    }
    assert_has(&sandbox.run("sweep game walls.playtest", 2).err, "`sim` and `explain` take a playtest");
    assert_has(&sandbox.run("walls.playtest", 2).err, "gasworks PROJECT --playtest walls.playtest");
    assert_has(&with_flare(sandbox, "source.Powr").run("sim game walls.playtest", 1).err, "FlareHit.effect.ron");
}

#[test]
fn a_file_that_cannot_be_replayed_is_refused_with_its_path() {
    let bytes = with_walls();
    let version = (0..bytes.len()).find_map(|place| {
        let mut newer = bytes.clone();
        newer[place] = u8::MAX;
        Playtest::from_bytes(&newer).is_err_and(|error| error.to_string().contains("newer")).then_some(newer)
    });
    let sandbox = Sandbox::new()
        .with("text.playtest", "hello")
        .with("half.playtest", &bytes[..bytes.len() / 2])
        .with("newer.playtest", version.unwrap())
        .with("folder.playtest/file", "");
    std::fs::File::create(sandbox.path("huge.playtest")).unwrap().set_len(Playtest::MOST_BYTES as u64 + 1).unwrap();
    for (name, reason) in [
        ("text", "it is no recording"),
        ("half", "it is damaged"),
        ("newer", "it was recorded with a newer version"),
        ("huge", "it is longer than"),
        ("folder", "it is not a file"),
        ("missing", "there is no such file"),
    ] {
        for line in [format!("sim p {name}.playtest"), format!("p --playtest {name}.playtest")] {
            assert_has(&sandbox.run(&line, 2).err, &format!("{name}.playtest cannot be replayed: {reason}"));
        }
    }
}
