//! Asks for a table's edits, and says what came of them.

use egui::Ui;
use forms::problem_text;
use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::Severity;
use gasworks_exchange::asset_sheet;
use gasworks_project::edit::table::{Edit, Edited, Value};
use indexmap::IndexMap;
use intents::Intent;

use super::Editor;

impl Editor<'_> {
    fn refuse(&mut self, reason: &str) {
        self.memory.message = Some((Severity::Error, problem_text(reason, None)));
    }

    /// Changes a column of some rows in one step. Says whether any of them took the value.
    pub fn change(&mut self, rows: &[usize], column: usize, value: Result<Value, String>) -> bool {
        let Ok(value) = value.inspect_err(|reason| self.refuse(reason)) else { return false };
        let edits: Vec<Edit> = rows.iter().map(|&row| Edit { row, column, value: value.clone() }).collect();
        let (edited, table) = (self.table.edit(self.view.project, &edits), self.table);
        let name = |edit: usize| table.rows[rows[edit]].id.name.to_string();
        let mut by_reason: IndexMap<&str, Vec<String>> = IndexMap::new();
        edited.skipped.iter().for_each(|(edit, reason)| by_reason.entry(reason).or_default().push(name(*edit)));
        let told = by_reason.iter().take(3).map(|(reason, names)| {
            let more = (names.len() > 3).then(|| format!("{} more", names.len() - 3));
            let names = listed(names.iter().take(3).cloned().chain(more), "and");
            problem_text(
                &format!("{} {names}: {reason}", if rows.len() == 1 { "cannot change" } else { "skipped" }),
                None,
            )
        });
        let (told, is_taken) = (told.collect::<Vec<_>>().join(" "), edited.skipped.len() < rows.len());
        self.memory.message =
            (!told.is_empty()).then_some((if is_taken { Severity::Warning } else { Severity::Error }, told));
        if is_taken {
            let verb = match value {
                Value::Text(_) => "set",
                Value::Times(_) => "scale",
                Value::Inherited => "revert",
            };
            let whose = if rows.len() == 1 { name(0) } else { counted(edited.changed, "row") };
            self.ask_for(format!("{verb} {} in {whose}", table.columns[column].title()), edited);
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

    pub fn copy(&mut self, ui: &Ui) {
        let selected = self.selected_rows();
        let rows = if selected.is_empty() { self.lines } else { &selected };
        match asset_sheet::write(self.table, rows) {
            Ok(text) => {
                ui.ctx().copy_text(text);
                self.view.ask(Intent::Notice(format!("Copied {}", counted(rows.len(), "row"))));
            }
            Err(error) => self.refuse(&format!("nothing was copied: {error}")),
        }
    }

    /// A single value has no name or header, and goes into the selected rows.
    pub fn paste(&mut self, text: &str) {
        let (rows, value) = (self.selected_rows(), text.trim());
        let is_single = !rows.is_empty() && !value.is_empty() && !value.contains(['\t', '\n', '\r']);
        if let Some(column) = self.column().filter(|_| is_single) {
            self.change(&rows, column, asset_sheet::pasted(&self.table.columns[column], value));
            return;
        }
        match asset_sheet::paste(self.table, self.view.project, text) {
            Ok(edited) => {
                self.memory.message = None;
                self.ask_for(format!("paste {}", counted(edited.changed, "row")), edited);
            }
            Err(reason) => self.refuse(&format!("nothing was pasted: {reason}")),
        }
    }
}
