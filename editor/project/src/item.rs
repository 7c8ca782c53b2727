//! One asset with its place in a project.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gasworks_core::authoring::*;

use crate::disk::splice;

/// An asset with all that decides its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub name: Name,
    pub folder: Folder,
    pub asset: Asset,
    /// What it was read from or typed as, with its comments and spacing. The asset may have changed since.
    pub source: Option<Arc<str>>,
}

impl Item {
    pub fn new(name: impl Into<Name>, folder: Folder, asset: impl Into<Asset>) -> Self {
        Self { name: name.into(), folder, asset: asset.into(), source: None }
    }

    /// What its file holds.
    pub fn text(&self) -> String {
        splice::asset_text(self.source.as_deref(), &self.asset)
    }

    pub fn id(&self) -> AssetId {
        AssetId::new(self.asset.kind(), self.name.clone())
    }

    /// Within the project.
    pub fn file(&self) -> PathBuf {
        self.folder.path().join(format!("{}{}", self.name, self.asset.kind().suffix()))
    }
}

/// A folder within the project, outermost name first. The default is the top.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Folder(pub Vec<String>);

impl Folder {
    /// `file` is within the project.
    pub fn of(file: &Path) -> Self {
        Self(file.parent().into_iter().flatten().map(|name| name.to_string_lossy().into_owned()).collect())
    }

    pub fn path(&self) -> PathBuf {
        self.0.iter().collect()
    }

    /// Reads `effects/fire`, with either kind of slash.
    pub fn parse(text: &str) -> Result<Self, String> {
        let names = text.split(['/', '\\']).map(str::trim).filter(|name| !name.is_empty());
        let checked = names.map(|name| match file_name_flaw(name) {
            Some(flaw) => Err(format!("“{name}” cannot be a folder: {flaw}.")),
            None => Ok(name.to_owned()),
        });
        checked.collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join("/"))
    }
}
