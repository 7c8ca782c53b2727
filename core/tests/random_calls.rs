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
    match dice.below(24) {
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
