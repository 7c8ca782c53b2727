//! What several lints need to know of a project, worked out once.

mod effects;
mod estimate;
mod parts;
mod pools;
mod tag_tests;

use std::collections::{HashMap, HashSet};
use std::iter::successors;
use std::sync::Arc;

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::{Warning, warning};
use crate::Project;
pub use effects::*;
pub use estimate::*;
pub use parts::*;
pub use tag_tests::*;

/// Its maps go by the keys of names, and of tags after their redirects.
pub struct Survey<'p> {
    pub project: &'p Project,
    pub bundle: &'p Bundle,
    pub references: IndexMap<&'p AssetId, Vec<Reference>>,
    /// The text of every formula that is not a plain number.
    pub formulas: Vec<(&'p AssetId, FieldPath, Arc<str>)>,
    /// Without those whose ancestry is broken, which is an error.
    pub effects: IndexMap<&'p str, WholeEffect<'p>>,
    pub attributes: HashMap<&'p str, &'p Attribute>,
    /// Every action as it is written.
    pub actions: Vec<(&'p AssetId, FieldPath, &'p Action)>,
    pub redirects: Redirects,
    /// The attributes that are spent and refilled, such as health.
    pub pools: HashSet<String>,
    /// Each tag that an actor can have, ancestors included.
    pub granters: HashMap<String, Granters<'p>>,
}

#[derive(PartialEq)]
pub enum Granters<'p> {
    Only(&'p AssetId),
    Several,
}

impl<'p> Survey<'p> {
    pub fn of(project: &'p Project) -> Self {
        let bundle = &project.bundle;
        let (mut references, mut formulas) = (IndexMap::new(), Vec::new());
        for (id, asset) in &bundle.assets {
            let walked = asset.walked();
            references.insert(id, walked.found);
            formulas.extend(walked.formulas.into_iter().map(|(path, text)| (id, path, text)));
        }
        let placed = |(id, asset)| actions(asset).into_iter().map(move |(path, action)| (id, path, action));
        let mut survey = Self {
            project,
            bundle,
            effects: WholeEffect::all(bundle, &references),
            references,
            formulas,
            attributes: bundle.attributes().map(|(name, attribute)| (name.key(), attribute)).collect(),
            actions: bundle.assets.iter().flat_map(placed).collect(),
            redirects: Redirects::of(bundle),
            pools: HashSet::new(),
            granters: HashMap::new(),
        };
        (survey.pools, survey.granters) = (survey.find_pools(), survey.find_granters());
        survey
    }

    pub fn all<T: AssetType>(&self) -> impl Iterator<Item = (&'p AssetId, &'p T)> + use<'p, T> {
        self.bundle.assets.iter().filter_map(|(id, asset)| Some((id, T::of(asset)?)))
    }

    pub fn all_references(&self) -> impl Iterator<Item = (&'p AssetId, &Reference)> {
        self.references.iter().flat_map(|(id, references)| references.iter().map(move |reference| (*id, reference)))
    }

    /// A file that did not load may hold whatever seems to be missing.
    pub fn is_partial(&self) -> bool {
        !self.project.unreadable.is_empty()
    }

    /// What the tag stands for (G5).
    pub fn tag(&self, tag: &Tag) -> Tag {
        self.redirects.resolve(tag).unwrap_or_else(|| tag.clone())
    }

    pub fn is_meta(&self, attribute: &AttributeName) -> bool {
        self.attributes.get(attribute.key()).is_some_and(|attribute| attribute.meta)
    }

    /// The effects that abilities name as their cost.
    pub fn costs(&self) -> impl Iterator<Item = &WholeEffect<'p>> {
        self.all::<Ability>().filter_map(|(_, ability)| self.effects.get(ability.cost.as_ref()?.key()))
    }

    /// Every way in which an actor gets a tag (G2).
    fn find_granters(&self) -> HashMap<String, Granters<'p>> {
        let mut granters = HashMap::new();
        let mut grant = |id: &'p AssetId, tag: &Tag| {
            for key in lineage(&self.tag(tag)) {
                match granters.get_mut(key) {
                    None => _ = granters.insert(key.to_owned(), Granters::Only(id)),
                    Some(known) if *known != Granters::Only(id) => *known = Granters::Several,
                    Some(_) => {}
                }
            }
        };
        for (id, asset) in &self.bundle.assets {
            let tags: Vec<&Tag> = match asset {
                Asset::Effect(own) => match self.effects.get(id.name.key()) {
                    Some(whole) => whole.granted_tags.iter().filter(|_| whole.is_lasting()).collect(),
                    None => own.granted_tags.iter().collect(),
                },
                Asset::Ability(ability) => {
                    let windows = ability.nodes.iter().flat_map(|(_, node)| match node {
                        Node::Montage { windows, .. } => &windows[..],
                        _ => &[],
                    });
                    ability.owned_tags.iter().chain(windows.map(|window| &window.tag)).collect()
                }
                Asset::Actor(actor) => actor.tags.iter().collect(),
                Asset::Scenario(scenario) => scenario.actors.iter().flat_map(|(_, actor)| &actor.tags).collect(),
                _ => Vec::new(),
            };
            tags.into_iter().for_each(|tag| grant(id, tag));
        }
        for (_, _, action) in &self.actions {
            if let Action::AddTag { tag, .. } = action {
                // A loose tag is not the effect's own, even if the effect adds it.
                granters.extend(lineage(&self.tag(tag)).map(|key| (key.to_owned(), Granters::Several)));
            }
        }
        granters
    }
}

/// The keys of a tag and of its ancestors.
pub fn lineage(tag: &Tag) -> impl Iterator<Item = &str> {
    successors(Some(tag.key()), |key| key.rsplit_once('.').map(|(parent, _)| parent)).take(MAX_CHAIN)
}
