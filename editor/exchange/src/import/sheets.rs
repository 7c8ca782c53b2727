//! Brings in what sheets and tag files hold.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use gasworks_project::edit::curves::{with_new_numbers, without_shapes};
use gasworks_project::edit::origin::{self, Origin};
use gasworks_project::edit::sheet_links::Mark;

use super::actors::ActorIndex;
use super::placing::{Incoming, Scope};
use super::scan::{Contents, Scanned};
use super::sheet::{ActorRows, Base, Sheet};
use super::{Arrival, Importer};
use crate::curve_sheet::Curves;
use crate::curve_sheet::table_titles::TableTitles;
use crate::unreal::{curve_csv, row_name};

impl Importer<'_> {
    /// `tables` are the `.uasset` curve tables of this import, by their folded names.
    pub(super) fn sheets(&mut self, tables: &HashMap<String, (&AssetId, &CurveTable)>) {
        let before = self.linker.project.clone();
        let (known_actors, mut actor_sheets) = (ActorIndex::of(&self.linker.project), Vec::new());
        for (index, file) in self.files.iter().enumerate() {
            match &file.contents {
                Ok(Contents::Tags(tags)) => _ = self.bring(index, &file.stem, &file.origin, tags.clone().into()),
                Ok(Contents::Actors(rows)) => actor_sheets.push((index, rows)),
                Ok(Contents::ConstantsOrActors(_, rows)) if self.are_actors(file, rows, &known_actors) => {
                    actor_sheets.push((index, rows))
                }
                Ok(Contents::Curves(curves) | Contents::ConstantsOrActors(curves, _)) => {
                    self.curve_sheet(index, curves, tables.get(&fold(&file.stem)).copied())
                }
                Ok(Contents::MetaData(bases)) => self.meta_data(index, bases),
                _ => {}
            }
        }
        self.actors(&actor_sheets, known_actors);
        // Last, since their formulas may read the curves and attributes of the others.
        for (index, file) in self.files.iter().enumerate() {
            if let Ok(Contents::Assets(rows)) = &file.contents {
                self.asset_table(index, rows);
            }
        }
        self.mark_sheets(&before);
    }

    /// Whether a sheet's one column is an attribute, going by the project and by the other sheets.
    fn are_actors(&self, file: &Scanned, rows: &ActorRows, known_actors: &ActorIndex) -> bool {
        let project = &self.linker.project;
        if self.linker.known(Kind::CurveTable, &file.origin).is_some() || self.linked_table(file).is_some() {
            return false;
        }
        let mut named = HashSet::new();
        for other in self.files {
            if let Ok(Contents::Actors(rows)) = &other.contents {
                named.extend(rows.iter().map(|(name, _)| fold(name)));
            }
        }
        let is_attribute = |base: &Base| {
            project.bundle.attributes().any(|(name, held)| !held.meta && name.key() == fold(&base.attribute))
        };
        rows.iter().any(|(name, _)| named.contains(&fold(name)) || known_actors.knows(project, name))
            || rows.first().is_some_and(|(_, bases)| bases.iter().any(is_attribute))
    }

    /// `uasset` is the table of the sheet's name in this import.
    fn curve_sheet(&mut self, index: usize, curves: &Curves, uasset: Option<(&AssetId, &CurveTable)>) {
        let file = &self.files[index];
        let named_for_unreal = |curves: &Curves| -> Curves {
            curves.iter().map(|(name, keys)| (row_name::in_unreal(name.as_str()), without_shapes(keys))).collect()
        };
        // Unreal projects keep the sheet that a table was made from.
        if let Some((id, _)) = uasset.filter(|(_, table)| named_for_unreal(&table.curves) == named_for_unreal(curves)) {
            return self.reports[index].notes.left_out(format!("this sheet, since the {id} has the same curves"));
        }
        let id =
            self.linked_table(file).unwrap_or_else(|| self.claim(index, Kind::CurveTable, &file.stem, &file.origin));
        let mut table = CurveTable { curves: curves.clone(), ..CurveTable::default() };
        if let Some(own) = self.linker.project.bundle.get::<CurveTable>(&id.name) {
            row_name::respell(&mut table.curves, own);
            // An export has more keys than its table, which would change the shape of a cubic one.
            if curve_csv::filled(&[(&id.name, own)]) == table.curves && !self.is_placeholder(&id) {
                self.note_agreement(file, &id);
                return self.reports[index].arrivals.push((id, Arrival::Unchanged));
            }
        }
        let is_new = !self.linker.project.contains(&id);
        match self.place(index, &id, Incoming { asset: table.into(), origin: &file.origin, scope: Scope::Sheet }) {
            Some(Arrival::Unchanged) => self.note_agreement(file, &id),
            Some(_) if is_new => {
                let TableTitles { interpolation, beyond, .. } =
                    file.sheet.as_ref().map(Sheet::titles).unwrap_or_default();
                let shape = |table: &mut CurveTable| (table.interpolation, table.beyond) = (interpolation, beyond);
                self.linker.project.update(id.name, shape);
            }
            _ => {}
        }
    }

    /// It may have been renamed, and have another origin than the sheet.
    fn linked_table(&self, file: &Scanned) -> Option<AssetId> {
        let mut tables = self.linker.project.bundle.assets.iter().filter(|(id, _)| id.kind == Kind::CurveTable);
        tables.find(|(_, table)| Mark::Link.get(table, &file.origin).is_some()).map(|(id, _)| id.clone())
    }

    /// Records that a table is as its linked sheet has it, so that the sheet's next change is taken for no conflict.
    fn note_agreement(&mut self, file: &Scanned, id: &AssetId) {
        let project = &mut self.linker.project;
        let Some(asset @ Asset::CurveTable(table)) = project.bundle.assets.get(id) else { return };
        if file.is_linked() {
            let checksum = origin::checksum(&with_new_numbers(&CurveTable::default(), &table.curves).into());
            let in_unreal = Origin::of(asset).map(|origin| origin.source).filter(|source| source.starts_with('/'));
            project.set(id, origin::stamped(asset.clone(), in_unreal.unwrap_or(&file.origin), checksum));
        }
    }

    fn actor(&mut self, bases: &[Base]) -> Actor {
        let mut actor = Actor::default();
        for base in bases {
            actor.attributes.set(self.attribute(base), base.value.into());
        }
        actor
    }

    fn meta_data(&mut self, index: usize, bases: &[Base]) {
        let (file, actor) = (&self.files[index], self.actor(bases));
        let Some(before) = self.bring(index, &file.stem, &file.origin, actor.clone().into()) else { return };
        for (name, base) in actor.attributes.iter() {
            let old = before.as_ref().and_then(Actor::of).and_then(|old| old.attributes.find(name)?.constant());
            self.defaults.push((name.clone(), old.unwrap_or(0.0), base.constant().unwrap_or(0.0)));
        }
    }
}
