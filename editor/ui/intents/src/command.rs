//! Everything that the menus and shortcuts can do.

use egui::{Key, KeyboardShortcut, Modifiers, ThemePreference};
use gasworks_core::authoring::Kind;

use crate::plan::Page;
use crate::{Face, Panel, Tool};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    NewProject,
    OpenProject,
    OpenPlaytest,
    OpenStarter,
    Reload,
    Save,
    SaveAs,
    Import,
    Export,
    RunExports,
    PasteModifiers,
    CopyModifiers,
    ProjectSettings,
    Quit,
    Undo,
    Redo,
    New(Kind),
    Rename,
    FindUsages,
    Duplicate,
    Move,
    Delete,
    Find,
    Palette,
    Back,
    Forward,
    UseFront,
    NextTab,
    PreviousTab,
    CloseTab,
    Show(Panel),
    Turn(Face),
    Open(Tool),
    Maximise,
    DockSidebar,
    Theme(ThemePreference),
    ZoomIn,
    ZoomOut,
    ActualSize,
    ResetLayout,
    Play,
    PlayIt,
    Rewind,
    PreviousEvent,
    NextEvent,
    Closer,
    Wider,
    WholeRun,
    CountTurns,
    Pin,
    SaveAsScenario,
    NextSeed,
    ResetPreview,
    Bands,
    Stage,
    Network,
    Balance(Page),
    PinBaseline,
    AcceptResults,
    SaveReport,
    SaveBalanceReport,
    Shortcuts,
    About,
}

/// The kinds of asset that can be made in the window.
pub const CREATABLE: [Kind; 9] = [
    Kind::Effect,
    Kind::Ability,
    Kind::Calculation,
    Kind::Scenario,
    Kind::CurveTable,
    Kind::Cue,
    Kind::AttributeSet,
    Kind::Actor,
    Kind::Tags,
];

const CREATIONS: [Command; CREATABLE.len()] = {
    let (mut commands, mut index) = ([Command::Quit; CREATABLE.len()], 0);
    while index < commands.len() {
        commands[index] = Command::New(CREATABLE[index]);
        index += 1;
    }
    commands
};

/// Each menu's title, and its commands in groups.
pub const MENUS: [(&str, &[&[Command]]); 5] = {
    use Command::*;
    [
        (
            "File",
            &[
                &[NewProject, OpenProject, OpenPlaytest, OpenStarter, Open(Tool::Welcome), Reload],
                &[Save, SaveAs],
                &[Import, Export, RunExports, SaveBalanceReport],
                &[ProjectSettings],
                &[Quit],
            ],
        ),
        (
            "Edit",
            &[
                &[Undo, Redo],
                &CREATIONS,
                &[Rename, Duplicate, Move, Delete],
                &[CopyModifiers, PasteModifiers],
                &[Find, FindUsages, Palette],
            ],
        ),
        (
            "View",
            &[
                &[
                    Show(Panel::Assets),
                    Show(Panel::Tags),
                    Show(Panel::Preview),
                    Show(Panel::Stage),
                    Show(Panel::Setup),
                    Show(Panel::Problems),
                    Show(Panel::Details),
                    Show(Panel::State),
                    Show(Panel::Why),
                    Show(Panel::Log),
                    Show(Panel::Balance),
                    Show(Panel::Tests),
                    Show(Panel::Timing),
                    Show(Panel::Formulas),
                    Show(Panel::Varies),
                ],
                &[Open(Tool::Table), Open(Tool::Relationships), Open(Tool::Balance), Open(Tool::ToDo)],
                &[Turn(Face::Form), Turn(Face::Graph), Turn(Face::Text), Maximise, DockSidebar],
                &[Back, Forward, UseFront, NextTab, PreviousTab, CloseTab, ResetLayout],
                &[Theme(ThemePreference::Dark), Theme(ThemePreference::Light), Theme(ThemePreference::System)],
                &[ZoomIn, ZoomOut, ActualSize],
            ],
        ),
        (
            "Simulate",
            &[
                &[Play, Rewind, PreviousEvent, NextEvent],
                &[Closer, Wider, WholeRun, CountTurns],
                &[Pin, SaveAsScenario, AcceptResults],
                &[Stage, PlayIt, Network],
                &[NextSeed, Bands, ResetPreview],
                &[
                    Balance(Page::Odds),
                    Balance(Page::Sweep),
                    Balance(Page::Builds),
                    Balance(Page::Matchups),
                    Balance(Page::Weights),
                    Balance(Page::Breakdown),
                    Balance(Page::Compare),
                    Balance(Page::Solve),
                    Balance(Page::Sensitivity),
                    PinBaseline,
                    SaveReport,
                ],
            ],
        ),
        ("Help", &[&[Shortcuts, About]]),
    ]
};

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        MENUS.into_iter().flat_map(|(_, groups)| groups).flat_map(|group| group.iter().copied())
    }

    pub fn label(self) -> String {
        match self {
            Self::NewProject => "New project…",
            Self::OpenProject => "Open…",
            Self::OpenPlaytest => "Open a playtest…",
            Self::OpenStarter => "Open the starter",
            Self::Reload => "Reload from disk",
            Self::Save => "Save",
            Self::SaveAs => "Save as…",
            Self::Stage | Self::Turn(Face::Stage) => "Watch on the stage",
            Self::Network => "Show or hide the network view",
            Self::Import => "Import…",
            Self::PasteModifiers => "Paste modifiers from Unreal…",
            Self::CopyModifiers => "Copy modifiers for Unreal",
            Self::Export => "Export…",
            Self::RunExports => "Run the project's exports",
            Self::ProjectSettings => "Project settings…",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::New(kind) => return format!("New {}…", kind.noun()),
            Self::Rename => "Rename…",
            Self::FindUsages => "Find usages",
            Self::Duplicate => "Duplicate…",
            Self::Move => "Move to folder…",
            Self::Delete => "Delete…",
            Self::Find => "Find an asset",
            Self::Palette => "Search or run a command",
            Self::Back => "Back",
            Self::Forward => "Forward",
            Self::Turn(Face::Text) => "Show as text",
            Self::UseFront => "Go to the tab in front",
            Self::NextTab => "Next tab",
            Self::PreviousTab => "Previous tab",
            Self::CloseTab => "Close tab",
            Self::DockSidebar => "Dock or fold the sidebar",
            Self::AcceptResults => "Accept the new results",
            Self::Show(Panel::Balance) => "Balance, in a panel",
            Self::Show(panel) => panel.title(),
            Self::Open(Tool::Welcome) => "Example games",
            Self::Open(tool) => tool.title(),
            Self::Turn(Face::Form) => "Show as a form",
            Self::Turn(Face::Graph) => "Show as a graph",
            Self::Theme(ThemePreference::Dark) => "Dark theme",
            Self::Theme(ThemePreference::Light) => "Light theme",
            Self::Theme(ThemePreference::System) => "System's theme",
            Self::Maximise => "Fill the window with this tab",
            Self::ZoomIn => "Zoom in",
            Self::ZoomOut => "Zoom out",
            Self::ActualSize => "Actual size",
            Self::ResetLayout => "Reset this workspace",
            Self::Play => "Play or pause",
            Self::PlayIt => "Play it",
            Self::Rewind => "Back to the start",
            Self::PreviousEvent => "Previous event",
            Self::NextEvent => "Next event",
            Self::Closer => "Zoom in on time",
            Self::Wider => "Zoom out of time",
            Self::WholeRun => "Show the whole run",
            Self::CountTurns => "Count turns or seconds",
            Self::Pin => "Pin or unpin the preview",
            Self::SaveAsScenario => "Save the preview as a scenario",
            Self::NextSeed => "Roll again",
            Self::ResetPreview => "Use the suggested setup",
            Self::Bands => "Show or hide the spread",
            Self::Balance(page) => page.texts().0,
            Self::PinBaseline => "Pin a baseline to compare with",
            Self::SaveBalanceReport => "Save a balance report…",
            Self::SaveReport => "Save a report of the comparison…",
            Self::Shortcuts => "Keyboard shortcuts",
            Self::About => "About Gasworks",
        }
        .to_owned()
    }

    /// Its shortcut, as this system writes it.
    pub fn keys(self, ctx: &egui::Context) -> Option<String> {
        Some(ctx.format_shortcut(&self.shortcut(ctx)?))
    }

    fn shortcut(self, ctx: &egui::Context) -> Option<KeyboardShortcut> {
        let (plain, shifted) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
        let (modifiers, key) = match self {
            Self::NewProject => (shifted, Key::N),
            Self::OpenProject => (plain, Key::O),
            Self::Save => (plain, Key::S),
            Self::SaveAs => (shifted, Key::S),
            Self::Import => (plain, Key::I),
            Self::Export => (plain, Key::E),
            Self::RunExports => (shifted, Key::E),
            Self::Quit => (plain, Key::Q),
            Self::Undo => (plain, Key::Z),
            Self::Redo => (shifted, Key::Z),
            Self::New(Kind::Effect) => (plain, Key::N),
            Self::Rename => (Modifiers::NONE, Key::F2),
            Self::FindUsages => (Modifiers::SHIFT, Key::F12),
            Self::Duplicate => (plain, Key::D),
            Self::Move => (shifted, Key::M),
            Self::Find => (plain, Key::F),
            Self::Palette => (plain, Key::K),
            // On a Mac, Option and an arrow go from word to word in a text.
            Self::Back if ctx.os().is_mac() => (plain, Key::OpenBracket),
            Self::Forward if ctx.os().is_mac() => (plain, Key::CloseBracket),
            Self::Back => (Modifiers::ALT, Key::ArrowLeft),
            Self::Forward => (Modifiers::ALT, Key::ArrowRight),
            Self::Turn(Face::Text) => (shifted, Key::T),
            Self::UseFront => (Modifiers::NONE, Key::F6),
            Self::NextTab => (Modifiers::CTRL, Key::PageDown),
            Self::CloseTab => (plain, Key::W),
            Self::PreviousTab => (Modifiers::CTRL, Key::PageUp),
            Self::Open(Tool::Balance) => (plain, Key::B),
            Self::DockSidebar => (shifted, Key::B),
            Self::Show(panel) => (
                plain,
                *[Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9]
                    .get(panel as usize)?,
            ),
            Self::Play => (Modifiers::NONE, Key::Space),
            Self::PlayIt => (Modifiers::NONE, Key::F5),
            Self::Rewind => (Modifiers::NONE, Key::Home),
            Self::PreviousEvent => (Modifiers::NONE, Key::Comma),
            Self::NextEvent => (Modifiers::NONE, Key::Period),
            Self::Pin => (plain, Key::P),
            Self::Turn(Face::Form) => (shifted, Key::F),
            Self::Turn(Face::Graph) => (shifted, Key::G),
            Self::Maximise => (plain, Key::M),
            Self::ZoomIn => (plain, Key::Plus),
            Self::ZoomOut => (plain, Key::Minus),
            Self::ActualSize => (plain, Key::Num0),
            Self::NextSeed => (plain, Key::R),
            _ => return None,
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }

    /// Takes this frame's shortcut, before a text field can give it a meaning of its own.
    pub fn pressed(ctx: &egui::Context, is_wanted: impl Fn(Self) -> bool) -> Option<Self> {
        let buttons = [(egui::PointerButton::Extra1, Self::Back), (egui::PointerButton::Extra2, Self::Forward)];
        if let Some((_, command)) = buttons
            .into_iter()
            .find(|(button, command)| is_wanted(*command) && ctx.input(|input| input.pointer.button_pressed(*button)))
        {
            return Some(command);
        }
        let second_redo = (Self::Redo, KeyboardShortcut::new(Modifiers::COMMAND, Key::Y));
        let mut bound: Vec<_> = Self::all()
            .filter(|command| is_wanted(*command))
            .filter_map(|command| Some((command, command.shortcut(ctx)?)))
            .chain([second_redo])
            .collect();
        // A key with no modifier belongs to whatever has the keyboard.
        let is_free = ctx.memory(|memory| memory.focused().is_none()) && !ctx.any_popup_open();
        bound.retain(|(command, shortcut)| {
            is_free || shortcut.modifiers.any() || matches!(command, Self::UseFront | Self::PlayIt)
        });
        // A shortcut without Shift also matches with it.
        bound.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
        bound
            .into_iter()
            .find(|(_, shortcut)| ctx.input_mut(|input| input.consume_shortcut(shortcut)))
            .map(|(command, _)| command)
    }

    /// Whether it is about what is selected, which may not be the asset that was last in front.
    pub fn takes_selection(self) -> bool {
        use Command::*;
        matches!(self, Rename | FindUsages | Delete | Duplicate | Move | CopyModifiers | PasteModifiers)
    }
}
