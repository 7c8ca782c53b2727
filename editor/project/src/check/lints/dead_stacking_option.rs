//! A stacking option that the rest of its effect leaves nothing to do (S3 to S7, C2).

use super::*;
use crate::edit::origin;

pub const CHECKS: &[Check] = &[Check::DeadFields(find)];

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    match &effect.stacking {
        Some(stacking) if effect.is_lasting() => dead_options(survey, effect, stacking),
        _ => Vec::new(),
    }
}

fn dead_options(survey: &Survey, effect: &Effect, stacking: &Stacking) -> Vec<Finding> {
    let Stacking {
        by: _,
        limit,
        duration,
        max_duration,
        period,
        expiration,
        scale: _,
        suppress_cues,
        on_change,
        overflow,
    } = stacking;
    let limit_of_one =
        limit.as_ref().and_then(|limit| Estimate::of(survey.bundle, limit)).is_some_and(|limit| limit.most < 1.5);
    let endless = (effect.duration == Duration::Infinite).then_some("the effect is infinite");
    let single = limit_of_one.then_some("there is never more than one stack");
    let never_restacks = (limit_of_one && overflow.deny).then_some("every further application is denied");
    let no_period = effect.period.is_none().then_some("the effect has no period");
    let on_events = matches!(effect.period, Some(Period { on: Some(_), execute_on_application: false, .. }));
    let no_period = no_period.or(on_events.then_some("the effect ticks only on events"));
    let separate = (*duration == StackDuration::Separate).then_some("each stack has its own end");
    let no_cues = effect.cues.is_empty().then_some("the effect has no cues");
    let no_limit = limit.is_none().then_some("without a limit nothing overflows");
    let not_denied = (survey.bundle.rules == Rules::Unreal && limit.is_some() && !overflow.deny)
        .then_some("Unreal's rules clear the stack only if they also deny");
    let resets_by_default = survey.bundle.rules == Rules::Unreal || origin::source_in(&effect.data).is_some();
    let options: [(&[&str], bool, Option<&str>); 8] = [
        (&["duration"], *duration != StackDuration::Refresh, endless.or(never_restacks)),
        (&["max_duration"], max_duration.is_some(), endless.or(never_restacks)),
        (&["period"], *period != StackPeriod::Keep && !resets_by_default, no_period.or(never_restacks)),
        (
            &["expiration"],
            *expiration != StackExpiration::ClearAll,
            endless.or(separate).or(single.filter(|_| *expiration == StackExpiration::RemoveOne)),
        ),
        (&["suppress_cues"], *suppress_cues, no_cues.or(never_restacks)),
        (&["on_change"], !on_change.is_empty(), single),
        (&["overflow"], *overflow != Overflow::default(), no_limit),
        (&["overflow", "clear"], overflow.clear, not_denied),
    ];
    let finding = |(fields, is_set, reason): (&[&'static str], bool, Option<&str>)| {
        let message = format!("this does nothing, because {}", reason.filter(|_| is_set)?);
        Some((fields.iter().fold(FieldPath::of("stacking"), |path, field| path.join(*field)), message))
    };
    options.into_iter().filter_map(finding).collect()
}

pub fn fix(_: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let reset: fn(&mut Stacking) = match warning.path.0.last()? {
        Segment::Field("duration") => |stacking| stacking.duration = Default::default(),
        Segment::Field("max_duration") => |stacking| stacking.max_duration = None,
        Segment::Field("period") => |stacking| stacking.period = Default::default(),
        Segment::Field("expiration") => |stacking| stacking.expiration = Default::default(),
        Segment::Field("suppress_cues") => |stacking| stacking.suppress_cues = false,
        Segment::Field("on_change") => |stacking| stacking.on_change.clear(),
        Segment::Field("overflow") => |stacking| stacking.overflow = Default::default(),
        Segment::Field("clear") => |stacking| stacking.overflow.clear = false,
        _ => return None,
    };
    Some(Fix::in_asset("Reset the option", warning, move |effect: &mut Effect| {
        effect.stacking.iter_mut().for_each(reset)
    }))
}
