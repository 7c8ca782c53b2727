//! Puts a project's tags into an `.ini` that is already there, and keeps the rest of it.

use std::collections::HashSet;

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::panel_text;
use super::tag_ini::{self, Entry, HEAD, SETTINGS_SECTION};

/// That of the files in `Config/Tags`, whose lines have no `+`.
const LIST_SECTION: &str = "[/Script/GameplayTags.GameplayTagsList]";
/// Starts the comment that lists the lines which exports added, and so may take out again. No tag holds a comma.
const ADDED: &str = "; Added by Gasworks: ";

/// A new file. It lists what it adds too, since a file with no such list may be anyone's.
pub fn fresh(bundle: &Bundle) -> String {
    merged(HEAD, bundle)
}

/// Whether it has a line about tags, or a section for them.
pub fn is_about_tags(text: &str) -> bool {
    let is_section =
        |line: &str| [SETTINGS_SECTION, LIST_SECTION].iter().any(|it| line.trim().eq_ignore_ascii_case(it));
    text.split(['\n', '\r']).any(|line| is_section(line) || entry_in(line).is_some())
}

pub fn merged(old: &str, bundle: &Bundle) -> String {
    let line_end = ["\r\n", "\r"].into_iter().find(|end| old.contains(end)).unwrap_or("\n");
    if old.trim().is_empty() {
        return fresh(bundle).replace('\n', line_end);
    }
    let old_lines = || old.split_inclusive(if line_end == "\r" { '\r' } else { '\n' });
    let listed = old_lines().filter_map(|line| line.trim().strip_prefix(ADDED));
    let added_before: HashSet<String> = listed.flat_map(|list| list.split(", ")).map(fold).collect();
    let wanted: IndexMap<String, Entry> =
        tag_ini::entries(bundle).into_iter().map(|entry| (fold(&entry.label()), entry)).collect();
    let redirects = Redirects::of(bundle);
    let in_the_file: HashSet<String> = old_lines().filter_map(entry_in).map(|held| fold(&held.label())).collect();

    let (mut lines, mut present) = (Vec::new(), HashSet::new());
    for line in old_lines().filter(|line| !line.trim().starts_with(ADDED)) {
        let Some(held) = entry_in(line) else {
            lines.push(line.to_owned());
            continue;
        };
        let mut label = fold(&held.label());
        // A restricted tag's line has fields that we do not write.
        if key_of(line).is_some_and(|key| key.starts_with("restricted")) {
            lines.push(line.to_owned());
            present.insert(label);
            continue;
        } else if added_before.contains(&label) && !wanted.contains_key(&label) {
            continue;
        }
        let mut renamed = None;
        if let Entry::Tag { tag, comment } = &held
            && let Some(new) = redirects.resolve(tag).filter(|new| !new.matches(tag))
        {
            let new_label = fold(new.as_str());
            let has_a_line = in_the_file.contains(&new_label) || present.contains(&new_label);
            if comment.is_empty() && (has_a_line || wanted.contains_key(&new_label)) {
                continue;
            } else if !has_a_line {
                (label, renamed) = (new_label, Some(Entry::Tag { tag: new, comment: comment.clone() }));
            }
        }
        match wanted.get(&label).filter(|new| !new.is_tag_without_comment()).or(renamed.as_ref()) {
            Some(new) if *new != held => {
                let start = line.find(char::is_alphabetic).unwrap_or(0);
                lines.push(format!("{}{new}{}", &line[..start], after_the_value(line)));
            }
            _ => lines.push(line.to_owned()),
        }
        present.insert(label);
    }

    let mut added = Vec::new();
    let mut missing = Vec::new();
    for (label, entry) in &wanted {
        if !present.contains(label) {
            missing.push(entry);
        }
        if !present.contains(label) || added_before.contains(label) {
            added.push(entry.label());
        }
    }
    if !added.is_empty() {
        add(&mut lines, &missing, &format!("{ADDED}{}", added.join(", ")), line_end);
    }
    lines.concat()
}

/// In small letters, and without the sign that says whether it adds, removes or clears.
fn key_of(line: &str) -> Option<String> {
    Some(line.split_once('=')?.0.trim().trim_start_matches(['+', '.', '-', '!']).to_ascii_lowercase())
}

fn entry_in(line: &str) -> Option<Entry> {
    if line.trim_start().starts_with(['-', '!']) {
        return None;
    }
    let (key, value) = (key_of(line)?, panel_text::parse(line.split_once('=')?.1).ok()?);
    let tag = |field| Tag::from(value.get(field).text().trim());
    match key.as_str() {
        "gameplaytagredirects" => Some(Entry::Redirect { old: tag("OldTagName"), new: tag("NewTagName") }),
        "gameplaytaglist" | "restrictedgameplaytaglist" => {
            Some(Entry::Tag { tag: tag("Tag"), comment: value.get("DevComment").text().to_owned() })
        }
        _ => None,
    }
}

/// The line's end, with any comment before it.
fn after_the_value(line: &str) -> &str {
    let start = line.find('=').map_or(0, |sign| sign + 1);
    let mut ends = line.match_indices(')').map(|(at, _)| at + 1).filter(|end| *end > start);
    &line[ends.find(|end| panel_text::parse(&line[start..*end]).is_ok()).unwrap_or(line.len())..]
}

/// Each goes after the last of its kind in the section of tags, which is made if there is none.
fn add(lines: &mut Vec<String>, entries: &[&Entry], comment: &str, line_end: &str) {
    let find =
        |lines: &[String], section: &str| lines.iter().position(|line| line.trim().eq_ignore_ascii_case(section));
    let insert = |lines: &mut Vec<String>, at: usize, new: Vec<String>| {
        if !new.is_empty() && at > 0 && !lines[at - 1].ends_with(['\n', '\r']) {
            lines[at - 1] += line_end;
        }
        lines.splice(at..at, new.into_iter().map(|line| line + line_end));
    };
    let (start, sign) = match (find(lines, SETTINGS_SECTION), find(lines, LIST_SECTION)) {
        (Some(start), _) => (start, "+"),
        (None, Some(start)) => (start, ""),
        (None, None) => {
            let end = lines.len();
            insert(lines, end, [""].into_iter().chain(HEAD.lines()).map(String::from).collect());
            (end + 1, "+")
        }
    };
    for key in [tag_ini::REDIRECT_KEY, tag_ini::TAG_KEY] {
        let length = lines[start + 1..].iter().take_while(|line| !line.trim_start().starts_with('[')).count();
        let section = &lines[start..=start + length];
        let last_alike =
            section.iter().rposition(|line| key_of(line).is_some_and(|held| held.eq_ignore_ascii_case(key)));
        let last_setting = section.iter().rposition(|line| line.contains('=') && !line.trim_start().starts_with(';'));
        let new = entries.iter().filter(|entry| entry.key() == key).map(|entry| format!("{sign}{entry}")).collect();
        insert(lines, start + last_alike.or(last_setting).unwrap_or(0) + 1, new);
    }
    insert(lines, start + 1, vec![comment.to_owned()]);
}
