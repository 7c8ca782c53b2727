//! What an import has left to be done by hand: as a list, most used first, and as a line over each asset.

use std::collections::HashSet;

use egui::{Align, Layout, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{capitalised, counted, listed};
use gasworks_core::authoring::{Asset, AssetId, AssetType, AttributeSet, Referent};
use gasworks_project::edit::pools;
use gasworks_project::edit::to_do::{self, ToDo, Unfinished};
use intents::{Command, Intent, Tab, Tool, View, selection};
use widgets::theme::{ROW, palette};
use widgets::{Row, Same};

/// One thing to do to an asset.
#[derive(Clone, Copy)]
enum Job<'a> {
    Finish(&'a Unfinished),
    Task(&'a str),
}

impl<'a> Job<'a> {
    fn all(unfinished: Option<&'a Unfinished>, tasks: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Self> {
        unfinished.map(Self::Finish).into_iter().chain(tasks.map(Self::Task))
    }

    fn of(item: &'a ToDo) -> impl Iterator<Item = Self> {
        Self::all(item.unfinished.as_ref(), item.tasks.iter().map(String::as_str))
    }

    fn words(self) -> String {
        capitalised(&widgets::prose(&match self {
            Self::Finish(unfinished) => unfinished.to_string(),
            Self::Task(task) => task.to_owned(),
        }))
    }

    fn glyph(self) -> &'static str {
        match self {
            Self::Finish(Unfinished::Sketch { .. }) => icon::SCRIBBLE,
            Self::Finish(Unfinished::Placeholder { .. }) => icon::PLACEHOLDER,
            Self::Task(_) => icon::CIRCLE_DASHED,
        }
    }

    fn remedy(self) -> &'static str {
        if let Self::Finish(unfinished) = self { unfinished.remedy() } else { "Mark as done" }
    }

    fn do_it(self, view: &View, name: &str, assets: Vec<AssetId>) {
        let task = if let Self::Task(task) = self { Some(task.to_owned()) } else { None };
        view.edit(format!("{} in {name}", self.remedy().to_lowercase()), move |project| {
            for id in &assets {
                match (project.bundle.assets.get_mut(id), &task) {
                    (Some(asset), Some(task)) => to_do::tick_off(asset, task),
                    (Some(asset), None) => to_do::finish(asset),
                    (None, _) => {}
                }
            }
        });
    }
}

fn title(item: &ToDo) -> String {
    format!("{}{}", item.id.name, item.others_words())
}

pub fn count_words(items: &[ToDo]) -> String {
    let (jobs, assets) =
        (items.iter().flat_map(Job::of).count(), HashSet::<_>::from_iter(items.iter().flat_map(ToDo::assets)));
    format!("{} left to do by hand, in {}", counted(jobs, "thing"), counted(assets.len(), "asset"))
}

pub fn show(ui: &mut Ui, view: &View) {
    let project = Same(view.document.project().clone());
    let items = widgets::memoised(ui.ctx(), ui.id().with("to do"), project, || to_do::list(view.project));
    if items.is_empty() {
        let advice =
            "What an import from Unreal cannot carry over is listed here: code, sketches, and what is not known.";
        return widgets::empty_state(ui, icon::LIST_CHECKS, "Nothing is left to do", advice, |ui| {
            if widgets::primary_button(ui, "Import…", true).clicked() {
                view.run(Command::Import);
            }
        });
    }
    egui::Frame::NONE.inner_margin(8.0).show(ui, |ui| {
        ui.horizontal(|ui| {
            widgets::strong(ui, &format!("  {}", count_words(&items)));
            widgets::subdued(ui, "most used first");
            if widgets::quiet_button(ui, icon::COPY, "Copy the list").clicked() {
                let line = |item: &ToDo, job: Job| format!("{}\t{}\t{}\n", title(item), item.dependents, job.words());
                ui.ctx().copy_text(items.iter().flat_map(|item| Job::of(item).map(|job| line(item, job))).collect());
            }
        });
        if let Some(id) = list(ui, &items, Some(view)) {
            view.ask(Intent::Open(id.clone()));
        }
    });
}

/// Returns the asset of the line that was chosen. With a `view`, each can be ticked off.
pub fn list<'a>(ui: &mut Ui, items: &'a [ToDo], view: Option<&View>) -> Option<&'a AssetId> {
    let lines = |item| [None].into_iter().chain(Job::of(item).map(Some)).map(move |job| (item, job));
    let (lines, mut chosen): (Vec<(&ToDo, Option<Job>)>, _) = (items.iter().flat_map(lines).collect(), None);
    widgets::rows(ui, lines.len(), None, |ui, index| {
        let (item, job) = lines[index];
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let (left, right) =
            line.split_left_right_at_x(line.right() - if view.is_some() { 1.6 * ROW } else { 0.5 * ROW });
        let row_ui = &mut ui.new_child(UiBuilder::new().max_rect(left));
        let (palette, name) = (palette(ui), &title(item));
        let is_chosen = match job {
            None => {
                let (uses, spoken) = (item.use_words(), format!("Open {}{}", item.id, item.others_words()));
                let (icon, marks) = (Some(palette.kind(item.id.kind)), vec![(uses.as_str(), palette.label)]);
                let row = Row { icon, marks, name: Some(&spoken), ..Row::flat(name) }.show(row_ui).response;
                let all = |ui: &mut Ui| _ = ui.label(listed(item.assets().map(|id| &id.name), "and"));
                if item.others.is_empty() { row } else { row.on_hover_ui(all) }.clicked()
            }
            Some(job) => {
                let words = job.words();
                let row =
                    Row { icon: Some((job.glyph(), palette.warning)), is_dim: true, ..Row::new(&words) }.show(row_ui);
                let is_cut = widgets::text_width(ui, &words) > left.width() - 2.0 * ROW;
                if is_cut { row.response.on_hover_text(&words) } else { row.response }.clicked()
            }
        };
        if is_chosen {
            chosen = Some(&item.id);
        }
        // Details shows the asset that was last pointed at.
        if view.is_some() && ui.rect_contains_pointer(line) && !ui.ctx().text_edit_focused() {
            selection::note(ui.ctx(), &Tab::Tool(Tool::ToDo), Some(Referent::Asset(item.id.clone())));
        }
        if let Some((job, view)) = job.zip(view) {
            let end = UiBuilder::new().max_rect(right).layout(Layout::left_to_right(Align::Center));
            let tick = widgets::icon_button(&mut ui.new_child(end), icon::CHECK, job.remedy());
            if widgets::named(tick, &format!("{} in {name}", job.remedy())).clicked() {
                job.do_it(view, name, item.assets().cloned().collect());
            }
        }
    });
    chosen
}

/// What nearly every game's code does with health and mana is one click away.
fn offer_bounds(ui: &mut Ui, view: &View, id: &AssetId, set: &AttributeSet, task: &str) {
    if !task.contains(pools::NOT_KNOWN) || pools::unbounded(set).is_empty() {
        return;
    }
    let hint = "Keep each between 0 and its maximum, and have every actor start with it full.";
    if widgets::primary_button(ui, "Bound and fill them", true).on_hover_text(hint).clicked() {
        let (id, task) = (id.clone(), task.to_owned());
        view.edit(format!("bound and fill the pools of {}", id.name), move |project| {
            pools::bound_and_fill(project, &id.name);
            project.bundle.assets.get_mut(&id).into_iter().for_each(|set| to_do::tick_off(set, &task));
        });
    }
}

/// Over an asset: the first thing that is left to do in it.
pub fn notice(ui: &mut Ui, view: &View, id: &AssetId, asset: &Asset) {
    let (unfinished, tasks) = (Unfinished::of(asset), to_do::tasks(asset));
    let mut jobs = Job::all(unfinished.as_ref(), tasks.into_iter());
    let Some(job) = jobs.next() else { return };
    let others: Vec<String> = jobs.map(Job::words).collect();
    let band = egui::Frame::NONE.fill(view.palette.tint(view.palette.warning)).inner_margin(vec2(10.0, 3.0));
    band.show(ui, |ui| {
        ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), |ui| {
            if !others.is_empty() {
                let more = widgets::quiet_button(ui, icon::LIST_CHECKS, &format!("{} more", others.len()));
                if more.on_hover_text(others.join("\n")).clicked() {
                    view.run(Command::Open(Tool::ToDo));
                }
            }
            if ui.button(job.remedy()).clicked() {
                job.do_it(view, id.name.as_str(), vec![id.clone()]);
            }
            if let (Job::Task(task), Some(set)) = (job, AttributeSet::of(asset)) {
                offer_bounds(ui, view, id, set, task);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.colored_label(view.palette.warning, job.glyph());
                widgets::one_line(ui, &(job.words() + "."), widgets::theme::body(), view.palette.text);
            });
        });
    });
}
