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
#[derive(Asset, TypePath, Debug)]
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
        let text = decode(bytes)?;
        let is_json = context.path().get_extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let library = if is_json { Library::from_json(&text) } else { Library::from_ron(&text) };
        Ok(LibraryAsset(Arc::new(library?)))
    }

    fn extensions(&self) -> &[&str] {
        &["bundle.ron", "bundle.json"]
    }
}

/// UTF-16 is what Windows PowerShell makes of `gasworks export > file`. The library skips the mark itself.
fn decode(bytes: Vec<u8>) -> Result<String> {
    let unit = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return Ok(String::from_utf8(bytes)?),
    };
    let (pairs, []) = bytes.as_chunks() else { return Err("the UTF-16 text is cut short".into()) };
    Ok(char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>()?)
}
