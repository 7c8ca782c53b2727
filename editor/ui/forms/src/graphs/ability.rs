//! An ability's graph.

use std::collections::HashMap;
use std::sync::Arc;

use canvas::{Contents, Gesture, Graph, Loose, Offer, Wire};
use egui::{Pos2, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::action_phrase;
use gasworks_core::authoring::*;
use gasworks_project::edit::ability_pins::{keep_only, outlets, rewire};
use gasworks_project::free_name;

use super::{NODE_WIDTH, NUDGE, alarm, canvas_id, offset_to, pin_down, place, position};
use crate::{Form, node};

/// No node can have this name, because of its dot.
pub const START: &str = ".start";

pub fn show(form: &mut Form, ui: &mut Ui, ability: &mut Ability) {
    let id = canvas_id(&form.asset);
    let problems: Vec<Diagnostic> = form.problems_here().cloned().collect();
    let key = (widgets::Same(form.view.document.project().clone()), id, problems, ui.ctx().theme());
    let mut graph = widgets::memoised(ui.ctx(), egui::Id::new("ability graph"), key, || graph(form, ability));
    light(form, ability, &mut graph);
    match form.revealing() {
        Some([Segment::Field("nodes"), Segment::Key(name), ..]) => canvas::reveal(ui.ctx(), id, [name.to_string()]),
        Some([Segment::Field("start"), ..]) => canvas::reveal(ui.ctx(), id, [START.to_owned()]),
        Some(_) => canvas::select(ui.ctx(), id, []),
        None => {}
    }
    let shown = canvas::show(ui, id, &graph, &mut Nodes { form, ability });
    let Some(gesture) = shown.gesture else { return };
    if !matches!(gesture, Gesture::Copy(_) | Gesture::Open(_)) {
        pin_down(&mut ability.layout, &graph, &shown.positions);
    }
    let select = |names: Vec<Name>| canvas::select(ui.ctx(), id, names.iter().map(Name::to_string));
    match gesture {
        Gesture::Move => form.did("move nodes"),
        Gesture::Arrange => form.did("arrange the nodes"),
        Gesture::Connect(wire) => {
            form.did("add a wire");
            connect(ability, wire);
        }
        Gesture::Disconnect(wires) => {
            form.did("remove a wire");
            for wire in wires {
                let to = name_of(ability, wire.to.0);
                with_pin(ability, wire.from, |pin| pin.retain(|held| !held.matches(&to)));
            }
        }
        Gesture::Add { value, at, loose } => {
            form.did(format!("add {}", node::look(&value).title));
            select(vec![add(ability, value, at, loose)]);
        }
        Gesture::Delete(nodes) => delete(form, ability, &nodes),
        Gesture::Copy(nodes) => ui.ctx().copy_text(Asset::from(excerpt(ability, &nodes)).to_ron()),
        Gesture::Cut(nodes) => {
            ui.ctx().copy_text(Asset::from(excerpt(ability, &nodes)).to_ron());
            delete(form, ability, &nodes);
        }
        Gesture::Duplicate(nodes) => {
            form.did("duplicate nodes");
            select(insert(ability, &excerpt(ability, &nodes), NUDGE));
        }
        Gesture::Paste { text, at } => {
            match Asset::from_ron(Kind::Ability, &text).ok().as_ref().and_then(Ability::of) {
                Some(pasted) => {
                    form.did("paste nodes");
                    select(insert(ability, pasted, offset_to(&pasted.layout, at)));
                }
                None => canvas::refuse(ui.ctx(), id, "The clipboard holds no nodes of an ability.".into()),
            }
        }
        Gesture::Open(_) => form.view.run(intents::Command::Show(intents::Panel::Details)),
    }
}

/// Node 0 is the start, and the ability's own follow.
fn graph(form: &Form, ability: &Ability) -> Graph {
    let palette = form.view.palette;
    let has_fields = !ability.on_end.is_empty() || alarm(form, &FieldPath::of("start")).is_some();
    let start = canvas::Node {
        key: START.into(),
        title: "Start".into(),
        icon: icon::PLAY,
        color: palette.hues[0],
        outputs: vec!["Activated".into()],
        width: if has_fields { 150.0 } else { 84.0 },
        has_fields,
        position: position(&ability.layout, START),
        alarm: alarm(form, &FieldPath::of("start")),
        is_fixed: true,
        ..Default::default()
    };
    let mut graph = Graph { nodes: vec![start], is_ordered: true, ..Graph::default() };
    // Backwards, so that the first of two nodes with one name wins.
    let indices: HashMap<&str, usize> =
        ability.nodes.iter().enumerate().rev().map(|(index, (name, _))| (name.key(), index + 1)).collect();
    let mut wire = |from: canvas::Pin, pin: &Pin| {
        graph.wires.extend(pin.iter().filter_map(|name| Some(Wire { from, to: (*indices.get(name.key())?, 0) })))
    };
    wire((0, 0), &ability.start);
    for (index, (name, own)) in ability.nodes.iter().enumerate() {
        let (look, mut copy) = (node::look(own), own.clone());
        let (pins, alarm) = (outlets(&mut copy), alarm(form, &FieldPath::of("nodes").join(name)));
        pins.iter().enumerate().for_each(|(output, outlet)| wire((index + 1, output), outlet.pin));
        let is_bare = matches!(own, Node::End | Node::Commit { only: None, .. }) && alarm.is_none();
        graph.nodes.push(canvas::Node {
            key: name.to_string(),
            subtitle: if name.key().starts_with(&fold(&look.title).replace(' ', "_")) {
                String::new()
            } else {
                name.to_string()
            },
            title: look.title,
            value: String::new(),
            icon: look.icon,
            color: palette.hues[look.hue],
            inputs: vec![String::new()],
            outputs: pins.into_iter().map(|outlet| outlet.label).collect(),
            width: if is_bare {
                100.0
            } else if matches!(
                own,
                Node::Delay { .. } | Node::Targets { shape: Shape::Everyone, r#where: None, order_by: None, .. }
            ) {
                150.0
            } else {
                NODE_WIDTH
            },
            position: position(&ability.layout, name.as_str()),
            has_fields: !is_bare,
            alarm,
            is_fixed: false,
            is_lit: false,
        });
    }
    graph
}

/// At the playhead: the nodes that are waiting, and the wires that flows have just taken.
fn light(form: &Form, ability: &Ability, graph: &mut Arc<Graph>) {
    const AFTERGLOW: f64 = 0.3;
    let Some(seen) = form.view.inspection.filter(|_| form.view.playback.time.is_some()) else { return };
    let (recording, now) = (&seen.recording, seen.moment.time);
    let own =
        |site| Some(recording.names().site(site)).filter(|site| site.asset == form.asset).map(|site| &site.path.0[..]);
    let index = |path: &[Segment]| {
        if let [_, Segment::Key(name), ..] = path { Some(ability.nodes.position(name)? + 1) } else { None }
    };
    for node in seen.moment.actors.iter().flat_map(|actor| &actor.waiting).filter_map(|site| index(own(*site)?)) {
        let node = &mut Arc::make_mut(graph).nodes[node];
        (node.is_lit, node.value) = (true, "waiting".into());
    }
    let recent =
        recording.numbered(recording.count_until(now - Time::from_seconds(AFTERGLOW))..recording.count_until(now));
    for (_, event) in recent.rev().take(2_000) {
        let Happening::NodeRan { site, wire } = event.happening else { continue };
        let Some((to, path)) = own(site).and_then(index).zip(own(wire)) else { continue };
        let pin = |node: usize| {
            outlets(&mut ability.nodes[node - 1].1.clone())
                .iter()
                .position(|outlet| path[2..].starts_with(&outlet.path.0))
        };
        if let Some(from) = index(path).map_or(Some((0, 0)), |node| Some((node, pin(node)?))) {
            Arc::make_mut(graph).lit.push(Wire { from, to: (to, 0) });
        }
    }
}

struct Nodes<'f, 'a> {
    form: &'f mut Form<'a>,
    ability: &'f mut Ability,
}

impl Contents for Nodes<'_, '_> {
    type Offered = Node;

    fn fields(&mut self, ui: &mut Ui, index: usize) {
        let Some((name, node)) = index.checked_sub(1).map(|index| &mut self.ability.nodes[index]) else {
            for action in &self.ability.on_end {
                ui.weak(format!("At the end: {}", action_phrase(&self.form.view.project.bundle, action)));
            }
            return self.form.at("start", |form| form.show_problems(ui));
        };
        self.form.at("nodes", |form| form.at(&*name, |form| form.on_node(ui, |form, ui| form.node_face(ui, node))));
    }

    fn offers(&self, _: Option<Loose>) -> Vec<Offer<Node>> {
        let offer = |value: Node| {
            let look = node::look(&value);
            Offer {
                title: look.title,
                detail: look.help.into(),
                icon: (look.icon, self.form.view.palette.hues[look.hue]),
                value,
            }
        };
        let reset = self.ability.cooldown.clone().map(|cooldown| {
            let matching = Query { effect: Some(cooldown), ..Query::default() };
            let (stacks, limit, order, when) = Default::default();
            let actions = vec![Action::RemoveEffects { matching, stacks, limit, order, to: Role::Source, when }];
            let (title, detail) = ("Reset cooldown".into(), "Removes it from its owner".into());
            Offer { title, detail, ..offer(Node::Do { actions, then: Pin::new() }) }
        });
        node::fresh_nodes(self.form).into_iter().map(offer).chain(reset).collect()
    }
}

fn name_of(ability: &Ability, index: usize) -> Name {
    ability.nodes[index - 1].0.clone()
}

fn with_pin(ability: &mut Ability, (node, output): canvas::Pin, change: impl FnOnce(&mut Pin)) {
    match node.checked_sub(1) {
        None => change(&mut ability.start),
        Some(node) => {
            outlets(&mut ability.nodes[node].1).into_iter().nth(output).map_or((), |outlet| change(outlet.pin))
        }
    }
}

fn connect(ability: &mut Ability, wire: Wire) {
    let to = name_of(ability, wire.to.0);
    with_pin(ability, wire.from, |pin| pin.extend(Some(to).filter(|to| !pin.iter().any(|held| held.matches(to)))));
}

fn add(ability: &mut Ability, node: Node, at: Pos2, loose: Option<Loose>) -> Name {
    let title = node::look(&node).title.to_lowercase();
    let name = free_name(&title.replace(' ', "_"), |name| ability.nodes.find(name).is_some());
    place(&mut ability.layout, name.as_str(), at);
    ability.nodes.push((name.clone(), node));
    let added = (ability.nodes.len(), 0);
    match loose {
        Some(Loose::Output(from)) => connect(ability, Wire { from, to: added }),
        Some(Loose::Input(to)) => connect(ability, Wire { from: added, to }),
        None => {}
    }
    name
}

fn delete(form: &mut Form, ability: &mut Ability, nodes: &[usize]) {
    let names: Vec<Name> = nodes.iter().map(|&index| name_of(ability, index)).collect();
    form.did(format!("delete {}", gasworks_analysis::report::counted(names.len(), "node")));
    keep_only(ability, |name| !names.iter().any(|gone| gone.matches(name)));
}

/// These nodes, with the wires between them.
fn excerpt(ability: &Ability, nodes: &[usize]) -> Ability {
    let mut excerpt = Ability { nodes: ability.nodes.clone(), layout: ability.layout.clone(), ..Ability::default() };
    keep_only(&mut excerpt, |name| nodes.iter().any(|&index| name_of(ability, index).matches(name)));
    for (name, _) in excerpt.nodes.clone().iter().filter(|(name, _)| ability.layout.find(name).is_none()) {
        place(
            &mut excerpt.layout,
            name.as_str(),
            Pos2::ZERO + NUDGE * ability.nodes.position(name).unwrap_or(0) as f32,
        );
    }
    excerpt
}

/// Adds another ability's nodes under names that are free, and returns those.
fn insert(ability: &mut Ability, other: &Ability, offset: egui::Vec2) -> Vec<Name> {
    let mut renamed: Map<Name, Name> = Map::default();
    for name in other.nodes.names() {
        let is_taken =
            |name: &Name| ability.nodes.find(name).is_some() || renamed.iter().any(|(_, new)| new.matches(name));
        let new = free_name(name.as_str(), is_taken);
        renamed.push((name.clone(), new));
    }
    let mut other = other.clone();
    rewire(&mut other, |name| renamed.find(name).cloned());
    for ((old, node), (_, new)) in other.nodes.iter().zip(renamed.iter()) {
        if let Some(at) = position(&other.layout, old.as_str()) {
            place(&mut ability.layout, new.as_str(), at + offset);
        }
        ability.nodes.push((new.clone(), node.clone()));
    }
    renamed.iter().map(|(_, new)| new.clone()).collect()
}
