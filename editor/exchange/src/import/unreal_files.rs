//! Reads Unreal's own kinds of file, and tells which of a project's other files are of no use.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use gasworks_core::authoring::fold;
use gasworks_project::read_lossily;

use super::finding::Found;
use super::scan::{Contents, Scanned};
use super::sheet::{ActorRows, Base};
use crate::Notes;
use crate::unreal::uasset::{self, OpenAsset, Uasset, Unreadable};
use crate::unreal::{core_redirects, cpp, tag_ini};

/// How people start the names of effects, abilities, cues and curve tables.
const TELLING_PREFIXES: [&str; 6] = ["GE", "GA", "GC", "GCN", "GCNL", "CT"];
/// An asset's names are within this much of its start.
const HEADER_BYTES: u64 = 256 << 10;
const MOST_HEADERS: usize = 8;

pub(super) enum UnrealFile {
    Asset(Uasset),
    Source(cpp::Source),
    CoreRedirects(Vec<(String, String)>),
    /// Why it cannot be read, which matters only if something refers to it.
    Unread(String),
    /// One that is about something else.
    OtherSheet,
    Folder,
}

impl UnrealFile {
    /// Whether what is made of it may depend on other files.
    pub fn may_refer(&self) -> bool {
        matches!(self, Self::Asset(Uasset::Blueprint(_) | Uasset::DataAsset(..)) | Self::Source(_))
    }
}

/// Whether it is of a kind that other files refer to.
pub(super) fn may_define(path: &Path) -> bool {
    path.extension()
        .is_some_and(|kind| ["uasset", "h", "hpp", "cpp", "ini"].iter().any(|own| kind.eq_ignore_ascii_case(own)))
}

/// `None` for a file that may be a sheet.
pub(super) fn read(found: &Found, extension: &str, notes: &mut Notes) -> Result<Option<Contents>, String> {
    if found.is_passed_over {
        return Ok(Some(if found.path.is_dir() { Contents::Unreal(UnrealFile::Folder) } else { Contents::Nothing }));
    }
    let (mut file, mut start) = (File::open(&found.path).map_err(|error| Unreadable::Io(error).to_string())?, [0; 4]);
    match extension {
        "uasset" => asset(found, file, notes).map(Some),
        "h" | "hpp" | "cpp" => source(found, &file).map(Some),
        "pak" | "utoc" | "ucas" if found.path == found.root => {
            Err("it is cooked; import the assets that the editor saved".into())
        }
        "ini" if let Ok((text, _)) = read_lossily(&found.path) => {
            let redirects = core_redirects::read(&text);
            let is_only_that = !redirects.is_empty() && tag_ini::read(&text, &mut Notes::default()).is_none();
            Ok(is_only_that.then_some(Contents::Unreal(UnrealFile::CoreRedirects(redirects))))
        }
        _ if extension != "umap" && file.read_exact(&mut start).is_ok() && start == uasset::MAGIC => {
            asset(found, file, notes).map(Some)
        }
        _ => Ok(None),
    }
}

fn asset(found: &Found, file: File, notes: &mut Notes) -> Result<Contents, String> {
    let (error, may_matter) = match OpenAsset::new(file) {
        Ok(asset) => match asset.read(notes) {
            Ok(Uasset::Other) => return Ok(Contents::Nothing),
            Ok(Uasset::Tags(tags)) => return Ok(Contents::Tags(tags)),
            Ok(Uasset::AttributeMetaData(rows)) => {
                return Ok(Contents::MetaData(rows.iter().map(|(name, value)| Base::new(name, *value)).collect()));
            }
            Ok(asset) => return Ok(Contents::Unreal(UnrealFile::Asset(asset))),
            Err(error) => (error, asset.package.is_about_abilities() || asset.package.is_montage()),
        },
        Err(error @ Unreadable::LfsPointer) => (error, false),
        Err(error @ (Unreadable::TooOld | Unreadable::TooNew(_) | Unreadable::Cooked)) => {
            (error, has_telling_names(&found.path))
        }
        // There is no telling what it was.
        Err(error) => (error, true),
    };
    let stem = found.path.file_stem().unwrap_or_default().to_string_lossy();
    let is_named_as_ours = stem.rsplit('_').skip(1).any(|part| TELLING_PREFIXES.contains(&part));
    if may_matter || is_named_as_ours || !found.is_in_unreal_project {
        return Err(error.to_string());
    }
    *notes = Notes::default();
    Ok(Contents::Unreal(UnrealFile::Unread(error.to_string())))
}

/// For a file whose tables cannot be found. Its names are plain text in any version.
fn has_telling_names(path: &Path) -> bool {
    let mut header = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header)).is_ok();
    let header = String::from_utf8_lossy(&header);
    !is_read || uasset::TELLING_NAMES.iter().any(|name| header.contains(name))
}

fn source(found: &Found, file: &File) -> Result<Contents, String> {
    if file.metadata().is_ok_and(|data| data.len() > cpp::LONGEST_SOURCE) {
        let refusal = format!("it is longer than {} MiB, which is the limit for C++", cpp::LONGEST_SOURCE >> 20);
        return if found.is_in_unreal_project { Ok(Contents::Nothing) } else { Err(refusal) };
    }
    let (text, _) = read_lossily(&found.path).map_err(|error| error.in_full())?;
    let whole = std::path::absolute(&found.path).unwrap_or_default();
    let module =
        whole.ancestors().skip(1).find(|folder| folder.parent().is_some_and(|above| above.ends_with("Source")));
    let headers = tag_headers(&text, whole.parent().into_iter().chain(module).collect());
    let module = module.and_then(Path::file_name).map_or("Game".into(), |name| name.to_string_lossy());
    match cpp::read(&text, &headers, &module) {
        Ok(source) => Ok(source.map_or(Contents::Nothing, |source| Contents::Unreal(UnrealFile::Source(source)))),
        Err(_) if found.is_in_unreal_project && !text.contains("Gameplay") => Ok(Contents::Nothing),
        Err(why) => Err(why.into()),
    }
}

/// Their texts, and those of their own. `folders` are the file's and its module's.
fn tag_headers(text: &str, folders: Vec<&Path>) -> Vec<String> {
    let read = |name: &str| {
        let mut paths =
            folders.iter().flat_map(|folder| ["", "Public", "Private"].map(|part| folder.join(part).join(name)));
        let path =
            paths.find(|path| path.metadata().is_ok_and(|data| data.is_file() && data.len() <= cpp::LONGEST_SOURCE))?;
        Some(read_lossily(&path).ok()?.0)
    };
    let included_by = |text: &str| cpp::tag_headers(text).take(MOST_HEADERS).filter_map(read).collect::<Vec<_>>();
    let own = included_by(text);
    own.iter().flat_map(|header| included_by(header)).take(MOST_HEADERS).chain(own.iter().cloned()).collect()
}

/// An Unreal project has sheets about anything, so only those count that can only be about abilities. Where a table
/// is there as an asset too, the asset is what the game uses.
pub(super) fn weed(files: &mut Vec<Scanned>) {
    let is_asset = |file: &Scanned| file.path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("uasset"));
    let (mut tables, mut attributes) = (HashSet::new(), HashSet::new());
    for file in files.iter() {
        match &file.contents {
            Ok(Contents::Unreal(UnrealFile::Asset(Uasset::Curves(..))) | Contents::Tags(_) | Contents::MetaData(_))
                if is_asset(file) =>
            {
                tables.insert(fold(&file.stem));
            }
            Ok(Contents::Unreal(UnrealFile::Source(source))) => {
                attributes.extend(source.classes.iter().flat_map(|class| &class.attributes).map(|(name, _)| fold(name)))
            }
            _ => {}
        }
    }
    let tag_tables = files.iter().filter(|file| is_asset(file) && matches!(file.contents, Ok(Contents::Tags(_))));
    let answered: Vec<String> = tag_tables.map(|table| tag_ini::table_note(&table.stem)).collect();
    for file in files.iter_mut().filter(|file| matches!(file.contents, Ok(Contents::Tags(_)))) {
        answered.iter().for_each(|note| file.notes.withdraw(note));
    }
    let are_attributes = |rows: &ActorRows| {
        let columns: HashSet<String> =
            rows.iter().flat_map(|(_, bases)| bases).map(|base| fold(&base.attribute).replace(' ', "")).collect();
        2 * columns.intersection(&attributes).count() > columns.len()
    };
    files.retain_mut(|file| {
        let is_ini = file.path.extension().is_some_and(|kind| kind == "ini");
        let is_source = file.path.extension().is_some_and(|kind| kind == "h" || kind == "hpp" || kind == "cpp");
        let is_of_use = match &file.contents {
            _ if !file.is_in_unreal_project || is_asset(file) || is_source => return true,
            Ok(Contents::Unreal(_)) => return true,
            Ok(Contents::Tags(_)) | Err(_) if is_ini => return file.contents.is_ok() || file.shown.contains("Tag"),
            _ if is_ini || tables.contains(&fold(&file.stem)) => return false,
            Ok(Contents::Tags(_) | Contents::MetaData(_) | Contents::Assets(_)) => true,
            Ok(Contents::Curves(curves)) => curves.iter().any(|(_, keys)| keys.len() > 1),
            Ok(Contents::Actors(rows) | Contents::ConstantsOrActors(_, rows)) => are_attributes(rows),
            Ok(Contents::Nothing) | Err(_) => false,
        };
        if !is_of_use {
            (file.contents, file.notes, file.sheet) =
                (Ok(Contents::Unreal(UnrealFile::OtherSheet)), Notes::default(), None);
        }
        true
    });
}

/// The plugin that a file is in, from the names of the folders above it.
pub(super) fn plugin_of(above: &[String]) -> Option<String> {
    let own = above.iter().rposition(|name| ["Content", "Config"].iter().any(|top| name.eq_ignore_ascii_case(top)))?;
    let (plugin, outer) = above[..own].split_last()?;
    outer.iter().rev().take(3).any(|name| name == "Plugins").then(|| plugin.clone())
}

/// Where a file's assets go. `above` are all the folders over it, and `subfolders` those under the one that was given.
pub(super) fn folders(contents: Option<&Contents>, above: &[String], subfolders: &[String]) -> Vec<String> {
    if let Some(content) = above.iter().rposition(|name| name.eq_ignore_ascii_case("Content")) {
        return plugin_of(above).into_iter().chain(above[content + 1..].iter().cloned()).collect();
    }
    match contents {
        Some(Contents::Unreal(UnrealFile::Source(_))) => Vec::new(),
        Some(Contents::Unreal(UnrealFile::Asset(asset))) if let (Some(path), []) = (asset.path(), subfolders) => {
            path.folders().into_iter().map(String::from).collect()
        }
        _ => subfolders.to_vec(),
    }
}
