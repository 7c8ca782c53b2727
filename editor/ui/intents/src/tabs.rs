//! What a tab can hold.

use egui_phosphor::regular as icon;
use gasworks_core::authoring::{AssetId, Kind};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::VariantArray)]
pub enum Panel {
    Assets,
    Tags,
    Preview,
    Setup,
    Problems,
    Details,
    State,
    Why,
    Log,
    Tests,
    Balance,
    Stage,
    Timing,
    Formulas,
    Varies,
}

impl Panel {
    pub fn title(self) -> &'static str {
        match self {
            Self::Assets => "Assets",
            Self::Tags => "Tags",
            Self::Preview => "Preview",
            Self::Stage => "Stage",
            Self::Setup => "Setup",
            Self::State => "State",
            Self::Why => "Why",
            Self::Log => "Log",
            Self::Tests => "Tests",
            Self::Balance => "Balance",
            Self::Problems => "Problems",
            Self::Details => "Details",
            Self::Timing => "Timing",
            Self::Formulas => "Formulas",
            Self::Varies => "What varies",
        }
    }
}

/// A tab about the whole project, which opens where the assets do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tool {
    Table,
    Relationships,
    Balance,
    Welcome,
    ToDo,
}

impl Tool {
    pub fn title(self) -> &'static str {
        match self {
            Self::Table => "Tables",
            Self::Relationships => "Relationships",
            Self::Balance => "Balance",
            Self::Welcome => "Welcome",
            Self::ToDo => "To do",
        }
    }

    pub fn icon(self) -> &'static str {
        match self {
            Self::Table => icon::TABLE,
            Self::Relationships => icon::GRAPH,
            Self::Balance => icon::SCALES,
            Self::Welcome => icon::HOUSE,
            Self::ToDo => icon::LIST_CHECKS,
        }
    }
}

/// A way of showing an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Face {
    Form,
    Graph,
    Stage,
    Text,
}

impl Face {
    /// Those that a kind of asset has. It opens with the first.
    pub fn of(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Ability | Kind::Calculation => &[Self::Graph, Self::Form, Self::Text],
            Kind::Effect => &[Self::Form, Self::Graph, Self::Text],
            Kind::Scenario => &[Self::Stage, Self::Form, Self::Text],
            _ => &[Self::Form, Self::Text],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    Panel(Panel),
    Asset(AssetId),
    Tool(Tool),
    /// A game's recording, by the id that its preview has.
    Playtest(AssetId),
    /// One that did not load.
    File(std::path::PathBuf),
}

impl Tab {
    pub fn asset(&self) -> Option<&AssetId> {
        if let Self::Asset(id) = self { Some(id) } else { None }
    }
}
