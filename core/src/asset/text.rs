//! Assets to and from text, with errors that say where and what to do.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use ron::extensions::Extensions;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use super::slips::{Spot, conflict_marker};
use super::{FORMAT, nearest};

pub const MAX_FILE_BYTES: usize = 64 << 20;

/// Why a file does not load.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct ReadError {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    pub message: String,
    pub help: Option<String>,
    /// The file is from a later release, so nothing about it can be trusted.
    pub is_newer: bool,
}

impl ReadError {
    /// An error about the file as a whole.
    pub fn at_start(message: impl Into<String>) -> Self {
        Self { line: 1, column: 1, message: message.into(), help: None, is_newer: false }
    }

    /// The message with its help, on one line.
    pub fn in_full(&self) -> String {
        self.help.as_ref().map_or_else(|| self.message.clone(), |help| format!("{}; {help}", self.message))
    }

    pub fn too_large() -> Self {
        Self::at_start("the file is larger than the limit of 64 MiB")
    }

    fn from_ron(text: &str, error: ron::error::SpannedError) -> Self {
        use ron::Error;
        // No asset is deep, so reading stops at a wrong type long before it gets to the limit.
        let too_deep = options().from_str::<de::IgnoredAny>(text).err();
        let error = too_deep.filter(|deep| deep.code == Error::ExceededRecursionLimit).unwrap_or(error);
        if let Some(slip) = slip(text, &error) {
            return slip;
        }
        let choose = |found: &str, expected: &[&str]| match nearest(found, expected.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("expected one of {}", expected.join(", ")),
        };
        let (start, end) = (error.span.start, error.span.end);
        let line = text.lines().nth(end.line.saturating_sub(1)).unwrap_or_default();
        let (message, help) = match &error.code {
            Error::NoSuchStructField { expected, found, .. } => {
                (format!("unknown field `{found}`"), Some(choose(found, expected)))
            }
            Error::NoSuchEnumVariant { expected, found, .. } => {
                (format!("unknown variant `{found}`"), Some(choose(found, expected)))
            }
            Error::MissingStructField { field, .. } => (format!("the required field `{field}` is missing"), None),
            Error::DuplicateStructField { field, .. } => (format!("the field `{field}` is written twice"), None),
            Error::ExceededRecursionLimit => ("the file is nested deeper than the limit of 64".into(), None),
            Error::SuggestRawIdentifier(found) => {
                (format!("expected the name of a field or variant, found `{found}`"), None)
            }
            Error::ExpectedString => ("expected text in quotes".into(), None),
            Error::InvalidEscape(_) => (
                "a backslash in text starts an escape".into(),
                Some(r"write `\\` for a backslash, or `/` in a path".into()),
            ),
            Error::IntegerOutOfBounds => ("this whole number is out of range".into(), None),
            _ if text.trim().is_empty() => ("the file is empty".into(), None),
            _ if text.contains('\r') && !text.contains('\n') && text.contains("//") => (
                "a comment never ends, as lines end in CR alone".into(),
                Some("save it with LF or CRLF line ends".into()),
            ),
            other => {
                let message = other.to_string();
                let mut letters = message.chars();
                (letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect(), None)
            }
        };
        // A name's span starts at the name; any other starts at the last thing that was right.
        let (line, column) = match error.code {
            Error::NoSuchStructField { .. } | Error::NoSuchEnumVariant { .. } | Error::DuplicateStructField { .. } => {
                (start.line, start.col)
            }
            Error::Message(_) | Error::InvalidValueForType { .. } | Error::IntegerOutOfBounds => {
                (end.line, value_start(line, end.col))
            }
            _ => (end.line, end.col),
        };
        Self { line, column, message, help, is_newer: false }
    }
}

/// The column of the text, number or word that ends at `column`. A value is refused once it is read.
fn value_start(line: &str, column: usize) -> usize {
    let before: Vec<char> = line.chars().take(column.saturating_sub(1)).collect();
    let hashes = before.iter().rev().take_while(|letter| **letter == '#').count();
    match before[..before.len() - hashes].split_last() {
        Some(('"', rest)) => {
            let prefix: Vec<char> = std::iter::once('r').chain(std::iter::repeat_n('#', hashes)).collect();
            let opens = |at: &usize| {
                rest[*at] == '"'
                    && if hashes > 0 { rest[..*at].ends_with(&prefix) } else { !rest[..*at].ends_with(&['\\']) }
            };
            let Some(quote) = (0..rest.len()).rfind(opens) else { return column };
            1 + rest[..quote].strip_suffix(&prefix[..]).map_or(quote, <[char]>::len)
        }
        _ => {
            let is_part = |letter: &&char| letter.is_alphanumeric() || matches!(letter, '_' | '.' | '+' | '-');
            column - before.iter().rev().take_while(is_part).count()
        }
    }
}

/// The habit behind an error, when it is a known one.
fn slip(text: &str, error: &ron::error::SpannedError) -> Option<ReadError> {
    use ron::Error;
    let spot = Spot::new(text, error.span.end.line, error.span.end.col);
    let wrong_case = match &error.code {
        Error::NoSuchStructField { expected, .. } | Error::NoSuchEnumVariant { expected, .. } => {
            return spot.wrong_case(expected);
        }
        Error::ExpectedDifferentStructName { expected, .. } => spot.wrong_case(&[expected, "None", "Some"]),
        Error::ExpectedBoolean => spot.wrong_case(&["true", "false"]),
        Error::InvalidEscape(_) => return None,
        _ => spot.wrong_case(&["None", "Some"]),
    };
    // A third number in a curve's key stands where its shape would.
    let is_in_tuple = matches!(error.code, Error::ExpectedStructLikeEnd | Error::ExpectedNamedStructLike("KeyShape"));
    wrong_case.or_else(|| spot.decimal_comma(is_in_tuple)).or_else(|| spot.stray_character())
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Without what Windows adds, which would otherwise end up in a text of several lines.
fn cleaned(text: &str) -> Result<Cow<'_, str>, ReadError> {
    if text.len() > MAX_FILE_BYTES {
        return Err(ReadError::too_large());
    }
    let text = text.trim_start_matches('\u{feff}');
    conflict_marker(text).map_or(Ok(()), Err)?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() })
}

pub(super) fn read_ron<T: DeserializeOwned>(text: &str) -> Result<T, ReadError> {
    let text = &*cleaned(text)?;
    options().from_str(text).map_err(|error| ReadError::from_ron(text, error))
}

/// Which structs are written with their names.
#[derive(Clone, Copy, PartialEq)]
pub enum StructNames {
    Outermost,
    All,
}

impl StructNames {
    /// A text that starts with `#![enable(explicit_struct_names)]` needs them all.
    pub fn required_by(text: &str) -> Self {
        match ron::Deserializer::from_str(text.trim_start_matches('\u{feff}')) {
            Ok(reader) if reader.extensions().contains(Extensions::EXPLICIT_STRUCT_NAMES) => Self::All,
            _ => Self::Outermost,
        }
    }
}

pub(super) fn write_ron(
    struct_name: &str,
    value: &dyn erased_serde::Serialize,
    spread_levels: usize,
    names: StructNames,
) -> String {
    let names_all = names == StructNames::All;
    let style = ron::ser::PrettyConfig::new().depth_limit(spread_levels).new_line("\n").struct_names(names_all);
    let body = options().to_string_pretty(value, style).expect("RON can hold every asset");
    format!("{}{body}\n", if names_all { "" } else { struct_name })
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Reads a struct only as far as its `format`, so that nothing after that can hide it.
struct Header<'a> {
    name: &'static str,
    format: &'a Cell<Option<u32>>,
}

impl<'de> de::DeserializeSeed<'de> for Header<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_struct(self.name, &["format"], self)
    }
}

impl<'de> de::Visitor<'de> for Header<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        #[derive(Deserialize)]
        #[serde(field_identifier, rename_all = "lowercase")]
        enum Field {
            Format,
            #[serde(other)]
            Other,
        }

        while let Some(field) = fields.next_key()? {
            if let Field::Format = field {
                self.format.set(Some(fields.next_value()?));
                break;
            }
            fields.next_value::<de::IgnoredAny>()?;
        }
        Ok(())
    }
}

fn check_version(format: u32) -> Result<(), ReadError> {
    match format {
        0 => Err(ReadError::at_start("there is no format 0; the first is 1")),
        1..=FORMAT => Ok(()),
        _ => Err(ReadError {
            help: Some("update Gasworks to open it".into()),
            is_newer: true,
            ..ReadError::at_start(format!(
                "this file has format {format}, which is newer than this Gasworks reads ({FORMAT})"
            ))
        }),
    }
}

/// A newer file is refused as newer, whatever else in it is unknown.
pub(super) fn read_versioned<T: DeserializeOwned>(text: &str, struct_name: &'static str) -> Result<T, ReadError> {
    let format = Cell::new(None);
    // Stopping early is an error to `ron`. Real ones come from the full reading.
    _ = options().from_str_seed(&cleaned(text)?, Header { name: struct_name, format: &format });
    format.get().map_or(Ok(()), check_version)?;
    read_ron(text)
}

pub(super) fn read_versioned_json<T: DeserializeOwned>(text: &str) -> Result<T, ReadError> {
    let text = &*cleaned(text)?;
    let located = |error: serde_json::Error| {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(start, _)| start).to_owned();
        // `serde_json` counts columns in bytes.
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let column = line.char_indices().take_while(|(byte, _)| *byte < error.column()).count();
        let plain = ReadError { line: error.line().max(1), column: column.max(1), ..ReadError::at_start(message) };
        let spot = error.is_syntax().then(|| Spot::new(text, plain.line, plain.column));
        spot.and_then(|spot| spot.decimal_comma(false).or_else(|| spot.stray_character())).unwrap_or(plain)
    };
    check_version(serde_json::from_str::<Version>(text).map_err(located)?.format)?;
    serde_json::from_str(text).map_err(located)
}
