//! What interacts with what in a whole project. Pair by pair that could be millions, so a relation has many objects.

use std::collections::HashMap;

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::requirements::Gate;
use super::{Relation, Relationships};
use crate::refactor::tag_uses::lineage;

const MOST_OBJECTS: usize = 4;

/// `None` with no objects.
fn with_objects<'a>(relation: &Relation, mut objects: impl Iterator<Item = &'a AssetId>) -> Option<Relation> {
    let first: Vec<Referent> = objects.by_ref().take(MOST_OBJECTS).cloned().map(Referent::Asset).collect();
    (!first.is_empty()).then(|| Relation { objects: first, more: objects.count(), ..relation.clone() })
}

/// The abilities that one tag stops or allows alike.
struct Gated<'a> {
    gate: &'a Gate,
    all: Relation,
    /// With only those that the search finds.
    found: Option<Relation>,
}

impl Relationships {
    /// What blocks, cancels, stops, allows, removes or is immune to what. A search keeps the relations in which
    /// it finds the subject or a tag, and narrows the others to the objects that it finds.
    pub fn overview(&self, search: &str) -> Vec<Relation> {
        let search = fold(search.trim());
        let is_found = |name: &Name| name.key().contains(&search);
        let mut relations = Vec::new();
        for rules in [&self.on_abilities, &self.on_effects] {
            let is_named: Vec<bool> = rules.targets.iter().map(|target| is_found(&target.id.name)).collect();
            for rule in &rules.rules {
                let is_wanted = is_found(&rule.agent.name) || rule.tags.iter().any(|tag| is_found(tag));
                for is_sure in [true, false] {
                    let hits = rule.hits().filter(|&(target, sure)| sure == is_sure && (is_wanted || is_named[target]));
                    let relation = Relation { is_sure, through: rule.tags.clone(), ..rule.relation(&rule.agent) };
                    relations.extend(with_objects(&relation, hits.map(|(target, _)| &rules.targets[target].id)));
                }
            }
        }

        let mut by_tag: HashMap<&str, Vec<Gated>> = HashMap::new();
        for gated in self.gated(is_found) {
            relations.extend(if is_found(&gated.gate.tag) { Some(gated.all.clone()) } else { gated.found.clone() });
            by_tag.entry(gated.gate.tag.key()).or_default().push(gated);
        }
        for giver in &self.givers {
            for (place, tag) in giver.tags.iter().enumerate() {
                if giver.tags[..place].iter().any(|earlier| earlier.matches(tag)) {
                    continue;
                }
                let is_wanted = is_found(&giver.id.name) || is_found(tag);
                let gated = lineage(tag).filter_map(|above| by_tag.get(above.key())).flatten();
                for Gated { all, found, .. } in gated.filter(|gated| gated.gate.is_met_by(tag)) {
                    let Some(relation) = (if is_wanted { Some(all) } else { found.as_ref() }) else { continue };
                    relations.push(Relation {
                        subject: Some(Referent::Asset(giver.id.clone())),
                        is_sure: relation.is_sure && place < giver.sure,
                        through: vec![tag.clone()],
                        ..relation.clone()
                    });
                }
            }
        }
        relations.sort_by_cached_key(|relation| (relation.verb, fold(relation.subject_words())));
        relations
    }

    fn gated(&self, is_found: impl Fn(&Name) -> bool) -> Vec<Gated<'_>> {
        let mut alike: IndexMap<_, Vec<&Gate>> = IndexMap::new();
        for gate in &self.gates {
            let is_sure = gate.is_settled_by(std::slice::from_ref(&gate.tag));
            let gates = alike.entry((gate.tag.key(), gate.verb, gate.whose, gate.is_exact, is_sure)).or_default();
            if gates.last().is_none_or(|last| last.ability != gate.ability) {
                gates.push(gate);
            }
        }
        let joined = |gates: &[&Gate]| {
            let first = gates.first()?.with_tag(&gates[0].tag);
            let origin = if gates.len() == 1 { first.origin.clone() } else { None };
            with_objects(&Relation { origin, ..first }, gates.iter().map(|gate| &gate.ability))
        };
        let mut gated = Vec::new();
        for mut gates in alike.into_values() {
            let (gate, all) = (gates[0], joined(&gates));
            gates.retain(|gate| is_found(&gate.ability.name));
            gated.extend(all.map(|all| Gated { gate, all, found: joined(&gates) }));
        }
        gated
    }
}
