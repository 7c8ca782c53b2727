//! The walls and the pillars, which the simulation knows nothing of.

use bevy::prelude::*;

pub const HALF_SIZE: Vec2 = Vec2::new(1300.0, 900.0);

pub const PILLARS: [Disc; 8] = [
    Disc::new(260.0, 0.0, 60.0),
    Disc::new(-330.0, 210.0, 75.0),
    Disc::new(-180.0, -330.0, 50.0),
    Disc::new(520.0, 420.0, 90.0),
    Disc::new(700.0, -380.0, 70.0),
    Disc::new(-820.0, -160.0, 95.0),
    Disc::new(-640.0, 600.0, 60.0),
    Disc::new(120.0, 620.0, 55.0),
];

#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub centre: Vec2,
    pub radius: f32,
}

impl Disc {
    pub const fn new(x: f32, y: f32, radius: f32) -> Self {
        Self { centre: Vec2::new(x, y), radius }
    }

    /// The share of the way to `to` at which it first touches the other.
    pub fn sweep(self, to: Vec2, other: Self) -> Option<f32> {
        let (offset, way, reach) = (self.centre - other.centre, to - self.centre, self.radius + other.radius);
        let (gap, closing) = (offset.length_squared() - reach * reach, -offset.dot(way));
        if gap <= 0.0 {
            return Some(0.0);
        }
        let share = (closing - (closing * closing - way.length_squared() * gap).sqrt()) / way.length_squared();
        (0.0..=1.0).contains(&share).then_some(share)
    }

    /// The same for the first pillar.
    pub fn first_pillar(self, to: Vec2) -> Option<f32> {
        PILLARS.iter().filter_map(|&pillar| self.sweep(to, pillar)).reduce(f32::min)
    }

    /// The nearest place at which it is in the yard, and in no pillar.
    pub fn pushed_out(self) -> Vec2 {
        let mut centre = self.centre.clamp(self.radius - HALF_SIZE, HALF_SIZE - self.radius);
        for pillar in PILLARS {
            let (offset, reach) = (centre - pillar.centre, self.radius + pillar.radius);
            // A hair less, or rounding would push it again at every step.
            if offset.length() < reach - 0.01 {
                centre = pillar.centre + offset.normalize_or(Vec2::Y) * reach;
            }
        }
        centre
    }
}

pub fn is_in_sight(from: Vec2, to: Vec2) -> bool {
    Disc { centre: from, radius: 0.0 }.first_pillar(to).is_none()
}
