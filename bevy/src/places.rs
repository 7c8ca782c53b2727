//! Keeps actors' places and their entities' transforms in step.

use std::f64::consts::FRAC_PI_2;

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

use crate::Simulation;

/// How the simulation's plane lies in the game's space. Give it to
/// [`GasworksPlugin::places`](crate::GasworksPlugin::places).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Places {
    is_ground: bool,
    scale: f64,
    turns: bool,
}

impl Places {
    /// For a 2D game. An entity that is not rotated faces +x.
    pub const XY: Self = Self { is_ground: false, scale: 1.0, turns: true };
    /// The ground of a 3D game. The plane's +y is −z, and an entity faces its `forward`.
    pub const XZ: Self = Self { is_ground: true, ..Self::XY };

    /// Sets how many of the assets' units make one of the game's: 100 for assets in centimetres and a game in metres.
    pub const fn scale(self, units: f64) -> Self {
        Self { scale: units, ..self }
    }

    /// Leaves rotations alone, as for sprites that stay upright.
    pub const fn without_turning(self) -> Self {
        Self { turns: false, ..self }
    }

    /// A point or a direction of the game, on the plane.
    pub fn to_plane(self, point: Vec3) -> [f64; 2] {
        [point.x, if self.is_ground { -point.z } else { point.y }].map(|part| f64::from(part) * self.scale + 0.0)
    }

    /// A point or a direction of the plane, in the game, at height 0.
    pub fn to_game(self, point: [f64; 2]) -> Vec3 {
        let [x, y] = point.map(|part| (part / self.scale) as f32);
        if self.is_ground { Vec3::new(x, 0.0, -y) } else { Vec3::new(x, y, 0.0) }
    }

    /// A length of the plane, in the game.
    pub fn length(self, length: f64) -> f32 {
        (length / self.scale) as f32
    }

    fn facing(self, rotation: Quat) -> f64 {
        let [x, y] = self.to_plane(rotation * if self.is_ground { Vec3::NEG_Z } else { Vec3::X });
        y.atan2(x)
    }

    /// It keeps its height.
    pub(crate) fn put(self, transform: &mut Transform, (position, facing): Place) {
        let up = if self.is_ground { Vec3::Y } else { Vec3::Z };
        transform.translation = self.to_game(position) + transform.translation * up;
        if self.turns {
            let angle = if self.is_ground { facing - FRAC_PI_2 } else { facing };
            transform.rotation = Quat::from_axis_angle(up, angle as f32);
        }
    }
}

/// A position and a facing.
pub(crate) type Place = ([f64; 2], f64);

/// Tells which of the two has moved. A transform has fewer digits, so comparing it with the place itself would not.
#[derive(Component, Clone, Copy, Default)]
pub(crate) enum InStep {
    /// The transform is to be believed.
    #[default]
    Unread,
    /// The simulation is.
    Unwritten,
    Since(Transform, Place),
}

pub(crate) fn keep_places_in_step(
    mut simulation: ResMut<Simulation>,
    actors: Query<(Entity, &mut Transform, &mut InStep)>,
) {
    let Some(places) = simulation.followed_places() else { return };
    for (entity, mut transform, mut in_step) in actors {
        let Ok(actor) = simulation.actor(entity) else { continue };
        let Ok(mut place) = simulation.place(actor) else { continue };
        let (has_moved, has_turned, mut known) = match *in_step {
            InStep::Unread => (true, true, None),
            InStep::Unwritten => (false, false, None),
            InStep::Since(last, known) => {
                let has_moved = places.to_plane(last.translation) != places.to_plane(transform.translation);
                (has_moved, last.rotation != transform.rotation, Some(known))
            }
        };
        if has_moved {
            place.0 = places.to_plane(transform.translation);
        }
        if has_turned && places.turns {
            place.1 = places.facing(transform.rotation);
            // So that a tilt that the game has given it stays.
            known = known.map(|(position, _)| (position, place.1));
        }
        if (has_moved || has_turned)
            && let Err(error) = simulation.set_place(actor, place.0, place.1)
        {
            log::warn!("the transform of entity {entity} is no place: {error}");
        }
        let mut moved = *transform;
        places.put(&mut moved, place);
        if !has_moved && known.is_none_or(|known| known.0 != place.0) {
            transform.translation = moved.translation;
        }
        if places.turns && !has_turned && known.is_none_or(|known| known.1 != place.1) {
            transform.rotation = moved.rotation;
        }
        *in_step = InStep::Since(*transform, place);
    }
}
