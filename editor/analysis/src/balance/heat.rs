//! How a heat map colours the cells of a sweep.

use super::{Aim, Cell};
use crate::report::extent;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heat {
    /// It has no mean or no verdict that can be relied on (K6, K7).
    Unknown,
    /// There is no target.
    Plain,
    Aimed(Aim),
}

pub struct HeatScale {
    metric: usize,
    /// Its lower end first.
    target: Option<(f64, f64)>,
    /// Of the means.
    range: (f64, f64),
}

impl HeatScale {
    pub fn new<'a>(cells: impl Iterator<Item = &'a Cell>, metric: usize, target: Option<(f64, f64)>) -> Self {
        let means = cells.filter_map(|cell| cell.readings[metric].ok()).map(|summary| summary.mean);
        Self { metric, target, range: extent(means) }
    }

    /// With its strength, from 0 to 1.
    pub fn heat(&self, cell: &Cell) -> (Heat, f64) {
        let (mean, (low, high)) = (cell.readings[self.metric].ok().map(|summary| summary.mean), self.range);
        // With no mean and yet a verdict, no run finished, which is as far off as can be.
        let share = |from: f64, until: f64| {
            mean.map_or(1.0, |mean| if until == from { 0.5 } else { (mean - from) / (until - from) })
        };
        match self.target.map(|target| (target, cell.aim(self.metric, target))) {
            Some((_, Some(aim @ Aim::Within))) => (Heat::Aimed(aim), 0.5),
            Some(((least, _), Some(aim @ Aim::Below))) => (Heat::Aimed(aim), share(least, low)),
            Some(((_, most), Some(aim @ Aim::Above))) => (Heat::Aimed(aim), share(most, high)),
            None if mean.is_some() && !cell.has_failed() => (Heat::Plain, share(low, high)),
            _ => (Heat::Unknown, 0.0),
        }
    }
}
