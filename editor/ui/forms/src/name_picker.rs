//! A searchable list of names that only picks: it goes nowhere, and renames nothing.

use egui::Response;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::Name;
use widgets::{Pickable, Picking, Row};

pub struct NamePicker<'a> {
    pub current: Option<&'a Name>,
    /// Each name with its detail.
    pub known: &'a dyn Fn() -> Vec<(Name, String)>,
    /// What having none is called, if that is a choice.
    pub unset: Option<&'a str>,
    /// What a new one is, if the search can name one.
    pub noun_if_new: &'a dyn Fn(&Name) -> Option<&'static str>,
}

struct Offer {
    name: Option<Name>,
    text: String,
    detail: String,
    icon: Option<(&'static str, egui::Color32)>,
    is_current: bool,
}

impl Pickable for Offer {
    fn row(&self) -> Row<'_> {
        Row { detail: &self.detail, icon: self.icon, is_selected: self.is_current, ..Row::flat(&self.text) }
    }

    fn key(&self) -> String {
        String::new()
    }
}

impl NamePicker<'_> {
    /// Opens under `button`. `Some(None)` is the choice of `unset`.
    pub fn show(&self, button: &Response, hint: &str, palette: &widgets::theme::Palette) -> Option<Option<Name>> {
        let command = |name, text, glyph| Offer {
            name,
            text,
            detail: String::new(),
            icon: Some((glyph, palette.label)),
            is_current: false,
        };
        let list = |picking: &Picking| {
            let (search, known) = (Name::from(picking.search.trim()), (self.known)());
            let is_new = !search.is_empty() && !known.iter().any(|(name, _)| name.matches(&search));
            let mut offers = Vec::new();
            if let Some(unset) = self.unset.filter(|_| search.is_empty() && self.current.is_some()) {
                offers.push(command(None, unset.to_owned(), icon::X));
            }
            for (name, detail) in widgets::fuzzy(search.as_str(), known, |(name, _)| name.as_str()) {
                let is_current = self.current.is_some_and(|current| current.matches(&name));
                offers.push(Offer { text: name.to_string(), name: Some(name), detail, icon: None, is_current });
            }
            if is_new && let Some(noun) = (self.noun_if_new)(&search) {
                offers.push(command(Some(search.clone()), format!("Create {noun} “{search}”"), icon::PLUS));
            }
            offers
        };
        let picked = widgets::picker(button, hint, list)?;
        // Or the Enter that picked would also accept a dialog round it.
        button.ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
        Some(picked.name)
    }
}
