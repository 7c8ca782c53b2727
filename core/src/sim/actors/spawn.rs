//! Brings actors into the world (R2).

use rand_pcg::Pcg64;

use crate::asset::{MAX_CHAIN, Name};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::index::ValueNode;
use crate::sim::observe::Happening;
use crate::sim::values::Context;

/// Fixed for good: the same seed and name must give the same run in every release (T3).
fn rng(seed: u64, name: &Name) -> Pcg64 {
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

#[derive(Clone, Copy)]
enum Phase {
    LevelAndTags,
    Bases,
    Settling,
    EffectsAndAbilities,
}

impl Sim<'_> {
    /// Spawns actors together, so that all have their bases before any applies an effect.
    /// `level` is instead of their own.
    pub fn spawn<'d>(
        &mut self,
        actors: impl Iterator<Item = (&'d Name, &'d ActorDef)>,
        level: Option<f64>,
    ) -> Vec<ActorId> {
        let mut added = Vec::new();
        for (name, definition) in actors {
            let actor = self.store.add_actor(self.library, definition, rng(self.store.seed, name), self.now());
            added.push((actor, definition, self.tell(actor, Happening::Spawned)));
        }
        for phase in [Phase::LevelAndTags, Phase::Bases, Phase::Settling, Phase::EffectsAndAbilities] {
            for &(actor, definition, spawned) in &added {
                self.chain(|this| {
                    this.set_cause(spawned);
                    match phase {
                        Phase::LevelAndTags => this.set_level_and_tags(actor, definition, level),
                        Phase::Bases => this.set_bases(actor, definition),
                        Phase::Settling => this.step(),
                        Phase::EffectsAndAbilities => this.start(actor, definition),
                    }
                });
            }
        }
        added.into_iter().map(|(actor, ..)| actor).collect()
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
        for &attribute in &definition.attributes {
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
            self.apply_as(&self.plain_spec(actor), effect, actor);
        }
        self.fill_pools(actor, definition);
        self.store.finish_starting(actor);
        for &attribute in &definition.attributes {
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
            for &attribute in &definition.attributes {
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
