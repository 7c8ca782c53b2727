//! Where a name is used: a list by asset and field, and for an asset a graph too.

mod graph;

use std::sync::Arc;

use egui::{Align, Button, Id, Layout, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{counted, field_words};
use gasworks_core::authoring::*;
use gasworks_project::Project;
use gasworks_project::refactor::usages::{Usage, usages, usages_in_settings};
use intents::{Command, Intent, Tab, Tool, View, selection};
use widgets::{Row, theme};

/// A name in one version of the project.
#[derive(Clone)]
struct Subject(Arc<Project>, Referent);

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

enum Line {
    Asset(AssetId),
    Field(usize),
    Setting(FieldPath),
}

struct Found {
    usages: Vec<Usage>,
    lines: Vec<Line>,
    summary: String,
}

impl Found {
    fn new(project: &Project, what: &Referent) -> Self {
        let (usages, mut lines) = (usages(project, what), Vec::new());
        for (index, usage) in usages.iter().enumerate() {
            lines.extend(
                (index == 0 || usages[index - 1].asset != usage.asset).then(|| Line::Asset(usage.asset.clone())),
            );
            lines.push(Line::Field(index));
        }
        let mut users: Vec<_> =
            usages.iter().filter(|usage| !usage.is_declaration()).map(|usage| &usage.asset).collect();
        let uses = users.len();
        users.dedup();
        let settings = usages_in_settings(project, what);
        let is_in_settings = !settings.is_empty();
        lines.extend(settings.into_iter().map(Line::Setting));
        let summary = match uses {
            0 if is_in_settings => format!("{}, used in the project's settings", what.noun()),
            0 => format!("{}, not used", what.noun()),
            _ => format!("{}, {} in {}", what.noun(), counted(uses, "use"), counted(users.len(), "asset")),
        };
        Self { usages, lines, summary }
    }
}

pub fn show(ui: &mut Ui, view: &View) {
    let exists = |what: &&Referent| !matches!(what, Referent::Asset(id) if !view.project.contains(id));
    selection::note(ui.ctx(), &Tab::Tool(Tool::Relationships), view.usages.filter(exists).cloned());
    let Some(what) = view.usages else {
        let advice = "Choose Find usages on an asset, or on any name in a form.";
        return widgets::empty_state(ui, icon::LIST_MAGNIFYING_GLASS, "Nothing is looked for yet", advice, |_| {});
    };
    let subject = Subject(view.document.project().clone(), what.clone());
    let found = widgets::memoised(ui.ctx(), Id::new("usages"), subject.clone(), || Found::new(view.project, what));
    widgets::remembering(ui, Id::new("usages as a graph"), |ui, is_graph: &mut bool| {
        heading(ui, view, what, &found.summary, is_graph);
        match what {
            Referent::Asset(centre) if *is_graph => graph::show(ui, view, subject, centre, &found.usages, is_graph),
            _ => list(ui, view, what, &found),
        }
    });
}

fn heading(ui: &mut Ui, view: &View, what: &Referent, summary: &str, is_graph: &mut bool) {
    let (glyph, hue) = match what {
        Referent::Asset(id) => view.palette.kind(id.kind),
        Referent::Attribute(name) => ("●", view.palette.attribute(name)),
        Referent::Tag(_) => view.palette.kind(Kind::Tags),
        Referent::Curve(_) => view.palette.kind(Kind::CurveTable),
    };
    widgets::padded(ui, |ui| {
        let line = egui::vec2(ui.available_width(), theme::ROW);
        ui.allocate_ui_with_layout(line, Layout::right_to_left(Align::Center), |ui| {
            if matches!(what, Referent::Asset(_)) {
                for (face, name) in [(true, "Graph"), (false, "List")] {
                    if ui.add(Button::selectable(*is_graph == face, name)).clicked() {
                        *is_graph = face;
                    }
                }
            }
            if widgets::quiet_button(ui, icon::PENCIL_SIMPLE, "Rename…").clicked() {
                view.ask(Intent::Rename { what: what.clone(), to: None });
            }
            widgets::title(ui, (glyph, hue), what.name().as_str(), summary);
        });
    });
    ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - theme::GAP, (1.0, view.palette.line));
}

fn list(ui: &mut Ui, view: &View, what: &Referent, Found { usages, lines, .. }: &Found) {
    if lines.is_empty() {
        let advice = "No other asset names it, though your game's code may.";
        return widgets::empty_state(ui, icon::LIST_MAGNIFYING_GLASS, "No usages", advice, |_| {});
    }
    let show_line = |ui: &mut Ui, line: usize| match &lines[line] {
        Line::Asset(id) => {
            let (name, icon) = (format!("Open {} {}", id.kind.noun(), id.name), Some(view.palette.kind(id.kind)));
            let row = Row { name: Some(&name), detail: id.kind.noun(), icon, ..Row::flat(id.name.as_str()) };
            if row.show(ui).is_chosen() {
                view.ask(Intent::Open(id.clone()));
            }
        }
        Line::Setting(path) => {
            let (field, icon) = (field_words(path), Some((icon::GEAR, view.palette.label)));
            if (Row { detail: &field, icon, ..Row::flat("Project settings") }).show(ui).is_chosen() {
                view.run(Command::ProjectSettings);
            }
        }
        Line::Field(index) => {
            let usage @ Usage { asset, path, name: written } = &usages[*index];
            let (field, is_declaration) = (field_words(path), usage.is_declaration());
            let detail = match (is_declaration, written.matches(what)) {
                (true, _) => "declared here",
                (false, true) => "",
                (false, false) => written.name().as_str(),
            };
            let name = format!("{}: {field}", asset.name);
            let row = Row { name: Some(&name), detail, depth: 1, is_dim: is_declaration, ..Row::new(&field) };
            if row.show(ui).is_chosen() {
                view.ask(Intent::Reveal(asset.clone(), path.clone()));
            }
        }
    };
    egui::Frame::NONE
        .inner_margin(egui::Margin::symmetric(6, 0))
        .show(ui, |ui| widgets::rows(ui, lines.len(), None, show_line));
}
