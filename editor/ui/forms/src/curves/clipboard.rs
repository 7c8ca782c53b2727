//! Copying a curve table to a spreadsheet, and pasting from one.

use egui::{Event, Ui, ViewportCommand};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::counted;
use gasworks_core::authoring::Severity;
use gasworks_exchange::curve_sheet::{self, Curves, Sheet};
use gasworks_project::edit::curves::shaped_like;
use widgets::theme::{GAP, ROW, palette};

use super::{Editor, keys};
use crate::problem_text;

/// Why something was not done. It stays until it is dismissed or the table is edited.
#[derive(Clone)]
pub struct Refusal {
    message: String,
    from_frame: u64,
}

impl Editor<'_, '_> {
    pub fn refuse(&mut self, message: String) {
        self.memory.refusal = Some(Refusal { message, from_frame: 0 });
    }

    pub fn show_refusal(&mut self, ui: &mut Ui) {
        let Some(Refusal { message, from_frame }) = &self.memory.refusal else { return };
        if ui.ctx().cumulative_frame_nr() < *from_frame {
            return ui.ctx().request_repaint();
        }
        let line = ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.add_space(GAP);
                ui.set_max_width(ui.available_width() - ROW - 2.0 * GAP);
                widgets::note(ui, palette(ui).severity(Severity::Error), &problem_text(message, None));
            });
            widgets::icon_button(ui, icon::X, "Dismiss").clicked()
        });
        if line.inner {
            self.memory.refusal = None;
        }
    }

    pub fn copy_button(&mut self, ui: &mut Ui) {
        let help = widgets::keys(ui.ctx(), "Copies the selection, or else all, for a spreadsheet (Ctrl+C).");
        if widgets::quiet_button(ui, icon::COPY, "Copy").on_hover_text(help).clicked() {
            self.stop_typing();
            self.memory.grid.copy();
        }
    }

    pub fn paste_button(&mut self, ui: &mut Ui) {
        let help = widgets::keys(
            ui.ctx(),
            "Takes a block from a spreadsheet (Ctrl+V): levels across and names down, or only numbers, \
                    which go at the selected cell.",
        );
        if widgets::quiet_button(ui, icon::CLIPBOARD_TEXT, "Paste").on_hover_text(help).clicked() {
            ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
            // The text comes with the next frame. If there is none, nothing comes to say so.
            let message = "nothing was pasted: there is no text on the clipboard".into();
            self.memory.refusal = Some(Refusal { message, from_frame: ui.ctx().cumulative_frame_nr() + 2 });
        }
    }

    pub fn follow_clipboard(&mut self, ui: &Ui) {
        let is_in_front = self.form.view.active == Some(&self.form.asset)
            && ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id()));
        if !is_in_front || ui.ctx().text_edit_focused() {
            return;
        }
        // Whatever has the keyboard copies for itself.
        let is_free = ui.memory(|memory| memory.focused().is_none());
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Copy if is_free && !self.curves.is_empty() => self.memory.grid.copy(),
                Event::Paste(text) => self.paste(&text),
                _ => {}
            }
        }
    }

    fn paste(&mut self, text: &str) {
        self.memory.refusal = None;
        let pasted = match curve_sheet::read(text, self.curves) {
            Ok(Sheet::Curves(curves)) => Ok(self.merge(&curves)),
            Ok(Sheet::Numbers(block)) => self.place(&block),
            Err(unreadable) => Err(unreadable.to_string()),
        };
        match pasted {
            Ok(what) => self.form.did(format!("paste {what}")),
            Err(reason) => self.refuse(format!("nothing was pasted: {reason}")),
        }
    }

    fn merge(&mut self, pasted: &Curves) -> String {
        for (name, keys) in pasted.iter() {
            let shaped = shaped_like(self.curves.find(name).map_or(&[], Vec::as_slice), keys);
            self.curves.set(name.clone(), shaped);
        }
        self.memory.spare_levels.clear();
        counted(pasted.len(), "curve")
    }

    fn place(&mut self, block: &[Vec<Option<f64>>]) -> Result<String, String> {
        let Some(&top) = self.memory.grid.selected(&Vec::from_iter(0..self.curves.len())).first() else {
            return Err("these numbers have no names or levels, so select the cell where they start".into());
        };
        let left = self.memory.grid.columns().map_or(0, |columns| columns.start().saturating_sub(1));
        let levels = self.memory.levels.get(left..).unwrap_or_default();
        let (width, rows) = (block.iter().map(Vec::len).max().unwrap_or(0), &mut self.curves[top..]);
        if block.len() > rows.len() || width > levels.len() {
            let size = |rows, columns| format!("{} by {}", counted(rows, "curve"), counted(columns, "level"));
            let (needed, room) = (size(block.len(), width), size(rows.len(), levels.len()));
            return Err(format!("the block is {needed}, and from the selected cell there is room for {room}"));
        }
        for ((_, keys), values) in rows.iter_mut().zip(block) {
            let old = keys.clone();
            for (level, value) in levels.iter().zip(values).filter(|(_, value)| value.is_some()) {
                keys::set(keys, *level, *value);
            }
            *keys = shaped_like(&old, keys);
        }
        Ok(counted(block.iter().flatten().flatten().count(), "value"))
    }
}
