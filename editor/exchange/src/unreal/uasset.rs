//! Tells what a `.uasset` holds, by its contents.

use std::io;

use gasworks_core::authoring::{CurveTable, Tags};

use super::blueprint::{self, Blueprint};
pub use super::bytes::Unreadable;
use super::bytes::{Bytes, Read};
use super::package::{Export, Package, Source};
pub use super::package::{LFS_POINTER, MAGIC, TELLING_NAMES};
use super::tree::{ObjectPath, Value};
use super::{curve_table, data_table, montage};
use crate::Notes;

pub enum Uasset {
    Blueprint(Blueprint),
    /// An object that refers to classes, as an ability set does.
    DataAsset(ObjectPath, Value),
    Curves(ObjectPath, CurveTable),
    Tags(Tags),
    /// The base value of each `Set.Attribute`.
    AttributeMetaData(Vec<(String, f64)>),
    Montage(ObjectPath, Value),
    /// What Unreal leaves where an asset was before it was moved: the old path, and the new.
    Redirector(ObjectPath, ObjectPath),
    Other,
}

impl Uasset {
    pub fn path(&self) -> Option<&ObjectPath> {
        match self {
            Self::Blueprint(Blueprint { path, .. }) | Self::DataAsset(path, _) | Self::Curves(path, _) => Some(path),
            _ => None,
        }
    }
}

/// An asset with its header read.
pub struct OpenAsset<R> {
    pub package: Package,
    source: Source<R>,
}

impl<R: io::Read + io::Seek> OpenAsset<R> {
    pub fn new(reader: R) -> Read<Self> {
        let source = Source::new(reader)?;
        Ok(Self { package: Package::read(&source)?, source })
    }

    pub fn is_whole(&self) -> Read<()> {
        self.package.exports.iter().try_for_each(|export| self.source.holds(export.start, export.size))
    }

    pub fn read(&self, notes: &mut Notes) -> Read<Uasset> {
        self.is_whole()?;
        let (package, path) = (&self.package, self.package.path.clone());
        if let Some(class) = package.export_of_class("BlueprintGeneratedClass") {
            return Ok(blueprint::read(self, class, notes)?.map_or(Uasset::Other, Uasset::Blueprint));
        }
        let Some(main) = package.main_export() else { return Ok(Uasset::Other) };
        Ok(match package.name_of(main.class) {
            "CurveTable" => Uasset::Curves(path, curve_table::read(package, &mut Bytes(&self.data(main)?), notes)?),
            "CompositeCurveTable" => {
                notes.left_out("this composite curve table; export it from Unreal as CSV, and import that");
                Uasset::Other
            }
            "DataTable" => data_table::read(self, main, notes)?,
            "AnimMontage" => Uasset::Montage(path, montage::read(self, main)?),
            "ObjectRedirector" => {
                let data = self.data(main)?;
                let bytes = &mut Bytes(&data);
                package.whole_object(bytes)?;
                package.reference(bytes)?.object().map_or(Uasset::Other, |new| Uasset::Redirector(path, new))
            }
            _ if package.may_be_data_asset(main) => {
                self.properties(main).map_or(Uasset::Other, |properties| Uasset::DataAsset(path, properties))
            }
            _ => Uasset::Other,
        })
    }

    pub(super) fn data(&self, export: &Export) -> Read<Vec<u8>> {
        self.source.slice(export.start, export.size)
    }

    pub(super) fn properties(&self, export: &Export) -> Read<Value> {
        self.package.export_properties(&mut Bytes(&self.data(export)?))
    }
}
