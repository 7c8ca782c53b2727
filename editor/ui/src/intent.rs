//! What views may read, and what they may ask for.

use std::cell::RefCell;
use std::path::PathBuf;

use gasworks_analysis::balance::{Knob, Variation};
use gasworks_analysis::preview::{Cast, Choices, Inspection, Outcome, Preview, Setup, Suite};
use gasworks_analysis::report::why::Question;
use gasworks_analysis::report::{Log, Recording};
use gasworks_core::authoring::*;
use gasworks_exchange::import::Imported;
use gasworks_project::rename::Renaming;
use gasworks_project::{Document, Folder, Part, Problem, Project, Side, recovery::Orphan};

use super::Command;
use super::dialogs::{ExportOptions, TagDialog};
use super::dock::Tab;
use super::lab::Lab;
use super::plan::{Page, Plan};
use super::playback::{Control, Playback};
use super::theme::Palette;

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
    /// Stops the lab's work, or starts it again.
    ToggleWork,
    Control(Control),
    Usages(Referent),
    /// Asks first, showing what would change. `to` fills in the new name.
    Rename {
        what: Referent,
        to: Option<Name>,
    },
    /// Does not ask, unless it is refused.
    RenameNow(Renaming),
    AskAboutTags(TagDialog),
    /// Adds an expectation to what is previewed, which becomes a scenario if it is none.
    Expect(Expectation),
    /// Joins the gesture in progress if that has the same label.
    Edit {
        label: String,
        change: Change,
    },
    Setup(Box<Setup>),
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
    /// Reads it, and shows the report.
    Import(PathBuf),
    TakeImport(Box<Imported>),
    Export(PathBuf, ExportOptions),
    SaveReport(PathBuf, gasworks_exchange::Replace),
    Notice(String),
    /// Opens a file that does not read, as text.
    Mend(PathBuf),
    /// A side for each field that both have changed, or one for the whole.
    Resolve(Part, Vec<Side>),
    Recover(Orphan),
}

/// A way of leaving the open project.
#[derive(Clone, Debug)]
pub enum Departure {
    Quit,
    Open(PathBuf),
    Starter,
    New { folder: PathBuf, is_empty: bool },
}

/// A field to scroll to and light up.
#[derive(Clone, Debug)]
pub struct Reveal {
    pub asset: AssetId,
    pub path: FieldPath,
    /// Frames for which it still asks to be scrolled to, while what holds it opens.
    pub frames: u8,
    /// When its light goes out, by egui's clock.
    pub until: f64,
}

pub struct View<'a> {
    pub palette: &'static Palette,
    pub document: &'a Document,
    pub project: &'a Project,
    pub problems: &'a [Problem],
    pub crashes: &'a [(super::crashes::Job, gasworks_project::crash::Crash)],
    /// The asset whose tab was last in front.
    pub active: Option<&'a AssetId>,
    /// The asset, tool or file that is in front now.
    pub front: Option<Tab>,
    /// What Rename, Delete and their kin act on.
    pub selected: Option<Referent>,
    pub preview: Option<&'a Preview>,
    /// The latest preview of the same subject that ran, for while an edit has broken it.
    pub last_working: Option<&'a Preview>,
    pub cast: &'a Cast,
    pub choices: &'a Choices,
    pub playback: &'a Playback,
    /// The state at the playhead.
    pub inspection: Option<&'a Inspection>,
    pub log: Option<&'a Log>,
    pub suite: &'a Suite,
    pub lab: &'a Lab,
    pub reveal: Option<&'a Reveal>,
    /// What the Usages tab is about.
    pub usages: Option<&'a Referent>,
    /// Whether there is a tab to go back to, and one to go forward to.
    pub can_retrace: [bool; 2],
    pub recent: &'a [PathBuf],
    pub intents: RefCell<Vec<Intent>>,
}

impl<'a> View<'a> {
    pub fn ask(&self, intent: Intent) {
        self.intents.borrow_mut().push(intent);
    }

    pub fn run(&self, command: Command) {
        self.ask(Intent::Command(command));
    }

    pub fn edit(&self, label: String, change: impl FnOnce(&mut Project) + 'static) {
        self.ask(Intent::Edit { label, change: Box::new(change) });
    }

    pub fn control(&self, control: Control) {
        self.ask(Intent::Control(control));
    }

    pub fn ask_about(&self, recording: &Recording, event: EventId) {
        let key = recording.key(event);
        self.control(Control::Ask(Question::Event(key.clone()), Some(key.time.seconds())));
    }

    /// As it is in the project, which may be ahead of the preview.
    pub fn previewed_scenario(&self) -> Option<(&'a Name, &'a Scenario)> {
        let subject = &self.preview?.subject;
        Some((&subject.name, Scenario::of(self.project.bundle.assets.get(subject)?)?))
    }

    pub fn outcome(&self) -> Option<&'a Outcome> {
        self.preview?.outcome.as_ref().ok()
    }

    /// With the latest choices, which the preview itself may not have caught up with.
    pub fn setup(&self) -> Option<Setup> {
        let mut setup = Setup { cast: self.cast.clone(), ..self.preview?.setup.clone()? };
        self.choices.apply_to(&mut setup);
        Some(setup)
    }

    pub fn selected_asset(&self) -> Option<&AssetId> {
        if let Some(Referent::Asset(id)) = &self.selected { Some(id) } else { None }
    }

    /// A bundle is one file, and has none.
    pub fn has_folders(&self) -> bool {
        self.document.disk().is_none_or(|disk| !disk.is_bundle)
    }
}
