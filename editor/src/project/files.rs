//! One file at a time: what it is, reading it, and writing it safely.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use gasworks_core::authoring::*;

use super::{Folder, Item, PROJECT_FILE};

/// The kind and name of the asset that a file with this name holds.
pub fn asset_in(file: &Path) -> Option<AssetId> {
    let name = file.file_name()?.to_string_lossy();
    Kind::ALL.iter().find_map(|&kind| {
        let (stem, suffix) = name.split_at_checked(name.len().checked_sub(kind.suffix().len())?)?;
        suffix.eq_ignore_ascii_case(kind.suffix()).then(|| AssetId::new(kind, stem))
    })
}

/// Whether a file with this name would be loaded, were it in a project's folder.
pub fn is_named_like_a_project_file(file: &Path) -> bool {
    file.ends_with(PROJECT_FILE) || asset_in(file).is_some()
}

/// Where a write to `path` would land, with links followed, even if some of its folders are yet to be made.
pub fn resolved(path: &Path) -> PathBuf {
    let step = |mut so_far: PathBuf, part: Component| {
        match part {
            Component::ParentDir => _ = so_far.pop(),
            part => so_far.push(part),
        }
        fs::canonicalize(&so_far).unwrap_or(so_far)
    };
    fs::canonicalize(path)
        .unwrap_or_else(|_| std::path::absolute(path).unwrap_or_default().components().fold(PathBuf::new(), step))
}

/// `file` is within the project.
pub fn parse_item(file: &Path, id: &AssetId, text: &str) -> Result<Item, ReadError> {
    let folder = file.parent().into_iter().flatten().map(|name| name.to_string_lossy().into_owned());
    Ok(Item {
        source: Some(text.into()),
        ..Item::new(id.name.clone(), Folder(folder.collect()), Asset::from_ron(id.kind, text)?)
    })
}

/// The text, and whether some bytes were not text and had to be replaced.
pub fn read_lossily(path: &Path) -> Result<(String, bool), ReadError> {
    let unreadable = |error: io::Error| ReadError::at_start(format!("it cannot be read: {error}"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(ReadError::at_start("it is not a plain file"));
    } else if metadata.len() > MAX_FILE_BYTES as u64 {
        return Err(ReadError::too_large());
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(&bytes);
    Ok((text.into_owned(), had_errors))
}

pub fn read_text(path: &Path) -> Result<String, ReadError> {
    let (text, had_errors) = read_lossily(path)?;
    if had_errors {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let (line, column) = line_and_column(before, before.len());
        let help = Some("save it again as UTF-8".into());
        return Err(ReadError { line, column, help, ..ReadError::at_start("this is not UTF-8 text") });
    }
    Ok(text)
}

/// Both counted from 1, the column in characters.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap_or_default().chars().count() + 1)
}

/// Keeps the byte-order mark that the file has, and so its encoding.
pub fn rewrite(path: &Path, text: &str) -> io::Result<()> {
    let marked = || "\u{feff}".chars().chain(text.chars()).collect::<String>();
    let bytes = match encoding_rs::Encoding::for_bom(
        &path.is_file().then(|| fs::read(path).ok()).flatten().unwrap_or_default(),
    )
    .map(|(encoding, _)| encoding)
    {
        Some(encoding) if encoding == encoding_rs::UTF_16LE => {
            marked().encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        Some(encoding) if encoding == encoding_rs::UTF_16BE => {
            marked().encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        Some(_) => marked().into_bytes(),
        None => text.into(),
    };
    write_atomically(path, bytes)
}

/// Leaves either the old file or the whole new one, whatever goes wrong.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    // A link stays a link, and what it points to is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    let nearest = path.ancestors().skip(1).find(|folder| folder.exists());
    if let Some(file) = nearest.filter(|nearest| !nearest.is_dir()).and_then(Path::file_name) {
        return Err(io::Error::other(format!("`{}` is a file, not a folder", file.display())));
    } else if old.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(io::Error::other("it is a folder, not a file"));
    } else if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a plain file"));
    } else if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Opened as any new file is, so that it gets the usual permissions and not a temporary's.
    let mut file = tempfile::Builder::new().prefix(".gasworks").make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(contents.as_ref())?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
