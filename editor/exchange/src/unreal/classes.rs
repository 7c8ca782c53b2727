//! The classes of an Unreal project, Blueprints and C++ alike: what each derives from, and its default values.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;

use super::blueprint::Blueprint;
use super::cpp::constructor::{self, Defaults, Unread};
use super::cpp::tags::Symbols;
use super::cpp::{self, Source};
use super::tree::{ObjectPath, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Effect,
    Ability,
    Cue,
    AttributeSet,
    Character,
}

/// The engine's classes, whose source is in no project.
pub fn engine_family(class: &str) -> Option<Family> {
    Some(match class {
        "GameplayEffect" => Family::Effect,
        "GameplayAbility" | "GameplayAbility_CharacterJump" | "GameplayAbility_Montage" => Family::Ability,
        "AttributeSet" => Family::AttributeSet,
        "Character" | "Pawn" | "DefaultPawn" | "PlayerState" => Family::Character,
        _ if class.starts_with("GameplayCueNotify_") => Family::Cue,
        _ => return None,
    })
}

/// For a class in code whose source is not at hand, such as a plugin's.
fn family_by_name(class: &ObjectPath) -> Option<Family> {
    let name = class.is_code().then(|| class.name())?;
    let mut endings = ["GameplayEffect", "GameplayAbility", "AttributeSet", "Character"].into_iter();
    engine_family(endings.find(|ending| name.trim_end_matches("Base").ends_with(ending)).unwrap_or(name))
}

#[derive(Clone, Copy)]
pub enum Definition<'s> {
    Blueprint(&'s Blueprint),
    Native(&'s cpp::Class),
}

pub struct Class<'s> {
    pub path: ObjectPath,
    pub parent: Option<ObjectPath>,
    pub definition: Definition<'s>,
    /// Its place among the files of the import. One that is not imported is only there to be looked up.
    pub file: Option<usize>,
    /// With all that it inherits.
    defaults: Defaults,
    pub family: Option<Family>,
}

/// What the files of one import hold, as far as assets refer to it.
#[derive(Default)]
pub struct Classes<'s> {
    /// Parents come before their children.
    classes: Vec<Class<'s>>,
    places: HashMap<String, usize>,
    /// Montages and data assets.
    objects: HashMap<String, &'s Value>,
    /// The new place or name of what has moved, by the key of its old one.
    moved: HashMap<String, ObjectPath>,
    renamed: HashMap<String, String>,
    /// The file with each native class's functions.
    implementations: HashMap<&'s str, &'s Source>,
    pub symbols: Symbols,
}

/// A class in code is known by its name alone, since a file does not always tell its module.
fn key(path: &ObjectPath) -> String {
    fold(if path.is_code() { path.name() } else { &path.0 })
}

impl<'s> Classes<'s> {
    pub fn add_blueprint(&mut self, blueprint: &'s Blueprint, file: Option<usize>) {
        self.add(blueprint.path.clone(), blueprint.parent.clone(), Definition::Blueprint(blueprint), file);
    }

    pub fn add_source(&mut self, source: &'s Source, file: Option<usize>) {
        let path = |name: &str| ObjectPath(format!("/Script/{}.{name}", source.module));
        for class in &source.classes {
            self.add(path(&class.name), Some(path(&class.base)), Definition::Native(class), file);
        }
        for name in &source.implements {
            self.implementations.entry(name).or_insert(source);
        }
        self.implementations.extend(source.constructors.iter().map(|(name, _)| (name.as_str(), source)));
        source.tags.iter().for_each(|tag| self.symbols.add(tag));
    }

    fn add(&mut self, path: ObjectPath, parent: Option<ObjectPath>, definition: Definition<'s>, file: Option<usize>) {
        self.places.entry(key(&path)).or_insert(self.classes.len());
        self.classes.push(Class { path, parent, definition, file, defaults: Defaults::default(), family: None });
    }

    pub fn add_object(&mut self, path: &ObjectPath, properties: &'s Value) {
        self.objects.insert(key(path), properties);
    }

    pub fn add_redirector(&mut self, old: &ObjectPath, new: &ObjectPath) {
        self.moved.insert(key(old), new.clone());
    }

    pub fn add_core_redirect(&mut self, old: &str, new: &str) {
        self.renamed.insert(fold(old), new.to_owned());
    }

    /// Does the inheritance, once all are added. `is_known` tells the family of a class from an earlier import.
    pub fn settle(&mut self, is_known: impl Fn(&ObjectPath) -> Option<Family>) {
        for index in 0..self.classes.len() {
            self.classes[index].parent = self.classes[index].parent.as_ref().map(|parent| self.resolved(parent));
        }
        self.find_families(is_known);
        let depths: Vec<usize> = self.classes.iter().map(|class| self.ancestry(class).count()).collect();
        let mut sorted: Vec<_> = depths.into_iter().zip(std::mem::take(&mut self.classes)).enumerate().collect();
        sorted.sort_by_key(|(_, (depth, _))| *depth);
        let firsts: HashSet<usize> = self.places.drain().map(|(_, index)| index).collect();
        for (index, (depth, mut class)) in sorted {
            let parent = class.parent.as_ref().and_then(|parent| self.get(parent)).filter(|_| depth < MAX_CHAIN);
            // An effect inherits from what the project has of a parent that is not imported with it.
            let parent = parent.filter(|parent| class.family != Some(Family::Effect) || parent.file.is_some());
            let (none, inherited) = (Defaults::default(), parent.map(|parent| &parent.defaults));
            class.defaults = self.defaults_of(class.definition, inherited.unwrap_or(&none));
            if firsts.contains(&index) {
                self.places.insert(key(&class.path), self.classes.len());
            }
            self.classes.push(class);
        }
    }

    fn defaults_of(&self, definition: Definition, inherited: &Defaults) -> Defaults {
        match definition {
            Definition::Native(class) => {
                constructor::run(class, self.implementation(&class.name), inherited, &self.symbols)
            }
            Definition::Blueprint(Blueprint { properties, .. }) => {
                let unread = inherited.unread.iter().filter(|unread| !properties.get(&unread.member).is_present());
                Defaults { values: properties.over(&inherited.values), unread: unread.cloned().collect() }
            }
        }
    }

    /// All that derive from one class of the project's are of one family, which any of them may show.
    fn find_families(&mut self, is_known: impl Fn(&ObjectPath) -> Option<Family>) {
        let roots: Vec<(String, Option<Family>)> =
            self.classes.iter().map(|class| self.root(class, &is_known)).collect();
        let mut shown = HashMap::new();
        for (class, (root, _)) in self.classes.iter().zip(&roots) {
            let own = if let Definition::Blueprint(blueprint) = class.definition { blueprint.family } else { None };
            if let Some(family) = own.or_else(|| is_known(&class.path)) {
                shown.entry(root).or_insert(family);
            }
        }
        for (class, (root, family)) in self.classes.iter_mut().zip(&roots) {
            class.family = family.or(shown.get(root).copied());
        }
    }

    /// The key of its furthest ancestor that is the project's own, and the family that this tells.
    fn root(&self, class: &Class<'s>, is_known: impl Fn(&ObjectPath) -> Option<Family>) -> (String, Option<Family>) {
        let top = self.ancestry(class).last().unwrap_or(class);
        let Some(parent) = &top.parent else { return (key(&top.path), None) };
        let family = is_known(parent).or_else(|| family_by_name(parent));
        // The engine's plain classes are the parents of all sorts.
        let is_shared = matches!(top.definition, Definition::Blueprint(_))
            && !["/Script/Engine.", "/Script/CoreUObject."].iter().any(|module| parent.0.starts_with(module));
        (key(if is_shared { parent } else { &top.path }), family)
    }

    /// Where it is now, as its own file spells it.
    pub fn resolved(&self, path: &ObjectPath) -> ObjectPath {
        let next = |path: &ObjectPath| match path.0.rsplit_once('.') {
            _ if self.places.contains_key(&key(path)) => None,
            Some((module, _)) if path.is_code() => {
                Some(ObjectPath(format!("{module}.{}", self.renamed.get(&key(path))?)))
            }
            _ => self.moved.get(&key(path)).cloned(),
        };
        let last = std::iter::successors(Some(path.clone()), next).take(MAX_CHAIN).last().unwrap_or_default();
        self.places.get(&key(&last)).map_or(last, |place| self.classes[*place].path.clone())
    }

    pub fn renamed_property(&self, class: &ObjectPath, name: &str) -> Option<&str> {
        self.renamed.get(&fold(&format!("{}.{name}", class.name()))).map(String::as_str)
    }

    pub fn all(&self) -> &[Class<'s>] {
        &self.classes
    }

    /// Each with its file.
    pub fn imported(&self) -> impl Iterator<Item = (usize, &Class<'s>)> {
        self.classes.iter().filter_map(|class| Some((class.file?, class)))
    }

    pub fn get(&self, path: &ObjectPath) -> Option<&Class<'s>> {
        self.places.get(&key(&self.resolved(path))).map(|place| &self.classes[*place])
    }

    pub fn object(&self, path: &ObjectPath) -> Option<&'s Value> {
        self.objects.get(&key(&self.resolved(path))).copied()
    }

    pub fn implementation(&self, class: &str) -> Option<&'s Source> {
        self.implementations.get(class).copied()
    }

    /// The class, and then its ancestors that are among the files.
    pub fn ancestry<'c>(&'c self, class: &'c Class<'s>) -> impl Iterator<Item = &'c Class<'s>> {
        let parent = |class: &&Class| self.places.get(&key(class.parent.as_ref()?)).map(|place| &self.classes[*place]);
        std::iter::successors(Some(class), parent).take(MAX_CHAIN)
    }

    /// The first ancestor that is not among the files: one of the engine's classes, if none is missing.
    pub fn base<'c>(&'c self, class: &'c Class<'s>) -> Option<&'c ObjectPath> {
        self.ancestry(class).last()?.parent.as_ref()
    }

    pub fn missing_ancestor<'c>(&'c self, class: &'c Class<'s>) -> Option<&'c ObjectPath> {
        self.base(class).filter(|base| !is_the_engines(base))
    }

    /// The nearest class in code that has a function of this name.
    pub fn overriding<'c>(&'c self, class: &'c Class<'s>, function: &str) -> Option<&'c Class<'s>> {
        self.ancestry(class).find(|class| match class.definition {
            Definition::Native(native) => native.functions.iter().any(|name| name == function),
            Definition::Blueprint(_) => false,
        })
    }
}

pub fn is_the_engines(class: &ObjectPath) -> bool {
    class.is_code() && engine_family(class.name()).is_some()
}

impl Class<'_> {
    pub fn values(&self) -> &Value {
        &self.defaults.values
    }

    pub fn unread(&self) -> &[Unread] {
        &self.defaults.unread
    }
}
