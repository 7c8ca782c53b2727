//! Notices when a linked sheet is saved.
//!
//! It looks, and does not ask the system to tell. A spreadsheet saves by renaming a new file over the old one, often
//! on a shared drive that reports nothing, and a project links only a few files.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, SystemTime};

const LOOK_EVERY: Duration = Duration::from_millis(200);

/// Watches on a thread of its own, until it is dropped.
pub struct SheetWatcher {
    changes: Receiver<()>,
    _ends_on_drop: Sender<()>,
}

/// Its time and size. There is none while a file is missing, or locked by the program that writes it.
fn stamp(file: &Path) -> Option<(Option<SystemTime>, u64)> {
    let metadata = fs::metadata(file).ok()?;
    (metadata.is_file() && File::open(file).is_ok()).then(|| (metadata.modified().ok(), metadata.len()))
}

impl SheetWatcher {
    /// `wake` is called from the other thread whenever there is news.
    pub fn new(files: Vec<PathBuf>, wake: impl Fn() + Send + 'static) -> Self {
        let ((ends_on_drop, end), (tell, changes)) = (channel(), channel());
        let look = move || Vec::from_iter(files.iter().map(|file| stamp(file)));
        // Before the caller reads the files, so that no save falls between that and the first look.
        let mut told = look();
        std::thread::spawn(move || {
            let mut last = told.clone();
            while end.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                let now = look();
                // A save takes several steps, and is over once two looks agree.
                if now == last && now != told {
                    told.clone_from(&now);
                    _ = tell.send(());
                    wake();
                }
                last = now;
            }
        });
        Self { changes, _ends_on_drop: ends_on_drop }
    }

    /// Whether a file has changed since this was last asked.
    pub fn take_change(&self) -> bool {
        self.changes.try_iter().count() > 0
    }
}
