//! The spaces, commas and comments between items: whose they are, and what new items get.

use std::borrow::Cow;

use super::pairing::staying;
use crate::disk::syntax::{Bracket, Group, Node, comments, is_space, line_ends};

const STANDARD_INDENT: &str = "    ";

/// A file's habits.
pub struct Style<'t> {
    pub line_end: &'static str,
    indent: &'t str,
    has_trailing_commas: bool,
}

/// Where a value stands.
pub struct Place {
    /// A line end and the indentation of the value's line.
    new_line: String,
    /// It does not start its line, so what is new in it takes no further lines.
    is_inline: bool,
}

impl<'t> Style<'t> {
    pub fn of(root: &Node<'t>) -> Self {
        let items = root.group.as_ref().map_or(&[][..], |group| &group.items);
        let indent = items.iter().find_map(|item| {
            let before = &root.source[..item.start()];
            let line = before.trim_end_matches([' ', '\t']);
            line.ends_with('\n').then(|| &before[line.len()..])
        });
        Self {
            line_end: if root.source.contains("\r\n") { "\r\n" } else { "\n" },
            indent: indent.unwrap_or(STANDARD_INDENT),
            has_trailing_commas: items.last().is_none_or(|item| item.comma.is_some()),
        }
    }

    pub fn top(&self) -> Place {
        Place { new_line: self.line_end.to_owned(), is_inline: false }
    }

    /// A value in the standard layout, after any comments in the written one that it replaces.
    pub fn replace(&self, written: &str, standard: &str, place: &Place) -> String {
        let mut text = String::new();
        for comment in comments(written) {
            text += comment;
            if comment.starts_with("//") {
                text.extend([&place.new_line, self.indent]);
            } else {
                text.push(' ');
            }
        }
        text + &self.restyle(standard, place)
    }

    /// Fits a value in the standard layout, whose strings hold no line ends, to a place in this file.
    pub fn restyle(&self, standard: &str, place: &Place) -> String {
        let level = |line: &str| (line.len() - line.trim_start().len()) / STANDARD_INDENT.len();
        let outermost = standard.lines().next_back().map_or(0, level);
        let mut lines = standard.lines();
        let mut text = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            let closes = line.trim_start().starts_with([')', ']', '}']);
            if closes && (place.is_inline || !self.has_trailing_commas) && text.ends_with(',') {
                text.pop();
            }
            if !place.is_inline {
                text += &place.new_line;
                text += &self.indent.repeat(level(line).saturating_sub(outermost));
            } else if text.ends_with(',') {
                text.push(' ');
            }
            text += line.trim_start();
        }
        text
    }
}

/// What stands around one written item, in order.
#[derive(Default)]
struct Slot<'t> {
    /// Lines that a blank line sets off from the item, such as a heading. They stay if it goes.
    apart: Cow<'t, str>,
    /// A line end and indentation, or the space after a comma.
    space: &'t str,
    /// The comments just before it.
    above: Cow<'t, str>,
    before_comma: &'t str,
    /// The rest of its line.
    beside: &'t str,
    /// Of an item that goes, the comments that stay.
    orphans: Vec<&'t str>,
}

impl Slot<'_> {
    fn is_inline(&self) -> bool {
        !starts_line(self.space)
    }
}

/// The inside of a pair of brackets, without the items.
pub struct Frame<'t> {
    /// The rest of the opening bracket's line.
    opening: &'t str,
    slots: Vec<Slot<'t>>,
    closing: Cow<'t, str>,
    has_trailing_comma: bool,
    /// Of the line that opens it.
    outer_line: &'t str,
    /// For an item that starts a line.
    inner_line: String,
    line_end: &'static str,
    /// The whole file.
    text: &'t str,
}

impl<'t> Frame<'t> {
    pub fn new(text: &'t str, group: &Group, style: &Style, place: &'t Place) -> Self {
        let (mut opening, mut slots, mut from) = ("", Vec::<Slot>::new(), group.inside.start);
        for item in &group.items {
            let (beside, rest) = split_line(&text[from..item.start()]);
            *slots.last_mut().map_or(&mut opening, |slot| &mut slot.beside) = beside;
            let (apart, rest) = rest.split_at(last_blank_line(rest));
            let (space, above) = rest.split_at(rest.len() - rest.trim_start_matches(is_space).len());
            let end = item.value.outer.end;
            let before_comma = &text[end..item.comma.unwrap_or(end)];
            slots.push(Slot { apart: apart.into(), space, above: above.into(), before_comma, ..Slot::default() });
            from = item.comma.map_or(end, |comma| comma + 1);
        }
        let (beside, mut closing) = split_line(&text[from..group.inside.end]);
        *slots.last_mut().map_or(&mut opening, |slot| &mut slot.beside) = beside;
        let has_trailing_comma = match group.items.last() {
            Some(last) => last.comma.is_some(),
            None => style.has_trailing_commas && starts_line(closing),
        };
        if let Some(last) = slots.last_mut().filter(|_| !has_trailing_comma && !starts_line(closing)) {
            (last.before_comma, closing) = closing.split_at(closing.trim_end_matches(is_space).len());
        }
        let written_line = slots.iter().map(|slot| slot.space).find(|space| starts_line(space));
        let inner_line = written_line.map_or_else(|| [&place.new_line, style.indent].concat(), str::to_owned);
        let (closing, outer_line, line_end) = (closing.into(), &place.new_line, style.line_end);
        Self { opening, slots, closing, has_trailing_comma, outer_line, inner_line, line_end, text }
    }

    /// Notes the comments that outlast the items which are not in `order`. A field is only left out for
    /// being at its default, so all of its comments do. A removed item leaves those of a line that it shares.
    pub fn keep_comments(&mut self, group: &Group, order: &[Option<usize>]) {
        let mut is_gone = vec![true; self.slots.len()];
        for index in order.iter().flatten() {
            is_gone[*index] = false;
        }
        let is_field = group.bracket == Bracket::Round;
        for (index, item) in group.items.iter().enumerate().filter(|(index, _)| is_gone[*index]) {
            let follows_on_line = |index: usize| index > 0 && self.slots.get(index).is_some_and(Slot::is_inline);
            let (slot, mut orphans) = (&self.slots[index], Vec::new());
            if is_field || (slot.above.contains('\n') && follows_on_line(index + 1)) {
                orphans.extend(comments(&self.text[item.start() - slot.above.len()..item.start()]));
            }
            if is_field {
                orphans.extend(comments(&self.text[item.start()..item.value.outer.end]));
                orphans.extend(comments(slot.before_comma));
            }
            if is_field || follows_on_line(index) {
                orphans.extend(comments(slot.beside));
            }
            self.slots[index].orphans = orphans;
        }
    }

    /// Leaves each orphan where its item stood: within the line, or else apart from the next item.
    fn place_orphans(&mut self, stays: &[bool], inner_line: &str) {
        let needs_line = |comment: &&str| comment.starts_with("//") || comment.contains('\n');
        let mut leaving = self.slots.iter().filter(|slot| !slot.orphans.is_empty());
        // All or none, which keeps them in order.
        let take_lines = leaving.any(|slot| !slot.is_inline() || slot.orphans.iter().any(needs_line));
        let mut next = None;
        for index in (0..self.slots.len()).rev() {
            let slot = &mut self.slots[index];
            let orphans = std::mem::take(&mut slot.orphans);
            if stays[index] {
                next = Some(index);
            } else if orphans.is_empty() {
                continue;
            } else if take_lines {
                slot.apart.to_mut().extend(orphans.into_iter().flat_map(|comment| [inner_line, comment]));
                slot.apart.to_mut().extend(next.map(|_| self.line_end));
            } else if let Some(next) = next {
                self.slots[next].above.to_mut().insert_str(0, &format!("{} ", orphans.join(" ")));
            } else {
                self.closing.to_mut().insert_str(0, &format!(" {}", orphans.join(" ")));
            }
        }
    }

    /// `order` has each item's written index, or `None` for a new one. `item` writes the nth of them.
    pub fn fill(mut self, order: &[Option<usize>], item: impl Fn(usize, &Place) -> String) -> String {
        let stays = staying(self.slots.len(), order.iter().flatten().copied());
        let inner_line = std::mem::take(&mut self.inner_line);
        let first = match self.slots.first() {
            Some(slot) => slot.space,
            None if starts_line(&self.closing) => &inner_line,
            None => "",
        };
        let later = if starts_line(first) { first } else { self.slots.get(1).map_or(" ", |second| second.space) };
        // When the item that starts a line goes, the next on that line starts it.
        for index in 1..self.slots.len() {
            if !stays[index - 1] && starts_line(self.slots[index - 1].space) && !starts_line(self.slots[index].space) {
                self.slots[index].space = self.slots[index - 1].space;
            }
        }
        self.place_orphans(&stays, &inner_line);

        let (mut text, unwritten) = (self.opening.to_owned(), Slot::default());
        let (mut ends_line, mut passed) = (has_comment(self.opening), 0);
        let (mut usual, mut line) = (later, self.outer_line);
        for (at, index) in order.iter().enumerate() {
            let slot = index.map_or(&unwritten, |index| &self.slots[index]);
            let mut space = if at == 0 { first } else { usual };
            if let Some(index) = index.filter(|index| stays[*index]) {
                let apart = set_apart(&self.slots[passed..=index], at > 0 || index == 0);
                ends_line |= !apart.is_empty();
                text += &apart;
                passed = index + 1;
                if at > 0 && index > 0 {
                    (space, usual) = (slot.space, slot.space);
                }
            }
            let is_as_written = *index == Some(at) && space == slot.space;
            if !starts_line(space) && (ends_line || (slot.above.contains('\n') && !is_as_written)) {
                space = &inner_line;
            }
            if starts_line(space) {
                line = space;
            }
            let place = Place { new_line: line.to_owned(), is_inline: !starts_line(space) };
            let comma = if at + 1 < order.len() || self.has_trailing_comma { "," } else { "" };
            text.extend([space, &slot.above, &item(at, &place), slot.before_comma, comma, slot.beside]);
            ends_line = has_comment(slot.beside);
        }
        let apart = set_apart(&self.slots[passed..], false);
        text += &apart;
        if (ends_line || !apart.is_empty() && !apart.ends_with('\n')) && !starts_line(&self.closing) {
            text += self.outer_line;
        }
        text += &self.closing;
        if text.chars().all(is_space) { String::new() } else { text }
    }
}

/// What stood apart above these items, of which at most the last is still there.
fn set_apart(slots: &[Slot], keeps_blank_line: bool) -> String {
    let mut all = slots.iter().map(|slot| &*slot.apart);
    let comments: String = all.clone().filter(|apart| has_comment(apart)).collect();
    let blank = all.rfind(|apart| !apart.is_empty()).filter(|_| keeps_blank_line && comments.is_empty());
    blank.map_or(comments, str::to_owned)
}

fn has_comment(gap: &str) -> bool {
    !gap.chars().all(is_space)
}

fn starts_line(gap: &str) -> bool {
    gap.starts_with('\n') || gap.starts_with("\r\n")
}

/// The rest of a line and all from its line end on. A gap within one line is all the latter.
fn split_line(gap: &str) -> (&str, &str) {
    gap.split_at(line_ends(gap).first().copied().unwrap_or(0))
}

/// Where the last blank line ends, or 0.
fn last_blank_line(gap: &str) -> usize {
    line_ends(gap).windows(2).rfind(|ends| !has_comment(&gap[ends[0]..ends[1]])).map_or(0, |ends| ends[1])
}
