//! A number that may differ from seed to seed.

use std::fmt;

use crate::report::{mean_words, rounded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub mean: f64,
    pub least: f64,
    pub most: f64,
}

impl Figure {
    pub fn exact(value: f64) -> Self {
        Self { mean: value, least: value, most: value }
    }

    /// `None` if there are no values.
    pub(super) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().collect();
        let least = values.iter().copied().reduce(f64::min)?;
        let most = values.iter().copied().reduce(f64::max)?;
        let figure = Self { mean: values.iter().sum::<f64>() / values.len() as f64, least, most };
        Some(if figure.is_random() { figure } else { Self::exact(least) })
    }

    pub fn is_random(&self) -> bool {
        !gasworks_core::authoring::tolerance::at_most(self.most, self.least)
    }

    /// "40 to 80", or nothing if it is not random.
    pub fn range(&self) -> String {
        if self.is_random() { format!("{} to {}", rounded(self.least), rounded(self.most)) } else { String::new() }
    }
}

/// "40", or "≈ 48.5" for a mean.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.is_random() {
            return f.write_str(&rounded(self.mean));
        }
        write!(f, "≈ {}", mean_words(self.mean))
    }
}
