//! A line of a table of figures: a name at the left, and columns that end at their right edges.

use egui::text::TextFormat;
use egui::{Align, Color32, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};
use widgets::theme::{self, RADIUS, ROW, palette};

#[derive(Default)]
pub struct Line<'a> {
    pub name: &'a str,
    /// Each with its text, and a colour other than the usual.
    pub figures: Vec<(String, Option<Color32>)>,
    /// A bar behind it, as a share of its width.
    pub bar: Option<(f64, Color32)>,
    pub is_heading: bool,
    pub is_selected: bool,
    pub is_link: bool,
}

impl<'a> Line<'a> {
    pub fn new(name: &'a str, figures: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { name, figures: figures.into_iter().map(|figure| (figure.into(), None)).collect(), ..Self::default() }
    }

    pub fn heading(name: &'a str, figures: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { is_heading: true, ..Self::new(name, figures) }
    }

    /// The name has the room that the columns leave.
    pub fn show(self, ui: &mut Ui, widths: &[f32]) -> Response {
        let sense = if self.is_link { Sense::click() } else { Sense::hover() };
        let ((rect, response), palette) =
            (ui.allocate_exact_size(vec2(ui.available_width(), ROW - 2.0), sense), palette(ui));
        let whole = || {
            format!(
                "{}: {}",
                self.name,
                self.figures
                    .iter()
                    .map(|(text, _)| text.as_str())
                    .filter(|text| !text.is_empty())
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        };
        response.widget_info(|| {
            WidgetInfo::labeled(if self.is_link { WidgetType::Button } else { WidgetType::Label }, true, whole())
        });
        if !ui.is_rect_visible(rect) {
            return response;
        }
        if self.is_selected || (self.is_link && (response.hovered() || response.has_focus())) {
            ui.painter().rect_filled(rect, RADIUS, if self.is_selected { palette.selected } else { palette.hover });
        }
        if let Some((share, color)) = self.bar {
            let bar = rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0) as f32);
            ui.painter().rect_filled(bar.shrink2(vec2(0.0, 1.0)), RADIUS, color.gamma_multiply(0.22));
        }
        let (font, ink) = if self.is_heading { (theme::small(), palette.label) } else { (theme::body(), palette.text) };
        let mut left = rect.right() - widths.iter().sum::<f32>();
        let mut is_cut = widgets::paint_text(
            ui,
            rect.with_max_x(left).shrink2(vec2(6.0, 0.0)),
            self.name,
            TextFormat::simple(font.clone(), ink),
            Align::Min,
        );
        for ((text, color), width) in self.figures.iter().zip(widths) {
            let room = Rect::from_x_y_ranges(left..=left + width - 6.0, rect.y_range());
            is_cut |=
                widgets::paint_text(ui, room, text, TextFormat::simple(font.clone(), color.unwrap_or(ink)), Align::Max);
            left += width;
        }
        if is_cut { response.on_hover_text(whole()) } else { response }
    }
}

/// Scrolls, with no gaps between its lines.
pub fn lines(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        contents(ui);
    });
}

/// Two panes side by side, the first of this width.
pub fn split(ui: &mut Ui, width: f32) -> [Ui; 2] {
    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_x(ui.cursor().left() + width);
    let pane = |(name, rect): (&str, Rect)| ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
    [("left", left), ("right", right.with_min_x(right.left() + 2.0 * theme::PADDING))].map(pane)
}
