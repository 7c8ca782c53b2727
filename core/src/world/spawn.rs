//! Brings actors into the world (R2).

use rand_pcg::Pcg64;

use super::settle::{Node, Part, Slot};
use super::state::ActorState;
use super::*;
use crate::asset::{MAX_CHAIN, Name};
use crate::library::*;

/// Fixed for good: the same seed and name must give the same run in every release (T3).
fn stream(seed: u64, name: &Name) -> Pcg64 {
    fn split_mix(state: &mut u64) -> u128 {
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)).into()
    }

    let mut state = split_mix(&mut { seed }) as u64 ^ fnv(name.key().as_bytes());
    let mut wide = || split_mix(&mut state) << 64 | split_mix(&mut state);
    Pcg64::new(wide(), wide())
}

type Phase<'p, E> = &'p dyn Fn(&mut E, ActorId, &ActorDef);

impl Engine<'_> {
    /// Spawns actors together, so that all have their bases before any applies an effect.
    pub fn spawn(&mut self, actors: &[(&Name, &ActorDef)]) {
        let ids: Vec<ActorId> = actors.iter().map(|(name, definition)| self.add_actor(name, definition)).collect();
        self.set_up(&ids, actors.iter().map(|(_, definition)| *definition), None);
    }

    /// `level` is instead of their own.
    pub(super) fn set_up<'d>(
        &mut self,
        ids: &[ActorId],
        definitions: impl Iterator<Item = &'d ActorDef> + Clone,
        level: Option<f64>,
    ) {
        let causes: Vec<_> = ids.iter().map(|&actor| self.record(actor, Happening::Spawned)).collect();
        let first = |this: &mut Self, actor, definition: &ActorDef| this.set_level_and_tags(actor, definition, level);
        let phases: [Phase<Self>; 4] = [&first, &Self::set_bases, &|this, _, _| this.step(), &Self::start];
        for phase in phases {
            for ((&actor, cause), definition) in ids.iter().zip(&causes).zip(definitions.clone()) {
                self.chain(|this| {
                    this.state.cause = *cause;
                    phase(this, actor, definition);
                });
            }
        }
    }

    pub(super) fn add_actor(&mut self, name: &Name, definition: &ActorDef) -> ActorId {
        self.state.spawned = self.state.spawned.wrapping_add(1);
        let actor = ActorState {
            serial: self.state.spawned,
            template: NameHash::default(),
            is_gone: false,
            level: 1.0,
            target: definition.target,
            is_prompted: false,
            team: definition.team,
            replication: definition.replication,
            radius: definition.radius,
            motion: Motion::still(Vector(definition.position.0, definition.position.1), self.state.now),
            dash: None,
            facing: 0.0,
            random: stream(self.state.seed, name),
            is_starting: true,
            slots: self.library.attributes.iter().map(|_| Slot::absent()).collect(),
            held_tags: Vec::new(),
            tag_mask: TagMask::default(),
            entries: Vec::new(),
            grants: Vec::new(),
            instances: Vec::new(),
            waits: Vec::new(),
            kept_variables: Vec::new(),
            held_inputs: Vec::new(),
            montage: None,
            delayed_count: 0,
            watchers: Default::default(),
            listeners: Vec::new(),
            may_react: false,
        };
        match self.state.departed.vacant.pop() {
            Some(id) => {
                self.state.actors[id] = actor;
                id
            }
            None => self.state.actors.push(actor),
        }
    }

    fn set_level_and_tags(&mut self, actor: ActorId, definition: &ActorDef, level: Option<f64>) {
        if let Some(level) = level {
            self.state.actors[actor].level = level;
        } else if let Some(level) = &definition.level {
            self.state.actors[actor].level = self.evaluate(level, &Context::new(&self.plain_spec(actor), actor));
        }
        definition.tags.iter().for_each(|&tag| _ = self.change_tag(actor, tag, true, true));
        self.note_place(actor);
        definition.target.inspect(|&target| _ = self.turn_to(actor, target));
        self.aim_again_at(actor);
    }

    fn set_bases(&mut self, actor: ActorId, definition: &ActorDef) {
        let spec = self.plain_spec(actor);
        let context = Context::new(&spec, actor);
        for &attribute in &definition.attributes {
            let base = self.first_base(definition, attribute, &context);
            let slot = &mut self.state.actors[actor].slots[attribute];
            (slot.is_present, slot.values.base) = (true, base);
            self.watch_bounds(attribute, &context);
        }
    }

    pub(super) fn first_base(&mut self, definition: &ActorDef, attribute: AttributeId, context: &Context) -> f64 {
        let declared = &self.library.attributes[attribute];
        match definition.bases.iter().find(|(set, _)| *set == attribute) {
            _ if declared.meta => 0.0,
            Some((_, base)) => self.evaluate(base, context),
            None => declared.default,
        }
    }

    pub(super) fn watch_bounds(&mut self, attribute: AttributeId, context: &Context) {
        let node = Node { actor: context.target, attribute, part: Part::Base };
        self.watch(node, &self.library.attributes[attribute].bounds_read, context, true);
        self.invalidate(node);
    }

    fn start(&mut self, actor: ActorId, definition: &ActorDef) {
        for &effect in &definition.effects {
            self.apply_as(&self.plain_spec(actor), effect, actor);
        }
        // One maximum may follow an attribute that is filled later, so go round until none moves.
        for _ in 0..=MAX_CHAIN {
            let mut has_moved = false;
            for &attribute in &definition.attributes {
                let values = &mut self.state.actors[actor].slots[attribute].values;
                if definition.fills(self.library, attribute) && values.base != values.max {
                    values.base = values.max;
                    has_moved = true;
                    self.base_changed(actor, attribute);
                    self.settle();
                }
            }
            if !has_moved {
                break;
            }
        }
        self.state.actors[actor].is_starting = false;
        for &attribute in &definition.attributes {
            let values = &self.state.actors[actor].slots[attribute].values;
            if values.clamp(values.base) != values.base {
                self.invalidate(Node { actor, attribute, part: Part::Base });
            }
        }
        self.step();
        for grant in &definition.abilities {
            let level = self.evaluate(&grant.level, &Context::new(&self.plain_spec(actor), actor));
            self.grant(actor, grant, level, None);
        }
        self.step();
    }

    /// A bound's `level` is its actor's, so every bound is looked at again.
    pub(super) fn level_changed(&mut self, actor: ActorId) {
        for attribute in self.library.attributes.ids() {
            if self.library.attributes[attribute].has_formula_bounds() {
                self.invalidate(Node { actor, attribute, part: Part::Base });
            }
        }
        self.state_changed(actor);
    }
}
