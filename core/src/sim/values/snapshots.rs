//! Makes specs, with their source tags and their snapshots (E1, V6, X5).

use super::Context;
use crate::library::code::{Capture, Captured, Who};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::store::{Frozen, Origin, Snapshot, Spec, Values};

impl Sim<'_> {
    /// With its maker's level, set-by-caller values and ability.
    #[inline]
    pub fn make_spec(&self, maker: &Spec, effect: EffectId, source: ActorId, target: ActorId) -> Spec {
        let origin = Origin { effect: Some(effect), ability: maker.origin.ability };
        let mut spec = Spec { origin, set_by_caller: maker.set_by_caller.clone(), ..Spec::new(source, maker.level) };
        if self.library.uses.points {
            spec.point = self.position(target).into();
        }
        if self.library.tags.is_any_asked_of_sources() || !self.library.effects[effect].captures.is_empty() {
            self.freeze_source(&mut spec, effect, maker, target);
        }
        spec
    }

    #[inline(never)]
    fn freeze_source(&self, spec: &mut Spec, effect: EffectId, maker: &Spec, target: ActorId) {
        let library = self.library;
        // A projectile's effects go by its launch (P5).
        let is_of_launch = maker.origin.effect.is_none() && maker.source == spec.source;
        let launch = if is_of_launch { maker.frozen.as_deref() } else { None };
        let mut tags = launch.map_or_else(|| self.source_tags_of(spec.source), |launch| launch.source_tags.clone());
        tags.extend(spec.origin.tags(library).filter(|&&tag| library.tags.layout(tag).is_asked_of_sources));
        if !tags.is_empty() {
            spec.frozen_mut().source_tags = tags;
        }
        self.take_snapshots(spec, effect, Who::SOURCE, target);
        if let Some(launch) = launch
            && !spec.snapshots().is_empty()
        {
            date_back(spec.frozen_mut(), launch);
        }
    }

    /// Those of its present tags that a requirement may ask a spec about.
    pub(in crate::sim) fn source_tags_of(&self, actor: ActorId) -> Vec<TagId> {
        let table = &self.library.tags;
        if !table.is_any_asked_of_sources() {
            return Vec::new();
        }
        let held = self.store.tags(self.library, actor).iter().map(|(tag, _)| tag);
        held.filter(|&tag| table.layout(tag).is_asked_of_sources).collect()
    }

    /// Freezes what the effect reads of one of its two actors, unless the spec has that already. The owner goes with
    /// the source.
    #[inline(always)]
    pub fn take_snapshots(&self, spec: &mut Spec, effect: EffectId, who: Who, target: ActorId) {
        for &capture in &self.library.effects[effect].captures {
            if (capture.who == Who::TARGET) == (who == Who::TARGET) {
                self.take_snapshot(spec, capture, target);
            }
        }
    }

    #[inline(never)]
    fn take_snapshot(&self, spec: &mut Spec, capture: Capture, target: ActorId) {
        if spec.snapshots().iter().any(|taken| taken.capture == capture) {
            return;
        }
        let context = Context::new(spec, target);
        let (actor, mut modifiers) = (self.actor_in(&context, capture.who), Vec::new());
        let values = match capture.what {
            Captured::Attribute(attribute) => {
                let slot = self.store.slot(actor, attribute);
                if self.library.attributes[attribute].is_reaggregated {
                    modifiers.extend(self.store.modifiers(slot).list());
                }
                self.store.values[slot]
            }
            Captured::TagCount(tag) => Values::plain(self.store.tags(self.library, actor).count(tag).into()),
            // There is no other actor until an event comes.
            Captured::Stacks(_, Some(Who::OTHER)) => return,
            Captured::Stacks(of, from) => {
                Values::plain(self.stacks_of(actor, of, from.map(|from| self.actor_in(&context, from))))
            }
        };
        spec.frozen_mut().snapshots.push(Snapshot { capture, values, modifiers });
    }
}

/// Stacks from the target stay as they are now, since the launch did not know whom it would hit.
fn date_back(frozen: &mut Frozen, launch: &Frozen) {
    for snapshot in &mut frozen.snapshots {
        if !matches!(snapshot.capture.what, Captured::Stacks(_, Some(Who::TARGET)))
            && let Some(then) = launch.snapshots.iter().find(|then| then.capture == snapshot.capture)
        {
            snapshot.clone_from(then);
        }
    }
}
