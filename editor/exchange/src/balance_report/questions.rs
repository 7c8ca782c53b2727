//! The answers to a scenario's saved sweeps, searches and matchups.

use gasworks_analysis::balance::{self, *};
use gasworks_analysis::report::{capitalised, counted, listed, number, percent};
use gasworks_core::authoring::{Name, Scenario};
use maud::{Markup, html};

use super::chart::Chart;
use super::heading;
use super::scenario::{READING_HEADINGS, faults, order_remark, reading_cells};
use super::table::{Cell, table};

const BUILDS_SHOWN: usize = 20;

pub fn answer(name: &Name, scenario: &Scenario, findings: &Findings) -> Markup {
    match (findings, scenario.sweeps.find(name)) {
        (Findings::Builds(standings), _) => builds(name, standings, faults(findings)),
        (Findings::Matchups(results), _) => matchups(name, results, faults(findings)),
        (Findings::Sweep(grid, cells), Some(saved)) => {
            let cells: Vec<&balance::Cell> = cells.iter().flatten().map(|(cell, _)| cell).collect();
            match grid.metric_of(saved) {
                Some(metric) => {
                    SweepView { grid, cells, metric, target: target_of(saved) }.section(name, faults(findings))
                }
                None => {
                    html! { (heading(&format!("Sweep {name}"), "")) p.remark.fault { "The scenario lacks its metric." } }
                }
            }
        }
        _ => html! {},
    }
}

fn builds(name: &Name, standings: &Standings, faults: Markup) -> Markup {
    let Standings { role, metric, slots, count, runs, top, .. } = standings;
    let mut headings = vec!["Rank"];
    headings.extend(slots.iter().map(Name::as_str).chain([
        "Price",
        "Runs",
        metric.as_str(),
        "Gap on the same seeds",
        "Standing",
    ]));
    let price = |price: f64| if standings.has_prices() { Cell::exact(price) } else { Cell::default() };
    let builds = standings.builds.iter().take(BUILDS_SHOWN).map(|build| {
        let mut row = vec![Cell::exact(build.rank as f64)];
        row.extend(build.slots.iter().map(|it| Cell::text(if it.is_empty() { "—".into() } else { build_words(it) })));
        let gap = if build.rank > 1 { Cell::change(build.gap) } else { Cell::number(Some(0.0), "") };
        row.extend([
            price(build.price),
            Cell::exact(build.runs as f64),
            Cell::mean(&build.reading),
            gap,
            Cell::text(build.standing()),
        ]);
        row
    });
    let choices = standings.choices.iter().map(|choice| {
        let share = choice.in_top as f64 / (*top).max(1) as f64;
        let in_top = if *top == 0 { String::new() } else { format!("{} of {top}", choice.in_top) };
        vec![
            Cell::text(&choice.effect).with_bar(share),
            price(choice.price),
            Cell::number(Some(share), in_top),
            Cell::change(choice.edge),
        ]
    });
    let by_price = standings
        .by_price
        .iter()
        .map(|it| vec![Cell::exact(it.price), Cell::text(it.words()), Cell::mean(&it.reading)]);
    let pairs = standings.pairs.iter().map(|pair| {
        let gains =
            [pair.alone[0], pair.alone[1], pair.together].map(|it| Cell::number(Some(it), pair.extra.signed_alike(it)));
        [&[Cell::text(build_words(&pair.effects))][..], &gains, &[Cell::change(Some(pair.extra))]].concat()
    });
    html! {
        (heading(&format!("Search {name}"), &format!("{} of {role}, {}", counted(*count, "build"), counted(*runs, "run"))))
        (faults)
        p { (standings.headline()) }
        @for remark in standings.remarks() { p { (remark) } }
        (table(&headings, builds))
        div.side-by-side {
            (table(&["Choice", "Price", "In the top builds", "Best with it, less best without"], choices))
            (table(&["Price", "The best for it", metric.as_str()], by_price))
            (table(&["Worth more together", "First alone", "Second alone", "Together", "Extra"], pairs))
        }
        @if let Some(remark) = standings.pairs_remark() { p.label { (remark) } }
    }
}

fn matchups(name: &Name, results: &Matchups, faults: Markup) -> Markup {
    let mut headings = vec!["Wins against"];
    headings.extend(results.actors.iter().map(|actor| actor.as_str()).chain(["All others"]));
    let cell = |record: &Record| {
        let rate = record.win_rate.map(|rate| rate.mean);
        let cell = Cell::number(rate, record.rate_and_fault_words());
        match rate.map_or(0.0, |rate| 2.0 * rate - 1.0) {
            lead if record.is_clear_win() => cell.with_heat("heat", lead),
            lead if record.is_clear_loss() => cell.with_heat("heat high", -lead),
            _ => cell.with_heat("heat plain", 0.0),
        }
    };
    let rows = results.actors.iter().enumerate().map(|(actor, name)| {
        let mut row = vec![Cell::text(name)];
        row.extend((0..results.actors.len()).filter_map(|opponent| results.record([actor, opponent])).map(cell));
        row.push(Cell::number(results.overall(actor), results.overall(actor).map(percent).unwrap_or_default()));
        row
    });
    html! {
        (heading(&format!("Matchup {name}"), &format!("{}, each from both sides; a draw counts half", counted(results.seeds, "seed"))))
        (faults)
        p { (results.verdicts().join(" ")) }
        (table(&headings, rows))
    }
}

struct SweepView<'a> {
    grid: &'a Grid,
    cells: Vec<&'a balance::Cell>,
    metric: usize,
    target: Option<(f64, f64)>,
}

fn setting_cell(setting: &Setting) -> Cell {
    setting.number().map_or_else(|| Cell::text(setting.value()), Cell::exact)
}

impl SweepView<'_> {
    fn section(&self, name: &Name, faults: Markup) -> Markup {
        let (metric, axes) = (&self.grid.metrics[self.metric], &self.grid.axes);
        let varied: Vec<String> = axes.iter().map(|axis| axis[0].words()).collect();
        let by = if axes.is_empty() { String::new() } else { format!(" by {}", listed(&varied, "and")) };
        let target = self.target.map(|(low, high)| format!("; the target is {} to {}", number(low), number(high)));
        let headings: Vec<&str> = varied.iter().map(String::as_str).chain(READING_HEADINGS).chain(["Notes"]).collect();
        let rows = self.cells.iter().enumerate().map(|(index, cell)| {
            let settings = self.grid.settings(index).iter().map(setting_cell).collect();
            let notes = capitalised(&cell.notes(self.metric, self.target).join("; "));
            [settings, reading_cells(&cell.readings[self.metric]), vec![Cell::text(notes)]].concat()
        });
        html! {
            (heading(&format!("Sweep {name}"), &format!("{metric}{by}{}", target.unwrap_or_default())))
            (faults)
            (order_remark(OrderEffect::sentence(self.cells.iter().flat_map(|cell| &cell.order_effects), metric)))
            @if axes.len() < 2 {
                div.plots { (self.line()) }
                (table(&headings, rows))
            } @else {
                div.side-by-side { @for panel in 0..axes.get(2).map_or(1, Vec::len) { div { (self.heat_map(panel)) } } }
                details { summary { "Every cell" } (table(&headings, rows)) }
            }
        }
    }

    /// Through the cells of one number that are exact, and have no fault.
    fn line(&self) -> Markup {
        let point = |(setting, cell): (&Setting, &&balance::Cell)| {
            let summary =
                cell.readings[self.metric].ok().filter(|it| it.bound == Bound::Exact && !cell.has_failed())?;
            Some((setting.number()?, summary))
        };
        let mut points: Vec<(f64, Summary)> =
            self.grid.axes.iter().flatten().zip(&self.cells).filter_map(point).collect();
        points.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (line, band) = points.iter().map(|(at, it)| ([*at, it.mean], [*at, it.p5, it.p95])).unzip();
        Chart { title: "The mean, in the band of 9 runs in 10".into(), line, band, target: self.target, unit: "" }
            .figure()
    }

    /// Of one value of the third thing that is varied. All have one scale of colour.
    fn heat_map(&self, panel: usize) -> Markup {
        let [across, down] = [0, 1].map(|axis| &self.grid.axes[axis]);
        let scale = HeatScale::new(self.cells.iter().copied(), self.metric, self.target);
        let corner = format!("{} \\ {}", down[0].words(), across[0].words());
        let headings: Vec<String> = [corner].into_iter().chain(across.iter().map(Setting::value)).collect();
        let cell = |column: usize, row: usize| {
            let cell = self.cells[self.grid.cell(&[column, row, panel])];
            let shown = match cell.readings[self.metric] {
                _ if cell.has_failed() => Cell::text("fault"),
                Ok(summary) => Cell::figure(Figure { value: summary.mean, bound: summary.bound }),
                Err(none) => Cell::text(none),
            };
            let (heat, strength) = scale.heat(cell);
            let class = match heat {
                Heat::Unknown => "heat plain",
                Heat::Plain | Heat::Aimed(Aim::Below) => "heat",
                Heat::Aimed(Aim::Within) => "heat within",
                Heat::Aimed(Aim::Above) => "heat high",
            };
            shown.with_heat(class, strength)
        };
        let rows = down.iter().enumerate().map(|(row, setting)| {
            [setting_cell(setting)].into_iter().chain((0..across.len()).map(|column| cell(column, row))).collect()
        });
        html! {
            @if let Some(third) = self.grid.axes.get(2) { p.small { b { (settings_words(&third[panel..=panel], Setting::words)) } } }
            (table(&headings, rows))
        }
    }
}
