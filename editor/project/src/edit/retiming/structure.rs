//! The time axis's edits that add or remove nodes, notifies and windows.

use std::collections::HashSet;

use gasworks_core::authoring::*;

use super::written::as_written;
use super::{PinId, Wire};
use crate::edit::ability_pins::{add_node, keep_only, node_mut, outlets, rewire};
use crate::free_name;

/// The seconds of a new window, where there is room.
const NEW_WINDOW: f64 = 0.2;

/// An instant of an ability, as its graph can name it.
#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    /// In the montage's own seconds.
    InMontage {
        node: Name,
        at: f64,
        length: f64,
    },
    After {
        pin: PinId,
        seconds: f64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Removal {
    Window(Name, usize),
    Notify(Name, usize),
    /// The node at this wire's end leaves the flow, which goes on to its `then`.
    Node(Wire),
}

fn pin_mut<'a>(ability: &'a mut Ability, pin: &PinId) -> Option<&'a mut Pin> {
    let Some(node) = &pin.node else { return Some(&mut ability.start) };
    Some(outlets(node_mut(ability, node)?).into_iter().find(|outlet| outlet.path == pin.path)?.pin)
}

fn replace_wire(ability: &mut Ability, wire: &Wire, with: Pin) {
    if let Some(pin) = pin_mut(ability, &wire.from)
        && let Some(index) = pin.iter().position(|held| held.matches(&wire.to))
    {
        pin.splice(index..=index, with);
    }
}

pub(super) fn delay(ability: &mut Ability, wire: &Wire, seconds: Formula) {
    let delay = add_node(ability, "delay", Node::Delay { seconds, then: vec![wire.to.clone()] });
    replace_wire(ability, wire, vec![delay]);
}

/// First on the pin, since what is there may end the ability.
fn run_from(ability: &mut Ability, pin: &PinId, node: Name) {
    // With no start it commits by itself (A3), and has to go on doing so.
    if pin.node.is_none() && ability.start.is_empty() {
        ability.start =
            vec![add_node(ability, "pay", Node::Commit { only: None, then: vec![node], failed: Pin::new() })];
    } else if let Some(pin) = pin_mut(ability, pin) {
        pin.insert(0, node);
    }
}

/// A copy of the hit that applies this effect, with the shape or blade that finds its targets, or else a plain one.
fn hit_nodes(ability: &mut Ability, effect: EffectName) -> Name {
    let applies_it =
        |action: &Action| matches!(action, Action::ApplyEffect { effect: own, .. } if own.matches(&effect));
    let model = ability.wired_nodes().find(|(_, node)| match node {
        Node::Do { actions, .. } | Node::Projectile { actions, .. } => actions.iter().any(applies_it),
        _ => false,
    });
    let Some((name, mut hit)) = model.cloned() else {
        let actions = vec![Action::apply(effect, None, Map::default())];
        return add_node(ability, "hit", Node::Do { actions, then: Pin::new() });
    };
    let finder = ability.wired_nodes().find(|(_, node)| match node {
        Node::Targets { each, .. } | Node::WeaponTrace { each, .. } => each.iter().any(|held| held.matches(&name)),
        _ => false,
    });
    let finder = finder.cloned();
    if let Node::Do { then, .. } | Node::Projectile { then, .. } = &mut hit {
        then.clear();
    }
    let hit = add_node(ability, name.as_str(), hit);
    let Some((name, mut finder)) = finder else { return hit };
    if let Node::Targets { each, then, .. } | Node::WeaponTrace { each, then, .. } = &mut finder {
        (*each, *then) = (vec![hit], Pin::new());
    }
    add_node(ability, name.as_str(), finder)
}

/// Returns the first node of the hit.
pub fn add_hit(ability: &mut Ability, spot: &Spot, effect: EffectName) -> Name {
    let hit = hit_nodes(ability, effect);
    match spot {
        Spot::InMontage { node, at, .. } => {
            if let Some(Node::Montage { notifies, .. }) = node_mut(ability, node) {
                let place = notifies.iter().take_while(|notify| notify.at.0 <= *at).count();
                notifies.insert(place, Notify { at: Number(as_written(*at)), tag: None, then: vec![hit.clone()] });
            }
        }
        Spot::After { pin, seconds } if as_written(*seconds) <= 0.0 => run_from(ability, pin, hit.clone()),
        Spot::After { pin, seconds } => {
            let delay = Node::Delay { seconds: as_written(*seconds).into(), then: vec![hit.clone()] };
            let delay = add_node(ability, "delay", delay);
            run_from(ability, pin, delay);
        }
    }
    hit
}

/// Only a montage has windows, so one is added where none plays. Returns it, and the window's place in it.
pub fn add_window(ability: &mut Ability, spot: &Spot, tag: Tag) -> (Name, usize) {
    let window =
        |from: f64, until: f64| Window { from: Number(as_written(from)), until: Number(as_written(until)), tag };
    match spot {
        Spot::InMontage { node, at, length } => {
            let Some(Node::Montage { windows, .. }) = node_mut(ability, node) else { return (node.clone(), 0) };
            let from = at.min(length - NEW_WINDOW.min(*length) / 2.0);
            windows.push(window(from, (from + NEW_WINDOW).min(*length)));
            (node.clone(), windows.len() - 1)
        }
        Spot::After { pin, seconds } => {
            let window = window(*seconds, seconds + NEW_WINDOW);
            let (name, notifies, then, interrupted) = Default::default();
            let (seconds, rate) = (window.until.0.into(), Formula::ONE);
            let montage = Node::Montage { name, seconds, rate, notifies, windows: vec![window], then, interrupted };
            let montage = add_node(ability, "montage", montage);
            run_from(ability, pin, montage.clone());
            (montage, 0)
        }
    }
}

/// Also deletes the nodes that ran only because of it.
pub fn remove(ability: &mut Ability, removal: &Removal) {
    let wired = |ability: &Ability| ability.wired_nodes().map(|(name, _)| name.clone()).collect::<HashSet<Name>>();
    let before = wired(ability);
    match removal {
        Removal::Window(node, index) => {
            if let Some(Node::Montage { windows, .. }) = node_mut(ability, node)
                && *index < windows.len()
            {
                windows.remove(*index);
            }
        }
        Removal::Notify(node, index) => remove_notify(ability, node, *index, |_| true),
        Removal::Node(wire) => {
            let rest = pin_mut(ability, &PinId::then(&wire.to)).map(|pin| pin.clone()).unwrap_or_default();
            replace_wire(ability, wire, rest);
            if let (Some(node), Some(index)) = (&wire.from.node, wire.from.notify()) {
                remove_notify(ability, node, index, |notify| notify.tag.is_none() && notify.then.is_empty());
            }
        }
    }
    let after = wired(ability);
    keep_only(ability, |name| after.contains(name) || !before.contains(name));
}

fn remove_notify(ability: &mut Ability, montage: &Name, index: usize, goes: impl Fn(&Notify) -> bool) {
    if let Some(Node::Montage { notifies, .. }) = node_mut(ability, montage)
        && notifies.get(index).is_some_and(goes)
    {
        notifies.remove(index);
    }
}

/// Puts a branch before a node, which goes to a copy of it while `condition` holds. Returns the copy.
pub fn separate(ability: &mut Ability, node: &Name, condition: Formula, use_number: usize) -> Option<Name> {
    let copy = ability.nodes.find(node)?.clone();
    let copy = add_node(ability, &format!("{node}_{use_number}"), copy);
    let branch = free_name(&format!("is_use_{use_number}"), |name| ability.nodes.find(name).is_some());
    rewire(ability, |to| Some(if to.matches(node) { branch.clone() } else { to.clone() }));
    ability.nodes.push((branch, Node::Branch { condition, then: vec![copy.clone()], otherwise: vec![node.clone()] }));
    Some(copy)
}
