//! The spaces, commas and comments between items: whose they are, and what new items get.

use super::pairing::staying;
use super::tree::{Group, Node};

const STANDARD_INDENT: &str = "    ";

/// A file's habits.
pub struct Style<'t> {
    line_end: &'static str,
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
    apart: &'t str,
    /// A line end and indentation, or the space after a comma.
    space: &'t str,
    /// The comments just before it.
    above: &'t str,
    before_comma: &'t str,
    /// The rest of its line.
    beside: &'t str,
}

/// The inside of a pair of brackets, without the items.
pub struct Frame<'t> {
    /// The rest of the opening bracket's line.
    opening: &'t str,
    slots: Vec<Slot<'t>>,
    closing: &'t str,
    has_trailing_comma: bool,
    /// Of the line that opens it.
    outer_line: &'t str,
    /// For an item that starts a line.
    inner_line: String,
}

impl<'t> Frame<'t> {
    pub fn new(text: &'t str, group: &Group, style: &Style, place: &'t Place) -> Self {
        let (mut opening, mut slots, mut from) = ("", Vec::<Slot>::new(), group.inside.start);
        for item in &group.items {
            let (beside, rest) = split_line(&text[from..item.start()]);
            *slots.last_mut().map_or(&mut opening, |slot| &mut slot.beside) = beside;
            let (apart, rest) = rest.split_at(last_blank_line(rest));
            let (space, above) = rest.split_at(rest.len() - rest.trim_start().len());
            let end = item.value.outer.end;
            slots.push(Slot { apart, space, above, before_comma: &text[end..item.comma.unwrap_or(end)], beside: "" });
            from = item.comma.map_or(end, |comma| comma + 1);
        }
        let (beside, mut closing) = split_line(&text[from..group.inside.end]);
        *slots.last_mut().map_or(&mut opening, |slot| &mut slot.beside) = beside;
        let has_trailing_comma = match group.items.last() {
            Some(last) => last.comma.is_some(),
            None => style.has_trailing_commas && starts_line(closing),
        };
        if let Some(last) = slots.last_mut().filter(|_| !has_trailing_comma && !starts_line(closing)) {
            (last.before_comma, closing) = closing.split_at(closing.trim_end().len());
        }
        let written_line = slots.iter().map(|slot| slot.space).find(|space| starts_line(space));
        let inner_line = written_line.map_or_else(|| [&place.new_line, style.indent].concat(), str::to_owned);
        Self { opening, slots, closing, has_trailing_comma, outer_line: &place.new_line, inner_line }
    }

    /// `order` has each item's written index, or `None` for a new one. `item` writes the nth of them.
    pub fn fill(mut self, order: &[Option<usize>], item: impl Fn(usize, &Place) -> String) -> String {
        let stays = staying(self.slots.len(), order.iter().flatten().copied());
        let inner_line = std::mem::take(&mut self.inner_line);
        let first = match self.slots.first() {
            Some(slot) => slot.space,
            None if starts_line(self.closing) => &inner_line,
            None => "",
        };
        let later = if starts_line(first) { first } else { self.slots.get(1).map_or(" ", |second| second.space) };
        // When the item that starts a line goes, the next on that line starts it.
        for index in 1..self.slots.len() {
            if !stays[index - 1] && starts_line(self.slots[index - 1].space) && !starts_line(self.slots[index].space) {
                self.slots[index].space = self.slots[index - 1].space;
            }
        }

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
            text.extend([space, slot.above, &item(at, &place), slot.before_comma, comma, slot.beside]);
            ends_line = has_comment(slot.beside);
        }
        text += &set_apart(&self.slots[passed..], false);
        if ends_line && !starts_line(self.closing) {
            text += self.outer_line;
        }
        text += self.closing;
        if text.trim().is_empty() { String::new() } else { text }
    }
}

/// What stood apart above these items, of which at most the last is still there.
fn set_apart(slots: &[Slot], keeps_blank_line: bool) -> String {
    let mut all = slots.iter().map(|slot| slot.apart);
    let comments: String = all.clone().filter(|apart| has_comment(apart)).collect();
    let blank = all.rfind(|apart| !apart.is_empty()).filter(|_| keeps_blank_line && comments.is_empty());
    blank.map_or(comments, str::to_owned)
}

fn has_comment(gap: &str) -> bool {
    !gap.trim().is_empty()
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

/// Where the line ends of a gap start, except for those within block comments.
fn line_ends(gap: &str) -> Vec<usize> {
    let (mut ends, mut depth, mut at) = (Vec::new(), 0_usize, 0);
    while at < gap.len() {
        at += match &gap.as_bytes()[at..] {
            [b'/', b'/', rest @ ..] if depth == 0 => 2 + rest.iter().take_while(|byte| **byte != b'\n').count(),
            [b'/', b'*', ..] => {
                depth += 1;
                2
            }
            [b'*', b'/', ..] => {
                depth = depth.saturating_sub(1);
                2
            }
            [b'\n', ..] if depth == 0 => {
                ends.push(at - usize::from(gap[..at].ends_with('\r')));
                1
            }
            _ => 1,
        };
    }
    ends
}
