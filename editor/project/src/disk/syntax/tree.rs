//! RON as brackets and the items in them, each with its place in the text.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;

use super::Quoted;
use super::tokens::{Kind, Token, tokens};

/// Deeper than any file that loads.
const MAX_DEPTH: usize = 128;
/// Up to this many items, reading them all is quicker than building an index.
const SHORT: usize = 32;

pub struct Node<'t> {
    /// The whole file.
    pub source: &'t str,
    /// With any `Some(…)` around it.
    pub outer: Range<usize>,
    pub span: Range<usize>,
    pub group: Option<Group<'t>>,
}

pub struct Group<'t> {
    /// Of the struct or variant, or empty.
    pub name: &'t str,
    pub bracket: Bracket,
    /// Between the brackets.
    pub inside: Range<usize>,
    pub items: Vec<Item<'t>>,
    /// Of the first item with each key.
    positions: OnceCell<HashMap<String, usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bracket {
    Round,
    List,
    Map,
}

pub struct Item<'t> {
    pub key: Option<Key>,
    pub value: Node<'t>,
    pub comma: Option<usize>,
}

pub struct Key {
    /// Without quotes, escapes or `r#`.
    pub name: String,
    pub span: Range<usize>,
}

struct Parser<'t, Tokens: Iterator<Item = Token>> {
    source: &'t str,
    /// Without spaces and comments.
    tokens: Peekable<Tokens>,
}

impl<'t, Tokens: Iterator<Item = Token>> Parser<'t, Tokens> {
    /// Where the next token stands, if it is this one.
    fn take(&mut self, punctuation: char) -> Option<usize> {
        self.tokens.next_if(|token| token.kind == Kind::Punctuation(punctuation)).map(|token| token.span.start)
    }

    /// Such as `#![enable(implicit_some)]`.
    fn skip_attributes(&mut self) {
        while self.tokens.peek().is_some_and(|token| self.source[token.span.clone()].starts_with('#')) {
            self.tokens.find(|token| token.kind == Kind::Punctuation(']'));
        }
    }

    fn value(&mut self, depth: usize) -> Option<Node<'t>> {
        if depth > MAX_DEPTH {
            return None;
        }
        let (source, Token { kind, span: first }) = (self.source, self.tokens.next()?);
        let (name, bracket, opening, closer) = match kind {
            Kind::Punctuation('(') => ("", Bracket::Round, first.start, ')'),
            Kind::Punctuation('[') => ("", Bracket::List, first.start, ']'),
            Kind::Punctuation('{') => ("", Bracket::Map, first.start, '}'),
            Kind::Atom => match self.take('(') {
                Some(opening) => (&source[first.clone()], Bracket::Round, opening, ')'),
                None => return Some(Node { source, outer: first.clone(), span: first, group: None }),
            },
            _ => return None,
        };
        let mut items = Vec::new();
        let closing = loop {
            match self.take(closer) {
                Some(closing) => break closing,
                None => items.push(self.item(depth + 1)?),
            }
        };
        let span = first.start..closing + 1;
        // Under `unwrap_variant_newtypes`, the brackets of a `Some` are also those of the struct in it.
        if name == "Some" && matches!(items[..], [Item { key: None, .. }]) {
            return Some(Node { outer: span, ..items.pop()?.value });
        }
        let group = Group { name, bracket, inside: opening + 1..closing, items, positions: OnceCell::new() };
        Some(Node { source, outer: span.clone(), span, group: Some(group) })
    }

    fn item(&mut self, depth: usize) -> Option<Item<'t>> {
        let (mut key, mut value) = (None, self.value(depth)?);
        if self.take(':').is_some() {
            let written = value.text();
            let name = value.quoted().map_or_else(|| written.trim_start_matches("r#").to_owned(), |text| text.value);
            key = Some(Key { name, span: value.outer });
            value = self.value(depth)?;
        }
        Some(Item { key, value, comma: self.take(',') })
    }
}

impl<'t> Node<'t> {
    /// `None` only for a text that does not load.
    pub fn parse(source: &'t str) -> Option<Self> {
        let tokens = tokens(source).filter(|token| !matches!(token.kind, Kind::Space | Kind::Comment));
        let mut parser = Parser { source, tokens: tokens.peekable() };
        parser.skip_attributes();
        parser.value(0)
    }

    /// If it is a text in quotes.
    pub fn quoted(&self) -> Option<Quoted<'t>> {
        Quoted::parse(&self.source[self.span.clone()])
    }

    pub fn text(&self) -> &'t str {
        &self.source[self.outer.clone()]
    }

    /// How many brackets deep it goes.
    pub fn depth(&self) -> usize {
        self.group.as_ref().map_or(0, |group| 1 + group.items.iter().map(|item| item.value.depth()).max().unwrap_or(0))
    }
}

impl<'t> Group<'t> {
    pub fn has_keys(&self) -> bool {
        self.items.first().is_some_and(|item| item.key.is_some())
    }

    /// The field or map entry with this key.
    pub fn find(&self, key: &str) -> Option<&Item<'t>> {
        if self.items.len() <= SHORT {
            return self.items.iter().find(|item| item.name() == key);
        }
        let index = || self.items.iter().enumerate().rev().map(|(at, item)| (item.name().to_owned(), at)).collect();
        self.positions.get_or_init(index).get(key).map(|&at| &self.items[at])
    }

    /// Whether the items of one could stand in the other.
    pub fn is_shaped_like(&self, other: &Group) -> bool {
        self.bracket == other.bracket
            && (self.items.is_empty() || other.items.is_empty() || self.has_keys() == other.has_keys())
    }
}

impl<'t> Item<'t> {
    /// Empty if it has no key.
    pub fn name(&self) -> &str {
        self.key.as_ref().map_or("", |key| &key.name)
    }

    pub fn start(&self) -> usize {
        self.key.as_ref().map_or(self.value.outer.start, |key| key.span.start)
    }

    /// Its key and value.
    pub fn text(&self) -> &'t str {
        &self.value.source[self.start()..self.value.outer.end]
    }
}
