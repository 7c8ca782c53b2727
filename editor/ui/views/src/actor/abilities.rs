//! The table of what each of an actor's abilities costs and deals.

use egui::text::TextFormat;
use egui::{Align, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use gasworks_analysis::actor::{AbilityRow, AbilityTable, SEEDS};
use gasworks_analysis::report::number;
use gasworks_core::authoring::{AssetId, Diagnostic, Kind};
use intents::{Intent, View};
use widgets::theme::{self, RADIUS, ROW};

use super::{errors, footnote, heading};

const TITLES: [&str; 6] = ["Ability", "Rank", "Cost", "Cooldown", "Damage", ""];
const ALIGNS: [Align; 6] = [Align::Min, Align::Max, Align::Max, Align::Max, Align::Max, Align::Min];
const NONE: &str = "—";

pub(super) fn show(ui: &mut Ui, view: &View, table: &Result<AbilityTable, Vec<Diagnostic>>) {
    let table = match table {
        Ok(table) => table,
        Err(found) => return errors(ui, view, found),
    };
    let opponent = table.opponent.as_ref().map_or("a plain actor", |opponent| opponent.as_str());
    let aside = format!("each used once on {opponent}, with both actors at level {}", number(table.level));
    heading(ui, view, "Abilities", &aside, || table.text());
    if table.rows.is_empty() {
        return footnote(ui, "It has none. Add one under Abilities in its form, to see what it costs and deals.");
    }
    let cells: Vec<[String; 6]> = table.rows.iter().map(cells).collect();
    let widths: [f32; 5] = std::array::from_fn(|column| {
        let texts = cells.iter().map(|row| row[column].as_str()).chain([TITLES[column]]);
        (texts.map(|text| widgets::text_width(ui, text)).fold(0.0, f32::max) + 24.0).min(ui.available_width() / 5.0)
    });
    let (_, titles) = ui.allocate_space(vec2(ui.available_width(), ROW - 2.0));
    for (room, (title, align)) in rooms(titles, widths).zip(TITLES.into_iter().zip(ALIGNS)) {
        widgets::paint_text(ui, room, title, TextFormat::simple(theme::small(), view.palette.label), align);
    }
    for (row, cells) in table.rows.iter().zip(&cells) {
        line(ui, view, row, cells, widths);
    }
    if table.rows.iter().any(AbilityRow::is_random) {
        footnote(ui, &format!("≈ marks a random number: the mean of {SEEDS} seeds."));
    }
    crate::vitals::offer(ui, view, "No damage is counted: the project does not say which attribute is health.");
}

fn cells(row: &AbilityRow) -> [String; 6] {
    let or_none = |text: String| if text.is_empty() { NONE.to_owned() } else { text };
    let damage = row.damage.filter(|damage| damage.most > 0.0);
    let remarks = [damage.map(|damage| damage.range()).unwrap_or_default(), widgets::prose(&row.remarks())];
    [
        row.ability.to_string(),
        number(row.rank),
        or_none(row.cost_words()),
        or_none(row.cooldown_words()),
        or_none(damage.map(|damage| damage.to_string()).unwrap_or_default()),
        remarks.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(". "),
    ]
}

/// The last column has the room that the others leave.
fn rooms(row: Rect, widths: [f32; 5]) -> impl Iterator<Item = Rect> {
    let mut left = row.left();
    widths.into_iter().chain([f32::INFINITY]).map(move |width| {
        let right = (left + width).min(row.right());
        Rect::from_x_y_ranges(std::mem::replace(&mut left, right) + 6.0..=right - 6.0, row.y_range())
    })
}

fn line(ui: &mut Ui, view: &View, row: &AbilityRow, cells: &[String; 6], widths: [f32; 5]) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW - 2.0), Sense::click());
    let whole = format!("{} at rank {}: {}", cells[0], cells[1], cells[2..].join(", ").trim_end_matches([',', ' ']));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &whole));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, RADIUS, view.palette.hover);
    }
    let mut is_cut = false;
    for (column, room) in rooms(rect, widths).enumerate() {
        let format = match column {
            5 if row.obstacle.is_some() => TextFormat::simple(theme::small(), view.palette.warning),
            5 => TextFormat::simple(theme::small(), view.palette.label),
            _ if cells[column] == NONE => TextFormat::simple(theme::body(), view.palette.label),
            _ => TextFormat::simple(theme::body(), view.palette.text),
        };
        is_cut |= !widgets::paint_text(ui, room, &cells[column], format, ALIGNS[column]);
    }
    if response.clicked() {
        view.ask(Intent::Open(AssetId::new(Kind::Ability, row.ability.0.clone())));
    }
    if is_cut {
        response.on_hover_text(whole);
    }
}
