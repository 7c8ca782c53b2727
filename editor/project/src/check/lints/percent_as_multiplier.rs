//! A multiplier written as the change that it should make: 20 for +20%, or -0.3 for −30% (V2).

use super::*;

/// Below this, a multiplier is likelier to be meant.
const LEAST_PERCENT: f64 = 10.0;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let finding = |(row, modifier): (usize, &Modifier)| {
        let Estimate { least, most } = suspect(survey.bundle, modifier)?;
        let attribute = &modifier.attribute;
        let message = match meant(least).filter(|_| least == most) {
            Some(meant) => format!(
                "this multiplies `{attribute}` by {}; for {}%, write {}",
                number(least),
                crate::words::signed((meant - 1.0) * 100.0),
                number(meant)
            ),
            None if least > 0.0 => {
                format!("this multiplies `{attribute}` by {} or more; for +20%, write 1.2", number(least))
            }
            None => format!("this multiplies `{attribute}` by less than 0; for −20%, write 0.8"),
        };
        Some((modifier_path(row, "magnitude"), message))
    };
    effect.modifiers.iter().enumerate().filter_map(finding).collect()
}

/// -1 is how a sign is flipped.
fn suspect(bundle: &TrackedBundle, modifier: &Modifier) -> Option<Estimate> {
    let multiplies = matches!(modifier.op, Op::MultiplyAdditive | Op::MultiplyCompound);
    let estimate = multiplies.then(|| Estimate::of(bundle, &modifier.magnitude))??;
    let Estimate { least, most } = estimate;
    (least >= LEAST_PERCENT || most <= -LEAST_PERCENT || (least > -1.0 && most < 0.0)).then_some(estimate)
}

fn meant(written: f64) -> Option<f64> {
    let change = if written.abs() < 1.0 { written } else { written / 100.0 };
    // Rounded, or 1 - 0.7 would be saved as 0.30000000000000004.
    Some(((1.0 + change) * 1e9).round() / 1e9).filter(|meant| (0.0..LEAST_PERCENT).contains(meant))
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    fixes.in_modifier(warning, |modifier| {
        suspect(&fixes.bundle, modifier)?;
        let meant = meant(modifier.magnitude.constant()?)?;
        modifier.magnitude = meant.into();
        Some(format!("Change to {}", number(meant)))
    })
}
