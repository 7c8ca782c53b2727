//! Periodic effects in `bevy_alchemy`, after its `poison` example.

use std::time::Duration;

use bevy_alchemy::{AlchemyPlugin, Delay, EffectCommandsExt, EffectTimer, Effecting, Lifetime};
use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_time::Time;

use crate::work::*;

#[derive(Component)]
struct Health(f64);

#[derive(Component, Clone)]
struct Poison(f64);

fn deal_damage(effects: Query<(&Effecting, &Delay, &Poison)>, mut targets: Query<&mut Health>) {
    for (target, delay, poison) in effects {
        if delay.timer.is_finished()
            && let Ok(mut health) = targets.get_mut(target.0)
        {
            health.0 -= poison.0;
        }
    }
}

fn frame(app: &mut App) {
    app.world_mut().resource_mut::<Time>().advance_by(FRAME);
    app.update();
}

pub fn poisoned(crowd: Crowd) -> Measured {
    let (mut app, mut actors) = (App::new(), Vec::new());
    app.add_plugins(AlchemyPlugin).init_resource::<Time>().add_systems(Update, deal_damage);
    for wave in 0..crowd.waves {
        frame(&mut app);
        let mut commands = app.world_mut().commands();
        for _ in crowd.wave(wave) {
            let mut actor = commands.spawn(Health(HEALTH));
            for (period, damage) in poisons() {
                let effect = (Delay::new(period), Poison(damage));
                match crowd.duration {
                    Some(seconds) => actor.with_effect((Lifetime::new(Duration::from_secs(seconds)), effect)),
                    None => actor.with_effect(effect),
                };
            }
            actors.push(actor.id());
        }
        app.world_mut().flush();
    }

    let mut measured = Measured::default();
    for _ in 0..FRAMES {
        measured.time(|| frame(&mut app));
    }
    measured.values = actors.iter().filter_map(|&actor| Some(app.world().get::<Health>(actor)?.0)).collect();
    measured
}
