//! The game's own collisions. At each step it goes through all that the simulation is waiting for, and so keeps no
//! state.

use bevy::math::DVec2;
use bevy::prelude::*;
use gasworks_bevy::gasworks_core::{ActorHandle, Error, EventKind, Shape, TaskHandle};
use gasworks_bevy::{Actor, Simulation};

use crate::yard::{Disc, is_in_sight};

type Bodies = [(ActorHandle, Disc)];

pub fn leave_to_game(simulation: &mut Simulation) {
    simulation.leave_targets_to_game(true);
    simulation.leave_traces_to_game(true);
    simulation.leave_projectiles_to_game(true);
    simulation.leave_dashes_to_game(true);
    simulation.leave_areas_to_game(true);
}

fn vector(point: [f64; 2]) -> Vec2 {
    DVec2::from(point).as_vec2()
}

fn body(simulation: &Simulation, entity: Entity, transform: &Transform) -> Option<(ActorHandle, Disc)> {
    let actor = simulation.actor(entity).ok()?;
    Some((actor, Disc { centre: transform.translation.xy(), radius: simulation.radius(actor).ok()? as f32 }))
}

/// The simulation walks and pushes actors in straight lines, and goes on from wherever this leaves them.
pub fn push_out(simulation: Res<Simulation>, actors: Query<(Entity, &mut Transform), With<Actor>>) {
    for (entity, mut transform) in actors {
        if let Some((_, disc)) = body(&simulation, entity, &transform)
            && disc.pushed_out() != disc.centre
        {
            transform.translation = disc.pushed_out().extend(transform.translation.z);
        }
    }
}

/// Those that a disc touches on its way to `to`, and that no pillar hides from its start. The nearest come first.
fn swept(bodies: &Bodies, disc: Disc, to: Vec2) -> Vec<(ActorHandle, Disc)> {
    let is_touched = |body: &Disc| disc.sweep(to, *body).is_some() && is_in_sight(disc.centre, body.centre);
    let mut found: Vec<_> = bodies.iter().copied().filter(|(_, body)| is_touched(body)).collect();
    found.sort_by(|one, other| one.1.centre.distance(disc.centre).total_cmp(&other.1.centre.distance(disc.centre)));
    found
}

fn touching(bodies: &Bodies, shape: Shape) -> Vec<ActorHandle> {
    let along = |from, to, radius| swept(bodies, Disc { centre: vector(from), radius: radius as f32 }, vector(to));
    let found = match shape {
        Shape::Circle { centre, radius } => along(centre, centre, radius),
        Shape::Capsule { from, to, radius } => along(from, to, radius),
        Shape::Cone { tip, radius, facing, width } => {
            let aside = |body: &Disc| Vec2::from_angle(facing as f32).angle_to(body.centre - vector(tip)).abs();
            along(tip, tip, radius).into_iter().filter(|(_, body)| aside(body) <= width as f32 / 2.0).collect()
        }
        _ => bodies.to_vec(),
    };
    found.into_iter().map(|(actor, _)| actor).collect()
}

pub fn answer(
    mut simulation: ResMut<Simulation>,
    time: Res<Time>,
    mut actors: Query<(Entity, &mut Transform), With<Actor>>,
) -> Result {
    let bodies: Vec<_> = actors.iter().filter_map(|(entity, transform)| body(&simulation, entity, transform)).collect();
    for request in simulation.pending() {
        // How far into its time this step began, and ends.
        let now = simulation.time().saturating_sub(request.time).as_secs_f64();
        let before = (now - time.delta_secs_f64()).max(0.0);
        let owner = bodies.iter().find(|(actor, _)| *actor == request.actor).map(|(_, body)| *body);
        let answered = match (request.kind, owner) {
            (EventKind::TargetsWanted { task, shape, .. }, _) => {
                simulation.answer_targets(task, touching(&bodies, shape))
            }
            (EventKind::AreaWanted { task, centre, radius, .. }, Some(holder)) => {
                let centre = centre.unwrap_or(holder.centre.as_dvec2().into());
                simulation.report_contacts(task, touching(&bodies, Shape::Circle { centre, radius }))
            }
            (EventKind::TraceWanted { task, reach, radius, angle, arc, seconds, .. }, Some(wielder)) => {
                let hilt = wielder.centre.as_dvec2();
                let blade = |moment: f64| {
                    let tip = hilt + DVec2::from_angle(angle + arc * (moment / seconds).min(1.0)) * reach;
                    touching(&bodies, Shape::Capsule { from: hilt.into(), to: tip.into(), radius })
                };
                let touched = (0..=4).flat_map(|test| blade(before + (now - before) * f64::from(test) / 4.0));
                let reported = simulation.report_contacts(task, touched);
                if now >= seconds { reported.and(simulation.finish_task(task)) } else { reported }
            }
            (EventKind::ProjectileWanted { task, from, velocity, radius, seconds, .. }, _) => {
                let at = |moment: f64| vector(from) + vector(velocity) * moment.min(seconds) as f32;
                let disc = Disc { centre: at(before), radius: radius as f32 };
                fly(&mut simulation, task, &bodies, (disc, at(now)), now >= seconds)
            }
            (EventKind::DashWanted { task, to, seconds, .. }, Some(dasher)) => {
                let share = if now >= seconds { 1.0 } else { (now - before) / (seconds - before) };
                let next = dasher.centre.lerp(vector(to), share as f32);
                // It is thinner than its body here, so that it slides past a pillar that it only grazes.
                let blocked = Disc { radius: 0.0, ..dasher }.first_pillar(next);
                let reached = Disc { centre: dasher.centre.lerp(next, blocked.unwrap_or(1.0)), ..dasher };
                if let Some((_, mut transform)) =
                    simulation.entity(request.actor).and_then(|own| actors.get_mut(own).ok())
                {
                    transform.translation = reached.pushed_out().extend(transform.translation.z);
                }
                let is_stopped = blocked.is_some()
                    || (next - reached.pushed_out()).dot(next - dasher.centre)
                        > 0.7 * next.distance_squared(dasher.centre);
                if is_stopped || now >= seconds { simulation.finish_task(task) } else { Ok(()) }
            }
            _ => Ok(()),
        };
        // An earlier answer may have ended this task.
        if !matches!(answered, Err(Error::Stale { .. })) {
            answered?;
        }
    }
    Ok(())
}

/// One step of a projectile's flight.
fn fly(
    simulation: &mut Simulation,
    task: TaskHandle,
    bodies: &Bodies,
    (disc, to): (Disc, Vec2),
    is_spent: bool,
) -> Result<(), Error> {
    let (pillar, mut contacts) = (disc.first_pillar(to), Vec::new());
    contacts.extend(bodies.iter().filter_map(|&(actor, body)| Some((disc.sweep(to, body)?, actor))));
    contacts.retain(|(share, _)| pillar.is_none_or(|pillar| *share <= pillar));
    contacts.sort_by(|one, other| one.0.total_cmp(&other.0));
    let course =
        |simulation: &Simulation| simulation.projectiles().find(|own| own.task == Some(task)).map(|own| own.velocity);
    for (share, actor) in contacts {
        let old = course(simulation);
        // A bounce starts a new flight, which the next step takes up.
        if simulation.report_hit(task, actor, disc.centre.lerp(to, share).as_dvec2().into())?
            && course(simulation) != old
        {
            return Ok(());
        }
    }
    if pillar.is_some() || is_spent { simulation.finish_task(task) } else { Ok(()) }
}
