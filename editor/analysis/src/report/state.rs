//! Entries and abilities at one moment, in words.

use gasworks_core::authoring::*;

use super::{Recording, counted, event_noun, number, reason_text, rounded};

fn hundredths(seconds: f64) -> String {
    format!("{} s", number((seconds * 100.0).round() / 100.0))
}

/// "3 turns", of the events that this effect's duration counts.
pub fn events_words(recording: &Recording, effect: Option<EffectId>, count: u32) -> String {
    let names = recording.names();
    match effect.and_then(|effect| names.counted_events(effect)[0]) {
        Some(tag) => counted(count as usize, &event_noun(names.tag(tag))),
        None => counted(count as usize, "turn"),
    }
}

/// Whether its level decides which of its entries is the strongest (E14).
pub(super) fn competes_by_level(recording: &Recording, effect: EffectId) -> bool {
    recording.effect(effect).exclusive.is_some_and(|exclusive| fold(&exclusive.strength.to_string()).contains("level"))
}

/// " at level 2", where that tells it from its rivals.
pub(super) fn rank_words(recording: &Recording, entry: &EntryState) -> String {
    let rank = entry.rank.filter(|_| competes_by_level(recording, entry.effect));
    rank.map(|rank| format!(" at level {}", number(rank))).unwrap_or_default()
}

/// "Burn ×2 from mage, 3 s left".
pub fn entry_words(recording: &Recording, entry: &EntryState, now: Time) -> String {
    let stacks = if entry.stacks > 1 { format!(" ×{}", entry.stacks) } else { String::new() };
    let left = match (entry.events_left, entry.end) {
        (Some(left), _) => format!(", {} left", events_words(recording, Some(entry.effect), left)),
        (None, Some(end)) if end >= now => format!(", {} s left", rounded((end - now).seconds())),
        _ => String::new(),
    };
    let rank = rank_words(recording, entry);
    format!("{}{rank}{stacks} from {}{left}", recording.names().effect(entry.effect), recording.actor(entry.source))
}

/// "Rally II is stronger". `strength` is that of `effect`, which loses.
pub fn rivalry_words(recording: &Recording, effect: Option<EffectId>, strength: f64, by: &EntryState) -> String {
    let rank = rank_words(recording, by);
    let another = if effect == Some(by.effect) && rank.is_empty() { "another " } else { "" };
    let is_tie = by.strength.is_some_and(|other| number(other) == number(strength));
    let how = if is_tie { "as strong, and older" } else { "stronger" };
    format!("{another}{}{rank} is {how}", recording.names().effect(by.effect))
}

/// What a check that switched an entry off, or removed it, says. Tags are left to their own lines.
pub(super) fn switch_words(recording: &Recording, effect: EffectId, check: &Check) -> Option<String> {
    match &check.evidence {
        Evidence::Outranked { by, strength } => Some(rivalry_words(recording, Some(effect), *strength, by)),
        Evidence::Formula { .. } if check.reason.is_none() => Some(WHILE_IS_FALSE.to_owned()),
        Evidence::Formula { .. } => Some(UNTIL_HOLDS.to_owned()),
        _ => None,
    }
}

/// "inhibited: Rally II is stronger".
pub fn inhibition_words(recording: &Recording, actor: &ActorMoment, entry: &EntryState) -> String {
    let mut checks = actor.inhibitions.iter().filter(|(number, _)| *number == entry.number);
    let why = checks.find_map(|(_, check)| switch_words(recording, entry.effect, check));
    why.map_or("inhibited".to_owned(), |why| format!("inhibited: {why}"))
}

pub(super) const WHILE_IS_FALSE: &str = "its “while” is false";
pub(super) const UNTIL_HOLDS: &str = "its “until” holds";

/// "running", "ready", "3 s of cooldown".
pub fn ability_words(recording: &Recording, actor: &ActorMoment, state: &AbilityState, now: Time) -> String {
    let cooldown = recording.names().price(state.ability)[1];
    let mut words = Vec::new();
    if state.runs > 0 {
        words.push(if state.runs == 1 { "running".to_owned() } else { counted(state.runs, "run") });
    }
    if state.cooldown_left > 0.0 && state.cooldown_counts_events {
        words.push(format!("{} of cooldown", events_words(recording, cooldown, state.cooldown_left as u32)));
    } else if state.cooldown_left > 0.0 {
        words.push(format!("{} of cooldown", hundredths(state.cooldown_left)));
    }
    if words.is_empty() {
        let mut rules = actor.rules.iter().filter(|rule| rule.ability == state.ability).peekable();
        let is_unwanted = rules.peek().is_some() && rules.all(|rule| rule.failed_when.is_some());
        let unhindered = if is_unwanted { "its “when” is false" } else { "ready" };
        let obstacle = state.obstacles.iter().next().map_or(unhindered, reason_text);
        words.push(obstacle.trim_start_matches("it is ").trim_start_matches("it ").to_owned());
    }
    let is_recharge =
        |entry: &&EntryState| Some(entry.effect) == cooldown && recording.recharged_by(entry.effect).is_some();
    if let Some(spent) = actor.entries.iter().find(is_recharge) {
        words.push(format!("{} to come back", counted(spent.stacks as usize, "charge")));
    }
    if let Some(until) = state.buffered_until {
        words.push(format!("a press waits for up to {} more", hundredths((until - now).seconds())));
    }
    words.join(", ")
}
