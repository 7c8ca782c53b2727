//! Each actor's health, targets, effects and casts over a run.

use std::collections::VecDeque;

use gasworks_core::authoring::*;
use gasworks_project::edit::action_sites::actions;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Recording;
use super::spans::{Spans, Steps};

#[derive(Debug, Default)]
pub struct History {
    pub side: usize,
    pub health: Steps<f64>,
    /// What fills its health bar.
    pub full: Steps<f64>,
    pub target: Steps<ActorId>,
    pub statuses: Spans<Status>,
    pub casts: Spans<Cast>,
    /// When a summon's time runs out, if that is known.
    pub expiry: Option<Time>,
}

/// An entry, for as long as it is on and keeps its stacks.
#[derive(Clone, Copy, Debug)]
pub struct Status {
    pub effect: EffectId,
    pub source: ActorId,
    pub stacks: u32,
    /// When the entry goes, if the run sees that.
    pub end: Option<Time>,
}

/// A run of an ability that takes time.
#[derive(Clone, Copy, Debug)]
pub struct Cast {
    pub ability: AbilityId,
    /// In seconds. For one that is cut short, that of the longest run of its ability that was not.
    pub length: Option<f64>,
}

/// Where a full bar of health comes from.
#[derive(Clone, Copy)]
enum Maximum {
    Fixed(f64),
    Attribute(AttributeId),
    /// The most that the actor has had so far.
    Peak,
}

struct Entry {
    status: Status,
    is_on: bool,
    /// Its stretches so far, as places among its actor's statuses.
    spans: Vec<usize>,
}

struct Builder<'a> {
    recording: &'a Recording,
    histories: Vec<History>,
    health: Option<(AttributeId, Maximum)>,
    entries: FxHashMap<EntryNumber, Entry>,
    cooldowns: FxHashSet<EffectId>,
    /// The casts that have not ended, oldest first.
    casting: FxHashMap<(ActorId, AbilityId), VecDeque<usize>>,
    is_passive: FxHashMap<AbilityId, bool>,
    longest: FxHashMap<AbilityId, f64>,
}

pub fn histories(recording: &Recording) -> Vec<History> {
    let (histories, entries, cooldowns, casting, is_passive, longest) = Default::default();
    let health = health_of(recording);
    let mut builder = Builder { recording, histories, health, entries, cooldowns, casting, is_passive, longest };
    let mut lifetimes = FxHashMap::default();
    for member in recording.trace.roster.members() {
        let mut history = History::default();
        if let MemberOrigin::Summoned { action, .. } = member.origin {
            let lifetime = lifetimes.entry(action).or_insert_with(|| lifetime(recording, action));
            history.expiry = lifetime.map(|seconds| Time::from_seconds(member.spawned.seconds() + seconds));
        }
        if let Some(target) = member.target {
            history.target.set(member.spawned, target);
        }
        if let Some((health, maximum)) = health
            && member.attributes.contains(&health)
        {
            history.health.set(member.spawned, 0.0);
            history.full.set(member.spawned, if let Maximum::Fixed(full) = maximum { full } else { 0.0 });
        }
        builder.histories.push(history);
    }
    for (id, event) in recording.numbered(0..recording.trace.events.len()) {
        builder.take_in(id, event);
    }
    for history in &mut builder.histories {
        history.casts.all.retain(|cast| cast.until != Some(cast.since));
        for cast in history.casts.all.iter_mut().filter(|cast| cast.value.length.is_none()) {
            cast.value.length = builder.longest.get(&cast.value.ability).copied().filter(|length| *length > 0.0);
        }
        history.casts.seal();
        history.statuses.seal();
    }
    builder.histories
}

/// The `seconds` of a `Spawn`, if they were the same each time.
fn lifetime(recording: &Recording, spawn: SiteId) -> Option<f64> {
    let site = recording.names().site(spawn);
    let written = actions(recording.bundle.assets.get(&site.asset)?);
    let (_, Action::Spawn { seconds, .. }) = written.into_iter().find(|(path, _)| *path == site.path)? else {
        return None;
    };
    seconds.as_ref()?.constant().or_else(|| only_value(recording, &site.field("seconds")))
}

/// What a formula came to, if that was always the same.
fn only_value(recording: &Recording, site: &Site) -> Option<f64> {
    let is_it = |own: &Site| own.asset == site.asset && own.path == site.path;
    let mut samples = recording.trace.samples();
    let only = samples.find(|(own, samples)| samples.least == samples.most && is_it(recording.names().site(*own)));
    only.map(|(_, samples)| samples.most)
}

/// The `max` of health, where it takes working out for each actor.
pub fn maximum_formula(recording: &Recording) -> Option<Formula> {
    let (_, Maximum::Peak) = health_of(recording)? else { return None };
    let (_, health) = recording.bundle.attributes().find(|(name, _)| recording.is_health(name))?;
    health.max.clone()
}

fn health_of(recording: &Recording) -> Option<(AttributeId, Maximum)> {
    let (names, wanted) = (recording.names(), recording.bundle.vitals.health.as_ref()?);
    let held: FxHashSet<AttributeId> =
        recording.trace.roster.members().iter().flat_map(|member| member.attributes.iter().copied()).collect();
    let called = |name: &Name| held.iter().copied().find(|&attribute| names.attribute(attribute).matches(name));
    let health = called(wanted)?;
    let declared = recording.bundle.attributes().find(|(name, _)| name.matches(wanted));
    let maximum = match declared.and_then(|(_, attribute)| attribute.max.as_ref()) {
        None => None,
        Some(Formula::Constant(full)) => Some(Maximum::Fixed(*full)),
        Some(Formula::Text(text)) => {
            let read = parse(text).ok().and_then(|expression| called(&expression.attribute_read()?.1));
            let only = || only_value(recording, &names.attribute_site(health)?.field("max"));
            read.map(Maximum::Attribute).or_else(|| only().map(Maximum::Fixed))
        }
    };
    Some((health, maximum.unwrap_or(Maximum::Peak)))
}

impl Builder<'_> {
    fn take_in(&mut self, id: EventId, event: &Event) {
        let (time, history) = (event.time, &mut self.histories[event.actor.position()]);
        match event.happening {
            Happening::Changed { attribute, current, .. } => {
                let Some((health, maximum)) = self.health else { return };
                if attribute == health {
                    history.health.set(time, current);
                }
                let is_new_full = match maximum {
                    Maximum::Fixed(_) => false,
                    Maximum::Attribute(maximum) => attribute == maximum,
                    // While it is set up, its health may pass through a default that it never has.
                    Maximum::Peak if self.recording.is_setup(id) => attribute == health,
                    Maximum::Peak => attribute == health && history.full.at(time) < Some(current),
                };
                if is_new_full {
                    history.full.set(time, current);
                }
            }
            Happening::TargetSet { target } | Happening::Retargeted { target, .. } => history.target.set(time, target),
            Happening::Despawned { has_expired: true } => history.expiry = Some(time),
            Happening::Committed { ability } => self.cooldowns.extend(self.recording.names().price(ability)[1]),
            Happening::Activated { ability, .. } => self.begin_cast(event, ability),
            Happening::Ended { ability, cancelled } => self.end_cast(event, ability, cancelled),
            Happening::Applied { effect, entry: Some(entry), source, stacks, .. } => {
                let status = Status { effect, source, stacks, end: None };
                if self.is_news(id, event, effect) {
                    self.entries.entry(entry).or_insert(Entry { status, is_on: true, spans: Vec::new() });
                }
                self.change(event, entry, |entry| entry.status = status);
            }
            Happening::StacksDropped { entry, stacks, .. } => {
                self.change(event, entry, |entry| entry.status.stacks = stacks)
            }
            Happening::Inhibited { entry, .. } => self.change(event, entry, |entry| entry.is_on = false),
            Happening::Resumed { entry, .. } => self.change(event, entry, |entry| entry.is_on = true),
            Happening::Expired { entry, .. } | Happening::Removed { entry, .. } => {
                for span in self.entries.remove(&entry).into_iter().flat_map(|entry| entry.spans) {
                    let span = &mut history.statuses.all[span];
                    span.until.get_or_insert(time);
                    span.value.end = Some(time);
                }
            }
            _ => {}
        }
    }

    /// What an actor was born with, and its cooldowns, are not.
    fn is_news(&self, id: EventId, event: &Event, effect: EffectId) -> bool {
        let cause = self.recording.trace.causes(event).next();
        cause.is_some_and(|cause| matches!(cause.happening, Happening::Entered { .. }))
            || !(self.cooldowns.contains(&effect) || self.recording.is_setup(id))
    }

    fn change(&mut self, event: &Event, entry: EntryNumber, change: impl FnOnce(&mut Entry)) {
        let Some(entry) = self.entries.get_mut(&entry) else { return };
        let statuses = &mut self.histories[event.actor.position()].statuses;
        change(entry);
        if let Some(&last) = entry.spans.last() {
            statuses.all[last].until.get_or_insert(event.time);
        }
        if entry.is_on {
            entry.spans.push(statuses.push(event.time, None, entry.status));
        }
    }

    fn begin_cast(&mut self, event: &Event, ability: AbilityId) {
        let recording = self.recording;
        let is_passive = self.is_passive.entry(ability).or_insert_with(|| {
            let lasts = |trigger: &Trigger| matches!(trigger, Trigger::Granted | Trigger::TagPresent(_));
            let written = recording.bundle.get::<Ability>(recording.names().ability(ability));
            written.is_some_and(|written| written.triggers.iter().any(lasts))
        });
        if !*is_passive {
            let casts = &mut self.histories[event.actor.position()].casts;
            let cast = casts.push(event.time, None, Cast { ability, length: None });
            self.casting.entry((event.actor, ability)).or_default().push_back(cast);
        }
    }

    fn end_cast(&mut self, event: &Event, ability: AbilityId, is_cancelled: bool) {
        let Some(cast) = self.casting.get_mut(&(event.actor, ability)).and_then(VecDeque::pop_front) else { return };
        let cast = &mut self.histories[event.actor.position()].casts.all[cast];
        cast.until = Some(event.time);
        if !is_cancelled {
            let length = *cast.value.length.insert((event.time - cast.since).seconds());
            let longest = self.longest.entry(ability).or_default();
            *longest = longest.max(length);
        }
    }
}
