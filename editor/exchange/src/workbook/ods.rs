//! Reads `.ods`. `calamine` unrolls all of a file's sheets into rectangles as it opens it, gigabytes for one far cell,
//! and fails as a whole. So each sheet is measured first, and handed over as a workbook of its own.

use std::io::{Cursor, Write};

use calamine::{Data, Ods, Reader};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::archive::Archive;
use super::cells::{Budget, Cell, Cells};
use super::ods_survey::{Table, survey};
use super::{Worksheet, damaged};
use crate::curve_sheet::Row;

pub const CONTENT: &str = "content.xml";
const MANIFEST: &str = "META-INF/manifest.xml";
const MIME_TYPE: &str = "application/vnd.oasis.opendocument.spreadsheet";
/// LibreOffice 24.2 and later encrypt the whole document as this one part.
pub const ENCRYPTED: &str = "encrypted-package";

pub fn read(archive: &mut Archive) -> Result<Vec<Worksheet>, String> {
    if archive.has(ENCRYPTED) || archive.text(MANIFEST).is_ok_and(|text| text.contains("manifest:encryption-data")) {
        return Err("it has a password; save it with none".into());
    } else if !archive.text("mimetype").is_ok_and(|text| text.starts_with(MIME_TYPE)) {
        return Err("it is a document, but not a workbook".into());
    }
    let (content, mut budget, mut sheets) = (archive.text(CONTENT)?, Budget::new(), Vec::new());
    for table in survey(&content)? {
        let rows = rows(&table, &mut budget);
        sheets.push(Worksheet { name: table.name, is_hidden: table.is_hidden, is_chart: false, rows });
    }
    Ok(sheets)
}

fn rows(table: &Table, budget: &mut Budget) -> Result<Vec<Row>, String> {
    // The rectangle is paid for from a copy, since it is freed once the cells are taken from it.
    budget.start_sheet();
    budget.clone().spend(table.bytes()?)?;
    let mut workbook = Ods::new(alone(table.xml).map_err(damaged)?).map_err(damaged)?;
    let name = workbook.sheet_names().pop().unwrap_or_default();
    let values = workbook.worksheet_range(&name).map_err(damaged)?;
    let formulas = workbook.worksheet_formula(&name).map_err(damaged)?;

    let (mut cells, (top, left)) = (Cells::default(), values.start().unwrap_or_default());
    for (row, column, value) in values.used_cells() {
        let place = (top + row as u32, left + column as u32);
        let formula = formulas.get_value(place).map_or("", String::as_str);
        // LibreOffice makes these of the truth values of an `.xlsx`, and stores them as 1 and 0.
        let value = match formula {
            "of:=TRUE()" | "of:=FALSE()" => Data::Bool(formula == "of:=TRUE()"),
            _ => value.clone(),
        };
        cells.put(place, Cell::of(value, !formula.is_empty()), budget)?;
    }
    for &place in &table.uncalculated {
        let formula = formulas.get_value(place).and_then(|formula| formula.split_once('='));
        cells.put(place, Cell::uncalculated(formula.map_or("…", |(_, formula)| formula)), budget)?;
    }
    cells.spread(&table.merges, budget)?;
    Ok(cells.into_rows())
}

/// The least that `calamine` opens as a workbook.
fn alone(table: &str) -> zip::result::ZipResult<Cursor<Vec<u8>>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (part, text) in [("mimetype", MIME_TYPE), (MANIFEST, ""), (CONTENT, table)] {
        zip.start_file(part, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        zip.write_all(text.as_bytes())?;
    }
    zip.finish()
}
