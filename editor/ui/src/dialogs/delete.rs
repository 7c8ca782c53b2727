//! Asks before assets are deleted, says what goes with them, and lists the fields that use them.

use egui::Ui;
use gasworks_analysis::report::field_words;
use gasworks_core::authoring::{AssetId, Kind, Severity};
use gasworks_project::Project;
use gasworks_project::refactor::ownership::{Deletion, Kept, Ownership};
use gasworks_project::refactor::usages::{Usage, usages_from_outside};
use intents::{Intent, View};
use widgets::Row;
use widgets::theme::ROW;

use super::controls::{Answer, buttons, some_names, some_of};

const MOST_ROWS: usize = 8;

pub struct DeleteDialog {
    usages: Vec<Usage>,
    warning: String,
    deletion: Deletion,
    with_own: bool,
}

impl DeleteDialog {
    pub fn new(assets: &[AssetId], project: &Project) -> Self {
        Self::with(project, Deletion::new(project, assets, &Ownership::of(project)), true)
    }

    fn with(project: &Project, deletion: Deletion, with_own: bool) -> Self {
        let going = [&deletion.assets[..], if with_own { &deletion.effects } else { &[] }].concat();
        let usages = usages_from_outside(project, &going);
        let mut users: Vec<&AssetId> = usages.iter().map(|usage| &usage.asset).collect();
        users.dedup();
        let users = some_of(users.into_iter());
        let warning = match &deletion.assets[..] {
            [AssetId { kind: Kind::Cue, .. }] => format!("Its tag is used by {users}."),
            [AssetId { kind: Kind::Tags, .. }] => format!("Its tags are used by {users}."),
            all if all.iter().all(|id| matches!(id.kind, Kind::Tags | Kind::Cue)) => {
                format!("Their tags are used by {users}.")
            }
            _ => format!("This will break {users}."),
        };
        Self { usages, warning, deletion, with_own }
    }

    /// "Burn", "3 effects".
    fn subject(&self) -> String {
        match &self.deletion.assets[..] {
            [only] => only.name.to_string(),
            all @ [first, ..] if all.iter().all(|id| id.kind == first.kind) => {
                format!("{} {}", all.len(), gasworks_project::words::plural(first.kind))
            }
            all => format!("{} assets", all.len()),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        ui.heading(format!("Delete {}?", self.subject()));
        let is_one = self.deletion.assets.len() == 1;
        if !is_one {
            ui.label(format!("{}.", some_of(self.deletion.assets.iter())));
        }
        self.own_effects(ui, view);
        let mut visited = None;
        if self.usages.is_empty() {
            ui.label(if is_one { "No other asset names it." } else { "No other asset names them." });
        } else {
            widgets::note(ui, view.palette.severity(Severity::Warning), &self.warning);
            ui.allocate_ui(egui::vec2(ui.available_width(), self.usages.len().min(MOST_ROWS) as f32 * ROW), |ui| {
                widgets::rows(ui, self.usages.len(), None, |ui, index| {
                    let Usage { asset, path, .. } = &self.usages[index];
                    let field = field_words(path);
                    let (name, icon) = (format!("{}: {field}", asset.name), Some(view.palette.kind(asset.kind)));
                    let row = Row { name: Some(&name), detail: &field, icon, ..Row::flat(asset.name.as_str()) };
                    if row.show(ui).is_chosen() {
                        visited = Some(Intent::Reveal(asset.clone(), path.clone()));
                    }
                });
            });
        }
        ui.weak(if !is_one || (self.with_own && !self.deletion.effects.is_empty()) {
            "Their files go at the next save. Undo brings them back."
        } else {
            "Its file goes at the next save. Undo brings it back."
        });
        let answer = buttons(ui, "Delete", true, None);
        if let Some(visit) = visited {
            view.ask(visit);
            return Answer::Cancelled;
        }
        if answer == Answer::Accepted {
            let (assets, with_own) = (self.deletion.assets.clone(), self.with_own);
            // Worked out again, since a file may have changed on the disk while this was open.
            view.edit(format!("delete {}", self.subject()), move |project| {
                let ownership = if with_own { Ownership::of(project) } else { Ownership::default() };
                Deletion::new(project, &assets, &ownership).apply(project);
            });
        }
        answer
    }

    fn own_effects(&mut self, ui: &mut Ui, view: &View) {
        let Deletion { assets, effects, tags, kept } = &self.deletion;
        let (their, them) = if assets.len() == 1 { ("its", "it") } else { ("their", "them") };
        let choice = format!("Delete {their} own effects too");
        let is_toggled = !effects.is_empty() && widgets::checkbox(ui, &mut self.with_own, &choice).changed();
        if self.with_own && !effects.is_empty() {
            let going: Vec<_> = effects.iter().map(|id| &id.name).chain(tags.iter().map(|tag| &tag.0)).collect();
            ui.label(format!("With {them}: {}.", some_names(going.into_iter())));
        }
        for Kept { effect, user } in kept.iter().take(MOST_ROWS) {
            ui.weak(format!("{} stays, since {user} names it.", effect.name));
        }
        if kept.len() > MOST_ROWS {
            ui.weak(format!("So do {} more.", kept.len() - MOST_ROWS));
        }
        if is_toggled {
            *self = Self::with(view.project, self.deletion.clone(), self.with_own);
        }
    }
}
