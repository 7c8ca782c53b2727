//! Problems as rustc prints them, and as JSON.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use gasworks_analysis::report::FaultReport;
use gasworks_core::authoring::{AssetId, Diagnostic, DiagnosticCode, FieldPath, Severity, Site, Walk};
use gasworks_project::{Disk, Fix, Locator, Problem, Project, Source};
use serde_json::{Value, json};

pub struct Report {
    pub severity: Severity,
    pub code: Option<DiagnosticCode>,
    pub message: String,
    pub help: Option<String>,
    pub source: Option<Source>,
    pub field: Option<(AssetId, FieldPath)>,
}

impl Report {
    pub fn error(message: String) -> Self {
        Self { severity: Severity::Error, code: None, message, help: None, source: None, field: None }
    }

    pub fn of(problem: &Problem, source: Option<Source>) -> Self {
        let field = problem.diagnostic().map(|diagnostic| (diagnostic.asset.clone(), diagnostic.path.clone()));
        let message = problem.message().to_owned();
        Self { severity: problem.severity(), code: Some(problem.code()), message, help: problem.help(), source, field }
    }

    /// `when` says when and how often it happened.
    pub fn of_fault(locator: &mut Locator, fault: &FaultReport, when: &str) -> Self {
        let Site { asset, path, .. } = &fault.site;
        Self {
            severity: fault.severity(),
            source: locator.field(asset, path, None),
            field: Some((asset.clone(), path.clone())),
            ..Self::error(format!("fault {when}: {}", fault.fault))
        }
    }

    pub fn all(disk: &Disk, problems: impl IntoIterator<Item = Problem>) -> Vec<Self> {
        let mut locator = Locator::new(disk);
        let report = |problem: Problem| {
            let report = Self::of(&problem, locator.problem(&problem));
            let cause = problem.diagnostic().and_then(|diagnostic| unloaded_cause(&disk.saved, diagnostic));
            let fix = problem.diagnostic().and_then(|diagnostic| Fix::of(&disk.saved, diagnostic));
            let fix = fix.map(|fix| format!("the editor has a quick fix: {}", fix.label));
            let help = cause.or(report.help).into_iter().chain(fix).reduce(|help, fix| format!("{help}\n{fix}"));
            Self { help, ..report }
        };
        problems.into_iter().map(report).collect()
    }

    /// To standard error, in colour if that is a terminal.
    pub fn print(&self) {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&self.message);
        let mut group = Group::with_title(match self.code {
            Some(code) => title.id(code.to_string()),
            None => title,
        });
        if let Some(Source { path, text, span, line, .. }) = &self.source {
            // Only its own line, because the renderer takes time for all that it is given.
            let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
            let end = text[span.end..].find('\n').map_or(text.len(), |length| span.end + length + 1);
            let snippet = Snippet::source(&text[start..end]).line_start(*line).path(path.display().to_string());
            group =
                group.element(snippet.annotation(AnnotationKind::Primary.span(span.start - start..span.end - start)));
        }
        if let Some((asset, path)) = &self.field {
            group = group.element(Level::NOTE.message(if path.is_empty() {
                format!("in {asset}")
            } else {
                format!("in {asset}, at {path}")
            }));
        }
        group = group.elements(self.help.as_ref().map(|help| Level::HELP.message(help)));
        let gap = if self.source.is_some() { "\n" } else { "" };
        // If standard error cannot be written, there is nowhere to say so.
        _ = writeln!(anstream::stderr(), "{}{gap}", Renderer::styled().render(&[group]));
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
            "kind": self.field.as_ref().map(|(asset, _)| asset.kind),
            "asset": self.field.as_ref().map(|(asset, _)| &asset.name),
            "field": self.field.as_ref().map(|(_, path)| path.to_string()),
        })
    }
}

/// An asset that is missing because its file did not load was not misspelt.
fn unloaded_cause(project: &Project, diagnostic: &Diagnostic) -> Option<String> {
    let Diagnostic { code: DiagnosticCode::MissingAsset | DiagnosticCode::MissingCurve, asset, path, .. } = diagnostic
    else {
        return None;
    };
    let references = project.bundle.assets.get(asset)?.references();
    let here = references.iter().filter(|reference| reference.path == *path && reference.span == diagnostic.span);
    let broken = here.filter_map(|reference| reference.to.asset()).find_map(|id| project.unreadable_file(&id))?;
    Some(format!("{} did not load; fix that first", broken.file.display()))
}
