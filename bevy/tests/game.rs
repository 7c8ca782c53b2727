//! An app to test in.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use bevy::asset::AssetLoadFailedEvent;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use gasworks_bevy::*;

pub const BUNDLE: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Luck": ()})},
    effects: {
        "Burn": (
            duration: Seconds(4), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: -10)],
            cues: [(tag: "GameplayCue.Fire")],
        ),
        "Hit": (modifiers: [(attribute: "Health", magnitude: -7)]),
        "Roll": (modifiers: [(attribute: "Luck", magnitude: "random()")]),
        "Faulty": (modifiers: [(attribute: "Luck", magnitude: "caller(Data.Unset)")]),
    },
    abilities: {
        "Bow": (start: ["draw"], nodes: {
            "draw": WaitInput(edge: Release, then: ["hit"]),
            "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Cast": (start: ["wait"], nodes: {
            "wait": Delay(seconds: 1, then: ["hit"]),
            "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Riposte": (triggers: [Event("Event.Parry")], start: ["hit"], nodes: {
            "hit": Do(actions: [Modify(attribute: "Health", magnitude: "-value")]),
        }),
    },
    actors: {"Dummy": (), "Hero": (abilities: [(ability: "Bow", input: "Input.Fire"), (ability: "Cast"), (ability: "Riposte")])},
)"#;

pub const SEED: u64 = 7;
pub const STEP: Duration = Duration::from_millis(100);

/// No time passes in it but by [`wait`](Self::wait).
pub struct Game {
    pub app: App,
    files: Dir,
    path: &'static str,
}

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

fn listen<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Heard::<M>(Vec::new()))
        .add_systems(Last, |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(messages.read().cloned())
        });
}

impl Game {
    /// Its bundle is not there yet, and it has found that out.
    pub fn without_file(path: &'static str) -> Self {
        Self::with_places(path, None)
    }

    pub fn with_places(path: &'static str, places: Option<Places>) -> Self {
        // All tests share the one logger, which the first of them sets.
        if log::set_logger(&LOG).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
        let (mut app, files) = (App::new(), Dir::default());
        let (root, plugin) = (files.clone(), GasworksPlugin::new(path).seed(SEED));
        let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((
                MinimalPlugins,
                AssetPlugin::default(),
                places.map_or(plugin.clone(), |places| plugin.places(places)),
            ))
            .insert_resource(Time::<Fixed>::from_duration(STEP))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        listen::<ActorEvent>(&mut app);
        listen::<ActorCue>(&mut app);
        listen::<CommandFailed>(&mut app);
        listen::<AssetLoadFailedEvent<LibraryAsset>>(&mut app);
        listen::<AssetEvent<LibraryAsset>>(&mut app);
        let mut game = Self { app, files, path };
        game.finish_loading().unwrap_err();
        game
    }

    pub fn new() -> Self {
        let mut game = Self::without_file("game.bundle.ron");
        game.write(BUNDLE).unwrap();
        game
    }

    /// Changes the bundle, and reloads it as a file watcher would.
    pub fn write(&mut self, bytes: impl Into<Vec<u8>>) -> Result<(), String> {
        self.files.insert_asset(Path::new(self.path), bytes.into());
        self.app.world().resource::<AssetServer>().reload(self.path);
        self.finish_loading()
    }

    fn finish_loading(&mut self) -> Result<(), String> {
        let start = Instant::now();
        loop {
            self.app.update();
            if let Some(failed) = self.heard::<AssetLoadFailedEvent<LibraryAsset>>().pop() {
                return Err(failed.error.to_string());
            }
            let events = self.heard::<AssetEvent<LibraryAsset>>();
            if events.iter().any(|event| matches!(event, AssetEvent::Added { .. } | AssetEvent::Modified { .. })) {
                return Ok(());
            }
            assert!(start.elapsed() < Duration::from_secs(60), "the load never ends");
        }
    }

    /// The messages since the last call.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Heard<M>>().0)
    }

    /// Gives commands, and runs a frame.
    pub fn run<R>(&mut self, give: impl FnOnce(&mut Commands) -> R) -> R {
        let result = give(&mut self.app.world_mut().commands());
        self.app.world_mut().flush();
        self.app.update();
        result
    }

    pub fn spawn(&mut self, template: &str) -> Entity {
        self.run(|commands| commands.spawn(Actor::new(template)).id())
    }

    pub fn tell(
        &mut self,
        entity: Entity,
        give: impl for<'a, 'w> FnOnce(&'a mut EntityCommands<'w>) -> &'a mut EntityCommands<'w>,
    ) {
        self.run(|commands| {
            give(&mut commands.entity(entity));
        });
    }

    pub fn frames(&mut self, count: u32, each: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(each));
        (0..count).for_each(|_| self.app.update());
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    pub fn wait(&mut self, seconds: u32) {
        self.frames(seconds * 10, STEP);
    }

    pub fn simulation(&self) -> &Simulation {
        self.app.world().resource()
    }

    pub fn simulation_mut(&mut self) -> Mut<'_, Simulation> {
        self.app.world_mut().resource_mut()
    }

    pub fn value(&self, entity: Entity, attribute: &str) -> f64 {
        let simulation = self.simulation();
        simulation.value(simulation.actor(entity).unwrap(), simulation.library().attribute(attribute).unwrap()).unwrap()
    }

    pub fn health(&self, entity: Entity) -> f64 {
        self.value(entity, "Health")
    }

    pub fn failures(&mut self) -> Vec<(Entity, &'static str, String)> {
        let failures = self.heard::<CommandFailed>().into_iter();
        failures.map(|failed| (failed.entity, failed.command, failed.error.to_string())).collect()
    }
}

struct Log(Mutex<String>);

static LOG: Log = Log(Mutex::new(String::new()));

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        *self.0.lock().unwrap() += &format!("{}\n", record.args());
    }

    fn flush(&self) {}
}

pub fn was_logged(text: &str) -> bool {
    LOG.0.lock().unwrap().contains(text)
}
