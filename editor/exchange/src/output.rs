//! Writes a file that the user has named: an export, a report or a plot. It replaces only an earlier one of its kind.

use std::path::{Path, PathBuf};
use std::{fs, io};

use gasworks_project::{Disk, read_text, write_atomically};

use super::page::is_page;
use super::{balance_report, earlier_report, plot};

/// What may be lost of a file that is already there. The project's own files are never replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Replace {
    #[default]
    EarlierOutput,
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Anew,
    AlreadyThere,
}

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("{} is part of the project; write to another file", .0.display())]
    OwnFile(PathBuf),
    /// [`Replace::Anything`] would write it.
    #[error("{} was left as it is, because {reason}", file.display())]
    InTheWay { file: PathBuf, reason: String },
    #[error("cannot write {}: {error}", file.display())]
    Failed { file: PathBuf, error: io::Error },
}

pub struct Destination<'a> {
    pub file: &'a Path,
    /// Where the project is kept, if anywhere.
    pub disk: Option<&'a Disk>,
    pub replace: Replace,
}

impl Destination<'_> {
    pub fn write_report(&self, text: &str) -> Result<Written, OutputError> {
        self.write(text, |old| unless(earlier_report::is_report(old), "it is not an earlier report"))
    }

    pub fn write_balance_report(&self, text: &str) -> Result<Written, OutputError> {
        self.write(text, unless_balance_report)
    }

    /// Whether that could be written, for before the long work of making it.
    pub fn check_for_balance_report(&self) -> Result<(), OutputError> {
        self.is_there(None, unless_balance_report)?;
        match self.file.parent().filter(|folder| !folder.as_os_str().is_empty()).map(fs::metadata) {
            Some(Err(error)) => self.outcome(Err(error)).map(drop),
            _ => Ok(()),
        }
    }

    pub fn write_plot(&self, text: &str) -> Result<Written, OutputError> {
        self.write(text, |old| unless(plot::is_plot(old), "it is not an earlier plot"))
    }

    /// `objection` is given the text that is there, with Unix line ends, and says why it has to stay.
    pub(super) fn write(
        &self,
        text: &str,
        objection: impl FnOnce(&str) -> Option<String>,
    ) -> Result<Written, OutputError> {
        // Left alone if so, so that a game is not rebuilt or reloaded for nothing.
        if self.is_there(Some(text), objection)? {
            return Ok(Written::AlreadyThere);
        }
        self.outcome(write_atomically(self.file, text))
    }

    /// The same for what is not text. `objection` looks at the file itself.
    pub(super) fn write_bytes(
        &self,
        bytes: &[u8],
        objection: impl FnOnce() -> Option<String>,
    ) -> Result<Written, OutputError> {
        self.check_not_own()?;
        if let Some(old) = fs::metadata(self.file).ok().filter(|old| old.is_file() && old.len() > 0) {
            if old.len() == bytes.len() as u64 && fs::read(self.file).is_ok_and(|old| old == bytes) {
                return Ok(Written::AlreadyThere);
            } else if self.replace != Replace::Anything
                && let Some(reason) = objection()
            {
                return Err(OutputError::InTheWay { file: self.file.to_owned(), reason });
            }
        }
        self.outcome(write_atomically(self.file, bytes))
    }

    /// Whether the file has this text. It is an error if it has another that has to stay.
    fn is_there(
        &self,
        text: Option<&str>,
        objection: impl FnOnce(&str) -> Option<String>,
    ) -> Result<bool, OutputError> {
        self.check_not_own()?;
        if fs::metadata(self.file).is_ok_and(|old| old.is_file() && old.len() > 0) {
            let reason = match read_text(self.file).map(|old| old.replace("\r\n", "\n")) {
                Ok(old) if Some(old.as_str()) == text => return Ok(true),
                _ if self.replace == Replace::Anything => None,
                Ok(old) => objection(&old),
                Err(error) => Some(format!("what it holds cannot be told ({})", error.message)),
            };
            if let Some(reason) = reason {
                return Err(OutputError::InTheWay { file: self.file.to_owned(), reason });
            }
        }
        Ok(false)
    }

    pub(super) fn check_not_own(&self) -> Result<(), OutputError> {
        if self.disk.is_some_and(|disk| disk.owns(self.file)) {
            return Err(OutputError::OwnFile(self.file.to_owned()));
        }
        Ok(())
    }

    pub(super) fn outcome(&self, written: io::Result<()>) -> Result<Written, OutputError> {
        written.map(|()| Written::Anew).map_err(|error| OutputError::Failed { file: self.file.to_owned(), error })
    }
}

fn unless_balance_report(old: &str) -> Option<String> {
    unless(is_page(old, balance_report::TITLE), "it is not an earlier balance report")
}

fn unless(is_earlier: bool, reason: &str) -> Option<String> {
    (!is_earlier).then(|| reason.to_owned())
}
