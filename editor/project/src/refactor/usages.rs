//! Where a name is used, and which assets an asset depends on.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use gasworks_core::authoring::*;
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::Project;
use crate::edit::script::summon_aimed_at;

#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    pub asset: AssetId,
    pub path: FieldPath,
    /// As it is written there, which may be a descendant of a tag, or a part of an asset.
    pub name: Referent,
}

impl Usage {
    /// Whether it is the row of a tag file or an attribute set that brings the name into being.
    pub fn is_declaration(&self) -> bool {
        match (self.asset.kind, &self.path.0[..]) {
            (Kind::Tags, [Segment::Field(field), _]) => *field == "tags",
            (Kind::AttributeSet, [Segment::Field(field), _]) => *field == "attributes",
            _ => false,
        }
    }
}

/// In the project's order. Those of a tag take in its descendants and the tags redirected to them.
/// Those of an asset take in its curves, attributes or tags, and leave out its own fields.
pub fn usages(project: &Project, what: &Referent) -> Vec<Usage> {
    match what {
        Referent::Asset(id) => usages_from_outside(project, std::slice::from_ref(id)),
        _ => matching(project, counts_as(project, what)),
    }
}

/// The same for several assets, leaving out the uses that they make of each other.
pub fn usages_from_outside(project: &Project, assets: &[AssetId]) -> Vec<Usage> {
    let (owners, assets) = (Owners::new(&project.bundle), HashSet::<&AssetId>::from_iter(assets));
    let mut found = matching(project, |name| owners.of(name).iter().any(|owner| assets.contains(owner)));
    found.retain(|usage| !assets.contains(&usage.asset) && !usage.is_declaration());
    found
}

/// The same among the project's settings.
pub fn usages_in_settings(project: &Project, what: &Referent) -> Vec<FieldPath> {
    let is_wanted = counts_as(project, what);
    let found = project.bundle.vitals.references().into_iter().filter(|reference| is_wanted(&reference.to));
    found.map(|reference| in_vitals(reference.path)).collect()
}

pub(crate) fn in_vitals(path: FieldPath) -> FieldPath {
    FieldPath([&[Segment::Field("vitals")], &path.0[..]].concat())
}

/// Tells whether a name is a use of `what`.
fn counts_as<'a>(project: &'a Project, what: &'a Referent) -> Box<dyn Fn(&Referent) -> bool + Sync + 'a> {
    match what {
        Referent::Asset(id) => {
            let owners = Owners::new(&project.bundle);
            Box::new(move |name| owners.of(name).contains(id))
        }
        Referent::Tag(tag) => {
            let redirects = Redirects::of(&project.bundle);
            let means_it = move |used: &Tag| {
                used.is_under(tag) || redirects.resolve(used).is_some_and(|meant| meant.is_under(tag))
            };
            Box::new(move |name| matches!(name, Referent::Tag(used) if means_it(used)))
        }
        Referent::Attribute(_) | Referent::Curve(_) => Box::new(move |name| name.matches(what)),
    }
}

/// Each name that an asset writes, with the summons that its script aims at.
pub(super) fn references(asset: &Asset) -> Vec<(FieldPath, Referent)> {
    let mut found: Vec<_> = asset.references().into_iter().map(|Reference { path, to, .. }| (path, to)).collect();
    let Some(scenario) = Scenario::of(asset) else { return found };
    for (row, step) in scenario.script.iter().enumerate() {
        if let Some(summon) = summon_aimed_at(scenario, step) {
            let path = FieldPath::of("script").join(row).join("target");
            found.push((path, Referent::Asset(AssetId::new(Kind::Actor, summon))));
        }
    }
    found
}

fn matching(project: &Project, is_wanted: impl Fn(&Referent) -> bool + Sync) -> Vec<Usage> {
    let within = |(id, asset): (&AssetId, &Asset)| {
        let mut found: Vec<Usage> = Vec::new();
        for (path, to) in references(asset).into_iter().filter(|(_, to)| is_wanted(to)) {
            // A formula that has a name twice is one place.
            if !found.iter().rev().take_while(|usage| usage.path == path).any(|usage| usage.name.matches(&to)) {
                found.push(Usage { asset: id.clone(), path, name: to });
            }
        }
        found
    };
    Vec::from_iter(&project.bundle.assets).into_par_iter().flat_map_iter(within).collect()
}

/// The other assets that this one uses, each with the fields that do. Some may be missing.
pub fn dependencies(project: &Project, id: &AssetId) -> IndexMap<AssetId, Vec<FieldPath>> {
    dependencies_among(&Owners::new(&project.bundle), project, id)
}

/// Those of every asset.
pub fn all_dependencies(project: &Project) -> impl Iterator<Item = (&AssetId, IndexMap<AssetId, Vec<FieldPath>>)> {
    let owners = Owners::new(&project.bundle);
    project.ids().map(move |id| (id, dependencies_among(&owners, project, id)))
}

fn dependencies_among(owners: &Owners, project: &Project, id: &AssetId) -> IndexMap<AssetId, Vec<FieldPath>> {
    let mut used = IndexMap::<_, Vec<_>>::new();
    for (path, to) in project.bundle.assets.get(id).map(references).unwrap_or_default() {
        let usage = Usage { asset: id.clone(), path, name: to };
        for owner in owners.of(&usage.name).into_iter().filter(|owner| owner != id && !usage.is_declaration()) {
            let fields = used.entry(owner).or_default();
            fields.push(usage.path.clone());
            fields.dedup();
        }
    }
    used
}

/// The assets that attributes and tags belong to, by their names' keys.
#[derive(Default)]
struct Owners<'a> {
    attributes: HashMap<&'a str, Vec<AssetId>>,
    tags: HashMap<&'a str, Vec<AssetId>>,
    /// Cues and redirects, which answer for a tag's descendants that have no nearer one.
    branches: HashMap<&'a str, Vec<AssetId>>,
}

impl<'a> Owners<'a> {
    fn new(bundle: &'a Bundle) -> Self {
        let mut owners = Self::default();
        for (id, asset) in &bundle.assets {
            let own = |map: &mut HashMap<&'a str, Vec<AssetId>>, name: &'a Name| {
                map.entry(name.key()).or_default().push(id.clone())
            };
            match asset {
                Asset::AttributeSet(set) => set.attributes.names().for_each(|name| own(&mut owners.attributes, name)),
                Asset::Cue(cue) => own(&mut owners.branches, &cue.tag.0),
                Asset::Tags(file) => {
                    file.tags.names().for_each(|name| own(&mut owners.tags, name));
                    file.redirects.names().for_each(|name| own(&mut owners.branches, name));
                }
                _ => {}
            }
        }
        owners
    }

    fn of(&self, name: &Referent) -> Vec<AssetId> {
        match name {
            Referent::Attribute(name) => self.attributes.get(name.key()).cloned().unwrap_or_default(),
            Referent::Tag(tag) => {
                let mut line = successors(Some(tag.key()), |key| Some(key.rsplit_once('.')?.0));
                let nearest = line.find_map(|key| self.branches.get(key));
                self.tags.get(tag.key()).into_iter().chain(nearest).flatten().cloned().collect()
            }
            Referent::Asset(_) | Referent::Curve(_) => name.asset().into_iter().collect(),
        }
    }
}
