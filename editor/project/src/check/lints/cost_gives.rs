//! A cost that only adds, and so pays the caster and never stops a cast (A5).

use super::*;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

/// The attributes that some cost takes from.
static DRAINED: Index = Index::set(|survey, subject, drained| {
    if let Some(effect) = &subject.effect
        && survey.is_cost(effect)
    {
        for modifier in effect.modifiers.iter().filter(|row| !gives(survey, row)) {
            drained.insert(modifier.attribute.key());
        }
    }
});

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let only_gives = !effect.modifiers.is_empty()
        && effect.executions.is_empty()
        && serves_as_cost(survey, effect)
        && effect.modifiers.iter().all(|row| gives(survey, row) && !is_price(survey, &row.attribute));
    if !only_gives {
        return Vec::new();
    }
    let finding = |(row, Modifier { attribute, .. }): (usize, &Modifier)| {
        (modifier_path(row, "magnitude"), format!("this cost gives `{attribute}`; to take it, make it negative"))
    };
    effect.modifiers.iter().enumerate().map(finding).collect()
}

/// A template is a cost too if all its heirs are.
fn serves_as_cost(survey: &Survey, effect: &WholeEffect) -> bool {
    if survey.is_cost(effect) {
        return true;
    } else if !survey.is_template(effect) {
        return false;
    }
    let mut heirs = survey.heirs(effect).filter(|heir| !survey.is_template(heir)).peekable();
    heirs.peek().is_some() && heirs.all(|heir| survey.is_cost(heir))
}

fn gives(survey: &Survey, Modifier { op, magnitude, .. }: &Modifier) -> bool {
    matches!(op, Op::Add | Op::AddFinal)
        && Estimate::of(survey.bundle, magnitude).is_some_and(|amount| amount.least > 0.0)
}

/// Damage is a price, and so is a gauge that starts empty and that no cost drains, such as heat.
fn is_price(survey: &Survey, name: &AttributeName) -> bool {
    survey.bundle.attribute(name.key()).is_none_or(|attribute| {
        let is_gauge = attribute.max.is_some() && !attribute.starts_full && attribute.default.0 == 0.0;
        attribute.meta || (is_gauge && !survey.has(&DRAINED, name.key()))
    })
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    fixes.in_modifier(warning, |modifier| {
        Estimate::of(&fixes.bundle, &modifier.magnitude).filter(|amount| amount.least > 0.0)?;
        modifier.magnitude = match &modifier.magnitude {
            Formula::Constant(amount) => (-amount).into(),
            Formula::Text(text) => {
                let is_sum = matches!(&parse(text).ok()?.form, Form::Chain(_, rest)
                    if rest.iter().any(|(operator, _)| matches!(operator, Operator::Add | Operator::Subtract)));
                if is_sum { format!("-({text})") } else { format!("-{}", text.trim_start()) }.as_str().into()
            }
        };
        Some("Make it negative".into())
    })
}
