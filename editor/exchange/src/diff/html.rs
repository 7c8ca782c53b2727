//! The report as one page that loads nothing and runs nothing.

use gasworks_analysis::balance::Summary;
use gasworks_analysis::report::{capitalised, extent, padded};
use maud::{Markup, PreEscaped, html};

use super::plots::{CurvePair, Fight};
use super::*;
use crate::earlier_report::TITLE;
use crate::page::page;

const MOST_CURVES: usize = 4;

impl Diff<'_> {
    /// This runs one traced fight of each version for each scenario that moved.
    pub fn html(&self) -> String {
        let (name, scenarios) = (&self.after.name, self.scenarios());
        let body = html! {
            header {
                p.label { (name) }
                h1 { (TITLE) }
                p.headline { (self.headline()) }
                nav {
                    @for (index, comparison) in scenarios.iter().enumerate() {
                        a href={ "#scenario-" (index) } { (comparison.scenario.as_str()) }
                    }
                }
            }
            @if !self.project.is_empty() || !self.assets.is_empty() || !self.renamings.is_empty() {
                h2 { "What changed" }
                section { (self.changes_table()) }
            }
            @if !scenarios.is_empty() {
                h2 {
                    "What it did"
                    span.legend { span.key.before { "Before" } span.key.after { "After" } }
                }
            }
            @for (index, comparison) in scenarios.iter().enumerate() {
                section id={ "scenario-" (index) } { (self.scenario_card(comparison)) }
            }
            @if let Some(method) = self.method() {
                footer.label { (method) " A bar spans nine runs in ten, and its dot is the mean." }
            }
        };
        page(TITLE, name, include_str!("diff.css"), body)
    }

    fn changes_table(&self) -> Markup {
        html! {
            table.fields {
                thead { tr { th { "Field" } th { "Before" } th { "After" } } }
                @if !self.project.is_empty() {
                    tbody { tr { th colspan="3" { "The project" } } (field_rows(&self.project)) }
                }
                @for Renaming { what, to, .. } in self.other_renamings() {
                    tbody { tr { th colspan="3" {
                        (to.as_str()) " " span.label { (capitalised(what.noun())) } " " (renamed_badge(what.name()))
                    } } }
                }
                @for AssetChange { id, status, old_name, fields } in &self.assets {
                    tbody {
                        tr { th colspan="3" {
                            (id.name.as_str()) " " span.label { (capitalised(id.kind.noun())) }
                            @if let Some(old) = old_name { " " (renamed_badge(old)) }
                            @else if *status != Status::Changed { " " span.badge.(status.word()) { (status.word()) } }
                        } }
                        (field_rows(fields))
                    }
                }
            }
        }
    }

    fn scenario_card(&self, comparison: &Comparison) -> Markup {
        let scenario = self.bundles().into_iter().rev().find_map(|bundle| bundle.get::<Scenario>(&comparison.scenario));
        let is_noise = comparison.is_only_noise();
        let fight = if is_noise { None } else { Fight::of(self.bundles(), comparison) };
        html! {
            h3 { (comparison.scenario.as_str()) @if is_noise { " " span.badge { "only noise" } } }
            @if let Some(scenario) = scenario.filter(|scenario| !scenario.description.is_empty()) {
                p.label { (scenario.description) }
            }
            @for remark in comparison.remarks() {
                p.remark {
                    @for (piece, is_code) in pieces(&remark) { @if is_code { code { (piece) } } @else { (piece) } }
                }
            }
            @if comparison.changed_metrics().next().is_some() {
                div.scroll { table.metrics {
                    thead { tr { @for column in COLUMNS { th { (column) } } th {} th { "Spread" } } }
                    tbody { @for change in comparison.changed_metrics() { (metric_row(change)) } }
                } }
            }
            @if let Some(Fight { seed, pairs }) = fight.filter(|fight| !fight.pairs.is_empty()) {
                div.plots { @for pair in pairs.iter().take(MOST_CURVES) { (figure(pair)) } }
                p.label.small {
                    "One run, with seed " (seed) "."
                    @if pairs.len() > MOST_CURVES {
                        " Of " (pairs.len()) " attributes that differ, these differ most."
                    }
                }
            }
        }
    }
}

fn renamed_badge(old: &Name) -> Markup {
    html! { span.badge { "renamed from " (old.as_str()) } }
}

fn field_rows(changes: &[FieldChange]) -> Markup {
    html! {
        @for FieldChange { field, before, after } in changes {
            tr {
                td { code { (field) } }
                td { @if let Some(value) = before { del { (value) } } @else { span.label { "not set" } } }
                td { @if let Some(value) = after { ins { (value) } } @else { span.label { "not set" } } }
            }
        }
    }
}

fn metric_row(metric: &Change) -> Markup {
    let Figures { before, after, change, note } = metric.figures();
    html! {
        tr.noise[metric.judgement == Judgement::Noise] {
            th { (metric.metric.as_str()) }
            td { (before) }
            td { (after) }
            td.change { (change) }
            td.label { (note) }
            td { (spread(metric.summaries())) }
        }
    }
}

/// Both versions' 5th to 95th percentiles and means, on one scale.
fn spread(summaries: [Option<Summary>; 2]) -> Markup {
    let values = summaries.iter().flatten().flat_map(|summary| [summary.p5, summary.mean, summary.p95]);
    let (low, high) = padded(extent(values));
    let x = |value: f64| format!("{:.1}%", ((value - low) / (high - low)).clamp(0.0, 1.0) * 100.0);
    html! {
        svg.spread width="170" height="24" role="img" {
            @for (summary, (side, y)) in summaries.into_iter().zip([("before", 7), ("after", 17)]) {
                @if let Some(summary @ Summary { mean, p5, p95, .. }) = summary {
                    @let [_, low, _, high, _] = summary.spread();
                    g class=(side) {
                        title { (capitalised(side)) ": " (low.to_string()) " to " (high.to_string()) }
                        line x1=(x(p5)) x2=(x(p95)) y1=(y) y2=(y) {}
                        circle cx=(x(mean)) cy=(y) r="3.5" {}
                    }
                }
            }
        }
    }
}

fn figure(pair: &CurvePair) -> Markup {
    let [_, (curve, _)] = &pair.0;
    html! {
        figure {
            figcaption { span.label { (curve.actor.as_str()) "." } (curve.attribute.as_str()) }
            @match pair.svg() {
                Ok(svg) => (PreEscaped(svg)),
                Err(error) => p.label { "It cannot be drawn: " (error.to_string()) },
            }
        }
    }
}
