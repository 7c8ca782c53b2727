//! Every tag that a game can meet, once each and in one spelling.

use std::collections::BTreeMap;

use gasworks_core::authoring::*;

pub(super) struct ListedTag {
    pub tag: Tag,
    pub comment: String,
    /// Whether it is there only as the ancestor of another.
    pub is_implied: bool,
}

/// The tags that are declared or used, after redirects, with their ancestors. A parent comes before its children.
pub(super) fn tags(bundle: &Bundle) -> Vec<ListedTag> {
    let (redirects, mut list) = (Redirects::of(bundle), BTreeMap::new());
    // Declarations go first, so that theirs is the spelling.
    let declared = bundle.all::<Tags>().flat_map(|(_, file)| file.tags.iter().cloned());
    let used = bundle.assets.values().flat_map(Walk::references).filter_map(|reference| match reference.to {
        // A node that no wire leads to may have a tag still to be chosen.
        Referent::Tag(tag) if tag.flaw().is_none() => Some((tag, String::new())),
        _ => None,
    });
    for (written, comment) in declared.chain(used) {
        let Some(tag) = redirects.resolve(&written) else { continue };
        let listed = enter(&mut list, &tag);
        listed.is_implied = false;
        if listed.comment.is_empty() && tag.matches(&written) {
            listed.comment = comment;
        }
    }
    list.into_values().collect()
}

/// A tag takes its parent's spelling, since not every reader ignores case.
fn enter<'l>(list: &'l mut BTreeMap<String, ListedTag>, tag: &Tag) -> &'l mut ListedTag {
    let spelt = match tag.parent().filter(|_| !list.contains_key(tag.key())) {
        Some(parent) => format!("{}.{}", enter(list, &parent).tag, tag.leaf()).as_str().into(),
        None => tag.clone(),
    };
    list.entry(tag.key().to_owned()).or_insert(ListedTag { tag: spelt, comment: String::new(), is_implied: true })
}
