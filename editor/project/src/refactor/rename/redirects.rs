//! Leaves redirects from a renamed tag's old names, as few as will do.

use gasworks_core::authoring::*;

use super::Renaming;
use super::published::tags_named_by;
use crate::Project;

/// Makes each of the `published` tags lead to what it has become. A parent comes first, and may carry the others.
pub fn leave(renamings: &[&Renaming], published: &[Tag], before: &Project, after: &mut Project) {
    let (earlier, mut redirects) = (Redirects::of(&before.bundle), Redirects::of(&after.bundle));
    let in_use = tags_in_use(&after.bundle, &redirects);
    for old in published {
        let Some(meant) = earlier.resolve(old) else { continue };
        let renamed = |tag: Tag, renaming: &&Renaming| renaming.new_name(&Referent::Tag(tag.clone())).map_or(tag, Tag);
        let new = renamings.iter().fold(meant, renamed);
        if redirects.resolve(old).is_some_and(|reached| reached.matches(&new)) {
            continue;
        }
        // No redirect leads from a tag to its own ancestor (G5), and none may take a tag that is still there.
        if old.is_under(&new) || in_use.iter().any(|tag| tag.is_under(old)) {
            continue;
        }
        let holder = after.redirects().find(|(from, ..)| from.matches(old)).map(|(.., file)| file.clone());
        let mut file = holder.unwrap_or_else(|| after.home_for_tag(&new));
        // Mending a draft would take the redirect out again.
        if after.draft_of(&AssetId::new(Kind::Tags, file.clone())).is_some() {
            file = after.free_name(Kind::Tags, "Redirects");
        }
        after.update(file, |file: &mut Tags| file.redirects.set(old.clone(), new));
        redirects = Redirects::of(&after.bundle);
    }
}

/// Those that are named and stand for themselves.
fn tags_in_use(bundle: &Bundle, redirects: &Redirects) -> Vec<Tag> {
    let mut named = tags_named_by(bundle);
    named.sort_by(|one, other| one.key().cmp(other.key()));
    named.dedup_by(|one, other| one.matches(other));
    named.retain(|tag| redirects.resolve(tag).is_some_and(|meant| meant.matches(tag)));
    named
}
