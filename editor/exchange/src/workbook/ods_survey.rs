//! Finds the sheets in the XML of an `.ods`, with what `calamine` does not tell: their size, and their merged cells.

use std::collections::HashSet;

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::cells::{CELL_BYTES, Place, check_place};
use super::{check_sheet_count, damaged};

/// `calamine` cuts a row off there.
const WIDEST_ROW: usize = 16_384;

#[derive(Default)]
pub struct Table<'x> {
    pub name: String,
    pub is_hidden: bool,
    /// Its whole element.
    pub xml: &'x str,
    pub merges: Vec<Dimensions>,
    /// The formulas that have no value.
    pub uncalculated: Vec<Place>,
    /// Up to the last cell that holds something.
    height: usize,
    width: usize,
    /// With every repeat unrolled.
    text_bytes: usize,
    /// `calamine` holds each row up to its last cell but one, even if they are all empty.
    padding: usize,
    /// The first cell that is too far out.
    stray: Option<String>,
}

impl Table<'_> {
    /// About how much memory reading it takes.
    pub fn bytes(&self) -> Result<usize, String> {
        if let Some(stray) = &self.stray {
            return Err(stray.clone());
        }
        let cells = (self.height * self.width).max(self.padding);
        Ok(cells.saturating_mul(CELL_BYTES).saturating_add(self.text_bytes))
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn count(element: &BytesStart, name: &str) -> usize {
    let count: u64 = attribute(element, name).and_then(|text| text.parse().ok()).unwrap_or(1);
    count.clamp(1, u32::MAX.into()) as usize
}

pub fn survey(content: &str) -> Result<Vec<Table<'_>>, String> {
    // The reader does not count a byte-order mark in its positions.
    let content = content.trim_start_matches('\u{feff}');
    let mut reader = Reader::from_str(content);
    reader.config_mut().expand_empty_elements = true;
    let (mut tables, mut style, mut hidden_styles) = (Vec::new(), None, HashSet::new());
    loop {
        let start = reader.buffer_position() as usize;
        let element = match reader.read_event().map_err(damaged)? {
            Event::Start(element) => element,
            Event::Eof => return Ok(tables),
            _ => continue,
        };
        match element.name().as_ref() {
            "style:style" => style = attribute(&element, "style:name"),
            "style:table-properties" if attribute(&element, "table:display").as_deref() == Some("false") => {
                hidden_styles.extend(style.clone())
            }
            "table:table" => {
                let mut table = measure(&mut reader)?;
                table.xml = &content[start..reader.buffer_position() as usize];
                table.is_hidden =
                    attribute(&element, "table:style-name").is_some_and(|style| hidden_styles.contains(&style));
                // One with no name is the cache of a link to another program.
                if let Some(name) = attribute(&element, "table:name") {
                    tables.push(Table { name, ..table });
                }
                check_sheet_count(tables.len())?;
            }
            _ => {}
        }
    }
}

/// Reads up to the end of the table that has just started.
fn measure<'x>(reader: &mut Reader<&'x [u8]>) -> Result<Table<'x>, String> {
    let (mut table, mut row, mut rows, mut column) = (Table::default(), 0_usize, 0, 0_usize);
    let mut last_columns = 0;
    loop {
        let start = reader.buffer_position();
        let element = match reader.read_event().map_err(damaged)? {
            Event::Start(element) => element,
            Event::End(end) if end.name().as_ref() == "table:table" => return Ok(table),
            Event::Eof => return Err(damaged("a sheet does not end")),
            _ => continue,
        };
        match element.name().as_ref() {
            "table:table" => return Err(damaged("a sheet has another inside it")),
            "table:table-row" => {
                (row, rows, column) = (row.saturating_add(rows), count(&element, "table:number-rows-repeated"), 0);
                last_columns = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let columns = count(&element, "table:number-columns-repeated");
                let inside = inside_cell(reader)?;
                let cell = Cell { element, inside, bytes: (reader.buffer_position() - start) as usize };
                table.add(&cell, (row, column), (rows, columns));
                table.padding += std::mem::replace(&mut last_columns, columns.min(WIDEST_ROW));
                column = column.saturating_add(columns);
            }
            _ => {}
        }
    }
}

struct Cell<'x> {
    element: BytesStart<'x>,
    inside: Inside,
    bytes: usize,
}

#[derive(Default)]
struct Inside {
    has_paragraph: bool,
    /// A run of them is written as a count.
    spaces: usize,
}

fn inside_cell(reader: &mut Reader<&[u8]>) -> Result<Inside, String> {
    let (mut inside, mut depth) = (Inside::default(), 1);
    while depth > 0 {
        match reader.read_event().map_err(damaged)? {
            Event::Start(element) => {
                depth += 1;
                match element.name().as_ref() {
                    "text:p" => inside.has_paragraph = true,
                    "text:s" => inside.spaces = inside.spaces.saturating_add(count(&element, "text:c")),
                    _ => {}
                }
            }
            Event::End(_) => depth -= 1,
            Event::Eof => return Err(damaged("a cell does not end")),
            _ => {}
        }
    }
    Ok(inside)
}

impl Table<'_> {
    /// The cell stands for a block of `rows` and `columns` that are all the same.
    fn add(&mut self, cell: &Cell, (row, column): (usize, usize), (rows, columns): (usize, usize)) {
        let is_value = |key: &str| key.starts_with("office:") && key.contains("value");
        let has_value = cell.element.attributes().flatten().any(|attribute| is_value(attribute.key.as_ref()));
        let has_formula = attribute(&cell.element, "table:formula").is_some();
        if !has_value && !has_formula {
            return;
        }
        let (bottom, right) = (row.saturating_add(rows), column.saturating_add(columns));
        if let Err(stray) = check_place(bottom - 1, right - 1) {
            self.stray.get_or_insert(stray);
            return;
        }
        (self.height, self.width) = (self.height.max(bottom), self.width.max(right));
        let text = cell.bytes.saturating_add(cell.inside.spaces);
        // A cell that is there once takes no more than its XML, which is in memory already.
        let added = text.saturating_mul(rows * columns) - cell.bytes;
        self.text_bytes = self.text_bytes.saturating_add(added);

        let start = (row as u32, column as u32);
        if has_formula && !has_value && !cell.inside.has_paragraph {
            self.uncalculated.push(start);
        }
        let last = |first: u32, name| first.saturating_add(count(&cell.element, name) as u32 - 1);
        let end = (last(start.0, "table:number-rows-spanned"), last(start.1, "table:number-columns-spanned"));
        if end != start {
            self.merges.push(Dimensions { start, end });
        }
    }
}
