//! Playing an actor on the stage: the way in, the aim, the hotbar, and what to do when time stands.

mod aim;
mod hotbar;

use egui::{Align, Align2, Button, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::{Finish, Live, Played, can_be_played, first_player};
use intents::playback::{Control, note_chosen_player};
use intents::{Command, View};
use widgets::theme::{self, ROW};

use super::overlay::{self, INSET};
use super::{Selection, Stage, selection};

const MARGIN: f32 = 10.0;
const CARD_WIDTH: f32 = 680.0;

/// Adds the room that it takes to `covered`.
pub(super) fn show(ui: &mut Ui, stage: &Stage, selection: &Selection, covered: &mut Vec<Rect>) {
    let Some(live) = &stage.view.playback.live else { return covered.push(offer(ui, stage, selection)) };
    let Some(played) = stage.outcome.played.as_ref().filter(|played| played.is_for(live)) else { return };
    if stage.view.playback.is_playing {
        let mut pointer = aim::pointer(ui, stage);
        aim::paint(ui, stage, live, played, pointer.place);
        pointer.slots.extend(hotbar::show(ui, stage, live, played, pointer.place, covered));
        stage.view.control(Control::Point(pointer));
        covered.extend(advise(ui, stage, live, played));
    } else {
        hotbar::show(ui, stage, live, played, None, covered);
        covered.push(card(ui, stage, live, played));
    }
}

fn offer(ui: &mut Ui, stage: &Stage, selection: &Selection) -> Rect {
    let (view, scenario) = (stage.view, &stage.outcome.scenario);
    let selected = selection.only().map(|body| stage.recording.actor(selection::lead(stage.recording, body.id)));
    let selected = selected.filter(|name| scenario.actors.find(name).is_some_and(can_be_played));
    note_chosen_player(ui.ctx(), selected.cloned());
    let player = selected.or(first_player(scenario, view.setup().is_some()));
    let room = stage.floor.rect.shrink(MARGIN);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(room).layout(Layout::bottom_up(Align::Max)));
    let ink = |text: String| RichText::new(text).color(view.palette.on_accent);
    let keys = Command::PlayIt.keys(ui.ctx()).unwrap_or_default();
    let button = Button::new(ink(format!("{}  Play it", icon::GAME_CONTROLLER)).font(theme::strong(theme::TEXT)))
        .right_text(ink(keys).small())
        .fill(view.palette.accent)
        .min_size(vec2(0.0, ROW + 6.0));
    let button = widgets::named(ui.add_enabled(player.is_some(), button), "Play it")
        .on_disabled_hover_text("Only an actor with a count of 1 can be played.");
    let covered = button.rect;
    if let Some(player) = player
        && button.on_hover_text(format!("Take over {player}. Select another actor to play that one.")).clicked()
    {
        view.control(Control::PlayAs(player.clone()));
    }
    covered
}

/// The keys, along the top.
fn advise(ui: &Ui, stage: &Stage, live: &Live, played: &Played) -> Option<Rect> {
    let (palette, floor) = (stage.view.palette, stage.floor.rect);
    let is_down = !stage.recording.member(played.actor).is_standing(stage.scene.time);
    let words = if ui.ctx().text_edit_focused() {
        "The keys are typing. Click the stage to take them back.".to_owned()
    } else if is_down {
        format!("{} is out of the fight  ·  F5 starts again  ·  Esc stops", live.actor)
    } else if played.hotbar.is_empty() {
        format!("WASD walks  ·  give {} an ability to cast it here  ·  Esc stops", live.actor)
    } else {
        "WASD walks  ·  the pointer aims  ·  Space pauses  ·  Esc stops".to_owned()
    };
    let galley = ui.painter().layout_no_wrap(words, theme::small(), palette.label);
    let spot = Align2::LEFT_TOP.anchor_size(floor.min + vec2(MARGIN, MARGIN), galley.size());
    if spot.right() > floor.right() - 2.0 * ROW {
        return None;
    }
    ui.painter().rect_filled(spot.expand2(vec2(6.0, 3.0)), theme::RADIUS, palette.chrome.gamma_multiply(0.85));
    ui.painter().galley(spot.min, galley, palette.label);
    Some(spot)
}

/// While time stands.
fn card(ui: &mut Ui, stage: &Stage, live: &Live, played: &Played) -> Rect {
    let (view, floor, finish) = (stage.view, stage.floor.rect, live.finish(played));
    let size = vec2(CARD_WIDTH.min(floor.width() - 2.0 * ROW).max(ROW), floor.height());
    overlay::card(ui, stage, Rect::from_min_size(floor.min + vec2(INSET, INSET), size), "stopped", |ui| {
        let title = match finish {
            None => "Stopped",
            Some(Finish::TimeIsUp) => "Time is up",
            Some(Finish::Decided) => "The fight is over",
            Some(Finish::Limit) => "So much happens that the fight stops",
        };
        ui.horizontal_wrapped(|ui| {
            ui.add_space(6.0);
            widgets::strong(ui, &format!("{title} at {:.1} s", live.now.min(played.end)));
            if finish.is_none() && ui.button("Go on").on_hover_text("Space").clicked() {
                view.run(Command::Play);
            } else if finish == Some(Finish::TimeIsUp) && ui.button("Play longer").clicked() {
                view.control(Control::PlayLonger);
            }
            choices(ui, view, live);
        });
    })
}

/// What can be done with what has been played.
pub fn choices(ui: &mut Ui, view: &View, live: &Live) {
    let keep = widgets::primary_button(ui, "Keep as script steps", !live.steps.is_empty());
    if keep.on_hover_text("Make it a scenario that replays the same").clicked() {
        view.run(Command::SaveAsScenario);
    }
    if ui.button("Start again").on_hover_text(Command::PlayIt.keys(ui.ctx()).unwrap_or_default()).clicked() {
        view.control(Control::PlayAs(live.actor.clone()));
    }
    if ui.button("Discard").on_hover_text("Esc, once time stands").clicked() {
        view.control(Control::StopPlaying);
    }
}
