//! What the Balance panel is asked.

use gasworks_analysis::balance::{
    Baseline, Knob, Method, Seeds, Setting, Study, Variation, Weighing, effects_of, reached, round_step,
};
use gasworks_analysis::report::{number, tidy};
use gasworks_core::authoring::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Page {
    #[default]
    Odds,
    Sweep,
    Builds,
    Matchups,
    Weights,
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
            Self::Sweep => ("Sweep", "How does a metric follow up to three things?"),
            Self::Builds => ("Builds", "Which items or talents serve an actor best?"),
            Self::Matchups => ("Matchups", "Who beats whom?"),
            Self::Weights => ("Stat weights", "What is a point of each attribute worth?"),
            Self::Breakdown => ("Breakdown", "Who does what, and what kills them?"),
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
    /// Its runs and its metric hold for every page but those of searches and matchups, which have their own.
    pub sweep: Sweep,
    /// The name that the sweep was last saved or opened under.
    pub saved_as: Option<Name>,
    /// Of the scenario's. `None` is the first.
    pub search: Option<Name>,
    pub matchup: Option<Name>,
    pub weights: WeightsPlan,
    pub pool: Option<Name>,
    /// The breakdown is of the fight on the timeline.
    pub is_one_fight: bool,
    /// `None` is the saved project.
    pub pinned: Option<Baseline>,
    pub unknown: Option<(Knob, (f64, f64))>,
    /// Nothing is solved until there is one.
    pub goal: Option<f64>,
}

/// What is `None` has its usual choice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeightsPlan {
    pub role: Option<Name>,
    pub steps: Map<AttributeName, Number>,
    /// What the weights are scaled to.
    pub unit: Option<AttributeName>,
    /// Whose curve is shown, and the points that are added to it.
    pub attribute: Option<AttributeName>,
    pub points: Option<String>,
}

impl WeightsPlan {
    pub fn choose(&mut self, attribute: AttributeName) {
        if self.attribute.as_ref() != Some(&attribute) {
            (self.attribute, self.points) = (Some(attribute), None);
        }
    }
}

/// Stat weights are of the fight that was picked, but for the points that a click on their own curve adds.
pub fn weighed_settings(fight: Option<&Variation>) -> Vec<Setting> {
    let settings = fight.into_iter().flat_map(|fight| &fight.settings);
    settings.filter(|setting| !matches!(setting, Setting::Bonus(..))).cloned().collect()
}

/// The entry of that name, or else the first.
pub fn chosen_among<'m, V>(map: &'m Map<Name, V>, name: Option<&Name>) -> Option<&'m (Name, V)> {
    map.get(name.and_then(|name| map.position(name)).unwrap_or(0))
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
        chosen_among(metrics, self.sweep.metric.as_ref()).map(|(name, _)| name)
    }

    pub fn search<'s>(&self, scenario: &'s Scenario) -> Option<&'s (Name, Search)> {
        chosen_among(&scenario.searches, self.search.as_ref())
    }

    pub fn matchup<'s>(&self, scenario: &'s Scenario) -> Option<&'s (Name, Matchup)> {
        chosen_among(&scenario.matchups, self.matchup.as_ref())
    }

    /// Unless one is chosen, that of a search, or else the first.
    pub fn weighed_role<'s>(&self, scenario: &'s Scenario) -> Option<&'s Name> {
        let searched = self.search(scenario).map(|(_, search)| &search.role);
        chosen_among(&scenario.actors, self.weights.role.as_ref().or(searched)).map(|(name, _)| name)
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
        let (scenario, metric) = (bundle.get::<Scenario>(&self.scenario)?, self.metric(bundle).cloned());
        let mut seeds = Seeds::new(self.sweep.runs);
        let fight = variation.filter(|variation| variation.scenario.matches(&self.scenario));
        let method = match self.page {
            Page::Odds => Method::Odds,
            Page::Sweep if metric.is_none() || !self.asks_for_a_sweep() => return None,
            Page::Sweep => Method::Sweep(self.sweep.vary.clone()),
            Page::Builds => {
                let (_, search) = self.search(scenario).filter(|(_, search)| !effects_of(search).is_empty())?;
                seeds.runs = search.runs;
                Method::Builds(search.clone())
            }
            Page::Matchups => {
                let (_, matchup) = self.matchup(scenario)?;
                seeds.runs = matchup.runs;
                Method::Matchups(matchup.clone())
            }
            Page::Weights => {
                let WeightsPlan { steps, attribute, points, .. } = self.weights.clone();
                let offered = scenario.searches.iter().flat_map(|(_, search)| effects_of(search));
                let weighing = Weighing {
                    role: self.weighed_role(scenario)?.clone(),
                    metric: metric?,
                    settings: weighed_settings(fight),
                    steps,
                    items: offered.collect(),
                };
                Method::Worth { weighing, attribute, points }
            }
            Page::Breakdown => {
                if self.is_one_fight {
                    (seeds.first, seeds.runs) = (fight.map(|fight| fight.seed), 1);
                }
                Method::Breakdown {
                    pool: self.pool.clone(),
                    settings: fight.map(|it| it.settings.clone()).unwrap_or_default(),
                }
            }
            Page::Compare => Method::Compare(self.pinned.clone().unwrap_or_else(saved)),
            Page::Solve => {
                let (knob, range) = self.unknown.clone()?;
                Method::Solve { metric: metric?, knob, range, goal: self.goal? }
            }
            Page::Sensitivity => Method::Sensitivity { metric: metric? },
        };
        Some(Study { scenario: self.scenario.clone(), seeds: Seeds { runs: seeds.runs.max(1), ..seeds }, method })
    }
}
