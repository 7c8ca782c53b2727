//! Executions on a lasting effect that never ticks (X2).

use super::*;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    if effect.writes_bases() || effect.executions.is_empty() {
        return Vec::new();
    }
    let message = match survey.bundle.rules {
        Rules::Standard => "with no period, these run only once for each application",
        Rules::Unreal => "with no period, these never run under Unreal's rules",
    };
    vec![(FieldPath::of("executions"), message.to_owned())]
}

/// Only where `on_application` does just the same: it does not scale, runs while inhibited, and follows `removes`.
pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let (bundle, name) = (&fixes.bundle, &warning.asset.name);
    let effect: &Effect = bundle.get(name)?;
    let is_same = bundle.rules == Rules::Standard
        && effect.stacking.as_ref().is_none_or(|stacking| !stacking.scale)
        && !effect.can_be_inhibited()
        && effect.removes.is_empty()
        && effect.parent.is_none()
        && !fixes.is_parent(name);
    is_same.then(|| {
        Fix::in_asset("Move to On application", warning, |effect: &mut Effect| {
            effect.on_application.splice(..0, std::mem::take(&mut effect.executions));
        })
    })
}
