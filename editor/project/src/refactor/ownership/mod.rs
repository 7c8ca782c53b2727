//! Which effects belong to which ability, worked out from who applies them.

mod deleting;
mod duplicating;
mod names;

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;

use crate::edit::action_sites::actions;
use crate::{Folder, Item, Project};
pub use deleting::{Deletion, Kept};
pub use duplicating::Duplication;
pub(crate) use names::carried_names;
use names::cooldown_tags;
pub use names::ending;

/// How one asset comes to depend on all of an effect. Reading it, in a query or a formula, is no such link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    Cost,
    Cooldown,
    Applies,
    Inherits,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OwnEffect {
    pub id: AssetId,
    pub link: Link,
}

#[derive(Debug, Default)]
pub struct Ownership {
    by_ability: HashMap<AssetId, Vec<OwnEffect>>,
    owners: HashMap<AssetId, AssetId>,
}

/// Who leads to an effect. It only ever moves down this list, so spreading it takes linear time.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Nobody,
    /// By its place in the project.
    Ability(usize),
    Shared,
}

/// A scenario only tries an effect out, and has none.
fn links(asset: &Asset) -> Vec<(Link, &EffectName)> {
    let mut found = Vec::new();
    match asset {
        Asset::Scenario(_) => return found,
        Asset::Ability(ability) => {
            found.extend(ability.cost.iter().map(|cost| (Link::Cost, cost)));
            found.extend(ability.cooldown.iter().map(|cooldown| (Link::Cooldown, cooldown)));
        }
        Asset::Effect(effect) => {
            found.extend(effect.parent.iter().map(|parent| (Link::Inherits, parent)));
            found.extend(effect.area.iter().map(|area| (Link::Applies, &area.effect)));
        }
        Asset::Actor(actor) => found.extend(actor.effects.iter().map(|effect| (Link::Applies, effect))),
        _ => {}
    }
    for (_, action) in actions(asset) {
        if let Action::ApplyEffect { effect, .. } = action {
            found.push((Link::Applies, effect));
        }
    }
    found
}

/// The links of a project, by its assets' places.
struct Graph<'a> {
    project: &'a Project,
    links: Vec<Vec<(Link, usize)>>,
    claims: Vec<Claim>,
}

impl<'a> Graph<'a> {
    fn new(project: &'a Project) -> Self {
        let assets = &project.bundle.assets;
        let placed = |(link, name): (Link, &EffectName)| {
            Some((link, assets.position(&AssetId::new(Kind::Effect, name.0.clone()))?))
        };
        let links = assets.values().map(|asset| links(asset).into_iter().filter_map(placed).collect()).collect();
        Self { project, links, claims: vec![Claim::Nobody; assets.len()] }
    }

    fn id(&self, place: usize) -> &'a AssetId {
        self.project.bundle.assets.at(place).0
    }

    /// One that is filed elsewhere under a name of its own, such as `effects/Burn`, is meant for anyone.
    fn may_own(&self, ability: usize, effect: usize) -> bool {
        let is_price = |&(link, to): &(Link, usize)| to == effect && link <= Link::Cooldown;
        let (owner, owned) = (self.id(ability), self.id(effect));
        ending(&owner.name, &owned.name).is_some()
            || self.project.folder(owner) == self.project.folder(owned)
            || self.links[ability].iter().take(2).any(is_price)
    }

    fn spread(&mut self, from: usize, claim: Claim) {
        self.claims[from] = claim;
        let mut pending = vec![from];
        while let Some(from) = pending.pop() {
            for &(_, to) in &self.links[from] {
                let joined = match (self.claims[from], self.claims[to]) {
                    (new, old) if new == old => continue,
                    (Claim::Ability(ability), Claim::Nobody) if self.may_own(ability, to) => Claim::Ability(ability),
                    _ => Claim::Shared,
                };
                if std::mem::replace(&mut self.claims[to], joined) != joined {
                    pending.push(to);
                }
            }
        }
    }

    fn settle(&mut self) {
        let mut is_applied = vec![false; self.links.len()];
        for (from, links) in self.links.iter().enumerate() {
            for &(link, to) in links {
                is_applied[to] |= link != Link::Inherits && to != from;
            }
        }
        for (place, is_applied) in is_applied.into_iter().enumerate() {
            match self.id(place).kind {
                Kind::Ability => self.spread(place, Claim::Ability(place)),
                Kind::Effect if is_applied => {}
                _ => self.spread(place, Claim::Shared),
            }
        }
        // What is left are effects that only apply each other.
        for place in 0..self.links.len() {
            if self.claims[place] == Claim::Nobody {
                self.spread(place, Claim::Shared);
            }
        }
    }

    /// Its cost, its cooldown, and then the rest, nearest first.
    fn own_effects(&self, ability: usize) -> Vec<OwnEffect> {
        let (mut found, mut seen) = (vec![(Link::Applies, ability)], HashSet::new());
        let mut next = 0;
        while let Some(&(_, from)) = found.get(next) {
            for &(link, to) in &self.links[from] {
                if self.claims[to] == Claim::Ability(ability) && seen.insert(to) {
                    found.push((link, to));
                }
            }
            next += 1;
        }
        found[1..].iter().map(|&(link, place)| OwnEffect { id: self.id(place).clone(), link }).collect()
    }
}

impl Ownership {
    pub fn of(project: &Project) -> Self {
        let (mut graph, mut ownership) = (Graph::new(project), Self::default());
        graph.settle();
        for &place in project.bundle.assets.positions(Kind::Ability) {
            let (ability, effects) = (graph.id(place), graph.own_effects(place));
            ownership.owners.extend(effects.iter().map(|own| (own.id.clone(), ability.clone())));
            ownership.by_ability.insert(ability.clone(), effects);
        }
        ownership
    }

    /// Whether two versions of a project have the same, found without looking at what did not change.
    pub fn is_alike(one: &Project, other: &Project) -> bool {
        let (ones, others) = (&one.bundle.assets, &other.bundle.assets);
        one.has_same_ids(other)
            && ones.changes_since(others).ids.iter().all(|id| links(&ones[id]) == links(&others[id]))
    }

    /// None, for an asset that is no ability.
    pub fn effects(&self, ability: &AssetId) -> &[OwnEffect] {
        self.by_ability.get(ability).map_or(&[], Vec::as_slice)
    }

    pub fn owner(&self, effect: &AssetId) -> Option<&AssetId> {
        self.owners.get(effect)
    }

    /// The own effects that `effect` leads to, nearest first.
    pub fn reached_from(&self, project: &Project, effect: &AssetId) -> Vec<AssetId> {
        let (mut found, mut next) = (vec![effect.clone()], 0);
        while let Some(asset) = found.get(next).and_then(|id| project.bundle.assets.get(id)) {
            for (_, name) in links(asset) {
                if let Some((id, _)) = self.owners.get_key_value(&AssetId::new(Kind::Effect, name.0.clone()))
                    && !found.contains(id)
                {
                    found.push(id.clone());
                }
            }
            next += 1;
        }
        found.split_off(1)
    }

    /// Those that move with an ability. One that is filed elsewhere was put there on purpose.
    pub fn beside(&self, project: &Project, ability: &AssetId) -> Vec<AssetId> {
        let all = self.effects(ability).iter().map(|own| &own.id);
        all.filter(|id| project.folder(id) == project.folder(ability)).cloned().collect()
    }
}

impl Project {
    /// Moves an asset, with the own effects that are beside it.
    pub fn move_with_own(&mut self, id: &AssetId, folder: &Folder) {
        for moved in Ownership::of(self).beside(self, id).iter().chain([id]) {
            if let Some(item) = self.item(moved) {
                self.put(Item { folder: folder.clone(), ..item });
            }
        }
    }
}
