//! Reads files to import, and shows what they would do to the project before anything changes.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use egui::{Context, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{capitalised, counted};
use gasworks_core::authoring::{AssetId, Severity};
use gasworks_exchange::import::{Arrival, FileReport, Imported, Progress, Scan, import};
use gasworks_exchange::{NoteKind, Notes};
use gasworks_project::Project;
use gasworks_project::crash::{self, Crash};
use intents::{Intent, View};
use widgets::theme::{DIALOG_WIDTH, INDENT, RADIUS, ROW, palette};

use super::controls::{Answer, buttons, close_button, error};

/// More would make each frame slow. Those that need attention come first.
const MOST_LINES: usize = 600;

pub struct ImportDialog {
    paths: Vec<PathBuf>,
    progress: Arc<Progress>,
    scan: Arc<OnceLock<Result<Scan, Crash>>>,
    overwritten: HashSet<AssetId>,
    /// With the project that it starts from.
    plan: Option<(Arc<Project>, Imported)>,
}

impl Drop for ImportDialog {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}

impl ImportDialog {
    pub fn new(ctx: &Context, paths: Vec<PathBuf>) -> Self {
        let (progress, scan) = (Arc::<Progress>::default(), Arc::<OnceLock<_>>::default());
        let shared = (ctx.clone(), paths.clone(), progress.clone(), scan.clone());
        std::thread::spawn(move || {
            let (ctx, paths, progress, scan) = shared;
            scan.get_or_init(|| crash::catch(|| Scan::of(&paths, &progress)));
            ctx.request_repaint();
        });
        Self { paths, progress, scan, overwritten: HashSet::new(), plan: None }
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn wait(&self) {
        self.scan.wait();
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        ui.set_width(DIALOG_WIDTH * 1.6);
        ui.heading("Import");
        let Some(scan) = self.scan.get() else {
            let (read, found) = (self.progress.read.load(Relaxed), self.progress.found.load(Relaxed));
            ui.label(format!("Reading {read} of {}…", counted(found, "file")));
            ui.add(egui::ProgressBar::new(read as f32 / found.max(1) as f32).desired_height(6.0));
            ui.ctx().request_repaint_after_secs(0.1);
            return buttons(ui, "Import", false, None);
        };
        let scan = match scan {
            Ok(scan) => scan,
            Err(crash) => {
                error(ui, &format!("Nothing was imported: {crash}"));
                return close_button(ui);
            }
        };
        let project = view.document.project();
        self.plan.take_if(|(from, _)| !Arc::ptr_eq(from, project));
        let (_, imported) = self.plan.get_or_insert_with(|| {
            let mut imported = import(project, scan, &|id| self.overwritten.contains(id));
            imported.files.sort_by_key(urgency);
            (project.clone(), imported)
        });

        let mut overwritten = self.overwritten.clone();
        ui.label(capitalised(&imported.summary()) + ".");
        if imported.sets_rules {
            ui.weak("The project has no effects yet, so it takes Unreal's rules. Project settings can change that.");
        }
        if imported.files.is_empty() {
            ui.weak(
                "Gasworks imports GameplayEffect and CurveTable assets, tag .ini files, and sheets as CSV or JSON.",
            );
            return close_button(ui);
        }
        files(ui, imported, &mut overwritten);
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
            ui.weak(if imported.changes {
                "Nothing has changed yet. Undo takes it all back."
            } else {
                "This would change nothing."
            });
        });
        let answer = buttons(ui, "Import", imported.changes && overwritten == self.overwritten, None);
        if answer == Answer::Accepted {
            if let Some((_, imported)) = self.plan.take() {
                view.ask(Intent::TakeImport(imported.into()));
            }
        } else if overwritten != self.overwritten {
            (self.overwritten, self.plan) = (overwritten, None);
            ui.ctx().request_repaint();
        }
        answer
    }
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

fn files(ui: &mut Ui, imported: &Imported, overwritten: &mut HashSet<AssetId>) {
    let height = (ui.ctx().content_rect().height() - 12.0 * ROW).clamp(4.0 * ROW, 22.0 * ROW);
    egui::Frame::NONE.fill(palette(ui).panel).corner_radius(RADIUS).inner_margin(8.0).show(ui, |ui| {
        // A dialog offers only the height that it had in the last frame, so the list asks for more.
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(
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
            NoteKind::Approximated => (icon::APPROXIMATE_EQUALS, palette.warning),
            NoteKind::Renamed => (icon::PENCIL_SIMPLE, palette.label),
            NoteKind::Created => (icon::PLUS, palette.label),
        };
        widgets::note(ui, look, &format!("{}: {}.", capitalised(kind.words()), widgets::prose(note)));
    }
}
