//! What the pointer does on clips, and between them.

use egui::{CursorIcon, PointerButton, Rect, Response, Sense, Ui, vec2};
use gasworks_analysis::report::timing::{Clip, Handle, MarkKind, Track};

use super::rows::extent;
use super::scale::Scale;
use super::shapes::MARK;
use super::toolbar::Addition;
use super::{Panel, labels};

/// The width of the handle at a clip's end.
const HANDLE: f32 = 8.0;
/// Without taking the focus, which the tracks have as a whole.
pub const POINTS: Sense = Sense::CLICK.union(Sense::DRAG);

impl Panel<'_> {
    /// Ends lie over bodies, and marks over both.
    pub fn sense_row(&mut self, ui: &Ui, scale: &Scale, clips: &[&Clip], row: Rect) {
        let (bars, instants): (Vec<&Clip>, Vec<&Clip>) = clips.iter().copied().partition(|clip| clip.until.is_some());
        for clip in &bars {
            // A hit at its very start is part of it.
            let reach = if clip.marks.iter().any(|(_, kind)| *kind != MarkKind::Lap) { MARK } else { 0.0 };
            self.sense(
                ui,
                scale,
                clip,
                Handle::Body,
                extent(scale, clip, row).expand2(vec2(reach, 0.0)).intersect(row),
            );
        }
        for clip in &bars {
            let bar = extent(scale, clip, row);
            let is_struck_at = |x: f32| {
                clip.marks.iter().any(|(time, kind)| *kind != MarkKind::Lap && (scale.x(*time) - x).abs() <= MARK)
            };
            // Where a bar is too thin to share, or a mark stands on its end, the handle is beside it.
            let is_marked_at =
                |x: f32| instants.iter().any(|instant| (scale.x(instant.from) - x).abs() <= MARK + HANDLE / 2.0);
            let beside = |x: f32| bar.width() < 3.0 * HANDLE || is_struck_at(x) || is_marked_at(x);
            let start = if beside(bar.left()) { bar.left() - MARK - HANDLE } else { bar.left() };
            let end = if beside(bar.right()) { bar.right() + MARK } else { bar.right() - HANDLE + 1.0 };
            for (handle, left) in [(Handle::Start, start), (Handle::End, end)] {
                let rect = Rect::from_x_y_ranges(left..=left + HANDLE, bar.y_range());
                if clip.grip(handle).is_some() && row.intersects(rect) {
                    self.sense(ui, scale, clip, handle, rect.intersect(row));
                }
            }
        }
        for clip in instants {
            self.sense(ui, scale, clip, Handle::Body, extent(scale, clip, row).intersect(row));
        }
    }

    fn sense(&mut self, ui: &Ui, scale: &Scale, clip: &Clip, handle: Handle, rect: Rect) {
        let response = ui.interact(rect, self.focus_id().with((&clip.key, handle)), POINTS);
        response.widget_info(|| {
            let name = match handle {
                Handle::Body => labels::name(clip),
                Handle::Start => format!("Start of {}", labels::name(clip)),
                Handle::End => format!("End of {}", labels::name(clip)),
            };
            let is_selected = handle == Handle::Body && self.selected().is_some_and(|it| it.key == clip.key);
            egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_selected, name)
        });
        self.respond(ui, scale, clip, handle, response);
    }

    pub fn respond(&mut self, ui: &Ui, scale: &Scale, clip: &Clip, handle: Handle, response: Response) {
        let origin = ui.input(|input| input.pointer.press_origin());
        let was_pressed = self.memory.is_grabbed_blindly && origin.is_some_and(|origin| response.rect.contains(origin));
        let is_grabbed = was_pressed || response.drag_started_by(PointerButton::Primary);
        if response.clicked() || response.secondary_clicked() || is_grabbed {
            self.select(ui.ctx(), Some(clip));
            ui.memory_mut(|memory| memory.request_focus(self.focus_id()));
        }
        if let Some(origin) = origin
            && is_grabbed
        {
            self.begin_drag(clip, handle, scale.time(origin.x));
            self.follow_drag(ui.ctx(), scale);
        }
        if response.double_clicked() {
            self.memory.is_about_to_type = true;
        }
        self.menu(ui, scale, &response, Some(clip));
        if !response.hovered() && !response.dragged() {
            return;
        }
        ui.ctx().set_cursor_icon(match (clip.grip(handle), handle) {
            (Some(Ok(_)), Handle::Body) if response.dragged() => CursorIcon::Grabbing,
            (Some(Ok(_)), Handle::Body) => CursorIcon::Grab,
            (Some(Ok(_)), _) => CursorIcon::ResizeHorizontal,
            _ => CursorIcon::NotAllowed,
        });
        if ui.ctx().dragged_id().is_none() && !response.context_menu_opened() {
            response
                .on_hover_ui_at_pointer(|ui| labels::tooltip(ui, self.view.palette, clip, handle, self.settings.unit));
        }
    }

    fn pointed_time(&self, ui: &Ui, scale: &Scale, response: &Response) -> Option<f64> {
        Some(self.snapped(ui.ctx(), scale, scale.time(scale.screen.clamp(response.interact_pointer_pos()?.x))))
    }

    pub fn background(&mut self, ui: &Ui, scale: &Scale, response: &Response, track: Option<Track>) {
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Tracks"));
        if response.double_clicked() {
            let addition = if track == Some(Track::Windows) { Addition::Window } else { Addition::Hit };
            self.ask_to_add(ui.ctx(), addition, self.pointed_time(ui, scale, response));
        } else if response.clicked() {
            self.select(ui.ctx(), None);
            ui.memory_mut(|memory| memory.request_focus(self.focus_id()));
        }
        self.menu(ui, scale, response, None);
    }

    fn menu(&mut self, ui: &Ui, scale: &Scale, response: &Response, clip: Option<&Clip>) {
        if response.secondary_clicked() {
            self.memory.pointed_time = self.pointed_time(ui, scale, response);
        }
        widgets::context_menu(response, |ui| {
            let time = self.memory.pointed_time.unwrap_or(0.0);
            let hits = self.timing.clips.iter().filter(|clip| clip.kind().track() == Track::Hits);
            if let Some(effect) = hits.filter_map(|clip| clip.effect.as_ref()).next_back()
                && ui.button(format!("Add another {effect} here")).clicked()
            {
                self.add_hit(ui.ctx(), effect.clone(), time);
            }
            for (addition, text) in [(Addition::Hit, "Add a hit here…"), (Addition::Window, "Add a window here…")] {
                if ui.button(text).clicked() {
                    self.ask_to_add(ui.ctx(), addition, Some(time));
                }
            }
            if let Some(clip) = clip.filter(|clip| clip.removal.is_some()) {
                ui.separator();
                if ui.button(format!("Remove {}", labels::name(clip))).clicked() {
                    self.remove(ui.ctx(), clip);
                }
            }
        });
    }
}
