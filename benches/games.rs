//! What a game asks of its world besides time.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use criterion::Criterion;
use gasworks_core::{Ai, Library, World};
use gasworks_project::starter;

const FRAME: Duration = Duration::from_micros(16_667);

/// A hundred of the starter's duels, each a little further on than the next.
fn duels() -> World {
    let mut world = World::new(Arc::new(Library::from_ron(&starter().bundle.to_ron()).unwrap()), 0);
    for pair in 0..100 {
        let mut spawn = |template, x| {
            world.spawn_at(template, &format!("{template} {pair}"), [x, f64::from(pair) * 1000.0], Some(5.0)).unwrap()
        };
        let (knight, mage) = (spawn("Knight", 0.0), spawn("Mage", 120.0));
        world.set_team(mage, Some("Rivals")).unwrap();
        for (actor, target) in [(knight, mage), (mage, knight)] {
            world.set_target(actor, Some(target)).unwrap();
            world.set_ai(actor, Ai::ALL).unwrap();
        }
        world.advance(Duration::from_millis(23));
    }
    world
}

fn frame(world: &mut World) {
    world.advance(FRAME);
    black_box(world.drain_events().count());
}

pub fn all(criterion: &mut Criterion) {
    let (mut group, mut world) = (criterion.benchmark_group("game"), duels());
    let (first, library) = (world.snapshot(), world.library().clone());
    let [knight, mage] = [0, 1].map(|place| world.actors().nth(place).unwrap());
    let fireball = library.ability("Fireball").unwrap();
    group.bench_function("snapshot", |bencher| bencher.iter(|| world.snapshot()));
    group.bench_function("checksum", |bencher| bencher.iter(|| world.checksum()));
    group.bench_function("save", |bencher| bencher.iter(|| world.save()));
    group.bench_function("status", |bencher| bencher.iter(|| world.ability_status(mage, fireball, None)));
    group.bench_function("forecast", |bencher| {
        bencher.iter(|| world.forecast_ability(mage, fireball, knight, Duration::from_secs(10)));
    });
    let mut ring = vec![first.clone(); 8];
    for (label, takes_snapshots) in [("rollback", false), ("rollback with snapshots", true)] {
        group.bench_function(label, |bencher| {
            bencher.iter(|| {
                world.roll_back(&first);
                for snapshot in &mut ring {
                    frame(&mut world);
                    if takes_snapshots {
                        *snapshot = world.snapshot();
                    }
                }
            });
        });
    }
    let plague = Arc::new(Library::from_ron(include_str!("../tests/faults/plague.bundle.ron")).unwrap());
    group.bench_function("plague", |bencher| {
        bencher.iter(|| {
            let mut world = World::new(plague.clone(), 0);
            for number in 0..10 {
                world.spawn("Villager", &number.to_string()).unwrap();
            }
            for _ in 0..300 {
                frame(&mut world);
            }
        });
    });
}
