//! Watches the project's files, and keeps unsaved work where a crash cannot reach it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use egui::Context;
use notify::{RecursiveMode, Watcher};

use super::App;
use crate::preview::Worker;
use crate::project::recovery::{Orphan, Shelter, Unsaved};
use crate::project::{Disk, Project};
use crate::report::{counted, listed};
use crate::ui::dialogs::Dialog;
use crate::ui::intent::Departure;

/// A pull or a save in another program is many changes, and they are read together.
const SETTLING_SECONDS: f64 = 0.25;
const SHELTER_SECONDS: f64 = 1.0;

/// A path, and how many scans and saves there had been when it was asked for.
type Scan = (PathBuf, u64);

pub struct Guarding {
    watched: Option<(PathBuf, Option<notify::RecommendedWatcher>)>,
    has_changed: Arc<AtomicBool>,
    scan_at: Option<f64>,
    scans: Worker<Scan, (Scan, Option<Disk>)>,
    /// A scan from before the latest save is out of date.
    turn: u64,
    recovery: Option<(PathBuf, Arc<Shelter>)>,
    sheltering: Worker<(Arc<Shelter>, Option<Unsaved>), Result<(), String>>,
    /// The project as it was last sheltered, and whether it had unsaved work.
    sheltered: (Arc<Project>, bool),
    shelter_at: Option<f64>,
}

impl Guarding {
    pub fn new(ctx: &Context) -> Self {
        let repaint = |ctx: Context| move || ctx.request_repaint();
        let (watched, has_changed, scan_at, turn, recovery, sheltered, shelter_at) = Default::default();
        Self {
            scans: Worker::new(|scan| (scan.clone(), Disk::open(&scan.0).ok()), repaint(ctx.clone())),
            sheltering: Worker::new(
                |(shelter, unsaved)| shelter.keep(unsaved.as_ref()).map_err(|error| error.to_string()),
                || {},
            ),
            watched,
            has_changed,
            scan_at,
            turn,
            recovery,
            sheltered,
            shelter_at,
        }
    }

    pub fn note_save(&mut self) {
        self.turn += 1;
    }

    fn watch(&mut self, ctx: &Context, disk: Option<&Disk>) {
        if self.watched.as_ref().map(|(path, _)| path) != disk.map(|disk| &disk.path) {
            self.turn += 1;
            self.watched =
                disk.map(|disk| (disk.path.clone(), watcher(ctx.clone(), disk, self.has_changed.clone()).ok()));
        }
    }
}

fn watcher(ctx: Context, disk: &Disk, has_changed: Arc<AtomicBool>) -> notify::Result<notify::RecommendedWatcher> {
    let root = disk.path.clone();
    // Most of what changes in a checkout is git's own, and hidden.
    let matters = move |path: &PathBuf| {
        path.strip_prefix(&root).is_ok_and(|within| !within.iter().any(|name| name.to_string_lossy().starts_with('.')))
    };
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(&matters)))
        {
            has_changed.store(true, Ordering::Relaxed);
            ctx.request_repaint();
        }
    })?;
    // A file that is replaced is another file, so a bundle is watched through its folder.
    match disk.path.parent().filter(|_| disk.is_bundle) {
        Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive)?,
        None => watcher.watch(&disk.path, RecursiveMode::Recursive)?,
    }
    Ok(watcher)
}

/// Whether it is `delay` since something `is_pending` first.
fn is_due(ctx: &Context, at: &mut Option<f64>, is_pending: bool, delay: f64) -> bool {
    *at = at.or(is_pending.then(|| ctx.time() + delay));
    at.inspect(|at| ctx.request_repaint_after_secs((at - ctx.time()).max(0.0) as f32));
    at.take_if(|at| *at <= ctx.time()).is_some()
}

impl App {
    /// Keeps unsaved work under `folder`, and offers what an earlier run left there.
    #[must_use]
    pub fn recovering_in(mut self, folder: &Path) -> Self {
        match Shelter::new(folder) {
            Ok(shelter) => self.guarding.recovery = Some((folder.to_owned(), shelter.into())),
            Err(error) => {
                self.fail("Unsaved work cannot be kept safe from a crash", &format!("{}: {error}", folder.display()))
            }
        }
        self.offer_recovery(true);
        self
    }

    /// At the start, work on `any_project` is offered, and later only that on the one just opened.
    pub(super) fn offer_recovery(&mut self, any_project: bool) {
        let orphans = self.guarding.recovery.as_ref().map(|(folder, _)| Orphan::all(folder)).unwrap_or_default();
        let own = orphans.iter().find(|orphan| orphan.work.place == self.place());
        if let Some(orphan) = own.or(orphans.first().filter(|_| any_project)) {
            self.dialog = Some(Dialog::Recover(orphan.clone()));
        }
    }

    pub(super) fn recover(&mut self, ctx: &Context, orphan: &Orphan) {
        if orphan.work.place != self.place() {
            self.leave(ctx, orphan.work.place.clone().map_or(Departure::Starter, Departure::Open));
        }
        if orphan.work.place == self.place() {
            self.document.recover(&orphan.work);
            self.dialog = self.document.conflicts().next().map(|_| Dialog::Conflicts);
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
        self.guarding.sheltering.collect(Duration::from_secs(10));
        self.guarding.sheltering.take().unwrap_or(Ok(()))
    }

    fn shelter(&mut self, has_work: bool) {
        let guarding = &mut self.guarding;
        (guarding.sheltered, guarding.shelter_at) =
            ((self.document.project().clone(), self.document.has_unsaved_work()), None);
        if let Some((_, shelter)) = &guarding.recovery {
            guarding.sheltering.ask((shelter.clone(), self.document.unsaved().filter(|_| has_work)), |_, _| false);
        }
    }

    pub(super) fn guard(&mut self, ctx: &Context) {
        let (guarding, has_work) = (&mut self.guarding, self.document.has_unsaved_work());
        guarding.watch(ctx, self.document.disk());
        // Some drives tell nobody of their changes, so coming back to the window looks too.
        let is_back = ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        let has_changed = guarding.has_changed.swap(false, Ordering::Relaxed) || is_back;
        if let Some((path, _)) =
            guarding.watched.as_ref().filter(|_| is_due(ctx, &mut guarding.scan_at, has_changed, SETTLING_SECONDS))
        {
            guarding.turn += 1;
            guarding.scans.ask((path.clone(), guarding.turn), Scan::eq);
        }
        guarding.scans.collect(Duration::ZERO);
        guarding.sheltering.collect(Duration::ZERO);
        let is_stale = (has_work || guarding.sheltered.1)
            && !(Arc::ptr_eq(&guarding.sheltered.0, self.document.project()) && guarding.sheltered.1 == has_work);
        let must_shelter = guarding.recovery.is_some()
            && is_due(ctx, &mut guarding.shelter_at, is_stale, if has_work { SHELTER_SECONDS } else { 0.0 });
        let (scan, failure) = (guarding.scans.take(), guarding.sheltering.take().and_then(Result::err));
        match scan {
            Some(((_, turn), Some(fresh))) if turn == guarding.turn => self.take_in(ctx, fresh),
            Some((_, Some(_))) => guarding.has_changed.store(true, Ordering::Relaxed),
            _ => {}
        }
        if must_shelter && !self.may_close {
            self.shelter(true);
        }
        if let Some(failure) = failure {
            self.notify(ctx, format!("No recovery copy could be written: {failure}"));
        }
    }

    /// Does not wait for the watcher, which a save would outrun.
    pub(super) fn read_again(&mut self, ctx: &Context) {
        self.guarding.note_save();
        if let Some(fresh) = self.place().and_then(|place| Disk::open(&place).ok()) {
            self.take_in(ctx, fresh);
        }
    }

    fn take_in(&mut self, ctx: &Context, fresh: Disk) {
        let (conflicts, active) = (self.document.conflicts().len(), self.dock.active().cloned());
        let (reloaded, project) = (self.document.take_in(fresh), self.document.project().clone());
        self.dock.close_unless(|id| project.contains(id));
        self.dock.follow_files(&project, active.as_ref());
        if self.document.conflicts().len() > conflicts {
            self.dialog.get_or_insert(Dialog::Conflicts);
        }
        if !reloaded.is_empty() {
            let names = if reloaded.len() > 3 {
                counted(reloaded.len(), "asset")
            } else {
                listed(reloaded.iter().map(|id| &id.name), "and")
            };
            self.notify(ctx, format!("Changed on disk: {names}"));
        }
        ctx.request_repaint();
    }
}
