//! The time of one frame, in each state of the window that grows with the project.

use std::cell::LazyCell;

use criterion::Criterion;
use egui::{Event, vec2};
use gasworks_core::authoring::{BuildSlot, Bundle, Kind, Scenario, Search};
use gasworks_project::Project;

use crate::large::{LONG_FIGHT, LONG_GRAPH};
use crate::window::Window;

/// At 60 a second, a little less than the fight lasts.
const HORDE_FRAMES: u32 = 580;
/// Enemies walk in from a ring, through an aura and a fan of arrows, and bite a hero. Nobody falls.
const HORDE: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health"),
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 1000)})},
    effects: {
        "Burn": (duration: Seconds(9), period: (seconds: 3), modifiers: [(attribute: "Health", magnitude: -10)]),
        "Heat": (duration: Infinite, area: (effect: "Burn", radius: 400)),
        "Hit": (modifiers: [(attribute: "Health", magnitude: -1)]),
        "Rest": (duration: Seconds(1)),
    },
    abilities: {
        "Bite": (cooldown: "Rest", range: 100, start: ["pay"], nodes: {
            "pay": Commit(then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Fan": (cooldown: "Rest", start: ["pay"], nodes: {
            "pay": Commit(then: ["shoot"]),
            "shoot": Projectile(speed: 900, range: 1200, count: 12, spread: 360, actions: [ApplyEffect(effect: "Hit")]),
        }),
    },
    scenarios: {"Horde": (duration: 10, actors: {
        "hero": (attributes: {"Health": 1e6}, effects: ["Heat"], abilities: [(ability: "Fan")], rotation: [(ability: "Fan")]),
        "rats": (
            team: "Vermin", count: ENEMIES, spread: 1200, radius: 20, target: "hero",
            attributes: {"Health": "900 + 100 * random()"}, movement: (speed: "self.Health / 7"),
            abilities: [(ability: "Bite")], rotation: [(ability: "Bite")],
        ),
    })},
)"#;

pub fn all(criterion: &mut Criterion, large: &Project) {
    let mut frame_after = |name: &str, prepare: fn(&mut Window)| {
        // Lazy, so that a benchmark that is filtered out costs nothing.
        let mut window = LazyCell::new(|| {
            let mut window = Window::new(large);
            prepare(&mut window);
            window
        });
        criterion.bench_function(&format!("frame/{name}"), |bencher| {
            let window = &mut *window;
            bencher.iter(|| window.frame([]));
        });
    };
    frame_after("effect form", |_| {});
    frame_after("long fight", |window| window.open(LONG_FIGHT));

    frame_after("long graph and long fight", |window| window.open_beside(LONG_FIGHT, LONG_GRAPH));
    frame_after("long graph and long fight, zoomed out", |window| {
        window.open_beside(LONG_FIGHT, LONG_GRAPH);
        window.click("Frame all");
    });
    frame_after("long graph and its time axis", |window| window.open(LONG_GRAPH));
    frame_after("tables", |window| window.command("Tables"));
    frame_after("relationships", |window| window.command("Relationships"));
    frame_after("asset search", |window| window.search("ar"));
    frame_after("tags panel", |window| {
        window.click("View");
        window.click("Tags");
        window.place_of("Search or add a tag");
    });
    frame_after("tag picker", |window| {
        window.click("Damage.Fire");
        window.place_of("Search, or name a new one");
    });
    frame_after("effect picker, searching", |window| {
        window.click("Setup");
        window.click("Add to Has effects");
        window.write("ar");
        window.place_of("Search, or name a new one");
    });
    dragging_a_number(criterion, large);
    balance_pages(criterion, large);
    for enemies in [500, 5000] {
        playing_a_horde(criterion, enemies);
        horde_after(criterion, &format!("timeline, {enemies} enemies unfolded"), enemies, |window| {
            window.click("Members of rats");
            window.place_of("Lane of rats#2");
        });
        horde_after(criterion, &format!("log, {enemies} enemies"), enemies, |window| window.click("Tab of Log"));
    }
}

/// Once their answers are in. The search has 176 builds.
fn balance_pages(criterion: &mut Criterion, large: &Project) {
    for (page, when_done) in [("Builds", "Ranking"), ("Matchups", "Table of records"), ("Breakdown", "Table of damage")]
    {
        let mut window = LazyCell::new(|| {
            let effects = large.bundle.names(Kind::Effect).take(10).map(|name| name.clone().into()).collect();
            let slots = [("items".into(), BuildSlot { effects, pick: 3 })].into_iter().collect();
            let (mut project, search) =
                (large.clone(), Search { role: "knight".into(), slots, runs: 20, ..Search::default() });
            project.update("Duel".into(), |duel: &mut Scenario| duel.searches.push(("items".into(), search)));
            let mut window = Window::new(&project);
            window.open("Duel");
            window.command(page);
            window.await_the_lab();
            window.place_of(when_done);
            window
        });
        criterion.bench_function(&format!("frame/{}", page.to_lowercase()), |bencher| {
            let window = &mut *window;
            bencher.iter(|| window.frame([]));
        });
    }
}

fn horde_after(criterion: &mut Criterion, name: &str, enemies: usize, prepare: fn(&mut Window)) {
    let mut window = LazyCell::new(|| {
        let bundle = Bundle::from_ron(&HORDE.replace("ENEMIES", &enemies.to_string())).expect("it reads");
        let mut window = Window::new(&Project::from(bundle));
        window.open("Horde");
        prepare(&mut window);
        window
    });
    criterion.bench_function(&format!("frame/{name}"), |bencher| {
        let window = &mut *window;
        bencher.iter(|| window.frame([]));
    });
}

/// The stage over the timeline, while a fight plays. It starts over whenever it ends.
fn playing_a_horde(criterion: &mut Criterion, enemies: usize) {
    let mut window = LazyCell::new(|| {
        let bundle = Bundle::from_ron(&HORDE.replace("ENEMIES", &enemies.to_string())).expect("it reads");
        let mut window = Window::new(&Project::from(bundle));
        window.open("Horde");
        window.place_of(&format!("rats: {enemies} of {enemies} stand at the end"));
        window
    });
    let mut frames = (0..HORDE_FRAMES).cycle();
    criterion.bench_function(&format!("frame/stage, {enemies} walking enemies"), |bencher| {
        let window = &mut *window;
        bencher.iter(|| {
            if frames.next() == Some(0) {
                window.play_from_the_start();
            }
            window.frame([])
        });
    });
}

/// Every frame edits the project, while the preview and the checks run beside it.
fn dragging_a_number(criterion: &mut Criterion, large: &Project) {
    let mut dragging = LazyCell::new(|| {
        let mut window = Window::new(large);
        let start = window.place_of("Magnitude");
        window.frame([Event::PointerMoved(start)]);
        window.button(start, true);
        [10.0, 20.0].into_iter().for_each(|by| _ = window.frame([Event::PointerMoved(start + vec2(by, 0.0))]));
        assert!(window.has_unsaved_work());
        (window, [40.0, 60.0, 40.0, 20.0].map(|by| start + vec2(by, 0.0)).into_iter().cycle())
    });
    criterion.bench_function("frame/dragging a number", |bencher| {
        let (window, places) = &mut *dragging;
        bencher.iter(|| window.frame(places.next().map(Event::PointerMoved)));
    });
}
