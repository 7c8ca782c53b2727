//! The top of an asset's form or text: its name, and what it does.

use egui::Ui;
use gasworks_analysis::report::ability_sentence;
use gasworks_core::authoring::*;
use intents::{Face, View};
use widgets::theme;

use crate::effect;

/// Empty for a kind of asset that has none.
pub fn sentence(view: &View, id: &AssetId) -> String {
    match view.project.bundle.assets.get(id) {
        Some(Asset::Effect(effect)) => effect::sentence(view, id, effect),
        Some(Asset::Ability(ability)) => ability_sentence(&view.project.bundle, ability),
        _ => String::new(),
    }
}

pub fn show(ui: &mut Ui, view: &View, id: &AssetId, face: Face) {
    let palette = view.palette;
    widgets::padded(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let folder = view.project.folder(id).to_string();
        let place = format!("{}{}{folder}", id.kind.noun(), if folder.is_empty() { "" } else { " in " });
        let line = egui::vec2(ui.available_width(), theme::ROW);
        ui.allocate_ui(line, |ui| widgets::title(ui, palette.kind(id.kind), id.name.as_str(), &place));
        crate::sheet_link::show(ui, view, id);
        let sentence = sentence(view, id);
        if face == Face::Form && !sentence.is_empty() {
            show_sentence(ui, &sentence);
        }
    });
    ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - theme::GAP, (1.0, palette.line));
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
