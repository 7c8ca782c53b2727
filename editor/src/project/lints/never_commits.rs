//! An ability whose cost or cooldown is never applied.

use super::*;
use crate::project::ability_pins::reachable;

pub fn check(project: &Project) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    // With no start it commits by itself (A3).
    for (name, ability) in project.bundle.all::<Ability>().filter(|(_, ability)| !ability.start.is_empty()) {
        let (asset, reached) = (AssetId::new(Kind::Ability, name.clone()), reachable(ability));
        for (field, effect, part) in
            [("cost", &ability.cost, CommitPart::Cost), ("cooldown", &ability.cooldown, CommitPart::Cooldown)]
        {
            let commits = |node: &usize| matches!(ability.nodes[*node].1, Node::Commit { only, .. } if only.is_none_or(|only| only == part));
            if effect.is_some() && !reached.iter().any(commits) {
                let message = format!("no Commit node is reached, so the {field} is never applied");
                warnings.push(warning(DiagnosticCode::NeverCommits, &asset, FieldPath::of(field), message));
            }
        }
    }
    warnings
}
