//! Workbooks: `.xlsx` and `.ods` read as rows of text, like any CSV, and a project's tables written as `.xlsx`.

mod archive;
mod cells;
mod ods;
mod ods_survey;
pub mod writing;
mod xlsx;

use std::path::Path;

use gasworks_project::crash;

use crate::curve_sheet::Row;
use archive::Archive;

pub const EXTENSIONS: [&str; 3] = ["xlsx", "xlsm", "ods"];
/// Said of a workbook or a sheet in text.
pub const UNFETCHED: &str = "it is a Git LFS pointer, not the file itself; run `git lfs pull`";
const MOST_SHEETS: usize = 500;

pub struct Worksheet {
    pub name: String,
    pub is_hidden: bool,
    pub is_chart: bool,
    /// Those that have anything in them.
    pub rows: Result<Vec<Row>, String>,
}

/// The format is told from the contents, whatever the file is called.
pub fn read(file: &Path) -> Result<Vec<Worksheet>, String> {
    let mut archive = Archive::open(file)?;
    let read = || {
        if archive.has(ods::CONTENT) || archive.has(ods::ENCRYPTED) {
            ods::read(&mut archive)
        } else if archive.has("_rels/.rels") {
            xlsx::read(&mut archive)
        } else {
            Err("it is a zip archive, but not a workbook".into())
        }
    };
    // `calamine` does arithmetic on numbers that it takes from the file.
    crash::catch(read).unwrap_or_else(|crash| Err(damaged(crash.0)))
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("it is damaged ({cause}); open it in a spreadsheet, and save it again")
}

fn check_sheet_count(count: usize) -> Result<(), String> {
    if count > MOST_SHEETS { Err(format!("it has more than {MOST_SHEETS} sheets")) } else { Ok(()) }
}
