//! A node canvas that knows nothing of GAS. It draws a [`Graph`] and reports [`Gesture`]s.
//!
//! The `egui-snarl` graph is built anew for each frame, and so never holds anything of its own.

mod layout;
mod sight;
mod untangle;
mod viewer;
mod wires;

use std::collections::{HashMap, HashSet};

use egui::emath::TSTransform;
use egui::{Color32, Event, Id, Key, Modifiers, Pos2, Rect, Response, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;

use super::theme::{RADIUS, ROW, palette};
use super::widgets::{self, Pickable, Row};

const SMALLEST_SCALE: f32 = 0.25;
/// Below this, text cannot be read, so a graph that is opened shows its start instead of all of it.
const LEGIBLE_SCALE: f32 = 0.6;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Those that leave one pin are in the order in which they run.
    pub wires: Vec<Wire>,
    /// Whether that order means anything.
    pub is_ordered: bool,
    /// The wires that a flow has just taken.
    pub lit: Vec<Wire>,
    /// It is only looked at, so nothing offers to add or arrange nodes.
    pub is_read_only: bool,
}

#[derive(Default)]
pub struct Node {
    /// Unique, and stays the same while other nodes come and go.
    pub key: String,
    pub title: String,
    pub subtitle: String,
    /// At the right of its title.
    pub value: String,
    pub icon: &'static str,
    pub color: Color32,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub width: f32,
    /// `None` to have it placed.
    pub position: Option<Pos2>,
    pub has_fields: bool,
    /// Its worst problem's icon and colour.
    pub alarm: Option<(&'static str, Color32)>,
    /// It cannot be deleted or copied.
    pub is_fixed: bool,
    /// A flow is waiting at it.
    pub is_lit: bool,
}

/// A node's index, and the index of one of its pins.
pub type Pin = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire {
    pub from: Pin,
    pub to: Pin,
}

/// The pin at which a wire that was dropped on empty space starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loose {
    Output(Pin),
    Input(Pin),
}

/// An entry of the node menu.
pub struct Offer<T> {
    pub title: String,
    pub detail: String,
    pub icon: (&'static str, Color32),
    pub value: T,
}

impl<T> Pickable for Offer<T> {
    fn row(&self) -> Row<'_> {
        Row { detail: &self.detail, icon: Some(self.icon), ..Row::flat(&self.title) }
    }

    fn key(&self) -> String {
        self.title.clone()
    }
}

pub enum Gesture<T> {
    Connect(Wire),
    Disconnect(Vec<Wire>),
    /// The new places are in [`Shown::positions`].
    Move,
    Arrange,
    Add {
        value: T,
        at: Pos2,
        loose: Option<Loose>,
    },
    Delete(Vec<usize>),
    Duplicate(Vec<usize>),
    Copy(Vec<usize>),
    Cut(Vec<usize>),
    Paste {
        text: String,
        at: Pos2,
    },
    /// A double click.
    Open(usize),
}

pub struct Shown<T> {
    pub gesture: Option<Gesture<T>>,
    /// Of every node, placed ones too.
    pub positions: Vec<Pos2>,
}

/// What stands on the nodes.
pub trait Contents {
    type Offered;
    const SMALLEST_AT_FIRST: f32 = LEGIBLE_SCALE;
    const SEARCH_HINT: &'static str = "Search nodes";

    fn input(&mut self, ui: &mut Ui, _: Pin, label: &str) {
        widgets::subdued(ui, label);
    }

    fn fields(&mut self, ui: &mut Ui, node: usize);

    /// Says whether it has filled the node's menu, which otherwise offers to copy and delete.
    fn menu(&mut self, _: &mut Ui, _node: usize) -> bool {
        false
    }

    fn offers(&self, loose: Option<Loose>) -> Vec<Offer<Self::Offered>>;

    /// What the node menu lists for a search.
    fn found(&self, loose: Option<Loose>, search: &str) -> Vec<Offer<Self::Offered>> {
        widgets::fuzzy(search, self.offers(loose), |offer| &offer.title)
    }
}

#[derive(Clone, Default)]
struct Memory {
    /// From the graph to the canvas's top left corner. `None` until it has been framed.
    view: Option<TSTransform>,
    /// The first framing, and the size of canvas that it was for.
    framed: Option<(TSTransform, Vec2)>,
    sizes: HashMap<String, Vec2>,
    /// No node changed its size in the last frame.
    is_measured: bool,
    arrangement: layout::Arrangement,
    selected: HashSet<String>,
    /// Where a selection box started, in the graph.
    box_start: Option<Pos2>,
    /// Where the node menu is open, on the screen.
    menu: Option<(Pos2, Option<Loose>)>,
    /// The last click was here, so keys are meant for it.
    has_keyboard: bool,
    must_show_selected: bool,
    refusal: Option<String>,
}

fn memory_of<R>(ctx: &egui::Context, canvas: Id, change: impl FnOnce(&mut Memory) -> R) -> R {
    ctx.data_mut(|data| change(data.get_temp_mut_or_default(canvas)))
}

/// The key of the selected node, if just one is.
pub fn selected(ctx: &egui::Context, canvas: Id) -> Option<String> {
    memory_of(ctx, canvas, |memory| memory.selected.iter().next().filter(|_| memory.selected.len() == 1).cloned())
}

pub fn select(ctx: &egui::Context, canvas: Id, keys: impl IntoIterator<Item = String>) {
    memory_of(ctx, canvas, |memory| memory.selected = keys.into_iter().collect());
}

/// Selects nodes, and brings them into sight.
pub fn reveal(ctx: &egui::Context, canvas: Id, keys: impl IntoIterator<Item = String>) {
    memory_of(ctx, canvas, |memory| (memory.selected, memory.must_show_selected) = (keys.into_iter().collect(), true));
}

/// Says why a gesture was not carried out, until the next click.
pub fn refuse(ctx: &egui::Context, canvas: Id, reason: String) {
    memory_of(ctx, canvas, |memory| memory.refusal = Some(reason));
}

/// Whether a shortcut such as Ctrl+D is meant for selected nodes.
pub fn holds_a_selection(ctx: &egui::Context, canvas: Id) -> bool {
    memory_of(ctx, canvas, |memory| memory.has_keyboard && !memory.selected.is_empty())
}

pub fn show<C: Contents>(ui: &mut Ui, id: Id, graph: &Graph, contents: &mut C) -> Shown<C::Offered> {
    widgets::remembering(ui, id, |ui, memory: &mut Memory| {
        memory.selected.retain(|key| graph.nodes.iter().any(|node| node.key == *key));
        let asked = toolbar(ui, memory, graph.is_read_only);
        let area = ui.available_rect_before_wrap();
        let sizes: Vec<Vec2> = graph
            .nodes
            .iter()
            .map(|node| memory.sizes.get(&node.key).copied().unwrap_or(vec2(node.width, 80.0)))
            .collect();
        let is_held = ui.ctx().dragged_id().is_some() || (memory.view.is_some() && ui.ctx().text_edit_focused());
        let mut positions = if memory.sizes.is_empty() && !graph.nodes.is_empty() {
            // The nodes are drawn once unseen, to learn their sizes.
            ui.ctx().request_discard("nodes are measured");
            graph.nodes.iter().map(|node| node.position.unwrap_or_default()).collect()
        } else {
            memory.arrangement.place(graph, &sizes, asked == Some(Tool::Arrange), is_held)
        };
        let bounds = positions
            .iter()
            .zip(&sizes)
            .fold(Rect::NOTHING, |bounds, (at, size)| bounds.union(Rect::from_min_size(*at, *size)));
        // Until the view is moved, it follows the canvas's size.
        memory.view.take_if(|view| memory.framed.is_some_and(|(framed, size)| framed == *view && size != area.size()));
        let mut view = match (asked, memory.view) {
            (Some(Tool::FrameAll | Tool::Arrange), _) => framing(bounds, area, SMALLEST_SCALE),
            (_, view) => view.unwrap_or_else(|| framing(bounds, area, C::SMALLEST_AT_FIRST)),
        };
        let wanted = graph
            .nodes
            .iter()
            .position(|node| memory.selected.contains(&node.key))
            .filter(|_| std::mem::take(&mut memory.must_show_selected));
        if let Some(rect) = wanted.map(|node| view * Rect::from_min_size(positions[node], sizes[node]))
            && !Rect::from_min_size(Pos2::ZERO, area.size()).contains_rect(rect)
        {
            view.translation += (area.size() / 2.0 - rect.center().to_vec2()).round();
        }
        let to_screen = TSTransform::from_translation(area.min.to_vec2()) * view;
        let is_needed = |node: &Node| {
            !memory.is_measured || !memory.sizes.contains_key(&node.key) || memory.selected.contains(&node.key)
        };
        let unseen = sight::unseen(graph, &positions, &sizes, to_screen, area, is_needed);
        let drawn = viewer::draw(
            ui,
            id,
            graph,
            &positions,
            unseen,
            contents,
            &memory.selected,
            to_screen,
            memory.box_start.is_some(),
        );

        let measured: HashMap<String, Vec2> =
            drawn.rects.iter().map(|(node, rect)| (graph.nodes[*node].key.clone(), rect.size().round())).collect();
        // The first framing waits until the nodes know their sizes.
        if memory.view.is_some() || measured == memory.sizes {
            let view = if drawn.to_screen == to_screen {
                view
            } else {
                TSTransform::from_translation(-area.min.to_vec2()) * drawn.to_screen
            };
            if memory.view.replace(view).is_none() {
                memory.framed = Some((view, area.size()));
            }
        }
        memory.is_measured = std::mem::replace(&mut memory.sizes, measured) == memory.sizes;
        if !memory.is_measured {
            ui.ctx().request_repaint();
        }
        let mut canvas = Canvas { ui, id, graph, memory, area, to_graph: drawn.to_screen.inverse() };
        canvas.memory.menu.take_if(|_| drawn.to_screen != to_screen);
        canvas.follow_pointer(&drawn.rects, &drawn.background);
        if let Some((dragged, by)) = drawn.moved {
            let moves = |index: usize| index == dragged || canvas.memory.selected.contains(&graph.nodes[index].key);
            positions
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| moves(*index))
                .for_each(|(_, position)| *position += by);
        }
        let pointer =
            canvas.ui.ctx().pointer_latest_pos().filter(|pointer| area.contains(*pointer)).unwrap_or(area.center());
        let menu_at = match asked {
            Some(Tool::Add) => Some(area.min + vec2(24.0, 12.0)),
            _ => ((drawn.background.secondary_clicked() && drawn.gesture.is_none()) || drawn.dropped.is_some())
                .then_some(pointer),
        };
        let gesture = canvas.node_menu(menu_at.filter(|_| !graph.is_read_only).map(|at| (at, drawn.dropped)), contents);
        let gesture = gesture
            .or(drawn.gesture)
            .or(drawn.moved.map(|_| Gesture::Move))
            .or((asked == Some(Tool::Arrange)).then_some(Gesture::Arrange));
        let gesture = gesture
            .or_else(|| canvas.double_click(&drawn.rects))
            .or_else(|| canvas.edit_selection(drawn.edit, pointer));
        Shown { gesture, positions }
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Add,
    FrameAll,
    Arrange,
}

#[derive(Clone, Copy)]
enum SelectionEdit {
    Duplicate,
    Copy,
    Cut,
    Delete,
}

fn takes_keys(ui: &Ui, memory: &Memory) -> bool {
    let ctx = ui.ctx();
    (memory.has_keyboard || ctx.pointer_hover_pos().is_some_and(|pointer| ui.max_rect().contains(pointer)))
        && !ctx.text_edit_focused()
        && !ctx.any_popup_open()
        && ctx.memory(|memory| memory.top_modal_layer().is_none())
}

fn toolbar(ui: &mut Ui, memory: &Memory, is_read_only: bool) -> Option<Tool> {
    let takes_keys = takes_keys(ui, memory);
    let tools = [
        (Tool::Add, icon::PLUS, "Add node", "Or right-click the canvas, drop a wire on it, or press A", Key::A),
        (
            Tool::FrameAll,
            icon::CORNERS_OUT,
            "Frame all",
            "Shows every node (F). Drag with the right or middle button to pan; Ctrl and the wheel zoom.",
            Key::F,
        ),
        (Tool::Arrange, icon::TREE_STRUCTURE, "Arrange", "Lays the nodes out from left to right (L)", Key::L),
    ];
    let line = ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW),
        egui::Layout::left_to_right(egui::Align::Center),
        |ui| {
            ui.add_space(4.0);
            let asked = tools.map(|(tool, icon, name, help, key)| {
                if is_read_only && tool != Tool::FrameAll {
                    return None;
                }
                let is_pressed = takes_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
                (widgets::quiet_button(ui, icon, name).on_hover_text(help).clicked() || is_pressed).then_some(tool)
            });
            if let Some(reason) = &memory.refusal {
                ui.add(
                    egui::Label::new(
                        egui::RichText::new(format!("{} {reason}", icon::PROHIBIT)).color(palette(ui).error),
                    )
                    .truncate(),
                );
            }
            asked.into_iter().flatten().next()
        },
    );
    line.inner
}

/// Fits `bounds` into the area, or else shows its left end at the smallest scale.
fn framing(bounds: Rect, area: Rect, smallest: f32) -> TSTransform {
    let bounds = if bounds.is_finite() { bounds.expand(28.0) } else { Rect::from_min_size(Pos2::ZERO, area.size()) };
    let scale = (area.size() / bounds.size()).min_elem().clamp(smallest, 1.0);
    let spare = (area.size() - bounds.size() * scale).max(Vec2::ZERO);
    TSTransform::new((vec2(spare.x.min(80.0), spare.y) / 2.0 - bounds.min.to_vec2() * scale).round(), scale)
}

struct Canvas<'a> {
    ui: &'a mut Ui,
    id: Id,
    graph: &'a Graph,
    memory: &'a mut Memory,
    area: Rect,
    to_graph: TSTransform,
}

impl Canvas<'_> {
    /// `rects` are in the order they were drawn. Pins stick out of them a little.
    fn node_under_pointer(&self, rects: &[(usize, Rect)]) -> Option<usize> {
        let pointer = self.to_graph * self.ui.ctx().pointer_interact_pos()?;
        rects.iter().rev().find(|(_, rect)| rect.expand2(vec2(12.0, 2.0)).contains(pointer)).map(|(node, _)| *node)
    }

    fn is_pointed_at(&self) -> bool {
        let ctx = self.ui.ctx();
        let is_uncovered =
            |pointer| ctx.layer_id_at(pointer).is_none_or(|layer| layer == self.ui.layer_id() || layer.id == self.id);
        ctx.pointer_interact_pos().is_some_and(|pointer| self.area.contains(pointer) && is_uncovered(pointer))
    }

    /// Selects by click and by box.
    fn follow_pointer(&mut self, rects: &[(usize, Rect)], background: &Response) {
        let (pointer, modifiers) = self.ui.input(|input| (input.pointer.clone(), input.modifiers));
        let (adds, at) = (modifiers.shift || modifiers.command, pointer.interact_pos().map(|at| self.to_graph * at));
        if pointer.any_pressed() && !self.ui.ctx().any_popup_open() {
            (self.memory.has_keyboard, self.memory.refusal) = (self.is_pointed_at(), None);
        }
        if pointer.any_pressed() && self.is_pointed_at() {
            match self.node_under_pointer(rects).map(|node| self.graph.nodes[node].key.clone()) {
                Some(key) if adds => widgets::toggle_in(&mut self.memory.selected, key),
                Some(key) if !self.memory.selected.contains(&key) => self.memory.selected = [key].into(),
                None if pointer.primary_pressed() => {
                    self.memory.selected.retain(|_| adds);
                    self.memory.box_start = at;
                }
                _ => {}
            }
        }
        let Some(band) = self.memory.box_start.zip(at).map(|(start, at)| Rect::from_two_pos(start, at)) else { return };
        if pointer.primary_down() {
            let (accent, painter) = (
                palette(self.ui).accent,
                self.ui.ctx().layer_painter(background.layer_id).with_clip_rect(self.to_graph * self.area),
            );
            painter.rect(band, RADIUS, accent.gamma_multiply(0.12), (1.0, accent), egui::StrokeKind::Inside);
        } else {
            let caught = rects.iter().filter(|(_, rect)| rect.intersects(band));
            self.memory.selected.extend(caught.map(|(node, _)| self.graph.nodes[*node].key.clone()));
            self.memory.box_start = None;
        }
    }

    fn double_click<T>(&self, rects: &[(usize, Rect)]) -> Option<Gesture<T>> {
        let is_double = self.ui.input(|input| input.pointer.button_double_clicked(egui::PointerButton::Primary));
        self.node_under_pointer(rects)
            .filter(|_| is_double && self.is_pointed_at() && !self.ui.ctx().text_edit_focused())
            .map(Gesture::Open)
    }

    fn node_menu<C: Contents>(
        &mut self,
        opened: Option<(Pos2, Option<Loose>)>,
        contents: &C,
    ) -> Option<Gesture<C::Offered>> {
        self.memory.menu = opened.or(self.memory.menu);
        let (at, loose) = self.memory.menu?;
        let mut is_open = true;
        let list = |picking: &widgets::Picking| contents.found(loose, &picking.search);
        let picked =
            widgets::picker_at(self.ui, self.id.with("menu"), at, opened.is_some(), &mut is_open, C::SEARCH_HINT, list);
        self.memory.menu.take_if(|_| picked.is_some() || (!is_open && opened.is_none()));
        self.memory.has_keyboard |= picked.is_some();
        picked.map(|offer| Gesture::Add { value: offer.value, at: self.to_graph * at, loose })
    }

    fn edit_selection<T>(&mut self, mut edit: Option<SelectionEdit>, pointer: Pos2) -> Option<Gesture<T>> {
        if takes_keys(self.ui, self.memory) {
            let is_pressed = |modifiers, key| self.ui.input_mut(|input| input.consume_key(modifiers, key));
            if is_pressed(Modifiers::COMMAND, Key::A) {
                self.memory.selected = self.graph.nodes.iter().map(|node| node.key.clone()).collect();
            }
            let is_deleted = is_pressed(Modifiers::NONE, Key::Delete) || is_pressed(Modifiers::NONE, Key::Backspace);
            edit = edit
                .or(is_deleted.then_some(SelectionEdit::Delete))
                .or(is_pressed(Modifiers::COMMAND, Key::D).then_some(SelectionEdit::Duplicate));
            for event in self.ui.input(|input| input.events.clone()) {
                match event {
                    Event::Copy => edit = Some(SelectionEdit::Copy),
                    Event::Cut => edit = Some(SelectionEdit::Cut),
                    Event::Paste(text) => return Some(Gesture::Paste { text, at: self.to_graph * pointer }),
                    _ => {}
                }
            }
        }
        let nodes = self
            .graph
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| !node.is_fixed && self.memory.selected.contains(&node.key));
        let nodes: Vec<usize> = nodes.map(|(index, _)| index).collect();
        edit.filter(|_| !nodes.is_empty()).map(|edit| match edit {
            SelectionEdit::Duplicate => Gesture::Duplicate(nodes),
            SelectionEdit::Copy => Gesture::Copy(nodes),
            SelectionEdit::Cut => Gesture::Cut(nodes),
            SelectionEdit::Delete => Gesture::Delete(nodes),
        })
    }
}
