//! The starter's duel without a trace, as a sweep runs it.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use gasworks_core::authoring::*;
use gasworks_project::starter;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// Each has its own seed, since the seed decides how long a duel lasts.
const DUELS: u64 = 1000;

pub fn all(criterion: &mut Criterion) {
    let (bundle, name) = (starter().bundle, Name::from("Duel"));
    let duel = Simulation::new(&bundle, &name, bundle.get(&name).unwrap()).unwrap();
    let fight = |seed| {
        let run = duel.run(&RunOptions { seed: Some(seed), ..RunOptions::default() });
        assert_ne!(black_box(run).ending, Ending::Limit);
    };
    let mut group = criterion.benchmark_group("duels");
    group.throughput(Throughput::Elements(DUELS));
    for (label, threads) in [("one thread", 1), ("two threads", 2)] {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        group.bench_function(label, |bencher| {
            bencher.iter(|| pool.install(|| (0..DUELS).into_par_iter().for_each(fight)));
        });
    }
    group.finish();
}
