//! A trace's events in words.

use gasworks_core::authoring::*;

use super::{last_key, listed, number, rounded, signed};

pub fn reason_text(reason: Reason) -> &'static str {
    match reason {
        Reason::Immune => "the target is immune",
        Reason::Application => "the target's tags do not allow it",
        Reason::Removal => "the target's tags would remove it at once",
        Reason::Condition => "its condition is false",
        Reason::Chance => "it lost its roll",
        Reason::NoDuration => "its duration is not above zero",
        Reason::Overflow => "the stack is full",
        Reason::NotGranted => "it is not granted",
        Reason::Cooldown => "it is on cooldown",
        Reason::Cost => "it costs too much",
        Reason::Blocked => "it is blocked",
        Reason::Tags => "its owner's tags do not allow it",
        Reason::TargetTags => "its target's tags do not allow it",
        Reason::Active => "it is already running",
    }
}

/// What happened, without when or to whom.
pub fn describe_event(simulation: &Simulation, happening: &Happening) -> String {
    let names = simulation.names();
    let why = |reasons: Reasons| listed(reasons.iter().map(<&str>::from), "and");
    match *happening {
        Happening::Spawned => "spawns".into(),
        Happening::Scripted { step } => match names.site(step).path.0.last() {
            Some(Segment::Index(index)) => format!("takes step {} of the script", index + 1),
            _ => "follows the script".into(),
        },
        Happening::Rotated { ability, .. } => format!("its rotation chooses {}", names.ability(ability)),
        Happening::Applied { effect, source, stacks, .. } => {
            let stacks = if stacks > 1 { format!(", now ×{stacks}") } else { String::new() };
            format!("{} applied by {}{stacks}", names.effect(effect), simulation.actor_name(source))
        }
        Happening::Refused { effect, reasons, .. } => format!("{} refused: {}", names.effect(effect), why(reasons)),
        Happening::Executed { effect, entry } => {
            format!("{} {}", names.effect(effect), if entry.is_some() { "ticks" } else { "executes" })
        }
        Happening::Overflowed { effect, .. } => format!("{} overflows", names.effect(effect)),
        Happening::Inhibited { effect, .. } => format!("{} is inhibited", names.effect(effect)),
        Happening::Resumed { effect, .. } => format!("{} resumes", names.effect(effect)),
        Happening::StacksDropped { effect, stacks, .. } => format!("{} drops to ×{stacks}", names.effect(effect)),
        Happening::EndMoved { effect, end, .. } => {
            format!("{} now ends at {} s", names.effect(effect), number(end.seconds()))
        }
        Happening::Expired { effect, .. } => format!("{} expires", names.effect(effect)),
        Happening::Removed { effect, .. } => format!("{} is removed", names.effect(effect)),
        Happening::Calculated { calculation, .. } => format!("calculates {}", names.calculation(calculation)),
        Happening::Wrote { attribute, change, .. } => format!("{} {}", names.attribute(attribute), signed(change)),
        Happening::Changed { attribute, base, current } => {
            let base = if base == current { String::new() } else { format!(" (base {})", number(base)) };
            format!("{} is {}{base}", names.attribute(attribute), number(current))
        }
        Happening::TagChanged { tag, count: 0 } => format!("loses {}", names.tag(tag)),
        Happening::TagChanged { tag, count: 1 } => format!("has {}", names.tag(tag)),
        Happening::TagChanged { tag, count } => format!("has {} ×{count}", names.tag(tag)),
        Happening::VariableSet { site, value } => {
            format!("{} sets a variable to {}", names.site(site).asset.name, number(value))
        }
        Happening::LevelSet { ability: None, level } => format!("is level {}", number(level)),
        Happening::LevelSet { ability: Some(ability), level } => {
            format!("{} is level {}", names.ability(ability), number(level))
        }
        Happening::Event { tag, value, .. } => format!("hears {} with {}", names.tag(tag), number(value)),
        Happening::Cue { moment, tag, .. } => {
            let moment = match moment {
                CueMoment::Active => "starts",
                CueMoment::Removed => "stops",
                _ => "plays",
            };
            format!(
                "cue {} {moment}{}",
                names.tag(tag),
                names.cue(tag).map(|cue| format!(" ({cue})")).unwrap_or_default()
            )
        }
        Happening::Granted { ability } => format!("gains {}", names.ability(ability)),
        Happening::Revoked { ability } => format!("loses {}", names.ability(ability)),
        Happening::Input { input, is_pressed } => {
            format!("{} {}", if is_pressed { "presses" } else { "releases" }, names.tag(input))
        }
        Happening::Activated { ability, target } => {
            format!("{} activates, aiming at {}", names.ability(ability), simulation.actor_name(target))
        }
        Happening::Failed { ability, reasons } => format!("{} fails: {}", names.ability(ability), why(reasons)),
        Happening::Committed { ability } => format!("{} commits", names.ability(ability)),
        Happening::CommitFailed { ability, reasons } => {
            format!("{} cannot commit: {}", names.ability(ability), why(reasons))
        }
        Happening::NodeRan { site, .. } => {
            format!("{} runs its node {}", names.site(site).asset.name, last_key(&names.site(site).path))
        }
        Happening::Window { site, tag, is_open } => format!(
            "{} {} its window {}",
            names.site(site).asset.name,
            if is_open { "opens" } else { "closes" },
            names.tag(tag)
        ),
        Happening::Ended { ability, cancelled } => {
            format!("{} {}", names.ability(ability), if cancelled { "is cancelled" } else { "ends" })
        }
        Happening::Hit { site, target } => {
            format!("{} hits {}", names.site(site).asset.name, simulation.actor_name(target))
        }
        Happening::Missed { site, target, miss } => {
            let how = match miss {
                Miss::By(gap) => format!(" by {}", rounded(gap)),
                Miss::BetweenTests(_) => ", between two tests".into(),
                Miss::Short(gap) => format!(", {} short", rounded(gap)),
                Miss::Tags => ", for its tags".into(),
                Miss::Limit => ", for its limit".into(),
                Miss::Blocked(by) => format!(", with {} in the way", simulation.actor_name(by)),
            };
            format!("{} misses {}{how}", names.site(site).asset.name, simulation.actor_name(target))
        }
        Happening::Predicted { ability } => format!("its client predicts {}", names.ability(ability)),
        Happening::Received { sent } => format!("the server gets what was sent at {} s", number(sent.seconds())),
        Happening::RolledBack { ability } => format!("its client rolls back {}", names.ability(ability)),
        Happening::Fault { fault, site } => {
            format!("fault in {}: {fault}", names.site(site).asset.name)
        }
    }
}

/// "at 2 s, b.Health is 60".
pub fn describe_expectation(expectation: &Expectation) -> String {
    let Expectation { at, that, is, within: _, at_least, at_most } = expectation;
    let limits = [(is, ""), (at_least, "at least "), (at_most, "at most ")];
    let wanted =
        listed(limits.into_iter().filter_map(|(value, words)| Some(format!("{words}{}", value.as_ref()?.0))), "and");
    let when = at.map_or("at the end".to_owned(), |at| format!("at {} s", at.0));
    format!("{when}, {that} is {}", if wanted.is_empty() { "true" } else { &wanted })
}

/// The expectation, with what it came to.
pub fn verdict_words(expectation: &Expectation, verdict: &Verdict) -> String {
    let expected = describe_expectation(expectation);
    match (verdict.passed, verdict.actual) {
        (true, Actual::Value(actual))
            if expectation.is.is_none() && (expectation.at_least.is_some() || expectation.at_most.is_some()) =>
        {
            format!("{expected}: it is {}", number(actual))
        }
        (true, _) => expected,
        (false, Actual::Value(_)) if expected.ends_with(" is true") => {
            format!("expected that {expected}, but it is false")
        }
        (false, Actual::Value(actual)) => format!("expected that {expected}, but it is {}", number(actual)),
        (false, Actual::NotFinite) => format!("expected that {expected}, but it is no finite number"),
        (false, Actual::NotReached) => format!("expected that {expected}, but the run ends before that"),
    }
}

/// "12.5", "at least 60" or "no value" (K6, K7).
pub fn metric_words(simulation: &Simulation, run: &Run, metric: usize) -> String {
    match run.metrics[metric] {
        Some(value) if simulation.is_lower_bound(run, metric) => format!("at least {}", number(value)),
        Some(value) => number(value),
        None => "no value".into(),
    }
}
