//! Every error and warning of the project, each a way to its field.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::{Diagnostic, Severity};

use crate::project::Problem;
use crate::ui::forms::problem_text;
use crate::ui::widgets::{self, Row};
use crate::ui::{Intent, View};

pub fn show(ui: &mut Ui, view: &View) {
    if view.problems.is_empty() {
        return widgets::empty_state(
            ui,
            icon::CHECK_CIRCLE,
            "No problems",
            "Errors and warnings appear here as you edit.",
            |_| {},
        );
    }
    egui::Frame::NONE
        .inner_margin(6.0)
        .show(ui, |ui| widgets::rows(ui, view.problems.len(), None, |ui, index| row(ui, view, &view.problems[index])));
}

pub fn row(ui: &mut Ui, view: &View, problem: &Problem) {
    let message = problem_text(problem.message(), problem.help());
    let (place, detail) = match problem {
        Problem::File(file) => {
            (file.file.display().to_string(), format!("line {}, column {}", file.error.line, file.error.column))
        }
        Problem::Field(Diagnostic { asset, path, .. }) => (asset.name.to_string(), crate::report::field_words(path)),
    };
    let (text, code) = (format!("{place}: {message}"), problem.code().to_string());
    let severity = view.palette.severity(problem.severity());
    let shown =
        Row { detail: &detail, icon: Some(severity), marks: vec![(&code, view.palette.label)], ..Row::flat(&text) }
            .show(ui);
    match problem {
        Problem::Field(Diagnostic { asset, path, .. }) if shown.is_chosen() => {
            view.ask(Intent::Reveal(asset.clone(), path.clone()))
        }
        Problem::Field(_) => _ = shown.response.on_hover_text(message),
        Problem::File(file) => {
            if shown.is_chosen() {
                view.ask(Intent::Mend(file.file.clone()));
            }
            let advice = "Click to mend it as text.";
            shown.response.on_hover_ui(|ui| {
                widgets::note(ui, view.palette.severity(Severity::Error), &format!("{detail}: {message}"));
                ui.label(advice);
            });
        }
    }
}
