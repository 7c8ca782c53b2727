//! Finds the value that gives a metric its target, and the numbers that move a metric most.

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::{Batch, Knob, Progress, Seeds, Stopped, Summary, knobs, paired, pared, tidy};

const SCAN: u32 = 12;
const HALVINGS: u32 = 24;
/// How far each number is moved either way, as a share of itself.
pub const NUDGE: f64 = 0.1;

/// A metric of a scenario, on fixed seeds.
pub struct Gauge<'a> {
    bundle: Bundle,
    scenario: &'a Name,
    metric: &'a Name,
    seeds: Seeds,
    progress: &'a Progress,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// What was tried first across the range. `None` where no run finished.
    pub scan: Vec<(f64, Option<Summary>)>,
    pub verdict: Solved,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solved {
    /// With what the metric is then.
    At(f64, Summary),
    /// The metric jumps over the target here. This is the nearer side.
    Jumps(f64, Summary),
    Nowhere,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Influence {
    pub knob: Knob,
    pub value: f64,
    /// The change in the metric when the number is lowered and raised, seed by seed.
    pub changes: [Option<Summary>; 2],
}

impl Influence {
    pub fn size(&self) -> f64 {
        self.changes.iter().flatten().map(|change| change.mean.abs()).sum()
    }

    pub fn is_noise(&self) -> bool {
        self.changes.iter().flatten().all(Summary::is_noise)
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
        Ok(Self { bundle: pared(bundle, scenario, [].iter()), scenario, metric, seeds, progress })
    }

    fn batch(&self, knob: &Knob, value: f64) -> Result<Batch, Stopped> {
        let mut turned = self.bundle.clone();
        knob.turn(&mut turned, value);
        Batch::run(&turned, self.scenario, self.seeds, self.progress)
    }

    fn read(&self, knob: &Knob, value: f64) -> Result<Option<Summary>, Stopped> {
        self.batch(knob, value).map(|batch| batch.summary(batch.metric(self.metric)?))
    }

    /// The first crossing from the low end, by the metric's mean, with as few digits as do the job.
    pub fn solve(&self, knob: &Knob, (low, high): (f64, f64), target: f64) -> Result<Solution, Stopped> {
        self.progress.expect(u64::from(SCAN + 1 + HALVINGS + 8) * u64::from(self.seeds.runs));
        let tried = (0..=SCAN).into_par_iter().map(|step| tidy(low + (high - low) * f64::from(step) / f64::from(SCAN)));
        let scan: Vec<(f64, Option<Summary>)> =
            tried.map(|value| Ok((value, self.read(knob, value)?))).collect::<Result<_, Stopped>>()?;
        let known: Vec<(f64, Summary)> =
            scan.iter().filter_map(|(value, summary)| Some((*value, (*summary)?))).collect();
        let miss = |(_, summary): &(f64, Summary)| summary.mean - target;
        let is_exact = |tried: &&(f64, Summary)| miss(tried).abs() <= 1e-9 * target.abs().max(1.0);
        let crossing = known.windows(2).find(|pair| (miss(&pair[0]) < 0.0) != (miss(&pair[1]) < 0.0));
        let (mut below, mut above) = match (known.iter().find(is_exact), crossing) {
            (Some(&(value, summary)), _) => return Ok(Solution { scan, verdict: Solved::At(value, summary) }),
            (None, Some(pair)) => (pair[0], pair[1]),
            (None, None) => return Ok(Solution { scan, verdict: Solved::Nowhere }),
        };
        for _ in 0..HALVINGS {
            let value = below.0.midpoint(above.0);
            let Some(middle) = self.read(knob, value)?.map(|summary| (value, summary)) else { break };
            *if (miss(&middle) < 0.0) == (miss(&below) < 0.0) { &mut below } else { &mut above } = middle;
            if is_exact(&&middle) {
                break;
            }
        }
        let mut best = if miss(&below).abs() <= miss(&above).abs() { below } else { above };
        // Nothing is gained by digits that move the metric less than it is known to.
        let allowed = miss(&best).abs().max(best.1.ci95 / 4.0).max(1e-4 * target.abs());
        for digits in 1..=7 {
            let rounded = |value: f64| format!("{value:.digits$e}").parse().unwrap_or(value);
            let away = best.0
                + (best.0 - below.0.midpoint(above.0)).signum()
                    * 0.5
                    * 10_f64.powf(best.0.abs().log10().floor() - digits as f64);
            let mut candidates = [rounded(best.0), rounded(away)]
                .into_iter()
                .filter(|value| value.is_finite() && (low.min(high)..=low.max(high)).contains(value));
            let found = candidates.find_map(|value| {
                Some((value, self.read(knob, value).ok()??)).filter(|tried| miss(tried).abs() <= allowed)
            });
            if let Some(found) = found {
                best = found;
                break;
            }
        }
        self.progress.check()?;
        let is_reached = miss(&best).abs() <= best.1.ci95.max(1e-3 * target.abs()).max(1e-6);
        Ok(Solution {
            scan,
            verdict: if is_reached { Solved::At(best.0, best.1) } else { Solved::Jumps(best.0, best.1) },
        })
    }

    /// The numbers worth nudging: those that are written, are not 0, and are not the scenario's own bookkeeping.
    fn candidates(&self) -> Vec<(Knob, f64)> {
        let mut candidates = Vec::new();
        for (id, asset) in &self.bundle.assets {
            let all = knobs(&self.bundle, id);
            let has_literals =
                |knob: &Knob| all.iter().any(|(other, _)| other.path == knob.path && other.part == Some(1));
            let is_tuned = |(knob, value): &&(Knob, f64)| {
                let has =
                    |fields: &[&'static str]| fields.iter().any(|field| knob.path.0.contains(&Segment::Field(field)));
                let is_count = has(&["stacks", "charges", "level", "rate"]) && *value == 1.0;
                let is_factor =
                    knob.part == Some(0) && (has_literals(knob) || has(&["steps", "when", "condition", "min", "max"]));
                let is_inherited = match asset {
                    Asset::Effect(own) => EffectField::ALL
                        .iter()
                        .any(|field| knob.path.0[0] == Segment::Field(field.key()) && !own.writes(*field)),
                    Asset::Actor(own) => {
                        matches!(&knob.path.0[..], [_, Segment::Key(name)] if own.attributes.find(name).is_none())
                    }
                    _ => false,
                };
                let is_bookkeeping = has(&["expect", "metrics", "stop_when", "think", "radius", "position", "cues"])
                    || (id.kind == Kind::Scenario && has(&["duration"]));
                *value != 0.0 && !(is_count || is_factor || is_inherited || is_bookkeeping)
            };
            candidates.extend(all.iter().filter(is_tuned).cloned());
        }
        candidates
    }

    /// Most first, without those that change nothing. `report` is told of each as it is found.
    pub fn influences(&self, report: impl Fn(&Influence) + Sync) -> Result<Vec<Influence>, Stopped> {
        let candidates = self.candidates();
        self.progress.expect((1 + 2 * candidates.len() as u64) * u64::from(self.seeds.runs));
        let usual = Batch::run(&self.bundle, self.scenario, self.seeds, self.progress)?;
        let try_one = |(knob, value): (Knob, f64)| {
            // A nudge can make an asset invalid, such as a window that ends before it starts.
            let changes = [1.0 - NUDGE, 1.0 + NUDGE]
                .map(|factor| paired(&usual, &self.batch(&knob, tidy(value * factor)).ok()?, self.metric));
            let influence = Some(Influence { knob, value, changes }).filter(|influence| influence.size() > 0.0);
            self.progress.check().map(|()| influence.inspect(&report))
        };
        let found: Vec<Option<Influence>> = candidates.into_par_iter().map(try_one).collect::<Result<_, _>>()?;
        let mut found: Vec<Influence> = found.into_iter().flatten().collect();
        rank(&mut found);
        Ok(found)
    }
}

pub fn rank(influences: &mut [Influence]) {
    influences.sort_by(|one, other| one.is_noise().cmp(&other.is_noise()).then(other.size().total_cmp(&one.size())));
}
