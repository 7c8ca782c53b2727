//! Takes the cells of an exported table of effects, abilities or actors back into its assets.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use gasworks_project::edit::sheet_links::Mark;
use gasworks_project::edit::table::{Cell, Column, Edit, NAME_TITLE, Table, Value};
use gasworks_project::{Item, Project};
use indexmap::IndexMap;

use super::sheet::{AssetRows, Base};
use super::{Arrival, Importer};
use crate::asset_sheet::{plain, unquoted};
use crate::curve_sheet::{Flaw, Row, is_number};
use crate::unreal::linker::{legal_folder, legal_name};

/// What the table shows for an attribute that starts at its maximum.
const FULL: &str = "full";

/// The cells that a linked sheet last had in an asset's row, by their headers, without the empty ones.
type Record = IndexMap<String, String>;

fn record_of(asset: &Asset, origin: &str) -> Option<Record> {
    serde_json::from_str(Mark::Cells.get(asset, origin)?).ok()
}

/// A row of the sheet, and the asset that it is about.
struct Line<'r> {
    row: &'r Row,
    id: AssetId,
    is_new: bool,
}

#[derive(PartialEq)]
enum Verdict {
    Agrees,
    Taken,
    Differs { is_source_new: bool },
}

/// `last` is what the sheet had before, if that is known.
fn verdict(own: &Cell, new: &str, last: Option<&str>) -> Verdict {
    let is_own =
        |text: &str| text == own.text.trim() || text.parse().is_ok_and(|value| own.text.parse() == Ok::<f64, _>(value));
    match last {
        _ if is_own(new) => Verdict::Agrees,
        // The sheet goes on showing what was inherited when it was exported.
        Some(last) if last == new && own.is_inherited => Verdict::Agrees,
        Some(last) if last != new && (is_own(last) || own.is_inherited) => Verdict::Taken,
        _ => Verdict::Differs { is_source_new: last != Some(new) },
    }
}

impl Importer<'_> {
    /// One cell that does not fit refuses the sheet, as it would a paste.
    pub(super) fn asset_table(&mut self, file: usize, sheet: &AssetRows) {
        let taken = self.lines(file, sheet).and_then(|lines| {
            self.add_attributes(file, sheet, &lines);
            self.take_cells(file, sheet, &lines)
        });
        self.reports[file].failure = taken.err();
    }

    /// A row says too little of an effect or an ability to make one.
    fn lines<'r>(&mut self, file: usize, sheet: &'r AssetRows) -> Result<Vec<Line<'r>>, String> {
        let (project, origin) = (&self.linker.project, &self.files[file].origin);
        let of_kind = project.bundle.assets.iter().filter(|(id, _)| id.kind == sheet.kind);
        let renamed: HashMap<String, &AssetId> =
            of_kind.filter_map(|(id, asset)| Some((fold(record_of(asset, origin)?.get(NAME_TITLE)?), id))).collect();
        let (mut lines, mut seen, mut unknown) = (Vec::new(), HashSet::new(), Vec::new());
        for row in &sheet.rows {
            let name = unquoted(row.cell(sheet.names));
            let id =
                renamed.get(&fold(name)).map_or_else(|| AssetId::new(sheet.kind, legal_name(name)), |id| (*id).clone());
            let is_new = !project.contains(&id);
            if !seen.insert(id.clone()) {
                return Err(sheet.source.describe(&row.refuse(sheet.names, Flaw::Repeated)));
            } else if is_new && (sheet.kind != Kind::Actor || project.name_obstacle(&id).is_some()) {
                unknown.push((row.number, name));
            } else {
                lines.push(Line { row, id, is_new });
            }
        }
        let (notes, noun) = (&mut self.reports[file].notes, sheet.kind.noun());
        if lines.is_empty() {
            notes.left_out(format!(
                "this sheet, which can only edit {}, and names none of the project's",
                sheet.kind.bundle_field()
            ));
        } else {
            for (number, name) in unknown {
                notes.left_out(format!("row {number}, `{name}`, since the project has no {noun} of this name"));
            }
        }
        Ok(lines)
    }

    /// A column of numbers that the table of actors lacks is a new attribute.
    fn add_attributes(&mut self, file: usize, sheet: &AssetRows, lines: &[Line]) {
        if sheet.kind != Kind::Actor {
            return;
        }
        let table = Table::of(&self.linker.project, sheet.kind, true);
        for (at, title) in sheet.header.filled().filter(|(at, _)| *at != sheet.names) {
            let is_given = |line: &&Line| is_number(line.row.cell(at));
            if column_called(&table, title).is_some() || !lines.iter().any(|line| is_given(&line)) {
                continue;
            }
            let (name, mut holder) = (self.attribute(&Base::new(title, 0.0)), Actor::default());
            holder.attributes.set(name.clone(), Formula::default());
            self.linker.make_missing(Asset::from(holder).references());
            for line in lines.iter().filter(is_given) {
                self.give_attributes(line.id.clone(), std::slice::from_ref(&name));
            }
        }
        self.credit(file);
    }

    fn take_cells(&mut self, file: usize, sheet: &AssetRows, lines: &[Line]) -> Result<(), String> {
        let (scanned, mut project) = (&self.files[file], self.linker.project.clone());
        for line in lines.iter().filter(|line| line.is_new) {
            let folder = legal_folder(scanned.folders.iter().map(String::as_str));
            project.put(Item::new(line.id.name.clone(), folder, project.blank(sheet.kind)));
        }
        let table = Table::of(&project, sheet.kind, false);
        let mut columns = Vec::new();
        for (at, title) in sheet.header.filled().filter(|(at, _)| *at != sheet.names && !lines.is_empty()) {
            match column_called(&table, title) {
                Some(column) if columns.iter().any(|(_, seen)| *seen == column) => {
                    return Err(sheet.source.describe(&sheet.header.refuse(at, Flaw::Repeated)));
                }
                Some(column) => columns.push((at, column)),
                None => {
                    self.reports[file].notes.left_out(format!("the column `{title}`, which the table does not have"))
                }
            }
        }
        let numeric = || columns.iter().filter(|(_, column)| table.columns[*column].is_numeric());
        let marks = sheet.source.marks(lines.iter().flat_map(|line| numeric().map(|(at, _)| line.row.cell(*at))));
        let places: HashMap<&AssetId, usize> = table.rows.iter().map(|row| &row.id).zip(0..).collect();
        let refusal = |row: &Row, at: usize, reason: &str| format!("{}: {reason}", sheet.source.cell(row.number, at));

        let (mut edits, mut edited_cells, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
        for Line { row, id, is_new } in lines {
            let recorded = project.bundle.assets.get(id).and_then(|asset| record_of(asset, &scanned.origin));
            let mut record = Record::from([(NAME_TITLE.to_owned(), unquoted(row.cell(sheet.names)).to_owned())]);
            let mut arrival = if *is_new { Arrival::Added } else { Arrival::Unchanged };
            for &(at, column) in &columns {
                let (heading, own) = (&table.columns[column], &table.rows[places[id]].cells[column]);
                let new = plain(heading, unquoted(row.cell(at)), marks).map_err(|reason| refusal(row, at, &reason))?;
                let title = heading.title();
                let last = recorded.as_ref().map(|recorded| recorded.get(&title).map_or("", String::as_str));
                let is_unset = new.is_empty() || new == FULL && matches!(heading, Column::Attribute(_));
                let verdict = match verdict(own, &new, last) {
                    _ if is_unset && (*is_new || own.is_inherited) => Verdict::Agrees,
                    Verdict::Differs { .. } if *is_new => Verdict::Taken,
                    verdict => verdict,
                };
                let is_kept = matches!(verdict, Verdict::Differs { .. }) && !(self.overwrites)(id);
                arrival = match verdict {
                    Verdict::Differs { is_source_new } if is_kept => {
                        let (name, own) = (&id.name, &own.text);
                        let note = format!("`{new}` for the `{title}` of `{name}`, since the project has `{own}`");
                        self.reports[file].notes.left_out(note);
                        Arrival::Kept {
                            is_source_new: is_source_new || arrival == Arrival::Kept { is_source_new: true },
                        }
                    }
                    Verdict::Differs { .. } => Arrival::Overwritten,
                    Verdict::Taken if arrival == Arrival::Unchanged => Arrival::Updated,
                    _ => arrival,
                };
                if verdict != Verdict::Agrees && !is_kept {
                    let text = if is_unset { String::new() } else { new.clone() };
                    edits.push(Edit { row: places[id], column, value: Value::Text(text) });
                    edited_cells.push((*row, at));
                }
                let seen = if is_kept { last.map_or(new, String::from) } else { new };
                if !seen.is_empty() {
                    record.insert(title, seen);
                }
            }
            outcomes.push((id.clone(), arrival, record));
        }

        let edited = table.edit(&project, &edits);
        if let Some((edit, reason)) = edited.skipped.first() {
            return Err(refusal(edited_cells[*edit].0, edited_cells[*edit].1, reason));
        }
        for item in edited.items {
            project.put(item);
        }
        self.finish_table(file, project, outcomes);
        Ok(())
    }

    fn finish_table(&mut self, file: usize, mut project: Project, outcomes: Vec<(AssetId, Arrival, Record)>) {
        let scanned = &self.files[file];
        for (id, arrival, record) in outcomes {
            if scanned.is_linked() {
                Mark::Cells.set(&mut project, &id, &scanned.origin, serde_json::to_string(&record).ok().as_deref());
            }
            self.reports[file].arrivals.push((id, arrival));
        }
        self.linker.project = project;
    }
}

fn column_called(table: &Table, title: &str) -> Option<usize> {
    table.columns.iter().position(|column| fold(&column.title()) == fold(unquoted(title)))
}
