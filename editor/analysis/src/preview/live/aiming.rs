//! From where the pointer is to what a cast is aimed at.

use gasworks_core::authoring::*;

use crate::report::Recording;
use crate::report::stage::{Body, Scene};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aim {
    pub point: Option<Vector>,
    /// `None` leaves it to the player's own target.
    pub target: Option<Name>,
}

impl Aim {
    /// `is_aimed` is the slot's. With no `pointer` on the stage, a cast goes to the player's target.
    pub fn new(recording: &Recording, scene: &Scene, player: ActorId, is_aimed: bool, pointer: Option<Vector>) -> Self {
        let target = Self::body(recording, scene, player, is_aimed, pointer);
        // Whole units are fine enough, unless the project counts in metres.
        let parts = if recording.member(player).radius >= 10.0 { 1.0 } else { 100.0 };
        let round = |length: f64| (length * parts).round() / parts + 0.0;
        Self {
            point: pointer.filter(|_| is_aimed).map(|Vector(x, y)| Vector(round(x), round(y))),
            target: target.map(|body| recording.actor(body.id).clone()),
        }
    }

    /// The actor under the pointer, or else the nearest that stands, other than the player. What is aimed at a point
    /// takes the nearest enemy, for those of its parts that need a target.
    pub fn body<'s>(
        recording: &Recording,
        scene: &'s Scene,
        player: ActorId,
        is_aimed: bool,
        pointer: Option<Vector>,
    ) -> Option<&'s Body> {
        let own = scene.body(player)?;
        let place = pointer.unwrap_or(own.position);
        let distance = |body: &Body| (body.position - place).length();
        let nearest = |fits: &dyn Fn(&Body) -> bool| {
            let candidates = scene.bodies.iter().filter(|body| fits(body));
            candidates.min_by(|one, other| distance(one).total_cmp(&distance(other)))
        };
        let side = recording.leader(player);
        let nearest_enemy = || nearest(&|body| !body.is_defeated && recording.leader(body.id) != side);
        if pointer.is_none() {
            let target = own.target.and_then(|target| scene.body(target));
            return target.filter(|target| !target.is_defeated).or_else(nearest_enemy);
        } else if is_aimed {
            return nearest_enemy();
        }
        let is_under = |body: &Body| distance(body) <= body.radius;
        // A fallen enemy would only be in the way, but a fallen ally may be raised.
        nearest(&|body| is_under(body) && !body.is_defeated)
            .or_else(|| nearest(&|body| is_under(body) && recording.leader(body.id) == side))
            .or_else(|| nearest(&|body| !body.is_defeated && body.id != player))
    }
}
