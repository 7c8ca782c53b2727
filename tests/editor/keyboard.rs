//! The window without a mouse.

use egui::{Event, Key, Modifiers, PointerButton};
use gasworks_core::authoring::*;

use super::window::{Window, keystroke, name};

impl Window {
    /// Presses Tab until the keyboard is on this control.
    #[track_caller]
    pub fn tab_to(&mut self, control: &str) {
        let mut passed = Vec::new();
        while passed.last().is_none_or(|last| last != control) {
            assert!(passed.len() < 40, "no “{control}” among {passed:?}");
            self.press(Key::Tab);
            passed.push(self.nodes().find(|node| node.is_focused()).map(|node| name(&node)).unwrap_or_default());
        }
    }
}

#[test]
fn an_ability_is_built_and_rewired_by_keyboard() {
    let mut window = Window::small();
    window.command("New ability");
    window.enter("Zap");
    window.press(Key::ArrowRight);
    for node in ["Delay", "Apply effect"] {
        window.press(Key::W);
        window.enter("a new node");
        window.enter(node);
    }
    window.press(Key::Enter);
    window.tab_to("Effect");
    window.press(Key::Enter);
    window.enter("Hit");
    window.see_health(100.0, 90.0);
    assert_eq!(window.problems(), [""; 0]);

    window.press(Key::F6);
    window.press(Key::ArrowLeft);
    window.press(Key::Enter);
    window.tab_to("Seconds");
    window.enter("0.25");
    assert_eq!(window.outcome().timeline.curve(&"target".into(), &"Health".into()).unwrap().last().time, 0.25);

    window.press(Key::F6);
    let place = |window: &Window| *window.asset::<Ability>("Zap").layout.find(&"delay".into()).unwrap();
    let before = place(&window);
    window.tap(Modifiers::SHIFT, Key::ArrowDown);
    window.harness.run();
    assert_ne!(place(&window), before);
    window.press(Key::W);
    window.enter("Apply effect");
    window.see("No wire leads here");
}

#[test]
fn what_is_typed_ahead_of_a_dialog_goes_into_it() {
    let mut window = Window::small();
    let typed = [Event::Text("Frost".into())];
    window.frame(
        keystroke(Modifiers::COMMAND, Key::N).into_iter().chain(typed).chain(keystroke(Modifiers::NONE, Key::Enter)),
    );
    window.harness.run();
    assert_eq!(window.effect("Frost"), &Effect::default());
}

#[test]
fn tab_enters_the_form_in_front_and_a_new_action_asks_for_its_effect() {
    let mut window = Window::small();
    window.open("Hit");
    window.press(Key::F6);
    window.tab_to("Add component");
    window.press(Key::Enter);
    window.tab_to("On application");
    window.press(Key::Enter);
    window.press(Key::F6);
    window.tab_to("Add to On application");
    window.press(Key::Enter);
    window.tab_to("Apply effect");
    window.press(Key::Enter);
    window.enter("Burn");
    window.see_health(100.0, 60.0);
}

#[test]
fn a_menu_is_one_tab_away_and_hands_the_keyboard_back() {
    let mut window = Window::small();
    window.press(Key::F6);
    window.tab_to("Add modifier");
    window.tab_to("Operation");
    for key in [Key::Enter, Key::Tab, Key::Tab, Key::Enter] {
        window.press(key);
    }
    assert_eq!(window.effect("Burn").modifiers[0].op, Op::MultiplyAdditive);
    assert!(!window.harness.ctx.any_popup_open());
    assert!(window.nodes().any(|node| node.is_focused() && name(&node) == "Operation"));
}

#[test]
fn a_slow_frame_keeps_clicks_and_typing_in_order() {
    let mut window = Window::small();
    window.choose("View", "Tables");
    let mut events = Vec::new();
    for (cell, text) in [("Duration of Burn", "7"), ("Magnitude 1 of Hit", "-3")] {
        let (pos, button, modifiers) = (window.place_of(cell), PointerButton::Primary, Modifiers::NONE);
        events.push(Event::PointerMoved(pos));
        events.extend([true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers }));
        events.extend([Event::Text(text.into())].into_iter().chain(keystroke(modifiers, Key::Enter)));
    }
    window.frame(events);
    window.harness.run();
    assert_eq!(window.effect("Burn").duration, Duration::Seconds(7.0.into()));
    assert_eq!(window.effect("Hit").modifiers[0].magnitude, (-3.0).into());
}

#[test]
fn a_mac_has_cmd_for_ctrl_and_deletes_with_its_own_key() {
    let mut window = Window::small();
    window.harness.ctx.set_os(egui::os::OperatingSystem::Mac);
    let cmd = Modifiers::MAC_CMD | Modifiers::COMMAND;
    window.open("Hit");
    window.tap(cmd, Key::OpenBracket);
    window.harness.run();
    assert_eq!(window.harness.state().preview().unwrap().subject.name.as_str(), "Burn");
    window.command("Keyboard shortcuts");
    window.see("Copy, cut, paste");
    let painted = format!("{:?}", window.harness.output().shapes);
    assert!(painted.contains("Cmd+C, X, V") && painted.contains("Ctrl+Space") && !painted.contains("Ctrl+A"));
    window.press(Key::Escape);
    window.choose("View", "Tags");
    window.click("State.Burning");
    assert!(!window.shows("Cancel"));
    window.press(Key::Backspace);
    window.see("Cancel");
}
