//! A layout for each job.

use egui::Vec2;
use egui_dock::{DockState, NodeIndex};
use gasworks_core::authoring::Kind;
use intents::{Face, Panel, Tab, Tool};
use serde::{Deserialize, Serialize};

use super::documents::Documents;

/// The least share of the window that a canvas has.
const CANVAS_SHARE: f32 = 0.61;
/// With less than this under a canvas, Details moves down beside the preview, and the canvas takes its width.
const LOWEST_PREVIEW: f32 = 180.0;
/// From this width on, the preview stands beside Timing or Formulas, and not behind them.
const ROOM_FOR_TWO: f32 = 1240.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pane {
    /// The asset, tool or file in front.
    Middle,
    Panel(Panel),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Workspace {
    Form,
    Ability,
    Calculation,
    EffectGraph,
    Fight,
    Balance,
    Project,
}

impl Workspace {
    pub fn of(documents: &Documents) -> Self {
        match documents.front() {
            Some(Tab::Asset(id)) => match (id.kind, documents.face(id)) {
                (Kind::Scenario, _) => Self::Fight,
                (Kind::Ability, Face::Graph) => Self::Ability,
                (Kind::Calculation, Face::Graph) => Self::Calculation,
                (_, Face::Graph) => Self::EffectGraph,
                _ => Self::Form,
            },
            Some(Tab::Playtest(_)) => Self::Fight,
            Some(Tab::Tool(Tool::Balance)) => Self::Balance,
            Some(Tab::Tool(Tool::Table | Tool::Relationships | Tool::ToDo)) => Self::Project,
            _ => Self::Form,
        }
    }

    /// Where the middle needs the width, the sidebar is a drawer.
    pub fn docks_sidebar(self) -> bool {
        matches!(self, Self::Form | Self::Fight)
    }

    fn beside(self) -> &'static [Panel] {
        use Panel::*;
        match self {
            Self::Form => &[],
            Self::Ability | Self::Calculation | Self::EffectGraph => &[Details, Setup, State, Why],
            Self::Fight => &[Details, State, Why],
            Self::Balance => &[Varies, State, Why],
            Self::Project => &[Details, Tests, Problems],
        }
    }

    fn below(self) -> &'static [Panel] {
        use Panel::*;
        match self {
            Self::Form | Self::Ability | Self::Calculation => &[Preview, Stage, Log, Tests, Problems],
            Self::EffectGraph | Self::Fight => &[Preview, Log, Tests, Problems],
            Self::Balance => &[Preview, Stage, Log],
            Self::Project => &[],
        }
    }

    /// The other way of reading a graph.
    fn reading(self) -> Option<Panel> {
        match self {
            Self::Ability => Some(Panel::Timing),
            Self::Calculation => Some(Panel::Formulas),
            _ => None,
        }
    }

    /// Any other panel is there only from when it is asked for until it is closed.
    pub fn always_has(self, panel: Panel) -> bool {
        self.beside().contains(&panel) || self.below().contains(&panel) || self.reading() == Some(panel)
    }

    /// Its default docking, in `room` of a `window`.
    pub fn dock(self, room: Vec2, window: Vec2) -> DockState<Pane> {
        let panes = |panels: &[Panel]| panels.iter().copied().map(Pane::Panel).collect::<Vec<_>>();
        let (beside, mut below) = (panes(self.beside()), panes(self.below()));
        let (left, root) = (left_of_side(room.x), NodeIndex::root());
        let mut state = DockState::new(vec![Pane::Middle]);
        let tree = state.main_surface_mut();
        match self {
            Self::Form => _ = tree.split_below(root, 0.58, below),
            Self::Project => _ = tree.split_right(root, left, beside),
            Self::Fight | Self::Balance => {
                let [main, _] = tree.split_right(root, left, beside);
                tree.split_below(main, if self == Self::Fight { 0.5 } else { 0.64 }, below);
            }
            Self::Ability | Self::Calculation | Self::EffectGraph => {
                // As if the sidebar were folded, so that docking it does not squeeze the preview.
                let height_for = |width: f32| CANVAS_SHARE * window.x * window.y / width;
                let height = height_for(left_of_side(window.x) * window.x);
                let is_side_tall = room.y - height >= LOWEST_PREVIEW;
                let has_room = is_side_tall && left * room.x >= ROOM_FOR_TWO;
                let reading = panes(self.reading().as_slice());
                if !has_room {
                    below.splice(..0, reading.iter().copied());
                }
                if is_side_tall {
                    let [main, _] = tree.split_right(root, left, beside);
                    let [_, low] = tree.split_below(main, height / room.y, below);
                    if has_room && !reading.is_empty() {
                        tree.split_left(low, 0.5, reading);
                    }
                } else {
                    let [_, low] = tree.split_below(root, (height_for(window.x) / room.y).min(0.8), below);
                    tree.split_right(low, 0.66, beside);
                }
            }
        }
        state
    }
}

/// The share of a `width` that a side panel leaves.
pub fn left_of_side(width: f32) -> f32 {
    (1.0 - (0.19 * width).clamp(310.0, 350.0) / width).max(0.5)
}
