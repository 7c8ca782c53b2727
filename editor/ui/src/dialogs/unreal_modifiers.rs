//! Modifiers that are pasted from Unreal's details panel, and what a copy for it could not take.

use std::sync::Arc;

use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{capitalised, change_phrase, counted};
use gasworks_core::authoring::*;
use gasworks_exchange::modifiers::{Copied, Pasted, paste};
use gasworks_project::Project;
use intents::View;
use widgets::theme::{DIALOG_WIDTH, ROW};

use super::controls::{Answer, buttons, close_button, error};
use super::import::note_lines;

pub struct PasteDialog {
    effect: Name,
    text: String,
    /// With the project that it starts from.
    read: Option<(Arc<Project>, Result<Pasted, String>)>,
    takes_focus: bool,
}

/// A dialog offers only the height that it had in the last frame, so this asks for more.
fn scrolling(ui: &mut Ui, name: &str, rows: f32, contents: impl FnOnce(&mut Ui)) {
    let area = egui::ScrollArea::vertical().id_salt(name).auto_shrink([false, true]);
    area.max_height(rows * ROW).min_scrolled_height(rows * ROW).show(ui, contents);
}

impl PasteDialog {
    pub fn new(effect: Name, text: String) -> Self {
        Self { effect, takes_focus: text.is_empty(), text, read: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        ui.set_width(DIALOG_WIDTH * 1.25);
        ui.heading("Paste modifiers from Unreal");
        ui.weak("In Unreal's details panel, right-click Modifiers, or one of them, and choose Copy.");
        let id = Id::new("modifiers from Unreal");
        scrolling(ui, "text", 3.0, |ui| {
            let field = egui::TextEdit::multiline(&mut self.text).id(id).hint_text("Paste here").return_key(None);
            let field = field.font(egui::TextStyle::Small).desired_rows(3).desired_width(f32::INFINITY);
            if widgets::named(ui.add(field), "Copied modifiers").changed() {
                self.read = None;
            }
        });
        if !ui.is_sizing_pass() && std::mem::take(&mut self.takes_focus) {
            widgets::focus_text(ui.ctx(), id, 0..0);
        }

        let project = view.document.project();
        self.read.take_if(|(from, _)| !Arc::ptr_eq(from, project));
        let (_, read) = self.read.get_or_insert_with(|| (project.clone(), paste(project, &self.text)));
        match read {
            Ok(pasted) => scrolling(ui, "result", 10.0, |ui| {
                for Modifier { attribute, op, magnitude, .. } in &pasted.modifiers {
                    let phrase = capitalised(&change_phrase(&pasted.project.bundle, attribute, *op, magnitude));
                    widgets::note(ui, (icon::CHECK, view.palette.text), &phrase);
                }
                note_lines(ui, &pasted.notes);
            }),
            Err(flaw) if !self.text.trim().is_empty() => error(ui, &format!("{}.", capitalised(&widgets::prose(flaw)))),
            Err(_) => {}
        }

        let held = project.bundle.get(&self.effect).map(|effect| project.bundle.whole_effect(effect).modifiers);
        let count = read.as_ref().map_or(0, |pasted| pasted.modifiers.len());
        let can_replace = count > 0 && held.as_ref().is_some_and(|held| !held.is_empty());
        let answer = buttons(ui, "Add", count > 0 && held.is_some(), can_replace.then_some("Replace the others"));
        if let (Answer::Accepted | Answer::Other, Some(held)) = (answer, held)
            && let Some((_, Ok(Pasted { modifiers, project: mut changed, .. }))) = self.read.take()
        {
            let modifiers = if answer == Answer::Other { modifiers } else { [held, modifiers].concat() };
            changed.update(self.effect.clone(), |effect: &mut Effect| effect.modifiers = modifiers);
            view.edit(format!("paste {} in {}", counted(count, "modifier"), self.effect), |project| *project = changed);
        }
        answer
    }
}

pub(super) fn copied(ui: &mut Ui, copied: &Copied) -> Answer {
    ui.set_width(DIALOG_WIDTH * 1.25);
    if copied.count == 0 {
        ui.heading("Nothing was copied");
    } else {
        ui.heading(format!("Copied {} for Unreal", counted(copied.count, "modifier")));
        ui.weak("In Unreal's details panel, right-click Modifiers and choose Paste.");
    }
    scrolling(ui, "notes", 12.0, |ui| note_lines(ui, &copied.notes));
    close_button(ui)
}
