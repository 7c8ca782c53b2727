//! What every table and chart can do: selecting, deleting, and copying as text or as a picture.

use std::collections::BTreeSet;

use egui::{Color32, ColorImage, Event, Key, Modifiers, OutputCommand};
use egui_kittest::kittest::NodeT;
use gasworks_core::authoring::{CurveTable, Kind};

use super::window::{Window, keystroke, name, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})},
    curve_tables: {"Fire": (curves: {
        "Hit": [(1, 10), (2, 1.125), (3, 30)],
        "Burn": [(1, 2), (3, 6)],
        "Nova": [(1, 7), (2, 8), (3, 9)],
    })},
    effects: {
        "Burn": (duration: Seconds(10), period: (seconds: 2), modifiers: [(attribute: "Health", magnitude: -35)]),
        "Ember": (parent: "Burn"),
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Mark": (duration: Seconds(2), period: (seconds: 1)),
    },
    abilities: {"Bolt": (start: ["hit"], nodes: {"hit": Do(actions: [ApplyEffect(effect: "Hit")])})},
    actors: {"Boxer": (attributes: {"Health": "100 * level"})},
    scenarios: {"Thirds": (duration: 1, actors: {"hero": ()}, metrics: {"third": "-1 / 3", "=SUM(A1)": "2"})},
)"#;

fn opened(asset: &str) -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open(asset);
    window
}

fn effects() -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.command("Tables");
    window
}

fn lab(scenario: &str, page: &str) -> Window {
    let mut window = Window::new(Some(unplaced(crate::balance::PROJECT)));
    window.open(scenario);
    window.ctrl(Key::B);
    window.click(page);
    window
}

fn click_with(window: &mut Window, modifiers: Modifiers, cell: &str) {
    window.frame([Event::ModifiersChanged(modifiers)]);
    window.click(cell);
    window.frame([Event::ModifiersChanged(Modifiers::NONE)]);
}

/// What goes on the clipboard in this frame or the next few.
#[track_caller]
fn clipboard(window: &mut Window) -> OutputCommand {
    for _ in 0..12 {
        if let Some(command) = window.harness.output().platform_output.commands.first().cloned() {
            window.harness.run();
            return command;
        }
        window.harness.step();
    }
    panic!("nothing was copied")
}

#[track_caller]
fn text(window: &mut Window) -> String {
    let OutputCommand::CopyText(text) = clipboard(window) else { panic!("it is no text") };
    text
}

#[track_caller]
fn copy(window: &mut Window) -> String {
    window.frame([Event::Copy]);
    text(window)
}

#[track_caller]
fn picture(window: &mut Window) -> ColorImage {
    let OutputCommand::CopyImage(image) = clipboard(window) else { panic!("it is no picture") };
    image
}

fn curves(window: &Window) -> Vec<String> {
    let curve = |(name, keys): &(_, Vec<_>)| format!("{name} {}", keys.len());
    window.asset::<CurveTable>("Fire").curves.iter().map(curve).collect()
}

fn is_marked(window: &Window, start: &str) -> bool {
    let cell = window.nodes().find(|node| name(node).starts_with(start)).expect("the cell is in sight");
    cell.accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
}

#[test]
fn a_block_is_selected_by_shift_by_drag_and_by_keys_and_copied_bare() {
    let mut window = opened("Fire");
    window.click("Hit at level 2");
    assert_eq!(copy(&mut window), "1.1250", "with a zero, it cannot be taken for a thousand");
    click_with(&mut window, Modifiers::SHIFT, "Burn at level 3");
    assert_eq!(copy(&mut window), "1.1250\t30\n\t6\n");
    window.see("Copied 4 cells");

    window.drag_between(window.place_of("Nova at level 2"), window.place_of("Burn at level 1"));
    assert_eq!(copy(&mut window), "2\t\n7\t8\n");
    window.press(Key::ArrowDown);
    window.tap(Modifiers::SHIFT, Key::End);
    assert_eq!(copy(&mut window), "7\t8\t9\n");
    window.tap(Modifiers::CTRL | Modifiers::COMMAND, Key::Space);
    assert_eq!(copy(&mut window), "30\n6\n9\n");
    assert_eq!(window.document().undo_label(), None);
}

#[test]
fn rows_picked_with_ctrl_are_copied_with_their_headings_and_deleted_in_one_step() {
    let mut window = opened("Fire");
    window.click("Curve Hit");
    click_with(&mut window, Modifiers::COMMAND, "Curve Nova");
    assert_eq!(copy(&mut window), "Curve\t1\t2\t3\nHit\t10\t1.1250\t30\nNova\t7\t8\t9\n");
    window.press(Key::Delete);
    assert_eq!(curves(&window), ["Burn 2"]);
    window.press(Key::Delete);
    assert_eq!(window.undo_all(), ["remove 2 curves in Fire"]);
}

#[test]
fn delete_on_a_block_clears_it_and_leaves_its_rows() {
    let mut window = opened("Fire");
    window.click("Hit at level 2");
    click_with(&mut window, Modifiers::SHIFT, "Nova at level 3");
    window.press(Key::Delete);
    assert_eq!(curves(&window), ["Hit 1", "Burn 1", "Nova 1"]);
    assert_eq!(window.undo_all(), ["clear 6 cells in Fire"]);
}

#[test]
fn several_assets_are_deleted_after_a_word_on_what_uses_them() {
    let mut window = effects();
    window.click("Name of Burn");
    click_with(&mut window, Modifiers::SHIFT, "Name of Hit");
    window.press(Key::Delete);
    window.see("Delete 3 effects?");
    window.see("Bolt: ");
    assert!(!window.shows("Ember: Parent"), "it goes too");
    window.press(Key::Escape);
    assert_eq!(window.document().undo_label(), None);

    window.right_click(window.place_of("Duration of Ember"));
    window.click("Delete 3 effects");
    window.click("Delete");
    assert_eq!(window.document().project().bundle.names(Kind::Effect).count(), 1);
    window.see("1 of 1 shown");
    assert_eq!(window.undo_all(), ["delete 3 effects"]);
    assert_eq!(window.document().project(), unplaced(PROJECT).project());
}

#[test]
fn a_block_of_assets_is_pasted_at_the_selected_cell_or_not_at_all() {
    let mut window = effects();
    window.drag_between(window.place_of("Duration of Mark"), window.place_of("Period of Mark"));
    let block = copy(&mut window);
    assert_eq!(block, "2\t1\n");
    window.paste("1\t2\n3\t4\n");
    window.harness.run();
    window.see("the block is 2 rows by 2 columns, which does not fit");
    window.click("Duration of Burn");
    window.paste(&block);
    window.harness.run();
    assert_eq!(window.effect("Burn").duration, window.effect("Mark").duration);
    assert_eq!(window.effect("Burn").period, window.effect("Mark").period);
    assert_eq!(window.undo_all(), ["paste 1 row"]);
}

#[test]
fn the_keyboard_sorts_and_the_selection_stays_on_its_row() {
    let mut window = effects();
    window.click("Duration of Burn");
    window.press(Key::ArrowUp);
    window.press(Key::Enter);
    window.press(Key::ArrowDown);
    assert!(is_marked(&window, "Duration of Mark"), "the shortest is first");
    window.write("50");
    window.press(Key::Tab);
    assert!(window.place_of("Name of Mark").y > window.place_of("Name of Burn").y);
    assert!(is_marked(&window, "Period of Mark"));
}

#[test]
fn a_copy_has_every_digit_and_a_name_stays_text() {
    let mut window = opened("Thirds");
    window.ctrl(Key::B);
    window.see("third: -0.333");
    window.click_without_rest("Copy the metrics");
    let copied = text(&mut window);
    let lines: Vec<&str> = copied.lines().collect();
    assert_eq!(lines[0], "Metric\tMean\t± 95%\tLowest\t5%\tMedian\t95%\tHighest");
    assert!(lines[1].starts_with("third\t-0.333333333333333\t0\t"), "{copied}");
    assert_eq!(lines[2], "'=SUM(A1)\t2\t0\t2\t2\t2\t2\t2");

    window.right_click(window.place_of("Median of third"));
    window.click_without_rest("Copy the selection");
    assert_eq!(text(&mut window), "-0.333333333333333");
}

#[test]
fn a_figure_that_is_only_a_bound_says_so_in_a_copy() {
    let mut window = lab("Lucky", "Odds");
    window.click("Highest of time_to_kill");
    assert_eq!(copy(&mut window), "≥1");
}

#[test]
fn a_chart_is_the_same_picture_by_button_by_menu_and_by_key() {
    let mut window = lab("Swing", "Odds");
    let chart = window.rect_of("Histogram of damage");
    window.click_without_rest("Copy the histogram as a picture");
    let by_button = picture(&mut window);
    window.see("Copied as a picture");
    assert!(by_button.width() as f32 > chart.width() && by_button.height() as f32 > chart.height() + 24.0);
    assert!(by_button.pixels.iter().map(Color32::to_array).collect::<BTreeSet<_>>().len() > 3, "it is blank");

    // Each of these would otherwise leave its menu, its tooltip or its lit bar in the picture.
    let on_bar = (1..50).map(|step| chart.lerp_inside([step as f32 / 50.0, 0.8])).find(|place| {
        window.frame([Event::PointerMoved(*place)]);
        window.harness.run_steps(12);
        window.shows("Click to watch one")
    });
    let on_bar = on_bar.expect("there is a bar");
    window.right_click(on_bar);
    window.click_without_rest("Copy as a picture");
    assert!(picture(&mut window) == by_button);
    window.frame([Event::PointerMoved(on_bar)]);
    window.harness.run_steps(20);
    // A slow frame has the keys' release too.
    let [down, up] = [Modifiers::COMMAND | Modifiers::SHIFT, Modifiers::NONE].map(Event::ModifiersChanged);
    window.frame([down, Event::Copy, up]);
    assert!(picture(&mut window) == by_button);
}

#[test]
fn the_curves_and_an_actors_attributes_are_pictures_too() {
    let mut window = opened("Fire");
    window.right_click(window.place_of("Plot of the curves"));
    window.click_without_rest("Copy as a picture");
    assert!(picture(&mut window).height() > 100);
    assert_eq!(window.document().undo_label(), None);

    window.open("Boxer");
    let button = "Copy the attributes as a picture";
    window.nodes().find(|node| name(node) == button).unwrap().focus();
    window.harness.run();
    window.frame(keystroke(Modifiers::NONE, Key::Enter));
    assert!(picture(&mut window).height() > 60);
    assert!(window.nodes().any(|node| node.is_focused() && name(&node) == button), "the keyboard is where it was");
}
