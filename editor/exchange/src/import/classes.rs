//! Brings in what an Unreal project's classes and data assets are here: abilities, cues, actors and native tags.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use gasworks_project::edit::to_do;
use indexmap::IndexMap;

use super::placing::{Incoming, Scope};
use super::scan::{Contents, Scan, Scanned};
use super::{Arrival, Importer, UnrealFile};
use crate::tag_collector::TagCollector;
use crate::unreal::actor::{self, Holder};
use crate::unreal::blueprint::Blueprint;
use crate::unreal::classes::{Class, Classes, Definition, Family};
use crate::unreal::ingredients::Ingredients;
use crate::unreal::linker::Linker;
use crate::unreal::tree::{ObjectPath, Value};
use crate::unreal::uasset::Uasset;

/// A class that becomes an asset.
pub(super) struct Named<'a> {
    pub class: &'a Class<'a>,
    pub file: usize,
    pub id: AssetId,
    pub origin: String,
}

pub(super) fn unreal_files(files: &[Scanned]) -> impl Iterator<Item = (usize, &UnrealFile)> {
    files.iter().enumerate().filter_map(|(index, file)| match &file.contents {
        Ok(Contents::Unreal(file)) => Some((index, file)),
        _ => None,
    })
}

/// `linker` knows what earlier imports have brought.
pub(super) fn of<'a>(scan: &'a Scan, linker: &Linker) -> Classes<'a> {
    let mut classes = Classes::default();
    let imported = unreal_files(&scan.files).map(|(index, file)| (Some(index), file));
    for (index, file) in imported.chain(scan.surroundings.iter().map(|file| (None, file))) {
        match file {
            UnrealFile::Asset(Uasset::Blueprint(blueprint)) => classes.add_blueprint(blueprint, index),
            UnrealFile::Asset(Uasset::DataAsset(path, values) | Uasset::Montage(path, values)) => {
                classes.add_object(path, values)
            }
            UnrealFile::Asset(Uasset::Redirector(old, new)) => classes.add_redirector(old, new),
            UnrealFile::Source(source) => classes.add_source(source, index),
            UnrealFile::CoreRedirects(redirects) => {
                redirects.iter().for_each(|(old, new)| classes.add_core_redirect(old, new))
            }
            _ => {}
        }
    }
    classes.settle(|path| linker.family_of(path));
    classes
}

impl<'a> Importer<'a> {
    /// Effects and abilities refer to each other, so all are named first.
    pub(super) fn name_classes(&mut self) -> Vec<Named<'a>> {
        let (mut classes, mut named): (Vec<_>, _) = (self.linker.classes.imported().zip(0..).collect(), Vec::new());
        // Of two with one name, the later file's gives way.
        classes.sort_by_key(|((file, _), _)| *file);
        for ((file, class), order) in classes {
            let kind = match (class.family, class.definition) {
                (Some(Family::Effect), _) => Kind::Effect,
                (Some(Family::Ability), Definition::Blueprint(_)) => Kind::Ability,
                _ => continue,
            };
            let (id, origin) = self.name_object(file, kind, &class.path);
            named.push((order, Named { class, file, id, origin }));
        }
        named.sort_by_key(|(order, _)| *order);
        named.into_iter().map(|(_, named)| named).collect()
    }

    /// Its asset here, and its origin.
    pub(super) fn name_object(&mut self, file: usize, kind: Kind, path: &ObjectPath) -> (AssetId, String) {
        // A file that was copied outside Unreal still has the path of the first.
        let is_first = !self.origins.contains(&fold(&path.0));
        let origin = if is_first { path.0.clone() } else { format!("{} in {}", path.0, self.files[file].in_folder()) };
        (self.claim(file, kind, path.name(), &origin), origin)
    }

    fn bring_object(&mut self, file: usize, path: &ObjectPath, asset: Asset, ingredients: &Ingredients) {
        let notes = std::mem::take(&mut self.linker.notes);
        let (id, origin) = self.name_object(file, asset.kind(), path);
        self.linker.notes = notes;
        self.place_made(file, &id, &origin, asset, ingredients);
    }

    /// As `place`, unless the project's own asset was made from more than is at hand.
    pub(super) fn place_made(
        &mut self,
        file: usize,
        id: &AssetId,
        origin: &str,
        asset: Asset,
        ingredients: &Ingredients,
    ) -> Option<Arrival> {
        let is_poorer = self.is_poorer(id, ingredients);
        if is_poorer && self.withholds(file, id) {
            return Some(Arrival::Withheld);
        }
        let scope = if is_poorer { Scope::Poorer } else { Scope::Whole };
        let arrival = self.place(file, id, Incoming { asset, origin, scope })?;
        if let Some(asset) = self.linker.project.bundle.assets.get(id).filter(|_| arrival.is_taken_in()) {
            self.linker.project.set(id, ingredients.noted_in(asset.clone()));
        }
        Some(arrival)
    }

    pub(super) fn is_poorer(&self, id: &AssetId, ingredients: &Ingredients) -> bool {
        self.linker.project.bundle.assets.get(id).is_some_and(|held| ingredients.lack_some_of(held))
    }

    /// Reports a poorer asset as kept out, unless it is to overwrite the project's own.
    pub(super) fn withholds(&mut self, file: usize, id: &AssetId) -> bool {
        let withholds = !(self.overwrites)(id);
        if withholds {
            self.credit(file);
            self.reports[file].arrivals.push((id.clone(), Arrival::Withheld));
        }
        withholds
    }

    /// In a file for each module.
    pub(super) fn native_tags(&mut self) {
        let mut modules = IndexMap::<&str, (usize, TagCollector)>::new();
        for (index, file) in unreal_files(self.files) {
            let UnrealFile::Source(source) = file else { continue };
            for (tag, comment) in source.tags.iter().filter_map(|tag| Some((&tag.name, tag.comment.as_ref()?))) {
                let (_, tags) = modules.entry(&source.module).or_insert((index, TagCollector::default()));
                tags.declare(tag, comment, "in the code", &mut self.reports[index].notes);
            }
        }
        for (module, (index, tags)) in modules {
            let tags = tags.finish(&mut self.reports[index].notes);
            let origin = format!("/Script/{module}");
            let id = self.claim(index, Kind::Tags, &format!("{module}NativeTags"), &origin);
            // Only a look through all of `Source` can tell that a tag has gone.
            let scope = if self.files[index].is_in_unreal_project { Scope::Sheet } else { Scope::Poorer };
            self.place(index, &id, Incoming { asset: tags.into(), origin: &origin, scope });
        }
    }

    pub(super) fn abilities(&mut self, named: &[Named<'a>]) {
        for Named { class, file, id, origin } in named.iter().filter(|named| named.id.kind == Kind::Ability) {
            if let Definition::Blueprint(Blueprint { graph: Err(why), .. }) = class.definition {
                self.reports[*file].failure = Some(format!("its graph, since {why}"));
                // Its fields alone are better than nothing, but not than what an earlier import made.
                if self.linker.project.contains(id) && !self.is_placeholder(id) {
                    continue;
                }
            }
            let (ability, is_sketch) = self.linker.ability_of(class);
            let ingredients = self.linker.take_ingredients(Some(class));
            let arrival = self.place_made(*file, id, origin, ability.into(), &ingredients);
            if is_sketch && arrival.is_some_and(Arrival::is_taken_in) {
                self.linker.project.update(id.name.clone(), to_do::mark_as_sketch);
            }
        }
    }

    /// An ability in code is a placeholder, with what its constructor sets. One that is only a parent needs none.
    pub(super) fn native_abilities(&mut self) {
        let classes = self.linker.classes;
        let parents: HashSet<&ObjectPath> = classes.all().iter().filter_map(|class| class.parent.as_ref()).collect();
        for (file, class) in classes.imported().filter(|(_, class)| class.family == Some(Family::Ability)) {
            let Definition::Native(native) = class.definition else { continue };
            if self.linker.is_wanted(class.path.name()) || !native.is_abstract && !parents.contains(&class.path) {
                let (ability, _) = self.linker.ability_of(class);
                self.linker.stand_in_for(class, ability.into());
                self.credit(file);
            }
        }
    }

    /// A character may say which of a data asset's sets is its own, and leave it to code to find that asset.
    fn note_chosen_sets(&mut self, character: &Value, by_choice: &HashMap<&str, String>) {
        for (field, value) in character.fields() {
            if let Some(set) = by_choice.get(value.text()) {
                self.linker.notes.unknown(format!("whether code gives it what `{set}` has, as its `{field}` suggests"));
            }
        }
    }

    pub(super) fn cues_and_actors(&mut self) {
        let (classes, mut by_choice) = (self.linker.classes, HashMap::new());
        for (index, file) in unreal_files(self.files) {
            let UnrealFile::Asset(Uasset::DataAsset(path, values)) = file else { continue };
            for (choice, values) in actor::variants(values) {
                let variant = choice.and_then(Value::variant);
                let path = variant.map_or(path.clone(), |variant| ObjectPath(format!("{}_{variant}", path.0)));
                let actor = self.linker.actor_of(&values, Holder::AbilitySet);
                let ingredients = self.linker.take_ingredients(None);
                if let Some(actor) = actor {
                    by_choice.extend(choice.map(|choice| (choice.text(), path.name().to_owned())));
                    self.bring_object(index, &path, actor.into(), &ingredients);
                }
            }
        }
        for (file, class) in
            classes.imported().filter(|(_, class)| matches!(class.definition, Definition::Blueprint(_)))
        {
            let asset = match class.family {
                Some(Family::Cue) => self.linker.cue_of(class).map(Asset::from),
                Some(Family::Character) => self.linker.actor_of(class.values(), Holder::Character).map(Asset::from),
                None => self.linker.actor_of(class.values(), Holder::Other).map(Asset::from),
                Some(_) => None,
            };
            let ingredients = self.linker.take_ingredients(Some(class));
            if matches!(asset, Some(Asset::Actor(_))) {
                self.note_chosen_sets(class.values(), &by_choice);
            }
            match asset {
                Some(asset) => self.bring_object(file, &class.path, asset, &ingredients),
                None => self.credit(file),
            }
        }
    }
}
