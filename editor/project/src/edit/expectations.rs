//! Accepting the values that failed expectations now have.

use gasworks_core::authoring::*;

use crate::Project;

/// What a failed `is` would have to be for its expectation to hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NewValue {
    /// Its place in the scenario's `expect`.
    pub index: usize,
    pub old: f64,
    pub new: f64,
}

/// None come from a run that went wrong, and none that a bound of the same expectation rules out.
pub fn new_values(scenario: &Scenario, run: &Run) -> Vec<NewValue> {
    if run.has_unexpected_faults() || run.ending == Ending::Limit {
        return Vec::new();
    }
    let mut values = Vec::new();
    for (index, (expected, verdict)) in scenario.expect.iter().zip(&run.expectations).enumerate() {
        let (false, Some(old), Actual::Value(actual)) = (verdict.passed, expected.is, verdict.actual) else { continue };
        let new = shortest(actual, expected.within.0 / 2.0);
        if (Expectation { is: Some(Number(new)), ..expected.clone() }).is_met_by(actual) {
            values.push(NewValue { index, old: old.0, new });
        }
    }
    values
}

/// With as few decimals as stay within `margin` of it.
fn shortest(value: f64, margin: f64) -> f64 {
    let mut candidates = (0..=15).filter_map(|decimals| format!("{value:.decimals$}").parse::<f64>().ok());
    // Adding 0 turns -0 into 0.
    candidates.find(|rounded| (rounded - value).abs() <= margin).unwrap_or(value) + 0.0
}

/// Why no value of this project can be trusted: a file that does not load could have moved them all.
pub fn refusal(project: &Project) -> Option<&'static str> {
    let may_matter = project.unreadable.iter().any(|file| file.asset().is_none_or(|id| id.kind != Kind::Scenario));
    may_matter.then_some("nothing is accepted while a file does not load")
}

pub fn accept(project: &mut Project, scenario: &Name, values: &[NewValue]) {
    project.update(scenario.clone(), |scenario: &mut Scenario| {
        for value in values {
            scenario.expect[value.index].is = Some(Number(value.new));
        }
    });
}
