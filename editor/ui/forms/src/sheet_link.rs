//! Under an asset's name: each sheet that it follows, and how the two stand.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::*;
use gasworks_exchange::import::Arrival;
use gasworks_project::edit::sheet_links::Link;
use intents::{Intent, View};
use widgets::theme::{self, GAP, ROW};

const NARROWEST_WITH_WORDS: f32 = 600.0;
/// On average.
const BUTTON_WIDTH: f32 = 105.0;

pub fn show(ui: &mut Ui, view: &View, id: &AssetId) {
    for link in view.project.bundle.assets.get(id).into_iter().flat_map(Link::of) {
        ui.push_id(&link.origin, |ui| line(ui, view, id, &link));
        if let Some(trouble) = view.links.troubles.get(&link.origin) {
            let text = format!("{}. The numbers here are those last read.", capitalised(&widgets::prose(trouble)));
            widgets::note(ui, view.palette.severity(Severity::Warning), &text);
        }
    }
}

/// Always one line high, since an edit changes what it says, and the form must not move under the pointer.
fn line(ui: &mut Ui, view: &View, id: &AssetId, link: &Link) {
    let (palette, title) = (view.palette, link.title());
    let difference = view.links.differences.get(&(link.origin.clone(), id.clone()));
    let (glyph, color, words) = match difference {
        _ if view.links.troubles.contains_key(&link.origin) => {
            (icon::LINK_BREAK, palette.warning, format!("Cannot read {title}"))
        }
        None => (icon::LINK, palette.label, format!("Follows {title}")),
        Some(Arrival::Kept { is_source_new: true }) => {
            (icon::WARNING, palette.warning, format!("Changed both here and in {title}"))
        }
        Some(Arrival::Kept { .. }) => (icon::PENCIL_SIMPLE, palette.warning, format!("Edited here, unlike {title}")),
        Some(_) => (icon::WARNING, palette.warning, format!("Behind {title}")),
    };
    let has_room = ui.available_width() > NARROWEST_WITH_WORDS;
    // In a side panel a button is only its icon.
    let button = |ui: &mut Ui, icon, text: &str, name: &str| match has_room {
        true => widgets::named(widgets::quiet_button(ui, icon, text), name).on_hover_text(name).clicked(),
        false => widgets::icon_button(ui, icon, name).clicked(),
    };
    let buttons = if difference.is_some() { 3.0 } else { 2.0 } * if has_room { BUTTON_WIDTH } else { ROW + GAP };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.colored_label(color, glyph);
        let room = egui::vec2((ui.available_width() - buttons - GAP).max(ROW), ROW);
        let label = ui.allocate_ui(room, |ui| widgets::one_line(ui, &words, theme::body(), color)).inner;
        label.on_hover_ui(|ui| {
            let file = link.file(view.document.link_folder().as_deref());
            ui.label(format!(
                "Each save of {} is taken in, except where that would undo an edit here.",
                file.display()
            ));
        });
        ui.add_space(GAP);
        let take = format!("Replace the numbers here by those of {title}");
        if difference.is_some() && button(ui, icon::DOWNLOAD_SIMPLE, "Use the sheet's", &take) {
            view.ask(Intent::TakeSheet(id.clone()));
        }
        if button(ui, icon::TABLE, "Reading…", &format!("Show how {title} is read")) {
            view.ask(Intent::ShowSheet(link.clone()));
        }
        if button(ui, icon::LINK_BREAK, "Unlink", &format!("End the link to {title}")) {
            let link = link.clone();
            view.edit(format!("end the link to {title}"), move |project| link.end(project));
        }
    });
}
