//! The kinds of asset, and one asset of any kind.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::*;

/// Implemented by the struct of each kind.
pub trait AssetType: Clone + Default + PartialEq + Into<Asset> + 'static {
    const KIND: Kind;

    fn of(asset: &Asset) -> Option<&Self>;
}

macro_rules! kinds {
    ($($kind:ident: $suffix:literal, $map:ident, $noun:literal, $lines:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum Kind {
            $($kind,)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Self::$kind,)*];

            /// How the name of its files ends.
            pub fn suffix(self) -> &'static str {
                match self { $(Self::$kind => $suffix,)* }
            }

            /// Its map in a bundle.
            pub fn bundle_field(self) -> &'static str {
                match self { $(Self::$kind => stringify!($map),)* }
            }

            pub fn noun(self) -> &'static str {
                match self { $(Self::$kind => $noun,)* }
            }
        }

        #[derive(Clone, Debug)]
        pub enum Asset {
            $($kind(Arc<$kind>),)*
        }

        impl Asset {
            pub fn blank(kind: Kind) -> Self {
                match kind { $(Kind::$kind => $kind::default().into(),)* }
            }

            pub fn from_ron(kind: Kind, text: &str) -> Result<Self, ReadError> {
                match kind { $(Kind::$kind => read_ron::<$kind>(text).map(Self::from),)* }
            }

            pub fn to_ron(&self) -> String {
                self.to_ron_with(StructNames::Outermost)
            }

            pub fn to_ron_with(&self, names: StructNames) -> String {
                match self { $(Self::$kind(asset) => write_ron(stringify!($kind), asset, $lines, names),)* }
            }

            pub fn kind(&self) -> Kind {
                match self { $(Self::$kind(_) => Kind::$kind,)* }
            }

            pub fn description(&self) -> &str {
                match self { $(Self::$kind(asset) => &asset.description,)* }
            }

            /// The codes of the warnings that it silences.
            pub fn allow(&self) -> &[Name] {
                match self { $(Self::$kind(asset) => &asset.allow,)* }
            }

            pub fn allow_mut(&mut self) -> &mut Vec<Name> {
                match self { $(Self::$kind(asset) => &mut Arc::make_mut(asset).allow,)* }
            }

            pub fn data(&self) -> &Map<Name, String> {
                match self { $(Self::$kind(asset) => &asset.data,)* }
            }

            pub fn data_mut(&mut self) -> &mut Map<Name, String> {
                match self { $(Self::$kind(asset) => &mut Arc::make_mut(asset).data,)* }
            }
        }

        impl PartialEq for Asset {
            fn eq(&self, other: &Self) -> bool {
                match (self, other) {
                    $((Self::$kind(one), Self::$kind(other)) => Arc::ptr_eq(one, other) || one == other,)*
                    _ => false,
                }
            }
        }

        impl Walk for Asset {
            fn walk(&self, walker: &mut Walker) {
                match self { $(Self::$kind(asset) => asset.walk(walker),)* }
            }

            fn rewrite(&mut self, rewriter: &mut Rewriter) {
                match self { $(Self::$kind(asset) => Arc::make_mut(asset).rewrite(rewriter),)* }
            }
        }

        $(impl From<$kind> for Asset {
            fn from(asset: $kind) -> Self {
                Self::$kind(Arc::new(asset))
            }
        }

        impl AssetType for $kind {
            const KIND: Kind = Kind::$kind;

            fn of(asset: &Asset) -> Option<&Self> {
                if let Asset::$kind(asset) = asset { Some(asset) } else { None }
            }
        })*

        /// A bundle as it stands in a file.
        #[derive(Default, serde::Serialize, serde::Deserialize)]
        #[serde(rename = "Bundle", deny_unknown_fields)]
        pub(super) struct BundleFile {
            pub format: u32,
            #[serde(default)]
            pub name: String,
            #[serde(default)]
            pub rules: Rules,
            #[serde(default, skip_serializing_if = "Vitals::is_empty")]
            pub vitals: Vitals,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            pub renamed: Vec<Rename>,
            $(#[serde(default, skip_serializing_if = "Vec::is_empty")] $map: Map<Name, Arc<$kind>>,)*
        }

        described!(Kind, |_| schema::words(&[$(stringify!($kind),)*]));

        impl Described for BundleFile {
            fn schema(definitions: &mut Definitions) -> serde_json::Value {
                let Self { format: _, name, rules, vitals, renamed, $($map,)* } = Self::default();
                object_schema!(
                    definitions,
                    format: u32,
                    name: String = name,
                    rules: Rules = rules,
                    vitals: Vitals = vitals,
                    renamed: Vec<Rename> = renamed,
                    $($map: Map<Name, Arc<$kind>> = $map,)*
                )
            }
        }

        impl BundleFile {
            pub(super) fn add(&mut self, name: Name, asset: Asset) {
                match asset { $(Asset::$kind(asset) => self.$map.push((name, asset)),)* }
            }

            pub(super) fn assets(&self) -> impl Iterator<Item = (Name, Asset)> {
                std::iter::empty()
                    $(.chain(self.$map.iter().map(|(name, asset)| (name.clone(), Asset::$kind(asset.clone())))))*
            }
        }
    };
}

// The last column is how many levels of a file are spread over lines.
kinds! {
    Tags: ".tags.ron", tags, "tag file", 2;
    AttributeSet: ".attributes.ron", attribute_sets, "attribute set", 3;
    CurveTable: ".curves.ron", curve_tables, "curve table", 2;
    Calculation: ".calc.ron", calculations, "calculation", 2;
    Effect: ".effect.ron", effects, "effect", 2;
    Ability: ".ability.ron", abilities, "ability", 2;
    Cue: ".cue.ron", cues, "cue", 2;
    Actor: ".actor.ron", actors, "actor", 2;
    Scenario: ".scenario.ron", scenarios, "scenario", 2;
}

/// Which asset. Two are equal when their names match, however they are spelt.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct AssetId {
    pub kind: Kind,
    pub name: Name,
}

impl AssetId {
    pub fn new(kind: Kind, name: impl Into<Name>) -> Self {
        Self { kind, name: name.into() }
    }
}

impl Default for AssetId {
    fn default() -> Self {
        Self::new(Kind::Effect, Name::default())
    }
}

impl PartialEq for AssetId {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.name.matches(&other.name)
    }
}

impl Eq for AssetId {}

impl Hash for AssetId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind, self.name.key()).hash(state);
    }
}

impl fmt::Display for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} `{}`", self.kind.noun(), self.name)
    }
}
