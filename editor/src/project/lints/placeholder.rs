//! A calculation that still stands in for code.

use super::*;

pub fn check(survey: &Survey) -> Vec<Warning> {
    let message = "this calculation is a stand-in, still to be filled in";
    let placeholders = survey.all::<Calculation>().filter(|(_, calculation)| calculation.placeholder);
    placeholders.map(|(id, _)| warning(id, FieldPath::of("placeholder"), message)).collect()
}

pub fn fix(_: &Project, warning: &Diagnostic) -> Option<Fix> {
    Some(Fix::in_asset("Mark as finished", warning, |calculation: &mut Calculation| calculation.placeholder = false))
}
