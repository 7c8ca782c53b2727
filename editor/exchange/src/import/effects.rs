//! Which Blueprints are effects, and importing each after its parent.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use gasworks_project::edit::origin::Origin;

use super::placing::{Incoming, Scope};
use super::scan::{Contents, Scanned};
use super::{Importer, UassetIds, UnrealFile};
use crate::unreal::effect::Parent;
use crate::unreal::linker::Linker;
use crate::unreal::tree::{ObjectPath, Value};
use crate::unreal::uasset::Blueprint;

fn blueprints(files: &[Scanned]) -> impl Iterator<Item = (usize, &Blueprint)> {
    files.iter().enumerate().filter_map(|(index, file)| match &file.contents {
        Ok(Contents::Unreal(UnrealFile::Blueprint(blueprint))) => Some((index, blueprint)),
        _ => None,
    })
}

/// The places of the files that hold effects. An effect's parent is one, and so is its child.
pub(super) fn recognised(files: &[Scanned], linker: &Linker) -> HashSet<usize> {
    let (mut effects, mut classes) = (HashSet::new(), HashSet::new());
    loop {
        let count = effects.len();
        for (index, blueprint) in blueprints(files) {
            let family = || [&blueprint.path].into_iter().chain(&blueprint.parent);
            let is_effect = |class: &ObjectPath| {
                classes.contains(&fold(&class.0)) || linker.known(Kind::Effect, &class.0).is_some()
            };
            if !effects.contains(&index) && (blueprint.is_surely_an_effect || family().any(is_effect)) {
                effects.insert(index);
                classes.extend(family().map(|class| fold(&class.0)));
            }
        }
        if effects.len() == count {
            return effects;
        }
    }
}

impl Importer<'_> {
    pub(super) fn effects(&mut self, ids: &UassetIds) {
        let mut effects: Vec<_> = blueprints(self.files).filter(|(index, _)| ids.contains_key(index)).collect();
        let by_origin: HashMap<String, &Blueprint> =
            effects.iter().map(|(index, effect)| (fold(&ids[index].1), *effect)).collect();
        let depth = |effect: &Blueprint| {
            let parent = |effect: &&Blueprint| by_origin.get(&fold(&effect.parent.as_ref()?.0)).copied();
            std::iter::successors(Some(effect), parent).take(MAX_CHAIN).count()
        };
        effects.sort_by_cached_key(|(_, effect)| depth(effect));

        // Each as Unreal has it, whatever has been edited here: its properties, and it as a parent.
        let mut done: HashMap<String, (Value, Parent)> = HashMap::new();
        for (index, blueprint) in effects {
            let ((id, origin), outside) =
                (&ids[&index], (Value::Absent, self.parent_outside(blueprint, depth(blueprint))));
            let inside = blueprint
                .parent
                .as_ref()
                .filter(|_| depth(blueprint) < MAX_CHAIN)
                .and_then(|parent| done.get(&fold(&parent.0)));
            let (inherited, parent) = inside.unwrap_or(&outside);
            let properties = blueprint.properties.over(inherited);
            let effect = self.linker.effect_of(&properties, parent);
            let whole = effect.inheriting(&parent.whole);
            let as_parent = Parent { name: Some(id.name.clone().into()), whole, is_unknown: parent.is_unknown };
            done.insert(fold(origin), (properties, as_parent));
            self.place(index, id, Incoming { asset: effect.into(), origin, scope: Scope::Whole });
        }
    }

    /// The parent as the project has it.
    fn parent_outside(&mut self, blueprint: &Blueprint, depth: usize) -> Parent {
        let Some(path) = &blueprint.parent else { return Parent::default() };
        if depth >= MAX_CHAIN {
            self.linker.notes.left_out(format!("its parent `{}`, since its ancestors form a loop", path.name()));
            return Parent::default();
        }
        let name = self.linker.effect(path);
        let bundle = &self.linker.project.bundle;
        let stands_in = |name: &Name| {
            let asset = bundle.assets.get(&AssetId::new(Kind::Effect, name.clone()));
            asset.is_none_or(|asset| Origin::of(asset).is_some_and(|origin| origin.stands_in))
        };
        let Some(effect) = bundle.get::<Effect>(&name).filter(|_| !stands_in(&name)) else {
            return Parent { name: Some(name), whole: Effect::default(), is_unknown: true };
        };
        let is_unknown =
            bundle.ancestors(effect).is_ok_and(|ancestors| ancestors.iter().any(|(name, _)| stands_in(name)));
        Parent { whole: bundle.whole_effect(effect), name: Some(name), is_unknown }
    }
}
