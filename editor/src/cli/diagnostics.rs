//! Problems as rustc prints them, and as JSON.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use gasworks_analysis::report::FaultReport;
use gasworks_core::authoring::{AssetId, Diagnostic, DiagnosticCode, FieldPath, Severity, Site};
use gasworks_project::{Disk, Fixes, Locator, Problem, Source, Unreadable};
use serde_json::{Value, json};

/// Bytes of a line on each side of a place, which is more than the renderer shows.
const CONTEXT: usize = 1024;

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

    pub fn warning(message: String) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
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
        Reporter::new(disk).all(problems)
    }

    /// To standard error, in colour if that is a terminal.
    pub fn print(&self) {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&self.message);
        let mut group = Group::with_title(match self.code {
            Some(code) => title.id(code.to_string()),
            None => title,
        });
        // The heading that the renderer writes, and the one with the column counted from the start of the line.
        let mut headings = None;
        if let Some(Source { path, text, span, line, column }) = &self.source {
            let (Range { start, end }, path) = (excerpt(text, span), path.display().to_string());
            if start > 0 && !text[..start].ends_with('\n') {
                let columns = [text[start..span.start].chars().count() + 1, *column];
                headings = Some(columns.map(|column| format!("{path}:{line}:{column}")));
            }
            let snippet = Snippet::source(&text[start..end]).line_start(*line).path(path);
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
        let mut text = Renderer::styled().render(&[group]) + if self.source.is_some() { "\n\n" } else { "\n" };
        if let Some([written, right]) = headings {
            text = text.replacen(&written, &right, 1);
        }
        let mut stderr = anstream::stderr();
        // The stream would strip it too, but with one write for each stretch between two colours.
        if stderr.current_choice() == anstream::ColorChoice::Never {
            text = anstream::adapter::strip_str(&text).to_string();
        }
        // If standard error cannot be written, there is nowhere to say so.
        _ = stderr.write_all(text.as_bytes());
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

/// The line of a span, or the part of a long line around it. The renderer takes time for all that it is given.
fn excerpt(text: &str, span: &Range<usize>) -> Range<usize> {
    let from = text.floor_char_boundary(span.start.saturating_sub(CONTEXT));
    let until = text.floor_char_boundary(span.end + CONTEXT);
    let start = text[from..span.start].rfind('\n').map_or(from, |end| from + end + 1);
    start..text[span.end..until].find('\n').map_or(until, |length| span.end + length + 1)
}

/// Reports on one project many times, without reading any of it twice.
pub struct Reporter<'d> {
    pub locator: Locator<'d>,
    fixes: Fixes<'d>,
    unloaded: HashMap<AssetId, &'d Unreadable>,
}

impl<'d> Reporter<'d> {
    pub fn new(disk: &'d Disk) -> Self {
        let unloaded = disk.saved.unreadable.iter().rev().filter_map(|file| Some((file.asset()?, file))).collect();
        Self { locator: Locator::new(disk), fixes: Fixes::new(&disk.saved), unloaded }
    }

    pub fn all(&mut self, problems: impl IntoIterator<Item = Problem>) -> Vec<Report> {
        problems.into_iter().map(|problem| self.report(&problem)).collect()
    }

    fn report(&mut self, problem: &Problem) -> Report {
        let report = Report::of(problem, self.locator.problem(problem));
        let Some(diagnostic) = problem.diagnostic() else { return report };
        let fix = self.fixes.of(diagnostic).map(|fix| format!("the editor has a quick fix: {}", fix.label));
        let help = self.unloaded_cause(diagnostic).or(report.help);
        Report { help: help.into_iter().chain(fix).reduce(|help, fix| format!("{help}\n{fix}")), ..report }
    }

    /// An asset that is missing because its file did not load was not misspelt.
    fn unloaded_cause(&self, diagnostic: &Diagnostic) -> Option<String> {
        let is_missing = matches!(diagnostic.code, DiagnosticCode::MissingAsset | DiagnosticCode::MissingCurve);
        if !is_missing || self.unloaded.is_empty() {
            return None;
        }
        let broken = self.unloaded.get(&self.fixes.referent_at(diagnostic)?.asset()?)?;
        Some(format!("{} did not load; fix that first", broken.file.display()))
    }
}
