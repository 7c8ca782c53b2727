//! An ability's cost and cooldown as plain numbers, and the effects that they stand for.

use gasworks_core::authoring::*;

use crate::edit::ranks::{is_plain, negated};
use crate::edit::templates::{pool, tag_for};
use crate::{Folder, Item, Project, free_name};

impl Project {
    /// What a cost effect takes, if that is a number, or one for each rank, of one attribute.
    pub fn plain_cost(&self, effect: &EffectName) -> Option<(Formula, AttributeName)> {
        match &self.bundle.whole_effect(self.bundle.get(effect)?).modifiers[..] {
            [Modifier { attribute, op: Op::Add, magnitude, .. }] if is_plain(magnitude) => {
                Some((negated(magnitude), attribute.clone()))
            }
            _ => None,
        }
    }

    /// What a first cost is taken from: what the other abilities spend most, or else any pool but health.
    pub fn usual_resource(&self) -> AttributeName {
        let costs = self.bundle.all::<Ability>().filter_map(|(_, ability)| self.plain_cost(ability.cost.as_ref()?));
        let spent: Vec<AttributeName> = costs.map(|(_, attribute)| attribute).take(64).collect();
        let commonest = spent.iter().max_by_key(|one| spent.iter().filter(|other| other.matches(one)).count());
        let health = self.bundle.vitals.health.clone().or_else(|| self.suggested_vitals().health);
        let is_health = |name: &AttributeName| health.as_ref().is_some_and(|health| health.matches(name));
        let pool = || self.bundle.attributes().find(|(name, attribute)| attribute.starts_full && !is_health(name));
        commonest.or_else(|| pool().map(|(name, _)| name)).cloned().unwrap_or("Mana".into())
    }

    /// A free name for an effect that belongs to an ability, such as `FireballCost`.
    pub fn companion_name(&self, ability: &Name, purpose: &str) -> EffectName {
        self.free_name(Kind::Effect, &format!("{ability}{purpose}")).into()
    }

    /// Makes the effect if it does not exist.
    pub fn set_cost(
        &mut self,
        effect: &EffectName,
        beside: &Folder,
        amount: impl Into<Formula>,
        attribute: AttributeName,
    ) {
        let magnitude = negated(&amount.into());
        pool(self, &attribute);
        self.change_companion(effect, beside, EffectField::Modifiers, |cost| match cost.modifiers.first_mut() {
            Some(first) => (first.attribute, first.magnitude) = (attribute, magnitude),
            None => cost.modifiers.push(Modifier { attribute, magnitude, ..Modifier::default() }),
        });
    }

    /// Makes the effect if it does not exist, with a tag of its own.
    pub fn set_cooldown(&mut self, effect: &EffectName, beside: &Folder, ability: &Name, duration: Duration) {
        if self.bundle.get::<Effect>(effect).is_none() {
            // An ability that had this name may have left a redirect to its own cooldown.
            let is_redirected = |name: &Name| self.redirects().any(|(old, ..)| old.matches(name));
            let tag = free_name(tag_for("Cooldown", ability).as_str(), is_redirected).into();
            let cooldown = Effect { granted_tags: vec![tag], ..Effect::default() };
            self.put_with_tags(Item::new(effect.0.clone(), beside.clone(), cooldown));
        }
        self.change_companion(effect, beside, EffectField::Duration, |cooldown| cooldown.duration = duration);
    }

    /// Overrides the field, if it was inherited.
    fn change_companion(
        &mut self,
        name: &EffectName,
        beside: &Folder,
        field: EffectField,
        change: impl FnOnce(&mut Effect),
    ) {
        if self.bundle.get::<Effect>(name).is_none() {
            self.put(Item::new(name.0.clone(), beside.clone(), Effect::default()));
        }
        let mut whole = self.bundle.get(name).map(|effect| self.bundle.whole_effect(effect)).unwrap_or_default();
        change(&mut whole);
        self.update(name.0.clone(), |effect: &mut Effect| effect.take(field, &whole));
    }
}
