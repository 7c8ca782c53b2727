//! The hero's abilities and buffs. Every number in them comes from the simulation as it is shown.

use std::time::Duration;

use bevy::prelude::*;
use gasworks_bevy::Simulation;
use gasworks_bevy::gasworks_core::{ActorHandle, Obstacle};
use gasworks_survivors::hero::{Hero, ability_on};

use super::input::LABELS;
use super::{FAINT, INK, LAMP, label, panel, say};

#[derive(Component, Clone, Copy)]
pub enum Subject {
    Slot(usize),
    /// By its place among the hero's.
    Buff(usize),
}

#[derive(Component)]
pub struct Title(usize);

#[derive(Component)]
pub struct Wait(usize);

/// It fills as the slot's next charge comes back.
#[derive(Component)]
pub struct Recharge(usize);

#[derive(Component)]
pub struct BuffBar;

#[derive(Component)]
pub struct Tooltip;

pub fn build(mut commands: Commands) {
    let stack =
        || Node { flex_direction: FlexDirection::Column, align_items: AlignItems::Center, row_gap: px(6), ..default() };
    let row = || Node { column_gap: px(6), ..default() };
    let whole = Node { position_type: PositionType::Absolute, bottom: px(28), width: percent(100), ..stack() };
    commands.spawn(whole).with_children(|whole| {
        let note = panel(Node { padding: UiRect::all(px(10)), max_width: px(520), ..default() });
        whole.spawn((note, Visibility::Hidden, children![(Tooltip, label("", 14.0, INK))]));
        whole.spawn((BuffBar, row()));
        whole.spawn(row()).with_children(|bar| {
            for (slot, key) in LABELS.into_iter().enumerate() {
                let button = Node { width: px(132), padding: UiRect::vertical(px(8)), row_gap: px(2), ..stack() };
                let fill = Node {
                    position_type: PositionType::Absolute,
                    left: px(0),
                    bottom: px(0),
                    height: px(3),
                    ..default()
                };
                bar.spawn((
                    (Subject::Slot(slot), Interaction::None, panel(button)),
                    children![
                        (Recharge(slot), fill, BackgroundColor(LAMP)),
                        label(key, 11.0, FAINT),
                        (Title(slot), label("", 14.0, INK)),
                        (Wait(slot), label("", 12.0, LAMP)),
                    ],
                ));
            }
        });
    });
}

pub fn slots(
    mut simulation: ResMut<Simulation>,
    hero: Single<Entity, With<Hero>>,
    mut titles: Query<(&Title, &mut Text, &mut TextColor), Without<Wait>>,
    mut waits: Query<(&Wait, &mut Text)>,
    mut fills: Query<(&Recharge, &mut Node)>,
) -> Result {
    // Asking changes nothing.
    let simulation = simulation.bypass_change_detection();
    let Ok(hero) = simulation.actor(*hero) else { return Ok(()) };
    for (&Title(slot), mut title, mut color) in &mut titles {
        let (mut name, mut wait, mut progress) = (String::new(), String::new(), 0.0);
        if let Some(ability) = ability_on(simulation, hero, slot) {
            let status = simulation.ability_status(hero, ability, None)?;
            // The player aims at a point, so the range of the nearest monster is no obstacle.
            let blocker = status.blockers.iter().find(|blocker| blocker.obstacle != Obstacle::Range);
            name = simulation.library().ability_details(ability)?.title().into();
            progress = status.recharge.map_or(1.0, |recharge| recharge.progress);
            wait = match (status.recharge, blocker) {
                _ if status.charges > 0 && status.max_charges > 1 => {
                    format!("{} of {}", status.charges, status.max_charges)
                }
                (Some(recharge), _) => format!("{:.1} s", recharge.left),
                (None, Some(blocker)) => blocker.text.clone(),
                (None, None) => "Ready".into(),
            };
            color.set_if_neq(TextColor(if blocker.is_some() { FAINT } else { INK }));
        }
        say(&mut title, name);
        if let Some((_, mut text)) = waits.iter_mut().find(|(own, _)| own.0 == slot) {
            say(&mut text, wait);
        }
        if let Some((_, mut fill)) = fills.iter_mut().find(|(own, _)| own.0 == slot) {
            fill.width = percent(100.0 * progress);
        }
    }
    Ok(())
}

pub fn buffs(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    hero: Single<Entity, With<Hero>>,
    bar: Single<Entity, With<BuffBar>>,
    mut shown: Local<Vec<String>>,
) -> Result {
    let simulation = simulation.bypass_change_detection();
    let Ok(hero) = simulation.actor(*hero) else { return Ok(()) };
    let mut chips = Vec::new();
    for buff in simulation.buffs(hero)? {
        let stacks = if buff.entry.stacks > 1 { format!(" x{}", buff.entry.stacks) } else { String::new() };
        let left = buff.countdown.map(|countdown| format!(" {} s", countdown.left.ceil())).unwrap_or_default();
        chips.push(format!("{}{stacks}{left}", buff.title));
    }
    if chips != *shown {
        commands.entity(*bar).despawn_children().with_children(|bar| {
            for (place, chip) in chips.iter().enumerate() {
                let frame = panel(Node { padding: UiRect::axes(px(8), px(4)), ..default() });
                bar.spawn((Subject::Buff(place), Interaction::None, frame, children![label(chip, 12.0, LAMP)]));
            }
        });
        *shown = chips;
    }
    Ok(())
}

pub fn tooltip(
    mut simulation: ResMut<Simulation>,
    hero: Single<Entity, With<Hero>>,
    subjects: Query<(&Subject, &Interaction)>,
    tooltip: Single<(&mut Text, &ChildOf), With<Tooltip>>,
    mut frames: Query<&mut Visibility>,
) -> Result {
    let (simulation, (mut text, frame)) = (simulation.bypass_change_detection(), tooltip.into_inner());
    let hovered = subjects.iter().find(|(_, interaction)| **interaction != Interaction::None);
    let words = match hovered.zip(simulation.actor(*hero).ok()) {
        Some(((&Subject::Slot(slot), _), hero)) => about_slot(simulation, hero, slot)?,
        Some(((&Subject::Buff(place), _), hero)) => {
            simulation.buffs(hero)?.into_iter().nth(place).map(|buff| buff.text)
        }
        None => None,
    };
    frames.get_mut(frame.parent())?.set_if_neq(if words.is_some() {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
    say(&mut text, words.unwrap_or_default());
    Ok(())
}

fn about_slot(simulation: &mut Simulation, hero: ActorHandle, slot: usize) -> Result<Option<String>> {
    let Some(ability) = ability_on(simulation, hero, slot) else { return Ok(None) };
    let (status, library) = (simulation.ability_status(hero, ability, None)?, simulation.library().clone());
    let mut words = simulation.ability_text(hero, ability)?;
    for cost in status.costs {
        words += &format!("\nCosts {:.0} {}.", cost.amount, library.attribute_name(cost.attribute)?);
    }
    if let Some(range) = status.range {
        words += &format!("\nRange {range:.0}.");
    }
    if let Some(target) = simulation.target(hero)?.filter(|&target| simulation.contains(target)) {
        let forecast = simulation.forecast_ability(hero, ability, target, Duration::from_secs(3))?;
        if let Some(change) = forecast.change(library.attribute("Health")?) {
            let fate = if forecast.defeat_chance == 1.0 { ", and fall" } else { "" };
            let name = simulation.template(target)?.unwrap_or("monster");
            words += &format!("\nThe nearest {name} would lose {:.0} health{fate}.", -change.mean);
        }
    }
    Ok(Some(words))
}
