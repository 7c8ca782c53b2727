//! The row under the menus: the sidebar's tabs, a tab for each open document, and the faces of the one in front.

use std::ops::Range;
use std::sync::Arc;

use egui::{Align, Button, CornerRadius, Galley, Id, Layout, Rect, Response, Sense, Ui, UiBuilder, pos2, vec2};
use egui_phosphor::regular as icon;
use intents::{Command, Face, Intent, Tab, View};
use widgets::theme::{GAP, RADIUS, ROW};

use super::Dock;
use super::sidebar::Sidebar;
use super::titles;

pub const HEIGHT: f32 = ROW + GAP;
const MARGIN: f32 = 10.0;
const CROSS: f32 = 18.0;
const LIST_BUTTON: f32 = 74.0;

impl Dock {
    pub(super) fn tab_strip(&mut self, ui: &mut Ui, view: &View) {
        let (strip, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        // A canvas and a stage have the strip's own colour.
        ui.painter().hline(strip.x_range(), strip.bottom() - 0.5, (1.0, view.palette.line));
        let (left, right) = strip.split_left_right_at_x(strip.left() + self.sidebar.width);
        self.sidebar_tabs(ui, view, left);
        let ends = UiBuilder::new().id_salt("faces").layout(Layout::right_to_left(Align::Center));
        let mut faces = ui.new_child(ends.max_rect(right.shrink2(vec2(6.0, 0.0))));
        self.face_switch(&mut faces, view);
        self.document_tabs(ui, view, right.with_max_x(faces.min_rect().left() - MARGIN));
    }

    fn sidebar_tabs(&mut self, ui: &mut Ui, view: &View, room: Rect) {
        let (is_docked, mut left) = (self.is_sidebar_docked(), room.left());
        for panel in Sidebar::PANELS {
            let title = ui.painter().layout_job(titles::of_panel(view, panel));
            let rect = Rect::from_min_size(pos2(left, room.top()), vec2(title.size().x + 2.0 * MARGIN, HEIGHT));
            let is_shown = self.sidebar.panel == panel && (is_docked || self.sidebar.is_open());
            let response = tab(ui, view, rect, Id::new(("sidebar tab", panel)), title, is_shown);
            if widgets::named(response, panel.title()).clicked() {
                if is_shown && !is_docked { self.sidebar.shut() } else { self.show_panel(panel) }
            }
            left = rect.right();
        }
        let end = UiBuilder::new().id_salt("sidebar").layout(Layout::right_to_left(Align::Center));
        let ui = &mut ui.new_child(end.max_rect(room.shrink2(vec2(GAP, 0.0))));
        let name = if is_docked { "Fold the sidebar away" } else { "Dock the sidebar" };
        if widgets::icon_button(ui, icon::SIDEBAR_SIMPLE, name).clicked() {
            view.run(Command::DockSidebar);
        }
    }

    /// Laid out from the right.
    fn face_switch(&self, ui: &mut Ui, view: &View) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let glyph = if self.maximised.is_some() { icon::ARROWS_IN_SIMPLE } else { icon::ARROWS_OUT_SIMPLE };
        if widgets::icon_button(ui, glyph, &widgets::keys(ui.ctx(), "Fill the window, or go back (Ctrl+M)")).clicked() {
            view.run(Command::UseFront);
            view.run(Command::Maximise);
        }
        let Some(id) = self.documents.front().and_then(Tab::asset) else { return };
        for face in [Face::Text, Face::Stage, Face::Graph, Face::Form] {
            if Face::of(id.kind).contains(&face)
                && ui.add(Button::selectable(face == self.documents.face(id), format!("{face:?}"))).clicked()
            {
                view.ask(Intent::CommandOn(Command::Turn(face), id.clone()));
            }
        }
    }

    /// Only whole tabs are drawn. A list has the rest.
    fn document_tabs(&mut self, ui: &mut Ui, view: &View, room: Rect) {
        let tabs = self.documents.tabs().to_vec();
        let title = |tab: &Tab| titles::of_tab(view, tab, tab.asset().is_some_and(|id| self.documents.is_passing(id)));
        let titles: Vec<_> = tabs.iter().map(|tab| ui.painter().layout_job(title(tab))).collect();
        let widths: Vec<f32> = titles.iter().map(|title| title.size().x + MARGIN + GAP + CROSS + GAP).collect();
        let front = tabs.iter().position(|tab| Some(tab) == self.documents.front());
        let shown = in_sight(&widths, room.width(), self.first_tab, front.unwrap_or(0));
        self.first_tab = shown.start;

        let mut left = room.left();
        for place in shown.clone() {
            let rect = Rect::from_min_size(pos2(left, room.top()), vec2(widths[place], HEIGHT));
            let response =
                tab(ui, view, rect, Id::new(("tab", &tabs[place])), titles[place].clone(), Some(place) == front);
            // It passes a neighbour only when it would be under the pointer there, or the two would swap for ever.
            let pointer = response.interact_pointer_pos().map_or(rect.center().x, |at| at.x);
            if response.dragged() && place > shown.start && pointer < left.min(rect.right() - widths[place - 1]) {
                self.documents.move_to(&tabs[place], place - 1);
            } else if response.dragged()
                && place + 1 < shown.end
                && pointer > rect.right().max(left + widths[place + 1])
            {
                self.documents.move_to(&tabs[place], place + 1);
            }
            self.work_tab(ui, view, &tabs[place], response);
            left = rect.right();
        }

        let rest = UiBuilder::new().id_salt("rest").layout(Layout::left_to_right(Align::Center));
        let ui = &mut ui.new_child(rest.max_rect(room.with_min_x(left + GAP)));
        if shown.len() < tabs.len() {
            let more = widgets::quiet_button(ui, icon::CARET_DOWN, &format!("{} more", tabs.len() - shown.len()));
            widgets::menu(&widgets::named(more, "All tabs"), |ui| self.tab_list(ui, view, &tabs));
        } else if let Some(id) = self.documents.front_with(Face::Graph)
            && ui.available_width() > 10.0 * ROW
        {
            // A graph has no heading, since it needs the height.
            ui.add_space(MARGIN);
            widgets::summary(ui, forms::heading::sentence(view, id));
        }
    }

    fn work_tab(&mut self, ui: &mut Ui, view: &View, tab: &Tab, response: Response) {
        let name = titles::name(tab);
        let spot =
            Rect::from_center_size(response.rect.right_center() - vec2(GAP + CROSS / 2.0, 0.0), vec2(CROSS, CROSS));
        let cross =
            widgets::named(ui.interact(spot, response.id.with("close"), Sense::CLICK), &format!("Close {name}"));
        if cross.hovered() {
            ui.painter().rect_filled(spot, RADIUS, view.palette.hover);
        }
        ui.painter().text(
            spot.center(),
            egui::Align2::CENTER_CENTER,
            icon::X,
            widgets::theme::small(),
            view.palette.label,
        );
        if cross.clicked() || response.middle_clicked() {
            self.documents.close(tab);
        } else if response.clicked() || response.drag_started() {
            self.open_tab(tab.clone(), !response.double_clicked());
        }
        widgets::context_menu(&response, |ui| {
            if let Some(id) = tab.asset() {
                for command in [Command::Rename, Command::Duplicate, Command::FindUsages, Command::Delete] {
                    if ui.button(command.label()).clicked() {
                        view.ask(Intent::CommandOn(command, id.clone()));
                    }
                }
                ui.separator();
            }
            if ui.button("Close").clicked() {
                self.documents.close(tab);
            }
            if ui.add_enabled(self.documents.tabs().len() > 1, Button::new("Close the others")).clicked() {
                self.documents.close_unless(|other| other == tab);
            }
        });
        widgets::named(response, &format!("Tab of {name}"));
    }

    fn tab_list(&mut self, ui: &mut Ui, view: &View, tabs: &[Tab]) {
        let height = ui.ctx().content_rect().height() - 4.0 * HEIGHT;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for tab in tabs {
                let item = Button::selectable(Some(tab) == self.documents.front(), titles::of_tab(view, tab, false));
                if widgets::named(ui.add(item), &titles::name(tab)).clicked() {
                    self.open_tab(tab.clone(), true);
                }
            }
        });
    }
}

fn tab(ui: &Ui, view: &View, rect: Rect, id: Id, title: Arc<Galley>, is_in_front: bool) -> Response {
    let (response, palette) = (ui.interact(rect, id, Sense::click_and_drag()), view.palette);
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_in_front, title.text()));
    let is_lit = is_in_front || response.hovered();
    if is_lit {
        let fill = if is_in_front { palette.panel } else { palette.raised };
        ui.painter().rect_filled(rect, CornerRadius { sw: 0, se: 0, ..RADIUS }, fill);
    }
    let at = rect.left_center() + vec2(MARGIN, -title.size().y / 2.0);
    ui.painter().galley(at, title, if is_lit { palette.text } else { palette.label });
    response
}

/// The tabs that fit, with the one in `front` among them, scrolled no further from `first` than that takes.
fn in_sight(widths: &[f32], room: f32, first: usize, front: usize) -> Range<usize> {
    if widths.iter().sum::<f32>() <= room {
        return 0..widths.len();
    }
    let fits = |tabs: Range<usize>| widths[tabs].iter().sum::<f32>() <= room - LIST_BUTTON;
    let (mut first, mut end) = (first.min(front), front + 1);
    while first < front && !fits(first..end) {
        first += 1;
    }
    while end < widths.len() && fits(first..end + 1) {
        end += 1;
    }
    while first > 0 && fits(first - 1..end) {
        first -= 1;
    }
    first..end
}
