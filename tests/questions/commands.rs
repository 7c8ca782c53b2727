//! `builds`, `matchups`, `report` and a sweep of three things, through the binary.

use serde_json::json;

use super::{ARMOURY, CRITS, armoury_text};
use crate::cli::{Sandbox, assert_has};

fn sandbox(changes: &[(&str, &str)]) -> Sandbox {
    Sandbox::new().with("a.ron", armoury_text(changes))
}

#[test]
fn builds_lists_the_best_first_in_each_format() {
    let sandbox = sandbox(&[]);
    let csv =
        "rank,hand,charms,price,runs,mean,ci95,tied\n1,Sword,Rage,5,1,30,0,true\n2,Sword,Rage+Curse,5,1,28,0,false\n";
    assert_eq!(sandbox.run("builds a.ron swing GEAR --top 2 --format csv", 0).out, csv);
    let text = sandbox.run("builds a.ron Swing", 0).out;
    for part in ["20 builds of hero", "Best: Sword + Rage, with damage 30.", "+10 and +5  +20"] {
        assert_has(&text, part);
    }
    let found = sandbox.json("builds a.ron Swing --top 1", 0);
    assert_eq!(found["builds"][0]["slots"], json!({"hand": ["Sword"], "charms": ["Rage"]}));
    assert_eq!((&found["top"], &found["pairs"][0]["extra"]["mean"]), (&json!(5), &json!(5.0)));
    assert_eq!(found["by_price"].as_array().unwrap().len(), 6);
    let stronger = self::sandbox(&[("magnitude: 1.5", "magnitude: 3")]);
    assert_has(&stronger.run("builds a.ron Swing", 0).out, "In all of the top 4 builds: Rage.");
    assert_eq!(stronger.json("builds a.ron Swing", 0)["always"], json!(["Rage"]));
}

#[test]
fn a_builds_mean_is_that_of_a_sweep_on_the_same_seeds() {
    let geared =
        (CRITS.0, r#"(parent: "Fighter", target: "foe", attributes: {"Crit": 0.25}, effects: ["Sword", "Rage"])"#);
    let sandbox = sandbox(&[CRITS]).with("geared.ron", armoury_text(&[geared]));
    let best = &sandbox.json("builds a.ron Swing --runs 70 --seed 9", 0)["builds"][0];
    let swept = &sandbox.json("sweep geared.ron Swing --runs 70 --seed 9", 0)["cells"][0]["metrics"]["damage"];
    assert_eq!((&best["runs"], &best["mean"], &best["ci95"]), (&json!(70), &swept["mean"], &swept["ci95"]));
}

#[test]
fn a_fault_fails_the_command_and_its_rows_say_so() {
    let broken = r#"magnitude: 10), (attribute: "Charm", magnitude: "1 / (target.MaxHealth - 100)")])"#;
    let output = sandbox(&[("magnitude: 10)])", broken)]).run("builds a.ron Swing --top 20 --format csv", 1);
    assert_has(&output.err, "fault in `Swing` at 0 s with hero with Sword");
    assert!(
        output.out.starts_with("rank,hand,charms,price,runs,mean,ci95,tied,note\n")
            && output.out.ends_with(",false,fault\n")
    );
}

#[test]
fn matchups_has_a_row_for_each_ordered_pair() {
    let sandbox = sandbox(&[(r#""Brute", "Giant"]"#, r#""Brute"]"#)]);
    let csv = "actor,opponent,runs,wins,losses,draws,win_rate,ci95\n\
        Fighter,Fighter,10,5,5,0,0.5,0\nFighter,Brute,10,0,10,0,0,0\nBrute,Fighter,10,10,0,0,1,0\nBrute,Brute,10,5,5,0,0.5,0\n";
    assert_eq!(sandbox.run("matchups a.ron Duel --runs 5 --format csv", 0).out, csv);
    assert_has(&sandbox.run("matchups a.ron Duel all", 0).out, "Brute beats all others.\nFighter beats none.\n");
    assert_eq!(sandbox.json("matchups a.ron Duel", 0)["beats_all"], "Brute");
}

#[test]
fn a_matchups_rows_say_which_had_a_fault() {
    let broken = sandbox(&[(r#"{"Power": 60}"#, r#"{"Power": 60, "Charm": "1 / (level - 1)"}"#)]);
    let csv = broken.run("matchups a.ron Duel --runs 1 --format csv", 1).out;
    assert_has(&csv, "\nBrute,Brute,2,1,1,0,0.5,0,\nBrute,Giant,2,0,2,0,0,0,fault\n");
}

#[test]
fn a_question_that_is_not_there_is_named() {
    let sandbox = sandbox(&[]);
    assert_has(&sandbox.run("builds a.ron Duel", 2).err, "`Duel` has no search");
    assert_has(&sandbox.run("builds a.ron Swing geer", 2).err, "did you mean `gear`?");
    assert_has(&sandbox.run("matchups a.ron Swing", 2).err, "`Swing` has no matchup");
    assert_has(&sandbox.run("builds a.ron Swing --top 0", 2).err, "--top");
}

#[test]
fn a_sweep_varies_three_things_and_says_when_the_order_decides() {
    let sandbox = sandbox(&[]);
    let line = "sweep a.ron Duel --vary a=Fighter,Brute --vary b=Fighter,Giant --vary Rest.duration=1,2 --format csv";
    let output = sandbox.run(line, 0);
    assert_eq!(output.out.lines().count(), 9);
    assert_has(&output.out, "\nFighter,Fighter,2,1,1,1,0,1,1,1,1,1,18,");
    assert_has(&output.err, "warning: The order of the actors decides a_wins in 2 cells, such as a Fighter, b Fighter");
    assert_has(
        &sandbox.run("sweep a.ron Duel", 0).out,
        "decides a_wins: 1 as listed, 0 in reverse.\nWhoever is listed first",
    );
    assert_eq!(sandbox.json("sweep a.ron Duel", 0)["cells"][0]["decided_by_order"], json!(["a_wins"]));
}

#[test]
fn a_report_is_one_page_with_every_answer() {
    let sweeps =
        r#"sweeps: {"by_foe": (vary: [Role(name: "b", actors: ["Brute", "Giant"])], metric: "length")}, matchups:"#;
    let levelled = (r#"{"Power": 40}"#, r#"{"Power": "39 + level"}"#);
    let unowned = (
        r#"abilities: {"Strike""#,
        r#"abilities: {"Shove": (start: ["hit"], nodes: {"hit": Do(actions: [ApplyEffect(effect: "Hit")])}), "Strike""#,
    );
    let sandbox = sandbox(&[CRITS, levelled, unowned, ("matchups:", sweeps)]);
    sandbox.run("report a.ron -o balance.html --runs 30", 0);
    let page = sandbox.read("balance.html");
    let level_20 = r#"data-value="20">20</td><td class="number" data-value="59">59</td>"#;
    for part in [
        "Best: Sword + Rage",
        "Giant beats all others.",
        "Sweep by_foe",
        "<polyline",
        "Strike › Hit",
        "Used by a plain actor",
        level_20,
    ] {
        assert_has(&page, part);
    }
    for loads in ["src=", "<link", "url(", "@import", "http"] {
        assert!(!page.contains(loads), "{loads}");
    }
    let again = sandbox.command("report a.ron --runs 30").env("RAYON_NUM_THREADS", "5").output().unwrap();
    assert_eq!(String::from_utf8(again.stdout).unwrap(), page);
}

#[test]
fn names_in_a_report_and_a_table_stay_text() {
    let mut text = ARMOURY.to_owned();
    for name in ["Armoury", "gear", "hand", "all"] {
        text = text.replace(&format!("\"{name}\""), &format!("\"=<img a='{name}'><\\u{{2f}}script>\""));
    }
    let text = text
        .replace("\"Sword\"", "\"-Sword&amp\"")
        .replace("duration: 0.5,", "description: \"<b>bold\", duration: 0.5,");
    let sandbox = Sandbox::new().with("a.ron", text);
    let page = sandbox.run("report a.ron --runs 2", 0).out;
    assert!(!page.contains("<img") && !page.contains("<b>bold") && page.matches("</script>").count() == 1);
    assert_has(&page, "Best: -Sword&amp;amp + Rage");
    assert_has(
        &sandbox.run("builds a.ron Swing --format csv", 0).out,
        "rank,'=<img a='hand'></script>,charms,price,runs,mean,ci95,tied\n1,'-Sword&amp,",
    );
}

#[test]
fn a_report_replaces_only_an_earlier_one_and_tells_what_does_not_run() {
    let sandbox = sandbox(&[])
        .with("notes.html", "<p>Mine</p>")
        .with("broken.ron", armoury_text(&[("dealt(hero)", "dealt(nobody)")]));
    assert_has(&sandbox.run("report a.ron -o notes.html", 2).err, "it is not an earlier balance report; --force");
    assert_has(&sandbox.run("report a.ron -o a.ron --force", 2).err, "is part of the project");
    sandbox.run("report a.ron -o notes.html --force --runs 2", 0);
    assert_has(&sandbox.run("report broken.ron -o notes.html --runs 2", 1).err, "nobody");
    let page = sandbox.read("notes.html");
    assert!(page.contains("It does not run") && page.contains("Giant beats all others."));
}

#[test]
fn renaming_reaches_searches_and_matchups() {
    let sandbox = sandbox(&[]);
    sandbox.run("rename a.ron effect Sword Blade", 0);
    sandbox.run("rename a.ron actor Giant Titan", 0);
    assert_has(&sandbox.run("builds a.ron Swing --format csv", 0).out, "\n1,Blade,Rage,5,");
    assert_eq!(sandbox.json("matchups a.ron Duel", 0)["beats_all"], "Titan");
}
