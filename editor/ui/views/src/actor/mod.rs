//! An actor's preview: its abilities against an opponent, beside its attributes by level.

mod abilities;
mod attributes;
mod setup;

use egui::{Align, Layout, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::actor::ActorPreview;
use gasworks_core::authoring::{Diagnostic, Kind};
use gasworks_project::Problem;
use intents::{Command, Panel, View};
use widgets::theme::{PADDING, ROW};

pub use setup::{actor_picker, show as setup};

/// A narrower panel has one table under the other.
const SIDE_BY_SIDE: f32 = 1000.0;

pub fn show(ui: &mut Ui, view: &View, preview: &ActorPreview) {
    let margin = egui::Margin { left: PADDING as i8, right: PADDING as i8, top: 4, bottom: 2 };
    egui::Frame::NONE.inner_margin(margin).show(ui, |ui| {
        toolbar(ui, view, preview);
        if ui.available_width() < SIDE_BY_SIDE {
            return widgets::scrolling(ui, |ui| {
                attributes::show(ui, view, &preview.attributes, f32::INFINITY);
                ui.add_space(PADDING);
                abilities::show(ui, view, &preview.abilities, f32::INFINITY);
            });
        }
        let bottom = ui.max_rect().bottom();
        let [mut left, mut right] = widgets::split(ui, ui.available_width() * 0.46);
        attributes::show(&mut left, view, &preview.attributes, bottom);
        abilities::show(&mut right, view, &preview.abilities, bottom);
    });
}

fn toolbar(ui: &mut Ui, view: &View, preview: &ActorPreview) {
    row_with_buttons(
        ui,
        |ui| {
            let (glyph, color) = view.palette.kind(Kind::Actor);
            ui.label(egui::RichText::new(glyph).color(color));
            widgets::strong(ui, preview.actor.as_str());
        },
        |ui| {
            if widgets::quiet_button(ui, icon::FADERS, "Levels and opponent").clicked() {
                view.run(Command::Show(Panel::Setup));
            }
            if let Some(earlier) = view.preview.map(|earlier| &earlier.subject) {
                let pin = widgets::quiet_button(ui, icon::PUSH_PIN, &format!("Watch {}", earlier.name));
                if pin.on_hover_text("Pins it here in place of the actor, to follow your edits").clicked() {
                    view.run(Command::Pin);
                }
            }
        },
    );
}

/// The buttons are at the right end, the first outermost, and the rest has what room they leave.
fn row_with_buttons(ui: &mut Ui, rest: impl FnOnce(&mut Ui), buttons: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), |ui| {
        buttons(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), rest);
    });
}

/// Over a table.
fn heading(ui: &mut Ui, title: &str, aside: &str, buttons: impl FnOnce(&mut Ui)) {
    let words = |ui: &mut Ui| {
        ui.add_space(8.0);
        widgets::strong(ui, title);
        widgets::summary(ui, aside);
    };
    row_with_buttons(ui, words, buttons);
}

/// The height that a table has above `bottom`, with or without a footnote under it.
fn room(ui: &Ui, bottom: f32, has_footnote: bool) -> f32 {
    bottom - ui.cursor().top() - if has_footnote { ROW + 8.0 } else { 0.0 }
}

fn errors(ui: &mut Ui, view: &View, errors: &[Diagnostic]) {
    for error in errors.iter().take(4) {
        crate::problems::row(ui, view, &Problem::Field(error.clone()));
    }
}

/// Under a table.
fn footnote(ui: &mut Ui, text: &str) {
    egui::Frame::NONE.inner_margin(6.0).show(ui, |ui| ui.weak(text));
}
