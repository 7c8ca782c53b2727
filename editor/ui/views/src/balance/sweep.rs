//! The Sweep page: what is varied at the left, and a chart or a heat map of the metric.

use egui::{Response, RichText, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Aim, Cell, Findings, Grid, Knob, Reading, Setting, Summary, Tally};
use gasworks_analysis::report::{counted, number, tidy};
use gasworks_core::authoring::*;
use gasworks_project::free_name;
use intents::View;
use intents::plan::Plan;
use widgets::theme::ROW;

use super::chart::{Chart, legend, reading};
use super::pickers::{self, Varied};
use super::{heat_map, sheet};

const CONTROLS_WIDTH: f32 = 290.0;
const LABEL_WIDTH: f32 = 50.0;

pub struct Results<'a> {
    pub grid: &'a Grid,
    pub cells: &'a [Option<(Cell, bool)>],
    pub target: Option<(f64, f64)>,
    pub metric: usize,
    first_seed: u64,
}

impl Results<'_> {
    pub fn reading(&self, cell: usize) -> Option<Reading> {
        Some(self.cells[cell].as_ref()?.0.readings[self.metric])
    }

    pub fn summary(&self, cell: usize) -> Option<Summary> {
        self.reading(cell)?.ok()
    }

    pub fn aim(&self, cell: usize) -> Option<Aim> {
        self.cells[cell].as_ref()?.0.aim(self.metric, self.target?)
    }

    pub fn words(&self, index: usize) -> String {
        let settings: Vec<String> =
            self.grid.settings(index).iter().map(|setting| format!("{} {}", setting.name(), setting.value())).collect();
        let mut lines = vec![settings.join(", ")];
        if let Some((cell, _)) = &self.cells[index] {
            let Tally { runs, finished, faulted, .. } = cell.tally;
            lines.push(reading(self.grid.metrics[self.metric].as_str(), &cell.readings[self.metric]));
            if (1..runs).contains(&finished) {
                lines.push(format!("{} of {} did not finish", runs - finished, counted(runs, "run")));
            }
            if faulted > 0 {
                lines.push(format!("{faulted} of {} had a fault", counted(runs, "run")));
            }
        }
        lines.join("\n")
    }

    /// A click opens the cell's median fight.
    pub fn offer(&self, view: &View, response: &Response, cell: usize) {
        response.clone().on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_ui_at_pointer(|ui| {
            ui.add(egui::Label::new(self.words(cell)).extend());
            widgets::subdued(ui, "Click to watch a typical fight");
        });
        if response.clicked() {
            let typical = self.cells[cell].as_ref().and_then(|(cell, _)| cell.typical_seeds[self.metric]);
            super::results::watch(view, typical.unwrap_or(self.first_seed), self.grid.settings(cell));
        }
    }
}

pub fn show(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    let [mut left, mut ui] = sheet::split(ui, CONTROLS_WIDTH);
    let typical = if !plan.asks_for_a_sweep() {
        let advice =
            "Choose a parameter, a role or any number. Or right-click a number in any asset, and choose “Sweep this”.";
        widgets::empty_state(&mut ui, icon::GRID_NINE, "Nothing is varied yet", advice, |_| {});
        None
    } else {
        results(&mut ui, view, plan, scenario)
    };
    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(&mut left, |ui| {
        for axis in 0..(plan.sweep.vary.len() + 1).min(2) {
            ui.push_id(axis, |ui| varied(ui, view, &mut plan.sweep.vary, axis, scenario));
        }
        if plan.asks_for_a_sweep() {
            target(ui, &mut plan.sweep.target, typical.unwrap_or(1.0));
        }
        saved(ui, view, plan, scenario);
    });
}

/// Returns a middling value of the metric.
fn results(ui: &mut Ui, view: &View, plan: &Plan, scenario: &Scenario) -> Option<f64> {
    let Findings::Sweep(grid, cells) = super::results::findings(ui, view)? else { return None };
    let name = plan.metric(&view.project.bundle)?;
    let target = plan.sweep.target.map(|(one, other)| (one.0.min(other.0), one.0.max(other.0)));
    let results = Results {
        grid,
        cells,
        target,
        metric: grid.metrics.iter().position(|metric| metric == name)?,
        first_seed: scenario.seed,
    };
    if grid.axes.is_empty() {
        return single(ui, view, &results);
    }
    let known = || cells.iter().flatten().map(|(cell, _)| cell);
    let is_map = grid.axes.len() == 2;
    let by: Vec<String> = grid.axes.iter().map(|axis| axis[0].words()).collect();
    let mut notes = vec![format!("{name} by {}", by.join(" and "))];
    notes.push(match (known().any(|cell| cell.tally.runs > 1), is_map) {
        (false, _) => "no randomness".into(),
        (true, true) => "mean".into(),
        (true, false) => "mean, and 5 to 95%".into(),
    });
    notes.extend((is_map && target.is_some()).then(|| "outlined where on target".into()));
    let readings = known().map(|cell| cell.readings[results.metric]);
    notes.extend(legend(readings, known().any(Cell::has_failed), if is_map { "≥" } else { "▲" }));
    ui.add(egui::Label::new(RichText::new(notes.join("  ·  ")).small().weak()).truncate());
    if let [axis] = &grid.axes[..] {
        line(ui, view, &results, axis, scenario);
    } else {
        heat_map::show(ui, view, &results);
    }
    Summary::of(&(0..cells.len()).filter_map(|cell| Some(results.summary(cell)?.mean)).collect::<Vec<_>>())
        .map(|means| means.p50)
}

/// Of a sweep that varies nothing, and only holds its metric to a target. Returns the mean.
fn single(ui: &mut Ui, view: &View, results: &Results) -> Option<f64> {
    let ((low, high), _) = results.target.zip(results.reading(0))?;
    let verdict = format!("The target is {} to {}. {}", number(low), number(high), Aim::sentence(results.aim(0)));
    let look = match results.aim(0) {
        Some(Aim::Within) => (icon::CHECK_CIRCLE, view.palette.good),
        _ => view.palette.severity(Severity::Warning),
    };
    widgets::note(ui, look, &verdict);
    ui.label(results.words(0).trim_start());
    Some(results.summary(0)?.mean)
}

fn line(ui: &mut Ui, view: &View, results: &Results, axis: &[Setting], scenario: &Scenario) {
    let place = |cell: usize| axis[cell].number().unwrap_or(cell as f64);
    let mut known: Vec<usize> = (0..axis.len()).filter(|cell| results.cells[*cell].is_some()).collect();
    known.sort_by(|one, other| place(*one).total_cmp(&place(*other)));
    let now = match &axis[0] {
        Setting::Parameter(name, _) => scenario.parameters.find(name).map(|value| value.0),
        Setting::Number(knob, _) => knob.value(&view.project.bundle),
        Setting::Role(..) => None,
    };
    let (response, nearest) = Chart {
        metric: results.grid.metrics[results.metric].as_str(),
        points: known.iter().filter_map(|cell| Some((place(*cell), results.reading(*cell)?))).collect(),
        failed: known
            .iter()
            .filter(|cell| results.cells[**cell].as_ref().is_some_and(|(cell, _)| cell.has_failed()))
            .map(|cell| place(*cell))
            .collect(),
        names: axis[0].number().is_none().then(|| axis.iter().map(Setting::value).collect()),
        span: (0..axis.len())
            .map(place)
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at))),
        target: results.target,
        mark: now.map(|now| (now, "now")),
    }
    .show(ui);
    if let Some(point) = nearest {
        results.offer(view, &response, known[point]);
    }
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let (_, room) = ui.allocate_space(egui::vec2(LABEL_WIDTH, ROW));
        widgets::paint_line(
            ui,
            room.left_center(),
            LABEL_WIDTH,
            label,
            widgets::theme::body(),
            widgets::theme::palette(ui).label,
        );
        ui.horizontal_wrapped(contents);
    });
}

fn varied(ui: &mut Ui, view: &View, all: &mut Vec<Vary>, axis: usize, scenario: &Scenario) {
    let (bundle, label) = (&view.project.bundle, ["Across", "Down"][axis]);
    let name = match all.get(axis) {
        None => ["Choose what to vary", "Nothing"][axis].to_owned(),
        Some(Vary::Parameter { name, .. } | Vary::Role { name, .. }) => name.to_string(),
        Some(Vary::Field { asset, field, .. }) => {
            Knob::find(bundle, asset, field).map_or_else(|_| format!("{}.{field}", asset.name), |knob| knob.words())
        }
    };
    row(ui, label, |ui| {
        let button = widgets::named(widgets::drop_down(ui, name.as_str(), ui.available_width() - ROW - 16.0), label);
        let picked = pickers::varied(view, &button.on_hover_text(&name), true).map(|picked| match picked {
            Varied::Number(knob) => Plan::vary(bundle, &knob),
            Varied::Role(name) => Vary::Role {
                actors: scenario.actors.find(&name).and_then(|actor| actor.parent.clone()).into_iter().collect(),
                name,
            },
        });
        if picked.is_some()
            || (axis < all.len() && widgets::icon_button(ui, icon::X, &format!("Stop varying {name}")).clicked())
        {
            all.splice(axis..(axis + 1).min(all.len()), picked);
        }
    });
    match all.get_mut(axis) {
        None => {}
        Some(Vary::Parameter { values, .. } | Vary::Field { values, .. }) => row(ui, "", |ui| {
            let field =
                ui.add(widgets::text_field(values, "1..18, 0..1:0.25 or 10,20,50", ui.available_width() - ROW - 16.0));
            widgets::named(field, &format!("Values {}", label.to_lowercase()))
                .on_hover_text("A range, 1..18; one with a step, 0..1:0.25; or a list, 10,20,50");
        }),
        Some(Vary::Role { actors, .. }) => row(ui, "", |ui| {
            actors.retain(|actor| !widgets::chip(ui, actor.as_str(), view.palette.kind(Kind::Actor).1).is_removed);
            let added = pickers::asset(ui, view, Kind::Actor, None, "Add an actor").map(ActorName::from);
            actors.extend(added.filter(|added| !actors.contains(added)));
        }),
    }
    if let Some(Vary::Field { asset, .. }) =
        all.get(axis).filter(|_| !all.iter().any(|vary| matches!(vary, Vary::Role { .. })))
    {
        pickers::caution_unless_reached(ui, view, asset);
    }
}

fn target(ui: &mut Ui, target: &mut Option<(Number, Number)>, typical: f64) {
    row(ui, "Target", |ui| match target {
        Some((low, high)) => {
            widgets::named(widgets::number_field(ui, &mut low.0, false).response, "Lowest on target");
            widgets::subdued(ui, "to");
            widgets::named(widgets::number_field(ui, &mut high.0, false).response, "Highest on target");
            target.take_if(|_| widgets::icon_button(ui, icon::X, "Remove the target").clicked());
        }
        None => {
            let round = |value: f64| Number(tidy(format!("{value:.1e}").parse().unwrap_or(value)));
            let button = widgets::quiet_button(ui, icon::PLUS, "Add a target")
                .on_hover_text("The range that the metric should be in");
            *target = button.clicked().then(|| (round(typical * 0.9), round(typical * 1.1)));
        }
    });
}

fn saved(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    if scenario.sweeps.is_empty() && plan.sweep.vary.is_empty() {
        return;
    }
    let owner = plan.scenario.clone();
    let edit = |label: String, change: Box<dyn FnOnce(&mut Scenario)>| {
        let owner = owner.clone();
        view.edit(format!("{label} in {owner}"), move |project| project.update(owner, change));
    };
    row(ui, "Saved", |ui| {
        for (name, sweep) in scenario.sweeps.iter() {
            let color = if *sweep == plan.sweep { view.palette.accent } else { view.palette.label };
            let chip = widgets::chip(ui, name.as_str(), color);
            if chip.is_removed {
                let name = name.clone();
                edit(
                    format!("remove the sweep {name}"),
                    Box::new(move |scenario| scenario.sweeps.retain(|(held, _)| *held != name)),
                );
            } else if chip.response.on_hover_text("Open this sweep").clicked() {
                (plan.sweep, plan.saved_as) = (sweep.clone(), Some(name.clone()));
            }
        }
        if plan.sweep.vary.is_empty() || scenario.sweeps.iter().any(|(_, sweep)| *sweep == plan.sweep) {
            return;
        }
        let opened = plan.saved_as.clone().filter(|name| scenario.sweeps.find(name).is_some());
        let updated = opened.filter(|name| {
            widgets::quiet_button(ui, icon::FLOPPY_DISK, &format!("Update {}", widgets::shortened(name.as_str(), 18)))
                .clicked()
        });
        let is_new = widgets::quiet_button(ui, icon::PLUS, "Save with the scenario").clicked();
        let varied = plan.sweep.vary.iter().map(|vary| match vary {
            Vary::Parameter { name, .. }
            | Vary::Role { name, .. }
            | Vary::Field { asset: AssetId { name, .. }, .. } => name.as_str(),
        });
        let fresh = || {
            free_name(&format!("by_{}", varied.collect::<Vec<_>>().join("_and_")), |name| {
                scenario.sweeps.find(name).is_some()
            })
        };
        if let Some(name) = updated.or(is_new.then(fresh)) {
            let sweep = plan.sweep.clone();
            plan.saved_as = Some(name.clone());
            edit(format!("save the sweep {name}"), Box::new(move |scenario| scenario.sweeps.set(name, sweep)));
        }
    });
}
