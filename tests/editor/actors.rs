//! An actor's preview.

use egui::{Key, OutputCommand};

use super::window::{Window, unplaced};

const UNSURE: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Stats": (attributes: {"Health": (default: 100), "Power": (default: 8)})},
    effects: {"Hit": (modifiers: [(attribute: "Health", magnitude: "-source.Power * level")])},
    abilities: {"Punch": (start: ["hit"], nodes: {"hit": Do(actions: [ApplyEffect(effect: "Hit")])})},
    actors: {"Boxer": (attributes: {"Power": 12}, abilities: [(ability: "Punch", level: "level")])},
)"#;

#[test]
fn levels_and_the_opponent_are_chosen_and_the_tables_copied() {
    let mut window = Window::new(None);
    window.ctrl(Key::K);
    window.write("Mage");
    window.press(Key::ArrowDown);
    window.press(Key::Enter);
    window.see("Blight at rank 1: 15 Mana, 12 s, 24");
    window.see("the mean of 100 seeds");
    window.command("Setup");
    window.fill("Last level", "3");
    window.see("MaxMana: 200, 210, 220");
    window.fill("At level", "10");
    window.pick("Opponent", "Ogre");
    window.see("each used once on Ogre, with both actors at level 10");
    // Six ticks of a tenth of 56 Power + 10, plus 1.
    window.see("Blight at rank 10: 15 Mana, 12 s, 45.6");

    for (button, start) in
        [("Copy the attributes", "Level\t1\t2\t3\nVigor\t40\t"), ("Copy the abilities", "Ability\tRank\tCost")]
    {
        window.click_without_rest(button);
        let commands = &window.harness.output().platform_output.commands;
        assert!(
            commands.iter().any(|command| matches!(command, OutputCommand::CopyText(text) if text.starts_with(start)))
        );
        window.harness.run();
    }
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn a_quick_fix_sets_the_vitals_and_the_damage_then_follows_edits() {
    let mut window = Window::new(Some(unplaced(UNSURE)));
    window.open("Boxer");
    window.see("Punch at rank 1: —, —, —");
    window.click("Use Health as health");
    window.see("Punch at rank 1: —, —, 12");
    window.fill("Power", "20");
    window.see("Punch at rank 1: —, —, 20");
    window.click("Punch at rank 1: —, —, 20");
    window.see("Curve of target.Health");
    assert_eq!(window.undo_all().last().unwrap(), "set the vitals");
}

#[test]
fn what_was_previewed_before_can_be_watched_while_an_actor_is_edited() {
    let mut window = Window::new(None);
    window.open("Duel");
    window.open("Ogre");
    window.see("It has none.");
    window.click("Watch Duel");
    window.see("Curve of knight.Health");
    window.command("Pin");
    window.press(Key::Escape);
    window.see("It has none.");
}

#[test]
fn a_copied_cost_that_adds_stays_text_in_a_spreadsheet() {
    let project = UNSURE
        .replace(r#""Punch": ("#, r#""Punch": (cost: "Warm", "#)
        .replace(r#"start: ["hit"], nodes: {"#, r#"start: ["pay"], nodes: {"pay": Commit(then: ["hit"]), "#)
        .replace("effects: {", r#"effects: {"Warm": (modifiers: [(attribute: "Power", magnitude: 10)]), "#);
    let mut window = Window::new(Some(unplaced(&project)));
    window.open("Boxer");
    window.click_without_rest("Copy the abilities");
    let commands = &window.harness.output().platform_output.commands;
    assert!(
        matches!(&commands[..], [OutputCommand::CopyText(text)] if text.contains("\t'+10 Power\t")),
        "{commands:?}"
    );
}
