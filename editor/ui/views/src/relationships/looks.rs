//! How names and verbs look, and what can be done with a name, alike in the diagram and the table.

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::{Kind, Referent, Severity};
use gasworks_project::refactor::relationships::Verb;
use intents::{Intent, View};

pub fn is_missing(view: &View, name: &Referent) -> bool {
    name.asset().is_some_and(|id| !view.project.contains(&id))
}

/// `None` is the project's settings.
pub fn of_name(view: &View, name: Option<&Referent>) -> (&'static str, Color32) {
    let palette = view.palette;
    match name {
        None => (icon::GEAR, palette.label),
        Some(name) if is_missing(view, name) => palette.severity(Severity::Error),
        Some(Referent::Asset(id)) => palette.kind(id.kind),
        Some(Referent::Attribute(name)) => ("●", palette.attribute(name)),
        Some(Referent::Tag(_)) => palette.kind(Kind::Tags),
        Some(Referent::Curve(_)) => palette.kind(Kind::CurveTable),
    }
}

/// "effect Burn", "missing effect Brun".
pub fn in_words(view: &View, name: &Referent) -> String {
    format!("{}{} {}", if is_missing(view, name) { "missing " } else { "" }, name.noun(), name.name())
}

/// What acts on something has a colour, and what only refers to it has none.
pub fn of_verb(view: &View, verb: Verb) -> Color32 {
    let [red, orange, _, green, teal, blue, violet, _] = view.palette.hues;
    match verb {
        Verb::Blocks | Verb::Stops | Verb::RulesOut => red,
        Verb::Cancels | Verb::EndsOn => orange,
        Verb::Allows | Verb::Needs => green,
        Verb::Grants => teal,
        Verb::IsImmuneTo => blue,
        Verb::Removes | Verb::TakesAway => violet,
        _ => view.palette.label,
    }
}

pub fn menu(ui: &mut Ui, view: &View, name: &Referent) {
    if widgets::explained_item(ui, &format!("Centre on {}", name.name()), "Shift+F12", false).clicked() {
        view.ask(Intent::Usages(name.clone()));
    }
    if let Some(id) = name.asset().filter(|id| view.project.contains(id))
        && ui.button(format!("Open {}", id.name)).clicked()
    {
        view.ask(Intent::Open(id));
    }
    if !is_missing(view, name) && widgets::explained_item(ui, "Rename…", "F2", false).clicked() {
        view.ask(Intent::Rename { what: name.clone(), to: None });
    }
}
