//! The player's actor.

use bevy::prelude::*;
use gasworks_bevy::gasworks_core::{AbilityKey, ActorHandle, Obstacle};
use gasworks_bevy::{ActiveEffects, ActorCommands, Simulation};

pub const TEMPLATE: &str = "Lamplighter";
/// The inputs of the hotbar, from the left.
pub const SLOTS: [&str; 4] = ["Input.Primary", "Input.Secondary", "Input.Special", "Input.Dash"];
/// One for each level from the second on.
const UPGRADES: [&str; 6] = ["LightBoots", "BrightWick", "WarmBroth", "ThickCoat", "Tinderbox", "Halo"];

#[derive(Component)]
pub struct Hero;

/// What the player wants, whatever device says so.
#[derive(Resource, Default)]
pub struct Controls {
    pub way: Vec2,
    /// A point in the yard.
    pub aim: Vec2,
    /// For each slot. A step takes the press, so that none is lost in a frame without a step.
    pub pressed: [bool; 4],
}

/// The ability that is on a slot's input now.
pub fn ability_on(simulation: &mut Simulation, hero: ActorHandle, slot: usize) -> Option<AbilityKey> {
    let input = simulation.library().tag(SLOTS[slot]).ok();
    let abilities: Vec<AbilityKey> = simulation.abilities(hero).ok()?.map(|(ability, _)| ability).collect();
    let is_on_it =
        |&ability: &AbilityKey| simulation.ability_status(hero, ability, None).is_ok_and(|own| own.input == input);
    abilities.into_iter().find(is_on_it)
}

pub fn control(
    mut commands: Commands,
    mut controls: ResMut<Controls>,
    mut simulation: ResMut<Simulation>,
    hero: Single<Entity, With<Hero>>,
) -> Result {
    let (actor, mut hero) = (simulation.actor(*hero)?, commands.entity(*hero));
    hero.steer(Some(controls.way.extend(0.0)));
    for (slot, input) in SLOTS.into_iter().enumerate() {
        // A button that is held would otherwise fail at every step, all through the recording.
        if std::mem::take(&mut controls.pressed[slot])
            && let Some(ability) = ability_on(&mut simulation, actor, slot)
            && simulation.obstacles(actor, ability, None)?.iter().all(|obstacle| obstacle == Obstacle::Range)
        {
            hero.press_at(input, controls.aim.extend(0.0)).release(input);
        }
    }
    Ok(())
}

pub fn upgrade(
    mut commands: Commands,
    simulation: Res<Simulation>,
    hero: Single<(Entity, &ActiveEffects), With<Hero>>,
) -> Result {
    let (entity, effects) = *hero;
    let earned = (simulation.level(simulation.actor(entity)?)? as usize).saturating_sub(1);
    for upgrade in UPGRADES.into_iter().take(earned) {
        if effects.get(upgrade).is_none() && simulation.library().effect(upgrade).is_ok() {
            commands.entity(entity).apply_effect(upgrade, entity);
        }
    }
    Ok(())
}
