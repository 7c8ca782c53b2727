//! The fields of an effect's stacking.

use egui::Ui;
use gasworks_analysis::report::stacking_phrase;
use gasworks_core::authoring::*;
use gasworks_project::edit::turns::duration_unit;

use crate::{Field, Form};

impl Form<'_> {
    pub fn stacking(&mut self, ui: &mut Ui, stacking: &mut Option<Stacking>, lasts: &Duration) {
        let Some(Stacking {
            by,
            limit,
            duration,
            max_duration,
            period,
            expiration,
            scale,
            suppress_cues,
            on_change,
            overflow,
        }) = stacking
        else {
            return;
        };
        self.field(
            ui,
            Field("limit", "Limit", "The most stacks that it can have."),
            limit,
            Self::optional("No limit", 3.0.into(), Self::amount),
        );
        self.field(
            ui,
            Field("by", "Shared as", "Whether applications from different sources add to the same stack."),
            by,
            Self::choice,
        );
        self.field(ui, Field("scale", "Scale with stacks", "Modifiers count once for each stack."), scale, Self::flag);
        self.field(
            ui,
            Field("duration", "Duration on restack", "What another application does to the time that is left."),
            duration,
            Self::choice,
        );
        let help = "After another application, no more than this is left.";
        let (unit, is_whole) = (duration_unit(lasts), matches!(lasts, Duration::Events { .. }));
        let cap = |form: &mut Self, ui: &mut Ui, cap: &mut Formula| form.formula_in(ui, cap, &unit, is_whole);
        self.field(
            ui,
            Field("max_duration", "Longest time left", help),
            max_duration,
            Self::optional("No cap", 10.0.into(), cap),
        );
        self.field(
            ui,
            Field("period", "Ticks on restack", "What another application does to the ticks."),
            period,
            Self::choice,
        );
        // Separate stacks run out one by one (S8). A choice that is left over stays in sight, with its warning.
        if *duration != StackDuration::Separate || *expiration != StackExpiration::default() {
            let field = Field("expiration", "When time runs out", "What happens when the duration ends.");
            self.field(ui, field, expiration, Self::choice);
        }
        self.field(
            ui,
            Field("suppress_cues", "Cue only the first", "Further applications fire no cue."),
            suppress_cues,
            Self::flag,
        );
        let help = "Actions that run when the count changes and the effect stays. “value” is the change.";
        self.placed(Place::StackChange, |form| {
            form.actions(ui, Field("on_change", "On stack change", help), on_change)
        });
        let Overflow { actions, deny, clear } = overflow;
        self.at("overflow", |form| {
            form.actions(
                ui,
                Field(
                    "actions",
                    "On overflow",
                    "Actions that run when it is applied to a stack that is already at its limit.",
                ),
                actions,
            );
            form.field(
                ui,
                Field("deny", "Refuse overflow", "An application past the limit is refused, and refreshes nothing."),
                deny,
                Self::flag,
            );
            form.field(
                ui,
                Field("clear", "Clear on overflow", "An application past the limit removes the whole stack."),
                clear,
                Self::flag,
            );
        });
    }
}

pub fn stacking_summary(stacking: Option<&Stacking>) -> String {
    let Some(stacking) = stacking else { return String::new() };
    let duration = match stacking.duration {
        StackDuration::Refresh => "refreshes the duration",
        StackDuration::Keep => "keeps the duration",
        StackDuration::Extend => "extends the duration",
        StackDuration::Longest => "keeps the later end",
        StackDuration::Separate => "each stack runs out by itself",
    };
    let expiration = match stacking.expiration {
        _ if stacking.duration == StackDuration::Separate => "",
        StackExpiration::ClearAll => "",
        StackExpiration::RemoveOne => ", drops one at a time",
        StackExpiration::Refresh => ", never runs out",
    };
    let overflow = if stacking.overflow == Overflow::default() { "" } else { ", with overflow" };
    format!("{}, {duration}{expiration}{overflow}", stacking_phrase(stacking))
}
