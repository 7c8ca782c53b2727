//! The comments inside a bundle's assets, which the Text view shows and edits as it does a file's.

use gasworks_core::authoring::{Asset, AssetId, Bundle, Kind};

use crate::Project;
use crate::disk::syntax::{Item, Node, comments, line_ends};

/// Each asset of a bundle, where it is written.
fn entries<'n, 't>(root: &'n Node<'t>) -> Vec<(AssetId, &'n Item<'t>)> {
    let mut entries = Vec::new();
    for &kind in Kind::ALL {
        let map = root.group.as_ref().and_then(|fields| fields.find(kind.bundle_field())?.value.group.as_ref());
        for entry in map.into_iter().flat_map(|map| &map.items) {
            entries.push((AssetId::new(kind, entry.name()), entry));
        }
    }
    entries
}

/// That of the line on which an entry starts.
fn indentation<'t>(entry: &Item<'t>) -> &'t str {
    let before = &entry.value.source[..entry.start()];
    let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Puts `new` in place of `old` at the start of each later line, except within comments and quotes.
fn reindented(text: &str, old: &str, new: &str) -> String {
    let (mut result, mut from) = (String::new(), 0);
    for end in line_ends(text) {
        let start = end + text[end..].find('\n').unwrap_or_default() + 1;
        result += &text[from..start];
        if !text[start..].starts_with(['\r', '\n']) {
            result += new;
        }
        from = start + if text[start..].starts_with(old) { old.len() } else { 0 };
    }
    result + &text[from..]
}

impl Project {
    /// Gives each asset that has comments in this text of the bundle its own part of that as its source.
    pub(crate) fn take_sources_from(&mut self, text: &str) {
        let Some(root) = Node::parse(text) else { return };
        for (id, entry) in entries(&root) {
            if comments(entry.value.text()).next().is_none() {
                continue;
            }
            let source = reindented(entry.value.text(), indentation(entry), "") + "\n";
            // It may need the bundle's `#![enable]`, or be a repeat of another's name.
            if Asset::from_ron(id.kind, &source).ok().as_ref() == self.bundle.assets.get(&id) {
                self.set_source(&id, Some(source.into()));
            }
        }
    }

    /// The bundle, spliced into its `old` text, with the comments that have been typed into its assets.
    pub(crate) fn bundle_text(&self, old: Option<&str>) -> String {
        let text = super::bundle_text(old, &self.bundle);
        let Some(root) = Node::parse(&text) else { return text };
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut retyped = Vec::new();
        for (id, entry) in entries(&root) {
            let is_typed = |item: &crate::Item| item.source.is_some() && item.name == id.name;
            let Some(typed) = self.item(&id).filter(is_typed).map(|item| item.text()) else { continue };
            let typed = typed.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n").replace('\n', line_end);
            if !comments(&typed).eq(comments(entry.value.text())) {
                retyped.push((id.kind, entry, typed));
            }
        }
        if retyped.is_empty() {
            return text;
        }
        retyped.sort_by_key(|(_, entry, _)| std::cmp::Reverse(entry.start()));
        let with = |may_replace: bool| {
            let mut text = text.clone();
            for (kind, entry, typed) in &retyped {
                let written = entry.value.text();
                // One that does not read by itself was not shown, so the typing lacks its comments.
                let value = if may_replace && Asset::from_ron(*kind, written).is_ok() {
                    let ends_in_comment = comments(typed).last().is_some_and(|last| typed.ends_with(last));
                    reindented(
                        &[typed.as_str(), if ends_in_comment { line_end } else { "" }].concat(),
                        "",
                        indentation(entry),
                    )
                } else {
                    let new = comments(typed).filter(|comment| !written.contains(comment));
                    new.flat_map(|comment| [comment, line_end, indentation(entry)]).chain([written]).collect()
                };
                text.replace_range(entry.value.outer.clone(), &value);
            }
            text
        };
        let replaced = with(true);
        // The typing may not suit the bundle's `#![enable]`. Then only its comments go in.
        if Bundle::from_ron(&replaced).is_ok_and(|read| read == self.bundle) { replaced } else { with(false) }
    }
}
