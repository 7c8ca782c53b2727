//! Which attributes are pools. The format has no such flag, so their use has to tell.

use super::*;

impl Survey<'_> {
    pub(super) fn find_pools(&self) -> HashSet<String> {
        let writing = self.effects.values().filter(|effect| effect.writes_bases()).flat_map(|effect| &effect.modifiers);
        let written: HashSet<&str> = writing.map(|modifier| modifier.attribute.key()).collect();
        let follows_attribute =
            |max: &Formula| max.references().iter().any(|reference| matches!(reference.to, Referent::Attribute(_)));
        let bounded = self.attributes.iter().filter(|(name, attribute)| {
            attribute.starts_full || (written.contains(*name) && attribute.max.as_ref().is_some_and(follows_attribute))
        });
        let spent = self.costs().filter(|cost| cost.writes_bases()).flat_map(|cost| &cost.modifiers);
        let pools = bounded.map(|(name, _)| *name).chain(spent.map(|modifier| modifier.attribute.key()));
        let is_held = |name: &&str| self.attributes.get(name).is_some_and(|attribute| !attribute.meta);
        pools.chain(self.behind_meta()).filter(is_held).map(str::to_owned).collect()
    }

    /// What meta attributes pass their owner's damage and healing on to.
    fn behind_meta(&self) -> Vec<&str> {
        let metas = self.attributes.values().filter(|attribute| attribute.meta);
        let mut pending: Vec<&Action> = metas.flat_map(|attribute| &attribute.after_execute).collect();
        let (mut called, mut written) = (HashSet::new(), Vec::new());
        while let Some(action) = pending.pop() {
            match action {
                Action::Modify { attribute, to: Role::Target, .. } => written.push(attribute.key()),
                Action::Calculate { calculation, .. } if called.insert(calculation.key()) => pending
                    .extend(self.bundle.get::<Calculation>(calculation).into_iter().flat_map(|called| &called.actions)),
                _ => {}
            }
        }
        written
    }
}
