//! All that the stage's keys, menu and buttons can do.

use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Pos2, Ui, Vec2};
use forms::scenario::Roster;
use gasworks_analysis::report::stage::{Measure, widened};
use gasworks_core::authoring::*;
use intents::playback::Control;

use super::gestures::{self, Pointed};
use super::pickers::{Open, Pick};
use super::{Memory, Selection, Stage, bar};

const ZOOM_STEP: f32 = 1.4;
/// Points that an arrow moves an actor or the floor by, and ten times that with Shift.
const NUDGE: f64 = 6.0;
const PAN: f32 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Pick(Pick),
    SelectAll,
    Deselect,
    Rename,
    Duplicate,
    Delete,
    Open,
    Follow,
    Summary,
    Fit,
    ZoomIn,
    ZoomOut,
}

/// With where on the screen it was asked for.
pub type Asked = Option<(Order, Pos2)>;

#[derive(Clone)]
pub struct Menu {
    at: Pos2,
    /// Of the edge that was clicked.
    measure: Option<Measure>,
}

const ON_ACTORS: [&[Order]; 3] = [
    &[Order::Pick(Pick::Target), Order::Pick(Pick::Team), Order::Rename, Order::Open],
    &[Order::Follow],
    &[Order::Duplicate, Order::Delete],
];
const ON_FLOOR: [&[Order]; 2] = [
    &[Order::Pick(Pick::Newcomer), Order::Pick(Pick::Selected), Order::SelectAll],
    &[Order::Summary, Order::Fit, Order::ZoomIn, Order::ZoomOut],
];

impl Order {
    pub fn label(self) -> &'static str {
        match self {
            Self::Pick(Pick::Newcomer) => "Add an actor…",
            Self::Pick(Pick::Selected) => "Select an actor…",
            Self::Pick(Pick::Target) => "Set the target…",
            Self::Pick(Pick::Team) => "Set the team…",
            Self::SelectAll => "Select all actors",
            Self::Deselect => "Select none",
            Self::Rename => "Rename the actor",
            Self::Duplicate => "Duplicate the actor",
            Self::Delete => "Delete the actor",
            Self::Open => "Go to its fields",
            Self::Follow => "Follow the actor",
            Self::Summary => "Show the whole run, or its start",
            Self::Fit => "Fit the stage",
            Self::ZoomIn => "Zoom in on the stage",
            Self::ZoomOut => "Zoom out of the stage",
        }
    }

    fn shortcut(self) -> KeyboardShortcut {
        let key = match self {
            Self::SelectAll => return KeyboardShortcut::new(Modifiers::COMMAND, Key::A),
            Self::Duplicate => return KeyboardShortcut::new(Modifiers::COMMAND, Key::D),
            Self::Pick(Pick::Newcomer) => Key::A,
            Self::Pick(Pick::Selected) => Key::S,
            Self::Pick(Pick::Target) => Key::T,
            Self::Pick(Pick::Team) => Key::G,
            Self::Deselect => Key::Escape,
            Self::Rename => Key::F2,
            Self::Delete => Key::Delete,
            Self::Open => Key::Enter,
            Self::Follow => Key::C,
            Self::Summary => Key::End,
            Self::Fit => Key::F,
            Self::ZoomIn => Key::Plus,
            Self::ZoomOut => Key::Minus,
        };
        KeyboardShortcut::new(Modifiers::NONE, key)
    }

    pub fn help(self, ctx: &Context) -> String {
        format!("{} ({})", self.label().trim_end_matches('…'), ctx.format_shortcut(&self.shortcut()))
    }

    pub fn is_enabled(self, stage: &Stage, selection: &Selection, memory: &Memory) -> bool {
        let is_scenario = stage.view.previewed_scenario().is_some();
        let has_written = selection.actors.keys().any(|&actor| !stage.recording.is_spawned(actor));
        match self {
            Self::Pick(Pick::Newcomer) => is_scenario,
            Self::Pick(Pick::Target | Pick::Team) | Self::Duplicate | Self::Delete => is_scenario && has_written,
            Self::Rename => selection.crowd.is_some(),
            Self::Open => selection.only().is_some(),
            Self::Follow => selection.only().is_some() || memory.followed.is_some(),
            Self::Deselect => !selection.actors.is_empty(),
            Self::SelectAll | Self::Summary => !stage.recording.is_replay(),
            Self::Pick(Pick::Selected) | Self::Fit | Self::ZoomIn | Self::ZoomOut => true,
        }
    }
}

/// By a key, or from the context menu.
pub fn ask(ui: &Ui, stage: &Stage, selection: &Selection, pointed: &Pointed, memory: &mut Memory) -> Asked {
    let (ctx, floor) = (ui.ctx(), stage.floor);
    let pressed = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
    if let Some(at) =
        pressed.filter(|at| ctx.layer_id_at(*at).is_none_or(|layer| layer.order < egui::Order::Foreground))
    {
        memory.has_keyboard = Some(floor.rect.contains(at));
    }
    let has_keyboard = memory.has_keyboard == Some(true);
    let is_free = ctx.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        && !ctx.any_popup_open()
        && !widgets::was_typing(ctx)
        && memory.picker.is_none()
        && memory.menu.is_none()
        && memory.grip.is_none();
    if has_keyboard && Order::Duplicate.is_enabled(stage, selection, memory) {
        intents::playback::claim_shortcuts(ctx);
    }
    let chosen = menu(stage, selection, pointed, memory);
    if chosen.is_some() || !is_free || !(has_keyboard || floor.contains_pointer()) {
        return chosen;
    }
    follow_arrows(ui, stage, selection, memory);
    let is_pressed = |order: &Order| match order {
        Order::Delete => has_keyboard && widgets::is_delete_pressed(ui),
        Order::ZoomIn if widgets::is_pressed(ui, Key::Equals) => true,
        _ => ui.input_mut(|input| input.consume_shortcut(&order.shortcut())),
    };
    let all = ON_ACTORS.into_iter().chain(ON_FLOOR).flatten().copied().chain([Order::Deselect]);
    let order = all.filter(|order| order.is_enabled(stage, selection, memory)).find(is_pressed)?;
    let beside = selection.only().map(|body| stage.outline(body).right_bottom()).filter(|at| floor.rect.contains(*at));
    let at = if order == Order::Pick(Pick::Newcomer) { floor.hover_pos() } else { beside };
    Some((order, at.unwrap_or(floor.rect.center())))
}

/// They move the selection, or else the floor.
fn follow_arrows(ui: &Ui, stage: &Stage, selection: &Selection, memory: &mut Memory) {
    let arrows = [
        (Key::ArrowLeft, Vec2::LEFT),
        (Key::ArrowRight, Vec2::RIGHT),
        (Key::ArrowUp, Vec2::UP),
        (Key::ArrowDown, Vec2::DOWN),
    ];
    let Some((_, way)) = arrows.into_iter().find(|(key, _)| widgets::is_pressed(ui, *key)) else { return };
    let starts = selection.starts(stage);
    if starts.is_empty() {
        memory.followed = None;
        memory.camera.pan(-way * PAN);
        return ui.ctx().request_repaint();
    }
    let step = stage.camera.round_length(NUDGE) * if ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 };
    let by = Vector(f64::from(way.x), f64::from(-way.y)) * step;
    memory.camera.is_by_hand = true;
    gestures::move_to(stage.view, starts.into_iter().map(|(name, start)| (name, start + by)).collect());
}

fn menu(stage: &Stage, selection: &Selection, pointed: &Pointed, memory: &mut Memory) -> Asked {
    if let Some(at) = stage.floor.interact_pointer_pos().filter(|_| stage.floor.secondary_clicked()) {
        let measure =
            if let Pointed::Edge(reach, index) = pointed { Some(reach.measures[*index].clone()) } else { None };
        memory.menu = Some(Menu { at, measure });
    }
    let (Menu { at, measure }, mut chosen) = (memory.menu.as_ref()?, None);
    widgets::context_menu(stage.floor, |ui| {
        if let Some(measure) = measure {
            if ui.button(format!("Go to the {} in {}", measure.word, measure.asset.name)).clicked() {
                gestures::reveal(stage.view, measure);
            }
            return;
        }
        let groups: &[&[Order]] = if selection.actors.is_empty() { &ON_FLOOR } else { &ON_ACTORS };
        for (place, group) in groups.iter().enumerate() {
            if place > 0 {
                ui.separator();
            }
            for &order in *group {
                let item = Button::new(order.label()).shortcut_text(ui.ctx().format_shortcut(&order.shortcut()));
                let item = ui.add_enabled(order.is_enabled(stage, selection, memory), item);
                if widgets::named(item, order.label()).clicked() {
                    chosen = Some((order, *at));
                }
            }
        }
    });
    if !stage.floor.context_menu_opened() {
        memory.menu = None;
    }
    chosen
}

pub fn carry_out(ui: &Ui, stage: &Stage, selection: &Selection, memory: &mut Memory, (order, at): (Order, Pos2)) {
    let recording = stage.recording;
    let only = selection.only().map(|body| body.id);
    ui.ctx().request_repaint();
    match order {
        Order::Pick(pick) => memory.picker = Some(Open::new(stage, pick, at)),
        Order::SelectAll => memory.selected = stage.outcome.scenario.actors.names().cloned().collect(),
        Order::Deselect => memory.selected.clear(),
        Order::Rename => widgets::focus_text(ui.ctx(), bar::name_id(stage), 0..usize::MAX),
        Order::Duplicate | Order::Delete => {
            let Some(roster) = stage.view.preview.and_then(|preview| Roster::of(stage.view, &preview.subject)) else {
                return;
            };
            let names = selection.names(stage);
            if order == Order::Delete { roster.delete(&names) } else { roster.duplicate(&names) }
        }
        Order::Open => {
            if let Some(actor) = only {
                gestures::reveal_actor(stage, actor);
            }
        }
        Order::Follow => {
            let wanted = only.map(|actor| recording.actor(actor).clone());
            memory.followed = wanted.filter(|wanted| memory.followed.as_ref() != Some(wanted));
        }
        Order::Summary if stage.scene.is_summary => stage.view.control(Control::Seek(0.0)),
        Order::Summary => stage.view.control(Control::Summarise),
        Order::Fit => {
            (memory.followed, memory.camera.is_by_hand) = (None, !selection.drawn.is_empty());
            let around = selection
                .actors
                .values()
                .fold(stage.scene.extent(), |corners, body| widened(corners, body.position, body.radius));
            memory.camera.fit(selection.drawn.iter().fold(around, |corners, reach| reach.widen(corners)));
        }
        Order::ZoomIn => memory.camera.zoom(ZOOM_STEP, stage.floor.rect.center()),
        Order::ZoomOut => memory.camera.zoom(1.0 / ZOOM_STEP, stage.floor.rect.center()),
    }
}
