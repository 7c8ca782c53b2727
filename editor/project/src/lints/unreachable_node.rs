//! A node that no flow gets to, and whatever is wrong in it.

use super::*;
use crate::ability_pins::keep_only;

pub fn check(survey: &Survey) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (id, ability) in survey.all::<Ability>() {
        let reached = ability.reachable();
        for (_, node) in ability.nodes.names().enumerate().filter(|(index, _)| !reached.contains(index)) {
            warnings.push(warning(id, FieldPath::of("nodes").join(node), "no wire leads here from the start"));
        }
    }
    for Diagnostic { asset, path, span, message, suggestion, .. } in unreachable_errors(survey.bundle) {
        let message = format!("{message}, which is an error once a wire leads here");
        warnings.push(Warning { asset, path, span, message, suggestion });
    }
    warnings
}

pub fn fix(_: &Project, warning: &Diagnostic) -> Option<Fix> {
    let [_, Segment::Key(node)] = &warning.path.0[..] else { return None };
    let node = node.clone();
    Some(Fix::in_asset("Delete the node", warning, move |ability| keep_only(ability, |name| !name.matches(&node))))
}
