//! What a view may read in a frame, and the queue for its intents.

use std::cell::RefCell;
use std::path::PathBuf;

use gasworks_analysis::actor::{ActorPreview, ActorSetup};
use gasworks_analysis::playtest::PlaytestFile;
use gasworks_analysis::preview::{Cast, Choices, Inspection, Outcome, Preview, Setup, Suite, first_player};
use gasworks_analysis::report::why::Question;
use gasworks_analysis::report::{Log, Recording, Topic};
use gasworks_core::authoring::*;
use gasworks_exchange::import::LinkStates;
use gasworks_project::crash::Crash;
use gasworks_project::{Document, Problem, Project};
use widgets::theme::Palette;

use crate::lab::Lab;
use crate::playback::{Control, Playback};
use crate::{Command, Face, Intent, Job, Tab};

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
    pub crashes: &'a [(Job, Crash)],
    /// The asset whose tab was last in front.
    pub active: Option<&'a AssetId>,
    /// The asset, tool or file that is in front now.
    pub front: Option<Tab>,
    /// What Rename, Delete and their kin act on.
    pub selected: Option<Referent>,
    pub preview: Option<&'a Preview>,
    /// The latest preview of the same subject that ran, for while an edit has broken it.
    pub last_working: Option<&'a Preview>,
    /// Of the actor in front. It takes the place of `preview` in the Preview and Setup panels, unless that is pinned.
    pub actor_preview: Option<&'a ActorPreview>,
    pub actor_setup: &'a ActorSetup,
    pub cast: &'a Cast,
    pub choices: &'a Choices,
    pub playback: &'a Playback,
    /// The state at the playhead.
    pub inspection: Option<&'a Inspection>,
    pub log: Option<&'a Log>,
    pub suite: &'a Suite,
    pub lab: &'a Lab,
    pub links: &'a LinkStates,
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

    pub fn ask_about_topic(&self, actor: &Name, topic: Topic, time: Option<f64>) {
        self.control(Control::Ask(Question::About(actor.clone(), topic), time));
    }

    /// As it is in the project, which may be ahead of the preview.
    pub fn previewed_scenario(&self) -> Option<(&'a Name, &'a Scenario)> {
        let subject = &self.preview?.subject;
        Some((&subject.name, Scenario::of(self.project.bundle.assets.get(subject)?)?))
    }

    /// The one that is previewed.
    pub fn playtest(&self) -> Option<&'a PlaytestFile> {
        self.preview?.playtest.as_deref()
    }

    /// Whether a scenario or a playtest is previewed, and not one asset on a stage made for it.
    pub fn previews_a_fight(&self) -> bool {
        self.previewed_scenario().is_some() || self.playtest().is_some()
    }

    pub fn outcome(&self) -> Option<&'a Outcome> {
        self.preview?.outcome.as_ref().ok()
    }

    /// `None` while something else is previewed.
    pub fn outcome_of(&self, id: &AssetId) -> Option<&'a Outcome> {
        self.preview.filter(|preview| preview.subject == *id)?.outcome.as_ref().ok()
    }

    /// With the latest choices, which the preview itself may not have caught up with.
    pub fn setup(&self) -> Option<Setup> {
        let mut setup = Setup { cast: self.cast.clone(), ..self.preview?.setup.clone()? };
        self.choices.apply_to(&mut setup);
        setup.drop_needless_stand_ins(|name| self.project.bundle.get(name));
        Some(setup)
    }

    pub fn selected_asset(&self) -> Option<&AssetId> {
        if let Some(Referent::Asset(id)) = &self.selected { Some(id) } else { None }
    }

    /// A bundle is one file, and has none.
    pub fn has_folders(&self) -> bool {
        self.document.disk().is_none_or(|disk| !disk.is_bundle)
    }

    pub fn is_enabled(&self, command: Command) -> bool {
        match command {
            Command::Undo => self.document.undo_label().is_some(),
            Command::Redo => self.document.redo_label().is_some(),
            Command::NextTab | Command::PreviousTab | Command::CloseTab => self.front.is_some(),
            Command::AcceptResults => self.suite.results.iter().any(|checked| !checked.new_values.is_empty()),
            Command::Turn(face) => matches!(&self.front, Some(Tab::Asset(id)) if Face::of(id.kind).contains(&face)),
            Command::Rename | Command::FindUsages => self.selected.is_some(),
            Command::Delete => matches!(self.selected, Some(Referent::Asset(_) | Referent::Tag(_))),
            Command::Duplicate => self.selected_asset().is_some(),
            Command::Move => self.selected_asset().is_some() && self.has_folders(),
            Command::RunExports => self.has_folders(),
            Command::PasteModifiers => self.selected_asset().is_some_and(|id| id.kind == Kind::Effect),
            Command::CopyModifiers => {
                let bundle = &self.project.bundle;
                let effect = self.selected_asset().and_then(|id| Effect::of(bundle.assets.get(id)?));
                effect.is_some_and(|effect| !bundle.whole_effect(effect).modifiers.is_empty())
            }
            Command::Back => self.can_retrace[0],
            Command::Forward => self.can_retrace[1],
            Command::Reload => self.document.disk().is_some(),
            Command::NextSeed | Command::Network if self.playtest().is_some() => false,
            Command::NextSeed | Command::Pin => self.preview.is_some(),
            Command::Play | Command::Rewind | Command::PreviousEvent | Command::NextEvent | Command::Closer => {
                self.outcome().is_some()
            }
            Command::PlayIt => self.outcome().is_some_and(|outcome| first_player(&outcome.scenario, false).is_some()),
            Command::SaveReport => self.lab.desk.comparison().is_some(),
            Command::SaveBalanceReport => self.lab.report.is_none(),
            Command::Stage | Command::Network => self.outcome().is_some(),
            Command::CountTurns => self.outcome().is_some_and(|outcome| !outcome.turns.is_empty()),
            Command::Bands => self.previewed_scenario().is_some(),
            Command::Wider | Command::WholeRun => self.playback.window.is_some(),
            Command::SaveAsScenario => {
                self.outcome().is_some()
                    && (self.setup().is_some() || self.playback.live.is_some() || self.playback.variation.is_some())
            }
            Command::ResetPreview => self.setup().is_some() && *self.choices != Default::default(),
            _ => true,
        }
    }
}
