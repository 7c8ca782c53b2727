//! The command palette: one search over commands, assets, attributes and tags.

use std::sync::Arc;

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use intents::{Command, Intent, View};
use widgets::Row;
use widgets::theme::{DIALOG_WIDTH, ROW};

use super::controls::Answer;

const MOST_FOUND: usize = 200;

#[derive(Clone)]
enum Target {
    Command(Command),
    Asset(AssetId),
    Field(AssetId, FieldPath),
    Tag(Tag),
}

struct Entry {
    text: String,
    detail: String,
    icon: (&'static str, Color32),
    target: Target,
}

#[derive(Default)]
pub struct Palette {
    search: String,
    highlighted: usize,
    /// Nothing else can change while it is open, so both are worked out once.
    entries: Vec<Arc<Entry>>,
    found: Vec<Arc<Entry>>,
}

fn entries(ui: &Ui, view: &View) -> Vec<Arc<Entry>> {
    let (palette, project) = (view.palette, view.project);
    let commands =
        Command::all().filter(|command| *command != Command::Palette && view.is_enabled(*command)).map(|command| {
            Entry {
                text: command.label(),
                detail: command.keys(ui.ctx()).unwrap_or_default(),
                icon: (icon::CARET_RIGHT, palette.label),
                target: Target::Command(command),
            }
        });
    let assets = project.ids().map(|id| Entry {
        text: id.name.to_string(),
        detail: id.kind.noun().into(),
        icon: palette.kind(id.kind),
        target: Target::Asset(id.clone()),
    });
    let attributes = project.bundle.all::<AttributeSet>().flat_map(|(set, held)| {
        held.attributes.names().map(|name| Entry {
            text: name.to_string(),
            detail: "attribute".into(),
            icon: ("●", palette.attribute(name)),
            target: Target::Field(
                AssetId::new(Kind::AttributeSet, set.clone()),
                FieldPath::of("attributes").join(name),
            ),
        })
    });
    let tags = project.declared_tags().map(|(tag, ..)| Entry {
        text: tag.to_string(),
        detail: "tag".into(),
        icon: palette.kind(Kind::Tags),
        target: Target::Tag(tag.clone()),
    });
    // An Enter too many should not start another project.
    let mut commands: Vec<_> = commands.collect();
    commands.sort_by_key(|entry| !matches!(entry.target, Target::Command(Command::New(_))));
    commands.into_iter().chain(assets).chain(attributes).chain(tags).map(Arc::new).collect()
}

impl Palette {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        let mut must_scroll = widgets::arrow_through(ui, &mut self.highlighted, self.found.len());
        let field = widgets::search_field(
            ui,
            &mut self.search,
            "Search assets, tags and commands",
            DIALOG_WIDTH,
            egui::Id::new("palette"),
        );
        if self.entries.is_empty() || field.changed() {
            if self.entries.is_empty() {
                self.entries = entries(ui, view);
            }
            self.found = widgets::fuzzy(&self.search, self.entries.iter().cloned(), |entry| &entry.text);
            self.found.truncate(MOST_FOUND);
            (self.highlighted, must_scroll) = (0, true);
        }
        let mut chosen = widgets::is_entered(&field).then_some(self.highlighted);
        if !field.has_focus() {
            field.request_focus();
        }
        ui.allocate_ui(egui::vec2(DIALOG_WIDTH, 12.5 * ROW), |ui| {
            if self.found.is_empty() {
                widgets::subdued(ui, "Nothing matches.");
            }
            widgets::rows(ui, self.found.len(), must_scroll.then_some(self.highlighted), |ui, index| {
                let Entry { text, detail, icon, .. } = &*self.found[index];
                let row = Row {
                    icon: Some(*icon),
                    marks: vec![(detail, view.palette.label)],
                    is_selected: index == self.highlighted,
                    ..Row::flat(text)
                };
                chosen = chosen.or(row.show(ui).is_chosen().then_some(index));
            });
        });
        let Some(entry) = chosen.and_then(|index| self.found.get(index)) else { return Answer::Pending };
        view.ask(match entry.target.clone() {
            Target::Command(command) => Intent::Command(command),
            Target::Asset(id) => Intent::Open(id),
            Target::Field(id, path) => Intent::Reveal(id, path),
            Target::Tag(tag) => Intent::Usages(Referent::Tag(tag)),
        });
        Answer::Accepted
    }
}
