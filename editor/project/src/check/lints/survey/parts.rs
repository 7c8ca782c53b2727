//! Where in an asset its requirements and actors stand.

use super::*;

/// Whose tags a requirement tests.
#[derive(Clone, Copy, PartialEq)]
pub enum Tested {
    Actor,
    /// A spec's source tags (E1).
    Source,
}

/// Each item of the list at `path`, with its own path.
pub fn listed<'a, T>(path: &[Segment], items: &'a [T]) -> Vec<(FieldPath, &'a T)> {
    items.iter().enumerate().map(|(row, item)| (FieldPath([path, &[row.into()]].concat()), item)).collect()
}

impl<'p> Surveyed<'p> {
    /// Those that are not empty, as they are written, without those of queries.
    pub fn requirements(&self) -> Vec<(FieldPath, &'p Requirement, Tested)> {
        let mut requirements = Vec::new();
        let mut found = |path: &[Segment], field: &'static str, requirement: &'p Requirement, tested| {
            if !requirement.is_empty() {
                requirements.push((FieldPath([path, &[field.into()]].concat()), requirement, tested));
            }
        };
        if let Some(effect) = self.written::<Effect>() {
            found(&[], "application", &effect.application, Tested::Actor);
            found(&[], "ongoing", &effect.ongoing, Tested::Actor);
            found(&[], "removal", &effect.removal, Tested::Actor);
            if let Some(area) = &effect.area {
                found(&["area".into()], "tags", &area.tags, Tested::Actor);
            }
            for (row, modifier) in effect.modifiers.iter().enumerate() {
                let path = ["modifiers".into(), row.into()];
                found(&path, "source_tags", &modifier.source_tags, Tested::Source);
                found(&path, "target_tags", &modifier.target_tags, Tested::Actor);
            }
        }
        if let Some(ability) = self.written::<Ability>() {
            found(&[], "activation", &ability.activation, Tested::Actor);
            found(&[], "target_tags", &ability.target_tags, Tested::Actor);
            for (name, node) in ability.nodes.iter() {
                if let Node::Targets { tags, .. } | Node::WeaponTrace { tags, .. } | Node::Projectile { tags, .. } =
                    node
                {
                    found(&["nodes".into(), name.into()], "tags", tags, Tested::Actor);
                }
            }
        }
        for (path, action) in &self.actions {
            if let Action::Calculate { scoped_modifiers, .. } = action {
                for (path, modifier) in listed(&path.join("scoped_modifiers").0, scoped_modifiers) {
                    found(&path.0, "source_tags", &modifier.source_tags, Tested::Source);
                    found(&path.0, "target_tags", &modifier.target_tags, Tested::Actor);
                }
            }
        }
        for (path, actor) in self.actors() {
            if let Some(retarget) = &actor.retarget {
                found(&path.join("retarget").0, "tags", &retarget.tags, Tested::Actor);
            }
        }
        requirements
    }

    /// An `Actor` asset itself, or the actors of a scenario, as they are written.
    pub fn actors(&self) -> Vec<(FieldPath, &'p Actor)> {
        if let Some(scenario) = self.written::<Scenario>() {
            return scenario.actors.iter().map(|(name, actor)| (FieldPath::of("actors").join(name), actor)).collect();
        }
        Vec::from_iter(self.written::<Actor>().map(|actor| (FieldPath::default(), actor)))
    }

    pub fn queries_in_fields(&self) -> Vec<(FieldPath, &'p Query)> {
        let Some(effect) = self.written::<Effect>() else { return Vec::new() };
        [listed(&["immunity".into()], &effect.immunity), listed(&["removes".into()], &effect.removes)].concat()
    }

    pub fn queries_in_actions(&self) -> Vec<(FieldPath, &'p Query)> {
        let mut queries = Vec::new();
        for &(ref path, action) in &self.actions {
            if let Action::RemoveEffects { matching, .. } | Action::AdjustDuration { matching, .. } = action {
                queries.push((path.join("matching"), matching));
            }
        }
        queries
    }
}
