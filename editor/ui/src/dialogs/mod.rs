//! The questions that the window asks. One is open at a time.

mod asset;
mod conflict;
mod controls;
mod delete;
mod export;
mod gallery;
mod import;
mod palette;
mod path;
mod rename;
mod renamed;
mod safety;
mod shortcuts;
mod tags;
mod unreal_modifiers;

use egui::{Id, Key, Modifiers, Ui};
use gasworks_analysis::report::counted;
use gasworks_project::{PROJECT_FILE, Settings};
use intents::{Departure, Intent, View};
use widgets::theme::DIALOG_WIDTH;

pub use asset::{AssetDialog, Task};
use controls::{Answer, buttons, close_button, error, first_errors, labelled, some_of};
pub use delete::DeleteDialog;
pub use import::ImportDialog;
pub use path::{PathDialog, Purpose};
pub use rename::RenameDialog;
pub use safety::Stopped;
pub use tags::TagDialog;
pub use unreal_modifiers::PasteDialog;

pub enum Dialog {
    Asset(AssetDialog),
    Path(PathDialog),
    Rename(RenameDialog),
    Delete(DeleteDialog),
    Tags(TagDialog),
    Import(Box<ImportDialog>),
    PasteModifiers(PasteDialog),
    CopiedModifiers(gasworks_exchange::modifiers::Copied),
    Unsaved(Departure),
    SaveFailed { reasons: Vec<String>, can_overwrite: bool, then: Option<Departure> },
    ExportsRefused,
    ExportsFailed { reasons: Vec<String>, is_saved: bool, then: Option<Departure> },
    Failed { title: &'static str, reason: String },
    Settings(Settings),
    Conflicts(Stopped),
    Draft { file: std::path::PathBuf, stopped: Stopped },
    Recover(gasworks_project::disk::recovery::Orphan),
    Palette(palette::Palette),
    Shortcuts,
    About,
}

impl Dialog {
    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &egui::Context, view: &View) -> bool {
        let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(18.0);
        let id = Id::new(("dialog", std::mem::discriminant(self)));
        let is_escaped =
            !egui::Popup::is_any_open(ctx) && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let shown = egui::Modal::new(id).frame(frame).show(ctx, |ui| {
            ui.set_width(DIALOG_WIDTH);
            ui.spacing_mut().item_spacing.y = 8.0;
            self.contents(ui, view)
        });
        let is_dismissed = matches!(self, Self::Palette(_)) && shown.backdrop_response.clicked();
        shown.inner == Answer::Pending && !is_escaped && !is_dismissed
    }

    fn contents(&mut self, ui: &mut Ui, view: &View) -> Answer {
        match self {
            Self::Asset(dialog) => dialog.show(ui, view),
            Self::Path(dialog) => dialog.show(ui, view),
            Self::Rename(dialog) => dialog.show(ui, view),
            Self::Delete(dialog) => dialog.show(ui, view),
            Self::Tags(dialog) => dialog.show(ui, view),
            Self::Import(dialog) => dialog.show(ui, view),
            Self::PasteModifiers(dialog) => dialog.show(ui, view),
            Self::CopiedModifiers(copied) => unreal_modifiers::copied(ui, copied),
            Self::Unsaved(departure) => unsaved(ui, view, departure),
            Self::SaveFailed { reasons, can_overwrite, then } => save_failed(ui, view, reasons, *can_overwrite, then),
            Self::ExportsFailed { reasons, is_saved, then } => export::failed(ui, view, reasons, *is_saved, then),
            Self::ExportsRefused => export::refused(ui, view),
            Self::Settings(settings) => project_settings(ui, view, settings),
            Self::Failed { title, reason } => {
                ui.heading(*title);
                error(ui, reason);
                close_button(ui)
            }
            Self::Conflicts(stopped) => conflict::show(ui, view, stopped),
            Self::Draft { file, stopped } => safety::draft(ui, view, file, stopped),
            Self::Recover(orphan) => safety::recover(ui, view, orphan),
            Self::Palette(palette) => palette.show(ui, view),
            Self::Shortcuts => shortcuts::show(ui),
            Self::About => {
                ui.heading(concat!("Gasworks ", env!("CARGO_PKG_VERSION")));
                ui.label("A desktop editor and simulator for Gameplay Ability System assets.");
                ui.weak("Set in Inter (SIL Open Font License), with Phosphor icons (MIT).");
                close_button(ui)
            }
        }
    }
}

fn unsaved(ui: &mut Ui, view: &View, departure: &Departure) -> Answer {
    let assets = view.document.unsaved_assets();
    ui.heading("Save your changes?");
    ui.label(if assets.is_empty() {
        "The project's settings have changed.".to_owned()
    } else {
        format!("{} changed: {}.", counted(assets.len(), "asset"), some_of(assets.iter()))
    });
    let answer = buttons(ui, "Save changes", true, Some("Discard"));
    match answer {
        Answer::Accepted => view.ask(Intent::Save { is_forced: false, then: Some(departure.clone()) }),
        Answer::Other => view.ask(Intent::LeaveNow(departure.clone())),
        Answer::Pending | Answer::Cancelled => {}
    }
    answer
}

fn save_failed(ui: &mut Ui, view: &View, reasons: &[String], can_overwrite: bool, then: &Option<Departure>) -> Answer {
    ui.heading("Nothing was saved");
    first_errors(ui, reasons);
    ui.label(
        "Your work is still here. File › Save as… writes it all to another folder, and File › Reload from disk gives it up.",
    );
    let answer = buttons(ui, "Try again", true, can_overwrite.then_some("Overwrite their changes"));
    if matches!(answer, Answer::Accepted | Answer::Other) {
        view.ask(Intent::Save { is_forced: answer == Answer::Other, then: then.clone() });
    }
    answer
}

/// The height of the dialog's heading, buttons and borders.
const SETTINGS_MARGIN: f32 = 150.0;

fn settings_fields(ui: &mut Ui, view: &View, settings: &mut Settings) {
    labelled(ui, "Name", |ui| {
        widgets::named(ui.add(widgets::text_field(&mut settings.name, "", ui.available_width())), "Project name")
    });
    labelled(ui, "Rules", |ui| widgets::named(widgets::choice(ui, &mut settings.rules, &forms::options()), "Rules"));
    ui.weak("The two differ on which of several overrides wins, on clearing a stack without refusing the overflow, and on executions with no period.");
    ui.separator();
    labelled(ui, "Health", |ui| forms::vitals::health(ui, view, &mut settings.vitals.health));
    labelled(ui, "Defeated", |ui| forms::vitals::defeated(ui, view, &mut settings.vitals.defeated));
    ui.weak("The attribute that is hurt, and the tag of an actor that is out of the fight. Health bars, damage totals and new scenarios go by these.");
    if view.has_folders() {
        ui.separator();
        export::list(ui, &mut settings.exports);
    }
    ui.separator();
    renamed::list(ui, view, &mut settings.renamed);
}

fn project_settings(ui: &mut Ui, view: &View, settings: &mut Settings) -> Answer {
    ui.set_width(DIALOG_WIDTH * 1.25);
    ui.heading("Project settings");
    // Long lists must not push the buttons out of a small window.
    let height = ui.ctx().content_rect().height() - SETTINGS_MARGIN;
    let area = egui::ScrollArea::vertical().id_salt("settings").max_height(height).min_scrolled_height(height);
    area.show(ui, |ui| settings_fields(ui, view, settings));
    let is_unreadable = view.project.unreadable.iter().any(|broken| broken.file.as_os_str() == PROJECT_FILE);
    if is_unreadable {
        error(ui, &format!("{PROJECT_FILE} did not load, and has to be mended first."));
    }
    let answer = buttons(ui, "Apply", !is_unreadable, None);
    if answer == Answer::Accepted {
        let settings = settings.clone();
        view.edit("change the project's settings".into(), |project| {
            if let Some(tag) = &settings.vitals.defeated
                && settings.vitals.defeated != project.bundle.vitals.defeated
            {
                project.declare_tag(tag);
            }
            project.set_settings(settings);
        });
    }
    answer
}
