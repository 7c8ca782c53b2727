//! What the canvas's gestures do to an ability's nodes and wires.

use std::collections::HashSet;

use gasworks_core::authoring::*;

use crate::edit::ability_pins::{Outlet, keep_only, node_mut, outlets, rewire};
use crate::free_name;

/// An output pin: the start's, or one of a node's [outlets].
#[derive(Clone, PartialEq)]
pub enum Output {
    Start,
    Of(Name, usize),
}

#[derive(Clone)]
pub struct Link {
    pub from: Output,
    pub to: Name,
}

fn pin<'a>(ability: &'a mut Ability, output: &Output) -> Option<&'a mut Pin> {
    let Output::Of(name, outlet) = output else { return Some(&mut ability.start) };
    Some(outlets(node_mut(ability, name)?).into_iter().nth(*outlet)?.pin)
}

fn remove_repeats(pin: &mut Pin) {
    let mut seen = HashSet::new();
    pin.retain(|name| seen.insert(name.key().to_owned()));
}

pub fn connect(ability: &mut Ability, link: &Link) {
    if let Some(pin) = pin(ability, &link.from)
        && !pin.iter().any(|held| held.matches(&link.to))
    {
        pin.push(link.to.clone());
    }
}

pub fn disconnect(ability: &mut Ability, link: &Link) {
    if let Some(pin) = pin(ability, &link.from) {
        pin.retain(|held| !held.matches(&link.to));
    }
}

/// A wire that stays on its pin keeps its turn there.
pub fn move_wire(ability: &mut Ability, old: &Link, new: &Link) {
    if old.from != new.from {
        disconnect(ability, old);
        connect(ability, new);
    } else if let Some(pin) = pin(ability, &old.from) {
        for held in pin.iter_mut().filter(|held| held.matches(&old.to)) {
            held.clone_from(&new.to);
        }
        remove_repeats(pin);
    }
}

fn then(node: &mut Node) -> Option<usize> {
    outlets(node).iter().position(|outlet| outlet.path == FieldPath::of("then"))
}

/// The outlet by which a wire goes on when the node is put on it: a loop's body, or else "then".
pub fn passage(node: &mut Node) -> Option<usize> {
    if matches!(node, Node::Montage { .. }) { then(node) } else { (!outlets(node).is_empty()).then_some(0) }
}

/// Makes a wire run through a node. One with no output is only added to the wire's pin.
pub fn splice(ability: &mut Ability, link: &Link, name: &Name) {
    // In a loop's body, an End would stop it after its first lap.
    let is_end = ability.nodes.find(&link.to) == Some(&Node::End);
    let Some(node) = node_mut(ability, name) else { return };
    let entry = Link { from: link.from.clone(), to: name.clone() };
    let Some(outlet) = (if is_end { then(node) } else { passage(node) }) else { return connect(ability, &entry) };
    move_wire(ability, link, &entry);
    connect(ability, &Link { from: Output::Of(name.clone(), outlet), to: link.to.clone() });
    load_projectile(ability, name, &link.to);
}

/// An empty projectile that is put before a hit takes over that hit, which would otherwise land at the launch.
fn load_projectile(ability: &mut Ability, projectile: &Name, next: &Name) {
    let Some(Node::Do { actions: hit, .. }) = ability.nodes.find(next).cloned() else { return };
    let is_on_target = |action: &Action| matches!(action, Action::ApplyEffect { to: Role::Target, linked: false, .. });
    let mut entries = ability.start.iter().filter(|to| to.matches(next)).count();
    for (_, node) in ability.nodes.iter_mut() {
        entries += outlets(node).iter().filter(|outlet| outlet.pin.iter().any(|to| to.matches(next))).count();
    }
    if entries == 1
        && !hit.is_empty()
        && hit.iter().all(is_on_target)
        && let Some(Node::Projectile { actions, .. }) = node_mut(ability, projectile)
        && actions.is_empty()
    {
        *actions = hit;
        delete(ability, std::slice::from_ref(next));
    }
}

/// Where a node leads when all goes well.
fn usual_successors(node: &Node) -> Pin {
    let is_exception = |outlet: &Outlet| {
        matches!(outlet.path.0[..], [Segment::Field("failed" | "otherwise" | "interrupted" | "timed_out")])
    };
    match node {
        Node::Branch { then, otherwise, .. } if then.is_empty() => otherwise.clone(),
        _ => {
            let mut node = node.clone();
            outlets(&mut node)
                .iter()
                .filter(|outlet| !is_exception(outlet))
                .flat_map(|outlet| outlet.pin.clone())
                .collect()
        }
    }
}

/// Deletes nodes and keeps the flow: what led to one now leads to what came after it.
pub fn delete(ability: &mut Ability, names: &[Name]) {
    let gone: HashSet<&str> = names.iter().map(Name::key).collect();
    let nodes = ability.nodes.clone();
    let bridge = |pin: &mut Pin, owner: Option<&Name>| {
        if !pin.iter().any(|name| gone.contains(name.key())) {
            return;
        }
        let (mut pending, mut seen) = (Vec::from_iter(pin.drain(..).rev()), HashSet::new());
        while let Some(name) = pending.pop() {
            if !seen.insert(name.key().to_owned()) {
                continue;
            } else if !gone.contains(name.key()) {
                pin.push(name);
            } else if let Some(node) = nodes.find(&name) {
                // A loop that has lost its other nodes would spin on the one that is left.
                let leads_away = |next: &Name| owner.is_none_or(|owner| !owner.matches(next));
                pending.extend(usual_successors(node).into_iter().rev().filter(leads_away));
            }
        }
    };
    bridge(&mut ability.start, None);
    for (name, node) in ability.nodes.iter_mut() {
        for outlet in outlets(node) {
            bridge(outlet.pin, Some(&*name));
        }
    }
    keep_only(ability, |name| !gone.contains(name.key()));
}

/// These nodes, with their places, the wires between them and the variables that they use.
pub fn excerpt(ability: &Ability, names: &[Name]) -> Ability {
    let mut excerpt = Ability { nodes: ability.nodes.clone(), layout: ability.layout.clone(), ..Ability::default() };
    keep_only(&mut excerpt, |name| names.iter().any(|kept| kept.matches(name)));
    let mut used = Vec::new();
    for (_, node) in excerpt.nodes.iter() {
        if let Node::Do { actions, .. } | Node::Projectile { actions, .. } = node {
            for action in actions {
                if let Action::Set { variable, .. } = action {
                    used.push(variable.clone());
                }
            }
        }
    }
    visit_numbers(&mut excerpt, &mut |_, number| {
        if let Numeric::Formula(Formula::Text(text)) = number
            && let Ok(expression) = parse(text)
        {
            let mut names = Vec::new();
            expression.plain_names(&mut names);
            used.extend(names.into_iter().cloned());
        }
    });
    let is_used = |name: &Name| used.iter().any(|used| used.matches(name));
    excerpt.variables = ability.variables.iter().filter(|(name, _)| is_used(name)).cloned().collect();
    excerpt
}

/// Adds another ability's nodes under names that are free, and the variables that this one lacks. Returns each
/// node's old and new name.
pub fn paste(ability: &mut Ability, other: &Ability) -> Map<Name, Name> {
    let mut renamed: Map<Name, Name> = Map::default();
    for name in other.nodes.names() {
        let is_taken =
            |name: &Name| ability.nodes.find(name).is_some() || renamed.iter().any(|(_, new)| new.matches(name));
        let new = free_name(name.as_str(), is_taken);
        renamed.push((name.clone(), new));
    }
    let mut other = other.clone();
    rewire(&mut other, |name| renamed.find(name).cloned());
    for ((_, node), (_, new)) in other.nodes.iter().zip(renamed.iter()) {
        ability.nodes.push((new.clone(), node.clone()));
    }
    for (name, value) in other.variables.iter() {
        if ability.variables.find(name).is_none() {
            ability.variables.push((name.clone(), *value));
        }
    }
    renamed
}
