//! Actors, compiled one ancestor at a time so that each error lands where it was written (R1).

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::code::Code;
use super::scope::position;
use super::*;
use crate::asset::*;

#[derive(Debug, Default)]
pub(crate) struct ActorDef {
    /// Its asset, in a game. In a scenario, only one that grows has one, which is made up.
    pub template: Option<HashedName>,
    /// That of its asset, if it is one.
    pub site: Option<SiteId>,
    pub level: Option<Code>,
    pub team: Option<Name>,
    /// Those of its sets, in order.
    pub attributes: Arc<[AttributeId]>,
    pub bases: BTreeMap<AttributeId, Code>,
    pub tags: Vec<TagId>,
    pub effects: Vec<EffectId>,
    pub abilities: Vec<GrantDef>,
    pub rotation: RotationDef,
    pub retarget: Option<RetargetDef>,
    pub movement: Option<MovementDef>,
    pub grows: bool,
    pub position: (f64, f64),
    pub radius: f64,
    pub replication: Replication,
    /// Known only in a scenario.
    pub target: Option<ActorId>,
}

/// What follows the level of an actor that grows (R6).
#[derive(Debug)]
pub(crate) struct GrowthDef {
    pub bases: Vec<(AttributeId, Code)>,
    pub ability_levels: Vec<(AbilityId, Code)>,
}

impl ActorDef {
    /// Whether the attribute starts at its maximum.
    pub fn fills(&self, library: &Library, attribute: AttributeId) -> bool {
        let declared = &library.attributes[attribute];
        declared.starts_full && !declared.meta && !self.bases.contains_key(&attribute)
    }
}

impl Compiler<'_> {
    pub(super) fn actor(&mut self, actor: &Actor) -> ActorDef {
        let mut definition = ActorDef::default();
        for (name, ancestor) in self.ancestors(actor).into_iter().rev() {
            self.within(AssetId::new(Kind::Actor, name.clone()), |this| this.actor_layer(ancestor, &mut definition));
        }
        self.actor_layer(actor, &mut definition);

        let (bundle, mut attributes) = (self.bundle, IndexSet::new());
        let whole = bundle.whole_actor(actor);
        for (name, set) in bundle.sets_of(&whole) {
            attributes.extend(set.attributes.names().map(|name| self.attribute(name)));
            self.reached_sets.insert(AssetId::new(Kind::AttributeSet, name.clone()));
        }
        definition.attributes = attributes.into_iter().collect();
        let Actor { grows, team, position: (x, y), radius, replication, target, .. } = whole;
        definition.grows = grows;
        definition.team = team;
        (definition.position, definition.radius, definition.replication) = ((x.0, y.0), radius.0.max(0.0), replication);
        if self.frame.scope.scenario.is_some() {
            definition.target = self.scenario_actor("target", target.as_ref());
        }
        definition
    }

    /// One that a game or a `Spawn` can make.
    pub(super) fn actor_asset(&mut self, actor: &Actor) {
        for field in [ActorField::Count, ActorField::Spread] {
            if !actor.is_default(field) {
                let message = format!("only a scenario's actor has a `{}`", field.key());
                self.at(field.key(), |this| this.error(DiagnosticCode::Misplaced, message));
            }
        }
        let (mut definition, name) = (self.actor(actor), self.frame.asset.name.clone());
        self.name_template(&mut definition, name.clone());
        definition.site = Some(self.site(None));
        self.library.actors.insert(NameHash::of(&name), definition);
    }

    /// Gives the actor the name by which a world, and a save, finds what it was made from.
    pub(super) fn name_template(&mut self, actor: &mut ActorDef, name: Name) {
        let template = actor.template.insert(HashedName::of(name));
        if actor.grows {
            let bases = actor.bases.iter().filter(|(_, base)| base.reads().any_level());
            let growth = GrowthDef {
                bases: bases.map(|(&attribute, base)| (attribute, base.clone())).collect(),
                ability_levels: actor.abilities.iter().map(|grant| (grant.ability, grant.level.clone())).collect(),
            };
            self.library.growths.insert(template.hash, growth);
        }
    }

    pub(super) fn scenario_actor(&mut self, field: &'static str, name: Option<&Name>) -> Option<ActorId> {
        let actors = &self.frame.scope.scenario.as_ref()?.actors;
        let found = position(actors, name?).map(|index| ActorId::at(index as usize));
        if found.is_none() {
            let (actors, name) = (actors.clone(), name?);
            self.at(field, |this| this.missing_among(DiagnosticCode::MissingActor, "actor", name, &actors));
        }
        found
    }

    fn actor_layer(&mut self, actor: &Actor, definition: &mut ActorDef) {
        let Actor {
            description: _,
            allow: _,
            data: _,
            parent: _,
            overrides: _,
            grows: _,
            team: _,
            replication: _,
            radius: _,
            position: _,
            target: _,
            count: _,
            spread: _,
            level,
            attribute_sets,
            attributes,
            tags,
            effects,
            abilities,
            rotation,
            retarget,
            movement,
        } = actor;
        self.frame.scope.place = Place::Actor;
        if actor.writes(ActorField::Level) {
            definition.level =
                Some(self.placed(Place::ActorLevel, |this| this.at("level", |this| this.starting_value(level))));
        }
        if let Some(names) = attribute_sets {
            self.list("attribute_sets", names, |this, name| this.find::<AttributeSet>(name));
        }
        definition.bases.extend(
            self.map("attributes", attributes, |this, name, base| (this.attribute(name), this.starting_value(base))),
        );
        definition.tags.extend(self.tags("tags", tags));
        definition.effects.extend(self.list("effects", effects, |this, effect| this.effect(effect)));
        let grants = self.list("abilities", abilities, |this, ActorAbility { ability, level, input }| {
            this.grant(ability, level, input.as_ref(), AbilityRemoval::Keep)
        });
        // A later grant of an ability takes the place of the first.
        let held: IndexMap<AbilityId, GrantDef> =
            definition.abilities.drain(..).chain(grants).map(|grant| (grant.ability, grant)).collect();
        definition.abilities.extend(held.into_values());
        if actor.writes(ActorField::Rotation) {
            definition.rotation.rules = self.list("rotation", rotation, |this, RotationRule { ability, when }| {
                RuleDef::new(this.at("ability", |this| this.ability(ability)), this.optional("when", when))
            });
        }
        if actor.writes(ActorField::Retarget) {
            definition.retarget = retarget.as_ref().map(|own| self.at("retarget", |this| this.retarget(own)));
        }
        if actor.writes(ActorField::Movement) {
            definition.movement = movement.as_ref().map(|own| self.at("movement", |this| this.movement(own)));
        }
    }

    fn starting_value(&mut self, formula: &crate::formula::Formula) -> Code {
        let code = self.formula_here(formula);
        if code.reads().any_attribute() {
            let message = "a starting value cannot read attributes; derive it in one of the actor's effects";
            self.error(DiagnosticCode::Misplaced, message.into());
        }
        code
    }
}
