//! A node that no flow gets to.

use super::*;
use crate::project::ability_pins::reachable;

pub fn check(project: &Project) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (name, ability) in project.bundle.all::<Ability>() {
        let (asset, reached) = (AssetId::new(Kind::Ability, name.clone()), reachable(ability));
        for (_, node) in ability.nodes.names().enumerate().filter(|(index, _)| !reached.contains(index)) {
            let message = "no wire leads here from the start".into();
            warnings.push(warning(DiagnosticCode::UnreachableNode, &asset, FieldPath::of("nodes").join(node), message));
        }
    }
    warnings
}
