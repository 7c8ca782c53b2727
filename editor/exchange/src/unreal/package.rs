//! A `.uasset`'s header: its versions, and its tables of names, imports and exports.

use std::cell::{Cell, RefCell};
use std::io::{self, SeekFrom};
use std::sync::Arc;

use gasworks_core::authoring::MAX_FILE_BYTES;

use super::bytes::{Bytes, Read, Unreadable};
use super::tree::{ObjectPath, Value};

pub const MAGIC: [u8; 4] = 0x9E2A_83C1_u32.to_le_bytes();
/// How a file starts that Git LFS has not fetched.
pub const LFS_POINTER: &str = "version https://git-lfs";
/// Unreal 4.16, whose exports have 64-bit sizes.
const OLDEST_V4: i32 = 511;
const NEWEST_V4: i32 = 522;
/// Unreal 5.7.
const NEWEST_V5: i32 = 1018;
const NEWEST_LEGACY: i32 = -9;
/// Cooked, with unversioned properties, or without what only the editor needs.
const COOKED_FLAGS: u32 = 0x200 | 0x2000 | 0x8000_0000;
const SUMMARY_BYTES: usize = 16 << 10;
/// Unreal's own limit.
const LONGEST_NAME: usize = 1024;
const LARGEST_DATA_ASSET: usize = 1 << 20;
/// An asset that has none of these in its names is of no use here, unless another refers to it.
pub const TELLING_NAMES: [&str; 6] =
    ["GameplayAbilit", "GameplayEffect", "GameplayCue", "CurveTable", "GameplayTagTableRow", "AttributeMetaData"];
const DEEPEST_OUTER: usize = 8;

/// A file of which only the parts that matter are read, since most assets are large and of no interest.
pub struct Source<R> {
    reader: RefCell<R>,
    length: usize,
    /// Exports do not overlap, so an honest file never uses this up.
    allowance: Cell<usize>,
}

impl<R: io::Read + io::Seek> Source<R> {
    pub fn new(mut reader: R) -> Read<Self> {
        let length = usize::try_from(reader.seek(SeekFrom::End(0))?).unwrap_or(usize::MAX);
        Ok(Self { reader: reader.into(), length, allowance: length.saturating_mul(3).min(MAX_FILE_BYTES).into() })
    }

    pub fn holds(&self, start: usize, length: usize) -> Read<()> {
        start.checked_add(length).filter(|end| *end <= self.length).map(drop).ok_or(Unreadable::Truncated)
    }

    pub fn slice(&self, start: usize, length: usize) -> Read<Vec<u8>> {
        self.holds(start, length)?;
        let left = self.allowance.get().checked_sub(length);
        self.allowance.set(left.ok_or(Unreadable::Damaged("its parts are too large"))?);
        let (mut bytes, mut reader) = (vec![0; length], self.reader.borrow_mut());
        reader.seek(SeekFrom::Start(start as u64))?;
        reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// Parts of Unreal that count their versions apart from the file's. Each is the start of its id.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Stream {
    Editor = 0xE4B0_68ED,
    Framework = 0xCFFC_743F,
    Release = 0x9C54_D522,
    Ue5Main = 0x697D_D581,
    Ue5Release = 0xD89B_5E42,
}

#[derive(Clone, Copy, Default)]
struct Table {
    count: usize,
    start: usize,
}

struct Summary {
    v4: i32,
    v5: i32,
    path: Arc<str>,
    streams: Vec<(u32, i32)>,
    names: Table,
    soft_paths: Table,
    exports: Table,
    imports: Table,
    /// Of the export table, which is the last of the three.
    end: usize,
}

/// 0 is none, below it are the imports, and above it the exports.
#[derive(Clone, Copy)]
pub struct Reference(pub i32);

struct Import {
    outer: Reference,
    name: Arc<str>,
}

pub struct Export {
    pub class: Reference,
    pub parent: Reference,
    /// The object whose values it starts from.
    pub template: Reference,
    pub outer: Reference,
    pub name: Arc<str>,
    pub size: usize,
    pub start: usize,
}

#[derive(Default)]
pub struct Package {
    pub v4: i32,
    /// The UE5 file version, which is 0 in UE4.
    pub v5: i32,
    pub path: ObjectPath,
    streams: Vec<(u32, i32)>,
    names: Vec<Arc<str>>,
    /// From Unreal 5.1, a soft reference is a place in this list.
    pub soft_paths: Vec<Value>,
    imports: Vec<Import>,
    pub exports: Vec<Export>,
}

impl Summary {
    fn read(start: &[u8]) -> Read<Self> {
        if start.starts_with(LFS_POINTER.as_bytes()) {
            return Err(Unreadable::LfsPointer);
        } else if !start.starts_with(&MAGIC) && !MAGIC.starts_with(start) {
            return Err(Unreadable::NoAsset);
        }
        match Self::read_fields(&mut Bytes(start)) {
            Err(Unreadable::Damaged(_)) if start.len() < SUMMARY_BYTES => Err(Unreadable::Truncated),
            summary => summary,
        }
    }

    fn read_fields(bytes: &mut Bytes) -> Read<Self> {
        let (_magic, legacy) = (bytes.i32()?, bytes.i32()?);
        if legacy < NEWEST_LEGACY {
            return Err(Unreadable::TooNew(legacy));
        }
        let (_v3, v4, v5) = (bytes.i32()?, bytes.i32()?, if legacy <= -8 { bytes.i32()? } else { 0 });
        match (v4, v5) {
            (0, 0) => return Err(Unreadable::Cooked),
            _ if v5 > NEWEST_V5 || v4 > NEWEST_V4 => return Err(Unreadable::TooNew(v4.max(v5))),
            _ if v4 < OLDEST_V4 => return Err(Unreadable::TooOld),
            _ => {}
        }
        let _licensee = bytes.i32()?;
        bytes.skip_if(v5 >= 1016, 24)?;
        let mut streams = Vec::new();
        for _ in 0..bytes.count()? {
            let (id, _rest_of_id) = (bytes.i32()?.cast_unsigned(), bytes.take(12)?);
            streams.push((id, bytes.i32()?));
        }
        bytes.skip_if(v5 < 1016, 4)?;
        let path = bytes.string()?;
        if bytes.i32()?.cast_unsigned() & COOKED_FLAGS != 0 {
            return Err(Unreadable::Cooked);
        }
        let table = |bytes: &mut Bytes| Read::Ok(Table { count: bytes.size()?, start: bytes.size()? });
        let names = table(bytes)?;
        let soft_paths = if v5 >= 1008 { table(bytes)? } else { Table::default() };
        let _localisation = (v4 >= 516).then(|| bytes.string()).transpose()?;
        bytes.take(8)?;
        let (exports, imports) = (table(bytes)?, table(bytes)?);
        bytes.skip_if(v5 >= 1015, 16)?;
        bytes.skip_if(v5 >= 1014, 4)?;
        Ok(Self { v4, v5, path, streams, names, soft_paths, exports, imports, end: bytes.size()? })
    }
}

impl Package {
    pub fn read(source: &Source<impl io::Read + io::Seek>) -> Read<Self> {
        let summary = Summary::read(&source.slice(0, source.length.min(SUMMARY_BYTES))?)?;
        let Summary { v4, v5, streams, names, soft_paths, imports, exports, .. } = summary;
        let header = source.slice(0, summary.end)?;
        let at = |table: Table| {
            header.get(table.start..).map(Bytes).ok_or(Unreadable::Damaged("a table is outside its header"))
        };
        let mut package = Self { v4, v5, streams, ..Self::default() };

        let mut bytes = at(names)?;
        for _ in 0..names.count {
            let name = Some(bytes.string()?).filter(|name| name.chars().count() <= LONGEST_NAME);
            package.names.push(name.ok_or(Unreadable::Damaged("a name is too long"))?);
            bytes.take(4)?;
        }
        let mut bytes = at(soft_paths)?;
        for _ in 0..soft_paths.count {
            package.soft_paths.push(package.soft_path(&mut bytes)?);
        }
        let mut bytes = at(imports)?;
        for _ in 0..imports.count {
            bytes.take(16)?;
            package.imports.push(Import { outer: Reference(bytes.i32()?), name: package.name(&mut bytes)? });
            bytes.skip_if(v4 >= 520, 8)?;
            bytes.skip_if(v5 >= 1003, 4)?;
        }
        let mut table = at(exports)?;
        let stride = table.0.len().checked_div(exports.count).unwrap_or(0);
        for _ in 0..exports.count {
            package.exports.push(package.export(&mut Bytes(table.take(stride)?))?);
        }
        package.path = package.own_path(&summary.path);
        Ok(package)
    }

    fn export(&self, bytes: &mut Bytes) -> Read<Export> {
        let mut reference = || bytes.i32().map(Reference);
        let (class, parent, template, outer) = (reference()?, reference()?, reference()?, reference()?);
        let (name, _flags) = (self.name(bytes)?, bytes.i32()?);
        Ok(Export { class, parent, template, outer, name, size: bytes.long_size()?, start: bytes.long_size()? })
    }

    /// UE4 has it only among the names. Where it is nowhere, the asset's name has to do.
    fn own_path(&self, written: &str) -> ObjectPath {
        if written.starts_with('/') {
            return ObjectPath(written.to_owned());
        }
        let main = self.export_of_class("BlueprintGeneratedClass").or_else(|| self.main_export());
        let ending = format!("/{}", main.map_or("", |export| export.name.strip_suffix("_C").unwrap_or(&export.name)));
        let imported: std::collections::HashSet<&str> = self.imports.iter().map(|import| &*import.name).collect();
        let is_own =
            |name: &&Arc<str>| name.starts_with('/') && name.ends_with(&ending) && !imported.contains(&***name);
        ObjectPath(self.names.iter().find(is_own).map_or_else(|| format!("/Game{ending}"), |name| name.to_string()))
    }

    pub fn name(&self, bytes: &mut Bytes) -> Read<Arc<str>> {
        let name = self.names.get(bytes.size()?).ok_or(Unreadable::Damaged("a name is not in its table"))?;
        Ok(match bytes.i32()? {
            ..=0 => name.clone(),
            number => format!("{name}_{}", number - 1).into(),
        })
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.names.iter().any(|held| held.eq_ignore_ascii_case(name))
    }

    /// -1 if nothing in the file is of that stream.
    pub fn version(&self, stream: Stream) -> i32 {
        self.streams.iter().find(|(id, _)| *id == stream as u32).map_or(-1, |(_, version)| *version)
    }

    pub fn is_about_abilities(&self) -> bool {
        self.names.iter().any(|name| TELLING_NAMES.iter().any(|telling| name.contains(telling)))
    }

    pub fn is_montage(&self) -> bool {
        self.main_export().is_some_and(|main| self.name_of(main.class) == "AnimMontage")
    }

    /// The object that the asset is, if it is no class.
    pub fn main_export(&self) -> Option<&Export> {
        let is_main = |export: &&Export| {
            let is_of_a_class = export.name.starts_with("Default__") || export.name.ends_with("_C");
            export.outer.0 == 0 && self.name_of(export.class) != "MetaData" && !is_of_a_class
        };
        self.exports.iter().find(is_main)
    }

    /// Whether it is small, and not one of the engine's meshes, sounds and the like.
    pub fn may_be_data_asset(&self, main: &Export) -> bool {
        let class = self.object(main.class).unwrap_or_default();
        let is_the_engines = ["/Script/Engine.", "/Script/Niagara", "/Script/UMG", "/Script/AIModule."];
        !is_the_engines.iter().any(|module| class.text().starts_with(module)) && main.size <= LARGEST_DATA_ASSET
    }

    pub fn soft_path(&self, bytes: &mut Bytes) -> Read<Value> {
        let path = if self.v4 < 514 { bytes.string()? } else { self.name(bytes)? };
        bytes.skip_if(self.v5 >= 1007, 8)?;
        let _within_the_asset = (self.v4 >= 514).then(|| bytes.string()).transpose()?;
        Ok(Value::Text(path))
    }

    pub fn reference(&self, bytes: &mut Bytes) -> Read<Value> {
        self.object(Reference(bytes.i32()?))
    }

    fn outer_and_name(&self, Reference(index): Reference) -> Option<(Reference, &str)> {
        let place = (index.unsigned_abs() as usize).checked_sub(1)?;
        if index < 0 {
            self.imports.get(place).map(|import| (import.outer, &*import.name))
        } else {
            self.exports.get(place).map(|export| (export.outer, &*export.name))
        }
    }

    pub fn name_of(&self, object: Reference) -> &str {
        self.outer_and_name(object).map_or("", |(_, name)| name)
    }

    pub fn export_of_class(&self, class: &str) -> Option<&Export> {
        self.exports.iter().find(|export| export.outer.0 == 0 && self.name_of(export.class) == class)
    }

    /// Its path, or its place if it is a part of this asset.
    pub fn object(&self, object: Reference) -> Read<Value> {
        let found = || self.outer_and_name(object).ok_or(Unreadable::Damaged("an object is not in its table"));
        Ok(match object.0 {
            0 => Value::written("None"),
            1.. if found()?.0.0 != 0 => Value::Subobject(object.0 as usize - 1),
            1.. => Value::written(format!("{}.{}", self.path.0, found()?.1)),
            _ => {
                let outers = std::iter::successors(Some(found()?), |(outer, _)| self.outer_and_name(*outer));
                let names: Vec<&str> = outers.take(DEEPEST_OUTER).map(|(_, name)| name).collect();
                let joints = ["", "."].into_iter().chain(std::iter::repeat(":"));
                Value::written(joints.zip(names.into_iter().rev()).flat_map(<[_; 2]>::from).collect::<String>())
            }
        })
    }
}
