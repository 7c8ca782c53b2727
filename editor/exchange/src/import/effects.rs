//! Imports each effect after its parent.

use std::collections::HashMap;

use gasworks_core::authoring::*;
use gasworks_project::edit::origin::Origin;

use super::Importer;
use super::classes::Named;
use crate::unreal::classes::{Class, is_the_engines};
use crate::unreal::effect::Parent;

impl<'a> Importer<'a> {
    pub(super) fn effects(&mut self, named: &[Named<'a>]) {
        // Each as Unreal has it, whatever has been edited here.
        let mut done: HashMap<String, Parent> = HashMap::new();
        for Named { class, file, id, origin } in named.iter().filter(|named| named.id.kind == Kind::Effect) {
            let inside = class.parent.as_ref().and_then(|parent| done.get(&fold(&parent.0)));
            let parent = inside.cloned().unwrap_or_else(|| self.parent_outside(class));
            let effect = self.linker.effect_of(class, &parent);
            let whole = effect.inheriting(&parent.whole);
            if self.linker.classes.ancestry(class).count() < MAX_CHAIN - 1 {
                done.insert(fold(origin), Parent { name: Some(id.name.clone().into()), whole, ..parent });
            }
            let ingredients = self.linker.take_ingredients(Some(class));
            self.place_made(*file, id, origin, effect.into(), &ingredients);
        }
    }

    /// The parent as the project has it.
    fn parent_outside(&mut self, class: &Class<'a>) -> Parent {
        let Some(path) = class.parent.as_ref().filter(|path| !is_the_engines(path)) else { return Parent::default() };
        if self.linker.classes.ancestry(class).count() >= MAX_CHAIN {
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
            return Parent { missing: Some(name.0.clone()), name: Some(name), whole: Effect::default() };
        };
        let ancestors = bundle.ancestors(effect).unwrap_or_default();
        let missing = ancestors.iter().map(|(name, _)| Name::clone(name)).find(|name| stands_in(name));
        Parent { whole: bundle.whole_effect(effect), name: Some(name), missing }
    }
}
