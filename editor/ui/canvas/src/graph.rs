//! What a canvas is handed, and what it reports.

use egui::{Color32, Pos2, Rect, Ui, Vec2};
use widgets::{Pickable, Row};

#[derive(Clone, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Those that leave one pin are in the order in which they run.
    pub wires: Vec<Wire>,
    /// Whether that order means anything.
    pub is_ordered: bool,
    /// The wires that a flow has just taken.
    pub lit: Vec<Wire>,
    /// How often each wire ran in the preview. Empty if that is not known.
    pub runs: Vec<u32>,
    pub comments: Vec<Comment>,
    /// Its owner saves its places and comment boxes. Otherwise the canvas keeps the [places](crate::places).
    pub has_layout: bool,
}

impl Graph {
    pub(crate) fn wires_at(&self, pin: Loose) -> Vec<Wire> {
        self.wires.iter().copied().filter(|wire| pin.holds(*wire)).collect()
    }

    /// Those that enter or leave any of these nodes.
    pub(crate) fn wires_of(&self, nodes: &[usize]) -> Vec<Wire> {
        self.wires.iter().copied().filter(|wire| nodes.contains(&wire.from.0) || nodes.contains(&wire.to.0)).collect()
    }

    /// The pin by which a flow or a value usually leaves a node.
    pub(crate) fn main_output(&self, node: usize) -> Option<Pin> {
        let own = &self.nodes[node];
        (!own.outputs.is_empty()).then(|| (node, own.passage.map_or(0, |(_, output)| output)))
    }
}

/// A titled frame behind some nodes, which it carries when it moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    pub text: String,
    pub rect: Rect,
}

#[derive(Clone, Default)]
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
    /// Its first input, and its first output if that has no name, stand beside its title and take no row.
    pub has_title_pins: bool,
    /// The input and the output that a wire takes through it, if it can be put on one.
    pub passage: Option<(usize, usize)>,
    pub width: f32,
    /// `None` to have it placed.
    pub position: Option<Pos2>,
    pub has_fields: bool,
    /// Its worst problem's icon and colour.
    pub alarm: Option<(&'static str, Color32)>,
    /// It cannot be deleted or copied.
    pub is_fixed: bool,
    /// A flow is waiting at it, or has just run it.
    pub is_lit: bool,
}

/// A node's index, and the index of one of its pins.
pub type Pin = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire {
    pub from: Pin,
    pub to: Pin,
}

/// A pin with its side, such as the one at which a wire that was dropped on empty space starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loose {
    Output(Pin),
    Input(Pin),
}

impl Loose {
    pub(crate) fn node(self) -> usize {
        let (Self::Output((node, _)) | Self::Input((node, _))) = self;
        node
    }

    pub(crate) fn is_output(self) -> bool {
        matches!(self, Self::Output(_))
    }

    pub(crate) fn holds(self, wire: Wire) -> bool {
        self == Self::Output(wire.from) || self == Self::Input(wire.to)
    }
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
    /// Each wire whose end was moved, and what it becomes.
    Rewire(Vec<(Wire, Wire)>),
    Move,
    Align,
    Arrange,
    Add {
        value: T,
        at: Pos2,
        /// The pin to wire it to.
        loose: Option<Loose>,
        /// The wires that are to run through it, if it has a passage.
        within: Vec<Wire>,
    },
    /// A node was dropped on a wire, which is to take its [passage](Node::passage).
    Insert {
        node: usize,
        wire: Wire,
    },
    Comment(CommentEdit),
    /// There may be no nodes, if only comment boxes go.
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

#[derive(Clone, Copy)]
pub enum CommentEdit {
    Add,
    Retitle,
    Resize,
}

/// A gesture, and where it has left everything.
pub struct Shown<T> {
    pub gesture: Option<Gesture<T>>,
    /// Of every node, placed ones too.
    pub positions: Vec<Pos2>,
    pub comments: Vec<Comment>,
    /// Those that go with the nodes of a copy, a cut or a duplicate.
    pub copied_comments: Vec<Comment>,
    /// From the originals to the nearest room for their duplicates.
    pub duplicate_offset: Vec2,
}

/// What stands on the nodes.
pub trait Contents {
    type Offered;

    fn input(&mut self, ui: &mut Ui, _: Pin, label: &str) {
        if !label.is_empty() {
            widgets::subdued(ui, label);
        }
    }

    fn fields(&mut self, ui: &mut Ui, node: usize);

    /// At the end of the toolbar. Keys are meant for the canvas while it `takes_keys`.
    fn tools(&mut self, _: &mut Ui, _takes_keys: bool) {}

    fn offers(&self, loose: Option<Loose>) -> Vec<Offer<Self::Offered>>;

    /// Too many to browse, and so listed only for a search, after the [offers](Self::offers).
    fn offers_by_name(&self) -> Vec<Offer<Self::Offered>> {
        Vec::new()
    }

    /// What the node menu lists for a search: by title, and then by what is said of them.
    fn found(&self, loose: Option<Loose>, search: &str) -> Vec<Offer<Self::Offered>> {
        let mut found = widgets::fuzzy(search, self.offers(loose), |offer| &offer.title);
        let words = search.trim().to_lowercase();
        if words.is_empty() {
            return found;
        }
        let has_words = |text: &str| words.split_whitespace().all(|word| text.to_lowercase().contains(word));
        let mut more = self.offers_by_name();
        more.retain(|offer| has_words(&offer.title));
        more.sort_by_key(|offer| offer.title.len());
        // Letters that are merely scattered through a title count for less than a name.
        if !more.is_empty() {
            found.retain(|offer| has_words(&offer.title));
        }
        for offer in self.offers(loose) {
            if offer.detail.to_lowercase().contains(&words) && found.iter().all(|found| found.title != offer.title) {
                more.push(offer);
            }
        }
        found.append(&mut more);
        found
    }
}
