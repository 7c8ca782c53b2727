//! What a conversion could not carry over as it was, and what it made besides.

use indexmap::IndexSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum NoteKind {
    LeftOut,
    Unknown,
    Approximated,
    Renamed,
    Created,
}

impl NoteKind {
    pub(super) fn with(self, note: &str) -> String {
        format!("{}: {note}", self.words())
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::LeftOut => "left out",
            Self::Unknown => "not known",
            Self::Approximated => "approximated",
            Self::Renamed => "renamed",
            Self::Created => "created",
        }
    }
}

/// Each is said once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes(IndexSet<(NoteKind, String)>);

impl Notes {
    pub fn iter(&self) -> impl Iterator<Item = (NoteKind, &str)> {
        self.0.iter().map(|(kind, text)| (*kind, text.as_str()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether anything differs from its source.
    pub fn tell_of_loss(&self) -> bool {
        self.iter().any(|(kind, _)| kind <= NoteKind::Approximated)
    }

    /// Those that ask for work by hand, as sentences.
    pub(super) fn tasks(&self) -> Vec<String> {
        self.iter().filter(|(kind, _)| *kind <= NoteKind::Approximated).map(|(kind, text)| kind.with(text)).collect()
    }

    pub(super) fn withdraw(&mut self, note: &str) {
        self.0.retain(|(_, held)| held != note);
    }

    pub(super) fn unknown(&mut self, what: String) {
        self.0.insert((NoteKind::Unknown, what));
    }

    pub(super) fn take_from(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }

    pub(super) fn left_out(&mut self, what: impl Into<String>) {
        self.0.insert((NoteKind::LeftOut, what.into()));
    }

    pub(super) fn approximated(&mut self, how: impl Into<String>) {
        self.0.insert((NoteKind::Approximated, how.into()));
    }

    pub(super) fn renamed(&mut self, how: String) {
        self.0.insert((NoteKind::Renamed, how));
    }

    pub(super) fn created(&mut self, what: String) {
        self.0.insert((NoteKind::Created, what));
    }
}
