//! The project's record of renames, in its settings.

use egui::{Align, Layout, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::{Bundle, Rename};
use gasworks_project::refactor::rename::{exists, present_name};
use intents::View;
use widgets::theme::{self, ROW, palette};

const KIND_WIDTH: f32 = 92.0;
const MOST_ROWS: usize = 5;

pub(super) fn list(ui: &mut Ui, view: &View, entries: &mut Vec<Rename>) {
    widgets::strong(ui, "Renamed");
    if entries.is_empty() {
        ui.weak("What you rename is listed here, so that saves and games can follow.");
        return;
    }
    ui.weak("Saves and games follow these. Remove one only when nothing uses its old name.");
    let mut removed = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        // Half a row shows that there are more. A dialog offers only its last height, so the list asks for its own.
        let height = ROW * (entries.len() as f32).min(MOST_ROWS as f32 + 0.5);
        let area = egui::ScrollArea::vertical().id_salt("renamed").max_height(height).min_scrolled_height(height);
        area.show_rows(ui, ROW, entries.len(), |ui, rows| {
            for index in rows {
                if entry_row(ui, &view.project.bundle, &entries[index]) {
                    removed = Some(index);
                }
            }
        });
    });
    if let Some(index) = removed {
        entries.remove(index);
    }
}

/// Says whether it is to be removed.
fn entry_row(ui: &mut Ui, bundle: &Bundle, Rename { kind, from, to }: &Rename) -> bool {
    let what = kind.called(from.clone());
    let remark = if exists(bundle, *kind, from) {
        Some("the old name is in use again")
    } else if !exists(bundle, *kind, to) && present_name(bundle, &kind.called(to.clone())).is_none() {
        Some("no longer there")
    } else {
        None
    };
    let row = ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), |ui| {
        let label = format!("Forget the old name of {} {from}", what.noun());
        let is_removed = widgets::icon_button(ui, icon::X, &label).clicked();
        if let Some(remark) = remark {
            widgets::subdued(ui, remark);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let left = ui.cursor().left();
            widgets::subdued(ui, capitalised(what.noun()));
            ui.add_space((left + KIND_WIDTH - ui.cursor().left()).max(0.0));
            widgets::one_line(ui, &format!("{from} → {to}"), theme::body(), palette(ui).text);
        });
        is_removed
    });
    row.inner
}
