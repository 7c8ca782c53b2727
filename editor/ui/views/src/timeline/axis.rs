//! The time axis that every row shares, with its ruler and the playhead.

use egui::{Align2, Rangef, Rect, Response, Sense, Ui, pos2, vec2};
use gasworks_analysis::report::number;
use intents::View;
use intents::playback::{Control, Playback};
use widgets::theme;

/// Points by which a hand misses.
const AIM: f32 = 3.0;

/// Maps seconds to the screen.
#[derive(Clone, Copy)]
pub struct Axis {
    pub start: f64,
    pub end: f64,
    /// Nothing after this is shown: the end of the run, or the playhead while it is being played.
    pub known: f64,
    pub screen: Rangef,
    /// Where the names in the gutter start.
    pub gutter_left: f32,
    /// The time under the pointer.
    pub hovered: Option<f64>,
}

impl Axis {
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

    /// Round times, far enough apart to be labelled.
    fn ticks(&self) -> impl Iterator<Item = f64> + use<> {
        let least = self.seconds(64.0);
        let decade = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|multiple| multiple * decade)
            .find(|step| *step >= least)
            .unwrap_or(10.0 * decade);
        ((self.start.max(0.0) / step).ceil() as u64..=(self.end / step + 1e-9) as u64)
            .take(200)
            .map(move |index| index as f64 * step)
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
        self.ticks().for_each(|time| _ = ui.painter().vline(self.x(time), row.y_range(), (1.0, view.palette.line)));
        self.scrub(view, &response, response.dragged_by(egui::PointerButton::Primary));
        Some((row, response))
    }

    fn scrub(&self, view: &View, response: &Response, is_scrubbed: bool) {
        let time = response
            .interact_pointer_pos()
            .filter(|_| is_scrubbed)
            .map(|pointer| self.round_time(self.screen.clamp(pointer.x)));
        if let Some(time) = time.filter(|time| Some(*time) != view.playback.time) {
            view.control(Control::Seek(time));
        }
    }

    pub fn ruler(&self, ui: &mut Ui, view: &View, ruler: Rect) {
        let response = ui
            .interact(ruler, ui.id().with("ruler"), Sense::CLICK | Sense::DRAG)
            .on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, "Time ruler"));
        self.scrub(view, &response, response.clicked() || response.dragged_by(egui::PointerButton::Primary));
        for time in self.ticks() {
            let anchor = if self.x(time) > ruler.right() - 12.0 { Align2::RIGHT_CENTER } else { Align2::CENTER_CENTER };
            ui.painter().text(
                pos2(self.x(time), ruler.center().y),
                anchor,
                format!("{} s", number(time)),
                theme::small(),
                view.palette.label,
            );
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
            view.control(Control::Window(Playback::within(
                (self.start - self.seconds(pan), self.end - self.seconds(pan)),
                run_end,
            )));
        }
    }

    pub fn paint_playhead(&self, ui: &Ui, view: &View, ruler: Rect, bottom: f32, run_end: f64) {
        let (palette, time) = (view.palette, view.playback.time(run_end));
        self.hovered.inspect(|time| {
            _ = ui.painter().vline(self.x(*time), ruler.bottom()..=bottom, (1.0, palette.label.gamma_multiply(0.6)))
        });
        if view.playback.time.is_some() && (self.start..=self.end).contains(&time) {
            ui.painter().vline(self.x(time), ruler.bottom()..=bottom, (1.5, palette.accent));
            let galley = ui.painter().layout_no_wrap(
                format!("{time:.2} s"),
                theme::strong(theme::SMALL_TEXT),
                palette.on_accent,
            );
            let flag = Rect::from_center_size(
                pos2(self.x(time).min(self.screen.max - 18.0), ruler.center().y),
                galley.size() + vec2(10.0, 2.0),
            );
            ui.painter().rect_filled(flag, 4.0, palette.accent);
            ui.painter().galley(flag.center() - galley.size() / 2.0, galley, palette.on_accent);
        }
    }
}

pub fn tooltip(response: &Response, text: String) {
    if !text.is_empty() && !response.context_menu_opened() && response.ctx.dragged_id().is_none() {
        egui::Tooltip::for_widget(response).at_pointer().gap(12.0).show(|ui| ui.add(egui::Label::new(text).extend()));
    }
}
