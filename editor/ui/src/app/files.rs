//! Opening and saving.

use std::path::{Path, PathBuf};

use egui::Context;
use gasworks_analysis::report::{capitalised, counted};
use gasworks_project::{Document, Overwrite, Project, SaveError, starter};
use intents::{Departure, Face, Tool};
use widgets::prose;

use super::App;
use super::file_watcher::merge_notice;
use crate::dialogs::{Dialog, PathDialog, Purpose, Stopped};

pub(super) const MOST_RECENT: usize = 10;

pub(super) fn sentence(error: &dyn ToString) -> String {
    let text = prose(&error.to_string());
    // A message that starts with a path keeps its spelling.
    if text.split(' ').next().is_some_and(|word| word.contains(['/', '\\', '.'])) {
        text + "."
    } else {
        capitalised(&text) + "."
    }
}

impl App {
    pub(super) fn place(&self) -> Option<PathBuf> {
        self.document.disk().map(|disk| disk.path.clone())
    }

    pub(super) fn remember_place(&mut self) {
        if let Some(place) = self.place() {
            self.places.recent.retain(|recent| *recent != place);
            self.places.recent.insert(0, place);
            self.places.recent.truncate(MOST_RECENT);
        }
    }

    /// Says so in the dialog that asked for the path, if there is one.
    pub(super) fn fail(&mut self, title: &'static str, error: &dyn ToString) {
        match &mut self.dialog {
            Some(Dialog::Path(dialog)) => dialog.failure = Some(sentence(error)),
            dialog => *dialog = Some(Dialog::Failed { title, reason: sentence(error) }),
        }
    }

    pub(super) fn ask_for_path(&mut self, mut purpose: Purpose) {
        let place = self.place();
        let beside = place.iter().chain(&self.places.recent).find_map(|path| path.parent()).map(Path::to_owned);
        let beside = beside.or_else(std::env::home_dir).unwrap_or_default();
        let name = self
            .document
            .project()
            .bundle
            .name
            .replace(|letter: char| !letter.is_alphanumeric() && !"-_ ".contains(letter), "");
        let name = if name.is_empty() { "Project" } else { &name };
        let unused = |wanted: &str| {
            beside.join(gasworks_project::free_name(wanted, |name| beside.join(name.as_str()).exists()).as_str())
        };
        let suggested = match &mut purpose {
            Purpose::New { .. } => unused("MyGame"),
            Purpose::SaveAs { .. } => unused(name),
            Purpose::Open => beside.clone(),
            Purpose::Playtest => self.places.playtest.clone().unwrap_or_else(|| beside.clone()),
            Purpose::Import => self.places.imported.clone().unwrap_or_default(),
            Purpose::Report => beside.join(format!("{name} changes.html")),
            Purpose::BalanceReport => beside.join(format!("{name} balance.html")),
            Purpose::Export(options) => {
                let last = self.places.exports.iter().find(|(project, ..)| *project == place);
                options.format = last.map_or(options.format, |(.., format)| *format);
                let folder = place.as_ref().filter(|place| place.is_dir()).unwrap_or(&beside);
                let first = || folder.join(format!("{name}{}", options.format.about().suffix));
                last.map_or_else(first, |(_, file, _)| file.clone())
            }
        };
        self.dialog = Some(Dialog::Path(PathDialog::new(purpose, &suggested)));
    }

    pub(super) fn leave(&mut self, ctx: &Context, departure: Departure) {
        let document = match departure {
            Departure::Quit => {
                self.may_close = true;
                _ = self.shelter_now(false);
                return ctx.send_viewport_cmd(egui::ViewportCommand::Close);
            }
            Departure::Starter => Document::unplaced(starter()),
            Departure::Example(example) => Document::of_example(example),
            Departure::Open(path) => match Document::open(&path) {
                Ok(document) => document,
                Err(error) => return self.fail("It did not open", &error),
            },
            Departure::New { folder, start } => {
                let mut document = Document::unplaced(Project::new_in(&folder, start));
                if let Err(error) = document.save_as(&folder) {
                    return self.fail("The project was not made", &error);
                }
                document
            }
        };
        if document.disk().map(|disk| disk.path.clone()) != self.place()
            || document.example() != self.document.example()
        {
            self.dock.close_unless(|_| false);
            self.dock.close_playtests();
            self.dock.forget_project();
        }
        self.shelve_kept();
        (self.document, self.dialog, self.reveal) = (document, None, None);
        self.simulating.reset();
        self.lab = Default::default();
        self.settle_in();
        self.dock.close_tool(Tool::Welcome);
        self.watching.note_save();
        self.offer_recovery(false);
    }

    pub(super) fn save_project(&mut self, ctx: &Context, is_forced: bool, then: Option<Departure>) {
        let Some(disk) = self.document.disk() else { return self.ask_for_path(Purpose::SaveAs { then }) };
        if disk.is_gone() {
            let mut dialog = PathDialog::new(Purpose::SaveAs { then }, &disk.path);
            dialog.failure = Some("The project's folder is gone. Save all of it there again, or elsewhere.".into());
            self.dialog = Some(Dialog::Path(dialog));
            return;
        }
        let overwrite = if is_forced { Overwrite::OutsideChanges } else { Overwrite::Never };
        // A file that has just arrived may use an old name.
        let mut merged = if self.document.has_unsaved_renames() { self.read_again(ctx) } else { Vec::new() };
        let count = self.document.unsaved_assets().len();
        let had_drafts = !self.document.project().drafts.is_empty();
        let mut errors = self.document.save(overwrite);
        if errors.iter().any(|error| matches!(error, SaveError::ChangedOutside(_) | SaveError::InTheWay(_))) {
            merged.extend(self.read_again(ctx));
            errors = self.document.save(overwrite);
        }
        self.watching.note_save();
        if had_drafts {
            self.read_again(ctx);
        }
        // A draft is asked about once nothing else is wrong.
        let (drafts, errors): (Vec<_>, Vec<_>) =
            errors.into_iter().partition(|error| matches!(error, SaveError::Draft(_)));
        if self.document.conflicts().len() > 0 {
            self.dialog = Some(Dialog::Conflicts(Stopped::Save { then }));
        } else if !errors.is_empty() {
            self.dialog = Some(Dialog::SaveFailed {
                reasons: errors.iter().map(|error| sentence(error)).collect(),
                can_overwrite: errors.iter().any(|error| matches!(error, SaveError::ChangedOutside(_))),
                then,
            });
        } else if let Some(SaveError::Draft(file)) = drafts.into_iter().next() {
            self.dialog = Some(Dialog::Draft { file, stopped: Stopped::Save { then } });
        } else {
            let mut saved = if count == 0 { "Saved".to_owned() } else { format!("Saved {}", counted(count, "asset")) };
            if !merged.is_empty() {
                saved += &format!(". {}", merge_notice(&merged));
            }
            self.finish_save(ctx, saved, then);
        }
    }

    pub(super) fn save_as(&mut self, ctx: &Context, folder: &Path, then: Option<Departure>) {
        if let Err(error) = self.document.save_as(folder) {
            return self.fail("It was not saved", &error);
        }
        self.dialog = None;
        self.remember_place();
        if !self.document.project().drafts.is_empty() {
            return self.save_project(ctx, false, then);
        }
        self.notify(ctx, format!("Saved to {}", folder.display()));
        if let Some(departure) = then {
            self.leave(ctx, departure);
        }
    }

    /// Opens a file as text: an asset's, or one that did not load.
    pub(super) fn mend(&mut self, file: PathBuf) {
        let project = self.document.project();
        match project.asset_of_file(&file).filter(|_| project.drafts.contains_key(&file)) {
            Some(id) => {
                self.dock.open(&id, false);
                self.dock.turn(&id, Face::Text);
            }
            None => self.dock.open_file(file),
        }
    }

    /// Any edit may run into a draft, so this is asked once, after all of a frame's.
    pub(super) fn tell_of_obstacle(&mut self) {
        if let Some(file) = self.document.take_obstacle() {
            (self.dialog, self.notice) = (Some(Dialog::Draft { file, stopped: Stopped::Edit }), None);
        }
    }
}
