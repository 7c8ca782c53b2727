//! Asks for a table's edits, and says what came of them.

use forms::problem_text;
use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::Severity;
use gasworks_exchange::asset_sheet;
use gasworks_project::edit::table::{Edit, Edited, NAME_TITLE, Value};
use indexmap::{IndexMap, IndexSet};
use intents::Intent;

use super::Editor;

impl Editor<'_> {
    fn refuse(&mut self, reason: &str) {
        self.memory.message = Some((Severity::Error, problem_text(reason, None)));
    }

    /// In the selected rows.
    pub fn change_column(&mut self, column: usize, value: Result<Value, String>) {
        let cells: Vec<_> = self.selected_rows().into_iter().map(|row| (row, column)).collect();
        self.change(&cells, value);
    }

    /// Changes cells, each a row and a column, in one step. Says whether any of them took the value.
    pub fn change(&mut self, cells: &[(usize, usize)], value: Result<Value, String>) -> bool {
        let Ok(value) = value.inspect_err(|reason| self.refuse(reason)) else { return false };
        let edits: Vec<Edit> = cells.iter().map(|&(row, column)| Edit { row, column, value: value.clone() }).collect();
        let (edited, table) = (self.table.edit(self.view.project, &edits), self.table);
        let name = |edit: usize| table.rows[cells[edit].0].id.name.to_string();
        let mut by_reason: IndexMap<&str, IndexSet<String>> = IndexMap::new();
        for (edit, reason) in &edited.skipped {
            by_reason.entry(reason).or_default().insert(name(*edit));
        }
        let told = by_reason.iter().take(3).map(|(reason, names)| {
            let more = (names.len() > 3).then(|| format!("{} more", names.len() - 3));
            let names = listed(names.iter().take(3).cloned().chain(more), "and");
            problem_text(
                &format!("{} {names}: {reason}", if cells.len() == 1 { "cannot change" } else { "skipped" }),
                None,
            )
        });
        let (told, is_taken) = (told.collect::<Vec<_>>().join(" "), edited.skipped.len() < cells.len());
        self.memory.message =
            (!told.is_empty()).then_some((if is_taken { Severity::Warning } else { Severity::Error }, told));
        if is_taken {
            let verb = match value {
                Value::Text(_) => "set",
                Value::Times(_) => "scale",
                Value::Inherited => "revert",
            };
            let whose = if cells.len() == 1 { name(0) } else { counted(edited.changed, "row") };
            let columns: IndexSet<usize> = cells.iter().map(|(_, column)| *column).collect();
            let what =
                if columns.len() == 1 { table.columns[columns[0]].title() } else { counted(columns.len(), "column") };
            self.ask_for(format!("{verb} {what} in {whose}"), edited);
        }
        is_taken
    }

    fn ask_for(&self, label: String, Edited { items, changed, followers, skipped: _ }: Edited) {
        let notice = match followers {
            _ if items.is_empty() => "Nothing changed".to_owned(),
            0 => format!("Changed {}", counted(changed, "row")),
            _ => format!("Changed {}, and {followers} more by inheritance or sharing", counted(changed, "row")),
        };
        if !items.is_empty() {
            self.view.edit(label, |project| items.into_iter().for_each(|item| project.put(item)));
        }
        self.view.ask(Intent::Notice(notice));
    }

    pub fn delete(&self, rows: &[usize]) {
        self.view.ask(Intent::Delete(rows.iter().map(|row| self.table.rows[*row].id.clone()).collect()));
    }

    /// A single value has no name or header, and goes into the selected rows.
    pub fn paste(&mut self, text: &str) {
        let (rows, value) = (self.selected_rows(), text.trim());
        let is_single = !rows.is_empty() && !value.is_empty() && !value.contains(['\t', '\n', '\r']);
        if is_single && let Some(column) = self.column() {
            self.change_column(column, asset_sheet::pasted(&self.table.columns[column], value));
            return;
        }
        let pasted = self.labelled(text).and_then(|text| asset_sheet::paste(self.table, self.view.project, &text));
        match pasted {
            Ok(edited) => {
                self.memory.message = None;
                self.ask_for(format!("paste {}", counted(edited.changed, "row")), edited);
            }
            Err(reason) => self.refuse(&format!("nothing was pasted: {reason}")),
        }
    }

    /// A block without headers starts at the selected cell, and so gets the names and headers that are there.
    fn labelled(&self, text: &str) -> Result<String, String> {
        let block: Vec<&str> = text.lines().collect();
        let has_headers = block
            .iter()
            .take(1)
            .flat_map(|row| row.split('\t'))
            .any(|cell| cell.trim().eq_ignore_ascii_case(NAME_TITLE));
        let top = self.selected_rows().first().and_then(|row| self.lines.iter().position(|other| other == row));
        let left = self.memory.grid.columns().and_then(|columns| columns.start().checked_sub(1));
        let (false, Some(top), Some(left)) = (has_headers, top, left) else { return Ok(text.to_owned()) };
        let width = block.iter().map(|row| row.split('\t').count()).max().unwrap_or(0);
        let (Some(rows), Some(columns)) =
            (self.lines.get(top..top + block.len()), self.table.columns.get(left..left + width))
        else {
            let size = format!("{} by {}", counted(block.len(), "row"), counted(width, "column"));
            return Err(format!("the block is {size}, which does not fit from the selected cell"));
        };
        let titles: Vec<String> = columns.iter().map(|column| column.title()).collect();
        let rows = rows.iter().zip(block).map(|(row, cells)| format!("{}\t{cells}\n", self.table.rows[*row].id.name));
        Ok([format!("{NAME_TITLE}\t{}\n", titles.join("\t"))].into_iter().chain(rows).collect())
    }
}
