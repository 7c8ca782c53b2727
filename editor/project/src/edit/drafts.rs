//! Text that is typed as a file's own. While it does not read, it is kept as a draft.

use std::path::{Path, PathBuf};

use gasworks_core::authoring::{self, Asset, AssetId, DiagnosticCode, ReadError};

use crate::disk::files::asset_in;
use crate::{Item, Project, Unreadable};

/// Why the text of a project's file does not read.
pub fn read_error(file: &Path, text: &str) -> Option<ReadError> {
    match asset_in(file) {
        Some(id) => Asset::from_ron(id.kind, text).err(),
        None => authoring::Project::from_ron(text).err(),
    }
}

impl Project {
    pub fn draft_of(&self, id: &AssetId) -> Option<&str> {
        self.drafts.iter().find(|(file, _)| asset_in(file).as_ref() == Some(id)).map(|(_, text)| &**text)
    }

    /// The asset in this file, if it has loaded.
    pub fn asset_of_file(&self, file: &Path) -> Option<AssetId> {
        asset_in(file).filter(|id| self.contains(id))
    }

    /// Without those of files that did not load.
    pub(crate) fn drafts_of_assets(&self) -> impl Iterator<Item = (AssetId, &PathBuf, &str)> {
        self.drafts.iter().filter_map(|(file, text)| Some((self.asset_of_file(file)?, file, &**text)))
    }

    pub(crate) fn draft_errors(&self) -> impl Iterator<Item = Unreadable> {
        self.drafts_of_assets().filter_map(|(_, file, text)| {
            Some(Unreadable {
                file: file.clone(),
                code: DiagnosticCode::UnreadableFile,
                error: read_error(file, text)?,
                text: Some(text.into()),
            })
        })
    }

    /// The file of a draft that is as it was in `earlier`, although its asset is not.
    pub(crate) fn draft_left_behind<'p>(&self, earlier: &'p Project) -> Option<&'p PathBuf> {
        let mut kept = earlier.drafts_of_assets().filter(|(id, _, text)| self.draft_of(id) == Some(text));
        kept.find(|(id, ..)| self.item(id) != earlier.item(id)).map(|(_, file, _)| file)
    }

    pub fn drop_draft(&mut self, id: &AssetId) {
        self.drafts.retain(|file, _| asset_in(file).as_ref() != Some(id));
    }

    /// The asset stays as it last read, until the text reads again.
    pub fn retype(&mut self, id: &AssetId, text: &str) {
        let Some(item) = self.item(id) else { return };
        self.drop_draft(id);
        match Asset::from_ron(id.kind, text) {
            Ok(asset) => self.put(Item { asset, source: Some(text.into()), ..item }),
            Err(_) => _ = self.drafts.insert(item.file(), text.into()),
        }
    }
}
