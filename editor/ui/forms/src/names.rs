//! What can be done to any name in a form: finding its usages, and renaming it everywhere.

use egui::{Rect, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::{Name, Referent};
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::refactor::usages::usages;
use intents::Intent;
use widgets::theme::ROW;

use crate::Form;
use crate::form::at_the_right;

#[derive(Clone, Copy)]
pub enum Refactoring {
    FindUsages,
    Rename,
}

impl Refactoring {
    pub const ALL: [Self; 2] = [Self::FindUsages, Self::Rename];

    pub fn label(self) -> &'static str {
        match self {
            Self::FindUsages => "Find usages",
            Self::Rename => "Rename…",
        }
    }

    pub fn icon(self) -> &'static str {
        match self {
            Self::FindUsages => icon::LIST_MAGNIFYING_GLASS,
            Self::Rename => icon::PENCIL_SIMPLE,
        }
    }

    pub fn of(self, what: Referent) -> Intent {
        match self {
            Self::FindUsages => Intent::Usages(what),
            Self::Rename => Intent::Rename { what, to: None },
        }
    }
}

impl Form<'_> {
    pub fn name_items(&self, ui: &mut Ui, what: &Referent) {
        for refactoring in Refactoring::ALL {
            if ui.button(refactoring.label()).clicked() {
                self.view.ask(refactoring.of(what.clone()));
            }
        }
    }

    /// Stands before the cross, in the room that a row reserved.
    pub fn name_menu(&self, ui: &mut Ui, room: Rect, what: Referent) {
        at_the_right(ui, room.with_max_x(room.right() - ROW), |ui| {
            let button = widgets::icon_button(ui, icon::DOTS_THREE, &format!("Find or rename {}", what.name()));
            widgets::menu(&button, |ui| self.name_items(ui, &what));
        });
    }

    /// Has a name that was typed over renamed everywhere. If it is nowhere but in its own row, this
    /// says no, and leaves the change to the form: a new row can then declare a name that is in use.
    pub fn renames_uses(&mut self, what: Referent, to: &Name) -> bool {
        let is_elsewhere = usages(self.view.project, &what)
            .iter()
            .any(|usage| !(usage.is_declaration() && usage.asset == self.asset && usage.name.matches(&what)));
        if is_elsewhere {
            self.renaming = Some(Renaming::new(what, to.clone()));
        }
        is_elsewhere
    }
}
