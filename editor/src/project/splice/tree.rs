//! RON as brackets and the items in them, each with its place in the text.

use std::ops::Range;

use ron2::ast::{Expr, StructBody, StructField, TupleElement};
use ron2::error::Span;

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

fn bytes(span: &Span) -> Range<usize> {
    span.start_offset..span.end_offset
}

impl<'t> Node<'t> {
    pub fn parse(source: &'t str) -> Option<Self> {
        // Spaces as long as a byte-order mark, which `ron2` refuses, leave every offset as it is.
        let unmarked = source.strip_prefix('\u{feff}').map(|rest| format!("   {rest}"));
        let document = ron2::ast::parse_document(unmarked.as_deref().unwrap_or(source)).ok()?;
        document.value.as_ref().map(|root| Self::new(source, root))
    }

    fn new(source: &'t str, expression: &Expr) -> Self {
        let span = bytes(expression.span());
        let item = |key: Option<Key>, value: &Expr, comma: &Option<Span>| Item {
            key,
            value: Self::new(source, value),
            comma: comma.as_ref().map(|comma| comma.start_offset),
        };
        let key = |name: &str, span: &Span| Some(Key { name: name.to_owned(), span: bytes(span) });
        let field = |field: &StructField| {
            item(key(field.name.name.trim_start_matches("r#"), &field.name.span), &field.value, &field.comma)
        };
        let element = |element: &TupleElement| item(None, &element.expr, &element.comma);
        let group = |name: &'t str, bracket, opening: usize, items| {
            Some(Group { name, bracket, inside: opening + 1..span.end - 1, items })
        };
        let bare = |bracket, items| group("", bracket, span.start, items);
        let group = match expression {
            Expr::Option(option) => match &option.value {
                Some(some) => return Self { outer: span.clone(), ..Self::new(source, &some.expr) },
                None => None,
            },
            Expr::Unit(_) => bare(Bracket::Round, Vec::new()),
            Expr::Tuple(tuple) => bare(Bracket::Round, tuple.elements.iter().map(element).collect()),
            Expr::AnonStruct(record) => bare(Bracket::Round, record.fields.iter().map(field).collect()),
            Expr::Seq(list) => {
                bare(Bracket::List, list.items.iter().map(|each| item(None, &each.expr, &each.comma)).collect())
            }
            Expr::Map(map) => {
                let entries = map.entries.iter().map(|entry| {
                    let name = if let Expr::String(text) = &entry.key { &text.value[..] } else { "" };
                    item(key(name, entry.key.span()), &entry.value, &entry.comma)
                });
                bare(Bracket::Map, entries.collect())
            }
            Expr::Struct(named) => named.body.as_ref().and_then(|body| {
                let (opening, items) = match body {
                    StructBody::Fields(body) => (&body.open_brace, body.fields.iter().map(field).collect()),
                    StructBody::Tuple(body) => (&body.open_paren, body.elements.iter().map(element).collect()),
                };
                group(&source[bytes(&named.name.span)], Bracket::Round, opening.start_offset, items)
            }),
            _ => None,
        };
        Self { source, outer: span.clone(), span, group }
    }

    pub fn text(&self) -> &'t str {
        &self.source[self.outer.clone()]
    }

    /// How many brackets deep it goes.
    pub fn depth(&self) -> usize {
        self.group.as_ref().map_or(0, |group| 1 + group.items.iter().map(|item| item.value.depth()).max().unwrap_or(0))
    }
}

impl Group<'_> {
    pub fn has_keys(&self) -> bool {
        self.items.first().is_some_and(|item| item.key.is_some())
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
