//! A project's curve tables, and its tables of effects, abilities and actors, as the sheets of an `.xlsx`.

use std::collections::HashSet;
use std::path::Path;

use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::*;
use gasworks_project::Project;
use gasworks_project::edit::table::{NAME_TITLE, Table};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, XlsxError};

use super::archive::Archive;
use crate::curve_sheet::table_titles::TableTitles;
use crate::curve_sheet::{self, MOST_COLUMNS, needs_quote};

const LONGEST_SHEET_NAME: usize = 31;
/// In letters.
const NARROWEST_COLUMN: usize = 8;
const WIDEST_COLUMN: usize = 48;

#[derive(Clone)]
enum Value {
    Empty,
    Number(f64),
    Text(String),
}

#[derive(Clone)]
struct Cell {
    value: Value,
    is_inherited: bool,
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        Self { value, is_inherited: false }
    }
}

struct Sheet {
    name: String,
    /// Lines above the header.
    titles: Vec<String>,
    /// The first is the header.
    rows: Vec<Vec<Cell>>,
}

/// The same assets give the same bytes.
pub fn write(project: &Project) -> Result<Vec<u8>, String> {
    let mut names = SheetNames::default();
    let tables = Table::KINDS.map(|kind| Table::of(project, kind, false));
    let assets = tables.iter().filter(|table| !table.rows.is_empty()).map(|table| asset_sheet(table, &mut names));
    let assets: Vec<Sheet> = assets.collect();
    let curves = project.bundle.all::<CurveTable>().map(|(name, table)| curve_sheet(name, table, &mut names));
    let sheets: Vec<Sheet> = curves.chain(assets).collect();
    // The second has the checksum of the first among its properties, which the checksum leaves out.
    let checksum = Archive::of(bytes(&sheets, "")?)?.checksum();
    bytes(&sheets, &seal(checksum))
}

fn seal(checksum: u64) -> String {
    format!("Exported by Gasworks, {checksum:016x}")
}

/// Why the file has to stay, unless it is an export that no program has saved since.
pub fn objection(file: &Path) -> Option<String> {
    let not_ours = || Some("it is not an earlier `xlsx` export".into());
    let Ok(mut archive) = Archive::open(file) else { return not_ours() };
    let properties = archive.text("docProps/core.xml").unwrap_or_default();
    if properties.contains(&seal(archive.checksum())) {
        None
    } else if properties.contains("Exported by Gasworks") {
        Some("it has been saved by another program since it was exported".into())
    } else {
        not_ours()
    }
}

/// The folded names that are taken.
#[derive(Default)]
struct SheetNames(HashSet<String>);

impl SheetNames {
    /// As near to `wanted` as Excel allows.
    fn claim(&mut self, wanted: &str) -> String {
        let legal = wanted.replace(['[', ']', ':', '*', '?', '/', '\\', '\''], "_");
        let mut number = 1;
        loop {
            let suffix = if number == 1 { String::new() } else { format!(" ({number})") };
            // Excel counts in UTF-16.
            let mut name = legal.clone();
            while name.encode_utf16().count() + suffix.len() > LONGEST_SHEET_NAME {
                name.pop();
            }
            name += &suffix;
            // Excel keeps `History` for itself.
            if fold(&name) != "history" && self.0.insert(fold(&name)) {
                return name;
            }
            number += 1;
        }
    }
}

/// An import takes a leading apostrophe for a mark of text, and trims what has none.
fn name_cell(name: &Name) -> Cell {
    let name = name.as_str();
    let is_misread = name.trim() != name || name.starts_with('\'') && needs_quote(name);
    Value::Text(format!("{}{name}", if is_misread { "'" } else { "" })).into()
}

fn curve_sheet(name: &Name, table: &CurveTable, names: &mut SheetNames) -> Sheet {
    let (levels, sheet_name) = (curve_sheet::levels(&table.curves), names.claim(name.as_str()));
    let has_levels_down = levels.len() >= MOST_COLUMNS;
    // A row that starts as the header does is taken for the header of a second table.
    let is_free = |corner: &&str| table.curves.find(&(*corner).into()).is_none();
    let corner =
        if has_levels_down { "Level" } else { ["Name", "Curve", "Row"].into_iter().find(is_free).unwrap_or("") };
    let header = [Value::Text(corner.into())].into_iter().chain(levels.iter().copied().map(Value::Number));
    let mut rows = vec![Vec::from_iter(header.map(Cell::from))];
    for (curve, keys) in table.curves.iter() {
        let values = curve_sheet::keys_at(keys, &levels).map(|value| value.map_or(Value::Empty, Value::Number).into());
        rows.push([name_cell(curve)].into_iter().chain(values).collect());
    }
    if has_levels_down {
        rows = (0..=levels.len()).map(|column| rows.iter().map(|row| row[column].clone()).collect()).collect();
    }
    Sheet { titles: TableTitles::of(name, &sheet_name, table).lines(), name: sheet_name, rows }
}

fn asset_sheet(table: &Table, names: &mut SheetNames) -> Sheet {
    let titles = [NAME_TITLE.to_owned()].into_iter().chain(table.columns.iter().map(|column| column.title()));
    let mut rows = vec![Vec::from_iter(titles.map(|title| Value::Text(title).into()))];
    for row in &table.rows {
        let cells = row.cells.iter().map(|cell| {
            let value = match cell.number() {
                _ if cell.text.is_empty() => Value::Empty,
                // A duration of `3 turns` has a number too.
                Some(number) if cell.text.parse::<f64>().is_ok() => Value::Number(number),
                _ => Value::Text(cell.text.clone()),
            };
            Cell { value, is_inherited: cell.is_inherited }
        });
        rows.push([Value::Text(row.id.name.to_string()).into()].into_iter().chain(cells).collect());
    }
    Sheet { name: names.claim(&capitalised(table.kind.bundle_field())), titles: Vec::new(), rows }
}

fn bytes(sheets: &[Sheet], comment: &str) -> Result<Vec<u8>, String> {
    let mut workbook = Workbook::new();
    for sheet in sheets {
        add(&mut workbook, sheet).map_err(|error| format!("the sheet `{}` cannot be written: {error}", sheet.name))?;
    }
    let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(|error| error.to_string())?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created).set_comment(comment));
    workbook.save_to_buffer().map_err(|error| error.to_string())
}

fn add(workbook: &mut Workbook, Sheet { name, titles, rows }: &Sheet) -> Result<(), XlsxError> {
    let (plain, subdued) = (Format::new(), Format::new().set_italic().set_font_color(0x6b7280));
    let heading = Format::new().set_bold().set_border_bottom(FormatBorder::Thin);
    let heading_of_values = heading.clone().set_align(FormatAlign::Right);
    let worksheet = workbook.add_worksheet().set_name(name)?;
    for (title, row) in titles.iter().zip(0..) {
        worksheet.write_string_with_format(row, 0, title, &subdued)?;
    }
    let (top, mut widths) = (titles.len() as u32, vec![NARROWEST_COLUMN; rows[0].len()]);
    for (cells, row) in rows.iter().zip(top..) {
        for (index, cell) in cells.iter().enumerate() {
            let column = u16::try_from(index).map_err(|_| XlsxError::RowColumnLimitError)?;
            let format = match row == top {
                true if rows.get(1).is_some_and(|first| matches!(first[index].value, Value::Number(_))) => {
                    &heading_of_values
                }
                true => &heading,
                false if cell.is_inherited => &subdued,
                false => &plain,
            };
            match &cell.value {
                Value::Empty => {}
                Value::Number(number) => _ = worksheet.write_number_with_format(row, column, *number, format)?,
                Value::Text(text) => {
                    worksheet.write_string_with_format(row, column, text, format)?;
                    widths[index] = widths[index].max(text.chars().count() + 2).min(WIDEST_COLUMN);
                }
            }
        }
    }
    for (width, column) in widths.into_iter().zip(0..) {
        worksheet.set_column_width(column, width as f64)?;
    }
    worksheet.set_freeze_panes(top + 1, 1).map(drop)
}
