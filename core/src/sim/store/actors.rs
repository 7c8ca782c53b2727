//! Actors, and where they are.

use rand_pcg::Pcg64;

use super::*;
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::geometry::{Area, Motion};
use crate::sim::index::SortedMap;

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    /// Its place in the order of spawning, which tells it from others that have had its id.
    pub serial: u32,
    /// The `Actor` asset that a game spawned it from.
    pub template: Option<HashedName>,
    /// It has despawned, and stays as it was for as long as something can read it.
    pub is_gone: bool,
    /// Its first effects are being applied, and bounds move no base (R2).
    pub is_starting: bool,
    pub level: f64,
    pub target: Option<ActorId>,
    pub team: Option<HashedName>,
    pub radius: f64,
    pub motion: Motion,
    /// Radians from +x.
    pub facing: f64,
    pub dash: Option<WaitId>,
    pub montage: Option<WaitId>,
    pub rng: Pcg64,
    /// The counts that `RemoveTag` can take back (G2).
    pub loose_tags: SortedMap<TagId, u32>,
    /// One for each count whose holder is not in this world: an entry of one that has despawned, or on a
    /// client a run on the server.
    pub detached_tags: Vec<TagId>,
    /// In the order they were granted.
    pub grants: Vec<Grant>,
    /// The variables that `PerActor` abilities keep between runs.
    pub kept_variables: Vec<(AbilityId, VariablesId)>,
    pub held_inputs: Vec<TagId>,
    pub buffered: Option<Box<Buffered>>,
}

/// The ids of actors that have despawned.
#[derive(Clone, Debug, Default)]
pub(crate) struct Despawned {
    /// Those that something may still name, and how many it did when that was last looked into.
    pub still_referenced: Vec<ActorId>,
    pub referenced_at_last_sweep: usize,
    /// For the next actors.
    pub vacant: Vec<ActorId>,
}

impl Store {
    /// It has no attribute, tag or ability yet.
    pub fn add_actor(&mut self, library: &Library, definition: &ActorDef, rng: Pcg64, now: Time) -> ActorId {
        self.facts.spawned = self.facts.spawned.wrapping_add(1);
        let actor = Actor {
            serial: self.facts.spawned,
            template: definition.template.clone(),
            is_gone: false,
            is_starting: true,
            level: 1.0,
            target: definition.target,
            team: definition.team.clone(),
            radius: definition.radius,
            motion: Motion::still(definition.position.into(), now),
            facing: 0.0,
            dash: None,
            montage: None,
            rng,
            loose_tags: SortedMap::default(),
            detached_tags: Vec::new(),
            grants: Vec::with_capacity(definition.abilities.len()),
            kept_variables: Vec::new(),
            held_inputs: Vec::new(),
            buffered: None,
        };
        let id = self.facts.despawned.vacant.pop().unwrap_or(ActorId::at(self.facts.actors.len()));
        self.facts.actors.put(id, actor);
        for attribute in library.attributes.ids() {
            self.facts.values.put(self.slot(id, attribute), Values::ABSENT);
        }
        self.index_actor(library, id, now);
        id
    }

    /// With no entry, run or value of it.
    pub(super) fn index_actor(&mut self, library: &Library, actor: ActorId, now: Time) {
        self.index.reset_actor(library, actor);
        for (attribute, definition) in library.attributes.ids().zip(library.attributes.iter()) {
            self.index.live.reset_slot(self.slot(actor, attribute), actor, attribute, definition.is_reaggregated);
        }
        self.file_on_grid(library, actor, now);
    }

    #[inline]
    pub fn rng(&mut self, actor: ActorId) -> &mut Pcg64 {
        &mut self.facts.actors[actor].rng
    }

    pub fn finish_starting(&mut self, actor: ActorId) {
        self.facts.actors[actor].is_starting = false;
    }

    pub fn set_level(&mut self, actor: ActorId, level: f64) {
        self.facts.actors[actor].level = level;
        self.index.signal(actor, Signal::LEVEL);
    }

    pub fn set_target(&mut self, actor: ActorId, target: Option<ActorId>) {
        self.facts.actors[actor].target = target;
    }

    pub fn set_team(&mut self, actor: ActorId, team: Option<HashedName>) {
        // The same team may be known by its hash alone, and would then be saved differently.
        if self.facts.actors[actor].team != team {
            self.facts.actors[actor].team = team;
        }
    }

    pub fn set_input(&mut self, actor: ActorId, input: TagId, is_held: bool) {
        let held = &mut self.facts.actors[actor].held_inputs;
        held.retain(|held| *held != input);
        held.extend(is_held.then_some(input));
    }

    /// How many entries, runs and waits it has.
    #[inline]
    pub fn held(&self, actor: ActorId) -> u32 {
        self.index.actors[actor].held
    }

    /// No actor holds more than this.
    #[inline]
    pub fn most_held(&self) -> u32 {
        self.index.most_held
    }
}

/// Places.
impl Store {
    pub fn set_motion(&mut self, library: &Library, actor: ActorId, motion: Motion, now: Time) {
        self.facts.actors[actor].motion = motion;
        self.file_on_grid(library, actor, now);
        self.index.signal(actor, Signal::PLACE);
    }

    pub fn set_facing(&mut self, actor: ActorId, facing: f64) {
        if std::mem::replace(&mut self.facts.actors[actor].facing, facing) != facing {
            self.index.signal(actor, Signal::PLACE);
        }
    }

    /// Files the actor in the grid under all that is left of its path.
    pub fn file_on_grid(&mut self, library: &Library, actor: ActorId, now: Time) {
        let Actor { motion, radius, is_gone, .. } = self.facts.actors[actor];
        let from = if motion.until > now { motion.from } else { motion.to };
        let area = (!is_gone).then(|| Area::along(from, motion.to, radius));
        self.index.grid.file(actor, area, library.typical_reach);
    }

    /// Visits once each actor that touches the area or will on its present way, and perhaps others.
    #[inline]
    pub fn for_actors_near(&self, area: Area, visit: impl FnMut(ActorId)) {
        self.index.grid.for_each_near(area, visit);
    }
}

/// Despawning.
impl Store {
    /// Nothing new lands on it from now on, and it has no abilities.
    pub fn begin_departure(&mut self, library: &Library, actor: ActorId, now: Time) {
        self.facts.actors[actor].is_gone = true;
        self.take_buffered(library, actor);
        self.file_on_grid(library, actor, now);
        while let Some(grant) = self.facts.actors[actor].grants.last() {
            self.remove_grant(library, actor, grant.ability);
        }
    }

    /// Takes its entries away, and leaves its values and tags as they are.
    pub fn finish_departure(&mut self, library: &Library, actor: ActorId) {
        let entries: Vec<EntryId> = self.entries_on(actor).collect();
        for attribute in library.attributes.ids() {
            self.index.live.status_mut(self.slot(actor, attribute)).is_present = false;
        }
        for entry in entries {
            let Entry { effect, is_on, .. } = self.facts.entries[entry];
            for &tag in if is_on { &library.effects[effect].granted_tags[..] } else { &[] } {
                self.facts.actors[actor].detached_tags.push(tag);
                self.index.actors[actor].tags.change(&library.tags, tag, true);
            }
            self.remove_entry(library, entry, &mut |_, _, _| {});
        }
        for attribute in library.attributes.ids() {
            self.remove_attribute(library, actor, attribute);
        }
        self.facts.despawned.still_referenced.push(actor);
    }

    /// Frees the ids of those that nothing names any more.
    pub fn free_departed(&mut self, is_named: &[bool]) {
        let Facts {
            despawned: Despawned { still_referenced, referenced_at_last_sweep, vacant },
            actors,
            variables,
            ..
        } = &mut self.facts;
        for actor in still_referenced.extract_if(.., |actor| !is_named[actor.index()]) {
            // Its projectiles shared them.
            for (_, kept) in actors[actor].kept_variables.drain(..) {
                variables.remove(kept);
            }
            vacant.push(actor);
        }
        *referenced_at_last_sweep = still_referenced.len();
    }
}
