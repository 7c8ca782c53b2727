//! The ruler, and the tracks under it.

use egui::{Align2, CursorIcon, Painter, PointerButton, Rangef, Rect, Ui, pos2, vec2};
use gasworks_analysis::report::timing::{Clip, Handle, Track};
use strum::VariantArray;
use widgets::theme::{self, PADDING, ROW};

use super::Panel;
use super::pointer::POINTS;
use super::rows::extent;
use super::scale::{Scale, Sight};

const RULER: f32 = 18.0;
/// For the tracks' names.
const GUTTER: f32 = 70.0;
/// Room at both ends of the axis for a mark.
const INSET: f32 = 10.0;
/// Rows shrink to this before they scroll.
const LOWEST_ROW: f32 = 18.0;
/// Points between the ruler's numbers, at the least.
const TICK_ROOM: f32 = 60.0;

impl Panel<'_> {
    pub fn tracks(&mut self, ui: &mut Ui) {
        let area = ui.max_rect();
        ui.set_clip_rect(area.intersect(ui.clip_rect()));
        if widgets::keyboard_area(ui, self.focus_id(), "Clips") && self.memory.drag.is_none() {
            self.take_keys(ui);
        }
        self.follow_nudge();
        let (ruler, body) = area.split_top_bottom_at_y(area.top() + RULER);
        // The first two are always there, so that a drag that adds a wait moves no row under the pointer.
        let rows = |track: Track| self.timing.rows(track).max(usize::from(track <= Track::Hits));
        let tracks: Vec<(Track, usize)> = Track::VARIANTS.iter().map(|track| (*track, rows(*track))).collect();
        let count: usize = tracks.iter().map(|(_, rows)| rows).sum();
        if self.memory.drag.is_none() {
            self.memory.row_height = (body.height() / count as f32).floor().clamp(LOWEST_ROW, ROW);
        }
        let scale = self.scale(ui, area);
        self.follow_drag(ui.ctx(), &scale);

        let field = Rect::from_x_y_ranges(scale.screen.expand(INSET), area.y_range());
        self.paint_grid(&ui.painter_at(field), &scale, body);
        let scroll = egui::ScrollArea::vertical().auto_shrink(false).animated(false).min_scrolled_height(0.0);
        scroll.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(body)), |ui| {
            let height = (count as f32 * self.memory.row_height).max(body.height());
            let (rect, background) = ui.allocate_exact_size(vec2(body.width(), height), POINTS);
            self.memory.is_grabbed_blindly = background.drag_started_by(PointerButton::Primary);
            let (mut top, mut pointed) = (rect.top(), None);
            for (track, rows) in tracks.into_iter().filter(|(_, rows)| *rows > 0) {
                let band = Rect::from_x_y_ranges(rect.x_range(), top..=top + rows as f32 * self.memory.row_height);
                if background.interact_pointer_pos().is_some_and(|pointer| band.contains(pointer)) {
                    pointed = Some(track);
                }
                self.track(ui, &scale, track, rows, band);
                top = band.bottom();
            }
            self.background(ui, &scale, &background, pointed);
        });
        self.ruler(ui, &scale, Rect::from_x_y_ranges(field.x_range(), ruler.y_range()), area.bottom());
    }

    /// It follows the clips only while the pointer is elsewhere, so nothing slips from under that.
    fn scale(&mut self, ui: &Ui, area: Rect) -> Scale {
        let screen = Rangef::new(area.left() + GUTTER + INSET, (area.right() - INSET).max(area.left() + 2.0 * GUTTER));
        let scale = |sight: &Sight| Scale { from: sight.from, until: sight.from + sight.length, screen };
        let (sight, is_pointed_at) = (&mut self.memory.sight, ui.rect_contains_pointer(area));
        if sight.length == 0.0 || (!is_pointed_at && self.memory.drag.is_none()) {
            sight.follow(self.timing.telling_length());
        }
        if let Some(pointer) = ui.ctx().pointer_latest_pos()
            && is_pointed_at
        {
            let (zoom, pan) = ui.input(|input| {
                let pulled = if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 };
                (input.zoom_delta(), input.smooth_scroll_delta().x + pulled)
            });
            if zoom != 1.0 {
                sight.zoom(zoom.into(), scale(sight).time(screen.clamp(pointer.x)));
            } else if pan != 0.0 {
                sight.pan(-scale(sight).seconds(pan));
            }
        }
        scale(sight)
    }

    fn ticks(&self, scale: &Scale) -> Vec<f64> {
        let step = self.settings.unit.tick(scale.seconds(TICK_ROOM));
        ((scale.from / step).ceil() as u64..=(scale.until / step) as u64).take(100).map(|it| it as f64 * step).collect()
    }

    /// What comes after the ability's end is shaded.
    fn paint_grid(&self, painter: &Painter, scale: &Scale, body: Rect) {
        let palette = self.view.palette;
        if let Some(end) = self.timing.end.filter(|end| *end > 0.0) {
            let after = Rect::from_x_y_ranges(scale.x(end)..=body.right(), body.y_range());
            painter.rect_filled(after, 0.0, palette.chrome.gamma_multiply(0.6));
            painter.vline(after.left(), body.y_range(), (1.0, palette.label.gamma_multiply(0.4)));
        }
        for time in self.ticks(scale) {
            painter.vline(scale.x(time), body.y_range(), (1.0, palette.line));
        }
    }

    fn ruler(&mut self, ui: &Ui, scale: &Scale, ruler: Rect, bottom: f32) {
        let response = ui.interact(ruler, ui.id().with("ruler"), POINTS).on_hover_cursor(CursorIcon::ResizeHorizontal);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, "Clip ruler"));
        if let Some(pointer) = response.interact_pointer_pos()
            && (response.clicked() || response.dragged_by(PointerButton::Primary))
        {
            self.seek(self.timing.start + self.snapped(ui.ctx(), scale, scale.time(scale.screen.clamp(pointer.x))));
            ui.memory_mut(|memory| memory.request_focus(self.focus_id()));
        }
        let (palette, unit) = (self.view.palette, self.settings.unit);
        let painter = ui.painter_at(Rect::from_x_y_ranges(ruler.x_range().expand(INSET), ruler.top()..=bottom));
        let dragged = self.memory.drag.as_ref().map(|drag| (drag.time(), palette.text, palette.panel));
        let playhead = self.playhead().map(|time| (time, palette.accent, palette.on_accent));
        let mut flags = Vec::new();
        for (time, fill, ink) in playhead.into_iter().chain(dragged) {
            if !scale.screen.expand(0.5).contains(scale.x(time)) {
                continue;
            }
            let galley = painter.layout_no_wrap(unit.words(time), theme::strong(theme::SMALL_TEXT), ink);
            let size = galley.size() + vec2(10.0, 2.0);
            let flag =
                Rect::from_center_size(pos2(scale.x(time).min(ruler.right() - size.x / 2.0), ruler.center().y), size);
            painter.vline(scale.x(time), ruler.bottom()..=bottom, (1.0, fill));
            painter.rect_filled(flag, 4.0, fill);
            painter.galley(flag.center() - galley.size() / 2.0, galley, ink);
            flags.push(flag.expand(2.0));
        }
        for time in self.ticks(scale) {
            let galley = painter.layout_no_wrap(unit.words(time), theme::small(), palette.label);
            let place = Align2::CENTER_CENTER.anchor_size(pos2(scale.x(time), ruler.center().y), galley.size());
            if place.right() <= ruler.right() && !flags.iter().any(|flag| flag.intersects(place)) {
                painter.galley(place.min, galley, palette.label);
            }
        }
    }

    fn track(&mut self, ui: &mut Ui, scale: &Scale, track: Track, rows: usize, band: Rect) {
        let (palette, height) = (self.view.palette, self.memory.row_height);
        let name = pos2(band.left() + PADDING, band.top() + height / 2.0);
        ui.painter().text(name, Align2::LEFT_CENTER, <&str>::from(track), theme::small(), palette.label);
        ui.painter().hline(band.x_range(), band.top(), (1.0, palette.line));
        for index in 0..rows {
            let top = band.top() + index as f32 * height;
            let row = Rect::from_x_y_ranges(scale.screen.expand(INSET), top..=top + height);
            let mut clips: Vec<&Clip> = Vec::new();
            for clip in self.timing.clips.iter().filter(|clip| (clip.kind().track(), clip.row) == (track, index)) {
                clips.extend(extent(scale, clip, row).intersects(row).then_some(clip));
            }
            if self.memory.must_scroll
                && self.selected().is_some_and(|it| (it.kind().track(), it.row) == (track, index))
            {
                self.memory.must_scroll = false;
                ui.scroll_to_rect(row, None);
            }
            if ui.is_rect_visible(row) {
                let marks = self.paint_row(&ui.painter_at(row), scale, &clips, row);
                for (clip, label) in self.paint_labels(&ui.painter_at(row), scale, &clips, row, marks) {
                    let rect = Rect::from_x_y_ranges(label, row.y_range());
                    self.respond(
                        ui,
                        scale,
                        clip,
                        Handle::Body,
                        ui.interact(rect, self.focus_id().with(&clip.key), POINTS),
                    );
                }
                self.sense_row(ui, scale, &clips, row);
            }
        }
    }
}
