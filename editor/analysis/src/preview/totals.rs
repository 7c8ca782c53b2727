//! A run in a few words: "6 ticks", "60 Damage".

use gasworks_core::authoring::*;
use indexmap::{IndexMap, IndexSet};

use super::Traced;
use crate::balance::covered;
use crate::report::{
    Recording, Timeline, counted, events_words, listed, push_words, reason_text, rounded, share_words, signed_with,
};
use crate::staging::{SECOND_SOURCE, SOURCE, TARGET};

pub fn of_quick(run: &Traced, subject: &AssetId, timeline: &Timeline) -> Vec<String> {
    let (names, name) = (run.recording.simulation.names(), &subject.name);
    let is_subject = |kind, other: &Name| kind == subject.kind && other.matches(name);
    let (mut casts, mut failures) = (0, 0);
    let (mut ticks, mut refusals, mut removals) = (0_usize, 0, 0);
    let (mut why, mut part_ticks) = (IndexSet::new(), Vec::new());
    let (mut summons, mut reached, mut pushes) = (IndexMap::<&Name, usize>::new(), IndexSet::new(), IndexSet::new());
    let mut written: IndexMap<(ActorId, AttributeId), f64> = IndexMap::new();
    // What an area gives goes again by itself, which is no removal.
    let mut gifts = IndexSet::new();
    for event in run.events_that_matter() {
        match event.happening {
            Happening::Summoned { template, .. } => *summons.entry(names.template(template)).or_default() += 1,
            // A summon counts by what it does to the others.
            _ if run.recording.is_spawned(event.actor) => {}
            Happening::Executed { effect, entry: Some(_) } if is_subject(Kind::Effect, names.effect(effect)) => {
                ticks += 1
            }
            Happening::PartTick { effect, share, .. } if is_subject(Kind::Effect, names.effect(effect)) => {
                part_ticks.push(share)
            }
            Happening::Activated { ability, .. } if is_subject(Kind::Ability, names.ability(ability)) => casts += 1,
            Happening::Failed { ability, reasons } | Happening::CommitFailed { ability, reasons }
                if is_subject(Kind::Ability, names.ability(ability)) =>
            {
                failures += 1;
                why.extend(reasons.iter().map(reason_text));
            }
            Happening::Refused { reasons, .. } => {
                refusals += 1;
                why.extend(reasons.iter().map(reason_text));
            }
            Happening::Removed { effect, .. }
                if subject.kind == Kind::Effect && !names.effect(effect).matches(name) && !gifts.contains(&effect) =>
            {
                removals += 1
            }
            Happening::Applied { effect, .. } => {
                let cause = run.recording.trace.causes(event).next();
                if cause.is_some_and(|cause| matches!(cause.happening, Happening::Entered { .. })) {
                    gifts.insert(effect);
                }
            }
            Happening::Entered { .. } => _ = reached.insert(event.actor),
            Happening::Pushed { distance, .. } => pushes.extend(push_words(distance)),
            // What the preview's own script sets is not the subject's doing.
            Happening::Wrote { site, .. } if names.site(site).asset.kind == Kind::Scenario => {}
            Happening::Wrote { attribute, change, .. } | Happening::Grew { attribute, change, .. } => {
                *written.entry((event.actor, attribute)).or_default() += change
            }
            _ => {}
        }
    }
    // Of a bystander it is enough to say what became of it.
    written.retain(|&(actor, attribute), _| {
        !names.is_meta(attribute) || matches!(run.recording.actor(actor).key(), TARGET | SOURCE | SECOND_SOURCE)
    });
    let is_of_summon = |actor: &Name| run.recording.actor_called(actor).is_none_or(|id| run.recording.is_spawned(id));
    let whose = |actor: &Name| if actor.key() == TARGET { String::new() } else { format!("{actor}'s ") };
    let writes = written.iter().filter(|(_, sum)| sum.abs() > 1e-9).map(|(&(actor, attribute), &sum)| {
        let (whose, name) = (whose(run.recording.actor(actor)), names.attribute(attribute));
        if names.is_meta(attribute) {
            format!("{} {whose}{name}", rounded(sum))
        } else {
            format!("{whose}{name} {}", signed_with(sum, rounded))
        }
    });
    let peaks = timeline.curves.iter().filter(|curve| !is_of_summon(&curve.actor)).filter_map(|curve| {
        let bonus = |point: &crate::report::Point| {
            point.current - point.base - (curve.points[0].current - curve.points[0].base)
        };
        let peak = curve.points.iter().max_by(|one, other| bonus(one).abs().total_cmp(&bonus(other).abs()))?;
        let (from, to) = (rounded(curve.points[0].current), rounded(peak.current));
        (bonus(peak).abs() > 1e-9).then(|| format!("{}{} {from} → {to}", whose(&curve.actor), curve.attribute))
    });
    // When nothing at all lands, the reason is all there is to show.
    let has_landed = run.events_that_matter().any(|event| matches!(event.happening, Happening::Applied { .. }));
    let why = if has_landed { String::new() } else { format!(": {}", listed(why, "and")) };
    let count = |count: usize, text: String| (count > 0).then_some(text);
    // An effect that changes no attribute has only its time to show.
    let bars =
        timeline.lanes.iter().filter(|lane| lane.topic.asset().as_ref() == Some(subject)).flat_map(|lane| &lane.bars);
    let spans: Option<Vec<_>> = bars.filter(|bar| !bar.is_inhibited).map(|bar| Some((bar.from, bar.until?))).collect();
    let uptime = spans
        .map(covered)
        .filter(|seconds| *seconds > 0.0 && timeline.curves.is_empty())
        .map(|seconds| format!("On for {} s", rounded(seconds)));
    let counted_down = timeline.lanes.iter().filter(|lane| lane.topic.asset().as_ref() == Some(subject));
    let in_events = counted_down.flat_map(|lane| &lane.bars).find_map(|bar| bar.events_left);
    let uptime = match in_events {
        Some((effect, count)) => uptime.map(|_| format!("Lasts {}", events_words(&run.recording, Some(effect), count))),
        None => uptime,
    };
    let whole_ticks = ticks.saturating_sub(part_ticks.len());
    let in_part = match part_ticks[..] {
        [] => None,
        [share] => Some(format!("{} of a tick", share_words(share))),
        _ => Some(counted(part_ticks.len(), "part tick")),
    };
    let first = count(whole_ticks, counted(whole_ticks, "tick"))
        .into_iter()
        .chain(in_part)
        .chain(count(casts, counted(casts, "activation")))
        .chain(uptime)
        .chain(summons.into_iter().map(|(actor, count)| format!("{count} × {actor}")))
        .chain(count(reached.len(), format!("{} in its area", reached.len())))
        .chain(pushes.into_iter().take(2));
    first
        .chain(writes)
        .chain(peaks)
        .chain(count(failures, format!("{failures} failed{why}")))
        .chain(count(refusals, format!("{refusals} refused{why}")))
        .chain(count(removals, format!("{removals} removed")))
        .collect()
}

pub fn of_scenario(scenario: &Scenario, Recording { simulation, run, .. }: &Recording) -> Vec<String> {
    let mut totals = Vec::new();
    if run.has_unexpected_faults() {
        totals.push("failed with a fault".to_owned());
    }
    if !run.expectations.is_empty() {
        let met = run.expectations.iter().filter(|verdict| verdict.passed).count();
        totals.push(format!("{met} of {} met", counted(run.expectations.len(), "expectation")));
    }
    if !simulation.is_finish(run.ending) {
        totals.push("did not finish".to_owned());
        return totals;
    }
    for (name, value) in scenario.metrics.names().zip(&run.metrics).take(2) {
        totals.push(match *value {
            Some(value) => format!("{name} {}", rounded(value)),
            None => format!("{name} has no value"),
        });
    }
    totals
}
