//! Builds the indexes from the facts alone: for a restore, and to hold the kept ones to.

use super::*;
use crate::library::Id;
use crate::sim::index::Freshness;

impl Store {
    /// The facts have to be those of a moment between two chains.
    pub fn from_facts(library: &Library, facts: Facts) -> Self {
        let mut store = Self::default();
        store.take_on(library, facts);
        store
    }

    /// The same in the memory of its own indexes, if those were of this library. No sleeper stays.
    pub fn take_on(&mut self, library: &Library, facts: Facts) {
        self.index.clear();
        (self.facts, self.stride) = (facts, library.attributes.len() as u32);
        for actor in self.facts.actors.ids() {
            self.index_actor(library, actor);
        }
        for actor in self.facts.actors.ids() {
            self.index_own_facts(library, actor);
        }
        let runs: Vec<RunId> = self.facts.runs.iter().map(|(run, _)| run).collect();
        for run in runs {
            self.list_run(library, run, true, &mut |_, _, _| {});
        }
        let entries: Vec<EntryId> = self.facts.entries.iter().map(|(entry, _)| entry).collect();
        for entry in entries {
            self.index_entry(library, entry);
            self.index_area(library, entry);
        }
        let waits: Vec<WaitId> = self.facts.waits.iter().map(|(wait, _)| wait).collect();
        for wait in waits {
            let Wait { owner, skips_to, ref open_windows, .. } = self.facts.waits[wait];
            self.hold_tags(library, owner, &open_windows.clone(), true, &mut |_, _, _| {});
            self.list_wait(library, wait, true);
            self.set_skip(wait, skips_to);
        }
        let projectiles: Vec<ProjectileId> = self.facts.projectiles.iter().map(|(flying, _)| flying).collect();
        for projectile in projectiles {
            self.list_projectile(library, projectile, true);
        }
        let delayed: Vec<DelayedId> = self.facts.delayed.iter().map(|(delayed, _)| delayed).collect();
        for delayed in delayed {
            self.list_delayed(delayed, true);
        }
        self.forget_signals();
    }

    fn index_own_facts(&mut self, library: &Library, actor: ActorId) {
        let Actor { loose_tags, detached_tags, .. } = &self.facts.actors[actor];
        let loose = loose_tags.iter().flat_map(|(tag, count)| std::iter::repeat_n(tag, count as usize));
        for tag in loose.chain(detached_tags.iter().copied()) {
            self.index.actors[actor].tags.change(&library.tags, tag, true);
        }
        for attribute in library.attributes.ids() {
            if self.values_of(actor, attribute).is_present {
                self.link_attribute(library, actor, attribute, true);
            }
        }
        for grant in 0..self.facts.actors[actor].grants.len() {
            self.list_grant(library, actor, self.facts.actors[actor].grants[grant].ability, true);
        }
        self.list_buffered(library, actor, true);
        self.list_tenure(actor, true);
        self.list_pursuer(actor, true);
        self.review_presence(library, actor);
    }

    fn index_entry(&mut self, library: &Library, entry: EntryId) {
        self.list_entry(library, entry, true);
        self.list_links(entry, true);
        let Entry { effect, target, is_on: true, .. } = self.facts.entries[entry] else { return };
        let definition = &library.effects[effect];
        for row in 0..definition.lasting_modifiers().len() {
            self.link_modifier(library, entry, row, Some(self.facts.entries[entry].magnitudes[row]), true);
        }
        self.hold_defences(definition, entry, true);
        self.hold_tags(library, target, &definition.granted_tags, true, &mut |_, _, _| {});
    }

    /// Listing things sent the same signals as making them would, but no fact has changed.
    fn forget_signals(&mut self) {
        for slot in self.facts.values.ids() {
            let status = self.index.live.status_mut(slot);
            (status.freshness, status.has_new_inputs) = ([Freshness::Settled; 2], false);
        }
        self.index.live.forget_stale();
        self.index.rechecks.clear();
    }

    /// Takes another store's place. Its sleepers stay, and wake, since anything may have changed.
    pub fn replace(&mut self, with: Self) {
        let sleepers = std::mem::replace(self, with).index.sleepers;
        self.index.adopt_sleepers(sleepers);
        self.index.sleepers.wake_all();
    }

    /// Roughly what it costs to rebuild.
    pub fn size(&self) -> usize {
        let Facts { actors, values, entries, runs, waits, delayed, projectiles, .. } = &self.facts;
        actors.len() + values.len() + entries.len() + runs.len() + waits.len() + delayed.len() + projectiles.len()
    }

    /// Panics unless each index equals a rebuilt one. Only between chains, and with all values settled.
    pub fn verify_indexes(&self, library: &Library) {
        let mut rebuilt = Self::from_facts(library, self.facts.clone()).index;
        rebuilt.adopt_sleepers(self.index.sleepers.clone());
        let Index {
            actors,
            live,
            presence,
            grid,
            areas,
            paths,
            in_flight,
            skipping_swings,
            rivals,
            links,
            touched,
            unsummoned,
            most_held,
            sleepers: _,
            rechecks: _,
        } = &self.index;
        for actor in self.facts.actors.ids() {
            assert_eq!(actors[actor], rebuilt.actors[actor], "the index of actor {}", actor.index());
        }
        assert_eq!(*live, rebuilt.live, "the index of live values");
        assert_eq!((in_flight, skipping_swings), (&rebuilt.in_flight, &rebuilt.skipping_swings));
        assert_eq!((rivals, links), (&rebuilt.rivals, &rebuilt.links));
        assert_eq!((presence, touched, unsummoned), (&rebuilt.presence, &rebuilt.touched, &rebuilt.unsummoned));
        assert!(areas.agrees_with(&rebuilt.areas), "the grid of areas");
        assert!(*most_held >= rebuilt.most_held);
        assert!(grid.agrees_with(&rebuilt.grid) && paths.agrees_with(&rebuilt.paths), "the grids");
    }
}
