//! Where in an asset its requirements stand.

use super::*;
pub use crate::action_sites::actions;

/// Whose tags a requirement tests.
#[derive(Clone, Copy, PartialEq)]
pub enum Tested {
    Actor,
    /// A spec's source tags (E1).
    Source,
    /// The effects that a query looks among.
    Effects,
}

/// Each item of the list at `path`, with its own path.
pub fn listed<'a, T>(path: &[Segment], items: &'a [T]) -> Vec<(FieldPath, &'a T)> {
    items.iter().enumerate().map(|(row, item)| (FieldPath([path, &[row.into()]].concat()), item)).collect()
}

impl<'p> Survey<'p> {
    /// Visits every requirement that is not empty, as it is written.
    pub fn each_requirement(&self, mut visit: impl FnMut(&'p AssetId, FieldPath, &'p Requirement, Tested)) {
        let mut found = |id, path: &[Segment], field: &'static str, requirement: &'p Requirement, tested| {
            if !requirement.is_empty() {
                visit(id, FieldPath([path, &[field.into()]].concat()), requirement, tested);
            }
        };
        let mut queries = Vec::new();
        for (id, effect) in self.all::<Effect>() {
            found(id, &[], "application", &effect.application, Tested::Actor);
            found(id, &[], "ongoing", &effect.ongoing, Tested::Actor);
            found(id, &[], "removal", &effect.removal, Tested::Actor);
            for (row, modifier) in effect.modifiers.iter().enumerate() {
                let path = ["modifiers".into(), row.into()];
                found(id, &path, "source_tags", &modifier.source_tags, Tested::Source);
                found(id, &path, "target_tags", &modifier.target_tags, Tested::Actor);
            }
            for (field, list) in [("immunity", &effect.immunity), ("removes", &effect.removes)] {
                queries.extend(listed(&[field.into()], list).into_iter().map(|(path, query)| (id, path, query)));
            }
        }
        for (id, ability) in self.all::<Ability>() {
            found(id, &[], "activation", &ability.activation, Tested::Actor);
            found(id, &[], "target_tags", &ability.target_tags, Tested::Actor);
            for (name, node) in ability.nodes.iter() {
                if let Node::Targets { tags, .. } | Node::WeaponTrace { tags, .. } | Node::Projectile { tags, .. } =
                    node
                {
                    found(id, &["nodes".into(), name.into()], "tags", tags, Tested::Actor);
                }
            }
        }
        for &(id, ref path, action) in &self.actions {
            if let Action::RemoveEffects { matching, .. } | Action::AdjustDuration { matching, .. } = action {
                queries.push((id, path.join("matching"), matching));
            }
        }
        for (id, path, query) in queries {
            found(id, &path.0, "asset_tags", &query.asset_tags, Tested::Effects);
            found(id, &path.0, "owning_tags", &query.owning_tags, Tested::Effects);
            found(id, &path.0, "source_tags", &query.source_tags, Tested::Effects);
        }
    }
}
