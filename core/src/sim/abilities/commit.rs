//! Paying an ability's cost and starting its cooldown (A4, A5).

use smallvec::SmallVec;

use crate::asset::{CommitPart, Op};
use crate::formula::tolerance::less;
use crate::formula::{Reason, Reasons};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::observe::{Evidence, Happening};
use crate::sim::store::Spec;
use crate::sim::values::{Context, whole};

struct Shortfall {
    attribute: AttributeId,
    needs: f64,
    has: f64,
}

impl Sim<'_> {
    /// Says whether it could.
    pub(super) fn commit(&mut self, ability: AbilityId, only: Option<CommitPart>, context: &Context) -> bool {
        let (definition, actor) = (&self.library.abilities[ability], context.spec.source);
        let reasons = self.commit_obstacles(ability, only, context);
        if !reasons.is_empty() && !self.scratch.waives_price {
            self.tell(actor, Happening::CommitFailed { ability, reasons });
            return false;
        }
        self.because(actor, Happening::Committed { ability }, |this| {
            if let Some(cooldown) = definition.cooldown
                && only != Some(CommitPart::Cost)
            {
                this.apply_as(context.spec, cooldown, actor);
            }
            if let Some(cost) = definition.cost
                && only != Some(CommitPart::Cooldown)
            {
                this.apply_as(context.spec, cost, actor);
            }
        });
        true
    }

    /// Why the cooldown or the cost stands in the way.
    pub(super) fn commit_obstacles(
        &mut self,
        ability: AbilityId,
        only: Option<CommitPart>,
        context: &Context,
    ) -> Reasons {
        let (definition, actor) = (&self.library.abilities[ability], context.spec.source);
        let mut reasons = Reasons::default();
        if let Some(cooldown) = definition.cooldown
            && only != Some(CommitPart::Cost)
        {
            let charges = whole(self.evaluate(&definition.charges, context)).max(1);
            if !self.is_dry_run() && self.store.grant_of(actor, ability).is_some_and(|grant| grant.charges != charges) {
                self.store.change_grant(actor, ability, |grant| grant.charges = charges);
            }
            if self.is_on_cooldown(actor, cooldown, charges) {
                self.fail(&mut reasons, Reason::Cooldown, |this| {
                    (
                        this.field(definition.site, "cooldown"),
                        Evidence::Held(this.cooldown_holders(actor, cooldown, charges)),
                    )
                });
            }
        }
        if let Some(cost) = definition.cost
            && only != Some(CommitPart::Cooldown)
            && let Some(Shortfall { attribute, needs, has }) =
                self.dry_run(actor, |this| this.shortfall(cost, context.spec))
        {
            self.note_shortfall(attribute);
            self.fail(&mut reasons, Reason::Cost, |this| {
                (this.field(definition.site, "cost"), Evidence::Short { attribute, needs, has })
            });
        }
        reasons
    }

    /// What a cost adds to each attribute. It has to be a dry run.
    #[inline(always)]
    pub fn sums_of_cost(&mut self, cost: EffectId, maker: &Spec) -> SmallVec<[(AttributeId, f64); 2]> {
        let (definition, actor) = (&self.library.effects[cost], maker.source);
        let mut spec = self.make_spec(maker, cost, actor, actor);
        let context = self.prepare_alone(&mut spec, cost, actor);
        // Also those on an attribute that the owner lacks, which an execution skips. It has 0 of that (K4).
        let mut sums = SmallVec::<[(AttributeId, f64); 2]>::new();
        for modifier in &definition.modifiers {
            if !self.meets_tag_conditions(modifier, &context) {
                continue;
            }
            let magnitude =
                self.evaluate_write(modifier.attribute, modifier.op, &modifier.magnitude, &context).magnitude;
            match sums.iter_mut().find(|(summed, _)| *summed == modifier.attribute) {
                _ if !matches!(modifier.op, Op::Add | Op::AddFinal) => {}
                Some((_, sum)) => *sum += magnitude,
                None => sums.push((modifier.attribute, magnitude)),
            }
        }
        sums
    }

    fn shortfall(&mut self, cost: EffectId, maker: &Spec) -> Option<Shortfall> {
        let actor = maker.source;
        for &(attribute, sum) in &self.sums_of_cost(cost, maker) {
            let (values, needs) = (self.store.values_of(actor, attribute), -sum);
            let is_held_up = self.library.attributes[attribute].clamp_base && less(values.base - values.min, needs);
            if less(sum, 0.0) && (less(values.current, needs) || is_held_up) {
                let has = if is_held_up { values.current.min(values.base - values.min) } else { values.current };
                return Some(Shortfall { attribute, needs, has });
            }
        }
        None
    }
}
