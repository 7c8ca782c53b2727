//! A card for each example game.

use egui::{Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use gasworks_project::Example;
use intents::{Departure, Intent, View};
use widgets::theme::{self, GAP, PADDING};

use super::pictures;

const NARROWEST: f32 = 160.0;
const WIDEST: f32 = 250.0;
const CORNER: u8 = 6;

/// In one row if there is room, and else in two or four.
pub fn show(ui: &mut Ui, view: &View) {
    let room = ui.available_width();
    let width_of = |columns: usize| (room + PADDING) / columns as f32 - PADDING;
    let columns = [4, 2].into_iter().find(|&columns| width_of(columns) >= NARROWEST).unwrap_or(1);
    let width = width_of(columns).clamp(NARROWEST, WIDEST).floor();
    let summaries = Example::ALL.map(|example| {
        ui.painter().layout(example.summary().to_owned(), theme::body(), view.palette.label, width - 2.0 * PADDING)
    });
    let picture = vec2(width, (width * pictures::HEIGHT / pictures::WIDTH).round());
    let words = summaries.iter().map(|summary| summary.size().y).fold(0.0, f32::max);
    let size = vec2(width, picture.y + theme::ROW + words + 2.0 * PADDING);
    let step = size + vec2(PADDING, PADDING);
    let grid = vec2(step.x * columns as f32, step.y * (Example::ALL.len() / columns) as f32) - vec2(PADDING, PADDING);
    let (_, grid) = ui.allocate_space(grid);

    for (index, (example, summary)) in Example::ALL.into_iter().zip(summaries).enumerate() {
        let corner = grid.min + vec2(step.x * (index % columns) as f32, step.y * (index / columns) as f32);
        let card = Rect::from_min_size(corner, size);
        let response = ui.interact(card, ui.id().with(example), Sense::click());
        let name = || format!("Open the {} example", example.title());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name()));
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if response.clicked() {
            view.ask(Intent::Leave(Departure::Example(example)));
        }

        let (painter, palette) = (ui.painter(), view.palette);
        painter.rect_filled(card, CORNER, palette.raised);
        let picture = Rect::from_min_size(corner, picture);
        painter.rect_filled(picture, egui::CornerRadius { nw: CORNER, ne: CORNER, sw: 0, se: 0 }, palette.chrome);
        pictures::paint(painter, picture, palette, example);
        let title = picture.left_bottom() + vec2(PADDING, PADDING - GAP / 2.0);
        painter.text(title, egui::Align2::LEFT_TOP, example.title(), theme::strong(15.0), palette.text);
        painter.galley(title + vec2(0.0, theme::ROW), summary, palette.label);
        let is_lit = response.hovered() || response.has_focus();
        let outline = if is_lit { Stroke::new(2.0, palette.accent) } else { Stroke::new(1.0, palette.line) };
        painter.rect_stroke(card, CORNER, outline, StrokeKind::Inside);
        response.on_hover_cursor(egui::CursorIcon::PointingHand);
    }
}
