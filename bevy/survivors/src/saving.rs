//! Starting, saving and loading a night, and writing its recording.

use std::fs;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use gasworks_bevy::gasworks_core::Ai;
use gasworks_bevy::{Actor, Simulation};

use crate::hero::{self, Hero};
use crate::physics;

pub const SAVE: &str = "night.save";
pub const RECORDING: &str = "night.playtest";

#[derive(Resource)]
pub struct Folder(pub PathBuf);

/// The save of the empty yard.
#[derive(Resource)]
pub(crate) struct Dusk(Vec<u8>);

#[derive(Message, Clone, Copy, Debug)]
pub enum Order {
    Save,
    Load,
    Restart,
    WriteRecording,
}

/// For the player to read.
#[derive(Message, Clone, Debug)]
pub struct Notice(pub String);

pub(crate) fn begin(mut commands: Commands, mut simulation: ResMut<Simulation>) {
    physics::leave_to_game(&mut simulation);
    commands.insert_resource(Dusk(simulation.save()));
    simulation.start_recording();
    populate(&mut commands, &simulation);
}

/// Gives entities to the actors of a world that has just been restored. The plugin does so for summons.
fn populate(commands: &mut Commands, simulation: &Simulation) {
    let mut actors = simulation.actors().filter(|&actor| simulation.is_summon(actor) == Ok(false)).peekable();
    if actors.peek().is_none() {
        // Its target is only for the tooltips, since the player aims.
        let actor = Actor::new(hero::TEMPLATE).named("hero").ai(Ai { retarget: true, ..Ai::NONE });
        commands.spawn((Hero, actor, Transform::IDENTITY));
    }
    for actor in actors {
        let mut entity = commands.spawn((Actor::existing(actor), Transform::IDENTITY));
        entity.insert_if(Hero, || simulation.ai(actor).is_ok_and(|ai| !ai.rotation));
    }
}

/// By way of another file, so that a crash leaves the old one whole.
fn write(file: &Path, bytes: &[u8]) -> Result {
    let unfinished = file.with_extension("unfinished");
    fs::write(&unfinished, bytes)?;
    Ok(fs::rename(unfinished, file)?)
}

pub(crate) fn obey(
    mut commands: Commands,
    (mut orders, mut notices): (MessageReader<Order>, MessageWriter<Notice>),
    mut simulation: ResMut<Simulation>,
    (folder, dusk): (Res<Folder>, Res<Dusk>),
    actors: Query<Entity, With<Actor>>,
) {
    // One in each frame, since a load's entities are there only in the next.
    let Some(&order) = orders.read().next() else { return };
    let mut load = |simulation: &mut Simulation, save: &[u8]| -> Result {
        simulation.restore(save)?;
        for entity in actors {
            commands.entity(entity).despawn();
        }
        populate(&mut commands, simulation);
        Ok(())
    };
    let (save, recording) = (folder.0.join(SAVE), folder.0.join(RECORDING));
    let (result, done, failed) = match order {
        Order::Save => (write(&save, &simulation.save()), "Saved".into(), "Not saved"),
        Order::Load if !save.exists() => (Ok(()), "Nothing has been saved yet".into(), ""),
        Order::Load => {
            let loaded = fs::read(save).map_err(Into::into).and_then(|bytes| load(&mut simulation, &bytes));
            let lost = simulation.dropped().first().map(|dropped| format!(", but {dropped}"));
            (loaded, format!("Loaded{}", lost.unwrap_or_default()), "Not loaded")
        }
        Order::Restart => (load(&mut simulation, &dusk.0), "A new night".into(), "Not restarted"),
        Order::WriteRecording => {
            let bytes = simulation.recording().unwrap_or_default();
            (write(&recording, &bytes), format!("Recorded to {}", recording.display()), "Not recorded")
        }
    };
    let why = |error: BevyError| format!("{failed}: {}", error.to_string().lines().next().unwrap_or_default());
    notices.write(Notice(result.map_or_else(why, |()| done)));
}
