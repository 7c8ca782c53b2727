//! The format as a JSON Schema. The macros that declare a type also describe it, so the two agree.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::*;

/// What JSON a type is written as.
pub(super) trait Described {
    fn schema(definitions: &mut Definitions) -> Value;
}

#[derive(Default)]
pub(super) struct Definitions(BTreeMap<&'static str, Value>);

impl Definitions {
    /// A reference to the type with this name, which is described on its first use.
    #[inline(never)]
    pub fn named(&mut self, name: &'static str, describe: fn(&mut Self) -> Value) -> Value {
        if !self.0.contains_key(name) {
            // Held open, for a type that contains itself.
            self.0.insert(name, Value::Null);
            let schema = describe(self);
            self.0.insert(name, schema);
        }
        json!({ "$ref": format!("#/$defs/{name}") })
    }

    /// A field with no default is required.
    #[inline(never)]
    pub fn property<T: Described + Serialize>(&mut self, key: &'static str, default: Option<T>) -> Property {
        Property::new(key, T::schema(self), default.as_ref().map(|default| default as _))
    }
}

pub(super) struct Property {
    key: &'static str,
    schema: Value,
    is_required: bool,
}

impl Property {
    fn new(key: &'static str, mut schema: Value, default: fields::Saved) -> Self {
        if let Some(default) = default {
            schema["default"] = json!(default);
        }
        Self { key, schema, is_required: default.is_none() }
    }
}

pub(super) fn object(properties: Vec<Property>) -> Value {
    let required: Vec<_> = properties.iter().filter(|field| field.is_required).map(|field| field.key).collect();
    let properties: BTreeMap<_, _> = properties.into_iter().map(|field| (field.key, field.schema)).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// A variant is written as its name, or as a map from its name to its contents.
pub(super) fn variant(name: &'static str, contents: Option<Value>) -> Value {
    match contents {
        Some(schema) => object(vec![Property { key: name, schema, is_required: true }]),
        None => json!({ "const": name }),
    }
}

pub(super) fn one_of(variants: Vec<Value>) -> Value {
    json!({ "oneOf": variants })
}

pub(super) fn words(words: &[&str]) -> Value {
    json!({ "enum": words })
}

impl Bundle {
    /// The JSON Schema of what [`Bundle::to_json`] writes.
    pub fn json_schema() -> String {
        let mut definitions = Definitions::default();
        let mut root = BundleFile::schema(&mut definitions);
        root["properties"]["format"] = json!({ "type": "integer", "minimum": 1, "maximum": FORMAT });
        root["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
        root["title"] = json!(format!("Gasworks bundle, format {FORMAT}"));
        root["description"] = json!("A field that is left out has its default, unless it is inherited from a parent.");
        root["$defs"] = json!(definitions.0);
        // Another crate in the build may have turned on serde_json's `preserve_order`.
        root.sort_all_objects();
        format!("{root:#}\n")
    }
}

macro_rules! plain {
    ($($($type:ty),+ => $schema:tt;)*) => {$($(
        impl Described for $type {
            fn schema(_: &mut Definitions) -> Value {
                json!($schema)
            }
        }
    )+)*};
}

plain! {
    bool => { "type": "boolean" };
    Number => { "type": "number" };
    i32 => { "type": "integer", "minimum": i32::MIN, "maximum": i32::MAX };
    u32 => { "type": "integer", "minimum": 0, "maximum": u32::MAX };
    u64 => { "type": "integer", "minimum": 0, "maximum": u64::MAX };
    String, TagQuery, UiText => { "type": "string" };
}

impl<T: Named> Described for T {
    fn schema(definitions: &mut Definitions) -> Value {
        String::schema(definitions)
    }
}

impl Described for Formula {
    fn schema(definitions: &mut Definitions) -> Value {
        definitions.named("Formula", |inner| one_of(vec![Number::schema(inner), String::schema(inner)]))
    }
}

impl Described for AssetId {
    fn schema(definitions: &mut Definitions) -> Value {
        // Destructured, so that a new field does not compile until it is described.
        let Self { kind: _, name: _ } = Self::default();
        object(vec![definitions.property::<Kind>("kind", None), definitions.property::<Name>("name", None)])
    }
}

impl<T: Described> Described for Arc<T> {
    fn schema(definitions: &mut Definitions) -> Value {
        T::schema(definitions)
    }
}

impl<T: Described> Described for Option<T> {
    fn schema(definitions: &mut Definitions) -> Value {
        one_of(vec![T::schema(definitions), json!({ "type": "null" })])
    }
}

impl<T: Described> Described for Vec<T> {
    fn schema(definitions: &mut Definitions) -> Value {
        json!({ "type": "array", "items": T::schema(definitions) })
    }
}

impl<T: Described> Described for (T, T) {
    fn schema(definitions: &mut Definitions) -> Value {
        json!({ "type": "array", "items": T::schema(definitions), "minItems": 2, "maxItems": 2 })
    }
}

impl<K: Named, V: Described> Described for Map<K, V> {
    fn schema(definitions: &mut Definitions) -> Value {
        json!({ "type": "object", "additionalProperties": V::schema(definitions) })
    }
}
