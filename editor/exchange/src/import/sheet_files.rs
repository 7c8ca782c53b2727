//! Reads the files that hold sheets or tags.

use std::path::Path;

use gasworks_project::read_text;

use super::scan::Contents;
use super::sheet;
use crate::Notes;
use crate::curve_sheet::Unreadable;
use crate::unreal::{tag_ini, uasset};

pub(super) fn read(path: &Path, extension: &str, is_named: bool, notes: &mut Notes) -> Result<Contents, String> {
    match extension {
        "xlsx" | "xls" | "ods" | "numbers" if is_named => {
            return Err("it is a workbook; save its sheets as CSV".into());
        }
        "ini" | "csv" | "tsv" | "json" => {}
        "txt" if is_named => {}
        _ => return Ok(Contents::Nothing),
    }
    let text = read_text(path).map_err(|error| format!("line {}: {}", error.line, error.in_full()))?;
    if text.starts_with(uasset::LFS_POINTER) {
        return Err("it is a Git LFS pointer, not the file itself; run `git lfs pull`".into());
    } else if text.contains('\0') {
        return Err("it is not UTF-8 text; save it again as UTF-8".into());
    }
    let sheet = match (extension, tag_ini::read(&text, notes)) {
        (_, Some(tags)) => return Ok(Contents::Tags(tags)),
        ("ini", None) => return Ok(Contents::Nothing),
        ("json", None) if !is_named && !text.trim_start().starts_with('[') => return Ok(Contents::Nothing),
        ("json", None) => sheet::of_json(&text, notes),
        _ => sheet::of_text(&text, notes),
    };
    match sheet {
        Err(Unreadable::NoNumbers) if !is_named => {
            *notes = Notes::default();
            notes.left_out("this sheet, which has no tags or numbers in it");
            Ok(Contents::Nothing)
        }
        sheet => sheet.map_err(|error| error.to_string()),
    }
}
