//! A hash of the facts in which two peers' worlds first differ. It allocates nothing, and goes by names and ages, so it
//! is the same after a restore and on every platform.

use super::Sim;
use super::clock::Time;
use super::geometry::{Motion, Vector};
use super::ids::VariablesId;
use crate::library::ActorId;

#[derive(Default)]
struct Hasher(u64);

impl Hasher {
    /// Each step can be undone, so two worlds that differ in one word never collide.
    #[inline(always)]
    fn words<const N: usize>(&mut self, words: [u64; N]) {
        for word in words {
            self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        }
    }

    #[inline(always)]
    fn numbers<const N: usize>(&mut self, numbers: [f64; N]) {
        self.words(numbers.map(f64::to_bits));
    }

    #[inline(always)]
    fn times<const N: usize>(&mut self, times: [Option<Time>; N]) {
        self.words(times.map(|time| time.unwrap_or(Time::NEVER).microseconds() as u64));
    }
}

impl Sim<'_> {
    pub fn checksum(&self) -> u64 {
        let (store, mut hasher) = (&self.store, Hasher::default());
        hasher.words([self.library.catalogue.fingerprint, store.seed, store.spawned.into(), store.runs_begun]);
        hasher.words([store.latest_age, store.delayed.len() as u64]);
        hasher.times([Some(self.now())]);
        for actor in store.actors.ids().filter(|&actor| !store.actors[actor].is_gone) {
            self.hash_actor(actor, &mut hasher);
        }
        for flying in store.in_flight().map(|projectile| &store.projectiles[projectile]) {
            hasher.words([flying.age, flying.course.hits.into()]);
            hasher.numbers([flying.from.0, flying.from.1, flying.velocity.0, flying.velocity.1]);
        }
        hasher.0
    }

    fn hash_actor(&self, id: ActorId, hasher: &mut Hasher) {
        let (store, keys, actor) = (&self.store, &self.library.catalogue, &self.store.actors[id]);
        let (Motion { from, to, until, .. }, Vector(x, y)) = (actor.motion, actor.steering.unwrap_or_default());
        let target = actor.target.map_or(0, |target| store.actors[target].serial);
        let ai = u64::from(actor.ai.rotation) | u64::from(actor.ai.retarget) << 1 | u64::from(actor.ai.walking) << 2;
        let team = actor.team.as_ref().map_or(0, |team| team.hash.0);
        hasher.words([actor.serial.into(), target.into(), ai, team, actor.rng.state() as u64]);
        hasher.numbers([actor.level, actor.facing, from.0, from.1, to.0, to.1, x, y]);
        hasher.times([Some(until)]);
        for attribute in self.library.attributes.ids() {
            let values = store.values_of(id, attribute);
            if values.is_present {
                hasher.numbers([values.base, values.current]);
            }
        }
        for (tag, count) in store.tags(self.library, id).iter() {
            hasher.words([keys[tag].0.0, count.into()]);
        }
        for &input in &actor.held_inputs {
            hasher.words([keys[input].0.0]);
        }
        for grant in &actor.grants {
            hasher.words([keys[grant.ability].0.0, grant.level().to_bits()]);
        }
        for entry in store.entries_on(id).map(|entry| &store.entries[entry]) {
            hasher.words([entry.age, keys[entry.effect].0.0, entry.stacks.into(), entry.spec.level.to_bits()]);
            hasher.times([entry.end, entry.ticks.map(|ticks| ticks.due)]);
            for &(_, value) in entry.spec.caller_values() {
                hasher.numbers([value]);
            }
            self.hash_variables(entry.variables, hasher);
        }
        for wait in store.waits_on(id).map(|wait| &store.waits[wait]) {
            hasher.words([wait.age, wait.node.into(), store.actors[wait.flow.target].serial.into()]);
            self.hash_variables(store.runs[wait.run].variables, hasher);
        }
        for &(_, kept) in &actor.kept_variables {
            self.hash_variables(Some(kept), hasher);
        }
    }

    fn hash_variables(&self, variables: Option<VariablesId>, hasher: &mut Hasher) {
        for &value in variables.map_or(&[][..], |variables| &self.store.variables[variables]) {
            hasher.numbers([value]);
        }
    }
}
