//! A metric against two things that are varied, with a panel for each value of a third.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Aim, Heat, HeatScale, Setting, settings_words};
use gasworks_analysis::report::number;
use intents::View;

use super::chart::no_value_icon;
use super::sweep::Results;
use super::tiles::{Place, Tile, Tiles};

/// As many as a cell has room for.
fn three_digits(value: f64) -> String {
    match value.abs() {
        size if size >= 1e6 => format!("{value:.0e}"),
        size if size >= 1e4 => format!("{:.0}k", value / 1e3),
        size if size >= 100.0 => format!("{value:.0}"),
        size if size >= 10.0 => format!("{value:.1}"),
        _ => number((value * 100.0).round() / 100.0),
    }
}

pub fn show(ui: &mut Ui, view: &View, results: &Results, picture: widgets::Picture) {
    let (palette, grid) = (view.palette, results.grid);
    let scale = HeatScale::new(results.cells.iter().flatten().map(|(cell, _)| cell), results.metric, results.target);
    let tile = |place: Place| {
        let (cell, is_whole) = results.cells[grid.cell(&place)].as_ref()?;
        let (heat, strength) = scale.heat(cell);
        let hue = match heat {
            Heat::Aimed(Aim::Within) => palette.good,
            Heat::Aimed(Aim::Below) => palette.hues[5],
            Heat::Aimed(Aim::Above) => palette.hues[1],
            Heat::Plain => palette.accent,
            Heat::Unknown => palette.label,
        };
        let (text, ink) = match cell.readings[results.metric] {
            Ok(summary) => (
                format!("{}{}", summary.bound.sign(), three_digits(summary.mean)),
                if *is_whole { palette.text } else { palette.label },
            ),
            Err(none) => (no_value_icon(none).to_owned(), palette.warning),
        };
        let text = if cell.tally.faulted > 0 { format!("{} {text}", icon::WARNING) } else { text };
        let text = if cell.is_decided_by_order(results.metric) { text + "*" } else { text };
        let (is_outlined, is_marked) = (heat == Heat::Aimed(Aim::Within), results.watched == Some(grid.cell(&place)));
        Some(Tile { text, ink, hue, strength, is_outlined, is_marked })
    };
    let third = grid.axes.get(2).into_iter().flat_map(|axis| axis.chunks(1));
    let tiles = Tiles {
        headings: [0, 1].map(|axis| grid.axes[axis].iter().map(Setting::value).collect()),
        panels: third.map(|setting| settings_words(setting, Setting::words)).collect(),
        tile: &tile,
        name: &|place| results.words(grid.cell(&place)).replace('\n', ". "),
    };
    tiles.show(ui, |response, place| {
        picture.menu(response);
        results.offer(view, response, grid.cell(&place));
    });
}
