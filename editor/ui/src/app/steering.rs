//! While an actor is played: its clock, its keys, and turning those and the pointer into steps.

use egui::{Context, Event, FocusDirection, Key, Modifiers};
use gasworks_analysis::preview::{Aim, Live, Outcome, can_be_played, first_player};
use gasworks_analysis::report::stage::scene;
use gasworks_core::authoring::*;
use intents::playback::{Control, Pointer, SLOT_KEYS, chosen_player};
use intents::{Command, Face, Panel, Tab};

use super::App;

const WAYS: [([Key; 2], Vector); 4] = [
    ([Key::W, Key::ArrowUp], Vector(0.0, 1.0)),
    ([Key::A, Key::ArrowLeft], Vector(-1.0, 0.0)),
    ([Key::S, Key::ArrowDown], Vector(0.0, -1.0)),
    ([Key::D, Key::ArrowRight], Vector(1.0, 0.0)),
];

#[derive(Default)]
pub struct Steering {
    /// By their places on the keyboard, so that WASD lie together in every layout.
    down: Vec<Key>,
    /// Those that went down in this frame. They may be up again.
    struck: Vec<Key>,
    /// Some control had the keyboard when the last frame ended, and so has the first claim to Escape.
    had_focus: bool,
    /// What was in front in the last frame, and with which face.
    front: Option<(Tab, Option<Face>)>,
}

impl Steering {
    /// Takes the keys of the game out of the frame's input, so that no list or canvas acts on them too.
    fn take_keys(&mut self, ctx: &Context) {
        let is_ours = |key: &Key| SLOT_KEYS.contains(key) || WAYS.iter().any(|(keys, _)| keys.contains(key));
        let mut has_taken = false;
        ctx.input_mut(|input| {
            let mut drops_text = false;
            input.events.retain(|event| match *event {
                Event::Key { key, physical_key, pressed, modifiers, .. } => {
                    let key = physical_key.unwrap_or(key);
                    drops_text = pressed && is_ours(&key) && !(modifiers.command || modifiers.ctrl || modifiers.alt);
                    if !pressed {
                        self.down.retain(|held| *held != key);
                    } else if drops_text && !self.down.contains(&key) {
                        self.down.push(key);
                        self.struck.push(key);
                    }
                    has_taken |= drops_text;
                    !drops_text
                }
                Event::Text(_) => !std::mem::take(&mut drops_text),
                _ => true,
            });
        });
        if has_taken {
            free_keyboard(ctx);
        }
    }

    fn is_down(&self, key: &Key) -> bool {
        self.down.contains(key) || self.struck.contains(key)
    }

    fn heading(&self) -> Vector {
        let taken = WAYS.iter().filter(|(keys, _)| keys.iter().any(|key| self.is_down(key)));
        taken.fold(Vector::ZERO, |sum, (_, way)| sum + *way)
    }

    /// Brings what is held in line with the keys and the pointer. Nothing is held while time stands.
    fn steer(&self, live: &mut Live, outcome: &Outcome, pointer: &Pointer) {
        let Some(played) = outcome.played.as_ref().filter(|played| played.is_for(live)) else { return };
        let (recording, now) = (&*outcome.recording, Time::from_seconds(live.now));
        let can_act = live.is_running && recording.member(played.actor).is_standing(now);
        live.walk(if can_act { self.heading() } else { Vector::ZERO });

        let scene = std::cell::LazyCell::new(|| scene(recording, now, false));
        let aim = |is_aimed| Aim::new(recording, &scene, played.actor, is_aimed, pointer.place);
        let mut wanted = Vec::new();
        for (index, slot) in played.hotbar.iter().enumerate().filter(|_| can_act) {
            let key = SLOT_KEYS.get(index);
            if pointer.slots.contains(&index) || key.is_some_and(|key| self.is_down(key)) {
                wanted.push((slot, key.is_some_and(|key| self.struck.contains(key))));
            }
        }
        for held in live.held.clone() {
            if !wanted.iter().any(|(slot, is_struck)| slot.binding == held.binding && !is_struck) {
                live.release(&held, &aim(held.is_aimed));
            }
        }
        for (slot, _) in wanted {
            if !live.holds(slot) {
                live.press(slot, &aim(slot.is_aimed));
            }
        }
    }
}

/// So that Space pauses, and the arrows go from no control to the next.
fn free_keyboard(ctx: &Context) {
    ctx.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        if let Some(focused) = memory.focused() {
            memory.surrender_focus(focused);
        }
    });
}

impl App {
    /// As the actor that is being played, or that is selected on the stage, or else the first.
    pub(super) fn play_it(&mut self, ctx: &Context) {
        let Some((preview, outcome)) = self.simulating.preview().zip(self.simulating.outcome()) else { return };
        let live = self.simulating.playback.live.as_ref().map(|live| live.actor.clone());
        let chosen = live.or(chosen_player(ctx)).filter(|name| outcome.scenario.actors.find(name).is_some());
        if let Some(actor) = chosen.or(first_player(&outcome.scenario, preview.setup.is_some()).cloned()) {
            self.play_as(ctx, actor);
        }
    }

    pub(super) fn play_as(&mut self, ctx: &Context, actor: Name) {
        let written = self.simulating.outcome().and_then(|outcome| outcome.scenario.actors.find(&actor));
        if written.is_some_and(|written| !can_be_played(written)) {
            return self.warn(ctx, format!("{actor} is a crowd. Only an actor with a count of 1 can be played."));
        }
        if self.simulating.playback.live.is_none() {
            self.dock.show_panel_beside(Panel::State);
            self.carry_out(ctx, intents::Intent::Command(Command::Stage));
        }
        free_keyboard(ctx);
        self.simulating.steering.front = self.front_and_face();
        self.simulating.playback.control(Control::PlayAs(actor));
    }

    fn front_and_face(&self) -> Option<(Tab, Option<Face>)> {
        let front = self.dock.front()?;
        let face = front.asset().map(|id| self.dock.face(id));
        Some((front, face))
    }

    fn is_stage_in_tab(&self) -> bool {
        let is_played = |id: &AssetId| Some(id) == self.simulating.subject() && self.dock.face(id) == Face::Stage;
        matches!(self.dock.front(), Some(Tab::Asset(id)) if is_played(&id))
    }

    /// Before the frame is drawn.
    pub(super) fn play_live(&mut self, ctx: &Context, seconds: f64) {
        self.simulating.advance_live(seconds);
        if self.simulating.playback.is_playing {
            ctx.request_repaint();
        }
        // The fight stays in sight while another asset is edited where its stage was.
        let front = self.front_and_face();
        if std::mem::replace(&mut self.simulating.steering.front, front.clone()) != front {
            self.dock.show_panel_beside(if self.is_stage_in_tab() { Panel::Preview } else { Panel::Stage });
        }

        let is_busy = ctx.text_edit_focused() || widgets::was_typing(ctx) || ctx.any_popup_open();
        let has_keyboard = self.dialog.is_none() && !is_busy && ctx.input(|input| input.focused);
        let (steering, playback) = (&mut self.simulating.steering, &mut self.simulating.playback);
        if has_keyboard && playback.is_playing {
            steering.take_keys(ctx);
        } else {
            steering.down.clear();
        }
        let is_escaping = has_keyboard
            && (playback.is_playing || !steering.had_focus)
            && ctx.input_mut(|input| {
                // Holding the key must not go on to throw away what was played.
                let is_fresh = |event: &Event| matches!(event, Event::Key { key: Key::Escape, repeat: false, .. });
                input.events.iter().any(is_fresh) && input.consume_key(Modifiers::NONE, Key::Escape)
            });
        if is_escaping && playback.is_playing && playback.live.as_ref().is_some_and(|live| !live.steps.is_empty()) {
            playback.is_playing = false;
        } else if is_escaping {
            playback.control(Control::StopPlaying);
        }
    }

    /// After the frame is drawn, when the stage has said where the pointer is.
    pub(super) fn steer(&mut self, ctx: &Context) {
        let (preview, simulating) = (self.simulating.preview().cloned(), &mut self.simulating);
        let pointer = std::mem::take(&mut simulating.playback.pointer);
        let Some(live) = &mut simulating.playback.live else {
            simulating.steering = Steering::default();
            return;
        };
        live.is_running = simulating.playback.is_playing;
        if let Some(Ok(outcome)) = preview.as_ref().map(|preview| &preview.outcome) {
            simulating.steering.steer(live, outcome, &pointer);
        }
        simulating.steering.struck.clear();
        simulating.steering.had_focus = ctx.memory(|memory| memory.focused().is_some());
        // It runs while this frame is being shown, so that the next one can have it.
        simulating.start_preview(&self.document);
    }
}
