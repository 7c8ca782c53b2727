//! An ability's graph.

use std::collections::HashMap;
use std::sync::Arc;

use canvas::{Contents, Graph, Loose, Offer, Wire};
use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::action_phrase;
use gasworks_analysis::report::flows::WireName;
use gasworks_core::authoring::*;
use gasworks_project::edit::ability_pins::outlets;
use gasworks_project::edit::graph::passage;

use super::{NODE_WIDTH, ability_edits, ability_runs, alarm, canvas_id, comments, position};
use crate::reference::Sort;
use crate::{Form, node};

/// No node can have this name, because of its dot.
pub const START: &str = ".start";
const WIDEST_TITLE: f32 = 220.0;

pub fn show(form: &mut Form, ui: &mut Ui, ability: &mut Ability) {
    let id = canvas_id(&form.asset);
    let problems: Vec<Diagnostic> = form.problems_here().cloned().collect();
    let recording = form.view.outcome().map(|outcome| outcome.recording.clone());
    let sources = (widgets::Same(form.view.document.project().clone()), recording.clone().map(widgets::Same));
    let model =
        widgets::memoised(ui.ctx(), Id::new("ability graph"), (sources, id, problems, ui.ctx().theme()), || {
            let (mut graph, wires) = graph(form, ui, ability);
            if let Some(recording) = &recording {
                graph.runs = ability_runs::counts(recording, &form.asset, &wires);
            }
            (Arc::new(graph), wires)
        });
    let mut graph = model.0.clone();
    ability_runs::light(form, ability, &model.1, &mut graph);
    match form.revealing() {
        Some([Segment::Field("nodes"), Segment::Key(name), ..]) => canvas::reveal(ui.ctx(), id, [name.to_string()]),
        Some([Segment::Field("start"), ..]) => canvas::reveal(ui.ctx(), id, [START.to_owned()]),
        Some(_) => canvas::select(ui.ctx(), id, []),
        None => {}
    }
    let shown = canvas::show(ui, id, &graph, &mut Nodes { form, ability });
    ability_edits::carry_out(form, ui, ability, &graph, shown);
}

/// Node 0 is the start, and the ability's own follow. Each wire comes with its name in the trace.
fn graph(form: &Form, ui: &Ui, ability: &Ability) -> (Graph, Vec<WireName>) {
    let palette = form.view.palette;
    let has_fields = !ability.on_end.is_empty() || alarm(form, &FieldPath::of("start")).is_some();
    let start = canvas::Node {
        key: START.into(),
        title: "Start".into(),
        icon: icon::PLAY,
        color: palette.hues[0],
        outputs: vec![String::new()],
        has_title_pins: true,
        width: if has_fields { 150.0 } else { 56.0 },
        has_fields,
        position: position(&ability.layout, START),
        alarm: alarm(form, &FieldPath::of("start")),
        is_fixed: true,
        ..Default::default()
    };
    let (mut nodes, mut wires, mut wire_names) = (vec![start], Vec::new(), Vec::new());
    // Backwards, so that the first of two nodes with one name wins.
    let indices: HashMap<&str, usize> =
        ability.nodes.iter().enumerate().rev().map(|(index, (name, _))| (name.key(), index)).collect();
    let mut wire = |from: canvas::Pin, path: FieldPath, pin: &Pin| {
        for &to in pin.iter().filter_map(|name| indices.get(name.key())) {
            wires.push(Wire { from, to: (to + 1, 0) });
            wire_names.push(WireName { pin: path.clone(), to: ability.nodes[to].0.clone() });
        }
    };
    wire((0, 0), FieldPath::of("start"), &ability.start);
    for (index, (name, own)) in ability.nodes.iter().enumerate() {
        let (look, path, mut copy) = (node::look(own), FieldPath::of("nodes").join(name), own.clone());
        let (alarm, mut outputs) = (alarm(form, &path), Vec::new());
        for (output, outlet) in outlets(&mut copy).into_iter().enumerate() {
            wire((index + 1, output), FieldPath([&path.0[..], &outlet.path.0].concat()), outlet.pin);
            outputs.push(match own {
                // It is easily taken for the pin of its hit.
                Node::Projectile { .. } => "At launch".to_owned(),
                _ if output == 0 && outlet.label == "Then" => String::new(),
                _ => outlet.label,
            });
        }
        let is_named_by_kind = name.key().starts_with(&fold(&look.title).replace(' ', "_"));
        let subtitle = if is_named_by_kind { String::new() } else { name.to_string() };
        let heading = widgets::text_width(ui, &look.title) * 1.08 + widgets::text_width(ui, &subtitle) * 0.9 + 26.0;
        let fields =
            if alarm.is_some() { node::face_width(&mut copy).max(NODE_WIDTH) } else { node::face_width(&mut copy) };
        nodes.push(canvas::Node {
            key: name.to_string(),
            subtitle,
            title: look.title,
            icon: look.icon,
            color: palette.hues[look.hue],
            inputs: vec![String::new()],
            outputs,
            has_title_pins: true,
            passage: passage(&mut copy).map(|output| (0, output)),
            width: heading.min(WIDEST_TITLE).max(fields).ceil(),
            position: position(&ability.layout, name.as_str()),
            has_fields: fields > 0.0,
            alarm,
            ..Default::default()
        });
    }
    let comments = comments(&ability.comment_boxes);
    (Graph { nodes, wires, comments, is_ordered: true, has_layout: true, ..Graph::default() }, wire_names)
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

    fn offers(&self, loose: Option<Loose>) -> Vec<Offer<Node>> {
        let reset = self.ability.cooldown.clone().map(|cooldown| {
            let matching = Query { effect: Some(cooldown), ..Query::default() };
            let (stacks, limit, order, when) = Default::default();
            let actions = vec![Action::RemoveEffects { matching, stacks, limit, order, to: Role::Source, when }];
            let (title, detail) = ("Reset cooldown".into(), "Removes it from its owner".into());
            Offer { title, detail, ..self.offer(Node::Do { actions, then: Pin::new() }) }
        });
        let mut nodes = node::fresh_nodes(self.form);
        if matches!(loose, Some(Loose::Input(_))) {
            nodes.retain(|node| *node != Node::End);
        }
        nodes.into_iter().map(|node| self.offer(node)).chain(reset).collect()
    }

    fn offers_by_name(&self) -> Vec<Offer<Node>> {
        let applying = |(effect, description): (Name, &str)| {
            let (title, detail) = (format!("Apply {effect}"), description.to_owned());
            let actions = vec![Action::apply(effect.into(), None, Map::default())];
            Offer { title, detail, ..self.offer(Node::Do { actions, then: Pin::new() }) }
        };
        Sort::Asset(Kind::Effect).known(self.form.view.project).into_iter().map(applying).collect()
    }
}

impl Nodes<'_, '_> {
    fn offer(&self, value: Node) -> Offer<Node> {
        let look = node::look(&value);
        let icon = (look.icon, self.form.view.palette.hues[look.hue]);
        Offer { title: look.title, detail: look.help.into(), icon, value }
    }
}
