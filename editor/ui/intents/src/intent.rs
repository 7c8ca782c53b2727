//! What a view may ask for. The app carries it out once the frame is drawn.

use std::path::PathBuf;

use gasworks_analysis::actor::ActorSetup;
use gasworks_analysis::balance::{Knob, Variation};
use gasworks_analysis::preview::Setup;
use gasworks_core::authoring::*;
use gasworks_exchange::Replace;
use gasworks_exchange::import::Imported;
use gasworks_project::disk::recovery::Orphan;
use gasworks_project::edit::sheet_links::Link;
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::{ExportFormat, Folder, Part, Project, Side};

use crate::Command;
use crate::plan::{Page, Plan};
use crate::playback::Control;

pub type Change = Box<dyn FnOnce(&mut Project)>;

pub enum Intent {
    Command(Command),
    /// A command about this asset, instead of the one that is open.
    CommandOn(Command, AssetId),
    NewIn(Kind, Folder),
    /// Opens an asset in a tab that the next one looked at replaces, unless it is edited first.
    Look(AssetId),
    Open(AssetId),
    Reveal(AssetId, FieldPath),
    /// Reveals a field that a run led to, and keeps that run in the preview.
    Trace(AssetId, FieldPath),
    /// Pins a scenario, and shows its timeline.
    Watch(AssetId),
    /// The same, for one fight out of a batch or a sweep.
    WatchFight(Variation),
    Plan(Box<Plan>),
    /// Sweeps a number, or solves for it.
    Study(Page, Knob),
    /// Opens a scenario's saved sweep, search or matchup on that page.
    OpenQuestion {
        scenario: Name,
        page: Page,
        name: Name,
    },
    /// Stops the lab's work, or starts it again.
    ToggleWork,
    Control(Control),
    Usages(Referent),
    /// Takes Relationships back to the whole project.
    AllRelationships,
    /// Asks first, showing what would change. `to` fills in the new name.
    Rename {
        what: Referent,
        to: Option<Name>,
    },
    /// Does not ask, unless it is refused.
    RenameNow(Renaming),
    /// Asks first, and says what uses them.
    Delete(Vec<AssetId>),
    AskAboutTags(TagRequest),
    /// Adds an expectation to what is previewed, which becomes a scenario if it is none.
    Expect(Expectation),
    /// Sets a scenario's failed `is` expectations to the values that they have now.
    Accept(AssetId),
    /// Joins the gesture in progress if that has the same label.
    Edit {
        label: String,
        change: Change,
    },
    Setup(Box<Setup>),
    ActorSetup(ActorSetup),
    Leave(Departure),
    /// Goes on with a departure once the question of unsaved work is answered.
    LeaveNow(Departure),
    Save {
        is_forced: bool,
        then: Option<Departure>,
    },
    SaveAs {
        folder: PathBuf,
        then: Option<Departure>,
    },
    OpenPlaytest(PathBuf),
    /// Reads it, and shows the report.
    Import(PathBuf),
    TakeImport(Box<Imported>),
    /// Opens the import of a linked sheet's file, at that sheet.
    ShowSheet(Link),
    /// Takes in the linked sheets, even over what was edited here in this asset.
    TakeSheet(AssetId),
    /// Opens the Export dialog at this format.
    ExportAs(ExportFormat),
    Export(PathBuf, ExportOptions),
    SaveReport(PathBuf, Replace),
    SaveBalanceReport(PathBuf, Replace),
    CancelBalanceReport,
    Notice(String),
    /// Opens a file that does not read, as text.
    Mend(PathBuf),
    /// A side for each field that both have changed, or one for the whole.
    Resolve(Part, Vec<Side>),
    Recover(Box<Orphan>),
}

/// A way of leaving the open project.
#[derive(Clone, Debug)]
pub enum Departure {
    Quit,
    Open(PathBuf),
    Starter,
    Example(gasworks_project::Example),
    New { folder: PathBuf, start: gasworks_project::StartWith },
}

/// A change to the tags that a dialog has to complete.
pub enum TagRequest {
    /// With the start of its name.
    Add(String),
    MoveUnder(Tag),
    Merge(Tag),
    Delete(Vec<Tag>),
}

impl TagRequest {
    pub fn add_under(parent: Option<&Tag>) -> Self {
        Self::Add(parent.map(|parent| format!("{parent}.")).unwrap_or_default())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ExportOptions {
    pub format: ExportFormat,
    pub with_scenarios: bool,
    pub joins_list: bool,
    pub replace: Replace,
}
