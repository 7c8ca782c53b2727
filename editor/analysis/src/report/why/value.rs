//! A current value as rows that add up to it.

use gasworks_core::authoring::*;

use super::{Explainer, Line, Tone, entry_words};
use crate::report::{inhibition_words, number, signed};

/// The order in which a channel applies them (V2).
const ORDER: [Op; 6] =
    [Op::Add, Op::MultiplyAdditive, Op::DivideAdditive, Op::MultiplyCompound, Op::AddFinal, Op::Override];

pub fn operation_words(op: Op, magnitude: f64) -> String {
    match op {
        Op::Add | Op::AddFinal => signed(magnitude),
        Op::MultiplyAdditive | Op::MultiplyCompound => format!("×{}", number(magnitude)),
        Op::DivideAdditive => format!("÷{}", number(magnitude)),
        Op::Override => format!("set to {}", number(magnitude)),
    }
}

/// Each modifier that counts, with how far it moves the value from where the one before left it.
fn shares(channel: &ChannelSum) -> Vec<(&ModifierState, f64)> {
    let counted = ORDER.iter().flat_map(|op| {
        channel.modifiers.iter().filter(move |modifier| modifier.op == *op && modifier.fate == Fate::Counts)
    });
    let (mut value, mut multiply, mut divide) = (channel.start, 1.0, 1.0);
    let added = channel.start + channel.add;
    let share = |modifier: &'_ ModifierState| {
        let before = value;
        value = match modifier.op {
            Op::Add | Op::AddFinal => value + modifier.magnitude,
            Op::MultiplyAdditive => {
                multiply += modifier.magnitude - 1.0;
                added * multiply
            }
            Op::DivideAdditive => {
                divide += modifier.magnitude - 1.0;
                added * multiply / if f64::abs(divide) <= 1e-8 { 1.0 } else { divide }
            }
            Op::MultiplyCompound => value * modifier.magnitude,
            Op::Override => modifier.magnitude,
        };
        value - before
    };
    counted.clone().zip(counted.map(share)).collect()
}

/// "(600 + 50) × 1.25 = 812.5", from the simulator's own sums.
fn arithmetic(channel: &ChannelSum) -> Option<String> {
    let term = |sign: &str, value: f64, neutral: f64| {
        if value == neutral { String::new() } else { format!(" {sign} {}", number(value)) }
    };
    let sum = |value: f64| term(if value < 0.0 { "−" } else { "+" }, value.abs(), 0.0);
    let factors =
        term("×", channel.multiply, 1.0) + &term("÷", channel.divide, 1.0) + &term("×", channel.compound, 1.0);
    let start = number(channel.start) + &sum(channel.add);
    let start = if channel.add != 0.0 && !factors.is_empty() { format!("({start})") } else { start };
    let is_plain = channel.result == channel.start
        || channel.modifiers.iter().any(|modifier| modifier.op == Op::Override && modifier.fate == Fate::Counts);
    (!is_plain).then(|| format!("{start}{factors}{} = {}", sum(channel.add_final), number(channel.result)))
}

impl Explainer<'_> {
    pub(super) fn breakdown(&self, actor: ActorId, breakdown: &Breakdown) -> Vec<Line> {
        let declared = self.names.attribute_site(breakdown.attribute);
        let at_field =
            |line: Line, field: &'static str| declared.map_or(line.clone(), |site| line.at(&site.field(field)));
        let base = at_field(Line { amount: Some(breakdown.base), ..Line::new("Base") }, "default");
        let set = |actor: &Actor| {
            actor
                .attributes
                .names()
                .find(|name| name.matches(self.names.attribute(breakdown.attribute)))
                .map(|name| FieldPath::of("attributes").join(name))
        };
        let mut lines = vec![Line { field: self.recording.actor_field(actor, set).or(base.field), ..base }];
        lines.extend(self.growth(actor, breakdown.attribute));
        for channel in &breakdown.channels {
            if breakdown.channels.len() > 1 {
                lines.push(Line { depth: 0, ..Line::aside(format!("Channel {}", channel.channel)) });
            }
            for (modifier, share) in shares(channel) {
                lines.push(Line { amount: Some(share), ..self.modifier(modifier, "") });
                lines.extend(self.workings(&modifier.inputs));
            }
            for modifier in &channel.modifiers {
                let why_not = match modifier.fate {
                    Fate::Counts => continue,
                    Fate::Gated => ": counts only against effects with certain tags",
                    Fate::Weaker => ": a stronger one of its group counts instead",
                    Fate::Overridden => ": an override replaces it",
                };
                lines.push(Line { tone: Tone::Aside, ..self.modifier(modifier, why_not) });
            }
            lines.extend(arithmetic(channel).map(|text| Line { depth: 0, ..Line::aside(text) }));
        }
        for entry in &breakdown.inhibited {
            let asset = AssetId::new(Kind::Effect, self.names.effect(entry.effect).clone());
            let field = Some((asset, FieldPath::of(self.switch_of(entry.effect))));
            let holder = self.moment.actors.get(actor.position());
            let state = holder.map_or("inhibited".to_owned(), |holder| inhibition_words(self.recording, holder, entry));
            let text = format!("{}: it is {state}", entry_words(self.recording, entry, self.moment.time));
            lines.push(Line { depth: 0, field, event: entry.event, ..Line::aside(text) });
        }
        let unclamped = breakdown.channels.last().map_or(breakdown.base, |channel| channel.result);
        if unclamped != breakdown.current {
            let (text, field) = match breakdown.current {
                _ if !unclamped.is_finite() => {
                    ("That is no finite number, so it keeps its last value".to_owned(), "default")
                }
                current if current == breakdown.max => (format!("Held to its maximum of {}", number(current)), "max"),
                current => (format!("Held to its minimum of {}", number(current)), "min"),
            };
            lines.push(at_field(Line { amount: Some(breakdown.current - unclamped), ..Line::new(text) }, field));
        }
        lines.push(Line { amount: Some(breakdown.current), tone: Tone::Total, ..Line::new("Current") });
        lines
    }

    /// What new levels have added to a base so far (R6). It is part of the base, so it has no amount of its own.
    fn growth(&self, actor: ActorId, wanted: AttributeId) -> Option<Line> {
        let (mut sum, mut latest) = (0.0, None);
        for (id, event) in self.recording.numbered(0..self.moment.events.min(self.recording.trace.events.len())) {
            if let Happening::Grew { attribute, change, site } = event.happening
                && (event.actor, attribute) == (actor, wanted)
            {
                sum += change;
                latest = Some((id, site));
            }
        }
        let (id, site) = latest?;
        let line = Line::aside(format!("{} of that came with its levels", signed(sum)));
        Some(Line { event: Some(id), ..line }.at(self.names.site(site)))
    }

    fn modifier(&self, modifier: &ModifierState, ending: &str) -> Line {
        let entry = entry_words(self.recording, &modifier.entry, self.moment.time);
        let text = format!("{}  {entry}{ending}", operation_words(modifier.op, modifier.magnitude));
        Line { event: modifier.entry.event, ..Line::new(text) }.at(self.names.site(modifier.site))
    }
}
