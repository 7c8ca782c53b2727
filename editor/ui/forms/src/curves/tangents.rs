//! The shape of a curve beside a key: its interpolation and tangents, as fields and as handles in the plot.

use egui::{CursorIcon, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use egui_plot::{PlotPoint, PlotTransform};
use gasworks_analysis::report::rounded;
use gasworks_core::authoring::*;
use widgets::theme::{GAP, ROW, palette};

use super::Editor;
use super::cells::Cell;
use super::keys::{self, Step};
use super::pointer::REACH;
use crate::form::field_label;
use crate::values::{self, Choice};

/// In points, where the next key leaves room for that.
const HANDLE_LENGTH: f32 = 44.0;
/// With more keys than this, only the selected key of a curve shows its tangents.
const MOST_HANDLED_KEYS: usize = 12;

/// One of a key's two tangents.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Tangent {
    Arrive,
    Leave,
}

impl Tangent {
    fn name(self) -> &'static str {
        match self {
            Self::Arrive => "Arrive tangent",
            Self::Leave => "Leave tangent",
        }
    }

    /// `None` is automatic.
    fn own(self, shape: &mut KeyShape) -> &mut Option<Number> {
        match self {
            Self::Arrive => &mut shape.arrive,
            Self::Leave => &mut shape.leave,
        }
    }

    /// The index of the key at the other end of its stretch.
    fn neighbour(self, key: usize) -> usize {
        match self {
            Self::Arrive => key - 1,
            Self::Leave => key + 1,
        }
    }
}

/// Those on the side of a cubic stretch, with their slopes.
fn tangents_in_use(curve: &Curve, key: usize, key_count: usize) -> Vec<(Tangent, f64)> {
    let (is_cubic, [arrive, leave]) =
        (|start| curve.interpolation_after(start) == Interpolation::Cubic, curve.tangents(key));
    let mut used = Vec::new();
    if key > 0 && is_cubic(key - 1) {
        used.push((Tangent::Arrive, arrive));
    }
    if key + 1 < key_count && is_cubic(key) {
        used.push((Tangent::Leave, leave));
    }
    used
}

impl Editor<'_, '_> {
    /// The row of the selected key, and its index there.
    fn selected_key(&self) -> Option<(usize, usize)> {
        let Cell::Value(row, level) = self.selected()? else { return None };
        Some((row, keys::position(&self.curves[row].1, level)?))
    }

    /// One line, whatever is selected, so that the plot under it stays in its place.
    pub fn key_bar(&mut self, ui: &mut Ui) {
        let layout = egui::Layout::left_to_right(egui::Align::Center).with_main_wrap(true);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), layout, |ui| {
            ui.set_min_height(ROW);
            match self.selected_key().and_then(|(row, key)| Some((row, key, self.curve(row)?))) {
                Some((row, key, curve)) => _ = ui.push_id((row, key), |ui| self.key_fields(ui, row, key, &curve)),
                None => _ = widgets::subdued(ui, "Select a key to change how its curve runs from there."),
            }
        });
    }

    fn key_fields(&mut self, ui: &mut Ui, row: usize, key: usize, curve: &Curve) {
        let title = self.title(Cell::Value(row, self.curves[row].1[key].level));
        let (key_count, mut shape) = (self.curves[row].1.len(), self.curves[row].1[key].shape.clone());
        if key + 1 < key_count {
            field_label(ui, "To the next key", "How the curve runs from the selected key to the next.");
            let mut options = vec![(None, "As the table", self.shape.interpolation.texts().0)];
            options.extend(values::options().into_iter().map(|(mode, name, help)| (Some(mode), name, help)));
            let label = format!("Interpolation after {title}");
            self.form.inline(ui, "", &label, &mut shape.interpolation, |form, ui, own| {
                form.named(widgets::choice(ui, own, &options));
            });
            ui.add_space(GAP);
        } else {
            widgets::subdued(ui, "The last key");
            ui.add_space(GAP);
        }
        let used = tangents_in_use(curve, key, key_count);
        for &(tangent, slope) in &used {
            field_label(ui, tangent.name(), "The curve's slope there, in value per level.");
            // An automatic one has more digits than anyone chose.
            let shown = if tangent.own(&mut shape).is_some() { slope } else { Step::Power(-4).round(slope) };
            let mut typed = shown;
            self.form.inline(ui, "", tangent.name(), &mut typed, |form, ui, typed| {
                form.named(widgets::number_field(ui, typed, false).response);
            });
            if typed != shown {
                *tangent.own(&mut shape) = Some(Number(typed));
            }
            ui.add_space(GAP);
        }
        if used.iter().any(|(tangent, _)| tangent.own(&mut shape).is_some()) {
            let button = widgets::quiet_button(ui, icon::ARROW_COUNTER_CLOCKWISE, "Make automatic");
            if button.on_hover_text("Automatic tangents follow the keys, and never overshoot them.").clicked() {
                self.form.did(format!("reset the tangents of {title}"));
                (shape.arrive, shape.leave) = (None, None);
            }
        } else if !used.is_empty() {
            widgets::subdued(ui, "automatic");
        }
        self.curves[row].1[key].shape = shape;
    }

    pub fn has_own_tangents(&self, row: usize) -> bool {
        self.curves[row].1.iter().any(|key| key.shape.arrive.is_some() || key.shape.leave.is_some())
    }

    pub fn reset_tangents(&mut self, row: usize) {
        self.form.did(format!("reset the tangents of {}", self.curves[row].0));
        for key in &mut self.curves[row].1 {
            (key.shape.arrive, key.shape.leave) = (None, None);
        }
    }

    /// Draws the selected curve's tangents, and follows a drag of one. Says whether the pointer is on one.
    pub fn tangent_handles(&mut self, ui: &Ui, to_screen: &PlotTransform) -> bool {
        self.memory.bounds_under_handle = None;
        let Some((row, curve)) = self.selected_row().and_then(|row| Some((row, self.curve(row)?))) else {
            return false;
        };
        let key_count = self.curves[row].1.len();
        let handled = match self.selected_key() {
            _ if key_count <= MOST_HANDLED_KEYS => 0..key_count,
            Some((_, key)) => key..key + 1,
            None => 0..0,
        };
        let mut is_pointed_at = false;
        for key in handled {
            for (tangent, slope) in tangents_in_use(&curve, key, key_count) {
                is_pointed_at |= self.handle(ui, to_screen, (row, key), tangent, slope, &curve);
            }
        }
        is_pointed_at
    }

    fn handle(
        &mut self,
        ui: &Ui,
        to_screen: &PlotTransform,
        (row, key): (usize, usize),
        tangent: Tangent,
        slope: f64,
        curve: &Curve,
    ) -> bool {
        let place = |key: &CurveKey| to_screen.position_from_point(&PlotPoint::new(key.level, key.value));
        let (level, centre) = (self.curves[row].1[key].level, place(&self.curves[row].1[key]));
        let room = place(&self.curves[row].1[tangent.neighbour(key)]).x - centre.x;
        let [across, down] = to_screen.dpos_dvalue();
        let direction = vec2(1.0, (slope * down / across) as f32).normalized() * room.signum();
        let end = centre + direction * (0.4 * room.abs()).clamp(2.0 * REACH, HANDLE_LENGTH);
        let cell = Cell::Value(row, level);
        // Between keys that are close, a handle would be in the way of dragging them.
        if !end.is_finite() || (room.abs() < 4.0 * REACH && self.selected() != Some(cell)) {
            return false;
        }
        let name = format!("{} of {}", tangent.name(), self.title(cell));
        let id = self.id.with((tangent.name(), row, key));
        let response = ui.interact(Rect::from_center_size(end, Vec2::splat(1.5 * REACH)), id, Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, &name));
        let is_active = response.hovered() || response.dragged();
        let is_own = tangent.own(&mut self.curves[row].1[key].shape).is_some();
        paint_handle(ui, [centre, end], is_own, is_active || self.selected() == Some(cell));

        if response.dragged() {
            self.memory.bounds_under_handle = Some(*to_screen.bounds());
            self.select(cell);
        }
        if let (true, Some(pointer)) = (response.drag_delta() != Vec2::ZERO, response.interact_pointer_pos()) {
            // Past the vertical, the handle stays as steep as it can be on its own side.
            let run = ((pointer.x - centre.x) * room.signum()).max(2.0) * room.signum();
            let step = Step::for_scale(across / down / f64::from(HANDLE_LENGTH));
            let slope = Some(Number(step.round(f64::from((pointer.y - centre.y) / run) * across / down)));
            let used = tangents_in_use(curve, key, self.curves[row].1.len());
            let is_smooth = matches!(used[..], [(_, arrive), (_, leave)] if arrive == leave);
            let shape = &mut self.curves[row].1[key].shape;
            *tangent.own(shape) = slope;
            if is_smooth && !ui.input(|input| input.modifiers.shift) {
                (shape.arrive, shape.leave) = (slope, slope);
            }
            self.form.did(format!("turn a tangent of {}", self.curves[row].0));
        }
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text(format!(
            "{name}: {}{}\nDrag to turn it; Shift turns this side alone",
            rounded(slope),
            if is_own { "" } else { ", automatic" }
        ));
        is_active
    }
}

/// An automatic tangent's handle is hollow.
fn paint_handle(ui: &Ui, [key, end]: [Pos2; 2], is_own: bool, stands_out: bool) {
    let ink = if stands_out { palette(ui).text } else { palette(ui).label };
    ui.painter().line_segment([key + (end - key).normalized() * 5.0, end], (1.0, ink));
    let fill = if is_own { ink } else { palette(ui).raised };
    ui.painter().rect(Rect::from_center_size(end, Vec2::splat(7.0)), 1.0, fill, (1.0, ink), egui::StrokeKind::Middle);
}
