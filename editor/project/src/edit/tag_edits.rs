//! Declaring, moving and deleting tags. Renaming reaches into every asset, and is not done here.

use gasworks_core::authoring::*;

use crate::Project;
use crate::refactor::tag_uses::TagUse;

impl TagUse {
    /// Whether it can be taken out on its own. A requirement or a query would come to mean something else.
    pub fn is_in_plain_list(&self) -> bool {
        matches!(self.path.0[..], [Segment::Field(field), Segment::Index(_)] if field.ends_with("tags"))
    }
}

impl Project {
    /// The files that have an entry for this very tag.
    pub fn files_declaring(&self, tag: &Tag) -> Vec<&Name> {
        self.bundle.all::<Tags>().filter(|(_, file)| file.tags.find(tag).is_some()).map(|(name, _)| name).collect()
    }

    /// Each old tag with the new one, and the file that says so.
    pub fn redirects(&self) -> impl Iterator<Item = (&Tag, &Tag, &Name)> {
        self.bundle.all::<Tags>().flat_map(|(name, file)| file.redirects.iter().map(move |(old, new)| (old, new, name)))
    }

    /// Makes `file` the one file that declares the tag, and keeps its comment.
    pub fn declare_tag_in(&mut self, tag: &Tag, file: &Name) {
        let declared = self.declared_tags().filter(|(held, ..)| held.matches(tag));
        let comment = declared.map(|(_, comment, _)| comment).filter(|comment| !comment.is_empty()).last();
        let comment = comment.unwrap_or_default().to_owned();
        self.withdraw(|held, holder| held.matches(tag) && !holder.matches(file));
        self.update(file.clone(), |file: &mut Tags| file.tags.set(tag.clone(), comment));
    }

    /// Removes the declarations of a tag and of all under it. Its parent stays.
    pub fn delete_tag(&mut self, tag: &Tag) {
        let home = self.declared_tags().find(|(held, ..)| held.is_under(tag)).map(|(.., file)| file.clone());
        self.withdraw(|held, _| held.is_under(tag));
        if let Some((parent, home)) = tag.parent().zip(home)
            && !self.declared_tags().any(|(held, ..)| held.is_under(&parent))
        {
            self.declare_tag_in(&parent, &home);
        }
    }

    fn withdraw(&mut self, goes: impl Fn(&Tag, &Name) -> bool) {
        let files = self.bundle.all::<Tags>().filter(|(name, file)| file.tags.iter().any(|(tag, _)| goes(tag, name)));
        for name in files.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.update(name.clone(), |file: &mut Tags| file.tags.retain(|(tag, _)| !goes(tag, &name)));
        }
    }

    /// Takes a use's tag out of the plain lists of its asset.
    pub fn drop_from_lists(&mut self, found: &TagUse) {
        let drop = |lists: &mut [&mut Vec<Tag>]| {
            lists.iter_mut().for_each(|list| list.retain(|tag| !tag.matches(&found.tag)));
        };
        let name = found.asset.name.clone();
        match self.bundle.assets.get(&found.asset).map(Asset::kind) {
            Some(Kind::Effect) => self.update(name, |effect: &mut Effect| {
                // An emptied list must not let the parent's show through.
                if !effect.blocked_ability_tags.is_empty() {
                    effect.take(EffectField::BlockedAbilityTags, &effect.clone());
                }
                let Effect { asset_tags, granted_tags, removed_tags, blocked_ability_tags, .. } = effect;
                drop(&mut [asset_tags, granted_tags, removed_tags, blocked_ability_tags]);
            }),
            Some(Kind::Ability) => self.update(name, |ability: &mut Ability| {
                let Ability { tags, cancel_tags, block_tags, owned_tags, .. } = ability;
                drop(&mut [tags, cancel_tags, block_tags, owned_tags]);
            }),
            Some(Kind::Actor) => self.update(name, |actor: &mut Actor| drop(&mut [&mut actor.tags])),
            _ => {}
        }
    }
}

/// The name that `tag` has under `parent`, or at the top; or why it cannot go there.
pub fn moved_under(tag: &Tag, parent: Option<&Tag>) -> Result<Tag, &'static str> {
    let moved =
        parent.map_or_else(|| tag.leaf().into(), |parent| Tag::from(format!("{parent}.{}", tag.leaf()).as_str()));
    if parent.is_some_and(|parent| parent.is_under(tag)) {
        Err("A tag cannot go under itself.")
    } else if moved.matches(tag) {
        Err("It is there already.")
    } else {
        Ok(moved)
    }
}
