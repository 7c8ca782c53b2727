//! Brings in what sheets and tag files hold.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;

use super::actors::ActorIndex;
use super::placing::{Incoming, Scope};
use super::scan::{Contents, Scanned};
use super::sheet::{ActorRows, Base};
use super::{Arrival, Importer};
use crate::curve_sheet::Curves;
use crate::unreal::{curve_csv, row_name};

impl Importer<'_> {
    /// `tables` are the `.uasset` curve tables of this import, by their folded names.
    pub(super) fn sheets(&mut self, tables: &HashMap<String, (&AssetId, &CurveTable)>) {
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
    }

    /// Whether a sheet's one column is an attribute, going by the project and by the other sheets.
    fn are_actors(&self, file: &Scanned, rows: &ActorRows, known_actors: &ActorIndex) -> bool {
        let project = &self.linker.project;
        if self.linker.known(Kind::CurveTable, &file.origin).is_some() {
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
            curves.iter().map(|(name, keys)| (row_name::in_unreal(name.as_str()), keys.clone())).collect()
        };
        // Unreal projects keep the sheet that a table was made from.
        if let Some((id, _)) = uasset.filter(|(_, table)| named_for_unreal(&table.curves) == named_for_unreal(curves)) {
            return self.reports[index].notes.left_out(format!("this sheet, since the {id} has the same curves"));
        }
        let id = self.claim(index, Kind::CurveTable, &file.stem, &file.origin);
        let mut table = CurveTable { curves: curves.clone(), ..CurveTable::default() };
        if let Some(own) = self.linker.project.bundle.get::<CurveTable>(&id.name) {
            row_name::respell(&mut table.curves, own);
            // An export has more keys than its table, which would change the shape of a cubic one.
            if curve_csv::filled(&[(&id.name, own)]) == table.curves && !self.is_placeholder(&id) {
                return self.reports[index].arrivals.push((id, Arrival::Unchanged));
            }
        }
        self.place(index, &id, Incoming { asset: table.into(), origin: &file.origin, scope: Scope::Sheet });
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
