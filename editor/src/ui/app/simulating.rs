//! Keeps the preview and the problems up to date, on other threads.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use gasworks_core::authoring::{AssetId, Kind};

use crate::preview::{Cast, Choices, Preview, Request, Setup, Worker, preview};
use crate::project::{Document, Problem, Project, problems};

pub struct Simulating {
    previews: Worker<Request, Arc<Preview>>,
    checks: Worker<Arc<Project>, Vec<Problem>>,
    /// The project as last seen, and as last simulated with its ghost. Moving nodes changes only the first.
    seen: Arc<Project>,
    simulated: (Arc<Project>, Option<Arc<Project>>),
    /// What was last in front and can be previewed. It stays while other assets are edited.
    subject: Option<AssetId>,
    last_working: Option<Arc<Preview>>,
    pub cast: Cast,
    choices: HashMap<AssetId, Choices>,
    /// How long a frame waits for an answer, which usually saves drawing a stale one first.
    pub patience: Duration,
}

impl Simulating {
    pub fn new(ctx: &egui::Context) -> Self {
        let repaint = |ctx: egui::Context| move || ctx.request_repaint();
        Self {
            previews: Worker::new(|request| Arc::new(preview(request)), repaint(ctx.clone())),
            checks: Worker::new(|project| problems(project), repaint(ctx.clone())),
            seen: Arc::default(),
            simulated: Default::default(),
            subject: None,
            last_working: None,
            cast: Cast::default(),
            choices: HashMap::new(),
            patience: Duration::from_millis(3),
        }
    }

    /// Forgets what belonged to another project.
    pub fn reset(&mut self) {
        (self.subject, self.last_working, self.cast, self.choices) = Default::default();
    }

    pub fn catch_up(&mut self, document: &Document, active: Option<&AssetId>) {
        let project = document.project();
        let in_front = active
            .filter(|id| matches!(id.kind, Kind::Effect | Kind::Ability | Kind::Calculation | Kind::Scenario))
            .cloned();
        self.subject = in_front.or(self.subject.take()).filter(|id| project.contains(id));
        for actor in [&mut self.cast.source, &mut self.cast.target] {
            actor.take_if(|actor| !project.contains(&AssetId::new(Kind::Actor, actor.0.clone())));
        }
        self.checks.ask(project.clone(), Arc::ptr_eq);
        if !Arc::ptr_eq(&std::mem::replace(&mut self.seen, project.clone()), project)
            && !project.runs_like(&self.simulated.0)
        {
            self.simulated = (project.clone(), document.before_last_edit().cloned());
        }
        if let Some(subject) = self.subject.clone() {
            let ((project, before), choices) = (self.simulated.clone(), self.choices().cloned().unwrap_or_default());
            self.previews.ask(Request { project, before, subject, cast: self.cast.clone(), choices }, Request::eq);
        }
        self.previews.collect(self.patience);
        self.checks.collect(self.patience);
        if let Some(working) = self.preview().filter(|preview| preview.outcome.is_ok()) {
            self.last_working = Some(working.clone());
        }
    }

    pub fn problems(&self) -> &[Problem] {
        self.checks.answer().map_or(&[], Vec::as_slice)
    }

    /// For a moment after the subject changes, this is still the one before.
    pub fn preview(&self) -> Option<&Arc<Preview>> {
        self.previews.answer().filter(|_| self.subject.is_some())
    }

    pub fn last_working(&self) -> Option<&Preview> {
        self.last_working.as_deref().filter(|preview| Some(&preview.subject) == self.subject.as_ref())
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

    pub fn forget_choices(&mut self) {
        self.choices.retain(|id, _| Some(id) != self.subject.as_ref());
    }
}
