//! One metric, seed by seed, and its difference from another on the same seeds.

use gasworks_core::authoring::tolerance;

use super::{Bound, Judgement, NoValue, Reading, Summary};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// NaN where a run gave no value. With no randomness there is one, which stands for every seed.
    pub(super) values: Vec<f64>,
    /// The places of the values that are only known to be more (K7), in order.
    pub(super) censored: Vec<usize>,
    /// How many runs reached the limit of work.
    pub(super) cut_short: usize,
    pub(super) is_random: bool,
}

/// How many seeds they all have.
pub(super) fn shared_seeds<const N: usize>(all: [&Series; N]) -> usize {
    all.iter().map(|series| series.values.len()).filter(|runs| *runs > 1).min().unwrap_or(1)
}

impl Series {
    /// With the runs of the seeds that follow its own.
    pub(super) fn extend(&mut self, later: Self) {
        self.censored.extend(later.censored.iter().map(|place| place + self.values.len()));
        self.values.extend(later.values);
        self.cut_short += later.cut_short;
        self.is_random |= later.is_random;
    }

    /// It is one roll of the dice, which has no interval to judge by.
    pub(super) fn is_one_roll(&self) -> bool {
        self.is_random && self.values.len() == 1
    }

    /// Whether it differs from another by more than chance.
    pub(super) fn judged_against(&self, before: &Self) -> Judgement {
        match self.minus(before).as_ref().map_or(Judgement::Unknown, Judgement::of) {
            Judgement::Moved if self.is_one_roll() || before.is_one_roll() => Judgement::Noise,
            judgement => judgement,
        }
    }

    /// Of the run on the seed that is so many after the first.
    pub(super) fn at(&self, place: usize) -> f64 {
        self.values[place % self.values.len()]
    }

    pub(super) fn is_censored_within(&self, runs: usize) -> bool {
        self.censored.first().is_some_and(|place| *place < runs)
    }

    /// Every run counts, since figures of only some would be those of the lucky ones.
    pub fn reading(&self) -> Reading {
        if self.cut_short > 0 {
            return Err(NoValue::CutShort(self.cut_short));
        }
        let lacking = self.values.iter().filter(|value| value.is_nan()).count();
        let (0, Some(summary)) = (lacking, Summary::of(&self.values)) else { return Err(NoValue::NotFinite(lacking)) };
        match self.values.len() - self.censored.len() {
            0 => Err(NoValue::Unfinished(summary.mean)),
            _ if self.censored.is_empty() => Ok(summary),
            // The runs that did not finish all lasted the whole duration, so theirs are the highest values.
            exact => Ok(Summary { bound: Bound::AtLeast, exact, ..summary }),
        }
    }

    /// The place of the run whose value is nearest to `value`.
    pub(super) fn nearest(&self, value: f64) -> Option<usize> {
        let distance = |place: &usize| (self.values[*place] - value).abs();
        let known = (0..self.values.len()).filter(|place| !self.values[*place].is_nan());
        known.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// On the seeds that both have, as they were read.
    pub(super) fn differences(&self, before: &Self) -> Vec<f64> {
        (0..shared_seeds([self, before])).map(|place| difference(self.at(place), before.at(place))).collect()
    }

    /// `None` if a run has no value, or if there are unfinished times on both sides, which could make the difference
    /// anything (K7).
    pub fn minus(&self, before: &Self) -> Option<Summary> {
        let differences = self.differences(before);
        if differences.iter().any(|difference| difference.is_nan()) {
            return None;
        }
        let summary = Summary::of(&differences)?;
        match [self, before].map(|side| side.is_censored_within(differences.len())) {
            [false, false] => Some(summary),
            [true, false] => Some(Summary { bound: Bound::AtLeast, exact: 0, ..summary }),
            [false, true] => Some(Summary { bound: Bound::AtMost, exact: 0, ..summary }),
            [true, true] => None,
        }
    }
}

/// Exactly 0 for numbers that are equal (K1).
pub(super) fn difference(after: f64, before: f64) -> f64 {
    if tolerance::equal(after, before) { 0.0 } else { after - before }
}
