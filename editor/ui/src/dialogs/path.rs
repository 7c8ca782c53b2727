//! Asks for a folder or a file. The path can be typed, because not every system has a file dialog.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use forms::problem_text;
use gasworks_core::authoring::{Playtest, Severity};
use gasworks_exchange::Replace;
use gasworks_project::crash::{self, Crash};
use gasworks_project::{Example, ExportFormat, StartWith};
use intents::{Departure, ExportOptions, Intent, View};
use widgets::theme::palette;

use super::controls::{Answer, buttons, error, labelled};
use super::export;

#[derive(Clone)]
pub enum Purpose {
    New { start: StartWith },
    Open,
    Playtest,
    SaveAs { then: Option<Departure> },
    Import,
    Export(ExportOptions),
    Report,
    BalanceReport,
}

/// What the system's file dialog gave. `None` if it was cancelled or never opened.
type Browsed = Result<Option<PathBuf>, Crash>;

/// It stays open until what it asks for has worked, so that a failure can be shown in it.
pub struct PathDialog {
    purpose: Purpose,
    text: String,
    pub failure: Option<String>,
    /// Why the file that was named has not been replaced.
    objection: Option<String>,
    /// The system's dialog, and when it was asked for.
    browsing: Option<(Receiver<Browsed>, Instant)>,
    takes_focus: bool,
}

impl PathDialog {
    pub fn new(purpose: Purpose, suggested: &Path) -> Self {
        Self {
            purpose,
            text: suggested.display().to_string(),
            failure: None,
            objection: None,
            browsing: None,
            takes_focus: true,
        }
    }

    pub fn ask_to_replace(&mut self, reason: &str) {
        self.objection = Some(problem_text(&format!("a file of this name is already there, and {reason}"), None));
    }

    pub fn choose_format(&mut self, format: ExportFormat) {
        self.text = format.rename(&self.path()).display().to_string();
        self.purpose = Purpose::Export(ExportOptions { format, ..ExportOptions::default() });
    }

    /// What an objection holds for.
    fn request(&self) -> (String, Option<ExportOptions>) {
        let options = if let Purpose::Export(options) = self.purpose { Some(options) } else { None };
        (self.text.clone(), options)
    }

    fn path(&self) -> PathBuf {
        // Windows copies a path with quotes round it, and shells teach people the tilde.
        let path = Path::new(self.text.trim().trim_matches('"'));
        path.strip_prefix("~")
            .ok()
            .zip(std::env::home_dir())
            .map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        let (title, advice, label, verb) = match self.purpose {
            Purpose::New { .. } => (
                "New project",
                "A project is a folder of small text files. This one is made if it does not exist.",
                "Folder",
                "Create",
            ),
            Purpose::Open => {
                ("Open", "A project's folder, or a bundle. Either can be dropped on the window too.", "Path", "Open")
            }
            Purpose::Playtest => (
                "Open a playtest",
                "A .playtest file that a game has recorded. It is replayed on this project's assets, and can be dropped on the window too.",
                "File",
                "Replay",
            ),
            Purpose::SaveAs { .. } => (
                "Save the project",
                "Each asset becomes a small text file in this folder, which is made if it does not exist.",
                "Folder",
                "Save here",
            ),
            Purpose::Import => (
                "Import",
                "An Unreal project or a folder of it, an asset, a tag .ini, a workbook, or a sheet as CSV or JSON. Several can be dropped on the window together.",
                "Path",
                "Read",
            ),
            Purpose::Report => (
                "Save a report",
                "The changed fields, and what they did. A name that ends in .md gives Markdown, and any other a web page with plots.",
                "File",
                "Save report",
            ),
            Purpose::BalanceReport => (
                "Save a balance report",
                "One web page to send round: every actor and ability by level, and each scenario with its saved questions.",
                "File",
                "Save report",
            ),
            Purpose::Export(_) => (
                "Export",
                "A bundle is the whole project in the one file that a game loads. The other formats are for its code, and for spreadsheets.",
                "File",
                "Export file",
            ),
        };
        ui.heading(title);
        ui.weak(advice);
        let request = self.request();
        labelled(ui, label, |ui| self.path_field(ui));
        let can_go_on = self.options(ui, view) && !self.text.trim().is_empty();
        if let Some(failure) = &self.failure {
            error(ui, failure);
        }
        if self.request() != request {
            self.objection = None;
        }
        if let Some(objection) = &self.objection {
            widgets::note(ui, palette(ui).severity(Severity::Warning), objection);
        }
        // Replacing is never the button that Enter presses.
        let asks = can_go_on && self.objection.is_some();
        let replace = match buttons(ui, verb, can_go_on && !asks, asks.then_some("Replace it")) {
            Answer::Accepted => Replace::EarlierOutput,
            Answer::Other => Replace::Anything,
            answer => return answer,
        };
        let path = self.path();
        view.ask(match self.purpose.clone() {
            Purpose::New { start } => Intent::Leave(Departure::New { folder: path, start }),
            Purpose::Playtest => Intent::OpenPlaytest(path),
            Purpose::Import => Intent::Import(path),
            Purpose::Report => Intent::SaveReport(path, replace),
            Purpose::BalanceReport => Intent::SaveBalanceReport(path, replace),
            Purpose::Open => Intent::Leave(Departure::Open(path)),
            Purpose::SaveAs { then } => Intent::SaveAs { folder: path, then },
            Purpose::Export(options) => {
                Intent::Export(export::full_path(&options, view, &path), ExportOptions { replace, ..options })
            }
        });
        self.takes_focus = true;
        Answer::Pending
    }

    fn path_field(&mut self, ui: &mut Ui) {
        let id = Id::new("path");
        // No system's dialog picks either a file or a folder.
        let ways: &[_] = match self.purpose {
            Purpose::Import => &[(icon::FOLDER_OPEN, "Folder…", false), (icon::FILE, "File…", true)],
            _ => &[(icon::FOLDER_OPEN, "Browse…", false)],
        };
        let width = ui.available_width() - 100.0 - 60.0 * (ways.len() - 1) as f32;
        if widgets::named(ui.add(widgets::text_field(&mut self.text, "", width).id(id)), "Path").changed() {
            self.failure = None;
        }
        if !ui.is_sizing_pass() && std::mem::take(&mut self.takes_focus) {
            widgets::focus_text(ui.ctx(), id, 0..self.text.chars().count());
        }
        for &(icon, text, picks_a_file) in ways {
            if ui.add_enabled_ui(self.browsing.is_none(), |ui| widgets::quiet_button(ui, icon, text)).inner.clicked() {
                self.browse(ui.ctx().clone(), picks_a_file);
            }
        }
        let Some((answers, since)) = &self.browsing else { return };
        match answers.try_recv() {
            Err(TryRecvError::Empty) => return,
            Ok(Err(crash)) => self.failure = Some(format!("The file dialog closed: {crash}. Type the path.")),
            Ok(Ok(Some(path))) => (self.text, self.failure) = (path.display().to_string(), None),
            // Nobody cancels that fast: the dialog never opened.
            _ if since.elapsed() < Duration::from_millis(600) => {
                self.failure = Some("This system has no file dialog to open. Type the path.".into())
            }
            _ => {}
        }
        (self.browsing, self.takes_focus) = (None, true);
    }

    /// On another thread, so that the window goes on drawing.
    fn browse(&mut self, ctx: egui::Context, picks_a_file: bool) {
        let ((sender, answers), path, purpose) = (channel(), self.path(), self.purpose.clone());
        std::thread::spawn(move || {
            let dialog = rfd::FileDialog::new().set_can_create_directories(true);
            let dialog = path
                .ancestors()
                .find(|folder| folder.is_dir())
                .into_iter()
                .fold(dialog, rfd::FileDialog::set_directory);
            _ = sender.send(crash::catch(|| match purpose {
                Purpose::Import if picks_a_file => dialog.pick_file(),
                Purpose::New { .. } | Purpose::SaveAs { .. } | Purpose::Import => dialog.pick_folder(),
                Purpose::Playtest => dialog.add_filter("Playtest", &[Playtest::EXTENSION]).pick_file(),
                Purpose::Open => dialog
                    .set_title("Choose gasworks.ron, or a bundle")
                    .add_filter("Gasworks", &["ron", "json"])
                    .pick_file(),
                Purpose::Export(_) | Purpose::Report | Purpose::BalanceReport => {
                    dialog.set_file_name(path.file_name().unwrap_or_default().to_string_lossy()).save_file()
                }
            }));
            ctx.request_repaint();
        });
        self.browsing = Some((answers, Instant::now()));
    }

    /// Says whether nothing stands in the way.
    fn options(&mut self, ui: &mut Ui, view: &View) -> bool {
        let path = self.path();
        match &mut self.purpose {
            Purpose::Open
            | Purpose::Playtest
            | Purpose::SaveAs { .. }
            | Purpose::Import
            | Purpose::Report
            | Purpose::BalanceReport => {}
            Purpose::New { start } => {
                let mut options = vec![
                    (StartWith::Starter, "The starter's assets", "Vitals, armour and effects to learn from"),
                    (StartWith::Nothing, "Nothing", "An empty project"),
                ];
                options.extend(Example::ALL.map(|game| (StartWith::Example(game), game.title(), game.summary())));
                labelled(ui, "With", |ui| widgets::named(widgets::choice(ui, start, &options), "Start with"));
            }
            Purpose::Export(options) => {
                if let Some(renamed) = export::show_options(ui, view, options, &path) {
                    (self.text, self.failure) = (renamed.display().to_string(), None);
                }
                let file = export::full_path(options, view, &path);
                if !export::is_free_of_errors(ui, view) {
                    return false;
                } else if options.format == ExportFormat::UnrealTags && file.is_file() {
                    ui.weak(format!("This updates the tags in {}, and keeps its other lines.", file.display()));
                } else if file != path && !file.is_dir() {
                    ui.weak(format!("This writes {}", file.display()));
                }
            }
        }
        true
    }
}
