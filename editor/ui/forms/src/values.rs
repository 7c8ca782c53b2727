//! Editors for plain values.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Pressing;
use gasworks_core::authoring::*;
use strum::VariantArray;
use widgets::theme::{ROW, palette};

use crate::{Field, Form};

pub const DESCRIPTION: Field =
    Field("description", "Description", "What this is for, in your own words. Players do not see it.");
pub const DATA: Field =
    Field("data", "Game data", "Text that the game can look up by name. The simulator does not read it.");
pub const ALLOW: Field = Field("allow", "Silenced warnings", "Warnings that this asset is meant to have.");

/// An enum as designers know it: each choice with its name and what it means.
pub trait Choice: Copy + PartialEq + VariantArray + 'static {
    fn texts(self) -> (&'static str, &'static str);
}

macro_rules! choices {
    ($($type:ident { $($variant:ident $name:literal $help:literal,)* })*) => {$(
        impl Choice for $type {
            fn texts(self) -> (&'static str, &'static str) {
                match self { $(Self::$variant => ($name, $help),)* }
            }
        }
    )*};
}

choices! {
    Op {
        Add "Add" "Before any multiplier",
        MultiplyAdditive "Multiply" "Two ×1.5 make ×2",
        DivideAdditive "Divide" "Two ÷2 make ÷3",
        MultiplyCompound "Compound" "Two ×1.5 make ×2.25",
        AddFinal "Add last" "After every multiplier",
        Override "Override" "Replaces the value",
    }
    Role {
        Source "Source" "Whoever applied it, or the ability's owner",
        Target "Target" "Whoever it is on",
        Other "Other" "The event's other actor",
    }
    OnUninhibit {
        NeverReset "Keep the schedule" "Ticks fall where they would have",
        ResetPeriod "Restart the period" "Waits a whole period",
        ExecuteAndResetPeriod "Tick and restart" "Ticks at once",
    }
    StackBy {
        Target "One stack" "All sources add to the same stack",
        Source "One per source" "Each source has its own limit",
    }
    StackDuration {
        Refresh "Refresh" "Starts again",
        Keep "Keep" "Ends when it would have",
        Extend "Extend" "Adds to what is left",
        Longest "Keep the longest" "A short one never cuts a long one",
        Separate "Each its own" "Every stack runs out by itself",
    }
    Weaker {
        Wait "Waits" "Inhibited, until the stronger ends",
        Refuse "Is refused" "And any other replaces the rest",
    }
    Recharge {
        Together "Together" "Each use has a cooldown of its own",
        InTurn "In turn" "One charge comes back, then the next",
    }
    StackPeriod {
        Keep "Keep" "Ticks fall where they would have",
        Reset "Restart" "Counts from this application",
    }
    StackExpiration {
        ClearAll "Lose all stacks" "The effect ends",
        RemoveOne "Lose one stack" "The duration restarts",
        Refresh "Start again" "It never runs out",
    }
    AbilityRemoval {
        CancelImmediately "Cancel it" "Stops at once",
        RemoveOnEnd "Let it finish" "Starts no more",
        Keep "Keep it" "Stays granted",
    }
    RemovalOrder {
        Oldest "Oldest first" "",
        Newest "Newest first" "",
        Soonest "Soonest to end" "",
    }
    OnMaxChange {
        Clamp "Clamp" "50 of 100 becomes 50 of 200",
        KeepRatio "Keep the ratio" "50 of 100 becomes 100 of 200",
        KeepMissing "Keep what is missing" "50 of 100 becomes 150 of 200",
    }
    Replication {
        Mixed "Mixed" "Effects go to its own client",
        Full "Full" "Effects go to every client",
        Minimal "Minimal" "Effects go to no client",
    }
    Pressing {
        Once "Once" "A tap",
        Held "Held" "Pressed, and released later",
        Spammed "Spammed" "Tapped again and again",
    }
    Edge {
        Press "Press" "",
        Release "Release" "At once if it is not held",
    }
    Side {
        Enemies "Enemies" "All who are not on its team",
        Allies "Allies" "Its team, and its owner",
        All "Everyone" "",
    }
    Anchor {
        Source "Source" "Where the source stands",
        Target "Target" "Where the target stands now",
        Other "Other" "Where the event's other actor stands",
        Point "The point" "Where it was aimed, whoever has moved since",
    }
    AreaCentre {
        Holder "Its holder" "An aura, which goes along",
        Point "The point" "A zone, which stays where it was aimed",
    }
    LaunchFrom {
        Source "Its owner" "Flies toward the target",
        Target "The target" "Flies on from there, as a shard does",
    }
    Instancing {
        PerActor "Per actor" "One run at a time; variables are kept",
        PerExecution "Per execution" "Many runs, each with fresh variables",
        NonInstanced "Not instanced" "Many runs, and no variables",
    }
    NetPolicy {
        LocalPredicted "Local predicted" "Starts on the client at once",
        LocalOnly "Local only" "Runs on the client alone",
        ServerInitiated "Server initiated" "The server starts it for both",
        ServerOnly "Server only" "Runs on the server alone",
    }
    CueKind {
        Burst "Burst" "Plays once",
        Looping "Looping" "Plays while its effect is on",
    }
    Rules {
        Standard "Standard" "As the GAS tutorials describe",
        Unreal "Unreal" "As the engine does it",
    }
}

pub fn options<T: Choice>() -> Vec<(T, &'static str, &'static str)> {
    T::VARIANTS.iter().map(|variant| (*variant, variant.texts().0, variant.texts().1)).collect()
}

impl Form<'_> {
    pub fn choice<T: Choice>(&mut self, ui: &mut Ui, value: &mut T) {
        self.named(widgets::choice(ui, value, &options()));
    }

    pub fn role(&mut self, ui: &mut Ui, role: &mut Role) {
        let mut offered = options();
        offered.retain(|(offered, ..)| self.place.has_role(*offered) || offered == role);
        self.named(widgets::choice(ui, role, &offered));
    }

    pub fn anchor(&mut self, ui: &mut Ui, anchor: &mut Anchor) {
        let mut offered = options::<Anchor>();
        offered
            .retain(|(offered, ..)| offered.role().is_none_or(|role| self.place.has_role(role)) || offered == anchor);
        self.named(widgets::choice(ui, anchor, &offered));
    }

    /// A place or a direction on the stage.
    pub fn vector(&mut self, ui: &mut Ui, (x, y): &mut (Number, Number)) {
        let label = self.label.clone();
        for (axis, value) in [("x", x), ("y", y)] {
            widgets::subdued(ui, axis);
            self.label = format!("{label} {axis}");
            self.number(ui, value);
        }
        self.label = label;
    }

    /// A checkbox that says what being on means.
    pub fn switch(meaning: &str) -> impl FnOnce(&mut Self, &mut Ui, &mut bool) {
        move |form, ui, is_on| _ = form.named(widgets::checkbox(ui, is_on, meaning))
    }

    pub fn flag(&mut self, ui: &mut Ui, value: &mut bool) {
        self.named(widgets::checkbox(ui, value, ""));
    }

    pub fn float(&mut self, ui: &mut Ui, value: &mut f64) {
        self.sweepable(&self.named(widgets::number_field(ui, value, false).response), None);
    }

    pub fn number(&mut self, ui: &mut Ui, value: &mut Number) {
        self.float(ui, &mut value.0);
    }

    /// Holds an edit within `range`, and leaves alone a value that is already outside it.
    pub fn whole(&mut self, ui: &mut Ui, value: f64, range: std::ops::RangeInclusive<f64>) -> f64 {
        let mut edited = value;
        self.named(widgets::number_field(ui, &mut edited, true).response);
        if edited == value { value } else { edited.clamp(*range.start(), *range.end()) }
    }

    pub fn count(&mut self, ui: &mut Ui, value: &mut u32) {
        *value = self.whole(ui, (*value).into(), 0.0..=u32::MAX.into()) as u32;
    }

    pub fn text(&mut self, ui: &mut Ui, text: &mut String) {
        self.named(ui.add(widgets::text_field(text, "", ui.available_size_before_wrap().x.min(320.0))));
    }

    pub fn paragraph(&mut self, ui: &mut Ui, text: &mut String) {
        self.named(widgets::paragraph_field(ui, text, ""));
    }

    /// A name that is unset while it is empty.
    pub fn optional_name(&mut self, ui: &mut Ui, name: &mut Option<Name>) {
        let mut text = name.as_ref().map(Name::to_string).unwrap_or_default();
        if self.named(ui.add(widgets::text_field(&mut text, "None", 180.0))).changed() {
            *name = (!text.is_empty()).then(|| text.as_str().into());
        }
    }

    /// The editor of a value that shows as `unset` until a click sets it to `first`.
    pub fn optional<T>(
        unset: &str,
        first: T,
        edit: impl FnOnce(&mut Self, &mut Ui, &mut T),
    ) -> impl FnOnce(&mut Self, &mut Ui, &mut Option<T>) {
        move |form, ui, value| match value {
            Some(set) => {
                form.reserving(ROW + 6.0, |form| edit(form, ui, set));
                if widgets::icon_button(ui, icon::X, &format!("{unset} instead")).clicked() {
                    *value = None;
                }
            }
            None => {
                if form
                    .named(widgets::quiet_button(ui, icon::PENCIL_SIMPLE, unset))
                    .on_hover_text("Click to set it")
                    .clicked()
                {
                    *value = Some(first);
                }
            }
        }
    }

    pub fn game_data(&mut self, ui: &mut Ui, data: &mut Map<Name, String>) {
        self.named_rows(ui, data, "entry", |_| None, Self::paragraph);
    }

    pub fn allowed_warnings(&mut self, ui: &mut Ui, allow: &mut Vec<Name>) {
        allow.retain(|code| !widgets::chip(ui, code.as_str(), palette(ui).warning).is_removed);
        widgets::menu(&widgets::icon_button(ui, icon::PLUS, "Silence a warning"), |ui| {
            for code in DiagnosticCode::VARIANTS.iter().filter(|code| code.severity() == Severity::Warning) {
                let name = Name::from(<&str>::from(code));
                if ui.add_enabled(!allow.contains(&name), egui::Button::new(name.as_str())).clicked() {
                    allow.push(name);
                }
            }
        });
    }
}
