//! The lab's questions, from an edit to the whole answer.

use std::sync::Arc;

use criterion::Criterion;
use gasworks_analysis::balance::{Findings, Job, Method, Seeds, Study, Weighing};
use gasworks_core::authoring::*;
use gasworks_project::{Example, Project};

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
                let Findings::Sweep(_, cells) = answer(&project, &study) else { panic!("it runs") };
                assert_eq!(cells.iter().flatten().map(|(cell, _)| cell.tally.runs).sum::<usize>(), 5400);
            });
        });
    }
}

/// Of an example game.
pub fn questions(criterion: &mut Criterion) {
    let project = Arc::new(Example::Moba.project());
    let [shopping, duel] =
        ["Shopping", "Duel"].map(|name| project.bundle.get::<Scenario>(&name.into()).expect("it is there"));
    let weighing = Weighing { role: "tavi".into(), metric: "tavi_lead".into(), ..Weighing::default() };
    for (name, scenario, method) in [
        ("builds", "Shopping", Method::Builds(shopping.searches[0].1.clone())),
        ("matchups", "Duel", Method::Matchups(duel.matchups[0].1.clone())),
        ("stat weights", "Shopping", Method::Worth { weighing, attribute: None, points: None }),
        ("breakdown", "TeamFight", Method::Breakdown { pool: None, settings: Vec::new() }),
    ] {
        let study = Study { scenario: scenario.into(), seeds: Seeds::new(100), method };
        criterion.bench_function(&format!("lab/{name}"), |bencher| bencher.iter(|| answer(&project, &study)));
    }
}

/// With nothing known from before.
fn answer(project: &Arc<Project>, study: &Study) -> Findings {
    let mut job = Job::start(project.clone(), study.clone(), Arc::default(), || {});
    job.wait();
    job.board().findings.take().expect("it runs")
}
