//! The Builds page: a search's best builds, and what they say of each effect, price and pair.

use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Findings, RankedBuild, Standings, Summary, Synergy, build_words};
use gasworks_analysis::report::{counted, number};
use gasworks_core::authoring::*;
use intents::plan::Plan;
use intents::{Intent, View};
use widgets::Picture;
use widgets::table::{Cell, Column, Shown, Table};

use super::chart::{Chart, Shape};
use super::intervals::{self, change_cell, interval_cell};
use super::results::{mean_cell, play_on_space, watch, watched};
use super::{layout, questions};

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Ranking,
    Choices,
    Prices,
    Pairs,
}

const PARTS: [(Part, &str, &str); 4] = [
    (Part::Ranking, "Ranking", "The best builds, in order"),
    (Part::Choices, "Choices", "Which effects the top builds have, and what each adds"),
    (Part::Prices, "By price", "The best build at each price"),
    (Part::Pairs, "Pairs", "Effects that are worth more together than apart"),
];

pub fn show(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    let Some((_, search)) = plan.search(scenario) else {
        let advice = "A search tries items, talents or ranks on one actor, and finds the best build.";
        return questions::offer_first::<Search>(ui, view, plan, scenario, icon::TROPHY, advice);
    };
    if search.slots.iter().all(|(_, slot)| slot.effects.is_empty()) {
        let advice = "Under What varies, add the effects that a build may take to its slots.";
        return widgets::empty_state(ui, icon::TROPHY, "Nothing to choose from yet", advice, |_| {});
    }
    let Some(Findings::Builds(standings)) = super::results::findings(ui, view) else { return };
    let look = match standings.tied {
        Some(_) => (icon::TROPHY, view.palette.accent),
        None => view.palette.severity(Severity::Warning),
    };
    widgets::note(ui, look, &standings.headline());
    let remarks = standings.remarks().join(" ");
    if !remarks.is_empty() {
        widgets::one_line(ui, &remarks, widgets::theme::body(), view.palette.label);
    }
    widgets::remembering(ui, Id::new("part of the search"), |ui, part: &mut Part| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (own, title, help) in PARTS {
                ui.selectable_value(part, own, title).on_hover_text(help);
            }
            ui.add_space(widgets::theme::PADDING);
            widgets::summary(
                ui,
                format!("{}, in {}", counted(standings.count, "build"), counted(standings.runs, "run")),
            );
        });
        let page = Page { view, standings };
        match part {
            Part::Ranking => page.ranking(ui),
            Part::Choices => page.choices(ui),
            Part::Prices => page.prices(ui),
            Part::Pairs => page.pairs(ui),
        }
    });
}

struct Page<'a> {
    view: &'a View<'a>,
    standings: &'a Standings,
}

fn exact(value: f64) -> Cell {
    Cell::number(value, number(value))
}

impl Page<'_> {
    fn watch(&self, build: &RankedBuild) {
        watch(self.view, build.typical_seed, vec![self.standings.setting(build)]);
    }

    /// The place of the one whose fight is on the timeline.
    fn watched<'b>(&self, mut builds: impl Iterator<Item = &'b RankedBuild>) -> Option<usize> {
        let fight = watched(self.view)?;
        builds.position(|build| fight.settings == [self.standings.setting(build)])
    }

    fn watch_chosen<'b>(&self, ui: &Ui, table: &Shown, build: impl Fn(usize) -> Option<&'b RankedBuild>) {
        play_on_space(ui, self.view, table);
        if let Some(build) = table.chosen().and_then(build) {
            self.watch(build);
        }
    }

    fn price_column(&self) -> Column {
        if self.standings.has_prices() { Column::number("Price") } else { Column::number("Price").hidden() }
    }

    fn ranking(&self, ui: &mut Ui) {
        let (palette, Standings { builds, slots, metric, .. }) = (self.view.palette, self.standings);
        let has_standings = builds.iter().any(|build| !build.standing().is_empty());
        let tied = if has_standings { Column::text("Tied") } else { Column::text("Tied").hidden() };
        let mut columns = vec![Column::number("Rank")];
        columns.extend(slots.iter().map(|slot| Column::text(slot.as_str())));
        columns.extend([self.price_column(), Column::number("Runs"), Column::number(metric.as_str())]);
        columns.extend([Column::number("± 95%").hidden(), Column::number("Gap, same seeds"), tied]);
        columns.push(intervals::column());
        let gap = |build: &RankedBuild| if build.rank > 1 { build.gap } else { None };
        let cell = |row: usize, column: usize| {
            let build = &builds[row];
            match column.checked_sub(slots.len()) {
                _ if column == 0 => Cell::count(build.rank).named(format!("Build {}: {}", build.rank, build.words())),
                None | Some(0) if build.slots[column - 1].is_empty() => Cell::none().color(palette.label),
                None | Some(0) => Cell::text(build_words(&build.slots[column - 1])),
                Some(1) => exact(build.price),
                Some(2) => Cell::count(build.runs),
                Some(3) => mean_cell(&build.reading),
                Some(4) => interval_cell(build.reading.ok()),
                Some(5) => change_cell(gap(build))
                    .help("From the best, on the seeds that both had. That is surer than their two means."),
                Some(6) => {
                    Cell::text(build.standing()).color(if build.has_failed { palette.error } else { palette.good })
                }
                _ => Cell::default(),
            }
        };
        // From the worst that is listed, so that the best has the longest bar.
        let sign = if self.standings.best == Best::Highest { 1.0 } else { -1.0 };
        let worst = builds.iter().filter_map(|build| Some(sign * build.gap?.mean)).fold(0.0, f64::min);
        let lead = |row: usize| builds[row].gap.map(|gap| Summary { mean: sign * gap.mean - worst, ..gap });
        let color = |row: usize| if builds[row].is_tied { palette.good } else { palette.accent };
        let bars = columns.len() - 1;
        let shown = Table::new("builds", columns, builds.len(), cell)
            .marked(self.watched(builds.iter()))
            .sortable()
            .fill()
            .drawing(intervals::bars(bars, builds.len(), lead, color))
            .show(ui);
        self.watch_chosen(ui, &shown, |row| Some(&builds[row]));
    }

    fn choices(&self, ui: &mut Ui) {
        const BARS: usize = 6;
        let (palette, Standings { choices, top, .. }) = (self.view.palette, self.standings);
        let mut edge = Column::number("With it, less without");
        edge.heading.help = Some("The best build that has it, less the best that does not".into());
        let columns = [
            Column::text("Effect"),
            self.price_column(),
            Column::number("Top builds"),
            Column::text("Its best build"),
            edge,
            Column::number("± 95%").hidden(),
            intervals::column(),
        ];
        let cell = |row: usize, column: usize| {
            let choice = &choices[row];
            let in_top = match choice.in_top {
                _ if *top == 0 => "not known".to_owned(),
                0 => "none".to_owned(),
                count if count == *top => format!("all {top}"),
                count => format!("{count} of {top}"),
            };
            match column {
                0 => Cell::link(choice.effect.as_str()).named(format!("{}: in {in_top}", choice.effect)),
                1 => exact(choice.price),
                2 if *top == 0 => Cell::text(in_top),
                2 => Cell {
                    bar: Some((choice.in_top as f64 / *top as f64, palette.accent)),
                    ..Cell::number(choice.in_top as f64, in_top)
                },
                3 => choice.champion.as_ref().map_or_else(Cell::none, |build| {
                    Cell::number(build.rank as f64, format!("rank {}", build.rank))
                        .help(format!("{}\nClick to watch it", build.words()))
                }),
                4 => change_cell(choice.edge),
                5 => interval_cell(choice.edge),
                _ => Cell::default(),
            }
        };
        let shown = Table::new("choices", columns, choices.len(), cell)
            .sortable()
            .fill()
            .drawing(intervals::bars(BARS, choices.len(), |row| choices[row].edge, |_| palette.accent))
            .show(ui);
        match shown.followed() {
            Some(row) => self.view.ask(Intent::Look(AssetId::new(Kind::Effect, choices[row].effect.0.clone()))),
            None => self.watch_chosen(ui, &shown, |row| choices[row].champion.as_ref()),
        }
    }

    fn prices(&self, ui: &mut Ui) {
        let Standings { by_price: builds, metric, .. } = self.standings;
        let (Some(cheapest), Some(dearest)) = (builds.first(), builds.last()) else {
            let (title, advice) = match self.standings.has_prices() {
                true => {
                    ("The best at each price is not known", "Runs did not finish. Give the scenario a longer duration.")
                }
                false => ("Nothing has a price", "Give the effects prices under What varies."),
            };
            return widgets::empty_state(ui, icon::COINS, title, advice, |_| {});
        };
        let ([mut left, mut right], picture) = (widgets::split(ui, ui.available_width() * 0.45), Picture("chart"));
        layout::title(&mut left, picture, &format!("The best {metric} by price"), &[], |_| {});
        let marked = self.watched(builds.iter());
        let chart = Chart {
            points: builds.iter().map(|build| (build.price, build.reading)).collect(),
            span: (cheapest.price, dearest.price),
            shape: Shape::Steps,
            watched: marked.map(|row| builds[row].price),
            ..Chart::of(metric.as_str())
        };
        let (response, nearest) = chart.show(&mut left);
        picture.menu(&response);
        if let Some(build) = nearest.map(|point| &builds[point]) {
            let words = format!("For {}: {}\nClick to watch a typical fight", number(build.price), build.words());
            if response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text_at_pointer(words).clicked() {
                self.watch(build);
            }
        }
        let columns = [
            Column::number("Price"),
            Column::text("Build").filling(),
            Column::number(metric.as_str()),
            Column::number("± 95%").hidden(),
        ];
        let cell = |row: usize, column: usize| match (column, &builds[row]) {
            (0, build) => exact(build.price).named(format!("For {}: {}", number(build.price), build.words())),
            (1, build) => Cell::text(build.words()),
            (2, build) => mean_cell(&build.reading),
            (_, build) => interval_cell(build.reading.ok()),
        };
        let shown = Table::new("prices", columns, builds.len(), cell).marked(marked).fill().show(&mut right);
        self.watch_chosen(ui, &shown, |row| Some(&builds[row]));
    }

    fn pairs(&self, ui: &mut Ui) {
        const BARS: usize = 6;
        let (pairs, remark) = (&self.standings.pairs, self.standings.pairs_remark().unwrap_or_default());
        if pairs.is_empty() {
            return widgets::empty_state(ui, icon::LINK_BREAK, "No pairs", &remark, |_| {});
        }
        widgets::summary(
            ui,
            format!("Each figure is a change in {} from having neither. {remark}", self.standings.metric),
        );
        let mut columns = vec![Column::text("Pair")];
        columns.extend(["First alone", "Second alone", "Together", "Extra"].map(Column::number));
        columns.extend([Column::number("± 95%").hidden(), intervals::column()]);
        let gain = |pair: &Synergy, value: f64| Cell::number(value, pair.extra.signed_alike(value));
        let cell = |row: usize, column: usize| match (column, &pairs[row]) {
            (0, pair) => Cell::text(build_words(&pair.effects)).named(format!(
                "{}: {} extra",
                build_words(&pair.effects),
                pair.extra.signed()
            )),
            (1 | 2, pair) => gain(pair, pair.alone[column - 1]),
            (3, pair) => gain(pair, pair.together),
            (4, pair) => change_cell(Some(pair.extra)),
            (5, pair) => interval_cell(Some(pair.extra)),
            _ => Cell::default(),
        };
        let shown = Table::new("pairs", columns, pairs.len(), cell)
            .marked(self.watched(pairs.iter().map(|pair| &pair.build)))
            .sortable()
            .fill()
            .drawing(intervals::bars(BARS, pairs.len(), |row| Some(pairs[row].extra), |_| self.view.palette.accent))
            .show(ui);
        self.watch_chosen(ui, &shown, |row| Some(&pairs[row].build));
    }
}
