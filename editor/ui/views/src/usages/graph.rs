//! The references round one asset: what uses it on the left, and what it uses on the right.

use canvas::{Contents, Gesture, Graph, Loose, Node, Offer, Wire};
use egui::{Id, Ui, pos2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{counted, field_words};
use gasworks_core::authoring::*;
use gasworks_project::refactor::usages::{Usage, dependencies};
use intents::{Intent, Tab, Tool, View, selection};

use super::Subject;

/// The users that are drawn. One more node stands for the rest, which the list has.
const MOST_USERS: usize = 40;
const NODE_WIDTH: f32 = 210.0;
const COLUMN: f32 = 330.0;
const LINE: f32 = 74.0;
/// A tall graph opens at its top, so the centre stays near that.
const LINES_ABOVE: f32 = 3.0;

struct Neighbourhood {
    graph: Graph,
    /// What each node stands for.
    assets: Vec<Option<AssetId>>,
}

impl Neighbourhood {
    fn new(view: &View, centre: &AssetId, usages: &[Usage]) -> Self {
        let mut around = Self { graph: Graph { is_read_only: true, ..Graph::default() }, assets: Vec::new() };
        let (inputs, outputs) = (vec!["used by".to_owned()], vec!["uses".to_owned()]);
        around.add(Some(centre), Node { inputs, outputs, ..node(view, centre) }, 0.0, (0, 1));

        let users: Vec<&[Usage]> = usages.chunk_by(|one, other| one.asset == other.asset).collect();
        let count = users.len().min(MOST_USERS + 1);
        for (line, uses) in users.iter().take(MOST_USERS).enumerate() {
            let outputs = vec![fields(&uses[0].path, uses.len())];
            around.add(Some(&uses[0].asset), Node { outputs, ..node(view, &uses[0].asset) }, -1.0, (line, count));
        }
        if users.len() > MOST_USERS {
            let (title, outputs) = (format!("{} more", users.len() - MOST_USERS), vec!["in the list".to_owned()]);
            let rest = Node { title, outputs, icon: icon::LIST, color: view.palette.label, ..Node::default() };
            around.add(None, rest, -1.0, (MOST_USERS, count));
        }
        let used = dependencies(view.project, centre);
        for (line, (id, paths)) in used.iter().enumerate() {
            let inputs = vec![fields(&paths[0], paths.len())];
            around.add(Some(id), Node { inputs, ..node(view, id) }, 1.0, (line, used.len()));
        }
        around
    }

    /// `side` is −1, 0 or 1, from the left. The centre comes first, and the others are wired to it.
    fn add(&mut self, asset: Option<&AssetId>, node: Node, side: f32, (line, count): (usize, usize)) {
        let index = self.assets.len();
        let position = Some(pos2(side * COLUMN, (line as f32 - ((count - 1) as f32 / 2.0).min(LINES_ABOVE)) * LINE));
        // An asset can be on both sides.
        let key = format!(
            "{}{}",
            node.title,
            if side == 0.0 {
                ""
            } else if side < 0.0 {
                ", user"
            } else {
                ", used"
            }
        );
        let key = format!("{} {key}", node.subtitle);
        self.graph.nodes.push(Node { key, position, width: NODE_WIDTH, is_fixed: true, ..node });
        self.assets.push(asset.cloned());
        if index > 0 {
            let (from, to) = if side < 0.0 { (index, 0) } else { (0, index) };
            self.graph.wires.push(Wire { from: (from, 0), to: (to, 0) });
        }
    }
}

fn node(view: &View, id: &AssetId) -> Node {
    let (icon, color) = view.palette.kind(id.kind);
    let held = view.project.bundle.assets.get_key_value(id).map(|(held, _)| held);
    Node {
        title: held.unwrap_or(id).name.to_string(),
        subtitle: format!("{}{}", if held.is_some() { "" } else { "missing " }, id.kind.noun()),
        alarm: held.is_none().then(|| view.palette.severity(Severity::Error)),
        icon,
        color,
        ..Node::default()
    }
}

fn fields(first: &FieldPath, count: usize) -> String {
    if count == 1 { widgets::shortened(&field_words(first), 30).into_owned() } else { counted(count, "field") }
}

struct Bare;

impl Contents for Bare {
    type Offered = ();

    fn fields(&mut self, _: &mut Ui, _: usize) {}

    fn offers(&self, _: Option<Loose>) -> Vec<Offer<()>> {
        Vec::new()
    }
}

pub fn show(ui: &mut Ui, view: &View, subject: Subject, centre: &AssetId, usages: &[Usage], is_graph: &mut bool) {
    let (ctx, id) = (ui.ctx().clone(), Id::new(("reference graph", centre)));
    let around = widgets::memoised(&ctx, Id::new("reference graph"), (subject, ctx.theme()), || {
        Neighbourhood::new(view, centre, usages)
    });
    let selected =
        canvas::selected(&ctx, id).and_then(|key| around.graph.nodes.iter().position(|node| node.key == key));
    let selected = selected.filter(|node| *node > 0).and_then(|node| around.assets[node].as_ref());
    if let Some(asset) = selected {
        let existing = view.project.contains(asset).then(|| Referent::Asset(asset.clone()));
        selection::note(&ctx, &Tab::Tool(Tool::Relationships), existing);
    }
    let toolbar =
        egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width() - 8.0, widgets::theme::ROW));

    if let Some(Gesture::Open(node)) = canvas::show(ui, id, &around.graph, &mut Bare).gesture {
        match &around.assets[node] {
            Some(asset) => view.ask(Intent::Open(asset.clone())),
            None => *is_graph = false,
        }
    }
    let ui = &mut ui
        .new_child(egui::UiBuilder::new().max_rect(toolbar).layout(egui::Layout::right_to_left(egui::Align::Center)));
    match selected {
        Some(asset) => {
            if widgets::quiet_button(ui, icon::CROSSHAIR, &format!("Centre on {}", asset.name)).clicked() {
                view.ask(Intent::Usages(Referent::Asset(asset.clone())));
            }
        }
        None => _ = widgets::subdued(ui, "Select a node to centre on it; double-click to open it"),
    }
}
