//! Exporting: one file or a report, or the project's list on a key and after a save.

use std::path::{Path, PathBuf};

use egui::Context;
use gasworks_analysis::report::counted;
use gasworks_core::authoring::Export;
use gasworks_exchange::diff::Diff;
use gasworks_exchange::{Destination, ExportError, Exporter, OutputError, Replace, Written};
use gasworks_project::ExportFormat;
use gasworks_project::disk::exports;
use intents::{Command, Departure, ExportOptions, Intent};

use super::App;
use super::files::{MOST_RECENT, sentence};
use crate::dialogs::{Dialog, Purpose};

/// Why the project's exports are not all up to date.
enum Setback {
    Errors(String),
    Failures(Vec<String>),
}

impl App {
    fn exporter(&self) -> Result<Exporter<'_>, String> {
        Exporter::of(self.document.project())
            .map_err(|errors| format!("the project has {}", counted(errors.len(), "error")))
    }

    /// Suggests a file beside the project's last export, or else in its folder.
    pub(super) fn ask_to_export_as(&mut self, format: ExportFormat) {
        self.ask_for_path(Purpose::Export(ExportOptions::default()));
        if let Some(Dialog::Path(dialog)) = &mut self.dialog {
            dialog.choose_format(format);
        }
    }

    pub(super) fn export(&mut self, ctx: &Context, file: PathBuf, options: ExportOptions) {
        let ExportOptions { format, with_scenarios, joins_list, replace } = options;
        let to = Destination { file: &file, disk: self.document.disk(), replace };
        match self.exporter().map(|exporter| exporter.write(format, with_scenarios, &to)) {
            Ok(Ok(_)) => {}
            Ok(Err(ExportError::Output(error))) => return self.fail_to_write("It was not exported", &error),
            Ok(Err(error)) => return self.fail("It was not exported", &error),
            Err(reason) => return self.fail("It was not exported", &reason),
        }
        self.document.note_published();
        let place = self.place();
        if let Some(folder) = place.as_ref().filter(|_| joins_list && format.suits(&file)) {
            self.document.step("add an export", |project| exports::add(&mut project.exports, folder, &file, format));
        }
        self.dialog = None;
        self.notify(ctx, format!("Exported {}", file.display()));
        self.places.exports.retain(|(project, ..)| *project != place);
        self.places.exports.insert(0, (place, file, format));
        self.places.exports.truncate(MOST_RECENT);
    }

    pub(super) fn save_report(&mut self, ctx: &Context, file: &Path, replace: Replace) {
        let Some(([before, after], comparisons)) = self.lab.desk.comparison() else {
            return self.fail("It was not saved", &"the comparison is still running");
        };
        let diff = Diff::new(before, after, comparisons);
        let is_markdown = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"));
        let to = Destination { file, disk: self.document.disk(), replace };
        if let Err(error) = to.write_report(&if is_markdown { diff.markdown() } else { diff.html() }) {
            return self.fail_to_write("It was not saved", &error);
        }
        self.dialog = None;
        self.notify(ctx, format!("Saved {}", file.display()));
    }

    /// A file that is in the way is asked about.
    pub(super) fn fail_to_write(&mut self, title: &'static str, error: &OutputError) {
        match (&mut self.dialog, error) {
            (Some(Dialog::Path(dialog)), OutputError::InTheWay { reason, .. }) => dialog.ask_to_replace(reason),
            _ => self.fail(title, error),
        }
    }

    /// Returns what to tell of it.
    fn run_listed(&self, is_wanted: fn(&Export) -> bool) -> Result<String, Setback> {
        let disk = self.document.disk().ok_or_else(|| Setback::Errors("the project has no folder yet".into()))?;
        let (mut anew, mut unchanged, mut failures) = (0, 0, Vec::new());
        for (_, result) in self.exporter().map_err(Setback::Errors)?.run_listed(disk, is_wanted) {
            match result {
                Ok(Written::Anew) => anew += 1,
                Ok(Written::AlreadyThere) => unchanged += 1,
                Err(error @ ExportError::Output(OutputError::InTheWay { .. })) => {
                    failures.push(sentence(&format!("{error}. To replace it, export to it once with File › Export…")))
                }
                Err(error) => failures.push(sentence(&error)),
            }
        }
        match (anew, unchanged) {
            _ if !failures.is_empty() => Err(Setback::Failures(failures)),
            (0, _) => Ok("The exports are up to date".into()),
            (_, 0) => Ok(format!("Exported {}", counted(anew, "file"))),
            _ => Ok(format!("Exported {}, {unchanged} unchanged", counted(anew, "file"))),
        }
    }

    /// With none listed, opens the place to list them.
    pub(super) fn run_exports(&mut self, ctx: &Context) {
        if self.document.project().exports.is_empty() {
            return self.carry_out(ctx, Intent::Command(Command::ProjectSettings));
        }
        let outcome = self.run_listed(|_| true);
        // Even where one export failed, the others were written.
        if !matches!(outcome, Err(Setback::Errors(_))) {
            self.document.note_published();
        }
        match outcome {
            Ok(done) => self.notify(ctx, done),
            Err(Setback::Errors(reason)) if self.place().is_none() => self.fail("Nothing was exported", &reason),
            Err(Setback::Errors(_)) => self.dialog = Some(Dialog::ExportsRefused),
            Err(Setback::Failures(reasons)) => {
                self.dialog = Some(Dialog::ExportsFailed { reasons, is_saved: false, then: None })
            }
        }
    }

    /// What follows a save that has worked. `saved` tells of that.
    pub(super) fn finish_save(&mut self, ctx: &Context, saved: String, then: Option<Departure>) {
        let has_any = self.document.project().exports.iter().any(|entry| entry.on_save);
        match has_any.then(|| self.run_listed(|entry| entry.on_save)).transpose() {
            Ok(done) => {
                self.notify(ctx, done.into_iter().fold(saved, |saved, done| format!("{saved}. {done}")));
                if let Some(departure) = then {
                    self.leave(ctx, departure);
                }
            }
            // Half-done work is saved often, and should not raise a dialog each time.
            Err(Setback::Errors(reason)) if then.is_none() => {
                self.warn(ctx, format!("{saved}. Nothing was exported: {reason}"))
            }
            Err(Setback::Errors(reason)) => {
                self.dialog = Some(Dialog::ExportsFailed { reasons: vec![sentence(&reason)], is_saved: true, then })
            }
            Err(Setback::Failures(reasons)) => {
                self.dialog = Some(Dialog::ExportsFailed { reasons, is_saved: true, then })
            }
        }
    }
}
