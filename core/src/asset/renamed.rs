//! The record of renames, by which what was stored under an old name is found again (B4).

use rustc_hash::FxHashMap;

use super::*;

record! {
    pub struct Rename {
        kind: RenameKind,
        from: Name,
        to: Name,
    }
}

/// What a rename was of. It is written as its word in `gasworks rename`. Tags have redirects instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum RenameKind {
    #[default]
    Attribute,
    Curve,
    Asset(Kind),
}

impl RenameKind {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Attribute, Self::Curve].into_iter().chain(Kind::ALL.iter().copied().map(Self::Asset))
    }

    /// `None` for a tag.
    pub fn of(referent: &Referent) -> Option<Self> {
        match referent {
            Referent::Asset(id) => Some(Self::Asset(id.kind)),
            Referent::Attribute(_) => Some(Self::Attribute),
            Referent::Curve(_) => Some(Self::Curve),
            Referent::Tag(_) => None,
        }
    }

    pub fn called(self, name: Name) -> Referent {
        match self {
            Self::Asset(kind) => Referent::Asset(AssetId::new(kind, name)),
            Self::Attribute => Referent::Attribute(name.into()),
            Self::Curve => Referent::Curve(name),
        }
    }

    pub fn word(self) -> String {
        self.called(Name::default()).noun().replace(' ', "-")
    }
}

impl From<RenameKind> for String {
    fn from(kind: RenameKind) -> Self {
        kind.word()
    }
}

impl TryFrom<String> for RenameKind {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        if word.eq_ignore_ascii_case("tag") {
            return Err("a tag is not listed under `renamed`; give it a redirect in a tag file".into());
        }
        Self::all().find(|kind| kind.word().eq_ignore_ascii_case(&word)).ok_or_else(|| {
            format!("there is no kind `{word}`; use {}", Self::all().map(Self::word).collect::<Vec<_>>().join(", "))
        })
    }
}

described!(RenameKind, |_| {
    let words: Vec<String> = RenameKind::all().map(RenameKind::word).collect();
    schema::words(&words.iter().map(String::as_str).collect::<Vec<_>>())
});

impl Walk for RenameKind {
    fn walk(&self, _: &mut Walker) {}

    fn rewrite(&mut self, _: &mut Rewriter) {}
}

impl Bundle {
    /// Each old name of that kind that is not in use again, with the name that its thing has now. Of two renames from
    /// one name, the later counts.
    pub fn former_names(&self, kind: RenameKind) -> Vec<(&Name, &Name)> {
        let renames = || self.renamed.iter().filter(|rename| rename.kind == kind);
        if renames().next().is_none() {
            return Vec::new();
        }
        let present: Vec<Name> = match kind {
            RenameKind::Attribute => self.attributes().map(|(name, _)| name.0.clone()).collect(),
            RenameKind::Curve => self.curve_names().collect(),
            RenameKind::Asset(kind) => self.names(kind).cloned().collect(),
        };
        let present: rustc_hash::FxHashSet<&str> = present.iter().map(Name::key).collect();
        let next: FxHashMap<&str, &Rename> = renames().map(|rename| (rename.from.key(), rename)).collect();
        // `None` also stands for a name that is being followed, and so ends a loop.
        let (mut ends, mut former) = (FxHashMap::<&str, Option<&Name>>::default(), Vec::new());
        for first in renames() {
            let (mut name, mut chain) = (&first.from, Vec::new());
            let end = loop {
                if present.contains(name.key()) {
                    break Some(name);
                } else if let Some(&known) = ends.get(name.key()) {
                    break known;
                }
                let Some(rename) = next.get(name.key()) else { break None };
                ends.insert(name.key(), None);
                chain.push(name);
                name = &rename.to;
            };
            for old in chain {
                ends.insert(old.key(), end);
                former.extend(end.map(|now| (old, now)));
            }
        }
        former
    }
}
