//! Grids of coloured cells with headings, side by side if there are several.

use egui::text::TextFormat;
use egui::{
    Align, Align2, Color32, Id, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use widgets::theme::{self, PADDING, RADIUS, ROW, palette};

const SMALLEST: Vec2 = vec2(34.0, ROW - 6.0);
const LARGEST: Vec2 = vec2(160.0, 64.0);

pub struct Tile {
    pub text: String,
    pub ink: Color32,
    pub hue: Color32,
    /// Of the hue, from 0 to 1.
    pub strength: f64,
    pub is_outlined: bool,
    /// The rest of the page is about it.
    pub is_marked: bool,
}

/// A column, a row and a panel.
pub type Place = [usize; 3];

pub struct Tiles<'a> {
    /// Of the columns and the rows.
    pub headings: [Vec<String>; 2],
    /// With none, there is one panel.
    pub panels: Vec<String>,
    /// `None` for one that is not known yet.
    pub tile: &'a dyn Fn(Place) -> Option<Tile>,
    /// For a screen reader.
    pub name: &'a dyn Fn(Place) -> String,
}

/// Of one panel, with a title over it.
pub fn tallest(rows: usize) -> f32 {
    rows as f32 * LARGEST.y + 3.0 * ROW
}

/// The sizes that every panel has.
#[derive(Clone, Copy)]
struct Measures {
    /// From a panel's corner to that of its first tile.
    margin: Vec2,
    tile: Vec2,
    panel: Vec2,
}

impl Tiles<'_> {
    /// `respond` is given each tile that is in sight.
    pub fn show(&self, ui: &mut Ui, mut respond: impl FnMut(&Response, Place)) {
        let [across, down] = &self.headings;
        let (counts, panels) = (vec2(across.len() as f32, down.len() as f32), self.panels.len().max(1));
        let widest = down.iter().take(100).map(|heading| widgets::text_width(ui, heading)).fold(20.0, f32::max);
        let margin = vec2(widest.min(130.0) + 16.0, if self.panels.is_empty() { ROW } else { 2.0 * ROW });
        let (room, gap) = (ui.available_size() - Vec2::splat(1.0), Vec2::splat(if panels > 1 { PADDING } else { 0.0 }));
        let fitting = ((room.x / (margin.x + gap.x + counts.x * SMALLEST.x)) as usize).clamp(1, panels);
        let lines = panels.div_ceil(fitting);
        let grid = vec2(panels.div_ceil(lines) as f32, lines as f32);
        let tile = ((room / grid - margin - gap) / counts).clamp(SMALLEST, LARGEST).floor();
        let measures = Measures { margin, tile, panel: margin + tile * counts + gap };
        egui::ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            let corner = ui.allocate_space(measures.panel * grid).1.min;
            for panel in 0..panels {
                let corner =
                    corner + measures.panel * vec2((panel % grid.x as usize) as f32, (panel / grid.x as usize) as f32);
                if ui.is_rect_visible(Rect::from_min_size(corner, measures.panel)) {
                    self.panel(ui, panel, corner, measures, &mut respond);
                }
            }
        });
    }

    fn panel(&self, ui: &Ui, panel: usize, corner: Pos2, sizes: Measures, respond: &mut impl FnMut(&Response, Place)) {
        let (palette, [across, down], first) = (palette(ui), &self.headings, corner + sizes.margin);
        let place = |column: usize, row: usize| {
            Rect::from_min_size(first + sizes.tile * vec2(column as f32, row as f32), sizes.tile)
        };
        let sight = ui.clip_rect().translate(-first.to_vec2());
        let in_sight = |axis: usize, count: usize| {
            (sight.min[axis] / sizes.tile[axis]).max(0.0) as usize
                ..((sight.max[axis] / sizes.tile[axis]) as usize + 1).min(count)
        };
        if let Some(title) = self.panels.get(panel) {
            let room =
                Rect::from_min_size(egui::pos2(first.x, corner.y), vec2(sizes.tile.x * across.len() as f32, ROW));
            widgets::paint_text(
                ui,
                room,
                title,
                TextFormat::simple(theme::strong(theme::TEXT), palette.text),
                Align::Min,
            );
        }
        let label = TextFormat::simple(theme::small(), palette.label);
        for column in in_sight(0, across.len()) {
            let room = Rect::from_x_y_ranges(place(column, 0).x_range().expand(1.0), first.y - ROW..=first.y);
            widgets::paint_text(ui, room, &across[column], label.clone(), Align::Center);
        }
        for row in in_sight(1, down.len()) {
            let room = Rect::from_x_y_ranges(corner.x..=first.x - 8.0, place(0, row).y_range());
            widgets::paint_text(ui, room, &down[row], label.clone(), Align::Max);
            for column in in_sight(0, across.len()) {
                let (rect, place) = (place(column, row).shrink(1.0), [column, row, panel]);
                match (self.tile)(place) {
                    Some(tile) => respond(&self.draw(ui, rect, place, tile), place),
                    None => _ = ui.painter().rect_filled(rect, RADIUS, palette.raised),
                }
            }
        }
    }

    fn draw(&self, ui: &Ui, rect: Rect, place: Place, tile: Tile) -> Response {
        let (palette, response) = (palette(ui), ui.interact(rect, Id::new(("cell", place)), Sense::click()));
        ui.painter().rect_filled(
            rect,
            RADIUS,
            palette.panel.lerp_to_gamma(tile.hue, 0.08 + 0.42 * tile.strength as f32),
        );
        let outline = match response.hovered() || response.has_focus() {
            _ if tile.is_marked => Some((2.5, palette.text)),
            true => Some((1.5, palette.text)),
            false => tile.is_outlined.then_some((1.5, palette.good)),
        };
        if let Some(outline) = outline {
            ui.painter().rect_stroke(rect, RADIUS, outline, StrokeKind::Inside);
        }
        let font = if rect.width() < 54.0 { theme::small() } else { theme::body() };
        // An interval is left out where there is no room for it.
        let is_short_of_room = tile.text.contains('±') && widgets::text_width(ui, &tile.text) > rect.width() - 4.0;
        let text = if is_short_of_room { tile.text.split(" ±").next().unwrap_or_default() } else { &tile.text };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, tile.ink);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, tile.is_marked, (self.name)(place)));
        response
    }
}
