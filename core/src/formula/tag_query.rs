//! A requirement's `query`: tags joined by `&&`, `||`, `!` and brackets.

use std::ops::Range;

use super::parse::Cursor;
use super::{Operator, SyntaxError, TokenKind};
use crate::asset::Tag;

/// The query as it was written, whether or not it parses.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct TagQuery(pub String);

#[derive(Clone, Debug, PartialEq)]
pub enum TagTest {
    Has { tag: Tag, exact: bool, span: Range<usize> },
    Not(Box<TagTest>),
    All(Vec<TagTest>),
    Any(Vec<TagTest>),
}

impl TagQuery {
    /// A blank query asks for nothing, as an unset one does.
    pub fn is_blank(&self) -> bool {
        self.0.trim().is_empty()
    }

    pub fn parse(&self) -> Result<TagTest, SyntaxError> {
        let mut cursor = Cursor::new(&self.0)?;
        let test = any(&mut cursor)?;
        cursor.finish()?;
        Ok(test)
    }
}

impl TagTest {
    pub fn each_tag(&self, found: &mut dyn FnMut(&Tag, Range<usize>)) {
        match self {
            Self::Has { tag, exact: _, span } => found(tag, span.clone()),
            Self::Not(inner) => inner.each_tag(found),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.each_tag(found)),
        }
    }
}

type Parsed = Result<TagTest, SyntaxError>;

fn joined(
    cursor: &mut Cursor,
    operator: Operator,
    part: fn(&mut Cursor) -> Parsed,
    join: fn(Vec<TagTest>) -> TagTest,
) -> Parsed {
    let mut parts = vec![part(cursor)?];
    while cursor.eat(&TokenKind::Operator(operator)) {
        parts.push(part(cursor)?);
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
}

fn any(cursor: &mut Cursor) -> Parsed {
    joined(cursor, Operator::Or, |cursor| joined(cursor, Operator::And, single, TagTest::All), TagTest::Any)
}

fn single(cursor: &mut Cursor) -> Parsed {
    if cursor.eat(&TokenKind::Not) {
        return Ok(TagTest::Not(cursor.nested(single)?.into()));
    }
    if cursor.eat(&TokenKind::Open) {
        let inner = cursor.nested(any)?;
        cursor.close()?;
        return Ok(inner);
    }
    let (first, span) = tag(cursor)?;
    if first.key() == "exact" && cursor.eat(&TokenKind::Open) {
        let (tag, span) = tag(cursor)?;
        cursor.close()?;
        return Ok(TagTest::Has { tag, exact: true, span });
    }
    Ok(TagTest::Has { tag: first, exact: false, span })
}

/// A query has no minus, so a hyphen inside a tag needs no quotes.
fn tag(cursor: &mut Cursor) -> Result<(Tag, Range<usize>), SyntaxError> {
    let mut span = cursor.span().start..cursor.span().start;
    let mut text = String::new();
    while cursor.span().start == span.end {
        match cursor.peek() {
            Some(TokenKind::Word(word)) => text.push_str(word),
            Some(TokenKind::Number(_) | TokenKind::Operator(Operator::Subtract)) => {
                text.push_str(&cursor.text[cursor.span()])
            }
            _ => break,
        }
        span.end = cursor.span().end;
        cursor.advance();
    }
    if span.is_empty() { Err(cursor.unexpected("a tag")) } else { Ok((text.as_str().into(), span)) }
}
