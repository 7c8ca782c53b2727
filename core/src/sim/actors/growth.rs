//! Actors whose bases and abilities follow their level (R6).

use crate::library::*;
use crate::sim::Sim;
use crate::sim::index::ValueNode;
use crate::sim::observe::{Fault, Happening};
use crate::sim::store::Spec;
use crate::sim::values::Context;

impl Sim<'_> {
    /// Sets the level of any actor. The step is still to be ended.
    pub(super) fn grow_to(&mut self, actor: ActorId, level: f64) {
        let (library, held) = (self.library, &self.store.actors[actor]);
        let growth = held.template.as_ref().and_then(|template| library.growths.get(&template.hash));
        let Some(growth) = growth.filter(|_| held.level != level && !held.is_gone) else {
            return self.store.set_level(actor, level);
        };
        let (old, new) = (self.plain_spec(actor), Spec::new(actor, level));
        let context = Context::new(&new, actor);
        for &(attribute, ref formula) in &growth.bases {
            // Both levels roll the same dice, so `roll(level, 8)` grows by one die.
            self.store.set_level(actor, old.level);
            let before = self.dry_run(actor, |this| this.evaluate(formula, &Context::new(&old, actor)));
            self.store.set_level(actor, level);
            let change = self.evaluate(formula, &context) - before;
            self.grow_base(actor, attribute, change, formula.site);
        }
        self.store.set_level(actor, level);
        // An ability's level may read the attributes.
        self.settle();
        for &(ability, ref formula) in &growth.ability_levels {
            let level = self.evaluate(formula, &context);
            self.store.change_grant(actor, ability, |grant| {
                for giver in grant.givers.iter_mut().filter(|giver| giver.entry.is_none()) {
                    giver.level = level;
                }
            });
        }
    }

    fn grow_base(&mut self, actor: ActorId, attribute: AttributeId, change: f64, site: SiteId) {
        let slot = self.store.slot(actor, attribute);
        let values = self.store.values[slot];
        if change == 0.0 || !values.is_present || self.library.attributes[attribute].meta {
            return;
        } else if !(values.base + change).is_finite() {
            return self.fault(actor, Fault::AttributeNotFinite, site);
        }
        self.tell(actor, Happening::Grew { attribute, change, site });
        // Its bounds may be growing too, so it is held within them only once they have settled.
        self.store.set_base(slot, values.base + change);
        self.store.invalidate(ValueNode::base(slot));
    }
}
