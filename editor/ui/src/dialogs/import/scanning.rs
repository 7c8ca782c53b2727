//! Reads the files of an import on another thread.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use egui::{Context, Ui};
use gasworks_analysis::report::counted;
use gasworks_exchange::import::{Progress, Scan};
use gasworks_project::crash::{self, Crash};

/// Dropping it cancels the work.
pub struct Scanning {
    progress: Arc<Progress>,
    scan: Arc<OnceLock<Result<Mutex<Scan>, Crash>>>,
}

impl Drop for Scanning {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}

impl Scanning {
    pub fn start(ctx: &Context, paths: Vec<PathBuf>) -> Self {
        let scanning = Self { progress: Arc::default(), scan: Arc::default() };
        let (ctx, progress, scan) = (ctx.clone(), scanning.progress.clone(), scanning.scan.clone());
        std::thread::spawn(move || {
            scan.get_or_init(|| crash::catch(|| Mutex::new(Scan::of(&paths, &progress))));
            ctx.request_repaint();
        });
        scanning
    }

    pub fn wait(&self) {
        self.scan.wait();
    }

    /// `None` until it is done. A scan is given once, and a crash for as long as it is asked for.
    pub fn take(&self) -> Option<Result<Scan, Crash>> {
        match self.scan.get()? {
            Ok(scan) => Some(Ok(std::mem::take(&mut *scan.lock().ok()?))),
            Err(crash) => Some(Err(crash.clone())),
        }
    }

    pub fn show(&self, ui: &mut Ui) {
        let (read, found) = (self.progress.read.load(Relaxed), self.progress.found.load(Relaxed));
        ui.label(format!("Reading {read} of {}…", counted(found, "file")));
        ui.add(egui::ProgressBar::new(read as f32 / found.max(1) as f32).desired_height(6.0));
        ui.ctx().request_repaint_after_secs(0.1);
    }
}
