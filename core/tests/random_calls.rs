//! A game's calls on a world of `random_game`, made up from a seed.

use std::time::Duration;

use super::random_game::Dice;
use gasworks_core::*;

/// Errors are for handles that have gone, and change nothing.
pub fn make_a_call(world: &mut World, actors: &mut Vec<ActorHandle>, dice: &mut Dice) -> Result<(), Error> {
    let library = world.library().clone();
    if actors.len() < 2 {
        actors.push(world.spawn("Fighter", &format!("first {}", actors.len()))?);
        return Ok(());
    }
    let (actor, other) = (dice.pick(actors), dice.pick(actors));
    let effect = library.effect(dice.pick(&["E0", "E1", "E2", "E3", "E4"]))?;
    let (ability, tag) =
        (library.ability(dice.pick(&["A0", "A1", "A2"]))?, library.tag(dice.pick(&["T.A", "T.B.C", "U"]))?);
    let number = dice.pick(&[0.0, 50.0, -110.0, 140.0, 600.0]);
    match dice.below(34) {
        0..=3 => _ = world.apply_effect(effect, actor, other)?,
        4 => _ = world.activate_at(actor, ability, [number, 30.0])?,
        5 => _ = world.retarget(actor)?,
        6..=8 => _ = world.activate(actor, ability, Some(other))?,
        9..=13 => world.advance(Duration::from_millis(dice.pick(&[1, 25, 50, 130, 400]))),
        14 => world.set_place(actor, [number, dice.pick(&[0.0, 70.0, -200.0])], 1.0)?,
        15 => world.set_team(actor, dice.pick(&[None, Some("Red")]))?,
        16 => world.add_tag(actor, tag)?,
        17 => world.remove_tag(actor, tag)?,
        18 => _ = world.send_event(actor, tag, 3.0, Some(other))?,
        19 => world.set_base(actor, library.attribute(dice.pick(&["Wit", "Mana", "MaxHealth"]))?, number)?,
        20 => world.grant_ability(actor, ability, 2.0, None)?,
        21 => world.revoke_ability(actor, ability)?,
        22 => world.despawn(actor)?,
        23..=25 => world.set_ai(actor, dice.pick(&[Ai::ALL, Ai::ALL, Ai::NONE, Ai { walking: false, ..Ai::ALL }]))?,
        26 => world.steer(actor, dice.pick(&[None, Some([number, 20.0])]))?,
        27 | 28 => {
            let leave = dice.pick(&[
                World::leave_targets_to_game,
                World::leave_montages_to_game,
                World::leave_traces_to_game,
                World::leave_projectiles_to_game,
                World::leave_dashes_to_game,
                World::leave_areas_to_game,
            ]);
            leave(world, dice.below(4) > 0);
        }
        29..=31 => {
            for request in world.pending() {
                _ = answer(world, &request.kind, [actor, other], dice);
            }
        }
        32 => {
            let entry = world.entries(actor)?.last();
            entry.map_or(Ok(()), |entry| world.remove_stacks(entry.handle, 1))?;
        }
        _ => {
            for count in 0..dice.pick(&[1, 1, 1, 18]) {
                let spawned = world.spawn("Fighter", &format!("later {count}"))?;
                world.set_place(spawned, [number + 90.0 * f64::from(count % 5), 90.0 * f64::from(count / 5)], 0.0)?;
                actors.push(spawned);
                if count % 3 == 2 {
                    world.despawn(spawned)?;
                }
            }
        }
    }
    Ok(())
}

fn answer(world: &mut World, request: &EventKind, actors: [ActorHandle; 2], dice: &mut Dice) -> Result<(), Error> {
    let is_over = dice.below(3) == 0;
    match *request {
        EventKind::TargetsWanted { task, .. } => world.answer_targets(task, actors),
        EventKind::MontageStarted { task, seconds, .. } => {
            world.play_montage_to(task, seconds * dice.pick(&[0.5, 1.0]))
        }
        EventKind::DashWanted { task, .. } => world.finish_task(task),
        EventKind::TraceWanted { task, .. } | EventKind::ProjectileWanted { task, .. } if is_over => {
            world.finish_task(task)
        }
        EventKind::TraceWanted { task, .. } | EventKind::AreaWanted { task, .. } => world.report_contacts(task, actors),
        EventKind::ProjectileWanted { task, .. } => world.report_hit(task, actors[1], [10.0, 20.0]).map(drop),
        _ => panic!("{request:?} asks for nothing"),
    }
}
