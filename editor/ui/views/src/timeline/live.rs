//! The bar of inputs while an actor is being played.

use egui::{Button, Key, RichText, Ui};
use gasworks_analysis::preview::{Outcome, inputs_of};
use gasworks_analysis::report::listed;
use gasworks_core::authoring::Name;
use intents::playback::Control;
use intents::{Command, View};

const KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub fn show(ui: &mut Ui, view: &View, outcome: &Outcome) {
    let Some(live) = &view.playback.live else { return };
    let inputs = outcome
        .scenario
        .actors
        .find(&live.actor)
        .map(|actor| inputs_of(&view.project.bundle, actor))
        .unwrap_or_default();
    let state = view.inspection.and_then(|seen| {
        Some((seen, seen.moment.actors.iter().find(|actor| seen.recording.actor(actor.id).matches(&live.actor))?))
    });
    let cooldown = |name: &Name| {
        let (seen, actor) = state?;
        Some(
            actor
                .abilities
                .iter()
                .find(|held| seen.recording.names().ability(held.ability).matches(name))?
                .cooldown_left,
        )
        .filter(|left| *left > 0.0)
    };
    ui.horizontal_wrapped(|ui| {
        widgets::strong(ui, &format!("You are {}", live.actor));
        for (index, (input, abilities)) in inputs.iter().enumerate() {
            let key = KEYS.get(index).filter(|_| !ui.ctx().text_edit_focused());
            let name = if abilities.is_empty() { input.leaf().to_owned() } else { listed(abilities, "and") };
            let wait = abilities.iter().find_map(cooldown).map(|left| format!("{} s", left.ceil())).unwrap_or_default();
            let number =
                RichText::new(KEYS.get(index).map_or("", |key| key.symbol_or_name())).color(view.palette.accent);
            let button =
                Button::new((number, &name)).right_text(RichText::new(wait).weak()).selected(live.held.contains(input));
            let button = ui.add_enabled(
                view.playback.is_playing,
                button.min_size(egui::vec2(widgets::text_width(ui, &name) + 66.0, 0.0)),
            );
            // A tap can start and end between two frames.
            let is_tapped = button.clicked()
                || key.is_some_and(|key| ui.input(|input| input.key_pressed(*key) && !input.modifiers.command));
            let is_down = button.is_pointer_button_down_on()
                || key.is_some_and(|key| ui.input(|input| input.key_down(*key) && !input.modifiers.command));
            let is_held = view.playback.is_playing && (is_down || (is_tapped && !live.held.contains(input)));
            if is_held != live.held.contains(input) {
                view.control(Control::Hold(input.clone(), is_held));
            }
            button.on_hover_text(input.as_str());
        }
        ui.add_space(12.0);
        if widgets::primary_button(ui, "Keep as script steps", !live.steps.is_empty()).clicked() {
            view.run(Command::SaveAsScenario);
        }
        if ui.button("Start again").clicked() {
            view.control(Control::PlayAs(live.actor.clone()));
        }
        if ui.button("Discard").clicked() {
            view.control(Control::StopPlaying);
        }
    });
}
