//! Gives Unreal's attributes their names here. There, two sets may each have one of a name.

use std::collections::HashMap;

use gasworks_core::authoring::*;

use super::classes::{Class, Classes, Definition, Family};
use super::linker::{Linker, legal_name};
use super::tree::{ObjectPath, Value};

pub(super) struct Held {
    pub name: AttributeName,
    /// The class of its set.
    pub set: Option<ObjectPath>,
    /// The set is only what an `AttributeOwner` said, which may be out of date.
    pub is_hearsay: bool,
}

/// An attribute as its set's class declares it.
pub struct Declared<'s> {
    pub name: &'s str,
    pub description: &'s str,
    pub default: f64,
}

fn base_value(data: &Value) -> Option<f64> {
    data.number().or_else(|| data.get("BaseValue").number())
}

impl<'s> Classes<'s> {
    pub fn attributes_of(&self, class: &Class<'s>) -> Vec<Declared<'s>> {
        let inherited = class.parent.as_ref().and_then(|parent| self.get(parent));
        let is_inherited = |name: &str| {
            inherited.into_iter().flat_map(|parent| self.ancestry(parent)).any(|ancestor| match ancestor.definition {
                Definition::Native(native) => native.attributes.iter().any(|(held, _)| held == name),
                Definition::Blueprint(blueprint) => blueprint.properties.get(name).is_present(),
            })
        };
        let declared = |name: &'s str, description| Declared {
            name,
            description,
            default: base_value(class.values().get(name)).unwrap_or(0.0),
        };
        match class.definition {
            Definition::Native(native) => {
                native.attributes.iter().map(|(name, comment)| declared(name, comment)).collect()
            }
            // Under a parent whose source is missing, a value may as well be that parent's attribute.
            Definition::Blueprint(blueprint)
                if class.family == Some(Family::AttributeSet) && self.missing_ancestor(class).is_none() =>
            {
                let fields = blueprint.properties.fields().iter();
                let own = fields.filter(|(name, data)| data.get("BaseValue").is_present() && !is_inherited(name));
                own.map(|(name, _)| declared(name, "")).collect()
            }
            Definition::Blueprint(_) => Vec::new(),
        }
    }

    /// The sets that declare each attribute, by its key.
    pub(super) fn attribute_sets(&self) -> HashMap<String, Vec<ObjectPath>> {
        let mut sets = HashMap::<_, Vec<_>>::new();
        for class in self.all() {
            for attribute in self.attributes_of(class) {
                sets.entry(fold(attribute.name)).or_default().push(class.path.clone());
            }
        }
        sets
    }
}

fn is_same_class(one: &ObjectPath, other: &ObjectPath) -> bool {
    fold(one.name()) == fold(other.name())
}

impl Linker<'_> {
    pub fn attribute_names(&self) -> impl Iterator<Item = &AttributeName> {
        self.attributes.values().map(|held| &held.name)
    }

    /// From a `GameplayAttribute`. Unreal too goes by its field, and by the rest only if that is gone.
    pub fn attribute(&mut self, attribute: &Value) -> Option<AttributeName> {
        let field = attribute.get("Attribute");
        let in_path = field.name().and_then(|path| path.trim_end_matches(['\'', '"']).rsplit_once(':'));
        let name = in_path.map(|(_, name)| name).or(attribute.get("AttributeName").name()).or(field.name())?;
        Some(match in_path.and(field.object()) {
            Some(set) => self.attribute_in(Some(set), name, false),
            None => self.attribute_in(attribute.get("AttributeOwner").object(), name, true),
        })
    }

    pub fn attribute_of(&mut self, set: Option<ObjectPath>, name: &str) -> AttributeName {
        self.attribute_in(set, name, false)
    }

    fn attribute_in(&mut self, set: Option<ObjectPath>, name: &str, is_hearsay: bool) -> AttributeName {
        let classes = self.classes;
        let renamed = |set: &ObjectPath| {
            classes.renamed_property(set, name).or(classes.renamed_property(&classes.resolved(set), name))
        };
        let name = set.as_ref().and_then(renamed).unwrap_or(name);
        let mut name = AttributeName::from(
            Some(name.trim().into()).filter(|name: &Name| name.flaw().is_none()).unwrap_or_else(|| legal_name(name)),
        );
        let declaring = self.declaring(set.as_ref(), &name);
        let is_hearsay = is_hearsay && declaring.is_none();
        let set = declaring.or_else(|| set.map(|set| classes.resolved(&set)));
        if let Some(set) = &set {
            let longer = legal_name(&format!("{}_{name}", set.name()));
            if self.attributes.contains_key(longer.key()) {
                name = longer.into();
            } else if !is_hearsay && self.is_anothers(&name, set) {
                let set = set.name();
                self.notes.renamed(format!(
                    "the attribute `{name}` of `{set}` is `{longer}` here, because another set has one"
                ));
                name = longer.into();
            }
        }
        // A sheet's column may be of a new attribute that has taken the old name.
        let is_superseded = set.is_some() || !self.attributes.contains_key(name.key());
        if let Some(now) = self.renamed_attributes.get(name.key()).filter(|_| is_superseded) {
            name = now.clone();
        }
        let held = self.attributes.entry(name.key().to_owned()).or_insert(Held { name, set: None, is_hearsay: true });
        if held.is_hearsay && set.is_some() && (held.set.is_none() || !is_hearsay) {
            (held.set, held.is_hearsay) = (set, is_hearsay);
        }
        held.name.clone()
    }

    /// The set whose source declares the attribute: `named` or an ancestor of it, if there are several.
    fn declaring(&self, named: Option<&ObjectPath>, name: &AttributeName) -> Option<ObjectPath> {
        let sets = self.declaring_sets.get(name.key())?;
        let mut ancestry =
            named.and_then(|named| self.classes.get(named)).into_iter().flat_map(|class| self.classes.ancestry(class));
        let by_ancestry = ancestry.find_map(|class| sets.iter().find(|set| **set == class.path));
        let by_name = || sets.iter().find(|set| named.is_some_and(|named| is_same_class(named, set)));
        by_ancestry.or_else(by_name).or(sets.first()).cloned()
    }

    fn is_anothers(&self, name: &AttributeName, set: &ObjectPath) -> bool {
        let holder = self.attributes.get(name.key()).filter(|held| !held.is_hearsay).and_then(|held| held.set.as_ref());
        let still_declares = |holder: &ObjectPath| {
            self.declaring_sets.get(name.key()).is_none_or(|sets| sets.iter().any(|set| is_same_class(set, holder)))
        };
        holder.is_some_and(|holder| !is_same_class(holder, set) && still_declares(holder))
    }
}
