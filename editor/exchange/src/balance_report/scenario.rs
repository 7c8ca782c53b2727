//! One scenario: its metrics, its saved questions, its curves and its breakdown.

use gasworks_analysis::balance::*;
use gasworks_analysis::report::{AttributeCurve, capitalised, counted, thinned};
use maud::{Markup, html};

use super::chart::{COLUMNS, Chart};
use super::table::{Cell, table};
use super::{breakdown, heading, questions, setback};

const CURVES_UNFOLDED: usize = 6;

pub fn contents(overview: &ScenarioOverview) -> Markup {
    let (saved, plain): (Vec<_>, Vec<_>) = overview.studies.iter().partition(|(name, _)| name.is_some());
    let found = || plain.iter().filter_map(|(_, findings)| findings.as_ref().ok());
    let bands = found().find_map(|it| if let Findings::Bands(bands, _) = it { Some(&bands[..]) } else { None });
    let mut setbacks: Vec<&Stopped> = plain.iter().filter_map(|(_, findings)| findings.as_ref().err()).collect();
    setbacks.dedup();
    html! {
        @for stopped in setbacks { (setback(stopped)) }
        @for findings in found() { @if let Findings::Odds(it) = findings { (faults(findings)) (odds(it)) } }
        @for (name, findings) in saved {
            @let name = name.clone().unwrap_or_default();
            @match findings {
                Ok(findings) => (questions::answer(&name, &overview.scenario, findings)),
                Err(stopped) => { (heading(name.as_str(), "")) (setback(stopped)) }
            }
        }
        (curves(overview, bands.unwrap_or_default()))
        @for findings in found() { @if let Findings::Breakdown(it) = findings { (breakdown::section(it)) } }
    }
}

pub fn faults(findings: &Findings) -> Markup {
    html! {
        @for fault in findings.faults() { p.remark.fault { (capitalised(&fault.report.sentence(&fault.when()))) } }
        @if findings.cut_short() > 0 { p.remark.fault { (capitalised(&NoValue::CutShort(findings.cut_short()).cause())) "." } }
    }
}

pub const READING_HEADINGS: [&str; 6] = ["Mean", "Lowest", "5%", "Median", "95%", "Highest"];

/// With one run there is only the first.
pub fn reading_cells(reading: &Reading) -> Vec<Cell> {
    let spread = match reading {
        Ok(summary) if summary.count > 1 => summary.spread().map(Cell::figure),
        _ => std::array::from_fn(|_| Cell::number(None, "")),
    };
    [Cell::mean(reading)].into_iter().chain(spread).collect()
}

pub fn order_remark(sentence: Option<String>) -> Markup {
    html! { @if let Some(sentence) = sentence { p.remark { (sentence) " " (ORDER_ADVICE) } } }
}

fn odds(Odds { batch, metrics, order_effects }: &Odds) -> Markup {
    let Tally { runs, finished, .. } = batch.tally();
    let unfinished =
        if finished < runs { format!(", of which {} did not finish", runs - finished) } else { String::new() };
    let rows =
        batch.metrics.iter().zip(metrics).map(|(name, (it, _))| [vec![Cell::text(name)], reading_cells(it)].concat());
    html! {
        @if !metrics.is_empty() { (heading("Metrics", &format!("{}{unfinished}", counted(runs, "run")))) }
        @for metric in &batch.metrics { (order_remark(OrderEffect::sentence(order_effects, metric))) }
        (table(&[&["Metric"][..], &READING_HEADINGS].concat(), rows))
    }
}

fn curves(ScenarioOverview { curves, seconds, first_seed, .. }: &ScenarioOverview, bands: &[Band]) -> Markup {
    // A band goes on for the whole duration, long after every run has ended.
    let last_change =
        |band: &Band| band.points.windows(2).rfind(|pair| pair[0][1..] != pair[1][1..]).map_or(0.0, |pair| pair[1][0]);
    let end = bands.iter().map(last_change).fold(*seconds, f64::max);
    let chart = |curve: &AttributeCurve| {
        let band = bands.iter().find(|band| (&band.actor, &band.attribute) == (&curve.actor, &curve.attribute));
        Chart {
            title: format!("{}.{}", curve.actor, curve.attribute),
            line: thinned(&curve.steps(-f64::MIN_POSITIVE, *seconds, |point| point.current), end / COLUMNS),
            band: band.iter().flat_map(|band| &band.points).filter(|point| point[0] <= end).copied().collect(),
            unit: " s",
            target: None,
        }
    };
    let (first, rest) = curves.split_at(curves.len().min(CURVES_UNFOLDED));
    let aside = if bands.is_empty() { "" } else { ", in the band of 9 runs in 10" };
    html! {
        @if !curves.is_empty() && end > 0.0 {
            (heading("Curves", &format!("of seed {first_seed}{aside}")))
            div.plots { @for curve in first { (chart(curve).figure()) } }
            @if !rest.is_empty() {
                details { summary { (counted(rest.len(), "more curve")) } div.plots { @for curve in rest { (chart(curve).figure()) } } }
            }
        }
    }
}
