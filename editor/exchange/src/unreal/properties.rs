//! An export's tagged properties, in the layouts from before and after file version 1012.

use std::sync::Arc;

use gasworks_core::authoring::MAX_CHAIN;

use super::bytes::{Bytes, Read, Unreadable};
use super::package::{Package, Reference, Stream};
use super::tree::Value;

const TOO_DEEP: Unreadable = Unreadable::Damaged("it is nested too deep");
/// Versions of Unreal's streams.
const TEXT_MAY_BE_INVARIANT: i32 = 32;
const ARGUMENTS_HAVE_64_BITS: i32 = 12;

#[derive(Clone, Default)]
struct Type {
    name: Arc<str>,
    /// A struct's name, the type of an array's items, or those of a map's keys and values.
    inner: Vec<Type>,
}

struct Header {
    name: Arc<str>,
    of: Type,
    size: usize,
    /// A bool's value is here, and not in its data.
    flag: bool,
}

impl Type {
    fn named(name: Arc<str>) -> Self {
        Self { name, inner: Vec::new() }
    }
}

impl Package {
    /// Leaves `bytes` at whatever follows the properties.
    pub fn export_properties(&self, bytes: &mut Bytes) -> Read<Value> {
        bytes.skip_if(self.v5 >= 1011, 1)?;
        self.properties(bytes, 0)
    }

    /// Leaves `bytes` at what the object's own class has written, such as a table's rows.
    pub fn whole_object(&self, bytes: &mut Bytes) -> Read<Value> {
        let (properties, has_guid) = (self.export_properties(bytes)?, bytes.i32()? != 0);
        bytes.skip_if(has_guid, 16)?;
        Ok(properties)
    }

    pub fn properties(&self, bytes: &mut Bytes, depth: usize) -> Read<Value> {
        let mut fields = Vec::new();
        while let Some(Header { name, of, size, flag }) = self.header(bytes)? {
            let data = &mut Bytes(bytes.take(size)?);
            let value = match &*of.name {
                "BoolProperty" => Value::written(flag),
                "ByteProperty" if size == 8 => Value::Text(self.name(data)?),
                _ => self.value(&of, data, depth + 1).unwrap_or(Value::Damaged),
            };
            fields.push((name, value));
        }
        Ok(Value::Struct { fields, is_whole: false })
    }

    fn header(&self, bytes: &mut Bytes) -> Read<Option<Header>> {
        let name = self.name(bytes)?;
        if &*name == "None" {
            return Ok(None);
        }
        if self.v5 >= 1012 {
            let (of, size, flags) = (self.type_tree(bytes, 0)?, bytes.size()?, bytes.u8()?);
            bytes.skip_if(flags & 1 != 0, 4)?;
            bytes.skip_if(flags & 2 != 0, 16)?;
            skip_extensions(bytes, flags & 4 != 0)?;
            return Ok(Some(Header { name, of, size, flag: flags & 16 != 0 }));
        }
        let (mut of, size, _index) = (Type::named(self.name(bytes)?), bytes.size()?, bytes.i32()?);
        let is = |names: &[&str]| names.iter().any(|name| of.name.strip_suffix("Property") == Some(name));
        let flag = is(&["Bool"]) && bytes.u8()? != 0;
        let has_inner = is(&["Struct", "Byte", "Enum", "Array", "Set", "Optional"]);
        let inner = 0..if is(&["Map"]) { 2 } else { usize::from(has_inner) };
        let inner = inner.map(|_| self.name(bytes).map(Type::named)).collect::<Read<_>>()?;
        bytes.skip_if(is(&["Struct"]), 16)?;
        let has_guid = bytes.u8()? != 0;
        bytes.skip_if(has_guid, 16)?;
        skip_extensions(bytes, self.v5 >= 1011)?;
        of.inner = inner;
        Ok(Some(Header { name, of, size, flag }))
    }

    fn type_tree(&self, bytes: &mut Bytes, depth: usize) -> Read<Type> {
        let mut of = Type::named(self.name(bytes)?);
        for _ in 0..bytes.count()? {
            let child = if depth < MAX_CHAIN { self.type_tree(bytes, depth + 1)? } else { return Err(TOO_DEEP) };
            of.inner.push(child);
        }
        Ok(of)
    }

    fn value(&self, of: &Type, bytes: &mut Bytes, depth: usize) -> Read<Value> {
        Ok(match of.name.strip_suffix("Property").unwrap_or_default() {
            _ if depth > MAX_CHAIN => return Err(TOO_DEEP),
            "Bool" => Value::written(bytes.u8()? != 0),
            "Byte" if !of.inner.is_empty() && self.v5 >= 1012 => Value::Text(self.name(bytes)?),
            "Byte" => Value::written(bytes.u8()?),
            "Int" => Value::written(bytes.i32()?),
            "Float" => float(bytes)?,
            "Double" => Value::written(bytes.f64()?),
            "Str" => Value::Text(bytes.string()?),
            "Name" | "Enum" => Value::Text(self.name(bytes)?),
            "Text" => self.display_text(bytes, 0).unwrap_or(Value::Opaque),
            "Object" | "Class" => self.reference(bytes)?,
            "SoftObject" | "SoftClass" | "AssetObject" | "AssetClass" => self.soft_reference(bytes)?,
            "FieldPath" => {
                let names = self.names(bytes)?;
                match (names.first().and_then(Value::name), self.object(Reference(bytes.i32().unwrap_or(0)))?.name()) {
                    (Some(field), Some(owner)) => Value::written(format!("{owner}:{field}")),
                    _ => Value::written("None"),
                }
            }
            "Struct" => self.structure(of.inner.first().map_or("", |inner| &inner.name), bytes, depth)?,
            "Array" => self.array(of, bytes, depth)?,
            "Map" | "Set" => self.map(of, bytes, depth)?,
            _ => Value::Opaque,
        })
    }

    fn soft_reference(&self, bytes: &mut Bytes) -> Read<Value> {
        if self.soft_paths.is_empty() {
            return self.soft_path(bytes);
        }
        self.soft_paths.get(bytes.size()?).cloned().ok_or(Unreadable::Damaged("a path is not in its table"))
    }

    fn names(&self, bytes: &mut Bytes) -> Read<Vec<Value>> {
        (0..bytes.count()?).map(|_| self.name(bytes).map(Value::Text)).collect()
    }

    fn structure(&self, name: &str, bytes: &mut Bytes, depth: usize) -> Read<Value> {
        Ok(match name {
            "GameplayTagContainer" => Value::List(self.names(bytes)?),
            "SimpleCurveKey" => Value::of([("Time", float(bytes)?), ("Value", float(bytes)?)]),
            "RichCurveKey" => rich_curve_key(bytes)?,
            "SoftObjectPath" | "SoftClassPath" => self.soft_reference(bytes)?,
            "GameplayEffectVersion" | "Guid" => Value::Opaque,
            _ => self.properties(bytes, depth)?,
        })
    }

    fn array(&self, of: &Type, bytes: &mut Bytes, depth: usize) -> Read<Value> {
        let (count, Some(item)) = (bytes.count()?, of.inner.first()) else { return Ok(Value::Opaque) };
        let header = if self.v5 < 1012 && &*item.name == "StructProperty" { self.header(bytes)? } else { None };
        let item = header.as_ref().map_or(item, |header| &header.of);
        let mut items = Vec::new();
        for _ in 0..count {
            match self.value(item, bytes, depth + 1)? {
                // Its size is not known, so neither is where the next one starts.
                Value::Opaque => return Ok(Value::Opaque),
                value => items.push(value),
            }
        }
        Ok(Value::List(items))
    }

    /// A set is read as a map with no values. Either holds only how it differs from its parent's.
    fn map(&self, of: &Type, bytes: &mut Bytes, depth: usize) -> Read<Value> {
        let (Some(key), value) = (of.inner.first(), of.inner.get(1)) else { return Ok(Value::Opaque) };
        let sized = |of: &Type, bytes: &mut Bytes| match self.value(of, bytes, depth + 1)? {
            Value::Opaque => Err(Unreadable::Damaged("a map holds what cannot be read")),
            value => Ok(value),
        };
        let mut removed = Vec::new();
        for _ in 0..bytes.i32()? {
            removed.push(sized(key, bytes)?);
        }
        let mut entries = Vec::new();
        for _ in 0..bytes.count()? {
            entries.push((sized(key, bytes)?, value.map_or(Ok(Value::Absent), |of| sized(of, bytes))?));
        }
        Ok(Value::Map { removed, entries })
    }

    /// Text for players. One that is put together gives its pattern.
    pub fn display_text(&self, bytes: &mut Bytes, depth: usize) -> Read<Value> {
        let (_flags, history) = (bytes.i32()?, bytes.u8()?);
        Ok(match history {
            _ if depth > MAX_CHAIN => return Err(TOO_DEEP),
            0 => {
                let (_namespace, _key) = (bytes.string()?, bytes.string()?);
                Value::Text(bytes.string()?)
            }
            1..=3 => {
                let pattern = self.display_text(bytes, depth + 1)?;
                for _ in 0..bytes.count()? {
                    let _name = (history != 2).then(|| bytes.string()).transpose()?;
                    match bytes.u8()? {
                        4 => _ = self.display_text(bytes, depth + 1)?,
                        5 => _ = bytes.take(1)?,
                        2 => _ = bytes.take(4)?,
                        0 if history == 3 && self.version(Stream::Ue5Release) < ARGUMENTS_HAVE_64_BITS => {
                            _ = bytes.take(4)?
                        }
                        _ => _ = bytes.take(8)?,
                    }
                }
                pattern
            }
            // With its letter case changed.
            10 => (self.display_text(bytes, depth + 1)?, bytes.u8()?).0,
            11 => {
                let (_string_table, _key) = (self.name(bytes)?, bytes.string()?);
                Value::Opaque
            }
            u8::MAX if self.version(Stream::Editor) >= TEXT_MAY_BE_INVARIANT && bytes.i32()? != 0 => {
                Value::Text(bytes.string()?)
            }
            u8::MAX => Value::written(""),
            _ => return Err(Unreadable::Damaged("a text is of an unknown kind")),
        })
    }
}

fn skip_extensions(bytes: &mut Bytes, are_there: bool) -> Read<()> {
    let is_overridable = are_there && bytes.u8()? & 2 != 0;
    bytes.skip_if(is_overridable, 5)
}

fn rich_curve_key(bytes: &mut Bytes) -> Read<Value> {
    let (interpolation, _tangent_mode, weight_mode) = (bytes.u8()?, bytes.u8()?, bytes.u8()?);
    let mode = ["RCIM_Linear", "RCIM_Constant"].get(usize::from(interpolation)).unwrap_or(&"RCIM_Cubic");
    let mut key = vec![("InterpMode", Value::written(mode)), ("TangentWeightMode", Value::written(weight_mode))];
    for member in ["Time", "Value", "ArriveTangent", "ArriveTangentWeight", "LeaveTangent", "LeaveTangentWeight"] {
        key.push((member, float(bytes)?));
    }
    Ok(Value::of(key))
}

/// In its shortest form: 0.05, and not 0.05000000074.
fn float(bytes: &mut Bytes) -> Read<Value> {
    bytes.f32().map(Value::written)
}
