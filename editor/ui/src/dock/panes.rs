//! Draws the workspace in front: its docked panes, or the one that fills the window.

use egui::{Id, Rect, Ui, UiBuilder};
use egui_dock::{DockArea, DockState};
use egui_phosphor::regular as icon;
use intents::{Face, Panel, View};
use widgets::theme::{self, ROW};

use super::viewer::Viewer;
use super::workspace::{Pane, Workspace};
use super::{Dock, Layout, tab_strip};

impl Dock {
    pub(super) fn panes(&mut self, ui: &mut Ui, view: &View) {
        let (workspace, is_docked) = (Workspace::of(&self.documents), self.is_sidebar_docked());
        let layout = self.layouts.entry(workspace).or_insert_with(|| Layout::new(workspace));
        let mut viewer = Viewer {
            view,
            documents: &self.documents,
            memory: &mut self.memory,
            entering: self.entering.take(),
            is_setup_shown: layout.is_in_front(Pane::Panel(Panel::Setup)),
            buttons: Vec::new(),
            clicked: None,
            closed: None,
        };
        let room = ui.available_rect_before_wrap();
        if is_docked {
            self.sidebar.dock(ui, view, |ui, panel| viewer.show(ui, Pane::Panel(panel)));
        } else {
            self.sidebar.float(ui.ctx(), view, room, |ui, panel| viewer.show(ui, Pane::Panel(panel)));
        }
        match self.maximised {
            Some(pane) => maximised(ui, &mut viewer, pane),
            None => docked(ui, &mut viewer, layout),
        }
        let Viewer { clicked, closed, .. } = viewer;
        if let Some(panel) = closed {
            layout.put_away(panel);
            self.in_use.take_if(|in_use| *in_use == panel);
            ui.ctx().request_repaint();
        }
        if let Some(pane) = clicked {
            self.use_pane(pane);
        }
    }
}

fn docked(ui: &mut Ui, viewer: &mut Viewer, layout: &mut Layout) {
    layout.fit(ui.available_size_before_wrap(), ui.ctx().content_rect().size());
    // The dock also moves a split by itself, to keep a panel from vanishing in a small window.
    let is_worked =
        ui.input(|input| input.pointer.any_down() || input.pointer.any_released() || !input.keys_down.is_empty());
    let before = is_worked.then(|| layout.docking());
    DockArea::new(&mut layout.state)
        .style(theme::dock(ui))
        .hidable_tab_bars(true)
        .show_leaf_collapse_buttons(false)
        .show_leaf_close_all_buttons(false)
        .tab_context_menus(false)
        .show_inside(ui, viewer);
    if before.is_some_and(|before| before != layout.docking()) {
        layout.keep_as_docked();
    }
    overflow_lists(ui, viewer, &mut layout.state);
}

/// A group of tabs that is too narrow for them shows those that fit whole, and lists them all.
fn overflow_lists(ui: &mut Ui, viewer: &mut Viewer, state: &mut DockState<Pane>) {
    for (path, leaf) in state.iter_leaves_mut().filter(|(path, _)| path.surface.is_main()) {
        let button = |pane: &Pane| viewer.buttons.iter().find(|(own, _)| own == pane).map(|(_, rect)| *rect);
        let buttons: Vec<Rect> = leaf.tabs.iter().filter_map(button).collect();
        let bar = leaf.rect.with_max_y(leaf.rect.top() + tab_strip::HEIGHT);
        if buttons.iter().map(Rect::width).sum::<f32>() <= bar.width() || ui.ctx().dragged_id().is_some() {
            continue;
        }
        let ends = buttons.iter().map(Rect::right).filter(|right| *right <= bar.right() - ROW);
        let cover = bar.with_min_x(ends.fold(bar.left(), f32::max));
        ui.painter().rect_filled(cover, 0.0, viewer.view.palette.chrome);
        ui.interact(cover, Id::new(("hidden tabs", path.node)), egui::Sense::CLICK);
        let place = UiBuilder::new().id_salt(("more tabs", path.node)).max_rect(cover);
        let ui = &mut ui.new_child(place.layout(egui::Layout::right_to_left(egui::Align::Center)));
        widgets::menu(&widgets::icon_button(ui, icon::CARET_DOWN, "More panels"), |ui| {
            for place in 0..leaf.tabs.len() {
                let title = egui_dock::TabViewer::title(viewer, &mut leaf.tabs[place]);
                if ui.selectable_label(place == leaf.active.0, title).clicked() {
                    (leaf.active.0, viewer.clicked) = (place, Some(leaf.tabs[place]));
                }
            }
        });
        // The tab in front is never among the hidden ones.
        if leaf.active.0 > 0 && buttons.get(leaf.active.0).is_some_and(|front| front.right() > cover.left()) {
            leaf.tabs.swap(leaf.active.0, leaf.active.0 - 1);
            leaf.active.0 -= 1;
            ui.ctx().request_repaint();
        }
    }
}

/// With the one panel that it cannot be worked without.
fn maximised(ui: &mut Ui, viewer: &mut Viewer, pane: Pane) {
    let (view, documents) = (viewer.view, viewer.documents);
    let frame = egui::Frame::NONE.fill(view.palette.panel);
    let beside = match pane {
        Pane::Panel(Panel::Preview) if view.actor_preview.is_some() => Some(Panel::Setup),
        Pane::Panel(Panel::Preview) if view.playback.questions.is_empty() => Some(Panel::State),
        Pane::Panel(Panel::Preview) => Some(Panel::Why),
        Pane::Middle if documents.front_with(Face::Graph).is_some() => Some(Panel::Details),
        Pane::Middle if Workspace::of(documents) == Workspace::Balance => Some(Panel::Varies),
        _ => None,
    };
    if let Some(panel) = beside {
        egui::Panel::right("beside")
            .frame(frame)
            .default_size(340.0)
            .show(ui, |ui| viewer.show(ui, Pane::Panel(panel)));
    } else if pane == Pane::Middle && documents.shows_stage() {
        let strip = egui::Panel::bottom("timeline").frame(frame).resizable(true).default_size(130.0);
        strip.show(ui, |ui| viewer.show(ui, Pane::Panel(Panel::Preview)));
    }
    egui::CentralPanel::no_frame().frame(frame).show(ui, |ui| viewer.show(ui, pane));
}
