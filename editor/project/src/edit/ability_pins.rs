//! An ability's nodes, their output pins, and where their wires lead.

use gasworks_core::authoring::*;

use crate::free_name;

pub fn node_mut<'a>(ability: &'a mut Ability, name: &Name) -> Option<&'a mut Node> {
    let index = ability.nodes.position(name)?;
    Some(&mut ability.nodes[index].1)
}

/// Under the `wanted` name, or the next that is free.
pub fn add_node(ability: &mut Ability, wanted: &str, node: Node) -> Name {
    let name = free_name(wanted, |name| ability.nodes.find(name).is_some());
    ability.nodes.push((name.clone(), node));
    name
}

pub struct Outlet<'a> {
    pub label: String,
    /// Within its node.
    pub path: FieldPath,
    pub pin: &'a mut Pin,
}

pub fn outlets(node: &mut Node) -> Vec<Outlet<'_>> {
    let outlet =
        |label: &str, field: &'static str, pin| Outlet { label: label.into(), path: FieldPath::of(field), pin };
    match node {
        Node::End => vec![],
        Node::Commit { then, failed, .. } => vec![outlet("Then", "then", then), outlet("Failed", "failed", failed)],
        Node::Do { then, .. }
        | Node::Delay { then, .. }
        | Node::WaitAttribute { then, .. }
        | Node::Dash { then, .. }
        | Node::Projectile { then, .. } => {
            vec![outlet("Then", "then", then)]
        }
        Node::Branch { then, otherwise, .. } => {
            vec![outlet("True", "then", then), outlet("False", "otherwise", otherwise)]
        }
        Node::Repeat { each, then, .. } | Node::Targets { each, then, .. } => {
            vec![outlet("Each", "each", each), outlet("Then", "then", then)]
        }
        Node::WeaponTrace { each, then, .. } => vec![outlet("Each hit", "each", each), outlet("Then", "then", then)],
        Node::WaitEvent { then, timed_out, timeout, .. }
        | Node::WaitInput { then, timed_out, timeout, .. }
        | Node::WaitUntil { then, timed_out, timeout, .. } => {
            let can_time_out = timeout.is_some() || !timed_out.is_empty();
            [outlet("Then", "then", then)]
                .into_iter()
                .chain(can_time_out.then(|| outlet("Timed out", "timed_out", timed_out)))
                .collect()
        }
        Node::Montage { notifies, then, interrupted, .. } => {
            let notifies = notifies.iter_mut().enumerate().map(|(index, Notify { at, tag, then })| Outlet {
                label: tag
                    .as_ref()
                    .map_or_else(|| format!("At {} s", at.0), |tag| format!("{} at {} s", tag.leaf(), at.0)),
                path: FieldPath::of("notifies").join(index).join("then"),
                pin: then,
            });
            notifies
                .chain([outlet("Finished", "then", then), outlet("Interrupted", "interrupted", interrupted)])
                .collect()
        }
    }
}

/// Points every wire where `rewire` says, and removes those for which it says nowhere.
pub fn rewire(ability: &mut Ability, rewire: impl Fn(&Name) -> Option<Name>) {
    let own = ability.nodes.iter_mut().flat_map(|(_, node)| outlets(node)).map(|outlet| outlet.pin);
    own.chain([&mut ability.start]).for_each(|pin| *pin = pin.iter().filter_map(&rewire).collect());
}

/// Deletes the other nodes, and the wires to them.
pub fn keep_only(ability: &mut Ability, is_kept: impl Fn(&Name) -> bool) {
    ability.nodes.retain(|(name, _)| is_kept(name));
    ability.layout.retain(|(name, _)| is_kept(name));
    rewire(ability, |name| is_kept(name).then(|| name.clone()));
}
