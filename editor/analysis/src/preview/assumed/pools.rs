//! In Unreal it is code that fills health, mana and the like, so an imported one starts empty.

use gasworks_core::authoring::*;
use gasworks_project::edit::pools::is_maximum_of;
use indexmap::IndexMap;

use super::super::Traced;
use super::super::search::{LOW_POOL, Search};
use super::attribute_effects::is_attribute_effect;
use super::is_imported;
use crate::report::starting_values;
use crate::staging::{SOURCE, TARGET};

/// Of a pool whose maximum nothing sets.
pub(super) const USUAL_MAXIMUM: f64 = 100.0;
/// An attribute set's constructor often gives 1, to keep a ratio finite until the real value comes.
const UNSET: f64 = 1.0;

/// Each attribute that the subject adds to or pays with, and whether it first raises it.
fn used_pools(run: &Traced) -> IndexMap<(ActorId, AttributeId), bool> {
    let (recording, mut used) = (&run.recording, IndexMap::new());
    for event in run.events_that_matter().take(2_000) {
        if let Happening::Wrote { attribute, op: Op::Add | Op::AddFinal, magnitude, site, .. } = event.happening
            && magnitude != 0.0
            && recording.names().site(site).asset.kind != Kind::Scenario
        {
            used.entry((event.actor, attribute)).or_insert(magnitude > 0.0);
        }
    }
    for (id, event) in recording.numbered(0..recording.trace.events.len()) {
        if matches!(event.happening, Happening::Failed { .. } | Happening::CommitFailed { .. }) {
            for check in recording.trace.checks(id) {
                if let Evidence::Short { attribute, .. } = check.evidence {
                    used.insert((event.actor, attribute), false);
                }
            }
        }
    }
    used
}

impl Search<'_> {
    /// Those of the source or the target, unless they have been set by hand.
    fn suggested_bases(&mut self, actor: &Name) -> Option<&mut Map<AttributeName, Number>> {
        match actor.key() {
            TARGET if self.choices.target_bases.is_none() => Some(&mut self.setup.target_bases),
            SOURCE if self.choices.source_bases.is_none() => Some(&mut self.setup.source_bases),
            _ => None,
        }
    }

    /// What the subject takes from starts full, and what it restores starts low.
    pub(in crate::preview) fn fill_imported_pools(&mut self, run: &Traced) {
        let effect = self.bundle.asset(self.subject).and_then(Effect::of).map(|own| self.bundle.whole_effect(own));
        if !is_imported(self.bundle) || effect.as_ref().is_some_and(|own| is_attribute_effect(&self.subject.name, own))
        {
            return;
        }
        let (names, trace) = (run.recording.names(), &run.recording.trace);
        let start = starting_values(&run.recording, trace, trace.setup_length);
        // A share of a maximum that is still 1 would be too little to see.
        let reads = effect.map(|own| own.modifiers.references()).unwrap_or_default();
        for ((actor, attribute), _) in start.iter().filter(|(_, point)| point.current == UNSET) {
            let name = names.attribute(*attribute);
            let is_read = reads.iter().any(|read| read.span.is_some() && read.to.name().matches(name));
            if is_read
                && start.keys().any(|(_, pool)| is_maximum_of(name, names.attribute(*pool)))
                && let Some(bases) = self.suggested_bases(run.recording.actor(*actor))
            {
                bases.set(name.clone().into(), Number(USUAL_MAXIMUM));
            }
        }
        for ((actor, attribute), is_raised) in used_pools(run) {
            let (name, Some(held)) = (names.attribute(attribute), start.get(&(actor, attribute))) else { continue };
            let is_ruled = self.bundle.attribute(name.key()).is_none_or(|own| own.starts_full || own.meta);
            let Some(bases) = self.suggested_bases(run.recording.actor(actor)) else { continue };
            if is_ruled || bases.find(name).is_some() {
                continue;
            }
            let maximum = start
                .iter()
                .find(|((holder, other), _)| *holder == actor && is_maximum_of(names.attribute(*other), name));
            let full = maximum.map(|(_, point)| point.current).filter(|full| *full > UNSET).unwrap_or(USUAL_MAXIMUM);
            let base = match (is_raised, maximum) {
                (false, Some(_)) if held.base <= UNSET => full,
                (false, None) if held.base == 0.0 => full,
                (true, Some(_)) if held.base <= UNSET || held.base >= full => (full * LOW_POOL).round(),
                _ => continue,
            };
            bases.set(name.clone().into(), Number(base));
            if let Some(((_, maximum), _)) = maximum.filter(|(_, point)| point.current <= UNSET) {
                bases.set(names.attribute(*maximum).clone().into(), Number(full));
            }
        }
    }
}
