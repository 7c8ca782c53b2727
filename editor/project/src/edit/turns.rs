//! The event by which a project counts turns (L3), and lengths of time in words.

use gasworks_core::authoring::*;

use crate::Project;

impl Project {
    /// The tag that most of its durations and periods count, or else `Turn.End`.
    pub fn turn_tag(&self) -> Tag {
        let mut counted: Vec<(&Tag, usize)> = Vec::new();
        for (_, effect) in self.bundle.all::<Effect>() {
            for tag in counted_tags(effect).filter(|tag| !tag.is_empty()) {
                match counted.iter_mut().find(|(known, _)| known.matches(tag)) {
                    Some((_, uses)) => *uses += 1,
                    None => counted.push((tag, 1)),
                }
            }
        }
        // A shield that lasts three hits counts events too, and says nothing of turns.
        counted.retain(|(tag, _)| turn_noun(tag) != "event");
        counted.into_iter().rev().max_by_key(|(_, uses)| *uses).map_or("Turn.End".into(), |(tag, _)| tag.clone())
    }
}

/// Those that its duration and its period count, in that order.
pub(crate) fn counted_tags(effect: &Effect) -> impl Iterator<Item = &Tag> {
    let lasts = if let Duration::Events { tag, .. } = &effect.duration { Some(tag) } else { None };
    lasts.into_iter().chain(effect.period.as_ref().and_then(|period| period.on.as_ref()))
}

/// What one such event is called: "turn", "round", or else "event".
pub fn turn_noun(tag: &Tag) -> &'static str {
    let says = |noun: &str| {
        let capital = crate::words::capitalised(noun);
        tag.key().split(['.', '_']).any(|part| part.starts_with(noun)) || tag.as_str().contains(&capital)
    };
    ["turn", "round"].into_iter().find(|noun| says(noun)).unwrap_or("event")
}

/// What follows a count of such events: "turn", "turns".
pub fn turn_unit(tag: &Tag, count: &Formula) -> String {
    format!("{}{}", turn_noun(tag), if *count == Formula::ONE { "" } else { "s" })
}

/// What follows a length of this duration: "s", "turns".
pub fn duration_unit(duration: &Duration) -> String {
    match duration {
        Duration::Events { tag, .. } => format!("{}s", turn_noun(tag)),
        Duration::Instant | Duration::Infinite | Duration::Seconds(_) => "s".to_owned(),
    }
}

/// Whether such an event opens a turn, as `Turn.Start` does. Any other closes one.
pub fn opens_turn(tag: &Name) -> bool {
    ["start", "started", "begin"].iter().any(|ending| tag.key().ends_with(ending))
}
