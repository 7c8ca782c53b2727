//! The rule by which an entry or a waiting press did what it did, where no failed check says it.

use gasworks_core::authoring::*;

use super::{Explainer, Line, seconds};
use crate::report::events::{area_left, maker_of, waited};
use crate::report::{capitalised, counted, event_noun, events_words, number, share_words};

impl Explainer<'_> {
    /// All that belongs under "Because".
    pub(super) fn reasons(&self, id: EventId) -> Vec<Line> {
        let mut lines = self.rule(id);
        lines.extend(self.arena_rule(id));
        lines.extend(self.failed_checks(id));
        lines.extend(self.retimings(id));
        lines
    }

    fn of_effect(&self, effect: EffectId, field: FieldPath, text: String) -> Line {
        let asset = AssetId::new(Kind::Effect, self.names.effect(effect).clone());
        Line { field: Some((asset, field)), ..Line::new(text) }
    }

    fn rule(&self, id: EventId) -> Vec<Line> {
        let (trace, event) = (&self.recording.trace, self.recording.trace.event(id));
        let cause = event.cause.map(|cause| (cause, &trace.event(cause).happening));
        match (&event.happening, cause) {
            (Happening::Activated { .. } | Happening::Failed { .. }, Some((wait, Happening::Buffered { .. }))) => {
                self.end_of_wait(event, wait)
            }
            (Happening::Buffered { .. }, _) => self.wait(id),
            (Happening::Removed { .. } | Happening::StacksDropped { .. }, Some((link, Happening::Unlinked { .. }))) => {
                self.link(link)
            }
            (&Happening::Removed { effect, .. }, Some((_, &Happening::Applied { effect: by, .. })))
                if event.action.is_none() =>
            {
                self.replacement(effect, by)
            }
            (Happening::Unlinked { .. }, _) => self.link(id),
            (Happening::Executed { .. }, Some((_, &Happening::PartTick { effect, share, .. })))
            | (&Happening::PartTick { effect, share, .. }, _) => {
                let text = format!(
                    "It ran out after {} of its period, so this is {} of a tick: its adds count ×{}",
                    share_words(share),
                    share_words(share),
                    number(share)
                );
                vec![self.of_effect(effect, FieldPath::of("period").join("partial"), text)]
            }
            (&Happening::Executed { effect, entry: Some(_) }, _) => self.turn_of_tick(id, effect),
            (&Happening::CountedDown { effect, left, .. }, _) => self.countdown(event, effect, left),
            (&Happening::Expired { effect, .. }, _) if self.names.counted_events(effect)[0].is_some() => {
                self.countdown(event, effect, 0)
            }
            (&Happening::Resumed { effect, entry }, _) => self.resumption(id, effect, entry),
            (&Happening::StacksDropped { effect, .. } | &Happening::Expired { effect, .. }, _) => {
                self.end_of_stack(effect)
            }
            (&Happening::Applied { effect, entry: Some(entry), .. }, _) => self.restack(id, effect, entry),
            (&Happening::Grew { site, .. }, _) => {
                let site = self.names.site(site);
                let formula = site.text.as_deref().unwrap_or("its formula");
                vec![
                    Line::new(format!("It grows: its base moves by as much as the new level adds to {formula}"))
                        .at(site),
                ]
            }
            _ => Vec::new(),
        }
    }

    fn of_buffer(&self, wait: EventId, text: String) -> Line {
        let topic = self.recording.topic(&self.recording.trace.event(wait).happening);
        let field = topic.and_then(|topic| topic.asset()).map(|asset| (asset, FieldPath::of("buffer")));
        Line { field, ..Line::new(text) }
    }

    /// How it ended, which is the answer. Its own checks say why it waited.
    fn wait(&self, id: EventId) -> Vec<Line> {
        let later = self.recording.numbered(id.position()..self.recording.trace.events.len());
        let mut ends = later.filter(|(_, other)| {
            other.cause == Some(id) && matches!(other.happening, Happening::Activated { .. } | Happening::Failed { .. })
        });
        let Some((end, event)) = ends.next() else {
            return vec![self.of_buffer(id, "It could not start, and is still waiting when the run ends".into())];
        };
        let how = if matches!(event.happening, Happening::Activated { .. }) { "started" } else { "failed" };
        let text = format!("It could not start, so it waited, and {how} at {}", seconds(event.time));
        vec![Line { event: Some(end), ..self.of_buffer(id, text) }]
    }

    fn end_of_wait(&self, end: &Event, wait: EventId) -> Vec<Line> {
        let (began, is_met) = (self.recording.trace.event(wait), matches!(end.happening, Happening::Activated { .. }));
        let how = match waited(&self.recording.trace, end) {
            _ if is_met => "until it could start",
            Some((_, true)) => "until a newer attempt took its place",
            _ => "which is all of its buffer",
        };
        let text =
            format!("It was tried at {}, and waited {}, {how}", seconds(began.time), seconds(end.time - began.time));
        let mut lines = vec![Line { event: Some(wait), ..self.of_buffer(wait, text) }];
        // A failure has the checks that fail when it does.
        if is_met {
            lines.extend(self.failed_checks(wait).into_iter().map(|line| Line { depth: line.depth + 1, ..line }));
        }
        lines
    }

    fn link(&self, id: EventId) -> Vec<Line> {
        let event = self.recording.trace.event(id);
        let Happening::Unlinked { stacks, .. } = event.happening else { return Vec::new() };
        if let Some((area, left)) = area_left(self.recording, &self.recording.trace, event).zip(event.cause) {
            let line = self.event_line(left, self.recording.trace.event(left));
            return vec![Line { text: format!("It came with {area}, and {}", line.text), ..line }];
        }
        let maker = maker_of(self.recording, &self.recording.trace, event);
        let what = if stacks == 1 { "It".to_owned() } else { counted(stacks as usize, "stack") };
        let text = format!("{what} went with {maker}, whose action linked {}", if stacks == 1 { "it" } else { "them" });
        let line = event.cause.map(|cause| self.event_line(cause, self.recording.trace.event(cause)));
        vec![Line { text, ..line.unwrap_or_default() }]
    }

    fn replacement(&self, effect: EffectId, by: EffectId) -> Vec<Line> {
        let Some((own, other)) = self.recording.effect(effect).exclusive.zip(self.recording.effect(by).exclusive)
        else {
            return Vec::new();
        };
        if other.weaker != Weaker::Refuse || !own.group.matches(&other.group) {
            return Vec::new();
        }
        let text = format!(
            "A new {} is at least as strong, and replaces the rest of the group {}",
            self.names.effect(by),
            other.group
        );
        vec![self.of_effect(by, FieldPath::of("exclusive"), text)]
    }

    /// The event that a tick came on, which is not its cause: that is the application.
    fn turn_of_tick(&self, id: EventId, effect: EffectId) -> Vec<Line> {
        let Some(tag) = self.names.counted_events(effect)[1].map(|tag| Tag(self.names.tag(tag).clone())) else {
            return Vec::new();
        };
        let tick = self.recording.trace.event(id);
        let is_it = |(other, event): &(EventId, &Event)| {
            *other < id
                && Some(*other) > tick.cause
                && event.actor == tick.actor
                && matches!(event.happening, Happening::Event { tag: heard, .. } if Tag(self.names.tag(heard).clone()).is_under(&tag))
        };
        let Some((heard, _)) = self.recording.instant(tick.time).rfind(is_it) else { return Vec::new() };
        let text = format!("It ticks each {}, and {} heard {tag}", event_noun(&tag), self.recording.actor(tick.actor));
        vec![Line { event: Some(heard), ..self.of_effect(effect, FieldPath::of("period").join("on"), text) }]
    }

    fn countdown(&self, event: &Event, effect: EffectId, left: u32) -> Vec<Line> {
        let Some(tag) = self.names.counted_events(effect)[0] else { return Vec::new() };
        let left = if left == 0 {
            "none is left".to_owned()
        } else {
            format!("has {} left", events_words(self.recording, Some(effect), left))
        };
        let text = format!(
            "It counts each {} that reaches {}, and {left}",
            self.names.tag(tag),
            self.recording.actor(event.actor)
        );
        vec![self.of_effect(effect, FieldPath::of("duration"), text)]
    }

    fn resumption(&self, id: EventId, effect: EffectId, entry: EntryNumber) -> Vec<Line> {
        let mut lines = Vec::new();
        let inhibition = self.latest_inhibition(entry, id.position());
        for Check { site, evidence, .. } in inhibition.map_or(&[][..], |id| self.recording.trace.checks(id)) {
            let text = match evidence {
                Evidence::Formula { .. } => format!("Its “while” holds: {}", site.text.as_deref().unwrap_or("true")),
                Evidence::Outranked { .. } => {
                    let group = self.recording.effect(effect).exclusive.map(|exclusive| exclusive.group);
                    format!("It is now the strongest of the group {}", group.unwrap_or_default())
                }
                _ => continue,
            };
            lines.push(Line::new(text).at(site));
        }
        lines
    }

    /// Among the first `count` events.
    fn latest_inhibition(&self, wanted: EntryNumber, count: usize) -> Option<EventId> {
        let mut so_far = self.recording.numbered(0..count.min(self.recording.trace.events.len()));
        let found =
            so_far.rfind(|(_, event)| matches!(event.happening, Happening::Inhibited { entry, .. } if entry == wanted));
        found.map(|(id, _)| id)
    }

    fn end_of_stack(&self, effect: EffectId) -> Vec<Line> {
        if let Some(ability) = self.recording.recharged_by(effect) {
            let name = self.names.ability(ability);
            let field = Some((AssetId::new(Kind::Ability, name.clone()), FieldPath::of("recharge")));
            let text = format!("{name}'s charges come back in turn: each starts when the one before it is back");
            return vec![Line { field, ..Line::new(text) }];
        }
        if self.stack_duration(effect) != Some(StackDuration::Separate) {
            return Vec::new();
        }
        let text = "Each application's stacks have their own end, and those that end soonest go first";
        vec![self.of_effect(effect, FieldPath::of("stacking").join("duration"), text.into())]
    }

    fn stack_duration(&self, effect: EffectId) -> Option<StackDuration> {
        Some(self.recording.effect(effect).stacking?.duration)
    }

    fn restack(&self, id: EventId, effect: EffectId, wanted: EntryNumber) -> Vec<Line> {
        let Some(rule @ (StackDuration::Longest | StackDuration::Separate)) = self.stack_duration(effect) else {
            return Vec::new();
        };
        let mut earlier = self.recording.trace.events[..id.position()].iter().rev();
        let before = earlier.find_map(|event| match event.happening {
            Happening::Applied { entry: Some(entry), stacks, .. } | Happening::StacksDropped { entry, stacks, .. }
                if entry == wanted =>
            {
                Some(stacks)
            }
            _ => None,
        });
        let (Some(before), Happening::Applied { stacks, .. }) = (before, &self.recording.trace.event(id).happening)
        else {
            return Vec::new();
        };
        let text = match rule {
            StackDuration::Longest => "it keeps the later of the two ends",
            _ if *stacks > before => "the new stacks have their own end, and the others keep theirs",
            _ => "it is at its limit, so this replaces the stack that would end soonest",
        };
        vec![self.of_effect(effect, FieldPath::of("stacking").join("duration"), capitalised(text))]
    }
}
