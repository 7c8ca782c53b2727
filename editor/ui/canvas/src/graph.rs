//! What a canvas is handed, and what it reports.

use egui::{Color32, Pos2, Ui};
use widgets::{Pickable, Row};

use crate::metrics::LEGIBLE_SCALE;

#[derive(Clone, Default)]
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

/// A pin with its side, such as the one at which a wire that was dropped on empty space starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        if !label.is_empty() {
            widgets::subdued(ui, label);
        }
    }

    fn fields(&mut self, ui: &mut Ui, node: usize);

    /// Says whether it has filled the node's menu, which otherwise offers to copy and delete.
    fn menu(&mut self, _: &mut Ui, _node: usize) -> bool {
        false
    }

    fn offers(&self, loose: Option<Loose>) -> Vec<Offer<Self::Offered>>;

    /// What the node menu lists for a search: by title, and then by what is said of them.
    fn found(&self, loose: Option<Loose>, search: &str) -> Vec<Offer<Self::Offered>> {
        let (mut found, words) =
            (widgets::fuzzy(search, self.offers(loose), |offer| &offer.title), search.to_lowercase());
        let mut explained = if search.trim().is_empty() { Vec::new() } else { self.offers(loose) };
        explained.retain(|offer| {
            offer.detail.to_lowercase().contains(words.trim()) && found.iter().all(|found| found.title != offer.title)
        });
        found.append(&mut explained);
        found
    }
}
