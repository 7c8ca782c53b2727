//! Actors, from their spawning until nothing names them.

use rand_pcg::Pcg64;

use super::*;
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::geometry::{Motion, Vector};

/// What a search or a walker reads comes first, so that a pass over thousands fetches little memory.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Actor {
    pub motion: Motion,
    pub radius: f64,
    /// Its place in the order of spawning, which tells it from others that have had its id.
    pub serial: u32,
    /// It has despawned, and stays as it was for as long as something can read it.
    pub is_gone: bool,
    /// Its first effects are being applied, and bounds move no base (R2).
    pub is_starting: bool,
    pub gait: Gait,
    pub team: Option<HashedName>,
    pub target: Option<ActorId>,
    /// The serial of the first of its line of owners, or its own. Without a team, that tells its allies (P12).
    pub founder: u32,
    /// Whom it last walked to or from, and while it still does, how far.
    pub pursued: Option<ActorId>,
    pub level: f64,
    /// Radians from +x.
    pub facing: f64,
    pub goal: Option<Goal>,
    /// Nothing about its place changes before then, but by a change of motion. It may be too early.
    pub alarm: Time,
    /// The way that a script or a game has it walk (R8).
    pub steering: Option<Vector>,
    /// The `Actor` asset that a game or an action spawned it from.
    pub template: Option<HashedName>,
    pub owner: Option<ActorId>,
    /// A `Spawn` made it.
    pub is_summon: bool,
    /// A scenario's own actors have none here, since their director knows.
    pub ai: Ai,
    pub tenure: Option<Box<Tenure>>,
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

/// What a new actor has from whoever spawns it.
pub(crate) struct Placement {
    pub serial: u32,
    pub position: Vector,
    pub target: Option<ActorId>,
    /// An actor with an owner is on that one's side instead.
    pub team: Option<HashedName>,
    pub owner: Option<ActorId>,
    pub is_summon: bool,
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
    pub fn next_serial(&self) -> u32 {
        self.facts.spawned.wrapping_add(1)
    }

    /// It has no attribute, tag or ability yet.
    pub fn add_actor(
        &mut self,
        library: &Library,
        definition: &ActorDef,
        placement: Placement,
        rng: Pcg64,
        now: Time,
    ) -> ActorId {
        let Placement { serial, position, target, team, owner, is_summon } = placement;
        let above = owner.map(|owner| &self.facts.actors[owner]);
        let (team, founder) = above.map_or((team, serial), |owner| (owner.team.clone(), owner.founder));
        self.facts.spawned = self.facts.spawned.wrapping_add(1);
        let actor = Actor {
            serial,
            template: definition.template.clone(),
            is_gone: false,
            is_starting: true,
            level: 1.0,
            target,
            team,
            owner,
            is_summon,
            ai: if is_summon { self.facts.settings.summon_ai } else { Ai::NONE },
            founder,
            tenure: None,
            radius: definition.radius,
            motion: Motion::still(position, now),
            gait: Gait::Still,
            pursued: None,
            goal: None,
            steering: None,
            alarm: Time::NEVER,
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
        self.index_actor(library, id);
        id
    }

    /// With no entry, run or value of it.
    pub(super) fn index_actor(&mut self, library: &Library, actor: ActorId) {
        self.index.reset_actor(library, actor);
        for (attribute, definition) in library.attributes.ids().zip(library.attributes.iter()) {
            self.index.live.reset_slot(self.slot(actor, attribute), actor, attribute, definition.is_reaggregated);
        }
        self.file_on_grid(library, actor);
        if !self.facts.actors[actor].is_gone {
            self.list_presence(library, actor, true);
        }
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

    /// Says whether that is another than it had.
    pub fn set_target(&mut self, actor: ActorId, target: Option<ActorId>) -> bool {
        let is_new = std::mem::replace(&mut self.facts.actors[actor].target, target) != target;
        if is_new {
            self.index.signal(actor, Signal::TARGET);
            self.index.signal(actor, Signal::WALK);
        }
        is_new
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

/// Despawning.
impl Store {
    /// Nothing new lands on it from now on, and it has no abilities.
    pub fn begin_departure(&mut self, library: &Library, actor: ActorId) {
        self.list_presence(library, actor, false);
        self.facts.actors[actor].is_gone = true;
        self.end_tenure(actor);
        self.set_pursued(actor, None);
        self.clear_place_alarm(actor);
        for entry in self.index.actors[actor].in_areas.values().collect::<Vec<_>>() {
            self.take_out_of_area(entry, actor);
        }
        self.forget_contacts_of(actor);
        self.take_buffered(library, actor);
        self.file_on_grid(library, actor);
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
        self.facts.actors[actor].target = None;
        self.facts.despawned.still_referenced.push(actor);
        self.ended.push(Ended::Actor);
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
        for actor in actors.ids() {
            if actors[actor].owner.is_some_and(|owner| actors[owner].is_gone && !is_named[owner.index()]) {
                actors[actor].owner = None;
            }
        }
        *referenced_at_last_sweep = still_referenced.len();
    }
}
