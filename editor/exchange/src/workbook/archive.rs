//! A workbook's zip archive, once it is known to be whole and to unpack to a size that is safe to read.

use std::fs;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use gasworks_core::authoring::fnv;
use zip::ZipArchive;

use super::{UNFETCHED, damaged};
use crate::unreal::uasset::LFS_POINTER;

const MEGABYTE: u64 = 1 << 20;
/// Of the file, and of all its parts unpacked.
const MOST_BYTES: u64 = 256 * MEGABYTE;
/// `calamine` makes hundreds of bytes of each style, however short its text is.
const MOST_STYLE_BYTES: u64 = 16 * MEGABYTE;
/// A sheet is read twice: for its cells, and for those that are merged.
const MOST_PASSES: usize = 10;
/// An encrypted `.xlsx` is such a compound file, as every `.xls` is.
const COMPOUND_FILE: [u8; 4] = [0xd0, 0xcf, 0x11, 0xe0];

pub struct Archive(ZipArchive<Cursor<Arc<[u8]>>>);

/// Fails once it has been read many times over. A workbook may list one large part as hundreds of sheets.
struct Metered {
    bytes: Cursor<Arc<[u8]>>,
    left: usize,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.left = self.left.checked_sub(count).ok_or_else(|| io::Error::other("its sheets share their parts"))?;
        Ok(count)
    }
}

impl Seek for Metered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

impl Archive {
    pub fn open(file: &Path) -> Result<Self, String> {
        let unreadable = |error| format!("it cannot be read: {error}");
        if fs::metadata(file).map_err(unreadable)?.len() > MOST_BYTES {
            return Err(format!("it is larger than {} MB", MOST_BYTES / MEGABYTE));
        }
        Self::of(fs::read(file).map_err(unreadable)?)
    }

    pub fn of(bytes: Vec<u8>) -> Result<Self, String> {
        if bytes.is_empty() {
            return Err("it is empty".into());
        } else if bytes.starts_with(&COMPOUND_FILE) {
            return Err("it has a password, or is in the old .xls format; save it as .xlsx, with no password".into());
        } else if bytes.starts_with(LFS_POINTER.as_bytes()) {
            return Err(UNFETCHED.into());
        } else if !bytes.starts_with(b"PK") {
            return Err("it is not a workbook; if it is text, end its name in .csv".into());
        }
        let zip = ZipArchive::new(Cursor::new(bytes.into()));
        let mut archive = Self(zip.map_err(|_| "it is cut short or damaged; save or copy it again")?);
        archive.check_parts()?;
        Ok(archive)
    }

    /// Unpacks everything once, since the sizes that an archive states may be false. That tests the checksums too.
    fn check_parts(&mut self) -> Result<(), String> {
        let mut room = MOST_BYTES;
        for index in 0..self.0.len() {
            let part = self.0.by_index(index).map_err(damaged)?;
            let is_styles = part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml");
            let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?;
            if size > room {
                return Err(format!("it unpacks to more than {} MB", MOST_BYTES / MEGABYTE));
            } else if is_styles && size > MOST_STYLE_BYTES {
                return Err(format!("its styles take more than {} MB", MOST_STYLE_BYTES / MEGABYTE));
            }
            room -= size;
        }
        Ok(())
    }

    pub fn has(&self, part: &str) -> bool {
        self.0.index_for_name(part).is_some()
    }

    pub fn text(&mut self, part: &str) -> Result<String, String> {
        io::read_to_string(self.0.by_name(part).map_err(damaged)?).map_err(damaged)
    }

    pub fn bytes(&self) -> impl Read + Seek + use<> {
        let mut bytes = self.0.clone().into_inner();
        bytes.set_position(0);
        Metered { left: MOST_PASSES * bytes.get_ref().len(), bytes }
    }

    /// Of the parts that hold an `.xlsx` file's cells and formats. Any program that saves the file changes it.
    pub fn checksum(&mut self) -> u64 {
        let mut sums = Vec::new();
        for index in 0..self.0.len() {
            if let Ok(part) = self.0.by_index_raw(index)
                && part.name_raw().starts_with(b"xl/")
            {
                sums.extend(part.crc32().to_le_bytes());
            }
        }
        fnv(&sums)
    }
}
