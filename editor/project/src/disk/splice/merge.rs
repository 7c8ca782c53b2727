//! Applies the difference between two values in the standard layout to the one as it was written.

use std::collections::HashMap;

use super::layout::{Frame, Place, Style};
use super::pairing::Pairing;
use crate::disk::syntax::{Bracket, Group, Item, Key, Node, Quoted};

pub struct Merger<'t> {
    text: &'t str,
    style: Style<'t>,
    holds_assets: bool,
    /// A changed value that stands in this many brackets is written anew.
    max_depth: usize,
}

/// One item of a changed group.
#[derive(Clone, Copy)]
enum Entry<'a> {
    /// A default that the file spells out.
    Untouched(usize),
    Kept {
        index: usize,
        old: Option<&'a Item<'a>>,
        new: &'a Item<'a>,
    },
    Added(&'a Item<'a>),
}

impl Entry<'_> {
    /// Among the written items.
    fn index(&self) -> Option<usize> {
        match *self {
            Self::Untouched(index) | Self::Kept { index, .. } => Some(index),
            Self::Added(_) => None,
        }
    }
}

impl<'t> Merger<'t> {
    pub fn new(text: &'t str, root: &Node<'t>, holds_assets: bool, max_depth: usize) -> Self {
        Self { text, style: Style::of(root), holds_assets, max_depth }
    }

    pub fn file(&self, written: &Node, old: &Node, new: &Node) -> String {
        let value = self.value(written, Some(old), new, &self.style.top(), 0);
        [&self.text[..written.outer.start], &value, &self.text[written.outer.end..]].concat()
    }

    /// `old` is `None` for a default, which the standard layout leaves out.
    fn value(&self, written: &Node, old: Option<&Node>, new: &Node, place: &Place, depth: usize) -> String {
        let is_zero = |node: &Node| ron::from_str(node.text()) == Ok(0.0);
        if old.map_or_else(|| is_zero(written) && is_zero(new), |old| old.text() == new.text()) {
            return written.text().to_owned();
        } else if new.text() == "None" || depth == self.max_depth {
            return self.style.replace(written.text(), new.text(), place);
        }
        let inner = self.group(written, old, new, place, depth).or_else(|| self.quoted(written, old?, new));
        let inner = inner.unwrap_or_else(|| self.style.replace(&self.text[written.span.clone()], new.text(), place));
        [&self.text[written.outer.start..written.span.start], &inner, &self.text[written.span.end..written.outer.end]]
            .concat()
    }

    /// A text that is raw, runs over lines or has escapes of its own stays so. `None` for any other value.
    fn quoted(&self, written: &Node, old: &Node, new: &Node) -> Option<String> {
        if written.text() == old.text() {
            return None;
        }
        written.quoted()?.saying(&new.quoted()?.value, self.style.line_end)
    }

    /// `None` unless all three are brackets of one sort.
    fn group(&self, node: &Node, old: Option<&Node>, new_node: &Node, place: &Place, depth: usize) -> Option<String> {
        let (written, new) = (node.group.as_ref()?, new_node.group.as_ref()?);
        let old = if let Some(old) = old { Some(old.group.as_ref()?) } else { None };
        if !written.is_shaped_like(new) || old.is_some_and(|old| !old.is_shaped_like(written)) {
            return None;
        }
        let old_items = old.map_or(&[][..], |old| &old.items);
        let is_other_variant = old.map_or(!new.name.is_empty() && written.name != new.name, |old| old.name != new.name);
        let entries = match new.bracket {
            Bracket::Round if written.has_keys() || new.has_keys() => fields(written, old_items, new, is_other_variant),
            Bracket::Round => elements(written, old_items, new)?,
            Bracket::List => list(written, old_items, new)?,
            Bracket::Map => map(written, old_items, new, self.holds_assets && depth == 1),
        };

        // An empty file, list or map shows no habit, but a struct on one line stays on it.
        let inside = if written.inside.is_empty() && (depth == 0 || written.bracket != Bracket::Round) {
            let fresh = self.style.restyle(&new_node.text()[new.name.len()..], place);
            fresh[1..fresh.len() - 1].to_owned()
        } else {
            let order: Vec<_> = entries.iter().map(Entry::index).collect();
            let mut frame = Frame::new(self.text, written, &self.style, place);
            frame.keep_comments(written, &order);
            frame.fill(&order, |at, place| self.entry(written, entries[at], place, depth + 1))
        };
        let name = if is_other_variant { new.name } else { written.name };
        let opening = &self.text[node.span.start + written.name.len()..written.inside.start];
        Some([name, opening, &inside, &self.text[written.inside.end..node.span.end]].concat())
    }

    /// A map's key under its new name. `beside` is a value in the same text as `new`.
    fn key(&self, written: &Key, new: &Key, beside: &Node) -> String {
        let respelt = Quoted::parse(&self.text[written.span.clone()]);
        let respelt = respelt.and_then(|written| written.saying(&new.name, self.style.line_end));
        respelt.unwrap_or_else(|| beside.source[new.span.clone()].to_owned())
    }

    fn entry(&self, group: &Group, entry: Entry, place: &Place, depth: usize) -> String {
        match entry {
            Entry::Untouched(index) => group.items[index].text().to_owned(),
            Entry::Added(new) => self.style.restyle(new.text(), place),
            Entry::Kept { index, old, new } => {
                let written = &group.items[index];
                let (key, rest) = match (&written.key, &new.key) {
                    (Some(was), Some(is)) if was.name != is.name => (self.key(was, is, &new.value), was.span.end),
                    _ => (String::new(), written.start()),
                };
                let value = self.value(&written.value, old.map(|old| &old.value), &new.value, place, depth);
                [&key, &self.text[rest..written.value.outer.start], &value].concat()
            }
        }
    }
}

fn indices<'a>(items: &'a [Item]) -> HashMap<&'a str, usize> {
    items.iter().enumerate().map(|(index, item)| (item.name(), index)).collect()
}

fn fields<'a>(written: &Group, old: &'a [Item<'a>], new: &'a Group<'a>, is_other_variant: bool) -> Vec<Entry<'a>> {
    let named = |items: &'a [Item<'a>], name: &str| items.iter().find(|item| item.name() == name);
    // Another variant has other defaults, and under a parent a written default is an override.
    let keeps_defaults = !is_other_variant && (named(old, "parent").is_some() || named(&new.items, "parent").is_none());
    let places = indices(&written.items);
    let mut entries = Vec::new();
    for item in &new.items {
        let old = named(old, item.name());
        match places.get(item.name()) {
            Some(&index) => entries.push(Entry::Kept { index, old, new: item }),
            // A bundle's name and rules are printed even at their defaults.
            None if !is_other_variant && old.is_some_and(|old| old.text() == item.text()) => {}
            None => entries.push(Entry::Added(item)),
        }
    }
    let is_default = |name| keeps_defaults && named(old, name).is_none() && named(&new.items, name).is_none();
    let defaults = written.items.iter().enumerate().filter(|(_, item)| is_default(item.name()));
    entries.extend(defaults.map(|(index, _)| Entry::Untouched(index)));
    in_written_order(entries)
}

fn elements<'a>(written: &Group, old: &'a [Item<'a>], new: &'a Group<'a>) -> Option<Vec<Entry<'a>>> {
    let entries = new.items.iter().enumerate().map(|(index, new)| Entry::Kept { index, old: old.get(index), new });
    (written.items.len() == new.items.len()).then(|| entries.collect())
}

fn list<'a>(written: &Group, old: &'a [Item<'a>], new: &'a Group<'a>) -> Option<Vec<Entry<'a>>> {
    let pairing = Pairing::new(old, &new.items).by(Item::text).by_likeness().by_place();
    (written.items.len() == old.len()).then(|| paired(&pairing, old, new, Some))
}

fn map<'a>(written: &Group, old: &'a [Item<'a>], new: &'a Group<'a>, holds_assets: bool) -> Vec<Entry<'a>> {
    let places = indices(&written.items);
    let place = |from: usize| places.get(old[from].name()).copied();
    let pairing = Pairing::new(old, &new.items).by(Item::name);
    if holds_assets {
        // A renamed asset is sorted in anew, so its neighbours say little about what it was.
        in_written_order(paired(&pairing.by(|item| item.value.text()).by_likeness().by_place(), old, new, place))
    } else {
        paired(&pairing.by_likeness().by_place(), old, new, place)
    }
}

/// `place` says where an old item is among the written ones.
fn paired<'a>(
    pairing: &Pairing,
    old: &'a [Item<'a>],
    new: &'a Group<'a>,
    place: impl Fn(usize) -> Option<usize>,
) -> Vec<Entry<'a>> {
    let entries = new.items.iter().zip(&pairing.origins).map(|(new, origin)| {
        let kept = origin.and_then(|from| Some(Entry::Kept { index: place(from)?, old: old.get(from), new }));
        kept.unwrap_or(Entry::Added(new))
    });
    entries.collect()
}

/// What is added stays behind the entry that it follows.
fn in_written_order(entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    let mut anchor = None;
    let mut anchored = Vec::new();
    for entry in entries {
        anchor = entry.index().or(anchor);
        anchored.push((anchor, entry));
    }
    anchored.sort_by_key(|(anchor, _)| *anchor);
    anchored.into_iter().map(|(_, entry)| entry).collect()
}
