//! The Projectile node: what it does on a hit, and its fans, piercing and bounces (P5, P13).

use egui::Ui;
use gasworks_core::authoring::*;

use crate::node::{SIDE, TAGS};
use crate::{Field, Form};

/// The degrees of a new fan.
const FIRST_SPREAD: f64 = 30.0;

impl Form<'_> {
    /// Every field is named here, so that a new one does not compile until it is shown.
    pub fn projectile_details(&mut self, ui: &mut Ui, node: &mut Node) {
        let Node::Projectile {
            speed: _,
            range: _,
            radius,
            count,
            spread,
            overlap,
            pierce,
            bounces,
            homing,
            from,
            side,
            tags,
            actions,
            then: _,
        } = node
        else {
            return;
        };
        let help = "Their target is the actor that it hits. If it pierces or bounces, “index” counts its hits from 0.";
        self.actions(ui, Field("actions", "On a hit", help), actions);
        self.field(ui, Field("radius", "Radius", "How large it is."), radius, Self::amount);

        let was_single = *count == Formula::ONE;
        self.field(ui, Field("count", "Count", "How many fly at once, as a fan."), count, Self::amount);
        if was_single && *count != Formula::ONE && *spread == Formula::default() {
            *spread = FIRST_SPREAD.into();
        }
        if *count != Formula::ONE || *spread != Formula::default() || !*overlap {
            let field = Field("spread", "Spread", "The degrees from the first to the last. 360 makes a ring.");
            self.field(ui, field, spread, |form, ui, spread| form.formula_in(ui, spread, "°", true));
            let help = "Off, they pass through an actor that another of the fan has hit.";
            self.field(ui, Field("overlap", "Overlap", help), overlap, Self::switch("Several can hit one"));
        }
        self.field(ui, Field("pierce", "Pierces", "How many actors it flies on through."), pierce, Self::amount);
        let help = "How many times it turns to the nearest other actor after a hit, with its whole range again.";
        self.field(ui, Field("bounces", "Bounces", help), bounces, Self::amount);
        let help = "It follows its target, and touches nobody else.";
        self.field(ui, Field("homing", "Homing", help), homing, Self::flag);
        self.field(ui, Field("from", "Starts at", "Where it is launched."), from, Self::choice);
        self.field(ui, SIDE, side, Self::choice);
        self.requirement(ui, TAGS, tags);
    }
}
