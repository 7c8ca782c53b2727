//! The parts of abilities that a game with its own physics and animation takes over (P14).

use super::*;
use crate::sim::geometry::Vector;
use crate::sim::ids::{ProjectileId, WaitId};
use crate::sim::space::Actors;
use crate::sim::store::{Montage, Progress, Swing};

/// # What a game knows better
///
/// Each `leave_…` holds for what begins from then on.
impl World {
    /// A `Targets` node sends [`EventKind::TargetsWanted`], and waits for [`answer_targets`](Self::answer_targets),
    /// instead of looking among the actors itself.
    pub fn leave_targets_to_game(&mut self, leave: bool) {
        self.leave(Part::Targets, leave);
    }

    /// A montage does not move with time, but by [`play_montage_to`](Self::play_montage_to) and
    /// [`notify`](Self::notify), so that it follows the game's own animation.
    pub fn leave_montages_to_game(&mut self, leave: bool) {
        self.leave(Part::Montages, leave);
    }

    /// A weapon trace sends [`EventKind::TraceWanted`], and makes no tests of its own.
    pub fn leave_traces_to_game(&mut self, leave: bool) {
        self.leave(Part::Traces, leave);
    }

    /// A projectile sends [`EventKind::ProjectileWanted`], and hits only what is reported.
    pub fn leave_projectiles_to_game(&mut self, leave: bool) {
        self.leave(Part::Projectiles, leave);
    }

    /// A dash sends [`EventKind::DashWanted`], and does not move its actor.
    pub fn leave_dashes_to_game(&mut self, leave: bool) {
        self.leave(Part::Dashes, leave);
    }

    /// An area sends [`EventKind::AreaWanted`], and holds only those that are reported.
    pub fn leave_areas_to_game(&mut self, leave: bool) {
        self.leave(Part::Areas, leave);
    }

    pub(crate) fn leave(&mut self, part: Part, leave: bool) {
        self.log(|| Call::Leave(part, leave));
        self.change(|sim| {
            let left = &mut sim.store.settings_mut().left_to_game;
            *match part {
                Part::Targets => &mut left.targets,
                Part::Montages => &mut left.montages,
                Part::Traces => &mut left.traces,
                Part::Projectiles => &mut left.projectiles,
                Part::Dashes => &mut left.dashes,
                Part::Areas => &mut left.areas,
            } = leave;
        });
    }

    /// All that the world is waiting for the game to do, as the events that asked for it, oldest first. An area's has
    /// the present time.
    ///
    /// A restored world sends them again by itself. After a rollback, ask here.
    pub fn pending(&self) -> Vec<Event> {
        self.sim().pending()
    }

    /// Answers an [`EventKind::TargetsWanted`].
    ///
    /// The node runs `each` for those on its side that pass its `tags`, `where` and `fresh`, up to its limit. They go
    /// by its `order_by`, and otherwise in this order.
    /// Actors that have despawned are passed over.
    pub fn answer_targets(
        &mut self,
        task: TaskHandle,
        targets: impl IntoIterator<Item = ActorHandle>,
    ) -> Result<(), Error> {
        let wait = self.store().find_task(task)?;
        if !matches!(self.store().waits[wait].progress, Progress::Query(_)) {
            return Err(Error::Misuse("that task is no target query"));
        }
        let targets = self.present(targets);
        self.log_actors(task, &targets, TaskCall::AnswerTargets);
        self.call(|sim| sim.answer_targets(wait, targets));
        Ok(())
    }

    /// Says who touches a weapon trace's blade, or an area, now. Sides and tags are the world's to test.
    ///
    /// A trace hits those that it has not hit yet, in this order. An area takes in these and lets all others go, so it
    /// needs a report only when they change.
    pub fn report_contacts(
        &mut self,
        task: TaskHandle,
        touching: impl IntoIterator<Item = ActorHandle>,
    ) -> Result<(), Error> {
        let (store, touching) = (self.store(), self.present(touching));
        let area = store.find_entry(EntryHandle { actor: task.actor, age: task.age }).ok();
        if let Some(area) = area {
            let known = store.entries[area].contacts().ok_or(Error::Stale { kind: "task" })?;
            let is_known = |&actor: &ActorId| known.get(store.actors[actor].serial).is_some();
            if known.len() != touching.len() || !touching.iter().all(is_known) {
                self.log_actors(task, &touching, TaskCall::ReportContacts);
                self.call(|sim| sim.report_area(area, &touching));
            }
            return Ok(());
        }
        let wait = store.find_task(task)?;
        if !matches!(store.waits[wait].progress, Progress::Swing(Swing { is_left_to_game: true, .. })) {
            return Err(Error::Misuse("that task is no weapon trace or area that was left to the game"));
        }
        self.log_actors(task, &touching, TaskCall::ReportContacts);
        self.call(|sim| sim.report_swing(wait, touching));
        Ok(())
    }

    /// Says that a projectile has touched an actor, with its own centre at `place`.
    ///
    /// Returns false if it passes through, as it does through allies, the defeated and those that it has hit. After a
    /// hit it ends with [`EventKind::TaskEnded`], bounces with a new [`EventKind::ProjectileWanted`], or else pierces.
    pub fn report_hit(&mut self, task: TaskHandle, actor: ActorHandle, place: [f64; 2]) -> Result<bool, Error> {
        let (projectile, centre) = (self.find_projectile(task).ok_or(Error::Stale { kind: "task" })?, point(place)?);
        let Ok(victim) = self.store().find_actor(actor) else { return Ok(false) };
        let Some(was_hit) = self.sim().would_hit(projectile, victim) else { return Ok(false) };
        self.log(|| Call::Task(task.age, TaskCall::ReportHit { actor: actor.serial, place, was_hit }));
        self.call(|sim| sim.report_hit(projectile, victim, centre));
        Ok(was_hit)
    }

    /// Ends a weapon trace or a dash, whose ability goes on, or a projectile.
    pub fn finish_task(&mut self, task: TaskHandle) -> Result<(), Error> {
        if let Some(projectile) = self.find_projectile(task) {
            self.log(|| Call::Task(task.age, TaskCall::Finish));
            self.call(|sim| sim.end_flight(projectile));
            return Ok(());
        }
        let wait = self.store().find_task(task)?;
        let progress = &self.store().waits[wait].progress;
        if !matches!(progress, Progress::Swing(Swing { is_left_to_game: true, .. }) | Progress::Dash { .. }) {
            return Err(Error::Misuse("that task is no weapon trace, dash or projectile that was left to the game"));
        }
        self.log(|| Call::Task(task.age, TaskCall::Finish));
        self.call(|sim| sim.finish_wait(wait));
        Ok(())
    }

    /// Plays a montage that was left to the game up to so many seconds in, whatever its rate.
    ///
    /// It passes each notify and window on the way.
    /// At its length, or at infinity, the montage completes.
    pub fn play_montage_to(&mut self, task: TaskHandle, seconds: f64) -> Result<(), Error> {
        let ((wait, rate), seconds) = (self.find_montage(task)?, finite(seconds.clamp(0.0, f64::MAX))?);
        let until = self.store().waits[wait].started + Time::wait(seconds / rate);
        self.log(|| Call::Task(task.age, TaskCall::PlayMontageTo(seconds)));
        self.call(|sim| sim.play_on(wait, until, None));
        Ok(())
    }

    /// Plays the montage up to and including its next notify with this tag, and says whether it has one.
    pub fn notify(&mut self, task: TaskHandle, tag: TagKey) -> Result<bool, Error> {
        let ((wait, _), id) = (self.find_montage(task)?, self.library().catalogue.tag(tag)?);
        let is_ahead = self.sim().has_notify_ahead(wait, id);
        if is_ahead {
            self.log(|| Call::Task(task.age, TaskCall::Notify(tag)));
            self.call(|sim| sim.play_on(wait, Time::NEVER, Some(id)));
        }
        Ok(is_ahead)
    }

    /// With its rate.
    fn find_montage(&self, task: TaskHandle) -> Result<(WaitId, f64), Error> {
        let wait = self.store().find_task(task)?;
        match self.store().waits[wait].progress {
            Progress::Montage(Montage { rate, played_to: Some(_), .. }) => Ok((wait, rate)),
            _ => Err(Error::Misuse("that task is no montage that was left to the game")),
        }
    }

    /// One that was left to the game. It outlives its source.
    pub(crate) fn find_projectile(&self, task: TaskHandle) -> Option<ProjectileId> {
        let store = self.store();
        store.projectile_of_age(task.age).filter(|&projectile| store.projectiles[projectile].course.is_left_to_game)
    }

    /// Each once, and without those that have despawned.
    fn present(&self, actors: impl IntoIterator<Item = ActorHandle>) -> Actors {
        let found = actors.into_iter().filter_map(|actor| self.store().find_actor(actor).ok());
        found.collect::<indexmap::IndexSet<ActorId, rustc_hash::FxBuildHasher>>().into_iter().collect()
    }

    fn log_actors(&mut self, task: TaskHandle, actors: &[ActorId], call: fn(Vec<u32>) -> TaskCall) {
        if self.is_recording() {
            let serials = actors.iter().map(|&actor| self.store().actors[actor].serial).collect();
            self.log(|| Call::Task(task.age, call(serials)));
        }
    }
}

pub(super) fn point([x, y]: [f64; 2]) -> Result<Vector, Error> {
    Ok(Vector(finite(x)?, finite(y)?))
}
