//! The keys of the time axis, which hold while it has the keyboard.

use egui::{Key, Modifiers, Ui};
use gasworks_analysis::report::timing::{Clip, ClipKind, Handle};
use intents::Command;
use widgets::is_pressed;

use super::Panel;
use super::dragging::Nudge;
use super::toolbar::Addition;

/// Steps of a nudge with Shift.
const STRIDE: f64 = 10.0;
const ZOOM: f64 = 1.5;

impl Panel<'_> {
    pub fn take_keys(&mut self, ui: &Ui) {
        if ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Key { pressed: true, .. }))) {
            self.memory.refusal = None;
        }
        if let Some(clip) = self.selected() {
            self.take_clip_keys(ui, clip);
        }
        for (key, step) in [(Key::ArrowDown, 1), (Key::ArrowUp, -1)] {
            if is_pressed(ui, key) {
                self.select_next(ui, step);
            }
        }
        for (key, step) in [(Key::PageDown, 1), (Key::PageUp, -1)] {
            if is_pressed(ui, key) {
                self.choose_use(self.place.saturating_add_signed(step));
            }
        }
        for (key, addition) in [(Key::H, Addition::Hit), (Key::W, Addition::Window)] {
            if is_pressed(ui, key) {
                self.ask_to_add(ui.ctx(), addition, None);
            }
        }
        for (key, factor) in [(Key::Plus, ZOOM), (Key::Equals, ZOOM), (Key::Minus, ZOOM.recip())] {
            if is_pressed(ui, key) {
                let about = self.selected().map_or(self.memory.sight.from, |clip| clip.from);
                self.memory.sight.zoom(factor, about);
            }
        }
        if is_pressed(ui, Key::F) {
            self.fit();
        }
        if is_pressed(ui, Key::S) {
            self.settings.snaps ^= true;
        }
        // These are commands everywhere else, but a key without Ctrl belongs to whatever has the keyboard.
        for (key, command) in [
            (Key::Space, Command::Play),
            (Key::Home, Command::Rewind),
            (Key::Comma, Command::PreviousEvent),
            (Key::Period, Command::NextEvent),
        ] {
            if is_pressed(ui, key) {
                self.view.run(command);
            }
        }
    }

    fn take_clip_keys(&mut self, ui: &Ui, clip: &Clip) {
        // Those with more modifiers go first, since a key without Shift also matches with it.
        for (modifiers, handle, size) in [
            (Modifiers::COMMAND | Modifiers::SHIFT, Handle::End, STRIDE),
            (Modifiers::COMMAND, Handle::End, 1.0),
            (Modifiers::SHIFT, Handle::Body, STRIDE),
            (Modifiers::NONE, Handle::Body, 1.0),
        ] {
            let presses = |key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as f64;
            let steps = size * (presses(Key::ArrowRight) - presses(Key::ArrowLeft));
            if steps != 0.0 {
                let waiting = self.memory.nudge.take().filter(|it| (&it.clip, it.handle) == (&clip.key, handle));
                let steps = steps + waiting.map_or(0.0, |waiting| waiting.steps);
                self.memory.nudge = Some(Nudge { clip: clip.key.clone(), handle, steps });
            }
        }
        if is_pressed(ui, Key::Enter) {
            self.start_typing(ui.ctx(), clip);
        } else if widgets::is_delete_pressed(ui) {
            self.remove(ui.ctx(), clip);
        }
    }

    /// Along each track in turn, from the top.
    fn select_next(&mut self, ui: &Ui, step: isize) {
        let mut clips: Vec<&Clip> = self.timing.clips.iter().collect();
        clips.sort_by_key(|clip| (clip.kind().track(), clip.row, clip.kind() == ClipKind::Cooldown));
        let current = self.selected().and_then(|selected| clips.iter().position(|clip| clip.key == selected.key));
        let next = current.map_or(0, |current| current.saturating_add_signed(step));
        if let Some(clip) = clips.get(next) {
            self.select(ui.ctx(), Some(clip));
            let sight = &mut self.memory.sight;
            if !(sight.from..sight.from + sight.length).contains(&clip.from) {
                sight.pan(clip.from - sight.from - sight.length / 2.0);
            }
        }
    }
}
