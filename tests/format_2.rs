//! Format 2 in a project: when its number is raised, and its additions in checks, renames, tables, diffs and on a client.

use std::fs;

use gasworks_core::authoring::*;
use gasworks_project::edit::table::{Column, Edit, Table, Value};
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::refactor::usages::{usages, usages_in_settings};
use gasworks_project::{Document, Fix, Overwrite, Problem, Project, export_blockers, problems};

use crate::cli::{Sandbox, assert_has};

const MECHANICS: &str = include_str!("mechanics.bundle.ron");

#[track_caller]
fn assert_has_all(text: &str, parts: &[&str]) {
    for part in parts {
        assert_has(text, part);
    }
}

fn mechanics() -> Project {
    Bundle::from_ron(MECHANICS).unwrap().into()
}

fn change(document: &mut Document, edit: impl FnOnce(&mut Effect)) {
    document.step("edit", |project| project.update("Burn".into(), edit));
    assert!(document.save(Overwrite::Never).is_empty() && !document.has_unsaved_work());
}

#[test]
fn a_folder_becomes_format_2_with_the_first_save_that_needs_it() {
    const MAIN: &str = "// Ours.\r\nProject( format: 1, name: \"P\" )\r\n";
    let folder = tempfile::TempDir::new().unwrap();
    fs::write(folder.path().join("gasworks.ron"), MAIN).unwrap();
    fs::write(folder.path().join("Burn.effect.ron"), "(duration: Infinite)").unwrap();
    let (mut document, main) =
        (Document::open(folder.path()).unwrap(), || fs::read_to_string(folder.path().join("gasworks.ron")).unwrap());
    change(&mut document, |effect| effect.chance = Some("pick(level - 1, 0.1, 0.2)".into()));
    assert_eq!(main(), MAIN);
    change(&mut document, |effect| effect.chance = Some("by_level(0.1, 0.2)".into()));
    assert_eq!(main(), MAIN.replace('1', "2"));
    // A later save of the settings alone does not take it back.
    document.step("rename", |project| project.bundle.name = "Q".into());
    assert!(document.save(Overwrite::Never).is_empty());
    assert_eq!(main(), MAIN.replace('1', "2").replace("\"P\"", "\"Q\""));
    document.undo();
    document.undo();
    assert!(document.save(Overwrite::Never).is_empty());
    assert_eq!(main(), MAIN);
}

#[test]
fn a_bundle_has_the_format_that_it_needs() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("a.bundle.ron");
    let text = |format: u32, fields: &str| format!("(format: {format}, effects: {{\"Burn\": ({fields})}})");
    fs::write(&path, text(1, "chance: 1")).unwrap();
    let mut document = Document::open(&path).unwrap();
    change(&mut document, |effect| effect.chance = Some("roll(1, 2)".into()));
    assert_eq!(fs::read_to_string(&path).unwrap(), text(2, "chance: \"roll(1, 2)\""));
    change(&mut document, |effect| effect.chance = Some(Formula::ONE));
    assert_eq!(fs::read_to_string(&path).unwrap(), text(1, "chance: 1"));

    // A new field that was typed in by hand.
    fs::write(&path, text(1, "until: 1")).unwrap();
    change(&mut Document::open(&path).unwrap(), |effect| effect.until = Some(Formula::default()));
    assert_eq!(fs::read_to_string(&path).unwrap(), text(2, "until: 0"));
}

#[test]
fn vitals_are_checked_where_they_are_written() {
    let sandbox = Sandbox::new()
        .with("m.bundle.ron", MECHANICS.replace(r#"(health: "Health")"#, r#"(health: "Helth", defeated: "Dead")"#));
    let told = String::from_utf8(sandbox.command("check m.bundle.ron").output().unwrap().stderr).unwrap();
    assert_has_all(
        &told,
        &[
            "there is no attribute `Helth`",
            "did you mean `Health`?",
            "m.bundle.ron:5:22",
            "no tag file declares `Dead`",
        ],
    );

    let mut project = mechanics();
    assert_eq!(problems(&project), []);
    project.bundle.assets.retain(|id, _| id.kind != Kind::Scenario);
    project.bundle.vitals.health = Some("Life".into());
    assert!(matches!(export_blockers(&project)[..], [Problem::Vitals(_)]));
}

#[test]
fn a_total_with_no_vitals_has_a_fix_that_sets_them() {
    let mut project = mechanics();
    project.bundle.vitals = Vitals::default();
    let first = problems(&project).remove(0);
    assert_has_all(first.message(), &["`dealt` counts health"]);
    let fix = Fix::of(&project, first.diagnostic().unwrap()).unwrap();
    assert_eq!(fix.label, "Count Health as health");
    fix.apply(&mut project);
    assert_eq!(project, mechanics());
}

#[test]
fn renames_and_usages_reach_every_addition() {
    let text = MECHANICS.replace(r#"(health: "Health")"#, r#"(health: "Health", defeated: "Turn.Last")"#);
    let project = Project::from(Bundle::from_ron(&text).unwrap());
    for (what, old, new, in_settings) in [
        (Referent::Attribute("Health".into()), "Health", "Life", "vitals.health"),
        (Referent::Tag("Turn".into()), "Turn", "Round", "vitals.defeated"),
    ] {
        let renamed = Renaming::new(what.clone(), new).apply(&project).unwrap();
        let expected =
            text.replace(&format!("\"{old}"), &format!("\"{new}")).replace(&format!(".{old}"), &format!(".{new}"));
        assert_eq!(renamed.project.bundle, Bundle::from_ron(&expected).unwrap());
        assert_has_all(&renamed.summary(), &["and the project's settings"]);
        assert_eq!(
            usages_in_settings(&project, &what).iter().map(ToString::to_string).collect::<Vec<_>>(),
            [in_settings]
        );
    }
    let places = |what| {
        usages(&project, &what)
            .iter()
            .map(|usage| format!("{} {}", usage.asset.name, usage.path))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_has_all(&places(Referent::Tag("Turn".into())), &["Poison duration.tag", "Poison period.on"]);
    assert_has_all(&places(Referent::Attribute("MaxHealth".into())), &["Desperation while"]);
}

/// The cell's text afterwards, or why it was refused.
fn typed(project: &mut Project, id: (Kind, &str), column: Column, value: Value) -> String {
    let table = Table::of(project, id.0, false);
    let (row, column) =
        (table.rows.iter().position(|row| row.id.name.as_str() == id.1).unwrap(), table.position(&column).unwrap());
    let mut edited = table.edit(project, &[Edit { row, column, value }]);
    if let Some((_, reason)) = edited.skipped.pop() {
        return reason;
    }
    for item in edited.items {
        project.put(item);
    }
    let table = Table::of(project, id.0, false);
    table.rows.iter().find(|row| row.id.name.as_str() == id.1).unwrap().cells[column].text.clone()
}

#[test]
fn tables_show_and_take_turns_ranks_and_conditions() {
    let (mut project, text) = (mechanics(), |text: &str| Value::Text(text.into()));
    let [poison, rally, agony] = ["Poison", "Rally", "Agony"].map(|name| (Kind::Effect, name));
    let dash = (Kind::Ability, "Dash");
    for (id, column, value, expected) in [
        (poison, Column::Duration, Value::Times(2.0), "6 turns"),
        (poison, Column::Duration, text("1"), "1 turn"),
        (poison, Column::Duration, text("4 s"), "4"),
        (poison, Column::Period, text("2"), "2"),
        (poison, Column::Period, text("2 turns"), "it can only tick at each turn"),
        (poison, Column::Period, text("Each Turn"), "each turn"),
        (rally, Column::Duration, text("1 + level turns"), "1 + level turns"),
        (rally, Column::Duration, text("2 events"), "choose the tag of such events in the effect's form"),
        (rally, Column::Magnitude(0), Value::Times(1.1), "by_level(5.5, 11, 22, 38.5, 55)"),
        (
            rally,
            Column::While,
            text("time > 1"),
            "`time` cannot be read in `while`, which follows its inputs and would never settle",
        ),
        (rally, Column::Until, text("target.Health < 1"), "target.Health < 1"),
        (agony, Column::Period, Value::Times(0.5), "live(1 / source.Haste)"),
        (agony, Column::Strength, text("2"), "it is in no exclusive group"),
        (agony, Column::Group, text("Curse"), "Curse"),
        (agony, Column::Strength, Value::Times(2.0), "2 * level"),
        (dash, Column::Cooldown, text("2 turns"), "2 turns"),
        (dash, Column::Cooldown, Value::Times(1.5), "3 turns"),
        (dash, Column::Recharge, text("together"), ""),
        (dash, Column::Buffer, text("0.3"), "0.3"),
    ] {
        assert_eq!(typed(&mut project, id, column, value), expected);
    }
    let whole = |name: &str| project.bundle.get::<Effect>(&name.into()).unwrap();
    assert_eq!(whole("DashCharge").duration, Duration::Events { tag: "Turn.End".into(), count: 3.0.into() });
    assert_eq!(whole("Poison").period.as_ref().unwrap().seconds, None);
}

#[test]
fn a_diff_names_each_addition_that_changed() {
    let after = MECHANICS
        .replace(r#"(health: "Health")"#, r#"(health: "Health", defeated: "Turn.End")"#)
        .replace("count: 3)", "count: 4)")
        .replace("30%", "25%")
        .replace(" recharge: InTurn,", "");
    let sandbox = Sandbox::new().with("a.bundle.ron", MECHANICS).with("b.bundle.ron", &after);
    let told = String::from_utf8(sandbox.command("diff a.bundle.ron b.bundle.ron").output().unwrap().stdout).unwrap();
    assert_has_all(&told, &["vitals.defeated", "duration.count: 3 -> 4", "while: ", "recharge: InTurn"]);
}

/// What the first actor's client shows, 0.1 s away, of the events that `word` picks.
fn on_the_client(fields: &str, word: fn(&Happening) -> Option<&'static str>) -> Vec<(f64, &'static str)> {
    let bundle = Bundle::from_ron(&format!("(format: 2, {fields})")).unwrap();
    let (name, scenario) = bundle.all::<Scenario>().next().unwrap();
    let options = RunOptions { client: Some(("a".into(), 0.1)), ..RunOptions::default() };
    let run = Simulation::new(&bundle, name, scenario).unwrap().run(&options);
    run.client
        .unwrap()
        .events
        .iter()
        .filter_map(|event| Some((event.time.seconds(), word(&event.happening)?)))
        .collect()
}

#[test]
fn a_client_leaves_a_waiting_press_to_the_server() {
    let fields = r#"effects: {"Rest": (duration: Seconds(1))}, abilities: {"Jab": (cooldown: "Rest", buffer: 0.5)},
        scenarios: {"S": (actors: {"a": (abilities: [(ability: "Jab")])},
            script: [(do: [Activate(ability: "Jab")]), (at: 0.2, every: 0.6, times: 2, do: [Activate(ability: "Jab")])])}"#;
    let shown = on_the_client(fields, |happening| {
        matches!(happening, Happening::Activated { .. } | Happening::Buffered { .. } | Happening::Failed { .. })
            .then(|| happening.into())
    });
    // On the server the cooldown is from 0.1 to 1.1, and the presses wait from 0.3 and 0.9.
    assert_eq!(shown, [(0.0, "Activated"), (0.2, "Buffered"), (0.8, "Buffered"), (0.9, "Failed"), (1.2, "Activated")]);
}

#[test]
fn a_predicted_swing_follows_the_haste_that_its_client_knows_of() {
    let fields = r#"attribute_sets: {"S": (attributes: {"Haste": (default: 1)})},
        abilities: {"Swing": (start: ["play"], nodes: {"play": Montage(seconds: 2, rate: "live(self.Haste)")})},
        scenarios: {"S": (actors: {"a": (abilities: [(ability: "Swing")])},
            script: [(do: [Activate(ability: "Swing")]), (at: 0.9, do: [Modify(attribute: "Haste", magnitude: 1)])])}"#;
    let shown = on_the_client(fields, |happening| {
        matches!(happening, Happening::WaitRetimed { .. } | Happening::Ended { .. }).then(|| happening.into())
    });
    assert_eq!(shown, [(1.0, "WaitRetimed"), (1.5, "Ended")]);
}
