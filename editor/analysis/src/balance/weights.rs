//! Stat weights: what one more point of each of a role's attributes is worth, and how that changes with more of it.

use std::sync::Arc;

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::*;
use crate::report::{Recording, number, starting_values, tidy};

/// An attribute whose usual step is no more than this is a fraction, such as a chance, and its point is 0.01.
const FRACTION_STEP: f64 = 0.2;
/// At most about so many stretches make a curve.
const STRETCHES: f64 = 48.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Weighing {
    pub role: Name,
    pub metric: Name,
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

/// The metric, unless a fault failed a run (K6), and the faults.
type Measured = (Series, bool, Vec<BatchFault>);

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
        let items = Setting::Build(role.clone(), weighing.items.clone()).assets();
        Ok(Self { bundle: pared(bundle, scenario, items), scenario, weighing, role, metric, seeds, progress })
    }

    fn measure(&self, bonus: Option<(&AttributeName, f64)>) -> Result<Measured, Stopped> {
        let bonus = bonus.map(|(attribute, points)| Setting::Bonus(self.role.clone(), attribute.clone(), points));
        let batch = Batch::run_with(&self.bundle, self.scenario, bonus.as_slice(), self.seeds, self.progress)?;
        Ok((batch.series(self.metric), BatchFault::any_fails(&batch.faults), batch.faults))
    }

    fn expect(&self, batches: usize) -> Result<(), Stopped> {
        let runs = batches as u64 * u64::from(self.seeds.runs);
        if runs > MOST_RUNS {
            return Err(Stopped::Refused(format!("{runs} runs are over the limit of 10 million")));
        }
        self.progress.expect(runs);
        Ok(())
    }

    /// Not yet weighed. Meta attributes hold nothing, and a pool that starts full has its maximum weighed.
    fn attributes(&self) -> Result<Vec<Weight>, Stopped> {
        let mut set_up = self.bundle.clone();
        restage(&mut set_up, self.scenario, |scenario| scenario.duration = Number(0.0));
        let options = RunOptions { seed: self.seeds.first, max_work: self.seeds.max_work, ..RunOptions::default() };
        let recording = Recording::new(&set_up, compile(&set_up, self.scenario)?, options);
        let (role, mut weights) = (recording.actor_called(&self.role), Vec::new());
        for ((actor, id), value) in starting_values(&recording, &recording.trace, recording.trace.setup_length) {
            let name = recording.names().attribute(id);
            let Some((attribute, declared)) = self.bundle.attributes().find(|(held, _)| held.matches(name)) else {
                continue;
            };
            if Some(actor) != role || declared.meta || declared.starts_full {
                continue;
            }
            let most = declared.max.as_ref().and_then(Formula::constant);
            let (point, usual) = match self.usual_step(attribute, value.current, most) {
                step if step <= FRACTION_STEP => (0.01, step),
                step => (1.0, step.max(1.0)),
            };
            let chosen = self.weighing.steps.find(attribute).map(|step| step.0).filter(|step| *step != 0.0);
            // Far enough to pass its maximum, or the 1 at which a chance is certain.
            let cap = most.or((point < 1.0 && value.current < 1.0).then_some(1.0)).map(|cap| cap - value.current);
            let until = cap.filter(|room| *room < 200.0 * usual).map_or(30.0 * usual, |room| room * 1.2 + 2.0 * usual);
            let from = -value.base.clamp(0.0, 16.0 * usual);
            let stride = round_step((until - from) / STRETCHES).max(usual);
            let [from, until] = [from, until].map(|end| number(tidy(tolerance::ceil(end / stride) * stride)));
            weights.push(Weight {
                attribute: attribute.clone(),
                now: value.current,
                point,
                step: chosen.unwrap_or(usual),
                usual_points: format!("{from}..{until}:{}", number(tidy(stride))),
                worth: None,
                judgement: Judgement::Unknown,
                by_seed: Arc::default(),
            });
        }
        Ok(weights)
    }

    /// A round tenth or so of what the role has, or else of what effects give.
    fn usual_step(&self, attribute: &AttributeName, now: f64, most: Option<f64>) -> f64 {
        if !tolerance::is_zero(now) {
            let step = tidy(round_step(now.abs() / 16.0));
            // A small whole number is a count.
            return if now.abs() >= 2.0 && now.fract() == 0.0 { step.max(1.0) } else { step };
        }
        let modifiers = self.bundle.all::<Effect>().flat_map(|(_, effect)| &effect.modifiers);
        let given = modifiers.filter(|modifier| modifier.op == Op::Add && modifier.attribute.matches(attribute));
        let sizes = given.filter_map(|modifier| modifier.magnitude.constant()).map(f64::abs).filter(|size| *size > 0.0);
        match sizes.chain(most.filter(|most| *most > 0.0).map(|most| most / 4.0)).reduce(f64::min) {
            Some(size) if size < 1.0 => tidy(round_step(size / 5.0)),
            Some(size) => tidy(round_step(size / 5.0)).max(1.0),
            None => 1.0,
        }
    }

    /// `report` is told of each as it is done, in no order.
    pub fn weights(&self, report: impl Fn(&Weight) + Sync) -> Result<Weights, Stopped> {
        let attributes = self.attributes()?;
        self.expect(attributes.len() + 1)?;
        let usual = self.measure(None)?;
        if let Err(none @ (NoValue::NotFinite(_) | NoValue::CutShort(_))) = usual.0.reading() {
            return Err(Stopped::Refused(format!("`{}` has no value: {}", self.weighing.metric, none.cause())));
        }
        let weigh = |mut weight: Weight| {
            let raised = self.measure(Some((&weight.attribute, weight.step)))?;
            let points = weight.step / weight.point;
            weight.worth = worth(&usual, &raised, points);
            weight.judgement =
                if weight.worth.is_some() { raised.0.judged_against(&usual.0) } else { Judgement::Unknown };
            weight.by_seed = raised.0.differences(&usual.0).iter().map(|change| change / points).collect();
            report(&weight);
            Ok((weight, raised.2))
        };
        let weighed: Vec<_> = attributes.into_par_iter().map(weigh).collect::<Result<_, Stopped>>()?;
        let faults = BatchFault::merged(usual.2.iter().chain(weighed.iter().flat_map(|(_, faults)| faults)));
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
            Stretch { from, until, reading: measured[place].0.reading(), worth }
        };
        let curve =
            WorthCurve { attribute: weight.attribute.clone(), stretches: (0..points.len() - 1).map(stretch).collect() };
        Ok((curve, BatchFault::merged(measured.iter().flat_map(|(.., faults)| faults))))
    }
}

/// `None` if it would rest on a failed run (K6), or on unfinished ones on both sides (K7).
fn worth((before, failed, _): &Measured, (after, failed_after, _): &Measured, points: f64) -> Option<Summary> {
    if *failed || *failed_after {
        return None;
    }
    let change = if points < 0.0 { before.minus(after) } else { after.minus(before) };
    Some(change?.divided_by(points.abs()))
}
