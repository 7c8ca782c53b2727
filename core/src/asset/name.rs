//! Names, which keep their spelling and match whatever their case.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

/// A name as it was written. `==` compares spellings; [`Name::matches`] compares meanings.
#[derive(Clone, Default)]
pub struct Name(Arc<Spelling>);

#[derive(Default)]
struct Spelling {
    text: Box<str>,
    key: Box<str>,
}

/// NFC, then simple case folding.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let folded = |letter| unicode_case_mapping::case_folded(letter).and_then(|code| char::from_u32(code.get()));
    text.nfc().map(|letter| folded(letter).unwrap_or(letter)).collect()
}

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// The form in which names are compared.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    #[inline]
    pub fn matches(&self, other: &Name) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.key() == other.key()
    }

    pub fn is_empty(&self) -> bool {
        self.0.text.is_empty()
    }

    /// Why this cannot name an attribute, a variable or a scenario's actor.
    pub fn flaw(&self) -> Option<&'static str> {
        let text = self.as_str();
        if text.contains('.') { Some("only tags and curve rows may hold dots") } else { text_flaw(text) }
    }

    /// Why this cannot name a new asset, whose file has to be legal on Windows.
    pub fn asset_flaw(&self) -> Option<&'static str> {
        if self.as_str().contains('.') { self.flaw() } else { file_name_flaw(self.as_str()) }
    }

    /// The same for an asset that exists. Format 1 allows the rarer names of devices.
    pub(crate) fn stored_asset_flaw(&self) -> Option<&'static str> {
        if is_one_of(self.as_str(), &RARE_DEVICES) { None } else { self.asset_flaw() }
    }
}

fn text_flaw(text: &str) -> Option<&'static str> {
    if text.is_empty() {
        Some("it is empty")
    } else if text.trim() != text {
        Some("it starts or ends with a space")
    } else if text.chars().any(char::is_control) {
        Some("it holds a control character")
    } else {
        None
    }
}

const DEVICES: [&str; 22] = [
    "con", "prn", "aux", "nul", "com1", "com2", "com3", "com4", "com5", "com6", "com7", "com8", "com9", "lpt1", "lpt2",
    "lpt3", "lpt4", "lpt5", "lpt6", "lpt7", "lpt8", "lpt9",
];
const RARE_DEVICES: [&str; 10] = ["conin$", "conout$", "com0", "com¹", "com²", "com³", "lpt0", "lpt¹", "lpt²", "lpt³"];

fn is_one_of(text: &str, devices: &[&str]) -> bool {
    devices.iter().any(|device| device.eq_ignore_ascii_case(text))
}

/// Why Windows would refuse this as the name of a file or folder.
pub fn file_name_flaw(text: &str) -> Option<&'static str> {
    // `NUL .txt` is the device too.
    let stem = text.split_once('.').map_or(text, |(stem, _)| stem.trim_end_matches(' '));
    if text.contains(['<', '>', ':', '"', '/', '\\', '|', '?', '*']) {
        Some("a file name cannot hold any of < > : \" / \\ | ? *")
    } else if is_one_of(stem, &DEVICES) || is_one_of(stem, &RARE_DEVICES) {
        Some("Windows keeps it for a device")
    } else if text.starts_with('.') || text.ends_with('.') {
        Some("it starts or ends with a dot")
    } else if text.len() > 200 {
        Some("it is too long for a file name")
    } else {
        text_flaw(text)
    }
}

/// How many edits away from what was meant a name of this length may be.
pub(super) fn most_slips(length: usize) -> usize {
    (length / 3).max(1)
}

/// The candidate that `wanted` is most likely a misspelling of.
pub fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = fold(wanted);
    let length = wanted.chars().count();
    let allowed = most_slips(length);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&wanted, &fold(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed && *distance < length)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(Arc::new(Spelling { text: text.into(), key: fold(text).into() }))
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // Versions of a project share their names, so comparing them need not read any.
        Arc::ptr_eq(&self.0, &other.0) || self.as_str() == other.as_str()
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        writer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        Ok(String::deserialize(reader)?.as_str().into())
    }
}

/// A [`Name`], or one of the types that say what a name refers to.
pub trait Named: From<Name> + Clone + PartialEq {
    fn name(&self) -> &Name;
}

impl Named for Name {
    fn name(&self) -> &Name {
        self
    }
}

macro_rules! typed_names {
    ($($(#[$doc:meta])* $type:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $type(pub Name);

        impl Deref for $type {
            type Target = Name;

            fn deref(&self) -> &Name {
                &self.0
            }
        }

        impl Named for $type {
            fn name(&self) -> &Name {
                &self.0
            }
        }

        impl From<Name> for $type {
            fn from(name: Name) -> Self {
                Self(name)
            }
        }

        impl From<&str> for $type {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }
    )*};
}

typed_names! {
    /// Dot-separated segments, such as `State.Debuff.Stun`.
    Tag,
    AttributeName,
    AttributeSetName,
    CalculationName,
    EffectName,
    AbilityName,
    /// Names an `Actor` asset, not an actor of a scenario.
    ActorName,
}

impl Tag {
    /// Whether this is `ancestor` or one of its descendants (G1).
    pub fn is_under(&self, ancestor: &Tag) -> bool {
        self.key().strip_prefix(ancestor.key()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub fn parent(&self) -> Option<Tag> {
        self.as_str().rsplit_once('.').map(|(parent, _)| parent.into())
    }

    /// The last segment.
    pub fn leaf(&self) -> &str {
        self.as_str().rsplit('.').next().unwrap_or_default()
    }

    /// Why this is no tag (G6).
    pub fn flaw(&self) -> Option<&'static str> {
        let text = self.as_str();
        if text.contains(['"', '\'', ',']) {
            Some("a tag cannot hold quotes or commas")
        } else if text.split('.').count() > super::MAX_CHAIN {
            Some("it is nested more than 64 deep")
        } else if !text.is_empty() && text.split('.').any(|segment| segment.is_empty() || segment.trim() != segment) {
            Some("a segment is empty, or starts or ends with a space")
        } else {
            text_flaw(text)
        }
    }
}
