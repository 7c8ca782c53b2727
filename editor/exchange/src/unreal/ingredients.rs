//! What an asset was made from besides its own file: parents, montages, ability sets and so on. An import that lacks
//! one of those would make a poorer asset, so it does not replace the one that is there.

use std::collections::{BTreeSet, HashSet};

use gasworks_core::authoring::*;
use gasworks_project::edit::origin;

use super::classes::{Class, Definition, Family};
use super::linker::Linker;
use super::tree::{ABSENT, ObjectPath, Value};

/// The names of all that was looked for while one asset was made.
#[derive(Default)]
pub struct Ingredients {
    found: BTreeSet<String>,
    missed: HashSet<String>,
}

impl Ingredients {
    fn note(&mut self, name: impl Into<String>, is_found: bool) {
        if is_found {
            self.found.insert(name.into());
        } else {
            self.missed.insert(name.into());
        }
    }

    pub fn lack_some_of(&self, earlier: &Asset) -> bool {
        // A class may first have been looked for as a data asset.
        origin::made_from(earlier).any(|name| self.missed.contains(name) && !self.found.contains(name))
    }

    pub fn noted_in(&self, asset: Asset) -> Asset {
        origin::with_made_from(asset, self.found.iter().map(String::as_str))
    }
}

impl<'s> Linker<'s> {
    /// The values of a montage or a data asset.
    pub(super) fn object(&mut self, path: &ObjectPath) -> Option<&'s Value> {
        let values = self.classes.object(path);
        self.ingredients.note(path.name(), values.is_some());
        values
    }

    /// The default values of some other class than the one at hand.
    pub(super) fn defaults(&mut self, path: &ObjectPath) -> &'s Value {
        let class = self.classes.get(path);
        self.ingredients.note(path.name(), class.is_some());
        class.map_or(&ABSENT, Class::values)
    }

    /// What the asset at hand was made from, if it is that of `class`. The next starts afresh.
    pub fn take_ingredients(&mut self, class: Option<&'s Class<'s>>) -> Ingredients {
        let mut ingredients = std::mem::take(&mut self.ingredients);
        let Some(class) = class else { return ingredients };
        // An effect inherits here too, so nothing of its ancestors is copied into it.
        let reach = if class.family == Some(Family::Effect) { 1 } else { MAX_CHAIN };
        for (ancestor, remove) in self.classes.ancestry(class).take(reach).zip(0..) {
            let name = ancestor.path.name();
            match ancestor.definition {
                Definition::Native(_) => {
                    ingredients.note(format!("{name}.cpp"), self.classes.implementation(name).is_some())
                }
                Definition::Blueprint(blueprint) if blueprint.graph.is_err() => ingredients.note(name, false),
                Definition::Blueprint(_) if remove > 0 => ingredients.note(name, true),
                Definition::Blueprint(_) => {}
            }
        }
        if let Some(missing) = self.classes.missing_ancestor(class).filter(|_| reach > 1) {
            ingredients.note(missing.name(), false);
            ingredients.note(format!("{}.cpp", missing.name()), false);
        }
        ingredients
    }
}
