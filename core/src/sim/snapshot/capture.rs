//! From a world's facts to a document. Records are taken apart without `..`, so a new fact cannot be left out.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::document::{self as saved, ActorRef, Document, NameRef, SavedName};
use super::settings;
use crate::library::code::{Capture, Captured, Who};
use crate::library::*;
use crate::sim::clock::{Clock, Time};
use crate::sim::geometry::{Capsule, Motion, Sector, Vector};
use crate::sim::ids::{EntryId, Maker, RunId, VariablesId, WaitId};
use crate::sim::store::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named<'w> {
    Tag(TagId),
    Attribute(AttributeId),
    Effect(EffectId),
    Ability(AbilityId),
    Variable(SiteId),
    Hashed(NameHash, Option<&'w str>),
}

struct Writer<'w> {
    library: &'w Library,
    store: &'w Store,
    clock: &'w Clock,
    names: IndexSet<Named<'w>, FxBuildHasher>,
    /// For each actor, whether anything refers to it.
    is_named: Vec<bool>,
    /// For an excerpt: those that it has to hold, in their places there.
    excerpt: Option<IndexSet<ActorId, FxBuildHasher>>,
}

impl Document {
    /// Between chains.
    pub fn of(library: &Library, store: &Store, clock: &Clock) -> Self {
        Writer::new(library, store, clock).document()
    }

    /// With only these actors, in this order, and then those that their facts name. Nothing is in transit in it.
    pub fn excerpt(library: &Library, store: &Store, clock: &Clock, actors: &[ActorId]) -> Self {
        Writer { excerpt: Some(actors.iter().copied().collect()), ..Writer::new(library, store, clock) }.document()
    }
}

/// For each actor, whether any fact names it. Those are just the references that a save has to write.
pub(in crate::sim) fn named_actors(library: &Library, store: &Store, clock: &Clock) -> Vec<bool> {
    let mut writer = Writer::new(library, store, clock);
    writer.document();
    // An actor that is named only as an owner is never a source, so nothing asks for its own owner. Otherwise a line of
    // summons would keep all its ancestors.
    let mut is_named = writer.is_named.clone();
    for (actor, &is_source) in store.actors.iter().zip(&writer.is_named) {
        if let Some(owner) = actor.owner
            && (is_source || !actor.is_gone)
        {
            is_named[owner.index()] = true;
        }
    }
    is_named
}

fn saved_name(library: &Library, named: Named) -> SavedName {
    let names = Names(library);
    SavedName::Text(match named {
        Named::Tag(tag) => names.tag(tag).to_string(),
        Named::Attribute(attribute) => names.attribute(attribute).to_string(),
        Named::Effect(effect) => names.effect(effect).to_string(),
        Named::Ability(ability) => names.ability(ability).to_string(),
        Named::Variable(site) => library.name_at(site).to_string(),
        Named::Hashed(_, Some(key)) => return SavedName::Folded(key.to_owned()),
        Named::Hashed(hash, None) => return SavedName::Hash(hash.0),
    })
}

fn pair(Vector(x, y): Vector) -> (f64, f64) {
    (x, y)
}

fn unless_never(time: Time) -> Option<i64> {
    (time != Time::NEVER).then(|| time.microseconds())
}

fn values(&Values { base, current, min, max, is_present: _ }: &Values) -> saved::Values {
    saved::Values { base, current, min, max }
}

fn role(who: Who) -> saved::Role {
    match who {
        Who::SOURCE => saved::Role::Source,
        Who::TARGET => saved::Role::Target,
        Who::OWNER => saved::Role::Owner,
        // An effect cannot name a scenario's actors.
        _ => saved::Role::Other,
    }
}

impl<'w> Writer<'w> {
    fn new(library: &'w Library, store: &'w Store, clock: &'w Clock) -> Self {
        let is_named = vec![false; store.actors.len()];
        Self { library, store, clock, names: IndexSet::default(), is_named, excerpt: None }
    }

    fn name(&mut self, named: Named<'w>) -> NameRef {
        self.names.insert_full(named).0 as NameRef
    }

    fn hashed(&mut self, hashed: &'w Option<HashedName>) -> Option<NameRef> {
        let HashedName { hash, key } = hashed.as_ref()?;
        Some(self.name(Named::Hashed(*hash, key.as_deref())))
    }

    fn tags(&mut self, tags: &[TagId]) -> Vec<NameRef> {
        tags.iter().map(|&tag| self.name(Named::Tag(tag))).collect()
    }

    fn actor_ref(&mut self, actor: ActorId) -> ActorRef {
        self.is_named[actor.index()] = true;
        self.place_of(actor)
    }

    fn place_of(&mut self, actor: ActorId) -> ActorRef {
        self.excerpt.as_mut().map_or(actor.index(), |held| held.insert_full(actor).0) as ActorRef
    }

    /// An excerpt grows as it is written.
    fn actor_at(&self, place: usize) -> Option<ActorId> {
        match &self.excerpt {
            Some(held) => held.get_index(place).copied(),
            None => (place < self.store.actors.len()).then(|| ActorId::at(place)),
        }
    }

    fn document(&mut self) -> Document {
        let store = self.store;
        let &Facts {
            seed,
            spawned,
            runs_begun,
            latest_age,
            settings: chosen,
            ref workload,
            despawned: Despawned { ref still_referenced, referenced_at_last_sweep, ref vacant },
            ref name_numbers,
            ref delayed,
            ref projectiles,
            // Each of these is written with what it belongs to.
            actors: _,
            values: _,
            entries: _,
            runs: _,
            waits: _,
            variables: _,
            trails: _,
        } = &**store;
        let (mut actors, is_whole) = (Vec::new(), self.excerpt.is_none());
        while let Some(actor) = self.actor_at(actors.len()) {
            actors.push(self.actor(actor));
        }
        let mut delayed: Vec<&Delayed> = delayed.iter().take_while(|_| is_whole).map(|(_, delayed)| delayed).collect();
        delayed.sort_by_key(|delayed| delayed.age);
        let delayed = delayed.into_iter().map(|delayed| self.delayed(delayed)).collect();
        let projectiles =
            store.in_flight().take_while(|_| is_whole).map(|id| self.projectile(&projectiles[id])).collect();
        let workload = self.workload(workload);
        let places = |actors: &[ActorId]| {
            actors.iter().take_while(|_| is_whole).map(|actor| actor.index() as ActorRef).collect()
        };
        Document {
            fingerprint: self.library.catalogue.fingerprint,
            names: self.names.iter().map(|&named| saved_name(self.library, named)).collect(),
            now: self.clock.now().microseconds(),
            seed,
            spawned,
            runs_begun,
            latest_age,
            settings: settings::saved(chosen),
            workload,
            actors,
            still_referenced: places(still_referenced),
            referenced_at_last_sweep: referenced_at_last_sweep as u64,
            vacant: places(vacant),
            name_numbers: name_numbers.iter().map(|(name, number)| (name.0, number)).collect(),
            delayed,
            projectiles,
        }
    }

    fn workload(&mut self, &Workload { debt, ref blame, blamed: _, ref bans }: &Workload) -> saved::Workload {
        let mut culprit = |culprit| match culprit {
            Culprit::Effect(effect) => saved::Culprit::Effect(self.name(Named::Effect(effect))),
            Culprit::Ability(ability) => saved::Culprit::Ability(self.name(Named::Ability(ability))),
            Culprit::Actor(template) => saved::Culprit::Actor(template.0),
        };
        saved::Workload {
            debt,
            blame: blame.iter().map(|((own, serial), work)| (culprit(own), serial, work)).collect(),
            bans: bans.iter().map(|ban| (culprit(ban.culprit), ban.until.microseconds(), ban.actors.clone())).collect(),
        }
    }

    fn actor(&mut self, id: ActorId) -> saved::Actor {
        let (library, store) = (self.library, self.store);
        let &Actor {
            serial,
            ref template,
            is_gone,
            is_starting: _,
            level,
            target,
            ref team,
            radius,
            motion: Motion { from, to, since, until },
            facing,
            dash,
            montage,
            ref rng,
            ref loose_tags,
            // They are all that the counts of one that has despawned hold besides the loose ones.
            detached_tags: _,
            ref grants,
            ref kept_variables,
            ref held_inputs,
            ref buffered,
            owner,
            is_summon,
            ai,
            founder,
            ref tenure,
            gait,
            pursued,
            goal,
            steering,
            alarm,
        } = &store.actors[id];
        let mut attributes = Vec::new();
        for attribute in library.attributes.ids() {
            let held = store.values_of(id, attribute);
            if held.is_present || held.base != 0.0 || held.current != 0.0 {
                let name = self.name(Named::Attribute(attribute));
                attributes.push(saved::Attribute { name, is_present: held.is_present, values: values(held) });
            }
        }
        let mut tags = Vec::new();
        for (tag, count) in store.tags(library, id).iter() {
            tags.push(saved::Tag { name: self.name(Named::Tag(tag)), count, loose: loose_tags.get(tag).unwrap_or(0) });
        }
        let mut waits: Vec<WaitId> = store.waits_on(id).collect();
        waits.sort_by_key(|&wait| store.runs[store.waits[wait].run].number);
        let mut waits = &waits[..];
        let mut runs = Vec::new();
        for run in store.runs_on(id) {
            let own = waits.split_off(..waits.partition_point(|&wait| store.waits[wait].run == run));
            runs.push(self.run(run, own.unwrap_or_default()));
        }
        saved::Actor {
            serial,
            template: self.hashed(template),
            team: self.hashed(team),
            is_gone,
            level,
            target: target.map(|target| self.actor_ref(target)),
            radius,
            motion: saved::Motion {
                from: pair(from),
                to: pair(to),
                since: since.microseconds(),
                until: until.microseconds(),
            },
            facing,
            dash: dash.map(|wait| store.waits[wait].age),
            montage: montage.map(|wait| store.waits[wait].age),
            dice: saved::Dice { state: rng.state(), stream: rng.stream() },
            attributes,
            tags,
            held_inputs: self.tags(held_inputs),
            entries: store.entries_on(id).map(|entry| self.entry(entry)).collect(),
            grants: grants.iter().map(|grant| self.grant(grant)).collect(),
            kept_variables: kept_variables
                .iter()
                .map(|&(ability, kept)| (self.graph(ability), store.variables[kept].to_vec()))
                .collect(),
            runs,
            buffered: buffered.as_deref().map(|buffered| self.buffered(buffered)),
            // See `named_actors`.
            owner: owner.map(|owner| self.place_of(owner)),
            is_summon,
            ai: ai.into(),
            founder,
            tenure: tenure.as_deref().map(|&Tenure { age, end, link }| saved::Tenure {
                age,
                end: unless_never(end),
                link: link.map(|maker| self.maker(maker)),
            }),
            gait: match gait {
                Gait::Still => saved::Gait::Still,
                Gait::Walk => saved::Gait::Walk,
                Gait::Dash => saved::Gait::Dash,
                Gait::Push => saved::Gait::Push,
            },
            pursued: pursued.map(|pursued| self.actor_ref(pursued)),
            goal: goal.map(|goal| match goal {
                Goal::Within(distance) => saved::Goal::Within(distance),
                Goal::Beyond(distance) => saved::Goal::Beyond(distance),
            }),
            steering: steering.map(pair),
            alarm: unless_never(alarm),
        }
    }

    fn buffered(&mut self, &Buffered { age, ability, target, point, until, next_try }: &Buffered) -> saved::Buffered {
        let (ability, target) = (self.name(Named::Ability(ability)), self.actor_ref(target));
        saved::Buffered {
            age,
            ability,
            target,
            point: point.get().map(pair),
            until: until.microseconds(),
            next_try: next_try.microseconds(),
        }
    }

    fn entry(&mut self, entry: EntryId) -> saved::Entry {
        let &Entry {
            effect,
            target: _,
            age,
            ref spec,
            stacks,
            variables,
            ref ability_levels,
            ref magnitudes,
            duration,
            end,
            counts_events,
            ticks,
            ref extras,
            is_on,
            is_gone: _,
            is_queued: _,
        } = &self.store.entries[entry];
        let values = variables.map_or(&[][..], |variables| &self.store.variables[variables]);
        let variables = self.library.effects[effect].variables.iter().zip(values);
        saved::Entry {
            age,
            effect: self.name(Named::Effect(effect)),
            spec: self.spec(spec),
            stacks,
            variables: variables.map(|(code, &value)| (self.name(Named::Variable(code.site)), value)).collect(),
            ability_levels: ability_levels.clone(),
            magnitudes: if is_on { magnitudes.to_vec() } else { Vec::new() },
            duration: duration.map(Time::microseconds),
            end: end.map(Time::microseconds),
            ticks: ticks.map(|Ticks { start, interval, next, due: _ }| saved::Ticks {
                start: start.microseconds(),
                interval,
                next,
            }),
            is_on,
            counts_events,
            extras: extras
                .as_ref()
                .map(|extras| self.extras(extras, effect))
                .filter(|extras| *extras != Default::default()),
        }
    }

    fn extras(&mut self, extras: &Extras, effect: EffectId) -> saved::Extras {
        let &Extras {
            strength,
            live_duration,
            pending_period,
            is_in_turn,
            ref stack_ends,
            ref links,
            cut_off,
            ref area,
        } = extras;
        let stack_ends = stack_ends
            .iter()
            .map(|end| (end.at.microseconds(), end.stacks, end.link.map(|maker| self.maker(maker))))
            .collect();
        let mut links: Vec<_> = links.iter().map(|(maker, stacks)| (self.maker(maker), stacks)).collect();
        links.sort_unstable();
        let circle = area.as_ref().and_then(|area| area.circle).zip(self.library.effects[effect].area.as_ref());
        let circle = circle.map(|(Circle { centre, radius, source }, area)| saved::Circle {
            centre: centre.map(pair),
            radius,
            source: self.actor_ref(source),
            gift: self.name(Named::Effect(area.gift)),
        });
        let in_area = area
            .iter()
            .flat_map(|area| area.members.values())
            .map(|Inside { actor, since, is_held }| (self.actor_ref(actor), since.microseconds(), is_held))
            .collect();
        let contacts = area.as_ref().and_then(|area| area.contacts.as_ref());
        saved::Extras {
            strength,
            live_duration,
            pending_period,
            is_in_turn,
            stack_ends,
            links,
            cut_off,
            circle,
            in_area,
            contacts: contacts.map(|contacts| contacts.values().map(|actor| self.actor_ref(actor)).collect()),
        }
    }

    fn maker(&self, maker: Maker) -> saved::Maker {
        match maker {
            Maker::Entry(entry) => saved::Maker::Entry(self.store.entries[entry].age),
            Maker::Area(entry) => saved::Maker::Area(self.store.entries[entry].age),
            Maker::Run(run) => saved::Maker::Run(self.store.runs[run].number),
        }
    }

    fn origin(&mut self, Origin { effect, ability }: Origin) -> saved::Origin {
        saved::Origin {
            effect: effect.map(|effect| self.name(Named::Effect(effect))),
            ability: ability.map(|ability| self.name(Named::Ability(ability))),
        }
    }

    fn spec(&mut self, spec: &Spec) -> saved::Spec {
        let &Spec { origin, source, level, since, point, set_by_caller: _, frozen: _ } = spec;
        saved::Spec {
            origin: self.origin(origin),
            source: self.actor_ref(source),
            level,
            since: unless_never(since),
            point: point.get().map(pair),
            set_by_caller: spec
                .caller_values()
                .iter()
                .map(|&(tag, value)| (self.name(Named::Tag(tag)), value))
                .collect(),
            source_tags: self.tags(spec.source_tags()),
            snapshots: spec.snapshots().iter().map(|snapshot| self.snapshot(snapshot)).collect(),
        }
    }

    fn snapshot(&mut self, snapshot: &Snapshot) -> saved::Snapshot {
        let Snapshot { capture: Capture { who, what }, values: frozen, modifiers } = snapshot;
        let what = match *what {
            Captured::Attribute(attribute) => saved::Frozen::Attribute(self.name(Named::Attribute(attribute))),
            Captured::TagCount(tag) => saved::Frozen::TagCount(self.name(Named::Tag(tag))),
            Captured::Stacks(effect, from) => saved::Frozen::Stacks(self.name(Named::Effect(effect)), from.map(role)),
        };
        let modifiers = modifiers.iter().map(|modifier| saved::FrozenModifier {
            effect: self.name(Named::Effect(modifier.effect)),
            row: modifier.row,
            channel: modifier.channel,
            magnitude: modifier.magnitude,
        });
        saved::Snapshot { of: role(*who), what, values: values(frozen), modifiers: modifiers.collect() }
    }

    fn grant(&mut self, &Grant { ability, ref givers, charges, ref seen }: &Grant) -> saved::Grant {
        let ability = self.name(Named::Ability(ability));
        let givers = givers.iter().map(|&Giver { entry, level, input }| saved::Giver {
            entry,
            level,
            input: input.map(|input| self.name(Named::Tag(input))),
        });
        saved::Grant { ability, givers: givers.collect(), charges, seen: seen.clone() }
    }

    fn graph(&mut self, ability: AbilityId) -> saved::Graph {
        saved::Graph { ability: self.name(Named::Ability(ability)), shape: self.library.catalogue.shapes[ability] }
    }

    fn own_variables(&self, ability: AbilityId, variables: Option<VariablesId>) -> Vec<f64> {
        match variables {
            Some(variables) if !self.library.abilities[ability].is_per_actor => {
                self.store.variables[variables].to_vec()
            }
            _ => Vec::new(),
        }
    }

    fn run(&mut self, run: RunId, waits: &[WaitId]) -> saved::Run {
        let &Run { number, ability, ref spec, target, variables, input, flows: _, has_ended: _ } =
            &self.store.runs[run];
        saved::Run {
            number,
            graph: self.graph(ability),
            spec: self.spec(spec),
            target: self.actor_ref(target),
            variables: self.own_variables(ability, variables),
            input: input.map(|input| self.name(Named::Tag(input))),
            waits: waits.iter().map(|&wait| self.wait(wait)).collect(),
        }
    }

    fn wait(&mut self, id: WaitId) -> saved::Wait {
        let wait @ &Wait {
            owner: _,
            age,
            run: _,
            ability: _,
            node,
            flow,
            started,
            ref progress,
            mut alarm,
            ref open_windows,
            skips_to: _,
            is_gone: _,
            is_queued: _,
        } = &self.store.waits[id];
        let progress = match *progress {
            Progress::None => saved::Progress::None,
            Progress::Live(seconds) => saved::Progress::Live(seconds),
            Progress::Laps { every, next, times } => saved::Progress::Laps { every, next, times },
            Progress::Montage(Montage { rate, end, next_mark, played_to, pace }) => saved::Progress::Montage {
                rate,
                end: end.microseconds(),
                next_mark,
                played_to: played_to.map(Time::microseconds),
                pace: pace.map(|Pace { since, position, length, speed }| saved::Pace {
                    since: since.microseconds(),
                    position,
                    length,
                    speed,
                }),
            },
            Progress::Swing(
                ref swing @ Swing { reach, radius, start, arc, length, interval, tests: _, ref hit, is_left_to_game },
            ) => {
                // How far ahead it has looked is no fact.
                let tests = wait.next_test(id, self.clock);
                alarm = (!is_left_to_game).then(|| Alarm { at: started + swing.time_of(tests), age });
                let hit = hit.iter().map(|&actor| self.actor_ref(actor)).collect();
                saved::Progress::Swing {
                    reach,
                    radius,
                    start,
                    arc,
                    length: length.microseconds(),
                    interval,
                    tests,
                    hit,
                    is_left_to_game,
                }
            }
            Progress::Seen(value) => saved::Progress::Seen(value),
            Progress::Query(shape) => saved::Progress::Query(shape.map(|(Capsule { from, to, radius }, sector)| {
                let sector = sector.map(|Sector { facing, width }| (facing, width));
                saved::Shape { from: pair(from), to: pair(to), radius, sector }
            })),
            Progress::Dash { to, length } => saved::Progress::Dash { to: pair(to), length: length.microseconds() },
        };
        saved::Wait {
            age,
            node,
            flow: self.flow(flow),
            started: started.microseconds(),
            progress,
            alarm: alarm.map(|Alarm { at, age }| (at.microseconds(), age)),
            open_windows: self.tags(open_windows),
        }
    }

    fn flow(&mut self, Flow { target, trail, payload }: Flow) -> saved::Flow {
        let (Payload { value, index, sender, can_reply: _, is_aimed }, store) = (payload, self.store);
        let former_targets = store.trails.actors(trail).map(|former| self.actor_ref(former)).collect();
        saved::Flow {
            target: self.actor_ref(target),
            value,
            index,
            sender: self.origin(sender),
            is_aimed,
            former_targets,
        }
    }

    fn delayed(&mut self, &Delayed { age, due, ref spec, effect, target, stacks, link }: &Delayed) -> saved::Delayed {
        let (effect, spec, target) = (self.name(Named::Effect(effect)), self.spec(spec), self.actor_ref(target));
        saved::Delayed {
            age,
            due: due.microseconds(),
            effect,
            spec,
            target,
            stacks,
            link: link.map(|maker| self.maker(maker)),
        }
    }

    fn projectile(&mut self, projectile: &Projectile) -> saved::Projectile {
        let &Projectile {
            age,
            ref spec,
            ability,
            node,
            flow,
            variables,
            radius,
            from,
            velocity,
            launched,
            lifetime,
            contact,
            is_in_doubt,
            due,
            ref passed,
            course: Course { hits, pierces_left, bounces_left, range, fan, next_turn, is_left_to_game },
        } = projectile;
        saved::Projectile {
            age,
            graph: self.graph(ability),
            node,
            spec: self.spec(spec),
            flow: self.flow(flow),
            variables: self.own_variables(ability, variables),
            radius,
            from: pair(from),
            velocity: pair(velocity),
            launched: launched.microseconds(),
            lifetime,
            contact: contact.map(|(seconds, actor)| (seconds, self.actor_ref(actor))),
            is_in_doubt,
            due: due.map(Time::microseconds),
            passed: passed.iter().map(|&actor| self.actor_ref(actor)).collect(),
            course: saved::Course {
                hits,
                pierces_left,
                bounces_left,
                range,
                fan,
                next_turn: next_turn.map(Time::microseconds),
                is_left_to_game,
            },
        }
    }
}
