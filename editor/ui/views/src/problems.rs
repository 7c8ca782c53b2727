//! Every error and warning of the project, each a way to its field, and the buttons that answer a warning.

use egui::{Align, Layout, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use forms::problem::{Remedies, fix_button, offer, problem_text};
use gasworks_core::authoring::{Diagnostic, Severity};
use gasworks_project::{PROJECT_FILE, Problem};
use intents::{Command, Intent, View};
use widgets::theme::ROW;
use widgets::{Row, RowResponse};

/// Kept free at the end of every warning's row, so that the codes and the buttons line up.
const BUTTONS_WIDTH: f32 = 240.0;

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

/// The asset or file, and where in it.
fn place(problem: &Problem) -> (String, String) {
    match problem {
        Problem::File(file) => {
            (file.file.display().to_string(), format!("line {}, column {}", file.error.line, file.error.column))
        }
        Problem::Field(Diagnostic { asset, path, .. }) => {
            (asset.name.to_string(), gasworks_analysis::report::field_words(path))
        }
        Problem::Export(flaw) => (PROJECT_FILE.to_owned(), gasworks_analysis::report::field_words(&flaw.field)),
        Problem::Vitals(flaw) => ("Project settings".to_owned(), gasworks_analysis::report::field_words(&flaw.field)),
    }
}

pub fn line(problem: &Problem) -> String {
    format!("{}: {}", place(problem).0, problem_text(problem.message(), problem.help()))
}

pub fn row(ui: &mut Ui, view: &View, problem: &Problem) {
    let message = problem_text(problem.message(), problem.help());
    let ((_, detail), text, code) = (place(problem), line(problem), problem.code().to_string());
    let severity = view.palette.severity(problem.severity());
    let row =
        Row { detail: &detail, icon: Some(severity), marks: vec![(&code, view.palette.label)], ..Row::flat(&text) };
    let shown = match problem.diagnostic().and_then(|problem| Remedies::of(view, problem)) {
        Some(remedies) => with_buttons(ui, view, remedies, row),
        None => row.show(ui),
    };
    match problem {
        Problem::Field(Diagnostic { asset, path, .. }) if shown.is_chosen() => {
            view.ask(Intent::Reveal(asset.clone(), path.clone()))
        }
        Problem::Export(_) | Problem::Vitals(_) if shown.is_chosen() => view.run(Command::ProjectSettings),
        Problem::Field(_) | Problem::Export(_) | Problem::Vitals(_) => _ = shown.response.on_hover_text(message),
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

fn with_buttons(ui: &mut Ui, view: &View, Remedies { problem, fix, silencing }: Remedies, row: Row) -> RowResponse {
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let is_roomy = line.width() > 3.5 * BUTTONS_WIDTH;
    let (left, right) = line.split_left_right_at_x(line.right() - if is_roomy { BUTTONS_WIDTH } else { 3.0 * ROW });
    let shown = row.show(&mut ui.new_child(UiBuilder::new().max_rect(left)));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(right).layout(Layout::left_to_right(Align::Center)));
    offer(view, problem, silencing, |label| widgets::icon_button(ui, icon::BELL_SLASH, label));
    offer(view, problem, fix, |label| {
        if is_roomy { fix_button(ui, label, 24) } else { widgets::icon_button(ui, icon::WRENCH, label) }
    });
    shown
}
