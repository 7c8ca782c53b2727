//! What an import comes to, and how that is told.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::*;
use gasworks_project::Project;
use gasworks_project::edit::to_do::{self, ToDo};
use gasworks_project::words::counted_assets;
use indexmap::IndexSet;

use crate::{Notes, printable};

const MOST_FOLDERS: usize = 4;

pub struct Imported {
    pub project: Project,
    pub changes: bool,
    /// Without those that were passed over.
    pub files: Vec<FileReport>,
    pub passed_over: PassedOver,
    pub sets_rules: bool,
    /// All that the project then has left to do by hand, if anything of Unreal's was among the files.
    pub to_do: Vec<ToDo>,
}

#[derive(Debug, Default, PartialEq)]
pub struct PassedOver {
    pub files: usize,
    /// In an Unreal project, besides those files: sheets about other things, and folders that were not looked in.
    pub sheets: usize,
    pub folders: IndexSet<String>,
}

impl PassedOver {
    fn words(&self) -> Option<String> {
        let mut folders: Vec<String> = self.folders.iter().take(MOST_FOLDERS).map(|name| format!("`{name}`")).collect();
        folders
            .extend((self.folders.len() > MOST_FOLDERS).then(|| counted(self.folders.len() - MOST_FOLDERS, "other")));
        let noun = if self.folders.len() > 1 { "folders" } else { "folder" };
        let parts = [
            (self.files > 0).then(|| counted(self.files, "other file")),
            (self.sheets > 0).then(|| format!("{} about other things", counted(self.sheets, "sheet"))),
            (!folders.is_empty()).then(|| format!("the {noun} {}", listed(folders, "and"))),
        ];
        Some(listed(parts.into_iter().flatten(), "and"))
            .filter(|parts| !parts.is_empty())
            .map(|parts| parts + " passed over")
    }
}

pub struct FileReport {
    pub file: String,
    /// It is one sheet of a workbook.
    pub is_sheet: bool,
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
    /// The project's asset stays, since it was made from parents, montages or code that this import lacks.
    Withheld,
    Overwritten,
}

impl Arrival {
    pub(super) fn is_taken_in(self) -> bool {
        matches!(self, Self::Added | Self::Updated | Self::Overwritten)
    }

    pub fn is_kept(self) -> bool {
        matches!(self, Self::Kept { .. } | Self::Withheld)
    }

    pub fn is_conflict(self) -> bool {
        self.is_kept() || self == Self::Overwritten
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Updated => "updated",
            Self::Unchanged => "unchanged",
            Self::Kept { .. } | Self::Withheld => "kept",
            Self::Overwritten => "overwritten",
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Kept { is_source_new: true } => "the project has its own version, and the source has another",
            Self::Kept { is_source_new: false } => "it was edited here, and the source has not changed",
            Self::Withheld => "it was made from more than these files hold; import the whole Unreal project",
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

    /// Such as "1 file and 2 sheets".
    fn failures_words(&self) -> Option<String> {
        let sheets = self.files.iter().filter(|file| file.is_sheet && file.failure.is_some()).count();
        let counts =
            [(self.failures() - sheets, "file"), (sheets, "sheet")].into_iter().filter(|(count, _)| *count > 0);
        (self.failures() > 0).then(|| listed(counts.map(|(count, noun)| counted(count, noun)), "and"))
    }

    /// How many tags, attributes or curves an asset holds.
    pub fn contents(&self, id: &AssetId) -> Option<String> {
        match self.project.bundle.assets.get(id)? {
            Asset::Tags(file) if file.redirects.is_empty() => Some(counted(file.tags.len(), "tag")),
            Asset::Tags(file) => {
                Some(format!("{} and {}", counted(file.tags.len(), "tag"), counted(file.redirects.len(), "redirect")))
            }
            Asset::AttributeSet(set) => Some(counted(set.attributes.len(), "attribute")),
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
            let counts = Kind::ALL.iter().rev().map(|&kind| (count(kind), kind)).filter(|(count, _)| *count > 0);
            let counts = listed(counts.map(|(count, kind)| counted_assets(count, kind)), "and");
            (!counts.is_empty()).then(|| format!("{counts} {word}"))
        };
        let fates: Vec<String> =
            ["added", "updated", "overwritten", "kept", "unchanged"].into_iter().filter_map(of_one_fate).collect();
        let nothing = fates.is_empty().then(|| "nothing to import was found".to_owned());
        let failures = self.failures_words().map(|failures| failures + " not read");
        fates.into_iter().chain(nothing).chain(failures).chain(self.passed_over.words()).collect::<Vec<_>>().join("; ")
    }

    pub fn text(&self) -> String {
        self.text_within(Path::new(""))
    }

    /// Each thing to do is under the path of its file, which a terminal makes a link. `project` is where that is.
    pub fn text_within(&self, project: &Path) -> String {
        let is_open = |id: &AssetId, note: &str| {
            self.project.bundle.assets.get(id).is_some_and(|asset| to_do::tasks(asset).contains(&note))
        };
        let mut text = String::new();
        let mut line = |indent: &str, line: String| _ = writeln!(text, "{indent}{}", printable(&line));
        for FileReport { file, arrivals, notes, failure, .. } in &self.files {
            line("", file.clone());
            failure.iter().for_each(|failure| line("  ", format!("not read: {failure}")));
            for (id, arrival) in arrivals {
                let contents = self.contents(id).map(|contents| format!(", with {contents}")).unwrap_or_default();
                let reason =
                    Some(arrival.reason()).filter(|reason| !reason.is_empty()).map(|reason| format!(": {reason}"));
                line("  ", format!("{}: {id}{}", arrival.word(), reason.unwrap_or(contents)));
            }
            for note in notes.iter().map(|(kind, note)| kind.with(note)) {
                if self.to_do.is_empty() || !arrivals.iter().any(|(id, _)| is_open(id, &note)) {
                    line("  ", note);
                }
            }
        }
        if !self.to_do.is_empty() {
            line("\n", "Left to do by hand, most used first:".into());
        }
        for item in &self.to_do {
            let file = self.project.item(&item.id).filter(|_| !project.is_file()).map(|item| project.join(item.file()));
            let place = file.map_or_else(|| item.id.to_string(), |file| file.display().to_string());
            line("", format!("{place}{} ({})", item.others_words(), item.use_words()));
            item.unfinished
                .iter()
                .map(ToString::to_string)
                .chain(item.tasks.iter().cloned())
                .for_each(|task| line("  ", task));
        }
        if !self.to_do.is_empty() {
            line("", String::new());
        }
        if self.sets_rules {
            line("", "the project had no effects, and now follows Unreal's rules".into());
        }
        line("", self.summary());
        text
    }
}
