//! Why a tick, an end or a lap came when it did, where a live length moved it (L1).

use std::ops::Range;

use gasworks_core::authoring::*;

use super::{Explainer, Line, seconds};
use crate::report::events::{is_held, moved_words};
use crate::report::{counted, listed, number};

/// Of the moves of one tick, the latest are shown.
const MOST_MOVES: usize = 6;

/// What `Retimed` and `WaitRetimed` have in common.
struct Move {
    id: EventId,
    from: Time,
    to: Time,
    site: SiteId,
    inputs: Range<usize>,
}

impl Move {
    fn of(id: EventId, event: &Event) -> Option<Self> {
        let (Happening::Retimed { from, to, site, inputs, .. }
        | Happening::WaitRetimed { from, to, node: site, inputs }) = &event.happening
        else {
            return None;
        };
        Some(Self { id, from: *from, to: *to, site: *site, inputs: inputs.start as usize..inputs.end as usize })
    }
}

impl Explainer<'_> {
    /// Empty for an event that nothing moved.
    pub(super) fn retimings(&self, id: EventId) -> Vec<Line> {
        let event = self.recording.trace.event(id);
        if let Some(own) = Move::of(id, event) {
            let what = match event.happening {
                Happening::Retimed { is_tick: true, .. } => "the next tick",
                Happening::Retimed { .. } => "the end",
                Happening::WaitRetimed { node, .. } if self.is_repeat(node) => "the next lap",
                _ => "the end of the wait",
            };
            return self
                .move_lines(&own, what)
                .into_iter()
                .map(|line| Line { event: line.event.filter(|event| *event != id), ..line })
                .collect();
        }
        let (what, earlier) = match event.happening {
            Happening::Executed { entry: Some(entry), .. } if !self.is_part_tick(event) => {
                ("this tick", self.moves_of_entry(id, entry, true))
            }
            Happening::Expired { entry, .. } | Happening::StacksDropped { entry, .. } => {
                ("this end", self.moves_of_entry(id, entry, false))
            }
            _ => return self.wait_retimings(id, event),
        };
        let moves = leading_to(&earlier, event.time);
        match earlier.first() {
            Some(latest) if moves.is_empty() && matches!(event.happening, Happening::Executed { .. }) => {
                self.since(latest, "Its period")
            }
            _ => self.moves_lines(&moves, what),
        }
    }

    fn is_part_tick(&self, event: &Event) -> bool {
        let cause = self.recording.trace.causes(event).next();
        cause.is_some_and(|cause| matches!(cause.happening, Happening::PartTick { .. }))
    }

    fn is_repeat(&self, node: SiteId) -> bool {
        matches!(self.recording.node(node), Some(Node::Repeat { .. }))
    }

    /// Newest first, as far back as the entry was made.
    fn moves_of_entry(&self, before: EventId, wanted: EntryNumber, of_tick: bool) -> Vec<Move> {
        let retimings = &self.recording.retimings;
        let mut moves = Vec::new();
        for &id in retimings[..retimings.partition_point(|id| *id < before)].iter().rev() {
            let event = self.recording.trace.event(id);
            if matches!(event.happening, Happening::Retimed { entry, is_tick, .. } if (entry, is_tick) == (wanted, of_tick))
            {
                moves.extend(Move::of(id, event));
            }
        }
        moves
    }

    /// For what a waiting node goes on to: a lap, a notify, or whatever follows its end.
    fn wait_retimings(&self, id: EventId, event: &Event) -> Vec<Line> {
        let Some(began) = event.cause else { return Vec::new() };
        let &Event { time, happening: Happening::NodeRan { site, .. }, .. } = self.recording.trace.event(began) else {
            return Vec::new();
        };
        let mut earlier = Vec::new();
        for &moved in self.recording.retimings.iter().rev().filter(|moved| (began..id).contains(moved)) {
            let other = self.recording.trace.event(moved);
            let is_own = matches!(other.happening, Happening::WaitRetimed { node, .. } if node == site);
            if is_own && other.actor == event.actor && time < event.time {
                earlier.extend(Move::of(moved, other));
            }
        }
        let (moves, is_repeat) = (leading_to(&earlier, event.time), self.is_repeat(site));
        match earlier.first() {
            Some(latest) if moves.is_empty() && is_repeat => self.since(latest, "Its interval"),
            // A notify keeps its share of the montage, whose end is what the trace tells of.
            Some(latest) if moves.is_empty() => {
                self.moves_lines(&leading_to(&earlier, latest.to), "the end of its montage, and this with it,")
            }
            _ => self.moves_lines(&moves, if is_repeat { "this lap" } else { "the end of this wait" }),
        }
    }

    fn moves_lines(&self, moves: &[&Move], what: &str) -> Vec<Line> {
        let left_out = moves.len().saturating_sub(MOST_MOVES);
        let mut lines = Vec::new();
        if left_out > 0 {
            lines.push(Line::aside(format!("… {} …", counted(left_out, "earlier move"))));
        }
        for one in &moves[left_out..] {
            lines.extend(self.move_lines(one, what));
        }
        lines
    }

    fn move_lines(&self, one: &Move, what: &str) -> Vec<Line> {
        let changes = self.changed_inputs(one);
        let who = self.names_of(&changes);
        let text = match (is_held(one.from), is_held(one.to)) {
            (_, true) => format!("{who} held it at {}", seconds(self.recording.trace.event(one.id).time)),
            (true, _) => format!("{who} let it go on, to end at {}", seconds(one.to)),
            _ => format!("{who} moved {what} {}", moved_words(one.from, one.to)),
        };
        self.with_workings(text, one, &changes)
    }

    /// For a tick or a lap that was never pending while the length changed, but follows the new one.
    fn since(&self, latest: &Move, length: &str) -> Vec<Line> {
        let changes = self.changed_inputs(latest);
        let time = seconds(self.recording.trace.event(latest.id).time);
        self.with_workings(
            format!("{length} follows {}, which last changed at {time}", self.names_of(&changes)),
            latest,
            &changes,
        )
    }

    fn with_workings(&self, text: String, one: &Move, changes: &[EventId]) -> Vec<Line> {
        let inputs = self.recording.trace.inputs.get(one.inputs.clone()).unwrap_or_default();
        let formula = inputs.last().map_or(one.site, |input| input.site);
        let mut lines = vec![Line { event: Some(one.id), ..Line::new(text) }.at(self.names.site(formula))];
        for &change in changes {
            lines.push(self.change_line(change));
        }
        if changes.is_empty()
            && let Some(cause) = self.recording.trace.event(one.id).cause
        {
            lines.push(Line { depth: 1, ..self.event_line(cause, self.recording.trace.event(cause)) });
        }
        lines.extend(self.workings(inputs));
        lines
    }

    /// "Haste", for the attributes, tags and effects that these events changed.
    fn names_of(&self, changes: &[EventId]) -> String {
        let topics = changes.iter().filter_map(|id| self.recording.topic(&self.recording.trace.event(*id).happening));
        let names = listed(topics.map(|topic| topic.name().to_owned()), "and");
        if names.is_empty() { "Its formula".to_owned() } else { names }
    }

    /// For each thing that the formula read, the change to it in that instant that is nearest to the move.
    fn changed_inputs(&self, one: &Move) -> Vec<EventId> {
        let mut reads: Vec<Referent> = Vec::new();
        for input in self.recording.trace.inputs.get(one.inputs.clone()).unwrap_or_default() {
            let formula = self.names.site(input.site).text.as_deref().unwrap_or_default();
            let read = input.span.clone().and_then(|span| formula.get(span)).map(Formula::from);
            for Reference { to, .. } in read.references() {
                if !reads.contains(&to) {
                    reads.push(to);
                }
            }
        }
        let instant = self.recording.instant(self.recording.trace.event(one.id).time);
        let nearest = |read: &Referent| {
            let changes = instant.clone().filter(|(_, event)| self.changes(event, read));
            changes.map(|(id, _)| id).min_by_key(|id| (*id > one.id, id.position().abs_diff(one.id.position())))
        };
        reads.iter().filter_map(nearest).collect()
    }

    fn changes(&self, event: &Event, read: &Referent) -> bool {
        match (&event.happening, read) {
            (&Happening::Changed { attribute, .. }, Referent::Attribute(name)) => {
                self.names.attribute(attribute).matches(name)
            }
            (&Happening::TagChanged { tag, .. }, Referent::Tag(under)) => {
                Tag(self.names.tag(tag).clone()).is_under(under)
            }
            (
                &(Happening::Applied { effect, .. }
                | Happening::StacksDropped { effect, .. }
                | Happening::Expired { effect, .. }
                | Happening::Removed { effect, .. }),
                Referent::Asset(id),
            ) => id.kind == Kind::Effect && self.names.effect(effect).matches(&id.name),
            _ => false,
        }
    }

    /// "At 4 s, a's Haste went from 1 to 2, after: Rush applied by a".
    fn change_line(&self, id: EventId) -> Line {
        let event = self.recording.trace.event(id);
        let mut what = self.said(id);
        if let Happening::Changed { attribute, current, .. } = event.happening {
            let before =
                self.recording.trace.events[..id.position()].iter().rev().find_map(|other| match other.happening {
                    Happening::Changed { attribute: same, current, .. }
                        if (other.actor, same) == (event.actor, attribute) =>
                    {
                        Some(current)
                    }
                    _ => None,
                });
            what = format!(
                "{}'s {} went from {} to {}",
                self.recording.actor(event.actor),
                self.names.attribute(attribute),
                number(before.unwrap_or(0.0)),
                number(current)
            );
        }
        let after = event.cause.map(|cause| format!(", after: {}", self.recording.describe(cause))).unwrap_or_default();
        let cause = event.cause.unwrap_or(id);
        let text = format!("at {}, {what}{after}", seconds(event.time));
        Line { depth: 1, text, event: Some(id), ..self.event_line(cause, self.recording.trace.event(cause)) }
    }
}

/// Of moves that stand newest first, those that brought something to `time`, oldest first.
fn leading_to(earlier: &[Move], mut time: Time) -> Vec<&Move> {
    let mut moves = Vec::new();
    for one in earlier {
        if one.to != time {
            break;
        }
        moves.push(one);
        time = one.from;
    }
    moves.reverse();
    moves
}
