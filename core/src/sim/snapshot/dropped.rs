//! What a world had, and its new library has no place for.

use std::fmt;

use indexmap::IndexSet;

use super::document::{self as saved, Document, NameRef, SavedName};
use super::restore::hashed;
use crate::ActorHandle;
use crate::library::*;

/// Something that a restore or a swap had to leave out, from [`World::dropped`](crate::World::dropped).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Dropped {
    /// Who had it.
    pub actor: ActorHandle,
    /// What it was.
    pub kind: DroppedKind,
    /// As it was called then. A version 1 save kept no names.
    pub name: Option<String>,
}

/// What sort of thing was [`Dropped`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DroppedKind {
    /// The actor's own asset is gone. It stays, but has no AI and does not grow.
    Template,
    /// An attribute that is gone, with its value.
    Attribute,
    /// A loose tag that is gone.
    Tag,
    /// Entries or delayed applications of an effect that is gone, or is now instant.
    Effect,
    /// An ability that is gone.
    Ability,
    /// Runs, projectiles or kept variables of an ability whose nodes or variables have changed.
    Run,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (noun, why) = match self.kind {
            DroppedKind::Template => ("actor asset", "is gone, so an actor has no AI and does not grow"),
            DroppedKind::Attribute => ("attribute", "is gone, so an actor lost its value"),
            DroppedKind::Tag => ("tag", "is gone, so an actor lost it"),
            DroppedKind::Effect => ("effect", "is gone or is now instant, so an actor lost it"),
            DroppedKind::Ability => ("ability", "is gone, so an actor lost it"),
            DroppedKind::Run => ("ability", "has other nodes or variables, so an actor lost what it had under way"),
        };
        match &self.name {
            Some(name) => write!(f, "{noun} `{name}` {why}"),
            None => write!(f, "an unnamed {noun} {why}"),
        }
    }
}

impl Document {
    /// Each thing once for each actor, in the order of the actors.
    pub fn dropped_by(&self, library: &Library) -> Vec<Dropped> {
        if self.fingerprint == library.catalogue.fingerprint {
            return Vec::new();
        }
        let (keys, names) = (&library.catalogue, self.names.iter().map(hashed).collect::<Vec<_>>());
        let hash = |name: NameRef| names[name as usize].hash;
        let effect = |name| keys.effect(EffectKey(hash(name))).ok();
        let ability = |name| keys.ability(AbilityKey(hash(name))).ok();
        let of_graph = |graph: &saved::Graph| match ability(graph.ability) {
            Some(ability) => (keys.shapes[ability] != graph.shape).then_some((DroppedKind::Run, graph.ability)),
            None => Some((DroppedKind::Ability, graph.ability)),
        };
        let mut found = IndexSet::new();
        for (place, actor) in (0..).zip(&self.actors).filter(|(_, actor)| !actor.is_gone) {
            let mut lose = |kind, name, is_lost: bool| _ = is_lost && found.insert((place, kind, name));
            if let Some(name) = actor.template {
                lose(DroppedKind::Template, name, library.template_of(&Some(names[name as usize].clone())).is_none());
            }
            for &saved::Attribute { name, is_present, .. } in &actor.attributes {
                lose(DroppedKind::Attribute, name, is_present && keys.attribute(AttributeKey(hash(name))).is_err());
            }
            for &saved::Tag { name, loose, .. } in &actor.tags {
                lose(DroppedKind::Tag, name, loose > 0 && keys.tag(TagKey(hash(name))).is_err());
            }
            for &saved::Entry { effect: name, .. } in &actor.entries {
                lose(DroppedKind::Effect, name, effect(name).is_none_or(|effect| library.effects[effect].is_instant));
            }
            for &saved::Grant { ability: name, .. } in &actor.grants {
                lose(DroppedKind::Ability, name, ability(name).is_none());
            }
            let graphs = actor.runs.iter().map(|run| &run.graph).chain(actor.kept_variables.iter().map(|kept| &kept.0));
            found.extend(graphs.filter_map(of_graph).map(|(kind, name)| (place, kind, name)));
        }
        for delayed in self.delayed.iter().filter(|delayed| effect(delayed.effect).is_none()) {
            found.insert((delayed.target, DroppedKind::Effect, delayed.effect));
        }
        for flying in &self.projectiles {
            found.extend(of_graph(&flying.graph).map(|(kind, name)| (flying.spec.source, kind, name)));
        }
        found.sort_by_key(|&(place, ..)| self.actors[place as usize].serial);
        let dropped = |(place, kind, name): (u32, DroppedKind, NameRef)| Dropped {
            actor: ActorHandle { serial: self.actors[place as usize].serial, id: ActorId::at(place as usize) },
            kind,
            name: match &self.names[name as usize] {
                SavedName::Text(name) | SavedName::Folded(name) => Some(name.clone()),
                SavedName::Hash(_) => None,
            },
        };
        found.into_iter().map(dropped).collect()
    }
}
