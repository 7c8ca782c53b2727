//! The keys that games hold. Each is a hash of its name, so it means the same in every library.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::*;
use crate::Error;
use crate::asset::{Kind, RenameKind, Segment};

/// FNV-1a. Fixed for good: random streams, keys, saves and the checksums of imports all depend on it.
pub fn fnv(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct NameHash(pub u64);

impl NameHash {
    pub fn of(name: &Name) -> Self {
        Self(fnv(name.key().as_bytes()))
    }
}

/// A name that has no id, such as a team's. It is known only by its hash if it came from a version 1 save.
#[derive(Clone, Debug)]
pub(crate) struct HashedName {
    pub hash: NameHash,
    /// Folded, and never to be folded again: a second pass can compose a letter with its accent.
    pub key: Option<Arc<str>>,
}

impl HashedName {
    pub fn of(name: Name) -> Self {
        Self::of_key(name.key())
    }

    pub fn of_key(key: &str) -> Self {
        Self { hash: NameHash(fnv(key.as_bytes())), key: Some(key.into()) }
    }
}

impl PartialEq for HashedName {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

macro_rules! keys {
    ($($(#[$doc:meta])* $key:ident, $id:ident, $list:ident, $former:ident, $find:ident, $noun:literal;)*) => {
        $(
            $(#[$doc])*
            ///
            /// It stands for a name, so it stays good in any library that has that name, or has renamed it.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
            pub struct $key(pub(crate) NameHash);

            impl std::ops::Index<$id> for Catalogue {
                type Output = $key;

                #[inline]
                fn index(&self, id: $id) -> &$key {
                    &self.$list[id.index()]
                }
            }
        )*

        /// What a library's ids stand for.
        #[derive(Debug, Default)]
        pub(crate) struct Catalogue {
            /// Of the bundle's text.
            pub fingerprint: u64,
            $($list: IndexSet<$key, FxBuildHasher>,)*
            /// The names that things had before they were renamed (B4).
            $($former: FxHashMap<NameHash, NameHash>,)*
            former_templates: FxHashMap<NameHash, NameHash>,
            /// For each ability, a hash of all that a run of it depends on staying as it is.
            pub shapes: Ids<AbilityId, u64>,
        }

        impl Catalogue {$(
            #[inline]
            pub fn $find(&self, key: $key) -> Result<$id, Error> {
                let renamed = || self.$list.get_index_of(&$key(*self.$former.get(&key.0)?));
                self.$list.get_index_of(&key).or_else(renamed).map($id::at).ok_or(Error::NotInLibrary { kind: $noun })
            }
        )*}

        fn list_keys(catalogue: &mut Catalogue, $($list: Vec<&Name>,)*) -> Result<(), Error> {
            $(for name in $list {
                if !catalogue.$list.insert($key(NameHash::of(name))) {
                    let message = format!("{} `{name}` has the same hash as another; rename it", $noun);
                    return Err(Error::Invalid { messages: vec![message] });
                }
            })*
            Ok(())
        }
    };
}

keys! {
    /// A tag, from [`Library::tag`].
    TagKey, TagId, tags, former_tags, tag, "tag";
    /// An attribute, from [`Library::attribute`].
    AttributeKey, AttributeId, attributes, former_attributes, attribute, "attribute";
    /// An effect, from [`Library::effect`].
    EffectKey, EffectId, effects, former_effects, effect, "effect";
    /// An ability, from [`Library::ability`].
    AbilityKey, AbilityId, abilities, former_abilities, ability, "ability";
}

impl Library {
    /// Of a node or a variable.
    pub(crate) fn name_at(&self, site: SiteId) -> Name {
        if let Some(Segment::Key(name)) = self.sites[site].path.0.last() { name.clone() } else { Name::default() }
    }

    fn shape(&self, definition: &AbilityDef, ability: Option<&crate::asset::Ability>) -> u64 {
        let mut words: Vec<&str> = vec![if definition.is_per_actor { "kept" } else { "fresh" }];
        words.extend(
            ability
                .into_iter()
                .flat_map(|ability| ability.variables.names().chain(ability.nodes.names()))
                .map(Name::key),
        );
        for NodeDef { task, .. } in &definition.nodes {
            words.push(task.into());
            if let Task::Montage { marks, .. } = task {
                words.extend(marks.iter().map(|(_, mark)| <&str>::from(mark)));
            }
        }
        fnv(words.join("\n").as_bytes())
    }
}

impl Catalogue {
    /// What an actor asset of this name is called now.
    pub fn template(&self, name: NameHash) -> NameHash {
        self.former_templates.get(&name).copied().unwrap_or(name)
    }

    pub(super) fn new(library: &Library, bundle: &Bundle, text: &str) -> Result<Self, Error> {
        let abilities = library.abilities.iter().zip(&library.ability_ids);
        let hashes = |(old, now): (&Name, &Name)| (NameHash::of(old), NameHash::of(now));
        let former = |kind| bundle.former_names(kind).into_iter().map(hashes).collect();
        let mut catalogue = Self {
            former_tags: library.tags.former_names().iter().map(|(old, now)| hashes((old, now))).collect(),
            former_attributes: former(RenameKind::Attribute),
            former_effects: former(RenameKind::Asset(Kind::Effect)),
            former_abilities: former(RenameKind::Asset(Kind::Ability)),
            former_templates: former(RenameKind::Asset(Kind::Actor)),
            fingerprint: fnv(text.as_bytes()),
            shapes: abilities.map(|(definition, id)| library.shape(definition, bundle.get(&id.name))).collect(),
            ..Self::default()
        };
        let [effects, abilities] =
            [&library.effect_ids, &library.ability_ids].map(|ids| ids.iter().map(|id| &id.name).collect());
        let (tags, attributes) =
            (library.tags.names().map(|tag| &**tag), library.attributes.iter().map(|attribute| &attribute.name));
        list_keys(&mut catalogue, tags.collect(), attributes.collect(), effects, abilities)?;
        Ok(catalogue)
    }
}
