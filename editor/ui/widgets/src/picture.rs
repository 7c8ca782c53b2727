//! Copies a chart as a picture, cut out of a screenshot that is taken with the pointer away.

use std::sync::Arc;

use egui::{ColorImage, Context, Event, Id, Pos2, RawInput, Rect, Response, Ui, UserData, ViewportCommand};
use egui_phosphor::regular as icon;

use crate::copied;
use crate::theme::{ROW, palette};

const KEYS: &str = "Ctrl+Shift+C";
/// Menus, tooltips and the ring round the focus are all gone after so many frames.
const FRAMES_TO_CLEAR: u32 = 3;
/// A window that is hidden draws nothing, and so never answers.
const SECONDS_TO_WAIT: f64 = 5.0;

/// A chart, by a name that no other in sight has, such as "histogram".
#[derive(Clone, Copy)]
pub struct Picture<'a>(pub &'a str);

impl Picture<'_> {
    fn id(self) -> Id {
        Id::new(("picture", self.0))
    }

    /// Says where it is, with its labels and legend. Call it in each frame in which it is drawn.
    pub fn area(self, ui: &Ui, rect: Rect) {
        let (id, rect) = (self.id(), rect.intersect(ui.clip_rect()));
        if !rect.is_positive() {
            return;
        }
        let claim = if ui.rect_contains_pointer(rect) { f32::INFINITY } else { rect.area() };
        camera(ui.ctx(), |camera| {
            if camera.nearest.is_none_or(|(_, other)| claim > other) {
                camera.nearest = Some((id, claim));
            }
            if let Some(shot) = &mut camera.shot
                && shot.chart == id
            {
                shot.rect = rect;
            }
        });
        copied::show(ui, id, rect);
    }

    pub fn button(self, ui: &mut Ui) {
        if is_taking_picture(ui.ctx()) {
            ui.allocate_space(egui::Vec2::splat(ROW));
            return;
        }
        let name = format!("Copy the {} as a picture", self.0);
        let button = crate::named(crate::glyph_button(ui, icon::CAMERA, palette(ui).label), &name);
        if button.on_hover_text(format!("{name} ({})", crate::keys(ui.ctx(), KEYS))).clicked() {
            self.take(ui.ctx());
        }
    }

    /// For a menu that has other items too.
    pub fn item(self, ui: &mut Ui) {
        if crate::explained_item(ui, "Copy as a picture", &crate::keys(ui.ctx(), KEYS), false).clicked() {
            self.take(ui.ctx());
        }
    }

    /// For a chart whose right click is free.
    pub fn menu(self, chart: &Response) {
        crate::context_menu(chart, |ui| self.item(ui));
    }

    fn take(self, ctx: &Context) {
        let shot = Shot::of(ctx, self.id());
        camera(ctx, |camera| camera.shot = Some(shot));
    }
}

/// While this holds, a chart leaves out the buttons that lie on it.
pub fn is_taking_picture(ctx: &Context) -> bool {
    camera(ctx, |camera| camera.shot.is_some())
}

struct Shot {
    chart: Id,
    rect: Rect,
    frames: u32,
    deadline: f64,
    screen: Option<Arc<ColorImage>>,
    /// These two are put back afterwards.
    pointer: Option<Pos2>,
    focus: Option<Id>,
}

impl Shot {
    fn of(ctx: &Context, chart: Id) -> Self {
        ctx.request_repaint();
        let (pointer, focus) = (ctx.pointer_hover_pos(), ctx.memory(|memory| memory.focused()));
        let deadline = ctx.time() + SECONDS_TO_WAIT;
        Self { chart, rect: Rect::NOTHING, frames: 0, deadline, screen: None, pointer, focus }
    }

    fn picture(&self, pixels_per_point: f32) -> Option<ColorImage> {
        let screen = self.screen.as_ref()?;
        let whole = Rect::from_min_size(Pos2::ZERO, egui::vec2(screen.width() as f32, screen.height() as f32));
        let pixels = (self.rect * pixels_per_point).intersect(whole);
        (pixels.size().min_elem() >= 1.0).then(|| screen.region(&pixels, None))
    }
}

#[derive(Default)]
struct Camera {
    shot: Option<Shot>,
    /// The chart that the key is for in this frame: the one under the pointer, or else the largest.
    nearest: Option<(Id, f32)>,
    is_shift_held: bool,
    is_key_pressed: bool,
    returning_pointer: Option<Pos2>,
    returning_focus: Option<Id>,
}

fn camera<R>(ctx: &Context, read: impl FnOnce(&mut Camera) -> R) -> R {
    read(&mut ctx.plugin_or_default::<Camera>().lock())
}

impl egui::Plugin for Camera {
    fn debug_name(&self) -> &'static str {
        "Camera"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        // The window reports Ctrl+C as a copy whether or not Shift is held, and may release it in the same frame.
        input.events.retain(|event| {
            if let Event::ModifiersChanged(modifiers) = event {
                self.is_shift_held = modifiers.shift;
            }
            let is_key = self.is_shift_held && *event == Event::Copy;
            self.is_key_pressed |= is_key;
            !is_key
        });
        input.events.splice(..0, self.returning_pointer.take().map(Event::PointerMoved));
        let Some(shot) = &mut self.shot else { return };
        shot.frames += 1;
        for event in &input.events {
            match event {
                Event::PointerMoved(at) => shot.pointer = Some(*at),
                Event::PointerGone => shot.pointer = None,
                Event::Screenshot { image, .. } if shot.frames > FRAMES_TO_CLEAR => shot.screen = Some(image.clone()),
                _ => {}
            }
        }
        input.events.retain(|event| !matches!(event, Event::PointerMoved(_)));
        input.events.push(Event::PointerGone);
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let (ctx, nearest, is_key_pressed) = (ui.ctx(), self.nearest.take(), std::mem::take(&mut self.is_key_pressed));
        let Some(shot) = self.shot.take() else {
            // Only to what is drawn again: a menu's item is not, and a screen reader cannot go to it.
            if let Some(focus) = self.returning_focus.take()
                && ctx.viewport(|viewport| viewport.this_pass.widgets.contains(focus))
            {
                ctx.memory_mut(|memory| memory.request_focus(focus));
            }
            if let Some((chart, _)) = nearest
                && is_key_pressed
                && ctx.memory(|memory| memory.top_modal_layer().is_none())
            {
                self.shot = Some(Shot::of(ctx, chart));
            }
            return;
        };
        ctx.request_repaint();
        if shot.screen.is_none() && ctx.time() < shot.deadline {
            if let Some(focus) = shot.focus {
                ctx.memory_mut(|memory| memory.surrender_focus(focus));
            }
            if shot.frames == FRAMES_TO_CLEAR {
                ctx.send_viewport_cmd(ViewportCommand::Screenshot(UserData::default()));
            }
            self.shot = Some(shot);
            return;
        }
        let outcome = match shot.picture(ctx.pixels_per_point()) {
            Some(picture) => {
                ctx.copy_image(picture);
                "Copied as a picture"
            }
            None => "Not copied: the window gave no picture",
        };
        copied::announce(ctx, shot.chart, outcome.to_owned());
        self.returning_pointer = shot.pointer;
        self.returning_focus = shot.focus;
    }
}
