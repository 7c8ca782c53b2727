//! What makes the whole window work by keyboard: typing ahead, a ring round the focus, and scrolling to it.

use egui::{Context, Event, Id, Key, RawInput, Response, StrokeKind, Ui};

use crate::theme::{RADIUS, ROW, palette};

/// A dialog or a popup is measured unseen in its first frame, and asks for the keyboard in its second.
const OPENING_FRAMES: u8 = 2;

#[derive(Default)]
pub struct Keyboard {
    held: Vec<Event>,
    frames_to_hold: u8,
    /// A key was pressed since the last click.
    is_in_use: bool,
    /// The latest press of Tab since the last click.
    tab: Option<Event>,
    focus: Option<Id>,
    /// Frames for which lists still scroll to the focus.
    frames_to_scroll: u8,
    was_typing: bool,
}

fn keyboard<R>(ctx: &Context, read: impl FnOnce(&mut Keyboard) -> R) -> R {
    read(&mut ctx.plugin_or_default::<Keyboard>().lock())
}

fn is_typed(event: &Event) -> bool {
    matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_) | Event::Ime(_))
}

fn is_pointed(event: &Event) -> bool {
    matches!(event, Event::PointerMoved(_) | Event::PointerButton { .. })
}

impl egui::Plugin for Keyboard {
    fn debug_name(&self) -> &'static str {
        "Keyboard"
    }

    /// However slow a frame was, what follows a click or a key that may open something waits for the next.
    /// So does the key that ends some text, whose first letter may have opened a field.
    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        let (mut is_held, mut has_text) = (self.frames_to_hold > 0, false);
        self.frames_to_hold = self.frames_to_hold.saturating_sub(1);
        for event in std::mem::take(&mut self.held).into_iter().chain(std::mem::take(&mut input.events)) {
            let is_release = matches!(event, Event::Key { pressed: false, .. });
            let ends_text = has_text && matches!(event, Event::Key { key: Key::Enter | Key::Tab, pressed: true, .. });
            let must_wait = !self.held.is_empty() || ends_text || (is_held && !is_release);
            if must_wait && (is_typed(&event) || is_pointed(&event)) {
                self.held.push(event);
                continue;
            }
            match event {
                Event::Key { key, pressed: true, modifiers, .. } => {
                    is_held = modifiers.command || matches!(key, Key::Enter | Key::Tab | Key::F2);
                    self.is_in_use = true;
                    if key == Key::Tab {
                        self.tab = Some(event.clone());
                    }
                }
                Event::PointerButton { pressed, .. } => {
                    // Looking up the focused control during a click would take its focus away.
                    (self.is_in_use, self.tab, self.frames_to_scroll) = (false, None, 0);
                    is_held = !pressed;
                }
                Event::Text(_) => has_text = true,
                _ => {}
            }
            input.events.push(event);
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx();
        let focus = ctx.memory(|memory| memory.focused());
        let has_moved = std::mem::replace(&mut self.focus, focus) != focus;
        self.frames_to_scroll = if has_moved && self.is_in_use { 2 } else { self.frames_to_scroll.saturating_sub(1) };
        // Tab stops at a popup's own frame, where there is nothing to do, so it is pressed once more.
        let is_on_frame = |id| ctx.read_response(id).is_some_and(|focused| id == focused.layer_id.id.with("move"));
        if has_moved && self.tab.is_some() && focus.is_some_and(is_on_frame) {
            self.held.splice(..0, self.tab.clone());
        }
        self.was_typing = ctx.text_edit_focused();
        if !self.held.is_empty() || self.frames_to_hold > 0 || self.frames_to_scroll > 0 {
            ctx.request_repaint();
        }
        // A text field has a frame of its own.
        if let Some(focused) = focus.filter(|_| self.is_in_use && !self.was_typing).and_then(|id| ctx.read_response(id))
        {
            let ring = (1.5, palette(ui).accent);
            ctx.layer_painter(focused.layer_id).rect_stroke(focused.interact_rect, RADIUS, ring, StrokeKind::Inside);
        }
    }
}

/// Keeps what is typed until something that has just opened can take it.
pub fn hold_keys(ctx: &Context) {
    keyboard(ctx, |keyboard| keyboard.frames_to_hold = OPENING_FRAMES);
}

/// After a popup, Tab goes on from the button that opened it. A mouse user's Space stays free to play the timeline.
pub fn return_focus(button: &Response) {
    if keyboard(&button.ctx, |keyboard| keyboard.tab.is_some()) {
        button.request_focus();
    }
}

/// Whether a text field had the keyboard at the end of the last frame.
pub fn was_typing(ctx: &Context) -> bool {
    keyboard(ctx, |keyboard| keyboard.was_typing)
}

/// Call it last in a scroll area, which then follows the keyboard.
pub fn scroll_to_focus(ui: &Ui) {
    let focus = keyboard(ui.ctx(), |keyboard| keyboard.focus.filter(|_| keyboard.frames_to_scroll > 0));
    if let Some(focused) = focus.and_then(|id| ui.ctx().read_response(id))
        && focused.layer_id == ui.layer_id()
        && focused.rect.height() < ui.clip_rect().height() / 2.0
        && ui.min_rect().contains(focused.rect.center())
        // The contents reach under other panels too, where a control is whole and yet not in this one's sight.
        && (ui.clip_rect().intersects(focused.rect) || focused.interact_rect != focused.rect)
    {
        ui.scroll_to_rect(focused.rect.expand2(egui::vec2(0.0, ROW)), None);
    }
}
