//! Durations and periods as a cell has them: `5`, `3 turns`, `each turn`.

use gasworks_core::authoring::*;

use super::Cell;
use super::write::formula;
use crate::Project;
use crate::edit::turns::{counted_tags, turn_noun, turn_unit};

const NOUNS: [&str; 3] = ["turn", "round", "event"];

pub(super) fn duration_cell(duration: &Duration) -> Cell {
    match duration {
        Duration::Instant => Cell::words(Some("Instant")),
        Duration::Infinite => Cell::words(Some("Infinite")),
        Duration::Seconds(seconds) => Cell::of(Some(seconds)),
        Duration::Events { tag, count } => {
            let cell = Cell::of(Some(count));
            Cell { text: format!("{} {}", cell.text, turn_unit(tag, count)), ..cell }
        }
    }
}

pub(super) fn period_cell(period: Option<&Period>) -> Cell {
    match period {
        Some(Period { on: Some(tag), .. }) => Cell::words(Some(format!("each {}", turn_noun(tag)))),
        _ => Cell::of(period.and_then(|period| period.seconds.as_ref())),
    }
}

/// What stands before a last word that is one of `units`, and that word.
fn without_unit<'t>(text: &'t str, units: &[&'static str]) -> Option<(&'t str, &'static str)> {
    let (amount, word) = text.rsplit_once(' ')?;
    let word = fold(word);
    let unit = units.iter().find(|unit| word == **unit || word.strip_suffix('s') == Some(unit))?;
    // In `2 * turns` the word is a variable.
    parse(amount).is_ok().then(|| (amount.trim_end(), *unit))
}

/// The tag that the effect counts already, if the word is for that one. Else the project's turns.
fn counted_tag(project: &Project, effect: &Effect, own: Option<&Tag>, noun: &str) -> Result<Tag, String> {
    let known = own.into_iter().chain(counted_tags(effect)).find(|tag| turn_noun(tag) == noun).cloned();
    let usual = || Some(project.turn_tag()).filter(|tag| turn_noun(tag) == noun);
    known.or_else(usual).ok_or_else(|| format!("choose the tag of such {noun}s in the effect's form"))
}

/// A number with no unit keeps the one that the effect has.
pub(super) fn duration(project: &Project, effect: &Effect, text: &str) -> Result<Duration, String> {
    let own = if let Duration::Events { tag, .. } = &effect.duration { Some(tag) } else { None };
    if let Some((count, noun)) = without_unit(text, &NOUNS) {
        return Ok(Duration::Events { tag: counted_tag(project, effect, own, noun)?, count: formula(count)? });
    } else if let Some((seconds, _)) = without_unit(text, &["s", "second"]) {
        return Ok(Duration::Seconds(formula(seconds)?));
    }
    Ok(match (fold(text).as_str(), own) {
        ("" | "instant", _) => Duration::Instant,
        ("infinite", _) => Duration::Infinite,
        (_, Some(tag)) => Duration::Events { tag: tag.clone(), count: formula(text)? },
        (_, None) => Duration::Seconds(formula(text)?),
    })
}

pub(super) fn period(project: &Project, effect: &Effect, text: &str) -> Result<Option<Period>, String> {
    let old = effect.period.clone().unwrap_or_default();
    Ok(match without_unit(text, &NOUNS) {
        _ if text.is_empty() => None,
        Some((each, noun)) if matches!(fold(each).as_str(), "each" | "every" | "1") => {
            let on = Some(counted_tag(project, effect, old.on.as_ref(), noun)?);
            Some(Period { seconds: None, on, partial: false, ..old })
        }
        Some((_, noun)) => return Err(format!("it can only tick at each {noun}")),
        None => Some(Period { seconds: Some(formula(text)?), on: None, ..old }),
    })
}
