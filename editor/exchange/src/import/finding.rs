//! Lists the files to look at. In an Unreal project, those are in a few folders.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// Of a project or a plugin.
const LOOKED_IN: [&str; 4] = ["Content", "Config", "Source", "Plugins"];
/// Beside `Content`, these hold only what Unreal generates, such as autosaved copies.
const GENERATED: [&str; 4] = ["Saved", "Intermediate", "Binaries", "DerivedDataCache"];
/// Anywhere in a project, these hold translations, the actors of levels, and other people's code.
const OF_NO_USE: [&str; 5] = ["Localization", "L10N", "__ExternalActors__", "__ExternalObjects__", "ThirdParty"];

pub(super) struct Found<'r> {
    pub path: PathBuf,
    pub root: &'r Path,
    pub is_in_unreal_project: bool,
    /// It is a file or a whole folder that an Unreal project keeps beside what is looked in.
    pub is_passed_over: bool,
    pub failure: Option<String>,
}

fn is_named(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|name| names.iter().any(|wanted| name.eq_ignore_ascii_case(wanted)))
}

/// A project's or a plugin's own folder, with or without the file that says so.
fn is_unreal_root(folder: &Path) -> bool {
    let entries: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    let has = |name| entries.iter().any(|entry| is_named(entry, &[name]));
    let is_descriptor = |entry: &PathBuf| entry.extension().is_some_and(|kind| kind == "uproject" || kind == "uplugin");
    entries.iter().any(is_descriptor) || has("Content") && (has("Config") || has("Source"))
}

/// The Unreal project that `path` is a part of. For a part of a plugin, that is the project which has the plugin.
pub(super) fn project_around(path: &Path) -> Option<PathBuf> {
    let whole = path.canonicalize().ok()?;
    let holders = whole.ancestors().filter(|above| is_named(above, &LOOKED_IN)).filter_map(Path::parent);
    holders.filter(|folder| is_unreal_root(folder)).last().map(Path::to_owned)
}

fn is_ignored(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    // Excel keeps a `~$` file beside each one that is open.
    name.starts_with('.')
        || name.starts_with("~$")
        || GENERATED.contains(&&*name) && entry.path().with_file_name("Content").is_dir()
}

pub(super) fn find(root: &Path) -> impl Iterator<Item = Found<'_>> {
    // The file that people open a project by stands for it.
    let is_descriptor = root.extension().is_some_and(|kind| kind == "uproject" || kind == "uplugin");
    let whole = std::path::absolute(root).unwrap_or_default();
    let root = match root.parent().filter(|_| is_descriptor) {
        Some(folder) if folder.as_os_str().is_empty() => Path::new("."),
        folder => folder.unwrap_or(root),
    };
    let is_part_of_project = is_named(&whole, &LOOKED_IN) && whole.parent().is_some_and(is_unreal_root);
    // For each folder on the way to an entry: whether it is in a project, and whether it is a root.
    let mut folders = Vec::<(bool, bool)>::new();
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut entries = entries.filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry));
    std::iter::from_fn(move || {
        loop {
            let found =
                |path, failure| Found { path, root, is_in_unreal_project: false, is_passed_over: false, failure };
            let entry = match entries.next()? {
                Ok(entry) => entry,
                Err(error) => {
                    let Some(cause) = error.io_error() else { continue };
                    return Some(found(
                        error.path().unwrap_or(root).to_owned(),
                        Some(format!("it cannot be read: {cause}")),
                    ));
                }
            };
            folders.truncate(entry.depth());
            let (is_in_unreal_project, is_at_root) = folders.last().copied().unwrap_or((is_part_of_project, false));
            let is_passed_over = is_at_root && !is_named(entry.path(), &LOOKED_IN)
                || is_in_unreal_project && is_named(entry.path(), &OF_NO_USE);
            if entry.file_type().is_dir() && !is_passed_over {
                // Within `Content` and the like, no folder is a root but a plugin's.
                let may_be_root =
                    !is_in_unreal_project || entry.path().ancestors().any(|above| is_named(above, &["Plugins"]));
                let is_root = may_be_root && is_unreal_root(entry.path());
                folders.push((is_in_unreal_project || is_root, is_root));
            } else if entry.file_type().is_file() || is_passed_over {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                return Some(Found { is_in_unreal_project, is_passed_over, ..found(entry.into_path(), None) });
            } else if entry.depth() == 0 {
                return Some(found(entry.into_path(), Some("it is not a plain file".into())));
            }
        }
    })
}
