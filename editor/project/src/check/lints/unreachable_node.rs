//! A node that no flow gets to, and whatever is wrong in it.

use super::*;
use crate::edit::ability_pins::keep_only;
use crate::edit::to_do::is_sketch;

pub const CHECKS: &[Check] = &[Check::Assets(check_wires), Check::Assets(check_contents)];

fn check_wires(_: &Survey, subject: &Surveyed) -> Vec<Warning> {
    // A sketch's comment boxes already say which nodes are still to be wired.
    let Some(ability) = subject.written::<Ability>().filter(|ability| !is_sketch(ability)) else { return Vec::new() };
    let (reached, mut warnings) = (ability.reachable(), Vec::new());
    for (_, node) in ability.nodes.names().enumerate().filter(|(index, _)| !reached.contains(index)) {
        warnings.push(warning(subject.id, FieldPath::of("nodes").join(node), "no wire leads here from the start"));
    }
    warnings
}

fn check_contents(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let Some(ability) = subject.written::<Ability>() else { return Vec::new() };
    if ability.reachable().len() == ability.nodes.len() {
        return Vec::new();
    }
    let warn = |Diagnostic { asset, path, span, message, suggestion, .. }| {
        let message = format!("{message}, which is an error once a wire leads here");
        Warning { asset, path, span, message, suggestion }
    };
    unreachable_errors(survey.bundle, subject.id, ability).into_iter().map(warn).collect()
}

pub fn fix(_: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let [_, Segment::Key(node)] = &warning.path.0[..] else { return None };
    let node = node.clone();
    Some(Fix::in_asset("Delete the node", warning, move |ability| keep_only(ability, |name| !name.matches(&node))))
}
