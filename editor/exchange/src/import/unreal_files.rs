//! Reads Unreal's own kinds of file.

use std::fs::File;
use std::io::Read;

use super::finding::Found;
use super::scan::{Contents, Scanned};
use crate::Notes;
pub(super) use crate::unreal::uasset::Uasset as UnrealFile;
use crate::unreal::uasset::{self, Blueprint};

pub(super) fn read(found: &Found, extension: &str, notes: &mut Notes) -> Result<Option<Contents>, String> {
    let (mut file, mut start) =
        (File::open(&found.path).map_err(|error| format!("it cannot be read: {error}"))?, [0; 4]);
    if extension == "uasset" || file.read_exact(&mut start).is_ok() && start == uasset::MAGIC && extension != "umap" {
        let read = uasset::read(file, notes).map_err(|error| error.to_string())?;
        return Ok(Some(if matches!(read, UnrealFile::Other) { Contents::Nothing } else { Contents::Unreal(read) }));
    }
    if found.path == found.root && matches!(extension, "pak" | "utoc" | "ucas") {
        return Err("it is cooked; import the assets that the editor saved".into());
    }
    Ok(None)
}

pub(super) fn weed(_: &mut Vec<Scanned>) {}

/// Where a file's assets go. `above` are all the folders over it, and `subfolders` those under the one that was given.
pub(super) fn folders(contents: Option<&Contents>, above: &[String], subfolders: &[String]) -> Vec<String> {
    if let Some(content) = above.iter().rposition(|name| name.eq_ignore_ascii_case("Content")) {
        return above[content + 1..].to_vec();
    }
    match contents {
        Some(Contents::Unreal(UnrealFile::Blueprint(Blueprint { path, .. }) | UnrealFile::Curves(path, _)))
            if subfolders.is_empty() =>
        {
            path.folders().into_iter().map(String::from).collect()
        }
        _ => subfolders.to_vec(),
    }
}
