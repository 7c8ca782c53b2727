//! A problem in words, and the buttons that fix or silence it.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::Diagnostic;
use gasworks_project::Fix;
use intents::View;
use widgets::theme::palette;

pub fn problem_text(message: &str, help: Option<String>) -> String {
    let sentence = |text: &str| capitalised(&widgets::prose(text)) + if text.ends_with('?') { "" } else { "." };
    std::iter::once(message).chain(help.as_deref()).map(sentence).collect::<Vec<_>>().join(" ")
}

pub fn show_problem(ui: &mut Ui, view: &View, problem: &Diagnostic) {
    let text =
        problem_text(&problem.message, problem.suggestion.as_ref().map(|near| format!("did you mean `{near}`?")));
    widgets::note(ui, palette(ui).severity(problem.code.severity()), &text).on_hover_text(problem.code.to_string());
    remedies(ui, view, problem);
}

pub struct Remedies<'a> {
    pub problem: &'a Diagnostic,
    pub fix: Option<Fix>,
    pub silencing: Option<Fix>,
}

impl<'a> Remedies<'a> {
    /// `None` if there is no button to show.
    pub fn of(view: &View, problem: &'a Diagnostic) -> Option<Self> {
        let (fix, silencing) = (Fix::of(view.project, problem), Fix::silencing(problem));
        (fix.is_some() || silencing.is_some()).then_some(Self { problem, fix, silencing })
    }
}

/// The buttons under a problem's message in a form or on a node.
fn remedies(ui: &mut Ui, view: &View, problem: &Diagnostic) {
    let Some(Remedies { fix, silencing, .. }) = Remedies::of(view, problem) else { return };
    ui.horizontal_wrapped(|ui| {
        offer(view, problem, fix, |label| fix_button(ui, label, 32));
        offer(view, problem, silencing, |label| {
            let help = format!("Allows {} throughout this {}.", problem.code, problem.asset.kind.noun());
            widgets::quiet_button(ui, icon::BELL_SLASH, label).on_hover_text(help)
        });
    });
}

pub fn fix_button(ui: &mut Ui, label: &str, letters: usize) -> egui::Response {
    widgets::named(widgets::quiet_button(ui, icon::WRENCH, &widgets::shortened(label, letters)), label)
}

pub fn offer(view: &View, warning: &Diagnostic, fix: Option<Fix>, button: impl FnOnce(&str) -> egui::Response) {
    if let Some(fix) = fix.filter(|fix| button(&fix.label).clicked()) {
        view.edit(format!("{} {} in {}", fix.verb, warning.code, warning.asset.name), |project| fix.apply(project));
    }
}
