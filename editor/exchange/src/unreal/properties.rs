//! An export's tagged properties, in the layouts from before and after file version 1012.

use std::sync::Arc;

use gasworks_core::authoring::MAX_CHAIN;

use super::bytes::{Bytes, Read, Unreadable};
use super::package::{Package, Reference};
use super::tree::Value;

const TOO_DEEP: Unreadable = Unreadable::Damaged("it is nested too deep");

#[derive(Clone, Default)]
struct Type {
    name: Arc<str>,
    /// A struct's name, or the type of an array's items.
    inner: Option<Box<Type>>,
}

struct Header {
    name: Arc<str>,
    of: Type,
    size: usize,
    /// A bool's value is here, and not in its data.
    flag: bool,
}

impl Type {
    fn inner_name(&self) -> &str {
        self.inner.as_ref().map_or("", |inner| &inner.name)
    }
}

impl Package {
    /// Leaves `bytes` at whatever follows the properties.
    pub fn export_properties(&self, bytes: &mut Bytes) -> Read<Value> {
        bytes.skip_if(self.v5 >= 1011, 1)?;
        self.properties(bytes, 0)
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
        let (mut of, size, _index) = (Type { name: self.name(bytes)?, inner: None }, bytes.size()?, bytes.i32()?);
        let is = |names: &[&str]| names.iter().any(|name| of.name.strip_suffix("Property") == Some(name));
        let flag = is(&["Bool"]) && bytes.u8()? != 0;
        let inner =
            is(&["Struct", "Byte", "Enum", "Array", "Set", "Optional"]).then(|| self.name(bytes)).transpose()?;
        bytes.skip_if(is(&["Struct", "Map"]), 16)?;
        let has_guid = bytes.u8()? != 0;
        bytes.skip_if(has_guid, 16)?;
        skip_extensions(bytes, self.v5 >= 1011)?;
        of.inner = inner.map(|name| Type { name, inner: None }.into());
        Ok(Some(Header { name, of, size, flag }))
    }

    fn type_tree(&self, bytes: &mut Bytes, depth: usize) -> Read<Type> {
        let mut of = Type { name: self.name(bytes)?, inner: None };
        for _ in 0..bytes.count()? {
            let child = if depth < MAX_CHAIN { self.type_tree(bytes, depth + 1)? } else { return Err(TOO_DEEP) };
            of.inner.get_or_insert(child.into());
        }
        Ok(of)
    }

    fn value(&self, of: &Type, bytes: &mut Bytes, depth: usize) -> Read<Value> {
        Ok(match of.name.strip_suffix("Property").unwrap_or_default() {
            _ if depth > MAX_CHAIN => return Err(TOO_DEEP),
            "Bool" => Value::written(bytes.u8()? != 0),
            "Byte" => Value::written(bytes.u8()?),
            "Int" => Value::written(bytes.i32()?),
            "Float" => float(bytes)?,
            "Double" => Value::written(bytes.f64()?),
            "Str" => Value::Text(bytes.string()?),
            "Name" | "Enum" => Value::Text(self.name(bytes)?),
            "Text" => display_text(bytes)?,
            "Object" | "Class" => self.object(Reference(bytes.i32()?))?,
            "FieldPath" => {
                let names = self.names(bytes)?;
                match (names.first().and_then(Value::name), self.object(Reference(bytes.i32().unwrap_or(0)))?.name()) {
                    (Some(field), Some(owner)) => Value::written(format!("{owner}:{field}")),
                    _ => Value::written("None"),
                }
            }
            "Struct" => self.structure(of.inner_name(), bytes, depth)?,
            "Array" => self.array(of, bytes, depth)?,
            _ => Value::Opaque,
        })
    }

    fn names(&self, bytes: &mut Bytes) -> Read<Vec<Value>> {
        (0..bytes.count()?).map(|_| self.name(bytes).map(Value::Text)).collect()
    }

    fn structure(&self, name: &str, bytes: &mut Bytes, depth: usize) -> Read<Value> {
        Ok(match name {
            "GameplayTagContainer" => Value::List(self.names(bytes)?),
            "SimpleCurveKey" => Value::of([("Time", float(bytes)?), ("Value", float(bytes)?)]),
            "RichCurveKey" => rich_curve_key(bytes)?,
            "GameplayEffectVersion" | "Guid" => Value::Opaque,
            _ => self.properties(bytes, depth)?,
        })
    }

    fn array(&self, of: &Type, bytes: &mut Bytes, depth: usize) -> Read<Value> {
        let (count, mut item) = (bytes.count()?, of.inner.as_deref().cloned().unwrap_or_default());
        if self.v5 < 1012 && &*item.name == "StructProperty" {
            item = self.header(bytes)?.map(|header| header.of).unwrap_or_default();
        }
        let mut items = Vec::new();
        for _ in 0..count {
            match self.value(&item, bytes, depth + 1)? {
                // Its size is not known, so neither is where the next one starts.
                Value::Opaque => return Ok(Value::Opaque),
                value => items.push(value),
            }
        }
        Ok(Value::List(items))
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

/// Text for players, unless it is put together or looked up in a string table.
fn display_text(bytes: &mut Bytes) -> Read<Value> {
    let (_flags, history) = (bytes.i32()?, bytes.u8()?);
    Ok(match history {
        0 => {
            let (_namespace, _key) = (bytes.string()?, bytes.string()?);
            Value::Text(bytes.string()?)
        }
        u8::MAX if bytes.i32().unwrap_or(0) == 0 => Value::written(""),
        u8::MAX => Value::Text(bytes.string()?),
        _ => Value::Opaque,
    })
}
