//! One fight of a scenario in both versions, as curves.

use gasworks_analysis::balance::{Comparison, Trial, compile};
use gasworks_analysis::report::{
    AttributeCurve, Recording, Timeline, extent, padded, rounded, starting_values, thinned,
};
use gasworks_core::authoring::*;
use indexmap::IndexMap;
use plotters::prelude::*;

const SIZE: (u32, u32) = (440, 190);
// `page.css` finds lines by these colours, and gives them those of the reader's theme.
const LINES: [RGBColor; 2] = [RGBColor(0x88, 0x88, 0x88), RGBColor(0x11, 0x55, 0x99)];
const GRID: RGBColor = RGBColor(0x99, 0x99, 0x99);

pub struct Fight {
    pub seed: u64,
    /// The attributes that differ, those that differ most first.
    pub pairs: Vec<CurvePair>,
}

/// An attribute before and after, each with the time at which its run ends.
pub struct CurvePair(pub [(AttributeCurve, f64); 2]);

impl Fight {
    /// On the first seed that turns out differently. `None` unless both versions run.
    pub fn of(bundles: [&Bundle; 2], comparison: &Comparison) -> Option<Self> {
        let [Ok(before), Ok(after)] = &comparison.batches else { return None };
        let runs = before.trials.len().max(after.trials.len());
        let mut trials = before.trials.iter().cycle().zip(after.trials.iter().cycle()).take(runs);
        let differs = |(old, new): (&Trial, &Trial)| old.metrics != new.metrics || old.expectations != new.expectations;
        let seed = after.trials.first()?.seed.wrapping_add(trials.position(differs).unwrap_or(0) as u64);
        let [before, after] = bundles.map(|bundle| curves(bundle, &comparison.scenario, seed));
        let ((mut before, old_end), (after, new_end)) = (before?, after?);
        let pair = |(key, new)| Some(CurvePair([(before.swap_remove(&key)?, old_end), (new, new_end)]));
        let mut pairs: Vec<_> = after.into_iter().filter_map(pair).map(|pair| (pair.distance(), pair)).collect();
        pairs.retain(|(distance, _)| *distance > 0.0);
        pairs.sort_by(|one, other| other.0.total_cmp(&one.0));
        Some(Self { seed, pairs: pairs.into_iter().map(|(_, pair)| pair).collect() })
    }
}

type Curves = IndexMap<(String, String), AttributeCurve>;

/// Of every attribute, since one that is flat here may change in the other version. Also the time of the end.
fn curves(bundle: &Bundle, scenario: &Name, seed: u64) -> Option<(Curves, f64)> {
    let options = RunOptions { seed: Some(seed), max_work: 1_000_000, max_events: 300_000, ..RunOptions::default() };
    let recording = Recording::new(bundle, compile(bundle, scenario).ok()?, options);
    let start = starting_values(&recording, &recording.trace, recording.trace.setup_length);
    let flat = start.into_iter().map(|((actor, attribute), point)| AttributeCurve {
        actor: recording.actor(actor).clone(),
        attribute: recording.names().attribute(attribute).clone(),
        points: vec![point],
    });
    let Timeline { end, curves, .. } = Timeline::whole(&recording);
    let keyed = |curve: AttributeCurve| ((curve.actor.key().to_owned(), curve.attribute.key().to_owned()), curve);
    // The rest of a crowd would take every plot, and a summon's number may be another's in the other version.
    let is_written = |curve: &AttributeCurve| {
        let first = |id| matches!(recording.member(id).origin, MemberOrigin::Scenario { first } if first == id);
        recording.actor_called(&curve.actor).is_some_and(first)
    };
    Some((flat.chain(curves).filter(is_written).map(keyed).collect(), end))
}

impl CurvePair {
    fn range(&self) -> (f64, f64) {
        extent(self.0.iter().flat_map(|(curve, _)| &curve.points).map(|point| point.current))
    }

    /// The sum of the gaps between the two at each change while both run, as a share of their range.
    fn distance(&self) -> f64 {
        let ([(old, old_end), (new, new_end)], (low, high)) = (&self.0, self.range());
        let times = old.points.iter().chain(&new.points).map(|point| point.time);
        let gap = |time| (old.at(time).current - new.at(time).current).abs();
        let gaps: f64 = times.filter(|time| *time <= old_end.min(*new_end)).map(gap).sum();
        if high > low { gaps / (high - low) } else { 0.0 }
    }

    /// It holds numbers only, and none of the project's text.
    pub fn svg(&self) -> Result<String, Box<dyn std::error::Error>> {
        let ((low, high), end) = (padded(self.range()), self.0[0].1.max(self.0[1].1).max(0.001));
        let mut svg = String::new();
        {
            let picture = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
            let mut chart = ChartBuilder::on(&picture)
                .margin(4)
                .margin_right(18)
                .x_label_area_size(22)
                .y_label_area_size(48)
                .build_cartesian_2d(0.0..end, low..high)?;
            chart
                .configure_mesh()
                .max_light_lines(0)
                .bold_line_style(GRID)
                .axis_style(GRID)
                .label_style(("sans-serif", 14))
                .x_labels(7)
                .y_labels(5)
                .x_label_formatter(&|time| format!("{} s", rounded(*time)))
                .y_label_formatter(&|value| rounded(*value))
                .draw()?;
            for ((curve, until), colour) in self.0.iter().zip(LINES) {
                let steps = curve.steps(-f64::MIN_POSITIVE, *until, |point| point.current);
                // A point far off the scale would overflow its pixel position.
                let corners =
                    thinned(&steps, end / f64::from(SIZE.0)).into_iter().map(|[x, y]| (x, y.clamp(low, high)));
                chart.draw_series(LineSeries::new(corners, colour.stroke_width(2)))?;
            }
            picture.present()?;
        }
        Ok(svg)
    }
}
