//! A length of time, with the switch that makes it follow its formula while it runs (L1).

use egui::{Button, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::edit::live::{inside_live, made_live};
use gasworks_project::edit::ranks::is_plain;
use widgets::theme::{ROW, palette};

use crate::Form;

/// When the formula that is being drawn is evaluated.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Liveness {
    #[default]
    Once,
    /// Once, but `live(…)` may stand round it.
    OnRequest,
    /// Whenever what it reads changes, so it cannot read the time or draw (V4).
    Live,
}

impl Form<'_> {
    pub fn with_liveness(&mut self, liveness: Liveness, edit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.liveness, liveness);
        edit(self);
        self.liveness = outer;
    }

    pub fn live_seconds(&mut self, ui: &mut Ui, formula: &mut Formula) {
        self.length(ui, formula, "s");
    }

    pub fn live_rate(&mut self, ui: &mut Ui, formula: &mut Formula) {
        self.length(ui, formula, "");
    }

    fn length(&mut self, ui: &mut Ui, formula: &mut Formula, unit: &str) {
        let inside = inside_live(formula);
        // Someone who types the brackets keeps them until the field is left.
        let unwrapped = inside.clone().filter(|_| !self.is_being_typed(ui, formula));
        self.reserving(3.0 * ROW, |form| match unwrapped {
            Some((inner, start)) => {
                let mut edited = inner.clone();
                form.text_start = start;
                form.with_liveness(Liveness::Live, |form| form.formula_in(ui, &mut edited, unit, false));
                form.text_start = 0;
                if edited != inner {
                    *formula = made_live(&edited);
                }
            }
            None => form.with_liveness(Liveness::OnRequest, |form| form.formula_in(ui, formula, unit, false)),
        });
        let (switch, help) = if inside.is_some() {
            let text = if self.is_on_node { icon::BROADCAST.to_owned() } else { format!("{} live", icon::BROADCAST) };
            let on = Button::selectable(true, text).wrap_mode(egui::TextWrapMode::Extend);
            (ui.add(on), "It follows its formula while it runs. Click to work it out only when it starts.")
        } else {
            let off = widgets::glyph_button(ui, icon::BROADCAST, palette(ui).label);
            (off, "Make it live: it then follows its formula while it runs, as when haste changes.")
        };
        if widgets::named(switch, &format!("{} is live", self.label)).on_hover_text(help).clicked() {
            self.did(format!("make {} {}", self.label, if inside.is_some() { "fixed" } else { "live" }));
            *formula = inside_live(formula).map_or_else(|| made_live(formula), |(inner, _)| inner);
        }
        if !self.is_on_node && inside.is_some_and(|(inner, _)| is_plain(&inner)) {
            let example = if self.place.is_in_effect() { "source" } else { "self" };
            widgets::subdued(ui, format!("follows nothing yet: type a formula, such as 2 / {example}.Haste"));
        }
    }
}
