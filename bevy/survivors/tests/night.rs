//! The game without its window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use gasworks_bevy::gasworks_core::authoring::{Departures, Pause, Playtest, RunOptions, Simulation as Replay};
use gasworks_bevy::{ActiveEffects, Actor, Attributes, Projectile, Simulation};
use gasworks_project::Example;
use gasworks_survivors::SurvivorsPlugin;
use gasworks_survivors::hero::{Controls, Hero};
use gasworks_survivors::saving::{Notice, Order, RECORDING, SAVE};
use gasworks_survivors::yard::{Disc, HALF_SIZE, PILLARS};

const BUNDLE: &str = "game.bundle.ron";
/// Bevy's own.
const STEP: Duration = Duration::from_micros(15_625);
const FAN: usize = 0;
const FLARE: usize = 2;
const FLIT: usize = 3;

struct Night {
    app: App,
    folder: tempfile::TempDir,
}

impl Night {
    fn new() -> Self {
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        std::fs::write(folder.path().join(BUNDLE), Example::Survivors.project().bundle.to_ron()).unwrap();
        let assets = AssetPlugin { file_path: folder.path().display().to_string(), ..default() };
        app.add_plugins((
            MinimalPlugins,
            assets,
            SurvivorsPlugin { bundle: BUNDLE.into(), folder: folder.path().into() },
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        let mut night = Self { app, folder };
        night.update_until(|simulation| simulation.is_loaded());
        night
    }

    /// No time passes meanwhile.
    fn update_until(&mut self, is_done: impl Fn(&Simulation) -> bool) {
        let start = Instant::now();
        while !is_done(self.simulation()) {
            assert!(start.elapsed() < Duration::from_secs(60), "the load never ends");
            self.app.update();
        }
        self.app.update();
    }

    fn simulation(&self) -> &Simulation {
        self.app.world().resource()
    }

    /// With these slots held.
    fn play(&mut self, seconds: f32, way: Vec2, aim: Vec2, slots: &[usize]) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        for _ in 0..(seconds / STEP.as_secs_f32()) as u32 {
            self.app.insert_resource(Controls { way, aim, pressed: std::array::from_fn(|slot| slots.contains(&slot)) });
            self.app.update();
        }
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    /// It walks round a square, and fires all that it has ahead of itself.
    fn fight(&mut self, seconds: u32) {
        for way in [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X].into_iter().cycle().take(seconds as usize) {
            let aim = self.hero::<Transform>().translation.xy() + 300.0 * way;
            self.play(1.0, way, aim, &[0, 1, 2, 3]);
        }
    }

    fn order(&mut self, order: Order) -> String {
        self.app.world_mut().write_message(order);
        self.app.update();
        self.app.world_mut().resource_mut::<Messages<Notice>>().drain().last().unwrap().0
    }

    fn hero<C: Component + Clone>(&mut self) -> C {
        let world = self.app.world_mut();
        world.query_filtered::<&C, With<Hero>>().single(world).unwrap().clone()
    }

    fn count<C: Component>(&mut self) -> usize {
        let world = self.app.world_mut();
        world.query::<&C>().iter(world).count()
    }

    /// It has 80 health, and no AI.
    fn husk_at(&mut self, x: f32, y: f32) -> Entity {
        self.app.world_mut().spawn((Actor::new("Husk"), Transform::from_xyz(x, y, 0.0))).id()
    }

    fn health(&self, entity: Entity) -> f64 {
        self.app.world().get::<Attributes>(entity).unwrap().get("Health").unwrap()
    }

    fn put_hero(&mut self, x: f32, y: f32) {
        let world = self.app.world_mut();
        world.query_filtered::<&mut Transform, With<Hero>>().single_mut(world).unwrap().translation =
            Vec3::new(x, y, 0.0);
        self.app.update();
    }
}

#[test]
fn a_pillar_stops_a_walk_and_a_dash_and_so_does_a_wall() {
    let (mut night, edge) = (Night::new(), PILLARS[0].centre.x - PILLARS[0].radius - 30.0);
    night.play(1.0, Vec2::X, Vec2::ZERO, &[]);
    assert_eq!(night.hero::<Transform>().translation.x, 100.0);
    night.play(0.5, Vec2::ZERO, Vec2::X * 900.0, &[FLIT]);
    assert_eq!(night.hero::<Transform>().translation.x, edge);
    night.play(0.25, Vec2::X, Vec2::ZERO, &[]);
    assert_eq!(night.hero::<Transform>().translation.x, edge);

    night.order(Order::Restart);
    night.play(0.5, Vec2::ZERO, Vec2::Y * 900.0, &[FLIT]);
    assert_eq!(night.hero::<Transform>().translation.y, 360.0);
    night.put_hero(0.0, HALF_SIZE.y - 60.0);
    night.play(1.0, Vec2::Y, Vec2::ZERO, &[]);
    assert_eq!(night.hero::<Transform>().translation.y, HALF_SIZE.y - 30.0);
}

#[test]
fn a_pillar_shelters_from_sparks_the_flare_and_the_lamplight() {
    let mut night = Night::new();
    night.put_hero(170.0, 0.0);
    let (hidden, seen, far) = (night.husk_at(352.0, 0.0), night.husk_at(170.0, 150.0), night.husk_at(-300.0, 0.0));
    night.play(0.6, Vec2::ZERO, Vec2::X * 900.0, &[FAN]);
    // One tick of the lamplight.
    assert_eq!([hidden, seen, far].map(|husk| night.health(husk)), [80.0, 77.0, 80.0]);
    night.play(0.1, Vec2::ZERO, Vec2::X * 900.0, &[FLARE]);
    assert_eq!([hidden, seen, far].map(|husk| night.health(husk)), [80.0, 72.0, 80.0]);
    night.play(0.9, Vec2::ZERO, Vec2::NEG_X * 900.0, &[FAN]);
    assert_eq!([hidden, seen, far].map(|husk| night.health(husk)), [80.0, 72.0, 70.0]);
}

#[test]
fn waves_come_and_fall_and_the_hero_gains_its_upgrades() {
    let mut night = Night::new();
    night.fight(30);
    assert!(
        night.hero::<Attributes>().get("Kills") > Some(20.0)
            && night.hero::<ActiveEffects>().get("LightBoots").is_some()
    );
    assert_eq!(night.count::<Actor>(), night.simulation().actors().count());
    let simulation = night.simulation();
    for actor in simulation.actors() {
        let [x, y] = simulation.place(actor).unwrap().0;
        let body = Disc::new(x as f32, y as f32, simulation.radius(actor).unwrap() as f32);
        assert_eq!(body.pushed_out(), body.centre);
    }
}

#[test]
fn a_hero_who_does_nothing_falls_and_the_night_stands_still() {
    let mut night = Night::new();
    night.play(90.0, Vec2::ZERO, Vec2::ZERO, &[]);
    assert!(
        night.hero::<Attributes>().get("Health") == Some(0.0) && night.simulation().time() < Duration::from_secs(89)
    );
    night.order(Order::Restart);
    assert_eq!((night.count::<Actor>(), night.hero::<Attributes>().get("Health")), (1, Some(100.0)));
}

#[test]
fn a_night_that_is_loaded_has_what_was_saved_and_a_bad_save_changes_nothing() {
    let mut night = Night::new();
    assert_eq!(night.order(Order::Load), "Nothing has been saved yet");
    night.fight(13);
    while night.count::<Projectile>() == 0 {
        night.play(0.1, Vec2::ZERO, Vec2::Y * 900.0, &[FAN]);
    }
    let state =
        |night: &mut Night| (night.simulation().checksum(), night.count::<Actor>(), night.count::<Projectile>());
    assert_eq!(night.order(Order::Save), "Saved");
    let (saved, place) = (state(&mut night), night.hero::<Transform>().translation);
    assert!(saved.1 > 10 && saved.2 > 0, "{saved:?}");
    night.fight(3);
    assert_eq!(night.order(Order::Load), "Loaded");
    assert_eq!((state(&mut night), night.hero::<Transform>().translation), (saved, place));
    night.play(2.0, Vec2::ZERO, Vec2::ZERO, &[]);
    assert_eq!(night.simulation().projectiles().filter(|own| own.is_spent).count(), 0);

    let before = state(&mut night);
    std::fs::write(night.folder.path().join(SAVE), "rubbish").unwrap();
    assert!(night.order(Order::Load).starts_with("Not loaded: the save cannot be restored"));
    assert_eq!(state(&mut night), before);
}

#[test]
fn an_export_changes_the_running_game() {
    let mut night = Night::new();
    let (husk, file, old) =
        (night.husk_at(0.0, 100.0), night.folder.path().join(BUNDLE), night.simulation().library().clone());
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("30% * source.Power", "2 * source.Power"))
        .unwrap();
    night.app.world().resource::<AssetServer>().reload(BUNDLE);
    night.update_until(|simulation| !Arc::ptr_eq(simulation.library(), &old));
    night.play(0.6, Vec2::ZERO, Vec2::ZERO, &[]);
    assert_eq!(night.health(husk), 60.0);
}

#[test]
fn the_recording_of_a_night_replays_to_the_same_end() {
    let mut night = Night::new();
    for is_loaded in [false, true] {
        if is_loaded {
            night.order(Order::Save);
            night.order(Order::Load);
        }
        night.fight(15);
        night.order(Order::WriteRecording);
        let playtest =
            Arc::new(Playtest::from_bytes(&std::fs::read(night.folder.path().join(RECORDING)).unwrap()).unwrap());
        let bundle = Example::Survivors.project().bundle;
        let replay = Replay::of_playtest(Some(&bundle), &"Night".into(), playtest.clone()).unwrap();
        let hero = &replay.moment(&RunOptions::default(), Pause::At(playtest.end)).actors[0];
        let played = night.hero::<Attributes>();
        assert!(hero.attributes.iter().map(|own| own.current).eq(played.iter().map(|own| own.current)));
        assert_eq!(replay.run(&RunOptions::default()).departures, Departures::default());
    }
}
