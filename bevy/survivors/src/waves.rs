//! When monsters come. It goes by the simulation's clock, so a save needs nothing of it.

use std::f32::consts::TAU;

use bevy::prelude::*;
use gasworks_bevy::gasworks_core::Ai;
use gasworks_bevy::{Actor, Simulation};

use crate::hero::Hero;
use crate::yard::Disc;

/// Seconds.
const FIRST_WAVE: f64 = 2.0;
const BETWEEN_WAVES: f64 = 10.0;
const RING: f32 = 900.0;

/// How many have come by so many seconds into the night.
pub fn waves_by(seconds: f64) -> u32 {
    ((seconds - FIRST_WAVE) / BETWEEN_WAVES + 1.0) as u32
}

pub fn spawn(
    mut commands: Commands,
    simulation: Res<Simulation>,
    time: Res<Time>,
    hero: Single<&Transform, With<Hero>>,
) {
    let wave = waves_by(simulation.time().as_secs_f64());
    if wave == waves_by(simulation.time().saturating_sub(time.delta()).as_secs_f64()) {
        return;
    }
    for (template, count) in [("Moth", 10 * wave.min(20)), ("Husk", wave - 1), ("Spitter", wave / 2)] {
        for place in 0..count {
            let way = Vec2::from_angle(TAU * place as f32 / count as f32 + wave as f32);
            let position = Disc { centre: hero.translation.xy() + way * RING, radius: 40.0 }.pushed_out();
            let monster = Actor::new(template).level(f64::from(wave.div_ceil(2))).ai(Ai::ALL);
            commands.spawn((monster, Transform::from_translation(position.extend(0.0))));
        }
    }
}
