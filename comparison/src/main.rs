//! Runs the same work in `gasworks-core` and in two Bevy crates, checks that they come to the same
//! values, and prints what each took. The figures are in `docs/performance.md`.

mod alchemy;
mod gasworks;
mod gauge;
mod work;

use gasworks::{Events, Poisoned};
use gasworks_core::Error;
use work::*;

type Part = fn() -> Result<(), Error>;

const RUNS: usize = 5;
const CROWD: Crowd = Crowd { actors: 10_000, waves: 1, duration: Some(60), has_cue: false };
/// The frames of the longest period.
const SPREAD: usize = 135;

/// An argument picks the parts whose name holds it.
fn main() -> Result<(), Error> {
    let parts: [(&str, Part); 7] = [
        // First, while the process has no freed memory to use again.
        ("scale", scale),
        ("periodic/together", || periodic(CROWD)),
        ("periodic/spread", || periodic(Crowd { waves: SPREAD, ..CROWD })),
        ("periodic/spread, with cues", || periodic(Crowd { waves: SPREAD, has_cue: true, ..CROWD })),
        ("periodic/infinite", || periodic(Crowd { duration: None, ..CROWD })),
        ("chain/one read", || chain(|read| format!("{read} * 1.1"))),
        ("chain/two reads", || chain(|read| format!("({read} + {read}) * 0.55"))),
    ];
    let filter = std::env::args().nth(1).unwrap_or_default();
    for (name, run) in parts.into_iter().filter(|(name, _)| name.contains(&filter)) {
        println!("{name}");
        run()?;
    }
    Ok(())
}

fn periodic(crowd: Crowd) -> Result<(), Error> {
    let sides = race(|| alchemy::poisoned(crowd), |events| Poisoned::new(crowd, events)?.run(), 0.0)?;
    report("bevy_alchemy", &sides, |side| {
        let worst = side.steps.iter().max().copied().unwrap_or_default().as_secs_f64();
        format!("{:6.3} ms a frame, {:6.2} ms in the worst", side.seconds() * 1e3 / FRAMES as f64, worst * 1e3)
    });
    Ok(())
}

fn chain(formula: Formula) -> Result<(), Error> {
    // `bevy_gauge` computes in `f32`.
    let sides = race(|| gauge::chain(formula), |events| gasworks::chain(formula, events), 1e-5)?;
    report("bevy_gauge", &sides, |side| {
        format!("{:6.3} µs a change", side.seconds() * 1e6 / (CHAIN_ACTORS * ROUNDS) as f64)
    });
    Ok(())
}

/// The fastest run of theirs, of ours, and of ours without events. They take turns, so that other
/// work on the machine slows them alike.
fn race(
    theirs: impl Fn() -> Measured,
    ours: impl Fn(Events) -> Result<Measured, Error>,
    tolerance: f64,
) -> Result<[Measured; 3], Error> {
    let mut runs: [Vec<Measured>; 3] = Default::default();
    for _ in 0..RUNS {
        let sides = [theirs(), ours(Events::Drained)?, ours(Events::Off)?];
        for side in &sides[1..] {
            assert_eq!(side.values.len(), sides[0].values.len());
            for (ours, theirs) in side.values.iter().zip(&sides[0].values) {
                assert!((ours - theirs).abs() <= tolerance * theirs.abs(), "we came to {ours}, and they to {theirs}");
            }
        }
        runs.iter_mut().zip(sides).for_each(|(runs, side)| runs.push(side));
    }
    Ok(runs.map(fastest))
}

fn fastest(runs: Vec<Measured>) -> Measured {
    runs.into_iter().min_by(|one, other| one.seconds().total_cmp(&other.seconds())).expect("there is a run")
}

fn report(name: &str, [theirs, drained, off]: &[Measured; 3], times: impl Fn(&Measured) -> String) {
    println!("  {name:26}{}", times(theirs));
    for (name, ours) in [("gasworks, events drained", drained), ("gasworks, events off", off)] {
        println!("  {name:26}{}  {:5.1}× as fast", times(ours), theirs.seconds() / ours.seconds());
    }
}

/// Each world is kept to the end, so that the next cannot take over its memory.
fn scale() -> Result<(), Error> {
    let resident = || memory_stats::memory_stats().expect("the system reports memory").physical_mem;
    let crowd = |actors| Crowd { actors, waves: SPREAD, ..CROWD };
    // Brings in the program's own pages.
    Poisoned::new(crowd(1), Events::Drained)?.run()?;
    let mut worlds = Vec::new();
    for actors in [1000, 10_000, 100_000] {
        let before = resident();
        let mut world = Poisoned::new(crowd(actors), Events::Drained)?;
        let first = world.run()?;
        worlds.push((actors, resident().saturating_sub(before), world, first));
    }
    for (actors, bytes, mut world, first) in worlds {
        let best = fastest(vec![first, world.run()?, world.run()?]);
        println!(
            "  {actors:6} actors: {:6.3} ms a frame, {:4.0} ns an event, {} bytes an actor",
            best.seconds() * 1e3 / FRAMES as f64,
            best.seconds() * 1e9 / best.events as f64,
            bytes / actors
        );
    }
    Ok(())
}
