//! A run in little room and with nothing to work: its curves and lanes over one time axis.

use egui::{Align2, Color32, Rangef, Rect, Response, Sense, Shape, Ui, WidgetInfo, WidgetType, pos2, vec2};
use gasworks_analysis::report::{AttributeCurve, Bar, Lane, MarkKind, Timeline, Topic, Turn, number, rounded, thinned};
use gasworks_core::authoring::Kind;
use widgets::theme::{self, ROW, palette};

use crate::timeline::marks;

const GUTTER: f32 = 186.0;
const RULER: f32 = 18.0;
const CURVE_HEIGHTS: Rangef = Rangef { min: 40.0, max: 160.0 };

struct Sketch {
    left: f32,
    field: Rangef,
    end: f64,
    /// The times of the grid's lines.
    grid: Vec<f64>,
}

/// The curves share what the lanes leave of `height`. The axis counts `turns`, or seconds if there are none.
pub fn show(ui: &mut Ui, timeline: &Timeline, turns: &[Turn], height: f32) {
    if timeline.curves.is_empty() && timeline.lanes.is_empty() {
        return;
    }
    let area = ui.available_rect_before_wrap();
    let field = Rangef::new(area.left() + GUTTER, area.right() - 14.0);
    let end = timeline.end.max(0.001);
    let (grid, labels) = if turns.is_empty() { in_seconds(end) } else { in_turns(turns, end) };
    let sketch = Sketch { left: area.left(), field, end, grid };
    let room = height - RULER - timeline.lanes.len() as f32 * ROW;
    let curve_height = CURVE_HEIGHTS.clamp(room / timeline.curves.len().max(1) as f32).floor();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        sketch.ruler(ui, &labels);
        for curve in &timeline.curves {
            sketch.curve(ui, curve, curve_height);
        }
        for lane in &timeline.lanes {
            sketch.lane(ui, lane);
        }
    });
}

/// The times of an axis's lines, and its labels with theirs.
type Scale = (Vec<f64>, Vec<(f64, String)>);

/// Round times, at most eight.
fn in_seconds(end: f64) -> Scale {
    let least = end / 7.0;
    let decade = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|multiple| multiple * decade).into_iter().find(|step| *step >= least);
    let step = step.unwrap_or(10.0 * decade);
    let ticks = (0..=(end / step + 1e-9) as u32).map(|index| f64::from(index) * step);
    ticks.map(|time| (time, (time, format!("{} s", number(time))))).unzip()
}

/// Each label is in the middle of its turn. Turns are passed over until the labels are well apart.
fn in_turns(turns: &[Turn], end: f64) -> Scale {
    let length = (turns[turns.len() - 1].until - turns[0].from) / turns.len() as f64;
    let stride = ((end / 6.0 / length.max(0.001)).ceil() as usize).max(1);
    let shown = turns.iter().filter(|turn| turn.until > turn.from).step_by(stride);
    let grid = shown.clone().flat_map(|turn| [turn.from, turn.until]).collect();
    (grid, shown.map(|turn| ((turn.from + turn.until) / 2.0, turn.title())).collect())
}

impl Sketch {
    fn x(&self, time: f64) -> f32 {
        self.field.min + (time / self.end).clamp(0.0, 1.0) as f32 * self.field.span()
    }

    fn ruler(&self, ui: &mut Ui, labels: &[(f64, String)]) {
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), RULER), Sense::hover());
        let name = || labels.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(", ");
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Axis: {}", name())));
        for (time, text) in labels {
            let place = pos2(self.x(*time), row.center().y);
            ui.painter().text(place, Align2::CENTER_CENTER, text, theme::small(), palette(ui).label);
        }
    }

    /// With its grid, and `name` for a screen reader.
    fn row(&self, ui: &mut Ui, height: f32, name: &str) -> Response {
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, name));
        let line = (1.0, palette(ui).line);
        ui.painter().hline(row.x_range(), row.top(), line);
        for &time in &self.grid {
            ui.painter().vline(self.x(time), row.y_range(), line);
        }
        response
    }

    /// Says where it ends.
    fn label(&self, ui: &Ui, left: f32, y: f32, text: &str, font: egui::FontId, color: Color32) -> f32 {
        widgets::paint_line(ui, pos2(left, y), self.field.min - left - 10.0, text, font, color) + 5.0
    }

    fn title(&self, ui: &Ui, y: f32, (glyph, color): (&str, Color32), name: &str, actor: &str) {
        let palette = palette(ui);
        let left = self.label(ui, self.left, y, glyph, theme::body(), color);
        let left = self.label(ui, left, y, name, theme::body(), palette.text);
        // Left out before it is cut.
        if self.field.min - left > 52.0 {
            self.label(ui, left, y + 0.5, actor, theme::small(), palette.label);
        }
    }

    fn curve(&self, ui: &mut Ui, curve: &AttributeCurve, height: f32) {
        let (palette, story) = (palette(ui), story(curve));
        let row = self.row(ui, height, &format!("{}’s {}: {story}", curve.actor, curve.attribute)).rect;
        let color = palette.attribute(&curve.attribute);
        self.title(ui, row.top() + 12.0, ("●", color), curve.attribute.as_str(), curve.actor.as_str());
        self.label(ui, self.left + 17.0, row.top() + 29.0, &story, theme::small(), palette.label);

        let values = curve.points.iter().map(|point| point.current);
        let (low, high) = (values.clone().fold(f64::INFINITY, f64::min), values.fold(f64::NEG_INFINITY, f64::max));
        let heights = row.y_range().shrink(7.0);
        let y = |value: f64| {
            heights.max - heights.span() * if high > low { (value - low) / (high - low) } else { 0.5 } as f32
        };
        let mut corners = vec![[0.0, curve.points[0].current]];
        corners.extend(curve.steps(0.0, self.end, |point| point.current));
        let mut line: Vec<_> = thinned(&corners, self.end / f64::from(self.field.span()))
            .into_iter()
            .map(|[time, value]| pos2(self.x(time), y(value)))
            .collect();
        // It starts a little before 0 s, so that a change right then is a step too.
        line.insert(0, line[0] - vec2(8.0, 0.0));
        line.dedup();
        ui.painter().add(Shape::line(line, (1.8, color)));
    }

    fn lane(&self, ui: &mut Ui, lane: &Lane) {
        let palette = palette(ui);
        let story = format!("{} on {}: {}", lane.topic.name(), lane.actor, lane_story(lane));
        let row = self.row(ui, ROW, &story).on_hover_text(story).rect;
        let kind = if matches!(lane.topic, Topic::Ability(_)) { Kind::Ability } else { Kind::Effect };
        let ((glyph, color), middle, painter) = (palette.kind(kind), row.center().y, ui.painter());
        self.title(ui, middle, (glyph, color), lane.topic.name(), lane.actor.as_str());
        let place = |bar: &Bar, heights: Rangef| {
            let (left, right) = (self.x(bar.from), self.x(bar.until.unwrap_or(self.end)));
            Rect::from_x_y_ranges(left..=(right - 1.0).max(left + 1.5), heights)
        };
        for bar in &lane.cooldowns {
            let (rect, edge) = (place(bar, Rangef::point(middle).expand(3.0)), (1.0, color.gamma_multiply(0.5)));
            painter.rect(rect, 2.0, palette.tint(color), edge, egui::StrokeKind::Inside);
        }
        let most = lane.bars.iter().map(|bar| bar.stacks).max().unwrap_or(1).max(1);
        for bar in &lane.bars {
            let rect = place(bar, row.y_range().shrink(3.5));
            let text = if bar.is_inhibited {
                painter.rect(
                    rect,
                    3.0,
                    palette.raised,
                    (1.0, palette.label.gamma_multiply(0.5)),
                    egui::StrokeKind::Inside,
                );
                "off".to_owned()
            } else {
                let strength = 0.18 + 0.2 * bar.stacks as f32 / most as f32;
                painter.rect_filled(rect, 3.0, palette.panel.lerp_to_gamma(color, strength));
                if most > 1 { format!("×{}", bar.stacks) } else { String::new() }
            };
            if rect.width() > 26.0 {
                painter.text(rect.center(), Align2::CENTER_CENTER, text, theme::small(), palette.text);
            }
        }
        for mark in &lane.marks {
            marks::paint(painter, palette, color, mark.kind, pos2(self.x(mark.time), middle));
        }
    }
}

/// Where it starts, turns and ends: "600 → 300 → 600".
fn story(curve: &AttributeCurve) -> String {
    let values = || curve.points.iter().map(|point| point.current);
    let (first, last) = (curve.points[0].current, curve.last().current);
    let beyond = |value: f64| (first.min(last) - value).max(value - first.max(last));
    let turn = values().max_by(|one, other| beyond(*one).total_cmp(&beyond(*other))).filter(|turn| beyond(*turn) > 0.0);
    [Some(first), turn, Some(last)].into_iter().flatten().map(rounded).collect::<Vec<_>>().join(" → ")
}

/// "on from 1 s to 5 s, refused at 3 s".
fn lane_story(lane: &Lane) -> String {
    const MOST: usize = 8;
    let stretch = |what: &str, bar: &Bar| {
        let until = bar.until.map(|until| format!(" to {} s", rounded(until))).unwrap_or_default();
        (bar.from, format!("{what} from {} s{until}", rounded(bar.from)))
    };
    let mut parts: Vec<_> =
        lane.bars.iter().map(|bar| stretch(if bar.is_inhibited { "off" } else { "on" }, bar)).collect();
    parts.extend(lane.cooldowns.iter().map(|bar| stretch("cooldown", bar)));
    for mark in &lane.marks {
        let what = match mark.kind {
            MarkKind::Hit => "at",
            MarkKind::Removal => "removed at",
            kind => match marks::fate(kind) {
                Some(fate) => &format!("{fate} at"),
                None => continue,
            },
        };
        parts.push((mark.time, format!("{what} {} s", rounded(mark.time))));
    }
    parts.sort_by(|one, other| one.0.total_cmp(&other.0));
    let more = (parts.len() > MOST).then(|| "and so on".to_owned());
    parts.into_iter().take(MOST).map(|(_, text)| text).chain(more).collect::<Vec<_>>().join(", ")
}
