//! The one view of what has to do with what: a table of relations, under a diagram when it is centred on a name.

mod centring;
mod diagram;
mod looks;
mod table;

use std::sync::Arc;

use egui::{Align, Id, Layout, Ui};
use egui_phosphor::regular as icon;
use forms::own_effects::ownership;
use gasworks_core::authoring::{Name, Referent, fold};
use gasworks_project::Project;
use gasworks_project::refactor::relationships::{Neighbourhood, Relationships, Verb};
use gasworks_project::words::counted;
use intents::{Intent, Tab, Tool, View, selection};
use widgets::Same;
use widgets::theme::{GAP, ROW};

const SEARCH_WIDTH: f32 = 200.0;

/// A project, as far as its relationships go. Dragging a number does not change that.
#[derive(Clone)]
struct Related(Arc<Project>);

impl PartialEq for Related {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || Relationships::are_alike(&self.0, &other.0)
    }
}

/// It starts afresh with each centre.
#[derive(Clone, Default)]
struct Memory {
    centre: Option<Referent>,
    search: String,
    /// The name whose form stands beside the view.
    picked: Option<Referent>,
    /// The one group of the diagram that the table is narrowed to: its verb, and whether it is incoming.
    only: Option<(Verb, bool)>,
    table: widgets::table::State,
}

pub fn show(ui: &mut Ui, view: &View) {
    let (id, project) = (Id::new("relationships"), view.document.project());
    let all = widgets::memoised(ui.ctx(), id.with("all"), Related(project.clone()), || Relationships::of(project));
    widgets::remembering(ui, id, |ui, memory: &mut Memory| {
        if memory.centre.as_ref() != view.usages {
            *memory = Memory { centre: view.usages.cloned(), ..Memory::default() };
        }
        let before = memory.picked.clone();
        match view.usages {
            Some(centre) => centred(ui, view, &all, centre, memory),
            None => overview(ui, view, &all, memory),
        }
        if memory.picked != before {
            ui.ctx().request_repaint();
            if let Some(Referent::Tag(tag)) = &memory.picked {
                crate::tag_actions::select(ui.ctx(), tag);
            }
        }
        let selected = memory.picked.iter().chain(view.usages).find(|name| !looks::is_missing(view, name));
        selection::note(ui.ctx(), &Tab::Tool(Tool::Relationships), selected.cloned());
    });
}

fn overview(ui: &mut Ui, view: &View, all: &Arc<Relationships>, memory: &mut Memory) {
    let (key, search) = ((Same(all.clone()), memory.search.clone()), memory.search.clone());
    let relations = widgets::memoised(ui.ctx(), Id::new("all relations"), key, || all.overview(&search));
    heading(ui, view, |ui| {
        let summary = counted(relations.len(), "interaction");
        widgets::title(ui, (icon::GRAPH, view.palette.label), "The whole project", &summary);
    });
    search_row(ui, memory, "Double-click a name to centre on it");
    if !relations.is_empty() {
        let lines = Vec::from_iter(0..relations.len());
        table::show(ui, view, &relations, &lines, None, memory);
    } else if search.trim().is_empty() {
        let advice =
            "Give abilities tags for others to block, cancel or require. Centre on a name to see what uses it.";
        widgets::empty_state(ui, icon::GRAPH, "Nothing acts on anything yet", advice, |_| {});
    } else {
        widgets::empty_state(ui, icon::MAGNIFYING_GLASS, "No interaction matches", "Try fewer letters.", |_| {});
    }
}

fn centred(ui: &mut Ui, view: &View, all: &Arc<Relationships>, centre: &Referent, memory: &mut Memory) {
    let (ctx, id) = (ui.ctx().clone(), Id::new("relations of a name"));
    let ownership = ownership(&ctx, view.document.project());
    let key = (Same(all.clone()), centre.clone());
    let around = widgets::memoised(&ctx, id, key, || all.around(view.project, &ownership, centre));
    heading(ui, view, |ui| {
        if widgets::quiet_button(ui, icon::GRAPH, "Whole project").clicked() {
            view.ask(Intent::AllRelationships);
        }
        if widgets::icon_button(ui, icon::PENCIL_SIMPLE, "Rename…").clicked() {
            view.ask(Intent::Rename { what: centre.clone(), to: None });
        }
        widgets::title(ui, looks::of_name(view, Some(centre)), centre.name().as_str(), &around.summary);
    });
    if around.relations.is_empty() {
        let advice = "No other asset names it, though your game's code may.";
        return widgets::empty_state(ui, icon::LIST_MAGNIFYING_GLASS, "No usages", advice, |_| {});
    }
    memory.only.take_if(|only| around.groups.iter().all(|group| (group.verb, group.is_incoming) != *only));
    diagram::show(ui, view, centre, &around, memory);
    let hint =
        if memory.only.is_some() { "Click the group again to list all" } else { "Click a group to list it alone" };
    search_row(ui, memory, hint);
    let key = (Same(around.clone()), memory.search.clone(), memory.only);
    let lines = widgets::memoised(&ctx, id.with("lines"), key, || lines(&around, memory));
    if lines.is_empty() {
        widgets::empty_state(ui, icon::MAGNIFYING_GLASS, "Nothing matches", "Try fewer letters.", |_| {});
    } else {
        table::show(ui, view, &around.relations, &lines, Some(&around), memory);
    }
}

/// The rows that the chosen group and the search leave.
fn lines(around: &Neighbourhood, memory: &Memory) -> Vec<usize> {
    let search = fold(memory.search.trim());
    let is_found = |name: &Name| name.key().contains(&search);
    let groups = around.groups.iter().filter(|it| memory.only.is_none_or(|only| only == (it.verb, it.is_incoming)));
    let mut lines: Vec<usize> = groups.flat_map(|group| group.rows.clone()).collect();
    lines.retain(|&row| {
        let relation = &around.relations[row];
        relation.subject.iter().chain(&relation.objects).any(|end| is_found(end.name()))
            || relation.through.iter().any(|tag| is_found(tag))
    });
    lines
}

/// Laid out from the right, so that the title takes what the buttons leave.
fn heading(ui: &mut Ui, view: &View, contents: impl FnOnce(&mut Ui)) {
    widgets::padded(ui, |ui| {
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), |ui| {
            centring::button(ui, view);
            contents(ui);
        });
    });
    ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - GAP, (1.0, view.palette.line));
}

fn search_row(ui: &mut Ui, memory: &mut Memory, hint: &str) {
    egui::Frame::NONE.inner_margin(egui::Margin::symmetric(widgets::theme::PADDING as i8, 2)).show(ui, |ui| {
        ui.horizontal(|ui| {
            let id = Id::new("relation search");
            if widgets::search_field(ui, &mut memory.search, "Search relationships", SEARCH_WIDTH, id).changed() {
                memory.table.deselect();
            }
            if widgets::text_width(ui, hint) < ui.available_width() {
                widgets::subdued(ui, hint);
            }
        });
    });
}
