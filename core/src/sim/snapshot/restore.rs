//! From a document to the facts of a world. What the library has no name or no place for is left out.

use rand_pcg::Pcg64;
use rustc_hash::FxHashMap;

use super::document::{self as saved, ActorRef, Document, NameRef, SavedName};
use super::settings;
use super::swap::Carryover;
use crate::library::code::{Capture, Captured, Who};
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::geometry::{Capsule, Motion, Sector};
use crate::sim::ids::{EntryId, Maker, SlotId, VariablesId};
use crate::sim::index::{Modifier, SortedMap};
use crate::sim::store::*;

type Makers = FxHashMap<saved::Maker, Maker>;

struct Reader<'r> {
    library: &'r Library,
    names: Vec<HashedName>,
    facts: Facts,
    carryover: &'r mut Carryover,
    /// The entries so far that have links, whose makers may be on later actors.
    links: Vec<(EntryId, saved::Extras)>,
    /// Of all the document's actors.
    serials: Vec<u32>,
}

/// Also says whether the document is of this very library, so that its world can go on as it is.
pub(super) fn facts(library: &Library, document: &Document, carryover: &mut Carryover) -> (Facts, bool) {
    let &Document { seed, spawned, runs_begun, latest_age, .. } = document;
    let ids = |actors: &[ActorRef]| actors.iter().copied().map(actor_id).collect();
    let despawned = Despawned {
        still_referenced: ids(&document.still_referenced),
        referenced_at_last_sweep: document.referenced_at_last_sweep as usize,
        vacant: ids(&document.vacant),
    };
    let mut facts = Facts {
        seed,
        spawned,
        runs_begun,
        latest_age,
        settings: settings::restored(&document.settings),
        despawned,
        ..Facts::default()
    };
    for &(name, number) in &document.name_numbers {
        let name = library.catalogue.template(NameHash(name));
        facts.name_numbers.insert(name, number.max(facts.name_numbers.get(name).unwrap_or(0)));
    }
    let (names, serials) =
        (document.names.iter().map(hashed).collect(), document.actors.iter().map(|actor| actor.serial).collect());
    let mut reader = Reader { library, names, facts, carryover, links: Vec::new(), serials };
    for actor in &document.actors {
        reader.actor(actor, Time::from_microseconds(document.now));
    }
    let has_links = !reader.links.is_empty()
        || document.actors.iter().any(|actor| actor.tenure.is_some())
        || document.delayed.iter().any(|delayed| delayed.link.is_some());
    let makers = if has_links { reader.makers() } else { Makers::default() };
    reader.link(&makers);
    for (actor, saved) in reader.facts.actors.ids().zip(&document.actors) {
        reader.tenure(actor, saved, &makers);
    }
    for delayed in &document.delayed {
        reader.delayed(delayed, &makers);
    }
    for projectile in &document.projectiles {
        reader.projectile(projectile);
    }
    // The same text is not enough, since a correction to the rules may give its actors more attributes.
    let is_same = document.fingerprint == library.catalogue.fingerprint && !reader.lacks_attributes();
    reader.workload(&document.workload, is_same);
    (reader.facts, is_same)
}

pub(super) fn hashed(name: &SavedName) -> HashedName {
    match name {
        SavedName::Text(text) => HashedName::of(text.as_str().into()),
        SavedName::Hash(hash) => HashedName { hash: NameHash(*hash), key: None },
        SavedName::Folded(key) => HashedName::of_key(key),
    }
}

fn actor_id(actor: ActorRef) -> ActorId {
    ActorId::at(actor as usize)
}

fn time(microseconds: i64) -> Time {
    Time::from_microseconds(microseconds)
}

fn values(&saved::Values { base, current, min, max }: &saved::Values, is_present: bool) -> Values {
    Values { base, current, min, max, is_present }
}

fn who(role: &saved::Role) -> Who {
    match role {
        saved::Role::Source => Who::SOURCE,
        saved::Role::Target => Who::TARGET,
        saved::Role::Other => Who::OTHER,
        saved::Role::Owner => Who::OWNER,
    }
}

/// Names.
impl Reader<'_> {
    fn tag(&self, name: NameRef) -> Option<TagId> {
        self.library.catalogue.tag(TagKey(self.names[name as usize].hash)).ok()
    }

    fn tags(&self, names: &[NameRef]) -> Vec<TagId> {
        names.iter().filter_map(|&name| self.tag(name)).collect()
    }

    fn attribute(&self, name: NameRef) -> Option<AttributeId> {
        self.library.catalogue.attribute(AttributeKey(self.names[name as usize].hash)).ok()
    }

    fn effect(&self, name: NameRef) -> Option<EffectId> {
        self.library.catalogue.effect(EffectKey(self.names[name as usize].hash)).ok()
    }

    fn ability(&self, name: NameRef) -> Option<AbilityId> {
        self.library.catalogue.ability(AbilityKey(self.names[name as usize].hash)).ok()
    }

    /// The library may know a name of which the save has only the hash.
    fn template(&self, name: Option<NameRef>) -> Option<HashedName> {
        let saved = Some(self.names[name? as usize].clone());
        self.library.template_of(&saved).map_or(saved, |known| known.template.clone())
    }

    /// An ability whose runs can go on.
    fn graph(&self, graph: &saved::Graph) -> Option<AbilityId> {
        self.ability(graph.ability).filter(|&ability| self.library.catalogue.shapes[ability] == graph.shape)
    }
}

impl Reader<'_> {
    fn slot(&self, actor: ActorId, attribute: AttributeId) -> SlotId {
        SlotId::of(actor, attribute, self.library.attributes.len())
    }

    fn lacks_attributes(&self) -> bool {
        self.facts.actors.ids().zip(self.facts.actors.iter()).any(|(id, actor)| {
            let wanted = self.library.template_of(&actor.template).map_or(&[][..], |template| &template.attributes);
            !actor.is_gone && wanted.iter().any(|&attribute| !self.facts.values[self.slot(id, attribute)].is_present)
        })
    }

    /// Another library may have mended what ran away, so it starts with a clean sheet.
    fn workload(&mut self, saved: &saved::Workload, is_of_this_library: bool) {
        if !is_of_this_library {
            return;
        }
        let culprit = |culprit| match culprit {
            saved::Culprit::Effect(effect) => self.effect(effect).map(Culprit::Effect),
            saved::Culprit::Ability(ability) => self.ability(ability).map(Culprit::Ability),
            saved::Culprit::Actor(template) => Some(Culprit::Actor(NameHash(template))),
        };
        let mut workload = Workload { debt: saved.debt, ..Workload::default() };
        for &(own, serial, work) in &saved.blame {
            if let Some(own) = culprit(own) {
                workload.blame.insert((own, serial), work);
                workload.blamed += work;
            }
        }
        for &(own, until, ref actors) in &saved.bans {
            workload.bans.extend(culprit(own).map(|culprit| Ban {
                culprit,
                until: time(until),
                actors: actors.clone(),
            }));
        }
        self.facts.workload = workload;
    }

    fn actor(&mut self, actor: &saved::Actor, now: Time) {
        let (mut loose_tags, mut detached_tags) = (SortedMap::default(), Vec::new());
        for &saved::Tag { name, count, loose } in &actor.tags {
            let Some(tag) = self.tag(name) else { continue };
            // Two tags may have been merged.
            let all = loose + loose_tags.get(tag).unwrap_or(0);
            loose_tags.set(tag, all, all > 0);
            if actor.is_gone {
                detached_tags.extend((loose..count).map(|_| tag));
            }
        }
        let mut kept_variables = Vec::new();
        for (graph, values) in &actor.kept_variables {
            if let Some(ability) = self.graph(graph) {
                kept_variables.push((ability, self.facts.variables.insert(values[..].into())));
            }
        }
        let saved::Motion { from, to, since, until } = actor.motion;
        let id = self.facts.actors.push(Actor {
            serial: actor.serial,
            template: self.template(actor.template),
            is_gone: actor.is_gone,
            is_starting: false,
            level: actor.level,
            target: actor.target.map(actor_id),
            team: actor.team.map(|team| self.names[team as usize].clone()),
            radius: actor.radius,
            motion: Motion { from: from.into(), to: to.into(), since: time(since), until: time(until) },
            facing: actor.facing,
            dash: None,
            montage: None,
            rng: Pcg64::from_state(actor.dice.state, actor.dice.stream),
            loose_tags,
            detached_tags,
            grants: Vec::new(),
            kept_variables,
            held_inputs: self.tags(&actor.held_inputs),
            buffered: actor.buffered.as_ref().and_then(|buffered| self.buffered(buffered)).map(Box::new),
            owner: actor.owner.map(actor_id),
            is_summon: actor.is_summon,
            ai: actor.ai.into(),
            founder: actor.founder,
            tenure: None,
            gait: match actor.gait {
                saved::Gait::Still => Gait::Still,
                saved::Gait::Walk => Gait::Walk,
                saved::Gait::Dash => Gait::Dash,
                saved::Gait::Push => Gait::Push,
            },
            pursued: actor.pursued.map(actor_id),
            goal: actor.goal.as_ref().map(|goal| match *goal {
                saved::Goal::Within(distance) => Goal::Within(distance),
                saved::Goal::Beyond(distance) => Goal::Beyond(distance),
            }),
            steering: actor.steering.map(Into::into),
            alarm: actor.alarm.map_or(Time::NEVER, time),
        });

        for _ in self.library.attributes.ids() {
            self.facts.values.push(Values::ABSENT);
        }
        for attribute in &actor.attributes {
            if let Some(slot) = self.attribute(attribute.name).map(|attribute| self.slot(id, attribute)) {
                self.facts.values[slot] = values(&attribute.values, attribute.is_present);
            }
        }
        let entries: Vec<EntryId> = actor.entries.iter().filter_map(|entry| self.entry(id, entry)).collect();
        self.facts.actors[id].grants = actor.grants.iter().filter_map(|grant| self.grant(grant, &entries)).collect();
        for run in &actor.runs {
            self.run(id, actor, run);
        }
        let restored = &mut self.facts.actors[id];
        if actor.dash.is_some() && restored.dash.is_none() {
            (restored.motion, restored.gait) = (Motion::still(restored.motion.at(now), now), Gait::Still);
        }
    }

    fn tenure(&mut self, actor: ActorId, saved: &saved::Actor, makers: &Makers) {
        let Some(saved::Tenure { age, end, link }) = saved.tenure else { return };
        let maker = link.and_then(|maker| makers.get(&maker).copied());
        if link.is_some() && maker.is_none() {
            self.carryover.dismissed.push(actor);
        }
        self.facts.actors[actor].tenure = Some(Tenure { age, end: end.map_or(Time::NEVER, time), link: maker }.into());
    }

    /// Without its links. It has no area if its effect has none any more.
    fn extras(&self, saved: &saved::Extras, has_area: bool) -> Extras {
        let &saved::Extras {
            strength,
            live_duration,
            pending_period,
            is_in_turn,
            ref stack_ends,
            links: _,
            cut_off,
            circle,
            ref in_area,
            ref contacts,
        } = saved;
        let stack_ends =
            stack_ends.iter().map(|&(at, stacks, _)| StackEnd { at: time(at), stacks, link: None }).collect();
        let mut area = AreaState::default();
        if let Some(saved::Circle { centre, radius, source, gift: _ }) = circle {
            area.circle = Some(Circle { centre: centre.map(Into::into), radius, source: actor_id(source) });
        }
        for &(member, since, is_held) in in_area {
            area.members
                .insert(self.serials[member as usize], Inside { actor: actor_id(member), since: time(since), is_held });
        }
        if let Some(saved) = contacts {
            let contacts = area.contacts.insert(SortedMap::default());
            for &actor in saved {
                contacts.insert(self.serials[actor as usize], actor_id(actor));
            }
        }
        let area = has_area.then(|| area.into());
        Extras {
            strength,
            live_duration,
            pending_period,
            is_in_turn,
            stack_ends,
            links: SortedMap::default(),
            cut_off,
            area,
        }
    }

    fn buffered(
        &self,
        &saved::Buffered { age, ability, target, point, until, next_try }: &saved::Buffered,
    ) -> Option<Buffered> {
        let (ability, target) = (self.ability(ability)?, actor_id(target));
        Some(Buffered { age, ability, target, point: point.into(), until: time(until), next_try: time(next_try) })
    }

    fn entry(&mut self, target: ActorId, entry: &saved::Entry) -> Option<EntryId> {
        let effect = self.effect(entry.effect).filter(|&effect| !self.library.effects[effect].is_instant)?;
        let definition = &self.library.effects[effect];
        let mut variables = Variables::new();
        for (index, code) in definition.variables.iter().enumerate() {
            let name = NameHash::of(&self.library.name_at(code.site));
            let saved = entry.variables.iter().find(|(saved, _)| self.names[*saved as usize].hash == name);
            variables.push(saved.map_or(0.0, |(_, value)| *value));
            if saved.is_none() {
                self.carryover.new_variables.insert((entry.age, index));
            }
        }
        let circle = entry.extras.as_ref().and_then(|extras| extras.circle);
        if circle
            .zip(definition.area.as_ref())
            .is_some_and(|(circle, area)| self.effect(circle.gift) != Some(area.gift))
        {
            self.carryover.other_gifts.push((target, entry.age));
        }
        let or_zero = |saved: &[f64], row: usize| saved.get(row).copied().unwrap_or(0.0);
        let restored = Entry {
            effect,
            target,
            age: entry.age,
            spec: self.spec(&entry.spec),
            stacks: entry.stacks,
            variables: (!variables.is_empty()).then(|| self.facts.variables.insert(variables)),
            ability_levels: (0..definition.granted_abilities.len())
                .map(|row| or_zero(&entry.ability_levels, row))
                .collect(),
            magnitudes: (0..definition.lasting_modifiers().len()).map(|row| or_zero(&entry.magnitudes, row)).collect(),
            duration: entry.duration.map(time),
            end: entry.end.map(time),
            counts_events: entry.counts_events,
            extras: entry.extras.as_ref().map(|saved| self.extras(saved, definition.area.is_some()).into()),
            ticks: entry.ticks.as_ref().map(|ticks| Ticks::new(time(ticks.start), ticks.interval, ticks.next)),
            is_on: entry.is_on,
            is_gone: false,
            is_queued: false,
        };
        let restored = self.facts.entries.insert(restored);
        let linked = entry.extras.iter().filter(|extras| !extras.links.is_empty());
        self.links.extend(linked.map(|extras| (restored, extras.clone())));
        Some(restored)
    }

    fn makers(&self) -> Makers {
        let mut makers: Makers =
            self.facts.runs.iter().map(|(id, run)| (saved::Maker::Run(run.number), Maker::Run(id))).collect();
        for (id, entry) in self.facts.entries.iter() {
            makers.insert(saved::Maker::Entry(entry.age), Maker::Entry(id));
            if self.library.effects[entry.effect].area.is_some() {
                makers.insert(saved::Maker::Area(entry.age), Maker::Area(id));
            }
        }
        makers
    }

    fn link(&mut self, makers: &Makers) {
        for (entry, saved) in std::mem::take(&mut self.links) {
            let held = &mut self.facts.entries[entry];
            let (extras, mut orphans) = (held.extras.get_or_insert_default(), 0_u32);
            for &(maker, stacks) in &saved.links {
                match makers.get(&maker) {
                    Some(&maker) => extras.links.insert(maker, stacks),
                    None => orphans = orphans.saturating_add(stacks),
                }
            }
            for (end, (_, _, link)) in extras.stack_ends.iter_mut().zip(&saved.stack_ends) {
                end.link = link.and_then(|maker| makers.get(&maker).copied());
                end.link = end.link.filter(|&maker| extras.links.get(maker).is_some());
            }
            if orphans > 0 {
                let is_orphan =
                    |place: usize, end: &StackEnd| end.link.is_none() && saved.stack_ends[place].2.is_some();
                self.carryover.unlinked.push((held.target, held.age, extras.let_go(orphans, is_orphan)));
            }
        }
    }

    fn origin(&self, origin: &saved::Origin) -> Origin {
        Origin {
            effect: origin.effect.and_then(|effect| self.effect(effect)),
            ability: origin.ability.and_then(|ability| self.ability(ability)),
        }
    }

    fn spec(&self, saved: &saved::Spec) -> Spec {
        let (origin, since) = (self.origin(&saved.origin), saved.since.map_or(Time::NEVER, time));
        let mut spec =
            Spec { origin, since, point: saved.point.into(), ..Spec::new(actor_id(saved.source), saved.level) };
        for &(tag, value) in &saved.set_by_caller {
            if let Some(tag) = self.tag(tag) {
                spec.set_caller_value(tag, value);
            }
        }
        let source_tags = self.tags(&saved.source_tags);
        let snapshots: Vec<Snapshot> = saved.snapshots.iter().filter_map(|snapshot| self.snapshot(snapshot)).collect();
        if !source_tags.is_empty() || !snapshots.is_empty() {
            *spec.frozen_mut() = Frozen { source_tags, snapshots };
        }
        spec
    }

    fn snapshot(&self, snapshot: &saved::Snapshot) -> Option<Snapshot> {
        let what = match &snapshot.what {
            saved::Frozen::Attribute(attribute) => Captured::Attribute(self.attribute(*attribute)?),
            saved::Frozen::TagCount(tag) => Captured::TagCount(self.tag(*tag)?),
            saved::Frozen::Stacks(effect, from) => Captured::Stacks(self.effect(*effect)?, from.as_ref().map(who)),
        };
        let mut modifiers = Vec::new();
        for &saved::FrozenModifier { effect, row, channel, magnitude } in &snapshot.modifiers {
            if let Some(effect) = self.effect(effect)
                && (row as usize) < self.library.effects[effect].modifiers.len()
            {
                // Nothing asks a frozen modifier for its entry.
                modifiers.push(Modifier {
                    channel,
                    magnitude,
                    ..Modifier::new(self.library, EntryId::at(0), 0, effect, row)
                });
            }
        }
        Some(Snapshot {
            capture: Capture { who: who(&snapshot.of), what },
            values: values(&snapshot.values, false),
            modifiers,
        })
    }

    /// `entries` are its actor's, oldest first.
    fn grant(&self, grant: &saved::Grant, entries: &[EntryId]) -> Option<Grant> {
        let ability = self.ability(grant.ability)?;
        let still_gives = |age| {
            let place = entries.binary_search_by_key(&age, |&entry| self.facts.entries[entry].age);
            let effect = place.map(|place| &self.library.effects[self.facts.entries[entries[place]].effect]);
            effect.is_ok_and(|effect| effect.granted_abilities.iter().any(|row| row.ability == ability))
        };
        let givers = grant.givers.iter().filter(|giver| giver.entry.is_none_or(still_gives));
        let givers = givers.map(|&saved::Giver { entry, level, input }| Giver {
            entry,
            level,
            input: input.and_then(|input| self.tag(input)),
        });
        let mut restored =
            Grant { ability, givers: givers.collect(), charges: grant.charges, seen: grant.seen.clone() };
        restored.seen.resize(self.library.abilities[ability].triggers.len(), false);
        (!restored.givers.is_empty()).then_some(restored)
    }

    fn ability_variables(&mut self, owner: ActorId, ability: AbilityId, own: &[f64]) -> Option<VariablesId> {
        if !own.is_empty() {
            return Some(self.facts.variables.insert(own.into()));
        }
        self.facts.actors[owner].kept_variables_of(ability)
    }

    fn run(&mut self, owner: ActorId, actor: &saved::Actor, saved: &saved::Run) {
        let Some(ability) = self.graph(&saved.graph) else {
            self.carryover.stopped.push((owner, AbilityKey(self.names[saved.graph.ability as usize].hash)));
            return;
        };
        let run = Run {
            number: saved.number,
            ability,
            spec: self.spec(&saved.spec),
            target: actor_id(saved.target),
            variables: self.ability_variables(owner, ability, &saved.variables),
            input: saved.input.and_then(|input| self.tag(input)),
            flows: saved.waits.len() as u32,
            has_ended: false,
        };
        let run = self.facts.runs.insert(run);
        for saved in &saved.waits {
            let flow = self.flow(&saved.flow);
            let wait = self.facts.waits.insert(Wait {
                owner,
                age: saved.age,
                run,
                ability,
                node: saved.node,
                flow,
                started: time(saved.started),
                progress: progress(&saved.progress),
                alarm: saved.alarm.map(|(at, age)| Alarm { at: time(at), age }),
                open_windows: self.tags(&saved.open_windows),
                skips_to: None,
                is_gone: false,
                is_queued: false,
            });
            if actor.dash == Some(saved.age) {
                self.facts.actors[owner].dash = Some(wait);
            } else if actor.montage == Some(saved.age) {
                self.facts.actors[owner].montage = Some(wait);
            }
        }
    }

    fn flow(
        &mut self,
        &saved::Flow { target, value, index, ref sender, is_aimed, ref former_targets }: &saved::Flow,
    ) -> Flow {
        Flow {
            target: actor_id(target),
            trail: self.facts.trails.add(former_targets.iter().copied().map(actor_id)),
            payload: Payload { value, index, sender: self.origin(sender), can_reply: false, is_aimed },
        }
    }

    fn delayed(&mut self, delayed: &saved::Delayed, makers: &Makers) {
        let &saved::Delayed { age, due, effect, ref spec, target, stacks, link } = delayed;
        if let Some(effect) = self.effect(effect)
            && link.is_none_or(|maker| makers.contains_key(&maker))
        {
            self.facts.delayed.insert(Delayed {
                age,
                due: time(due),
                spec: self.spec(spec),
                effect,
                target: actor_id(target),
                stacks,
                link: link.map(|maker| makers[&maker]),
            });
        }
    }

    fn projectile(&mut self, saved: &saved::Projectile) {
        let Some(ability) = self.graph(&saved.graph) else { return };
        let mut spec = self.spec(&saved.spec);
        // It had no tags at its launch, which is not the same as having frozen none.
        spec.frozen_mut();
        let saved::Course { hits, pierces_left, bounces_left, range, fan, next_turn, is_left_to_game } = saved.course;
        let mut projectile = Projectile {
            age: saved.age,
            variables: self.ability_variables(spec.source, ability, &saved.variables),
            spec,
            ability,
            node: saved.node,
            flow: self.flow(&saved.flow),
            radius: saved.radius,
            from: saved.from.into(),
            velocity: saved.velocity.into(),
            launched: time(saved.launched),
            lifetime: saved.lifetime,
            contact: saved.contact.map(|(seconds, actor)| (seconds, actor_id(actor))),
            is_in_doubt: saved.is_in_doubt,
            due: saved.due.map(time),
            passed: saved.passed.iter().copied().map(actor_id).collect(),
            course: Course {
                hits,
                pierces_left,
                bounces_left,
                range,
                fan,
                next_turn: next_turn.map(time),
                is_left_to_game,
            },
        };
        // Version 1 has them in the order they were passed.
        projectile.passed.sort_unstable();
        self.facts.projectiles.insert(projectile);
    }
}

fn progress(saved: &saved::Progress) -> Progress {
    match *saved {
        saved::Progress::None => Progress::None,
        saved::Progress::Live(seconds) => Progress::Live(seconds),
        saved::Progress::Laps { every, next, times } => Progress::Laps { every, next, times },
        saved::Progress::Montage { rate, end, next_mark, played_to, pace } => {
            let pace = pace.map(|saved::Pace { since, position, length, speed }| Pace {
                since: time(since),
                position,
                length,
                speed,
            });
            Progress::Montage(Montage { rate, end: time(end), next_mark, played_to: played_to.map(time), pace })
        }
        saved::Progress::Swing { reach, radius, start, arc, length, interval, tests, ref hit, is_left_to_game } => {
            let hit = hit.iter().copied().map(actor_id).collect();
            Progress::Swing(Swing {
                reach,
                radius,
                start,
                arc,
                length: time(length),
                interval,
                tests,
                hit,
                is_left_to_game,
            })
        }
        saved::Progress::Seen(value) => Progress::Seen(value),
        saved::Progress::Query(shape) => Progress::Query(shape.map(|saved::Shape { from, to, radius, sector }| {
            (
                Capsule { from: from.into(), to: to.into(), radius },
                sector.map(|(facing, width)| Sector { facing, width }),
            )
        })),
        saved::Progress::Dash { to, length } => Progress::Dash { to: to.into(), length: time(length) },
    }
}
