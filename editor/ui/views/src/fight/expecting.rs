//! "Expect this": any value that is on show becomes one of a scenario's expectations.

use egui::{Key, Response, Ui};
use gasworks_analysis::report::describe_expectation;
use gasworks_core::authoring::{Expectation, Time};
use intents::{Intent, View};
use widgets::table::{Shown, State, Table};

pub const LABEL: &str = "Expect this";

/// Why what is on show would not be what a test sees.
fn obstacle(view: &View) -> Option<&'static str> {
    if view.playtest().is_some() {
        return Some("a playtest has no expectations");
    }
    let is_lagging = view.outcome()?.recording.client().is_some_and(|(_, latency)| *latency > 0.0);
    is_lagging.then_some("tests run without latency")
}

/// The playhead's time. `None` while it rests at the end, so that the expectation does too.
pub fn at_playhead(view: &View, now: Time) -> Option<Time> {
    view.playback.time.and(Some(now))
}

/// A menu's item. `None` is a value that no formula can read.
pub fn item(ui: &mut Ui, view: &View, label: &str, expected: Option<Expectation>) {
    let expected = match (obstacle(view), expected) {
        (None, Some(expected)) => expected,
        (obstacle, _) => {
            let why = obstacle.unwrap_or("no formula can read it");
            ui.add_enabled_ui(false, |ui| widgets::explained_item(ui, label, why, false));
            return;
        }
    };
    let words = describe_expectation(&expected);
    if widgets::explained_item(ui, label, &widgets::shortened(&words, 64), false).clicked() {
        view.ask(Intent::Expect(expected));
    }
}

/// Whether the key for it was pressed, which is meant for whatever `has_keyboard`.
fn is_asked(ui: &Ui, view: &View, has_keyboard: bool) -> bool {
    has_keyboard && obstacle(view).is_none() && widgets::is_pressed(ui, Key::E)
}

/// For a value that is a control of its own: a menu, and the key.
pub fn offer(ui: &Ui, view: &View, control: &Response, expected: impl Fn() -> Option<Expectation>) {
    widgets::context_menu(control, |ui| item(ui, view, LABEL, expected()));
    if is_asked(ui, view, control.has_focus())
        && let Some(expected) = expected()
    {
        view.ask(Intent::Expect(expected));
    }
}

/// Shows a table whose rows are values, with the menu and the key for each.
pub fn in_table(ui: &mut Ui, view: &View, table: Table, expected: impl Fn(usize) -> Option<Expectation>) -> Shown {
    widgets::remembering(ui, ui.id().with("expected rows"), |ui, state: &mut State| {
        let table = table.menu(|ui, place| {
            if let Some(row) = place.row {
                item(ui, view, LABEL, expected(row));
            }
        });
        let shown = table.show_with(ui, state);
        if let Some(row) = state.cursor().and_then(|place| place.row)
            && is_asked(ui, view, shown.is_listening)
            && let Some(expected) = expected(row)
        {
            view.ask(Intent::Expect(expected));
        }
        shown
    })
}
