//! Gives one version of a project the names of another, so that the two can be compared.

use std::cell::LazyCell;

use gasworks_core::authoring::*;

use super::Renaming;
use super::published::tags_in;
use crate::Project;

/// A version, with the renames that it has been given.
pub struct Aligned {
    pub bundle: Bundle,
    pub renamings: Vec<Renaming>,
}

/// `before`, with each thing called as it is in `after`. Either may be the one that has the record.
pub fn with_names_of(before: &Bundle, after: &Bundle) -> Aligned {
    let mut aligning = Aligning { project: before.clone().into(), renamings: Vec::new() };
    // Curves come last, since their entries go by the new names of their tables.
    let kinds = RenameKind::all().filter(|kind| *kind != RenameKind::Curve).chain([RenameKind::Curve]);
    for kind in kinds {
        let mut pairs = Vec::new();
        for (old, now) in after.former_names(kind) {
            pairs.push((old.clone(), now.clone()));
        }
        let own = &aligning.project.bundle;
        for (old, now) in own.former_names(kind) {
            if super::exists(after, kind, old) && !super::exists(after, kind, now) {
                pairs.push((now.clone(), old.clone()));
            }
        }
        for (from, to) in pairs {
            if super::exists(&aligning.project.bundle, kind, &from) {
                aligning.rename(Renaming::new(kind.called(from), to));
            }
        }
    }
    aligning.follow_redirects(before, after);
    Aligned { bundle: aligning.project.bundle, renamings: aligning.renamings }
}

struct Aligning {
    project: Project,
    renamings: Vec<Renaming>,
}

impl Aligning {
    /// One that is refused, as when both names are there, leaves the two as different things.
    fn rename(&mut self, renaming: Renaming) -> bool {
        let Ok(renamed) = renaming.apply(&self.project) else { return false };
        self.project = renamed.project;
        if let Some(kind) = RenameKind::of(&renaming.what) {
            super::record::retarget(&mut self.project.bundle.renamed, kind, renaming.what.name(), &renaming.to);
        }
        self.renamings.push(renaming);
        true
    }

    /// Not a merge, nor a move to another parent: those can change what assets do, which a comparison has to show.
    fn follow_redirects(&mut self, before: &Bundle, after: &Bundle) {
        let (earlier, later) = (Redirects::of(before), Redirects::of(after));
        let mut added: Vec<&Tag> = Vec::new();
        for (from, _) in after.all::<Tags>().flat_map(|(_, file)| file.redirects.iter()) {
            if earlier.resolve(from).is_some_and(|meant| meant.matches(from)) {
                added.push(from);
            }
        }
        added.sort_by_key(|from| from.as_str().split('.').count());
        let still_used = LazyCell::new(|| {
            let users = after.assets.values().filter(|asset| asset.kind() != Kind::Tags);
            users.flat_map(tags_in).collect::<Vec<Tag>>()
        });
        let mut followed = Vec::new();
        for from in added {
            let Some(new) = later.resolve(from) else { continue };
            // Its parent may have been renamed just now.
            let mut old = Referent::Tag(from.clone());
            for renaming in &self.renamings {
                old = renaming.new_name(&old).map_or(old.clone(), |name| old.called(name));
            }
            let parent = |tag: &Tag| tag.parent().map(|parent| parent.key().to_owned());
            if parent(&Tag(old.name().clone())) == parent(&new)
                && !still_used.iter().any(|tag| tag.is_under(from))
                && self.rename(Renaming::new(old, new.0))
            {
                followed.push(from);
            }
        }
        // The redirect is part of the rename, and no change of its own.
        for (name, later) in after.all::<Tags>() {
            if followed.is_empty() || self.project.bundle.get::<Tags>(name).is_none() {
                continue;
            }
            self.project.update(name.clone(), |file: &mut Tags| {
                for (from, to) in later.redirects.iter().filter(|(from, _)| followed.contains(&from)) {
                    file.redirects.set(from.clone(), to.clone());
                }
            });
        }
    }
}
