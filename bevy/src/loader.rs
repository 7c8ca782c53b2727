//! Bundle files as Bevy assets.

use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::error::Result;
use bevy_reflect::TypePath;
use gasworks_core::Library;

/// A `.bundle.ron` or `.bundle.json` file that has loaded.
///
/// One that cannot load is logged by Bevy, and sent as an
/// [`AssetLoadFailedEvent<LibraryAsset>`](bevy_asset::AssetLoadFailedEvent).
#[derive(Asset, TypePath, Clone, Debug)]
pub struct LibraryAsset(Arc<Library>);

impl LibraryAsset {
    /// What the bundle compiled to.
    pub fn library(&self) -> &Arc<Library> {
        &self.0
    }
}

#[derive(TypePath)]
pub(crate) struct BundleLoader;

impl AssetLoader for BundleLoader {
    type Asset = LibraryAsset;
    type Settings = ();
    type Error = bevy_ecs::error::BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<LibraryAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (text, _, false) = encoding_rs::UTF_8.decode(&bytes) else { return Err("it is not UTF-8 text".into()) };
        let is_json = context.path().get_extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let library = if is_json { Library::from_json(&text) } else { Library::from_ron(&text) };
        Ok(LibraryAsset(Arc::new(library?)))
    }

    fn extensions(&self) -> &[&str] {
        &["bundle.ron", "bundle.json"]
    }
}
