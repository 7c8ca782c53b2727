//! Lets work on a bundle be kept until something that it read has changed.
//!
//! The compiler and the lints see a bundle only as a [`TrackedBundle`], which logs what they ask of it. A
//! [`BundleDiff`] holds the questions whose answers an edit has changed. A [`Memo`] is stale when the two meet.

mod bundle;
mod diff;
mod memo;

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

pub(super) use bundle::Declarations;
pub use bundle::TrackedBundle;
pub use diff::BundleDiff;
pub use memo::{AssetMemos, Memo};

use crate::asset::Kind;

/// The hash of a question. Should two collide, some work is only done again needlessly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Access(u64);

impl Access {
    fn of(question: impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(question))
    }
}

/// All that some work asked.
#[derive(Clone, Debug, Default)]
pub struct AccessLog(Box<[Access]>);

/// What can be asked of a bundle. Names are given by their keys.
#[derive(Hash)]
enum Question<'a> {
    /// Whether there is such an asset.
    Exists(Kind, &'a str),
    Asset(Kind, &'a str),
    Names(Kind),
    /// Every asset of a kind.
    All(Kind),
    /// Which set declares an attribute, and how it spells it.
    Declaration(&'a str),
    Attribute(&'a str),
}
