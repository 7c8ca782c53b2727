//! A batch for each value of one or two things that are varied.

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::{Aim, Batch, BatchFault, Knob, MOST_RUNS, Progress, Reading, Seeds, Stopped, Tally};
use crate::report::{number, tidy};

const MOST_VALUES: usize = 10_000;

/// One thing at one value.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Parameter(Name, f64),
    Number(Knob, f64),
    Role(Name, ActorName),
}

impl Setting {
    pub fn name(&self) -> String {
        match self {
            Self::Parameter(name, _) | Self::Role(name, _) => name.to_string(),
            Self::Number(knob, _) => knob.to_string(),
        }
    }

    /// Its name as the window has it.
    pub fn words(&self) -> String {
        if let Self::Number(knob, _) = self { knob.words() } else { self.name() }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Parameter(_, value) | Self::Number(_, value) = self { Some(*value) } else { None }
    }

    pub fn value(&self) -> String {
        match self {
            Self::Parameter(_, value) | Self::Number(_, value) => number(*value),
            Self::Role(_, actor) => actor.to_string(),
        }
    }

    pub fn apply(&self, bundle: &mut Bundle, scenario: &Name) {
        match self {
            Self::Number(knob, value) => knob.turn(bundle, *value),
            Self::Parameter(name, value) => {
                restage(bundle, scenario, |staged| staged.parameters.set(name.clone(), Number(*value)))
            }
            Self::Role(role, actor) => restage(bundle, scenario, |staged| {
                let filled = staged.actors.iter_mut().filter(|(name, _)| name.matches(role));
                filled.for_each(|(_, filled)| filled.parent = Some(actor.clone()));
            }),
        }
    }
}

/// One fight out of a batch or a sweep.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    pub scenario: Name,
    pub seed: u64,
    pub settings: Vec<Setting>,
}

impl Variation {
    pub fn of(&self, bundle: &Bundle) -> Bundle {
        let mut varied = bundle.clone();
        self.settings.iter().for_each(|setting| setting.apply(&mut varied, &self.scenario));
        restage(&mut varied, &self.scenario, |scenario| scenario.seed = self.seed);
        varied
    }

    /// The assets in which it turns a number.
    pub fn assets(&self) -> impl Iterator<Item = &AssetId> {
        self.settings
            .iter()
            .filter_map(|setting| if let Setting::Number(knob, _) = setting { Some(&knob.asset) } else { None })
    }

    pub fn words(&self) -> String {
        run_words(&self.settings, self.seed, Setting::name)
    }
}

/// "hero_level 7, mage Ogre, seed 12".
pub(super) fn run_words(settings: &[Setting], seed: u64, name: fn(&Setting) -> String) -> String {
    let settings = settings.iter().map(|setting| format!("{} {}", name(setting), setting.value()));
    settings.chain([format!("seed {seed}")]).collect::<Vec<_>>().join(", ")
}

fn restage(bundle: &mut Bundle, name: &Name, change: impl FnOnce(&mut Scenario)) {
    if let Some(mut scenario) = bundle.get::<Scenario>(name).cloned() {
        change(&mut scenario);
        bundle.assets.replace(&AssetId::new(Kind::Scenario, name.clone()), scenario.into());
    }
}

/// Reads `a..b`, `a..b:step` or `a,b,c`. A range takes in both its ends, and steps by 1 unless it says otherwise.
pub fn values(text: &str) -> Result<Vec<f64>, String> {
    let read = |word: &str| {
        let value = word.trim().replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite());
        value.ok_or_else(|| format!("`{}` is not a number; write values as 1..18, 0..1:0.25 or 10,20,50", word.trim()))
    };
    let Some((from, rest)) = text.split_once("..") else {
        return text.trim().trim_end_matches(',').split(',').map(read).collect();
    };
    let (until, step) = rest.trim_start_matches('=').split_once(':').unwrap_or((rest.trim_start_matches('='), "1"));
    let (from, until, step) = (read(from)?, read(until)?, read(step)?.abs());
    let steps = ((until - from).abs() / step + 1e-9).floor();
    if step == 0.0 {
        return Err("a step of 0 gets nowhere".into());
    } else if steps >= MOST_VALUES as f64 {
        return Err(format!("`{}` is over the limit of 10,000 values", text.trim()));
    } else if steps == 0.0 && from != until {
        return Err(format!(
            "`{}` has only one value; give a smaller step, such as {from}..{until}:{}",
            text.trim(),
            number((until - from).abs() / 10.0)
        ));
    }
    Ok((0..=steps as u32).map(|index| tidy(from + f64::from(index) * step.copysign(until - from))).collect())
}

/// Each value that one thing takes.
pub fn settings(bundle: &Bundle, scenario: &Scenario, vary: &Vary) -> Result<Vec<Setting>, String> {
    let missing = |noun: &str, name: &Name, known: Vec<&Name>| {
        let near =
            nearest(name.as_str(), known.into_iter().map(Name::as_str)).map(|near| format!("; did you mean `{near}`?"));
        format!("there is no {noun} `{name}`{}", near.unwrap_or_default())
    };
    match vary {
        Vary::Parameter { name, values: text } => {
            let name = scenario
                .parameters
                .names()
                .find(|held| held.matches(name))
                .ok_or_else(|| missing("parameter", name, scenario.parameters.names().collect()))?;
            Ok(values(text)?.into_iter().map(|value| Setting::Parameter(name.clone(), value)).collect())
        }
        Vary::Field { asset, field, values: text } => {
            let knob = Knob::find(bundle, asset, field)?;
            Ok(values(text)?.into_iter().map(|value| Setting::Number(knob.clone(), value)).collect())
        }
        Vary::Role { actors, .. } if actors.is_empty() => Err("choose the actors that fill the role".into()),
        Vary::Role { name, actors } => {
            let role = scenario
                .actors
                .names()
                .find(|held| held.matches(name))
                .ok_or_else(|| missing("role", name, scenario.actors.names().collect()))?;
            let fill = |actor: &ActorName| {
                let found = bundle.names(Kind::Actor).find(|held| held.matches(actor));
                found
                    .map(|actor| Setting::Role(role.clone(), actor.clone().into()))
                    .ok_or_else(|| missing("actor", actor, bundle.names(Kind::Actor).collect()))
            };
            actors.iter().map(fill).collect()
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// None, one or two.
    pub axes: Vec<Vec<Setting>>,
    pub metrics: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub tally: Tally,
    pub faults: Vec<BatchFault>,
    /// For each metric.
    pub readings: Vec<Reading>,
    /// For each metric with a value, the seed of the run nearest its median.
    pub typical_seeds: Vec<Option<u64>>,
}

impl Cell {
    fn of(batch: Batch) -> Self {
        let readings: Vec<Reading> = (0..batch.metrics.len()).map(|metric| batch.reading(metric)).collect();
        let typical = |(metric, reading): (usize, &Reading)| batch.nearest(metric, reading.ok()?.p50);
        let typical_seeds = readings.iter().enumerate().map(typical).collect();
        Self { tally: batch.tally(), faults: batch.faults, readings, typical_seeds }
    }

    /// Whether a fault has failed one of its runs (K6).
    pub fn has_failed(&self) -> bool {
        BatchFault::any_fails(&self.faults)
    }

    /// `None` if that would rest on a run that failed, or on one that did not finish.
    pub fn aim(&self, metric: usize, target: (f64, f64)) -> Option<Aim> {
        if self.has_failed() { None } else { Aim::of(&self.readings[metric], target) }
    }
}

impl Grid {
    pub fn new(bundle: &Bundle, scenario: &Name, vary: &[Vary], seeds: Seeds) -> Result<Self, Stopped> {
        let scenario = bundle
            .get::<Scenario>(scenario)
            .ok_or_else(|| Stopped::Refused(format!("there is no scenario `{scenario}`")))?;
        let axes: Vec<Vec<Setting>> = vary
            .iter()
            .map(|vary| settings(bundle, scenario, vary))
            .collect::<Result<_, _>>()
            .map_err(Stopped::Refused)?;
        let grid = Self { axes, metrics: scenario.metrics.names().cloned().collect() };
        let refusal = match &grid.axes[..] {
            [_, _, _, ..] => "a sweep varies one or two things".to_owned(),
            [one, other] if one[0].name() == other[0].name() => format!("`{}` is varied twice", one[0].name()),
            _ if grid.cells() as u64 * u64::from(seeds.runs) > MOST_RUNS => {
                format!("{} cells of {} runs are over the limit of 10 million runs", grid.cells(), seeds.runs)
            }
            _ => return Ok(grid),
        };
        Err(Stopped::Refused(refusal))
    }

    pub fn cells(&self) -> usize {
        self.axes.iter().map(Vec::len).product()
    }

    /// The last axis changes fastest from one cell to the next.
    pub fn settings(&self, cell: usize) -> Vec<Setting> {
        let stride = |axis: usize| self.axes[axis + 1..].iter().map(Vec::len).product::<usize>();
        self.axes.iter().enumerate().map(|(index, axis)| axis[cell / stride(index) % axis.len()].clone()).collect()
    }

    /// Every cell has the same seeds. `report` is told of each as it is done, in no order.
    pub fn run(
        &self,
        bundle: &Bundle,
        scenario: &Name,
        seeds: Seeds,
        progress: &Progress,
        report: impl Fn(usize, &Cell) + Sync,
    ) -> Result<Vec<Cell>, Stopped> {
        progress.expect(self.cells() as u64 * u64::from(seeds.runs));
        let bundle = pared(bundle, scenario, self.axes.iter().flatten());
        let run = |index: usize| {
            let cell = Cell::of(Batch::run_with(&bundle, scenario, &self.settings(index), seeds, progress)?);
            report(index, &cell);
            Ok(cell)
        };
        (0..self.cells()).into_par_iter().map(run).collect()
    }
}

/// Only what the scenario can reach under these settings, which is quick to copy however large the project is.
pub fn pared<'a>(bundle: &Bundle, scenario: &Name, settings: impl Iterator<Item = &'a Setting>) -> Bundle {
    let roles = settings.filter_map(|setting| {
        if let Setting::Role(_, actor) = setting { Some(AssetId::new(Kind::Actor, actor.0.clone())) } else { None }
    });
    let kept = super::reached(bundle, [AssetId::new(Kind::Scenario, scenario.clone())].into_iter().chain(roles));
    let mut pared = bundle.clone();
    pared
        .assets
        .retain(|id, asset| kept.contains(id) || Tags::of(asset).is_some_and(|file| !file.redirects.is_empty()));
    pared
}
