//! The values of a run as expectations, which that run meets.

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::{AttributeCurve, Lane, Recording, Timeline, Topic};

/// The decimals that an expectation keeps of a value, at the least and at the most.
const DECIMALS: (f64, f64) = (2.0, 6.0);

/// That a formula has this value, at a time or else at the end. A long fraction is rounded, and given that much room.
pub fn expectation(at: Option<Time>, that: Formula, value: f64) -> Option<Expectation> {
    if !value.is_finite() {
        return None;
    }
    let scale = 10_f64.powf((3.0 - value.abs().log10().floor()).clamp(DECIMALS.0, DECIMALS.1));
    let (at, is) = (at.map(|at| Number(at.seconds())), Some(Number((value * scale).round() / scale + 0.0)));
    let short = Expectation { at, that, is, ..Expectation::default() };
    let roomy = Expectation { within: Number(1.0 / scale), ..short.clone() };
    let exact = Expectation { is: Some(Number(value)), ..short.clone() };
    [short, roomy, exact].into_iter().find(|expected| expected.is_met_by(value))
}

/// As a formula names it. Only a scenario's own actors have such a name.
fn written_name(recording: &Recording, actor: &Name) -> Option<String> {
    recording.simulation.scenario().actors.find(actor).map(|_| quoted(actor.as_str()).to_string())
}

fn formula(text: String) -> Formula {
    text.as_str().into()
}

/// An attribute's value.
pub fn of_curve(recording: &Recording, curve: &AttributeCurve, at: Option<Time>) -> Option<Expectation> {
    let that = format!("{}.{}", written_name(recording, &curve.actor)?, quoted(curve.attribute.as_str()));
    expectation(at, formula(that), at.map_or(curve.last(), |at| curve.at(at.seconds())).current)
}

/// A plotted formula may move between its samples, so where it does, this takes the next of those.
pub fn of_plot(recording: &Recording, curve: &AttributeCurve, at: Time) -> Option<Expectation> {
    let gap = Time::from_seconds(1.01 * recording.simulation.scenario().duration.0 / PLOT_SAMPLES);
    let next = curve.points.get(curve.points.partition_point(|point| point.time < at.seconds()));
    let at = next.map(|next| Time::from_seconds(next.time)).filter(|next| *next - at <= gap).unwrap_or(at);
    expectation(Some(at), curve.attribute.as_str().into(), curve.at(at.seconds()).current)
}

/// What State shows of an actor: a value, an effect's stacks, a tag's count, or an ability's runs or cooldown.
pub fn of_state(recording: &Recording, actor: &ActorMoment, topic: &Topic, at: Option<Time>) -> Option<Expectation> {
    let (names, who) = (recording.names(), written_name(recording, recording.actor(actor.id))?);
    let (name, what) = (Name::from(topic.name()), quoted(topic.name()));
    let (that, value) = match topic {
        Topic::Attribute(_) => {
            let held = actor.attributes.iter().find(|held| names.attribute(held.attribute).matches(&name))?;
            (format!("{who}.{what}"), held.current)
        }
        Topic::Effect(_) => {
            let entries = actor.entries.iter().filter(|entry| names.effect(entry.effect).matches(&name));
            (format!("stacks_of({who}, {what})"), entries.map(|entry| f64::from(entry.stacks)).sum())
        }
        Topic::Tag(_) => {
            let tags = actor.tags.iter().filter_map(|holder| holder.tag);
            let under = tags.filter(|tag| Tag(names.tag(*tag).clone()).is_under(&Tag(name.clone())));
            (format!("tag_count({who}, {what})"), under.count() as f64)
        }
        Topic::Ability(_) => {
            let held = actor.abilities.iter().find(|held| names.ability(held.ability).matches(&name))?;
            match held.runs {
                0 => (format!("cooldown({who}, {what})"), held.cooldown_left),
                runs => (format!("is_active({who}, {what})"), runs as f64),
            }
        }
        _ => return None,
    };
    expectation(at, formula(that), value)
}

/// A lasting effect's stacks, a tag's count, or how often an ability has started or an instant effect has landed.
pub fn of_lane(recording: &Recording, lane: &Lane, at: Time) -> Option<Expectation> {
    let (names, who) = (recording.names(), written_name(recording, &lane.actor)?);
    let (actor, what) = (recording.actor_called(&lane.actor)?, quoted(lane.topic.name()));
    let so_far = &recording.trace.events[..recording.count_until(at)];
    let happenings = so_far.iter().filter(|event| event.actor == actor).map(|event| &event.happening);
    let own = happenings.clone().filter(|happening| recording.topic(happening).as_ref() == Some(&lane.topic));
    let (that, value) = match &lane.topic {
        Topic::Ability(_) => {
            let uses = own.filter(|happening| matches!(happening, Happening::Activated { .. }));
            (format!("count(Activated, {who}, {what})"), uses.count() as u32)
        }
        Topic::Effect(_) if lane.bars.is_empty() => {
            let uses = own.filter(|happening| matches!(happening, Happening::Applied { .. }));
            (format!("count(Applied, {who}, {what})"), uses.count() as u32)
        }
        Topic::Effect(_) => {
            let mut entries = IndexMap::new();
            for happening in own {
                match *happening {
                    Happening::Applied { entry: Some(entry), stacks, .. }
                    | Happening::StacksDropped { entry, stacks, .. } => entries.insert(entry, stacks),
                    Happening::Expired { entry, .. } | Happening::Removed { entry, .. } => entries.swap_remove(&entry),
                    _ => None,
                };
            }
            (format!("stacks_of({who}, {what})"), entries.values().sum())
        }
        Topic::Tag(name) => {
            let mut counts = IndexMap::new();
            for happening in happenings {
                if let Happening::TagChanged { tag, count } = *happening
                    && Tag(names.tag(tag).clone()).is_under(&Tag(name.clone()))
                {
                    counts.insert(tag, count);
                }
            }
            (format!("tag_count({who}, {what})"), counts.values().sum())
        }
        _ => return None,
    };
    expectation(Some(at), formula(that), value.into())
}

pub fn of_metric(recording: &Recording, metric: usize) -> Option<Expectation> {
    let (_, that) = recording.simulation.scenario().metrics.get(metric)?;
    expectation(None, that.clone(), (*recording.run.metrics.get(metric)?)?)
}

/// A quick preview's totals, each with its name: how often its subject acted, and where each value peaked and ended.
pub fn of_totals(recording: &Recording, subject: &AssetId, timeline: &Timeline) -> Vec<(String, Expectation)> {
    let mut counts: IndexMap<(&str, &str, ActorId), usize> = IndexMap::new();
    for event in &recording.trace.events {
        let (title, kind) = match event.happening {
            Happening::Executed { entry: Some(_), .. } => ("Ticks on", "Executed"),
            Happening::Refused { .. } => ("Refusals on", "Refused"),
            Happening::Activated { .. } => ("Activations by", "Activated"),
            Happening::Failed { .. } => ("Failures of", "Failed"),
            _ => continue,
        };
        if recording.topic(&event.happening).and_then(|topic| topic.asset()).as_ref() == Some(subject) {
            *counts.entry((title, kind, event.actor)).or_default() += 1;
        }
    }
    let mut totals = Vec::new();
    for ((title, kind, actor), count) in counts {
        let Some(who) = written_name(recording, recording.actor(actor)) else { continue };
        let that = formula(format!("count({kind}, {who}, {})", quoted(subject.name.as_str())));
        let title = format!("{title} {}", recording.actor(actor));
        totals.extend(expectation(None, that, count as f64).map(|expected| (title, expected)));
    }
    for curve in &timeline.curves {
        let (title, first) = (format!("{}'s {}", curve.actor, curve.attribute), curve.points[0].current);
        let swing = |current: f64| (current - first).abs();
        let peak = curve.points.iter().rev().max_by(|one, other| swing(one.current).total_cmp(&swing(other.current)));
        if let Some(peak) = peak.filter(|peak| peak.current != curve.last().current) {
            let expected = of_curve(recording, curve, Some(Time::from_seconds(peak.time)));
            totals.extend(expected.map(|expected| (format!("{title} at its peak"), expected)));
        }
        totals.extend(of_curve(recording, curve, None).map(|expected| (format!("{title} at the end"), expected)));
    }
    totals
}
