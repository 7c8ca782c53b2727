//! Executions on a lasting effect that never ticks (X2).

use super::*;

pub fn check(survey: &Survey) -> Vec<Warning> {
    let message = match survey.bundle.rules {
        Rules::Standard => "with no period, these run only once for each application",
        Rules::Unreal => "with no period, these never run under Unreal's rules",
    };
    let find = |effect: &WholeEffect| {
        let never_ticks = !effect.writes_bases() && !effect.executions.is_empty();
        never_ticks.then(|| (FieldPath::of("executions"), message.to_owned())).into_iter().collect()
    };
    survey.harmful_fields(find)
}

/// Only where `on_application` does just the same: it does not scale, runs while inhibited, and follows `removes`.
pub fn fix(project: &Project, warning: &Diagnostic) -> Option<Fix> {
    let (bundle, name) = (&project.bundle, &warning.asset.name);
    let effect: &Effect = bundle.get(name)?;
    let is_parent =
        || bundle.all::<Effect>().any(|(_, child)| child.parent().is_some_and(|parent| parent.matches(name)));
    let is_same = bundle.rules == Rules::Standard
        && effect.stacking.as_ref().is_none_or(|stacking| !stacking.scale)
        && effect.ongoing.is_empty()
        && effect.removes.is_empty()
        && effect.parent.is_none()
        && !is_parent();
    is_same.then(|| {
        Fix::in_asset("Move to On application", warning, |effect: &mut Effect| {
            effect.on_application.splice(..0, std::mem::take(&mut effect.executions));
        })
    })
}
