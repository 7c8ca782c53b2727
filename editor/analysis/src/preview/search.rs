//! Completes a quick preview's setup by trying: run, see what was missing, and run again.
//!
//! So the suggestions follow the real rules, through calculations and other effects, with no second copy of them.

use std::collections::HashSet;

use gasworks_core::authoring::*;
use indexmap::IndexSet;

use super::assumed::{is_attribute_effect, is_imported, is_set_by};
use super::{Choices, Setup, Traced};
use crate::report::{MilestoneKind, effect_of, milestones, starting_values};
use crate::staging::{SECOND_SOURCE, SOURCE, TARGET};

/// Attributes with these in their names run from 0 to 1.
const SHARES: [&str; 6] = ["chance", "steal", "leech", "tenacity", "percent", "reduction"];
pub const CALLER_VALUE: f64 = 20.0;
/// The share of its maximum at which a pool starts, where a full one would show nothing.
pub const LOW_POOL: f64 = 0.2;
/// Other effects to try against a cleanse, an immunity or a shield.
const MAX_PARTNERS: usize = 64;

/// A base for an attribute that a plain actor has at 0, or full. A pool gets this share of its maximum.
pub fn telling_base(bundle: &TrackedBundle, name: &Name, pool_share: f64) -> Option<(AttributeName, Number)> {
    let (name, attribute) = bundle.attributes().find(|(declared, _)| declared.matches(name))?;
    let most = attribute.max.as_ref().and_then(|max| {
        max.constant().or_else(|| {
            let Referent::Attribute(bound) = max.references().into_iter().next()?.to else { return None };
            Some(bundle.attributes().find(|(name, _)| name.matches(&bound))?.1.default.0)
        })
    });
    let base = match most {
        Some(most) if attribute.starts_full && most > 0.0 => most * pool_share,
        _ if attribute.starts_full || attribute.meta || attribute.default.0 != 0.0 => return None,
        Some(most) if most <= 1.0 => 0.25,
        _ if SHARES.iter().any(|word| name.key().contains(word)) => 0.25,
        _ => 10.0,
    };
    Some((name.clone(), Number(base)))
}

/// Whether someone is defeated, then how many effects take part, then how much they do.
fn clutter(run: &Traced) -> (bool, usize, usize) {
    let effects =
        || run.recording.trace.events.iter().filter_map(|event| effect_of(&event.happening)).map(|(effect, _)| effect);
    let is_fatal = milestones(&run.recording).iter().any(|milestone| milestone.kind == MilestoneKind::Defeat);
    (is_fatal, effects().collect::<HashSet<_>>().len(), effects().count())
}

/// Other effects to try it with. In a large project, those that it names, or whose tags it does, come first.
fn partners<'b>(bundle: &TrackedBundle<'b>, subject: &Name) -> Vec<&'b Name> {
    let mut others: Vec<_> = bundle.all::<Effect>().filter(|(name, _)| !name.matches(subject)).collect();
    if others.len() > MAX_PARTNERS {
        let named = bundle.get(subject).map(|effect| bundle.whole_effect(effect).references()).unwrap_or_default();
        let is_named = |name: &Name, effect: &Effect| {
            let ancestors = bundle.ancestors(effect).unwrap_or_default();
            let line = || ancestors.iter().map(|(_, ancestor)| *ancestor).chain([effect]);
            let tags = || line().flat_map(|effect| effect.asset_tags.iter().chain(&effect.granted_tags));
            named.iter().any(|reference| match &reference.to {
                Referent::Asset(id) => id.kind == Kind::Effect && id.name.matches(name),
                Referent::Tag(tag) => tags().any(|own| own.is_under(tag)),
                Referent::Attribute(_) | Referent::Curve(_) => false,
            })
        };
        others.sort_by_cached_key(|(name, effect)| !is_named(name, effect));
    }
    others.into_iter().take(MAX_PARTNERS).map(|(name, _)| name).collect()
}

pub struct Search<'a> {
    pub bundle: &'a TrackedBundle<'a>,
    pub subject: &'a AssetId,
    pub choices: &'a Choices,
    pub setup: Setup,
}

impl Search<'_> {
    /// Keeps the other effect with which the run `works` and least else happens.
    pub fn find_partner(
        &mut self,
        seconds_after: f64,
        cast: impl Fn(&mut Setup, EffectName),
        works: impl Fn(&Traced) -> bool,
    ) {
        let (alone, mut working) = (self.setup.clone(), Vec::new());
        for partner in partners(self.bundle, &self.subject.name) {
            cast(&mut self.setup, partner.clone().into());
            let run = self.complete(seconds_after).filter(&works);
            let tried = std::mem::replace(&mut self.setup, alone.clone());
            working.extend(run.map(|run| (clutter(&run), tried)));
        }
        self.setup = working.into_iter().min_by_key(|(clutter, _)| *clutter).map_or(alone, |(_, setup)| setup);
    }

    /// Runs until nothing more is found to be missing. `None` if the effect has errors.
    pub fn complete(&mut self, seconds_after: f64) -> Option<Traced> {
        let mut rounds = 0;
        loop {
            let run = self.trial(&self.setup, seconds_after)?;
            let before = self.setup.clone();
            self.set_missing_caller_values(&run);
            self.grant_missing_abilities(&run);
            self.send_missing_turns(&run);
            self.come_into_range(&run);
            self.feed_idle_calculations(&run);
            let unfilled = self.setup.clone();
            self.fill_imported_pools(&run);
            if self.setup == unfilled {
                self.give_missing_resources(&run);
            }
            if self.setup == before {
                self.make_room_in_pools(&run);
            }
            if self.setup == before {
                self.wake_idle_modifiers(&run);
            }
            rounds += 1;
            if self.setup == before || rounds == 6 {
                return Some(run);
            }
        }
    }

    pub fn trial(&self, setup: &Setup, seconds_after: f64) -> Option<Traced> {
        let trial = Setup { seconds: setup.last_application(self.subject.kind) + seconds_after, ..setup.clone() };
        Traced::new(self.bundle, self.subject, Some(&trial), None, &[], None).ok()
    }

    /// The events that an entry counts, unless something in the run already sends them.
    fn send_missing_turns(&mut self, run: &Traced) {
        let names = run.recording.names();
        let (mut counted, mut heard) = (IndexSet::new(), HashSet::new());
        for event in run.events_that_matter().take_while(|_| self.choices.turns.is_none()) {
            match event.happening {
                Happening::Applied { effect, entry: Some(_), .. } => {
                    counted.extend(names.counted_events(effect).into_iter().flatten())
                }
                Happening::Event { tag, .. } => _ = heard.insert(tag),
                _ => {}
            }
        }
        let named = |tag: &TagId| Tag(names.tag(*tag).clone());
        let mut counted: Vec<Tag> = counted.iter().map(named).collect();
        // One `Turn.End` serves what counts `Turn` too.
        counted.sort_by_key(|tag| std::cmp::Reverse(tag.key().len()));
        for tag in counted {
            if !heard.iter().map(named).chain(self.setup.turns.iter().cloned()).any(|sent| sent.is_under(&tag)) {
                self.setup.turns.push(tag);
            }
        }
    }

    fn set_missing_caller_values(&mut self, run: &Traced) {
        for event in run
            .recording
            .trace
            .events
            .iter()
            .filter(|_| self.choices.set_by_caller.is_none() && self.subject.kind != Kind::Ability)
        {
            if let Happening::Fault { fault: Fault::CallerNotSet(tag), .. } = event.happening {
                let tag = Tag::from(run.recording.simulation.names().tag(tag).clone());
                self.setup.set_by_caller.set(tag.clone(), Number(self.usual_caller_value(&tag)));
            }
        }
    }

    /// Those that something tried to activate, as a spell does the part of it that outlasts the caster.
    fn grant_missing_abilities(&mut self, run: &Traced) {
        for event in run.events_that_matter() {
            let Happening::Failed { ability, reasons } = event.happening else { continue };
            let (granted, chosen) = match run.recording.actor(event.actor).key() {
                TARGET => (&mut self.setup.target_abilities, &self.choices.target_abilities),
                SOURCE | SECOND_SOURCE => (&mut self.setup.source_abilities, &self.choices.source_abilities),
                _ => continue,
            };
            let name = run.recording.names().ability(ability);
            if reasons.contains(Reason::NotGranted)
                && chosen.is_none()
                && !granted.iter().any(|held| held.matches(name))
            {
                granted.push(name.clone().into());
            }
        }
    }

    /// What a cost needs and only a fight supplies, such as rage or each turn's action. Enough for every press.
    fn give_missing_resources(&mut self, run: &Traced) {
        let (recording, mut has_paid) = (&run.recording, false);
        if self.choices.source_bases.is_some() || self.subject.kind != Kind::Ability {
            return;
        }
        for (id, event) in recording.numbered(0..recording.trace.events.len()) {
            let is_subject = |ability| {
                recording.actor(event.actor).key() == SOURCE
                    && recording.names().ability(ability).matches(&self.subject.name)
            };
            match event.happening {
                Happening::Committed { ability } if is_subject(ability) => has_paid = true,
                // Running out in real time is something to see.
                Happening::Failed { ability, .. }
                    if is_subject(ability) && !(has_paid && self.setup.turns.is_empty()) =>
                {
                    for check in recording.trace.checks(id) {
                        if let Evidence::Short { attribute, needs, has: 0.0 } = check.evidence {
                            let enough = needs * f64::from(self.setup.times(Kind::Ability));
                            self.setup
                                .source_bases
                                .set(recording.names().attribute(attribute).clone().into(), Number(enough));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// Half of no armour is no change, and nor is a bonus for low health at full health. So where a modifier
    /// of the effect moves nothing, what it scales or reads starts elsewhere.
    fn wake_idle_modifiers(&mut self, run: &Traced) {
        let Some(effect) = self.bundle.asset(self.subject).and_then(Effect::of) else { return };
        let names = run.recording.names();
        let moves = |event: &Event, name: &Name| match event.happening {
            Happening::Changed { attribute, .. } => names.attribute(attribute).matches(name),
            Happening::Wrote { attribute, change, .. } => change != 0.0 && names.attribute(attribute).matches(name),
            _ => false,
        };
        let effect = self.bundle.whole_effect(effect);
        // An attribute effect may well set something to the 0 that it starts at.
        let sets_up = is_attribute_effect(&self.subject.name, &effect) && is_imported(self.bundle);
        for Modifier { attribute, op, magnitude, .. } in effect.modifiers {
            if run.events_that_matter().take(2_000).any(|event| moves(event, &attribute)) {
                continue;
            }
            let needs_base = !(matches!(op, Op::Add | Op::AddFinal) || sets_up && op == Op::Override);
            let mut wanted = Vec::from_iter(needs_base.then_some((Role::Target, attribute)));
            let text = magnitude.to_string();
            for Reference { to, span, .. } in magnitude.references() {
                if let (Referent::Attribute(read), Some(span)) = (to, span) {
                    let is_of_source = fold(&text[span]).contains("source.");
                    wanted.push((if is_of_source { Role::Source } else { Role::Target }, read));
                }
            }
            for (role, name) in wanted {
                if is_set_by(self.bundle, &self.setup.attribute_effects, &name) {
                    continue;
                }
                let Setup { cast, source_bases, target_bases, .. } = &mut self.setup;
                let (bases, chosen, actor) = match role {
                    Role::Source => (source_bases, &self.choices.source_bases, &cast.source),
                    _ => (target_bases, &self.choices.target_bases, &cast.target),
                };
                if chosen.is_none() && actor.is_none() && bases.find(&name).is_none() {
                    bases.extend(telling_base(self.bundle, &name, LOW_POOL));
                }
            }
        }
    }

    /// Healing a full pool shows nothing, and nor does finishing off a healthy target, so such a
    /// pool starts low.
    fn make_room_in_pools(&mut self, run: &Traced) {
        let start = starting_values(&run.recording, &run.recording.trace, run.recording.trace.setup_length);
        let names = run.recording.simulation.names();
        // A write of 0 may heal a share of what is missing. With a follow-up, it is a hit that was stopped.
        let heals = |magnitude: f64| magnitude > 0.0 || (magnitude == 0.0 && self.setup.follow_up.is_none());
        let mut wanted = Vec::new();
        for event in run.events_that_matter() {
            match event.happening {
                Happening::Wrote { attribute, op: Op::Add | Op::AddFinal, magnitude, change, .. }
                    if heals(magnitude) && change == 0.0 =>
                {
                    let has_moved = |other: &Event| {
                        other.actor == event.actor
                            && matches!(other.happening, Happening::Changed { attribute: changed, .. } if changed == attribute)
                    };
                    if !wanted.contains(&(event.actor, attribute))
                        && !run.events_that_matter().take(2_000).any(has_moved)
                    {
                        wanted.push((event.actor, attribute));
                    }
                }
                Happening::Refused { effect, reasons, .. }
                    if reasons.contains(Reason::Condition) && names.effect(effect).matches(&self.subject.name) =>
                {
                    let condition = self
                        .bundle
                        .get(&self.subject.name)
                        .map(|effect| self.bundle.whole_effect(effect).condition.references());
                    let is_read = |attribute| {
                        condition.iter().flatten().any(|read| matches!(&read.to, Referent::Attribute(name) if name.matches(names.attribute(attribute))))
                    };
                    wanted
                        .extend(start.keys().filter(|(actor, attribute)| *actor == event.actor && is_read(*attribute)));
                }
                _ => {}
            }
        }
        for (actor, attribute) in wanted {
            let name = names.attribute(attribute);
            let (bases, chosen) = match run.recording.actor(actor).key() {
                TARGET => (&mut self.setup.target_bases, &self.choices.target_bases),
                SOURCE => (&mut self.setup.source_bases, &self.choices.source_bases),
                _ => continue,
            };
            let is_pool =
                self.bundle.attributes().any(|(declared, attribute)| attribute.starts_full && declared.matches(name));
            if is_pool && chosen.is_none() && bases.find(name).is_none() {
                bases.set(name.clone().into(), Number((start[&(actor, attribute)].base * LOW_POOL).round()));
            }
        }
    }
}
