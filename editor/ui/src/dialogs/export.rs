//! What the Export dialog asks besides a path, the project's list of exports, and what is said when some fail.

use std::path::{Path, PathBuf};

use egui::Ui;
use egui_phosphor::regular as icon;
use forms::problem_text;
use gasworks_analysis::report::counted;
use gasworks_core::authoring::Export;
use gasworks_project::disk::exports;
use gasworks_project::{ExportFormat, Problem};
use intents::{Command, Departure, ExportOptions, Intent, Panel, View};
use strum::VariantArray;
use views::problems;
use widgets::theme::ROW;

use super::controls::{Answer, buttons, error, first_errors, labelled};

const FORMAT_WIDTH: f32 = 140.0;
/// For the tick box and the button at the end of an entry's row.
const ROW_END_WIDTH: f32 = 136.0;
const MOST_ERRORS: usize = 3;
const LIST_HEIGHT: f32 = 9.0 * ROW;

/// A typed path starts from the project's folder, as those of its list do, and needs no ending.
pub(super) fn full_path(options: &ExportOptions, view: &View, typed: &Path) -> PathBuf {
    let place =
        view.document.disk().map(|disk| if disk.is_bundle { disk.path.with_file_name("") } else { disk.path.clone() });
    let file = place.or_else(std::env::home_dir).unwrap_or_default().join(typed);
    let names_a_folder = file.is_dir() || typed.to_string_lossy().ends_with(std::path::is_separator);
    if file.extension().is_none() && !names_a_folder { options.format.rename(&file) } else { file }
}

/// Returns the file's new name when another format is chosen.
pub(super) fn show_options(ui: &mut Ui, view: &View, options: &mut ExportOptions, file: &Path) -> Option<PathBuf> {
    // Several formats end in .json, so that alone leaves the choice as it is.
    let is_told = |named: &ExportFormat| named.is_named_by(file) || !options.format.suits(file);
    options.format = ExportFormat::of_file(file).filter(is_told).unwrap_or(options.format);
    let chosen = labelled(ui, "Format", |ui| {
        let chosen = choose_format(ui, "Format", Some(options.format), "");
        if options.format.is_bundle() {
            widgets::checkbox(ui, &mut options.with_scenarios, "With the scenarios");
        } else {
            widgets::summary(ui, options.format.about().purpose);
        }
        chosen
    });
    options.format = chosen.unwrap_or(options.format);
    options.with_scenarios &= options.format.is_bundle();

    let obstacle = match view.document.disk() {
        None => Some("Save the project to a folder first."),
        Some(disk) if disk.is_bundle => Some("A bundle keeps no list of exports."),
        Some(_) if options.with_scenarios => Some("The project's exports leave scenarios out."),
        Some(_) => None,
    };
    options.joins_list &= obstacle.is_none();
    // A name passes through other endings as it is typed, so the tick is only hidden.
    let unfit = format!("The file's name has to end in .{}.", options.format.extension());
    let obstacle = obstacle.or((!options.format.suits(&full_path(options, view, file))).then_some(&unfit));
    let is_ticked = if obstacle.is_none() { &mut options.joins_list } else { &mut false };
    labelled(ui, "", |ui| {
        let tick = |ui: &mut Ui| widgets::checkbox(ui, is_ticked, "Add to the project's exports");
        let response = ui.add_enabled_ui(obstacle.is_none(), tick).inner;
        response
            .on_hover_text("They all run on one key, or on save. Project settings lists them.")
            .on_disabled_hover_text(obstacle.unwrap_or_default());
    });
    chosen.map(|format| format.rename(file))
}

/// Shows `unknown` if there is no `format`. Returns another that has been picked.
fn choose_format(ui: &mut Ui, name: &str, format: Option<ExportFormat>, unknown: &str) -> Option<ExportFormat> {
    let button = widgets::drop_down(ui, format.map_or(unknown, |format| format.about().title), FORMAT_WIDTH);
    let mut chosen = None;
    widgets::menu(&widgets::named(button, name), |ui| {
        for &option in ExportFormat::VARIANTS {
            let about = option.about();
            if widgets::explained_item(ui, about.title, about.purpose, Some(option) == format).clicked() {
                chosen = Some(option);
            }
        }
    });
    chosen.filter(|_| chosen != format)
}

/// Says whether the project can be exported, and why if it cannot.
pub(super) fn is_free_of_errors(ui: &mut Ui, view: &View) -> bool {
    let errors: Vec<&Problem> = view.problems.iter().filter(|problem| problem.blocks_export()).collect();
    if !errors.is_empty() {
        ui.label(format!(
            "The project has {}, and cannot be exported until that is mended.",
            counted(errors.len(), "error")
        ));
        errors
            .iter()
            .take(MOST_ERRORS)
            .for_each(|problem| error(ui, &widgets::shortened(&problems::line(problem), 160)));
    }
    errors.is_empty()
}

pub(super) fn refused(ui: &mut Ui, view: &View) -> Answer {
    ui.heading("Nothing was exported");
    is_free_of_errors(ui, view);
    leading_to(ui, view, "Show the problems", Command::Show(Panel::Problems))
}

fn leading_to(ui: &mut Ui, view: &View, label: &str, command: Command) -> Answer {
    super::controls::button_row(ui, |ui| {
        if widgets::primary_button(ui, label, true).clicked() || super::controls::is_entered(ui) {
            view.run(command);
            return Answer::Accepted;
        }
        if ui.button("Close").clicked() { Answer::Cancelled } else { Answer::Pending }
    })
}

pub(super) fn list(ui: &mut Ui, entries: &mut Vec<Export>) {
    widgets::strong(ui, "Exports");
    let keys = Command::RunExports.keys(ui.ctx()).unwrap_or_default();
    ui.weak(match entries.is_empty() {
        true => format!("There are none yet. Add the files that your game needs, and {keys} writes them all."),
        false => format!("{keys} writes these files. Paths start from the project's folder."),
    });
    let verdicts: Vec<_> = exports::check(entries).collect();
    let mut removed = None;
    // A dialog offers only the height that it had in the last frame, so the list asks for more.
    let rows = egui::ScrollArea::vertical().max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT);
    rows.show(ui, |ui| {
        for (index, (entry, verdict)) in entries.iter_mut().zip(verdicts).enumerate() {
            // An id of its own keeps the keyboard in a field when a message appears above it.
            let scope = egui::UiBuilder::new().id(ui.id().with(index));
            if ui.scope_builder(scope, |ui| ui.horizontal(|ui| entry_row(ui, index + 1, entry)).inner).inner {
                removed = Some(index);
            }
            if let Err(flaw) = verdict {
                error(ui, &problem_text(&flaw.message, flaw.help));
            }
        }
    });
    removed.map(|index| entries.remove(index));
    if widgets::quiet_button(ui, icon::PLUS, "Add an export").clicked() {
        let is_listed = |format: &ExportFormat| entries.iter().any(|entry| entry.format == format.about().name);
        let about =
            ExportFormat::VARIANTS.iter().copied().find(|format| !is_listed(format)).unwrap_or_default().about();
        entries.push(Export {
            format: about.name.into(),
            path: format!("exports/game{}", about.suffix),
            on_save: false,
        });
    }
}

/// Says whether it is to be removed.
fn entry_row(ui: &mut Ui, number: usize, Export { format, path, on_save }: &mut Export) -> bool {
    let known = ExportFormat::called(format);
    if let Some(chosen) = choose_format(ui, &format!("Format of export {number}"), known, format) {
        (*format, *path) = (chosen.about().name.into(), chosen.rename(Path::new(path)).display().to_string());
    }
    let field = widgets::text_field(path, "Path", ui.available_width() - ROW_END_WIDTH);
    widgets::named(ui.add(field), &format!("Path of export {number}"));
    widgets::named(widgets::checkbox(ui, on_save, "On save"), &format!("Run export {number} on save"));
    widgets::icon_button(ui, icon::X, &format!("Remove export {number}")).clicked()
}

/// `then` is a departure that the save was made for.
pub(super) fn failed(ui: &mut Ui, view: &View, reasons: &[String], is_saved: bool, then: &Option<Departure>) -> Answer {
    ui.heading(if is_saved { "Saved, but not everything was exported" } else { "Not everything was exported" });
    first_errors(ui, reasons);
    let Some(departure) = then else { return leading_to(ui, view, "Edit the exports…", Command::ProjectSettings) };
    let answer = buttons(ui, "Leave anyway", true, None);
    if answer == Answer::Accepted {
        view.ask(Intent::LeaveNow(departure.clone()));
    }
    answer
}
