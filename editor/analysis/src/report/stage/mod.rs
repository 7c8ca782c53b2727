//! A run as it looks from above at one moment.

mod floats;
mod floor;
mod framing;
mod histories;
mod index;
mod reach;
mod reaches;
mod readings;
mod spans;

use gasworks_core::authoring::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Recording, number};
pub use floats::{FLOAT_SECONDS, Float, FloatKind};
pub use floor::{Ground, SHAPE_SECONDS, STRIKE_SECONDS, Shot, Track};
pub use framing::{Corners, widened};
pub use histories::Status;
pub use index::StageIndex;
pub use reach::{Dimension, Figure, Measure, Reach};
pub use reaches::Surveyor;

/// Up to so many actors all have names. Among more, two or more of a kind are a crowd, whose members go unnamed.
const FEW: usize = 8;
/// However many kinds there are.
const MOST_NAMED: usize = 40;
const MOST_STATUSES: usize = 5;

#[derive(Debug)]
pub struct Scene<'r> {
    recording: &'r Recording,
    pub time: Time,
    /// The whole run at once: the actors stand where they start, with the health and effects that they have at `time`.
    pub is_summary: bool,
    /// Some actors were given no places, and are drawn side by side.
    pub has_unplaced: bool,
    /// Those that are present, by id.
    pub bodies: Vec<Body>,
    pub crowds: Vec<Crowd<'r>>,
}

#[derive(Debug)]
pub struct Body {
    pub id: ActorId,
    pub position: Vector,
    /// Zero unless it walks.
    pub velocity: Vector,
    pub facing: f64,
    pub radius: f64,
    pub target: Option<ActorId>,
    pub is_defeated: bool,
    pub is_in_crowd: bool,
    pub health: Option<Health>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Health {
    pub current: f64,
    pub full: f64,
}

impl Health {
    pub fn share(self) -> f64 {
        (self.current / self.full).clamp(0.0, 1.0)
    }
}

#[derive(Debug)]
pub struct Crowd<'r> {
    pub name: &'r Name,
    pub first: ActorId,
    pub standing: usize,
    pub present: usize,
    /// Two corners of those that stand.
    pub corners: Corners,
    /// Of all that are present, together.
    pub health: Option<Health>,
    /// If they all have the same.
    pub target: Option<ActorId>,
}

/// An ability that is running.
#[derive(Debug)]
pub struct Casting<'r> {
    pub ability: &'r Name,
    /// From 0 to 1, if the run shows how long it takes.
    pub progress: Option<f64>,
}

pub fn scene(recording: &Recording, time: Time, is_summary: bool) -> Scene<'_> {
    let (index, shown) = (recording.stage(), if is_summary { Time::ZERO } else { time });
    let mut parties: IndexMap<usize, Vec<usize>, FxBuildHasher> = IndexMap::default();
    let mut bodies = Vec::new();
    for id in index.present.at(shown, usize::MAX).into_iter().rev().map(|span| span.value) {
        let (history, member) = (&index.histories[id.position()], recording.member(id));
        let Some(&Placing { motion, facing, gait, .. }) = recording.placing(id, shown) else { continue };
        let is_walking = !is_summary && gait == Gait::Walk && shown < motion.until;
        let pace = if is_walking { 1.0 / (motion.until - motion.since).seconds() } else { 0.0 };
        let health = history.health.at(time).zip(history.full.at(time));
        parties.entry(recording.party_of(id)).or_default().push(bodies.len());
        bodies.push(Body {
            id,
            position: motion.at(shown),
            velocity: (motion.to - motion.from) * pace,
            facing,
            radius: member.radius,
            target: history.target.at(shown).filter(|target| *target != id),
            is_defeated: !member.is_standing(shown),
            is_in_crowd: false,
            health: health
                .map(|(current, full)| Health { current, full: full.max(current) })
                .filter(|health| health.full > 0.0),
        });
    }
    let (mut crowds, mut named) = (Vec::new(), 0);
    for (party, members) in parties {
        if bodies.len() <= FEW || (members.len() == 1 && named < MOST_NAMED) {
            named += 1;
            continue;
        }
        for &member in &members {
            bodies[member].is_in_crowd = true;
        }
        if members.len() > 1 {
            crowds.push(crowd(
                recording,
                time,
                &recording.parties()[party].name,
                members.iter().map(|&member| &bodies[member]),
            ));
        }
    }
    let has_unplaced = line_up_unplaced(recording, &mut bodies);
    let mut scene = Scene { recording, time, is_summary, has_unplaced, bodies, crowds };
    // It would cost too much for each of a crowd, whose bars go by the most that they have had.
    for place in 0..scene.bodies.len() {
        if let Body { id, is_in_crowd: false, health: Some(Health { current, .. }), .. } = scene.bodies[place]
            && let Some(full) = scene.full_health(id).filter(|full| *full > 0.0)
        {
            scene.bodies[place].health = Some(Health { current, full: full.max(current) });
        }
    }
    scene
}

/// A fight that has nothing to do with places leaves all its actors at the origin, where each would hide the rest.
/// Says whether this is one.
fn line_up_unplaced(recording: &Recording, bodies: &mut [Body]) -> bool {
    let is_at_origin = |placing: &Placing| [placing.motion.from, placing.motion.to] == [Vector::ZERO; 2];
    if !(2..=FEW).contains(&bodies.len()) || !recording.trace.spatial.placings.iter().all(is_at_origin) {
        return false;
    }
    let gap = 5.0 * bodies.iter().map(|body| body.radius).fold(20.0, f64::max);
    let (middle, ids) = ((bodies.len() - 1) as f64 / 2.0, bodies.iter().map(|body| body.id).collect::<Vec<_>>());
    for (place, body) in bodies.iter_mut().enumerate() {
        body.position = Vector((place as f64 - middle) * gap, 0.0);
        let aims_left = body.target.is_some_and(|target| ids[..place].contains(&target));
        body.facing = if aims_left { std::f64::consts::PI } else { 0.0 };
    }
    true
}

/// There is at least one of `members`.
fn crowd<'r, 'b>(
    recording: &Recording,
    time: Time,
    name: &'r Name,
    members: impl Iterator<Item = &'b Body>,
) -> Crowd<'r> {
    let mut members: Vec<&Body> = members.collect();
    let (first, present) = (members[0].id, members.len());
    let standing = members.iter().filter(|body| recording.member(body.id).is_standing(time)).count();
    let sum = |all: Health, own: Health| Health { current: all.current + own.current, full: all.full + own.full };
    let health = members.iter().filter_map(|body| body.health).reduce(sum);
    if members.iter().any(|body| !body.is_defeated) {
        members.retain(|body| !body.is_defeated);
    }
    let (mut corners, mut target) = ((members[0].position, members[0].position), members[0].target);
    for body in members {
        corners = widened(corners, body.position, body.radius);
        target.take_if(|target| Some(*target) != body.target);
    }
    Crowd { name, first, standing, present, corners, health, target }
}

impl<'r> Scene<'r> {
    pub fn body(&self, id: ActorId) -> Option<&Body> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok().map(|place| &self.bodies[place])
    }

    pub fn named(&self, name: &Name) -> Option<&Body> {
        self.body(self.recording.actor_called(name)?)
    }

    /// Whether the actors are where they start.
    pub fn is_at_start(&self) -> bool {
        self.is_summary || self.time == Time::ZERO
    }

    /// The part of the floor that is worth showing.
    pub fn extent(&self) -> Corners {
        let framing = &self.recording.stage().framing;
        let corners = if self.is_summary { framing.whole } else { framing.at(self.time) };
        if !self.has_unplaced {
            return corners;
        }
        self.bodies.iter().fold(corners, |corners, body| widened(corners, body.position, body.radius))
    }

    fn history(&self, actor: ActorId) -> &'r histories::History {
        &self.recording.stage().histories[actor.position()]
    }

    /// Each team with its side and how many of it stand, in the order in which they came.
    pub fn teams(&self) -> Vec<(&'r Name, usize, usize)> {
        let index = self.recording.stage();
        let mut standing = vec![0; index.sides.len()];
        for span in index.present.at(self.time, usize::MAX) {
            standing[index.side(span.value)] += usize::from(self.recording.member(span.value).is_standing(self.time));
        }
        let sides = index.sides.iter().zip(standing).enumerate();
        sides.filter_map(|(side, (team, standing))| Some((team.as_ref()?, side, standing))).collect()
    }

    /// The latest effects on an actor, by name. Entries of one effect count as its stacks.
    pub fn statuses(&self, actor: ActorId) -> Vec<Status> {
        let mut statuses: Vec<Status> = Vec::new();
        for span in self.history(actor).statuses.at(self.time, 200) {
            if let Some(same) = statuses.iter_mut().find(|held| held.effect == span.value.effect) {
                same.stacks = same.stacks.saturating_add(span.value.stacks);
            } else if statuses.len() < MOST_STATUSES {
                statuses.push(span.value);
            }
        }
        statuses.sort_by_key(|status| self.recording.names().effect(status.effect).key());
        statuses
    }

    /// "Burn ×2 from mage, for 3 s more".
    pub fn status_words(&self, status: &Status) -> String {
        let (effect, source) = (self.recording.names().effect(status.effect), self.recording.actor(status.source));
        let stacks = if status.stacks > 1 { format!(" ×{}", status.stacks) } else { String::new() };
        let left = status.end.map(|end| number(((end - self.time).seconds() * 100.0).round() / 100.0));
        format!("{effect}{stacks} from {source}{}", left.map(|left| format!(", for {left} s more")).unwrap_or_default())
    }

    /// Whether it has a cast bar at any time.
    pub fn ever_casts(&self, actor: ActorId) -> bool {
        !self.is_summary && !self.history(actor).casts.all.is_empty()
    }

    /// The latest that it has begun.
    pub fn casting(&self, actor: ActorId) -> Option<Casting<'r>> {
        let cast = self.history(actor).casts.at(self.time, usize::from(!self.is_summary)).pop()?;
        let progress = cast.value.length.map(|length| ((self.time - cast.since).seconds() / length).min(1.0));
        Some(Casting { ability: self.recording.names().ability(cast.value.ability), progress })
    }

    /// The seconds that a summon has left, and their share of its whole time.
    pub fn time_left(&self, actor: ActorId) -> Option<(f64, f64)> {
        let expiry = self.history(actor).expiry.filter(|expiry| *expiry > self.time)?;
        let left = (expiry - self.time).seconds();
        Some((left, left / (expiry - self.recording.member(actor).spawned).seconds()))
    }
}
