//! Reads files to import, and shows what they would do to the project before anything changes.

mod grid;
mod scanning;
mod sheets;
mod to_do;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{capitalised, counted};
use gasworks_core::authoring::{AssetId, Severity};
use gasworks_exchange::import::{Arrival, FileReport, Imported, Scan, import};
use gasworks_exchange::{NoteKind, Notes};
use gasworks_project::{Project, SheetWatcher};
use intents::{Intent, View};
use widgets::theme::{DIALOG_WIDTH, INDENT, RADIUS, ROW, palette};

use super::controls::{Answer, buttons, close_button, error};
use scanning::Scanning;
use sheets::{Change, SheetsPanel};

/// More would make each frame slow. Those that need attention come first.
const MOST_LINES: usize = 600;

pub struct ImportDialog {
    paths: Vec<PathBuf>,
    /// Until it has given its scan.
    scanning: Option<Scanning>,
    scan: Scan,
    /// So that a cell can be mended in the spreadsheet while this is open.
    watcher: SheetWatcher,
    sheets: SheetsPanel,
    /// The title of the sheet to show first.
    first_sheet: Option<String>,
    overwritten: HashSet<AssetId>,
    /// With the project that it starts from.
    plan: Option<(Arc<Project>, Imported)>,
}

impl ImportDialog {
    /// What was chosen in an `earlier` dialog stays chosen.
    pub fn new(ctx: &Context, paths: Vec<PathBuf>, earlier: Option<Box<Self>>) -> Self {
        let (scan, overwritten) = earlier.map(|earlier| (earlier.scan, earlier.overwritten)).unwrap_or_default();
        let woken = ctx.clone();
        Self {
            watcher: SheetWatcher::new(paths.clone(), move || woken.request_repaint()),
            scanning: Some(Scanning::start(ctx, paths.clone())),
            paths,
            scan,
            sheets: SheetsPanel::default(),
            first_sheet: None,
            overwritten,
            plan: None,
        }
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn start_at(&mut self, sheet: Option<&str>) {
        self.first_sheet = sheet.map(String::from);
    }

    pub fn wait(&self) {
        if let Some(scanning) = &self.scanning {
            scanning.wait();
        }
    }

    fn take_scan(&mut self, mut scan: Scan, view: &View) {
        scan.recall(view.project, view.document.link_folder().as_deref());
        scan.take_choices(&self.scan);
        let wanted = self.first_sheet.take().or_else(|| self.sheets.title_in(&self.scan));
        self.sheets = SheetsPanel::default();
        if let Some(found) = scan.sheets().find(|found| Some(found.title) == wanted.as_deref()) {
            self.sheets.select(&found);
        }
        (self.scan, self.scanning, self.plan) = (scan, None, None);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        if self.watcher.take_change() {
            self.scanning = Some(Scanning::start(ui.ctx(), self.paths.clone()));
        }
        let scanned = self.scanning.as_ref().and_then(Scanning::take);
        let crash = scanned.and_then(|scanned| scanned.map(|scan| self.take_scan(scan, view)).err());
        let (scan, has_sheets) = (&self.scan, self.scan.sheets().next().is_some());
        let widest = ui.ctx().content_rect().width() - 3.0 * ROW;
        ui.set_width((DIALOG_WIDTH * if has_sheets { 1.9 } else { 1.6 }).min(widest));
        ui.heading("Import");
        if let Some(crash) = crash {
            error(ui, &format!("Nothing was imported: {crash}"));
            return close_button(ui);
        } else if let Some(scanning) = &self.scanning {
            scanning.show(ui);
            return buttons(ui, "Import", false, None);
        }
        let project = view.document.project();
        self.plan.take_if(|(from, _)| !Arc::ptr_eq(from, project));
        let (_, imported) = self.plan.get_or_insert_with(|| {
            let mut imported = import(project, scan, &|id| self.overwritten.contains(id));
            imported.files.sort_by_key(urgency);
            (project.clone(), imported)
        });

        let mut overwritten = self.overwritten.clone();
        ui.label(capitalised(&widgets::prose(&imported.summary())) + ".");
        if imported.sets_rules {
            ui.weak("The project has no effects yet, so it takes Unreal's rules. Project settings can change that.");
        }
        if imported.files.is_empty() {
            ui.weak("Gasworks imports an Unreal project or its assets, tag .ini files, workbooks, and CSV or JSON.");
            return close_button(ui);
        }
        let mut height = (ui.ctx().content_rect().height() - 12.0 * ROW).clamp(4.0 * ROW, 22.0 * ROW);
        let mut change = None;
        let shows_to_do = to_do::is_chosen(ui, imported);
        let shows_sheets = !shows_to_do && has_sheets && is_unfolded(ui, scan, imported);
        if shows_sheets {
            let room = (ui.ctx().content_rect().height() - 10.5 * ROW).clamp(10.0 * ROW, 22.0 * ROW);
            height = (room * 0.3).floor();
            change = self.sheets.show(ui, scan, imported, room - height);
        }
        let mut link = None;
        if shows_to_do {
            link = to_do::show(ui, imported, height);
        } else {
            files(ui, imported, &mut overwritten, height, !shows_sheets);
        }
        ui.horizontal(|ui| {
            if widgets::quiet_button(ui, icon::COPY, "Copy the report").clicked() {
                ui.ctx().copy_text(imported.text());
            }
            let conflicts = imported.arrivals().filter(|(_, arrival)| arrival.is_conflict()).map(|(id, _)| id.clone());
            let conflicts: HashSet<AssetId> = conflicts.collect();
            let mut takes_all = conflicts.is_subset(&overwritten);
            if conflicts.len() > 1
                && widgets::checkbox(ui, &mut takes_all, &format!("Overwrite all {}", conflicts.len())).changed()
            {
                overwritten = if takes_all { conflicts } else { HashSet::new() };
            }
            if shows_sheets {
                change = change.take().or(sheets::link_all(ui, scan, imported));
            }
            ui.add_space(INDENT);
            ui.weak(if imported.changes && shows_to_do {
                "Nothing has changed yet. A click on a line imports, and opens its asset."
            } else if imported.changes {
                "Nothing has changed yet. Undo takes it all back."
            } else {
                "This would change nothing."
            });
        });
        let answer =
            buttons(ui, "Import", imported.changes && overwritten == self.overwritten && change.is_none(), None);
        let answer = if link.is_some() { Answer::Accepted } else { answer };
        if answer == Answer::Accepted {
            if let Some((_, imported)) = self.plan.take().filter(|(_, imported)| imported.changes) {
                view.ask(Intent::TakeImport(imported.into()));
            }
            link.into_iter().for_each(|id| view.ask(Intent::Open(id)));
        } else if overwritten != self.overwritten || change.is_some() {
            match change {
                Some(Change::Read(index, choice)) => self.scan.choose(index, choice),
                Some(Change::Link(indices, is_linked)) => {
                    for index in indices {
                        self.scan.set_linked(index, is_linked);
                    }
                }
                None => {}
            }
            (self.overwritten, self.plan) = (overwritten, None);
            ui.ctx().request_repaint();
        }
        answer
    }
}

/// Among the files of an Unreal project the sheets are a side issue, and are folded away at first.
fn is_unfolded(ui: &mut Ui, scan: &Scan, imported: &Imported) -> bool {
    let count = scan.sheets().count();
    if 2 * count >= imported.files.len() {
        return true;
    }
    widgets::remembering(ui, ui.id().with("sheets"), |ui, is_open: &mut bool| {
        let text = format!("The reading of {}", counted(count, "sheet"));
        *is_open ^= widgets::quiet_button(ui, widgets::caret(*is_open), &text).clicked();
        *is_open
    })
}

fn urgency(file: &FileReport) -> [bool; 4] {
    let has = |is: fn(Arrival) -> bool| file.arrivals.iter().any(|(_, arrival)| is(*arrival));
    [
        file.failure.is_none(),
        !has(Arrival::is_conflict),
        !file.notes.tell_of_loss(),
        !has(|arrival| arrival != Arrival::Unchanged),
    ]
}

/// Under a sheet's grid it does not shrink, or each change of the reading would move the dialog under the pointer.
fn files(ui: &mut Ui, imported: &Imported, overwritten: &mut HashSet<AssetId>, height: f32, shrinks: bool) {
    egui::Frame::NONE.fill(palette(ui).panel).corner_radius(RADIUS).inner_margin(8.0).show(ui, |ui| {
        // A dialog offers only the height that it had in the last frame, so the list asks for more.
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, shrinks]).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                let mut room = MOST_LINES;
                for (index, file) in imported.files.iter().enumerate() {
                    if room == 0 {
                        ui.weak(format!(
                            "And {}. The copied report has them all.",
                            counted(imported.files.len() - index, "more file")
                        ));
                        break;
                    }
                    ui.push_id(index, |ui| file_lines(ui, imported, file, overwritten, &mut room));
                }
            },
        );
    });
}

fn file_lines(
    ui: &mut Ui,
    imported: &Imported,
    file: &FileReport,
    overwritten: &mut HashSet<AssetId>,
    room: &mut usize,
) {
    let path = |ui: &mut Ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add_space(INDENT);
            widgets::one_line(ui, &file.file, widgets::theme::small(), widgets::theme::palette(ui).label);
        });
    };
    if file.arrivals.is_empty() {
        ui.horizontal(|ui| {
            ui.weak(icon::FILE);
            widgets::one_line(ui, &file.file, widgets::theme::body(), widgets::theme::palette(ui).text);
        });
    }
    for (index, (id, arrival)) in file.arrivals.iter().enumerate().take(*room) {
        ui.horizontal(|ui| {
            let (glyph, hue) = palette(ui).kind(id.kind);
            ui.colored_label(hue, glyph);
            ui.label(&*widgets::shortened(id.name.as_str(), 60));
            let contents = imported.contents(id).filter(|_| !arrival.is_conflict());
            widgets::subdued(
                ui,
                contents
                    .into_iter()
                    .fold(arrival.word().to_owned(), |word, contents| format!("{word}, with {contents}")),
            );
            (index == 0).then(|| path(ui));
        });
        if arrival.is_conflict() {
            indented(ui, |ui| {
                ui.horizontal(|ui| {
                    let tick = widgets::checkbox(ui, &mut overwritten.contains(id), "Overwrite");
                    if widgets::named(tick, &format!("Overwrite {}", id.name)).changed() {
                        widgets::toggle_in(overwritten, id.clone());
                    }
                    ui.colored_label(palette(ui).warning, capitalised(arrival.reason()) + ".");
                });
            });
        }
    }
    if file.failure.is_some() || !file.notes.is_empty() {
        indented(ui, |ui| {
            file.failure.iter().for_each(|failure| error(ui, &format!("Not read: {}.", widgets::prose(failure))));
            note_lines(ui, &file.notes);
            ui.add_space(4.0);
        });
    }
    *room = room.saturating_sub(file.arrivals.len().max(1) + file.notes.iter().count());
}

fn indented(ui: &mut Ui, lines: impl FnOnce(&mut Ui)) {
    egui::Frame::NONE.inner_margin(egui::Margin { left: 20, right: 12, ..egui::Margin::ZERO }).show(ui, lines);
}

pub(super) fn note_lines(ui: &mut Ui, notes: &Notes) {
    let palette = palette(ui);
    for (kind, note) in notes.iter().take(MOST_LINES) {
        let look = match kind {
            NoteKind::LeftOut => palette.severity(Severity::Warning),
            NoteKind::Unknown => (icon::QUESTION, palette.warning),
            NoteKind::Approximated => (icon::APPROXIMATE_EQUALS, palette.warning),
            NoteKind::Renamed => (icon::PENCIL_SIMPLE, palette.label),
            NoteKind::Created => (icon::PLUS, palette.label),
        };
        widgets::note(ui, look, &format!("{}: {}.", capitalised(kind.words()), widgets::prose(note)));
    }
}
