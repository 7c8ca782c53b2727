//! What an edit runs again, and cancelling.

use std::sync::Arc;

use gasworks_analysis::balance::*;
use gasworks_core::authoring::*;
use gasworks_project::Project;

use super::{CRITS, armoury};

fn studies(bundle: &Bundle) -> Vec<Study> {
    let [swing, duel] = ["Swing", "Duel"].map(|name| bundle.get::<Scenario>(&name.into()).unwrap());
    let weighing = Weighing { role: "hero".into(), metric: "damage".into(), ..Weighing::default() };
    let methods = [
        ("Swing", Method::Builds(swing.searches[0].1.clone())),
        ("Duel", Method::Matchups(duel.matchups[0].1.clone())),
        ("Swing", Method::Worth { weighing, attribute: None, points: None }),
        ("Swing", Method::Breakdown { pool: None, settings: Vec::new() }),
        ("Duel", Method::Odds),
    ];
    methods.map(|(scenario, method)| Study { scenario: scenario.into(), seeds: Seeds::new(20), method }).into()
}

fn runs_for(study: &Study, bundle: &Bundle, answers: &Answers) -> u64 {
    let progress = Progress::default();
    Bench { bundle, answers, progress: &progress, board: None }.answer(study).unwrap();
    progress.runs_made()
}

#[test]
fn an_edit_runs_again_only_what_it_reaches() {
    let (answers, studies) = (Answers::default(), studies(&armoury(&[])));
    let reruns = |changes: &[(&str, &str)]| {
        let bundle = armoury(changes);
        studies.iter().map(|study| runs_for(study, &bundle, &answers) > 0).collect::<Vec<_>>()
    };
    assert_eq!(reruns(&[]), [true; 5]);
    assert_eq!(reruns(&[(r#""Crit": 0.5"#, r#""Crit": 0.6"#)]), [false; 5]);
    assert_eq!(reruns(&[("magnitude: 4)", "magnitude: 5)")]), [true, false, false, false, false]);
    assert_eq!(reruns(&[(r#""Power": 40"#, r#""Power": 41"#)]), [false, true, false, false, false]);
    assert_eq!(reruns(&[("100000", "90000")]), [true, false, true, true, false]);
    // Saving another question changes no run, and an undo finds the answers from before.
    assert_eq!(reruns(&[(r#"matchups: {"all""#, r#"matchups: {"every""#)]), [false; 5]);
    assert_eq!(reruns(&[(r#"defeated: "Dead""#, r#"defeated: "Resting""#)]), [true; 5]);
}

#[test]
fn a_comparison_and_a_report_run_only_the_scenarios_that_an_edit_reaches() {
    let (saved, answers) = (armoury(&[CRITS]), Answers::default());
    let baseline = Baseline(Arc::new(Project::from(saved.clone())));
    let runs = |method: &Method, bundle: &Bundle| {
        runs_for(&Study { scenario: "Swing".into(), seeds: Seeds::new(20), method: method.clone() }, bundle, &answers)
    };
    let (compare, overview) = (Method::Compare(baseline), Method::Overview(Some(20)));
    let edited = armoury(&[CRITS, ("duration: 30", "duration: 20")]);
    // Swing has dice, and Duel has none.
    assert_eq!([runs(&compare, &saved), runs(&compare, &edited)], [21, 1]);
    assert!(runs(&overview, &saved) > 200);
    assert_eq!(runs(&overview, &saved), 0);
    assert!((1..20).contains(&runs(&overview, &edited)));
}

#[test]
fn every_question_can_be_cancelled_and_keeps_nothing_then() {
    let (bundle, answers, progress) = (armoury(&[]), Answers::default(), Progress::default());
    progress.cancel();
    let mut all = studies(&bundle);
    all.push(Study { method: Method::Overview(None), ..all[0].clone() });
    for study in all {
        let stopped = Bench { bundle: &bundle, answers: &answers, progress: &progress, board: None }.answer(&study);
        assert_eq!((stopped.err(), progress.runs_made()), (Some(Stopped::Cancelled), 0));
    }
    assert!(runs_for(&studies(&bundle)[0], &bundle, &answers) > 0);
}

#[test]
fn a_search_tells_of_its_standings_as_they_change() {
    let (bundle, told) = (armoury(&[CRITS]), std::cell::RefCell::new(Vec::new()));
    let search = &bundle.get::<Scenario>(&"Swing".into()).unwrap().searches[0].1;
    let report = |so_far: Standings| told.borrow_mut().push((so_far.builds[0].runs, so_far.is_final));
    let found =
        search_builds(&bundle, &"Swing".into(), search, Seeds::new(100), 5, &Progress::default(), Some(&report));
    assert_eq!(told.borrow()[..4], [(16, false), (32, false), (64, false), (100, false)]);
    assert!(found.unwrap().is_final);
}
