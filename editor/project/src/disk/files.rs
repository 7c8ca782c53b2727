//! One file at a time: what it is, reading it, and writing it safely.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use gasworks_core::authoring::*;

use crate::disk::transaction::Transaction;
use crate::{Folder, Item, PROJECT_FILE};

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
    Ok(Item {
        source: Some(text.into()),
        ..Item::new(id.name.clone(), Folder::of(file), Asset::from_ron(id.kind, text)?)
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
    write_atomically(path, encoded_like(path, text))
}

pub(crate) fn encoded_like(path: &Path, text: &str) -> Vec<u8> {
    let old = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
    let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&old) else { return text.into() };
    let marked = format!("\u{feff}{text}");
    if encoding == encoding_rs::UTF_16LE {
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == encoding_rs::UTF_16BE {
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        marked.into_bytes()
    }
}

/// Leaves either the old file or the whole new one, whatever goes wrong.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let mut transaction = Transaction::default();
    transaction.write(path, contents.as_ref())?;
    transaction.commit().map_err(|failure| failure.error)
}
