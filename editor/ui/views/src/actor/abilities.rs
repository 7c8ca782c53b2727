//! The table of what each of an actor's abilities costs and deals.

use egui::Ui;
use gasworks_analysis::actor::{AbilityRow, AbilityTable, SEEDS};
use gasworks_analysis::report::{number, rounded};
use gasworks_core::authoring::{AssetId, Diagnostic, Kind};
use intents::{Intent, View};
use widgets::table::{Cell, Column, Table};

use super::{errors, footnote, heading, room};

/// It scrolls by itself if it would reach below `bottom`.
pub(super) fn show(ui: &mut Ui, view: &View, table: &Result<AbilityTable, Vec<Diagnostic>>, bottom: f32) {
    let table = match table {
        Ok(table) => table,
        Err(found) => return errors(ui, view, found),
    };
    let opponent = table.opponent.as_ref().map_or("a plain actor", |opponent| opponent.as_str());
    let aside = format!("each used once on {opponent}, with both actors at level {}", number(table.level));
    heading(ui, "Abilities", &aside, |_| {});
    if table.rows.is_empty() {
        return footnote(ui, "It has none. Add one under Abilities in its form, to see what it costs and deals.");
    }
    crate::vitals::offer(ui, view, "No damage is counted: the project does not say which attribute is health.");
    let mut columns = vec![Column::text("Ability")];
    columns.extend(["Rank", "Cost", "Cooldown", "Damage"].map(Column::number));
    columns.extend([
        Column::number("Least").hidden(),
        Column::number("Most").hidden(),
        Column::text("Notes").filling(),
    ]);
    let is_random = table.rows.iter().any(AbilityRow::is_random);
    let shown = Table::new("abilities", columns, table.rows.len(), |row, column| cell(view, &table.rows[row], column))
        .sortable()
        .at_most(room(ui, bottom, is_random))
        .show(ui);
    if let Some(row) = shown.followed() {
        view.ask(Intent::Open(AssetId::new(Kind::Ability, table.rows[row].ability.0.clone())));
    }
    if is_random {
        footnote(ui, &format!("≈ marks a random number: the mean of {SEEDS} seeds."));
    }
}

fn cell(view: &View, row: &AbilityRow, column: usize) -> Cell {
    let damage = row.damage.filter(|damage| damage.most > 0.0);
    // It sorts by the number, and a copy keeps the unit.
    let with_unit = |words: String, number: Option<f64>| match words.is_empty() {
        true => Cell::none(),
        false => Cell { number, copied: Some(words.clone()), ..Cell::text(words) },
    };
    match column {
        0 => {
            let rest = [2, 3, 4, 7].map(|column| cell(view, row, column).text).join(", ");
            let name = format!("{} at rank {}: {}", row.ability, rounded(row.rank), rest.trim_end_matches([',', ' ']));
            Cell::link(row.ability.as_str()).named(name)
        }
        1 => Cell::number(row.rank, rounded(row.rank)),
        2 => with_unit(row.cost_words(), row.cost.first().map(|(_, taken)| taken.mean)),
        3 => with_unit(row.cooldown_words(), row.cooldown.as_ref().and_then(|cooldown| Some(cooldown.length?.mean))),
        4 => damage.map_or_else(Cell::none, |damage| Cell::number(damage.mean, damage.to_string())),
        5 => damage.map_or_else(Cell::none, |damage| Cell::number(damage.least, "")),
        6 => damage.map_or_else(Cell::none, |damage| Cell::number(damage.most, "")),
        _ => {
            let remarks = widgets::prose(&row.remarks());
            let parts = [damage.map(|damage| damage.range()).unwrap_or_default(), remarks.clone()];
            let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(". ");
            let color = if row.obstacle.is_some() { view.palette.warning } else { view.palette.label };
            Cell { copied: Some(remarks), ..Cell::text(text) }.color(color)
        }
    }
}
