//! What the Balance panel is asked.

use gasworks_analysis::balance::{Baseline, Knob, Method, Study, Variation, reached, round_step};
use gasworks_analysis::report::{number, tidy};
use gasworks_core::authoring::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Page {
    #[default]
    Odds,
    Sweep,
    Breakdown,
    Compare,
    Solve,
    Sensitivity,
}

impl Page {
    /// Its title, and the question that it answers.
    pub fn texts(self) -> (&'static str, &'static str) {
        match self {
            Self::Odds => ("Odds", "What do the metrics come to over many seeds?"),
            Self::Sweep => ("Sweep", "How does a metric follow one or two things?"),
            Self::Breakdown => ("Breakdown", "Who did what in one fight?"),
            Self::Compare => ("Compare", "What did my edits do to every scenario?"),
            Self::Solve => ("Solve", "What must a number be for a metric to hit its goal?"),
            Self::Sensitivity => ("Sensitivity", "Which numbers move a metric most?"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub page: Page,
    pub scenario: Name,
    /// Its runs and its metric hold for every page.
    pub sweep: Sweep,
    /// The name that the sweep was last saved or opened under.
    pub saved_as: Option<Name>,
    pub pool: Option<Name>,
    /// `None` is the saved project.
    pub pinned: Option<Baseline>,
    pub unknown: Option<(Knob, (f64, f64))>,
    /// Nothing is solved until there is one.
    pub goal: Option<f64>,
}

/// From half of a value to half as much again.
fn about(value: f64) -> (f64, f64) {
    let (one, other) = if value == 0.0 { (0.0, 10.0) } else { (tidy(value * 0.5), tidy(value * 1.5)) };
    (one.min(other), one.max(other))
}

/// Some round values about the present one.
pub fn values_about(name: &str, value: f64) -> String {
    let (low, high) = about(value);
    let step = round_step((high - low) / 16.0);
    if fold(name).ends_with("level") {
        return "1..18".into();
    }
    format!(
        "{}..{}:{}",
        number(tidy((low / step).ceil() * step)),
        number(tidy((high / step).floor() * step)),
        number(tidy(step))
    )
}

impl Plan {
    /// Opens the scenario's first saved sweep, if it has one.
    pub fn new(bundle: &Bundle, scenario: Name) -> Self {
        let saved = bundle.get::<Scenario>(&scenario).and_then(|scenario| scenario.sweeps.first()).cloned();
        let (saved_as, sweep) = saved.unzip();
        Self { scenario, saved_as, sweep: sweep.unwrap_or_default(), ..Self::default() }
    }

    pub fn metric<'b>(&self, bundle: &'b Bundle) -> Option<&'b Name> {
        let metrics = &bundle.get::<Scenario>(&self.scenario)?.metrics;
        let chosen = self.sweep.metric.as_ref().and_then(|chosen| metrics.names().find(|name| name.matches(chosen)));
        chosen.or(metrics.names().next())
    }

    pub fn reaches(bundle: &Bundle, scenario: &Name, asset: &AssetId) -> bool {
        reached(bundle, [AssetId::new(Kind::Scenario, scenario.clone())]).contains(asset)
    }

    pub fn vary(bundle: &Bundle, knob: &Knob) -> Vary {
        let value = knob.value(bundle).unwrap_or(1.0);
        match &knob.path.0[..] {
            [Segment::Field("parameters"), Segment::Key(name)] => {
                Vary::Parameter { name: name.clone(), values: values_about(name.as_str(), value) }
            }
            _ => Vary::Field {
                asset: knob.asset.clone(),
                field: knob.field(),
                values: values_about(&knob.field(), value),
            },
        }
    }

    pub fn solve_for(&mut self, bundle: &Bundle, knob: Knob) {
        let (low, high) = about(knob.value(bundle).unwrap_or(1.0));
        let range = if low > 0.0 { (low / 2.0, tidy(high * 2.0)) } else { (tidy(low * 2.0), high / 2.0) };
        self.unknown = Some((knob, range));
    }

    /// A target is a question even if nothing is varied.
    pub fn asks_for_a_sweep(&self) -> bool {
        !self.sweep.vary.is_empty() || self.sweep.target.is_some()
    }

    /// `None` while the page still needs something chosen.
    pub fn study(
        &self,
        bundle: &Bundle,
        saved: impl FnOnce() -> Baseline,
        variation: Option<&Variation>,
    ) -> Option<Study> {
        let metric = self.metric(bundle).cloned();
        let method = match self.page {
            Page::Odds => Method::Odds,
            Page::Sweep if metric.is_none() || !self.asks_for_a_sweep() => return None,
            Page::Sweep => Method::Sweep(self.sweep.vary.clone()),
            Page::Breakdown => Method::Breakdown {
                pool: self.pool.clone(),
                variation: variation.filter(|variation| variation.scenario.matches(&self.scenario)).cloned(),
            },
            Page::Compare => Method::Compare(self.pinned.clone().unwrap_or_else(saved)),
            Page::Solve => {
                let (knob, range) = self.unknown.clone()?;
                Method::Solve { metric: metric?, knob, range, goal: self.goal? }
            }
            Page::Sensitivity => Method::Sensitivity { metric: metric? },
        };
        Some(Study { scenario: self.scenario.clone(), runs: self.sweep.runs.max(1), method })
    }
}
