//! Puts an imported asset in the project, without losing what was done to the one that is there.

use std::collections::HashMap;

use gasworks_core::authoring::*;
use gasworks_project::edit::curves::with_new_numbers;
use gasworks_project::edit::origin::{self, Origin};
use gasworks_project::{Folder, Item, Project};

use super::Arrival;

pub(super) struct Incoming<'o> {
    pub asset: Asset,
    pub origin: &'o str,
    pub scope: Scope,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Whole,
    /// It decides only what its file can hold, so an actor keeps its abilities and a table its shapes.
    Sheet,
    /// It is made from less than the project's own was, so that one counts as edited.
    Poorer,
}

pub(super) fn place(
    project: &mut Project,
    id: &AssetId,
    folder: Folder,
    incoming: Incoming,
    may_overwrite: bool,
) -> Arrival {
    let (Incoming { asset: new, origin: source, scope }, old) = (incoming, project.item(id));
    let checksum = origin::checksum(&new);
    let Some(old) = old else {
        project.put(Item::new(id.name.clone(), folder, origin::stamped(new, source, checksum)));
        return Arrival::Added;
    };
    let (marks, own) = (Origin::of(&old.asset), origin::unmarked(old.asset.clone()));
    let recorded = marks.as_ref().and_then(|marks| marks.checksum);
    let imported_part = if scope == Scope::Sheet { with_rows_of(&own, Asset::blank(id.kind)) } else { own.clone() };
    let (is_edited, is_source_new) = (recorded != Some(&origin::checksum(&imported_part)), recorded != Some(&checksum));
    // Another project's tag file may have the same name.
    let is_edited = is_edited || id.kind == Kind::Tags && marks.as_ref().is_some_and(|marks| marks.source != source);
    let is_edited = is_edited || scope == Scope::Poorer;
    // Another table's sheet may have the same name too.
    let is_edited = is_edited || marks.as_ref().is_some_and(|marks| marks.source != source) && loses_curves(&own, &new);
    let replaced = || if scope == Scope::Sheet { with_rows_of(&new, own.clone()) } else { new.clone() };

    let (asset, arrival) = match Tags::of(&own).zip(Tags::of(&new)) {
        _ if origin::is_placeholder(&old.asset) => (new.clone(), Arrival::Added),
        _ if imported_part == new => return Arrival::Unchanged,
        _ if !is_edited => (replaced(), Arrival::Updated),
        // Tags that were added here and there both belong in the file.
        Some((own_tags, new_tags)) => {
            let (gentle, forced) = (merged(own_tags, new_tags, false), merged(own_tags, new_tags, true));
            match (forced == *own_tags, may_overwrite, is_source_new) {
                (true, ..) => return Arrival::Unchanged,
                (_, _, true) if gentle == forced => (gentle.into(), Arrival::Updated),
                (_, true, _) => (forced.into(), Arrival::Overwritten),
                (.., true) if gentle != *own_tags => (gentle.into(), Arrival::Kept { is_source_new }),
                _ => return Arrival::Kept { is_source_new },
            }
        }
        None if may_overwrite => (replaced(), Arrival::Overwritten),
        None => return Arrival::Kept { is_source_new },
    };
    // A table from Unreal is still that table when a sheet gives it new numbers.
    let kept_source = marks.map(|marks| marks.source).filter(|held| held.starts_with('/') && !source.starts_with('/'));
    project.set(id, origin::stamped(asset, kept_source.unwrap_or(source), checksum));
    arrival
}

fn loses_curves(own: &Asset, new: &Asset) -> bool {
    let Some((own, new)) = CurveTable::of(own).zip(CurveTable::of(new)) else { return false };
    own.curves.names().any(|name| new.curves.find(name).is_none())
}

/// `target`, with what a sheet can hold taken from `rows`.
fn with_rows_of(rows: &Asset, target: Asset) -> Asset {
    match (rows, &target) {
        (Asset::CurveTable(rows), Asset::CurveTable(table)) => with_new_numbers(table, &rows.curves).into(),
        (Asset::Actor(rows), Asset::Actor(actor)) => {
            Actor { attributes: rows.attributes.clone(), ..Actor::clone(actor) }.into()
        }
        (Asset::Tags(rows), Asset::Tags(file)) => {
            Tags { tags: rows.tags.clone(), redirects: rows.redirects.clone(), ..Tags::clone(file) }.into()
        }
        _ => target,
    }
}

fn merged(own: &Tags, new: &Tags, prefers_new: bool) -> Tags {
    let mut merged = own.clone();
    let places: HashMap<&str, usize> = own.tags.names().map(Name::key).zip(0..).collect();
    // A tag that was renamed here does not come back.
    for (tag, comment) in new.tags.iter().filter(|(tag, _)| own.redirects.find(tag).is_none()) {
        match places.get(tag.key()).map(|place| &mut merged.tags[*place].1) {
            Some(held) if held.is_empty() || prefers_new && !comment.is_empty() => held.clone_from(comment),
            Some(_) => {}
            None => merged.tags.push((tag.clone(), comment.clone())),
        }
    }
    for (old, to) in new.redirects.iter().filter(|(old, _)| prefers_new || own.redirects.find(old).is_none()) {
        merged.redirects.set(old.clone(), to.clone());
    }
    merged
}
