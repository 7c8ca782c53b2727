//! Whose doing each event is.

use gasworks_core::authoring::*;

use super::Recording;

/// Who an event is in the end the doing of, and through what.
#[derive(Clone, Copy, Default)]
pub struct Credit {
    pub actor: Option<ActorId>,
    pub ability: Option<AbilityId>,
    pub effect: Option<EffectId>,
}

/// One for each of the server's events.
pub fn credits(recording: &Recording) -> Vec<Credit> {
    let mut credits = Vec::with_capacity(recording.trace.events.len());
    for event in &recording.trace.events {
        credits.push(credit(recording, event, &credits));
    }
    credits
}

fn credit(recording: &Recording, event: &Event, earlier: &[Credit]) -> Credit {
    let outer = event.cause.map_or_else(Credit::default, |cause| earlier[cause.position()]);
    match event.happening {
        Happening::Scripted { .. } => Credit { actor: Some(event.actor), ..Credit::default() },
        Happening::Activated { ability, .. } => {
            Credit { actor: Some(event.actor), ability: Some(ability), effect: None }
        }
        // An answer, such as thorns, is not the doing of the ability that it answers.
        Happening::Applied { effect, source, .. } => Credit {
            actor: Some(source),
            ability: outer.ability.filter(|_| outer.actor == Some(source)),
            effect: Some(effect),
        },
        Happening::Executed { effect, .. } => Credit { effect: Some(effect), ..outer },
        // Likewise what a handler writes itself, which is its holder's doing.
        Happening::Wrote { .. } | Happening::Calculated { .. } => {
            match event.cause.map(|cause| recording.trace.event(cause)).zip(event.action) {
                Some((heard @ Event { happening: Happening::Event { .. }, .. }, action)) => {
                    let asset = &recording.names().site(action).asset;
                    let effect = recording.names().effect_called(asset);
                    Credit { actor: Some(heard.actor), ability: None, effect }
                }
                _ => outer,
            }
        }
        _ => outer,
    }
}
