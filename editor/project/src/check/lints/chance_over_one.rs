//! A chance written as a percentage without its sign: 25 for one time in four (E2).

use std::ops::Range;

use super::*;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find), Check::Assets(check_formulas)];

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let message = effect.chance.as_ref().and_then(|chance| message(survey.bundle, chance));
    Vec::from_iter(message.map(|message| (FieldPath::of("chance"), message)))
}

fn check_formulas(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (path, text) in subject.formulas() {
        for span in rolled(text) {
            if let Some(message) = message(survey.bundle, &text[span.clone()].into()) {
                warnings.push(Warning { span: Some(span), ..warning(subject.id, path.clone(), message) });
            }
        }
    }
    warnings
}

/// The least that a chance can be, if that is over 1.
fn certainty(bundle: &TrackedBundle, chance: &Formula) -> Option<f64> {
    Estimate::of(bundle, chance).map(|estimate| estimate.least).filter(|least| tolerance::less(1.0, *least))
}

/// Whether it could be a percentage that lacks its sign.
fn lacks_its_sign(chance: &Formula, least: f64) -> bool {
    least <= 100.0 && !chance.to_string().contains('%')
}

fn message(bundle: &TrackedBundle, chance: &Formula) -> Option<String> {
    let least = certainty(bundle, chance)?;
    let message = format!("a chance is at most 1, so {} always comes up", number(least));
    if !lacks_its_sign(chance, least) {
        return Some(message);
    }
    Some(format!("{message}; for {}%, write {}", number(least), number(least / 100.0)))
}

/// Where the `p` of each `chance(p)` stands in a formula.
fn rolled(text: &str) -> Vec<Range<usize>> {
    first_arguments(text, Function::Chance).into_iter().map(|p| p.span).collect()
}

/// The chance as a share. Any other stays certain.
fn meant(bundle: &TrackedBundle, chance: &Formula) -> Option<Formula> {
    if !lacks_its_sign(chance, certainty(bundle, chance)?) {
        return Some(Formula::ONE);
    }
    let text = chance.to_string();
    Some(match text.trim().parse::<f64>() {
        // Rounded, or 1.1 / 100 would be saved as 0.011000000000000001.
        Ok(percent) => ((percent * 1e9).round() / 1e11).into(),
        Err(_) => format!("({text}) / 100").as_str().into(),
    })
}

fn label(meant: &Formula) -> String {
    meant.constant().map_or("Divide by 100".into(), |share| format!("Change to {}", number(share)))
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let Some(span) = warning.span.clone() else {
        let mut whole = fixes.bundle.whole_effect(fixes.bundle.get(&warning.asset.name)?);
        let meant = meant(&fixes.bundle, whole.chance.as_ref()?)?;
        let label = label(&meant);
        whole.chance = Some(meant);
        return Some(Fix::in_asset(label, warning, move |effect: &mut Effect| {
            effect.take(EffectField::Chance, &whole)
        }));
    };
    let (id, mut asset) = (warning.asset.clone(), fixes.bundle.asset(&warning.asset)?.clone());
    let (path, text) = (warning.path.clone(), fixes.formula_at(warning)?);
    if !rolled(&text).contains(&span) {
        return None;
    }
    let meant = meant(&fixes.bundle, &text[span.clone()].into())?;
    let mended = Formula::from(format!("{}{meant}{}", &text[..span.start], &text[span.end..]).as_str());
    Some(Fix::new(label(&meant), move |project| {
        visit_numbers(&mut asset, &mut |at, number| match number {
            Numeric::Formula(formula) if *at == path => *formula = mended.clone(),
            _ => {}
        });
        if project.contains(&id) {
            project.set(&id, asset);
        }
    }))
}
