//! Under an asset's name: each sheet that it follows, and how the two stand.

use egui::{Align, Layout, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::*;
use gasworks_exchange::import::Arrival;
use gasworks_project::edit::sheet_links::{self, Link};
use intents::{Intent, View};
use widgets::theme::{self, ROW};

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
    let room = egui::vec2(ui.available_width().min(theme::WIDEST_FORM), ROW);
    ui.allocate_ui_with_layout(room, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = theme::GAP;
        let unlink = widgets::icon_button(ui, icon::LINK_BREAK, &format!("End the link to {title}"));
        if unlink.clicked() {
            let link = link.clone();
            view.edit(format!("end the link to {title}"), move |project| link.end(project));
        }
        if widgets::icon_button(ui, icon::TABLE, &format!("Show how {title} is read")).clicked() {
            view.ask(Intent::ShowSheet(link.clone()));
        }
        if difference.is_some() {
            let take = widgets::quiet_button(ui, icon::DOWNLOAD_SIMPLE, "Use the sheet's");
            if take.on_hover_text("Replaces the numbers here by the sheet's. Undo takes that back.").clicked() {
                view.ask(Intent::TakeSheet(id.clone()));
            }
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.colored_label(color, glyph);
            widgets::one_line(ui, &words, theme::body(), color).on_hover_ui(|ui| {
                let file = link.file(view.document.disk().map(sheet_links::folder_of).as_deref());
                ui.label(format!(
                    "Each save of {} is taken in, except where that would undo an edit here.",
                    file.display()
                ));
            });
        });
    });
}
