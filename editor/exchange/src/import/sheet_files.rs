//! Reads the files that hold sheets or tags.

use std::path::Path;

use gasworks_project::read_text;

use super::scan::Contents;
use super::sheet::{Expectation, Grid, Sheet, Source};
use crate::curve_sheet::sheet_names;
use crate::curve_sheet::table_titles::TableTitles;
use crate::unreal::{tag_ini, uasset};
use crate::workbook::Worksheet;
use crate::{Notes, workbook};

/// What is imported as one: a file, or one sheet of a workbook.
pub(super) struct Part {
    /// In a workbook.
    pub sheet_name: Option<String>,
    /// What its asset is called, unless that is named after the file.
    pub title: Option<String>,
    pub sheet: Option<Sheet>,
    pub contents: Result<Contents, String>,
    pub notes: Notes,
}

impl Part {
    pub fn whole(contents: Result<Contents, String>, notes: Notes) -> Self {
        Self { sheet_name: None, title: None, sheet: None, contents, notes }
    }

    fn of_grid(grid: Grid, expectation: Expectation) -> Self {
        let mut sheet = Sheet::new(grid, expectation);
        let (contents, notes) = sheet.read();
        Self { title: sheet.titles().name, sheet: Some(sheet), ..Self::whole(contents, notes) }
    }
}

pub(super) fn read(path: &Path, extension: &str, is_named: bool) -> Result<Vec<Part>, String> {
    match extension {
        _ if workbook::EXTENSIONS.contains(&extension) => of_workbook(path),
        "xls" | "xlsb" | "numbers" if is_named => Err(format!("it is a .{extension} workbook; save it as .xlsx")),
        "ini" | "csv" | "tsv" | "json" => of_text(path, extension, is_named).map(Vec::from_iter),
        "txt" if is_named => of_text(path, extension, is_named).map(Vec::from_iter),
        _ => Ok(Vec::new()),
    }
}

fn of_text(path: &Path, extension: &str, is_named: bool) -> Result<Option<Part>, String> {
    let text = read_text(path).map_err(|error| format!("line {}: {}", error.line, error.in_full()))?;
    if text.starts_with(uasset::LFS_POINTER) {
        return Err(workbook::UNFETCHED.into());
    } else if text.contains('\0') {
        return Err("it is not UTF-8 text; save it again as UTF-8".into());
    }
    let mut notes = Notes::default();
    let grid = match (extension, tag_ini::read(&text, &mut notes)) {
        (_, Some(tags)) => return Ok(Some(Part::whole(Ok(Contents::Tags(tags)), notes))),
        ("ini", None) => return Ok(Some(Part::whole(Ok(Contents::Nothing), notes))),
        ("json", None) if !is_named && !text.trim_start().starts_with('[') => return Ok(None),
        ("json", None) => Grid::of_json(&text),
        _ => Grid::of_text(&text),
    };
    let expectation = if is_named { Expectation::Wanted } else { Expectation::Found };
    Ok(Some(Part::of_grid(grid.map_err(|error| error.to_string())?, expectation)))
}

fn of_workbook(path: &Path) -> Result<Vec<Part>, String> {
    let mut sheets = workbook::read(path)?;
    sheets.retain(|sheet| sheet.is_chart || !sheet.rows.as_ref().is_ok_and(Vec::is_empty));
    let is_alone = sheets.iter().filter(|sheet| reason_to_skip(sheet).is_none()).count() == 1;
    let part = |sheet: Worksheet| {
        let part = match (reason_to_skip(&sheet), sheet.rows) {
            (reason, Ok(rows)) if !rows.is_empty() => {
                let expectation = reason.map_or(Expectation::Found, Expectation::Unwanted);
                Part::of_grid(Grid { rows, source: Source::Workbook }, expectation)
            }
            (Some(reason), _) => {
                let mut notes = Notes::default();
                notes.left_out(format!("this sheet, {reason}"));
                Part::whole(Ok(Contents::Nothing), notes)
            }
            (None, rows) => Part::whole(rows.map(|_| Contents::Nothing), Notes::default()),
        };
        let has_files_name = is_alone && sheet_names::is_default(&sheet.name);
        let title = part.title.or((!has_files_name).then(|| sheet.name.clone()));
        Part { sheet_name: Some(sheet.name), title, ..part }
    };
    Ok(sheets.into_iter().map(part).collect())
}

fn reason_to_skip(sheet: &Worksheet) -> Option<&'static str> {
    let is_exported = || sheet.rows.as_ref().is_ok_and(|rows| TableTitles::read(rows).name.is_some());
    if sheet.is_chart {
        Some("which is a chart")
    } else if sheet.is_hidden {
        Some("which is hidden")
    } else if sheet_names::is_for_notes(&sheet.name) && !is_exported() {
        Some("whose name says that it holds notes")
    } else {
        None
    }
}
