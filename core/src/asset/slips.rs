//! Names the habit or accident behind a file that does not load.

use super::ReadError;

/// A place in a text, as [`ReadError`] counts it.
pub(super) struct Spot {
    line: usize,
    letters: Vec<char>,
    /// Into `letters`, and at most their length.
    at: usize,
}

impl Spot {
    pub(super) fn new(text: &str, line: usize, column: usize) -> Self {
        let letters: Vec<char> = text.lines().nth(line.saturating_sub(1)).unwrap_or_default().chars().collect();
        Self { line, at: column.saturating_sub(1).min(letters.len()), letters }
    }

    fn error(&self, at: usize, message: impl Into<String>, help: impl Into<String>) -> ReadError {
        ReadError { line: self.line, column: at + 1, help: Some(help.into()), ..ReadError::at_start(message) }
    }

    /// The start and text of the run of such letters that touches `at`.
    fn run(&self, at: usize, belongs: impl Fn(char) -> bool) -> (usize, String) {
        let start = at - self.letters[..at].iter().rev().take_while(|letter| belongs(**letter)).count();
        (start, self.letters[start..].iter().take_while(|letter| belongs(**letter)).collect())
    }

    /// The word here is one of `words` but for its capitals.
    pub(super) fn wrong_case(&self, words: &[&str]) -> Option<ReadError> {
        let (start, found) = self.run(self.at, |letter| letter.is_alphanumeric() || letter == '_');
        let right = words.iter().find(|word| **word != found && word.eq_ignore_ascii_case(&found))?;
        Some(self.error(start, format!("`{found}` is in the wrong case"), format!("write `{right}`")))
    }

    /// In a pair such as `(1,5, 2)`, reading only stops at the number after the one with the comma.
    pub(super) fn decimal_comma(&self, is_in_tuple: bool) -> Option<ReadError> {
        let is_digit = |at: usize| self.letters.get(at).is_some_and(char::is_ascii_digit);
        let is_numeric = |letter: &&char| letter.is_ascii_digit() || matches!(letter, ',' | '.' | '-' | ' ');
        let reach = if is_in_tuple { self.letters[..self.at].iter().rev().take_while(is_numeric).count() } else { 2 };
        let comma = (self.at.saturating_sub(reach).max(1)..=self.at)
            .rfind(|&at| self.letters.get(at) == Some(&',') && is_digit(at - 1) && is_digit(at + 1))?;
        let digits = |at| self.run(at, |letter| letter.is_ascii_digit());
        let ((start, whole), (_, fraction)) = (digits(comma), digits(comma + 1));
        let help = format!("write `{whole}.{fraction}` with a point, or `{whole}{fraction}` if it marks thousands");
        let help = if fraction.len() == 3 { help } else { format!("write `{whole}.{fraction}`, with a point") };
        Some(self.error(start, format!("`{whole},{fraction}` has a decimal comma"), help))
    }

    /// A character that came with pasted text, or from another language's syntax.
    pub(super) fn stray_character(&self) -> Option<ReadError> {
        let letter = *self.letters.get(self.at)?;
        let code = u32::from(letter);
        let (message, help) = match letter {
            '“' | '”' | '„' | '‘' | '’' | '\'' => {
                (format!("`{letter}` is the wrong kind of quote"), "text goes in straight double quotes: \"…\"")
            }
            '−' | '–' | '—' => (format!("`{letter}` is a dash, not a minus sign"), "type `-` in its place"),
            '%' => ("a percentage is a formula".into(), "put it in quotes, as in \"15%\""),
            '=' if self.letters.starts_with(&['='; 7]) => return Some(conflict(self.line)),
            '\0' => ("there is a NUL character here".into(), "delete it, or save the file again as UTF-8"),
            '\t' | ' ' | '\r' => return None,
            _ if letter.is_whitespace() || letter.is_control() || matches!(letter, '\u{200b}' | '\u{feff}') => {
                (format!("there is an invisible character here, U+{code:04X}"), "replace it with a plain space")
            }
            _ => return None,
        };
        Some(self.error(self.at, message, help))
    }
}

/// The first marker of a merge conflict. Within a text of several lines, one would load unnoticed.
pub(super) fn conflict_marker(text: &str) -> Option<ReadError> {
    let is_marker = |line: &str| {
        let rest = line.strip_prefix("<<<<<<<").or_else(|| line.strip_prefix(">>>>>>>"));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    text.lines().position(is_marker).map(|index| conflict(index + 1))
}

fn conflict(line: usize) -> ReadError {
    ReadError {
        line,
        help: Some(
            "keep the lines that you want, and delete those that start with <<<<<<<, ======= and >>>>>>>".into(),
        ),
        ..ReadError::at_start("the file has an unresolved Git merge conflict")
    }
}
