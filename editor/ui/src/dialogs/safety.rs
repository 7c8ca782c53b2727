//! The questions that keep work from being lost: what becomes of a draft, and whether to recover.

use std::path::Path;

use egui::Ui;
use forms::problem_text;
use gasworks_analysis::report::listed;
use gasworks_project::disk::recovery::Orphan;
use gasworks_project::edit::drafts::read_error;
use intents::{Departure, Intent, View};

use super::controls::{Answer, buttons, error};

/// What a draft or a conflict has stood in the way of.
pub enum Stopped {
    Edit,
    Save { then: Option<Departure> },
}

pub(super) fn draft(ui: &mut Ui, view: &View, file: &Path, stopped: &Stopped) -> Answer {
    let Some(text) = view.project.drafts.get(file) else { return Answer::Cancelled };
    let name = view.project.asset_of_file(file).map_or(file.display().to_string(), |id| id.name.to_string());
    let (title, outcome) = match stopped {
        Stopped::Edit => (
            "Nothing was changed".to_owned(),
            format!(
                "This would change {name}, whose text has an error. Mend it or discard that typing, and try again."
            ),
        ),
        Stopped::Save { .. } => (
            format!("Your typing in {name} was not saved"),
            format!("All else is saved, and so is {name} as it last read. What you typed after that is still here."),
        ),
    };
    ui.heading(title);
    ui.label(outcome);
    if let Some(found) = read_error(file, text) {
        error(ui, &format!("Line {}: {}", found.line, problem_text(&found.message, found.help)));
    }
    let answer = buttons(ui, "Mend the text", true, Some("Discard that typing"));
    let file = file.to_owned();
    match answer {
        Answer::Accepted => view.ask(Intent::Mend(file)),
        Answer::Other => {
            view.edit(format!("discard the typing in {name}"), move |project| _ = project.drafts.remove(&file));
            if let Stopped::Save { then } = stopped {
                view.ask(Intent::Save { is_forced: false, then: then.clone() });
            }
        }
        Answer::Pending | Answer::Cancelled => {}
    }
    answer
}

pub(super) fn recover(ui: &mut Ui, view: &View, orphan: &Orphan) -> Answer {
    let names = orphan.work.names();
    let more = names.len().checked_sub(6).filter(|more| *more > 0).map(|more| format!("{more} more"));
    ui.heading("Restore your unsaved work?");
    let place = match (&orphan.work.place, orphan.work.example) {
        (Some(place), _) => place.display().to_string(),
        (None, Some(example)) => format!("the {} example", example.title()),
        (None, None) => "the starter".to_owned(),
    };
    ui.label(format!(
        "Gasworks stopped without saving {}, in {place}.",
        listed(names.into_iter().take(6).chain(more), "and")
    ));
    ui.weak("Restoring changes no file until you save. Cancel keeps the work for next time.");
    let answer = buttons(ui, "Restore", true, Some("Discard"));
    match answer {
        Answer::Accepted => view.ask(Intent::Recover(orphan.clone().into())),
        Answer::Other => orphan.discard(),
        Answer::Pending | Answer::Cancelled => {}
    }
    answer
}
