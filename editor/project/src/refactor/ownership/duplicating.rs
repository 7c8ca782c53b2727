//! A copy of an ability that shares nothing of its own with the original.

use std::collections::HashSet;

use gasworks_core::authoring::*;

use super::names::{is_named_after, named_tags, sibling_for};
use super::{Link, OwnEffect, cooldown_tags, ending};
use crate::edit::sheet_links;
use crate::refactor::tag_uses::{TagRole, TagUses, lineage};
use crate::{Folder, Item, Project, free_name};

/// Of the name that the copies' names start with, in letters. With their endings they then fit in a file name.
const LONGEST_STEM: usize = 40;

pub struct Duplication {
    original: AssetId,
    effects: Vec<OwnEffect>,
    /// Those of its cooldown that the copy cannot share, or each would keep the other waiting, and those that
    /// are named after it and used by nothing else.
    tags: Vec<Tag>,
    /// The keys of all tags that are declared or used.
    known_tags: HashSet<String>,
}

impl Duplication {
    /// `effects` are the own effects to copy too.
    pub fn new(project: &Project, original: &AssetId, effects: &[OwnEffect]) -> Self {
        let (granted, mut known_tags) = (cooldown_tags(project, effects), HashSet::new());
        let mut tags: Vec<Tag> = granted.iter().filter(|tag| is_named_after(tag, &original.name)).cloned().collect();
        if !effects.is_empty() {
            let uses = TagUses::of(project);
            let granters = |tag: &Tag| uses.of_tag(tag).iter().filter(|found| found.role == TagRole::Granted).count();
            if tags.is_empty() {
                tags.extend(granted.iter().filter(|tag| granters(tag) == 1).cloned());
            }
            let is_own = |id: &AssetId| id == original || effects.iter().any(|own| own.id == *id);
            for tag in named_tags(project, &original.name, effects) {
                let found = uses.of_tag(&tag);
                let is_private =
                    found.len() == uses.count_under(&tag) && found.iter().all(|found| is_own(&found.asset));
                if is_private && !tags.iter().any(|held| held.matches(&tag)) {
                    tags.push(tag);
                }
            }
            let declared = project.declared_tags().map(|(tag, ..)| tag);
            for tag in declared.chain(project.redirects().map(|(old, ..)| old)).chain(&uses.undeclared(project)) {
                known_tags.extend(lineage(tag).map(|tag| tag.key().to_owned()));
            }
        }
        Self { original: original.clone(), effects: effects.to_vec(), tags, known_tags }
    }

    /// Each effect and tag that is copied, with a name for its copy that nothing else has.
    pub fn copies(&self, project: &Project, name: &Name) -> Vec<(Referent, Name)> {
        let stem: String = name.as_str().chars().take(LONGEST_STEM).collect();
        let mut copies: Vec<(Referent, Name)> = Vec::new();
        for OwnEffect { id, link } in &self.effects {
            let ending = ending(&self.original.name, &id.name).unwrap_or(match link {
                Link::Cost => "Cost",
                Link::Cooldown => "Cooldown",
                Link::Applies | Link::Inherits => id.name.as_str(),
            });
            let mut wanted = Name::from(format!("{stem}{ending}").as_str());
            if wanted.asset_flaw().is_some() {
                wanted = format!("{stem}Effect").as_str().into();
            }
            let is_taken = |name: &Name| {
                let id = AssetId::new(Kind::Effect, name.clone());
                let is_given = copies.iter().any(|(_, given)| given.matches(name));
                is_given || project.contains(&id) || project.unreadable_file(&id).is_some()
            };
            copies.push((Referent::Asset(id.clone()), free_name(wanted.as_str(), is_taken)));
        }
        let effects = copies.len();
        for tag in &self.tags {
            let mut wanted = sibling_for(tag, &self.original.name, name);
            if wanted.flaw().is_some() {
                wanted = tag.clone();
            }
            let is_taken = |name: &Name| {
                self.known_tags.contains(name.key()) || copies[effects..].iter().any(|(_, given)| given.matches(name))
            };
            copies.push((Referent::Tag(tag.clone()), free_name(wanted.as_str(), is_taken)));
        }
        copies
    }

    pub fn apply(&self, project: &mut Project, name: &Name, folder: &Folder) {
        let Some(original) = project.item(&self.original) else { return };
        let mut copies = self.copies(project, name);
        // Only an ability's copy speaks of itself where the original did.
        if self.original.kind == Kind::Ability {
            copies.push((Referent::Asset(self.original.clone()), name.clone()));
        } else {
            let asset = sheet_links::without_marks(original.asset.clone());
            project.put(Item { name: name.clone(), folder: folder.clone(), asset, ..original.clone() });
        }
        let new_name = |used: &Referent| copies.iter().find(|(old, _)| old.matches(used)).map(|(_, new)| new.clone());
        for (old, new) in &copies {
            if let Referent::Tag(_) = old {
                project.declare_tag(&Tag(new.clone()));
            } else if let Some(mut item) = old.asset().and_then(|id| project.item(&id)) {
                item.asset = sheet_links::without_marks(item.asset);
                item.asset.rewrite(&mut Rewriter::new(&new_name));
                if item.folder == original.folder {
                    item.folder = folder.clone();
                }
                project.put(Item { name: new.clone(), ..item });
            }
        }
    }
}
