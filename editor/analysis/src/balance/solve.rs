//! Finds the value that gives a metric its target.

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::{Aim, Batch, BatchFault, Bound, Knob, Progress, Reading, Seeds, Setting, Stopped, Summary};
use super::{known_mean, pared};
use crate::report::tidy;

const SCAN: u32 = 12;
const HALVINGS: u32 = 24;

/// A metric of a scenario, on fixed seeds.
pub struct Gauge<'a> {
    pub(super) bundle: Bundle,
    pub(super) scenario: &'a Name,
    pub(super) metric: &'a Name,
    pub(super) seeds: Seeds,
    pub(super) progress: &'a Progress,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// What was tried first across the range.
    pub scan: Vec<(f64, Reading)>,
    /// The values of those at which a fault failed a run.
    pub failed: Vec<f64>,
    pub verdict: Solved,
    pub faults: Vec<BatchFault>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solved {
    /// With what the metric is then.
    At(f64, Summary),
    /// The metric jumps over the target here. This is the nearer side.
    Jumps(f64, Summary),
    /// Every value that was tried leaves the metric on the same side of the target.
    Nowhere,
    /// The answer would rest on runs that did not finish, had a fault, or gave the metric no value.
    Unknown,
}

/// The metric at one value of the number.
#[derive(Clone, Copy)]
struct Sample {
    value: f64,
    reading: Reading,
    /// Its side of the target, if that is sure.
    aim: Option<Aim>,
}

impl Sample {
    fn exact(&self) -> Option<(f64, Summary)> {
        let summary = self.reading.ok()?;
        (self.aim.is_some() && summary.bound == Bound::Exact).then_some((self.value, summary))
    }

    /// The least by which it misses.
    fn miss(&self, target: f64) -> f64 {
        known_mean(&self.reading).map_or(0.0, |mean| (mean.value - target).abs())
    }
}

impl<'a> Gauge<'a> {
    pub fn new(
        bundle: &Bundle,
        scenario: &'a Name,
        metric: &'a Name,
        seeds: Seeds,
        progress: &'a Progress,
    ) -> Result<Self, Stopped> {
        if bundle.get::<Scenario>(scenario).is_none_or(|scenario| scenario.metrics.find(metric).is_none()) {
            return Err(Stopped::Refused(format!("`{scenario}` has no metric `{metric}`")));
        }
        Ok(Self { bundle: pared(bundle, scenario, []), scenario, metric, seeds, progress })
    }

    pub(super) fn batch(&self, knob: &Knob, value: f64) -> Result<Batch, Stopped> {
        let settings = [Setting::Number(knob.clone(), value)];
        Batch::run_with(&self.bundle, self.scenario, &settings, self.seeds, self.progress)
    }

    fn sample(&self, knob: &Knob, value: f64, target: f64) -> Result<(Sample, Vec<BatchFault>), Stopped> {
        let batch = self.batch(knob, value)?;
        let reading = batch.reading_of(self.metric).expect("`new` has found the metric");
        let aim = if BatchFault::any_fails(&batch.faults) { None } else { Aim::of(&reading, (target, target)) };
        Ok((Sample { value, reading, aim }, batch.faults))
    }

    /// The first crossing from the low end, by the metric's mean, with as few digits as do the job.
    pub fn solve(&self, knob: &Knob, (low, high): (f64, f64), target: f64) -> Result<Solution, Stopped> {
        self.progress.expect(u64::from(SCAN + 1 + HALVINGS + 8) * u64::from(self.seeds.runs));
        let tried = (0..=SCAN).into_par_iter().map(|step| tidy(low + (high - low) * f64::from(step) / f64::from(SCAN)));
        let (scan, mut faults): (Vec<Sample>, Vec<Vec<BatchFault>>) =
            tried.map(|value| self.sample(knob, value, target)).collect::<Result<_, Stopped>>()?;
        let failed = scan.iter().zip(&faults).filter(|(_, found)| BatchFault::any_fails(found));
        let failed = failed.map(|(sample, _)| sample.value).collect();
        let known: Vec<Sample> = scan.iter().filter(|sample| sample.aim.is_some()).copied().collect();
        let hit = known.iter().find(|sample| sample.aim == Some(Aim::Within)).and_then(Sample::exact);
        let verdict = match (hit, known.windows(2).find(|pair| pair[0].aim != pair[1].aim)) {
            (Some((value, summary)), _) => Solved::At(value, summary),
            (None, Some(pair)) => self.narrow(knob, [pair[0], pair[1]], (low, high), target, &mut faults)?,
            (None, None) if known.len() == scan.len() => Solved::Nowhere,
            (None, None) => Solved::Unknown,
        };
        let scan = scan.iter().map(|sample| (sample.value, sample.reading)).collect();
        Ok(Solution { scan, failed, verdict, faults: BatchFault::merged(faults.iter().flatten()) })
    }

    /// Bisects between two samples on either side of the target.
    fn narrow(
        &self,
        knob: &Knob,
        mut ends: [Sample; 2],
        range: (f64, f64),
        target: f64,
        faults: &mut Vec<Vec<BatchFault>>,
    ) -> Result<Solved, Stopped> {
        let mut is_narrowed = true;
        for _ in 0..HALVINGS {
            let (middle, found) = self.sample(knob, ends[0].value.midpoint(ends[1].value), target)?;
            faults.push(found);
            if middle.aim.is_none() {
                is_narrowed = false;
                break;
            }
            ends[usize::from(middle.aim != ends[0].aim)] = middle;
            if middle.aim == Some(Aim::Within) {
                break;
            }
        }
        let nearer = ends[usize::from(ends[1].miss(target) < ends[0].miss(target))];
        let Some(best) = nearer.exact() else { return Ok(Solved::Unknown) };
        let (value, summary) = self.shorten(knob, best, ends[0].value.midpoint(ends[1].value), range, target);
        self.progress.check()?;
        let is_reached = (summary.mean - target).abs() <= summary.ci95.max(1e-3 * target.abs()).max(1e-6);
        Ok(match (is_reached, is_narrowed) {
            (true, _) => Solved::At(value, summary),
            (false, true) => Solved::Jumps(value, summary),
            (false, false) => Solved::Unknown,
        })
    }

    /// Nothing is gained by digits that move the metric less than it is known to.
    fn shorten(
        &self,
        knob: &Knob,
        best: (f64, Summary),
        crossing: f64,
        (low, high): (f64, f64),
        target: f64,
    ) -> (f64, Summary) {
        let miss = |(_, summary): &(f64, Summary)| (summary.mean - target).abs();
        let allowed = miss(&best).max(best.1.ci95 / 4.0).max(1e-4 * target.abs());
        for digits in 1..=7 {
            let half_a_digit = 0.5 * 10_f64.powf(best.0.abs().log10().floor() - digits as f64);
            for value in [best.0, best.0 + (best.0 - crossing).signum() * half_a_digit] {
                let value = format!("{value:.digits$e}").parse().unwrap_or(value);
                if (low.min(high)..=low.max(high)).contains(&value)
                    && let Ok((sample, _)) = self.sample(knob, value, target)
                    && let Some(found) = sample.exact()
                    && miss(&found) <= allowed
                {
                    return found;
                }
            }
        }
        best
    }
}
