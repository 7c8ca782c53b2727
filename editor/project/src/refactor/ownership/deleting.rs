//! What goes with an ability when it is deleted, and what has to stay.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::names::named_tags;
use super::{Ownership, cooldown_tags};
use crate::Project;
use crate::refactor::rename::has_word;
use crate::refactor::tag_uses::lineage;

/// An own effect that something else still needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Kept {
    pub effect: AssetId,
    /// The name of an asset that uses it, or of a file that may.
    pub user: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deletion {
    pub assets: Vec<AssetId>,
    pub effects: Vec<AssetId>,
    /// Those of their cooldowns that nothing uses afterwards.
    pub tags: Vec<Tag>,
    pub kept: Vec<Kept>,
}

/// Who names each effect and each tag. A tag file only declares.
#[derive(Default)]
struct Users<'a> {
    by_name: HashMap<(&'static str, String), Vec<&'a AssetId>>,
    /// The formulas that do not parse, in which any name may stand.
    unparsed: Vec<(&'a AssetId, String)>,
}

impl<'a> Users<'a> {
    fn key(what: &Referent) -> (&'static str, String) {
        (what.noun(), what.name().key().to_owned())
    }

    fn new(project: &'a Project) -> Self {
        let assets = Vec::from_iter(project.bundle.assets.iter().filter(|(id, _)| id.kind != Kind::Tags));
        let walks: Vec<(&AssetId, Walker)> = assets.into_par_iter().map(|(id, asset)| (id, asset.walked())).collect();
        let mut users = Self::default();
        for (id, walk) in walks {
            for Reference { to, .. } in walk.found {
                let names = match to {
                    Referent::Tag(tag) => lineage(&tag).map(Referent::Tag).collect(),
                    other => vec![other],
                };
                for name in names {
                    users.by_name.entry(Self::key(&name)).or_default().push(id);
                }
            }
            users.unparsed.extend(walk.unparsed.into_iter().map(|(_, text)| (id, text)));
        }
        users
    }

    /// An asset that stays and names `what`, or text that does not read and may.
    fn remaining(&self, project: &Project, what: &Referent, going: &HashSet<&AssetId>) -> Option<String> {
        let has_name = |text: &str| has_word(text, what.name().key());
        let named = self.by_name.get(&Self::key(what)).into_iter().flatten();
        let hidden = self.unparsed.iter().filter(|(_, text)| has_name(text)).map(|(id, _)| id);
        if let Some(user) = named.chain(hidden).find(|id| !going.contains(**id)) {
            return Some(user.name.to_string());
        }
        let drafts = project.drafts.iter().map(|(file, text)| (file, Some(&**text)));
        let mut files = drafts.chain(project.unreadable.iter().map(|broken| (&broken.file, broken.text.as_deref())));
        let stays = |file| !project.asset_of_file(file).is_some_and(|id| going.contains(&id));
        let (file, _) = files.find(|&(file, text)| stays(file.as_path()) && text.is_none_or(has_name))?;
        Some(file.display().to_string())
    }
}

impl Deletion {
    /// With the effects that `ownership` gives them, unless something else uses those.
    pub fn new(project: &Project, assets: &[AssetId], ownership: &Ownership) -> Self {
        let mut deletion = Self { assets: assets.to_vec(), effects: Vec::new(), tags: Vec::new(), kept: Vec::new() };
        let own: Vec<&AssetId> = assets.iter().flat_map(|id| ownership.effects(id)).map(|own| &own.id).collect();
        if own.is_empty() {
            return deletion;
        }
        let users = Users::new(project);
        let mut going: HashSet<&AssetId> = own.iter().copied().chain(assets).collect();
        // One that stays keeps those that it uses.
        loop {
            let count = deletion.kept.len();
            for &id in &own {
                if going.contains(id)
                    && let Some(user) = users.remaining(project, &Referent::Asset(id.clone()), &going)
                {
                    going.remove(id);
                    deletion.kept.push(Kept { effect: id.clone(), user });
                }
            }
            if deletion.kept.len() == count {
                break;
            }
        }
        deletion.effects = own.into_iter().filter(|id| going.contains(id)).cloned().collect();
        let mut tags = Vec::new();
        for id in assets {
            tags.extend_from_slice(cooldown_tags(project, ownership.effects(id)));
            tags.extend(named_tags(project, &id.name, ownership.effects(id)));
        }
        for tag in &tags {
            if users.remaining(project, &Referent::Tag(tag.clone()), &going).is_none()
                && is_spare_declaration(project, tag)
                && !deletion.tags.contains(tag)
            {
                deletion.tags.push(tag.clone());
            }
        }
        deletion
    }

    pub fn apply(&self, project: &mut Project) {
        for id in self.effects.iter().chain(&self.assets) {
            project.drop_draft(id);
            project.remove(id);
        }
        for tag in &self.tags {
            project.delete_tag(tag);
        }
    }
}

/// Whether a tag is declared, and neither the tag files nor the settings say more of it.
fn is_spare_declaration(project: &Project, tag: &Tag) -> bool {
    !project.files_declaring(tag).is_empty()
        && !project.declared_tags().any(|(other, ..)| other.is_under(tag) && !other.matches(tag))
        && !project.redirects().any(|(old, new, _)| [old, new].iter().any(|end| end.is_under(tag) || tag.is_under(end)))
        && !project.bundle.vitals.defeated.as_ref().is_some_and(|defeated| defeated.is_under(tag))
}
