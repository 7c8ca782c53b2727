//! A script step that comes after its scenario has ended (R5).

use super::*;

pub const CHECKS: &[Check] = &[Check::Assets(check)];

fn check(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let Some(scenario) = subject.written::<Scenario>() else { return Vec::new() };
    let mut warnings = Vec::new();
    for (row, step) in scenario.script.iter().enumerate() {
        if let Some(at) = too_late(survey.bundle, scenario, step) {
            let (end, at) = (number(scenario.duration.0), number(at));
            let message = format!("the scenario ends at {end} s, so this step at {at} s is never taken");
            warnings.push(warning(subject.id, FieldPath::of("script").join(row).join("at"), message));
        }
    }
    warnings
}

/// The earliest time of a step, if that is after the end.
pub fn too_late(bundle: &TrackedBundle, scenario: &Scenario, step: &ScriptStep) -> Option<f64> {
    let at = Estimate::of(bundle, &step.at)?.least;
    (Time::from_seconds(at) > Time::from_seconds(scenario.duration.0.max(0.0))).then_some(at)
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let [_, Segment::Index(row), _] = warning.path.0[..] else { return None };
    let scenario: &Scenario = fixes.bundle.get(&warning.asset.name)?;
    let at = too_late(&fixes.bundle, scenario, scenario.script.get(row)?)?;
    let label = format!("Run for {} s", number(at));
    Some(Fix::in_asset(label, warning, move |scenario: &mut Scenario| scenario.duration = Number(at)))
}
