//! Imports, files that are dropped on the window, and modifiers to and from Unreal.

use std::path::{Path, PathBuf};

use egui::{Context, Event};
use gasworks_analysis::playtest::is_playtest;
use gasworks_analysis::report::{capitalised, counted};
use gasworks_core::authoring::{AssetId, Kind};
use gasworks_exchange::import::Imported;
use gasworks_exchange::modifiers;
use gasworks_project::PROJECT_FILE;
use gasworks_project::edit::sheet_links::Link;
use intents::{Departure, Face, Intent, Tool};

use super::App;
use crate::dialogs::{Dialog, ImportDialog, PasteDialog};

/// Whether it is a project or a bundle, which is opened and not imported.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let is_json_bundle = || gasworks_project::read_text(path).is_ok_and(|text| text.trim_start().starts_with('{'));
    path.join(PROJECT_FILE).is_file() || name.ends_with(".ron") || name.ends_with(".json") && is_json_bundle()
}

impl App {
    /// Takes what was dropped on the window, or pasted where no field took it.
    pub(super) fn take_deliveries(&mut self, ctx: &Context) {
        let dropped: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        match &dropped[..] {
            [] => {}
            _ if self.dialog.as_ref().is_some_and(|open| !matches!(open, Dialog::Import(_) | Dialog::Path(_))) => {
                self.warn(ctx, "Close the dialog, and drop that again".into())
            }
            all if all.iter().all(|file| is_playtest(file)) => {
                for file in all {
                    self.open_playtest(file);
                }
            }
            [only] if is_ours(only) => self.carry_out(ctx, Intent::Leave(Departure::Open(only.clone()))),
            _ => self.import(ctx, dropped),
        }

        let is_free = self.dialog.is_none() && !ctx.text_edit_focused() && self.dock.tool_in_front().is_none();
        let effect =
            self.dock.active().filter(|id| is_free && id.kind == Kind::Effect && self.dock.face(id) == Face::Form);
        let pasted = |event: &Event| match event {
            Event::Paste(text) if modifiers::looks_like_modifiers(text) => Some(text.clone()),
            _ => None,
        };
        if let Some((effect, text)) = effect.zip(ctx.input(|input| input.events.iter().find_map(pasted))) {
            self.dialog = Some(Dialog::PasteModifiers(PasteDialog::new(effect.name.clone(), text)));
            ctx.request_repaint();
        }
    }

    /// What is dropped on the report joins it.
    pub(super) fn import(&mut self, ctx: &Context, mut paths: Vec<PathBuf>) {
        if let Some(Dialog::Import(open)) = &self.dialog {
            paths.splice(..0, open.paths().iter().cloned());
        } else if let Some(missing) = paths.iter().find(|path| !path.exists()) {
            return self.fail("Nothing was imported", &format!("there is no file or folder {}", missing.display()));
        }
        self.places.imported = paths.first().cloned();
        let earlier = if let Some(Dialog::Import(open)) = self.dialog.take() { Some(open) } else { None };
        let dialog = ImportDialog::new(ctx, paths, earlier);
        if self.simulating.is_patient {
            dialog.wait();
        }
        self.dialog = Some(Dialog::Import(Box::new(dialog)));
        ctx.request_repaint();
    }

    pub(super) fn show_sheet(&mut self, ctx: &Context, link: &Link) {
        self.import(ctx, vec![link.file(self.document.link_folder().as_deref())]);
        if let Some(Dialog::Import(dialog)) = &mut self.dialog {
            dialog.start_at(link.sheet());
        }
    }

    pub(super) fn take_import(&mut self, ctx: &Context, imported: Imported) {
        let changed = imported.project.changed_since(self.document.project());
        let new = || imported.arrivals().map(|(id, _)| id).filter(|id| changed.contains(id));
        let first = new().find(|id| id.kind == Kind::Effect).or_else(|| new().next()).cloned();
        let (label, notice) =
            (format!("import {}", counted(changed.len(), "asset")), capitalised(&widgets::prose(&imported.summary())));
        let leaves_much_to_do = imported.to_do.len() > 1;
        self.document.step(&label, |project| *project = imported.project);
        if leaves_much_to_do {
            self.dock.open_tool(Tool::ToDo);
        } else if let Some(id) = first {
            self.carry_out(ctx, Intent::Look(id));
        }
        self.notify(ctx, notice);
    }

    pub(super) fn copy_modifiers(&mut self, ctx: &Context, id: &AssetId) {
        let bundle = &self.document.project().bundle;
        let Some(effect) = bundle.get(&id.name).map(|effect| bundle.whole_effect(effect)) else { return };
        let copied = modifiers::copy(bundle, &effect.modifiers);
        if copied.count > 0 {
            ctx.copy_text(copied.text.clone());
        }
        if copied.notes.is_empty() {
            self.notify(ctx, format!("Copied {} for Unreal", counted(copied.count, "modifier")));
        } else {
            self.dialog = Some(Dialog::CopiedModifiers(copied));
        }
    }
}
