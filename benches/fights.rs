//! Fights without a trace, as a sweep runs them.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use gasworks_core::authoring::*;
use gasworks_project::starter;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::large_fights;

/// Each has its own seed, since the seed decides how long a duel lasts.
const DUELS: u64 = 1000;

fn compile(bundle: &Bundle, scenario: &str) -> Simulation {
    let name = Name::from(scenario);
    Simulation::new(bundle, &name, bundle.get(&name).unwrap()).unwrap()
}

fn fight(simulation: &Simulation, seed: u64) {
    let run = simulation.run(&RunOptions { seed: Some(seed), ..RunOptions::default() });
    assert!(run.ending != Ending::Limit && run.faults.is_empty(), "a fight that goes wrong measures nothing");
    black_box(run);
}

pub fn duels(criterion: &mut Criterion) {
    let duel = compile(&starter().bundle, "Duel");
    let mut group = criterion.benchmark_group("duels");
    group.throughput(Throughput::Elements(DUELS));
    for (label, threads) in [("one thread", 1), ("two threads", 2)] {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        group.bench_function(label, |bencher| {
            bencher.iter(|| pool.install(|| (0..DUELS).into_par_iter().for_each(|seed| fight(&duel, seed))));
        });
    }
    group.finish();
}

/// Compiles and runs each large fight at two sizes.
pub fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("growth");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).warm_up_time(Duration::from_millis(500));
    for &(name, size, fields) in large_fights::CASES {
        for times in [1, 10] {
            let mut bundle = None;
            group.bench_function(format!("{name}/{times}x"), |bencher| {
                let read = || Bundle::from_ron(&format!("(format: 1, {})", fields(size * times))).unwrap();
                let bundle = bundle.get_or_insert_with(read);
                bencher.iter(|| fight(&compile(bundle, "Fight"), 0));
            });
        }
    }
}

/// One hero against enemies that walk and attack, for 60 s, under the default limits.
pub fn hordes(criterion: &mut Criterion) {
    let bundle = Bundle::from_ron(include_str!("horde.bundle.ron")).unwrap();
    let mut group = criterion.benchmark_group("horde");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).warm_up_time(Duration::from_millis(500));
    for scenario in ["Standing", "Kiting"] {
        let simulation = compile(&bundle, scenario);
        for enemies in [500.0, 5000.0] {
            let options = RunOptions { parameters: vec![("enemies".into(), enemies)], ..RunOptions::default() };
            group.bench_function(format!("{scenario}/{enemies}"), |bencher| {
                bencher.iter(|| assert!(simulation.run(&options).passed(), "a fight that goes wrong measures nothing"));
            });
        }
    }
}

/// Times nothing. A profiler counts the instructions of `hundred_duels`.
pub fn for_a_profiler() {
    #[inline(never)]
    fn hundred_duels(duel: &Simulation) {
        for seed in 0..100 {
            fight(duel, seed);
        }
    }
    hundred_duels(&compile(&starter().bundle, "Duel"));
}
