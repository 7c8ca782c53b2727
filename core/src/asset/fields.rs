//! Reads and writes the fields of every record, so that little code is compiled for each one.

use std::fmt;

use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, VariantAccess, Visitor};
use serde::ser::{SerializeStruct, SerializeStructVariant};
use serde::{Deserialize, Deserializer, Serializer};

/// A field's name in a file, from its name in Rust.
pub(super) const fn key(field: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = field.as_bytes() { field.split_at(2).1 } else { field }
}

/// The fields of a struct or of a variant, as they are declared.
pub(super) struct Declared {
    pub name: &'static str,
    pub keys: &'static [&'static str],
    pub has_default: &'static [bool],
}

/// A struct, or an enum whose variants have named fields.
pub(super) trait Fields {
    /// `None` for a variant that is written with no brackets.
    fn declared(&self) -> Option<&'static Declared>;

    /// Reads the next value into the field at this place.
    fn read_field<'de, A: MapAccess<'de>>(&mut self, place: usize, map: &mut A) -> Result<(), A::Error>;
}

#[inline(never)]
pub(super) fn read_into<'de, T: Deserialize<'de>, A: MapAccess<'de>>(
    field: &mut T,
    map: &mut A,
) -> Result<(), A::Error> {
    *field = map.next_value()?;
    Ok(())
}

/// For each field, whether it stood in the file.
#[derive(Clone, Copy, Default)]
pub(super) struct Written(u128);

impl Written {
    pub fn has(self, place: usize) -> bool {
        self.0 >> place & 1 == 1
    }
}

/// Over the defaults that `record` has.
pub(super) fn read_struct<'de, D: Deserializer<'de>>(reader: D, record: &mut impl Fields) -> Result<Written, D::Error> {
    let declared = record.declared().expect("a struct has fields");
    reader.deserialize_struct(declared.name, declared.keys, FieldReader { record, declared })
}

/// `blank` makes the variant at a place among `variants`, with its defaults.
pub(super) fn read_enum<'de, T: Fields, D: Deserializer<'de>>(
    reader: D,
    name: &'static str,
    variants: &'static [&'static str],
    blank: fn(usize) -> T,
) -> Result<T, D::Error> {
    reader.deserialize_enum(name, variants, VariantReader { name, variants, blank })
}

struct FieldReader<'r, T> {
    record: &'r mut T,
    declared: &'static Declared,
}

impl<'de, T: Fields> Visitor<'de> for FieldReader<'_, T> {
    type Value = Written;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "struct {}", self.declared.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Written, A::Error> {
        let mut written = Written::default();
        while let Some(place) = next_field(&mut map, self.declared, &mut written)? {
            self.record.read_field(place, &mut map)?;
        }
        Ok(written)
    }
}

/// `None` at the end, by when every field with no default has to have come.
#[inline(never)]
fn next_field<'de, A: MapAccess<'de>>(
    map: &mut A,
    &Declared { keys, has_default, .. }: &Declared,
    written: &mut Written,
) -> Result<Option<usize>, A::Error> {
    match map.next_key_seed(Identifier::Field(keys))? {
        Some(place) if written.has(place) => Err(de::Error::duplicate_field(keys[place])),
        Some(place) => {
            written.0 |= 1 << place;
            Ok(Some(place))
        }
        None => match (0..keys.len()).find(|&place| !has_default[place] && !written.has(place)) {
            Some(missing) => Err(de::Error::missing_field(keys[missing])),
            None => Ok(None),
        },
    }
}

struct VariantReader<T> {
    name: &'static str,
    variants: &'static [&'static str],
    blank: fn(usize) -> T,
}

impl<'de, T: Fields> Visitor<'de> for VariantReader<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "enum {}", self.name)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<T, A::Error> {
        let (place, contents) = access.variant_seed(Identifier::Variant(self.variants))?;
        let mut record = (self.blank)(place);
        match record.declared() {
            Some(declared) => {
                _ = contents.struct_variant(declared.keys, FieldReader { record: &mut record, declared })?
            }
            None => contents.unit_variant()?,
        }
        Ok(record)
    }
}

/// Reads one of these names as its place.
#[derive(Clone, Copy)]
enum Identifier {
    Field(&'static [&'static str]),
    Variant(&'static [&'static str]),
}

impl<'de> DeserializeSeed<'de> for Identifier {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<usize, D::Error> {
        reader.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Identifier {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if let Self::Field(_) = self { "the name of a field" } else { "the name of a variant" })
    }

    fn visit_str<E: de::Error>(self, found: &str) -> Result<usize, E> {
        let (Self::Field(names) | Self::Variant(names)) = self;
        names.iter().position(|name| *name == found).ok_or_else(|| match self {
            Self::Field(_) => E::unknown_field(found, names),
            Self::Variant(_) => E::unknown_variant(found, names),
        })
    }
}

/// A field's value, unless it is left out.
pub(super) type Saved<'v> = Option<&'v dyn erased_serde::Serialize>;

/// `values` are in the order of the declaration.
#[inline(never)]
pub(super) fn write_struct<S: Serializer>(writer: S, declared: &Declared, values: &[Saved]) -> Result<S::Ok, S::Error> {
    let mut fields = writer.serialize_struct(declared.name, values.iter().flatten().count())?;
    for (key, value) in declared.keys.iter().zip(values) {
        if let Some(value) = value {
            fields.serialize_field(key, *value)?;
        }
    }
    fields.end()
}

/// RON and JSON go by name, so the variant's index is left at 0.
#[inline(never)]
pub(super) fn write_variant<S: Serializer>(
    writer: S,
    of: &'static str,
    declared: &Declared,
    values: &[Saved],
) -> Result<S::Ok, S::Error> {
    let mut fields = writer.serialize_struct_variant(of, 0, declared.name, values.iter().flatten().count())?;
    for (key, value) in declared.keys.iter().zip(values) {
        if let Some(value) = value {
            fields.serialize_field(key, *value)?;
        }
    }
    fields.end()
}
