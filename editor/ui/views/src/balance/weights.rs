//! The Stat weights page: what a point of each attribute is worth, and the curve of one.

use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{
    Findings, Judgement, NoValue, Setting, Stretch, Summary, Weight, Weights, WorthCurve, reading_words, settings_words,
};
use gasworks_analysis::report::{number, rounded, signed};
use gasworks_core::authoring::*;
use intents::View;
use intents::plan::{Plan, WeightsPlan, weighed_settings};
use widgets::Picture;
use widgets::table::{Cell, Column, Table};

use super::chart::{Chart, Shape};
use super::intervals::{self, change_cell, interval_cell};
use super::questions::role_row;
use super::results::{watch, watched};
use super::settings::{drop_down, picked_row, remark, row};
use super::{layout, pickers};

/// In less width, the curve is under the table.
const WIDE: f32 = 880.0;

pub fn settings(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    let Some(shown) = plan.weighed_role(scenario).cloned() else { return };
    let mut role = shown.clone();
    role_row(ui, "Role", &mut role, scenario);
    if role != shown {
        plan.weights = WeightsPlan { role: Some(role), ..Default::default() };
    }
    picked_row(ui, view, &settings_words(&weighed_settings(watched(view)), Setting::name));
    let (Some(Findings::Weights(weights)), own) = (&view.lab.desk.findings, &mut plan.weights) else { return };
    if let Some(unit) = weights.unit(own.unit.as_ref()) {
        row(ui, "Scale to", |ui| {
            let names = weights.rows.iter().filter(|row| row.can_scale()).map(|row| &row.attribute.0);
            if let Some(picked) =
                pickers::one_of(&drop_down(ui, "Scale to", unit.attribute.as_str(), 0.0), names, &unit.attribute)
            {
                own.unit = Some(picked.into());
            }
        });
    }
    let Some(weight) = weights.chosen(own.attribute.as_ref()) else { return };
    ui.separator();
    row(ui, "Attribute", |ui| {
        let names = weights.rows.iter().map(|row| &row.attribute.0);
        if let Some(picked) =
            pickers::one_of(&drop_down(ui, "Attribute", weight.attribute.as_str(), 0.0), names, &weight.attribute)
        {
            own.choose(picked.into());
        }
    });
    row(ui, "Step", |ui| {
        let shown = own.steps.find(&weight.attribute).map_or(weight.step, |step| step.0);
        let mut step = shown;
        widgets::named(widgets::number_field(ui, &mut step, false).response, "Step")
            .on_hover_text("What is added to weigh it. A larger step is surer, and a smaller one stays under a cap.");
        if step != shown {
            own.steps.set(weight.attribute.clone(), Number(step));
            own.attribute = Some(weight.attribute.clone());
        }
    });
    row(ui, "Curve", |ui| {
        let mut points = own.points.clone().unwrap_or_else(|| weight.usual_points.clone());
        let field = ui.add(widgets::text_field(&mut points, "0..100:5", ui.available_size_before_wrap().x));
        if widgets::named(field, "Points added")
            .on_hover_text("The points to add: a range, 0..100:5, or a list")
            .changed()
        {
            (own.points, own.attribute) = (Some(points), Some(weight.attribute.clone()));
        }
    });
    remark(ui, "Each attribute's base is raised by its step, on the same seeds. A fraction's point is 0.01.");
}

pub fn show(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    let Some(Findings::Weights(weights)) = super::results::findings(ui, view) else { return };
    let (Some(role), Some(metric)) = (plan.weighed_role(scenario).cloned(), plan.metric(&view.project.bundle)) else {
        return;
    };
    let Some(chosen) = weights.chosen(plan.weights.attribute.as_ref()) else {
        let advice = "It has only pools and meta attributes. Choose another role under What varies.";
        return widgets::empty_state(ui, icon::BARBELL, &format!("{role} has nothing to weigh"), advice, |_| {});
    };
    let [mut first, mut second] = match ui.available_width() {
        width if width >= WIDE => widgets::split(ui, width * 0.56),
        _ => layout::chart_and_table(ui, usize::MAX - 1, f32::INFINITY),
    };
    if let Some(row) = table(&mut first, view, weights, plan, chosen, &format!("{role}: what a point does to {metric}"))
    {
        plan.weights.choose(weights.rows[row].attribute.clone());
    }
    if let Some(found) = weights.curve.as_ref().filter(|curve| curve.attribute == chosen.attribute) {
        curve(&mut second, view, found, chosen, (&role, metric), scenario.seed);
    }
}

/// Returns the row that was clicked.
fn table(ui: &mut Ui, view: &View, weights: &Weights, plan: &Plan, chosen: &Weight, title: &str) -> Option<usize> {
    const BARS: usize = 8;
    let (palette, rows, unit) = (view.palette, &weights.rows, weights.unit(plan.weights.unit.as_ref()));
    layout::title(ui, Picture("weights"), title, &[], |_| {});
    // It goes through every seed.
    let key = (rows.iter().map(|row| row.worth).collect::<Vec<_>>(), unit.map(|unit| unit.attribute.clone()));
    let scaled = widgets::memoised(ui.ctx(), Id::new("scaled weights"), key, || {
        rows.iter().map(|row| row.scaled_to(unit?)).collect::<Vec<Option<Summary>>>()
    });
    let in_unit = match unit {
        Some(unit) => Column::number(format!("In {}", widgets::shortened(unit.attribute.as_str(), 16))),
        None => Column::number("Scaled").hidden(),
    };
    let mut columns = vec![
        Column::text("Attribute"),
        Column::number("Now"),
        Column::number("Point"),
        Column::number("Step").hidden(),
    ];
    columns.extend([
        Column::number("Worth"),
        Column::number("± 95%").hidden(),
        in_unit,
        Column::number("± 95%").hidden(),
    ]);
    columns.push(Column::text("").width(40.0).filling());
    let cell = |place: usize, column: usize| {
        let row = &rows[place];
        let worth = match row.judgement {
            Judgement::Same => Cell::number(0.0, "nothing"),
            Judgement::Unknown if row.worth.is_none() => Cell::text("not known"),
            Judgement::Noise => {
                change_cell(row.worth).help("This may be only noise. More runs or a larger step would tell.")
            }
            Judgement::Unknown | Judgement::Moved => change_cell(row.worth),
        };
        let cell = match column {
            0 => Cell::text(row.attribute.as_str()).named(format!("{}: {}", row.attribute, worth.text)),
            1 => Cell::number(row.now, rounded(row.now)),
            2 => Cell::number(row.point, number(row.point)).help(format!("Weighed by adding {}", number(row.step))),
            3 => Cell::number(row.step, ""),
            4 => worth,
            5 => interval_cell(row.worth),
            6 => scaled[place].map_or_else(Cell::none, |it| Cell::number(it.mean, it.short())),
            7 => interval_cell(scaled[place]),
            _ => Cell::default(),
        };
        if row.judgement == Judgement::Moved { cell } else { cell.color(palette.label) }
    };
    // Scaled, a weight that helps is to the right even where less of the metric is better.
    let bar = |place: usize| if unit.is_some() { scaled[place] } else { rows[place].worth };
    let shown = Table::new("weights", columns, rows.len(), cell)
        .marked(rows.iter().position(|row| row.attribute == chosen.attribute))
        .sortable()
        .fill()
        .drawing(intervals::bars(BARS, rows.len(), bar, |row| palette.attribute(&rows[row].attribute)))
        .show(ui);
    shown.chosen()
}

fn curve(ui: &mut Ui, view: &View, curve: &WorthCurve, weight: &Weight, (role, metric): (&Name, &Name), seed: u64) {
    let (picture, stretches) = (Picture("curve"), &curve.stretches);
    let mut legend = vec![format!("by what is added to its {}", rounded(weight.now))];
    legend.extend(
        curve.cap().map(|cap| format!("nothing beyond {}, which makes {}", signed(cap), rounded(weight.now + cap))),
    );
    layout::title(
        ui,
        picture,
        &format!("The worth of {} more {}", number(weight.point), weight.attribute),
        &legend,
        |ui| {
            if widgets::icon_button(ui, icon::CLIPBOARD_TEXT, "Copy the curve's figures").clicked() {
                ui.copy_text(figures(stretches));
            }
        },
    );
    let mut known = stretches.iter().filter(|stretch| stretch.worth.is_some());
    let (Some(first), Some(last)) = (known.clone().next(), known.next_back()) else {
        let advice = "Runs had a fault, or did not finish. A longer duration may settle it.";
        return widgets::empty_state(ui, icon::HOURGLASS, "Its worth is not known", advice, |_| {});
    };
    let settings = |stretch: &Stretch| {
        [weighed_settings(watched(view)), vec![Setting::Bonus(role.clone(), weight.attribute.clone(), stretch.from)]]
            .concat()
    };
    let on_timeline = watched(view).and_then(|fight| stretches.iter().find(|it| fight.settings == settings(it)));
    let point = |stretch: &Stretch| (stretch.from, stretch.worth.ok_or(NoValue::NotFinite(0)));
    let inner: Vec<_> = stretches.iter().filter(|stretch| (first.from..=last.from).contains(&stretch.from)).collect();
    let chart = Chart {
        points: inner.iter().map(|stretch| point(stretch)).collect(),
        span: (first.from, last.until),
        shape: Shape::Rates,
        mark: Some((0.0, "now")),
        watched: on_timeline.map(|stretch| stretch.from),
        ..Chart::of(weight.attribute.as_str())
    };
    let (response, nearest) = chart.show(ui);
    picture.menu(&response);
    if let Some(stretch @ Stretch { from, until, reading, worth }) = nearest.map(|point| inner[point]) {
        let (from, until, worth) = (signed(*from), signed(*until), worth.map_or("not known".into(), |it| it.signed()));
        let words = format!(
            "From {from} to {until}: {worth} a point\nAt {from}, {metric} is {}\nClick to watch that",
            reading_words(reading)
        );
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text_at_pointer(words).clicked() {
            watch(view, seed, settings(stretch));
        }
    }
}

/// As a table for a spreadsheet.
fn figures(stretches: &[Stretch]) -> String {
    let line = |Stretch { from, until, worth, .. }: &Stretch| {
        let worth = worth.map_or("\t".into(), |it| format!("{}{}\t{}", it.bound.sign(), it.mean, it.ci95));
        format!("{from}\t{until}\t{worth}\n")
    };
    "From\tTo\tWorth\t± 95%\n".to_owned() + &stretches.iter().map(line).collect::<String>()
}
