//! Text that is typed as a file's own. While it does not read, it is kept as a draft.

use std::path::Path;

use gasworks_core::authoring::{self, Asset, AssetId, ReadError};

use super::files::asset_in;
use super::{Item, Project};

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

    pub(super) fn is_retyped(&self, id: &AssetId, earlier: &Project) -> bool {
        self.texts.0.get(id) != earlier.texts.0.get(id) && self.contains(id) && earlier.contains(id)
    }
}
