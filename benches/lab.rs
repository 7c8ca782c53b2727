//! A sweep, from an edit to its last cell.

use std::sync::Arc;

use criterion::Criterion;
use gasworks_analysis::balance::{Findings, Job, Method, Seeds, Study};
use gasworks_core::authoring::*;
use gasworks_project::Project;

pub fn sweep(criterion: &mut Criterion, large: &Project) {
    let project = Arc::new(large.clone());
    for (scenario, role, opponents) in
        [("TimeToKill", "ogre", ["Ogre", "Knight", "Minion"]), ("Duel", "mage", ["Mage", "Gunner", "Knight"])]
    {
        let vary = vec![
            Vary::Parameter { name: "hero_level".into(), values: "1..18".into() },
            Vary::Role { name: role.into(), actors: opponents.map(Into::into).into() },
        ];
        let study = Study { scenario: scenario.into(), seeds: Seeds::new(100), method: Method::Sweep(vary) };
        criterion.bench_function(&format!("sweep/{scenario}"), |bencher| {
            bencher.iter(|| {
                let mut job = Job::start(project.clone(), study.clone(), Arc::default(), || {});
                job.wait();
                let Some(Findings::Sweep(_, cells)) = job.board().findings.take() else { panic!("it runs") };
                assert_eq!(cells.iter().flatten().map(|(cell, _)| cell.tally.runs).sum::<usize>(), 5400);
            });
        });
    }
}
