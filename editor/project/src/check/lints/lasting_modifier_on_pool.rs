//! A lasting bonus to a pool. Damage and costs write the base, so they never reach it (V1).

use super::*;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let finding = |(row, modifier): (usize, &Modifier)| {
        let attribute = &modifier.attribute;
        (survey.is_pool(attribute) && may_raise(survey.bundle, modifier)).then(|| {
            let message =
                format!("this adds `{attribute}` that cannot be spent or lost, and takes it back when the effect ends");
            (modifier_path(row, "attribute"), message)
        })
    };
    effect.lasting_modifiers().filter_map(finding).collect()
}

/// To pin a pool, or to reserve a part of it, is a design.
fn may_raise(bundle: &TrackedBundle, Modifier { op, magnitude, .. }: &Modifier) -> bool {
    let estimate = Estimate::of(bundle, magnitude);
    match op {
        Op::Override => false,
        Op::DivideAdditive => estimate.is_none_or(|divisor| divisor.least < 1.0),
        _ => estimate.map_or_else(|| !magnitude.to_string().starts_with('-'), |estimate| estimate.most > op.neutral()),
    }
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    fixes.in_modifier(warning, |modifier| {
        let (set, name) = fixes.bundle.declaration(modifier.attribute.key())?;
        let pool = fixes.bundle.get::<AttributeSet>(set)?.attributes.find(name)?;
        let (_, maximum) = parse(&pool.max.as_ref()?.to_string()).ok()?.attribute_read()?;
        // A magnitude that reads the maximum would then follow itself.
        modifier.magnitude.constant()?;
        modifier.attribute = maximum.into();
        Some(format!("Raise {} instead", modifier.attribute))
    })
}
