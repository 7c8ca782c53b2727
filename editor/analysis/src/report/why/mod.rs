//! Answers to "why?", as lines that link to the fields that decide them.

mod actor;
mod answer;
mod arena;
mod chain;
mod checks;
mod clauses;
mod game;
mod reasons;
mod retiming;
mod rotation;
mod setbacks;
mod value;

use gasworks_core::authoring::*;

use super::arena::deed;
use super::state::rank_words;
use super::{EventKey, Recording, Topic, ability_words, capitalised, entry_words, inhibition_words, number};

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// Of an actor, at the moment that is looked at.
    About(Name, Topic),
    Event(EventKey),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// One sentence, with the field that decides it and the event behind it.
    pub answer: Line,
    /// What is so, without why. The parts are the working.
    pub title: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub title: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub depth: usize,
    pub text: String,
    /// What it adds to the value. A part's amounts add up to its total.
    pub amount: Option<f64>,
    pub tone: Tone,
    pub reason: Option<Reason>,
    pub field: Option<(AssetId, FieldPath)>,
    /// Has an explanation of its own.
    pub event: Option<EventId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    /// A detail, or something that does not count.
    Aside,
    Obstacle,
    Total,
}

impl Line {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn aside(text: impl Into<String>) -> Self {
        Self { depth: 1, tone: Tone::Aside, ..Self::new(text) }
    }

    fn at(self, site: &Site) -> Self {
        Self { field: Some((site.asset.clone(), site.path.clone())), ..self }
    }
}

struct Explainer<'a> {
    recording: &'a Recording,
    names: Names<'a>,
    moment: &'a Moment,
    parts: Vec<Part>,
}

fn seconds(time: Time) -> String {
    format!("{} s", number(time.seconds()))
}

pub fn explain(recording: &Recording, moment: &Moment, question: &Question) -> Explanation {
    let mut explainer = Explainer { recording, names: recording.names(), moment, parts: Vec::new() };
    let unanswered = |title: String| (Line::new(title.clone()), title);
    let (mut answer, title) = match question {
        Question::Event(key) => match recording.find(key) {
            Some(event) => (explainer.answer_event(event), explainer.event(event)),
            None => unanswered("That does not happen in this run".into()),
        },
        Question::About(actor, topic) => match recording.actor_called(actor) {
            Some(id) => {
                let title = explainer.about(id, topic);
                (explainer.answer_about(id, topic, &title), title)
            }
            None => unanswered(format!("This run has no {actor}")),
        },
    };
    answer.text.push('.');
    Explanation { answer, title, parts: explainer.parts }
}

impl<'a> Explainer<'a> {
    fn add(&mut self, title: impl Into<String>, lines: Vec<Line>) {
        self.parts.extend((!lines.is_empty()).then(|| Part { title: title.into(), lines }));
    }

    fn said(&self, id: EventId) -> String {
        self.said_at(id, "")
    }

    fn said_at(&self, id: EventId, when: &str) -> String {
        let (trace, event) = (&self.recording.trace, self.recording.trace.event(id));
        let who = self.recording.actor(event.actor);
        match deed(self.recording, trace, event) {
            Some(deed) => format!("{who} {}", deed.words(when)),
            None => format!("{who}: {}{when}", self.recording.describe(id)),
        }
    }

    fn event(&mut self, id: EventId) -> String {
        let event = self.recording.trace.event(id);
        let runaway = self
            .recording
            .runaway()
            .filter(|(_, part)| *part == id)
            .map(|(cause, _)| Line { tone: Tone::Obstacle, ..Line::new(capitalised(&cause)) });
        self.add("Because", runaway.into_iter().chain(self.reasons(id)).collect());
        self.add("How it came about", self.chain(id));
        let results = self.recording.instant(event.time).filter(|(_, result)| result.cause == Some(id)).take(20);
        self.add("What it led to", results.map(|(id, result)| self.event_line(id, result)).collect());
        if let (Happening::Changed { attribute, .. }, Some(actor)) =
            (&event.happening, self.moment.actors.get(event.actor.position()))
            && self.moment.time == event.time
        {
            let breakdown = actor.attributes.iter().find(|held| held.attribute == *attribute);
            self.add("Its value", breakdown.map(|breakdown| self.breakdown(actor.id, breakdown)).unwrap_or_default());
        }
        self.said_at(id, &format!(" at {}", seconds(event.time)))
    }

    /// The latest event so far about this topic that is wanted.
    fn latest(&self, actor: ActorId, topic: &Topic, wanted: fn(&Happening) -> bool) -> Option<(EventId, &'a Event)> {
        let recording = self.recording;
        let is_it = |event: &Event| {
            event.actor == actor
                && wanted(&event.happening)
                && recording.topic(&event.happening).is_some_and(|other| {
                    std::mem::discriminant(&other) == std::mem::discriminant(topic)
                        && fold(other.name()) == fold(topic.name())
                })
        };
        recording
            .numbered(0..self.moment.events.min(recording.trace.events.len()))
            .rev()
            .find(|(_, event)| is_it(event))
    }

    fn add_latest(
        &mut self,
        title: &str,
        actor: ActorId,
        topic: &Topic,
        wanted: fn(&Happening) -> bool,
    ) -> Option<(EventId, &'a Event)> {
        let (id, event) = self.latest(actor, topic, wanted)?;
        let mut lines = self.reasons(id);
        lines.extend(self.chain(id));
        self.add(format!("{title}, at {}", seconds(event.time)), lines);
        Some((id, event))
    }

    /// In the instant in which an actor goes, it can still be asked what happened to it.
    fn present(&self, id: ActorId) -> Option<&'a ActorMoment> {
        let (moment, member) = (self.moment, self.recording.member(id));
        let is_there = member.is_present(moment.time) || member.despawned == Some(moment.time);
        if is_there { moment.actors.get(id.position()) } else { None }
    }

    /// All that gives an actor this tag, or one under it.
    fn holders_of<'m>(&self, actor: &'m ActorMoment, name: &Name) -> Vec<&'m Holder> {
        let is_under = |tag: TagId| Tag(self.names.tag(tag).clone()).is_under(&Tag(name.clone()));
        actor.tags.iter().filter(|holder| holder.tag.is_some_and(is_under)).collect()
    }

    /// Returns the title.
    fn about(&mut self, id: ActorId, topic: &Topic) -> String {
        let (moment, member) = (self.moment, self.recording.member(id));
        let Some(actor) = self.present(id) else { return self.presence(id) };
        let (who, name, now) = (&member.name, Name::from(topic.name()), seconds(moment.time));
        let state = match topic {
            Topic::Presence => return self.presence(id),
            Topic::Target => return self.target(actor),
            Topic::Pushes => return self.pushes(id),
            Topic::Area(_) => return self.area(id, topic),
            Topic::Attribute(_) => return format!("{} at {now}", self.attribute(actor, topic, &name)),
            Topic::Effect(_) => self.effect(actor, topic, &name),
            Topic::Ability(_) => self.ability(actor, topic, &name),
            Topic::Tag(_) => {
                let holders = self.holders_of(actor, &name);
                let holders: Vec<Line> = holders.into_iter().map(|holder| self.holder(holder, moment.time)).collect();
                let count = holders.len();
                self.add("Granted by", holders);
                self.add_latest("Last change", actor.id, topic, |_| true);
                if count == 0 { "is absent".to_owned() } else { format!("has a count of {count}") }
            }
            Topic::Cue(_) | Topic::Faults => {
                let latest = self.add_latest("Latest", actor.id, topic, |_| true);
                if latest.is_some() { "has happened" } else { "has not happened" }.to_owned()
            }
        };
        format!("{who}'s {name} {state} at {now}")
    }

    fn attribute(&mut self, actor: &ActorMoment, topic: &Topic, name: &Name) -> String {
        let who = self.recording.actor(actor.id);
        let Some(breakdown) = actor.attributes.iter().find(|held| self.names.attribute(held.attribute).matches(name))
        else {
            return format!("{who} has no {name}");
        };
        self.add("Its value", self.breakdown(actor.id, breakdown));
        let is_meta = self.names.is_meta(breakdown.attribute);
        let is_change: fn(&Happening) -> bool = if is_meta {
            |happening| matches!(happening, Happening::Wrote { .. })
        } else {
            |happening| matches!(happening, Happening::Changed { .. })
        };
        if let Some((last, event)) =
            self.add_latest(if is_meta { "Last write" } else { "Last change" }, actor.id, topic, is_change)
        {
            let is_another = |(id, other): &(EventId, &Event)| {
                *id < last
                    && Some(*id) != event.cause
                    && other.actor == actor.id
                    && matches!(other.happening, Happening::Wrote { attribute, change, .. } if attribute == breakdown.attribute && change != 0.0)
            };
            let line = |(id, other): (EventId, &Event)| {
                let by = self.recording.trace.causes(other).find_map(|cause| super::effect_of(&cause.happening));
                let line = self.event_line(id, other);
                Line {
                    text: format!(
                        "{}{}",
                        line.text,
                        by.map(|(effect, _)| format!(", by {}", self.names.effect(effect))).unwrap_or_default()
                    ),
                    ..line
                }
            };
            let earlier = self.recording.instant(event.time).filter(is_another);
            self.add("Earlier in that instant", earlier.clone().take(20).map(line).collect());
            let size =
                |event: &Event| if let Happening::Wrote { change, .. } = event.happening { change.abs() } else { 0.0 };
            let own = size(event).max(event.cause.map_or(0.0, |cause| size(self.recording.trace.event(cause))));
            if let Some((largest, _)) = earlier
                .max_by(|one, other| size(one.1).total_cmp(&size(other.1)))
                .filter(|(_, other)| size(other) > own)
            {
                self.add("The largest of those", self.chain(largest));
            }
        }
        format!("{who}'s {} is {}", self.names.attribute(breakdown.attribute), number(breakdown.current))
    }

    fn effect(&mut self, actor: &ActorMoment, topic: &Topic, name: &Name) -> String {
        let entries: Vec<&EntryState> =
            actor.entries.iter().filter(|entry| self.names.effect(entry.effect).matches(name)).collect();
        let mut lines = Vec::new();
        for entry in entries.iter().take(20) {
            let holder = Holder { tag: None, kind: HolderKind::Entry(**entry), event: entry.event };
            lines.push(self.holder(&holder, self.moment.time));
            for (_, check) in actor.inhibitions.iter().filter(|(number, _)| *number == entry.number) {
                lines.extend(self.check(check, self.moment.time));
            }
        }
        self.add("Entries", lines);
        self.add_latest("Latest change of pace", actor.id, topic, |happening| {
            matches!(happening, Happening::Retimed { .. })
        });
        self.add_latest("Latest part tick", actor.id, topic, |happening| {
            matches!(happening, Happening::PartTick { .. })
        });
        self.add_latest("Latest crossing of its area", actor.id, &Topic::Area(name.clone()), |_| true);
        self.add_latest("Latest refusal", actor.id, topic, |happening| matches!(happening, Happening::Refused { .. }));
        if entries.is_empty() {
            self.add_latest("Last gone", actor.id, topic, |happening| {
                matches!(happening, Happening::Expired { .. } | Happening::Removed { .. })
            });
        }
        self.add_latest("Latest application", actor.id, topic, |happening| {
            matches!(happening, Happening::Applied { .. })
        });
        match entries.iter().find(|entry| entry.is_on).or(entries.first()) {
            None => "is absent".to_owned(),
            Some(entry) if entry.is_on => format!("is on{}", rank_words(self.recording, entry)),
            Some(entry) => format!("is {}", inhibition_words(self.recording, actor, entry)),
        }
    }

    fn ability(&mut self, actor: &ActorMoment, topic: &Topic, name: &Name) -> String {
        let state = actor.abilities.iter().find(|held| self.names.ability(held.ability).matches(name));
        if let Some(state) = state {
            let input = state.input.map(|input| format!(", on {}", self.names.tag(input))).unwrap_or_default();
            let field = Some((AssetId::new(Kind::Ability, name.clone()), FieldPath::default()));
            let words = ability_words(self.recording, actor, state, self.moment.time);
            let granted = Line {
                field,
                ..Line::new(format!("{}, at level {}{input}", capitalised(&words), number(state.level)))
            };
            let waits =
                actor.waiting.iter().map(|site| self.names.site(*site)).filter(|site| site.asset.name.matches(name));
            let waits = waits
                .take(20)
                .map(|site| Line::aside(format!("waiting at its node {}", super::last_key(&site.path))).at(site));
            self.add("State", [granted].into_iter().chain(waits).collect());
            self.add(
                if state.runs > 0 { "While it runs, it could not start again" } else { "It could not start now" },
                state.checks.iter().flat_map(|check| self.check(check, self.moment.time)).collect(),
            );
        }
        self.add("Its rotation", self.rotation_lines(actor, name));
        self.add_latest("Latest failure", actor.id, topic, |happening| {
            matches!(happening, Happening::Failed { .. } | Happening::CommitFailed { .. })
        });
        self.add_latest("Latest wait", actor.id, topic, |happening| matches!(happening, Happening::Buffered { .. }));
        self.add_latest("Latest change of pace", actor.id, topic, |happening| {
            matches!(happening, Happening::WaitRetimed { .. })
        });
        self.add_latest("Latest choice", actor.id, topic, |happening| {
            matches!(happening, Happening::Picked { place: 0, .. })
        });
        self.add_latest("Latest miss", actor.id, topic, |happening| matches!(happening, Happening::Missed { .. }));
        self.add_latest("Latest rollback", actor.id, topic, |happening| {
            matches!(happening, Happening::RolledBack { .. })
        });
        let is_own_fault = |event: &Event| {
            event.actor == actor.id
                && matches!(event.happening, Happening::Fault { site, .. } if self.names.site(site).asset == AssetId::new(Kind::Ability, name.clone()))
        };
        let fault = self
            .recording
            .numbered(0..self.moment.events.min(self.recording.trace.events.len()))
            .rev()
            .find(|(_, event)| is_own_fault(event));
        self.add("Latest fault", fault.map(|(id, event)| self.event_line(id, event)).into_iter().collect());
        self.add_latest("Latest activation", actor.id, topic, |happening| {
            matches!(happening, Happening::Activated { .. })
        });
        match state {
            Some(state) if state.runs > 0 => "is running",
            Some(state) if state.obstacles.is_empty() => "is ready",
            Some(_) => "cannot start",
            None => "is not granted",
        }
        .to_owned()
    }
}
