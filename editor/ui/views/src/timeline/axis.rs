//! The time axis that every row shares.

use egui::{Rangef, Rect, Response, Sense, Ui, vec2};
use gasworks_analysis::balance::round_step;
use gasworks_analysis::report::Turn;
use intents::View;
use intents::playback::Control;

/// Points by which a hand misses.
const AIM: f32 = 3.0;
/// Points between two lines of a grid of turns.
const NARROWEST_TURN: f32 = 22.0;

/// Maps seconds to the screen.
#[derive(Clone, Copy)]
pub struct Axis<'a> {
    pub start: f64,
    pub end: f64,
    /// Nothing after this is shown: the end of the run, or the playhead while it is being played.
    pub known: f64,
    pub screen: Rangef,
    /// Where the names in the gutter start.
    pub gutter_left: f32,
    /// The time under the pointer.
    pub hovered: Option<f64>,
    /// Empty while it counts seconds.
    pub turns: &'a [Turn],
}

impl<'a> Axis<'a> {
    pub fn x(&self, time: f64) -> f32 {
        self.screen.min + ((time - self.start) / (self.end - self.start)).clamp(-10.0, 10.0) as f32 * self.screen.span()
    }

    pub fn time(&self, x: f32) -> f64 {
        self.start + f64::from((x - self.screen.min) / self.screen.span()) * (self.end - self.start)
    }

    /// The seconds that so many points stand for.
    pub fn seconds(&self, points: f32) -> f64 {
        f64::from(points / self.screen.span()) * (self.end - self.start)
    }

    /// The roundest time that a pointer at `x` may have been aimed at.
    pub fn round_time(&self, x: f32) -> f64 {
        egui::emath::smart_aim::best_in_range_f64(self.time(x - AIM), self.time(x + AIM)).max(0.0)
    }

    /// The same, but within the run. In the gutter it is the playhead's.
    pub fn pointed_time(&self, view: &View, x: f32) -> f64 {
        if x < self.screen.min { view.playback.time(self.known) } else { self.round_time(x).min(self.known) }
    }

    /// The first round length of time that takes at least so many points.
    pub fn round_step(&self, points: f32) -> f64 {
        round_step(self.seconds(points))
    }

    /// Round times, far enough apart to be labelled.
    pub fn ticks(&self) -> impl Iterator<Item = f64> + use<> {
        let step = self.round_step(64.0);
        ((self.start.max(0.0) / step).ceil() as u64..=(self.end / step + 1e-9) as u64)
            .take(200)
            .map(move |index| index as f64 * step)
    }

    /// On average, in points.
    pub fn turn_width(&self, turns: &[Turn]) -> f32 {
        let seconds = turns.first().zip(turns.last()).map_or(0.0, |(first, last)| last.until - first.from);
        (seconds / turns.len().max(1) as f64 / self.seconds(1.0)) as f32
    }

    /// With how many of them go to one line of the grid. The first is on a line, wherever the view is panned.
    pub fn turns_in_sight(&self) -> (&'a [Turn], usize) {
        let first = self.turns.partition_point(|turn| turn.until < self.start);
        let end = self.turns.partition_point(|turn| turn.from <= self.end).max(first);
        let needed = (NARROWEST_TURN / self.turn_width(&self.turns[first..end])).ceil();
        let stride = (needed as usize).clamp(1, (end - first).max(1)).next_power_of_two();
        (&self.turns[first - first % stride..end], stride)
    }

    fn paint_grid(&self, ui: &Ui, view: &View, row: Rect) {
        let line = |time: f64| _ = ui.painter().vline(self.x(time), row.y_range(), (1.0, view.palette.line));
        if self.turns.is_empty() {
            return self.ticks().for_each(line);
        }
        let (turns, stride) = self.turns_in_sight();
        let starts = turns.iter().step_by(stride).map(|turn| turn.from);
        for time in starts.chain(turns.last().map(|turn| turn.until)) {
            if (self.start..=self.end).contains(&time) {
                line(time);
            }
        }
    }

    /// A row's part to the right of the gutter.
    pub fn field(&self, row: Rect) -> Rect {
        Rect::from_x_y_ranges(self.screen, row.y_range())
    }

    pub fn painter(&self, ui: &Ui, row: Rect) -> egui::Painter {
        ui.painter_at(self.field(row).expand2(vec2(7.0, 0.0)))
    }

    /// A row with its grid, which scrubs when it is dragged.
    pub fn row(&self, ui: &mut Ui, view: &View, height: f32, name: impl Fn() -> String) -> Option<(Rect, Response)> {
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, name()));
        if !ui.is_rect_visible(row) {
            return None;
        }
        self.paint_grid(ui, view, row);
        self.scrub(view, &response, response.dragged_by(egui::PointerButton::Primary));
        Some((row, response))
    }

    pub fn scrub(&self, view: &View, response: &Response, is_scrubbed: bool) {
        let time = response
            .interact_pointer_pos()
            .filter(|_| is_scrubbed)
            .map(|pointer| self.round_time(self.screen.clamp(pointer.x)));
        if let Some(time) = time.filter(|time| Some(*time) != view.playback.time) {
            view.control(Control::Seek(time));
        }
    }

    /// Ctrl and the wheel zoom. Shift and the wheel pan, and so do the other buttons.
    pub fn zoom_and_pan(&self, ui: &Ui, view: &View, area: Rect, run_end: f64) {
        let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| ui.rect_contains_pointer(area)) else { return };
        let (zoom, pan) = ui.input(|input| {
            let is_pulled = input.pointer.middle_down()
                || (input.pointer.secondary_down() && input.pointer.is_decidedly_dragging());
            (input.zoom_delta(), input.smooth_scroll_delta().x + if is_pulled { input.pointer.delta().x } else { 0.0 })
        });
        if zoom != 1.0 {
            view.control(Control::Window(view.playback.zoomed(
                zoom.into(),
                self.time(self.screen.clamp(pointer.x)),
                run_end,
            )));
        } else if pan != 0.0 && view.playback.window.is_some() {
            view.control(Control::Window(
                view.playback.within((self.start - self.seconds(pan), self.end - self.seconds(pan)), run_end),
            ));
        }
    }
}

pub fn tooltip(response: &Response, text: String) {
    if !text.is_empty() && !response.context_menu_opened() && response.ctx.dragged_id().is_none() {
        egui::Tooltip::for_widget(response).at_pointer().gap(12.0).show(|ui| ui.add(egui::Label::new(text).extend()));
    }
}
