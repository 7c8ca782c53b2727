//! The controls of an effect's quick preview, and the scenario that they stand for.

use gasworks_core::authoring::*;

pub(super) const SCENARIO_NAME: &str = "Quick preview";
pub(super) const SOURCE: &str = "source";
pub(super) const SECOND_SOURCE: &str = "second caster";
pub(super) const TARGET: &str = "target";
/// The script step before this one gives the target its effects.
pub(super) const APPLYING_STEP: usize = 1;

/// Who takes part. It stays the same from one effect to the next.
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

macro_rules! controls {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {
        /// All that a quick preview runs with.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Setup {
            pub cast: Cast,
            $($(#[$doc])* pub $field: $type,)*
        }

        /// The controls that have been set by hand for one effect. The rest are suggested.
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
    applications: u32,
    /// Seconds between applications.
    gap: f64,
    /// Another source applies it too, halfway between the first one's applications.
    second_caster: bool,
    set_by_caller: Map<Tag, Number>,
    source_tags: Vec<Tag>,
    source_bases: Map<AttributeName, Number>,
    target_tags: Vec<Tag>,
    target_bases: Map<AttributeName, Number>,
    /// Applied to the target first.
    target_effects: Vec<EffectName>,
    /// Applied to the target afterwards, to try a shield or an immunity.
    follow_up: Option<EffectName>,
    seconds: f64,
    seed: u32,
}

impl Setup {
    pub const FOLLOW_UP_TIMES: u32 = 4;
    pub const FOLLOW_UP_GAP: f64 = 1.5;

    /// When the effect is first applied: after a moment, if the target has effects to be seen first.
    fn start(&self) -> f64 {
        if self.target_effects.is_empty() { 0.0 } else { 0.5 }
    }

    /// When the last thing is applied.
    pub(super) fn last_application(&self) -> f64 {
        let own =
            self.gap * (f64::from(self.applications.saturating_sub(1)) + if self.second_caster { 0.5 } else { 0.0 });
        self.start()
            + own.max(self.follow_up.as_ref().map_or(0.0, |_| Self::FOLLOW_UP_GAP * f64::from(Self::FOLLOW_UP_TIMES)))
    }

    pub fn scenario(&self, effect: &Name) -> Scenario {
        fn constants<K: Clone>(values: &Map<K, Number>) -> Map<K, Formula> {
            values.iter().map(|(name, value)| (name.clone(), value.0.into())).collect()
        }

        let Cast { source, target, level } = &self.cast;
        let mut source = Actor {
            parent: source.clone(),
            tags: self.source_tags.clone(),
            attributes: constants(&self.source_bases),
            ..Actor::default()
        };
        source.take(ActorField::Level, &Actor { level: (*level).into(), ..Actor::default() });
        let target = Actor {
            parent: target.clone(),
            tags: self.target_tags.clone(),
            attributes: constants(&self.target_bases),
            ..Actor::default()
        };
        let second = self.second_caster.then(|| (SECOND_SOURCE, source.clone()));
        let actors = [(TARGET, target), (SOURCE, source)].into_iter().chain(second).map(|(name, mut actor)| {
            // Only the effect is on show: nobody picks a fight of their own.
            actor.take(ActorField::Rotation, &Actor::default());
            actor.take(ActorField::Target, &Actor::default());
            (name.into(), actor)
        });

        let step = |source: &str, at: f64, every: f64, times: u32, effects: &[EffectName]| ScriptStep {
            at: at.into(),
            every: Some(every.max(0.001).into()),
            times: Some(f64::from(times).into()),
            source: Some(source.into()),
            target: Some(TARGET.into()),
            r#do: effects
                .iter()
                .map(|effect| Action::apply(effect.clone(), None, constants(&self.set_by_caller)))
                .collect(),
        };
        let effect = [EffectName(effect.clone())];
        let mut script = vec![
            step(SOURCE, 0.0, 1.0, 1, &self.target_effects),
            step(SOURCE, self.start(), self.gap, self.applications, &effect),
        ];
        script.extend(
            self.second_caster
                .then(|| step(SECOND_SOURCE, self.start() + self.gap / 2.0, self.gap, self.applications, &effect)),
        );
        script.push(step(
            SOURCE,
            self.start() + Self::FOLLOW_UP_GAP,
            Self::FOLLOW_UP_GAP,
            Self::FOLLOW_UP_TIMES,
            self.follow_up.as_slice(),
        ));
        Scenario {
            duration: Number(self.seconds),
            seed: self.seed.into(),
            actors: actors.collect(),
            script,
            ..Scenario::default()
        }
    }
}
