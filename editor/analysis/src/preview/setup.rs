//! The controls of a quick preview.

use gasworks_core::authoring::*;

use super::StandIn;
use crate::report::{counted, number};
use crate::staging::{DISTANCE, SECOND_SOURCE, SOURCE, TARGET};

/// How an ability's input, or whatever else sets it off, is worked.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::VariantArray)]
pub enum Pressing {
    #[default]
    Once,
    Held,
    Spammed,
}

/// Who takes part. It stays the same from one asset to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Cast {
    /// `None` is a plain actor, with every attribute at its default.
    pub source: Option<ActorName>,
    pub target: Option<ActorName>,
    pub level: f64,
}

impl Default for Cast {
    fn default() -> Self {
        Self { source: None, target: None, level: 1.0 }
    }
}

/// An actor like the target, who only stands by.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bystander {
    /// Of the source.
    pub is_ally: bool,
    /// `None` is what it would start with anyway.
    pub health: Option<f64>,
    pub tags: Vec<Tag>,
    pub walk: Option<WalkOff>,
}

/// A walk towards +y that takes a second, to leave an area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WalkOff {
    pub at: f64,
    pub distance: f64,
}

macro_rules! controls {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {
        /// All that a quick preview runs with.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Setup {
            pub cast: Cast,
            $($(#[$doc])* pub $field: $type,)*
        }

        /// The controls that have been set by hand for one asset. The rest are suggested.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Choices {
            $(pub $field: Option<$type>,)*
        }

        impl Choices {
            /// Puts these choices in place of the suggestions.
            pub fn apply_to(&self, setup: &mut Setup) {
                $(if let Some(chosen) = &self.$field {
                    setup.$field.clone_from(chosen);
                })*
            }

            /// Takes each control that differs between two setups as chosen.
            pub fn adopt(&mut self, shown: &Setup, edited: &Setup) {
                $(if shown.$field != edited.$field {
                    self.$field = Some(edited.$field.clone());
                })*
            }
        }
    };
}

controls! {
    pressing: Pressing,
    /// Seconds for which an ability's input is held.
    hold: f64,
    /// Another input that an ability waits for, such as a confirmation.
    answer: Option<Tag>,
    /// A calculation's inputs, and the asset tags of the effect that runs it.
    inputs: Map<Name, Number>,
    effect_tags: Vec<Tag>,
    /// Of an effect, or presses of a spammed ability.
    applications: u32,
    /// Seconds between applications.
    gap: f64,
    /// Another source applies it too, halfway between the first one's applications.
    second_caster: bool,
    /// An effect is applied to its own source, as an aura is.
    on_source: bool,
    /// The level of every second application, to try one rank against another.
    other_level: Option<f64>,
    set_by_caller: Map<Tag, Number>,
    /// A plain actor starts with these, as a character in Unreal does.
    attribute_effects: Vec<EffectName>,
    /// What placeholder calculations are taken to do.
    stand_ins: Map<CalculationName, StandIn>,
    /// An effect's lasting modifiers count as they do for a reader that meets their tag conditions.
    meets_conditions: bool,
    source_tags: Vec<Tag>,
    source_bases: Map<AttributeName, Number>,
    /// It starts with these, as with its own.
    source_effects: Vec<EffectName>,
    /// Besides its own and the one that is previewed, for that to set off.
    source_abilities: Vec<AbilityName>,
    target_abilities: Vec<AbilityName>,
    target_tags: Vec<Tag>,
    target_bases: Map<AttributeName, Number>,
    /// Applied to the target first.
    target_effects: Vec<EffectName>,
    /// Applied afterwards to an effect's target or an ability's owner, to try a shield or an interruption.
    follow_up: Option<EffectName>,
    /// The follow-up goes the other way, to try lifesteal or a proc.
    deals_follow_up: bool,
    /// Events that every actor hears after each second, for what counts turns.
    turns: Vec<Tag>,
    /// When the bases and tags below come, for what follows them while it lasts.
    later: f64,
    source_later_bases: Map<AttributeName, Number>,
    source_later_tags: Vec<Tag>,
    target_later_bases: Map<AttributeName, Number>,
    target_later_tags: Vec<Tag>,
    bystanders: Vec<Bystander>,
    /// Of the actors that do not stand where they usually do.
    places: Map<Name, (Number, Number)>,
    seconds: f64,
    seed: u32,
}

impl Choices {
    /// Gives the tags, attributes and effects that were chosen their new names.
    pub fn rewrite(&mut self, rewriter: &mut Rewriter) {
        self.answer.rewrite(rewriter);
        self.effect_tags.rewrite(rewriter);
        self.set_by_caller.rewrite(rewriter);
        self.attribute_effects.rewrite(rewriter);
        for (calculation, stand_in) in self.stand_ins.iter_mut().flat_map(|all| all.iter_mut()) {
            calculation.rewrite(rewriter);
            stand_in.rewrite(rewriter);
        }
        self.source_tags.rewrite(rewriter);
        self.source_bases.rewrite(rewriter);
        self.source_effects.rewrite(rewriter);
        self.source_abilities.rewrite(rewriter);
        self.target_abilities.rewrite(rewriter);
        self.target_tags.rewrite(rewriter);
        self.target_bases.rewrite(rewriter);
        self.target_effects.rewrite(rewriter);
        self.follow_up.rewrite(rewriter);
        self.turns.rewrite(rewriter);
        self.source_later_bases.rewrite(rewriter);
        self.source_later_tags.rewrite(rewriter);
        self.target_later_bases.rewrite(rewriter);
        self.target_later_tags.rewrite(rewriter);
        for bystander in self.bystanders.iter_mut().flatten() {
            bystander.tags.rewrite(rewriter);
        }
    }

    pub(super) fn has_later_changes(&self) -> bool {
        let bases = self.source_later_bases.is_some() || self.target_later_bases.is_some();
        bases || self.source_later_tags.is_some() || self.target_later_tags.is_some()
    }
}

impl Setup {
    pub const FOLLOW_UP_TIMES: u32 = 4;
    pub const FOLLOW_UP_GAP: f64 = 1.5;
    pub const TURN_SECONDS: f64 = 1.0;
    /// When things change, where no end says better.
    pub const LATER: f64 = 2.0;

    fn has_later_changes(&self) -> bool {
        let bases = self.source_later_bases.len() + self.target_later_bases.len();
        bases + self.source_later_tags.len() + self.target_later_tags.len() > 0
    }

    /// "enemy", "ally", "enemy 2", in their order.
    pub fn bystander_names(&self) -> Vec<Name> {
        let mut counts = [0, 0];
        let name = |bystander: &Bystander| {
            let (count, noun) = if bystander.is_ally { (&mut counts[0], "ally") } else { (&mut counts[1], "enemy") };
            *count += 1;
            if *count == 1 { noun.into() } else { format!("{noun} {count}").as_str().into() }
        };
        self.bystanders.iter().map(name).collect()
    }

    pub fn place_of(&self, actor: &Name) -> Vector {
        if let Some((x, y)) = self.places.find(actor) {
            return Vector(x.0, y.0);
        }
        match actor.key() {
            SOURCE => Vector::ZERO,
            TARGET => Vector(DISTANCE, 0.0),
            SECOND_SOURCE => Vector(0.0, -DISTANCE),
            _ => {
                let row = self.bystander_names().iter().position(|name| name == actor).unwrap_or(0);
                Vector(DISTANCE * (1 + row / 2) as f64, if row % 2 == 0 { DISTANCE } else { -DISTANCE })
            }
        }
    }

    /// From the source to the target.
    pub fn distance(&self) -> f64 {
        let [source, target] = [SOURCE, TARGET].map(|actor| self.place_of(&actor.into()));
        (target - source).length()
    }

    /// Puts the target this far to the right of the source.
    pub fn set_distance(&mut self, distance: f64) {
        let Vector(x, y) = self.place_of(&SOURCE.into());
        self.places.set(TARGET.into(), (Number(x + distance), Number(y)));
    }

    /// "source's Haste set to 2 at 4 s", so that this is not taken for the subject's doing.
    pub fn later_words(&self) -> Option<String> {
        let mut changes = Vec::new();
        let of_target = (TARGET, &self.target_later_bases, &self.target_later_tags);
        for (actor, bases, tags) in [of_target, (SOURCE, &self.source_later_bases, &self.source_later_tags)] {
            changes.extend(bases.iter().map(|(name, base)| format!("{actor}'s {name} set to {}", number(base.0))));
            changes.extend(tags.iter().map(|tag| format!("{actor} gains {tag}")));
        }
        let mut walkers = self.bystander_names().into_iter().zip(&self.bystanders);
        if changes.is_empty() {
            return walkers.find_map(|(name, it)| Some(format!("{name} walks off at {} s", number(it.walk?.at))));
        }
        let what = if let [only] = &changes[..] { only.clone() } else { counted(changes.len(), "change") };
        Some(format!("{what} at {} s", number(self.later)))
    }

    /// When the effect is first applied: after a moment, if the target has effects to be seen first.
    pub(super) fn start(&self) -> f64 {
        if self.target_effects.is_empty() { 0.0 } else { 0.5 }
    }

    /// How many times the subject is applied or pressed.
    pub(super) fn times(&self, kind: Kind) -> u32 {
        if kind == Kind::Ability && self.pressing != Pressing::Spammed { 1 } else { self.applications }
    }

    /// Seconds from a press to its release.
    pub(super) fn press_length(&self) -> f64 {
        match self.pressing {
            Pressing::Once => 0.1,
            Pressing::Held => self.hold,
            Pressing::Spammed => (self.gap / 2.0).min(0.1),
        }
    }

    /// When the script last does something.
    pub(super) fn last_application(&self, kind: Kind) -> f64 {
        let laps = f64::from(self.times(kind).saturating_sub(1)) + if self.second_caster { 0.5 } else { 0.0 };
        let own = self.gap * laps + if kind == Kind::Ability { self.press_length() } else { 0.0 };
        let follow_up = self.follow_up.as_ref().map_or(0.0, |_| Self::FOLLOW_UP_GAP * f64::from(Self::FOLLOW_UP_TIMES));
        let walks = self.bystanders.iter().filter_map(|bystander| Some(bystander.walk?.at));
        walks.chain(self.has_later_changes().then_some(self.later)).fold(self.start() + own.max(follow_up), f64::max)
    }
}
