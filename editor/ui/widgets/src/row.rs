//! A row of a list or a tree.

use egui::{Align2, Color32, FontId, Pos2, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular as icon;

use crate::theme::{self, INDENT, RADIUS, ROW, palette};

#[derive(Default)]
pub struct Row<'a> {
    pub text: &'a str,
    /// For a screen reader, where the text alone is not enough.
    pub name: Option<&'a str>,
    /// Subdued, after the text.
    pub detail: &'a str,
    pub icon: Option<(&'a str, Color32)>,
    pub depth: usize,
    /// `None` for a row with nothing under it.
    pub is_open: Option<bool>,
    /// Rows that are in no tree leave no room for a caret.
    pub is_flat: bool,
    pub is_selected: bool,
    pub is_dim: bool,
    pub is_draggable: bool,
    /// At the right end.
    pub marks: Vec<(&'a str, Color32)>,
}

pub struct RowResponse {
    pub response: Response,
    /// The caret was clicked, which is then no click on the row.
    pub is_toggled: bool,
}

impl RowResponse {
    pub fn is_chosen(&self) -> bool {
        self.response.clicked() && !self.is_toggled
    }
}

/// Paints one line, cut to `width`, and returns where it ends.
pub fn paint_line(ui: &Ui, left_centre: Pos2, width: f32, text: &str, font: FontId, color: Color32) -> f32 {
    if width < 12.0 || text.is_empty() {
        return left_centre.x;
    }
    let lay_out = |text: String| ui.painter().layout_no_wrap(text, font.clone(), color);
    let mut galley = lay_out(text.replace('\n', " "));
    if galley.size().x > width {
        galley = lay_out(crate::elided(ui, galley.text(), &font, width).into_owned());
    }
    let size = galley.size();
    ui.painter().galley(left_centre - vec2(0.0, size.y / 2.0), galley, color);
    left_centre.x + size.x
}

pub fn caret(is_open: bool) -> &'static str {
    if is_open { icon::CARET_DOWN } else { icon::CARET_RIGHT }
}

impl<'a> Row<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn flat(text: &'a str) -> Self {
        Self { is_flat: true, ..Self::new(text) }
    }

    pub fn show(self, ui: &mut Ui) -> RowResponse {
        let palette = palette(ui);
        let sense = if self.is_draggable { Sense::click_and_drag() } else { Sense::click() };
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), sense);
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::Button, true, self.is_selected, self.name.unwrap_or(self.text))
        });
        if self.is_selected || response.hovered() || response.has_focus() || response.context_menu_opened() {
            ui.painter().rect_filled(rect, RADIUS, if self.is_selected { palette.selected } else { palette.field });
        }
        let (middle, mut left, mut right) =
            (rect.center().y, rect.left() + 6.0 + self.depth as f32 * INDENT, rect.right() - 6.0);
        let caret_zone = Rect::from_x_y_ranges(rect.left()..=left + INDENT, rect.y_range());
        if let Some(is_open) = self.is_open {
            ui.painter().text(pos2(left, middle), Align2::LEFT_CENTER, caret(is_open), theme::small(), palette.label);
        }
        left += if self.is_flat { 0.0 } else { INDENT + 2.0 };
        if let Some((icon, color)) = self.icon {
            left = ui
                .painter()
                .text(pos2(left, middle), Align2::LEFT_CENTER, icon, FontId::proportional(14.0), color)
                .right()
                + 6.0;
        }
        for (mark, color) in self.marks.iter().rev() {
            right =
                ui.painter().text(pos2(right, middle), Align2::RIGHT_CENTER, mark, theme::small(), *color).left() - 6.0;
        }
        let ink = if self.is_dim { palette.label } else { palette.text };
        left = paint_line(ui, pos2(left, middle), right - left, self.text, theme::body(), ink) + 10.0;
        if right - left > 40.0 {
            paint_line(ui, pos2(left, middle), right - left, self.detail, theme::small(), palette.label);
        }
        let is_on_caret = response.interact_pointer_pos().is_some_and(|pointer| caret_zone.contains(pointer));
        RowResponse { is_toggled: self.is_open.is_some() && response.clicked() && is_on_caret, response }
    }
}

/// A scrolling list that draws only the rows in sight.
pub fn rows(ui: &mut Ui, count: usize, scroll_to: Option<usize>, mut show: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).animated(false).show_rows(
        ui,
        ROW,
        count,
        |ui, visible| {
            if let Some(index) = scroll_to {
                let top = ui.max_rect().top() + (index as f32 - visible.start as f32) * ROW;
                ui.scroll_to_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), top - ROW..=top + 2.0 * ROW), None);
            }
            visible.for_each(|index| show(ui, index));
            crate::scroll_to_focus(ui);
        },
    );
}
