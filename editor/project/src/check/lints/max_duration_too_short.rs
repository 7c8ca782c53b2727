//! A cap under the effect's own duration, so that applying it again cuts it short (S3).

use super::*;
use crate::edit::live::without_live;
use crate::edit::turns::duration_unit;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let Some((duration, cap)) = shortfall(survey.bundle, effect) else { return Vec::new() };
    let unit = duration_unit(&effect.duration);
    let message = format!(
        "a restack cuts what remains to {} {unit}, although the effect lasts {} {unit}",
        number(cap.most),
        number(duration.least)
    );
    vec![(FieldPath::of("stacking").join("max_duration"), message)]
}

/// The duration and its cap, if the cap is always the shorter.
fn shortfall(bundle: &TrackedBundle, effect: &Effect) -> Option<(Estimate, Estimate)> {
    let (seconds, stacking) = effect.duration.length().zip(effect.stacking.as_ref())?;
    let (duration, cap) = (Estimate::of(bundle, seconds)?, Estimate::of(bundle, stacking.max_duration.as_ref()?)?);
    // Such a cap does nothing, which is `dead-stacking-option`.
    let limit = stacking.limit.as_ref().and_then(|limit| Estimate::of(bundle, limit));
    let never_restacks = stacking.overflow.deny && limit.is_some_and(|limit| limit.most < 1.5);
    let is_shorter = Time::from_seconds(cap.most) < Time::from_seconds(duration.least);
    (is_shorter && !never_restacks).then_some((duration, cap))
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let mut whole = fixes.bundle.whole_effect(fixes.bundle.get(&warning.asset.name)?);
    let (_, cap) = shortfall(&fixes.bundle, &whole)?;
    let (seconds, unit) = (&without_live(whole.duration.length()?), duration_unit(&whole.duration));
    let written = whole.stacking.as_mut()?.max_duration.as_mut()?;
    let is_share = written.to_string().trim_end().ends_with('%') && cap.least == cap.most && cap.most > 1.0;
    *written = match seconds {
        Formula::Constant(seconds) if is_share => ((seconds * cap.most * 1e6).round() / 1e6).into(),
        Formula::Text(seconds) if is_share => format!("{written} * ({seconds})").as_str().into(),
        _ => seconds.clone(),
    };
    let label = match written.constant() {
        Some(seconds) => format!("Change to {} {unit}", number(seconds)),
        None if is_share => "Multiply by the duration".into(),
        None => "Raise to the duration".into(),
    };
    Some(Fix::in_asset(label, warning, move |effect: &mut Effect| effect.take(EffectField::Stacking, &whole)))
}
