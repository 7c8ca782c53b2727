//! A file as text: an asset's, in step with its form and graph, or a broken one's, to be mended.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use forms::problem_text;
use gasworks_core::authoring::*;
use gasworks_project::edit::drafts::read_error;
use gasworks_project::{Disk, Item, Project, span_of_error, spans_in};
use intents::{Command, Face, Intent, View};
use widgets::{Row, Underline};

/// What was last worked out for a file, since that takes parsing it.
#[derive(Clone, Default)]
struct Memory {
    item: Option<(Item, String)>,
    /// The text and the problems that the underlines are for.
    marked: (String, Vec<Diagnostic>),
    underlines: Vec<Underline>,
}

/// The editor shows plain line ends, and the file keeps its own.
fn with_line_ends(typed: String, of: &str) -> String {
    if of.contains("\r\n") { typed.replace("\r\n", "\n").replace('\n', "\r\n") } else { typed }
}

pub fn asset(ui: &mut Ui, view: &View, id: &AssetId) {
    let Some(item) = view.project.item(id) else { return };
    widgets::remembering(ui, Id::new(("text", id)), |ui, memory: &mut Memory| {
        memory.item.take_if(|(known, _)| *known != item);
        let own = memory.item.get_or_insert_with(|| (item.clone(), item.text())).1.clone();
        let draft = view.project.draft_of(id);
        let problems = view
            .problems
            .iter()
            .filter_map(|problem| problem.diagnostic())
            .filter(|problem| problem.asset == *id && draft.is_none());
        let written = draft.unwrap_or(&own);
        let go_to = view
            .reveal
            .filter(|reveal| reveal.asset == *id && reveal.frames > 0 && !reveal.path.is_empty())
            .map(|reveal| &reveal.path);
        if view.document.disk().is_some_and(Disk::is_json) {
            widgets::padded(ui, |ui| {
                widgets::note(
                    ui,
                    (icon::INFO, view.palette.label),
                    "This asset is part of a JSON bundle, and JSON cannot hold comments.",
                )
            });
        }
        if let Some(typed) = editor(ui, view, &item.file(), written, problems.cloned().collect(), go_to, memory) {
            let id = id.clone();
            view.edit(format!("type in {}", id.name), move |project| project.retype(&id, &typed));
        }
    });
}

pub fn broken_file(ui: &mut Ui, view: &View, file: &Path) {
    let Some(unreadable) = view.project.unreadable.iter().find(|unreadable| unreadable.file == file) else { return };
    let (saved, draft) = (view.document.disk().and_then(|disk| disk.broken_text(file)), view.project.drafts.get(file));
    let written = draft.or(saved).filter(|_| unreadable.code == DiagnosticCode::UnreadableFile);
    widgets::padded(ui, |ui| {
        ui.heading(file.display().to_string());
        ui.horizontal(|ui| match written.map(|text| read_error(file, text)) {
            None => {
                _ = widgets::note(
                    ui,
                    view.palette.severity(Severity::Error),
                    &problem_text(&unreadable.error.message, unreadable.error.help.clone()),
                )
            }
            Some(Some(_)) => _ = widgets::subdued(ui, "This file did not load. Mend it here, and save."),
            Some(None) if draft.is_none() => {
                _ = widgets::note(
                    ui,
                    view.palette.severity(Severity::Error),
                    &problem_text(&unreadable.error.message, Some("mend the letters marked �, and save".into())),
                )
            }
            Some(None) => {
                ui.colored_label(view.palette.good, format!("{} It reads now.", icon::CHECK_CIRCLE));
                if widgets::primary_button(ui, "Save and load it", true).clicked() {
                    view.run(Command::Save);
                }
            }
        });
    });
    let Some(written) = written else { return };
    widgets::remembering(ui, Id::new(("text", file)), |ui, memory: &mut Memory| {
        if let Some(typed) = editor(ui, view, file, written, Vec::new(), None, memory) {
            let (file, draft) = (file.to_owned(), Some(Arc::<str>::from(typed)).filter(|typed| Some(typed) != saved));
            view.edit(format!("type in {}", file.display()), move |project: &mut Project| {
                _ = match draft {
                    Some(draft) => project.drafts.insert(file, draft),
                    None => project.drafts.remove(&file),
                }
            });
        }
    });
}

fn editor(
    ui: &mut Ui,
    view: &View,
    file: &Path,
    written: &str,
    problems: Vec<Diagnostic>,
    go_to: Option<&FieldPath>,
    memory: &mut Memory,
) -> Option<String> {
    let text = written.replace("\r\n", "\n");
    if (&memory.marked.0, &memory.marked.1) != (&text, &problems) || text.is_empty() {
        memory.underlines = underlines(view, file, &text, &problems);
        memory.marked = (text.clone(), problems);
    }
    let mut go_to: Option<Range<usize>> = go_to.and_then(|path| spans_in(&text, [(path, None)]).pop());
    egui::Panel::bottom(ui.id().with("problems"))
        .frame(egui::Frame::NONE.inner_margin(4.0))
        .resizable(false)
        .show_separator_line(!memory.underlines.is_empty())
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for Underline { span, icon, message } in memory.underlines.iter().take(3) {
                let line = format!("Line {}: {message}", text[..span.start].matches('\n').count() + 1);
                let shown = Row { icon: Some(*icon), ..Row::flat(&line) }.show(ui);
                go_to = go_to.take().or(shown.is_chosen().then(|| span.clone()));
                shown.response.on_hover_text(message);
            }
        });
    widgets::code_editor(ui, Id::new(("editor", file)), "Text of the file", &text, &memory.underlines, go_to)
        .map(|typed| with_line_ends(typed, written))
}

fn underlines(view: &View, file: &Path, text: &str, problems: &[Diagnostic]) -> Vec<Underline> {
    if let Some(error) = read_error(file, text) {
        let message = problem_text(&error.message, error.help.clone());
        let span = span_of_error(text, &error);
        let span = span.start..span.end.max(span.start + text[span.start..].chars().next().map_or(0, char::len_utf8));
        return vec![Underline { span, icon: view.palette.severity(Severity::Error), message }];
    }
    let spans = spans_in(text, problems.iter().map(|problem| (&problem.path, problem.span.clone())));
    let underline = |(span, problem): (Range<usize>, &Diagnostic)| {
        let help = problem.suggestion.as_ref().map(|near| format!("did you mean `{near}`?"));
        Underline {
            span,
            icon: view.palette.severity(problem.code.severity()),
            message: problem_text(&problem.message, help),
        }
    };
    spans.into_iter().zip(problems).map(underline).collect()
}

/// Stands over a form or a graph whose text is ahead of it. Says whether there is such a text.
pub fn draft_notice(ui: &mut Ui, view: &View, id: &AssetId) -> bool {
    let has_draft = view.project.draft_of(id).is_some();
    if has_draft {
        widgets::padded(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(
                    view.palette.warning,
                    format!("{} Its text has an error, so this is how it last read.", icon::WARNING),
                );
                if ui.button("Mend the text").clicked() {
                    view.ask(Intent::CommandOn(Command::Turn(Face::Text), id.clone()));
                }
                if ui.button("Discard that typing").clicked() {
                    let id = id.clone();
                    view.edit(format!("discard the typing in {}", id.name), move |project| project.drop_draft(&id));
                }
            });
        });
    }
    has_draft
}
