//! An ability's rename takes along the names that are made from its own.

use gasworks_core::authoring::*;
use indexmap::IndexSet;

use super::{Refusal, Renamed, Renaming, Surveyed};
use crate::Project;
use crate::refactor::ownership::{Ownership, carried_names};

/// `renamed` is `before` with the ability alone renamed. A name that cannot follow stays, with its reason.
pub fn carry(renaming: &Renaming, before: &Project, mut survey: Vec<Surveyed>, renamed: &mut Renamed) {
    let Referent::Asset(ability @ AssetId { kind: Kind::Ability, .. }) = &renaming.what else { return };
    let carried = carried_names(before, &ability.name, Ownership::of(before).effects(ability), &renaming.to);
    let mut surveyed = before.clone();
    for (what, to) in carried {
        update(&mut survey, &surveyed, &renamed.project);
        surveyed = renamed.project.clone();
        let next = Renaming::new(what, to);
        match next.apply_alone(&surveyed, &survey) {
            Ok(more) => join(renamed, more),
            Err(Refusal::Unchanged) => {}
            Err(refusal) => renamed.left_behind.push((next.what, refusal)),
        }
    }
    let order: IndexSet<AssetId> = renamed.changes.iter().map(|change| change.asset.clone()).collect();
    renamed.changes.sort_by_key(|change| order.get_index_of(&change.asset));
}

/// Walks only what has changed, since walking is most of a rename's work.
fn update(survey: &mut Vec<Surveyed>, surveyed: &Project, project: &Project) {
    let changed: IndexSet<AssetId> =
        project.bundle.assets.changes_since(&surveyed.bundle.assets).ids.into_iter().collect();
    survey.retain(|(id, ..)| !changed.contains(id));
    for (id, asset) in changed.iter().filter_map(|id| project.bundle.assets.get_key_value(id)) {
        survey.push((id.clone(), asset.clone(), asset.walked()));
    }
}

fn join(renamed: &mut Renamed, mut more: Renamed) {
    // A change names its asset as it was before any of the renames.
    for back in renamed.renamings.iter().rev().filter_map(Renaming::reversed) {
        for change in &mut more.changes {
            back.follow(&mut change.asset);
        }
    }
    renamed.project = more.project;
    renamed.changes.extend(more.changes);
    renamed.settings.extend(more.settings);
    renamed.renamings.extend(more.renamings);
}
