//! Reads `.xlsx` cell by cell. `calamine`'s ranges would hold the whole rectangle between the farthest cells.

use std::io::{Read, Seek};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx, XlsxFormulaMetadata};

use super::archive::Archive;
use super::cells::{Budget, Cell, Cells};
use super::{Worksheet, check_sheet_count, damaged};
use crate::curve_sheet::Row;

pub fn read(archive: &mut Archive) -> Result<Vec<Worksheet>, String> {
    let main_part = archive.text("xl/workbook.xml");
    let mut workbook = match Xlsx::new(archive.bytes()) {
        Ok(workbook) if !workbook.sheets_metadata().is_empty() => workbook,
        Err(error) if main_part.is_ok() => return Err(damaged(error)),
        _ => return Err("it is a zip archive, but not a workbook".into()),
    };
    let awaits_calculation = main_part.is_ok_and(|text| text.contains(r#"fullCalcOnLoad="1""#));
    let (listed, mut budget, mut sheets) = (workbook.sheets_metadata().to_vec(), Budget::new(), Vec::new());
    check_sheet_count(listed.len())?;
    for sheet in listed {
        budget.start_sheet();
        let rows = match sheet.typ {
            SheetType::WorkSheet => rows(&mut workbook, &sheet.name, awaits_calculation, &mut budget),
            _ => Ok(Vec::new()),
        };
        let (is_hidden, is_chart) = (sheet.visible != SheetVisible::Visible, sheet.typ == SheetType::ChartSheet);
        sheets.push(Worksheet { name: sheet.name, is_hidden, is_chart, rows });
    }
    Ok(sheets)
}

fn rows(
    workbook: &mut Xlsx<impl Read + Seek>,
    name: &str,
    awaits_calculation: bool,
    budget: &mut Budget,
) -> Result<Vec<Row>, String> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut cells, mut zeros, mut has_results) = (Cells::default(), Vec::new(), false);
    while let Some(read) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let (value, place) = (Data::from(read.value), read.pos);
        let formula = match &read.formula {
            None => {
                cells.put(place, Cell::of(value, false), budget)?;
                continue;
            }
            Some(XlsxFormulaMetadata::Normal { formula } | XlsxFormulaMetadata::Shared { formula, .. }) => formula,
            Some(_) => "…",
        };
        match value {
            Data::Empty => cells.put(place, Cell::uncalculated(formula), budget)?,
            Data::Float(0.0) if awaits_calculation => {
                cells.put(place, Cell::of(value, true), budget)?;
                zeros.push((place, Cell::uncalculated(formula)));
            }
            _ => {
                cells.put(place, Cell::of(value, true), budget)?;
                has_results = true;
            }
        }
    }
    drop(reader);
    // XlsxWriter, and so pandas, stores 0 for every formula, and asks the spreadsheet to work them out.
    if !has_results {
        for (place, cell) in zeros {
            cells.put(place, cell, budget)?;
        }
    }
    cells.spread(&workbook.merge_cells_by_sheet_name(name).map_err(damaged)?, budget)?;
    Ok(cells.into_rows())
}
