//! Keeps the project's `renamed` (B4), with one entry for each old name that leads straight to the present one.
//!
//! A chain would break as soon as a name in its middle was used again.

use gasworks_core::authoring::*;

use super::{Published, Renamed, Renaming, redirects, table_and_row};
use crate::Project;

impl Renaming {
    /// What the new name has led to so far, if it is an old name of something else. Saves that have it get this
    /// instead.
    pub fn displaced(&self, before: &Bundle) -> Option<Name> {
        present_name(before, &self.what.called(self.to.clone())).filter(|other| !other.matches(self.what.name()))
    }
}

impl Renamed {
    /// Adds the records and redirects by which saves and games follow. `before` is the project that was renamed.
    pub fn record(&mut self, before: &Project, saved: &Bundle, published: &Published) {
        for renaming in &self.renamings {
            let Some(kind) = RenameKind::of(&renaming.what) else { continue };
            let (from, to) = (renaming.what.name(), &renaming.to);
            if from.matches(to) {
                continue;
            }
            let list = &mut self.project.bundle.renamed;
            retarget(list, kind, from, to);
            if published.has(kind, from, saved, &before.bundle) {
                let from = spelling(&before.bundle, kind, from).unwrap_or_else(|| from.clone());
                insert(list, Rename { kind, from, to: to.clone() });
            }
        }
        let of_tags: Vec<&Renaming> =
            self.renamings.iter().filter(|renaming| matches!(renaming.what, Referent::Tag(_))).collect();
        if !of_tags.is_empty() {
            redirects::leave(&of_tags, &published.tags(saved), before, &mut self.project);
        }
    }
}

/// Points the entries that lead to `old` at `new`. One that then leads back to its own start goes.
pub(crate) fn retarget(list: &mut Vec<Rename>, kind: RenameKind, old: &Name, new: &Name) {
    list.retain_mut(|entry| {
        if entry.kind == kind && entry.to.matches(old) {
            entry.to = new.clone();
            return !entry.from.matches(new);
        }
        // A curve's entry goes by the present name of its table.
        if (kind, entry.kind) == (RenameKind::Asset(Kind::CurveTable), RenameKind::Curve) {
            for curve in [&mut entry.from, &mut entry.to] {
                let (table, row) = table_and_row(curve);
                if table.matches(old) {
                    *curve = curve_name(new, &row);
                }
            }
        }
        true
    });
}

/// In order of kind and name, so that two branches seldom add theirs on the same line.
pub(crate) fn insert(list: &mut Vec<Rename>, new: Rename) {
    list.retain(|entry| entry.kind != new.kind || !entry.from.matches(&new.from));
    let order = |entry: &Rename| (entry.kind.word(), entry.from.key().to_owned());
    let place = list.iter().position(|entry| order(entry) > order(&new)).unwrap_or(list.len());
    list.insert(place, new);
}

/// Where the entry from this name leads. Of two, the later counts.
pub(crate) fn target<'l>(list: &'l [Rename], kind: RenameKind, from: &Name) -> Option<&'l Name> {
    list.iter().rfind(|entry| entry.kind == kind && entry.from.matches(from)).map(|entry| &entry.to)
}

/// The name as the thing that has it spells it.
fn spelling(bundle: &Bundle, kind: RenameKind, name: &Name) -> Option<Name> {
    match kind {
        RenameKind::Attribute => bundle.attributes().map(|(held, _)| &held.0).find(|held| held.matches(name)).cloned(),
        RenameKind::Curve => bundle.curve_names().find(|held| held.matches(name)),
        RenameKind::Asset(kind) => {
            bundle.assets.get_key_value(&AssetId::new(kind, name.clone())).map(|(id, _)| id.name.clone())
        }
    }
}

pub fn exists(bundle: &Bundle, kind: RenameKind, name: &Name) -> bool {
    spelling(bundle, kind, name).is_some()
}

pub(super) fn curve_name(table: &Name, row: &Name) -> Name {
    format!("{table}.{row}").as_str().into()
}

/// What something is called now, if this is an old name of it that is not in use again.
pub fn present_name(bundle: &Bundle, what: &Referent) -> Option<Name> {
    let follow = |kind, name: &Name| {
        target(&bundle.renamed, kind, name)?;
        bundle.former_names(kind).into_iter().find(|(old, _)| old.matches(name)).map(|(_, now)| now.clone())
    };
    let kind = RenameKind::of(what)?;
    if kind == RenameKind::Curve
        && let (table, row) = table_and_row(what.name())
        && let Some(table) = follow(RenameKind::Asset(Kind::CurveTable), &table)
    {
        let moved = curve_name(&table, &row);
        return spelling(bundle, kind, &moved).or_else(|| follow(kind, &moved));
    }
    follow(kind, what.name())
}
