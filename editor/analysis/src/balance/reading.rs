//! What a metric comes to in a batch, and the verdicts that can rest on that (K6, K7).

use std::fmt;

use gasworks_core::authoring::tolerance::less;

use super::{Bound, Figure, Summary};
use crate::report::counted;

pub type Reading = Result<Summary, NoValue>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoValue {
    /// It is a time, of which all that is known is that it is more than this.
    Unfinished(f64),
    /// In so many runs.
    NotFinite(usize),
    /// So many runs reached the limit of work.
    CutShort(usize),
}

impl NoValue {
    pub fn cause(self) -> String {
        match self {
            Self::Unfinished(_) => "no run finished".into(),
            Self::NotFinite(runs) => format!("it is no finite number in {}", counted(runs, "run")),
            Self::CutShort(runs) => format!("{} reached the limit of work", counted(runs, "run")),
        }
    }
}

impl fmt::Display for NoValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if let Self::Unfinished(_) = self { "did not finish" } else { "no value" })
    }
}

/// The mean, or the least that it can be where no run finished.
pub fn known_mean(reading: &Reading) -> Option<Figure> {
    match *reading {
        Ok(summary) => Some(Figure { value: summary.mean, bound: summary.bound }),
        Err(NoValue::Unfinished(value)) => Some(Figure { value, bound: Bound::AtLeast }),
        Err(NoValue::NotFinite(_) | NoValue::CutShort(_)) => None,
    }
}

/// The mean, or that there is none.
pub fn reading_words(reading: &Reading) -> String {
    match reading {
        Ok(summary) => summary.to_string(),
        Err(none) => none.to_string(),
    }
}

/// Where a metric's mean stands to a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Aim {
    Below,
    Within,
    Above,
}

impl Aim {
    /// To follow one that gives the target.
    pub fn sentence(aim: Option<Self>) -> String {
        aim.map_or("Whether it is met is not known.".into(), |aim| format!("It is {} that.", <&str>::from(aim)))
    }

    /// `None` unless it holds whatever the true times of unfinished runs are.
    pub fn of(reading: &Reading, (low, high): (f64, f64)) -> Option<Self> {
        let Figure { value: mean, bound } = known_mean(reading)?;
        match bound {
            Bound::Exact | Bound::AtLeast if less(low.max(high), mean) => Some(Self::Above),
            Bound::Exact | Bound::AtMost if less(mean, low.min(high)) => Some(Self::Below),
            Bound::Exact => Some(Self::Within),
            Bound::AtLeast | Bound::AtMost => None,
        }
    }
}

/// What a change to a project did to a metric, the most telling last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Judgement {
    Same,
    /// The 95% interval of the difference takes in 0.
    Noise,
    /// It depends on how runs that did not finish would have gone on.
    Unknown,
    Moved,
}

impl Judgement {
    /// Of seed-by-seed differences.
    pub fn of(difference: &Summary) -> Self {
        let Summary { mean, ci95, min, max, bound, .. } = *difference;
        match bound {
            Bound::Exact if min == 0.0 && max == 0.0 => Self::Same,
            Bound::Exact if mean.abs() <= ci95 => Self::Noise,
            Bound::Exact => Self::Moved,
            Bound::AtLeast if mean > ci95 => Self::Moved,
            Bound::AtMost if mean < -ci95 => Self::Moved,
            Bound::AtLeast | Bound::AtMost => Self::Unknown,
        }
    }
}
