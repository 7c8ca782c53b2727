//! Assets and Tags, which stay in one place whatever the workspace. Where they are not docked they are a drawer.

use egui::{Context, Id, Key, Order, Rect, Ui, UiBuilder, vec2};
use intents::{Panel, View};
use serde::{Deserialize, Serialize};

const WIDTHS: std::ops::RangeInclusive<f32> = 180.0..=520.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Drawer {
    #[default]
    Shut,
    /// It was asked for, and stays until something is opened, Escape or a press elsewhere.
    Held,
    /// It stays for as long as it has the pointer or the keyboard, so that a list can be clicked through.
    InUse,
}

#[derive(Serialize, Deserialize)]
pub struct Sidebar {
    pub panel: Panel,
    pub width: f32,
    #[serde(skip)]
    drawer: Drawer,
    /// Whether the search of Assets takes the keyboard when it is next drawn.
    #[serde(skip)]
    pub is_searching: bool,
    /// Where it was last drawn.
    #[serde(skip)]
    rect: Option<Rect>,
}

impl Default for Sidebar {
    fn default() -> Self {
        Self { panel: Panel::Assets, width: 236.0, drawer: Drawer::Shut, is_searching: false, rect: None }
    }
}

impl Sidebar {
    pub const PANELS: [Panel; 2] = [Panel::Assets, Panel::Tags];

    pub fn open(&mut self, panel: Panel) {
        (self.panel, self.drawer) = (panel, Drawer::Held);
    }

    pub fn shut(&mut self) {
        self.drawer = Drawer::Shut;
    }

    pub fn let_go(&mut self) {
        if self.drawer == Drawer::Held {
            self.drawer = Drawer::InUse;
        }
    }

    pub fn is_open(&self) -> bool {
        self.drawer != Drawer::Shut
    }

    pub fn contains(&self, at: egui::Pos2) -> bool {
        self.is_open() && self.rect.is_some_and(|rect| rect.contains(at))
    }

    pub fn dock(&mut self, ui: &mut Ui, view: &View, contents: impl FnOnce(&mut Ui, Panel)) {
        self.drawer = Drawer::InUse;
        measure(ui.ctx());
        let frame = egui::Frame::NONE.fill(view.palette.panel);
        let side = egui::Panel::left("sidebar").frame(frame).default_size(self.width).size_range(WIDTHS);
        self.width = side.show(ui, |ui| self.fill(ui, ui.max_rect(), contents)).response.rect.width();
    }

    /// Over the left of `room`. Its own tabs are above that.
    pub fn float(&mut self, ctx: &Context, view: &View, room: Rect, contents: impl FnOnce(&mut Ui, Panel)) {
        let rect = Rect::from_min_size(room.min, vec2(self.width, room.height()));
        if !self.stays_open(ctx, rect.with_min_y(rect.top() - super::tab_strip::HEIGHT)) {
            self.shut();
            return measure(ctx);
        }
        area().fixed_pos(rect.min).sense(egui::Sense::CLICK).show(ctx, |ui| {
            ui.set_clip_rect(room);
            ui.painter().add(ui.visuals().popup_shadow.as_shape(rect, 0.0));
            ui.painter().rect_filled(rect, 0.0, view.palette.panel);
            ui.painter().vline(rect.right(), rect.y_range(), (1.0, view.palette.line));
            self.fill(ui, rect.with_max_x(rect.right() - 1.0), contents);
        });
    }

    fn stays_open(&self, ctx: &Context, rect: Rect) -> bool {
        let (pointer, is_escaping) = ctx.input(|input| (input.pointer.clone(), input.key_pressed(Key::Escape)));
        let is_within = |at: Option<egui::Pos2>| at.is_some_and(|at| rect.contains(at));
        let has_keyboard = || {
            let focused = ctx.memory(|memory| memory.focused()).and_then(|id| ctx.read_response(id));
            focused.is_some_and(|focused| focused.layer_id == area().layer())
        };
        match self.drawer {
            Drawer::Shut => false,
            _ if ctx.any_popup_open() || ctx.memory(|memory| memory.top_modal_layer().is_some()) => true,
            _ if is_escaping => false,
            _ if pointer.any_pressed() => is_within(pointer.interact_pos()),
            Drawer::Held => true,
            // What is dragged out of it has to be drawn until it is dropped.
            Drawer::InUse if pointer.any_down() || pointer.any_released() => true,
            Drawer::InUse => is_within(pointer.hover_pos()) || has_keyboard(),
        }
    }

    /// With the same ids docked or not, so that a list keeps its scrolling, and a double click its row.
    fn fill(&mut self, ui: &mut Ui, rect: Rect, contents: impl FnOnce(&mut Ui, Panel)) {
        self.rect = Some(rect);
        let mut inner = ui.new_child(UiBuilder::new().id(Id::new(("sidebar", self.panel))).max_rect(rect));
        inner.set_clip_rect(rect);
        if std::mem::take(&mut self.is_searching) && self.panel == Panel::Assets {
            widgets::focus_text(ui.ctx(), views::browser::search_id(), 0..usize::MAX);
        }
        contents(&mut inner, self.panel);
        ui.advance_cursor_after_rect(rect);
    }
}

fn area() -> egui::Area {
    egui::Area::new(Id::new("drawer")).order(Order::Middle).fade_in(false).constrain(false)
}

/// In its first frame an area is unseen and takes no input, so the drawer has that frame before it is needed.
fn measure(ctx: &Context) {
    if egui::AreaState::load(ctx, area().layer().id).is_none() {
        area().interactable(false).show(ctx, |_| {});
    }
}
