//! Watches the project's files, and takes in what other programs change.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::Context;
use gasworks_analysis::preview::Worker;
use gasworks_analysis::report::{counted, listed};
use gasworks_project::crash;
use gasworks_project::disk::merging::merge_settings;
use gasworks_project::{Choices, Disk, FileWatcher, Part, Side, TakenIn};

use super::App;
use super::debounce::is_due;
use super::files::sentence;
use crate::dialogs::{Dialog, Stopped};

/// A pull or a save in another program is many changes, and they are read together.
const SETTLING_SECONDS: f64 = 0.25;

/// A path, and how many saves and changes of project there had been when it was asked for.
type Scan = (PathBuf, u64);

pub struct Watching {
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
}

impl Watching {
    pub fn new(ctx: &Context) -> Self {
        let ctx = ctx.clone();
        Self {
            scans: Worker::new(
                |scan| {
                    let fresh = crash::catch(|| Disk::open(&scan.0).map_err(|error| sentence(&error)));
                    (scan.clone(), fresh.unwrap_or_else(|crash| Err(sentence(&crash))))
                },
                move || ctx.request_repaint(),
            ),
            watcher: None,
            is_outdated: false,
            scan_failure: None,
            warning: None,
            scan_at: None,
            turn: 0,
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

pub(super) fn few_names<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> String {
    if names.len() > 3 { counted(names.len(), "asset") } else { listed(names, "and") }
}

pub(super) fn merge_notice(merged: &[Part]) -> String {
    format!("Merged with changes on disk: {}", few_names(merged.iter().map(Part::name)))
}

impl App {
    /// `None` until the project has a place on disk.
    pub fn file_watcher(&self) -> Option<&FileWatcher> {
        self.watching.watcher.as_ref()
    }

    pub(super) fn watch_files(&mut self, ctx: &Context) {
        let watching = &mut self.watching;
        watching.watch(ctx, self.document.disk());
        // Some drives tell nobody of their changes, so coming back to the window looks too.
        let is_back = ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        let has_changed = watching.watcher.as_ref().is_some_and(FileWatcher::take_change)
            | std::mem::take(&mut watching.is_outdated)
            | is_back;
        if let Some(disk) = self.document.disk()
            && is_due(ctx, &mut watching.scan_at, has_changed, SETTLING_SECONDS)
        {
            watching.scans.ask((disk.path.clone(), watching.turn), |_, _| false);
        }
        watching.scans.collect(Duration::ZERO);
        match watching.scans.take() {
            Some(((_, turn), _)) if turn != watching.turn => {
                watching.is_outdated = true;
                ctx.request_repaint();
            }
            Some((_, Ok(fresh))) => _ = self.take_in(ctx, fresh),
            Some((_, Err(reason))) => watching.scan_failure = Some(reason),
            None => {}
        }
        self.warn_while_unwatched(ctx);
    }

    /// The warning gives way to other notices, and comes back after them.
    fn warn_while_unwatched(&mut self, ctx: &Context) {
        let stopped_by = self.file_watcher().and_then(FileWatcher::stopped_by);
        let warning = match (&self.watching.scan_failure, stopped_by) {
            (Some(failure), _) => Some(format!("Changes on disk are not being read. {failure}")),
            (None, Some(reason)) => Some(format!("Watching stopped: {reason}. Files are read every few seconds")),
            (None, None) => None,
        };
        let shown = std::mem::replace(&mut self.watching.warning, warning.clone());
        self.notice.take_if(|(notice, until)| *until <= ctx.time() || Some(&notice.text) == shown.as_ref());
        if let (Some(warning), None) = (warning, &self.notice) {
            self.warn(ctx, warning);
        }
    }

    /// Does not wait for the watcher, which a save would outrun. Returns what it merged.
    pub(super) fn read_again(&mut self, ctx: &Context) -> Vec<Part> {
        self.watching.note_save();
        let Some(fresh) = self.place().and_then(|place| Disk::open(&place).ok()) else { return Vec::new() };
        self.take_in(ctx, fresh)
    }

    fn take_in(&mut self, ctx: &Context, fresh: Disk) -> Vec<Part> {
        self.watching.scan_failure = None;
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
