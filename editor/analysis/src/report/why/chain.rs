//! How an event came about: its causes, first to last, with the numbers on the way.

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::value::operation_words;
use super::{Explainer, Line, Tone, seconds};
use crate::report::{counted, effect_of, field_words, last_key, number};

/// Of a long chain, such as a loop's, only both ends are shown.
const FIRST: usize = 6;
const LAST: usize = 24;
const MOST_INPUTS: usize = 400;

impl Explainer<'_> {
    pub(super) fn chain(&self, id: EventId) -> Vec<Line> {
        let trace = &self.recording.trace;
        // An instant effect's execution is its application over again.
        let is_told = |id: &EventId| !matches!(trace.event(*id).happening, Happening::Executed { entry: None, .. });
        let mut causes: Vec<EventId> =
            std::iter::successors(Some(id), |id| self.cause_of(*id)).filter(is_told).collect();
        causes.reverse();
        let left_out = causes.len().saturating_sub(FIRST + LAST);
        let (mut lines, mut time) = (Vec::from_iter(causes.first().and_then(|first| self.game_line(*first))), None);
        for (place, &cause) in causes.iter().enumerate().filter(|(place, _)| !(FIRST..FIRST + left_out).contains(place))
        {
            let event = trace.event(cause);
            lines.extend(
                (left_out > 0 && place == FIRST + left_out)
                    .then(|| Line::aside(format!("… {} …", counted(left_out, "more step")))),
            );
            let mut line = self.event_line(cause, event);
            if time.replace(event.time) != Some(event.time) && trace.event(causes[0]).time != trace.event(id).time {
                line.text = format!("At {}, {}", seconds(event.time), line.text);
            }
            lines.push(Line { event: line.event.filter(|_| cause != id), ..line });
            lines.extend(self.details(event));
            // Those of the event itself stand above its chain.
            if cause != id {
                lines.extend(self.retimings(cause).into_iter().map(|line| Line { depth: line.depth + 1, ..line }));
            }
        }
        lines
    }

    /// Actors that are set up together settle in one step, whose cause in the trace is the arrival of the first.
    fn cause_of(&self, id: EventId) -> Option<EventId> {
        let (trace, event) = (&self.recording.trace, self.recording.trace.event(id));
        let is_arrival = |event: &Event| matches!(event.happening, Happening::Spawned | Happening::Summoned { .. });
        let cause = trace.event(event.cause?);
        if !matches!(event.happening, Happening::Changed { .. }) || !is_arrival(cause) || cause.actor == event.actor {
            return event.cause;
        }
        let own = self.recording.instant(event.time).find(|(_, other)| other.actor == event.actor && is_arrival(other));
        own.map(|(own, _)| own).filter(|own| *own < id).or(event.cause)
    }

    /// It links to what did it, or else to what it is about.
    pub(super) fn event_line(&self, id: EventId, event: &Event) -> Line {
        let site = |site| (self.names.site(site).asset.clone(), self.names.site(site).path.clone());
        let of_effect = |field: &'static str| {
            Some((
                AssetId::new(Kind::Effect, self.names.effect(effect_of(&event.happening)?.0).clone()),
                FieldPath::of(field),
            ))
        };
        let field = match event.happening {
            Happening::Scripted { step: own }
            | Happening::Wrote { site: own, .. }
            | Happening::Grew { site: own, .. }
            | Happening::Retimed { site: own, .. }
            | Happening::WaitRetimed { node: own, .. }
            | Happening::NodeRan { site: own, .. }
            | Happening::Window { site: own, .. }
            | Happening::Hit { site: own, .. }
            | Happening::Missed { site: own, .. }
            | Happening::VariableSet { site: own, .. }
            | Happening::Retargeted { site: own, .. }
            | Happening::Picked { site: own, .. }
            | Happening::Fault { site: own, .. } => Some(site(own)),
            Happening::Entered { effect, .. } | Happening::Left { effect, .. } => {
                Some((AssetId::new(Kind::Effect, self.names.effect(effect).clone()), FieldPath::of("area")))
            }
            _ if event.action.is_some() => event.action.map(site),
            Happening::Spawned | Happening::Summoned { .. } | Happening::Despawned { .. } => {
                self.recording.actor_field(event.actor, |_| Some(FieldPath::default()))
            }
            Happening::Rotated { rule, .. } => self.recording.actor_field(event.actor, |actor| {
                (rule < actor.rotation.len()).then(|| FieldPath::of("rotation").join(rule))
            }),
            Happening::Predicted { ability } | Happening::RolledBack { ability } => {
                Some((AssetId::new(Kind::Ability, self.names.ability(ability).clone()), FieldPath::of("net_policy")))
            }
            Happening::Executed { entry: Some(_), .. } | Happening::PartTick { .. } => of_effect("period"),
            Happening::Expired { .. } | Happening::CountedDown { .. } => of_effect("duration"),
            Happening::Overflowed { .. } | Happening::StacksDropped { .. } => of_effect("stacking"),
            Happening::Inhibited { effect, .. } | Happening::Resumed { effect, .. } => {
                of_effect(self.switch_of(effect))
            }
            Happening::Changed { attribute, .. } => {
                self.names.attribute_site(attribute).map(|site| (site.asset.clone(), site.path.clone()))
            }
            _ => self
                .recording
                .topic(&event.happening)
                .and_then(|topic| topic.asset())
                .map(|asset| (asset, FieldPath::default())),
        };
        let tone = if matches!(event.happening, Happening::Fault { .. }) { Tone::Obstacle } else { Tone::Plain };
        Line { field, tone, event: Some(id), ..Line::new(self.said(id)) }
    }

    /// The field that switches an effect's entries on and off.
    pub(super) fn switch_of(&self, effect: EffectId) -> &'static str {
        let Effect { ongoing, r#while, exclusive, .. } = self.recording.effect(effect);
        match (ongoing.is_empty(), r#while, exclusive) {
            (true, Some(_), _) => "while",
            (true, _, Some(_)) => "exclusive",
            _ => "ongoing",
        }
    }

    fn details(&self, event: &Event) -> Vec<Line> {
        let inputs = |range: &std::ops::Range<usize>| self.workings(&self.recording.trace.inputs[range.clone()]);
        match &event.happening {
            Happening::Calculated { inputs: range, .. } => inputs(range),
            &Happening::Wrote { op, magnitude, change, site, inputs: ref range, .. } => {
                let mut lines = inputs(range);
                let adds = matches!(op, Op::Add | Op::AddFinal);
                let is_held = adds && (change - magnitude).abs() > 1e-9 * magnitude.abs().max(1.0);
                if is_held || !adds {
                    let ending = if is_held { ", which its bounds held back" } else { "" };
                    lines.push(
                        Line::aside(format!("the write was {}{ending}", operation_words(op, magnitude)))
                            .at(self.names.site(site)),
                    );
                }
                lines
            }
            // Growth stands beside the change that it makes, since the new level is the cause of both.
            &Happening::Changed { attribute: changed, .. } if self.is_of_level(event) => {
                let is_growth = |(_, other): &(EventId, &Event)| {
                    other.cause == event.cause
                        && matches!(other.happening, Happening::Grew { attribute, .. } if attribute == changed)
                };
                let growth = self.recording.instant(event.time).filter(is_growth);
                growth.map(|(id, grew)| Line { depth: 1, ..self.event_line(id, grew) }).collect()
            }
            _ => Vec::new(),
        }
    }

    fn is_of_level(&self, event: &Event) -> bool {
        let cause = self.recording.trace.causes(event).next();
        cause.is_some_and(|cause| matches!(cause.happening, Happening::LevelSet { ability: None, .. }))
    }

    /// Each formula that was evaluated, with the value of each thing that it read beside that thing.
    pub(super) fn workings(&self, inputs: &[Input]) -> Vec<Line> {
        let (mut reading, mut done): (IndexMap<SiteId, (usize, Vec<&Input>)>, _) = (IndexMap::new(), Vec::new());
        for (place, input) in inputs.iter().enumerate().take(MOST_INPUTS) {
            if input.span.is_some() {
                let (last, reads) = reading.entry(input.site).or_default();
                *last = place;
                reads.push(input);
            } else {
                let reads = reading.shift_remove(&input.site).unwrap_or_default().1;
                done.push((place, self.working(input.site, &reads, Some(input.value))));
            }
        }
        done.extend(reading.into_iter().map(|(site, (last, reads))| (last, self.working(site, &reads, None))));
        done.sort_by_key(|(place, _)| *place);
        done.into_iter().map(|(_, line)| line).collect()
    }

    fn working(&self, site: SiteId, reads: &[&Input], value: Option<f64>) -> Line {
        let site = self.names.site(site);
        let formula = site.text.as_deref().unwrap_or_default();
        let mut notes: Vec<(usize, String)> = Vec::new();
        for (span, read) in reads.iter().filter_map(|read| Some((read.span.clone()?, read.value))) {
            let function = formula.get(span.clone()).and_then(|call| call.split_once('(')?.0.trim().parse().ok());
            notes.push((
                span.end,
                match function {
                    // Arithmetic on what is already shown needs no number of its own.
                    Some(
                        Function::Min | Function::Max | Function::If | Function::Clamp | Function::Abs | Function::Pick,
                    ) if value.is_some() => continue,
                    Some(Function::HasTag | Function::EffectTag | Function::EventTag | Function::Chance) => {
                        if read == 0.0 { "no" } else { "yes" }.to_owned()
                    }
                    _ => number(read),
                },
            ));
        }
        notes.sort_by_key(|(end, _)| *end);
        notes.dedup_by_key(|(end, _)| *end);
        let mut text = formula.to_owned();
        notes
            .iter()
            .rev()
            .filter(|(end, _)| formula.is_char_boundary(*end))
            .for_each(|(end, note)| text.insert_str(*end, &format!(" [{note}]")));
        let name = match site.path.0.last() {
            Some(Segment::Key(_)) => last_key(&site.path),
            last => field_words(&FieldPath(last.cloned().into_iter().collect())).to_lowercase(),
        };
        let words = match value.map(number) {
            Some(value) if text.is_empty() => format!("{name} is {value}"),
            Some(value) => format!("{name} is {value}, from {text}"),
            None => format!("{name} = {text}"),
        };
        Line::aside(words).at(site)
    }
}
