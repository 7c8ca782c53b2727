//! Stat weights, and the curve of a worth.

use gasworks_analysis::balance::*;
use gasworks_core::authoring::*;

use super::{CRITS, armoury, assert_near, on_threads};

fn weigh(bundle: &Bundle, runs: u32, curve: Option<(&str, Option<&str>)>) -> Weights {
    let weighing = Weighing { role: "hero".into(), metric: "damage".into(), ..Weighing::default() };
    let method = match curve {
        None => Method::Weights(weighing),
        Some((attribute, points)) => {
            Method::Worth { weighing, attribute: Some(attribute.into()), points: points.map(Into::into) }
        }
    };
    let bench = Bench { bundle, answers: &Answers::default(), progress: &Progress::default(), board: None };
    let Ok(Findings::Weights(weights)) =
        bench.answer(&Study { scenario: "Swing".into(), seeds: Seeds::new(runs), method })
    else {
        panic!("it runs")
    };
    weights
}

fn of<'w>(weights: &'w Weights, attribute: &str) -> &'w Weight {
    weights.rows.iter().find(|row| row.attribute.as_str() == attribute).unwrap()
}

#[test]
fn a_weight_is_the_slope_of_the_metric_and_scales_to_another() {
    // The mean hit is Power × (1 + Crit), with 10 and 0.25.
    let weights = weigh(&armoury(&[CRITS]), 4000, None);
    let names: Vec<_> =
        weights.rows.iter().map(|row| (row.attribute.as_str(), row.point, row.step, row.judgement)).collect();
    let (moved, same) = (Judgement::Moved, Judgement::Same);
    assert_eq!(
        names,
        [
            ("Power", 1.0, 1.0, moved),
            ("Crit", 0.01, 0.02, moved),
            ("MaxHealth", 1.0, 10.0, same),
            ("Charm", 1.0, 1.0, same)
        ]
    );
    let (power, crit) = (of(&weights, "Power").worth.unwrap(), of(&weights, "Crit").worth.unwrap());
    assert_near(power.mean, 1.25, 0.02);
    assert_near(power.ci95, 1.96 * (0.25_f64 * 0.75 / 4000.0).sqrt(), 0.0005);
    // On shared seeds, only the 2% of runs that the step turns into crits differ, each by 10.
    assert_near(crit.mean, 0.1, 0.03);
    assert_near(crit.ci95, 1.96 * 5.0 * (0.02_f64 * 0.98 / 4000.0).sqrt(), 0.004);

    let unit = weights.unit(Some(&"Charm".into())).unwrap();
    let [own, scaled] = ["Power", "Crit"].map(|name| of(&weights, name).scaled_to(unit).unwrap());
    assert_eq!((unit.attribute.as_str(), own.mean, own.ci95), ("Power", 1.0, 0.0));
    assert_near(scaled.mean, crit.mean / power.mean, 1e-9);
    assert_near(scaled.ci95, crit.ci95 / 1.25, 0.001);
}

#[test]
fn a_point_is_added_after_an_effect_that_sets_the_base_and_under_its_multipliers() {
    let sets = r#""Init": (modifiers: [(attribute: "Power", op: Override, magnitude: 20)]), "Death":"#;
    let hero = r#"(parent: "Fighter", target: "foe", effects: ["Init", "Rage"])"#;
    let weights = weigh(&armoury(&[(r#""Death":"#, sets), (CRITS.0, hero)]), 10, None);
    assert_eq!((of(&weights, "Power").now, of(&weights, "Power").worth.unwrap().mean), (30.0, 1.5));
}

#[test]
fn a_one_is_a_count_if_only_a_whole_point_does_anything() {
    let charm = |hit: &str| {
        let weights = weigh(&armoury(&[("default: 3", "default: 1"), ("-source.Power *", hit)]), 10, None);
        (of(&weights, "Charm").point, gasworks_analysis::report::tidy(of(&weights, "Charm").worth.unwrap().mean))
    };
    assert_eq!([charm("-10 * floor(source.Charm) *"), charm("-10 * source.Charm *")], [(1.0, 10.0), (0.01, 0.1)]);
}

#[test]
fn the_curve_shows_a_cap_and_a_breakpoint() {
    let worths = |weights: Weights| -> Vec<(f64, f64)> {
        weights.curve.unwrap().stretches.iter().map(|it| (it.from, it.worth.unwrap().mean)).collect()
    };
    let stepped = armoury(&[("-source.Power *", "-(min(source.Power, 14) + 100 * (source.Power >= 18)) *")]);
    let expected = [(0.0, 1.0), (2.0, 1.0), (4.0, 0.0), (6.0, 50.0), (8.0, 0.0)];
    assert_eq!(worths(weigh(&stepped, 10, Some(("Power", Some("0..10:2"))))), expected);

    // Unasked, it goes from none of it to past its maximum.
    let capped = weigh(&armoury(&[CRITS]), 1000, Some(("Crit", None)));
    assert_eq!(capped.curve.as_ref().unwrap().cap(), Some(0.75));
    let crit = worths(capped);
    let (under, over): (Vec<_>, Vec<_>) = crit.iter().copied().partition(|(from, _)| *from < 0.75);
    assert_eq!(under[0].0, -0.25);
    assert_near(under.iter().map(|(_, worth)| worth).sum::<f64>() / under.len() as f64, 0.1, 1e-9);
    assert!(!over.is_empty() && over.iter().all(|(_, worth)| *worth == 0.0), "{over:?}");
}

#[test]
fn a_weight_that_would_rest_on_a_fault_or_on_unfinished_runs_is_not_known() {
    let faulty = weigh(&armoury(&[("-source.Power *", "-source.Power / (4 - source.Charm) *")]), 10, None);
    assert_eq!((of(&faulty, "Charm").worth, faulty.faults.len()), (None, 1));
    assert_eq!(of(&faulty, "Power").worth.unwrap().mean, 1.0);
    let endless = armoury(&[
        ("duration: 0.5,", r#"duration: 2, stop_when: "dealt(hero) > 500","#),
        (r#""dealt(hero)"}"#, r#""time"}"#),
    ]);
    assert!(weigh(&endless, 10, None).rows.iter().all(|row| row.judgement == Judgement::Unknown));
}

#[test]
fn weights_are_the_same_on_any_number_of_threads() {
    let [one, several] =
        [1, 5].map(|threads| on_threads(threads, || weigh(&armoury(&[CRITS]), 50, Some(("Crit", None)))));
    assert_eq!(one, several);
}
