//! Over the timeline: the way into playing an actor, and the bar while one is played.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::{Outcome, can_be_played};
use gasworks_analysis::report::counted;
use gasworks_core::authoring::*;
use intents::playback::Control;
use intents::{Command, View};

/// In the menu. Any other is selected on the stage.
const MOST_PLAYERS: usize = 32;

/// With several actors that have abilities, it asks which.
pub fn button(ui: &mut Ui, view: &View, outcome: &Outcome, is_roomy: bool) {
    let has_abilities = |actor: &Actor| !view.project.bundle.whole_actor(actor).abilities.is_empty();
    let actors = outcome.scenario.actors.iter().take(MOST_PLAYERS);
    let players: Vec<&Name> =
        actors.filter(|(_, actor)| can_be_played(actor) && has_abilities(actor)).map(|(name, _)| name).collect();
    let is_enabled = view.is_enabled(Command::PlayIt);
    let play =
        ui.add_enabled_ui(is_enabled, |ui| super::toolbar::tool(ui, icon::GAME_CONTROLLER, "Play it", is_roomy)).inner;
    let play = play
        .on_hover_text("Take over an actor on the stage, as time runs")
        .on_disabled_hover_text("Only an actor with a count of 1 can be played");
    match players[..] {
        [] if play.clicked() => view.run(Command::PlayIt),
        [only] if play.clicked() => view.control(Control::PlayAs(only.clone())),
        [] | [_] => {}
        _ => {
            widgets::menu(&play, |ui| {
                for name in &players {
                    if ui.button(format!("As {name}")).clicked() {
                        view.control(Control::PlayAs((*name).clone()));
                    }
                }
            });
        }
    }
}

pub fn show(ui: &mut Ui, view: &View) {
    let Some(live) = &view.playback.live else { return };
    ui.horizontal_wrapped(|ui| {
        widgets::strong(ui, &format!("You are {}", live.actor));
        ui.add_space(6.0);
        crate::stage::choices(ui, view, live);
        ui.add_space(6.0);
        widgets::summary(ui, counted(live.steps.len(), "step"));
    });
}
