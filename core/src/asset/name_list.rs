//! A list of names that is quick to search, however long it is.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::name_trie::NameTrie;
use super::{Name, nearest};

/// Up to this many names, reading them all is quicker than building an index.
const SHORT: usize = 16;

/// Cheap to clone. Each index is built when it is first needed.
#[derive(Clone, Debug, Default)]
pub struct NameList(Arc<Indexed>);

#[derive(Debug, Default)]
struct Indexed {
    names: Vec<Name>,
    positions: OnceLock<HashMap<Box<str>, usize>>,
    trie: OnceLock<NameTrie>,
}

impl NameList {
    /// Of the first name that matches.
    pub fn position(&self, wanted: &Name) -> Option<usize> {
        if self.len() <= SHORT {
            return self.iter().position(|name| name.matches(wanted));
        }
        let index = || self.iter().enumerate().rev().map(|(position, name)| (name.key().into(), position)).collect();
        self.0.positions.get_or_init(index).get(wanted.key()).copied()
    }

    /// What [`nearest`] would choose among these.
    pub fn nearest(&self, wanted: &Name) -> Option<&str> {
        if self.len() <= SHORT || wanted.key().len() > NameTrie::LONGEST_WANTED {
            return nearest(wanted.as_str(), self.iter().map(Name::as_str));
        }
        let position = self.0.trie.get_or_init(|| NameTrie::of(self)).nearest(wanted, self)?;
        Some(self[position].as_str())
    }
}

impl Deref for NameList {
    type Target = [Name];

    fn deref(&self) -> &[Name] {
        &self.0.names
    }
}

impl FromIterator<Name> for NameList {
    fn from_iter<I: IntoIterator<Item = Name>>(names: I) -> Self {
        Self(Arc::new(Indexed { names: names.into_iter().collect(), ..Indexed::default() }))
    }
}
