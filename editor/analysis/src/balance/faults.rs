//! The faults of many runs.

use super::Setting;
use crate::report::{FaultReport, counted};

/// One fault at one field, in however many runs.
#[derive(Clone, Debug, PartialEq)]
pub struct BatchFault {
    /// Of the first run that had it, which the seed and the settings bring back.
    pub report: FaultReport,
    pub seed: u64,
    pub settings: Vec<Setting>,
    pub runs: usize,
}

impl BatchFault {
    /// Faults that are alike count once, as do two set-by-caller values that one formula lacks.
    pub fn of_run(reports: impl IntoIterator<Item = FaultReport>, seed: u64, settings: &[Setting]) -> Vec<Self> {
        let mut faults = Vec::<Self>::new();
        for report in reports {
            if !faults.iter().any(|held| held.report.is_like(&report)) {
                faults.push(Self { report, seed, settings: settings.to_vec(), runs: 1 });
            }
        }
        faults
    }

    /// With the settings of the batch that they are of.
    pub fn under(faults: Vec<Self>, settings: &[Setting]) -> Vec<Self> {
        faults.into_iter().map(|fault| Self { settings: settings.to_vec(), ..fault }).collect()
    }

    pub fn add_to(&self, all: &mut Vec<Self>) {
        match all.iter_mut().find(|held| held.report.is_like(&self.report)) {
            Some(held) => held.runs += self.runs,
            None => all.push(self.clone()),
        }
    }

    /// Each once, in the order in which they first come.
    pub fn merged<'a>(faults: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut merged = Vec::new();
        for fault in faults {
            fault.add_to(&mut merged);
        }
        merged
    }

    /// Whether one of them fails its run (K6).
    pub fn any_fails(faults: &[Self]) -> bool {
        faults.iter().any(|fault| !fault.report.is_expected)
    }

    /// "at 1 s with gap 2, seed 7, and in 2 more runs".
    pub fn when(&self) -> String {
        format!("{} {}", self.report.at(), self.runs_words(Setting::name))
    }

    /// "with gap 2, seed 7, and in 2 more runs".
    pub fn runs_words(&self, name: fn(&Setting) -> String) -> String {
        let first = format!("with {}", super::run_words(&self.settings, self.seed, name));
        if self.runs == 1 { first } else { format!("{first}, and in {}", counted(self.runs - 1, "more run")) }
    }
}
