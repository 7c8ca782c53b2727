//! Where actors are, what moves them, and which side they are on.

use super::*;
use crate::library::*;
use crate::sim::clock::{Subject, Time};
use crate::sim::geometry::{Area, Motion, Vector};
use crate::sim::index::{Headcount, SideKey, Sides, SortedSet};

/// What moves an actor, while its motion lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Still,
    Walk,
    Dash,
    Push,
}

/// The distance from its target at which a walker stops (P10).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    Within(f64),
    Beyond(f64),
}

impl Actor {
    #[inline]
    pub fn side(&self) -> SideKey {
        self.team.as_ref().map_or(SideKey::of_serial(self.founder), |team| SideKey::of_team(team.hash))
    }

    /// One that is steered walks, whatever its AI.
    pub fn duties(&self) -> Ai {
        Ai { walking: self.ai.walking || self.steering.is_some(), ..self.ai }
    }

    /// All that it touches on its path, with another radius than its own. A path that it has ended counts too, so that
    /// a restored world searches, and is billed, as the saved one was (T8).
    pub fn path(&self, radius: f64) -> Area {
        Area::along(self.motion.from, self.motion.to, radius)
    }
}

impl Store {
    /// A walk keeps its goal.
    pub fn set_motion(&mut self, library: &Library, actor: ActorId, motion: Motion, gait: Gait) {
        let moved = &mut self.facts.actors[actor];
        (moved.motion, moved.gait) = (motion, gait);
        if gait != Gait::Walk {
            moved.goal = None;
        }
        self.file_on_grid(library, actor);
        self.index.signal(actor, Signal::PLACE);
    }

    /// Says whether it has turned.
    pub fn set_facing(&mut self, actor: ActorId, facing: f64) -> bool {
        let has_turned = std::mem::replace(&mut self.facts.actors[actor].facing, facing) != facing;
        if has_turned {
            self.index.signal(actor, Signal::PLACE);
        }
        has_turned
    }

    /// Of the walk that it is about to begin.
    pub fn set_goal(&mut self, actor: ActorId, goal: Option<(ActorId, Goal)>) {
        self.facts.actors[actor].goal = goal.map(|(_, goal)| goal);
        if let Some((pursued, _)) = goal {
            self.set_pursued(actor, Some(pursued));
        }
    }

    pub(super) fn set_pursued(&mut self, actor: ActorId, pursued: Option<ActorId>) {
        if self.facts.actors[actor].pursued != pursued {
            self.list_pursuer(actor, false);
            self.facts.actors[actor].pursued = pursued;
            self.list_pursuer(actor, true);
        }
    }

    pub(super) fn list_pursuer(&mut self, actor: ActorId, list: bool) {
        if let Some(pursued) = self.facts.actors[actor].pursued {
            self.index.actors[pursued].pursuers.set(actor, (), list);
        }
    }

    /// Those that walk to it or from it, and some that have stopped.
    #[inline]
    pub fn pursuers(&self, actor: ActorId) -> &SortedSet<ActorId> {
        &self.index.actors[actor].pursuers
    }

    pub fn set_steering(&mut self, actor: ActorId, way: Option<Vector>) {
        self.facts.actors[actor].steering = way;
        self.index.signal(actor, Signal::WALK);
    }

    /// `None` if its alarm is already set for then, or sooner.
    #[inline]
    pub fn advance_alarm(&mut self, actor: ActorId, at: Time) -> Option<Subject> {
        let alarm = &mut self.facts.actors[actor].alarm;
        (at < *alarm).then(|| {
            *alarm = at;
            Subject::Place(actor)
        })
    }

    pub fn clear_place_alarm(&mut self, actor: ActorId) {
        self.facts.actors[actor].alarm = Time::NEVER;
    }

    /// Files the actor, and the areas that are round it, under its path.
    pub fn file_on_grid(&mut self, library: &Library, actor: ActorId) {
        let body = &self.facts.actors[actor];
        let filed = (!body.is_gone).then(|| (body.path(body.radius), body.side()));
        self.index.grid.file(actor, filed, library.typical_reach);
        for entry in self.areas_held_by(actor) {
            self.file_area(library, entry);
        }
    }

    /// Visits once each actor on those sides that touches the area or will on its present way, and perhaps others.
    #[inline]
    pub fn for_actors_near(&self, area: Area, sides: Sides, visit: impl FnMut(ActorId)) {
        self.index.grid.for_each_near(area, sides, visit);
    }
}

/// Sides.
impl Store {
    /// Visits each that is present, side by side, and each side's in spawn order.
    pub fn for_actors_on(&self, sides: Sides, visit: impl FnMut(ActorId)) {
        self.index.presence.visit(sides, visit);
    }

    #[inline]
    pub fn headcount(&self, sides: Sides) -> Headcount {
        self.index.presence.count(sides)
    }

    /// Present and not defeated.
    #[inline(always)]
    pub fn is_standing(&self, actor: ActorId) -> bool {
        self.index.actors[actor].is_standing
    }

    /// Its projectiles and the areas whose source it is go by its new side.
    pub fn set_team(&mut self, library: &Library, actor: ActorId, team: Option<HashedName>) {
        // The same team may be known by its hash alone, and would then be saved differently.
        if self.facts.actors[actor].team == team {
            return;
        }
        self.list_presence(library, actor, false);
        self.facts.actors[actor].team = team;
        self.list_presence(library, actor, true);
        self.file_on_grid(library, actor);
        for projectile in self.in_flight().collect::<Vec<_>>() {
            self.file_path(library, projectile);
        }
        for entry in self.all_areas(library) {
            self.file_area(library, entry);
        }
    }

    pub(super) fn list_presence(&mut self, library: &Library, actor: ActorId, list: bool) {
        let (side, serial) = (self.facts.actors[actor].side(), self.facts.actors[actor].serial);
        self.index.presence.actors.set((side, (serial, actor)), (), list);
        self.index.presence.change_count(side, if list { 1 } else { -1 }, 0);
        if !self.facts.actors[actor].is_summon {
            self.index.unsummoned = if list { self.index.unsummoned + 1 } else { self.index.unsummoned - 1 };
        }
        self.set_standing(actor, list && !self.has_defeated_tag(library, actor));
    }

    pub fn has_defeated_tag(&self, library: &Library, actor: ActorId) -> bool {
        library.defeated.is_some_and(|defeated| self.tags(library, actor).has(defeated))
    }

    /// After a change to a tag that may decide whether it stands, or is in an area.
    #[inline(never)]
    pub(super) fn review_presence(&mut self, library: &Library, actor: ActorId) {
        let Actor { serial: spawned, is_gone: false, .. } = self.facts.actors[actor] else { return };
        self.set_standing(actor, !self.has_defeated_tag(library, actor));
        self.index.rechecks.push(Recheck::Presence { spawned, actor });
    }

    fn set_standing(&mut self, actor: ActorId, is_standing: bool) {
        if std::mem::replace(&mut self.index.actors[actor].is_standing, is_standing) != is_standing {
            self.index.presence.change_count(self.facts.actors[actor].side(), 0, if is_standing { 1 } else { -1 });
            self.index.signal(ActorId::at(0), Signal::STANDING);
        }
    }
}
