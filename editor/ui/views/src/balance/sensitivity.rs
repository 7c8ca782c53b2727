//! The Sensitivity page: the numbers that move a metric most, as bars.

use egui::{Align2, Pos2, Rect, Ui, pos2};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Figure, Findings, Influence, Judgement, NUDGE, Ranking, Setting, Summary};
use gasworks_analysis::report::{counted, number, rounded, tidy};
use gasworks_core::authoring::{Scenario, Severity};
use intents::plan::{Page, Plan};
use intents::{Intent, View};
use widgets::Picture;
use widgets::table::{Action, Cell, Column, Place, Table};
use widgets::theme::{self, Palette};

use super::layout;
use super::results::{bounded, play_on_space, watch, watched};

/// Of each side: the number lowered, and raised.
const MARKS: [&str; 2] = ["▼", "▲"];
const LESS: usize = 2;
const MORE: usize = 3;
const BARS: usize = 4;

pub fn method() -> String {
    format!(
        "Each number that the scenario reaches is lowered and raised by {}%, one at a time. \
        Click a bar to watch that fight, or a name to go to its field.",
        number(NUDGE * 100.0)
    )
}

pub fn show(ui: &mut Ui, view: &View, plan: &Plan, scenario: &Scenario) {
    let Some((Findings::Sensitivity(Ranking { influences, unknown, .. }), metric)) =
        super::results::findings(ui, view).zip(plan.metric(&view.project.bundle))
    else {
        return;
    };
    let (palette, percent) = (view.palette, number(NUDGE * 100.0));
    let cause = "Some runs did not finish, or gave no value. A longer duration may settle it.";
    if influences.is_empty() && *unknown > 0 {
        return widgets::empty_state(ui, icon::HOURGLASS, &format!("What moves {metric} is not known"), cause, |_| {});
    } else if influences.is_empty() {
        let advice = format!("No number changes it when it is moved by {percent}%.");
        return widgets::empty_state(ui, icon::EQUALS, &format!("Nothing moves {metric}"), &advice, |_| {});
    } else if *unknown > 0 {
        let text = format!("{} cannot be ranked. {cause}", counted(*unknown, "more number"));
        widgets::note(ui, palette.severity(Severity::Warning), &text);
    }
    let picture = Picture("ranking");
    layout::title(ui, picture, &format!("What {percent}% less or more of a number does to {metric}"), &[], |_| {});
    let mut columns = vec![Column::text("Number"), Column::number("Now")];
    for (side, word) in ["less", "more"].into_iter().enumerate() {
        let mut column = Column::number(format!("{} {percent}% {word}", MARKS[side]));
        (column.heading.color, column.heading.copied) = (Some(hue(palette, side)), Some(format!("{percent}% {word}")));
        columns.push(column);
    }
    columns.push(Column::text("").width(140.0).filling());
    let changes = influences.iter().flat_map(|influence| influence.changes.iter().flatten());
    let largest = changes.map(|change| change.mean.abs()).fold(0.0, f64::max);
    let watched = watched(view).and_then(|fight| {
        let side_of = |influence| (0..2).find(|side| fight.settings == [nudged(influence, *side)]);
        influences.iter().enumerate().find_map(|(row, influence)| Some((row, side_of(influence)?)))
    });
    let mut pointed_side = None;
    let shown = Table::new("ranking", columns, influences.len(), |row, column| cell(palette, &influences[row], column))
        .marked(watched.map(|(row, _)| row))
        .fill()
        .drawing(|ui, place, rect| {
            if let (Some(row), BARS) = (place.row, place.column) {
                let marked = watched.and_then(|(marked, side)| (marked == row).then_some(side));
                pointed_side = pointed_side.or(bars(ui, rect, &influences[row], largest, marked));
            }
        })
        .menu(|ui, place| {
            if let Some(row) = place.row {
                for (page, words) in [(Page::Sweep, "Sweep this"), (Page::Solve, "Solve for this")] {
                    if ui.button(words).clicked() {
                        view.ask(Intent::Study(page, influences[row].knob.clone()));
                    }
                }
            }
            picture.item(ui);
        })
        .show(ui);
    play_on_space(ui, view, &shown);
    for action in shown.actions {
        let (Action::Clicked(Place { row: Some(row), column }) | Action::Opened(Place { row: Some(row), column })) =
            action
        else {
            continue;
        };
        let influence = &influences[row];
        match column {
            0 => view.ask(Intent::Reveal(influence.knob.asset.clone(), influence.knob.path.clone())),
            LESS | MORE => watch(view, scenario.seed, vec![nudged(influence, column - LESS)]),
            BARS => watch(view, scenario.seed, vec![nudged(influence, pointed_side.unwrap_or(1))]),
            _ => {}
        }
    }
}

fn hue(palette: &Palette, side: usize) -> egui::Color32 {
    [palette.hues[5], palette.hues[1]][side]
}

fn nudged(influence: &Influence, side: usize) -> Setting {
    Setting::Number(influence.knob.clone(), tidy(influence.value * [1.0 - NUDGE, 1.0 + NUDGE][side]))
}

fn doubt(influence: &Influence) -> &'static str {
    match influence.judgement {
        Judgement::Noise => "noise",
        Judgement::Unknown => "not known",
        Judgement::Same | Judgement::Moved => "",
    }
}

fn cell(palette: &Palette, influence: &Influence, column: usize) -> Cell {
    let Influence { knob, value, changes, .. } = influence;
    match column {
        0 => Cell::link(knob.words())
            .named(format!("{}: {}", knob.words(), rounded(*value)))
            .help("Click to go to it, or right-click to sweep it"),
        LESS | MORE => changes[column - LESS].map_or_else(Cell::none, |change @ Summary { mean, bound, .. }| {
            let text = format!("{}{}{}", bound.sign(), if mean > 0.0 { "+" } else { "" }, rounded(mean));
            bounded(Figure { value: mean, bound }, text).help(format!("{}\nClick to watch that fight", change.signed()))
        }),
        BARS => Cell::text(doubt(influence)).color(palette.label).named(format!("Bars of {}", knob.words())),
        _ => Cell::number(*value, rounded(*value)),
    }
}

/// Returns the side whose bar is nearest to the pointer, if that is in the cell.
fn bars(ui: &Ui, room: Rect, influence: &Influence, largest: f64, marked: Option<usize>) -> Option<usize> {
    let (palette, middle) = (theme::palette(ui), room.center().x);
    ui.painter().vline(middle, room.y_range(), (1.0, palette.line));
    let is_one_sided = influence.changes.iter().flatten().map(|change| change.mean).product::<f64>() > 0.0;
    let mut drawn = Vec::new();
    for (side, change) in influence.changes.iter().enumerate() {
        let Some(mean) = change.map(|change| change.mean).filter(|mean| *mean != 0.0) else { continue };
        let end = middle + (mean / largest) as f32 * (room.width() / 2.0 - 20.0);
        let halves = <[Rect; 2]>::from(room.split_top_bottom_at_fraction(0.5));
        let lane = if is_one_sided { halves[side].shrink(1.5) } else { room.shrink(4.0) };
        let bar = Rect::from_two_pos(pos2(middle, lane.top()), pos2(end, lane.bottom()));
        let fill = hue(palette, side).gamma_multiply(if doubt(influence).is_empty() { 0.8 } else { 0.35 });
        let outline = if marked == Some(side) { (2.0, palette.text).into() } else { egui::Stroke::NONE };
        ui.painter().rect(bar, 2.0, fill, outline, egui::StrokeKind::Middle);
        let (align, aside) = if mean < 0.0 { (Align2::RIGHT_CENTER, -4.0) } else { (Align2::LEFT_CENTER, 4.0) };
        ui.painter().text(pos2(end + aside, lane.center().y), align, MARKS[side], theme::small(), palette.label);
        drawn.push((side, bar));
    }
    let pointer: Pos2 = ui.ctx().pointer_interact_pos().filter(|pointer| room.contains(*pointer))?;
    let nearest =
        drawn.iter().min_by(|one, other| one.1.distance_to_pos(pointer).total_cmp(&other.1.distance_to_pos(pointer)));
    nearest.map(|(side, _)| *side)
}
