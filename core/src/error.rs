use crate::asset::ReadError;

/// Why a bundle or a save did not load, or a call could not be made.
///
/// Its texts are for people to read, and their wording may change.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a bundle that this version can read.
    #[error("line {line}, column {column}: {message}")]
    #[non_exhaustive]
    Unreadable {
        /// Counted from 1.
        line: usize,
        /// Counted from 1.
        column: usize,
        /// What is wrong there.
        message: String,
    },
    /// The bundle's assets have errors.
    #[error("{}", .messages.join("\n"))]
    #[non_exhaustive]
    Invalid {
        /// One for each error, with its asset and field.
        messages: Vec<String>,
    },
    /// The library has nothing of that kind with that name.
    #[error("there is no {kind} `{name}`")]
    #[non_exhaustive]
    UnknownName {
        /// Such as "effect".
        kind: &'static str,
        /// As it was asked for.
        name: String,
    },
    /// A key came from another library, and this one has nothing of its name.
    #[error("this library has no such {kind}")]
    #[non_exhaustive]
    NotInLibrary {
        /// Such as "effect".
        kind: &'static str,
    },
    /// The actor has despawned, the entry has ended, or the task is over.
    #[error("the {kind} is no longer there")]
    #[non_exhaustive]
    Stale {
        /// "actor", "entry" or "task".
        kind: &'static str,
    },
    /// The call makes no sense for what it was given, such as a level that is NaN.
    #[error("{0}")]
    Misuse(&'static str),
    /// The bytes are not a save that this version can read.
    #[error("the save cannot be restored: {reason}")]
    #[non_exhaustive]
    BadSave {
        /// Such as that it is damaged.
        reason: &'static str,
    },
}

impl Error {
    pub(crate) fn unreadable(error: ReadError) -> Self {
        Self::Unreadable { line: error.line, column: error.column, message: error.in_full() }
    }

    pub(crate) fn unknown(kind: &'static str, name: &str) -> Self {
        Self::UnknownName { kind, name: name.to_owned() }
    }
}
