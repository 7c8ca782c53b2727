//! The questions that keep work from being lost: whose change stands, what becomes of a draft, and whether to recover.

use std::path::Path;

use egui::text::{LayoutJob, TextFormat};
use egui::{RichText, Ui};
use similar::{ChangeTag, TextDiff};

use super::{Answer, button_row, buttons, error};
use crate::project::Side;
use crate::project::drafts::read_error;
use crate::project::recovery::Orphan;
use crate::report::{counted, listed};
use crate::ui::forms::problem_text;
use crate::ui::intent::Departure;
use crate::ui::theme::{self, ROW};
use crate::ui::{Intent, View, widgets};

const MOST_LINES: usize = 400;

/// Asks about one asset after another.
pub(super) fn conflicts(ui: &mut Ui, view: &View) -> Answer {
    let Some(id) = view.document.conflicts().next() else { return Answer::Cancelled };
    ui.set_width(theme::DIALOG_WIDTH * 1.5);
    let sides = view.document.sides(id);
    ui.heading(format!("{} has changed on disk too", id.name));
    let new = view.document.new_name_of(id);
    let done = match (new, &sides[0]) {
        (Some(new), _) => format!("renamed it to {}", new.name),
        (None, Some(_)) => "unsaved changes to it".to_owned(),
        (None, None) => "deleted it".to_owned(),
    };
    let happened = if sides[1].is_some() { "changed" } else { "deleted" };
    ui.label(format!("You have {done}, and something else has {happened} its file."));
    if let Some(new) = new.filter(|_| view.document.saved().contains(id)) {
        ui.weak(format!("Whichever contents you choose, it keeps the name {}.", new.name));
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new("− only in theirs").color(view.palette.error));
        ui.label(RichText::new("+ only in mine").color(view.palette.good));
    });
    let [mine, theirs] = sides.map(|text| text.unwrap_or_default().replace("\r\n", "\n"));
    egui::Frame::NONE.fill(view.palette.panel).corner_radius(theme::RADIUS).inner_margin(8.0).show(ui, |ui| {
        egui::ScrollArea::both()
            .max_height(11.0 * ROW)
            .auto_shrink([false, true])
            .show(ui, |ui| ui.add(egui::Label::new(difference(view, &theirs, &mine)).extend().selectable(true)));
    });
    let others = view.document.conflicts().len() - 1;
    button_row(ui, |ui| {
        let pressed = [("Keep mine", Side::Mine), ("Take theirs", Side::Theirs)]
            .map(|(label, side)| ui.button(label).clicked().then_some(side));
        pressed.into_iter().flatten().for_each(|side| view.ask(Intent::Resolve(id.clone(), side)));
        let is_put_off =
            ui.button("Decide later").on_hover_text("Until you do, saving leaves its file alone").clicked();
        if others > 0 {
            ui.weak(format!("Then {}.", counted(others, "other asset")));
        }
        if is_put_off { Answer::Cancelled } else { Answer::Pending }
    })
}

fn difference(view: &View, theirs: &str, mine: &str) -> LayoutJob {
    let diff = TextDiff::configure().timeout(std::time::Duration::from_millis(50)).diff_lines(theirs, mine);
    let (mut job, mut lines) = (LayoutJob::default(), 0);
    let mut add = |text: String, color| job.append(&text, 0.0, TextFormat::simple(theme::code(), color));
    for (index, group) in diff.grouped_ops(2).iter().enumerate() {
        if index > 0 && lines < MOST_LINES {
            add("  …\n".into(), view.palette.label);
        }
        for change in group.iter().flat_map(|op| diff.iter_changes(op)).take(MOST_LINES.saturating_sub(lines)) {
            let (sign, color) = match change.tag() {
                ChangeTag::Delete => ('−', view.palette.error),
                ChangeTag::Insert => ('+', view.palette.good),
                ChangeTag::Equal => (' ', view.palette.label),
            };
            add(format!("{sign} {}\n", widgets::shortened(change.value().trim_end(), 400)), color);
            lines += 1;
        }
    }
    if lines == 0 {
        add("The text is the same. They differ in folder or line ends.".into(), view.palette.label);
    }
    job
}

/// What a draft has stood in the way of.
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
    let place = orphan.work.place.as_ref().map_or("the starter".to_owned(), |place| place.display().to_string());
    ui.label(format!(
        "Gasworks stopped without saving {}, in {place}.",
        listed(names.into_iter().take(6).chain(more), "and")
    ));
    ui.weak("Restoring changes no file until you save. Cancel keeps the work for next time.");
    let answer = buttons(ui, "Restore", true, Some("Discard"));
    match answer {
        Answer::Accepted => view.ask(Intent::Recover(orphan.clone())),
        Answer::Other => orphan.discard(),
        Answer::Pending | Answer::Cancelled => {}
    }
    answer
}
