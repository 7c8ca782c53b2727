//! An ability whose cost or cooldown is never applied.

use super::*;
use crate::free_name;

pub const CHECKS: &[Check] = &[Check::Assets(check)];

fn check(_: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let warn = |(field, _)| {
        let message = format!("no Commit node is reached, so the {field} is never applied");
        warning(subject.id, FieldPath::of(field), message)
    };
    subject.written().into_iter().flat_map(unpaid).map(warn).collect()
}

fn unpaid(ability: &Ability) -> Vec<(&'static str, CommitPart)> {
    let reached = std::cell::LazyCell::new(|| ability.reachable());
    let parts = [("cost", &ability.cost, CommitPart::Cost), ("cooldown", &ability.cooldown, CommitPart::Cooldown)];
    let is_unpaid = |(field, effect, part): (_, &Option<EffectName>, _)| {
        let commits = |node: &usize| matches!(ability.nodes[*node].1, Node::Commit { only, .. } if only.is_none_or(|only| only == part));
        // With no start it commits by itself (A3).
        (effect.is_some() && !ability.start.is_empty() && !reached.iter().any(commits)).then_some((field, part))
    };
    parts.into_iter().filter_map(is_unpaid).collect()
}

pub fn fix(_: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    Some(Fix::in_asset("Commit at the start", warning, |ability: &mut Ability| {
        let only = match unpaid(ability)[..] {
            [] => return,
            [(_, part)] if ability.cost.is_some() && ability.cooldown.is_some() => Some(part),
            _ => None,
        };
        let name = free_name("commit", |name| ability.nodes.find(name).is_some());
        let then = std::mem::replace(&mut ability.start, vec![name.clone()]);
        ability.nodes.insert(0, (name, Node::Commit { only, then, failed: Vec::new() }));
    }))
}
