//! Reads little-endian values, and never past the end.

use std::sync::Arc;

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is truncated: it ends before its contents do")]
    Truncated,
    #[error("it is cooked, which strips the names of properties; import the asset that the editor saved")]
    Cooked,
    #[error("it is too new: its file version is {0}, and this version of Gasworks does not know that")]
    TooNew(i32),
    #[error("it is too old; save it again in Unreal 4.16 or later")]
    TooOld,
    #[error("it is a Git LFS pointer, not the asset itself; run `git lfs pull`")]
    LfsPointer,
    #[error("it is not an Unreal asset")]
    NoAsset,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it cannot be read: {0}")]
    Io(#[from] std::io::Error),
}

pub type Read<T> = Result<T, Unreadable>;

const OVERRUN: Unreadable = Unreadable::Damaged("a size or a count is larger than what holds it");

pub struct Bytes<'b>(pub &'b [u8]);

impl<'b> Bytes<'b> {
    pub fn take(&mut self, length: usize) -> Read<&'b [u8]> {
        self.0.split_off(..length).ok_or(OVERRUN)
    }

    pub fn skip_if(&mut self, is_there: bool, length: usize) -> Read<()> {
        self.take(if is_there { length } else { 0 }).map(drop)
    }

    pub fn array<const N: usize>(&mut self) -> Read<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| OVERRUN)
    }

    pub fn u8(&mut self) -> Read<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn i32(&mut self) -> Read<i32> {
        self.array().map(i32::from_le_bytes)
    }

    pub fn f32(&mut self) -> Read<f32> {
        self.array().map(f32::from_le_bytes)
    }

    pub fn f64(&mut self) -> Read<f64> {
        self.array().map(f64::from_le_bytes)
    }

    pub fn size(&mut self) -> Read<usize> {
        usize::try_from(self.i32()?).map_err(|_| OVERRUN)
    }

    pub fn long_size(&mut self) -> Read<usize> {
        usize::try_from(self.array().map(i64::from_le_bytes)?).map_err(|_| OVERRUN)
    }

    /// A count of things that take a byte or more each, and so cannot outnumber what is left.
    pub fn count(&mut self) -> Read<usize> {
        Some(self.size()?).filter(|count| *count <= self.0.len()).ok_or(OVERRUN)
    }

    /// Latin-1, or UTF-16 if its length is negative.
    pub fn string(&mut self) -> Read<Arc<str>> {
        let length = self.i32()?;
        let letters = length.unsigned_abs() as usize;
        let text = if length < 0 {
            encoding_rs::UTF_16LE.decode_without_bom_handling(self.take(letters.saturating_mul(2))?).0
        } else {
            encoding_rs::mem::decode_latin1(self.take(letters)?)
        };
        Ok(text.trim_end_matches('\0').into())
    }
}
