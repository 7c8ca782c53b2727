//! Asks before an asset is deleted, and lists the fields that use it.

use egui::Ui;
use gasworks_analysis::report::field_words;
use gasworks_core::authoring::{AssetId, Kind, Referent, Severity};
use gasworks_project::Project;
use gasworks_project::refactor::usages::{Usage, usages};
use intents::{Intent, View};
use widgets::Row;
use widgets::theme::ROW;

use super::controls::{Answer, buttons, some_of};

const MOST_ROWS: usize = 8;

pub struct DeleteDialog {
    asset: AssetId,
    usages: Vec<Usage>,
    warning: String,
}

impl DeleteDialog {
    pub fn new(asset: AssetId, project: &Project) -> Self {
        let usages = usages(project, &Referent::Asset(asset.clone()));
        let mut users: Vec<&AssetId> = usages.iter().map(|usage| &usage.asset).collect();
        users.dedup();
        let users = some_of(users.into_iter());
        let warning = match asset.kind {
            Kind::Tags => format!("Its tags are used by {users}."),
            Kind::Cue => format!("Its tag is used by {users}."),
            _ => format!("This will break {users}."),
        };
        Self { asset, usages, warning }
    }

    pub(super) fn show(&self, ui: &mut Ui, view: &View) -> Answer {
        ui.heading(format!("Delete {}?", self.asset.name));
        let mut visited = None;
        if self.usages.is_empty() {
            ui.label("No other asset names it.");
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
        ui.weak("Its file goes at the next save. Undo brings it back.");
        let answer = buttons(ui, "Delete", true, None);
        if let Some(visit) = visited {
            view.ask(visit);
            return Answer::Cancelled;
        }
        if answer == Answer::Accepted {
            let asset = self.asset.clone();
            view.edit(format!("delete {}", asset.name), move |project| {
                project.drop_draft(&asset);
                project.remove(&asset);
            });
        }
        answer
    }
}
