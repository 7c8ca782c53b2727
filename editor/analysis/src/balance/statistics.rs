//! What a list of numbers comes to.

use crate::report::{number, rounded, tidy};

/// How a figure stands to the true one. It is not exact if a run that did not finish went into it (K7).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

impl Bound {
    /// To stand before the figure.
    pub fn words(self) -> &'static str {
        match self {
            Self::Exact => "",
            Self::AtLeast => "at least ",
            Self::AtMost => "at most ",
        }
    }

    /// The same, for a narrow column.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Exact => "",
            Self::AtLeast => "≥",
            Self::AtMost => "≤",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub value: f64,
    pub bound: Bound,
}

impl std::fmt::Display for Figure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}{}", self.bound.words(), rounded(self.value))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub count: usize,
    pub mean: f64,
    /// Half the width of the mean's 95% interval. It is 0 for one value.
    pub ci95: f64,
    pub min: f64,
    pub p5: f64,
    pub p50: f64,
    pub p95: f64,
    pub max: f64,
    /// Of the mean, and of each other figure that reads more than the `exact` lowest values.
    pub bound: Bound,
    pub exact: usize,
}

impl Summary {
    pub const ZERO: Self = Self {
        count: 1,
        mean: 0.0,
        ci95: 0.0,
        min: 0.0,
        p5: 0.0,
        p50: 0.0,
        p95: 0.0,
        max: 0.0,
        bound: Bound::Exact,
        exact: 1,
    };

    /// `None` for no values.
    pub fn of(values: &[f64]) -> Option<Self> {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let (min, max, count) = (*sorted.first()?, *sorted.last()?, sorted.len() as f64);
        // From the first value, so that equal values give that very value and no spread.
        let mean = min + values.iter().map(|value| (value - min) / count).sum::<f64>();
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let ci95 = if min == max { 0.0 } else { student(sorted.len() - 1) * (squares / (count - 1.0) / count).sqrt() };
        let [p5, p50, p95] = [0.05, 0.5, 0.95].map(|share| percentile(&sorted, share));
        Some(Self { count: sorted.len(), mean, ci95, min, p5, p50, p95, max, bound: Bound::Exact, exact: sorted.len() })
    }

    /// By a number above 0.
    #[must_use]
    pub fn divided_by(self, divisor: f64) -> Self {
        let Self { mean, ci95, min, p5, p50, p95, max, .. } = self;
        let [mean, ci95, min, p5, p50, p95, max] = [mean, ci95, min, p5, p50, p95, max].map(|figure| figure / divisor);
        Self { mean, ci95, min, p5, p50, p95, max, ..self }
    }

    /// The lowest value, the 5th, 50th and 95th percentiles, and the highest.
    pub fn spread(&self) -> [Figure; 5] {
        [(self.min, 0.0), (self.p5, 0.05), (self.p50, 0.5), (self.p95, 0.95), (self.max, 1.0)].map(|(value, share)| {
            let is_exact = (rank(self.count, share).ceil() as usize) < self.exact;
            Figure { value, bound: if is_exact { Bound::Exact } else { self.bound } }
        })
    }

    /// As it is displayed, but with only the digits that matter even where it has no interval.
    pub fn short(&self) -> String {
        if self.ci95 < 1e-6 { Figure { value: self.mean, bound: self.bound }.to_string() } else { self.to_string() }
    }

    /// Those that its interval leaves a meaning, if it has one.
    fn decimals(&self) -> Option<usize> {
        (self.ci95 >= 1e-6 && self.mean.abs() < 1e9).then(|| (1.0 - self.ci95.log10().floor()).max(0.0) as usize)
    }

    /// Another change of the same runs, with a sign and as many decimals as its own mean.
    pub fn signed_alike(&self, change: f64) -> String {
        match self.decimals() {
            Some(decimals) => format!("{change:+.decimals$}"),
            None => format!("{}{}", if change > 0.0 { "+" } else { "" }, number(change)),
        }
    }

    /// "+1.5 ± 0.2": of a list of differences.
    pub fn signed(&self) -> String {
        let sign = if self.mean > 0.0 { "+" } else { "" };
        let figure = format!("{sign}{}", Self { bound: Bound::Exact, ..*self });
        match self.bound {
            Bound::Exact | Bound::AtLeast => format!("{}{figure}", self.bound.words()),
            // "At most -5" would read as a fall of no more than 5.
            Bound::AtMost => format!("{figure} or lower"),
        }
    }
}

/// "31.4 ± 0.6": the mean, to the digits that its interval leaves a meaning.
impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.bound.words())?;
        let Some(decimals) = self.decimals() else { return f.write_str(&number(self.mean)) };
        // Or a small fall would read as -0.
        let mean = if self.mean.abs() < 0.5 / 10_f64.powi(decimals as i32) { 0.0 } else { self.mean };
        write!(f, "{mean:.decimals$} ± {:.decimals$}", self.ci95)
    }
}

fn rank(count: usize, share: f64) -> f64 {
    share * (count - 1) as f64
}

/// Between the two nearest ranks, as a spreadsheet's PERCENTILE is.
pub fn percentile(sorted: &[f64], share: f64) -> f64 {
    let rank = rank(sorted.len(), share);
    let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least this.
pub fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|multiple| multiple * decade).find(|step| *step >= least).unwrap_or(10.0 * decade)
}

/// Those of `step` within a range, as the marks of an axis.
pub fn multiples(step: f64, (low, high): (f64, f64)) -> impl Iterator<Item = f64> {
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |mark| tidy(mark as f64 * step))
}

/// The 97.5th percentile of Student's t. From five degrees on, the series is right to three decimals.
fn student(degrees: usize) -> f64 {
    const FEW: [f64; 5] = [f64::INFINITY, 12.706_205, 4.302_653, 3.182_446, 2.776_445];
    let series = [1.959_964, 2.372_272, 2.822_500, 2.555_850, 1.589_534];
    FEW.get(degrees).copied().unwrap_or_else(|| series.iter().rev().fold(0.0, |sum, term| sum / degrees as f64 + term))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    pub start: f64,
    pub width: f64,
    pub counts: Vec<usize>,
}

impl Histogram {
    /// Bins of a round width, and about as many as the square root of the count.
    pub fn of(values: &[f64]) -> Option<Self> {
        let (low, high) = values
            .iter()
            .map(|value| (*value, *value))
            .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))?;
        let least = (high - low) / (values.len() as f64).sqrt().clamp(4.0, 40.0) / 1.5;
        if !least.is_normal() || least < high.abs() * 1e-12 {
            return Some(Self { start: low, width: 0.0, counts: vec![values.len()] });
        }
        let width = round_step(least);
        let mut histogram = Self { start: (low / width + 1e-9).floor() * width, width, counts: Vec::new() };
        histogram.counts = vec![0; histogram.bin(high) + 1];
        for bin in values.iter().map(|value| histogram.bin(*value)).collect::<Vec<_>>() {
            histogram.counts[bin] += 1;
        }
        Some(histogram)
    }

    pub fn bin(&self, value: f64) -> usize {
        if self.width == 0.0 { 0 } else { ((value - self.start) / self.width + 1e-9) as usize }
    }
}
