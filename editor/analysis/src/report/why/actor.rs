//! Questions about an actor as a whole: whether it is there, its target, its pushes, and the areas that it is in.

use gasworks_core::authoring::*;

use super::{Explainer, Line, seconds};
use crate::report::Topic;
use crate::report::arena::deed;

/// Each returns the title.
impl Explainer<'_> {
    pub(super) fn presence(&mut self, actor: ActorId) -> String {
        let (recording, now) = (self.recording, self.moment.time);
        let member @ Member { name, .. } = recording.member(actor);
        if now < member.spawned {
            return format!(
                "{name} is not there yet at {}: it is spawned at {}",
                seconds(now),
                seconds(member.spawned)
            );
        }
        let is_end = |happening: &Happening| matches!(happening, Happening::Despawned { .. });
        let end = self.add_latest("Despawned", actor, &Topic::Presence, is_end);
        let is_start = |happening: &Happening| matches!(happening, Happening::Summoned { .. });
        let start = self.add_latest("Spawned", actor, &Topic::Presence, is_start);
        if let MemberOrigin::Scenario { first } = member.origin {
            let (size, place) = (recording.parties()[recording.party_of(actor)].members.len(), recording.actor(first));
            let (text, path) = match size {
                1 => ("It is one of the scenario's actors".to_owned(), FieldPath::default()),
                _ => {
                    (format!("It is one of the {size} that the scenario's {place} stands for"), FieldPath::of("count"))
                }
            };
            let field = recording.actor_field(actor, |_| Some(path.clone()));
            self.add("From the start", vec![Line { field, ..Line::new(text) }]);
        }
        if let MemberOrigin::Game { asset } = &member.origin {
            self.add("In the game", self.game_presence(actor, asset));
        }
        match end.or(start) {
            Some((id, event)) => self.said_at(id, &format!(" at {}", seconds(event.time))),
            None if member.is_standing(now) => format!("{name} stands at {}", seconds(now)),
            None if member.is_present(now) => format!("{name} is defeated at {}", seconds(now)),
            None => format!("{name} is gone at {}", seconds(now)),
        }
    }

    pub(super) fn target(&mut self, actor: &ActorMoment) -> String {
        let (recording, now) = (self.recording, seconds(self.moment.time));
        let (member, latest) =
            (recording.member(actor.id), self.add_latest("Chosen", actor.id, &Topic::Target, |_| true));
        let written = |field: &'static str, has: fn(&Actor) -> bool| {
            let own = recording.actor_field(actor.id, |actor| has(actor).then(|| FieldPath::of(field)));
            own.or_else(|| recording.actor_field(actor.id, |_| Some(FieldPath::of(field))))
        };
        let (name, retarget) = (&member.name, written("retarget", |actor| actor.retarget.is_some()));
        let writer = recording.writer_of(actor.id, ActorField::Retarget);
        let chooses = writer.is_some_and(|actor| actor.retarget.is_some());
        let Some(target) = actor.target else {
            let text = if recording.is_replay() {
                "The game has given it none, and it has chosen none"
            } else if chooses {
                "Nobody has qualified for its “retarget”"
            } else {
                "It was given none, and has no “retarget”"
            };
            self.add("Because", vec![Line { field: retarget, ..Line::new(text) }]);
            return format!("{name} has no target at {now}");
        };
        let whom = recording.actor(target);
        if latest.is_none() {
            let line = match member.origin {
                MemberOrigin::Summoned { action, .. } => {
                    Line::new(format!("It was spawned with {whom} as its target")).at(self.names.site(action))
                }
                MemberOrigin::Game { .. } => {
                    Line::new(format!("It had {whom} as its target when it came into the recording"))
                }
                MemberOrigin::Scenario { .. } => {
                    let field = written("target", |actor| actor.target.is_some());
                    Line { field, ..Line::new(format!("The scenario starts it with {whom} as its target")) }
                }
            };
            self.add("Because", vec![line]);
        }
        if !recording.member(target).is_standing(self.moment.time) {
            let why = if recording.is_replay() {
                "it has neither chosen nor been given another"
            } else if chooses {
                "nobody else qualifies"
            } else {
                "it has no “retarget”"
            };
            let text = format!("{whom} no longer stands, but {why}");
            self.add("Why it keeps it", vec![Line { field: retarget, ..Line::new(text) }]);
        }
        let Some((_, event)) = latest else { return format!("{name} has targeted {whom} from the start") };
        let why = deed(recording, &recording.trace, event).and_then(|deed| deed.why);
        let why = why.map(|why| format!(": {why}")).unwrap_or_default();
        format!("{name} has targeted {whom} since {}{why}", seconds(event.time))
    }

    pub(super) fn pushes(&mut self, actor: ActorId) -> String {
        match self.add_latest("Latest push", actor, &Topic::Pushes, |_| true) {
            Some((id, event)) => self.said_at(id, &format!(" at {}", seconds(event.time))),
            None => format!("{} has not been pushed by {}", self.recording.actor(actor), seconds(self.moment.time)),
        }
    }

    pub(super) fn area(&mut self, actor: ActorId, topic: &Topic) -> String {
        match self.add_latest("Latest crossing", actor, topic, |_| true) {
            Some((id, event)) => self.said_at(id, &format!(" at {}", seconds(event.time))),
            None => {
                let (name, now) = (self.recording.actor(actor), seconds(self.moment.time));
                format!("{name} has not been in {} by {now}", topic.name())
            }
        }
    }
}
