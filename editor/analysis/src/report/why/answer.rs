//! The one sentence that answers a question. It links to the field that decides it.

use gasworks_core::authoring::*;

use super::clauses::{brief, joined};
use super::value::operation_words;
use super::{Explainer, Line, Tone};
use crate::report::arena::deed;
use crate::report::{Topic, counted, listed, rounded};

const MOST_MODIFIERS: usize = 2;

/// A statement with what is said of it, which gives the link.
pub(super) fn sentence(statement: String, joint: &str, rest: Option<Line>) -> Line {
    match rest {
        Some(rest) => Line { text: format!("{statement}{joint}{}", rest.text), ..rest },
        None => Line::new(statement),
    }
}

/// A line of the working, for the middle of a sentence. A name keeps its capital.
fn continued(line: &Line) -> Line {
    const OPENINGS: [&str; 9] = ["It ", "Its ", "A ", "An ", "The ", "Each ", "Nobody ", "Out ", "Too "];
    let mut text = line.text.replace(['[', ']'], "");
    if OPENINGS.iter().any(|opening| text.starts_with(opening)) || line.tone == Tone::Obstacle {
        text = text.chars().take(1).flat_map(char::to_lowercase).chain(text.chars().skip(1)).collect();
    }
    Line { text, ..line.clone() }
}

impl Explainer<'_> {
    pub(super) fn answer_event(&self, id: EventId) -> Line {
        let (trace, event) = (&self.recording.trace, self.recording.trace.event(id));
        let statement = format!("At {}, {}", brief(event.time), self.statement(id));
        let answer = if self.recording.is_restored(id) {
            Line::new(format!("Before the recording begins at {}, {}", brief(event.time), self.statement(id)))
        } else if let Some(because) = self.obstacles(id) {
            sentence(statement, ", because ", Some(because))
        } else if let Some(reason) = self.reasons(id).first() {
            // A choice of target and a summoning have their reasons in their own words.
            let has_reason = deed(self.recording, trace, event).is_some_and(|deed| deed.why.is_some())
                || matches!(event.happening, Happening::Summoned { .. });
            let joint = if statement.contains(": ") || reason.text.contains(": ") { "; " } else { ": " };
            match has_reason {
                true => Line { text: statement, ..reason.clone() },
                false => sentence(statement, joint, Some(continued(reason))),
            }
        } else {
            sentence(statement, ", ", self.origin(event))
        };
        Line { field: answer.field.or(self.event_line(id, event).field), ..answer }
    }

    /// The checks that it failed, as one clause.
    fn obstacles(&self, id: EventId) -> Option<Line> {
        let event = self.recording.trace.event(id);
        let actor = match event.happening {
            Happening::Missed { target, miss: Miss::Tags, .. } => target,
            Happening::Missed { .. } => return None,
            _ => event.actor,
        };
        joined(self.recording.trace.checks(id).iter().map(|check| self.clause(actor, check, event.time)).collect())
    }

    /// What happened and to whom, without when or why.
    fn statement(&self, id: EventId) -> String {
        let (recording, event) = (self.recording, self.recording.trace.event(id));
        let (who, names, words) = (recording.actor(event.actor), self.names, recording.describe(id));
        if deed(recording, &recording.trace, event).is_some() {
            return self.said(id);
        }
        match event.happening {
            Happening::Applied { effect, stacks, .. } if stacks > 1 => {
                format!("{who} gets {}, now ×{stacks}", names.effect(effect))
            }
            Happening::Applied { effect, .. } => format!("{who} gets {}", names.effect(effect)),
            Happening::Refused { effect, .. } => format!("{who} does not get {}", names.effect(effect)),
            Happening::Inhibited { effect, .. } => format!("{who}'s {} is inhibited", names.effect(effect)),
            Happening::Removed { effect, .. } => format!("{who}'s {} is removed", names.effect(effect)),
            Happening::Activated { ability, .. } => format!("{who} starts {}", names.ability(ability)),
            Happening::Failed { ability, .. } => format!("{who} cannot start {}", names.ability(ability)),
            Happening::CommitFailed { ability, .. } => format!("{who} cannot commit {}", names.ability(ability)),
            Happening::Buffered { ability, .. } => format!("{who} waits to start {}", names.ability(ability)),
            Happening::Missed { site, target, .. } => {
                format!("{who}'s {} misses {}", names.site(site).asset.name, recording.actor(target))
            }
            Happening::Wrote { attribute, change, .. } => {
                format!("{who}'s {} {}", names.attribute(attribute), movement(change, ["rises", "falls", "stays"]))
            }
            Happening::Changed { attribute, current, .. } => {
                let change = self.change(id).unwrap_or(0.0);
                let (name, current) = (names.attribute(attribute), rounded(current));
                match change == 0.0 {
                    true => format!("{who}'s {name} is {current}"),
                    false => format!("{who}'s {name} {} to {current}", movement(change, ["rises", "falls", "stays"])),
                }
            }
            Happening::Spawned
            | Happening::Scripted { .. }
            | Happening::Calculated { .. }
            | Happening::TagChanged { .. }
            | Happening::LevelSet { ability: None, .. }
            | Happening::Event { .. }
            | Happening::Granted { .. }
            | Happening::Revoked { .. }
            | Happening::Input { .. } => format!("{who} {words}"),
            Happening::Fault { .. } => format!("{who} has a {words}"),
            Happening::Received { .. } | Happening::Unlinked { .. } => format!("on {who}, {words}"),
            _ => format!("{who}'s {}", words.trim_start_matches("its ")),
        }
    }

    /// By how much a `Changed` moved the current value. `None` for the first.
    fn change(&self, id: EventId) -> Option<f64> {
        let event = self.recording.trace.event(id);
        let Happening::Changed { attribute: changed, current: now, .. } = event.happening else { return None };
        self.recording.trace.events[..id.position()].iter().rev().find_map(|earlier| match earlier.happening {
            Happening::Changed { attribute, current, .. } if (earlier.actor, attribute) == (event.actor, changed) => {
                Some(now - current)
            }
            _ => None,
        })
    }

    /// `title` is that of the working, whose parts have been added.
    pub(super) fn answer_about(&self, id: ActorId, topic: &Topic, title: &str) -> Line {
        let actor = self.present(id);
        let answer = match (actor, topic) {
            (Some(actor), Topic::Attribute(name)) => self.answer_attribute(actor, topic, name),
            (Some(actor), Topic::Effect(name)) => Some(self.answer_effect(actor, topic, name)),
            (Some(actor), Topic::Ability(name)) => Some(self.answer_ability(actor, topic, name)),
            (Some(actor), Topic::Tag(name)) => Some(self.answer_tag(actor, topic, name)),
            (Some(_), Topic::Target) => None,
            _ => {
                let topic = if actor.is_some() { topic } else { &Topic::Presence };
                self.latest(id, topic, |_| true).map(|(event, _)| self.answer_event(event))
            }
        };
        answer.unwrap_or_else(|| match self.parts.first().and_then(|part| part.lines.first()) {
            Some(reason) if title.contains(": ") => Line { text: title.to_owned(), ..reason.clone() },
            reason => sentence(title.to_owned(), ": ", reason.map(continued)),
        })
    }

    fn answer_attribute(&self, actor: &ActorMoment, topic: &Topic, name: &Name) -> Option<Line> {
        let held = actor.attributes.iter().find(|held| self.names.attribute(held.attribute).matches(name))?;
        let (who, name) = (self.recording.actor(actor.id), self.names.attribute(held.attribute));
        let statement = format!("At {}, {who}'s {name} is {}", brief(self.moment.time), rounded(held.current));
        let modifiers = held.channels.iter().flat_map(|channel| &channel.modifiers);
        let modifiers: Vec<&ModifierState> = modifiers.filter(|modifier| modifier.fate == Fate::Counts).collect();
        if let Some(first) = modifiers.first() {
            let mut terms = vec![format!("a base of {}", rounded(held.base))];
            for ModifierState { op, magnitude, entry, .. } in modifiers.iter().take(MOST_MODIFIERS) {
                let magnitude = rounded(*magnitude).parse().unwrap_or(*magnitude);
                terms.push(format!("{} from {}", operation_words(*op, magnitude), self.names.effect(entry.effect)));
            }
            if modifiers.len() > MOST_MODIFIERS {
                terms.push(counted(modifiers.len() - MOST_MODIFIERS, "more modifier"));
            }
            return Some(Line::new(format!("{statement}: {}", listed(terms, "and"))).at(self.names.site(first.site)));
        }
        let Some((id, event, change)) = self.last_change(actor.id, topic, held.attribute) else {
            let base = self.parts.first().and_then(|part| part.lines.first()).and_then(|base| base.field.clone());
            return Some(Line { field: base, ..Line::new(format!("{statement}, as it has been from the start")) });
        };
        let when = if event.time == self.moment.time { String::new() } else { format!(" at {}", brief(event.time)) };
        let statement = format!("{statement}: it {}{when}", movement(change, ["rose", "fell", "stayed"]));
        let answer = sentence(statement, ", ", self.origin(event));
        Some(Line { event: Some(id), field: answer.field.or(self.event_line(id, event).field), ..answer })
    }

    /// The largest change in the latest instant that had any: a blow, and not the regeneration that follows it.
    fn last_change(&self, actor: ActorId, topic: &Topic, wanted: AttributeId) -> Option<(EventId, &Event, f64)> {
        let is_change = |happening: &Happening| match happening {
            Happening::Wrote { change, .. } => *change != 0.0,
            happening => matches!(happening, Happening::Changed { .. }),
        };
        let (last, event) = self.latest(actor, topic, is_change).filter(|(id, _)| !self.recording.is_setup(*id))?;
        let writes = self.recording.instant(event.time).filter_map(|(id, other)| match other.happening {
            Happening::Wrote { attribute, change, .. } if (other.actor, attribute) == (actor, wanted) && id <= last => {
                Some((id, other, change))
            }
            _ => None,
        });
        let largest = writes.max_by(|one, other| one.2.abs().total_cmp(&other.2.abs()));
        largest.or_else(|| Some((last, event, self.change(last)?)))
    }

    fn answer_effect(&self, actor: &ActorMoment, topic: &Topic, name: &Name) -> Line {
        let (who, now) = (self.recording.actor(actor.id), self.moment.time);
        let entries = actor.entries.iter().filter(|entry| self.names.effect(entry.effect).matches(name));
        let Some(entry) = entries.clone().find(|entry| entry.is_on).or(entries.clone().next()) else {
            return self.answer_absent_effect(actor.id, topic, name);
        };
        if !entry.is_on {
            let checks = actor.inhibitions.iter().filter(|(number, _)| *number == entry.number);
            let because = joined(checks.map(|(_, check)| self.clause(actor.id, check, now)).collect());
            return sentence(format!("At {}, {who}'s {name} is inhibited", brief(now)), ", because ", because);
        }
        let stacks: u32 = entries.map(|entry| entry.stacks).sum();
        let stacks = if stacks > 1 { format!(" ×{stacks}") } else { String::new() };
        let left = self.time_left(entry, now).map(|left| format!(" for {left} more")).unwrap_or_default();
        let statement = format!("At {}, {who} has {name}{stacks}{left}", brief(now));
        let Some(applied) = entry.event.and_then(|id| self.recording.trace.events.get(id.position())) else {
            return Line::new(statement);
        };
        if entry.event.is_some_and(|id| self.recording.is_restored(id)) {
            return Line::new(format!("{statement}: it was applied before the recording began"));
        }
        sentence(format!("{statement}: it was applied at {}", brief(applied.time)), ", ", self.origin(applied))
    }

    fn answer_absent_effect(&self, actor: ActorId, topic: &Topic, name: &Name) -> Line {
        let statement = format!("At {}, {} has no {name}", brief(self.moment.time), self.recording.actor(actor));
        let is_telling = |happening: &Happening| {
            use Happening::*;
            matches!(happening, Applied { .. } | Refused { .. } | Expired { .. } | Removed { .. })
        };
        let Some((id, event)) = self.latest(actor, topic, is_telling) else {
            return Line::new(format!("{statement}: nothing has applied it"));
        };
        let fate = match event.happening {
            Happening::Applied { .. } => "it is instant, and last landed",
            Happening::Refused { .. } => "it was refused",
            Happening::Expired { .. } => "it ran out",
            _ => "it was removed",
        };
        let statement = format!("{statement}: {fate} at {}", brief(event.time));
        let answer = match self.obstacles(id) {
            Some(because) => sentence(statement, ", because ", Some(because)),
            None if matches!(event.happening, Happening::Expired { .. }) => Line::new(statement),
            None => sentence(statement, ", ", self.origin(event)),
        };
        Line { event: Some(id), field: answer.field.or(self.event_line(id, event).field), ..answer }
    }

    fn answer_tag(&self, actor: &ActorMoment, topic: &Topic, name: &Name) -> Line {
        let (who, now) = (self.recording.actor(actor.id), brief(self.moment.time));
        let holders = self.holders_of(actor, name);
        if let Some(first) = holders.first() {
            let others = match holders.len() - 1 {
                0 => String::new(),
                more => format!(", and from {}", counted(more, "other source")),
            };
            let text = format!("At {now}, {who} has {name}{}{others}", self.giver(actor.id, first));
            return Line { text, ..self.holder(first, self.moment.time) };
        }
        let statement = format!("At {now}, {who} does not have {name}");
        match self.latest(actor.id, topic, |_| true) {
            Some((_, lost)) => {
                sentence(format!("{statement}: it lost it at {}", brief(lost.time)), ", ", self.origin(lost))
            }
            None => Line::new(format!("{statement}: nothing has granted it")),
        }
    }
}

/// "falls by 38". The verbs are for up, down and neither.
fn movement(change: f64, [up, down, neither]: [&str; 3]) -> String {
    if change == 0.0 {
        return format!("{neither} the same");
    }
    format!("{} by {}", if change > 0.0 { up } else { down }, rounded(change.abs()))
}
