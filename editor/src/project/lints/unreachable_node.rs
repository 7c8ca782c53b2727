//! A node that no flow gets to.

use super::*;
use crate::project::ability_pins::{keep_only, reachable};

pub fn check(survey: &Survey) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (id, ability) in survey.all::<Ability>() {
        let reached = reachable(ability);
        for (_, node) in ability.nodes.names().enumerate().filter(|(index, _)| !reached.contains(index)) {
            warnings.push(warning(id, FieldPath::of("nodes").join(node), "no wire leads here from the start"));
        }
    }
    warnings
}

pub fn fix(_: &Project, warning: &Diagnostic) -> Option<Fix> {
    let Segment::Key(node) = warning.path.0.last()?.clone() else { return None };
    Some(Fix::in_asset("Delete the node", warning, move |ability| keep_only(ability, |name| !name.matches(&node))))
}
