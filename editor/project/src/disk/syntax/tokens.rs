//! Cuts RON into spaces, comments, texts in quotes, words and punctuation.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Space,
    Comment,
    /// A name, a number in any spelling, or a text in quotes.
    Atom,
    Punctuation(char),
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// White space to `ron`, which differs from [`char::is_whitespace`], and the byte-order mark.
pub fn is_space(letter: char) -> bool {
    matches!(letter, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}' | '\u{feff}')
}

fn is_punctuation(letter: char) -> bool {
    matches!(letter, '(' | ')' | '[' | ']' | '{' | '}' | ',' | ':')
}

/// A comment or a text that never ends takes all that is left.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        let (kind, length) = first_token(&text[start..])?;
        end += length.unwrap_or(text.len() - start);
        Some(Token { kind, span: start..end })
    })
}

fn first_token(text: &str) -> Option<(Kind, Option<usize>)> {
    let first = text.chars().next()?;
    Some(if is_space(first) {
        (Kind::Space, text.find(|letter| !is_space(letter)))
    } else if is_punctuation(first) {
        (Kind::Punctuation(first), Some(1))
    } else if text.starts_with("//") {
        (Kind::Comment, text.lines().next().map(str::len))
    } else if text.starts_with("/*") {
        (Kind::Comment, block_comment_length(text))
    } else {
        (Kind::Atom, atom_length(text, first))
    })
}

/// Block comments nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

fn atom_length(text: &str, first: char) -> Option<usize> {
    if let Some(hashes) = raw_hashes(text) {
        let (start, closing) = (hashes.len() + 2, format!("\"{hashes}"));
        Some(start + text[start..].find(&closing)? + closing.len())
    } else if first == '"' {
        closing_quote(text, 1, b'"')
    } else if text.starts_with("b'") {
        // A byte, which counts as a number. It is never empty, so `b'''` is one.
        closing_quote(text, if text.starts_with("b'\\") { 2 } else { 3 }, b'\'')
    } else {
        let ends_word = |letter| is_space(letter) || is_punctuation(letter) || matches!(letter, '/' | '"');
        Some(first.len_utf8() + text[first.len_utf8()..].find(ends_word)?)
    }
}

/// Those of a raw text, such as `r#"…"#`, if one starts here.
pub fn raw_hashes(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('r')?;
    let (hashes, rest) = rest.split_at(rest.find(|letter| letter != '#')?);
    rest.starts_with('"').then_some(hashes)
}

/// Just after the first `quote` from `at` on that no backslash escapes.
fn closing_quote(text: &str, mut at: usize, quote: u8) -> Option<usize> {
    loop {
        match *text.as_bytes().get(at)? {
            b'\\' => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|token| token.kind == Kind::Comment).map(|token| &text[token.span])
}

/// Where the line ends start, except for those within comments and quotes.
pub fn line_ends(text: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    for Token { span, .. } in tokens(text).filter(|token| token.kind == Kind::Space) {
        let space = &text[span.clone()];
        for (at, _) in space.match_indices('\n') {
            ends.push(span.start + at - usize::from(space[..at].ends_with('\r')));
        }
    }
    ends
}
