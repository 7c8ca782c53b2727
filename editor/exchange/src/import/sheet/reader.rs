//! Reads a sheet as tags, curves, constants, actors, `AttributeMetaData` or a table of assets.

use std::collections::HashSet;

use gasworks_analysis::report::listed;
use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::header::{self, column_of, first_column};
use super::layout::Layout;
use super::{ActorRows, AssetRows, Base, Grid, Holds, Outline, Reading, Source};
use crate::Notes;
use crate::curve_sheet::headers::*;
use crate::curve_sheet::{self, Flaw, Marks, Row, Unreadable, transposed};
use crate::import::scan::Contents;
use crate::tag_collector::TagCollector;

pub(super) struct Reader<'a> {
    pub grid: &'a Grid,
    pub reading: &'a Reading,
    pub notes: &'a mut Notes,
    /// Filled in step by step, so that a refused sheet shows how far it got.
    pub outline: &'a mut Outline,
}

impl Reader<'_> {
    pub fn read(mut self) -> Result<Contents, Unreadable> {
        let contents = self.contents();
        // A failed formula or a date is the cause of whatever else has gone wrong, and would pass for a name.
        for row in &self.grid.rows {
            let is_read = |column| self.outline.role(row.number, column) != super::CellRole::LeftOut;
            if let Some(&(column, flaw)) = row.flaws.iter().find(|(column, _)| is_read(*column)) {
                return Err(row.refuse(column, flaw));
            }
        }
        contents
    }

    fn contents(&mut self) -> Result<Contents, Unreadable> {
        let mut rows = self.chosen_rows();
        let (at, holds) = self.find_header(&rows);
        self.outline.holds = holds;
        let under = rows.split_off(at.map_or(0, |at| at + 1).min(rows.len()));
        let header = rows.pop().unwrap_or_else(|| Row::new(0, csv::StringRecord::new()));
        self.outline.header = at.and(Some(header.number));
        let (header, rows) = self.chosen_columns(header, under);
        self.outline.read_rows(&rows);
        match holds {
            Some(Holds::Tags) => Ok(self.tags(&header, &rows)),
            Some(Holds::BaseValues) => self.meta_data(&header, &rows),
            Some(Holds::Table(kind)) => Ok(self.table(kind, header, rows)),
            _ => self.numbers(&header, &rows),
        }
    }

    /// From the chosen header to the chosen end, without those that are chosen to be left out.
    fn chosen_rows(&mut self) -> Vec<Row> {
        let all = &self.grid.rows;
        let start = self.reading.header_among(all).unwrap_or(0);
        let end = self.reading.end.as_ref().and_then(|end| end.row_among(all)).filter(|end| *end > start);
        let left_out = self.reading.rows_among(all, false);
        for row in &left_out {
            self.notes.left_out(format!("row {row}, as chosen"));
        }
        if let Some(end) = end {
            self.notes.left_out(format!("row {end} and all below it, as chosen"));
        }
        let is_read = |row: &&Row| (start..end.unwrap_or(usize::MAX)).contains(&row.number);
        all.iter().filter(is_read).filter(|row| !left_out.contains(&row.number)).cloned().collect()
    }

    fn chosen_columns(&mut self, header: Row, rows: Vec<Row>) -> (Row, Vec<Row>) {
        let left_out = self.reading.columns_under(&header, false);
        if left_out.is_empty() {
            return (header, rows);
        }
        for &column in &left_out {
            self.notes.left_out(match header.cell(column) {
                "" => format!("column {}, as chosen", self.grid.source.column(column)),
                title => format!("the column `{title}`, as chosen"),
            });
        }
        let without = |row: &Row| row.keeping(|column| !left_out.contains(&column));
        (without(&header), rows.iter().map(without).filter(|row| row.filled().next().is_some()).collect())
    }

    /// Its place among the rows, and what the sheet holds if that is known by now.
    fn find_header(&mut self, rows: &[Row]) -> (Option<usize>, Option<Holds>) {
        let (is_first, chosen) = (self.reading.header.is_some(), self.reading.holds);
        match header::telling(rows, is_first) {
            Some((at, holds)) if chosen.is_none_or(|chosen| chosen == holds) => (Some(at), Some(holds)),
            _ if is_first => (Some(0), chosen),
            _ if chosen == Some(Holds::Tags) => (header::over_tags(rows), chosen),
            _ => {
                let titles = header::count_titles(rows);
                let at = titles + header::over_numbers(&rows[titles..]);
                for row in &rows[titles..at] {
                    self.notes.left_out(format!("row {}, which is above the header", row.number));
                }
                (Some(at), chosen)
            }
        }
    }

    fn numbers(&mut self, header: &Row, rows: &[Row]) -> Result<Contents, Unreadable> {
        let layout = Layout::of(header, rows, self)?;
        let Layout { header, rows, names, values, marks, .. } = &layout;
        let (corner, source) = (header.cell(*names), self.grid.source);
        let value_column = values.iter().copied().find(|column| is_over_values(header.cell(*column)));
        let guess = if layout.has_levels_down || values.iter().any(|column| is_level(header.cell(*column))) {
            Some(Holds::Curves)
        } else if value_column.is_some() && is_over_stats(corner)
            || values.len() == 1 && (value_column.is_some() || is_over_stats(corner))
        {
            Some(Holds::Constants)
        } else if values.len() > 1 || is_over_actors(corner) || layout.has_other_columns {
            Some(Holds::Actors)
        } else {
            None
        };
        let holds = self.reading.holds.or(guess);
        self.outline.holds = holds.or(Some(Holds::Constants));
        match holds {
            Some(Holds::Curves) if layout.has_levels_down => {
                let turned = transposed(header, rows, *names)?;
                curve_sheet::curves(&turned.header, &turned.rows, turned.names, *marks).map(Contents::Curves)
            }
            Some(Holds::Curves) => self.levels_across(&layout),
            Some(Holds::Constants) => {
                let chosen = self.reading.columns_under(header, true).pop().filter(|column| values.contains(column));
                let column = chosen.or(value_column).unwrap_or(values[0]);
                for other in values.iter().filter(|other| **other != column) {
                    self.notes
                        .left_out(format!("the column `{}`, since a constant has one value", header.cell(*other)));
                }
                self.outline.values = vec![column];
                constants(&layout, column).map(Contents::Curves)
            }
            Some(_) if self.reading.names_across.unwrap_or(is_over_stats(corner) && source != Source::Json) => {
                self.outline.has_names_across = true;
                let turned = transposed(header, rows, *names)?;
                actors(&turned.header, &turned.rows, turned.names, *marks).map(Contents::Actors)
            }
            Some(_) => actors(header, rows, *names, *marks).map(Contents::Actors),
            None => {
                Ok(Contents::ConstantsOrActors(constants(&layout, values[0])?, actors(header, rows, *names, *marks)?))
            }
        }
    }

    fn levels_across(&mut self, layout: &Layout) -> Result<Contents, Unreadable> {
        let Layout { header, rows, names, values, marks, .. } = layout;
        let corner = header.cell(*names);
        if !is_corner(corner) && self.reading.header.is_none() {
            if !counts_levels(header, *names) && self.reading.holds.is_none() {
                return Err(header.refuse(*names, Flaw::NoHeader));
            }
            let number = header.number;
            self.notes.approximated(format!("row {number}, `{corner}`, is taken for the levels, and not for a curve"));
        }
        // A second table under the first has levels of its own.
        if let Some(row) = rows.iter().find(|row| !corner.is_empty() && plain(row.cell(*names)) == plain(corner)) {
            return Err(row.refuse(*names, Flaw::Repeated));
        }
        let may_be_from_unreal = matches!(self.grid.source, Source::Commas | Source::SemicolonsOrTabs);
        let is_short = |row: &&Row| may_be_from_unreal && values.last().is_some_and(|last| row.cell(*last).is_empty());
        for row in rows.iter().filter(is_short) {
            let (number, name) = (row.number, row.cell(*names));
            self.notes.approximated(format!(
                "row {number}, `{name}`, is short: Unreal's export moves such a row's values left, so check its levels"
            ));
        }
        curve_sheet::curves(header, rows, *names, *marks).map(Contents::Curves)
    }

    fn tags(&mut self, header: &Row, rows: &[Row]) -> Contents {
        let tag = self.reading.names_under(header).or(column_of(header, &["tag"])).unwrap_or(first_column(rows));
        let chosen = self.reading.columns_under(header, true).pop();
        let comment = chosen.or(column_of(header, &["devcomment", "comment", "description"]));
        (self.outline.names, self.outline.values) = (Some(tag), Vec::from_iter(comment));
        let mut tags = TagCollector::default();
        for row in rows {
            let comment = comment.map_or("", |comment| row.cell(comment));
            tags.declare(row.cell(tag), comment, &format!("row {}", row.number), self.notes);
        }
        Contents::Tags(tags.finish(self.notes))
    }

    fn meta_data(&mut self, header: &Row, rows: &[Row]) -> Result<Contents, Unreadable> {
        let left = first_column(rows).min(first_column(std::slice::from_ref(header)));
        let names = self.reading.names_under(header).unwrap_or(left);
        let base = column_of(header, &["basevalue"]).ok_or(Unreadable::NoNumbers)?;
        (self.outline.names, self.outline.values) = (Some(names), vec![base]);
        let others = header.filled().filter(|(column, _)| ![names, base].contains(column));
        let others = listed(others.map(|(_, name)| format!("`{name}`")), "and");
        if !others.is_empty() {
            self.notes.left_out(format!("{others}; Unreal itself uses only the base value"));
        }
        let marks = self.grid.source.marks(rows.iter().flat_map(|row| row.cells.iter().skip(names + 1)));
        let marks = marks.among(rows.iter().map(|row| row.cell(base)));
        let (mut bases, mut seen) = (Vec::new(), HashSet::new());
        for row in rows {
            if row.cell(base).is_empty() {
                self.notes.left_out(format!("row {}, `{}`, which has no base value", row.number, row.cell(names)));
                continue;
            }
            let name = unique_name(row, names, &mut seen)?;
            bases.push(Base::new(name, marks.read(row.cell(base)).map_err(|flaw| row.refuse(base, flaw))?));
        }
        if bases.is_empty() { Err(Unreadable::NoNumbers) } else { Ok(Contents::MetaData(bases)) }
    }

    /// Its cells mean something only beside the project's own table.
    fn table(&mut self, kind: Kind, header: Row, mut rows: Vec<Row>) -> Contents {
        let names = self.reading.names_under(&header).or(column_of(&header, &["name"])).unwrap_or(0);
        rows.retain(|row| !row.cell(names).is_empty());
        self.outline.read_rows(&rows);
        self.outline.names = Some(names);
        self.outline.values = header.filled().map(|(column, _)| column).filter(|column| *column != names).collect();
        Contents::Assets(AssetRows { kind, header, rows, names, source: self.grid.source })
    }
}

/// Curves with one key, at level 1.
fn constants(
    Layout { header, rows, names, marks, .. }: &Layout,
    column: usize,
) -> Result<curve_sheet::Curves, Unreadable> {
    let levels = Row::new(header.number, (0..=column).map(|place| if place == column { "1" } else { "" }).collect());
    let rows = rows.iter().filter(|row| !row.cell(column).is_empty());
    let rows: Vec<Row> = rows.map(|row| row.keeping(|place| place == column || place == *names)).collect();
    curve_sheet::curves(&levels, &rows, *names, marks.among(rows.iter().map(|row| row.cell(column))))
}

fn unique_name<'r>(row: &'r Row, column: usize, seen: &mut HashSet<String>) -> Result<&'r str, Unreadable> {
    match row.cell(column) {
        "" => Err(row.refuse(row.filled().next().map_or(column, |(first, _)| first), Flaw::Nameless)),
        name if seen.insert(fold(name)) => Ok(name),
        _ => Err(row.refuse(column, Flaw::Repeated)),
    }
}

fn actors(header: &Row, rows: &[Row], names: usize, marks: Marks) -> Result<ActorRows, Unreadable> {
    let mut columns: IndexMap<usize, (Base, Marks)> = IndexMap::new();
    for (column, title) in header.filled().filter(|(column, _)| *column != names) {
        let base = Base::new(title, 0.0);
        let is_same = |(held, _): &(Base, Marks)| {
            let sets = held.set.as_deref().zip(base.set.as_deref());
            plain(&held.attribute) == plain(&base.attribute) && sets.is_none_or(|(one, other)| fold(one) == fold(other))
        };
        if columns.values().any(is_same) {
            return Err(header.refuse(column, Flaw::Repeated));
        }
        columns.insert(column, (base, marks.among(rows.iter().map(|row| row.cell(column)))));
    }
    let (mut actors, mut seen) = (Vec::new(), HashSet::new());
    for row in rows {
        let (name, mut bases) = (unique_name(row, names, &mut seen)?, Vec::new());
        for (column, text) in row.filled().filter(|(column, _)| *column != names) {
            let (base, marks) = columns.get(&column).ok_or_else(|| row.refuse(column, Flaw::UnderNoName))?;
            bases.push(Base { value: marks.read(text).map_err(|flaw| row.refuse(column, flaw))?, ..base.clone() });
        }
        actors.push((name.to_owned(), bases));
    }
    if actors.is_empty() { Err(Unreadable::NoNumbers) } else { Ok(actors) }
}
