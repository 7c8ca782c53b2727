//! The top of an asset's tab: its name, what it does, and the switch between its faces.

use egui::{Align, Button, Layout, Ui};
use gasworks_analysis::report::ability_sentence;
use gasworks_core::authoring::*;
use intents::{Command, Face, Intent, View};
use widgets::theme;

use crate::effect;

pub fn show(ui: &mut Ui, view: &View, id: &AssetId, asset: &Asset, face: Face) {
    let palette = view.palette;
    let sentence = match asset {
        Asset::Effect(effect) => effect::sentence(view, id, effect),
        Asset::Ability(ability) => ability_sentence(&view.project.bundle, ability),
        _ => String::new(),
    };
    widgets::padded(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let line = egui::vec2(ui.available_width(), theme::ROW);
        ui.allocate_ui_with_layout(line, Layout::right_to_left(Align::Center), |ui| {
            if widgets::icon_button(
                ui,
                egui_phosphor::regular::ARROWS_OUT_SIMPLE,
                &widgets::keys(ui.ctx(), "Fill the window, or go back (Ctrl+M)"),
            )
            .clicked()
            {
                view.run(Command::Maximise);
            }
            face_switch(ui, view, id, face);
            let folder = view.project.folder(id).to_string();
            let place = format!("{}{}{folder}", id.kind.noun(), if folder.is_empty() { "" } else { " in " });
            // A graph needs all the height that it can get.
            let aside = if face == Face::Graph && !sentence.is_empty() { &sentence } else { &place };
            widgets::title(ui, palette.kind(id.kind), id.name.as_str(), aside);
        });
        if face == Face::Form && !sentence.is_empty() {
            show_sentence(ui, &sentence);
        }
    });
    ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - theme::GAP, (1.0, palette.line));
}

/// Laid out from the right.
fn face_switch(ui: &mut Ui, view: &View, id: &AssetId, shown: Face) {
    let faces = Face::of(id.kind);
    for face in [Face::Text, Face::Stage, Face::Graph, Face::Form].into_iter().filter(|face| faces.contains(face)) {
        if ui.add(Button::selectable(face == shown, format!("{face:?}"))).clicked() {
            view.ask(Intent::CommandOn(Command::Turn(face), id.clone()));
        }
    }
}

fn show_sentence(ui: &mut Ui, sentence: &str) {
    let mut job = widgets::spans([(sentence, Some(theme::palette(ui).text))]);
    job.wrap = egui::text::TextWrapping {
        max_rows: 3,
        max_width: ui.available_width().min(theme::WIDEST_FORM),
        ..Default::default()
    };
    let galley = ui.painter().layout_job(job);
    // It never shrinks back during an edit, or the field would jump about under the pointer.
    let (height, is_held) = (galley.size().y, ui.ctx().dragged_id().is_some() || ui.ctx().text_edit_focused());
    let held = widgets::remembering(ui, ui.id().with("height"), |_, held: &mut f32| {
        *held = if is_held { held.max(height) } else { height };
        *held
    });
    ui.label(galley);
    ui.add_space(held - height);
}
