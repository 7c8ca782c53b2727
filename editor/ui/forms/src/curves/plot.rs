//! A curve table's plot: its scales, lines, keys and names.

use egui::{Align2, Pos2, Rect, Response, Sense, Shape, Ui, UiBuilder, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular as icon;
use egui_plot::{PlotBounds, PlotPoint, PlotTransform};
use gasworks_analysis::report::{number, padded, rounded};
use gasworks_core::authoring::*;
use gasworks_exchange::curve_sheet::{Curves, exact, key_at};
use widgets::theme::{self, RADIUS, ROW, palette};

use super::cells::Cell;
use super::keys::Step;
use super::pointer::{REACH, Spot};
use super::{Editor, hue};

const SCALE_WIDTH: f32 = 46.0;
const NAMES_WIDTH: f32 = 96.0;
const LABEL_HEIGHT: f32 = 15.0;
/// With more keys than this, only the selected curve shows its own.
const MOST_KEYS: usize = 160;

impl Editor<'_, '_> {
    pub fn plot(&mut self, ui: &mut Ui, height: f32) {
        let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width().max(240.0), height), Sense::hover());
        let frame =
            Rect::from_min_max(whole.min + vec2(SCALE_WIDTH, 6.0), whole.max - vec2(NAMES_WIDTH, LABEL_HEIGHT + 3.0));
        let response = ui.interact(frame, self.id.with("plot"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Plot of the curves"));
        self.memory.grip.take_if(|grip| !response.dragged() || grip.row >= self.curves.len());
        let levels = self.levels();
        let held = self.memory.grip.map(|grip| grip.bounds).or(self.memory.bounds_under_handle);
        let bounds = held.unwrap_or_else(|| self.bounds(&levels));
        let to_screen = PlotTransform::new(frame, bounds, false);
        let level_step = Step::for_levels(&levels, to_screen.dvalue_dpos()[0]);
        let spot = self.follow_pointer(ui, &response, &to_screen, level_step);

        paint_axes(ui, &to_screen, matches!(level_step, Step::Whole));
        let mut rows: Vec<usize> = (0..self.curves.len()).collect();
        rows.sort_by_key(|row| Some(*row) == self.selected_row());
        let shows_all_keys = self.shows_all_keys();
        let ends =
            rows.into_iter().filter_map(|row| Some((row, self.paint_curve(ui, &to_screen, row, shows_all_keys)?)));
        self.paint_names(ui, frame, ends.collect(), spot.map(|spot| spot.row));
        let is_on_handle = self.tangent_handles(ui, &to_screen);
        if held.is_some() && !ui.input(|input| input.pointer.any_down()) {
            // The scales were held for a drag that has just ended.
            ui.ctx().request_repaint();
        }
        let picture = widgets::Picture("curves");
        // A right click on a key removes it.
        if !(response.secondary_clicked() && spot.is_some_and(|spot| spot.is_key)) {
            picture.menu(&response);
        }
        match spot {
            _ if is_on_handle => {}
            Some(spot) => self.paint_spot(ui, &response, &to_screen, spot),
            // egui keeps a tooltip open while the pointer is within its widget, even under a dialog.
            None if !response.hovered() => {}
            None => _ = response.on_hover_text_at_pointer("Double-click to add a key to the selected curve."),
        }
        picture.area(ui, whole);
        let corner = Rect::from_min_size(self.free_corner(&to_screen), vec2(ROW, ROW));
        picture.button(&mut ui.new_child(UiBuilder::new().id_salt("picture").max_rect(corner)));
        if self.curves.len() > 1 && !widgets::is_taking_picture(ui.ctx()) {
            self.scale_button(ui, corner.translate(vec2(ROW, 0.0)));
        }
    }

    /// Where the two buttons go: at the top left, unless they would cover a key there.
    fn free_corner(&self, to_screen: &PlotTransform) -> Pos2 {
        let (frame, size) = (to_screen.frame().shrink(2.0), vec2(2.0 * ROW, ROW));
        let covers_a_key = |corner: &Pos2| {
            let place = |key: &CurveKey| to_screen.position_from_point(&PlotPoint::new(key.level, key.value));
            let mut keys = self.curves.iter().flat_map(|(_, keys)| keys).take(MOST_KEYS);
            keys.any(|key| Rect::from_min_size(*corner, size).expand(REACH / 2.0).contains(place(key)))
        };
        let corners = [frame.min, frame.right_top() - vec2(size.x, 0.0), frame.left_bottom() - vec2(0.0, size.y)];
        corners.into_iter().find(|corner| !covers_a_key(corner)).unwrap_or(frame.min)
    }

    fn scale_button(&mut self, ui: &mut Ui, rect: Rect) {
        let (glyph, name) = match self.memory.fits_selected {
            true => (icon::MAGNIFYING_GLASS_MINUS, "Fit all curves"),
            false => (icon::MAGNIFYING_GLASS_PLUS, "Fit the selected curve"),
        };
        if widgets::icon_button(&mut ui.new_child(UiBuilder::new().max_rect(rect)), glyph, name).clicked() {
            self.memory.fits_selected ^= true;
            if self.selected_row().is_none() {
                self.select(Cell::Name(0));
            }
        }
    }

    pub fn shows_all_keys(&self) -> bool {
        self.curves.iter().map(|(_, keys)| keys.len()).sum::<usize>() <= MOST_KEYS
    }

    fn bounds(&self, levels: &[f64]) -> PlotBounds {
        let [first, last] = [levels.first(), levels.last()].map(|end| end.map_or(1.0, |end| end.clamp(-1e100, 1e100)));
        let fitted = self.selected_row().filter(|_| self.memory.fits_selected);
        let values = (0..self.curves.len()).filter(|row| fitted.is_none_or(|fitted| fitted == *row)).flat_map(|row| {
            let mut values: Vec<f64> = self.curves[row].1.iter().map(|key| key.value).collect();
            if let Some(curve) = self.curve(row) {
                // With tangents of its own, it may overshoot its keys.
                let between =
                    if self.has_own_tangents(row) { self.samples(row, &curve, first, last) } else { Vec::new() };
                values.extend(between.into_iter().chain([first, last]).map(|level| curve.at(level)));
            }
            values
        });
        let range = values.filter(|value| value.is_finite()).map(|value| (value, value));
        let (bottom, top) = padded(range.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))).unwrap_or((0.0, 1.0)));
        let (left, right) = padded((first, last));
        let margin = if first == last { 1.0 } else { 0.3 };
        PlotBounds::from_min_max([first + (left - first) * margin, bottom], [last + (right - last) * margin, top])
    }

    /// Returns the height at which it ends.
    fn paint_curve(&self, ui: &Ui, to_screen: &PlotTransform, row: usize, shows_all_keys: bool) -> Option<f32> {
        let (frame, keys, selected) = (*to_screen.frame(), &self.curves[row].1, self.selected_row());
        let (painter, is_selected) = (ui.painter_at(frame), selected == Some(row));
        let color = hue(ui, row).gamma_multiply(match selected {
            Some(_) if !is_selected && !shows_all_keys => 0.3,
            Some(_) if !is_selected => 0.65,
            _ => 1.0,
        });
        let place = |x, y| frame.expand(1e5).clamp(to_screen.position_from_point(&PlotPoint::new(x, y)));
        let [left, right] = [to_screen.bounds().min()[0], to_screen.bounds().max()[0]];
        let line = self.curve(row).map(|curve| {
            let points = self.samples(row, &curve, left, right).into_iter().map(|x| place(x, curve.at(x)));
            points.filter(|point| point.is_finite()).collect::<Vec<_>>()
        });
        let end = line.as_ref().and_then(|line| line.last()).map(|end| end.y);
        painter.extend(line.map(|line| Shape::line(line, (if is_selected { 2.5 } else { 1.5 }, color))));
        for &CurveKey { level, value, .. } in keys.iter().filter(|_| shows_all_keys || is_selected) {
            let (centre, cell) = (place(level, value), Cell::Value(row, level));
            let radius = if is_selected && keys.len() < 50 { 4.5 } else { 3.0 };
            painter.circle(centre, radius, hue(ui, row), (1.0, palette(ui).raised));
            if self.selected() == Some(cell) {
                painter.circle_stroke(centre, radius + 2.5, (1.5, palette(ui).text));
            }
            let id = self.id.with(("key", row, level.to_bits()));
            ui.interact(Rect::from_center_size(centre, vec2(REACH, REACH)), id, Sense::hover())
                .widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Key of {}", self.title(cell))));
        }
        end
    }

    /// The levels at which a curve has to be read for its line to be true.
    fn samples(&self, row: usize, curve: &Curve, left: f64, right: f64) -> Vec<f64> {
        let (keys, mut samples) = (&self.curves[row].1, vec![left]);
        let pieces = (200 / keys.len().max(1)).clamp(1, 32);
        for (start, pair) in keys.windows(2).enumerate() {
            let (from, to) = (pair[0].level, pair[1].level);
            match curve.interpolation_after(start) {
                Interpolation::Linear => samples.push(from),
                Interpolation::Constant => samples.extend([from, to.next_down()]),
                Interpolation::Cubic => {
                    samples.extend((0..pieces).map(|i| from + (to - from) * i as f64 / pieces as f64))
                }
            }
        }
        samples.extend(keys.last().map(|key| key.level));
        samples.retain(|level| *level < right);
        samples.push(right);
        samples
    }

    /// Beside the ends of the lines, pushed apart. If not all fit, only the selected and hovered show.
    fn paint_names(&self, ui: &Ui, frame: Rect, mut ends: Vec<(usize, f32)>, hovered: Option<usize>) {
        let stands_out = |row: usize| [self.selected_row(), hovered].contains(&Some(row));
        if ends.len() as f32 * LABEL_HEIGHT > frame.height() {
            ends.retain(|(row, _)| stands_out(*row));
        }
        ends.sort_by(|a, b| a.1.total_cmp(&b.1));
        let shared = shared_start(self.curves);
        let mut above = frame.top() - LABEL_HEIGHT / 2.0;
        for (index, (row, end)) in ends.iter().enumerate() {
            let lowest = frame.bottom() - ((ends.len() - index) as f32 - 0.5) * LABEL_HEIGHT;
            above = end.min(lowest).max(above + LABEL_HEIGHT);
            let font = if stands_out(*row) { theme::strong(theme::SMALL_TEXT) } else { theme::small() };
            let name = &self.curves[*row].0.as_str()[shared..];
            widgets::paint_line(ui, pos2(frame.right() + 6.0, above), NAMES_WIDTH - 6.0, name, font, hue(ui, *row));
        }
    }

    fn paint_spot(&self, ui: &Ui, plot: &Response, to_screen: &PlotTransform, Spot { row, point, is_key }: Spot) {
        let centre = to_screen.position_from_point(&point);
        if to_screen.frame().contains(centre) {
            ui.painter().circle_stroke(centre, if is_key { 7.0 } else { 3.5 }, (1.5, hue(ui, row)));
        }
        let is_key_there = key_at(&self.curves[row].1, point.x).is_some();
        let value = if is_key_there { exact(point.y) } else { rounded(point.y) };
        let hint = if is_key { "Drag to move, right-click to remove" } else { "Double-click to add a key" };
        let mut tooltip = egui::Tooltip::for_widget(plot).at_pointer().gap(14.0);
        tooltip.popup = tooltip.popup.open(true);
        tooltip.show(|ui| {
            ui.add(egui::Label::new(format!("{}: {value}", self.title(Cell::Value(row, point.x)))).extend());
            if self.memory.grip.is_none() {
                ui.add(egui::Label::new(egui::RichText::new(hint).small().weak()).extend());
            }
        });
    }
}

/// Rows from Unreal are often named like tags, as `Abilities.Fire`. This is the length of what all have before a dot.
fn shared_start(curves: &Curves) -> usize {
    let first = curves.first().map_or("", |(name, _)| name.as_str());
    let is_shared = |end: &usize| {
        curves.names().all(|name| name.as_str().len() > *end && name.as_str().starts_with(&first[..*end]))
    };
    first.rmatch_indices('.').map(|(dot, _)| dot + 1).find(is_shared).unwrap_or(0)
}

fn paint_axes(ui: &Ui, to_screen: &PlotTransform, has_whole_levels: bool) {
    let (palette, frame, bounds) = (palette(ui), *to_screen.frame(), to_screen.bounds());
    let label = |at, align, value: f64| {
        let text =
            if value != 0.0 && !(1e-4..1e6).contains(&value.abs()) { format!("{value:e}") } else { number(value) };
        ui.painter().text(at, align, text, theme::small(), palette.label);
    };
    ui.painter().rect_filled(frame, RADIUS, palette.raised);
    for level in marks(bounds.min()[0], bounds.max()[0], frame.width() / 44.0) {
        if !has_whole_levels || level.fract() == 0.0 {
            let x = to_screen.position_from_point_x(level);
            ui.painter().vline(x, frame.y_range(), (1.0, palette.line));
            label(pos2(x, frame.bottom() + 3.0), Align2::CENTER_TOP, level);
        }
    }
    for value in marks(bounds.min()[1], bounds.max()[1], frame.height() / 24.0) {
        let y = to_screen.position_from_point_y(value);
        ui.painter().hline(frame.x_range(), y, (1.0, palette.line));
        label(pos2(frame.left() - 6.0, y), Align2::RIGHT_CENTER, value);
    }
}

/// Round numbers in a range, one, two or five times a power of ten apart.
fn marks(low: f64, high: f64, most: f32) -> impl Iterator<Item = f64> {
    let least = (high - low) / f64::from(most.min(12.0));
    let power = least.log10().floor();
    let gap = [1.0, 2.0, 5.0, 10.0].map(|times| times * 10_f64.powf(power)).into_iter().find(|gap| *gap >= least);
    let gap = gap.unwrap_or(least);
    let marks =
        (0..13).map(move |index| Step::Power(power as i32).round(((low / gap).ceil() + f64::from(index)) * gap));
    marks.filter(move |mark| (low..=high).contains(mark))
}
