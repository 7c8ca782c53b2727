//! One metric in two batches that ran on the same seeds.

use gasworks_core::authoring::*;

use super::{Batch, Bound, Judgement, NoValue, Reading, Series, Summary, reading_words};

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub metric: Name,
    /// `None` where a version lacks the metric, or does not run.
    pub before: Option<Reading>,
    pub after: Option<Reading>,
    /// After less before, seed by seed, if both have a value and anything is known of that.
    pub difference: Option<Summary>,
    pub judgement: Judgement,
}

/// A metric's row, in words.
pub struct Figures {
    pub before: String,
    pub after: String,
    pub change: String,
    /// The change as a share of the value before, or that it is only noise or not known.
    pub note: String,
}

impl Change {
    pub fn new(metric: &Name, batches: [Option<&Batch>; 2]) -> Self {
        let [old, new] = batches.map(|batch| Some(batch?.series(batch?.metric(metric)?)));
        let [before, after] = [&old, &new].map(|series| series.as_ref().map(Series::reading));
        let difference = old.zip(new).and_then(|(old, new)| new.minus(&old));
        let is_not_finite = |reading: Reading| matches!(reading, Err(NoValue::NotFinite(_)));
        let judgement = match (difference, before, after) {
            (Some(difference), ..) => Judgement::of(&difference),
            (None, Some(old), Some(new)) => match (is_not_finite(old), is_not_finite(new)) {
                (true, true) => Judgement::Same,
                (false, false) => Judgement::Unknown,
                _ => Judgement::Moved,
            },
            (None, ..) => Judgement::Moved,
        };
        let has_values = matches!((before, after), (Some(Ok(_)), Some(Ok(_))));
        Self {
            metric: metric.clone(),
            before,
            after,
            difference: if has_values { difference } else { None },
            judgement,
        }
    }

    /// Before and after, where it has a value.
    pub fn summaries(&self) -> [Option<Summary>; 2] {
        [self.before, self.after].map(|reading| reading?.ok())
    }

    pub fn figures(&self) -> Figures {
        let [before, after] = [self.before, self.after].map(|side| side.as_ref().map_or("none".into(), reading_words));
        let note = match (self.judgement, self.difference, self.summaries()) {
            (Judgement::Noise, ..) => "only noise".to_owned(),
            (Judgement::Unknown, ..) => "not known".to_owned(),
            (_, Some(by @ Summary { bound: Bound::Exact, .. }), [Some(old), _])
                if (0.0005..100.0).contains(&(by.mean / old.mean).abs()) =>
            {
                format!("{:+.1}%", by.mean / old.mean.abs() * 100.0)
            }
            _ => String::new(),
        };
        Figures { before, after, change: self.difference.map(|by| by.signed()).unwrap_or_default(), note }
    }
}
