//! Keeps the preview, the problems and all that follows from them up to date, on other threads.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use gasworks_analysis::actor::{ActorPreview, ActorRequest, ActorSetup, preview_actor};
use gasworks_analysis::playtest::PlaytestFile;
use gasworks_analysis::preview::*;
use gasworks_analysis::report::{Filter, Log, Recording, USUAL_LATENCY, log};
use gasworks_core::authoring::{AssetId, Formula, Kind, Name, Referent, Rewriter, Time, Walk};
use gasworks_project::crash::Crash;
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::{Checker, Document, Problem, Project};
use intents::Job;
use intents::playback::{Control, Playback};

use super::steering::Steering;

/// A run that takes longer than so many milliseconds is not waited for.
const PREVIEW_PATIENCE: u64 = 3;

/// A project, with its scenarios' results.
type Tested = (Arc<Project>, Arc<Vec<Checked>>);

pub struct Simulating {
    previews: Worker<Request, Arc<Preview>>,
    actors: Worker<ActorRequest, ActorPreview>,
    checks: Worker<Arc<Project>, Vec<Problem>>,
    inspections: Worker<Inquiry, Inspection>,
    logs: Worker<(Arc<Recording>, Filter), Log>,
    suites: Worker<Arc<Project>, Tested>,
    /// The project as last seen, and as last simulated with its ghost. Moving nodes changes only the first.
    seen: Arc<Project>,
    simulated: (Arc<Project>, Option<Arc<Project>>),
    /// What was last in front and can be previewed. It stays while other assets are edited.
    subject: Option<AssetId>,
    /// Those that have a tab. Each can be the subject, as a scenario can.
    playtests: HashMap<AssetId, Arc<PlaytestFile>>,
    last_working: Option<Arc<Preview>>,
    pub cast: Cast,
    pub actor_setup: ActorSetup,
    choices: HashMap<AssetId, Choices>,
    /// The formulas that were plotted for each earlier subject.
    pub plots: HashMap<AssetId, Vec<String>>,
    pub playback: Playback,
    pub steering: Steering,
    /// Large runs that have been played through. Freeing one here would drop a frame.
    played_runs: Vec<Arc<Recording>>,
    pub suite: Suite,
    /// Tests wait for every answer. The window waits a little for the preview, which usually saves drawing a stale one.
    pub is_patient: bool,
}

impl Simulating {
    pub fn new(ctx: &egui::Context) -> Self {
        let repaint = || {
            let ctx = ctx.clone();
            move || ctx.request_repaint()
        };
        let (seen, simulated, subject, last_working, cast, choices, plots, playback, suite, is_patient) =
            Default::default();
        Self {
            previews: Worker::with_cache(Previewer::default(), Previewer::preview, repaint()),
            actors: Worker::new(preview_actor, repaint()),
            checks: Worker::with_cache(Checker::default(), Checker::check, repaint()),
            inspections: Worker::with_cache(Inspector::default(), Inspector::inspect, repaint()),
            logs: Worker::new(
                |(recording, filter)| Log { recording: recording.clone(), events: log(recording, filter) },
                repaint(),
            ),
            suites: Worker::with_cache(
                SuiteRunner::default(),
                |runner, project| (project.clone(), runner.run(project).into()),
                repaint(),
            ),
            seen,
            simulated,
            subject,
            playtests: HashMap::new(),
            last_working,
            cast,
            actor_setup: ActorSetup::default(),
            choices,
            plots,
            playback,
            steering: Steering::default(),
            played_runs: Vec::new(),
            suite,
            is_patient,
        }
    }

    /// Forgets what belonged to another project.
    pub fn reset(&mut self) {
        (self.subject, self.last_working, self.cast, self.choices, self.plots, self.playback) = Default::default();
        (self.seen, self.simulated, self.suite, self.actor_setup) = Default::default();
        self.previews.forget();
        self.actors.forget();
        self.checks.forget();
        self.suites.forget();
    }

    /// Stops previewing an asset whose tab was closed, unless it is pinned or being played.
    pub fn release(&mut self, closed: &AssetId) {
        if self.subject.as_ref() == Some(closed) && self.playback.pinned.is_none() && self.playback.live.is_none() {
            self.turn_to(None);
        }
    }

    /// It takes the place of one of the same name, and of whatever holds the preview.
    pub fn add_playtest(&mut self, file: PlaytestFile) {
        self.turn_to(None);
        self.playback.pinned = None;
        self.playtests.insert(file.id.clone(), file.into());
    }

    pub fn keep_playtests(&mut self, stays: impl Fn(&AssetId) -> bool) {
        self.playtests.retain(|id, _| stays(id));
    }

    pub fn subject(&self) -> Option<&AssetId> {
        self.subject.as_ref()
    }

    pub fn crashes(&self) -> [(Job, Option<&Crash>); 6] {
        [
            (Job::Preview, self.previews.crash()),
            (Job::ActorPreview, self.actors.crash()),
            (Job::State, self.inspections.crash()),
            (Job::Log, self.logs.crash()),
            (Job::Checks, self.checks.crash()),
            (Job::Tests, self.suites.crash()),
        ]
    }

    pub fn patience(&self, milliseconds: u64) -> Duration {
        Duration::from_millis(if self.is_patient { 60_000 } else { milliseconds })
    }

    /// The scenarios are not run while a number `is_being_dragged`, which leaves the cores to the preview.
    pub fn catch_up(&mut self, document: &Document, active: Option<&AssetId>, is_being_dragged: bool) {
        let project = document.project();
        self.follow(project, active);
        self.start_preview(document);
        self.previews.collect(self.patience(if self.playback.live.is_some() { 0 } else { PREVIEW_PATIENCE }));
        self.free_played_runs();
        self.follow_actor(active);
        if let Some(working) = self.preview().filter(|preview| preview.outcome.is_ok()) {
            self.last_working = Some(working.clone());
        }
        self.last_working.take_if(|preview| Some(&preview.subject) != self.subject.as_ref());
        let shown = self.outcome().or_else(|| self.last_working()?.outcome.as_ref().ok());
        self.playback.start = shown.map_or(0.0, |outcome| outcome.timeline.start);
        if let Some(recording) = self.outcome().map(|outcome| outcome.recording.clone()) {
            let time = Time::from_seconds(self.playback.time(recording.end().seconds()));
            if self.outcome().is_some_and(|outcome| outcome.is_lean) {
                self.logs.forget();
            } else {
                self.logs.ask((recording.clone(), self.playback.log.clone()), |one, other| {
                    Arc::ptr_eq(&one.0, &other.0) && one.1 == other.1
                });
            }
            self.inspections
                .ask(Inquiry { recording, time, question: self.playback.questions.last().cloned() }, Inquiry::eq);
        } else {
            self.logs.forget();
            self.inspections.forget();
        }
        self.checks.ask(project.clone(), Arc::ptr_eq);
        if !is_being_dragged {
            self.suites.ask(self.simulated.0.clone(), Arc::ptr_eq);
        }
        self.inspections.collect(self.patience(0));
        self.logs.collect(self.patience(0));
        self.checks.collect(self.patience(0));
        self.suites.collect(self.patience(0));
        if self.suites.crash().is_some() {
            self.suite.results = Arc::default();
        }
        if let Some((project, results)) = self.suites.answer()
            && !Arc::ptr_eq(results, &self.suite.results)
        {
            self.suite.have_passed.extend(
                results.iter().filter(|checked| checked.failures.is_empty()).map(|checked| checked.scenario.clone()),
            );
            (self.suite.project, self.suite.results) = (project.clone(), results.clone());
        }
    }

    /// Lets `seconds` of a played fight pass. Its time waits for a run that is late, or that an edit has broken.
    pub fn advance_live(&mut self, seconds: f64) {
        let took = self.outcome().and_then(|outcome| outcome.played.as_ref()).map_or(0.0, |played| played.took);
        self.previews.collect(self.patience(if took * 1000.0 < PREVIEW_PATIENCE as f64 {
            PREVIEW_PATIENCE
        } else {
            0
        }));
        let (preview, playback) = (self.previews.answer(), &mut self.playback);
        let (Some(live), Some(Ok(outcome))) = (&mut playback.live, preview.map(|preview| &preview.outcome)) else {
            return;
        };
        if !outcome.scenario.actors.find(&live.actor).is_some_and(can_be_played) {
            return playback.control(Control::StopPlaying);
        }
        let Some(played) = outcome.played.as_ref().filter(|played| played.is_for(live)) else { return };
        if playback.is_playing {
            // To a window that waits for every run, none takes any time.
            live.advance(
                seconds * playback.speed,
                if self.is_patient { 0.0 } else { played.took },
                playback.speed,
                played,
            );
            (playback.time, playback.is_playing) = (Some(live.now), live.finish(played).is_none());
        }
        // After an edit, the fight may be over sooner.
        playback.time = Some(playback.time(played.end));
        if playback.is_playing {
            playback.keep_in_sight(outcome.timeline.end);
        }
    }

    fn free_played_runs(&mut self) {
        let latest = self.outcome().filter(|outcome| outcome.is_lean).map(|outcome| outcome.recording.clone());
        if let Some(latest) = latest.filter(|latest| !self.played_runs.iter().any(|run| Arc::ptr_eq(run, latest))) {
            self.played_runs.push(latest);
        }
        let unused: Vec<_> = self.played_runs.extract_if(.., |run| Arc::strong_count(run) == 1).collect();
        if !unused.is_empty() {
            std::thread::spawn(move || drop(unused));
        }
    }

    /// Has the worker run the preview, unless it has been asked the same already.
    pub fn start_preview(&mut self, document: &Document) {
        let project = document.project();
        if !Arc::ptr_eq(&std::mem::replace(&mut self.seen, project.clone()), project)
            && !project.runs_like(&self.simulated.0)
        {
            // The variation would hide an edit to the number that it turns.
            let is_edited = |id: &AssetId| project.bundle.assets.get(id) != self.simulated.0.bundle.assets.get(id);
            self.playback
                .variation
                .take_if(|variation| variation.turned_assets().any(is_edited) || !variation.fits(&project.bundle));
            self.simulated = (project.clone(), document.before_last_edit().cloned());
            self.choices.retain(|id, _| project.contains(id));
            self.plots.retain(|id, _| project.contains(id));
            self.suite.have_passed.retain(|id| project.contains(id));
        }
        if let Some(subject) = self.subject.clone() {
            let ((project, before), choices) = (self.simulated.clone(), self.choices().cloned().unwrap_or_default());
            let Playback { plots, live, variation, client, .. } = self.playback.clone();
            let playtest = self.playtests.get(&subject).cloned();
            self.previews.ask(
                Request {
                    project,
                    before,
                    subject,
                    playtest,
                    cast: self.cast.clone(),
                    choices,
                    plots,
                    live,
                    variation,
                    client,
                },
                Request::eq,
            );
        } else {
            self.previews.forget();
        }
    }

    /// An actor in front has the preview, unless something is pinned or being played there.
    fn follow_actor(&mut self, active: Option<&AssetId>) {
        let is_free = self.playback.pinned.is_none() && self.playback.live.is_none();
        let project = self.simulated.0.clone();
        let Some(id) = active.filter(|id| is_free && id.kind == Kind::Actor && project.contains(id)) else {
            return self.actors.forget();
        };
        let request = ActorRequest { project, actor: id.name.clone().into(), setup: self.actor_setup.clone() };
        self.actors.ask(request, ActorRequest::eq);
        self.actors.collect(self.patience(3));
    }

    /// For a moment after another actor comes to the front, this is still the one before.
    pub fn actor_preview(&self) -> Option<&ActorPreview> {
        self.actors.answer()
    }

    fn follow(&mut self, project: &Project, active: Option<&AssetId>) {
        let playback = &mut self.playback;
        let exists = |id: &AssetId| project.contains(id) || self.playtests.contains_key(id);
        playback.pinned.take_if(|pinned| !exists(pinned));
        let in_front =
            active.filter(|id| matches!(id.kind, Kind::Effect | Kind::Ability | Kind::Calculation | Kind::Scenario));
        let held = self.subject.as_ref().filter(|_| playback.live.is_some());
        let subject =
            held.or(playback.pinned.as_ref()).or(in_front).or(self.subject.as_ref()).filter(|id| exists(id)).cloned();
        if subject != self.subject {
            self.turn_to(subject);
        }
        self.playback
            .variation
            .take_if(|variation| self.subject != Some(AssetId::new(Kind::Scenario, variation.scenario.clone())));
        for actor in [&mut self.cast.source, &mut self.cast.target, &mut self.actor_setup.opponent] {
            actor.take_if(|actor| !project.contains(&AssetId::new(Kind::Actor, actor.0.clone())));
        }
    }

    fn turn_to(&mut self, subject: Option<AssetId>) {
        let plots = std::mem::take(&mut self.playback.plots);
        if let Some(old) = self.subject.take()
            && !plots.is_empty()
        {
            self.plots.insert(old, plots);
        }
        self.playback.start_over();
        self.playback.plots = subject.as_ref().and_then(|subject| self.plots.remove(subject)).unwrap_or_default();
        self.subject = subject;
    }

    /// Those of the subject too.
    pub fn chosen_plots(&self) -> HashMap<AssetId, Vec<String>> {
        let mut plots = self.plots.clone();
        if let Some(subject) = &self.subject
            && !self.playback.plots.is_empty()
        {
            plots.insert(subject.clone(), self.playback.plots.clone());
        }
        plots
    }

    /// The project as it was when something that a run depends on last changed.
    pub fn project(&self) -> &Arc<Project> {
        &self.simulated.0
    }

    pub fn scenario(&self) -> Option<&Name> {
        let subject = self.subject.as_ref()?;
        (subject.kind == Kind::Scenario && !self.playtests.contains_key(subject)).then_some(&subject.name)
    }

    pub fn problems(&self) -> &[Problem] {
        self.checks.answer().map_or(&[], Vec::as_slice)
    }

    /// For a moment after the subject changes, this is still the one before.
    pub fn preview(&self) -> Option<&Arc<Preview>> {
        self.previews.answer().filter(|_| self.subject.is_some())
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.preview()?.outcome.as_ref().ok()
    }

    pub fn inspection(&self) -> Option<&Inspection> {
        self.outcome().and(self.inspections.answer())
    }

    pub fn log(&self) -> Option<&Log> {
        self.outcome().and(self.logs.answer())
    }

    pub fn last_working(&self) -> Option<&Preview> {
        self.last_working.as_deref()
    }

    pub fn choices(&self) -> Option<&Choices> {
        self.choices.get(self.subject.as_ref()?)
    }

    /// Keeps the controls that `edit` changes as chosen, and goes on suggesting the rest.
    pub fn set_up(&mut self, edit: impl FnOnce(&mut Setup)) {
        let Some((subject, mut shown)) =
            self.preview().and_then(|preview| Some((preview.subject.clone(), preview.setup.clone()?)))
        else {
            return;
        };
        let choices = self.choices.entry(subject).or_default();
        shown.cast = self.cast.clone();
        choices.apply_to(&mut shown);
        let mut edited = shown.clone();
        edit(&mut edited);
        choices.adopt(&shown, &edited);
        self.cast = edited.cast;
    }

    /// Keeps the preview, and what was chosen for it, on the same things under their new names.
    pub fn follow_renaming(&mut self, renaming: &Renaming) {
        let new_name = |name: &Referent| renaming.new_name(name);
        let rewriter = &mut Rewriter::new(&new_name);
        [&mut self.subject, &mut self.playback.pinned].into_iter().flatten().for_each(|id| renaming.follow(id));
        [&mut self.cast.source, &mut self.cast.target].into_iter().for_each(|actor| actor.rewrite(rewriter));
        self.actor_setup.opponent.rewrite(rewriter);
        if let Some(live) = &mut self.playback.live {
            live.follow_renaming(rewriter);
        }
        for (mut id, mut choices) in std::mem::take(&mut self.choices) {
            renaming.follow(&mut id);
            choices.rewrite(rewriter);
            self.choices.insert(id, choices);
        }
        for (mut id, plots) in std::mem::take(&mut self.plots) {
            renaming.follow(&mut id);
            self.plots.insert(id, plots);
        }
        for plot in self.plots.values_mut().flatten().chain(&mut self.playback.plots) {
            let mut formula = Formula::from(plot.as_str());
            formula.rewrite(rewriter);
            *plot = formula.to_string();
        }
    }

    /// Turns on for the first actor that has abilities.
    pub fn toggle_client(&mut self) {
        let Some(outcome) = self.outcome() else { return };
        let (actors, bundle) = (&outcome.scenario.actors, &self.simulated.0.bundle);
        let player =
            actors.iter().find(|(_, actor)| !bundle.whole_actor(actor).abilities.is_empty()).or(actors.first());
        self.playback.client =
            player.filter(|_| outcome.client.is_none()).map(|(name, _)| (name.clone(), USUAL_LATENCY));
    }

    pub fn forget_choices(&mut self) {
        self.choices.retain(|id, _| Some(id) != self.subject.as_ref());
    }

    /// Holds the subject in the preview, so that going to a field does not lose the run that is being looked into.
    pub fn pin(&mut self) {
        self.playback.pinned.clone_from(&self.subject);
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;
    use gasworks_project::problems;

    use super::*;
    use crate::App;

    /// Only here can a worker be given a bug, which shows while the project is called "Bug".
    #[test]
    fn a_panic_in_a_worker_is_told_until_the_next_edit_works() {
        fn unless_cursed(project: &Project) -> &Project {
            assert!(project.bundle.name != "Bug", "it is cursed");
            project
        }
        let mut window = Harness::builder().with_size([1600.0, 1000.0]).build_eframe(|creation| {
            let mut app = App::new(&creation.egui_ctx, None, None).patient();
            app.simulating.checks = Worker::new(|project| problems(unless_cursed(project)), || {});
            app.simulating.previews = Worker::new(
                |request| {
                    unless_cursed(&request.project);
                    Arc::new(preview(request))
                },
                || {},
            );
            app
        });
        for (name, is_told) in [("Bug", true), ("Mended", false)] {
            window.state_mut().document.step("rename", |project| {
                project.bundle.name = name.into();
                project.update("Burn".into(), |burn: &mut gasworks_core::authoring::Effect| {
                    burn.chance = Some(name.len().to_string().as_str().into())
                });
            });
            window.run_steps(3);
            for told in ["The preview stopped on a bug", "Checking the project stopped on a bug"] {
                assert_eq!(window.query_all_by_label_contains(told).next().is_some(), is_told, "{told}");
            }
            assert_eq!(window.state().preview().is_none(), is_told);
        }
    }
}
