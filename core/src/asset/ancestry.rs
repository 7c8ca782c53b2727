//! What an effect or an actor takes from other assets. The caller says how those are found.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::*;

/// Why an asset's ancestors could not all be found.
#[derive(Clone, Debug, PartialEq)]
pub enum AncestryError {
    Missing(Name),
    Loop,
    TooLong,
}

/// The parent of an asset, then that one's, and so on.
pub type Ancestors<'b, T> = Result<Vec<(&'b Name, &'b T)>, AncestryError>;

pub(crate) fn ancestors_of<'b, T: Inherits>(
    asset: &T,
    find: impl Fn(&Name) -> Option<(&'b AssetId, &'b T)>,
) -> Ancestors<'b, T> {
    let mut ancestors: Vec<(&Name, &T)> = Vec::new();
    let mut next = asset.parent();
    while let Some(name) = next {
        // A loop reaches the limit too, so only here need the two be told apart.
        if ancestors.len() == MAX_CHAIN {
            let is_loop = ancestors.iter().any(|(seen, _)| seen.matches(name));
            return Err(if is_loop { AncestryError::Loop } else { AncestryError::TooLong });
        }
        let (id, parent) = find(name).ok_or_else(|| AncestryError::Missing(name.clone()))?;
        next = parent.parent();
        ancestors.push((&id.name, parent));
    }
    Ok(ancestors)
}

/// The asset with all that it inherits, or as it stands if its ancestry is broken.
pub(crate) fn with_inherited<T: Inherits>(asset: &T, ancestors: Ancestors<T>, inheriting: fn(&T, &T) -> T) -> T {
    let mut line = ancestors.unwrap_or_default().into_iter().rev().map(|(_, ancestor)| ancestor).chain([asset]);
    let root = line.next().unwrap_or(asset).clone();
    line.fold(root, |parent, child| inheriting(child, &parent))
}

/// The sets that an actor lists, then the first that declares each other attribute that it sets (K5).
pub(crate) fn with_implied_sets<'b>(
    whole: &Actor,
    listed: impl Iterator<Item = (&'b AssetId, &'b AttributeSet)>,
    declaring: impl Fn(&Name) -> Option<(&'b Name, &'b AttributeSet)>,
) -> Vec<(&'b Name, &'b AttributeSet)> {
    let mut sets: IndexMap<&Name, &AttributeSet> = listed.map(|(id, set)| (&id.name, set)).collect();
    let mut held: HashSet<&str> = sets.values().flat_map(|set| set.attributes.names()).map(Name::key).collect();
    for attribute in whole.attributes.names() {
        if !held.contains(attribute.key())
            && let Some((name, set)) = declaring(attribute)
        {
            held.extend(set.attributes.names().map(Name::key));
            sets.insert(name, set);
        }
    }
    sets.into_iter().collect()
}
