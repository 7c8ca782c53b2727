//! What a tab says.

use egui::text::LayoutJob;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::Severity;
use intents::{Panel, Tab, View};

pub fn name(tab: &Tab) -> String {
    match tab {
        Tab::Asset(id) | Tab::Playtest(id) => id.name.to_string(),
        Tab::File(file) => file.file_name().unwrap_or_default().display().to_string(),
        Tab::Tool(tool) => tool.title().into(),
        Tab::Panel(panel) => panel.title().into(),
    }
}

pub fn of_tab(view: &View, tab: &Tab, is_passing: bool) -> LayoutJob {
    let ((icon, color), is_unsaved) = match tab {
        Tab::Asset(id) => (view.palette.kind(id.kind), view.document.unsaved_assets().contains(id)),
        Tab::File(file) => (view.palette.severity(Severity::Error), view.project.drafts.contains_key(file)),
        Tab::Playtest(_) => ((views::playtest::ICON, view.palette.label), false),
        Tab::Tool(tool) => ((tool.icon(), view.palette.label), false),
        Tab::Panel(panel) => return of_panel(view, *panel),
    };
    let (name, mark) = (format!("  {}", widgets::shortened(&name(tab), 28)), if is_unsaved { " ●" } else { "" });
    let mut title = widgets::spans([(icon, Some(color)), (&name, None), (mark, Some(view.palette.accent))]);
    title.sections[1].format.italics = is_passing;
    title
}

pub fn of_panel(view: &View, panel: Panel) -> LayoutJob {
    let (mark, color) = match panel {
        Panel::Problems if let Some(worst) = view.problems.iter().map(|problem| problem.severity()).min() => {
            let (icon, color) = view.palette.severity(worst);
            (format!("  {icon} {}", view.problems.len()), color)
        }
        Panel::Tests if !view.suite.results.is_empty() => {
            match view.suite.results.iter().filter(|checked| !checked.failures.is_empty()).count() {
                0 => (format!("  {}", icon::CHECK), view.palette.good),
                failed => (format!("  {} {failed}", icon::X_CIRCLE), view.palette.error),
            }
        }
        _ => (String::new(), view.palette.label),
    };
    widgets::spans([(panel.title(), None), (&mark, Some(color))])
}
