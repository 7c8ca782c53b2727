//! Knows a report of `diff` again, in each of its formats, as any release wrote it.

use super::page::is_page;

pub(super) const TITLE: &str = "Balance changes";
const MARKDOWN_START: &str = "## Balance changes\n\n";
const JSON_KEYS: [&str; 4] = ["project", "assets", "scenarios", "unchanged"];

pub(super) fn is_report(text: &str) -> bool {
    if let Some(rest) = text.strip_prefix(MARKDOWN_START) {
        return rest.lines().next().is_some_and(is_headline);
    }
    if let Ok(json) = serde_json::from_str::<serde_json::Value>(text) {
        return JSON_KEYS.iter().all(|key| json[key].is_array());
    }
    is_page(text, TITLE) || text.lines().last().is_some_and(is_headline)
}

/// Such as "2 assets changed and 1 added. 3 of 44 scenarios moved."
fn is_headline(line: &str) -> bool {
    let Some((assets, scenarios)) = line.split_once(". ") else { return false };
    let words: Vec<&str> = assets.split(' ').collect();
    let counts_assets =
        matches!(words[..], [count, "asset" | "assets", ..] if count == "No" || count.starts_with(char::is_numeric));
    counts_assets
        && ["no scenarios to run", "scenario moved", "scenarios moved"].iter().any(|end| scenarios.contains(end))
}
