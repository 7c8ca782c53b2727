//! Carries out the canvas's gestures on an ability.

use canvas::{Gesture, Graph, Loose, Shown, Wire};
use egui::{Ui, Vec2};
use gasworks_core::authoring::*;
use gasworks_project::edit::ability_pins::add_node;
use gasworks_project::edit::graph::{self, Link, Output};

use super::{canvas_id, comment_boxes, offset_to, paste_comments, pin_down, place, position, step_name};
use crate::{Form, node};

/// Node 0 of a graph is the start, and the ability's own follow.
fn name_of(ability: &Ability, node: usize) -> Name {
    ability.nodes[node - 1].0.clone()
}

fn output(ability: &Ability, (node, outlet): canvas::Pin) -> Output {
    if node == 0 { Output::Start } else { Output::Of(name_of(ability, node), outlet) }
}

fn link(ability: &Ability, wire: Wire) -> Link {
    Link { from: output(ability, wire.from), to: name_of(ability, wire.to.0) }
}

pub fn carry_out(form: &mut Form, ui: &Ui, ability: &mut Ability, drawn: &Graph, mut shown: Shown<Node>) {
    let Some(gesture) = shown.gesture.take() else { return };
    let (id, mut edited) = (canvas_id(&form.asset), ability.clone());
    pin_down(&mut edited.layout, &mut edited.comment_boxes, drawn, &shown);
    let own = &*ability;
    let names = |nodes: &[usize]| nodes.iter().map(|node| name_of(own, *node)).collect::<Vec<_>>();
    let excerpt = |from: &Ability, nodes: &[usize]| Ability {
        comment_boxes: comment_boxes(&shown.copied_comments, Vec2::ZERO),
        ..graph::excerpt(from, &names(nodes))
    };
    let paste = |into: &mut Ability, pasted: &Ability, offset: Vec2| {
        let renamed = graph::paste(into, pasted);
        for (old, new) in renamed.iter() {
            if let Some(at) = position(&pasted.layout, old.as_str()) {
                place(&mut into.layout, new.as_str(), at + offset);
            }
        }
        canvas::select(ui.ctx(), id, renamed.iter().map(|(_, new)| new.to_string()));
        paste_comments(ui.ctx(), id, &mut into.comment_boxes, &pasted.comment_boxes, offset);
    };
    let mut step = step_name(&gesture);
    match gesture {
        Gesture::Move | Gesture::Align | Gesture::Arrange | Gesture::Comment(_) => {}
        Gesture::Connect(wire) => graph::connect(&mut edited, &link(own, wire)),
        Gesture::Disconnect(wires) => {
            for wire in wires {
                graph::disconnect(&mut edited, &link(own, wire));
            }
        }
        Gesture::Rewire(wires) => {
            for (old, new) in wires {
                graph::move_wire(&mut edited, &link(own, old), &link(own, new));
            }
        }
        Gesture::Insert { node, wire } => graph::splice(&mut edited, &link(own, wire), &name_of(own, node)),
        Gesture::Add { value, at, loose, within } => {
            step = format!("add {}", node::look(&value).title);
            let name = add(&mut edited, value, loose, &within);
            place(&mut edited.layout, name.as_str(), at);
            canvas::select(ui.ctx(), id, [name.to_string()]);
        }
        Gesture::Delete(nodes) => graph::delete(&mut edited, &names(&nodes)),
        Gesture::Copy(nodes) => return ui.ctx().copy_text(Asset::from(excerpt(&edited, &nodes)).to_ron()),
        Gesture::Cut(nodes) => {
            ui.ctx().copy_text(Asset::from(excerpt(&edited, &nodes)).to_ron());
            graph::delete(&mut edited, &names(&nodes));
        }
        Gesture::Duplicate(nodes) => {
            let copy = excerpt(&edited, &nodes);
            paste(&mut edited, &copy, shown.duplicate_offset);
        }
        Gesture::Paste { text, at } => {
            let asset = Asset::from_ron(Kind::Ability, &text).ok();
            let has_contents = |pasted: &&Ability| !pasted.nodes.is_empty() || !pasted.comment_boxes.is_empty();
            let Some(pasted) = asset.as_ref().and_then(Ability::of).filter(has_contents) else {
                return canvas::refuse(ui.ctx(), id, "The clipboard holds no nodes of an ability.".into());
            };
            paste(&mut edited, pasted, offset_to(&pasted.layout, &pasted.comment_boxes, at));
        }
        Gesture::Open(_) => return form.view.run(intents::Command::Show(intents::Panel::Details)),
    }
    form.did(step);
    *ability = edited;
}

fn add(ability: &mut Ability, mut node: Node, loose: Option<Loose>, within: &[Wire]) -> Name {
    let title = node::look(&node).title.to_lowercase();
    let passage = graph::passage(&mut node);
    let name = add_node(ability, &title.replace(' ', "_"), node);
    // By name, since a splice may delete a node.
    let links: Vec<Link> = within.iter().map(|wire| link(ability, *wire)).collect();
    for link in &links {
        if ability.nodes.find(&link.to).is_some() {
            graph::splice(ability, link, &name);
        }
    }
    let link = match (loose, passage) {
        _ if !within.is_empty() => return name,
        (Some(Loose::Output(from)), _) => Link { from: output(ability, from), to: name.clone() },
        (Some(Loose::Input((to, _))), Some(outlet)) => {
            Link { from: Output::Of(name.clone(), outlet), to: name_of(ability, to) }
        }
        _ => return name,
    };
    graph::connect(ability, &link);
    name
}
