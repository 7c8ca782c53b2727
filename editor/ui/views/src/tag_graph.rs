//! The tag hierarchy as a node graph. Branches start folded, and long ones unfold a page at a time.

use std::collections::HashMap;

use canvas::{Contents, Gesture, Graph, Loose, Node, Offer, Wire};
use egui::{Id, Pos2, Ui, pos2};
use egui_phosphor::regular as icon;
use forms::tag_tree::AllTags;
use gasworks_core::authoring::{Kind, Referent, Severity, Tag};
use gasworks_project::refactor::tag_uses::lineage;
use intents::{Intent, Tab, TagRequest, Tool, View, selection};
use widgets::Same;

use crate::tag_actions;

/// How many children unfold at once.
const PAGE: usize = 24;
const NODE_WIDTH: f32 = 150.0;
const PITCH: egui::Vec2 = egui::vec2(220.0, 72.0);

#[derive(Clone, Default)]
struct Memory {
    /// How many children of each tag are shown, by its key. That of the top is empty.
    unfolded: HashMap<String, usize>,
    /// Of the nodes that have been dragged, until the graph changes shape.
    places: Vec<Pos2>,
    /// The selection, as the canvas and the tree last agreed on it.
    selected: Option<Tag>,
}

/// The tags directly under each tag, by its key.
type Children = HashMap<String, Vec<Tag>>;

/// What a node stands for. Each `None` is the top of the hierarchy.
struct Branch {
    tag: Option<Tag>,
    parent: Option<usize>,
    depth: usize,
    children: usize,
    hidden: usize,
}

fn key_of(tag: Option<&Tag>) -> &str {
    tag.map_or("", |tag| tag.key())
}

pub fn show(ui: &mut Ui, view: &View) {
    let (id, all) = (Id::new("tag graph"), AllTags::of(ui.ctx(), view));
    let children = widgets::memoised(ui.ctx(), id.with("children"), Same(all.clone()), || {
        let mut children = Children::new();
        for tag in all.tree.tags().filter(|tag| tag.flaw().is_none()) {
            children.entry(key_of(tag.parent().as_ref()).to_owned()).or_default().push(tag.clone());
        }
        children
    });
    widgets::remembering(ui, id.with("branches"), |ui, memory: &mut Memory| {
        let selected = tag_actions::selected(ui.ctx()).and_then(|tag| all.tree.find(&tag).cloned());
        if std::mem::replace(&mut memory.selected, selected.clone()) != selected {
            for above in selected.iter().flat_map(lineage).skip(1) {
                memory.unfolded.entry(above.key().to_owned()).or_insert(PAGE);
            }
            canvas::reveal(ui.ctx(), id, selected.iter().map(Tag::to_string));
        }
        let branches = branches(&children, memory);
        let graph = graph(view, &all, &branches, memory);
        let mut nodes = Nodes { view, all: &all, branches: &branches, memory };
        let shown = canvas::show(ui, id, &graph, &mut nodes);
        let picked = canvas::selected(ui.ctx(), id).filter(|key| key != TOP).map(|key| Tag::from(key.as_str()));
        selection::note(ui.ctx(), &Tab::Tool(Tool::Relationships), picked.clone().map(Referent::Tag));
        if let Some(picked) = picked.filter(|picked| Some(picked) != selected.as_ref()) {
            tag_actions::select(ui.ctx(), &picked);
            nodes.memory.selected = Some(picked);
        }
        if let Some(Err(reason)) = shown.gesture.map(|gesture| nodes.carry_out(ui, gesture, shown.positions)) {
            canvas::refuse(ui.ctx(), id, reason.to_owned());
        }
    });
}

/// The top's key on the canvas. No tag holds a comma.
const TOP: &str = "tags, all";

/// Each just before those under it. The way to the selected tag is shown even if it is on a later page.
fn branches(children: &Children, memory: &Memory) -> Vec<Branch> {
    let (mut branches, mut pending) = (Vec::new(), vec![(None::<&Tag>, None, 0)]);
    while let Some((tag, parent, depth)) = pending.pop() {
        let under = children.get(key_of(tag)).map_or(&[][..], Vec::as_slice);
        let count = memory.unfolded.get(key_of(tag)).copied().unwrap_or(if tag.is_none() { PAGE } else { 0 });
        let leads_to_selected = |child: &&Tag| memory.selected.as_ref().is_some_and(|tag| tag.is_under(child));
        let beyond = under.iter().skip(count).find(|child| count > 0 && leads_to_selected(child));
        let shown: Vec<&Tag> = under.iter().take(count).chain(beyond).collect();
        pending.extend(shown.iter().rev().map(|child| (Some(*child), Some(branches.len()), depth + 1)));
        let (children, hidden) = (under.len(), under.len() - shown.len());
        branches.push(Branch { tag: tag.cloned(), parent, depth, children, hidden });
    }
    branches
}

fn graph(view: &View, all: &AllTags, branches: &[Branch], memory: &mut Memory) -> Graph {
    if memory.places.len() != branches.len() {
        memory.places.clear();
    }
    let (mut graph, mut line) = (Graph::default(), 0.0);
    for (index, Branch { tag, parent, depth, .. }) in branches.iter().enumerate() {
        // A first child is level with its parent.
        line += if parent.is_some_and(|parent| parent + 1 != index) { 1.0 } else { 0.0 };
        let position = memory.places.get(index).copied().or(Some(pos2(*depth as f32 * PITCH.x, line * PITCH.y)));
        let (icon, color) = view.palette.kind(Kind::Tags);
        let pin = || vec![String::new()];
        let node = Node { inputs: pin(), outputs: pin(), width: NODE_WIDTH, position, icon, color, ..Node::default() };
        graph.nodes.push(match tag {
            None => {
                Node { key: TOP.into(), title: "All tags".into(), color: view.palette.label, is_fixed: true, ..node }
            }
            Some(tag) => Node {
                key: tag.to_string(),
                title: tag.leaf().to_owned(),
                value: Some(all.uses.count_under(tag))
                    .filter(|count| *count > 0)
                    .map_or(String::new(), |n| n.to_string()),
                alarm: all.is_undeclared(tag).then(|| view.palette.severity(Severity::Warning)),
                ..node
            },
        });
        graph.wires.extend(parent.map(|parent| Wire { from: (parent, 0), to: (index, 0) }));
    }
    graph
}

enum NewTag {
    /// Its name is yet to be asked for.
    Under(Option<Tag>),
    Named(Tag),
}

struct Nodes<'a> {
    view: &'a View<'a>,
    all: &'a AllTags,
    branches: &'a [Branch],
    memory: &'a mut Memory,
}

impl Nodes<'_> {
    fn tags(&self, nodes: &[usize]) -> Vec<Tag> {
        nodes.iter().filter_map(|node| self.branches[*node].tag.clone()).collect()
    }

    fn show_children(&mut self, node: usize, count: usize) {
        let key = key_of(self.branches[node].tag.as_ref());
        if count == 0 {
            self.memory.unfolded.remove(key);
        } else {
            self.memory.unfolded.insert(key.to_owned(), count);
        }
    }

    fn carry_out(&mut self, ui: &Ui, gesture: Gesture<NewTag>, positions: Vec<Pos2>) -> Result<(), &'static str> {
        let view = self.view;
        match gesture {
            Gesture::Connect(Wire { from, to }) => {
                let tag = self.branches[to.0].tag.as_ref().ok_or("Nothing is above the top.")?;
                tag_actions::move_under(view, tag, self.branches[from.0].tag.as_ref())?;
            }
            Gesture::Disconnect(wires) => {
                let [wire] = wires[..] else { return Err("Cut one wire at a time.") };
                self.tags(&[wire.to.0]).iter().try_for_each(|tag| tag_actions::move_under(view, tag, None))?;
            }
            Gesture::Move => self.memory.places = positions,
            Gesture::Arrange => self.memory.places.clear(),
            Gesture::Add { value: NewTag::Under(parent), .. } => {
                view.ask(Intent::AskAboutTags(TagRequest::add_under(parent.as_ref())))
            }
            // The dialog says what is wrong with the name.
            Gesture::Add { value: NewTag::Named(tag), .. }
                if tag.flaw().is_some() || self.all.tree.find(&tag).is_some() =>
            {
                view.ask(Intent::AskAboutTags(TagRequest::Add(tag.to_string())))
            }
            Gesture::Add { value: NewTag::Named(tag), .. } => {
                tag_actions::select(ui.ctx(), &tag);
                view.edit(format!("add {tag}"), move |project| project.declare_tag(&tag));
            }
            Gesture::Delete(nodes) => view.ask(Intent::AskAboutTags(TagRequest::Delete(self.tags(&nodes)))),
            Gesture::Copy(nodes) => {
                ui.ctx().copy_text(self.tags(&nodes).iter().map(Tag::to_string).collect::<Vec<_>>().join("\n"))
            }
            Gesture::Open(node) => {
                let Branch { children, hidden, .. } = self.branches[node];
                self.show_children(node, if hidden == children { PAGE } else { 0 });
            }
            _ => {
                return Err("To move a tag, wire its new parent to it.");
            }
        }
        ui.ctx().request_repaint();
        Ok(())
    }
}

impl Contents for Nodes<'_> {
    type Offered = NewTag;
    const SEARCH_HINT: &'static str = "Name the new tag";
    /// A tree is read name by name, and never fits anyway.
    const SMALLEST_AT_FIRST: f32 = 0.85;

    fn input(&mut self, ui: &mut Ui, (node, _): canvas::Pin, _: &str) {
        let Branch { tag, children, hidden, .. } = &self.branches[node];
        let (shown, name) = (children - hidden, tag.as_ref().map_or("the top", |tag| tag.as_str()));
        ui.spacing_mut().button_padding.x = 4.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        if shown > 0 && tag.is_some() {
            let button = widgets::quiet_button(ui, icon::CARET_LEFT, "Fold");
            if widgets::named(button, &format!("Fold {name}")).clicked() {
                self.show_children(node, 0);
            }
        }
        if *hidden > 0 {
            let button = widgets::quiet_button(ui, icon::CARET_RIGHT, &format!("{hidden} more"));
            if widgets::named(button, &format!("Unfold {name}")).clicked() {
                self.show_children(node, shown + PAGE);
            }
        }
    }

    fn fields(&mut self, _: &mut Ui, _: usize) {}

    fn menu(&mut self, ui: &mut Ui, node: usize) -> bool {
        self.branches[node].tag.as_ref().map(|tag| tag_actions::menu(ui, self.view, tag)).is_some()
    }

    fn offers(&self, loose: Option<Loose>) -> Vec<Offer<NewTag>> {
        let mut parents: Vec<Option<&Tag>> = match loose {
            Some(Loose::Output((node, _))) => vec![self.branches[node].tag.as_ref()],
            _ => self.branches.iter().map(|branch| branch.tag.as_ref()).collect(),
        };
        parents.sort_by_key(|parent| *parent != self.memory.selected.as_ref());
        let offer = |parent: Option<&Tag>| Offer {
            title: parent.map_or("New tag at the top".to_owned(), |parent| format!("New tag under {parent}")),
            detail: String::new(),
            icon: self.view.palette.kind(Kind::Tags),
            value: NewTag::Under(parent.cloned()),
        };
        parents.into_iter().map(offer).collect()
    }

    /// What is typed is first of all a name, under the tag that the wire comes from.
    fn found(&self, loose: Option<Loose>, search: &str) -> Vec<Offer<NewTag>> {
        let typed = Tag::from(search.trim());
        let parent = if let Some(Loose::Output((node, _))) = loose { self.branches[node].tag.as_ref() } else { None };
        let is_in_full = |parent: &&Tag| typed.is_under(parent) && !typed.matches(parent);
        let tag = match parent.filter(|parent| !is_in_full(parent)) {
            Some(parent) => format!("{parent}.{typed}").as_str().into(),
            None => typed.clone(),
        };
        let is_new = !typed.as_str().is_empty() && (parent.is_some() || self.all.tree.find(&tag).is_none());
        let named = is_new.then(|| Offer {
            title: format!("Add “{tag}”"),
            detail: String::new(),
            icon: (icon::PLUS, self.view.palette.accent),
            value: NewTag::Named(tag),
        });
        named.into_iter().chain(widgets::fuzzy(search, self.offers(loose), |offer| &offer.title)).collect()
    }
}
