//! Steps and cubic curves as straight lines between more keys, for a file that has no interpolation.

use gasworks_analysis::report::extent;
use gasworks_core::authoring::*;

use crate::curve_sheet::Keys;

/// How far a line may be from a cubic curve, as a share of how far that rises and falls between two keys.
const TOLERANCE: f64 = 0.001;
/// A cubic curve is exact at each whole level, unless its keys span more than this.
const MOST_WHOLE_LEVELS: f64 = 200.0;
const MOST_HALVINGS: u32 = 7;

/// The levels at which lines need keys to follow `curve` from its key at `start` to the next, without those two.
pub fn levels_between(curve: &Curve, keys: &Keys, start: usize) -> Vec<f64> {
    let (from, to) = (keys[start].level, keys[start + 1].level);
    let rise = height(curve, from, to);
    let mut levels = Vec::new();
    match curve.interpolation_after(start) {
        _ if rise == 0.0 => {}
        Interpolation::Linear => {}
        Interpolation::Constant => levels.push(just_before(to).max(from.midpoint(to))),
        Interpolation::Cubic => {
            let is_short = keys[keys.len() - 1].level - keys[0].level <= MOST_WHOLE_LEVELS;
            let whole = (1..=MOST_WHOLE_LEVELS as u32).map(|step| from.floor() + f64::from(step));
            let mut last = from;
            for level in whole.take_while(|level| is_short && *level < to).chain([to]) {
                halve(curve, [last, level], rise * TOLERANCE, MOST_HALVINGS, &mut levels);
                levels.push(level);
                last = level;
            }
        }
    }
    levels.retain(|level| from < *level && *level < to);
    levels
}

/// From its lowest to its highest between two levels. With tangents of its own, a curve can bulge between equal keys.
fn height(curve: &Curve, from: f64, to: f64) -> f64 {
    let inner = (1..16).map(|step| from + (to - from) * f64::from(step) / 16.0);
    let (lowest, highest) = extent(inner.chain([from, to]).map(|level| curve.at(level)));
    highest - lowest
}

/// Unreal's levels are `f32`, and this is still another level there.
fn just_before(level: f64) -> f64 {
    if level.abs() < 1000.0 { (level * 1000.0 - 1.0) / 1000.0 } else { level - level.abs() / 1e6 }
}

fn halve(curve: &Curve, [from, to]: [f64; 2], tolerance: f64, halvings: u32, levels: &mut Vec<f64>) {
    let (start, end) = (curve.at(from), curve.at(to));
    let miss = |share: f64| (curve.at(from + (to - from) * share) - (start + (end - start) * share)).abs();
    // The worst miss may lie between the places that are tried.
    if halvings > 0 && [0.25, 0.5, 0.75].into_iter().any(|share| miss(share) > 0.9 * tolerance) {
        let middle = from.midpoint(to);
        halve(curve, [from, middle], tolerance, halvings - 1, levels);
        levels.push(middle);
        halve(curve, [middle, to], tolerance, halvings - 1, levels);
    }
}
