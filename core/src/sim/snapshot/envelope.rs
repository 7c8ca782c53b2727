//! The bytes round a save and round a recording: a mark, a version, a checksum of the body, and the body.

use crate::library::fnv;

pub(crate) fn seal(mark: &[u8], version: u8, body: &[u8]) -> Vec<u8> {
    [mark, &[version], &fnv(body).to_le_bytes(), body].concat()
}

/// The version, and the body unless it is damaged. `None` if it lacks the mark.
pub(crate) fn open<'b>(mark: &[u8], bytes: &'b [u8]) -> Option<(u8, Option<&'b [u8]>)> {
    let (&version, rest) = bytes.strip_prefix(mark)?.split_first()?;
    let whole = rest.split_first_chunk().filter(|(checksum, body)| u64::from_le_bytes(**checksum) == fnv(body));
    Some((version, whole.map(|(_, body)| body)))
}
