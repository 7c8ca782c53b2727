//! The starter project's Mage against a dummy, with no window: `cargo run --example mage -- Starter.bundle.ron`.

use std::{env, path, time::Duration};

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use gasworks_bevy::gasworks_core::{CueMoment, EventKind};
use gasworks_bevy::*;

/// What a player might do: an input, when it goes down, and when it comes up, in seconds.
const BUTTONS: [(&str, f64, f64); 5] = [
    ("Input.Primary", 0.0, 0.1),
    ("Input.Primary", 0.75, 0.85),
    ("Input.Secondary", 1.0, 2.5),
    ("Input.Special", 3.5, 3.6),
    ("Input.Curse", 4.5, 4.6),
];
const LENGTH: Duration = Duration::from_secs(6);

#[derive(Component)]
struct Player;

fn main() -> Result<AppExit> {
    let path = path::absolute(env::args_os().nth(1).ok_or("give the path of an exported bundle")?)?;
    let (folder, file) = path.parent().zip(path.file_name()).ok_or("that path names no file")?;
    let assets = AssetPlugin { file_path: folder.to_str().ok_or("that path is not UTF-8")?.into(), ..default() };
    Ok(App::new()
        .add_plugins((MinimalPlugins, assets, GasworksPlugin::new(path::PathBuf::from(file))))
        // One step in each frame, as fast as they come. A game leaves this out.
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, play.before(GasworksSystems::Advance).run_if(is_loaded))
        .add_systems(Update, (print_events, print_cues, finish, stop_at_errors).chain())
        .run())
}

fn is_loaded(simulation: Res<Simulation>) -> bool {
    simulation.is_loaded()
}

fn spawn(mut commands: Commands) {
    let dummy = commands.spawn((Name::new("dummy"), Actor::new("TrainingDummy"))).id();
    commands.spawn((Name::new("mage"), Actor::new("Mage").level(5.0), Player)).set_target(Some(dummy));
}

fn play(mut commands: Commands, player: Single<Entity, With<Player>>, simulation: Res<Simulation>, time: Res<Time>) {
    let step = simulation.time().as_secs_f64()..(simulation.time() + time.delta()).as_secs_f64();
    for (input, down, up) in BUTTONS {
        if step.contains(&down) {
            commands.entity(*player).press(input);
        }
        if step.contains(&up) {
            commands.entity(*player).release(input);
        }
    }
}

fn print_events(mut events: MessageReader<ActorEvent>, names: Query<&Name>, simulation: Res<Simulation>) -> Result {
    let library = simulation.library();
    for event in events.read() {
        let what = match event.kind {
            EventKind::Activated { ability, .. } => format!("casts {}", library.ability_details(ability)?.title()),
            EventKind::Failed { ability, obstacles, .. } => {
                format!("cannot cast {}: {obstacles:?}", library.ability_details(ability)?.title())
            }
            EventKind::Wrote { attribute, change, .. } if change < 0.0 => {
                format!("loses {:.1} {}", -change, library.attribute_name(attribute)?)
            }
            _ => continue,
        };
        println!("{:.2} s  {} {what}", event.time.as_secs_f64(), names.get(event.entity)?);
    }
    Ok(())
}

fn print_cues(mut cues: MessageReader<ActorCue>, names: Query<&Name>, simulation: Res<Simulation>) -> Result {
    for cue in cues.read() {
        let verb = match cue.moment {
            CueMoment::Active => "starts",
            CueMoment::Removed => "stops",
            _ => "plays",
        };
        let tag = simulation.library().tag_name(cue.tag)?;
        println!("{:.2} s  {tag} {verb} on {}", cue.time.as_secs_f64(), names.get(cue.entity)?);
    }
    Ok(())
}

fn finish(
    actors: Query<(Entity, &Name), With<Actor>>,
    simulation: Res<Simulation>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    if simulation.time() >= LENGTH {
        let health = simulation.library().attribute("Health")?;
        for (entity, name) in actors {
            println!("{name} has {:.1} Health", simulation.value(simulation.actor(entity)?, health)?);
        }
        exit.write(AppExit::Success);
    }
    Ok(())
}

/// Both are logged too, but this app has no `LogPlugin`.
fn stop_at_errors(
    mut loads: MessageReader<AssetLoadFailedEvent<LibraryAsset>>,
    mut commands: MessageReader<CommandFailed>,
    mut exit: MessageWriter<AppExit>,
) {
    let loads = loads.read().map(|failed| failed.error.to_string());
    for error in loads.chain(commands.read().map(|failed| format!("{}: {}", failed.command, failed.error))) {
        eprintln!("error: {error}");
        exit.write(AppExit::error());
    }
}
