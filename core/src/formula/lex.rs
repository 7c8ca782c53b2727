//! Splits a formula or a tag query into tokens.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::Operator;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    /// Bytes of the text.
    pub span: Range<usize>,
}

impl SyntaxError {
    pub(crate) fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Number(f64),
    /// Dotted segments, with any quotes taken off.
    Word(String),
    Operator(Operator),
    Not,
    Percent,
    Open,
    Close,
    Comma,
    UnclosedQuote,
    Unknown(char),
}

pub fn is_name_character(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '.' || is_combining_mark(letter)
}

/// `name` as a formula has to spell it.
pub fn quoted(name: &str) -> String {
    let is_plain = !name.is_empty() && name.chars().all(is_name_character) && leading_number(name).is_none();
    if is_plain { name.to_owned() } else { format!("'{}'", name.replace('\'', "''")) }
}

/// Never fails, so that unfinished text can be coloured and completed.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let rest = text[position..].trim_start();
        let start = text.len() - rest.len();
        let (kind, length) = next_token(rest)?;
        position = start + length;
        Some(Token { kind, span: start..position })
    })
}

fn next_token(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    if let Some((value, length)) = leading_number(text) {
        return Some((TokenKind::Number(value), length));
    }
    if first == '\'' || is_name_character(first) {
        return Some(word(text));
    }
    if let Some(operator) = Operator::LONGEST_FIRST.iter().find(|operator| text.starts_with(operator.symbol())) {
        return Some((TokenKind::Operator(*operator), operator.symbol().len()));
    }
    let kind = match first {
        '!' => TokenKind::Not,
        '%' => TokenKind::Percent,
        '(' => TokenKind::Open,
        ')' => TokenKind::Close,
        ',' => TokenKind::Comma,
        other => TokenKind::Unknown(other),
    };
    Some((kind, first.len_utf8()))
}

/// A name may start with a digit, so only a whole run of name characters counts as a number.
fn leading_number(text: &str) -> Option<(f64, usize)> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let run_from =
        |start: usize| text[start..].find(|letter| !is_name_character(letter)).map_or(text.len(), |end| start + end);
    let mut length = run_from(0);
    if text[..length].ends_with(['e', 'E']) && text[length..].starts_with(['+', '-']) {
        length = run_from(length + 1);
    }
    text[..length].parse().ok().map(|value| (value, length))
}

fn word(text: &str) -> (TokenKind, usize) {
    let mut word = String::new();
    let mut letters = text.char_indices().peekable();
    let mut is_quoted = false;
    while let Some((position, letter)) = letters.next() {
        if letter == '\'' {
            if is_quoted && letters.next_if(|(_, next)| *next == '\'').is_some() {
                word.push(letter);
            } else {
                is_quoted = !is_quoted;
            }
        } else if is_quoted || is_name_character(letter) {
            word.push(letter);
        } else {
            return (TokenKind::Word(word), position);
        }
    }
    (if is_quoted { TokenKind::UnclosedQuote } else { TokenKind::Word(word) }, text.len())
}
