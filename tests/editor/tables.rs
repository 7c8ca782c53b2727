//! The tables of effects, abilities and actors.

use egui::{Event, Key, Modifiers, OutputCommand};
use gasworks_core::authoring::{Ability, Actor, Duration, EffectField, Inherits};
use gasworks_exchange::asset_sheet;
use gasworks_project::edit::table::{Edit, Table, Value};
use gasworks_project::starter;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::window::{Window, name, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Mana": (default: 50), "Level": (default: 2)})},
    effects: {
        "Burn": (duration: Seconds(10), granted_tags: ["State.Burn"], modifiers: [(attribute: "Health", magnitude: -35)]),
        "Ember": (parent: "Burn"),
        "Hit": (modifiers: [(attribute: "Health", magnitude: "-2 * level - 1")]),
        "Mark": (duration: Seconds(2)),
        "Toll": (modifiers: [(attribute: "Mana", magnitude: -10)]),
    },
    abilities: {"Bolt": (cost: "Toll"), "Dash": (cost: "Toll"), "Idle": ()},
    actors: {"Hero": (attributes: {"Health": 200}), "Mage": (parent: "Hero")},
)"#;

impl Window {
    fn with_table(kind: &str) -> Self {
        let mut window = Self::new(Some(unplaced(PROJECT)));
        window.choose("View", "Tables");
        window.click(kind);
        window
    }

    #[track_caller]
    fn table_cell(&self, cell: &str) -> String {
        self.nodes().find(|node| name(node) == cell).expect("the cell is in sight").value().unwrap_or_default()
    }

    fn table_rows(&self) -> Vec<String> {
        self.nodes().filter_map(|node| Some(name(&node).strip_prefix("Name of ")?.to_owned())).collect()
    }

    fn type_into(&mut self, cell: &str, text: &str) {
        self.idle();
        self.click(cell);
        self.write(text);
        self.press(Key::Enter);
    }

    fn scale_all(&mut self, cell: &str, factor: &str) {
        self.click(cell);
        self.ctrl(Key::A);
        self.select("Value or factor");
        self.write(factor);
        self.click("Scale");
    }
}

#[test]
fn scaling_is_one_step_that_says_what_it_skipped() {
    let mut window = Window::with_table("Effects");
    window.scale_all("Magnitude 1 of Burn", "0,92");
    let magnitudes = ["Burn", "Ember", "Hit"].map(|row| window.table_cell(&format!("Magnitude 1 of {row}")));
    assert_eq!(magnitudes, ["-32.2", "-32.2 (inherited)", "0.92 * (-2 * level - 1)"]);
    window.see("Skipped Mark: it has no number there.");
    assert_eq!(window.undo_all(), ["scale Magnitude 1 in 4 rows"]);
    assert_eq!(window.table_cell("Magnitude 1 of Burn"), "-35");
}

#[test]
fn rows_are_sorted_filtered_and_set_by_range() {
    let mut window = Window::with_table("Effects");
    window.click("Sort by Duration");
    assert_eq!(window.table_rows(), ["Mark", "Burn", "Ember", "Hit", "Toll"]);
    window.click("Chance of Burn");
    window.frame([Event::ModifiersChanged(Modifiers::SHIFT)]);
    window.click("Chance of Toll");
    window.frame([Event::ModifiersChanged(Modifiers::NONE)]);
    window.fill("Filter rows", "health");
    window.fill("Value or factor", "25%");
    let chances = ["Mark", "Burn", "Hit", "Toll"].map(|effect| window.effect(effect).chance.clone());
    assert_eq!(chances, [None, Some(0.25.into()), Some(0.25.into()), None]);
    window.idle();
    let place = window.place_of("Name of Hit");
    let button = |pressed| Event::PointerButton {
        pos: place,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    [true, false, true, false]
        .into_iter()
        .for_each(|pressed| window.frame([Event::PointerMoved(place), button(pressed)]));
    window.harness.run();
    assert_eq!(window.harness.state().preview().unwrap().subject.name.as_str(), "Hit");
}

#[test]
fn typing_overrides_and_a_bad_value_is_refused() {
    let mut window = Window::with_table("Effects");
    window.type_into("Duration of Ember", "3 * levle");
    window.see("Cannot change Ember");
    assert_eq!(window.value("Duration of Ember"), "3 * levle");
    window.press(Key::Escape);
    window.type_into("Duration of Ember", "3 * level");
    assert_eq!(window.effect("Ember").duration, Duration::Seconds("3 * level".into()));
    window.right_click(window.place_of("Duration of Ember"));
    window.click("Revert to inherited");
    assert!(!window.effect("Ember").writes(EffectField::Duration));

    window.type_into("Granted tags of Ember", "State.Warm");
    assert_eq!(window.effect("Ember").removed_tags, ["State.Burn".into()]);
    assert_eq!(window.table_cell("Granted tags of Ember"), "State.Warm");
    assert_eq!(window.undo_all().len(), 3);
}

#[test]
fn a_shared_cost_is_scaled_once_and_a_cooldown_is_made() {
    let mut window = Window::with_table("Abilities");
    window.scale_all("Cost of Bolt", "0.5");
    assert_eq!(window.effect("Toll").modifiers[0].magnitude, (-5.0).into());
    window.type_into("Cooldown of Idle", "4");
    assert_eq!(window.asset::<Ability>("Idle").cooldown, Some("IdleCooldown".into()));
    assert_eq!(window.effect("IdleCooldown").duration, Duration::Seconds(4.0.into()));
    window.paste("Name\tCost\nBolt\t1\nDash\t2\n");
    window.harness.run();
    window.see("which they share");
}

#[test]
fn an_actor_shows_what_it_starts_with() {
    let mut window = Window::with_table("Actors");
    assert_eq!(window.table_cell("Health of Mage"), "200 (inherited)");
    window.type_into("Level (attribute) of Mage", "7");
    assert_eq!(**window.asset::<Actor>("Mage").attributes, [("Level".into(), 7.0.into())]);
    window.type_into("Parent of Hero", "Mage");
    window.see("its own ancestor");
}

#[test]
fn rows_go_to_a_spreadsheet_and_come_back_whole_or_not_at_all() {
    let mut window = Window::with_table("Effects");
    window.click("Name of Hit");
    window.frame([Event::Copy]);
    let commands = &window.harness.output().platform_output.commands;
    let Some(OutputCommand::CopyText(copied)) = commands.first() else { panic!("{commands:?}") };
    assert!(
        copied.starts_with("Name\tDuration\t") && copied.contains("\nHit\tInstant\t\tHealth\tAdd\t'-2 * level - 1\t")
    );

    for (sheet, refusal) in [
        ("Name\tDuration\nBurn\t3\nMark\tsoon\n", "row 3 (Mark), column 2 (Duration)"),
        ("Name\tDuration\nBurn\t3\nMarc\t1\n", "no effect of this name"),
        ("Name\tSpeed\nBurn\t3\n", "row 1, column 2"),
        ("Name\tMagnitude 1\nBurn\t950\nHit\t1.250\n", "write it as 1.25 or as 1250"),
        ("3\t4\n", "has to be headers"),
    ] {
        window.paste(sheet);
        window.harness.run();
        window.see(refusal);
        assert_eq!(window.document().undo_label(), None);
    }
    window.paste("magnitude 1\tname\tDuration\r\n'-3 * level\thit\tInstant\r\n-35\tEmber\t10\r\n-35\tBurn\t2,5\r\n");
    window.harness.run();
    assert_eq!(window.table_cell("Magnitude 1 of Hit"), "-3 * level");
    assert_eq!(window.table_cell("Duration of Ember"), "2.5 (inherited)");
    assert_eq!(window.undo_all(), ["paste 2 rows"]);
}

#[test]
fn pasting_the_starter_back_changes_nothing() {
    let project = starter();
    for table in Table::KINDS.map(|kind| Table::of(&project, kind, true)) {
        let text = asset_sheet::write(&table, &Vec::from_iter(0..table.rows.len())).unwrap();
        assert!(!table.rows.is_empty() && asset_sheet::paste(&table, &project, &text).unwrap().items.is_empty());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_cell_shows_what_was_put_in_it_or_nothing_changes(
        kind in prop::sample::select(&Table::KINDS[..]),
        (row, column) in any::<(prop::sample::Index, prop::sample::Index)>(),
        text in prop::sample::select(&["3", "-0.5", "2 * level", "2 *", "Mana", "Hero", "Mark", "Override", "a/b", "é'", "inf"][..]),
    ) {
        let mut project = gasworks_project::Project::clone(unplaced(PROJECT).project());
        let table = Table::of(&project, kind, true);
        let (row, column) = (row.index(table.rows.len()), column.index(table.columns.len()));
        let edited = table.edit(&project, &[Edit { row, column, value: Value::Text(text.into()) }]);
        prop_assert!(edited.skipped.is_empty() || edited.items.is_empty());
        edited.items.into_iter().for_each(|item| project.put(item));
        let after = Table::of(&project, kind, true);
        prop_assert!(!edited.skipped.is_empty() || after.rows[row].cells[column].text == text);
        prop_assert_eq!(gasworks_core::authoring::errors(&project.bundle), []);
    }
}
