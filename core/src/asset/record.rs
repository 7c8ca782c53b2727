//! Declares the format's structs and enums. A field is written once, with its default, and gets
//! strict reading, writing that leaves the default out, and its place in the walk and in the schema.
//!
//! `=> since 2` marks a field, a variant or a choice that format 2 added. A file that writes it needs that format.

use super::Name;

pub(super) fn unset<T: Default>() -> T {
    T::default()
}

/// An asset that takes the fields it does not write from a parent.
pub trait Inherits: Clone + Default + 'static {
    /// Names one top-level field.
    type Field: Copy + PartialEq + 'static;

    fn parent(&self) -> Option<&Name>;
    /// Whether the field stands in the file. With a parent, a written default is an override.
    fn writes(&self, field: Self::Field) -> bool;
    fn is_default(&self, field: Self::Field) -> bool;
    /// Writes the field with the value that it has in `other`.
    fn take(&mut self, field: Self::Field, other: &Self);
    /// Stops writing the field.
    fn revert(&mut self, field: Self::Field);
}

macro_rules! field_key {
    ($field:ident) => {
        const { fields::key(stringify!($field)) }
    };
}

macro_rules! default_or_blank {
    () => {
        Default::default()
    };
    ($default:expr) => {
        $default
    };
}

macro_rules! is_saved {
    ($value:expr, $type:ty) => {
        true
    };
    ($value:expr, $type:ty, $default:expr) => {{
        let default: $type = $default;
        *$value != default
    }};
}

macro_rules! note_format {
    ($walker:ident, $value:expr, $type:ty $(, $default:expr)?) => {};
    ($walker:ident, $value:expr, $type:ty, $default:expr, $format:literal) => {
        if is_saved!($value, $type, $default) {
            $walker.needs_format($format);
        }
    };
}

macro_rules! first_format {
    () => {
        1
    };
    ($format:literal) => {
        $format
    };
}

macro_rules! has_default {
    () => {
        false
    };
    ($default:expr) => {
        true
    };
}

macro_rules! declared {
    ($name:ident, $($field:ident $(= $default:expr)?,)*) => {
        &fields::Declared {
            name: stringify!($name),
            keys: &[$(field_key!($field),)*],
            has_default: &[$(has_default!($($default)?),)*],
        }
    };
}

/// The body of [`Fields::read_field`](super::fields::Fields::read_field), given a reference to each field.
macro_rules! read_field {
    ($place:ident, $map:ident, $($field:expr,)*) => {{
        let mut places = 0..;
        $(if places.next() == Some($place) {
            return fields::read_into($field, $map);
        })*
        unreachable!("the place is that of a key")
    }};
}

macro_rules! struct_fields {
    ($name:ident, $($field:ident $(= $default:expr)?,)*) => {
        impl $name {
            const DECLARED: &fields::Declared = declared!($name, $($field $(= $default)?,)*);
        }

        impl fields::Fields for $name {
            fn declared(&self) -> Option<&'static fields::Declared> {
                Some(Self::DECLARED)
            }

            fn read_field<'de, A: serde::de::MapAccess<'de>>(&mut self, place: usize, map: &mut A) -> Result<(), A::Error> {
                read_field!(place, map, $(&mut self.$field,)*)
            }
        }
    };
}

macro_rules! some_if_given {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

macro_rules! described {
    ($name:ident, |$definitions:pat_param| $schema:expr) => {
        impl Described for $name {
            fn schema(definitions: &mut Definitions) -> serde_json::Value {
                definitions.named(stringify!($name), |$definitions| $schema)
            }
        }
    };
}

macro_rules! object_schema {
    ($definitions:ident, $($field:ident: $type:ty $(= $default:expr)?,)*) => {
        schema::object(vec![$($definitions.property::<$type>(field_key!($field), some_if_given!($($default)?)),)*])
    };
}

/// A struct. Fields with no `= default` are required.
macro_rules! record {
    ($(#[$doc:meta])* pub struct $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty $(= $default:expr $(=> since $format:literal)?)?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: default_or_blank!($($default)?),)* }
            }
        }

        struct_fields!($name, $($field $(= $default)?,)*);

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
                let values = [$(is_saved!(&self.$field, $type $(, $default)?).then_some(&self.$field as _),)*];
                fields::write_struct(writer, Self::DECLARED, &values)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
                let mut record = Self::default();
                fields::read_struct(reader, &mut record)?;
                Ok(record)
            }
        }

        described!($name, |definitions| object_schema!(definitions, $($field: $type $(= $default)?,)*));

        impl Walk for $name {
            fn walk(&self, walker: &mut Walker) {
                $(walker.field(field_key!($field), &self.$field);)*
                $(note_format!(walker, &self.$field, $type $(, $default $(, $format)?)?);)*
            }

            fn rewrite(&mut self, rewriter: &mut Rewriter) {
                $(rewriter.field(field_key!($field), &mut self.$field);)*
            }
        }
    };
}

/// An enum whose variants have fields like a [`record!`], after any that have none.
macro_rules! variants {
    ($(#[$doc:meta])* pub enum $name:ident {
        $(bare $bare:ident,)?
        $($(#[$variant_doc:meta])* [$variant:ident $(=> since $added:literal)?] {
            $($field:ident: $type:ty $(= $default:expr $(=> since $format:literal)?)?,)*
        },)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
        pub enum $name {
            $($bare,)?
            $($(#[$variant_doc])* $variant { $($field: $type,)* },)*
        }

        impl $name {
            const BLANKS: &[fn() -> Self] =
                &[$(|| Self::$bare,)? $(|| Self::$variant { $($field: default_or_blank!($($default)?),)* },)*];

            /// One of each variant, with its defaults.
            pub fn blanks() -> Vec<Self> {
                Self::BLANKS.iter().map(|blank| blank()).collect()
            }
        }

        impl fields::Fields for $name {
            fn declared(&self) -> Option<&'static fields::Declared> {
                match self {
                    $(Self::$bare => None,)?
                    $(Self::$variant { .. } => Some(declared!($variant, $($field $(= $default)?,)*)),)*
                }
            }

            fn read_field<'de, A: serde::de::MapAccess<'de>>(&mut self, place: usize, map: &mut A) -> Result<(), A::Error> {
                match self {
                    $(Self::$bare => unreachable!("it has no key"),)?
                    $(Self::$variant { $($field,)* } => read_field!(place, map, $($field,)*),)*
                }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
                let values: &[fields::Saved] = match self {
                    $(Self::$bare => &[],)?
                    $(Self::$variant { $($field,)* } => {
                        &[$(is_saved!($field, $type $(, $default)?).then_some($field as _),)*]
                    })*
                };
                match fields::Fields::declared(self) {
                    Some(declared) => fields::write_variant(writer, stringify!($name), declared, values),
                    None => writer.serialize_unit_variant(stringify!($name), 0, self.into()),
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
                let variants = &[$(stringify!($bare),)? $(stringify!($variant),)*];
                fields::read_enum(reader, stringify!($name), variants, |place| Self::BLANKS[place]())
            }
        }

        described!($name, |definitions| schema::one_of(vec![
            $(schema::variant(stringify!($bare), None),)?
            $(schema::variant(
                stringify!($variant),
                Some(object_schema!(definitions, $($field: $type $(= $default)?,)*)),
            ),)*
        ]));

        impl Walk for $name {
            fn walk(&self, walker: &mut Walker) {
                match self {
                    $(Self::$bare => {})?
                    $(Self::$variant { $($field,)* } => { $(walker.needs_format($added);)?
                        $(walker.field(field_key!($field), $field);)*
                        $(note_format!(walker, $field, $type $(, $default $(, $format)?)?);)* })*
                }
            }

            fn rewrite(&mut self, rewriter: &mut Rewriter) {
                match self {
                    $(Self::$bare => {})?
                    $(Self::$variant { $($field,)* } => { $(rewriter.field(field_key!($field), $field);)* })*
                }
            }
        }
    };
}

/// An enum whose variants hold one unnamed value, or none.
macro_rules! cases {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident $(($type:ty))?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* $variant $(($type))?,)*
        }

        described!($name, |definitions| schema::one_of(vec![
            $(schema::variant(stringify!($variant), some_if_given!($(<$type>::schema(definitions))?)),)*
        ]));
    };
}

/// A struct with a `parent` field, and the enum that names its fields.
macro_rules! inheriting {
    ($(#[$doc:meta])* pub struct $name:ident, $fields:ident {
        $($(#[$field_doc:meta])* $variant:ident $field:ident: $type:ty = $default:expr $(=> since $format:literal)?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
            /// The fields that stand in the file even at their default.
            pub overrides: Vec<$fields>,
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $fields {
            $($variant,)*
        }

        impl $fields {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            pub const KEYS: &[&str] = &[$(field_key!($field),)*];

            /// The field's name in a file.
            pub fn key(self) -> &'static str {
                Self::KEYS[self as usize]
            }
        }

        impl Walk for $fields {
            fn walk(&self, walker: &mut Walker) {
                walker.needs_format([$(first_format!($($format)?),)*][*self as usize]);
            }

            fn rewrite(&mut self, _: &mut Rewriter) {}
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* overrides: Vec::new() }
            }
        }

        impl Inherits for $name {
            type Field = $fields;

            fn parent(&self) -> Option<&Name> {
                self.parent.as_deref()
            }

            fn writes(&self, field: $fields) -> bool {
                !self.is_default(field) || (self.parent.is_some() && self.overrides.contains(&field))
            }

            #[inline(never)]
            fn is_default(&self, field: $fields) -> bool {
                match field {
                    $($fields::$variant => !is_saved!(&self.$field, $type, $default),)*
                }
            }

            fn take(&mut self, field: $fields, other: &Self) {
                match field {
                    $($fields::$variant => self.$field.clone_from(&other.$field),)*
                }
                if !self.overrides.contains(&field) {
                    self.overrides.push(field);
                }
            }

            fn revert(&mut self, field: $fields) {
                self.take(field, &Self::default());
                self.overrides.retain(|kept| *kept != field);
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                $(self.$field == other.$field &&)*
                    $fields::ALL.iter().all(|&field| self.writes(field) == other.writes(field))
            }
        }

        struct_fields!($name, $($field = $default,)*);

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
                let values = [$(self.writes($fields::$variant).then_some(&self.$field as _),)*];
                fields::write_struct(writer, Self::DECLARED, &values)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
                let mut asset = Self::default();
                let written = fields::read_struct(reader, &mut asset)?;
                if asset.parent.is_some() {
                    asset.overrides.extend($fields::ALL.iter().filter(|&&field| written.has(field as usize)));
                }
                Ok(asset)
            }
        }

        described!($name, |definitions| object_schema!(definitions, $($field: $type = $default,)*));
        described!($fields, |_| schema::words($fields::KEYS));

        impl Walk for $name {
            fn walk(&self, walker: &mut Walker) {
                $(walker.field(field_key!($field), &self.$field);)*
                $($(if self.writes($fields::$variant) {
                    walker.needs_format($format);
                })?)*
            }

            fn rewrite(&mut self, rewriter: &mut Rewriter) {
                $(rewriter.field(field_key!($field), &mut self.$field);)*
            }
        }
    };
}

/// An enum of plain choices. The first is the default.
macro_rules! choices {
    ($(#[$doc:meta])* pub enum $name:ident { $first:ident $(, $rest:ident $(=> since $format:literal)?)* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, strum::VariantArray, strum::IntoStaticStr)]
        pub enum $name {
            #[default]
            $first,
            $($rest,)*
        }

        described!($name, |_| schema::words(&[stringify!($first), $(stringify!($rest),)*]));

        impl Walk for $name {
            fn walk(&self, walker: &mut Walker) {
                walker.needs_format([1, $(first_format!($($format)?),)*][*self as usize]);
            }

            fn rewrite(&mut self, _: &mut Rewriter) {}
        }
    };
}
