//! The declared tags as the rows of a tree, for the Tags panel and for the picker.

use std::collections::{BTreeMap, HashSet};
use std::iter::successors;

use gasworks_core::authoring::{MAX_CHAIN, Tag, fold};

use super::widgets::Row;
use crate::project::Project;

pub struct TagRow<'a> {
    pub tag: Tag,
    pub comment: &'a str,
    pub depth: usize,
    /// `None` for a tag with nothing under it.
    pub is_open: Option<bool>,
    /// False for one that is listed only because something under it matches the search.
    pub matches: bool,
}

impl TagRow<'_> {
    pub fn row(&self) -> Row<'_> {
        Row {
            depth: self.depth,
            is_open: self.is_open,
            detail: self.comment,
            name: Some(self.tag.as_str()),
            is_dim: !self.matches,
            ..Row::new(self.tag.leaf())
        }
    }
}

/// `closed` holds the keys of the tags whose children are hidden. A search shows all its matches.
pub fn rows<'a>(project: &'a Project, search: &str, closed: &HashSet<String>) -> Vec<TagRow<'a>> {
    let search = fold(search.trim());
    let mut found: BTreeMap<Vec<String>, (Tag, &str)> = BTreeMap::new();
    let segments = |tag: &Tag| tag.key().split('.').map(str::to_owned).collect::<Vec<_>>();
    let is_match = |tag: &Tag| tag.key().contains(&search);
    for (tag, ..) in project.declared_tags().filter(|(tag, ..)| is_match(tag)) {
        for tag in successors(Some(tag.clone()), Tag::parent).take(MAX_CHAIN) {
            found.entry(segments(&tag)).or_insert((tag, ""));
        }
    }
    for (tag, comment, _) in project.declared_tags() {
        found.entry(segments(tag)).and_modify(|held| *held = (tag.clone(), comment));
    }

    let mut rows: Vec<TagRow> = Vec::new();
    let mut entries = found.into_iter().peekable();
    while let Some((path, (tag, comment))) = entries.next() {
        let has_children = entries.peek().is_some_and(|(next, _)| next.starts_with(&path));
        let is_open = !search.is_empty() || !closed.contains(tag.key());
        while !is_open && entries.next_if(|(next, _)| next.starts_with(&path)).is_some() {}
        rows.push(TagRow {
            matches: is_match(&tag),
            tag,
            comment,
            depth: path.len() - 1,
            is_open: has_children.then_some(is_open),
        });
    }
    rows
}
