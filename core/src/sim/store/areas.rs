//! The areas of entries, and who is in each (P11).

use super::*;
use crate::asset::Side;
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::geometry::{Area, Vector};
use crate::sim::index::{SideKey, Sides, SortedMap};

#[derive(Clone, Debug, Default)]
pub(crate) struct AreaState {
    /// `None` while it is closed.
    pub circle: Option<Circle>,
    /// By their places in the order of spawning. One that refused the gift is among them too.
    pub members: SortedMap<u32, Inside>,
    /// If it is left to the game: those that were last reported to touch it, in the same order.
    pub contacts: Option<SortedMap<u32, ActorId>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Inside {
    pub actor: ActorId,
    pub since: Time,
    /// It would have drifted out as soon as it came in, and so stays a while however far away it is.
    pub is_held: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Circle {
    /// `None` if it is round its holder.
    pub centre: Option<Vector>,
    pub radius: f64,
    /// Whose side it goes by.
    pub source: ActorId,
}

pub(crate) type Areas = SmallVec<[EntryId; 4]>;

impl Entry {
    fn area(&self) -> Option<&AreaState> {
        self.extras.as_ref()?.area.as_deref()
    }

    #[inline]
    pub fn circle(&self) -> Option<Circle> {
        self.area()?.circle
    }

    pub fn contacts(&self) -> Option<&SortedMap<u32, ActorId>> {
        self.area()?.contacts.as_ref()
    }

    /// In spawn order.
    pub fn area_members(&self) -> Vec<ActorId> {
        self.area().map_or(Vec::new(), |area| area.members.values().map(|inside| inside.actor).collect())
    }
}

impl Store {
    /// Those that are open round the actor, oldest first.
    #[inline]
    pub fn areas_held_by(&self, actor: ActorId) -> Areas {
        let held = &self.index.actors[actor].own_areas;
        if held.is_empty() { Areas::new() } else { held.values().collect() }
    }

    /// Those that are open, in no order. It looks through every entry.
    pub fn all_areas(&self, library: &Library) -> Areas {
        if !library.uses.areas {
            return Areas::new();
        }
        let open = self.facts.entries.iter().filter(|(_, held)| !held.is_gone && held.circle().is_some());
        open.map(|(entry, _)| entry).collect()
    }

    /// The areas that the actor is in, and the open ones that it touches or its path may cross. Oldest first.
    pub fn areas_around(&self, actor: ActorId) -> Areas {
        let mut found = Areas::new();
        for entry in self.index.actors[actor].in_areas.values() {
            found.push(entry);
        }
        if let Some(way) = self.index.grid.area_of(actor) {
            let sides = Sides::Except(self.facts.actors[actor].side());
            self.index.areas.for_each_near(way, sides, |entry| {
                if !self.is_in_area(entry, actor) {
                    found.push(entry);
                }
            });
        }
        if !self.index.touched.is_empty() {
            found.extend(self.areas_touched_by(actor));
        }
        if found.len() > 1 {
            found.sort_unstable_by_key(|&entry| self.facts.entries[entry].age);
            found.dedup();
        }
        found
    }

    /// As the game has reported.
    fn areas_touched_by(&self, actor: ActorId) -> impl Iterator<Item = EntryId> {
        self.index
            .touched
            .iter_from((actor, 0))
            .map_while(move |((toucher, _), entry)| (toucher == actor).then_some(entry))
    }

    /// With `None`, the area is not left to the game. Returns those that have come or gone.
    pub fn set_contacts(&mut self, entry: EntryId, touching: Option<&[ActorId]>) -> Vec<ActorId> {
        let mut new = SortedMap::default();
        for &actor in touching.unwrap_or_default() {
            new.insert(self.facts.actors[actor].serial, actor);
        }
        let age = self.facts.entries[entry].age;
        let contacts =
            &mut self.facts.entries[entry].extras.get_or_insert_default().area.get_or_insert_default().contacts;
        let (old, mut changed) = (contacts.take().unwrap_or_default(), Vec::new());
        for (one, other, is_new) in [(&old, &new, false), (&new, &old, true)] {
            for (_, actor) in one.iter().filter(|&(serial, _)| other.get(serial).is_none()) {
                self.index.touched.set((actor, age), entry, is_new);
                changed.push(actor);
            }
        }
        *contacts = touching.map(|_| new);
        changed
    }

    pub(super) fn forget_contacts_of(&mut self, actor: ActorId) {
        let serial = self.facts.actors[actor].serial;
        for entry in self.areas_touched_by(actor).collect::<Areas>() {
            self.index.touched.remove((actor, self.facts.entries[entry].age));
            self.extras_mut(entry).area.get_or_insert_default().contacts.get_or_insert_default().remove(serial);
        }
    }

    /// All that an open area covers until its holder's motion next changes.
    pub fn ground_of(&self, entry: EntryId) -> Option<Area> {
        self.index.areas.area_of(entry)
    }

    #[inline]
    pub fn is_in_area(&self, entry: EntryId, actor: ActorId) -> bool {
        self.index.actors[actor].in_areas.get(self.facts.entries[entry].age).is_some()
    }

    pub fn inside(&self, entry: EntryId, actor: ActorId) -> Option<Inside> {
        self.facts.entries[entry].area()?.members.get(self.facts.actors[actor].serial)
    }

    pub fn put_in_area(&mut self, entry: EntryId, inside: Inside) {
        let serial = self.facts.actors[inside.actor].serial;
        self.extras_mut(entry).area.get_or_insert_default().members.insert(serial, inside);
        self.list_inside(entry, inside.actor, true);
    }

    pub fn take_out_of_area(&mut self, entry: EntryId, actor: ActorId) {
        let serial = self.facts.actors[actor].serial;
        self.extras_mut(entry).area.get_or_insert_default().members.remove(serial);
        self.list_inside(entry, actor, false);
    }

    fn list_inside(&mut self, entry: EntryId, actor: ActorId, list: bool) {
        self.index.actors[actor].in_areas.set(self.facts.entries[entry].age, entry, list);
    }

    pub fn set_circle(&mut self, library: &Library, entry: EntryId, circle: Option<Circle>) {
        self.extras_mut(entry).area.get_or_insert_default().circle = circle;
        self.list_circle(library, entry);
    }

    fn list_circle(&mut self, library: &Library, entry: EntryId) {
        let held @ &Entry { target, age, .. } = &self.facts.entries[entry];
        let is_round_holder = held.circle().is_some_and(|circle| circle.centre.is_none());
        self.index.actors[target].own_areas.set(age, entry, is_round_holder);
        self.file_area(library, entry);
    }

    /// Of an entry whose facts were restored.
    pub(super) fn index_area(&mut self, library: &Library, entry: EntryId) {
        if self.facts.entries[entry].area().is_some() {
            self.list_circle(library, entry);
            for member in self.facts.entries[entry].area_members() {
                self.list_inside(entry, member, true);
            }
            let held = &self.facts.entries[entry];
            for actor in held.contacts().into_iter().flat_map(SortedMap::values) {
                self.index.touched.insert((actor, held.age), entry);
            }
        }
    }

    /// Closes the area, and returns those that were in it.
    pub fn empty_area(&mut self, library: &Library, entry: EntryId) -> Vec<ActorId> {
        let members = self.facts.entries[entry].area_members();
        if self.facts.entries[entry].area().is_some() {
            for &member in &members {
                self.take_out_of_area(entry, member);
            }
            self.set_circle(library, entry, None);
        }
        members
    }

    pub(super) fn file_area(&mut self, library: &Library, entry: EntryId) {
        let (held, actors) = (&self.facts.entries[entry], &self.facts.actors);
        let filed = held.circle().map(|Circle { centre, radius, source }| {
            let ground = centre.map_or_else(|| actors[held.target].path(radius), |at| Area::along(at, at, radius));
            let is_hostile = library.effects[held.effect].area.as_ref().is_some_and(|area| area.side == Side::Enemies);
            (ground, if is_hostile { actors[source].side() } else { SideKey::NEUTRAL })
        });
        self.index.areas.file(entry, filed, 0.0);
    }
}
