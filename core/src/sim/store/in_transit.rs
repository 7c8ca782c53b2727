//! What is on its way to someone: delayed applications and projectiles.

use smallvec::SmallVec;

use super::*;
use crate::asset::Side;
use crate::library::*;
use crate::sim::clock::{Subject, Time};
use crate::sim::geometry::{Area, Vector};
use crate::sim::index::{SideKey, Sides};

#[derive(Clone, Debug)]
pub(crate) struct Delayed {
    pub age: Age,
    pub due: Time,
    pub spec: Spec,
    pub effect: EffectId,
    pub target: ActorId,
    pub stacks: u32,
    pub link: Option<Maker>,
}

#[derive(Clone, Debug)]
pub(crate) struct Projectile {
    pub age: Age,
    /// Its ability's, with what was frozen at the launch.
    pub spec: Spec,
    pub ability: AbilityId,
    pub node: u32,
    pub flow: Flow,
    pub variables: Option<VariablesId>,
    pub radius: f64,
    pub from: Vector,
    pub velocity: Vector,
    pub launched: Time,
    /// Seconds in which it covers its range.
    pub lifetime: f64,
    /// Whom it is to touch first, and how many seconds after the launch.
    pub contact: Option<(f64, ActorId)>,
    /// That actor has changed its course since. It touches nobody sooner, so it is aimed again only then.
    pub is_in_doubt: bool,
    /// Of that contact, or of its end.
    pub due: Option<Time>,
    /// Those that it has hit or let through, in the order of their ids.
    pub passed: SmallVec<[ActorId; 2]>,
    pub course: Course,
}

/// What a projectile does besides flying straight to one hit (P13).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course {
    pub hits: u32,
    pub pierces_left: u32,
    pub bounces_left: u32,
    /// What it has again after a bounce.
    pub range: f64,
    /// If its fan does not overlap: the age of the first of that, and how many there are.
    pub fan: Option<(Age, u32)>,
    /// When a homing one next turns.
    pub next_turn: Option<Time>,
    /// Then it touches nobody, and does not end, until the game says.
    pub is_left_to_game: bool,
}

impl Projectile {
    pub fn at(&self, time: Time) -> Vector {
        self.from + self.velocity * (time - self.launched).seconds().min(self.lifetime)
    }

    #[inline]
    pub fn definition<'l>(&self, library: &'l Library) -> (SiteId, &'l ProjectileDef) {
        let node = &library.abilities[self.ability].nodes[self.node as usize];
        let Task::Projectile(definition) = &node.task else { unreachable!("only that node launches one") };
        (node.site, definition)
    }

    #[inline]
    pub fn has_passed(&self, actor: ActorId) -> bool {
        self.passed.binary_search(&actor).is_ok()
    }

    pub fn pass(&mut self, actor: ActorId) {
        if let Err(place) = self.passed.binary_search(&actor) {
            self.passed.insert(place, actor);
        }
    }
}

impl Store {
    /// The delayed applications that are on their way to it, and its own projectiles.
    pub fn in_transit(&self, actor: ActorId) -> usize {
        self.index.actors[actor].in_transit as usize
    }

    pub fn add_delayed(&mut self, delayed: Delayed) -> Subject {
        let delayed = self.facts.delayed.insert(delayed);
        self.list_delayed(delayed, true);
        Subject::Application(delayed)
    }

    pub fn take_delayed(&mut self, delayed: DelayedId) -> Delayed {
        self.list_delayed(delayed, false);
        self.facts.delayed.take(delayed)
    }

    pub(super) fn list_delayed(&mut self, delayed: DelayedId, list: bool) {
        let Delayed { age, target, link, .. } = self.facts.delayed[delayed];
        let count = &mut self.index.actors[target].in_transit;
        *count = if list { *count + 1 } else { *count - 1 };
        if let Some(maker) = link {
            self.index.links.set((maker, age), Linked::Delayed(delayed), list);
        }
    }

    /// Oldest first.
    pub fn in_flight(&self) -> impl Iterator<Item = ProjectileId> {
        self.index.in_flight.values()
    }

    #[inline]
    pub fn has_projectiles(&self) -> bool {
        !self.index.in_flight.is_empty()
    }

    /// With ages from `first` on, oldest first.
    pub fn in_flight_from(&self, first: Age) -> impl Iterator<Item = (Age, ProjectileId)> {
        self.index.in_flight.iter_from(first)
    }

    pub fn projectile_of_age(&self, age: Age) -> Option<ProjectileId> {
        self.index.in_flight.get(age)
    }

    pub fn add_projectile(&mut self, library: &Library, projectile: Projectile) -> ProjectileId {
        let projectile = self.facts.projectiles.insert(projectile);
        self.list_projectile(library, projectile, true);
        projectile
    }

    pub fn take_projectile(&mut self, library: &Library, projectile: ProjectileId) -> Projectile {
        self.list_projectile(library, projectile, false);
        let taken = self.facts.projectiles.take(projectile);
        if let Some(variables) = taken.variables
            && !library.abilities[taken.ability].is_per_actor
        {
            self.ended.push(Ended::Variables(variables));
        }
        taken
    }

    pub(super) fn file_path(&mut self, library: &Library, id: ProjectileId) {
        let projectile @ &Projectile { from, velocity, lifetime, radius, .. } = &self.facts.projectiles[id];
        let is_hostile = projectile.definition(library).1.side == Side::Enemies;
        let side = if is_hostile { self.facts.actors[projectile.spec.source].side() } else { SideKey::NEUTRAL };
        self.index.paths.file(id, Some((Area::along(from, from + velocity * lifetime, radius), side)), 0.0);
    }

    pub(super) fn list_projectile(&mut self, library: &Library, projectile: ProjectileId, list: bool) {
        let Projectile { age, spec: Spec { source, .. }, .. } = self.facts.projectiles[projectile];
        if list {
            self.file_path(library, projectile);
        } else {
            self.index.paths.file(projectile, None, 0.0);
        }
        self.list_contact(projectile, list);
        self.index.in_flight.set(age, projectile, list);
        let count = &mut self.index.actors[source].in_transit;
        *count = if list { *count + 1 } else { *count - 1 };
    }

    fn list_contact(&mut self, projectile: ProjectileId, list: bool) {
        if let Projectile { age, contact: Some((_, victim)), .. } = self.facts.projectiles[projectile] {
            self.index.actors[victim].watchers.set(Signal::CONTACT, Watcher::Projectile(age, projectile), list);
        }
    }

    /// The projectiles that are due to hit the actor, and those whose paths overlap its own. In no order, and some twice.
    pub fn projectiles_around(&self, actor: ActorId) -> SmallVec<[ProjectileId; 32]> {
        let mut found = SmallVec::new();
        for watcher in self.watchers(actor, Signal::CONTACT) {
            if let Watcher::Projectile(_, projectile) = watcher {
                found.push(projectile);
            }
        }
        if let Some(way) = self.index.grid.area_of(actor) {
            let sides = Sides::Except(self.facts.actors[actor].side());
            self.index.paths.for_each_near(way, sides, |projectile| found.push(projectile));
        }
        found
    }

    /// `None` if it was already due then.
    pub fn set_contact(
        &mut self,
        projectile: ProjectileId,
        contact: Option<(f64, ActorId)>,
        due: Time,
    ) -> Option<Subject> {
        self.list_contact(projectile, false);
        self.facts.projectiles[projectile].contact = contact;
        self.facts.projectiles[projectile].is_in_doubt = false;
        self.list_contact(projectile, true);
        (self.facts.projectiles[projectile].due.replace(due) != Some(due)).then_some(Subject::Projectile(projectile))
    }

    /// If it was to touch that actor first, it has to be aimed again.
    pub fn pass_through(&mut self, projectile: ProjectileId, actor: ActorId) {
        self.facts.projectiles[projectile].pass(actor);
    }

    /// The actor that it was to touch first may not be there then.
    pub fn doubt_contact(&mut self, projectile: ProjectileId) {
        self.facts.projectiles[projectile].is_in_doubt = true;
    }

    pub fn take_projectile_from_game(&mut self, projectile: ProjectileId) {
        self.facts.projectiles[projectile].course.is_left_to_game = false;
    }

    /// Its timer has gone off.
    pub fn clear_due(&mut self, projectile: ProjectileId) {
        self.facts.projectiles[projectile].due = None;
    }
}
