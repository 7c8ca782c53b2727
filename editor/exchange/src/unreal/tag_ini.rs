//! Unreal's tag `.ini` files, both ways.

use std::fmt;

use gasworks_core::authoring::*;

use super::panel_text::{self, quoted};
use super::tree::Value;
use crate::tag_collector::TagCollector;
use crate::{Notes, tag_list};

pub(super) const SETTINGS_SECTION: &str = "[/Script/GameplayTags.GameplayTagsSettings]";
pub(super) const HEAD: &str = "[/Script/GameplayTags.GameplayTagsSettings]\nImportTagsFromConfig=True\n";
pub(super) const TAG_KEY: &str = "GameplayTagList";
pub(super) const REDIRECT_KEY: &str = "GameplayTagRedirects";

/// A line about tags.
#[derive(PartialEq)]
pub(super) enum Entry {
    Redirect { old: Tag, new: Tag },
    Tag { tag: Tag, comment: String },
}

impl Entry {
    pub fn key(&self) -> &'static str {
        match self {
            Self::Redirect { .. } => REDIRECT_KEY,
            Self::Tag { .. } => TAG_KEY,
        }
    }

    /// What a file has only one line for. No tag holds a quote.
    pub fn label(&self) -> String {
        match self {
            Self::Redirect { old, .. } => format!("the redirect of '{old}'"),
            Self::Tag { tag, .. } => tag.to_string(),
        }
    }

    pub fn is_tag_without_comment(&self) -> bool {
        matches!(self, Self::Tag { comment, .. } if comment.is_empty())
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let fields = match self {
            Self::Redirect { old, new } => [("OldTagName", old.as_str()), ("NewTagName", new.as_str())],
            Self::Tag { tag, comment } => [("Tag", tag.as_str()), ("DevComment", comment.as_str())],
        };
        write!(f, "{}=({})", self.key(), fields.map(|(name, text)| format!("{name}={}", quoted(text))).join(","))
    }
}

/// `None` if it has no line about tags.
pub fn read(text: &str, notes: &mut Notes) -> Option<Tags> {
    let (mut tags, mut is_about_tags) = (TagCollector::default(), false);
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
        let Some((key, value)) = line.split_once('=') else { continue };
        let place = format!("line {number}");
        let key = key.trim().trim_start_matches(['+', '.']).to_ascii_lowercase();
        if key == "gameplaytagtablelist"
            && let Some(table) = Value::written(value.trim().trim_matches('"')).object()
        {
            notes.left_out(table_note(table.name()));
        }
        if !["gameplaytaglist", "restrictedgameplaytaglist", "gameplaytagredirects"].contains(&&*key) {
            continue;
        }
        is_about_tags = true;
        match panel_text::parse(value) {
            Err(flaw) => notes.left_out(format!("{place}: after the first `=`, {flaw}")),
            Ok(entry) if key.ends_with("redirects") => {
                tags.redirect(entry.get("OldTagName").text(), entry.get("NewTagName").text(), &place, notes)
            }
            Ok(entry) => tags.declare(entry.get("Tag").text(), entry.get("DevComment").text(), &place, notes),
        }
    }
    is_about_tags.then(|| tags.finish(notes))
}

pub(super) fn entries(bundle: &Bundle) -> Vec<Entry> {
    let redirects = bundle.all::<Tags>().flat_map(|(_, file)| file.redirects.iter().cloned());
    let tags = tag_list::tags(bundle).into_iter().filter(|listed| !listed.is_implied);
    let tags = tags.map(|listed| Entry::Tag { tag: listed.tag, comment: listed.comment });
    redirects.map(|(old, new)| Entry::Redirect { old, new }).chain(tags).collect()
}

/// What is said of a table of tags that the file lists, unless that is imported with it.
pub fn table_note(table: &str) -> String {
    format!("the tags of the data table `{table}`, which is not among these files")
}
