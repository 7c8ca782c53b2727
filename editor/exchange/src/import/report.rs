//! What an import comes to, and how that is told.

use std::collections::HashSet;
use std::fmt::Write;

use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::*;
use gasworks_project::Project;

use crate::{Notes, printable};

pub struct Imported {
    pub project: Project,
    pub changes: bool,
    /// Without those that were passed over.
    pub files: Vec<FileReport>,
    pub passed_over: usize,
    pub sets_rules: bool,
}

pub struct FileReport {
    pub file: String,
    pub arrivals: Vec<(AssetId, Arrival)>,
    pub notes: Notes,
    pub failure: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    Added,
    Updated,
    Unchanged,
    /// The project's asset differs, and not only by what its source has changed.
    Kept {
        is_source_new: bool,
    },
    Overwritten,
}

impl Arrival {
    pub(super) fn is_taken_in(self) -> bool {
        matches!(self, Self::Added | Self::Updated | Self::Overwritten)
    }

    pub fn is_conflict(self) -> bool {
        matches!(self, Self::Kept { .. } | Self::Overwritten)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Updated => "updated",
            Self::Unchanged => "unchanged",
            Self::Kept { .. } => "kept",
            Self::Overwritten => "overwritten",
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Kept { is_source_new: true } => "the project has its own version, and the source has another",
            Self::Kept { is_source_new: false } => "it was edited here, and the source has not changed",
            Self::Overwritten => "the project's own version gives way",
            _ => "",
        }
    }
}

impl Imported {
    pub fn arrivals(&self) -> impl Iterator<Item = &(AssetId, Arrival)> {
        self.files.iter().flat_map(|file| &file.arrivals)
    }

    pub fn failures(&self) -> usize {
        self.files.iter().filter(|file| file.failure.is_some()).count()
    }

    /// How many tags or curves an asset holds.
    pub fn contents(&self, id: &AssetId) -> Option<String> {
        match self.project.bundle.assets.get(id)? {
            Asset::Tags(file) if file.redirects.is_empty() => Some(counted(file.tags.len(), "tag")),
            Asset::Tags(file) => {
                Some(format!("{} and {}", counted(file.tags.len(), "tag"), counted(file.redirects.len(), "redirect")))
            }
            Asset::CurveTable(table) => Some(counted(table.curves.len(), "curve")),
            _ => None,
        }
    }

    /// Such as "21 effects and 1 tag file added; 2 other files passed over".
    pub fn summary(&self) -> String {
        // An actor may be in several sheets, and counts once, under the first of its fates.
        let mut counted_already = HashSet::new();
        let of_one_fate = |word: &str| {
            let arrivals = self.arrivals().filter(|(id, arrival)| arrival.word() == word && counted_already.insert(id));
            let kinds: Vec<Kind> = arrivals.map(|(id, _)| id.kind).collect();
            let count = |kind| kinds.iter().filter(|held| **held == kind).count();
            let counts = Kind::ALL.iter().rev().map(|&kind| (count(kind), kind.noun())).filter(|(count, _)| *count > 0);
            let counts = listed(counts.map(|(count, noun)| counted(count, noun)), "and");
            (!counts.is_empty()).then(|| format!("{counts} {word}"))
        };
        let fates: Vec<String> =
            ["added", "updated", "overwritten", "kept", "unchanged"].into_iter().filter_map(of_one_fate).collect();
        let nothing = fates.is_empty().then(|| "no effects, tags, curves or actors were found".to_owned());
        let others = [(self.failures(), "file", "not read"), (self.passed_over, "other file", "passed over")];
        let others = others
            .into_iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, noun, fate)| format!("{} {fate}", counted(count, noun)));
        fates.into_iter().chain(nothing).chain(others).collect::<Vec<_>>().join("; ")
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        let mut line = |indent: &str, line: String| _ = writeln!(text, "{indent}{}", printable(&line));
        for FileReport { file, arrivals, notes, failure } in &self.files {
            line("", file.clone());
            failure.iter().for_each(|failure| line("  ", format!("not read: {failure}")));
            for (id, arrival) in arrivals {
                let contents = self.contents(id).map(|contents| format!(", with {contents}")).unwrap_or_default();
                let reason =
                    Some(arrival.reason()).filter(|reason| !reason.is_empty()).map(|reason| format!(": {reason}"));
                line("  ", format!("{}: {id}{}", arrival.word(), reason.unwrap_or(contents)));
            }
            notes.iter().for_each(|(kind, note)| line("  ", format!("{}: {note}", kind.words())));
        }
        if self.sets_rules {
            line("", "the project had no effects, and now follows Unreal's rules".into());
        }
        line("", self.summary());
        text
    }
}
