//! The canvas's gestures.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2, vec2};
use gasworks_core::authoring::*;
use gasworks_project::edit::ability_pins::outlets;

use super::window::{Window, name, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 2,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Armor": (default: 150)})},
    calculations: {
        "Chain": (
            steps: {"first": "1 + 2", "second": "first * 10", "spare": "5 + 1"},
            result: "second",
            layout: {"first": (0, 0), "second": (240, 0), ".result": (520, 0), "spare": (240, 220)},
        ),
        "Wound": (
            inputs: {"amount": 20},
            steps: {"harm": "target.Health / 2"},
            actions: [
                Modify(attribute: "Health", magnitude: "-harm"),
                Modify(attribute: "Armor", magnitude: -1, when: "harm < 20"),
            ],
        ),
        "Quarter": (inputs: {"whole": 0}, steps: {"half": "whole / 2"}, result: "half / 2"),
    },
    effects: {
        "Blast": (modifiers: [(attribute: "Health", magnitude: -30)]),
        "Fuse": (duration: Seconds(2), period: (seconds: 1), executions: [ApplyEffect(effect: "Blast")]),
        "Cut": (executions: [Calculate(calculation: "Wound")]),
        "Rust": (modifiers: [(attribute: "Armor", magnitude: "-calc(Quarter, target.Armor)")]),
    },
    abilities: {
        "Empty": (),
        "Bolt": (
            variables: {"casts": 0, "unused": 0},
            start: ["pay"],
            nodes: {
                "pay": Commit(then: ["wait"]),
                "wait": Delay(seconds: 0.5, then: ["hit"]),
                "hit": Do(actions: [ApplyEffect(effect: "Blast")]),
                "extra": Delay(seconds: "casts + 1"),
            },
            allow: ["unreachable-node"],
            layout: {".start": (0, 0), "pay": (130, 0), "wait": (370, 0), "hit": (600, 0), "extra": (300, 200)},
        ),
        "Volley": (start: ["again"], nodes: {
            "again": Repeat(times: 3, every: 0.5, each: ["check"]),
            "check": Branch(condition: "target.Health > 0", then: ["hit"], otherwise: ["stop"]),
            "hit": Do(actions: [ApplyEffect(effect: "Blast")]),
            "stop": End,
        }),
        "Long": (start: ["a"], nodes: {
            "a": Commit(then: ["b"]),
            "b": Delay(seconds: 0.1, then: ["c"]),
            "c": Do(actions: [ApplyEffect(effect: "Blast")], then: ["d"]),
            "d": Dash(distance: 10, seconds: 0.1, then: ["e"]),
            "e": Montage(seconds: 0.5, then: ["f"]),
            "f": Projectile(speed: 900, range: 900, actions: [ApplyEffect(effect: "Blast")], then: ["g"]),
            "g": Delay(seconds: 0.1, then: ["h"]),
            "h": Targets(shape: Circle(radius: 300), each: ["i"]),
            "i": Do(actions: [ApplyEffect(effect: "Fuse")]),
        }),
    },
    scenarios: {
        "Brawl": (duration: 4, actors: {"a": (target: "b"), "b": ()}, script: [
            (at: 1, every: 1, times: 3, do: [ApplyEffect(effect: "Cut"), ApplyEffect(effect: "Rust")]),
        ]),
    },
)"#;

fn opened(asset: &str) -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open(asset);
    window
}

/// Each as "from>to", in the order they run.
fn wires(window: &Window, ability: &str) -> String {
    let mut ability = window.asset::<Ability>(ability).clone();
    let mut wires: Vec<String> = ability.start.iter().map(|to| format!("start>{to}")).collect();
    for (from, node) in ability.nodes.iter_mut() {
        for outlet in outlets(node) {
            let pin = if outlet.label == "Then" { String::new() } else { format!(".{}", outlet.label) };
            wires.extend(outlet.pin.iter().map(|to| format!("{from}{pin}>{to}")));
        }
    }
    wires.join(" ")
}

fn node(window: &Window, key: &str) -> Pos2 {
    window.place_of(&format!("Node {key}"))
}

fn input(window: &Window, key: &str) -> Pos2 {
    window.place_of(&format!("Input 0 of {key}"))
}

fn output(window: &Window, key: &str) -> Pos2 {
    window.place_of(&format!("Output 0 of {key}"))
}

/// A point on the straight wire between two nodes.
fn on_wire(window: &Window, from: &str, to: &str, share: f32) -> Pos2 {
    output(window, from).lerp(input(window, to), share)
}

fn placed(window: &Window, key: &str) -> (f64, f64) {
    let (x, y) = window.asset::<Ability>("Bolt").layout.find(&key.into()).expect("it has a place");
    (x.0, y.0)
}

fn holding(window: &mut Window, modifiers: Modifiers, act: impl FnOnce(&mut Window)) {
    window.frame([Event::ModifiersChanged(modifiers)]);
    act(window);
    window.frame([Event::ModifiersChanged(Modifiers::NONE)]);
    window.harness.run();
}

fn key(window: &mut Window, modifiers: Modifiers, key: Key) {
    window.tap(modifiers, key);
    window.harness.run();
}

fn button(pos: Pos2, pressed: bool) -> [Event; 2] {
    let modifiers = Modifiers::NONE;
    [Event::PointerMoved(pos), Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers }]
}

fn select(window: &mut Window, keys: &[&str]) {
    window.idle();
    window.click_at(node(window, keys[0]));
    for key in &keys[1..] {
        window.idle();
        holding(window, Modifiers::SHIFT, |window| window.click_at(node(window, key)));
    }
}

/// The nodes that a nudge moves, which is then undone.
fn selection(window: &mut Window) -> String {
    let before = window.asset::<Ability>("Bolt").layout.clone();
    key(window, Modifiers::SHIFT, Key::ArrowDown);
    let after = window.asset::<Ability>("Bolt").layout.clone();
    window.ctrl(Key::Z);
    let moved = after.iter().filter(|(key, place)| before.find(key) != Some(place));
    moved.map(|(key, _)| key.as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_apart(window: &Window, left: &str, right: &str) {
    let gap = input(window, right).x - output(window, left).x;
    assert!(gap > 15.0, "{left} and {right} are {gap} apart");
}

#[test]
fn a_node_from_a_wired_pin_goes_into_the_chain_and_with_shift_beside_it() {
    let mut window = opened("Bolt");
    window.extend("Output 0 of pay", [30.0, -10.0], "Dash");
    assert_eq!(wires(&window, "Bolt"), "start>pay pay>dash wait>hit dash>wait");
    assert_apart(&window, "pay", "dash");
    assert_apart(&window, "dash", "wait");
    assert_eq!(placed(&window, "hit").0 - placed(&window, "wait").0, 230.0, "all that follows makes room");
    assert_eq!(window.undo_all(), ["add Dash in Bolt"]);

    let pin = input(&window, "hit");
    window.drag_between(pin, pin + vec2(-20.0, -90.0));
    window.write("End");
    assert!(window.nodes().all(|node| name(&node) != "End"), "no wire can leave an End");
    window.ctrl(Key::A);
    window.enter("Targets");
    assert_eq!(wires(&window, "Bolt"), "start>pay pay>wait wait>targets targets.Each>hit");
    window.undo_all();

    window.click("Frame all");
    let pin = output(&window, "pay");
    holding(&mut window, Modifiers::SHIFT, |window| window.drag_between(pin, pin + vec2(30.0, -120.0)));
    window.enter("fuse");
    assert_eq!(wires(&window, "Bolt"), "start>pay pay>wait pay>apply_effect wait>hit");
    let (_, Node::Do { actions, .. }) = &window.asset::<Ability>("Bolt").nodes[4] else { panic!() };
    assert_eq!(*actions, [Action::apply("Fuse".into(), None, Map::default())], "an effect is found by its name");
}

#[test]
fn a_chain_is_typed_with_each_node_after_the_selected_one() {
    let mut window = opened("Empty");
    window.click("Add node");
    window.enter("Commit");
    for node in ["Delay", "Blast", "End"] {
        window.press(Key::A);
        window.enter(node);
    }
    assert_eq!(wires(&window, "Empty"), "start>commit commit>delay delay>apply_effect apply_effect>end");
    assert_apart(&window, "delay", "apply_effect");
    assert_eq!(input(&window, "end").y, output(&window, "commit").y);
    window.see_health(100.0, 70.0);

    // A loop before an End goes on to it afterwards, and not in each lap.
    window.press(Key::ArrowLeft);
    window.press(Key::A);
    window.enter("Repeat");
    assert!(wires(&window, "Empty").ends_with("apply_effect>repeat repeat>end"));
}

#[test]
fn a_node_is_dropped_or_added_on_a_wire() {
    let mut window = opened("Bolt");
    let has_lit_wire = |window: &Window| {
        let is_lit = |shape: &egui::Shape| matches!(shape, egui::Shape::Path(path) if path.stroke.width == 5.0);
        window.harness.output().shapes.iter().any(|clipped| is_lit(&clipped.shape))
    };
    let (start, end) = (node(&window, "extra"), on_wire(&window, "wait", "hit", 0.5));
    window.frame(button(start, true));
    for (pointer, is_lit) in [(start.lerp(end, 0.2), false), (start.lerp(end, 0.3), false), (end, true)] {
        window.frame([Event::PointerMoved(pointer)]);
        assert_eq!(has_lit_wire(&window), is_lit);
    }
    window.frame(button(end, false));
    window.harness.run();
    assert_eq!(wires(&window, "Bolt"), "start>pay pay>wait wait>extra extra>hit");
    assert_apart(&window, "wait", "extra");
    assert_apart(&window, "extra", "hit");
    assert_eq!(window.undo_all(), ["insert a node in Bolt"]);

    window.drag_between(node(&window, "hit"), on_wire(&window, "pay", "wait", 0.5));
    assert_eq!(window.undo_all(), ["move nodes in Bolt"], "a node that has wires keeps them");

    let wire = on_wire(&window, "pay", "wait", 0.5);
    window.double_click_at(wire);
    window.enter("Montage");
    assert_eq!(wires(&window, "Bolt"), "start>pay pay>montage wait>hit montage.Finished>wait");
    window.undo_all();
    window.right_click(on_wire(&window, "pay", "wait", 0.5));
    window.click("Insert a node…");
    window.enter("Branch");
    assert_eq!(wires(&window, "Bolt"), "start>pay pay>branch wait>hit branch.True>wait");
}

#[test]
fn deleting_keeps_the_flow() {
    let mut window = opened("Bolt");
    select(&mut window, &["pay", "wait"]);
    window.press(Key::Delete);
    assert_eq!(wires(&window, "Bolt"), "start>hit");
    assert_eq!(window.undo_all(), ["delete 2 nodes in Bolt"]);

    window.open("Volley");
    window.right_click(node(&window, "check"));
    window.click("Delete");
    assert_eq!(wires(&window, "Volley"), "start>again again.Each>hit");
}

#[test]
fn a_box_selects_and_shift_adds_and_ctrl_toggles() {
    let mut window = opened("Bolt");
    let sweep = |window: &mut Window, from: &str, to: &str| {
        window.drag_between(node(window, from) - vec2(0.0, 40.0), node(window, to));
    };
    sweep(&mut window, "pay", "wait");
    assert_eq!(selection(&mut window), "pay wait");
    holding(&mut window, Modifiers::SHIFT, |window| sweep(window, "hit", "hit"));
    assert_eq!(selection(&mut window), "pay wait hit");
    holding(&mut window, Modifiers::COMMAND, |window| sweep(window, ".start", "pay"));
    assert_eq!(selection(&mut window), ".start wait hit");
    holding(&mut window, Modifiers::COMMAND, |window| window.click_at(node(window, "wait")));
    assert_eq!(selection(&mut window), ".start hit");
    window.click_at(node(&window, "hit"));
    assert_eq!(selection(&mut window), "hit");
}

#[test]
fn escape_gives_up_a_drag() {
    let mut window = opened("Bolt");
    for start in [node(&window, "wait"), output(&window, "hit")] {
        let end = start + vec2(0.0, 100.0);
        window.frame(button(start, true));
        window.frame([Event::PointerMoved(start.lerp(end, 0.5))]);
        window.frame([Event::PointerMoved(end)]);
        window.tap(Modifiers::NONE, Key::Escape);
        window.frame(button(end, false));
        window.harness.run();
        assert!(!window.shows("Search nodes"));
    }
    assert_eq!(window.document().undo_label(), None);
}

#[test]
fn wires_are_cut_by_alt_click_by_menu_and_by_key() {
    let mut window = opened("Bolt");
    holding(&mut window, Modifiers::ALT, |window| window.click_at(on_wire(window, "pay", "wait", 0.5)));
    assert_eq!(wires(&window, "Bolt"), "start>pay wait>hit");
    holding(&mut window, Modifiers::ALT, |window| window.click_at(input(window, "hit")));
    assert_eq!(wires(&window, "Bolt"), "start>pay");
    window.right_click(input(&window, "pay"));
    window.click("Cut the wire");
    assert_eq!(window.undo_all(), ["remove a wire in Bolt"; 3]);
    select(&mut window, &["wait"]);
    key(&mut window, Modifiers::SHIFT, Key::X);
    assert_eq!(wires(&window, "Bolt"), "start>pay");
}

#[test]
fn a_wires_end_moves_to_another_pin_or_node() {
    let mut window = opened("Bolt");
    holding(&mut window, Modifiers::COMMAND, |window| {
        window.drag_between(input(window, "hit"), input(window, "extra"))
    });
    assert_eq!(wires(&window, "Bolt"), "start>pay pay>wait wait>extra");
    window.drag_between(on_wire(&window, "pay", "wait", 0.3), node(&window, "hit"));
    assert_eq!(wires(&window, "Bolt"), "start>pay wait>extra hit>wait");
    assert_eq!(window.undo_all(), ["move a wire in Bolt"; 2]);

    let end = on_wire(&window, "wait", "hit", 0.7);
    window.drag_between(end, end - vec2(0.0, 90.0));
    assert_eq!(wires(&window, "Bolt"), "start>pay pay>wait", "an end that is dropped on nothing is cut");
    window.drag_between(output(&window, "wait"), node(&window, "extra"));
    assert_eq!(wires(&window, "Bolt"), "start>pay pay>wait wait>extra", "a new wire needs only reach the node");

    window.open("Fuse");
    window.click("Graph");
    let (tick, expiry) = (window.place_of("Output 1 of .effect"), window.place_of("Output 3 of .effect"));
    holding(&mut window, Modifiers::COMMAND, |window| window.drag_between(tick, expiry));
    assert_eq!((window.effect("Fuse").executions.len(), window.effect("Fuse").on_expiry.routine.len()), (0, 1));
}

#[test]
fn a_comment_box_is_titled_resized_and_carries_its_nodes_and_runs_nothing_again() {
    let mut window = opened("Bolt");
    let run = std::ptr::from_ref(window.outcome());
    let only_box = |window: &Window| window.asset::<Ability>("Bolt").comment_boxes[0].clone();
    select(&mut window, &["pay", "wait"]);
    window.press(Key::C);
    window.enter("Wind up");
    let title = window.place_of("Comment box Wind up");
    window.drag_between(title, title - vec2(0.0, 150.0));
    assert_eq!(["pay", "wait", "hit"].map(|key| placed(&window, key).1), [-150.0, -150.0, 0.0]);

    let (before, corner) = (only_box(&window), window.place_of("Bottom right corner of Wind up"));
    window.drag_between(corner, corner + vec2(30.0, 20.0));
    let after = only_box(&window);
    assert_eq!((after.position, after.size.0.0 - before.size.0.0), (before.position, 30.0));

    let title = window.place_of("Comment box Wind up");
    window.double_click_at(title);
    window.write("Lost");
    window.press(Key::Escape);
    window.press(Key::F2);
    window.enter("Casting");
    assert_eq!(only_box(&window).text, "Casting");
    assert!(std::ptr::eq(run, window.outcome()));

    window.press(Key::Delete);
    assert_eq!(window.asset::<Ability>("Bolt").nodes.len(), 4, "its nodes stay");
    let steps = ["delete", "retitle", "resize", "", "retitle", "add"].map(|verb| match verb {
        "" => "move nodes in Bolt".to_owned(),
        _ => format!("{verb} a comment box in Bolt"),
    });
    assert_eq!(window.undo_all(), steps);
}

#[test]
fn a_copy_takes_its_comment_box_and_its_variables_to_another_ability() {
    let mut window = opened("Bolt");
    select(&mut window, &["extra"]);
    window.press(Key::C);
    window.enter("Later");
    let copied = window.copy();
    window.ctrl(Key::D);
    let boxes = &window.asset::<Ability>("Bolt").comment_boxes;
    assert!(boxes[1].position.1.0 > boxes[0].position.1.0 + boxes[0].size.1.0, "a duplicate covers nothing");

    window.open("Empty");
    window.click_at(node(&window, ".start") + vec2(200.0, 0.0));
    window.paste(&copied);
    window.harness.run();
    let pasted = window.asset::<Ability>("Empty");
    assert_eq!((pasted.nodes.len(), pasted.comment_boxes[0].text.as_str()), (1, "Later"));
    assert_eq!(pasted.variables.names().collect::<Vec<_>>(), [&Name::from("casts")]);
    let (title, before) = (window.place_of("Comment box Later"), node(&window, "extra"));
    window.drag_between(title, title + vec2(0.0, 60.0));
    assert_eq!((node(&window, "extra") - before).round(), vec2(0.0, 60.0));
}

#[test]
fn a_comment_box_is_saved_and_needs_format_2() {
    let folder = tempfile::TempDir::new().unwrap();
    unplaced(r#"Bundle(format: 1, abilities: {"Empty": ()})"#).save_as(folder.path()).unwrap();
    let mut window = Window::on(folder.path());
    window.open("Empty");
    select(&mut window, &[".start"]);
    window.click("Comment");
    window.enter("Says \"hello\"");
    window.ctrl(Key::S);
    let saved = gasworks_project::Document::open(folder.path()).unwrap();
    let bundle = &saved.project().bundle;
    assert_eq!(bundle.get::<Ability>(&"Empty".into()).unwrap().comment_boxes[0].text, "Says \"hello\"");
    assert!(bundle.to_ron().contains("format: 2"));
}

#[test]
fn comment_boxes_are_selected_and_resized_by_keyboard_whatever_size_a_file_gave_them() {
    let boxes = r#"comment_boxes: [(text: "Odd", position: (0, 300), size: (-4, 1e30))], allow:"#;
    let mut window = Window::new(Some(unplaced(&PROJECT.replace("allow:", boxes))));
    window.open("Bolt");
    select(&mut window, &["pay"]);
    key(&mut window, Modifiers::SHIFT, Key::C);
    window.ctrl(Key::ArrowRight);
    assert_eq!(window.asset::<Ability>("Bolt").comment_boxes[0].size.0.0, 120.0);

    window.open("Chain");
    select(&mut window, &["first", "second"]);
    window.press(Key::C);
    window.enter("Base");
    window.ctrl(Key::D);
    let chain = window.asset::<Calculation>("Chain");
    assert_eq!((chain.comment_boxes.len(), chain.steps.len()), (2, 5));
}

#[test]
fn an_effects_nodes_stay_where_they_are_put_without_an_edit() {
    let mut window = opened("Fuse");
    window.click("Graph");
    let apart = |window: &Window| (node(window, "effect blast") - node(window, ".effect")).round();
    let (before, start) = (apart(&window), node(&window, "effect blast"));
    window.drag_between(start, start + vec2(40.0, 120.0));
    assert_eq!((apart(&window), window.document().undo_label()), (before + vec2(40.0, 120.0), None));
    window.click("Arrange");
    assert_eq!(apart(&window), before);
}

#[test]
fn the_selection_is_aligned_distributed_and_arranged() {
    let mut window = opened("Bolt");
    select(&mut window, &["wait", "extra"]);
    key(&mut window, Modifiers::SHIFT, Key::A);
    assert_eq!((placed(&window, "wait"), placed(&window, "extra")), ((300.0, 0.0), (300.0, 200.0)));
    assert_eq!(window.undo_all(), ["align nodes in Bolt"]);

    select(&mut window, &["hit"]);
    window.drag_between(node(&window, "hit"), node(&window, "hit") + vec2(40.0, -70.0));
    select(&mut window, &["pay", "wait", "hit"]);
    window.right_click(node(&window, "wait"));
    window.choose("Align", "Distribute across");
    let gaps =
        [("pay", "wait"), ("wait", "hit")].map(|(left, right)| input(&window, right).x - output(&window, left).x);
    assert!((gaps[0] - gaps[1]).abs() < 1.0, "{gaps:?}");
    window.press(Key::Q);
    assert_eq!(placed(&window, "hit").1, 0.0);

    window.press(Key::L);
    assert!(placed(&window, "hit").0 < 600.0);
    assert_eq!((placed(&window, "pay"), placed(&window, "extra")), ((130.0, 0.0), (300.0, 200.0)));
}

#[test]
fn the_wheel_zooms_and_f_frames_the_selection() {
    let mut window = opened("Bolt");
    let span = |window: &Window| node(window, "hit").x - node(window, "pay").x;
    let (whole, pointer) = (span(&window), node(&window, "pay"));
    let (unit, phase, modifiers) = (MouseWheelUnit::Line, TouchPhase::Move, Modifiers::NONE);
    window.frame([Event::PointerMoved(pointer)]);
    window.frame([Event::MouseWheel { unit, delta: Vec2::UP * 3.0, phase, modifiers }]);
    window.harness.run();
    assert!(span(&window) < 0.8 * whole && node(&window, "pay").distance(pointer) < 1.0);

    let middles = ["hit", "wait"].map(|key| {
        select(&mut window, &[key]);
        window.press(Key::F);
        input(&window, key).lerp(output(&window, key), 0.5).x
    });
    assert!((middles[0] - middles[1]).abs() < 1.5 && (span(&window) - whole).abs() < 1.0);
    assert_eq!(window.document().undo_label(), None);
}

#[test]
fn ten_nodes_open_readable_in_a_small_window() {
    let mut window = Window::sized([1280.0, 720.0], Some(unplaced(PROJECT)));
    window.open("Long");
    let corner = window.place_of("Add node");
    for key in [".start", "a", "b", "c", "d", "e", "f", "g", "h", "i"] {
        let title = window.nodes().find(|node| name(node) == format!("Node {key}")).unwrap().rect();
        // A title is 16 points high at full size.
        assert!(title.height() >= 16.0 * 0.8, "{key}: {title}");
        assert!(
            title.right() < 1280.0 && title.top() > corner.y && title.bottom() < corner.y + 400.0,
            "{key}: {title}"
        );
    }
}

#[test]
fn whom_an_effect_goes_to_and_what_a_projectile_does_are_edited_on_the_node() {
    let mut window = opened("Bolt");
    window.choose("To", "Source");
    window.see("Curve of source.Health: 100 → ");
    assert!(!window.shows("Curve of target.Health"));

    window.open("Long");
    window.click("Remove “Apply Blast”");
    window.click_at(node(&window, ".start"));
    window.pick("Add effect", "Fuse");
    let Some(Node::Projectile { actions, .. }) = window.asset::<Ability>("Long").nodes.find(&"f".into()) else {
        panic!()
    };
    assert_eq!(*actions, [Action::apply("Fuse".into(), None, Map::default())]);
}

#[test]
fn wires_say_how_often_they_ran_and_light_up_at_the_playhead() {
    let mut window = opened("Volley");
    window.see("Wire from .start to again ran once");
    window.see("Wire from check to hit ran 3 times");
    window.see("Wire from check to stop never ran");
    assert!(!window.shows("just now"));
    window.press(Key::Home);
    window.see("Wire from .start to again ran once, and just now");
    for _ in 0..2 {
        window.press(Key::Period);
    }
    window.see("Wire from check to hit ran 3 times, and just now");
    assert!(!window.shows("again ran once, and just now"));
}

#[test]
fn a_step_goes_into_a_calculations_wire_and_out_again() {
    let mut window = opened("Chain");
    window.drag_between(node(&window, "spare"), on_wire(&window, "second", ".result", 0.5));
    window.see("Result 31");
    window.press(Key::Delete);
    window.see("Result 30");
    assert_eq!(window.asset::<Calculation>("Chain").result, Some("second".into()));

    let other = window.place_of("Input 1 of second");
    holding(&mut window, Modifiers::COMMAND, |window| window.drag_between(input(window, "second"), other));
    assert_eq!(window.asset::<Calculation>("Chain").steps.find(&"second".into()), Some(&"3 * first".into()));

    window.extend("Output 0 of first", [20.0, -130.0], "Apply effect");
    let actions = &window.asset::<Calculation>("Chain").actions;
    assert_eq!(actions[0].to_and_when().1, &Some("first".into()), "an action with no number takes a condition");
}

#[test]
fn a_calculation_shows_one_hit_at_a_time_and_reads_as_text() {
    let mut window = opened("Brawl");
    window.ctrl(Key::P);
    window.open("Wound");
    window.command("Formulas");
    window.see("Hit 3 of 3, at 3 s on b");
    window.see("harm = target.Health / 2 = 12.5");
    window.see("2. Modify Armor by -1, when harm < 20 = -1");
    window.click("Previous hit");
    window.see("harm = target.Health / 2 = 25");
    window.see("1. Modify Health by -harm = -25");
    window.see("2. Modify Armor by -1, when harm < 20 no effect");
    window.press(Key::OpenBracket);
    window.see("Hit 1 of 3, at 1 s on b");
    window.see("= 100");

    let line = "harm = target.Health / 2 = 50";
    window.click(line);
    assert_eq!(window.value("Name"), "harm");
    window.click_at(node(&window, "amount"));
    let is_lit = |window: &Window, start: &str| {
        use egui_kittest::kittest::NodeT;
        let line = window.nodes().find(|node| name(node).starts_with(start)).unwrap();
        line.accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
    };
    assert!(is_lit(&window, "amount given") && !is_lit(&window, line));

    // One that is only called from a formula has hits too.
    window.open("Quarter");
    window.command("Formulas");
    window.see("Hit 1 of 3, at 1 s on b");
    window.see("half = whole / 2 = 75");
    window.see("Result = half / 2 = 37.5");
}

/// Counts each click, each drag, and each text that is typed and entered.
struct Newcomer {
    window: Window,
    gestures: usize,
}

impl Newcomer {
    #[track_caller]
    fn click(&mut self, control: &str) {
        self.gestures += 1;
        self.window.click(control);
    }

    fn enter(&mut self, text: &str) {
        self.gestures += 1;
        self.window.write(text);
        self.window.press(Key::Enter);
    }

    #[track_caller]
    fn fill(&mut self, field: &str, text: &str) {
        self.gestures += 1;
        self.window.click_at(self.window.field(field).rect().center());
        self.enter(text);
    }

    #[track_caller]
    fn add_after(&mut self, key: &str, node: &str) {
        let pin = output(&self.window, key);
        self.gestures += 1;
        self.window.drag_between(pin, pin + vec2(60.0, 10.0));
        self.click(node);
    }
}

#[test]
fn a_fireball_with_a_cast_time_a_projectile_a_burst_and_a_burn_takes_at_most_25_gestures() {
    let starter = gasworks_project::Document::unplaced(gasworks_project::starter());
    let mut user = Newcomer { window: Window::sized([1280.0, 720.0], Some(starter)), gestures: 0 };
    user.click("Edit");
    user.click("New ability…");
    user.enter("Pyre");
    user.fill("Cost", "20");
    user.fill("Cooldown", "3");
    user.add_after(".start", "Commit");
    user.add_after("commit", "Delay");
    user.fill("Seconds", "0.8");
    user.add_after("delay", "Projectile");
    for effect in ["New burst", "New damage over time"] {
        user.click("Add effect");
        user.click(effect);
    }
    assert!(user.gestures <= 25, "{} gestures", user.gestures);

    let window = user.window;
    assert_eq!(window.problems(), [""; 0]);
    assert_eq!(wires(&window, "Pyre"), "start>commit commit>delay delay>projectile");
    let Node::Projectile { actions, .. } = &window.asset::<Ability>("Pyre").nodes[2].1 else { panic!() };
    let [Action::ApplyEffect { effect: burst, .. }, Action::ApplyEffect { effect: burn, .. }] = &actions[..] else {
        panic!()
    };
    let blast = &window.effect(burst.as_str()).area.as_ref().expect("the burst has an area").effect;
    let recording = &window.outcome().recording;
    let executions = |wanted: &Name| {
        let is_wanted = |event: &&gasworks_core::authoring::Event| matches!(event.happening, Happening::Executed { effect, .. } if recording.names().effect(effect).matches(wanted));
        recording.trace.events.iter().filter(is_wanted).map(|event| event.time.seconds()).collect::<Vec<_>>()
    };
    let (blasts, ticks) = (executions(blast), executions(burn));
    assert!(blasts[0] > 0.8, "it lands after the cast and the flight: {blasts:?}");
    assert!(ticks.len() > 1 && ticks[0] >= blasts[0], "{ticks:?}");
}

#[test]
fn a_projectile_put_before_a_hit_carries_it_and_stays_in_sight_as_it_grows() {
    let starter = gasworks_project::Document::unplaced(gasworks_project::starter());
    let mut user = Newcomer { window: Window::sized([1280.0, 720.0], Some(starter)), gestures: 0 };
    for control in ["New asset", "New ability…", "Cast time"] {
        user.click(control);
    }
    user.enter("Pyre");
    let id = AssetId::new(Kind::Ability, "Pyre");
    assert_eq!(user.window.document().project().folder(&id).to_string(), "abilities");
    user.window.see("The preview has source's Haste set to");

    let pin = output(&user.window, "pay");
    user.window.drag_between(pin, pin + vec2(60.0, 90.0));
    user.click("Projectile");
    assert_eq!(wires(&user.window, "Pyre"), "start>cast cast.Finished>pay pay>projectile");
    for effect in ["New burst", "New damage over time"] {
        user.click("Add effect");
        user.click(effect);
    }
    let window = user.window;
    let Node::Projectile { actions, .. } = &window.asset::<Ability>("Pyre").nodes[2].1 else { panic!() };
    assert!(matches!(&actions[..], [Action::ApplyEffect { effect, .. }, _, _] if effect.as_str() == "PyreHit"));
    assert!(window.rect_of("Middle").contains(window.place_of("Remove “Apply PyreDoT”")));
}
