//! All that is wrong with a project, and where in its files that is.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use gasworks_core::authoring::*;
use ron2::ast::{Expr, StructBody};

use super::files::{line_and_column, read_text};
use super::{Disk, Project, Unreadable, lints};

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    File(Unreadable),
    Field(Diagnostic),
}

/// Errors first.
pub fn problems(project: &Project) -> Vec<Problem> {
    let diagnostics = errors(&project.bundle).into_iter().chain(lints::warnings(project));
    project.unreadable.iter().cloned().map(Problem::File).chain(diagnostics.map(Problem::Field)).collect()
}

impl Problem {
    pub fn code(&self) -> DiagnosticCode {
        match self {
            Self::File(file) => file.code,
            Self::Field(diagnostic) => diagnostic.code,
        }
    }

    pub fn severity(&self) -> Severity {
        self.code().severity()
    }

    pub fn message(&self) -> &str {
        match self {
            Self::File(file) => &file.error.message,
            Self::Field(diagnostic) => &diagnostic.message,
        }
    }

    pub fn help(&self) -> Option<String> {
        match self {
            Self::File(file) => file.error.help.clone(),
            Self::Field(diagnostic) => diagnostic.suggestion.as_ref().map(|near| format!("did you mean `{near}`?")),
        }
    }

    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        if let Self::Field(diagnostic) = self { Some(diagnostic) } else { None }
    }

    pub fn source(&self, disk: &Disk) -> Option<Source> {
        match self {
            Self::File(file) => Some(Source::of_error(disk.path.join(&file.file), &file.error)),
            Self::Field(diagnostic) => {
                Source::of_field(disk, &diagnostic.asset, &diagnostic.path, diagnostic.span.clone())
            }
        }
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
        let lossy = || {
            fs::metadata(&path)
                .ok()
                .filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES as u64)
                .and_then(|_| fs::read(&path).ok())
        };
        let text =
            read_text(&path).unwrap_or_else(|_| String::from_utf8_lossy(&lossy().unwrap_or_default()).into_owned());
        let line_start: usize = text.split_inclusive('\n').take(error.line.saturating_sub(1)).map(str::len).sum();
        let start = text[line_start..]
            .char_indices()
            .nth(error.column.saturating_sub(1))
            .map_or(text.len(), |(at, _)| line_start + at);
        let word = text[start..].find(|letter| !is_name_character(letter)).unwrap_or(text.len() - start);
        Self { path, text: text.into(), span: start..start + word, line: error.line, column: error.column }
    }

    /// Points at the field, or at as much of its path as the file writes.
    pub fn of_field(disk: &Disk, asset: &AssetId, path: &FieldPath, within: Option<Range<usize>>) -> Option<Self> {
        let file = disk.file(asset)?;
        let in_bundle = [Segment::Field(asset.kind.bundle_field()), Segment::Key(asset.name.clone())];
        let segments: Vec<&Segment> = in_bundle.iter().filter(|_| disk.is_bundle).chain(&path.0).collect();
        let document = ron2::ast::parse_document(&file.text).ok();
        let span =
            document.and_then(|document| Some(locate(document.value.as_ref()?, &segments, within))).unwrap_or(0..0);
        // A value spread over lines is marked by its first.
        let span =
            span.start..file.text[span.clone()].find(['\r', '\n']).map_or(span.end, |length| span.start + length);
        let (line, column) = line_and_column(&file.text, span.start);
        Some(Self { path: file.path.clone(), text: file.text.clone(), span, line, column })
    }
}

fn bytes(expression: &Expr) -> Range<usize> {
    expression.span().start_offset..expression.span().end_offset
}

fn locate(expression: &Expr, path: &[&Segment], within: Option<Range<usize>>) -> Range<usize> {
    let (fields, only) = match expression {
        Expr::AnonStruct(value) => (&value.fields[..], None),
        Expr::Option(option) => (&[][..], option.value.as_ref().map(|some| &some.expr)),
        Expr::Struct(value) => match &value.body {
            Some(StructBody::Fields(body)) => (&body.fields[..], None),
            Some(StructBody::Tuple(body)) => (&[][..], body.elements.first().map(|element| &element.expr)),
            None => (&[][..], None),
        },
        _ => (&[][..], None),
    };
    if let Some(only) = only {
        return locate(only, path, within);
    }
    let inner = match (path.first(), expression) {
        (None, Expr::String(text)) => {
            // With escapes, the text's bytes are not the file's.
            let (start, is_plain) = (text.span.start_offset + 1, text.raw.len() == text.value.len() + 2);
            return within.filter(|_| is_plain).map_or(bytes(expression), |span| start + span.start..start + span.end);
        }
        (Some(Segment::Field(name)), _) => {
            fields.iter().find(|field| field.name.name == *name).map(|field| &field.value)
        }
        (Some(Segment::Index(index)), Expr::Seq(list)) => list.items.get(*index).map(|item| &item.expr),
        (Some(Segment::Key(key)), Expr::Map(map)) => {
            let entry =
                map.entries.iter().find(|entry| matches!(&entry.key, Expr::String(text) if text.value == key.as_str()));
            match entry {
                Some(entry) if path.len() == 1 && within.is_none() => return bytes(&entry.key),
                entry => entry.map(|entry| &entry.value),
            }
        }
        _ => None,
    };
    inner.map_or(bytes(expression), |inner| locate(inner, &path[1..], within))
}
