//! Changes several files wholly or not at all.
//!
//! All that takes room on the disk is first written to hidden files beside their places, and flushed.
//! The commit is then only renames, and takes back those that it has made if one fails.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use crate::disk::exports::way_between;
use crate::disk::files::resolved;

/// Dropping it before the commit leaves the disk as it was.
#[derive(Default)]
pub struct Transaction {
    steps: Vec<Step>,
    temporaries: Vec<TempPath>,
    /// Outermost first.
    made_folders: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct CommitError {
    pub path: PathBuf,
    pub error: io::Error,
}

/// One rename.
struct Step {
    phase: Phase,
    /// The file that an error is about.
    file: PathBuf,
    from: PathBuf,
    to: PathBuf,
    /// A second name for the file that it replaces.
    backup: Option<PathBuf>,
}

/// Files go as late as they can, so that a power cut in between leaves one too many and not one too few.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Replace,
    FillFreePlace,
    Vacate,
    FillVacatedPlace,
}

impl Phase {
    fn filling(path: &Path) -> Self {
        if is_taken(path) { Self::FillVacatedPlace } else { Self::FillFreePlace }
    }
}

impl Transaction {
    /// Replaces a file, or makes it. A link stays a link, and what it points to is written.
    pub fn write(&mut self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let target = link_target(path)?;
        let Ok(old) = fs::metadata(&target) else { return self.create(&target, contents) };
        check_writable(&target)?;
        let staged = self.stage(&target, contents, Some(&old))?;
        self.push(Phase::Replace, path, &staged, &target);
        Ok(())
    }

    /// Makes a file in a place that is free, or that this transaction frees.
    pub fn create(&mut self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let staged = self.stage(path, contents, None)?;
        self.push(Phase::filling(path), path, &staged, path);
        Ok(())
    }

    /// Of a link, only the link goes.
    pub fn remove(&mut self, path: &Path) -> io::Result<()> {
        if !path.is_symlink() {
            check_writable(path)?;
        }
        let parked = self.temporary_beside(path)?;
        self.push(Phase::Vacate, path, path, &parked);
        Ok(())
    }

    /// Moves a file, with whatever this transaction writes to it.
    pub fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        match fs::read_link(from) {
            Ok(target) if target.is_relative() && from.parent() != to.parent() => {
                return self.move_relative_link(from, &target, to);
            }
            Ok(_) => {}
            Err(_) => check_writable(from)?,
        }
        self.make_folder_for(to)?;
        if !is_taken(to) {
            self.push(Phase::FillFreePlace, from, from, to);
            return Ok(());
        }
        // Where names ignore case, a file is in the way of its own new spelling. Two that swap names are too.
        let parked = self.temporary_beside(from)?;
        self.push(Phase::Vacate, from, from, &parked);
        self.push(Phase::FillVacatedPlace, to, &parked, to);
        Ok(())
    }

    /// From another folder, the same text would point at another file.
    fn move_relative_link(&mut self, from: &Path, target: &Path, to: &Path) -> io::Result<()> {
        let target = folder_of(from).join(target);
        let target = resolved(folder_of(&target)).join(target.file_name().unwrap_or_default());
        // Windows takes only its own slash in a link.
        let way: PathBuf = Path::new(&way_between(&resolved(folder_of(to)), &target)).components().collect();
        let staged = self.temporary_beside(to)?;
        #[cfg(unix)]
        std::os::unix::fs::symlink(way, &staged)?;
        #[cfg(windows)]
        std::os::windows::fs::symlink_file(way, &staged)?;
        self.push(Phase::filling(to), to, &staged, to);
        self.remove(from)
    }

    fn push(&mut self, phase: Phase, file: &Path, from: &Path, to: &Path) {
        self.steps.push(Step { phase, file: file.into(), from: from.into(), to: to.into(), backup: None });
    }

    /// The file is closed on return, since Windows may refuse to rename one that is open.
    fn stage(&mut self, path: &Path, contents: &[u8], old: Option<&fs::Metadata>) -> io::Result<PathBuf> {
        let staged = self.temporary_beside(path)?;
        let mut file = fs::File::create_new(&staged)?;
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and others only to a group of their own.
                _ = fchown(&file, None, Some(old.gid()));
                _ = fchown(&file, Some(old.uid()), None);
            }
            if file.metadata()?.permissions() != old.permissions() {
                file.set_permissions(old.permissions())?;
            }
        }
        file.write_all(contents)?;
        file.sync_all()?;
        Ok(staged)
    }

    /// A free, hidden name. Whatever has it when the transaction ends is deleted.
    fn temporary_beside(&mut self, path: &Path) -> io::Result<PathBuf> {
        self.make_folder_for(path)?;
        let temporary = tempfile::Builder::new().prefix(".gasworks").make_in(folder_of(path), check_free)?;
        let name = temporary.path().to_owned();
        self.temporaries.push(temporary.into_temp_path());
        Ok(name)
    }

    fn make_folder_for(&mut self, path: &Path) -> io::Result<()> {
        let folder = folder_of(path);
        if folder.is_dir() {
            return Ok(());
        } else if is_taken(folder) {
            let name = folder.file_name().unwrap_or_default().display();
            return Err(io::Error::other(format!("`{name}` is a file, not a folder")));
        } else if folder.file_name().is_some() {
            self.make_folder_for(folder)?;
        }
        fs::create_dir_all(folder)?;
        self.made_folders.push(folder.to_owned());
        Ok(())
    }

    pub fn commit(self) -> Result<(), CommitError> {
        // Unlike `tempfile`'s `persist`, this takes long paths on Windows, and replaces a file that is being read.
        self.commit_with(|from, to| when_not_in_use(|| fs::rename(from, to)))
    }

    /// With another way to rename a file, which lets a test fail each step.
    pub fn commit_with(mut self, mut rename: impl FnMut(&Path, &Path) -> io::Result<()>) -> Result<(), CommitError> {
        let mut steps = std::mem::take(&mut self.steps);
        steps.sort_by_key(|step| step.phase);
        // Nothing can fail after the last step, so that is never taken back.
        for step in steps.iter_mut().rev().skip(1).filter(|step| step.phase == Phase::Replace) {
            let backup = self.back_up(&step.to).map_err(|error| CommitError { path: step.file.clone(), error })?;
            step.backup = Some(backup);
        }
        for (done, step) in steps.iter().enumerate() {
            let is_clear = if step.phase == Phase::Replace { Ok(()) } else { check_free(&step.to) };
            if let Err(error) = is_clear.and_then(|()| rename(&step.from, &step.to)) {
                let path = if error.kind() == io::ErrorKind::AlreadyExists { &step.to } else { &step.file };
                return Err(CommitError { path: path.clone(), error: self.roll_back(&steps[..done], rename, error) });
            }
        }
        let changed = steps.iter().flat_map(|step| [&step.from, &step.to]).chain(&self.made_folders);
        for folder in changed.map(|path| folder_of(path)).collect::<BTreeSet<_>>() {
            // Makes the new names last through a power cut. Windows and some drives have no such call.
            _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
        }
        self.made_folders.clear();
        Ok(())
    }

    fn back_up(&mut self, path: &Path) -> io::Result<PathBuf> {
        let backup = self.temporary_beside(path)?;
        if fs::hard_link(path, &backup).is_ok() {
            return Ok(backup);
        }
        // FAT and many network drives have no hard links.
        self.stage(path, &fs::read(path)?, Some(&fs::metadata(path)?))
    }

    /// Returns what to report.
    fn roll_back(
        &mut self,
        done: &[Step],
        mut rename: impl FnMut(&Path, &Path) -> io::Result<()>,
        cause: io::Error,
    ) -> io::Error {
        for step in done.iter().rev() {
            let undone = match &step.backup {
                Some(backup) => rename(backup, &step.to),
                None => rename(&step.to, &step.from),
            };
            if let Err(error) = undone {
                for temporary in &mut self.temporaries {
                    temporary.disable_cleanup(true);
                }
                return io::Error::other(format!(
                    "{cause}; then {} could not be put back ({error}), so some files have changed, \
                     and their old contents are in the hidden `.gasworks` files beside them",
                    step.file.display()
                ));
            }
        }
        cause
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        self.temporaries.clear();
        for folder in self.made_folders.iter().rev() {
            _ = fs::remove_dir(folder);
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if folder.as_os_str().is_empty() => Path::new("."),
        folder => folder.unwrap_or(path),
    }
}

/// Unlike `exists`, this sees a dead link.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn check_free(path: &Path) -> io::Result<()> {
    if is_taken(path) { Err(io::Error::new(io::ErrorKind::AlreadyExists, "another file is there")) } else { Ok(()) }
}

/// The end of a chain of links, which need not exist yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("it is a link that leads back to itself"))
}

/// A rename asks only the folder for leave, so the file is asked here.
fn check_writable(path: &Path) -> io::Result<()> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        Err(io::Error::other("it is a folder, not a file"))
    } else if !metadata.is_file() {
        Err(io::Error::other("it is not a plain file"))
    } else if metadata.permissions().readonly() {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
    } else {
        when_not_in_use(|| fs::OpenOptions::new().write(true).open(path).map(drop))
    }
}

/// On Windows, virus scanners and indexers hold a file for a moment after each change.
fn when_not_in_use(mut change: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    let mut pauses = [10, 20, 50, 100, 300].into_iter();
    loop {
        let Err(error) = change() else { return Ok(()) };
        if !cfg!(windows) || !matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION)) {
            return Err(error);
        }
        let Some(milliseconds) = pauses.next() else {
            return Err(io::Error::new(error.kind(), "another program has it open, or you may not change it"));
        };
        std::thread::sleep(Duration::from_millis(milliseconds));
    }
}
