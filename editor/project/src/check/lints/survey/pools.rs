//! Which attributes are pools. The format has no such flag, so their use has to tell.

use super::*;

/// The attributes whose bases some effect writes.
static WRITTEN: Index = Index::set(|_, subject, written| {
    if let Some(effect) = &subject.effect
        && effect.writes_bases()
    {
        for modifier in &effect.modifiers {
            written.insert(modifier.attribute.key());
        }
    }
});

/// The attributes whose bases some cost writes.
static SPENT: Index = Index::set(|survey, subject, spent| {
    if let Some(effect) = &subject.effect
        && effect.writes_bases()
        && survey.is_cost(effect)
    {
        for modifier in &effect.modifiers {
            spent.insert(modifier.attribute.key());
        }
    }
});

/// What meta attributes pass their owner's damage and healing on to.
static BEHIND_META: Index = Index::set(|survey, subject, written| {
    let Some(set) = subject.written::<AttributeSet>() else { return };
    let attributes = set.attributes.names().filter_map(|name| survey.bundle.attribute(name.key()));
    let metas = attributes.filter(|attribute| attribute.meta);
    let mut pending: Vec<&Action> = metas.flat_map(|attribute| &attribute.after_execute).collect();
    let mut called = HashSet::new();
    while let Some(action) = pending.pop() {
        match action {
            Action::Modify { attribute, to: Role::Target, .. } => written.insert(attribute.key()),
            Action::Calculate { calculation, .. } if called.insert(calculation.key()) => pending
                .extend(survey.bundle.get::<Calculation>(calculation).into_iter().flat_map(|called| &called.actions)),
            _ => {}
        }
    }
});

impl Survey<'_> {
    /// Whether the attribute is spent and refilled, as health is.
    pub fn is_pool(&self, name: &AttributeName) -> bool {
        let key = name.key();
        let Some(attribute) = self.bundle.attribute(key) else { return false };
        let follows_attribute =
            |max: &Formula| max.references().iter().any(|reference| matches!(reference.to, Referent::Attribute(_)));
        !attribute.meta
            && (attribute.starts_full
                || self.bundle.vitals.health.as_ref().is_some_and(|health| health.matches(name))
                || (attribute.max.as_ref().is_some_and(follows_attribute) && self.has(&WRITTEN, key))
                || self.has(&SPENT, key)
                || self.has(&BEHIND_META, key))
    }
}
