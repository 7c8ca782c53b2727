//! Brings in what an Unreal project's classes and data assets are here: abilities, cues, actors and native tags.

use std::collections::HashSet;

use gasworks_core::authoring::*;
use gasworks_project::edit::to_do;
use indexmap::IndexMap;

use super::placing::{Incoming, Scope};
use super::scan::{Contents, Scanned};
use super::{Importer, UnrealFile};
use crate::tag_collector::TagCollector;
use crate::unreal::actor::{self, Holder};
use crate::unreal::classes::{Class, Classes, Definition, Family};
use crate::unreal::linker::Linker;
use crate::unreal::tree::ObjectPath;
use crate::unreal::uasset::Uasset;

/// A class that becomes an asset.
pub(super) struct Named<'a> {
    pub class: &'a Class<'a>,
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
pub(super) fn of<'a>(files: &'a [Scanned], linker: &Linker) -> Classes<'a> {
    let mut classes = Classes::default();
    for (index, file) in unreal_files(files) {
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
        let (mut classes, mut named): (Vec<_>, _) = (self.linker.classes.all().iter().zip(0..).collect(), Vec::new());
        // Of two with one name, the later file's gives way.
        classes.sort_by_key(|(class, _)| class.file);
        for (class, order) in classes {
            let kind = match (class.family, class.definition) {
                (Some(Family::Effect), _) => Kind::Effect,
                (Some(Family::Ability), Definition::Blueprint(_)) => Kind::Ability,
                _ => continue,
            };
            let (id, origin) = self.name_object(class.file, kind, &class.path);
            named.push((order, Named { class, id, origin }));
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

    fn bring_object(&mut self, file: usize, path: &ObjectPath, asset: Asset) {
        let notes = std::mem::take(&mut self.linker.notes);
        let (id, origin) = self.name_object(file, asset.kind(), path);
        self.linker.notes = notes;
        self.place(file, &id, Incoming { asset, origin: &origin, scope: Scope::Whole });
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
            self.bring(index, &format!("{module}NativeTags"), &format!("/Script/{module}"), tags.into());
        }
    }

    pub(super) fn abilities(&mut self, named: &[Named<'a>]) {
        for Named { class, id, origin } in named.iter().filter(|named| named.id.kind == Kind::Ability) {
            let (ability, is_sketch) = self.linker.ability_of(class);
            let arrival = self.place(class.file, id, Incoming { asset: ability.into(), origin, scope: Scope::Whole });
            if is_sketch && arrival.is_some_and(super::Arrival::is_taken_in) {
                self.linker.project.update(id.name.clone(), to_do::mark_as_sketch);
            }
        }
    }

    /// An ability in code is a placeholder, with what its constructor sets. One that is only a parent needs none.
    pub(super) fn native_abilities(&mut self) {
        let classes = self.linker.classes;
        let parents: HashSet<&ObjectPath> = classes.all().iter().filter_map(|class| class.parent.as_ref()).collect();
        for class in classes.all().iter().filter(|class| class.family == Some(Family::Ability)) {
            let Definition::Native(native) = class.definition else { continue };
            if self.linker.is_wanted(class.path.name()) || !native.is_abstract && !parents.contains(&class.path) {
                let (ability, _) = self.linker.ability_of(class);
                self.linker.stand_in_for(&class.path, ability.into());
                self.credit(class.file);
            }
        }
    }

    pub(super) fn cues_and_actors(&mut self) {
        for class in
            self.linker.classes.all().iter().filter(|class| matches!(class.definition, Definition::Blueprint(_)))
        {
            let asset = match class.family {
                Some(Family::Cue) => self.linker.cue_of(class).map(Asset::from),
                Some(Family::Character) => self.linker.actor_of(class.values(), Holder::Character).map(Asset::from),
                None => self.linker.actor_of(class.values(), Holder::Other).map(Asset::from),
                Some(_) => None,
            };
            match asset {
                Some(asset) => self.bring_object(class.file, &class.path, asset),
                None => self.credit(class.file),
            }
        }
        for (index, file) in unreal_files(self.files) {
            let UnrealFile::Asset(Uasset::DataAsset(path, values)) = file else { continue };
            for (variant, values) in actor::variants(values) {
                let path = variant.map_or(path.clone(), |variant| ObjectPath(format!("{}_{variant}", path.0)));
                if let Some(actor) = self.linker.actor_of(&values, Holder::AbilitySet) {
                    self.bring_object(index, &path, actor.into());
                }
            }
        }
    }
}
