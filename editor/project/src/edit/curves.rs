//! What becomes of the shapes of a curve's keys when a sheet, which holds only numbers, brings new ones.

use gasworks_core::authoring::*;

/// A tangent more than this many times as steep as the line through its key's neighbours does not follow that line.
const STEEPEST_SHARE: f64 = 10.0;

/// All of a curve that a sheet can hold.
pub fn without_shapes(keys: &[CurveKey]) -> Vec<CurveKey> {
    keys.iter().map(|key| CurveKey::new(key.level, key.value)).collect()
}

/// `table` with only the rows of `numbers`, each in the shape that it had.
pub fn with_new_numbers(table: &CurveTable, numbers: &Map<Name, Vec<CurveKey>>) -> CurveTable {
    let row = |(name, keys): &(Name, Vec<CurveKey>)| {
        (name.clone(), shaped_like(table.curves.find(name).map_or(&[], Vec::as_slice), keys))
    };
    CurveTable { curves: numbers.iter().map(row).collect(), ..table.clone() }
}

/// The levels and values of `new`, with the shapes of `old`. Both ascend.
///
/// Each key runs on as the old curve did at its level. A tangent keeps its proportion to the slope between its key's
/// neighbours: so a row that is scaled or shifted keeps its look, and a tangent that Unreal worked out stays the one
/// that Unreal would work out.
pub fn shaped_like(old: &[CurveKey], new: &[CurveKey]) -> Vec<CurveKey> {
    let mut shaped = without_shapes(new);
    for (index, key) in shaped.iter_mut().enumerate() {
        let place = old.partition_point(|other| other.level <= key.level).saturating_sub(1);
        let Some(before) = old.get(place) else { break };
        key.shape.interpolation = before.shape.interpolation;
        if before.level == key.level {
            let slopes = [slope_around(old, place), slope_around(new, index)];
            key.shape.arrive = before.shape.arrive.and_then(|tangent| following(tangent, slopes));
            key.shape.leave = before.shape.leave.and_then(|tangent| following(tangent, slopes));
        }
    }
    shaped
}

/// Of the line through the keys on both sides, or through the key itself at an end.
fn slope_around(keys: &[CurveKey], index: usize) -> f64 {
    let (from, to) = (&keys[index.saturating_sub(1)], &keys[(index + 1).min(keys.len() - 1)]);
    if from.level == to.level { 0.0 } else { (to.value - from.value) / (to.level - from.level) }
}

/// `None` makes it automatic.
fn following(Number(tangent): Number, [old, new]: [f64; 2]) -> Option<Number> {
    if tangent == 0.0 || (new - old).abs() <= 1e-9 * old.abs() {
        return Some(Number(tangent));
    }
    let scaled = tangent / old * new;
    (tangent.abs() <= STEEPEST_SHARE * old.abs() && scaled.is_finite()).then_some(Number(scaled + 0.0))
}
