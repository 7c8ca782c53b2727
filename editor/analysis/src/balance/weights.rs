//! Stat weights: what one more point of each of a role's attributes is worth, and how that changes with more of it.

use std::sync::Arc;

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::*;
use crate::report::{Point, Recording, number, starting_values, tidy};

/// An attribute under this, unless it is a count, is a fraction such as a chance, and its point is 0.01.
const LARGEST_FRACTION: f64 = 3.0;
/// At most about so many stretches make a curve.
const STRETCHES: f64 = 48.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weighing {
    pub role: Name,
    pub metric: Name,
    /// Of the fight that is weighed, such as a build.
    pub settings: Vec<Setting>,
    /// Where they are not the usual ones.
    pub steps: Map<AttributeName, Number>,
    /// Effects that the role might have, which tell the size of an attribute that it has none of.
    pub items: Vec<EffectName>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weight {
    pub attribute: AttributeName,
    /// Once the role is set up.
    pub now: f64,
    /// 1, or 0.01 for a fraction.
    pub point: f64,
    /// What is added to measure it. One point is often too little to show.
    pub step: f64,
    /// The points that its curve goes through unless others are asked for, as a sweep's values are written.
    pub usual_points: String,
    /// The change in the metric for each point. `None` if it is not known.
    pub worth: Option<Summary>,
    pub judgement: Judgement,
    /// The worth on each seed.
    by_seed: Arc<[f64]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights {
    /// Those that clearly move the metric come first, and the one that is worth most before them all.
    pub rows: Vec<Weight>,
    pub curve: Option<WorthCurve>,
    pub faults: Vec<BatchFault>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WorthCurve {
    pub attribute: AttributeName,
    pub stretches: Vec<Stretch>,
}

/// From so many added points to so many.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub from: f64,
    pub until: f64,
    /// The metric at its start.
    pub reading: Reading,
    pub worth: Option<Summary>,
}

impl Weighing {
    /// Those that it brings into the fight, or looks at.
    pub(super) fn assets(&self) -> Vec<AssetId> {
        effect_ids(&self.items).into_iter().chain(self.settings.iter().flat_map(Setting::assets)).collect()
    }
}

impl WorthCurve {
    /// How many added points it is capped at: all more are worth nothing, as far as the curve goes.
    pub fn cap(&self) -> Option<f64> {
        let is_worthless =
            |stretch: &&Stretch| stretch.worth.is_some_and(|worth| Judgement::of(&worth) == Judgement::Same);
        let flat = self.stretches.iter().rev().take_while(is_worthless).count();
        (2..self.stretches.len()).contains(&flat).then(|| self.stretches[self.stretches.len() - flat].from)
    }
}

impl Weight {
    /// Whether other weights can be given as multiples of it.
    pub fn can_scale(&self) -> bool {
        self.judgement == Judgement::Moved && self.worth.is_some_and(|worth| worth.bound == Bound::Exact)
    }

    /// How many points of `unit` one point of it is worth. The interval is that of a ratio of paired means.
    pub fn scaled_to(&self, unit: &Self) -> Option<Summary> {
        let (own, of_unit) = (self.worth.filter(|worth| worth.bound == Bound::Exact)?.mean, unit.worth?.mean);
        if !unit.can_scale() {
            return None;
        }
        let (ratio, runs) = (own / of_unit, self.by_seed.len().max(unit.by_seed.len()));
        let seeds = self.by_seed.iter().cycle().zip(unit.by_seed.iter().cycle()).take(runs);
        let linear: Vec<f64> = seeds.map(|(own, unit)| ratio + difference(*own, ratio * unit) / of_unit).collect();
        Summary::of(&linear)
    }
}

impl Weights {
    pub fn add(&mut self, weight: Weight) {
        let rank = |it: &Weight| (it.judgement, it.worth.map_or(0.0, |worth| worth.mean.abs()));
        self.rows.insert(self.rows.partition_point(|held| rank(held) >= rank(&weight)), weight);
    }

    /// That of this attribute, or else the first.
    pub fn chosen(&self, attribute: Option<&AttributeName>) -> Option<&Weight> {
        let named = attribute.and_then(|name| self.rows.iter().find(|row| row.attribute.matches(name)));
        named.or(self.rows.first())
    }

    /// The weight to scale to: that of this attribute if it can be, or else the first that can.
    pub fn unit(&self, attribute: Option<&AttributeName>) -> Option<&Weight> {
        self.chosen(attribute).into_iter().chain(&self.rows).find(|row| row.can_scale())
    }
}

/// A role's metric with points added, on fixed seeds.
pub struct Scales<'a> {
    bundle: Bundle,
    scenario: &'a Name,
    weighing: &'a Weighing,
    role: Name,
    metric: usize,
    seeds: Seeds,
    progress: &'a Progress,
}

struct Measured {
    series: Series,
    faults: Vec<BatchFault>,
}

/// An attribute as the role has it once it is set up.
struct Stat {
    attribute: AttributeName,
    value: Point,
    /// Its maximum, if that is a constant.
    most: Option<f64>,
}

impl Stat {
    /// From none of it to past its maximum, or the 1 at which a chance is certain.
    fn usual_points(&self, step: f64) -> String {
        let now = self.value.current;
        let room = self.most.or((step < 1.0 && now < 1.0).then_some(1.0)).map(|cap| (cap - now).max(0.0));
        let until = room.filter(|room| *room < 200.0 * step).map_or(30.0 * step, |room| room * 1.2 + 2.0 * step);
        let from = -self.value.base.clamp(0.0, 16.0 * step);
        let stride = round_step((until - from) / STRETCHES).max(step);
        let [from, until] = [from, until].map(|end| number(tidy(tolerance::ceil(end / stride) * stride)));
        format!("{from}..{until}:{}", number(tidy(stride)))
    }
}

impl<'a> Scales<'a> {
    pub fn new(
        bundle: &Bundle,
        scenario: &'a Name,
        weighing: &'a Weighing,
        seeds: Seeds,
        progress: &'a Progress,
    ) -> Result<Self, Stopped> {
        let own = lookup::scenario(bundle, scenario)?;
        let (role, metric) =
            (lookup::key("role", &weighing.role, &own.actors)?, lookup::metric(own, Some(&weighing.metric))?);
        Ok(Self {
            bundle: pared(bundle, scenario, weighing.assets()),
            scenario,
            weighing,
            role,
            metric,
            seeds,
            progress,
        })
    }

    fn measure(&self, bonus: Option<(&AttributeName, f64)>) -> Result<Measured, Stopped> {
        let bonus = bonus.map(|(attribute, points)| Setting::Bonus(self.role.clone(), attribute.clone(), points));
        let settings = [&self.weighing.settings, bonus.as_slice()].concat();
        let batch = Batch::run_with(&self.bundle, self.scenario, &settings, self.seeds, self.progress)?;
        Ok(Measured { series: batch.series(self.metric), faults: batch.faults })
    }

    fn expect(&self, batches: usize) -> Result<(), Stopped> {
        let runs = batches as u64 * u64::from(self.seeds.runs);
        if runs > MOST_RUNS {
            return Err(Stopped::Refused(format!("{runs} runs are over the limit of 10 million")));
        }
        self.progress.expect(runs);
        Ok(())
    }

    /// Meta attributes hold nothing, and a pool that starts full has its maximum weighed.
    fn stats(&self) -> Result<Vec<Stat>, Stopped> {
        let mut set_up = with_settings(&self.bundle, self.scenario, &self.weighing.settings);
        restage(&mut set_up, self.scenario, |scenario| scenario.duration = Number(0.0));
        let options = RunOptions { seed: self.seeds.first, max_work: self.seeds.max_work, ..RunOptions::default() };
        let recording = Recording::new(&set_up, compile(&set_up, self.scenario)?, options);
        let (role, mut stats) = (recording.actor_called(&self.role), Vec::new());
        for ((actor, id), value) in starting_values(&recording, &recording.trace, recording.trace.setup_length) {
            let name = recording.names().attribute(id);
            let Some((attribute, declared)) = self.bundle.attributes().find(|(held, _)| held.matches(name)) else {
                continue;
            };
            if Some(actor) == role && !declared.meta && !declared.starts_full {
                let most = declared.max.as_ref().and_then(Formula::constant);
                stats.push(Stat { attribute: attribute.clone(), value, most });
            }
        }
        Ok(stats)
    }

    /// A round tenth or so of what the role has, or else of what effects give. It is 1 or more, but for a fraction.
    fn usual_step(&self, Stat { attribute, value, most }: &Stat) -> f64 {
        let now = value.current.abs();
        let modifiers = self.bundle.all::<Effect>().flat_map(|(_, effect)| &effect.modifiers);
        let given = modifiers.filter(|modifier| modifier.op == Op::Add && modifier.attribute.matches(attribute));
        let sizes = given.filter_map(|modifier| modifier.magnitude.constant()).chain(most.map(|most| most / 4.0));
        let (step, is_fraction) = match sizes.map(f64::abs).filter(|size| *size > 0.0).reduce(f64::min) {
            // A small whole number is a count.
            _ if !tolerance::is_zero(now) => (now / 16.0, now < 2.0 || (now < LARGEST_FRACTION && now.fract() != 0.0)),
            Some(size) => (size / 5.0, size < 1.0),
            None => (1.0, false),
        };
        tidy(round_step(if is_fraction { step } else { step.max(1.0) }))
    }

    fn weigh(&self, stat: &Stat, usual_step: f64, usual: &Measured) -> Result<(Weight, Vec<BatchFault>), Stopped> {
        let chosen = self.weighing.steps.find(&stat.attribute).map(|step| step.0).filter(|step| *step != 0.0);
        let (step, point) = (chosen.unwrap_or(usual_step), if usual_step < 1.0 { 0.01 } else { 1.0 });
        let raised = self.measure(Some((&stat.attribute, step)))?;
        let worth = worth(usual, &raised, step / point);
        let weight = Weight {
            attribute: stat.attribute.clone(),
            now: stat.value.current,
            point,
            step,
            usual_points: stat.usual_points(usual_step),
            worth,
            judgement: if worth.is_some() { raised.series.judged_against(&usual.series) } else { Judgement::Unknown },
            by_seed: raised.series.differences(&usual.series).iter().map(|change| change * point / step).collect(),
        };
        Ok((weight, raised.faults))
    }

    /// `report` is told of each as it is done, in no order.
    pub fn weights(&self, report: impl Fn(&Weight) + Sync) -> Result<Weights, Stopped> {
        let stats = self.stats()?;
        self.expect(stats.len() + 1)?;
        let usual = self.measure(None)?;
        if let Err(none @ (NoValue::NotFinite(_) | NoValue::CutShort(_))) = usual.series.reading() {
            return Err(Stopped::Refused(format!("`{}` has no value: {}", self.weighing.metric, none.cause())));
        }
        let weigh = |stat: &Stat| {
            let mut weighed = self.weigh(stat, self.usual_step(stat), &usual)?;
            let Weight { point, judgement, .. } = weighed.0;
            // A 1 may be a multiplier or a count. It is a count if only a whole point does anything.
            if point < 1.0 && judgement == Judgement::Same && stat.value.current.abs() == 1.0 {
                self.progress.expect_more(self.seeds.runs.into());
                weighed = self.weigh(stat, 1.0, &usual)?;
            }
            report(&weighed.0);
            Ok(weighed)
        };
        let weighed: Vec<_> = stats.par_iter().map(weigh).collect::<Result<_, Stopped>>()?;
        let faults = BatchFault::merged(usual.faults.iter().chain(weighed.iter().flat_map(|(_, faults)| faults)));
        let mut weights = Weights { faults, ..Weights::default() };
        for (weight, _) in weighed {
            weights.add(weight);
        }
        Ok(weights)
    }

    /// `points` are those that are added, written as a sweep's values are.
    pub fn curve(&self, weight: &Weight, points: &str) -> Result<(WorthCurve, Vec<BatchFault>), Stopped> {
        let mut points = values(points).map_err(Stopped::Refused)?;
        points.sort_by(f64::total_cmp);
        points.dedup();
        if points.len() < 2 {
            return Err(Stopped::Refused("a curve needs two values or more".into()));
        }
        self.expect(points.len())?;
        let measure = |points: &f64| self.measure(Some((&weight.attribute, *points)));
        let measured: Vec<Measured> = points.par_iter().map(measure).collect::<Result<_, _>>()?;
        let stretch = |place: usize| {
            let (from, until) = (points[place], points[place + 1]);
            let worth = worth(&measured[place], &measured[place + 1], (until - from) / weight.point);
            Stretch { from, until, reading: measured[place].series.reading(), worth }
        };
        let curve =
            WorthCurve { attribute: weight.attribute.clone(), stretches: (0..points.len() - 1).map(stretch).collect() };
        Ok((curve, BatchFault::merged(measured.iter().flat_map(|it| &it.faults))))
    }
}

/// `None` if it would rest on a failed run (K6), or on unfinished ones on both sides (K7).
fn worth(before: &Measured, after: &Measured, points: f64) -> Option<Summary> {
    if BatchFault::any_fails(&before.faults) || BatchFault::any_fails(&after.faults) {
        return None;
    }
    let change = if points < 0.0 { before.series.minus(&after.series) } else { after.series.minus(&before.series) };
    Some(change?.divided_by(points.abs()))
}
