//! All that is wrong with a project, and where in its files that is.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gasworks_core::authoring::*;

use crate::check::line_index::LineIndex;
use crate::check::{lints, old_names};
use crate::disk::exports;
use crate::disk::files::read_lossily;
use crate::disk::opening::File;
use crate::disk::syntax::{Bracket, Group, Node};
use crate::{Disk, Project, Unreadable};

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    File(Unreadable),
    Field(Diagnostic),
    Export(SettingFlaw),
    Vitals(SettingFlaw),
}

/// What is wrong with one of the project's settings.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingFlaw {
    pub code: DiagnosticCode,
    /// Within `gasworks.ron`.
    pub field: FieldPath,
    pub message: String,
    pub help: Option<String>,
}

/// Errors first.
pub fn problems(project: &Project) -> Vec<Problem> {
    listed(project, errors(&project.bundle), lints::warnings(project))
}

pub(crate) fn listed(project: &Project, errors: Vec<Diagnostic>, warnings: Vec<Diagnostic>) -> Vec<Problem> {
    let mut problems = blockers(project, errors);
    problems.extend(exports::check(&project.exports).filter_map(Result::err).map(Problem::Export));
    problems.extend(project.vitals_warning().map(Problem::Vitals));
    problems.extend(warnings.into_iter().map(Problem::Field));
    problems
}

/// The errors of the files, the vitals and the assets. One in the list of exports stops only its own entry.
pub fn export_blockers(project: &Project) -> Vec<Problem> {
    blockers(project, errors(&project.bundle))
}

fn blockers(project: &Project, mut errors: Vec<Diagnostic>) -> Vec<Problem> {
    old_names::explain(project, &mut errors);
    let files = project.unreadable.iter().cloned().chain(project.draft_errors()).map(Problem::File);
    let vitals = project.vitals_errors().into_iter().map(Problem::Vitals);
    files.chain(vitals).chain(errors.into_iter().map(Problem::Field)).collect()
}

impl Problem {
    pub fn code(&self) -> DiagnosticCode {
        match self {
            Self::File(file) => file.code,
            Self::Field(diagnostic) => diagnostic.code,
            Self::Export(flaw) | Self::Vitals(flaw) => flaw.code,
        }
    }

    pub fn severity(&self) -> Severity {
        self.code().severity()
    }

    pub fn blocks_export(&self) -> bool {
        self.severity() == Severity::Error && !matches!(self, Self::Export(_))
    }

    pub fn message(&self) -> &str {
        match self {
            Self::File(file) => &file.error.message,
            Self::Field(diagnostic) => &diagnostic.message,
            Self::Export(flaw) | Self::Vitals(flaw) => &flaw.message,
        }
    }

    pub fn help(&self) -> Option<String> {
        match self {
            Self::File(file) => file.error.help.clone(),
            Self::Field(diagnostic) => diagnostic.suggestion.as_ref().map(|near| format!("did you mean `{near}`?")),
            Self::Export(flaw) | Self::Vitals(flaw) => flaw.help.clone(),
        }
    }

    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        if let Self::Field(diagnostic) = self { Some(diagnostic) } else { None }
    }

    pub fn source(&self, disk: &Disk) -> Option<Source> {
        Locator::new(disk).problem(self)
    }
}

/// A stretch of a file.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: Arc<str>,
    pub span: Range<usize>,
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn of_error(path: PathBuf, error: &ReadError) -> Self {
        let (text, _) = read_lossily(&path).unwrap_or_default();
        let span = span_of_error(&text, error);
        Self { path, text: text.into(), span, line: error.line, column: error.column }
    }
}

/// The word at which reading stopped.
pub fn span_of_error(text: &str, error: &ReadError) -> Range<usize> {
    let line_start: usize = text.split_inclusive('\n').take(error.line.saturating_sub(1)).map(str::len).sum();
    let start = text[line_start..]
        .char_indices()
        .nth(error.column.saturating_sub(1))
        .map_or(text.len(), |(at, _)| line_start + at);
    start..start + text[start..].find(|letter| !is_name_character(letter)).unwrap_or(text.len() - start)
}

/// Where fields of an asset stand in its text, each perhaps narrowed to some bytes of its formula.
pub fn spans_in<'p>(
    text: &str,
    fields: impl IntoIterator<Item = (&'p FieldPath, Option<Range<usize>>)>,
) -> Vec<Range<usize>> {
    let root = std::cell::LazyCell::new(|| Node::parse(text));
    let span = |(path, within): (&FieldPath, _)| {
        root.as_ref().map_or(0..0, |root| first_line(text, locate(root, &Vec::from_iter(&path.0), within)))
    };
    fields.into_iter().map(span).collect()
}

/// A value spread over lines is marked by its first.
fn first_line(text: &str, span: Range<usize>) -> Range<usize> {
    span.start..text[span.clone()].find(['\r', '\n']).map_or(span.end, |length| span.start + length)
}

/// Finds many places, without parsing a file again for each.
pub struct Locator<'d> {
    disk: &'d Disk,
    parsed: HashMap<&'d Path, (Option<Node<'d>>, LineIndex<'d>)>,
}

impl<'d> Locator<'d> {
    pub fn new(disk: &'d Disk) -> Self {
        Self { disk, parsed: HashMap::new() }
    }

    pub fn problem(&mut self, problem: &Problem) -> Option<Source> {
        match problem {
            Problem::File(file) => Some(Source::of_error(self.disk.path.join(&file.file), &file.error)),
            Problem::Field(Diagnostic { asset, path, span, .. }) => self.field(asset, path, span.clone()),
            Problem::Export(flaw) | Problem::Vitals(flaw) => {
                self.in_file(self.disk.main.as_ref()?, &Vec::from_iter(&flaw.field.0), None)
            }
        }
    }

    /// Points at the field, or at as much of its path as the file writes.
    pub fn field(&mut self, asset: &AssetId, path: &FieldPath, within: Option<Range<usize>>) -> Option<Source> {
        let file = self.disk.file(asset)?;
        let in_bundle = [Segment::Field(asset.kind.bundle_field()), Segment::Key(asset.name.clone())];
        let segments: Vec<&Segment> = in_bundle.iter().filter(|_| self.disk.is_bundle).chain(&path.0).collect();
        self.in_file(file, &segments, within)
    }

    fn in_file(&mut self, file: &'d File, segments: &[&Segment], within: Option<Range<usize>>) -> Option<Source> {
        let parse = || (Node::parse(&file.text), LineIndex::new(&file.text));
        let (root, lines) = self.parsed.entry(&file.path).or_insert_with(parse);
        let span = root.as_ref().map_or(0..0, |root| first_line(&file.text, locate(root, segments, within)));
        let (line, column) = lines.line_and_column(span.start);
        Some(Source { path: file.path.clone(), text: file.text.clone(), span, line, column })
    }
}

fn locate(node: &Node, path: &[&Segment], within: Option<Range<usize>>) -> Range<usize> {
    let Some(group) = &node.group else {
        let narrowed = within.and_then(|within| node.quoted()?.span_of(within));
        return match narrowed {
            Some(span) if path.is_empty() => node.span.start + span.start..node.span.start + span.end,
            _ => node.span.clone(),
        };
    };
    let item = match path.first() {
        Some(Segment::Key(key)) if group.bracket == Bracket::Map => {
            let item = group.find(key.as_str());
            match item.and_then(|item| item.key.as_ref()) {
                Some(key) if path.len() == 1 && within.is_none() => return key.span.clone(),
                _ => item,
            }
        }
        _ if is_wrapper(group) => return locate(&group.items[0].value, path, within),
        Some(Segment::Field(name)) => group.find(name),
        Some(Segment::Index(index)) if group.bracket == Bracket::List => group.items.get(*index),
        _ => None,
    };
    item.map_or(node.span.clone(), |item| locate(&item.value, &path[1..], within))
}

/// A variant that holds one value, such as `Seconds(2)`. JSON writes any as a map from its name to its contents.
fn is_wrapper(group: &Group) -> bool {
    let [only] = &group.items[..] else { return false };
    match group.bracket {
        Bracket::Round => !group.name.is_empty() && only.key.is_none(),
        Bracket::Map => only.name().starts_with(char::is_uppercase),
        Bracket::List => false,
    }
}
