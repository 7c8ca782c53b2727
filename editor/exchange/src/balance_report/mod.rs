//! A project's balance as one web page to send round.

mod assets;
mod breakdown;
mod chart;
mod questions;
mod scenario;
mod table;

use gasworks_analysis::balance::{BatchFault, Findings, Overview, ScenarioOverview, Stopped};
use gasworks_analysis::report::{capitalised, counted, listed};
use gasworks_core::authoring::Scenario;
use maud::{Markup, PreEscaped, html};

use super::page::page;

pub(super) const TITLE: &str = "Balance report";

/// Of more, those that only pin a mechanic are folded away.
const FEW_SCENARIOS: usize = 3;

pub fn balance_report(overview: &Overview) -> String {
    let Overview { project, actors, abilities, scenarios, .. } = overview;
    let (main, minor): (Vec<_>, Vec<_>) =
        scenarios.iter().enumerate().partition(|(_, it)| scenarios.len() <= FEW_SCENARIOS || is_a_fight(&it.scenario));
    let abilities_words = format!("{} abilit{}", abilities.len(), if abilities.len() == 1 { "y" } else { "ies" });
    let counts = [counted(scenarios.len(), "scenario"), counted(actors.len(), "actor"), abilities_words];
    let findings: Vec<_> = scenarios
        .iter()
        .enumerate()
        .flat_map(|(place, it)| headlines(it).into_iter().map(move |words| (place, words)))
        .collect();
    let body = html! {
        header {
            p.label { (project) }
            h1 { (TITLE) }
            p.headline { (listed(counts, "and")) "." }
            nav {
                @for (place, scenario) in &main { a href={ "#scenario-" (place) } { (scenario.name.as_str()) } }
                @if !minor.is_empty() { a href="#others" { "Other scenarios" } }
                @if !actors.is_empty() { a href="#actors" { "Actors" } }
                @if !abilities.is_empty() { a href="#abilities" { "Abilities" } }
            }
        }
        @if !findings.is_empty() {
            h2 { "In short" }
            section { ul.findings { @for (place, words) in &findings {
                li { a href={ "#scenario-" (place) } { (scenarios[*place].name.as_str()) } (words) }
            } } }
        }
        @if !main.is_empty() { h2 { "Scenarios" } }
        @for (place, overview) in &main {
            section id={ "scenario-" (place) } {
                h3 { (overview.name.as_str()) }
                p.label { (overview.scenario.description) }
                (scenario::contents(overview))
            }
        }
        @if !minor.is_empty() { h2 #others { "Other scenarios" } }
        @for (place, overview) in &minor {
            (card(&format!("scenario-{place}"), overview.name.as_str(), &overview.scenario.description, scenario::contents(overview)))
        }
        (assets::sections(overview))
        footer.label {
            "± is the 95% interval of a mean. A run that did not finish counts as it stood at its end, and a time that it "
            "touches is only “at least” its figure. Click a heading to sort its table."
        }
        script { (PreEscaped(include_str!("sort.js"))) }
    };
    page(TITLE, project, include_str!("report.css"), body)
}

fn is_a_fight(Scenario { sweeps, searches, matchups, metrics, stop_when, .. }: &Scenario) -> bool {
    !(sweeps.is_empty() && searches.is_empty() && matchups.is_empty()) || (stop_when.is_some() && !metrics.is_empty())
}

/// The answers to a scenario's questions, and whatever went wrong, each to follow the scenario's name.
fn headlines(scenario: &ScenarioOverview) -> Vec<String> {
    let mut headlines = indexmap::IndexSet::new();
    for (saved, findings) in &scenario.studies {
        let name = saved.as_ref().map(|name| format!(", {name}")).unwrap_or_default();
        match findings {
            Ok(Findings::Builds(standings)) => _ = headlines.insert(format!("{name}. {}", standings.headline())),
            Ok(Findings::Matchups(matchups)) => {
                _ = headlines.insert(format!("{name}. {}", matchups.verdicts().join(" ")))
            }
            Ok(_) => {}
            Err(stopped) => _ = headlines.insert(format!("{name}. {}", setback_words(stopped))),
        }
        if findings.as_ref().is_ok_and(|it| BatchFault::any_fails(&it.faults())) {
            headlines.insert(" has a fault.".to_owned());
        }
    }
    headlines.into_iter().collect()
}

fn setback_words(stopped: &Stopped) -> String {
    let words = stopped.to_string();
    let words =
        if let Stopped::Errors(_) = stopped { format!("It does not run: {words}") } else { capitalised(&words) };
    if words.ends_with('?') { words } else { words + "." }
}

fn setback(stopped: &Stopped) -> Markup {
    html! { p.remark.fault { (setback_words(stopped)) } }
}

/// Folded until it is clicked.
fn card(id: &str, name: &str, description: &str, contents: Markup) -> Markup {
    html! { details.card id=(id) { summary { b { (name) } " " span.label { (description) } } (contents) } }
}

fn heading(title: &str, aside: &str) -> Markup {
    html! { h4 { (title) " " span.label { (aside) } } }
}
