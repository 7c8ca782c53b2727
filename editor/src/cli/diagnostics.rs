//! Problems as rustc prints them, and as JSON.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use gasworks_core::authoring::{Diagnostic, DiagnosticCode, Severity};
use serde_json::{Value, json};

use crate::project::{Disk, Problem, Source};

pub struct Report {
    pub severity: Severity,
    pub code: Option<DiagnosticCode>,
    pub message: String,
    pub help: Option<String>,
    pub source: Option<Source>,
    pub field: Option<Diagnostic>,
}

impl Report {
    pub fn error(message: String) -> Self {
        Self { severity: Severity::Error, code: None, message, help: None, source: None, field: None }
    }

    pub fn of(problem: &Problem, source: Option<Source>) -> Self {
        let (message, field) = (problem.message().to_owned(), problem.diagnostic().cloned());
        Self { severity: problem.severity(), code: Some(problem.code()), message, help: problem.help(), source, field }
    }

    pub fn all(disk: &Disk, problems: impl IntoIterator<Item = Problem>) -> Vec<Self> {
        problems.into_iter().map(|problem| Self::of(&problem, problem.source(disk))).collect()
    }

    /// To standard error, in colour if that is a terminal.
    pub fn print(&self) {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&self.message);
        let mut group = Group::with_title(match self.code {
            Some(code) => title.id(code.to_string()),
            None => title,
        });
        if let Some(Source { path, text, span, .. }) = &self.source {
            let snippet = Snippet::source(&**text).path(path.display().to_string());
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span.clone())));
        }
        if let Some(Diagnostic { asset, path, .. }) = &self.field {
            group = group.element(Level::NOTE.message(if path.is_empty() {
                format!("in {asset}")
            } else {
                format!("in {asset}, at {path}")
            }));
        }
        group = group.elements(self.help.as_ref().map(|help| Level::HELP.message(help)));
        anstream::eprintln!("{}\n", Renderer::styled().render(&[group]));
    }

    pub fn json(&self) -> Value {
        json!({
            "severity": if self.severity == Severity::Error { "error" } else { "warning" },
            "code": self.code.map(|code| code.to_string()),
            "message": self.message,
            "help": self.help,
            "file": self.source.as_ref().map(|source| source.path.display().to_string()),
            "line": self.source.as_ref().map(|source| source.line),
            "column": self.source.as_ref().map(|source| source.column),
            "kind": self.field.as_ref().map(|field| field.asset.kind),
            "asset": self.field.as_ref().map(|field| &field.asset.name),
            "field": self.field.as_ref().map(|field| field.path.to_string()),
        })
    }
}
