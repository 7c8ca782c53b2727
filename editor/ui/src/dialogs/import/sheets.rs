//! How each sheet of an import was read, with the controls that change it.

use egui::{Align, Layout, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{capitalised, listed};
use gasworks_core::authoring::{Kind, Severity};
use gasworks_exchange::import::{Choice, FileReport, Holds, Imported, Scan, ScannedSheet};
use gasworks_project::words::counted_assets;
use widgets::theme::{self, GAP, ROW, palette};

use super::grid::SheetGrid;

const LIST_WIDTH: f32 = 150.0;
/// The controls above the grid, and the two lines under it.
const ROWS_BESIDE_GRID: f32 = 3.5;

pub enum Change {
    Read(usize, Choice),
    Link(Vec<usize>, bool),
}

#[derive(Default)]
pub struct SheetsPanel {
    /// The sheet in sight, by its place in the scan.
    shown: Option<(usize, SheetGrid)>,
}

fn report_of<'i>(imported: &'i Imported, found: &ScannedSheet) -> Option<&'i FileReport> {
    imported.files.iter().find(|file| file.file == found.shown)
}

/// One column of numbers is constants or an attribute, which only the import can tell.
fn holds(found: &ScannedSheet, report: Option<&FileReport>) -> Option<Holds> {
    let gave_actors = report.is_some_and(|report| report.arrivals.iter().any(|(id, _)| id.kind == Kind::Actor));
    match found.sheet.outline().holds {
        Some(Holds::Constants) if gave_actors => Some(Holds::Actors),
        holds => holds,
    }
}

fn about(holds: Holds) -> (&'static str, &'static str) {
    match holds {
        Holds::Curves => ("Curves", "A value for each level"),
        Holds::Constants => ("Constants", "One value for each name"),
        Holds::Actors => ("Actors", "Their attributes"),
        Holds::Tags => ("Tags", "With their comments"),
        Holds::Nothing => ("Skip", "Nothing is imported"),
        Holds::BaseValues => ("Base values", "Unreal's AttributeMetaData"),
        Holds::Table(Kind::Effect) => ("Table of effects", "As it is exported"),
        Holds::Table(Kind::Ability) => ("Table of abilities", "As it is exported"),
        Holds::Table(_) => ("Table of actors", "As it is exported"),
    }
}

impl SheetsPanel {
    pub fn select(&mut self, found: &ScannedSheet) {
        self.shown = Some((found.index, SheetGrid::new(found.sheet)));
    }

    /// Of the sheet in sight, by which it is found in a newer scan.
    pub fn title_in(&self, scan: &Scan) -> Option<String> {
        let (index, _) = self.shown.as_ref()?;
        scan.sheets().find(|found| found.index == *index).map(|found| found.title.to_owned())
    }

    pub fn show(&mut self, ui: &mut Ui, scan: &Scan, imported: &Imported, height: f32) -> Option<Change> {
        let sheets: Vec<ScannedSheet> = scan.sheets().collect();
        if self.shown.is_none() {
            let is_refused =
                |found: &&ScannedSheet| report_of(imported, found).is_some_and(|file| file.failure.is_some());
            let is_read = |found: &&ScannedSheet| found.sheet.outline().holds != Some(Holds::Nothing);
            self.select(sheets.iter().find(is_refused).or(sheets.iter().find(is_read)).or(sheets.first())?);
        }
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
        let mut room = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        if sheets.len() > 1 {
            let [mut list, beside] = widgets::split(&mut room, LIST_WIDTH);
            self.list(&mut list, &sheets, imported);
            room = beside;
        }
        let (index, grid) = self.shown.as_mut()?;
        let found = sheets.iter().find(|found| found.index == *index)?;
        let report = report_of(imported, found);
        room.spacing_mut().item_spacing.y = GAP;
        let chosen = room.push_id(*index, |ui| {
            let change = ui.horizontal(|ui| controls(ui, found, report)).inner;
            let choice = grid.show(ui, found.sheet, height - ROWS_BESIDE_GRID * ROW);
            result(ui, imported, report);
            change.or(choice.map(|choice| Change::Read(found.index, choice)))
        });
        chosen.inner
    }

    fn list(&mut self, ui: &mut Ui, sheets: &[ScannedSheet], imported: &Imported) {
        let palette = palette(ui);
        widgets::rows(ui, sheets.len(), None, |ui, at| {
            let (found, report) = (&sheets[at], report_of(imported, &sheets[at]));
            let look = match holds(found, report) {
                _ if report.is_some_and(|report| report.failure.is_some()) => palette.severity(Severity::Error),
                Some(Holds::Curves | Holds::Constants) => palette.kind(Kind::CurveTable),
                Some(Holds::Actors | Holds::BaseValues) => palette.kind(Kind::Actor),
                Some(Holds::Tags) => palette.kind(Kind::Tags),
                Some(Holds::Table(kind)) => palette.kind(kind),
                Some(Holds::Nothing) | None => (icon::PROHIBIT, palette.label),
            };
            let name = format!("Sheet {}", found.title);
            let row = widgets::Row {
                name: Some(&name),
                icon: Some(look),
                is_selected: self.shown.as_ref().is_some_and(|(index, _)| *index == found.index),
                is_dim: found.sheet.outline().holds == Some(Holds::Nothing),
                marks: Vec::from_iter(found.sheet.is_linked().then_some((icon::LINK, palette.label))),
                ..widgets::Row::flat(found.title)
            };
            let shown = row.show(ui);
            if shown.is_chosen() {
                self.select(found);
            }
            shown.response.on_hover_text(found.shown);
        });
    }
}

fn controls(ui: &mut Ui, found: &ScannedSheet, report: Option<&FileReport>) -> Option<Change> {
    let (holds, mut choice) = (holds(found, report), None);
    widgets::subdued(ui, "Read as");
    let button = widgets::drop_down(ui, holds.map_or("Choose", |holds| about(holds).0), 0.0);
    widgets::menu(&widgets::named(button, "Read as"), |ui| {
        for option in [Holds::Curves, Holds::Constants, Holds::Actors, Holds::Tags, Holds::Nothing] {
            let (name, help) = about(option);
            if widgets::explained_item(ui, name, help, holds == Some(option)).clicked() && holds != Some(option) {
                choice = Some(Choice::Holds(option));
            }
        }
    });
    let directions = match holds {
        Some(Holds::Curves) => {
            Some([(false, "Levels across", "A curve in each row"), (true, "Levels down", "A curve in each column")])
        }
        Some(Holds::Actors) => {
            Some([(false, "Actors down", "An actor in each row"), (true, "Actors across", "An actor in each column")])
        }
        _ => None,
    };
    if let Some(directions) = directions {
        let mut is_across = found.sheet.outline().has_names_across;
        widgets::named(widgets::choice(ui, &mut is_across, &directions), "Direction");
        if is_across != found.sheet.outline().has_names_across {
            choice = Some(Choice::NamesAcross(is_across));
        }
    }
    if found.sheet.is_chosen() {
        let reset = widgets::quiet_button(ui, icon::ARROW_COUNTER_CLOCKWISE, "Automatic");
        if reset.on_hover_text("Forgets what was chosen for this sheet.").clicked() {
            choice = Some(Choice::Automatic);
        }
    }
    let mut is_linked = found.sheet.is_linked();
    let can_be_linked = is_linked || report.is_some_and(|report| !report.arrivals.is_empty());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.add_enabled_ui(can_be_linked, |ui| widgets::checkbox(ui, &mut is_linked, "Keep linked"))
            .inner
            .on_hover_text("Each save of the file is then taken in, for as long as the project is open.")
            .on_disabled_hover_text("Nothing comes from this sheet.");
    });
    if is_linked != found.sheet.is_linked() {
        return Some(Change::Link(vec![found.index], is_linked));
    }
    choice.map(|choice| Change::Read(found.index, choice))
}

/// One line, so that the dialog keeps its size.
fn result(ui: &mut Ui, imported: &Imported, report: Option<&FileReport>) {
    let Some(report) = report else { return };
    let palette = palette(ui);
    let ((glyph, color), text) = match (&report.failure, &report.arrivals[..]) {
        (Some(failure), _) => (palette.severity(Severity::Error), capitalised(&widgets::prose(failure))),
        (None, []) => {
            let reason = report.notes.iter().last().map_or("this sheet", |(_, note)| note);
            ((icon::PROHIBIT, palette.label), format!("Left out: {}", widgets::prose(reason)))
        }
        (None, [(id, _)]) => {
            let contents = imported.contents(id).map(|contents| format!(", with {contents}")).unwrap_or_default();
            ((icon::CHECK, palette.good), format!("Gives the {}{contents}", widgets::prose(&id.to_string())))
        }
        (None, several) => {
            let more = (several.len() > 4).then(|| "more".to_owned());
            let names = listed(several.iter().take(4).map(|(id, _)| id.name.to_string()).chain(more), "and");
            (
                (icon::CHECK, palette.good),
                format!("Gives {}: {names}", counted_assets(several.len(), several[0].0.kind)),
            )
        }
    };
    ui.horizontal(|ui| {
        ui.colored_label(color, glyph);
        let ink = if report.failure.is_some() { color } else { palette.text };
        widgets::one_line(ui, &format!("{text}."), theme::body(), ink);
    });
}

/// For a workbook or a folder with several that give something.
pub fn link_all(ui: &mut Ui, scan: &Scan, imported: &Imported) -> Option<Change> {
    let giving = imported.files.iter().filter(|file| !file.arrivals.is_empty());
    let giving: std::collections::HashSet<&str> = giving.map(|file| file.file.as_str()).collect();
    let sheets: Vec<ScannedSheet> = scan.sheets().filter(|found| giving.contains(found.shown)).collect();
    let mut are_linked = sheets.iter().all(|found| found.sheet.is_linked());
    let is_changed = sheets.len() > 1 && widgets::checkbox(ui, &mut are_linked, "Keep every sheet linked").changed();
    is_changed.then(|| Change::Link(sheets.iter().map(|found| found.index).collect(), are_linked))
}
