//! Watches the project's files, and keeps unsaved work where a crash cannot reach it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::Context;
use gasworks_analysis::preview::Worker;
use gasworks_analysis::report::{counted, listed};
use gasworks_project::crash;
use gasworks_project::merging::merge_settings;
use gasworks_project::recovery::{Orphan, Shelter, Unsaved};
use gasworks_project::{Choices, Disk, FileWatcher, Part, Project, Side, TakenIn};

use super::App;
use super::files::sentence;
use crate::dialogs::{Dialog, Stopped};
use crate::intent::Departure;

/// A pull or a save in another program is many changes, and they are read together.
const SETTLING_SECONDS: f64 = 0.25;
const SHELTER_SECONDS: f64 = 1.0;

/// A path, and how many saves and changes of project there had been when it was asked for.
type Scan = (PathBuf, u64);

pub struct Guarding {
    watcher: Option<FileWatcher>,
    /// The latest scan was overtaken by a save, so another is due.
    is_outdated: bool,
    scan_failure: Option<String>,
    /// What the menu bar says for as long as changes on the disk may be missed.
    warning: Option<String>,
    scan_at: Option<f64>,
    scans: Worker<Scan, (Scan, Result<Disk, String>)>,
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
        let (watcher, is_outdated, scan_failure, warning, scan_at, turn, recovery, sheltered, shelter_at) =
            Default::default();
        Self {
            scans: Worker::new(
                |scan| {
                    let fresh = crash::catch(|| Disk::open(&scan.0).map_err(|error| sentence(&error)));
                    (scan.clone(), fresh.unwrap_or_else(|crash| Err(sentence(&crash))))
                },
                repaint(ctx.clone()),
            ),
            sheltering: Worker::new(
                |(shelter, unsaved)| {
                    let kept = crash::catch(|| shelter.keep(unsaved.as_ref())).map_err(|crash| crash.to_string())?;
                    kept.map_err(|error| error.to_string())
                },
                || {},
            ),
            watcher,
            is_outdated,
            scan_failure,
            warning,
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
        match (&self.watcher, disk) {
            (None, None) => return,
            (Some(watcher), Some(disk)) if watcher.covers(disk) => return,
            _ => {}
        }
        let ctx = ctx.clone();
        self.watcher = disk.map(|disk| FileWatcher::new(disk, move || ctx.request_repaint()));
        self.scan_failure = None;
        self.turn += 1;
    }
}

fn few_names<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> String {
    if names.len() > 3 { counted(names.len(), "asset") } else { listed(names, "and") }
}

pub(super) fn merge_notice(merged: &[Part]) -> String {
    format!("Merged with changes on disk: {}", few_names(merged.iter().map(Part::name)))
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

    /// `None` until the project has a place on disk.
    pub fn file_watcher(&self) -> Option<&FileWatcher> {
        self.guarding.watcher.as_ref()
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
        let has_changed = guarding.watcher.as_ref().is_some_and(FileWatcher::take_change)
            | std::mem::take(&mut guarding.is_outdated)
            | is_back;
        if let Some(disk) = self.document.disk()
            && is_due(ctx, &mut guarding.scan_at, has_changed, SETTLING_SECONDS)
        {
            guarding.scans.ask((disk.path.clone(), guarding.turn), |_, _| false);
        }
        guarding.scans.collect(Duration::ZERO);
        guarding.sheltering.collect(Duration::ZERO);
        let is_stale = (has_work || guarding.sheltered.1)
            && !(Arc::ptr_eq(&guarding.sheltered.0, self.document.project()) && guarding.sheltered.1 == has_work);
        let must_shelter = guarding.recovery.is_some()
            && is_due(ctx, &mut guarding.shelter_at, is_stale, if has_work { SHELTER_SECONDS } else { 0.0 });
        let (scan, failure) = (guarding.scans.take(), guarding.sheltering.take().and_then(Result::err));
        match scan {
            Some(((_, turn), _)) if turn != guarding.turn => {
                guarding.is_outdated = true;
                ctx.request_repaint();
            }
            Some((_, Ok(fresh))) => _ = self.take_in(ctx, fresh),
            Some((_, Err(reason))) => guarding.scan_failure = Some(reason),
            None => {}
        }
        self.warn_while_unwatched(ctx);
        if must_shelter && !self.may_close {
            self.shelter(true);
        }
        if let Some(failure) = failure {
            self.notify(ctx, format!("No recovery copy could be written: {failure}"));
        }
    }

    /// The warning gives way to other notices, and comes back after them.
    fn warn_while_unwatched(&mut self, ctx: &Context) {
        let stopped_by = self.file_watcher().and_then(FileWatcher::stopped_by);
        let warning = match (&self.guarding.scan_failure, stopped_by) {
            (Some(failure), _) => Some(format!("Changes on disk are not being read. {failure}")),
            (None, Some(reason)) => Some(format!("Watching stopped: {reason}. Files are read every few seconds")),
            (None, None) => None,
        };
        let shown = std::mem::replace(&mut self.guarding.warning, warning.clone());
        self.notice.take_if(|(notice, until)| *until <= ctx.time() || Some(&notice.text) == shown.as_ref());
        if let (Some(warning), None) = (warning, &self.notice) {
            self.warn(ctx, warning);
        }
    }

    /// Does not wait for the watcher, which a save would outrun. Returns what it merged.
    pub(super) fn read_again(&mut self, ctx: &Context) -> Vec<Part> {
        self.guarding.note_save();
        let Some(fresh) = self.place().and_then(|place| Disk::open(&place).ok()) else { return Vec::new() };
        self.take_in(ctx, fresh)
    }

    fn take_in(&mut self, ctx: &Context, fresh: Disk) -> Vec<Part> {
        self.guarding.scan_failure = None;
        let (conflicts, active) = (self.document.conflicts().len(), self.dock.active().cloned());
        let before = self.document.project().clone();
        let (TakenIn { reloaded, merged }, project) = (self.document.take_in(fresh), self.document.project().clone());
        self.dock.close_unless(|id| project.contains(id));
        self.dock.follow_files(&project, active.as_ref());
        // The dialog edits a copy, which would take their change back when it is applied.
        if let Some(Dialog::Settings(edited)) = &mut self.dialog
            && let Some(settings) =
                merge_settings([&before.settings(), edited, &project.settings()], &mut Choices::all(Side::Mine))
        {
            *edited = settings;
        }
        if self.document.conflicts().len() > conflicts {
            self.dialog.get_or_insert(Dialog::Conflicts(Stopped::Edit));
            ctx.request_repaint();
        }
        if !merged.is_empty() {
            self.notify(ctx, merge_notice(&merged));
        } else if !reloaded.is_empty() {
            self.notify(ctx, format!("Changed on disk: {}", few_names(reloaded.iter().map(|id| id.name.as_str()))));
        }
        if !Arc::ptr_eq(&before, &project) {
            ctx.request_repaint();
        }
        merged
    }
}
