//! From a key to the run that shows it, while an actor is played.

use std::cell::LazyCell;
use std::sync::Arc;

use criterion::Criterion;
use gasworks_analysis::preview::{Live, Previewer, Request};
use gasworks_core::authoring::*;
use gasworks_project::Project;

/// Enemies that never fall, and that chase the hero and bite once a second.
fn horde(enemies: usize) -> Arc<Project> {
    let text = format!(
        r#"Bundle(
            format: 2,
            attribute_sets: {{"Vitals": (attributes: {{"Health": (default: 1e6)}})}},
            effects: {{"Hit": (modifiers: [(attribute: "Health", magnitude: -1)]), "Rest": (duration: Seconds(1))}},
            abilities: {{"Bite": (cooldown: "Rest", range: 150, start: ["pay"], nodes: {{
                "pay": Commit(then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
            }})}},
            scenarios: {{"Horde": (duration: 60, actors: {{"hero": (), "rats": (
                count: {enemies}, spread: 600, team: "Vermin", target: "hero", movement: (speed: 250),
                abilities: [(ability: "Bite")], rotation: [(ability: "Bite")],
            )}})}},
        )"#
    );
    Arc::new(Project::from(Bundle::from_ron(&text).unwrap()))
}

pub fn key_to_run(criterion: &mut Criterion) {
    let ways = [Vector(1.0, 0.0), Vector(0.0, 1.0), Vector(-1.0, 0.0), Vector(0.0, -1.0)];
    for (enemies, seconds) in [(5, 55), (100, 55), (500, 10), (500, 55)] {
        let mut playing = LazyCell::new(|| {
            // The hero has walked a square, turning twice a second.
            let mut live = Live::new("hero".into());
            for turn in 0..2 * seconds {
                live.now = f64::from(turn) / 2.0;
                live.walk(ways[turn as usize % 4]);
            }
            (Previewer::default(), Request::new(horde(enemies), AssetId::new(Kind::Scenario, "Horde")), live)
        });
        criterion.bench_function(&format!("key to run/{enemies} enemies at {seconds} s"), |bencher| {
            let ((previewer, request, live), mut keys) = (&mut *playing, ways.into_iter().cycle());
            bencher.iter(|| {
                let mut live = live.clone();
                live.walk(keys.next().unwrap() * 2.0);
                let preview = previewer.preview(&Request { live: Some(live), ..request.clone() });
                assert!(preview.outcome.as_ref().is_ok_and(|outcome| !outcome.was_cut_short));
                preview
            });
        });
    }
}
