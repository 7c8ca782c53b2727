//! Keeps a copy of unsaved work where a crash cannot reach it, and offers it at the next start.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::Context;
use gasworks_analysis::preview::Worker;
use gasworks_project::disk::recovery::{Orphan, Shelter, Unsaved};
use gasworks_project::{Project, crash};
use intents::Departure;

use super::App;
use super::debounce::is_due;
use crate::dialogs::{Dialog, Stopped};

const SHELTER_SECONDS: f64 = 1.0;

pub struct Recovery {
    /// The folder of all runs' copies, and this run's place in it.
    shelter: Option<(PathBuf, Arc<Shelter>)>,
    sheltering: Worker<(Arc<Shelter>, Option<Unsaved>), Result<(), String>>,
    /// The project as it was last sheltered, and whether it had unsaved work.
    sheltered: (Arc<Project>, bool),
    shelter_at: Option<f64>,
}

impl Recovery {
    pub fn new() -> Self {
        Self {
            shelter: None,
            sheltering: Worker::new(
                |(shelter, unsaved)| {
                    let kept = crash::catch(|| shelter.keep(unsaved.as_ref())).map_err(|crash| crash.to_string())?;
                    kept.map_err(|error| error.to_string())
                },
                || {},
            ),
            sheltered: Default::default(),
            shelter_at: None,
        }
    }
}

impl App {
    /// Keeps unsaved work under `folder`, and offers what an earlier run left there.
    #[must_use]
    pub fn recovering_in(mut self, folder: &Path) -> Self {
        match Shelter::new(folder) {
            Ok(shelter) => self.recovery.shelter = Some((folder.to_owned(), shelter.into())),
            Err(error) => {
                self.fail("Unsaved work cannot be kept safe from a crash", &format!("{}: {error}", folder.display()))
            }
        }
        self.offer_recovery(true);
        self
    }

    /// At the start, work on `any_project` is offered, and later only that on the one just opened.
    pub(super) fn offer_recovery(&mut self, any_project: bool) {
        let orphans = self.recovery.shelter.as_ref().map(|(folder, _)| Orphan::all(folder)).unwrap_or_default();
        let own = orphans.iter().find(|orphan| orphan.work.is_on(&self.document));
        if let Some(orphan) = own.or(orphans.first().filter(|_| any_project)) {
            self.dialog = Some(Dialog::Recover(orphan.clone()));
        }
    }

    pub(super) fn recover(&mut self, ctx: &Context, orphan: &Orphan) {
        if !orphan.work.is_on(&self.document) {
            let built_in = orphan.work.example.map_or(Departure::Starter, Departure::Example);
            self.leave(ctx, orphan.work.place.clone().map_or(built_in, Departure::Open));
        }
        if orphan.work.is_on(&self.document) {
            self.document.recover(&orphan.work);
            self.dialog = self.document.conflicts().next().map(|_| Dialog::Conflicts(Stopped::Edit));
            let project = self.document.project().clone();
            self.dock.close_unless(|id| project.contains(id));
            // The old copy goes only once there is a new one.
            if self.shelter_now(true).is_ok() {
                orphan.discard();
            }
        }
    }

    /// Without `has_work`, whatever is unsaved has been given up.
    pub(super) fn shelter_now(&mut self, has_work: bool) -> Result<(), String> {
        self.shelter(has_work);
        self.recovery.sheltering.collect(Duration::from_secs(10));
        self.recovery.sheltering.take().unwrap_or(Ok(()))
    }

    fn shelter(&mut self, has_work: bool) {
        let recovery = &mut self.recovery;
        (recovery.sheltered, recovery.shelter_at) =
            ((self.document.project().clone(), self.document.has_unsaved_work()), None);
        if let Some((_, shelter)) = &recovery.shelter {
            recovery.sheltering.ask((shelter.clone(), self.document.unsaved().filter(|_| has_work)), |_, _| false);
        }
    }

    pub(super) fn keep_recovery_copy(&mut self, ctx: &Context) {
        let (recovery, has_work) = (&mut self.recovery, self.document.has_unsaved_work());
        recovery.sheltering.collect(Duration::ZERO);
        let is_stale = (has_work || recovery.sheltered.1)
            && !(Arc::ptr_eq(&recovery.sheltered.0, self.document.project()) && recovery.sheltered.1 == has_work);
        let must_shelter = recovery.shelter.is_some()
            && is_due(ctx, &mut recovery.shelter_at, is_stale, if has_work { SHELTER_SECONDS } else { 0.0 });
        let failure = recovery.sheltering.take().and_then(Result::err);
        if must_shelter && !self.may_close {
            self.shelter(true);
        }
        if let Some(failure) = failure {
            self.notify(ctx, format!("No recovery copy could be written: {failure}"));
        }
    }
}
