//! A recording that has been read back.

use std::time::Duration;

use super::{Call, Head, LONGEST, MARK, MOST_BYTES, VERSION};
use crate::asset::Bundle;
use crate::sim::clock::Time;
use crate::sim::snapshot::{Save, envelope};

#[derive(Debug)]
pub struct Playtest {
    /// The assets that the game began on.
    pub bundle: Bundle,
    pub seed: u64,
    /// By the world's clock.
    pub start: Time,
    pub end: Time,
    /// When the game first went on with other assets, which the recording does not have.
    pub swapped_at: Option<Time>,
    /// The game went on for longer than a recording may.
    pub is_cut_short: bool,
    pub(crate) head: Head,
    calls: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlaytestError {
    #[error("it is no recording of a game; `World::recording` makes one")]
    NoRecording,
    #[error("it was recorded with a newer version of Gasworks, and needs that version")]
    Newer,
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("it is longer than the six hours and 128 MiB that a recording may be")]
    TooLong,
}

impl Playtest {
    pub const EXTENSION: &str = "playtest";
    /// A file that is larger can be refused unread. It allows for the last call, and for the save and the bundle.
    pub const MOST_BYTES: usize = 2 * MOST_BYTES;

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PlaytestError> {
        let (version, body) = envelope::open(MARK, bytes).ok_or(PlaytestError::NoRecording)?;
        if version > VERSION {
            return Err(PlaytestError::Newer);
        } else if bytes.len() > Self::MOST_BYTES {
            return Err(PlaytestError::TooLong);
        }
        let (head, calls): (Head, _) =
            body.and_then(|body| postcard::take_from_bytes(body).ok()).ok_or(PlaytestError::Damaged)?;
        let save = Save::from_bytes(&head.save).map_err(|_| PlaytestError::Damaged)?;
        let read = if head.is_json { Bundle::from_json } else { Bundle::from_ron };
        let bundle = read(&head.bundle).map_err(|_| PlaytestError::Damaged)?;

        let (mut left, mut length, mut swapped_at, mut is_cut_short) = (calls, Duration::ZERO, None, false);
        let time = |length| Time::from_duration(save.elapsed.saturating_add(length));
        while !left.is_empty() {
            let call;
            (call, left) = postcard::take_from_bytes(left).map_err(|_| PlaytestError::Damaged)?;
            match call {
                Call::Advance(by) => length = length.saturating_add(by),
                Call::Swapped => _ = swapped_at.get_or_insert(time(length)),
                Call::CutShort => is_cut_short = true,
                _ => {}
            }
        }
        if length > LONGEST {
            return Err(PlaytestError::TooLong);
        }
        let (seed, start, end) = (save.world.seed, time(Duration::ZERO), time(length));
        Ok(Self { bundle, seed, start, end, swapped_at, is_cut_short, head, calls: calls.to_vec() })
    }

    /// The call that begins so many bytes in, and where the next does.
    pub(crate) fn call_at(&self, place: usize) -> Option<(Call, usize)> {
        let (call, rest) = postcard::take_from_bytes(&self.calls[place..]).ok()?;
        Some((call, self.calls.len() - rest.len()))
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = Call> {
        let mut place = 0;
        std::iter::from_fn(move || {
            let call;
            (call, place) = self.call_at(place)?;
            Some(call)
        })
    }
}
