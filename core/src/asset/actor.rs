use std::collections::{HashMap, HashSet};

use super::*;

inheriting! {
    pub struct Actor, ActorField {
        Description description: String = unset(),
        Allow allow: Vec<Name> = unset(),
        Data data: Map<Name, String> = unset(),
        Parent parent: Option<ActorName> = None,
        Level level: Formula = Formula::ONE,
        Grows grows: bool = false => since 2,
        Team team: Option<Name> = None,
        /// Unset means every set.
        AttributeSets attribute_sets: Option<Vec<AttributeSetName>> = None,
        Attributes attributes: Map<AttributeName, Formula> = unset(),
        Tags tags: Vec<Tag> = unset(),
        Effects effects: Vec<EffectName> = unset(),
        Abilities abilities: Vec<ActorAbility> = unset(),
        Rotation rotation: Vec<RotationRule> = unset(),
        Retarget retarget: Option<Retarget> = None => since 2,
        Movement movement: Option<Movement> = None => since 2,
        Replication replication: Replication = unset(),
        Radius radius: Number = Number(40.0),
        Position position: (Number, Number) = unset(),
        /// Only in a scenario, as is `spread`: how many actors it stands for (R7).
        Count count: Formula = Formula::ONE => since 2,
        Spread spread: Formula = unset() => since 2,
        /// Another actor of the scenario.
        Target target: Option<Name> = None,
    }
}

impl Actor {
    /// This actor with all that it takes from `parent`, which has its own inheritance done (R1).
    #[must_use]
    pub fn inheriting(&self, parent: &Actor) -> Actor {
        let mut whole = self.clone();
        for &field in ActorField::ALL {
            match field {
                ActorField::Parent => {}
                ActorField::Attributes => {
                    let own: HashSet<&str> = self.attributes.names().map(Name::key).collect();
                    let kept = parent.attributes.iter().filter(|(name, _)| !own.contains(name.key()));
                    whole.attributes = kept.chain(self.attributes.iter()).cloned().collect();
                }
                ActorField::Tags => whole.tags = [&parent.tags[..], &self.tags].concat(),
                ActorField::Effects => whole.effects = [&parent.effects[..], &self.effects].concat(),
                ActorField::Abilities => {
                    whole.abilities.clone_from(&parent.abilities);
                    let rows = parent.abilities.iter().enumerate().rev();
                    let mut rows: HashMap<&str, usize> = rows.map(|(row, held)| (held.ability.key(), row)).collect();
                    for own in &self.abilities {
                        let row = *rows.entry(own.ability.key()).or_insert(whole.abilities.len());
                        match whole.abilities.get_mut(row) {
                            Some(held) => held.clone_from(own),
                            None => whole.abilities.push(own.clone()),
                        }
                    }
                }
                _ if self.writes(field) => {}
                _ => whole.take(field, parent),
            }
        }
        whole
    }
}

record! {
    pub struct ActorAbility {
        ability: AbilityName,
        level: Formula = Formula::ONE,
        input: Option<Tag> = None,
    }
}

record! {
    pub struct RotationRule {
        ability: AbilityName,
        when: Option<Formula> = None,
    }
}

record! {
    /// How an actor chooses its target (P9).
    pub struct Retarget {
        side: Side = unset(),
        tags: Requirement = unset(),
        /// The lowest goes first. Unset is the nearest.
        order_by: Option<Formula> = None,
        always: bool = false,
    }
}

record! {
    /// How an actor walks (P10).
    pub struct Movement {
        speed: Formula,
        /// Unset is until the two touch.
        approach: Option<Formula> = None,
        retreat: Formula = unset(),
    }
}

choices! {
    pub enum Replication { Mixed, Full, Minimal }
}
