//! The Matchups page: who beats whom as a grid, and the fights behind one cell.

use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{FightResult, Findings, Matchups, Record};
use gasworks_analysis::report::{counted, percent, rounded};
use gasworks_core::authoring::*;
use intents::plan::Plan;
use intents::{Command, View};
use widgets::Picture;
use widgets::table::{Cell, Column, Table};

use super::questions::{self, Question, role_row};
use super::results::{MOST_SORTED, play_on_space, watch, watched};
use super::settings::{remark, runs_row};
use super::tiles::{self, Place, Tile, Tiles};
use super::{layout, pickers};

const FIGHTS_WIDTH: f32 = 330.0;

impl Question for Matchup {
    const NOUN: &str = "matchup";
    const FIRST_NAME: &str = "pairings";

    fn all(scenario: &Scenario) -> &Map<Name, Self> {
        &scenario.matchups
    }

    fn all_mut(scenario: &mut Scenario) -> &mut Map<Name, Self> {
        &mut scenario.matchups
    }

    fn chosen(plan: &mut Plan) -> &mut Option<Name> {
        &mut plan.matchup
    }

    fn fresh(scenario: &Scenario) -> Option<Self> {
        let [(one, first), (other, second), ..] = &scenario.actors[..] else { return None };
        let mut actors: Vec<ActorName> = first.parent.iter().chain(&second.parent).cloned().collect();
        actors.dedup();
        Some(Self { roles: (one.clone(), other.clone()), actors, ..Self::default() })
    }
}

pub fn settings(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    questions::settings(ui, view, plan, scenario, |ui, Matchup { roles, actors, runs }: &mut Matchup| {
        let before = roles.clone();
        role_row(ui, "Role", &mut roles.0, scenario);
        role_row(ui, "Against", &mut roles.1, scenario);
        if *roles != before && roles.0 == roles.1 {
            *roles = (before.1, before.0);
        }
        runs_row(ui, runs, "How many seeds to play each pair on. Each is played from both sides.");
        pickers::actors_row(ui, view, actors);
        remark(
            ui,
            "Each actor becomes a role's parent, so what the role sets itself, such as its level, holds for all. \
            An actor wins if it stands at the end and the other is defeated. All else is a draw, and counts half.",
        );
    });
}

pub fn show(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    let Some((_, matchup)) = plan.matchup(scenario) else {
        let advice = "A matchup puts each pair of actors into two of the scenario's roles, and counts who wins.";
        return questions::offer_first::<Matchup>(ui, view, plan, scenario, icon::SWORD, advice);
    };
    if view.project.bundle.vitals.defeated.is_none() {
        let advice = "The project does not say which tag means that an actor is defeated.";
        return widgets::empty_state(ui, icon::HEARTBEAT, "Nobody can win", advice, |ui| {
            if widgets::primary_button(ui, "Choose the tag…", true).clicked() {
                view.run(Command::ProjectSettings);
            }
        });
    } else if matchup.actors.is_empty() {
        return widgets::empty_state(ui, icon::SWORD, "Nobody fights yet", "Add actors under What varies.", |_| {});
    }
    let Some(Findings::Matchups(results)) = super::results::findings(ui, view) else { return };
    let verdicts = results.verdicts().join(" ");
    if !verdicts.is_empty() {
        let is_lopsided = results.beats_all().is_some() || !results.beat_none().is_empty();
        let look =
            if is_lopsided { view.palette.severity(Severity::Warning) } else { (icon::SCALES, view.palette.label) };
        widgets::note(ui, look, &verdicts);
    }
    // By name, so that it outlasts a change to the list.
    widgets::remembering(ui, Id::new("pair on show"), |ui, chosen: &mut Option<[ActorName; 2]>| {
        let place = |name: &ActorName| results.actors.iter().position(|actor| actor == name);
        let pair = chosen.as_ref().and_then(|[actor, opponent]| Some([place(actor)?, place(opponent)?]));
        let width = ui.available_width() - (FIGHTS_WIDTH + 24.0).min(ui.available_width() * 0.45);
        let [mut left, mut right] = widgets::split(ui, width);
        let [mut upper, mut lower] = layout::chart_and_table(&mut left, 3, tiles::tallest(results.actors.len()));
        let picked = grid(&mut upper, view, results, pair).or(records(&mut lower, results, pair));
        match pair.and_then(|pair| Some((pair, results.record(pair)?))) {
            Some((pair, record)) => fights(&mut right, view, results, pair, record),
            None => widgets::empty_state(
                &mut right,
                icon::CURSOR_CLICK,
                "No pair is chosen",
                "Click a cell to list its fights.",
                |_| {},
            ),
        }
        if let Some(pair) = picked {
            *chosen = Some(pair.map(|place| results.actors[place].clone()));
            watch_typical(view, results, pair);
        }
    });
}

/// The first fight that ends as most of them do.
fn watch_typical(view: &View, results: &Matchups, pair: [usize; 2]) {
    let Some(record) = results.record(pair) else { return };
    let counts =
        [(record.draws, FightResult::Draw), (record.losses, FightResult::Loss), (record.wins, FightResult::Win)];
    let usual = counts.into_iter().max_by_key(|(count, _)| *count).map(|(_, result)| result);
    let mut fights = (0..record.runs).filter_map(|place| results.fight(pair, place));
    if let Some(fight) = fights.find(|fight| Some(fight.result) == usual).or(results.fight(pair, 0)) {
        watch(view, fight.seed, results.settings(pair, fight.side));
    }
}

fn pair_words(results: &Matchups, [actor, opponent]: [usize; 2]) -> String {
    format!("{} against {}", results.actors[actor], results.actors[opponent])
}

fn record_words(results: &Matchups, pair: [usize; 2], record: &Record) -> String {
    let Record { wins, losses, draws, wins_as_first, .. } = *record;
    let [first, second] = &results.roles;
    format!(
        "{}: {}\n{wins} won, {losses} lost, {draws} drawn\nWon {wins_as_first} as {first}, and {} as {second}",
        pair_words(results, pair),
        record.rate_words(),
        wins - wins_as_first
    )
}

/// Returns the pair that was clicked.
fn grid(ui: &mut Ui, view: &View, results: &Matchups, chosen: Option<[usize; 2]>) -> Option<[usize; 2]> {
    let (palette, picture) = (view.palette, Picture("grid"));
    let legend = [
        format!("{}, from both sides", counted(results.seeds, "seed")),
        "beside each name, its mean against the others".into(),
    ];
    layout::title(ui, picture, "How often each row beats each column", &legend, |_| {});
    let tile = |[opponent, actor, _]: Place| {
        let record = results.record([actor, opponent])?;
        let lead = record.win_rate.map_or(0.0, |rate| (2.0 * rate.mean - 1.0).abs());
        let (hue, strength) = match record {
            record if record.is_clear_win() => (palette.hues[5], lead),
            record if record.is_clear_loss() => (palette.hues[1], lead),
            _ => (palette.label, 0.0),
        };
        let text =
            if record.has_failed { format!("{} {}", icon::WARNING, record.rate_words()) } else { record.rate_words() };
        let ink = if actor == opponent { palette.label } else { palette.text };
        Some(Tile { text, ink, hue, strength, is_outlined: false, is_marked: chosen == Some([actor, opponent]) })
    };
    let words = |[opponent, actor, _]: Place| {
        results
            .record([actor, opponent])
            .map(|record| record_words(results, [actor, opponent], record))
            .unwrap_or_default()
    };
    let overall = |actor: usize| results.overall(actor).map(|rate| format!("  {}", percent(rate))).unwrap_or_default();
    let names = || results.actors.iter().map(ToString::to_string);
    let headings = [names().collect(), names().enumerate().map(|(actor, name)| name + &overall(actor)).collect()];
    let mut clicked = None;
    Tiles { headings, panels: Vec::new(), tile: &tile, name: &|place| words(place).replace('\n', ". ") }.show(
        ui,
        |response, place| {
            picture.menu(response);
            let response = response.clone().on_hover_cursor(egui::CursorIcon::PointingHand);
            if response.on_hover_ui_at_pointer(|ui| _ = ui.add(egui::Label::new(words(place)).extend())).clicked() {
                clicked = Some([place[1], place[0]]);
            }
        },
    );
    clicked
}

/// Returns the pair that was clicked.
fn records(ui: &mut Ui, results: &Matchups, chosen: Option<[usize; 2]>) -> Option<[usize; 2]> {
    let count = results.actors.len();
    let pair = |row: usize| [row / count, row % count];
    let mut columns = vec![Column::text("Actor"), Column::text("Opponent")];
    columns.extend(
        ["Wins", "Losses", "Draws", "Win rate"]
            .map(Column::number)
            .into_iter()
            .chain([Column::number("± 95%").hidden()]),
    );
    let cell = |row: usize, column: usize| match (column, results.record(pair(row))) {
        (0 | 1, _) => Cell::text(results.actors[pair(row)[column]].as_str()),
        (_, None) => Cell::default(),
        (2..=4, Some(record)) => Cell::count([record.wins, record.losses, record.draws][column - 2]),
        (5, Some(record)) => Cell::number(record.win_rate.map_or(f64::NAN, |rate| rate.mean), record.rate_words()),
        (_, Some(record)) => super::intervals::interval_cell(record.win_rate),
    };
    let table =
        Table::new("records", columns, count * count, cell).marked(chosen.map(|it| it[0] * count + it[1])).fill();
    let table = if count * count <= MOST_SORTED { table.sortable() } else { table };
    table.show(ui).chosen().map(pair)
}

fn fights(ui: &mut Ui, view: &View, results: &Matchups, pair: [usize; 2], record: &Record) {
    widgets::one_line(ui, &pair_words(results, pair), widgets::theme::strong(widgets::theme::TEXT), view.palette.text);
    let marked = watched(view).and_then(|fight| {
        let side = (0..2).find(|side| results.settings(pair, *side) == fight.settings)?;
        let place =
            usize::try_from(fight.seed.wrapping_sub(results.first_seed)).ok().filter(|it| *it < results.seeds)?;
        Some(2 * place + side)
    });
    let columns =
        [Column::number("Seed"), Column::text("As"), Column::text("Result").filling(), Column::number("Seconds")];
    let cell = |row: usize, column: usize| {
        let Some(fight) = results.fight(pair, row) else { return Cell::default() };
        let (result, color) = match fight.result {
            FightResult::Win => ("Won", view.palette.hues[5]),
            FightResult::Loss => ("Lost", view.palette.hues[1]),
            FightResult::Draw if fight.is_finished => ("Drawn", view.palette.label),
            FightResult::Draw => ("Drawn, unfinished", view.palette.label),
            FightResult::CutShort => ("At the limit", view.palette.warning),
        };
        let role = &results.roles[fight.side];
        match column {
            0 => Cell::number(fight.seed as f64, fight.seed.to_string())
                .named(format!("Seed {} as {role}: {result}", fight.seed)),
            1 => Cell::text(role.as_str()),
            2 => Cell::text(result).color(color),
            _ => Cell::number(fight.seconds, rounded(fight.seconds)),
        }
    };
    let table = Table::new("fights", columns, record.runs, cell).marked(marked).fill();
    let shown = if record.runs <= MOST_SORTED { table.sortable() } else { table }.show(ui);
    play_on_space(ui, view, &shown);
    if let Some(fight) = shown.chosen().and_then(|row| results.fight(pair, row)) {
        watch(view, fight.seed, results.settings(pair, fight.side));
    }
}
