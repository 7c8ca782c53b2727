//! Editing a curve table in its grid, in its plot, and by way of a spreadsheet.

use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, ViewportCommand, ViewportId, vec2};
use egui_kittest::Node;
use gasworks_core::authoring::{CurveTable, Interpolation, Number};

use super::window::{Window, name, unplaced};

const FIRE: &str = r#""Hit": [(1, 10), (10, 40), (20, 50)], "Burn": [(1, 2), (20, 21)]"#;

/// The table Fire in front, and the preview of an effect that reads its curve Hit.
fn window_with(curves: &str) -> Window {
    let mut window = Window::new(Some(unplaced(&format!(
        r#"Bundle(
            format: 1,
            name: "Curves",
            attribute_sets: {{"Vitals": (attributes: {{"Health": (default: 100)}})}},
            curve_tables: {{"Fire": (curves: {{{curves}}})}},
            effects: {{"Strike": (modifiers: [(attribute: "Health", magnitude: "-curve(Fire.Hit)")])}},
        )"#
    ))));
    window.open("Fire");
    window
}

fn table(window: &Window) -> &CurveTable {
    window.document().project().bundle.get(&"Fire".into()).unwrap()
}

#[track_caller]
fn keys(window: &Window, curve: &str) -> Vec<(f64, f64)> {
    table(window).curves.find(&curve.into()).unwrap().iter().map(|key| (key.level, key.value)).collect()
}

#[track_caller]
fn node<'w>(window: &'w Window, wanted: &str) -> Node<'w> {
    window.see(wanted);
    window.nodes().find(|node| name(node) == wanted).unwrap()
}

fn send(window: &mut Window, event: Event) {
    window.harness.input_mut().events.push(event);
    window.harness.step();
}

fn press(window: &mut Window, pos: Pos2, button: PointerButton, pressed: bool) {
    send(window, Event::PointerMoved(pos));
    send(window, Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
}

fn drag_key(window: &mut Window, key: &str, by: egui::Vec2) {
    let start = node(window, key).rect().center();
    press(window, start, PointerButton::Primary, true);
    (1..=5).for_each(|fifths| send(window, Event::PointerMoved(start + by * fifths as f32 / 5.0)));
    press(window, start + by, PointerButton::Primary, false);
    window.harness.run();
}

fn type_in(window: &mut Window, cell: &str, text: &str) {
    window.click(cell);
    window.write(text);
    window.press(Key::Enter);
}

fn paste(window: &mut Window, text: &str) {
    window.paste(text);
    window.harness.run();
}

#[test]
fn the_preview_follows_a_cell_as_it_is_typed_in() {
    let mut window = window_with(FIRE);
    window.see_health(100.0, 90.0);
    window.click("Hit at level 1");
    window.write("12,5");
    window.see_health(100.0, 87.5);
    window.press(Key::Tab);
    window.write("99");
    window.press(Key::Escape);
    assert_eq!(keys(&window, "Hit"), [(1.0, 12.5), (10.0, 40.0), (20.0, 50.0)]);
    window.write("4x");
    window.press(Key::Enter);
    window.see("“4x” is not a number");
    assert_eq!(window.undo_all(), ["change Hit at level 1 in Fire"]);
}

#[test]
fn a_cell_between_keys_becomes_a_key_only_when_it_is_typed_in() {
    let mut window = window_with(FIRE);
    assert_eq!(node(&window, "Burn at level 10").value().as_deref(), Some("11 (no key)"));
    window.click("Burn at level 10");
    [Key::Enter, Key::Tab, Key::Enter, Key::Enter, Key::ArrowLeft].into_iter().for_each(|key| window.press(key));
    assert_eq!(window.document().undo_label(), None);
    window.write("7");
    window.press(Key::Enter);
    assert_eq!(keys(&window, "Burn"), [(1.0, 2.0), (10.0, 7.0), (20.0, 21.0)]);
    window.press(Key::Delete);
    assert_eq!(keys(&window, "Burn"), [(1.0, 2.0), (20.0, 21.0)]);
}

#[test]
fn curves_and_levels_are_added_changed_and_removed() {
    let mut window = window_with("");
    window.see("No curves yet");
    window.click("Add curve");
    window.enter("Hit");
    window.see_health(100.0, 99.0);
    window.click("Add level");
    window.enter("5");
    window.write("3");
    window.press(Key::Enter);
    type_in(&mut window, "Level 1", "20");
    window.see("there is already a level 20");
    type_in(&mut window, "Level 5", "30");
    assert_eq!(keys(&window, "Hit"), [(1.0, 1.0), (20.0, 1.0), (30.0, 3.0)]);
    window.choose("Level 20", "Remove level 20");
    window.click("Add curve");
    window.enter("HIT");
    window.see("there is already a curve “Hit”");
    window.click("Remove Curve");
    let steps = ["remove Curve", "add curve", "remove level 20", "move level 5 to 30", "change Hit at level 5"];
    let steps = steps.into_iter().chain(["rename Curve", "add curve"]).map(|step| format!("{step} in Fire"));
    assert_eq!(window.undo_all(), steps.collect::<Vec<_>>());
}

#[test]
fn an_edit_puts_keys_in_order() {
    let mut window = window_with(r#""Hit": [(2, 1), (1, 2)]"#);
    window.see("This curve's keys do not ascend.");
    type_in(&mut window, "Hit at level 2", "5");
    assert_eq!((keys(&window, "Hit"), window.problems()), (vec![(1.0, 2.0), (2.0, 5.0)], vec![]));
}

#[test]
fn a_key_drags_between_its_neighbours_in_one_undo_step() {
    let mut window = window_with(FIRE);
    drag_key(&mut window, "Key of Hit at level 10", vec2(4.0, -30.0));
    let (level, value) = keys(&window, "Hit")[1];
    assert!(level == 10.0 && value > 40.0 && value.to_string().len() <= 4, "{level}, {value}");
    drag_key(&mut window, "Key of Hit at level 10", vec2(600.0, 0.0));
    assert_eq!(keys(&window, "Hit"), [(1.0, 10.0), (19.0, value), (20.0, 50.0)]);
    assert_eq!(window.undo_all(), ["move a key of Hit in Fire"; 2]);
}

#[test]
fn a_double_click_adds_a_key_and_a_right_click_removes_it() {
    let mut window = window_with(FIRE);
    let [first, last] = [1, 20].map(|level| node(&window, &format!("Key of Burn at level {level}")).rect().center());
    let at_five = first.lerp(last, 4.0 / 19.0);
    send(&mut window, Event::PointerMoved(at_five));
    for pressed in [true, false, true, false] {
        let button = PointerButton::Primary;
        send(&mut window, Event::PointerButton { pos: at_five, button, pressed, modifiers: Modifiers::NONE });
    }
    assert_eq!(keys(&window, "Burn"), [(1.0, 2.0), (5.0, 6.0), (20.0, 21.0)]);
    [true, false].into_iter().for_each(|pressed| press(&mut window, at_five, PointerButton::Secondary, pressed));
    assert_eq!(window.undo_all(), ["clear Burn at level 5 in Fire", "add a key to Burn in Fire"]);
}

#[test]
fn a_block_is_pasted_by_name_or_at_the_selected_cell_or_not_at_all() {
    let mut window = window_with(FIRE);
    paste(&mut window, "\t1\t20\r\nHIT\t25\t75\r\nFrost\t15%\t1,5\r\n");
    window.see_health(100.0, 75.0);
    assert_eq!(table(&window).curves.names().map(|name| name.as_str()).collect::<Vec<_>>(), ["Hit", "Burn", "Frost"]);
    paste(&mut window, "3\n4");
    window.see("select the cell where they start");
    window.click("Burn at level 20");
    paste(&mut window, "3\t4");
    window.see("room for 2 curves by 1 level");
    paste(&mut window, "3\nfour");
    window.see("row 2, column 1: “four” is not a number");
    paste(&mut window, "3\n4");
    assert_eq!(keys(&window, "Frost"), [(1.0, 0.15), (20.0, 4.0)]);
    window.select("Search assets");
    paste(&mut window, "9");
    assert_eq!(window.undo_all(), ["paste 2 values in Fire", "paste 2 curves in Fire"]);
}

#[test]
fn a_copy_pastes_back_as_the_same_table() {
    let mut window = window_with(FIRE);
    send(&mut window, Event::Copy);
    let [OutputCommand::CopyText(copied)] = &window.harness.output().platform_output.commands[..] else {
        panic!("nothing was copied")
    };
    assert_eq!(copied, "Curve\t1\t10\t20\nHit\t10\t40\t50\nBurn\t2\t\t21\n");

    let mut empty = window_with("");
    node(&empty, "Paste").click_accesskit();
    empty.harness.step();
    assert!(
        empty.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::RequestPaste)
    );
    paste(&mut empty, copied);
    assert_eq!(table(&empty), table(&window));
    assert!(!empty.shows("Nothing was pasted"));
    empty.click("Paste");
    empty.see("there is no text on the clipboard");
}

#[test]
fn a_large_table_draws_only_what_is_in_sight_and_scrolls_to_the_selection() {
    let keys: String = (1..=100).map(|level| format!("({level}, {level}),")).collect();
    let mut window = window_with(&(0..200).map(|row| format!(r#""Row{row}": [{keys}],"#)).collect::<String>());
    assert!(window.nodes().count() < 1500 && !window.shows("Row0 at level 100"));
    window.click("Row0 at level 1");
    window.press(Key::End);
    window.see("Row1 at level 100");
}

#[test]
fn extreme_numbers_are_drawn_and_left_alone() {
    for curves in [
        r#""Hit": [(-1e308, 1e308), (1e308, -1e308)]"#,
        r#""Hit": [(5e-324, 5e-324), (1e-323, 0)]"#,
        r#""Hit": [(1e200, 1), (2e200, 1)], "": []"#,
        r#""Hit": [(1, 1), (1, 2)]"#,
        r#""Hit": []"#,
    ] {
        let mut window = window_with(curves);
        window.click("Curve Hit");
        window.click("Plot of the curves");
        assert_eq!(window.document().undo_label(), None, "{curves}");
    }
}

const SHAPED: &str = r#""Hit": [
    (1, 10, (interpolation: Cubic, leave: 0)), (10, 40, (interpolation: Cubic, arrive: 2, leave: 2)), (20, 50),
]"#;

/// Of the second key of Hit.
fn tangents(window: &Window) -> [Option<f64>; 2] {
    let shape = &table(window).curves[0].1[1].shape;
    [shape.arrive, shape.leave].map(|tangent| tangent.map(|Number(slope)| slope))
}

#[test]
fn a_tangent_is_dragged_typed_and_made_automatic() {
    let mut window = window_with(SHAPED);
    window.click("Hit at level 10");
    drag_key(&mut window, "Leave tangent of Hit at level 10", vec2(0.0, -20.0));
    let [arrive, leave] = tangents(&window);
    assert!(arrive == leave && leave > Some(2.0), "{arrive:?}, {leave:?}");
    window.fill("Leave tangent", "-1");
    assert_eq!(tangents(&window), [arrive, Some(-1.0)]);
    window.click("Make automatic");
    assert_eq!(tangents(&window), [None, None]);
    assert_eq!(keys(&window, "Hit"), [(1.0, 10.0), (10.0, 40.0), (20.0, 50.0)]);
    let steps = ["reset the tangents of Hit at level 10", "change Leave tangent", "turn a tangent of Hit"];
    assert_eq!(window.undo_all(), steps.map(|step| format!("{step} in Fire")));
}

#[test]
fn a_key_keeps_its_shape_through_edits_of_its_numbers() {
    let mut window = window_with(SHAPED);
    window.click("Hit at level 10");
    window.write("4");
    window.press(Key::Backspace);
    window.write("45");
    window.press(Key::Enter);
    drag_key(&mut window, "Key of Hit at level 10", vec2(60.0, 0.0));
    let (level, value) = keys(&window, "Hit")[1];
    assert!(level > 10.0 && value == 45.0, "{level}, {value}");
    assert_eq!(tangents(&window), [Some(2.0); 2]);
    paste(&mut window, &format!("Curve\t1\t{level}\t15\t20\nHit\t20\t90\t\t100\n"));
    assert_eq!(tangents(&window), [Some(4.0); 2]);
    paste(&mut window, "Curve\t1\t5\t20\nHit\t20\t30\t100\n");
    assert_eq!(
        (tangents(&window), table(&window).curves[0].1[1].shape.interpolation),
        ([None; 2], Some(Interpolation::Cubic))
    );
}
