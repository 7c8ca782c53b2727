//! Abilities, calculations and effects, built on the canvas.

use egui::{Event, Key, OutputCommand, Pos2, pos2, vec2};
use gasworks_core::authoring::*;

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 1,
    tags: {"Tags": (tags: {"State.Parry": ""})},
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Mana": (default: 50), "Armor": (default: 150)})},
    calculations: {"Chain": (steps: {"first": "1 + 2", "second": "first * 10"}, result: "second")},
    effects: {
        "Blast": (modifiers: [(attribute: "Health", magnitude: -30)]),
        "Fuse": (duration: Seconds(2), period: (seconds: 1)),
    },
    abilities: {
        "Empty": (),
        "Swing": (start: ["swing"], nodes: {
            "swing": Montage(seconds: 1, notifies: [(at: 0.5, then: ["hit"])], windows: [(from: 0.2, until: 0.4, tag: "State.Parry")]),
            "hit": Do(actions: [ApplyEffect(effect: "Blast")]),
        }),
    },
)"#;

/// Empty canvas, under the nodes of any graph here.
const SPACE: Pos2 = pos2(400.0, 720.0);

fn opened(asset: &str) -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open(asset);
    window
}

impl Window {
    #[track_caller]
    fn wire(&mut self, from: &str, to: &str) {
        self.drag_between(self.place_of(from), self.place_of(to));
    }

    /// Drops a wire on empty space, and picks from the menu that opens.
    #[track_caller]
    pub fn extend(&mut self, pin: &str, by: [f32; 2], node: &str) {
        self.drag_between(self.place_of(pin), self.place_of(pin) + vec2(by[0], by[1]));
        self.enter(node);
    }

    fn step(&self, calculation: &str, step: &str) -> String {
        self.asset::<Calculation>(calculation).steps.find(&step.into()).expect("the step exists").to_string()
    }

    pub fn copy(&mut self) -> String {
        self.frame([Event::Copy]);
        let copied = |command: &OutputCommand| {
            if let OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None }
        };
        self.harness.output().platform_output.commands.iter().find_map(copied).expect("something is copied")
    }
}

#[test]
fn a_fireball_is_built_from_a_blank_ability() {
    let mut window = opened("Blast");
    window.choose("Edit", "New ability…");
    window.enter("Fireball");
    window.fill("Cost", "20");
    window.fill("Cooldown", "3");
    window.extend("Output 0 of .start", [50.0, -150.0], "Commit");
    window.extend("Output 0 of commit", [60.0, 0.0], "Montage");
    window.fill("Seconds", "0.75");
    window.right_click(SPACE);
    window.enter("Apply effect");
    window.see("No effect is chosen");
    window.see("No wire leads here");
    window.click("Effect");
    window.enter("Blast");
    window.wire("Output 0 of montage", "Input 0 of apply_effect");

    assert_eq!(window.problems(), [""; 0]);
    window.see_health(100.0, 70.0);
    window.see("Curve of source.Mana: 50 → 30");
    let timeline = &window.outcome().timeline;
    assert_eq!(timeline.curve(&"target".into(), &"Health".into()).unwrap().last().time, 0.75);
    let cooldown = window.effect("FireballCooldown");
    assert_eq!(
        (&cooldown.duration, &cooldown.granted_tags),
        (&Duration::Seconds(3.0.into()), &vec!["Cooldown.Fireball".into()])
    );

    window.choose("View", "Setup");
    window.choose("Pressed", "Spammed");
    // Of ten presses, two come while it is still running and are no attempts (A8).
    window.see("2 activations,  source's Mana −40,  Health −60,  6 failed");
    assert_eq!(window.undo_all().len(), 9);
    assert_eq!(window.document().project(), unplaced(PROJECT).project());
}

#[test]
fn armour_is_built_from_a_blank_calculation() {
    let mut window = opened("Blast");
    window.choose("Edit", "New calculation…");
    window.enter("Armour");
    window.right_click(pos2(320.0, 200.0));
    window.enter("target.Armor");
    window.see("= 150");
    window.extend("Output 0 of .read target.Armor", [50.0, 0.0], "Add");
    window.fill("Operand 1 of sum", "100");
    window.right_click(pos2(400.0, 400.0));
    window.enter("Divide");
    window.fill("Operand 0 of share", "100");
    window.wire("Output 0 of sum", "Input 1 of share");
    window.extend("Output 0 of share", [50.0, 0.0], "Multiply");
    window.extend("Input 1 of product", [-200.0, 150.0], "Input");
    window.extend("Output 0 of product", [50.0, 0.0], "Result");
    window.see("Result 8");

    window.choose("View", "Setup");
    window.fill("input", "200");
    window.see("Result 80");
    let steps = ["sum", "share", "product"].map(|step| window.step("Armour", step));
    assert_eq!(steps, ["target.Armor + 100", "100 / sum", "share * input"]);
}

#[test]
fn a_calculations_text_and_graph_are_one_and_a_loop_is_refused() {
    let mut window = opened("Chain");
    window.wire("Output 0 of second", "Input 0 of first");
    window.see("That would make a loop: second already depends on first");
    assert_eq!(window.document().undo_label(), None);

    window.click_at(window.place_of("Node first"));
    window.fill("Name", "base_value");
    window.fill("Formula", "target.Mana - 45");
    assert_eq!(window.step("Chain", "second"), "base_value * 10");
    window.see("Node .read target.Mana");
    window.see("Result 50");

    window.click_at(window.place_of("Node base_value"));
    window.press(Key::Delete);
    assert_eq!(window.step("Chain", "second"), "target.Mana * 10", "a step hands its one wire on");
    window.click_at(window.place_of("Node .read target.Mana"));
    window.press(Key::Delete);
    assert_eq!(window.step("Chain", "second"), "50 * 10", "a wire that goes leaves its value behind");
}

#[test]
fn ranks_and_dice_are_nodes_and_a_step_may_be_named_like_a_later_term() {
    let mut window = opened("Chain");
    window.click_at(window.place_of("Node first"));
    window.fill("Name", "elapsed");
    assert!(!window.shows("Node .read elapsed"));
    window.wire("Output 0 of second", "Input 0 of elapsed");
    window.see("That would make a loop");
    window.click_at(window.place_of("Node elapsed"));
    window.fill("Name", "start");
    assert_eq!(window.step("Chain", "second"), "start * 10");

    window.right_click(pos2(300.0, 650.0));
    window.enter("By level");
    window.fill("Operand 0 of ranked", "4");
    window.extend("Output 0 of ranked", [60.0, 0.0], "Dice");
    window.fill("Operand 1 of dice", "1");
    window.wire("Output 0 of dice", "Input 1 of second");
    // Four dice of one side each.
    window.see("Result 12");
}

#[test]
fn moving_nodes_is_one_step_and_runs_nothing_again() {
    let mut window = opened("Swing");
    let (run, hit) = (std::ptr::from_ref(window.outcome()), window.place_of("Node hit"));
    window.drag_between(pos2(1150.0, 720.0), window.place_of("Node swing") - vec2(0.0, 40.0));
    window.drag_between(window.place_of("Node swing"), window.place_of("Node swing") + vec2(0.0, 100.0));
    assert!((window.place_of("Node hit") - hit - vec2(0.0, 100.0)).length() < 1.0, "the whole selection moves");
    assert!(std::ptr::eq(run, window.outcome()));
    assert_eq!(window.undo_all(), ["move nodes in Swing"]);
    assert!(window.asset::<Ability>("Swing").layout.is_empty());
}

#[test]
fn nodes_are_duplicated_and_pasted_with_the_wires_between_them() {
    let mut window = opened("Swing");
    window.click_at(SPACE);
    window.ctrl(Key::A);
    let copied = window.copy();
    window.ctrl(Key::D);
    window.click("Arrange");
    window.wire("Output 0 of .start", "Input 0 of swing2");
    assert_eq!(window.asset::<Ability>("Swing").start, ["swing".into(), "swing2".into()]);

    window.open("Empty");
    window.click_at(SPACE);
    window.paste("not a graph");
    window.harness.run();
    window.see("The clipboard holds no nodes");
    window.paste(&copied);
    window.harness.run();
    window.click("Arrange");
    window.wire("Output 0 of .start", "Input 0 of swing");
    window.see_health(100.0, 70.0);

    window.click_at(window.place_of("Node hit"));
    window.press(Key::Delete);
    assert_eq!((window.asset::<Ability>("Empty").nodes.len(), window.problems().len()), (1, 0));
}

#[test]
fn a_montages_marks_drag_on_its_node() {
    let mut window = opened("Swing");
    let (start, end) = (window.place_of("Start of window 0"), window.place_of("End of window 0"));
    let fifth = end - start;
    window.drag_between(window.place_of("Notify 0"), window.place_of("Notify 0") + fifth);
    window.drag_between(end, end + fifth * 10.0);
    let (_, Node::Montage { notifies, windows, .. }) = &window.asset::<Ability>("Swing").nodes[0] else { panic!() };
    assert_eq!((notifies[0].at.0, windows[0].from.0, windows[0].until.0), (0.7, 0.2, 1.0));
    assert_eq!(window.undo_all(), ["move a window in Swing", "move a notify in Swing"]);
}

#[test]
fn wiring_an_effect_to_a_pin_edits_the_effect() {
    let mut window = opened("Fuse");
    window.click("Graph");
    window.extend("Output 1 of .effect", [100.0, 0.0], "Blast");
    window.see_health(100.0, 10.0);
    window.wire("Output 2 of .effect", "Input 0 of effect blast");
    window.see("It never overflows");
    window.wire("Output 3 of .effect", "Input 0 of effect blast");
    window.see_health(100.0, -20.0);
    assert_eq!(window.effect("Fuse").on_expiry.routine, window.effect("Fuse").executions);
}
