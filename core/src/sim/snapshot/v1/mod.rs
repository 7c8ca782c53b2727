//! Turns a version 1 save into today's. It knows the two layouts, and nothing of the simulator.

mod layout;

use std::collections::HashMap;

use layout as old;

use super::document::*;

/// `None` if the bytes are no such save.
pub(super) fn migrate(bytes: &[u8]) -> Option<Save> {
    let old::Save { catalogue, elapsed, keeps_events, state } = postcard::from_bytes(bytes).ok()?;
    let timers = state.timers.iter().rev().map(|timer| (timer.alarm, (timer.at, timer.age))).collect();
    let mut migration =
        Migration { catalogue: &catalogue, state: &state, timers, names: Default::default(), runs_begun: 0 };
    Some(Save { elapsed, keeps_events, world: migration.document()?, agents: Vec::new() })
}

struct Migration<'m> {
    catalogue: &'m old::Catalogue,
    state: &'m old::State,
    /// When each thing is first due, with the age that orders it.
    timers: HashMap<old::Alarm, (i64, u64)>,
    names: indexmap::IndexSet<u64>,
    runs_begun: u64,
}

fn all<T, U>(items: &[T], convert: impl FnMut(&T) -> Option<U>) -> Option<Vec<U>> {
    items.iter().map(convert).collect()
}

/// The outer `None` is a failure.
fn optional<T, U>(item: Option<T>, convert: impl FnOnce(T) -> Option<U>) -> Option<Option<U>> {
    item.map_or(Some(None), |item| convert(item).map(Some))
}

fn values(&old::Values { base, current, min, max, .. }: &old::Values) -> Values {
    Values { base, current, min, max }
}

impl Migration<'_> {
    fn hash(&mut self, hash: u64) -> NameRef {
        self.names.insert_full(hash).0 as NameRef
    }

    fn name(&mut self, hashes: &[u64], index: u32) -> Option<NameRef> {
        Some(self.hash(*hashes.get(index as usize)?))
    }

    fn tag(&mut self, tag: u32) -> Option<NameRef> {
        self.name(&self.catalogue.tags, tag)
    }

    fn effect(&mut self, effect: u32) -> Option<NameRef> {
        self.name(&self.catalogue.effects, effect)
    }

    fn ability(&mut self, ability: u32) -> Option<NameRef> {
        self.name(&self.catalogue.abilities, ability)
    }

    fn graph(&mut self, ability: u32) -> Option<Graph> {
        Some(Graph { ability: self.ability(ability)?, shape: *self.catalogue.shapes.get(ability as usize)? })
    }

    fn document(&mut self) -> Option<Document> {
        let state = self.state;
        let actors = all(&state.actors, |actor| self.actor(actor))?;
        let mut delayed = Vec::new();
        for timer in &state.timers {
            if let old::Alarm::Application(key) = timer.alarm
                && let Some(&old::Delayed { ref spec, effect, target, stacks, .. }) = state.delayed.get(key)
            {
                let (effect, spec) = (self.effect(effect)?, Spec { since: None, ..self.spec(spec)? });
                delayed.push(Delayed { age: timer.age, due: timer.at, effect, spec, target, stacks, link: None });
            }
        }
        let projectiles = all(&state.in_flight, |&key| self.projectile(state.projectiles.get(key)?))?;
        Some(Document {
            fingerprint: self.catalogue.fingerprint,
            names: self.names.iter().copied().map(SavedName::Hash).collect(),
            now: state.now,
            seed: state.seed,
            spawned: state.spawned,
            runs_begun: self.runs_begun,
            latest_age: state.serial,
            settings: Settings {
                game_finds_targets: state.game_finds_targets,
                game_plays_montages: state.game_plays_montages,
                game_swings: false,
                game_flies_projectiles: false,
                game_dashes: false,
                game_tests_areas: false,
                summon_ai: Ai(true, true, true),
                think: 0.1,
                work_per_second: Some(1_000_000),
            },
            workload: Workload::default(),
            actors,
            still_referenced: state.still_referenced.clone(),
            referenced_at_last_sweep: state.referenced_at_last_sweep,
            vacant: state.vacant.clone(),
            name_numbers: Vec::new(),
            delayed,
            projectiles,
        })
    }

    fn actor(&mut self, actor: &old::Actor) -> Option<Actor> {
        let (state, mut attributes, mut magnitudes) = (self.state, Vec::new(), HashMap::<u64, Vec<f64>>::new());
        for (slot, attribute) in actor.slots.iter().zip(0..) {
            let name = self.name(&self.catalogue.attributes, attribute)?;
            attributes.push(Attribute { name, is_present: slot.is_present, values: values(&slot.values) });
            for modifier in &slot.values.modifiers {
                let (rows, row) = (magnitudes.entry(modifier.age).or_default(), modifier.row as usize);
                rows.resize(rows.len().max(row + 1), 0.0);
                rows[row] = modifier.magnitude.unwrap_or(0.0);
            }
        }
        let age_of = |wait| state.waits.get(wait).map(|wait| wait.age);
        Some(Actor {
            serial: actor.serial,
            template: Some(self.hash(actor.template)),
            team: actor.team.map(|team| self.hash(team)),
            is_gone: actor.is_gone,
            level: actor.level,
            target: if actor.is_gone { None } else { actor.target },
            radius: actor.radius,
            motion: actor.motion.clone(),
            facing: actor.facing,
            dash: actor.dash.and_then(age_of),
            montage: actor.montage.and_then(age_of),
            dice: Dice { state: actor.random.0, stream: actor.random.1 >> 1 },
            attributes,
            tags: all(&actor.held_tags, |&(tag, count, loose)| Some(Tag { name: self.tag(tag)?, count, loose }))?,
            held_inputs: all(&actor.held_inputs, |&input| self.tag(input))?,
            entries: all(&actor.entries, |&key| self.entry(state.entries.get(key)?, &mut magnitudes))?,
            grants: all(&actor.grants, |grant| self.grant(grant))?,
            kept_variables: all(&actor.kept_variables, |&(ability, key)| {
                Some((self.graph(ability)?, state.variables.get(key)?.clone()))
            })?,
            runs: all(&actor.instances, |&key| self.run(actor, key))?,
            buffered: None,
            owner: None,
            is_summon: false,
            ai: Ai(false, false, false),
            founder: actor.serial,
            tenure: None,
            gait: if actor.dash.is_some() { Gait::Dash } else { Gait::Still },
            pursued: None,
            goal: None,
            steering: None,
            alarm: None,
        })
    }

    fn entry(&mut self, entry: &old::Entry, magnitudes: &mut HashMap<u64, Vec<f64>>) -> Option<Entry> {
        let (names, mut variables) = (self.catalogue.effect_variables.get(entry.effect as usize)?, Vec::new());
        for (&value, index) in
            entry.variables.and_then(|key| self.state.variables.get(key)).into_iter().flatten().zip(0..)
        {
            variables.push((self.name(names, index)?, value));
        }
        Some(Entry {
            age: entry.age,
            effect: self.effect(entry.effect)?,
            spec: self.spec(&entry.spec)?,
            stacks: entry.stacks,
            variables,
            ability_levels: entry.ability_levels.clone(),
            magnitudes: magnitudes.remove(&entry.age).unwrap_or_default(),
            duration: entry.duration,
            end: entry.end,
            ticks: entry.ticks.map(|(start, interval, next)| Ticks { start, interval, next }),
            is_on: entry.is_on,
            counts_events: false,
            extras: None,
        })
    }

    fn origin(&mut self, origin: &old::Origin) -> Option<Origin> {
        Some(Origin {
            effect: optional(origin.effect, |effect| self.effect(effect))?,
            ability: optional(origin.ability, |ability| self.ability(ability))?,
        })
    }

    fn spec(&mut self, spec: &old::Spec) -> Option<Spec> {
        let frozen = spec.launch.as_deref().unwrap_or(spec);
        Some(Spec {
            origin: self.origin(&spec.origin)?,
            source: spec.source,
            level: spec.level,
            // It was not kept, so `elapsed` counts from the save.
            since: Some(self.state.now),
            point: None,
            set_by_caller: all(&spec.set_by_caller, |&(tag, value)| Some((self.tag(tag)?, value)))?,
            source_tags: all(&frozen.source_tags, |&tag| self.tag(tag))?,
            snapshots: all(&frozen.snapshots, |(of, what, values)| self.snapshot(of, what, values))?,
        })
    }

    fn snapshot(&mut self, of: &Role, what: &old::Captured, frozen: &old::Values) -> Option<Snapshot> {
        let what = match *what {
            old::Captured::Attribute(attribute) => Frozen::Attribute(self.name(&self.catalogue.attributes, attribute)?),
            old::Captured::TagCount(tag) => Frozen::TagCount(self.tag(tag)?),
            old::Captured::Stacks(effect, ref from) => Frozen::Stacks(self.effect(effect)?, from.clone()),
        };
        let modifiers = all(&frozen.modifiers, |&old::Modifier { effect, row, channel, magnitude, .. }| {
            Some(FrozenModifier { effect: self.effect(effect)?, row, channel, magnitude })
        })?;
        Some(Snapshot { of: of.clone(), what, values: values(frozen), modifiers })
    }

    fn grant(&mut self, grant: &old::Grant) -> Option<Grant> {
        let givers = all(&grant.givers, |&(entry, level, input)| {
            // No entry has the age 0, so a giver that has gone is dropped.
            let entry = entry.map(|key| self.state.entries.get(key).map_or(0, |entry| entry.age));
            Some(Giver { entry, level, input: optional(input, |input| self.tag(input))? })
        })?;
        Some(Grant { ability: self.ability(grant.ability)?, givers, charges: grant.charges, seen: grant.seen.clone() })
    }

    /// Unless they are those that its owner keeps.
    fn own_variables(&self, owner: u32, variables: Option<old::Key>) -> Option<Vec<f64>> {
        let kept = &self.state.actors.get(owner as usize)?.kept_variables;
        let own = variables.filter(|&key| kept.iter().all(|&(_, kept)| kept != key));
        Some(own.and_then(|key| self.state.variables.get(key)).cloned().unwrap_or_default())
    }

    fn run(&mut self, owner: &old::Actor, key: old::Key) -> Option<Run> {
        let (instance, mut waits) = (self.state.instances.get(key)?, Vec::new());
        for &wait_key in &owner.waits {
            let wait = self.state.waits.get(wait_key)?;
            if wait.instance == key {
                waits.push(self.wait(wait_key, wait)?);
            }
        }
        self.runs_begun += 1;
        Some(Run {
            number: self.runs_begun,
            graph: self.graph(instance.ability)?,
            spec: self.spec(&instance.spec)?,
            target: instance.target,
            variables: self.own_variables(instance.spec.source, instance.variables)?,
            input: optional(instance.input, |input| self.tag(input))?,
            waits,
        })
    }

    fn wait(&mut self, key: old::Key, wait: &old::Wait) -> Option<Wait> {
        use old::Waiting;
        let mut open_windows = Vec::new();
        let progress = match wait.waiting {
            Waiting::Timer | Waiting::Event { .. } | Waiting::Input { .. } | Waiting::Targets | Waiting::Condition => {
                Progress::None
            }
            Waiting::Laps { every, next, times } => Progress::Laps { every, next, times },
            Waiting::Montage { rate, end, next_mark, ref open, played_to } => {
                open_windows = all(open, |&tag| self.tag(tag))?;
                Progress::Montage { rate, end, next_mark: next_mark as u32, played_to, pace: None }
            }
            Waiting::Swing { reach, radius, start, arc, length, interval, tests, ref hit, .. } => {
                let (hit, is_left_to_game) = (hit.clone(), false);
                Progress::Swing { reach, radius, start, arc, length, interval, tests, hit, is_left_to_game }
            }
            Waiting::Attribute { seen, .. } => Progress::Seen(seen),
        };
        let (flow, alarm) = (self.flow(&wait.flow)?, self.timers.get(&old::Alarm::Wait(key)).copied());
        Some(Wait { age: wait.age, node: wait.node, flow, started: wait.started, progress, alarm, open_windows })
    }

    fn flow(&mut self, &old::Flow { target, value, index, ref sender, .. }: &old::Flow) -> Option<Flow> {
        Some(Flow { target, value, index, sender: self.origin(sender)?, is_aimed: false, former_targets: Vec::new() })
    }

    fn projectile(&mut self, projectile: &old::Projectile) -> Option<Projectile> {
        let &old::Projectile { age, node, radius, from, velocity, launched, lifetime, contact, due, .. } = projectile;
        Some(Projectile {
            age,
            graph: self.graph(projectile.ability)?,
            node,
            spec: self.spec(&projectile.spec)?,
            flow: self.flow(&projectile.flow)?,
            variables: self.own_variables(projectile.spec.source, projectile.variables)?,
            radius,
            from,
            velocity,
            launched,
            lifetime,
            contact,
            is_in_doubt: false,
            due,
            passed: projectile.passed.clone(),
            course: Course::default(),
        })
    }
}
