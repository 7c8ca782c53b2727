use crate::asset::ReadError;

/// Why a bundle did not load, or a call could not be made.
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
    /// The bundle's assets have errors, each given with its asset and field.
    #[error("{}", .0.join("\n"))]
    Invalid(Vec<String>),
    /// The library has nothing of that kind with that name.
    #[error("there is no {kind} `{name}`")]
    #[non_exhaustive]
    UnknownName {
        /// Such as "effect".
        kind: &'static str,
        /// As it was asked for.
        name: String,
    },
    /// An id came from another library or another world.
    #[error("this id belongs to another library or world")]
    ForeignId,
}

impl Error {
    pub(crate) fn unknown(kind: &'static str, name: &str) -> Self {
        Self::UnknownName { kind, name: name.to_owned() }
    }
}

#[doc(hidden)]
impl From<ReadError> for Error {
    fn from(ReadError { line, column, message, help, is_newer: _ }: ReadError) -> Self {
        Self::Unreadable {
            line,
            column,
            message: help.map_or_else(|| message.clone(), |help| format!("{message}; {help}")),
        }
    }
}
