//! In a replay: where a chain of causes ends at one of the game's calls, or at the start of the recording.

use gasworks_core::authoring::*;

use super::{Explainer, Line, seconds};

impl Explainer<'_> {
    /// "the game pressed Input.Dash for hero", if that event is a call's own doing. No rule makes these without a cause.
    pub(super) fn game_call(&self, id: EventId) -> Option<String> {
        let (recording, names, event) = (self.recording, self.names, self.recording.trace.event(id));
        if !recording.is_replay() || event.cause.is_some() || recording.is_restored(id) {
            return None;
        }
        let (who, is_leaving) = (recording.actor(event.actor), self.despawn_by_game(event.actor) == Some(event.time));
        let deed = match event.happening {
            Happening::Spawned => format!("spawned {who}"),
            Happening::Removed { .. } | Happening::Ended { .. } | Happening::TagChanged { .. } if is_leaving => {
                format!("despawned {who}")
            }
            Happening::Input { input, is_pressed } => {
                format!("{} {} for {who}", if is_pressed { "pressed" } else { "released" }, names.tag(input))
            }
            Happening::Activated { ability, .. }
            | Happening::Failed { ability, .. }
            | Happening::Buffered { ability, .. } => format!("told {who} to use {}", names.ability(ability)),
            Happening::Ended { ability, cancelled: true } => format!("cancelled {who}'s {}", names.ability(ability)),
            Happening::Applied { effect, .. } => format!("applied {} to {who}", names.effect(effect)),
            Happening::Refused { effect, .. } => format!("tried to apply {} to {who}", names.effect(effect)),
            Happening::Removed { effect, .. } => format!("removed {} from {who}", names.effect(effect)),
            Happening::StacksDropped { effect, .. } => format!("took stacks of {} from {who}", names.effect(effect)),
            Happening::Granted { ability } => format!("granted {} to {who}", names.ability(ability)),
            Happening::Revoked { ability } => format!("took {} from {who}", names.ability(ability)),
            Happening::LevelSet { .. } => format!("set a level of {who}"),
            Happening::Event { tag, .. } => format!("sent {} to {who}", names.tag(tag)),
            Happening::TargetSet { target } => format!("set {} as the target of {who}", recording.actor(target)),
            Happening::Grew { .. } => format!("set the level of {who}"),
            Happening::Changed { .. } => format!("set a base value or the level of {who}"),
            Happening::TagChanged { .. } => format!("changed the tags of {who}"),
            _ => return None,
        };
        Some(format!("the game {deed}"))
    }

    /// "as the game applied Burn to hero", if a call is what `event` goes back to.
    pub(super) fn origin_in_game(&self, event: &Event) -> Option<Line> {
        if !self.recording.is_replay() {
            return None;
        }
        let first = self.recording.trace.causes(event).last().unwrap_or(event);
        let (id, _) = self.recording.instant(first.time).find(|(_, other)| std::ptr::eq(*other, first))?;
        let call = self.game_call(id)?;
        // Where the event is all that the call did, its words would only be said twice.
        let is_all = event.cause.is_none() && self.despawn_by_game(event.actor) != Some(event.time);
        let text = if is_all { "by a call from the game".to_owned() } else { format!("as {call}") };
        Some(Line { text, ..self.event_line(id, first) })
    }

    /// A rule that despawns an actor leaves an event, and the game's call leaves none.
    fn despawn_by_game(&self, actor: ActorId) -> Option<Time> {
        let time = self.recording.member(actor).despawned?;
        let is_rule = |event: &Event| event.actor == actor && matches!(event.happening, Happening::Despawned { .. });
        let is_by_game = self.recording.is_replay()
            && time > self.recording.start()
            && !self.recording.instant(time).any(|(_, event)| is_rule(event));
        is_by_game.then_some(time)
    }

    /// The line that stands before the first of a chain of causes.
    pub(super) fn game_line(&self, first: EventId) -> Option<Line> {
        let time = seconds(self.recording.trace.event(first).time);
        if self.recording.is_restored(first) {
            return Some(Line::new(format!("The recording begins at {time}, and does not say what led to this")));
        }
        Some(Line::new(format!("At {time}, {}", self.game_call(first)?)))
    }

    /// How one of the game's actors came, and how it went if that was the game's doing.
    pub(super) fn game_presence(&self, actor: ActorId, asset: &Name) -> Vec<Line> {
        let (recording, mut lines) = (self.recording, Vec::new());
        if let Some(time) = self.despawn_by_game(actor).filter(|time| *time <= self.moment.time) {
            lines.push(Line::new(format!("The game despawned it at {}", seconds(time))));
        }
        let text = if recording.member(actor).despawned == Some(recording.start()) {
            format!("It came and went, as {asset}, by the time that the recording began")
        } else if recording.was_there_before(actor) {
            format!("It was spawned before the recording began, as {asset}")
        } else {
            format!("The game spawned it at {}, as {asset}", seconds(recording.member(actor).spawned))
        };
        let field = recording.actor_field(actor, |_| Some(FieldPath::default()));
        lines.push(Line { field, ..Line::new(text) });
        lines
    }
}
