//! What is particular to renaming a tag: it exists by being named, and redirects can stand in the way.

use std::collections::{BTreeMap, HashMap};

use gasworks_core::authoring::*;

use super::{Refusal, Renaming, Survey};
use crate::Project;

/// By key, the tags that would lose their way through the redirects, with what they have to be written as.
pub type Detours = HashMap<String, Tag>;

pub fn plan(renaming: &Renaming, old: &Tag, project: &Project, survey: &Survey) -> Result<Detours, Refusal> {
    let mut named = BTreeMap::new();
    for reference in survey.iter().flat_map(|(.., walked)| &walked.found) {
        if let Referent::Tag(tag) = &reference.to {
            named.entry(tag.key()).or_insert(tag);
        }
    }
    if let Some(tag) = &project.bundle.vitals.defeated {
        named.entry(tag.key()).or_insert(tag);
    }
    let new = Tag(renaming.to.clone());
    let renamed = |tag: &Tag| renaming.new_name(&Referent::Tag(tag.clone())).map_or_else(|| tag.clone(), Tag);
    let (carried, others): (Vec<&Tag>, Vec<&Tag>) = named.values().copied().partition(|tag| tag.is_under(old));
    if carried.is_empty() {
        let near = nearest(old.as_str(), others.iter().map(|tag| tag.as_str()));
        return Err(Refusal::Missing(renaming.what.clone(), near.map(str::to_owned)));
    }
    let sound = carried.iter().filter(|tag| tag.flaw().is_none());
    if let Some(flaw) = new.flaw().or_else(|| sound.copied().find_map(|tag| renamed(tag).flaw())) {
        return Err(Refusal::Invalid(flaw));
    }
    let (before, after) = (Redirects::of(&project.bundle), redirects_after(&project.bundle, renamed));
    // An old name is no tag of its own, so a tag can have it back.
    let is_there = |tag: &Tag| before.resolve(tag).is_none_or(|meant| meant.is_under(&new) && !meant.is_under(old));
    if !renaming.merges && others.iter().any(|tag| tag.is_under(&new) && is_there(tag)) {
        return Err(Refusal::Taken(Referent::Tag(new)));
    }

    let mut detours = Detours::new();
    for (key, tag) in named {
        let Some(meant) = before.resolve(tag).map(|meant| renamed(&meant)) else { continue };
        let leads_there = |from: &Tag| after.resolve(from).is_some_and(|reached| reached.matches(&meant));
        if !leads_there(&meant) {
            return Err(Refusal::Redirected(meant));
        } else if !leads_there(&renamed(tag)) {
            if tag.matches(old) {
                return Err(Refusal::Alias(old.clone(), meant));
            }
            detours.insert(key.to_owned(), meant);
        }
    }
    Ok(detours)
}

fn redirects_after(bundle: &Bundle, renamed: impl Fn(&Tag) -> Tag) -> Redirects {
    let all = bundle.all::<Tags>().flat_map(|(_, file)| file.redirects.iter());
    let redirects = all.map(|(from, to)| (renamed(from), renamed(to))).filter(|(from, to)| !from.matches(to)).collect();
    let file = (AssetId::new(Kind::Tags, ""), Tags { redirects, ..Tags::default() }.into());
    Redirects::of(&Bundle { assets: [file].into_iter().collect(), ..Bundle::default() })
}

/// Merging the two ends of a redirect leaves one from a tag to itself.
pub fn drop_spent_redirects(before: &Project, after: &mut Project) {
    for (name, old) in before.bundle.all::<Tags>() {
        if after.bundle.get::<Tags>(name).is_some_and(|new| new.redirects != old.redirects) {
            after.update(name.clone(), |file: &mut Tags| file.redirects.retain(|(from, to)| !from.matches(to)));
        }
    }
}
