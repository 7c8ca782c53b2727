//! The spread of a scenario's curves over many seeds.

use std::cmp::Reverse;

use gasworks_core::authoring::*;
use gasworks_project::free_name;

use super::batch::each_run;
use super::{BatchFault, Progress, Seeds, Stopped, compile, percentile};
use crate::report::{AttributeCurve, Recording, Timeline};

/// Where nine runs in ten have an attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub actor: Name,
    pub attribute: Name,
    /// A time, and the 5th and 95th percentiles then. A run that has ended stays at its last value.
    pub points: Vec<[f64; 3]>,
}

/// Of the scenario's own actors, since which others there are may differ from run to run.
/// Health comes first, and then what changes most often.
pub(super) fn leading_curves(recording: &Recording, timeline: Timeline, most: usize) -> Vec<AttributeCurve> {
    let mut curves = timeline.curves;
    let moves = |curve: &AttributeCurve| curve.points.iter().any(|point| point.current != curve.points[0].current);
    curves.retain(|curve| moves(curve) && recording.simulation.scenario().actors.find(&curve.actor).is_some());
    let is_in_crowd = |name: &Name| recording.actor_called(name).is_some_and(|actor| recording.is_in_crowd(actor));
    curves.sort_by_key(|curve| {
        (is_in_crowd(&curve.actor), !recording.is_health(&curve.attribute), Reverse(curve.points.len()))
    });
    curves.truncate(most);
    curves
}

/// For the attributes that change in the first run. A scenario with no randomness has none.
pub fn bands(
    bundle: &Bundle,
    name: &Name,
    seeds: Seeds,
    progress: &Progress,
) -> Result<(Vec<Band>, Vec<BatchFault>), Stopped> {
    const MOST_CURVES: usize = 16;
    const MOST_RUNS: u32 = 200;
    const SAMPLES: u32 = 240;
    let options = RunOptions {
        seed: seeds.first,
        max_work: seeds.max_work.min(1_000_000),
        max_events: 300_000,
        ..RunOptions::default()
    };
    let first = Recording::new(bundle, compile(bundle, name)?, options);
    let curves = leading_curves(&first, Timeline::whole(&first), if first.run.is_random { MOST_CURVES } else { 0 });
    let mut scenario = first.simulation.scenario().clone();
    for curve in &curves {
        let read = format!("{}.{}", quoted(curve.actor.as_str()), quoted(curve.attribute.as_str()));
        let name = free_name("band", |name| scenario.metrics.find(name).is_some());
        scenario.metrics.push((name, read.as_str().into()));
    }
    let simulation = Simulation::new(bundle, name, &scenario).map_err(Stopped::Errors)?;
    let times: Vec<f64> =
        (0..=SAMPLES).map(|sample| scenario.duration.0.max(0.0) * f64::from(sample) / f64::from(SAMPLES)).collect();
    let sampled = |points: &Vec<(Time, Option<f64>)>| -> Vec<f64> {
        let at = |time: &f64| {
            points[..points.partition_point(|point| point.0.seconds() <= *time)]
                .last()
                .and_then(|point| point.1)
                .unwrap_or(0.0)
        };
        times.iter().map(at).collect()
    };
    let seeds = Seeds { runs: seeds.runs.min(MOST_RUNS), ..seeds };
    let read = |run: Run| (run.ending != Ending::Limit).then(|| run.plots.iter().map(sampled).collect::<Vec<_>>());
    let (runs, faults) = each_run(&simulation, seeds, curves.len(), progress, read)?;
    let Some(runs) = runs.into_iter().collect::<Option<Vec<_>>>() else {
        return Err(Stopped::Refused("a run reaches the limit of work, so there is no spread".into()));
    };
    let band = |(index, curve): (usize, AttributeCurve)| {
        let point = |(sample, time): (usize, &f64)| {
            let mut values: Vec<f64> = runs.iter().map(|run| run[index][sample]).collect();
            values.sort_by(f64::total_cmp);
            [*time, percentile(&values, 0.05), percentile(&values, 0.95)]
        };
        Band { actor: curve.actor, attribute: curve.attribute, points: times.iter().enumerate().map(point).collect() }
    };
    Ok((curves.into_iter().enumerate().map(band).collect(), faults))
}
