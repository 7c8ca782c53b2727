//! What can be asked of a canvas by key, from its toolbar or from a node's menu.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

use crate::Graph;
use crate::board::Alignment;
use crate::memory::Memory;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Add,
    Wire,
    Unwire,
    FrameAll,
    /// The selection, if there is one.
    Frame,
    /// The selection, if that is several nodes.
    Arrange,
    Align(Alignment),
    Comment,
    Retitle,
    NextComment,
    SelectAll,
    Duplicate,
    Copy,
    Cut,
    Delete,
}

const ALIGNMENTS: [Command; 9] = [
    Command::Align(Alignment::Top),
    Command::Align(Alignment::Middle),
    Command::Align(Alignment::Bottom),
    Command::Align(Alignment::Left),
    Command::Align(Alignment::Centre),
    Command::Align(Alignment::Right),
    Command::Align(Alignment::Wires),
    Command::Align(Alignment::Across),
    Command::Align(Alignment::Down),
];

const MENU: [&[Command]; 3] = [
    &[Command::Retitle, Command::Add, Command::Wire, Command::Unwire],
    &[Command::Duplicate, Command::Copy, Command::Cut, Command::Delete],
    &[Command::Comment, Command::Frame, Command::Arrange],
];

impl Command {
    /// Its name in a menu, and its keys. Those are Blueprint's where it has some.
    fn entry(self) -> (&'static str, Modifiers, Key) {
        const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(Modifiers::SHIFT);
        match self {
            Self::Add => ("Add a node after it…", Modifiers::NONE, Key::A),
            Self::Wire => ("Wire it…", Modifiers::NONE, Key::W),
            Self::Unwire => ("Cut the wires", Modifiers::SHIFT, Key::X),
            Self::FrameAll => ("Frame all", Modifiers::SHIFT, Key::F),
            Self::Frame => ("Frame the selection", Modifiers::NONE, Key::F),
            Self::Arrange => ("Arrange", Modifiers::NONE, Key::L),
            Self::Align(Alignment::Top) => ("Tops", Modifiers::SHIFT, Key::W),
            Self::Align(Alignment::Middle) => ("Middles", ALT_SHIFT, Key::W),
            Self::Align(Alignment::Bottom) => ("Bottoms", Modifiers::SHIFT, Key::S),
            Self::Align(Alignment::Left) => ("Left sides", Modifiers::SHIFT, Key::A),
            Self::Align(Alignment::Centre) => ("Centres", ALT_SHIFT, Key::S),
            Self::Align(Alignment::Right) => ("Right sides", Modifiers::SHIFT, Key::D),
            Self::Align(Alignment::Wires) => ("Straighten the wires", Modifiers::NONE, Key::Q),
            Self::Align(Alignment::Across) => ("Distribute across", Modifiers::SHIFT, Key::H),
            Self::Align(Alignment::Down) => ("Distribute down", Modifiers::SHIFT, Key::V),
            Self::Comment => ("Put in a comment box", Modifiers::NONE, Key::C),
            Self::Retitle => ("Change the title", Modifiers::NONE, Key::F2),
            Self::NextComment => ("Next comment box", Modifiers::SHIFT, Key::C),
            Self::SelectAll => ("Select all", Modifiers::COMMAND, Key::A),
            Self::Duplicate => ("Duplicate", Modifiers::COMMAND, Key::D),
            Self::Copy => ("Copy", Modifiers::COMMAND, Key::C),
            Self::Cut => ("Cut", Modifiers::COMMAND, Key::X),
            Self::Delete => ("Delete", Modifiers::NONE, Key::Delete),
        }
    }

    pub fn is_possible(self, graph: &Graph, memory: &Memory) -> bool {
        let has_output = || memory.only_selected(graph).is_some_and(|node| graph.main_output(node).is_some());
        match self {
            Self::Add | Self::FrameAll | Self::Frame | Self::Arrange | Self::SelectAll => true,
            Self::Wire => has_output(),
            Self::Unwire => !graph.wires_of(&memory.selected_nodes(graph)).is_empty(),
            Self::Align(_) => memory.selected.len() > 1,
            Self::Comment => graph.has_layout,
            Self::Retitle => memory.selected_comments.len() == 1,
            Self::NextComment => !graph.comments.is_empty(),
            Self::Duplicate | Self::Copy | Self::Cut | Self::Delete => {
                let has_free_node = memory.selected_nodes(graph).iter().any(|node| !graph.nodes[*node].is_fixed);
                has_free_node || !memory.selected_comments.is_empty()
            }
        }
    }

    /// Modifiers have to match exactly, since several commands share a letter.
    fn is_asked_by(self, event: &Event) -> bool {
        let (_, wanted_modifiers, wanted) = self.entry();
        match *event {
            Event::Copy => self == Self::Copy,
            Event::Cut => self == Self::Cut,
            Event::Key { key, pressed: true, modifiers, .. } => {
                let key = if key == Key::Backspace { Key::Delete } else { key };
                key == wanted && modifiers.matches_exact(wanted_modifiers)
            }
            _ => false,
        }
    }
}

/// Takes the key that asks for it.
pub fn pressed(ui: &Ui, graph: &Graph, memory: &Memory) -> Option<Command> {
    let unlisted = [Command::FrameAll, Command::SelectAll, Command::NextComment];
    let mut commands = MENU.into_iter().flatten().chain(&ALIGNMENTS).chain(&unlisted).copied();
    ui.input_mut(|input| {
        commands.find(|command| {
            let event = input.events.iter().position(|event| command.is_asked_by(event));
            match event {
                Some(event) if command.is_possible(graph, memory) => {
                    input.events.remove(event);
                    true
                }
                _ => false,
            }
        })
    })
}

/// Of the selection.
pub fn menu(ui: &mut Ui, graph: &Graph, memory: &Memory) -> Option<Command> {
    let is_offered = |command: &Command| match command {
        Command::Add => graph.has_layout && Command::Wire.is_possible(graph, memory),
        Command::Duplicate | Command::Copy | Command::Cut if !graph.has_layout => false,
        Command::Arrange => memory.selected.len() > 1,
        _ => command.is_possible(graph, memory),
    };
    let (mut chosen, mut is_first) = (None, true);
    for group in MENU {
        let offered: Vec<Command> = group.iter().copied().filter(is_offered).collect();
        if !offered.is_empty() && !std::mem::take(&mut is_first) {
            ui.separator();
        }
        chosen = chosen.or(items(ui, &offered));
    }
    if ALIGNMENTS.iter().all(is_offered) {
        let aligned = ui.menu_button("Align", |ui| widgets::menu_items(ui, |ui| items(ui, &ALIGNMENTS)));
        widgets::named(aligned.response, "Align");
        chosen = chosen.or(aligned.inner.flatten());
    }
    chosen
}

fn items(ui: &mut Ui, commands: &[Command]) -> Option<Command> {
    let mut chosen = None;
    for &command in commands {
        let (name, modifiers, key) = command.entry();
        let keys = KeyboardShortcut::new(modifiers, key).format(&egui::ModifierNames::NAMES, ui.ctx().os().is_mac());
        if widgets::explained_item(ui, name, &keys, false).clicked() {
            chosen = Some(command);
        }
    }
    chosen
}
