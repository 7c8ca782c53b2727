//! An effect's area: an aura or a zone (P11).

use egui::Ui;
use gasworks_core::authoring::*;

use crate::live::Liveness;
use crate::{Field, Form};

impl Form<'_> {
    pub fn area_head(&mut self, ui: &mut Ui, area: &mut Option<EffectArea>, is_open: bool) {
        let Some(area) = area else {
            widgets::subdued(ui, "None");
            return;
        };
        widgets::subdued(ui, "gives");
        self.inline(ui, "effect", "Area's effect", &mut area.effect, Self::reference);
        if !is_open {
            widgets::summary(ui, area_reach(area));
        }
    }

    pub fn area(&mut self, ui: &mut Ui, area: &mut Option<EffectArea>) {
        let Some(EffectArea { effect: _, radius, at, side, tags }) = area else { return };
        let help = "Whoever touches this circle has the effect, and loses it on leaving. A formula is kept up to date.";
        self.with_liveness(Liveness::Live, |form| {
            form.field(ui, Field("radius", "Radius", help), radius, Self::amount)
        });
        self.field(ui, Field("at", "Around", "The centre of the circle."), at, Self::choice);
        self.field(ui, Field("side", "Reaches", "As seen from this effect's source."), side, Self::choice);
        self.requirement(ui, Field("tags", "Their tags", "Only actors whose tags pass this."), tags);
    }
}

/// "to allies within 260 of its holder".
pub fn area_reach(area: &EffectArea) -> String {
    let whom = match area.side {
        Side::Enemies => "enemies",
        Side::Allies => "allies",
        Side::All => "everyone",
    };
    let centre = if area.at == AreaCentre::Holder { "its holder" } else { "the point" };
    format!("to {whom} within {} of {centre}", gasworks_analysis::report::amount(&area.radius))
}
