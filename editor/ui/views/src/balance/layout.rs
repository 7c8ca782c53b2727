//! How a page shares its room: a chart under its title, and the chart's table below.

use egui::{Align, Layout, Rect, Ui, UiBuilder, vec2};
use widgets::Picture;
use widgets::theme::{GAP, ROW};

/// The most of the height that a table takes from its chart.
const TABLE_SHARE: f32 = 0.36;
/// In less height than this, the table is beside the chart.
const SHORTEST_STACK: f32 = 230.0;
const TABLE_WIDTH: f32 = 600.0;

/// The room that is left, as a chart's and that of a table of so many rows. What a chart has no use for
/// beyond `tallest` goes to the table.
pub fn chart_and_table(ui: &mut Ui, rows: usize, tallest: f32) -> [Ui; 2] {
    let room = ui.available_rect_before_wrap();
    if room.height() < SHORTEST_STACK {
        return widgets::split(ui, (room.width() - TABLE_WIDTH).max(room.width() * 0.45));
    }
    let lines = (room.height() * TABLE_SHARE / ROW).floor().min((rows + 1) as f32);
    let (chart, table) = room.split_top_bottom_at_y((room.bottom() - lines * ROW).min(room.top() + tallest));
    let chart = chart.with_max_y(chart.bottom() - 2.0 * GAP);
    [("chart", chart), ("table", table)].map(|(name, rect)| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect)))
}

/// Starts a chart that fills the room that is left. Its picture has the title and the legend, but no `buttons`.
pub fn title(ui: &mut Ui, picture: Picture, title: &str, legend: &[String], buttons: impl FnOnce(&mut Ui)) {
    let room: Rect = ui.available_rect_before_wrap();
    picture.area(ui, room.expand(GAP));
    let legend = legend.join("  ·  ");
    let line = ui.allocate_ui_with_layout(vec2(room.width(), ROW), Layout::right_to_left(Align::Center), |ui| {
        picture.button(ui);
        ui.scope(|ui| {
            if widgets::is_taking_picture(ui.ctx()) {
                ui.set_invisible();
            }
            buttons(ui);
        });
        let words = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            widgets::strong(ui, title);
            let fits = widgets::text_width(ui, &legend) < ui.available_width();
            if fits && !legend.is_empty() {
                widgets::subdued(ui, &legend);
            }
            fits
        });
        words.inner
    });
    if !line.inner && !legend.is_empty() {
        ui.label(egui::RichText::new(legend).small().weak());
    }
}
