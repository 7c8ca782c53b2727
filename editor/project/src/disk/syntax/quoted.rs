//! A text in quotes: what it says, and which bytes of the file say each part of that.

use std::ops::Range;

use similar::ChangeTag;

use super::tokens::raw_hashes;

pub struct Quoted<'t> {
    /// With its quotes.
    written: &'t str,
    pub value: String,
}

impl<'t> Quoted<'t> {
    pub fn parse(written: &'t str) -> Option<Self> {
        if !written.starts_with(['"', 'r']) {
            return None;
        }
        // Files are read with LF for CRLF, and JSON has escapes of its own.
        let value = ron::from_str(&written.replace("\r\n", "\n")).ok().or_else(|| serde_json::from_str(written).ok());
        Some(Self { written, value: value? })
    }

    /// Where some bytes of the value are written.
    pub fn span_of(&self, within: Range<usize>) -> Option<Range<usize>> {
        self.value.get(within.clone())?;
        let offsets = self.offsets()?;
        Some(offsets[within.start]..offsets[within.end])
    }

    /// Writes another value between the same quotes, and all that the two share as it was written.
    pub fn saying(&self, new: &str, line_end: &str) -> Option<String> {
        let (offsets, is_raw) = (self.offsets()?, raw_hashes(self.written).is_some());
        let (mut text, mut at) = (self.written[..offsets[0]].to_owned(), 0);
        let [before, after] = [self.value.as_str(), new].map(|text| text.split_inclusive(|_| true).collect::<Vec<_>>());
        for change in
            crate::disk::text_diff::ops(&before, &after, None).iter().flat_map(|op| op.iter_changes(&before, &after))
        {
            let letter = change.value();
            match change.tag() {
                ChangeTag::Equal => text += &self.written[offsets[at]..offsets[at + letter.len()]],
                ChangeTag::Delete => {}
                ChangeTag::Insert if letter == "\n" && (is_raw || self.written.contains('\n')) => text += line_end,
                ChangeTag::Insert if is_raw => text += letter,
                ChangeTag::Insert => text.extend(letter.escape_debug()),
            }
            if change.tag() != ChangeTag::Insert {
                at += letter.len();
            }
        }
        text += &self.written[offsets[at]..];
        // A raw text cannot hold its own closing quote.
        (Quoted::parse(&text)?.value == new).then_some(text)
    }

    /// For each byte of the value, and for its end, the place in the written text.
    fn offsets(&self) -> Option<Vec<usize>> {
        let hashes = raw_hashes(self.written);
        let (mut at, end) = match hashes {
            Some(hashes) => (hashes.len() + 2, self.written.len() - hashes.len() - 1),
            None => (1, self.written.len() - 1),
        };
        let mut offsets = Vec::new();
        while at < end {
            let (written, said) = match &self.written.as_bytes()[at..end] {
                [b'\r', b'\n', ..] => (2, 1),
                _ if hashes.is_some() => (1, 1),
                [b'\\', rest @ ..] if matches!(rest.first(), Some(b'\r' | b'\n')) => {
                    (1 + rest.iter().take_while(|byte| b" \t\r\n".contains(byte)).count(), 0)
                }
                [b'\\', b'x', ..] => (4, 1),
                [b'\\', b'u', b'{', rest @ ..] => {
                    let digits = rest.iter().position(|byte| *byte == b'}')?;
                    (digits + 4, self.value.get(offsets.len()..)?.chars().next()?.len_utf8())
                }
                // JSON's, in which one letter may take two escapes.
                [b'\\', b'u', ..] => return None,
                [b'\\', ..] => (2, 1),
                _ => (1, 1),
            };
            offsets.extend(std::iter::repeat_n(at, said));
            at += written;
        }
        offsets.push(end);
        (offsets.len() == self.value.len() + 1).then_some(offsets)
    }
}
