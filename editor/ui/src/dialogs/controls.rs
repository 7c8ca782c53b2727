//! What dialogs are built from: labelled rows, errors, and the buttons that answer them.

use egui::{Align, Key, Layout, Modifiers, Ui};
use gasworks_analysis::report::listed;
use gasworks_core::authoring::{AssetId, Name, Severity};
use widgets::theme::{NARROW_LABEL_COLUMN, ROW, palette};

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Pending,
    Accepted,
    /// The button between the two.
    Other,
    Cancelled,
}

pub fn error(ui: &mut Ui, message: &str) {
    widgets::note(ui, palette(ui).severity(Severity::Error), message);
}

pub fn first_errors(ui: &mut Ui, reasons: &[String]) {
    reasons.iter().take(5).for_each(|reason| error(ui, reason));
    if reasons.len() > 5 {
        ui.weak(format!("And {} more.", reasons.len() - 5));
    }
}

pub fn labelled<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let left = ui.cursor().left();
        widgets::subdued(ui, label);
        ui.add_space((left + NARROW_LABEL_COLUMN * 0.7 - ui.cursor().left()).max(0.0));
        control(ui)
    });
    row.inner
}

/// Enter accepts, unless a button has the keyboard and takes it itself.
pub fn is_entered(ui: &Ui) -> bool {
    let is_free = ui.memory(|memory| memory.focused().is_none()) && !egui::Popup::is_any_open(ui.ctx());
    is_free && !ui.is_sizing_pass() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter))
}

pub fn button_row<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(4.0);
    ui.spacing_mut().button_padding.x = 14.0;
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), buttons)
        .inner
}

pub fn buttons(ui: &mut Ui, accept: &str, can_accept: bool, other: Option<&str>) -> Answer {
    button_row(ui, |ui| {
        let pressed = [
            (
                widgets::primary_button(ui, accept, can_accept).clicked() || (can_accept && is_entered(ui)),
                Answer::Accepted,
            ),
            (other.is_some_and(|other| ui.button(other).clicked()), Answer::Other),
            (ui.button("Cancel").clicked(), Answer::Cancelled),
        ];
        pressed.into_iter().find(|(is_pressed, _)| *is_pressed).map_or(Answer::Pending, |(_, answer)| answer)
    })
}

pub fn close_button(ui: &mut Ui) -> Answer {
    button_row(ui, |ui| {
        if widgets::primary_button(ui, "Close", true).clicked() || is_entered(ui) {
            Answer::Cancelled
        } else {
            Answer::Pending
        }
    })
}

/// "A, B, C and 4 more", sorted.
pub fn some_of<'a>(assets: impl ExactSizeIterator<Item = &'a AssetId>) -> String {
    let mut names: Vec<&Name> = assets.map(|id| &id.name).collect();
    names.sort_by_key(|name| name.as_str());
    some_names(names.into_iter())
}

/// The same in the order given.
pub fn some_names<'a>(names: impl ExactSizeIterator<Item = &'a Name>) -> String {
    let more = names.len().checked_sub(6).filter(|more| *more > 0).map(|more| format!("{more} more"));
    listed(names.take(6).map(Name::to_string).chain(more), "and")
}

/// A heading with a name in it, which may be too long for the dialog.
pub(super) fn title(ui: &mut Ui, text: &str) {
    widgets::one_line(ui, text, widgets::theme::strong(widgets::theme::TITLE_TEXT), widgets::theme::palette(ui).text);
}
