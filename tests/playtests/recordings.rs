//! Recordings of the Survivors example, made as a game makes them.

use std::sync::Arc;
use std::time::Duration;

use gasworks_analysis::playtest::PlaytestFile;
use gasworks_analysis::preview::{Outcome, Preview, Request, preview};
use gasworks_core::{ActorHandle, Ai, EventKind, Library, World};
use gasworks_project::{Example, Project};

const FRAME: Duration = Duration::from_millis(50);

pub fn survivors() -> Project {
    Example::Survivors.project()
}

fn library() -> Arc<Library> {
    Arc::new(Library::from_ron(&survivors().bundle.to_ron()).unwrap())
}

struct Game {
    world: World,
    hero: ActorHandle,
    monsters: usize,
}

impl Game {
    fn new(mut world: World) -> Self {
        let hero = world.spawn_at("Lamplighter", "hero", [0.0, 0.0], None).unwrap();
        world.set_ai(hero, Ai { walking: false, ..Ai::ALL }).unwrap();
        Self { world, hero, monsters: 0 }
    }

    fn spawn(&mut self, asset: &str, place: [f64; 2]) -> ActorHandle {
        self.monsters += 1;
        let monster = self.world.spawn_at(asset, &self.monsters.to_string(), place, None).unwrap();
        self.world.set_ai(monster, Ai::ALL).unwrap();
        monster
    }

    fn wave(&mut self) {
        for step in 0..6 {
            let angle = f64::from(step);
            self.spawn("Moth", [300.0 * angle.cos(), 300.0 * angle.sin()]);
        }
    }

    fn play(&mut self, seconds: u32) {
        for _ in 0..seconds * 20 {
            self.world.advance(FRAME);
        }
    }

    /// Six seconds: two waves of moths and a husk, while the player walks and dashes.
    fn night(&mut self) {
        self.wave();
        self.spawn("Husk", [200.0, 0.0]);
        self.play(1);
        self.world.steer(self.hero, Some([0.0, 1.0])).unwrap();
        self.play(1);
        let dash = self.world.library().tag("Input.Dash").unwrap();
        self.world.press_at(self.hero, dash, [-200.0, 100.0]).unwrap();
        self.world.release(self.hero, dash).unwrap();
        self.world.steer(self.hero, None).unwrap();
        self.wave();
        self.play(4);
    }

    fn recorded() -> Self {
        let mut world = World::new(library(), 7);
        world.start_recording();
        Self::new(world)
    }

    fn finish(self) -> Vec<u8> {
        self.world.recording().unwrap()
    }
}

/// From 0 to 6 s. The game spawns, steers and presses Input.Dash, and makes no other call.
pub fn night() -> Vec<u8> {
    let mut game = Game::recorded();
    game.night();
    game.finish()
}

/// From 21 to 27 s, in a world that was loaded from a save made in mid-fight.
pub fn from_a_save() -> Vec<u8> {
    let mut game = Game::new(World::new(library(), 7));
    game.play(20);
    game.wave();
    game.spawn("Spitter", [-500.0, 0.0]);
    game.play(1);
    game.world = World::restore(library(), &game.world.save()).unwrap();
    game.world.start_recording();
    game.night();
    game.finish()
}

/// The game says whom Flare and the aura touch: the husk in the open, and never the one behind a wall.
pub fn with_walls() -> Vec<u8> {
    let mut world = World::new(library(), 7);
    world.leave_targets_to_game(true);
    world.leave_areas_to_game(true);
    world.start_recording();
    let hero = world.spawn_at("Lamplighter", "hero", [0.0, 0.0], None).unwrap();
    let open = world.spawn_at("Husk", "open", [100.0, 0.0], None).unwrap();
    world.spawn_at("Husk", "sheltered", [-100.0, 0.0], None).unwrap();
    for frame in 0..40 {
        world.advance(FRAME);
        if frame == 9 {
            world.activate(hero, world.library().ability("Flare").unwrap(), None).unwrap();
        }
        for request in world.pending() {
            match request.kind {
                EventKind::TargetsWanted { task, .. } => world.answer_targets(task, [open]).unwrap(),
                EventKind::AreaWanted { task, .. } => world.report_contacts(task, [open]).unwrap(),
                _ => {}
            }
        }
    }
    world.recording().unwrap()
}

/// The game reaches into the fight by its other calls at 1 s, and loads other assets at 2 s.
pub fn meddling() -> Vec<u8> {
    let mut game = Game::recorded();
    let (husk, spitter, library) = (game.spawn("Husk", [600.0, 0.0]), game.spawn("Spitter", [-900.0, 0.0]), library());
    game.play(1);
    let (world, hero) = (&mut game.world, game.hero);
    world.apply_effect(library.effect("MonsterHit").unwrap(), husk, hero).unwrap();
    world.apply_effect(library.effect("LightBoots").unwrap(), hero, hero).unwrap();
    world.remove_effect(hero, library.effect("Lamplight").unwrap()).unwrap();
    world.set_base(husk, library.attribute("Power").unwrap(), 50.0).unwrap();
    world.add_tag(hero, library.tag("State.Invulnerable").unwrap()).unwrap();
    world.set_level(hero, 3.0).unwrap();
    world.revoke_ability(hero, library.ability("Flit").unwrap()).unwrap();
    world.despawn(spitter).unwrap();
    world.set_ai(hero, Ai::NONE).unwrap();
    world.set_target(hero, Some(hero)).unwrap();
    game.play(1);
    game.world
        .swap_library(Arc::new(Library::from_ron(&survivors().bundle.to_ron().replace("30% *", "40% *")).unwrap()));
    game.play(1);
    game.finish()
}

/// An empty world, from 5 s on.
pub fn idle(hours: u32) -> Vec<u8> {
    let mut world = World::new(library(), 7);
    world.advance(Duration::from_secs(5));
    world.start_recording();
    for _ in 0..hours {
        world.advance(Duration::from_secs(3600));
    }
    world.recording().unwrap()
}

pub fn opened(bytes: &[u8]) -> Arc<PlaytestFile> {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("night.playtest");
    std::fs::write(&path, bytes).unwrap();
    PlaytestFile::open(&path).unwrap().into()
}

pub fn previewed(file: &Arc<PlaytestFile>, project: Project) -> Preview {
    preview(&Request { playtest: Some(file.clone()), ..Request::new(project.into(), file.id.clone()) })
}

pub fn replayed(bytes: &[u8], project: Project) -> Outcome {
    previewed(&opened(bytes), project).outcome.unwrap()
}
