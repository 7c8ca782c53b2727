//! What a world waits for its game to do, as the events that ask for it. They are made from the facts alone, so that
//! they can be listed, and sent again after a restore.

use super::events::{Event, EventKind, Shape};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::geometry::{Capsule, Sector, Vector};
use crate::sim::handles::TaskHandle;
use crate::sim::ids::{Age, EntryId, ProjectileId};
use crate::sim::store::{Circle, Facts, Montage, Progress, Projectile, Swing, Wait};

fn shape(shape: Option<(Capsule, Option<Sector>)>) -> Shape {
    let Some((Capsule { from, to, radius }, sector)) = shape else { return Shape::Everyone };
    match sector {
        Some(Sector { facing, width }) => Shape::Cone { tip: from.into(), radius, facing, width },
        None if from == to => Shape::Circle { centre: from.into(), radius },
        None => Shape::Capsule { from: from.into(), to: to.into(), radius },
    }
}

impl Wait {
    pub fn is_left_to_game(&self) -> bool {
        matches!(
            self.progress,
            Progress::Query(_)
                | Progress::Dash { .. }
                | Progress::Swing(Swing { is_left_to_game: true, .. })
                | Progress::Montage(Montage { played_to: Some(_), .. })
        )
    }

    /// The event of its start. A game hears of every montage, whoever plays it.
    pub(super) fn start(&self, library: &Library, facts: &Facts) -> Option<EventKind> {
        let (definition, ability) = (self.definition(library), library.catalogue[self.ability]);
        let task = TaskHandle { actor: facts.handle(self.owner), age: self.age };
        let node = || library.name_at(definition.site).as_str().into();
        Some(match (&definition.task, &self.progress) {
            (_, &Progress::Query(asked)) => {
                let target = facts.handle(self.flow.target);
                EventKind::TargetsWanted { task, ability, node: node(), target, shape: shape(asked) }
            }
            (_, &Progress::Swing(Swing { reach, radius, start, arc, length, is_left_to_game: true, .. })) => {
                let seconds = length.seconds();
                EventKind::TraceWanted { task, ability, node: node(), reach, radius, angle: start, arc, seconds }
            }
            (_, &Progress::Dash { to, length }) => {
                EventKind::DashWanted { task, ability, node: node(), to: to.into(), seconds: length.seconds() }
            }
            (Task::Montage { name, .. }, Progress::Montage(montage)) => {
                let (seconds, rate) = match montage.pace {
                    Some(pace) => (pace.length.max(0.0), pace.speed),
                    None => ((montage.end - self.started).seconds() * montage.rate, montage.rate),
                };
                EventKind::MontageStarted { task, ability, name: name.clone(), seconds, rate }
            }
            _ => return None,
        })
    }
}

impl EventKind {
    /// Of one that asks for something.
    fn task(&self) -> Option<TaskHandle> {
        match *self {
            Self::TargetsWanted { task, .. }
            | Self::TraceWanted { task, .. }
            | Self::ProjectileWanted { task, .. }
            | Self::DashWanted { task, .. }
            | Self::AreaWanted { task, .. }
            | Self::MontageStarted { task, .. } => Some(task),
            _ => None,
        }
    }
}

impl Sim<'_> {
    fn event(&self, time: Time, actor: ActorId, kind: EventKind) -> Event {
        Event { time: time.duration(), actor: self.store.handle(actor), kind }
    }

    fn task(&self, actor: ActorId, age: Age) -> TaskHandle {
        TaskHandle { actor: self.store.handle(actor), age }
    }

    fn projectile_request(&self, id: ProjectileId) -> (Time, ActorId, EventKind) {
        let flying @ &Projectile { age, ability, radius, from, velocity, launched, lifetime, .. } =
            &self.store.projectiles[id];
        let ((site, definition), source) = (flying.definition(self.library), flying.spec.source);
        let kind = EventKind::ProjectileWanted {
            task: self.task(source, age),
            ability: self.library.catalogue[ability],
            node: self.library.name_at(site).as_str().into(),
            from: from.into(),
            velocity: velocity.into(),
            radius,
            seconds: lifetime,
            homes_on: definition.is_homing.then(|| self.store.handle(flying.flow.target)),
        };
        (launched, source, kind)
    }

    fn area_request(&self, entry: EntryId) -> Option<(Time, ActorId, EventKind)> {
        let held = &self.store.entries[entry];
        let (Circle { centre, radius, .. }, _) = held.circle().zip(held.contacts())?;
        let (task, effect) = (self.task(held.target, held.age), self.library.catalogue[held.effect]);
        Some((
            self.now(),
            held.target,
            EventKind::AreaWanted { task, effect, centre: centre.map(Vector::into), radius },
        ))
    }

    fn requests(&self) -> Vec<(Time, ActorId, EventKind)> {
        let (store, mut requests) = (&self.store, Vec::new());
        for (_, wait) in store.waits.iter().filter(|(_, wait)| wait.is_left_to_game()) {
            requests.extend(wait.start(self.library, store).map(|kind| (wait.age, (wait.started, wait.owner, kind))));
        }
        for (id, flying) in store.projectiles.iter().filter(|(_, flying)| flying.course.is_left_to_game) {
            requests.push((flying.age, self.projectile_request(id)));
        }
        for entry in store.all_areas(self.library) {
            requests.extend(self.area_request(entry).map(|request| (store.entries[entry].age, request)));
        }
        requests.sort_by_key(|&(age, (time, ..))| (time, age));
        requests.into_iter().map(|(_, request)| request).collect()
    }

    /// Oldest first. Between chains.
    pub fn pending(&self) -> Vec<Event> {
        self.requests().into_iter().map(|(time, actor, kind)| self.event(time, actor, kind)).collect()
    }

    pub fn pending_tasks(&self) -> Vec<TaskHandle> {
        self.requests().into_iter().filter_map(|(.., kind)| kind.task()).collect()
    }

    /// After a restore.
    pub fn ask_again(&mut self) {
        for request in self.requests() {
            self.ask(request);
        }
    }

    fn ask(&mut self, (time, actor, kind): (Time, ActorId, EventKind)) {
        if let Some(outbox) = self.observer.outbox_mut() {
            outbox.push_other(time, self.store.handle(actor), kind);
        }
    }

    pub(in crate::sim) fn ask_for_projectile(&mut self, id: ProjectileId) {
        self.ask(self.projectile_request(id));
    }

    pub(in crate::sim) fn ask_for_area(&mut self, entry: EntryId) {
        if let Some(request) = self.area_request(entry) {
            self.ask(request);
        }
    }

    /// Of a projectile or an area that was left to the game.
    pub(in crate::sim) fn tell_of_end_of_task(&mut self, actor: ActorId, age: Age) {
        self.ask((self.now(), actor, EventKind::TaskEnded { task: self.task(actor, age) }));
    }
}
