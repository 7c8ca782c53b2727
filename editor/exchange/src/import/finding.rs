//! Lists the files to look at. In an Unreal project, those are in a few folders.

use std::path::{Path, PathBuf};

/// Beside `Content`, these hold only what Unreal generates, such as autosaved copies.
const GENERATED: [&str; 4] = ["Saved", "Intermediate", "Binaries", "DerivedDataCache"];

pub(super) struct Found<'r> {
    pub path: PathBuf,
    pub root: &'r Path,
    pub is_in_unreal_project: bool,
    pub failure: Option<String>,
}

pub(super) fn find(root: &Path) -> impl Iterator<Item = Found<'_>> {
    let is_skipped = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        // Excel keeps a `~$` file beside each one that is open.
        name.starts_with('.')
            || name.starts_with("~$")
            || GENERATED.contains(&&*name) && entry.path().with_file_name("Content").is_dir()
    };
    let found = move |path, failure| Found { path, root, is_in_unreal_project: false, failure };
    let entries = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| entry.depth() == 0 || !is_skipped(entry)).filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_file() => Some(found(entry.into_path(), None)),
        Ok(entry) if entry.depth() > 0 || entry.file_type().is_dir() => None,
        Ok(entry) => Some(found(entry.into_path(), Some("it is not a plain file".into()))),
        Err(error) => {
            let failure = Some(format!("it cannot be read: {}", error.io_error()?));
            Some(found(error.path().unwrap_or(root).to_owned(), failure))
        }
    })
}
