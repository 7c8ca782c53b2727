//! The ruler, and the tracks with their clips.

use egui::{Align2, CursorIcon, Painter, PointerButton, Rangef, Rect, Response, Sense, StrokeKind, Ui, pos2, vec2};
use gasworks_analysis::report::timing::{Clip, ClipKind, Handle, MarkKind, Track};
use strum::VariantArray;
use widgets::theme::{self, PADDING, ROW};

use super::scale::{Scale, Sight};
use super::shapes::{self, MARK};
use super::toolbar::Addition;
use super::{Panel, labels};

const RULER: f32 = 18.0;
/// For the tracks' names.
const GUTTER: f32 = 70.0;
/// Room at both ends of the axis for a mark.
const INSET: f32 = 10.0;
/// Rows shrink to this before they scroll.
const LOWEST_ROW: f32 = 18.0;
/// The width of the handle at a clip's end.
const HANDLE: f32 = 8.0;
/// Points between the ruler's numbers, at the least.
const TICK_ROOM: f32 = 60.0;
const POINTS: Sense = Sense::CLICK.union(Sense::DRAG);

/// Where a clip is on the screen. It is never too thin to see.
fn bar_of(scale: &Scale, from: f64, until: f64, row: Rect) -> Rect {
    Rect::from_x_y_ranges(scale.x(from)..=scale.x(until).max(scale.x(from) + 3.0), row.y_range().shrink(1.5))
}

fn extent(scale: &Scale, clip: &Clip, row: Rect) -> Rect {
    let bar = bar_of(scale, clip.from, clip.end(), row);
    if clip.until.is_some() {
        bar
    } else {
        Rect::from_center_size(bar.left_center(), vec2(2.0 * MARK + 4.0, bar.height()))
    }
}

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
                self.paint_row(&ui.painter_at(row), scale, &clips, row);
                self.sense_row(ui, scale, &clips, row);
            }
        }
    }

    fn paint_row(&self, painter: &Painter, scale: &Scale, clips: &[&Clip], row: Rect) {
        let (palette, mut marks) = (self.view.palette, Vec::new());
        let around = |x: f32| Rangef::point(x).expand(MARK);
        for clip in clips {
            let (Some(until), color) = (clip.until, shapes::look(palette, clip.kind()).1) else { continue };
            if clip.due.is_some() || !clip.is_reached {
                shapes::dashed_bar(painter, bar_of(scale, clip.from, clip.end(), row), color);
            }
            if clip.due.is_some() {
                marks.push(Rangef::point(scale.x(until)).expand(0.5));
            }
            if clip.is_reached && (until > clip.from || clip.due.is_none()) {
                let mut bar = bar_of(scale, clip.from, until, row);
                if clip.is_open {
                    bar.max.x = bar.max.x.max(row.right() + MARK);
                }
                shapes::bar(painter, palette, bar, color);
            }
            let mut last = f32::NEG_INFINITY;
            for &(time, kind) in &clip.marks {
                if (scale.x(time) - last).abs() >= 2.0 {
                    last = scale.x(time);
                    shapes::mark(painter, palette, kind, last, row.shrink(2.0));
                    marks.extend((kind != MarkKind::Lap).then(|| around(last)));
                }
            }
        }
        for clip in clips.iter().filter(|clip| clip.until.is_none()) {
            let x = scale.x(clip.from);
            match clip.kind() {
                ClipKind::Notify => shapes::diamond(painter, palette, pos2(x, row.center().y), clip.is_reached),
                kind => shapes::instant(painter, palette, kind, x, row),
            }
            marks.push(around(x));
        }
        if let Some(clip) = self.selected().and_then(|selected| clips.iter().find(|clip| clip.key == selected.key)) {
            painter.rect_stroke(extent(scale, clip, row).expand(1.0), 4.0, (2.0, palette.accent), StrokeKind::Inside);
        }
        self.paint_labels(painter, scale, clips, row, marks);
    }

    /// A bar's label goes inside it or else after it, and a mark's after it, where nothing else is.
    fn paint_labels(&self, painter: &Painter, scale: &Scale, clips: &[&Clip], row: Rect, mut taken: Vec<Rangef>) {
        let bars = clips.iter().filter(|clip| clip.until.is_some());
        let bars: Vec<Rangef> = bars.map(|clip| extent(scale, clip, row).x_range()).collect();
        // A cost's label comes before that of the cooldown on which it stands.
        let mut clips: Vec<&Clip> = clips.iter().copied().filter(|clip| clip.kind() != ClipKind::Notify).collect();
        clips.sort_by_key(|clip| clip.until.is_some());
        for clip in clips {
            let own = extent(scale, clip, row).x_range();
            let after = if clip.until.is_some() { own.max } else { scale.x(clip.from) + MARK };
            let next = bars.iter().map(|bar| bar.min).filter(|start| *start >= after - 1.0).fold(row.right(), f32::min);
            let mut gaps = Vec::new();
            if clip.until.is_some() {
                gaps = labels::gaps(own.intersection(row.x_range()), &taken);
            }
            let beside = labels::gaps(Rangef::new(after, next), &taken);
            gaps.extend(beside.first().filter(|gap| gap.min <= after + MARK + 1.0));
            taken.extend(labels::paint(painter, self.view.palette, clip, self.settings.unit, &gaps, row.center().y));
        }
    }

    /// Ends lie over bodies, and marks over both.
    fn sense_row(&mut self, ui: &Ui, scale: &Scale, clips: &[&Clip], row: Rect) {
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
        let origin = ui.input(|input| input.pointer.press_origin());
        let was_pressed = self.memory.is_grabbed_blindly && origin.is_some_and(|origin| rect.contains(origin));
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
            self.start_typing(ui.ctx(), clip);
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

    fn background(&mut self, ui: &Ui, scale: &Scale, response: &Response, track: Option<Track>) {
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
