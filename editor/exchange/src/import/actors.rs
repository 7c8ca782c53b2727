//! Puts the rows of sheets in actors. Each sheet decides only the attributes that it has columns for.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use gasworks_project::edit::origin::{self, Origin, SheetRow};
use gasworks_project::{Item, Project};

use super::sheet::{ActorRows, Base};
use super::{Arrival, Importer};
use crate::Notes;
use crate::unreal::linker::{legal_folder, legal_name};
use crate::unreal::tree::ObjectPath;

/// The rows that an actor was imported from, with what each gave it last.
fn rows_of(asset: &Asset) -> Vec<SheetRow> {
    let (Some(actor), Some(Origin { source, checksum, .. })) = (Actor::of(asset), Origin::of(asset)) else {
        return origin::sheet_rows(asset);
    };
    // Without a record of the values, the checksum tells whether they are still the sheet's.
    let imported = Actor { attributes: actor.attributes.clone(), ..Actor::default() };
    let is_untouched = checksum == Some(&origin::checksum(&imported.into()));
    let values = actor.attributes.iter().filter_map(|(name, value)| Some((name.clone(), value.constant()?)));
    let mut rows = origin::sheet_rows(asset);
    if source.contains(": ") {
        rows.push(SheetRow {
            source: source.to_owned(),
            values: if is_untouched { values.collect() } else { Map::default() },
        });
    }
    rows
}

/// Finds the actor that a row is about, even if that has been renamed here.
#[derive(Default)]
pub(super) struct ActorIndex {
    by_source: HashMap<String, Name>,
    by_row_name: HashMap<String, Name>,
}

impl ActorIndex {
    pub fn of(project: &Project) -> Self {
        let mut index = Self::default();
        for (id, asset) in project.bundle.assets.iter().filter(|(id, _)| id.kind == Kind::Actor) {
            for row in rows_of(asset) {
                index.enter(&row.source, &id.name);
            }
        }
        index
    }

    fn enter(&mut self, source: &str, actor: &Name) {
        let row_name = source.split_once(": ").map_or(source, |(_, name)| name);
        for (map, key) in [(&mut self.by_source, fold(source)), (&mut self.by_row_name, fold(row_name))] {
            // A copy of an imported actor has its rows too, but not its name.
            if legal_name(row_name).matches(actor) || !map.contains_key(&key) {
                map.insert(key, actor.clone());
            }
        }
    }

    pub fn knows(&self, project: &Project, row_name: &str) -> bool {
        self.by_row_name.contains_key(&fold(row_name))
            || project.contains(&AssetId::new(Kind::Actor, legal_name(row_name)))
    }
}

/// A row on its way into an actor.
struct Arriving {
    file: usize,
    id: AssetId,
    row: SheetRow,
    has_dropped_some: bool,
}

impl Importer<'_> {
    /// Each sheet comes with its place among the files.
    pub(super) fn actors(&mut self, sheets: &[(usize, &ActorRows)], mut index: ActorIndex) {
        let mut arriving = Vec::new();
        for &(file, rows) in sheets {
            let (mut taken, mut attributes) = (HashSet::new(), HashMap::new());
            for (name, bases) in rows {
                let source = format!("{}: {name}", self.files[file].origin);
                let id = self.actor_for(name, &source, &index, &taken);
                index.enter(&source, &id.name);
                taken.insert(id.clone());
                let mut values = Map::default();
                for base in bases {
                    let attribute =
                        attributes.entry((&base.set, &base.attribute)).or_insert_with(|| self.attribute(base));
                    values.set(attribute.clone(), base.value);
                }
                arriving.push(Arriving { file, id, row: SheetRow { source, values }, has_dropped_some: false });
            }
            self.credit(file);
        }
        // First, so that a column can move from one sheet to another.
        for arriving in &mut arriving {
            let dropped = drop_withdrawn(&mut self.linker.project, &arriving.id, &arriving.row);
            arriving.has_dropped_some = !dropped.is_empty();
            for name in dropped {
                let note = format!("the `{name}` of `{}`, which the sheet no longer gives", arriving.id.name);
                self.reports[arriving.file].notes.left_out(note);
            }
        }
        let in_this_import: HashSet<String> = arriving.iter().map(|arriving| fold(&arriving.row.source)).collect();
        for arriving in arriving {
            self.take_row(arriving, &in_this_import);
        }
    }

    fn actor_for(&mut self, name: &str, source: &str, index: &ActorIndex, taken: &HashSet<AssetId>) -> AssetId {
        let known = index.by_source.get(&fold(source)).or(index.by_row_name.get(&fold(name)));
        let wanted = AssetId::new(Kind::Actor, known.cloned().unwrap_or_else(|| legal_name(name)));
        let is_taken = |name: &Name| {
            let id = AssetId::new(Kind::Actor, name.clone());
            taken.contains(&id) || self.linker.project.contains(&id)
        };
        let id = match taken.contains(&wanted) {
            true => AssetId::new(Kind::Actor, gasworks_project::free_name(wanted.name.as_str(), is_taken)),
            false => wanted,
        };
        if known.is_none() && id.name.as_str() != name {
            self.linker.notes.renamed(format!("`{name}` cannot name a file, and is `{}` here", id.name));
        }
        id
    }

    /// A header such as `Max Health` means the project's `MaxHealth`.
    pub(super) fn attribute(&mut self, Base { set, attribute, .. }: &Base) -> AttributeName {
        let squeezed = |name: &str| fold(&name.replace([' ', '_'], ""));
        let held = self.linker.attribute_names().filter(|held| squeezed(held.as_str()) == squeezed(attribute));
        let nearest = held.min_by_key(|held| (held.key() != fold(attribute), held.key())).map(ToString::to_string);
        self.linker.attribute_of(set.clone().map(ObjectPath), nearest.as_ref().unwrap_or(attribute))
    }

    fn take_row(&mut self, Arriving { file, id, row, has_dropped_some }: Arriving, in_this_import: &HashSet<String>) {
        let (project, report) = (&mut self.linker.project, &mut self.reports[file]);
        let old = project.item(&id);
        if old.is_none() && project.unreadable_file(&id).is_some() {
            report.failure = Some(format!("the project's own file for the {id} did not load; mend it first"));
            return;
        }
        let is_new = old.is_none();
        let mut item = old.unwrap_or_else(|| {
            let folder = legal_folder(self.files[file].folders.iter().map(String::as_str));
            Item::new(id.name.clone(), folder, Actor::default())
        });
        let given: Vec<AttributeName> = row.values.iter().map(|(name, _)| name.clone()).collect();
        let before = Actor::of(&item.asset).cloned().unwrap_or_default();
        let (mut actor, mut rows) = (before.clone(), rows_of(&item.asset));
        let merge = Merge { id: &id, rows: &rows, in_this_import, may_overwrite: (self.overwrites)(&id) };
        let (record, conflict) = merge.apply(row, &mut actor, &mut report.notes);

        let is_changed = actor != before || has_dropped_some;
        let place = rows.iter().position(|held| held.is_from(&record));
        // An actor that is as the sheet has it gets no mark for nothing, unless it is to follow the sheet.
        let is_marked = !rows.is_empty() || self.files[file].is_linked();
        if is_changed || is_marked && place.is_none_or(|place| rows[place] != record) {
            match place {
                Some(place) => rows[place] = record,
                None => rows.push(record),
            }
            // Data of its own would hide what it inherits. A link needs the marks, and an export takes them off.
            let inherited = origin::unmarked(project.bundle.whole_actor(&actor).into());
            let inherits_data = actor.data.is_empty() && !inherited.data().is_empty() && !self.files[file].is_linked();
            item.asset = if inherits_data { actor.into() } else { origin::with_sheet_rows(actor.into(), &rows) };
            project.put(item);
        }
        let arrival = match conflict {
            _ if is_new => Arrival::Added,
            Some(conflict) => conflict,
            None if is_changed => Arrival::Updated,
            None => Arrival::Unchanged,
        };
        report.arrivals.push((id.clone(), arrival));
        if is_changed {
            self.give_attributes(id, &given);
            self.credit(file);
        }
    }

    /// Makes those that the project lacks. An actor that lists its sets is made to list theirs too.
    pub(super) fn give_attributes(&mut self, id: AssetId, given: &[AttributeName]) {
        let Some(asset) = self.linker.project.bundle.assets.get(&id).cloned() else { return };
        let is_given = |name: &Name| given.iter().any(|given| given.matches(name));
        let mut references = asset.references();
        references.retain(|reference| matches!(&reference.to, Referent::Attribute(name) if is_given(name)));
        self.linker.make_missing(references);

        let bundle = &self.linker.project.bundle;
        let Some(mut sets) = Actor::of(&asset).and_then(|actor| bundle.whole_actor(actor).attribute_sets) else {
            return;
        };
        let count = sets.len();
        for (name, set) in bundle.all::<AttributeSet>() {
            if set.attributes.names().any(is_given) && !sets.iter().any(|listed| listed.matches(name)) {
                sets.push(name.clone().into());
            }
        }
        if sets.len() > count {
            self.linker.project.update(id.name, |actor: &mut Actor| actor.attribute_sets = Some(sets));
        }
    }
}

/// Takes out what a row gave before and gives no longer, unless it was edited here or another sheet gives it too.
fn drop_withdrawn(project: &mut Project, id: &AssetId, row: &SheetRow) -> Vec<AttributeName> {
    let Some(asset) = project.bundle.assets.get(id) else { return Vec::new() };
    let mut rows = rows_of(asset);
    let (Some(place), Some(mut actor)) = (rows.iter().position(|held| held.is_from(row)), Actor::of(asset).cloned())
    else {
        return Vec::new();
    };
    let last = rows[place].values.clone();
    rows[place].values.retain(|(name, _)| row.values.find(name).is_some());
    // With no column in common it is another sheet under the same name, as every download is `Sheet1.csv`.
    if rows[place].values.is_empty() {
        return Vec::new();
    }
    let mut dropped = Vec::new();
    actor.attributes.retain(|(name, own)| {
        let is_as_given = last.find(name).is_some_and(|last| own.constant() == Some(*last));
        let stays = !is_as_given || rows.iter().any(|held| held.values.find(name).is_some());
        if !stays {
            dropped.push(name.clone());
        }
        stays
    });
    if rows[place].values != last {
        project.set(id, origin::with_sheet_rows(actor.into(), &rows));
    }
    dropped
}

struct Merge<'a> {
    id: &'a AssetId,
    rows: &'a [SheetRow],
    /// The folded sources of all the rows that are being imported.
    in_this_import: &'a HashSet<String>,
    may_overwrite: bool,
}

impl Merge<'_> {
    /// Returns what to record of the row, and how a value that differs here fared, if one does.
    fn apply(&self, row: SheetRow, actor: &mut Actor, notes: &mut Notes) -> (SheetRow, Option<Arrival>) {
        let recorded = self.rows.iter().find(|held| held.is_from(&row));
        let (mut values, mut conflict) = (Map::default(), None);
        for (name, new) in row.values.iter() {
            let last = recorded.and_then(|recorded| recorded.values.find(name)).copied();
            let own = actor.attributes.find(name);
            let is_own = |value: f64| own.is_some_and(|own| own.constant() == Some(value));
            let other_sheet = self
                .rows
                .iter()
                .find(|other| !other.is_from(&row) && other.values.find(name).is_some_and(|value| is_own(*value)));
            let is_source_new = last != Some(*new);
            // A newer sheet replaces an older one's number. Of two in one import, neither is the newer.
            let succeeds =
                is_source_new && other_sheet.is_some_and(|other| !self.in_this_import.contains(&fold(&other.source)));
            let is_free = is_own(*new) || succeeds || last.map_or(own.is_none(), is_own);

            if is_free || self.may_overwrite {
                if !is_free {
                    conflict = Some(Arrival::Overwritten);
                }
                if !is_own(*new) {
                    actor.attributes.set(name.clone(), (*new).into());
                }
                values.push((name.clone(), *new));
                continue;
            }
            let holder = other_sheet.map_or("the project", |other| other.sheet());
            let held = own.map_or("none".to_owned(), ToString::to_string);
            notes.left_out(format!("{new} for the `{name}` of `{}`, since {holder} has {held}", self.id.name));
            // A number that a later sheet has replaced is no edit, and no conflict.
            if is_source_new || other_sheet.is_none() {
                let was_new = conflict == Some(Arrival::Kept { is_source_new: true });
                conflict = Some(Arrival::Kept { is_source_new: is_source_new || was_new });
            }
            values.extend(last.map(|last| (name.clone(), last)));
        }
        (SheetRow { source: row.source, values }, conflict)
    }
}
