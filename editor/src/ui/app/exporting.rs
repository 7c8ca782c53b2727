//! Exporting: one file, or the project's list on a key and after a save.

use std::path::PathBuf;

use egui::Context;
use gasworks_core::authoring::Export;

use super::App;
use super::files::{MOST_RECENT, sentence};
use crate::exchange::{Exporter, Written, write_export};
use crate::project::exports;
use crate::report::counted;
use crate::ui::Command;
use crate::ui::dialogs::{Dialog, ExportOptions};
use crate::ui::intent::{Departure, Intent};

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

    pub(super) fn export(&mut self, ctx: &Context, file: PathBuf, options: ExportOptions) {
        let ExportOptions { format, with_scenarios, joins_list } = options;
        let written = self.exporter().and_then(|exporter| {
            let text = exporter.text(format, with_scenarios, Some(&file));
            write_export(self.document.disk(), &file, &text).map_err(|error| error.to_string())
        });
        if let Err(error) = written {
            return self.fail("It was not exported", &error);
        }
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

    /// Returns what to tell of it.
    fn run_listed(&self, is_wanted: fn(&Export) -> bool) -> Result<String, Setback> {
        let disk = self.document.disk().ok_or_else(|| Setback::Errors("the project has no folder yet".into()))?;
        let (mut anew, mut unchanged, mut failures) = (0, 0, Vec::new());
        for (_, result) in self.exporter().map_err(Setback::Errors)?.run_listed(disk, is_wanted) {
            match result {
                Ok(Written::Anew) => anew += 1,
                Ok(Written::AlreadyThere) => unchanged += 1,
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
        match self.run_listed(|_| true) {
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
