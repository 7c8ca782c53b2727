//! Tells `Set.Attribute` from a name with an abbreviation in it, such as `Max. Health`.

use crate::curve_sheet::headers::is_among;

/// What people shorten, and no set is called.
const ABBREVIATIONS: &str =
    "max min avg crit atk att def dmg mov mvmt phys mag elem res resist regen spd dur acc eva pen mult approx est no";

/// An attribute's base value.
#[derive(Clone)]
pub struct Base {
    pub set: Option<String>,
    pub attribute: String,
    pub value: f64,
}

impl Base {
    pub fn new(header: &str, value: f64) -> Self {
        let parts: Vec<&str> = header.split('.').collect();
        let ends_set = |at: &usize| {
            let word = parts[*at].rsplit(' ').next().unwrap_or_default();
            word.chars().count() > 1
                && !is_among(word, ABBREVIATIONS)
                && parts[at + 1].starts_with(|first: char| first.is_alphabetic() || first == '_')
        };
        let set = (0..parts.len() - 1).rfind(ends_set);
        // An attribute's name cannot hold a dot.
        let words = parts[set.map_or(0, |at| at + 1)..].iter().map(|part| part.trim()).filter(|part| !part.is_empty());
        let attribute = words.collect::<Vec<_>>().join(" ");
        Self { set: set.map(|at| parts[at].trim().to_owned()), attribute, value }
    }
}
