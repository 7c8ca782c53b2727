//! Brings actors into the world (R2).

use rand_pcg::Pcg64;

use crate::asset::{MAX_CHAIN, Name};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::geometry::Vector;
use crate::sim::index::{Sides, ValueNode};
use crate::sim::observe::{Fault, Happening};
use crate::sim::store::Placement;
use crate::sim::values::Context;

const MOST_PRESENT: usize = 100_000;
/// A scenario keeps every actor that it has had, for its trace and its totals.
const MOST_IN_A_RUN: usize = 250_000;

/// Fixed for good: the same seed and name must give the same run in every release (T3).
pub(in crate::sim) fn rng(seed: u64, name_hash: u64) -> Pcg64 {
    fn split_mix(state: &mut u64) -> u128 {
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)).into()
    }

    let mut state = split_mix(&mut { seed }) as u64 ^ name_hash;
    let mut wide = || split_mix(&mut state) << 64 | split_mix(&mut state);
    Pcg64::new(wide(), wide())
}

#[derive(Clone, Copy)]
enum Phase {
    LevelAndTags,
    Bases,
    Settling,
    EffectsAndAbilities,
}

/// An actor that has been added, and is still to be set up.
pub(super) struct Newcomer<'d> {
    pub actor: ActorId,
    pub definition: &'d ActorDef,
    /// The event that told of it.
    pub cause: Option<EventId>,
}

impl Placement {
    pub(super) fn as_written(definition: &ActorDef, serial: u32) -> Self {
        let (position, team) = (definition.position.into(), definition.team.clone().map(HashedName::of));
        Self { serial, position, target: definition.target, team, owner: None, is_summon: false }
    }
}

impl Sim<'_> {
    /// For a game. `level` and `position` are instead of its own.
    pub fn spawn(
        &mut self,
        name: &Name,
        definition: &ActorDef,
        level: Option<f64>,
        position: Option<Vector>,
    ) -> ActorId {
        let mut placement = Placement::as_written(definition, self.store.next_serial());
        placement.position = position.unwrap_or(placement.position);
        let actor = self.add_actor(name, definition, placement);
        let cause = self.note_spawn(actor, definition, name);
        self.set_up_in_chains(&[Newcomer { actor, definition, cause }], level);
        actor
    }

    pub(super) fn add_actor(&mut self, name: &Name, definition: &ActorDef, placement: Placement) -> ActorId {
        self.store.add_actor(
            self.library,
            definition,
            placement,
            rng(self.store.seed, NameHash::of(name).0),
            self.now(),
        )
    }

    /// If there is none, that is a fault (P12).
    pub(super) fn has_room_for_actors(&mut self, count: u32, actor: ActorId, site: SiteId) -> bool {
        let present = self.store.headcount(Sides::All).present as usize;
        let has_room = present + count as usize <= MOST_PRESENT
            && (!self.library.is_for_one_scenario || self.store.actors.len() + count as usize <= MOST_IN_A_RUN);
        if !has_room {
            self.tally.is_overcrowded = true;
            self.fault(actor, Fault::TooManyActors, site);
        }
        has_room
    }

    /// Outside any chain.
    pub(super) fn set_up_in_chains(&mut self, newcomers: &[Newcomer], level: Option<f64>) {
        self.set_up(newcomers, level, |this, cause, phase| {
            this.chain(|this| {
                this.set_cause(cause);
                phase(this);
            });
        });
    }

    /// Together, so that all have their bases before any applies an effect. `run` runs each phase of each.
    pub(super) fn set_up(
        &mut self,
        newcomers: &[Newcomer],
        level: Option<f64>,
        run: impl Fn(&mut Self, Option<EventId>, &dyn Fn(&mut Self)),
    ) {
        for phase in [Phase::LevelAndTags, Phase::Bases, Phase::Settling, Phase::EffectsAndAbilities] {
            for &Newcomer { actor, definition, cause } in newcomers {
                run(self, cause, &|this| match phase {
                    _ if this.store.actors[actor].is_gone => {}
                    Phase::LevelAndTags => this.set_level_and_tags(actor, definition, level),
                    Phase::Bases => this.set_bases(actor, definition),
                    Phase::Settling => this.step(),
                    Phase::EffectsAndAbilities => this.start(actor, definition),
                });
            }
        }
    }

    fn set_level_and_tags(&mut self, actor: ActorId, definition: &ActorDef, level: Option<f64>) {
        let spec = self.plain_spec(actor);
        let own = |this: &mut Self| Some(this.evaluate(definition.level.as_ref()?, &Context::new(&spec, actor)));
        if let Some(level) = level.or_else(|| own(self)) {
            self.store.set_level(actor, level);
        }
        for &tag in &definition.tags {
            if let Some(count) = self.store.change_loose_tag(self.library, actor, tag, true) {
                self.because(actor, Happening::TagChanged { tag, count }, |this| this.note_loose_tag(actor, tag, true));
            }
        }
        self.enter_stage(actor);
    }

    fn set_bases(&mut self, actor: ActorId, definition: &ActorDef) {
        for &attribute in definition.attributes.iter() {
            let base = self.first_base(actor, definition, attribute);
            self.store.add_attribute(self.library, actor, attribute, base);
        }
    }

    pub(in crate::sim) fn first_base(&mut self, actor: ActorId, definition: &ActorDef, attribute: AttributeId) -> f64 {
        let declared = &self.library.attributes[attribute];
        match definition.bases.get(&attribute) {
            _ if declared.meta => 0.0,
            Some(base) => self.evaluate(base, &Context::new(&self.plain_spec(actor), actor)),
            None => declared.default,
        }
    }

    fn start(&mut self, actor: ActorId, definition: &ActorDef) {
        for &effect in &definition.effects {
            // Or a condition on a pool would find it empty.
            let EffectDef { r#while, until, .. } = &self.library.effects[effect];
            if (r#while.is_some() || until.is_some()) && !self.store.actors[actor].is_gone {
                self.fill_pools(actor, definition);
                self.step();
            }
            self.apply_as(&self.plain_spec(actor), effect, actor);
        }
        if self.store.actors[actor].is_gone {
            return;
        }
        self.fill_pools(actor, definition);
        self.store.finish_starting(actor);
        for &attribute in definition.attributes.iter() {
            let values = self.store.values_of(actor, attribute);
            if values.clamp(values.base) != values.base {
                self.store.invalidate(ValueNode::base(self.store.slot(actor, attribute)));
            }
        }
        self.step();
        for grant in &definition.abilities {
            let level = self.evaluate(&grant.level, &Context::new(&self.plain_spec(actor), actor));
            self.grant(actor, grant, level, None);
        }
        self.step();
    }

    /// One maximum may follow an attribute that is filled later, so this goes round until none moves.
    fn fill_pools(&mut self, actor: ActorId, definition: &ActorDef) {
        for _ in 0..=MAX_CHAIN {
            let mut has_moved = false;
            for &attribute in definition.attributes.iter() {
                if definition.fills(self.library, attribute)
                    && let values = self.store.values_of(actor, attribute)
                    && values.base != values.max
                {
                    has_moved = true;
                    self.move_base(actor, attribute, values.max);
                    self.settle();
                }
            }
            if !has_moved {
                break;
            }
        }
    }
}
