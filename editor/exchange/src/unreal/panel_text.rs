//! Values as Unreal's details panel copies them, and as its ini files hold them: `(Key=Value,…)` and `(a,b)`.

use std::fmt;

use gasworks_core::authoring::MAX_CHAIN;

use super::tree::{CLEARED, Value};

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("at character {place}, {flaw}")]
pub struct BadText {
    place: usize,
    flaw: &'static str,
}

pub fn parse(text: &str) -> Result<Value, BadText> {
    let mut parser = Parser { rest: text };
    let value = parser.value(0).and_then(|value| match parser.rest.trim_start() {
        rest if rest.is_empty() || rest.starts_with(';') => Ok(value),
        _ => Err("there is more after the last bracket"),
    });
    value.map_err(|flaw| BadText { place: text[..text.len() - parser.rest.len()].chars().count() + 1, flaw })
}

struct Parser<'t> {
    rest: &'t str,
}

impl<'t> Parser<'t> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self, ends: &[char]) -> &'t str {
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        word.trim()
    }

    fn value(&mut self, depth: usize) -> Result<Value, &'static str> {
        if depth > MAX_CHAIN {
            Err("brackets are nested more than 64 deep")
        } else if self.eat('(') {
            self.group(depth)
        } else if self.eat('"') {
            self.quoted()
        } else {
            Ok(Some(self.word(&[',', ')'])).filter(|word| !word.is_empty()).map_or(CLEARED.clone(), Value::written))
        }
    }

    fn key(&mut self) -> Option<&'t str> {
        let mut ahead = Parser { rest: self.rest };
        let key = ahead.word(&['=', ',', '(', ')', '"']);
        ahead.eat('=').then(|| (self.rest = ahead.rest, key).1)
    }

    fn group(&mut self, depth: usize) -> Result<Value, &'static str> {
        let (mut fields, mut items) = (Vec::new(), Vec::new());
        while !self.eat(')') {
            match self.key() {
                Some(key) => fields.push((key.into(), self.value(depth + 1)?)),
                None => items.push(self.value(depth + 1)?),
            }
            if !self.eat(',') && !self.rest.starts_with(')') {
                return Err(if self.rest.is_empty() { "a bracket is never closed" } else { "a comma is missing" });
            }
        }
        match (fields.is_empty(), items.is_empty()) {
            (true, _) => Ok(Value::List(items)),
            (_, true) => Ok(Value::Struct { fields, is_whole: false }),
            _ => Err("some values have names and others have none"),
        }
    }

    fn quoted(&mut self) -> Result<Value, &'static str> {
        let (mut text, mut letters) = (String::new(), self.rest.chars());
        loop {
            let mut next = || letters.next().ok_or("a quote is never closed");
            match next()? {
                '"' => break,
                '\\' => match next()? {
                    'n' => text.push('\n'),
                    'r' => text.push('\r'),
                    't' => text.push('\t'),
                    letter @ ('\\' | '"' | '\'') => text.push(letter),
                    letter => text.extend(['\\', letter]),
                },
                letter => text.push(letter),
            }
        }
        self.rest = letters.as_str();
        Ok(Value::written(text))
    }
}

pub fn quoted(text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("'", "\\'"), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
    format!("\"{}\"", escapes.iter().fold(text.to_owned(), |text, (plain, escaped)| text.replace(plain, escaped)))
}

/// Fields whose values Unreal reads only in quotes.
const STRINGS: [&str; 3] = ["AttributeName", "TagName", "RowName"];

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<String> = match self {
            Self::Text(text) if text.contains([',', '(', ')', '"', '=', ' ']) => return f.write_str(&quoted(text)),
            Self::Text(text) => return f.write_str(text),
            Self::List(items) if !items.is_empty() => items.iter().map(Self::to_string).collect(),
            Self::Struct { fields, .. } => {
                let field = |(key, value): &(std::sync::Arc<str>, Value)| match STRINGS.contains(&&**key) {
                    true => format!("{key}={}", quoted(value.text())),
                    false => format!("{key}={value}"),
                };
                fields.iter().map(field).collect()
            }
            _ => return Ok(()),
        };
        write!(f, "({})", parts.join(","))
    }
}
