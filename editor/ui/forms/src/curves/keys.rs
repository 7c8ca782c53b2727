//! Edits to a curve table's keys. Each leaves the keys that it touches ascending.

use gasworks_core::authoring::{CurveKey, KeyShape};
use gasworks_exchange::curve_sheet::{Curves, Keys, put_in_order};

pub fn position(keys: &Keys, level: f64) -> Option<usize> {
    keys.iter().position(|key| key.level == level)
}

/// Removes the key at that level.
pub fn take(keys: &mut Keys, level: f64) -> Option<CurveKey> {
    put_in_order(keys);
    Some(keys.remove(position(keys, level)?))
}

/// Replaces any key at its level.
pub fn put(keys: &mut Keys, key: CurveKey) {
    keys.insert(0, key);
    put_in_order(keys);
}

/// A key that is there keeps its shape, and a new one runs on as the curve did there. `None` clears the key.
pub fn set(keys: &mut Keys, level: f64, value: Option<f64>) {
    let old = take(keys, level);
    let Some(value) = value else { return };
    let before = keys.iter().rfind(|key| key.level < level).or(keys.first());
    let interpolation = before.and_then(|key| key.shape.interpolation);
    let shape = old.map_or(KeyShape { interpolation, ..KeyShape::default() }, |old| old.shape);
    put(keys, CurveKey { level, value, shape });
}

/// With nowhere to go, the level's keys are removed.
pub fn move_level(curves: &mut Curves, from: f64, to: Option<f64>) {
    for (_, keys) in curves.iter_mut().filter(|(_, keys)| position(keys, from).is_some()) {
        if let Some((key, level)) = take(keys, from).zip(to) {
            put(keys, CurveKey { level, ..key });
        }
    }
}

/// Goes on by the last gap where the gaps are even, and otherwise by one.
pub fn next_level(levels: &[f64]) -> f64 {
    let next = match levels {
        [] => 1.0,
        [.., first, second, last] if ((last - second) / (second - first) - 1.0).abs() < 0.3 => last + (last - second),
        [.., last] => last + 1.0,
    };
    if next.is_finite() { Step::Power(-9).round(next) } else { 0.0 }
}

/// What a dragged number is rounded to.
#[derive(Clone, Copy)]
pub enum Step {
    Whole,
    /// Of ten.
    Power(i32),
}

impl Step {
    /// About as fine as the pointer can aim, where one point of the screen is worth this much.
    pub fn for_scale(per_point: f64) -> Self {
        Self::Power(per_point.abs().log10().round().clamp(-300.0, 300.0) as i32)
    }

    /// A table from 0 to 1 is of fractions, although its two levels are whole.
    pub fn for_levels(levels: &[f64], per_point: f64) -> Self {
        let are_whole = levels.iter().all(|level| level.fract() == 0.0) && levels != [0.0, 1.0];
        if are_whole { Self::Whole } else { Self::for_scale(3.0 * per_point) }
    }

    fn power(self) -> i32 {
        match self {
            Self::Whole => 0,
            Self::Power(power) => power,
        }
    }

    /// By way of its digits, since three times 0.1 is not 0.3.
    pub fn round(self, value: f64) -> f64 {
        let steps = (value / 10_f64.powi(self.power())).round() + 0.0;
        format!("{steps}e{}", self.power()).parse().ok().filter(|value: &f64| value.is_finite()).unwrap_or(value)
    }

    /// The step nearest to `wanted` that lies strictly between two levels, if there is one.
    pub fn between(self, wanted: f64, (low, high): (f64, f64)) -> Option<f64> {
        let (nearest, size) = (self.round(wanted.max(low).min(high)), 10_f64.powi(self.power()));
        [nearest, self.round(nearest + size), self.round(nearest - size)]
            .into_iter()
            .find(|level| low < *level && *level < high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dragged_number_has_no_stray_digits() {
        assert_eq!(Step::for_scale(0.08).round(0.29), 0.3);
        assert_eq!(Step::for_scale(12.0).round(1234.5), 1230.0);
    }

    #[test]
    fn a_level_stays_between_its_neighbours() {
        assert_eq!(Step::Whole.between(99.0, (1.0, 20.0)), Some(19.0));
        assert_eq!(Step::Whole.between(-5.0, (1.0, f64::INFINITY)), Some(2.0));
        assert_eq!(Step::Whole.between(1.5, (1.0, 2.0)), None);
    }

    #[test]
    fn a_new_level_follows_the_others() {
        assert_eq!(
            [&[][..], &[1.0, 20.0], &[1.0, 10.0, 20.0], &[0.1, 0.2, 0.3]].map(next_level),
            [1.0, 21.0, 30.0, 0.4]
        );
    }
}
