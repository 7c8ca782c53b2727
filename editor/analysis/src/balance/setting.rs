//! What a question changes in a scenario, and one fight under such changes.

use gasworks_core::authoring::*;
use gasworks_project::free_name;

use super::Knob;
use crate::report::{number, signed};

/// One thing at one value. A role is one of the scenario's actors.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Parameter(Name, f64),
    Number(Knob, f64),
    /// A role with another parent.
    Role(Name, ActorName),
    /// The same, but the role stays on its team, so that two heroes of one team can fight (B3).
    Rival(Name, ActorName),
    /// More starting effects for a role (B1).
    Build(Name, Vec<EffectName>),
    /// Points added to the base of a role's attribute, after its starting effects.
    Bonus(Name, AttributeName, f64),
}

impl Setting {
    pub fn name(&self) -> String {
        match self {
            Self::Parameter(name, _) | Self::Role(name, _) | Self::Rival(name, _) => name.to_string(),
            Self::Number(knob, _) => knob.to_string(),
            Self::Build(role, _) => format!("{role} with"),
            Self::Bonus(role, attribute, _) => format!("{role}.{attribute}"),
        }
    }

    /// Its name as the window has it.
    pub fn words(&self) -> String {
        if let Self::Number(knob, _) = self { knob.words() } else { self.name() }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Parameter(_, value) | Self::Number(_, value) = self { Some(*value) } else { None }
    }

    pub fn value(&self) -> String {
        match self {
            Self::Parameter(_, value) | Self::Number(_, value) => number(*value),
            Self::Role(_, actor) | Self::Rival(_, actor) => actor.to_string(),
            Self::Build(_, effects) => build_words(effects),
            Self::Bonus(_, _, points) => signed(*points),
        }
    }

    /// Those that it brings into the fight, or changes.
    pub fn assets(&self) -> Vec<AssetId> {
        match self {
            Self::Parameter(..) | Self::Bonus(..) => Vec::new(),
            Self::Number(knob, _) => vec![knob.asset.clone()],
            Self::Role(_, actor) | Self::Rival(_, actor) => vec![AssetId::new(Kind::Actor, actor.0.clone())],
            Self::Build(_, effects) => effect_ids(effects),
        }
    }

    pub fn apply(&self, bundle: &mut Bundle, scenario: &Name) {
        match self {
            Self::Number(knob, value) => knob.turn(bundle, *value),
            Self::Parameter(name, value) => {
                restage(bundle, scenario, |staged| staged.parameters.set(name.clone(), Number(*value)))
            }
            Self::Role(role, parent) => recast(bundle, scenario, role, |actor| actor.parent = Some(parent.clone())),
            Self::Rival(role, parent) => {
                let written = bundle.get::<Scenario>(scenario).and_then(|scenario| scenario.actors.find(role));
                let whole = written.map(|actor| bundle.whole_actor(actor)).unwrap_or_default();
                recast(bundle, scenario, role, |actor| {
                    actor.parent = Some(parent.clone());
                    actor.take(ActorField::Team, &whole);
                });
            }
            Self::Build(role, effects) => {
                recast(bundle, scenario, role, |actor| actor.effects.extend_from_slice(effects))
            }
            Self::Bonus(role, attribute, points) => {
                // An effect, since one of the role's own may set the attribute's base.
                let name = free_name("Bonus", |name| bundle.get::<Effect>(name).is_some());
                let modifier =
                    Modifier { attribute: attribute.clone(), magnitude: (*points).into(), ..Modifier::default() };
                let effect = Effect { modifiers: vec![modifier], ..Effect::default() };
                bundle.assets.insert(AssetId::new(Kind::Effect, name.clone()), effect.into());
                recast(bundle, scenario, role, |actor| actor.effects.push(name.into()));
            }
        }
    }
}

pub(super) fn effect_ids(effects: &[EffectName]) -> Vec<AssetId> {
    effects.iter().map(|name| AssetId::new(Kind::Effect, name.0.clone())).collect()
}

/// "Blade + Boots", or "nothing".
pub fn build_words(effects: &[EffectName]) -> String {
    let names: Vec<&str> = effects.iter().map(|effect| effect.as_str()).collect();
    if names.is_empty() { "nothing".into() } else { names.join(" + ") }
}

/// One fight out of a batch or a sweep.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    pub scenario: Name,
    pub seed: u64,
    pub settings: Vec<Setting>,
}

impl Variation {
    pub fn of(&self, bundle: &Bundle) -> Bundle {
        let mut varied = with_settings(bundle, &self.scenario, &self.settings);
        restage(&mut varied, &self.scenario, |scenario| scenario.seed = self.seed);
        varied
    }

    /// Whether all that it names is still there.
    pub fn fits(&self, bundle: &Bundle) -> bool {
        let is_role =
            |role: &Name| bundle.get::<Scenario>(&self.scenario).is_some_and(|it| it.actors.find(role).is_some());
        self.settings.iter().all(|setting| {
            let has_names = match setting {
                Setting::Parameter(..) | Setting::Number(..) => true,
                Setting::Role(role, _) | Setting::Rival(role, _) | Setting::Build(role, _) => is_role(role),
                Setting::Bonus(role, attribute, _) => {
                    is_role(role) && bundle.attributes().any(|(held, _)| held.matches(attribute))
                }
            };
            has_names && setting.assets().iter().all(|id| bundle.assets.contains_key(id))
        })
    }

    /// The assets in which it turns a number.
    pub fn turned_assets(&self) -> impl Iterator<Item = &AssetId> {
        self.settings
            .iter()
            .filter_map(|setting| if let Setting::Number(knob, _) = setting { Some(&knob.asset) } else { None })
    }

    /// The name of something that it varies and that a scenario of its own could not hold.
    pub fn beyond_a_scenario(&self) -> Option<&Name> {
        self.settings.iter().find_map(|setting| match setting {
            Setting::Number(knob, _) => Some(&knob.asset.name),
            Setting::Bonus(_, attribute, _) => Some(&attribute.0),
            _ => None,
        })
    }

    pub fn words(&self) -> String {
        run_words(&self.settings, self.seed, Setting::name)
    }
}

/// "hero_level 7, mage Ogre".
pub fn settings_words(settings: &[Setting], name: fn(&Setting) -> String) -> String {
    settings.iter().map(|setting| format!("{} {}", name(setting), setting.value())).collect::<Vec<_>>().join(", ")
}

/// "hero_level 7, mage Ogre, seed 12".
pub(super) fn run_words(settings: &[Setting], seed: u64, name: fn(&Setting) -> String) -> String {
    if settings.is_empty() {
        format!("seed {seed}")
    } else {
        format!("{}, seed {seed}", settings_words(settings, name))
    }
}

pub(super) fn with_settings(bundle: &Bundle, scenario: &Name, settings: &[Setting]) -> Bundle {
    let mut varied = bundle.clone();
    for setting in settings {
        setting.apply(&mut varied, scenario);
    }
    varied
}

pub(super) fn restage(bundle: &mut Bundle, name: &Name, change: impl FnOnce(&mut Scenario)) {
    if let Some(mut scenario) = bundle.get::<Scenario>(name).cloned() {
        change(&mut scenario);
        bundle.assets.replace(&AssetId::new(Kind::Scenario, name.clone()), scenario.into());
    }
}

fn recast(bundle: &mut Bundle, scenario: &Name, role: &Name, change: impl FnOnce(&mut Actor)) {
    restage(bundle, scenario, |staged| {
        if let Some(place) = staged.actors.position(role) {
            change(&mut staged.actors[place].1);
        }
    });
}
