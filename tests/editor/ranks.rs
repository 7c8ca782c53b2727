//! Numbers by level: their cells, and an ability's table of them.

use egui::{Event, Key, Modifiers, OutputCommand};
use egui_kittest::kittest::Queryable;
use gasworks_core::authoring::*;

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 2,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 500), "Mana": (default: 100), "Power": (default: 8)})},
    curve_tables: {"Fire": (curves: {"Time": [(1, 2), (3, 6)]})},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Price": (modifiers: [(attribute: "Mana", magnitude: "by_level(-30, -40, -50, -60)")]),
        "Blast": (modifiers: [(attribute: "Health", magnitude: "-by_level(80, 120, 160, 200)")]),
        "Daze": (duration: Seconds("curve(Fire.Time)")),
    },
    abilities: {"Bolt": (cost: "Price", start: ["pay"], nodes: {
        "pay": Commit(then: ["hit"]),
        "hit": Do(actions: [ApplyEffect(effect: "Blast"), ApplyEffect(effect: "Daze")]),
    })},
    actors: {"Mage": (abilities: [(ability: "Bolt")])},
)"#;

fn opened(asset: &str) -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open(asset);
    window
}

fn magnitude(window: &Window, effect: &str) -> String {
    window.effect(effect).modifiers[0].magnitude.to_string()
}

fn alt(window: &mut Window, key: Key) {
    window.tap(Modifiers::ALT, key);
    window.harness.run();
}

#[test]
fn a_number_becomes_cells_that_the_keyboard_fills_and_goes_back_to_one_number() {
    let mut window = opened("Hit");
    window.click("Magnitude by level");
    assert_eq!(magnitude(&window, "Hit"), "by_level(-10, -10, -10)");
    window.see("Plot of Magnitude by level");
    window.write("-20");
    window.press(Key::Tab);
    window.write("-30");
    alt(&mut window, Key::Enter);
    assert_eq!(magnitude(&window, "Hit"), "by_level(-10, -20, -30, -40)");
    window.write("-5 * source.Power");
    window.press(Key::Enter);
    assert_eq!(window.value("Magnitude at level 4"), "-5 * source.Power");

    window.select("Magnitude at level 1");
    alt(&mut window, Key::Delete);
    assert_eq!(magnitude(&window, "Hit"), "by_level(-20, -30, -5 * source.Power)");
    window.fill("Magnitude at level 3", "-6 * source.Power");
    window.command("Setup");
    window.fill("Level", "7");
    window.see_health(500.0, 452.0);

    window.click("Remove the last rank of Magnitude");
    window.click("Remove the last rank of Magnitude");
    assert_eq!(window.effect("Hit").modifiers[0].magnitude, Formula::Constant(-20.0));
    window.undo_all();
    assert_eq!(window.document().project(), unplaced(PROJECT).project());
}

#[test]
fn a_row_is_pasted_or_typed_over_a_number_or_a_cell() {
    let mut window = opened("Hit");
    window.select("Magnitude");
    window.paste("80 / 120 / 160");
    window.harness.run();
    assert_eq!(magnitude(&window, "Hit"), "by_level(-80, -120, -160)", "damage stays damage");
    window.select("Magnitude at level 2");
    window.enter("Damage\t5\t7,5\n");
    assert_eq!(magnitude(&window, "Hit"), "by_level(-5, -7.5)");

    window.choose("Kind of Magnitude", "Constant");
    window.fill("Magnitude", "+1/2/3");
    assert_eq!(magnitude(&window, "Hit"), "by_level(1, 2, 3)");
    window.choose("Kind of Magnitude", "Constant");
    window.fill("Magnitude", "1 / 3");
    assert_eq!(magnitude(&window, "Hit"), "1 / 3", "two numbers are a division");
}

#[test]
fn a_cell_refuses_what_would_break_its_row() {
    let mut window = opened("Blast");
    window.select("Magnitude at level 2");
    window.enter("max(1,");
    window.see("is neither a number nor a formula");
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn a_ratio_goes_by_level_inside_its_shape_and_a_curve_turns_into_its_values() {
    let mut window = opened("Hit");
    window.fill("Magnitude", "-2 * source.Power");
    window.click("Magnitude by level");
    window.enter("2 / 3");
    assert_eq!(magnitude(&window, "Hit"), "by_level(-2, -3) * source.Power");
    window.see("Magnitude attribute");

    window.open("Daze");
    window.choose("Kind of Duration", "By level");
    // As many as the ability that applies it has.
    assert_eq!(window.effect("Daze").duration, Duration::Seconds("by_level(2, 4, 6, 6)".into()));
}

#[test]
fn an_abilitys_table_edits_its_effects_and_leads_to_their_fields() {
    let mut window = opened("Bolt");
    window.see("Duration of Daze at rank 2: 4");
    window.click("Preview rank 2");
    window.see_health(500.0, 380.0);
    window.fill("Health of Blast at rank 2", "-125");
    window.see_health(500.0, 375.0);
    window.fill("Mana of Cost at rank 2", "45");
    assert_eq!(window.value("Cost at level 2"), "45");
    window.fill("Cooldown", "8/7/6");
    window.scroll_to("Duration of Cooldown at rank 4");
    window.fill("Duration of Cooldown at rank 4", "3");
    window.click("Add rank");

    window.harness.get_by_label("Copy the ranks").focus();
    window.harness.run();
    window.frame(super::window::keystroke(Modifiers::NONE, Key::Enter));
    let copied = "Rank\tOf\t1\t2\t3\t4\t5\nMana\tCost\t30\t45\t50\t60\t70\nDuration (s)\tCooldown\t8\t7\t6\t3\t3\n\
        Health\tBlast\t-80\t-125\t-160\t-200\t-240\nDuration (s)\tDaze\t2\t4\t6\t6\t6\n";
    assert_eq!(window.harness.output().platform_output.commands, [OutputCommand::CopyText(copied.into())]);
    window.frame([Event::PointerGone]);

    window.click("Go to Health of Blast");
    assert_eq!(window.value("Magnitude at level 5"), "-240");
    let steps = [
        "add a rank to Bolt",
        "change Duration in BoltCooldown",
        "change Cooldown in Bolt",
        "change Mana in Price",
        "change Health in Blast",
    ];
    assert_eq!(window.undo_all(), steps);
    assert_eq!(window.document().project(), unplaced(PROJECT).project());
}

#[test]
fn a_row_of_the_rank_table_says_where_it_leads() {
    let mut window = opened("Bolt");
    window.harness.get_all_by_label_contains("Go to Mana").next().unwrap().hover();
    window.harness.run_steps(120);
    window.see("Click to go to its field");
}

#[test]
fn tab_scrolls_a_rank_out_from_under_the_names() {
    let long = format!("by_level({})", (1..=40).map(|rank| (-rank).to_string()).collect::<Vec<_>>().join(", "));
    let mut window = Window::new(Some(unplaced(&PROJECT.replace("by_level(-30, -40, -50, -60)", &long))));
    window.open("Bolt");
    window.click("Form");
    window.field("Mana of Cost at rank 40").focus();
    window.harness.run();
    let table = window.rect_of("Table of ranks");
    assert!(table.contains(window.field("Mana of Cost at rank 40").rect().center()));
    window.press(Key::Tab);
    let first = window.field("Health of Blast at rank 1");
    assert!(first.is_focused() && first.rect().left() >= window.rect_of("Go to Health of Blast").right());
}

#[test]
fn the_table_keeps_its_height_at_the_foot_of_a_low_window() {
    let mut window = Window::sized([1280.0, 560.0], Some(unplaced(PROJECT)));
    window.open("Bolt");
    window.click("Form");
    let table = window.rect_of("Table of ranks");
    assert!(window.rect_of("Owns").top() >= table.bottom(), "{table:?}");
}
