//! The gallery of templates.

use egui::{Event, Key, Modifiers};
use gasworks_core::authoring::{Effect, Kind};
use gasworks_project::Template;

use super::window::{Window, keystroke, unplaced};

#[test]
fn every_template_previews_in_the_dialog_and_in_its_tab_and_is_one_step() {
    let mut window = Window::new(Some(unplaced("Bundle(format: 1)")));
    let empty = window.document().project().clone();
    for (kind, command) in [(Kind::Effect, "New effect"), (Kind::Ability, "New ability")] {
        for template in Template::offered(kind).into_iter().skip(1) {
            let (title, name) = (template.title(), template.free_name(&empty));
            window.command(command);
            window.scroll_to(title);
            window.click(title);
            assert!(window.shows(" on target: ") || window.shows(" on source: "), "{title} has a lane");
            assert!(!window.document().has_unsaved_work(), "{title}");
            window.press(Key::Enter);

            assert_eq!(window.problems(), [""; 0], "{title}");
            assert_eq!(window.harness.state().preview().unwrap().subject.name, name);
            assert!(!window.outcome().timeline.lanes.is_empty() && window.outcome().faults.is_empty(), "{title}");
            assert_eq!(window.undo_all(), [format!("create {name}")]);
            assert_eq!(window.document().project(), &empty, "{title}");
        }
    }
}

#[test]
fn a_template_is_chosen_fitted_and_made_by_keyboard() {
    let mut window = Window::new(None);
    window.ctrl(Key::N);
    window.see("An empty effect");
    window.press(Key::ArrowDown);
    assert_eq!(window.value("Asset name"), "Hit");
    window.see("target’s Health: 200 → 95");

    window.write("Blight");
    window.press(Key::ArrowDown);
    window.press(Key::ArrowDown);
    assert_eq!(window.value("Asset name"), "Blight", "a name that was typed stays");
    window.see("target’s Health: 200 → 147");
    window.see("Also adds the attribute Haste; the tag State.Debuff.Blight.");

    window.tab_to("Haste attribute");
    window.press(Key::Enter);
    window.enter("Tempo");
    assert_eq!(window.value("Asset name"), "Blight");
    window.see("source’s Tempo: 1 → 1.5 → 1");
    window.tab_to("Create");
    window.press(Key::Enter);
    assert_eq!(window.effect("Blight").period.as_ref().unwrap().seconds, Some("live(3 / source.Tempo)".into()));
    assert_eq!(window.problems(), [""; 0]);
    assert_eq!(window.undo_all(), ["create Blight"]);
}

#[test]
fn arrows_and_a_name_may_be_typed_ahead() {
    let mut window = Window::new(None);
    let keys = [keystroke(Modifiers::COMMAND, Key::N), keystroke(Modifiers::NONE, Key::ArrowUp)];
    window.frame(keys.into_iter().flatten().chain([Event::Text("Wa".into())]));
    window.harness.run();
    window.write("sh");
    window.press(Key::Enter);
    assert_eq!(window.effect("Wash").removes.len(), 1, "the last template is the cleanse");
}

#[test]
fn the_preview_follows_the_attributes_and_the_actor_that_are_picked() {
    let mut window = Window::new(None);
    window.command("New ability");
    window.click("Instant");
    window.see("source’s Mana: 100 → 60");
    window.pick("Paid in attribute", "Stamina");
    window.see("source’s Stamina: 100 → 60");
    window.pick("Played by", "Ogre");
    window.see("target’s Health: 800 → 750");
    window.press(Key::Escape);
    assert!(!window.shows("Played by") && !window.document().has_unsaved_work());
}

#[test]
fn picks_that_cannot_work_are_refused_with_the_reason() {
    let mut window = Window::new(None);
    window.ctrl(Key::N);
    window.click("Shield");
    window.pick("Shield attribute", "Health");
    window.see("Health and Shield cannot both be Health.");
    window.press(Key::Enter);
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn a_shield_offers_to_take_in_the_effects_that_would_go_past_it() {
    for (is_unticked, attribute) in [(false, "Damage"), (true, "Health")] {
        let mut window = Window::small();
        window.ctrl(Key::N);
        window.click("Shield");
        window.see("Changes the effects Burn and Hit.");
        if is_unticked {
            window.click("Send the 2 effects that take Health directly through Damage");
            assert!(!window.shows("Changes the effects"));
        }
        window.click("Create");
        assert_eq!(window.asset::<Effect>("Hit").modifiers[0].attribute, attribute.into());
    }
}

#[test]
fn the_axis_counts_turns_where_they_are_taken() {
    let mut window = Window::new(None);
    window.command("New scenario");
    window.see("Axis: 0 s, ");
    window.click("Take turns");
    window.see("Axis: Turn 1, Turn ");
}
