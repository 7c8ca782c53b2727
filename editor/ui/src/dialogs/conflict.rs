//! Asks whose change stands, where both the editor and the disk have changed the same thing.

use std::time::{Duration, Instant};

use egui::text::{LayoutJob, TextFormat};
use egui::{Id, RichText, Ui};
use gasworks_analysis::report::counted;
use gasworks_project::disk::text_diff;
use gasworks_project::{Clash, Part, Side};
use intents::{Intent, View};
use similar::ChangeTag;
use widgets::theme::{self, ROW};

use super::controls::{Answer, button_row};
use super::safety::Stopped;

const MOST_LINES: usize = 400;
const SIDE_COLUMN: f32 = 72.0;

/// Asks about one asset after another, and then goes on with the save that they stopped.
pub(super) fn show(ui: &mut Ui, view: &View, stopped: &Stopped) -> Answer {
    let Some((part, conflict)) = view.document.conflicts().next() else {
        if let Stopped::Save { then } = stopped {
            view.ask(Intent::Save { is_forced: false, then: then.clone() });
        }
        return Answer::Cancelled;
    };
    let clashes = &conflict.clashes;
    ui.set_width(theme::DIALOG_WIDTH * 1.5);
    let title = match part {
        Part::Asset(id) => format!("{} has changed on disk too", id.name),
        Part::Settings => "The project's settings have changed on disk too".to_owned(),
    };
    super::controls::title(ui, &title);
    let id = Id::new(("conflict", part, clashes));
    let chosen = widgets::remembering(ui, id, |ui, chosen: &mut Vec<Option<Side>>| {
        chosen.resize(clashes.len(), None);
        if clashes.is_empty() {
            whole_texts(ui, view, part);
        } else {
            fields(ui, view, part, clashes, chosen);
        }
        chosen.iter().copied().collect::<Option<Vec<Side>>>()
    });
    let others = view.document.conflicts().len() - 1;
    let resolve = |ui: &Ui, sides| {
        ui.data_mut(|data| data.remove::<Vec<Option<Side>>>(id));
        view.ask(Intent::Resolve(part.clone(), sides));
    };
    button_row(ui, |ui| {
        let labels = match clashes.len() {
            0 if view.document.sides(part)[1].is_none() => ["Keep mine", "Delete mine too"],
            0 | 1 => ["Keep mine", "Take theirs"],
            _ => ["Keep all mine", "Take all theirs"],
        };
        if clashes.len() > 1 {
            let merge = widgets::primary_button(ui, "Merge", chosen.is_some());
            if merge.on_disabled_hover_text("Choose a side for each field first").clicked() {
                resolve(ui, chosen.unwrap_or_default());
            }
        }
        for (label, side) in labels.into_iter().zip([Side::Mine, Side::Theirs]) {
            if ui.button(label).clicked() {
                resolve(ui, vec![side; clashes.len().max(1)]);
            }
        }
        let until_then = if view.document.has_unsaved_renames() {
            "Until you do, nothing is saved, since a rename is saved whole"
        } else {
            "Until you do, saving leaves its file alone"
        };
        let is_put_off = ui.button("Decide later").on_hover_text(until_then).clicked();
        if others > 0 {
            ui.weak(format!("Then {}.", counted(others, "other asset")));
        }
        if is_put_off { Answer::Cancelled } else { Answer::Pending }
    })
}

fn fields(ui: &mut Ui, view: &View, part: &Part, clashes: &[Clash], chosen: &mut [Option<Side>]) {
    let these = if clashes.len() == 1 { "One field was".to_owned() } else { format!("{} fields were", clashes.len()) };
    ui.label(format!("{these} changed both here and on disk. Every other change is kept, yours and theirs."));
    tell_of_new_name(ui, view, part);
    panel(view).show(ui, |ui| {
        let height = (ui.ctx().content_rect().height() * 0.5).min(16.0 * ROW);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                for (index, (clash, chosen)) in clashes.iter().zip(chosen).enumerate() {
                    if index > 0 {
                        ui.add_space(6.0);
                    }
                    widgets::strong(ui, &clash.field);
                    for (side, word, value) in
                        [(Side::Mine, "Mine", &clash.mine), (Side::Theirs, "Theirs", &clash.theirs)]
                    {
                        ui.horizontal(|ui| {
                            let left = ui.cursor().left();
                            // With one field, the buttons below are the choice.
                            if clashes.len() == 1 {
                                widgets::subdued(ui, word);
                            } else {
                                widgets::named(
                                    ui.radio_value(chosen, Some(side), word),
                                    &format!("{word} for {}", clash.field),
                                );
                            }
                            ui.add_space((left + SIDE_COLUMN - ui.cursor().left()).max(0.0));
                            let value = RichText::new(value).font(theme::code());
                            ui.add(egui::Label::new(value).wrap());
                        });
                    }
                }
                widgets::scroll_to_focus(ui);
            },
        );
    });
}

/// For what cannot be merged: one side has no file or no text that reads, or each has made an asset of its own.
fn whole_texts(ui: &mut Ui, view: &View, part: &Part) {
    let sides = view.document.sides(part);
    let new = if let Part::Asset(id) = part { view.document.new_name_of(id) } else { None };
    let done = match (new, &sides[0]) {
        (Some(new), _) => format!("renamed it to {}", new.name),
        (None, Some(_)) => "unsaved changes to it".to_owned(),
        (None, None) => "deleted it".to_owned(),
    };
    let happened = if sides[1].is_some() { "changed" } else { "deleted" };
    ui.label(format!("You have {done}, and something else has {happened} its file."));
    tell_of_new_name(ui, view, part);
    if let Part::Asset(id) = part
        && view.project.draft_of(new.unwrap_or(id)).is_some()
        && view.document.saved().contains(id)
    {
        ui.weak("Your text has an error. To merge the two, decide later, mend it and save.");
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new("− only in theirs").color(view.palette.error));
        ui.label(RichText::new("+ only in mine").color(view.palette.good));
    });
    let [mine, theirs] = sides.map(|text| text.unwrap_or_default().replace("\r\n", "\n"));
    panel(view).show(ui, |ui| {
        egui::ScrollArea::both()
            .max_height(11.0 * ROW)
            .auto_shrink([false, true])
            .show(ui, |ui| ui.add(egui::Label::new(difference(view, &theirs, &mine)).extend().selectable(true)));
    });
}

fn tell_of_new_name(ui: &mut Ui, view: &View, part: &Part) {
    if let Part::Asset(id) = part
        && let Some(new) = view.document.new_name_of(id)
        && view.document.saved().contains(id)
    {
        ui.weak(format!("Whichever you choose, it keeps the name {}.", new.name));
    }
}

fn panel(view: &View) -> egui::Frame {
    egui::Frame::NONE.fill(view.palette.panel).corner_radius(theme::RADIUS).inner_margin(8.0)
}

fn difference(view: &View, theirs: &str, mine: &str) -> LayoutJob {
    let [theirs, mine] = [theirs, mine].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let ops = text_diff::ops(&theirs, &mine, Some(Instant::now() + Duration::from_millis(50)));
    let (mut job, mut lines) = (LayoutJob::default(), 0);
    let mut add = |text: String, color| job.append(&text, 0.0, TextFormat::simple(theme::code(), color));
    for (index, group) in similar::group_diff_ops(ops, 2).iter().enumerate() {
        if index > 0 && lines < MOST_LINES {
            add("  …\n".into(), view.palette.label);
        }
        for change in group.iter().flat_map(|op| op.iter_changes(&theirs, &mine)).take(MOST_LINES.saturating_sub(lines))
        {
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
