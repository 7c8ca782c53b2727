//! The pickers for a project's vitals, which its settings dialog shows.

use egui::Ui;
use gasworks_core::authoring::*;
use intents::View;

use crate::name_picker::NamePicker;
use crate::reference::Sort;

pub fn health(ui: &mut Ui, view: &View, health: &mut Option<AttributeName>) {
    let known = || {
        let stored = view.project.bundle.attributes().filter(|(_, attribute)| !attribute.meta);
        stored.map(|(name, attribute)| (name.0.clone(), attribute.description.clone())).collect()
    };
    let picker = NamePicker { current: health.as_deref(), known: &known, unset: Some("None"), noun_if_new: &|_| None };
    if let Some(picked) =
        picker.show(&button(ui, view, Sort::Attribute, picker.current, "Health attribute"), "Search", view.palette)
    {
        *health = picked.map(Into::into);
    }
}

/// A new tag is for the caller to declare.
pub fn defeated(ui: &mut Ui, view: &View, defeated: &mut Option<Tag>) {
    let known =
        || Sort::Tag.known(view.project).into_iter().map(|(name, comment)| (name, comment.to_owned())).collect();
    let noun_if_new = |name: &Name| Tag(name.clone()).flaw().is_none().then_some("tag");
    let picker =
        NamePicker { current: defeated.as_deref(), known: &known, unset: Some("None"), noun_if_new: &noun_if_new };
    let button = button(ui, view, Sort::Tag, picker.current, "Defeated tag");
    if let Some(picked) = picker.show(&button, "Search, or name a new one", view.palette) {
        *defeated = picked.map(Into::into);
    }
}

fn button(ui: &mut Ui, view: &View, sort: Sort, name: Option<&Name>, label: &str) -> egui::Response {
    let text = match name {
        Some(name) => {
            let (glyph, color) = sort.icon(view.palette, name);
            widgets::spans([(glyph, Some(color)), (" ", None), (&widgets::shortened(name.as_str(), 28), None)])
        }
        None => widgets::spans([("None", Some(view.palette.label))]),
    };
    widgets::named(widgets::drop_down(ui, text, 0.0), label)
}
