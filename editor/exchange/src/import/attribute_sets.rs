//! Brings in the attribute sets that a project's code declares. They are merged attribute by attribute, since bounds
//! and hooks are written here by hand.

use gasworks_analysis::report::listed;
use gasworks_core::authoring::*;
use gasworks_project::edit::origin::{self, Origin, SheetRow};
use gasworks_project::edit::{pools, to_do};
use gasworks_project::{Item, Project};

use super::{Arrival, Importer};
use crate::unreal::classes::Class;
use crate::unreal::linker::legal_folder;

/// What the code last gave is kept as a sheet's row is, under this name.
const DEFAULTS: &str = "defaults";
/// Where a set clamps its attributes, and turns damage into lost health.
const HOOKS: [&str; 5] = [
    "PreAttributeChange",
    "PreAttributeBaseChange",
    "PostAttributeChange",
    "PreGameplayEffectExecute",
    "PostGameplayEffectExecute",
];

fn defaults_from_code(set: &Asset) -> Map<AttributeName, f64> {
    origin::sheet_rows(set).into_iter().find(|row| row.source == DEFAULTS).map(|row| row.values).unwrap_or_default()
}

/// The imported set that has the attribute, and its place there.
fn imported_place(project: &Project, name: &AttributeName) -> Option<(AssetId, usize)> {
    let mut imported = project.bundle.assets.iter().filter(|(_, asset)| Origin::of(asset).is_some());
    imported.find_map(|(id, asset)| Some((id.clone(), AttributeSet::of(asset)?.attributes.position(name)?)))
}

impl<'a> Importer<'a> {
    pub(super) fn attribute_sets(&mut self) {
        let classes = self.linker.classes;
        for (file, class) in classes.imported().filter(|(_, class)| !classes.attributes_of(class).is_empty()) {
            let (id, origin) = self.name_object(file, Kind::AttributeSet, &class.path);
            let ingredients = self.linker.take_ingredients(Some(class));
            let is_poorer = self.is_poorer(&id, &ingredients);
            if self.is_broken(file, &id) || is_poorer && self.withholds(file, &id) {
                continue;
            }
            let before = self.linker.project.bundle.assets.get(&id).cloned();
            if before.is_none() {
                let folder = legal_folder(self.files[file].folders.iter().map(String::as_str));
                self.linker.project.put(Item::new(id.name.clone(), folder, AttributeSet::default()));
            }
            let last = before.as_ref().map(defaults_from_code).unwrap_or_default();
            let (values, clash) = self.merge_attributes(class, &id, &last);
            let Some(set) = self.linker.project.bundle.assets.get(&id).cloned() else { continue };
            self.note_pools(&set);
            self.note_hooks(class);

            let set = ingredients.noted_in(origin::marked(set, &origin));
            let set = origin::with_sheet_rows(set, &[SheetRow { source: DEFAULTS.into(), values }]);
            let set = if last.is_empty() { to_do::with_tasks(set, &self.linker.notes.tasks()) } else { set };
            let arrival = match &before {
                None => Arrival::Added,
                Some(_) if is_poorer => Arrival::Overwritten,
                Some(before) => clash.unwrap_or(if *before == set { Arrival::Unchanged } else { Arrival::Updated }),
            };
            self.linker.project.set(&id, set);
            self.credit(file);
            self.reports[file].arrivals.push((id, arrival));
        }
    }

    /// Returns the defaults to remember, and what became of any that both sides have changed.
    fn merge_attributes(
        &mut self,
        class: &Class<'a>,
        id: &AssetId,
        last: &Map<AttributeName, f64>,
    ) -> (Map<AttributeName, f64>, Option<Arrival>) {
        let (mut values, mut clash, overwrites) = (Map::default(), None, (self.overwrites)(id));
        for declared in self.linker.classes.attributes_of(class) {
            let name = self.linker.attribute_of(Some(class.path.clone()), declared.name);
            let (project, last, mut remembered) =
                (&mut self.linker.project, last.find(&name).copied(), declared.default);
            match imported_place(project, &name) {
                Some((set, place)) if last != Some(declared.default) => {
                    project.update(set.name, |set: &mut AttributeSet| {
                        let default = &mut set.attributes[place].1.default.0;
                        let is_edited = *default != last.unwrap_or(0.0) && *default != declared.default;
                        // The first default from code does not displace a table's.
                        match last.filter(|_| is_edited) {
                            Some(_) if overwrites => (*default, clash) = (declared.default, Some(Arrival::Overwritten)),
                            Some(last) => (remembered, clash) = (last, Some(Arrival::Kept { is_source_new: true })),
                            None if is_edited => {}
                            None => *default = declared.default,
                        }
                    })
                }
                // One that the code gave before has been renamed or deleted here.
                None if last.is_none() && project.attribute(&name).is_none() => {
                    let (description, default) = (declared.description.to_owned(), Number(declared.default));
                    let attribute = Attribute { description, default, ..Attribute::default() };
                    project.update(id.name.clone(), |set: &mut AttributeSet| {
                        set.attributes.push((name.clone(), attribute))
                    });
                }
                _ => {}
            }
            values.set(name, remembered);
        }
        (values, clash)
    }

    fn note_pools(&mut self, set: &Asset) {
        let pools = AttributeSet::of(set).map(pools::unbounded).unwrap_or_default();
        if !pools.is_empty() {
            let names = listed(pools.iter().map(|(pool, _)| format!("`{pool}`")), "and");
            self.linker.notes.unknown(format!("{} {names}", pools::NOT_KNOWN));
        }
    }

    fn note_hooks(&mut self, class: &'a Class<'a>) {
        let classes = self.linker.classes;
        let hooks = HOOKS.iter().filter(|hook| classes.overriding(class, hook).is_some());
        let hooks = listed(hooks.map(|hook| format!("`{hook}`")), "and");
        if !hooks.is_empty() {
            self.linker.notes.left_out(format!("its C++ for {hooks}; write that as bounds and `after_execute`"));
        }
        let names: Vec<&str> = classes.attributes_of(class).iter().map(|declared| declared.name).collect();
        self.linker.note_unread(class, &names);
    }

    /// A default that was set here, or that belongs to a set of the project's own, stays.
    pub(super) fn take_defaults_of_tables(&mut self) {
        for (name, old, new) in std::mem::take(&mut self.defaults) {
            let Some((set, place)) = imported_place(&self.linker.project, &name) else { continue };
            let from_code = self
                .linker
                .project
                .bundle
                .assets
                .get(&set)
                .and_then(|set| defaults_from_code(set).find(&name).copied());
            self.linker.project.update(set.name, |set: &mut AttributeSet| {
                let default = &mut set.attributes[place].1.default.0;
                if *default == old || Some(*default) == from_code {
                    *default = new;
                }
            });
        }
    }
}
