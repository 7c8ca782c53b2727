//! Notices when a project's files change. Where the system will not tell, it looks every few seconds.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use notify::event::ModifyKind;
use notify::{ErrorKind, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::Disk;

/// How often the folder is checked to be the same one, and read while nothing watches it.
const LOOK_EVERY: Duration = Duration::from_secs(2);
/// Each try may use up all the watches that other programs could have had, so tries are rare.
const LOOKS_BETWEEN_TRIES: u32 = 15;

/// Watches on a thread of its own, until it is dropped.
pub struct FileWatcher {
    scope: Scope,
    messages: Sender<Message>,
    state: Arc<State>,
}

#[derive(Clone, PartialEq)]
struct Scope {
    /// The folder, or the bundle's file.
    path: PathBuf,
    is_bundle: bool,
    link_targets: Vec<PathBuf>,
}

#[derive(Default)]
struct State {
    has_changed: AtomicBool,
    stopped_by: Mutex<Option<String>>,
}

enum Message {
    Changed,
    /// The watches may be on folders that are gone, or be missing on new ones.
    WatchAgain,
    Failed(String),
    End,
}

impl FileWatcher {
    /// `wake` is called from the other thread whenever there is news.
    pub fn new(disk: &Disk, wake: impl Fn() + Send + 'static) -> Self {
        let (messages, inbox) = channel();
        let watcher = Self { scope: Scope::of(disk), messages, state: Arc::default() };
        let (scope, messages, state) = (watcher.scope.clone(), watcher.messages.clone(), watcher.state.clone());
        std::thread::spawn(move || {
            let tell = |stopped_by: Option<&String>| {
                *state.stopped_by.lock().unwrap_or_else(PoisonError::into_inner) = stopped_by.cloned();
                state.has_changed.store(true, Ordering::Relaxed);
                wake();
            };
            while let Err(crash) = crate::crash::catch(|| keep_watching(&scope, &messages, &inbox, tell)) {
                tell(Some(&crash.to_string()));
                if let Ok(Message::End) = inbox.recv_timeout(LOOK_EVERY) {
                    return;
                }
            }
        });
        watcher
    }

    pub fn covers(&self, disk: &Disk) -> bool {
        self.scope.path == disk.path && self.scope.link_targets == disk.link_targets
    }

    /// Whether the project has to be read again, since this was last asked.
    pub fn take_change(&self) -> bool {
        self.state.has_changed.swap(false, Ordering::Relaxed)
    }

    /// Why the system does not tell of changes, for as long as it does not.
    pub fn stopped_by(&self) -> Option<String> {
        self.state.stopped_by.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Takes this as if the system had reported it.
    pub fn report(&self, event: notify::Result<Event>) {
        self.scope.pass_on(event, &self.messages);
    }
}

impl Drop for FileWatcher {
    fn drop(&mut self) {
        _ = self.messages.send(Message::End);
    }
}

/// `tell` asks for the project to be read again, with the reason if watching has stopped.
fn keep_watching(scope: &Scope, messages: &Sender<Message>, inbox: &Receiver<Message>, tell: impl Fn(Option<&String>)) {
    loop {
        let identity = identity(scope.folder());
        let (mut watches, mut looks) = (scope.watch(messages).map_err(reason), 0);
        // Files may have changed before the watches were in place.
        tell(watches.as_ref().err());
        while looks < LOOKS_BETWEEN_TRIES {
            match inbox.recv_timeout(LOOK_EVERY) {
                Ok(Message::Changed) => {}
                Ok(Message::WatchAgain) => break,
                Ok(Message::Failed(reason)) => watches = Err(reason),
                Ok(Message::End) | Err(RecvTimeoutError::Disconnected) => return,
                // Nothing is reported when a folder further up is replaced.
                Err(RecvTimeoutError::Timeout) if self::identity(scope.folder()) != identity => break,
                Err(RecvTimeoutError::Timeout) if watches.is_ok() => continue,
                Err(RecvTimeoutError::Timeout) => looks += 1,
            }
            tell(watches.as_ref().err());
        }
    }
}

/// Differs for another folder at the same path.
fn identity(folder: &Path) -> Option<(Option<SystemTime>, u64)> {
    let metadata = folder.metadata().ok()?;
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let number = 0;
    Some((metadata.created().ok(), number))
}

fn reason(error: notify::Error) -> String {
    match error.kind {
        ErrorKind::MaxFilesWatch => "the system's limit of watched folders is reached".into(),
        ErrorKind::PathNotFound => "the folder is gone".into(),
        kind => notify::Error::new(kind).to_string().trim_end_matches('.').to_owned(),
    }
}

impl Scope {
    fn of(disk: &Disk) -> Self {
        Self { path: disk.path.clone(), is_bundle: disk.is_bundle, link_targets: disk.link_targets.clone() }
    }

    /// A file that is replaced is another file, so a bundle is watched through its folder.
    fn folder(&self) -> &Path {
        if self.is_bundle { self.path.parent().unwrap_or(&self.path) } else { &self.path }
    }

    fn watch(&self, messages: &Sender<Message>) -> notify::Result<RecommendedWatcher> {
        let (scope, messages) = (self.clone(), messages.clone());
        let mut watcher = notify::recommended_watcher(move |event| scope.pass_on(event, &messages))?;
        // Windows tells only the parent that a folder was renamed. A parent that may not be read is no fault.
        if let Some(parent) = self.folder().parent() {
            _ = watcher.watch(parent, RecursiveMode::NonRecursive);
        }
        // No system reports a change to a linked file under the link's name.
        let (folders, files): (Vec<_>, Vec<_>) =
            self.link_targets.iter().chain([&self.path]).partition(|path| path.is_dir());
        let parents: std::collections::BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
        for parent in parents {
            watcher.watch(parent, RecursiveMode::NonRecursive)?;
        }
        for folder in folders {
            watcher.watch(folder, RecursiveMode::Recursive)?;
        }
        Ok(watcher)
    }

    /// Most of what changes in a checkout is git's own, and hidden.
    fn holds(&self, path: &Path) -> bool {
        let is_visible = |within: &Path| !within.iter().any(|name| name.to_string_lossy().starts_with('.'));
        self.link_targets.iter().chain([&self.path]).any(|root| path.strip_prefix(root).is_ok_and(is_visible))
    }

    fn pass_on(&self, event: notify::Result<Event>, messages: &Sender<Message>) {
        let is_replaced = |event: &Event| {
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)))
                && event.paths.iter().any(|path| path == self.folder())
        };
        let message = match event {
            // The events that were lost may have been about new folders.
            Ok(event) if event.need_rescan() || is_replaced(&event) => Message::WatchAgain,
            Ok(event) if !event.kind.is_access() && event.paths.iter().any(|path| self.holds(path)) => Message::Changed,
            Ok(_) => return,
            // At the limit, `notify` gives up on the other new folders too.
            Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => Message::Failed(reason(error)),
            Err(error) if !error.paths.is_empty() && !error.paths.iter().any(|path| self.holds(path)) => return,
            Err(error) => Message::Failed(reason(error)),
        };
        _ = messages.send(message);
    }
}
