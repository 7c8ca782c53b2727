//! A trace's events in words.

use gasworks_core::authoring::*;

use super::arena::{area_words, deed, range_words};
use super::state::switch_words;
use super::{Recording, Viewpoint, counted, events_words, last_key, listed, number, rounded, signed, signed_with};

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
        Reason::Weaker => "a stronger effect of its group is there",
        Reason::Range => "its target is out of range",
    }
}

/// "two thirds", "42%".
pub fn share_words(share: f64) -> String {
    const NAMED: [(f64, &str); 5] = [
        (1.0 / 4.0, "a quarter"),
        (1.0 / 3.0, "a third"),
        (1.0 / 2.0, "half"),
        (2.0 / 3.0, "two thirds"),
        (3.0 / 4.0, "three quarters"),
    ];
    match NAMED.iter().find(|(named, _)| (named - share).abs() < 1e-4) {
        Some((_, words)) => (*words).to_owned(),
        None => format!("{}%", rounded(share * 100.0)),
    }
}

/// Whether this is the end of a montage whose rate is 0, which never comes.
pub fn is_held(end: Time) -> bool {
    end == Time::from_seconds(f64::INFINITY)
}

pub(super) fn moved_words(from: Time, to: Time) -> String {
    format!("from {} s to {} s", rounded(from.seconds()), rounded(to.seconds()))
}

/// The effect or ability whose end an `Unlinked` or a `Despawned` comes of, or whose area was left.
pub(super) fn maker_of<'a>(recording: &'a Recording, trace: &Trace, unlinked: &Event) -> &'a str {
    let maker = trace.causes(unlinked).find_map(|cause| match cause.happening {
        Happening::Expired { effect, .. } | Happening::Removed { effect, .. } => Some(recording.names().effect(effect)),
        Happening::Left { effect, .. } => Some(recording.names().effect(effect)),
        Happening::Ended { ability, .. } => Some(recording.names().ability(ability)),
        _ => None,
    });
    maker.map_or("its maker", Name::as_str)
}

/// "priest's Banner", if an `Unlinked` comes of leaving an area.
pub(super) fn area_left(recording: &Recording, trace: &Trace, unlinked: &Event) -> Option<String> {
    let Happening::Left { effect, holder, .. } = trace.event(unlinked.cause?).happening else { return None };
    Some(area_words(recording, unlinked.actor, effect, holder))
}

/// " (505 away, and reaches 100)", if an attempt was out of range.
fn shortfall(trace: &Trace, id: EventId) -> Option<String> {
    trace.checks(id).iter().find_map(|check| match check.evidence {
        Evidence::TooFar { distance, range, .. } => Some(format!(" ({})", range_words(distance, range))),
        _ => None,
    })
}

/// For the end of a buffered attempt: how long it waited, and whether that was less than it might have.
pub(super) fn waited(trace: &Trace, end: &Event) -> Option<(Time, bool)> {
    let began = trace.event(end.cause?);
    let Happening::Buffered { until, .. } = began.happening else { return None };
    Some((end.time - began.time, end.time < until))
}

/// What happened, without when or to whom.
/// `number` writes its figures: all their digits on the command line, and those that matter in the window.
pub fn describe_event(recording: &Recording, viewpoint: Viewpoint, id: EventId, number: fn(f64) -> String) -> String {
    let trace = recording.trace_of(viewpoint);
    let mut words = describe_happening(recording, trace, trace.event(id), number);
    words.extend(shortfall(trace, id));
    words.extend(circumstance(recording, trace, id));
    words
}

/// What its cause or its checks add to an event's own words.
fn circumstance(recording: &Recording, trace: &Trace, id: EventId) -> Option<String> {
    let event = trace.event(id);
    let cause = event.cause.map(|cause| trace.event(cause));
    match (&event.happening, cause.map(|cause| &cause.happening)) {
        (Happening::Executed { .. }, Some(&Happening::PartTick { share, .. })) => {
            Some(format!(": {} of a tick", share_words(share)))
        }
        (Happening::Removed { .. }, Some(Happening::Unlinked { .. })) => {
            Some(match area_left(recording, trace, cause?) {
                Some(area) => format!(": it came with {area}"),
                None => format!(": it went with {}", maker_of(recording, trace, cause?)),
            })
        }
        (Happening::StacksDropped { .. }, Some(Happening::Unlinked { stacks, .. })) => {
            Some(format!(": {stacks} went with {}", maker_of(recording, trace, cause?)))
        }
        (&(Happening::StacksDropped { effect, .. } | Happening::Expired { effect, .. }), _) => {
            Some(format!(": a charge of {} is back", recording.names().ability(recording.recharged_by(effect)?)))
        }
        (Happening::Activated { .. } | Happening::Failed { .. }, _) => {
            let (time, is_early) = waited(trace, event)?;
            let is_replaced = is_early && matches!(event.happening, Happening::Failed { .. });
            Some(if is_replaced {
                ", and gives way to a newer attempt".to_owned()
            } else {
                format!(", after waiting {} s", number(time.seconds()))
            })
        }
        (&(Happening::Inhibited { effect, .. } | Happening::Removed { effect, .. }), _) => {
            Some(format!(": {}", trace.checks(id).iter().find_map(|check| switch_words(recording, effect, check))?))
        }
        _ => None,
    }
}

fn describe_happening(recording: &Recording, trace: &Trace, event: &Event, number: fn(f64) -> String) -> String {
    let names = recording.names();
    let why = |reasons: Reasons| listed(reasons.iter().map(<&str>::from), "and");
    match event.happening {
        Happening::Spawned if recording.was_there_before(event.actor) => "is already there".into(),
        Happening::Spawned => "spawns".into(),
        Happening::Summoned { .. }
        | Happening::Despawned { .. }
        | Happening::TargetSet { .. }
        | Happening::Retargeted { .. }
        | Happening::Picked { .. }
        | Happening::Pushed { .. }
        | Happening::Entered { .. }
        | Happening::Left { .. } => {
            let words = deed(recording, trace, event).map(|deed| deed.words("")).unwrap_or_default();
            words.trim_start_matches("was ").to_owned()
        }
        Happening::Scripted { step } => match names.site(step).path.0.last() {
            Some(Segment::Index(index)) => format!("takes step {} of the script", index + 1),
            _ => "follows the script".into(),
        },
        Happening::Rotated { ability, .. } => format!("its rotation chooses {}", names.ability(ability)),
        Happening::Applied { effect, source, stacks, .. } => {
            let stacks = if stacks > 1 { format!(", now ×{stacks}") } else { String::new() };
            format!("{} applied by {}{stacks}", names.effect(effect), recording.actor(source))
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
        Happening::Retimed { effect, is_tick, from, to, .. } => {
            let what = if is_tick { "next tick" } else { "end" };
            format!("{}'s {what} moves {}", names.effect(effect), moved_words(from, to))
        }
        Happening::WaitRetimed { node, from, to, .. } => {
            let site = names.site(node);
            let wait = format!("{}'s node {}", site.asset.name, last_key(&site.path));
            if is_held(to) {
                format!("{wait} is held")
            } else if is_held(from) {
                format!("{wait} goes on, and ends at {} s", number(to.seconds()))
            } else if let Some(Node::Repeat { .. }) = recording.node(node) {
                format!("{wait} moves its next lap {}", moved_words(from, to))
            } else {
                format!("{wait} moves its end {}", moved_words(from, to))
            }
        }
        Happening::PartTick { effect, share, .. } => {
            format!("{} runs out after {} of a period", names.effect(effect), share_words(share))
        }
        Happening::CountedDown { effect, left, .. } => {
            format!("{} has {} left", names.effect(effect), events_words(recording, Some(effect), left))
        }
        Happening::Unlinked { effect, stacks, .. } => {
            let (stacks, maker) = (counted(stacks as usize, "stack"), maker_of(recording, trace, event));
            format!("{maker} lets go of {stacks} of {}", names.effect(effect))
        }
        Happening::Grew { attribute, change, .. } => {
            format!("{} {} with its level", names.attribute(attribute), signed(change))
        }
        Happening::Buffered { ability, reasons, until } => {
            format!("{} waits, until {} s at most: {}", names.ability(ability), number(until.seconds()), why(reasons))
        }
        Happening::Expired { effect, .. } => format!("{} expires", names.effect(effect)),
        Happening::Removed { effect, .. } => format!("{} is removed", names.effect(effect)),
        Happening::Calculated { calculation, .. } => format!("calculates {}", names.calculation(calculation)),
        Happening::Wrote { attribute, change, .. } => {
            format!("{} {}", names.attribute(attribute), signed_with(change, number))
        }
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
            format!("{} activates, aiming at {}", names.ability(ability), recording.actor(target))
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
            format!("{} hits {}", names.site(site).asset.name, recording.actor(target))
        }
        Happening::Missed { site, target, miss } => {
            let how = match miss {
                Miss::By(gap) => format!(" by {}", rounded(gap)),
                Miss::BetweenTests(_) => ", between two tests".into(),
                Miss::Short(gap) => format!(", {} short", rounded(gap)),
                Miss::Tags => ", for its tags".into(),
                Miss::Aside(degrees) => format!(", {}° outside its cone", rounded(degrees)),
                Miss::Defeated => ", who is defeated".into(),
                Miss::Where => ", for its “where”".into(),
                Miss::NotFresh => ", who has been its target already".into(),
                Miss::Limit => ", for its limit".into(),
                Miss::Blocked(by) => format!(", with {} in the way", recording.actor(by)),
            };
            format!("{} misses {}{how}", names.site(site).asset.name, recording.actor(target))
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
            format!("{expected}: it is {}", rounded(actual))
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
pub fn metric_words(simulation: &Simulation, run: &Run, metric: usize, number: fn(f64) -> String) -> String {
    match run.metrics[metric] {
        Some(value) if simulation.is_lower_bound(run, metric) => format!("at least {}", number(value)),
        Some(value) => number(value),
        None => "no value".into(),
    }
}
