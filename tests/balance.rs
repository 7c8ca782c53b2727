//! The lab's statistics, sweeps, comparisons and solver, against answers that are known.

use gasworks_analysis::balance::*;
use gasworks_analysis::report::{Recording, Timeline};
use gasworks_core::authoring::*;
use gasworks_project::starter;

pub const PROJECT: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100, min: 0, max: 100), "Mana": (default: 30), "Armor": ()})},
    effects: {
        "Crit": (modifiers: [(attribute: "Health", magnitude: "-1 - chance(0.25)")]),
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Jab": (parent: "Hit"),
        "Bolt": (modifiers: [(attribute: "Health", magnitude: "-2 * source.Mana / (1 + target.Armor)")]),
        "Price": (modifiers: [(attribute: "Mana", magnitude: -10)]),
        "Rest": (duration: Seconds(1), granted_tags: ["Cooldown"]),
        "Mend": (duration: Seconds(2), period: (seconds: 1, execute_on_application: false), modifiers: [(attribute: "Health", magnitude: 20)]),
    },
    abilities: {"Zap": (cost: "Price", cooldown: "Rest", start: ["pay"], nodes: {
        "pay": Commit(then: ["hit"]),
        "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
    })},
    actors: {"Soft": (), "Hard": (attributes: {"Armor": 1})},
    scenarios: {
        "Swing": (actors: {"hero": (target: "foe"), "foe": ()}, script: [(do: [ApplyEffect(effect: "Crit")])],
            expect: [(that: "foe.Health", at_least: 98)], metrics: {"damage": "100 - foe.Health"}),
        "Kill": (duration: 20, stop_when: "foe.Health <= 0", parameters: {"gap": 1}, actors: {"hero": (target: "foe"), "foe": ()},
            script: [(at: "gap", every: "gap", do: [ApplyEffect(effect: "Jab")])],
            expect: [(that: "time", at_most: 10)], metrics: {"time_to_kill": "time", "left": "foe.Health"}),
        "Lucky": (duration: 1, stop_when: "foe.Health < 99", actors: {"hero": (target: "foe"), "foe": ()},
            script: [(at: 0.5, do: [ApplyEffect(effect: "Crit")])], metrics: {"time_to_kill": "time"}),
        "Blast": (parameters: {"mana": 10}, actors: {"hero": (target: "foe", attributes: {"Mana": "mana"}), "foe": (parent: "Soft")},
            script: [(do: [ApplyEffect(effect: "Bolt")])], metrics: {"damage": "100 - foe.Health"}),
        "Spend": (actors: {
                "hero": (target: "foe", abilities: [(ability: "Zap")], rotation: [(ability: "Zap", when: "time < 0"), (ability: "Zap")]),
                "foe": (target: "foe"),
            },
            script: [(at: 5, source: "foe", do: [ApplyEffect(effect: "Mend")])]),
    },
)"#;

const MAGNITUDE: &str = "modifiers[0].magnitude";

fn bundle() -> Bundle {
    Bundle::from_ron(PROJECT).unwrap()
}

fn batch(bundle: &Bundle, scenario: &str, seeds: Seeds) -> Batch {
    Batch::run(bundle, &scenario.into(), seeds, &Progress::default()).unwrap()
}

fn knob(effect: &str, field: &str) -> Knob {
    Knob::find(&bundle(), &AssetId::new(Kind::Effect, effect), field).unwrap()
}

fn turned(effect: &str, field: &str, value: f64) -> Bundle {
    let mut turned = bundle();
    knob(effect, field).turn(&mut turned, value);
    turned
}

fn means(scenario: &str, vary: &[Vary]) -> Vec<Option<f64>> {
    let (bundle, scenario, seeds) = (bundle(), scenario.into(), Seeds::new(10));
    let grid = Grid::new(&bundle, &scenario, vary, seeds).unwrap();
    let cells = grid.run(&bundle, &scenario, seeds, &Progress::default(), |_, _| {}).unwrap();
    cells.iter().map(|cell| cell.readings[0].ok().map(|summary| summary.mean)).collect()
}

fn solved(scenario: &str, metric: &str, knob: &Knob, range: (f64, f64), goal: f64) -> Solved {
    let (scenario, metric, progress) = (scenario.into(), metric.into(), Progress::default());
    let gauge = Gauge::new(&bundle(), &scenario, &metric, Seeds::new(400), &progress).unwrap();
    gauge.solve(knob, range, goal).unwrap().verdict
}

#[test]
fn a_summary_agrees_with_a_spreadsheet() {
    let summary = Summary::of(&[4.0, 2.0, 9.0, 4.0, 5.0, 7.0, 4.0, 5.0]).unwrap();
    assert_eq!((summary.mean, summary.min, summary.p50, summary.max), (5.0, 2.0, 4.5, 9.0));
    // Student's t for 7 degrees is 2.3646, and the variance is 32/7.
    for (found, right) in
        [(summary.ci95, 2.3646 * (32.0_f64 / 7.0 / 8.0).sqrt()), (summary.p5, 2.7), (summary.p95, 8.3)]
    {
        assert!((found - right).abs() < 1e-3, "{found} is not {right}");
    }
    assert_eq!(summary.to_string(), "5.0 ± 1.8");
    assert_eq!(Histogram::of(&[0.0, 0.1, 0.3, 0.3, 0.6]).unwrap().counts, [1, 1, 0, 2, 0, 0, 1]);
}

#[test]
fn a_double_damage_crit_in_one_hit_of_four_has_its_closed_form() {
    let summary = batch(&bundle(), "Swing", Seeds::new(20_000)).reading(0).unwrap();
    assert!((summary.mean - 1.25).abs() < 0.01, "{summary}");
    assert!((summary.ci95 - 1.96 * (0.25_f64 * 0.75 / 20_000.0).sqrt()).abs() < 1e-4, "{summary}");
    assert_eq!([summary.min, summary.p5, summary.p50, summary.p95, summary.max], [1.0, 1.0, 1.0, 2.0, 2.0]);
}

#[test]
fn the_interval_covers_the_truth_in_about_95_batches_of_100() {
    let values = batch(&bundle(), "Swing", Seeds::new(100_000)).values(0);
    let covering =
        values.chunks(100).filter_map(Summary::of).filter(|summary| (summary.mean - 1.25).abs() <= summary.ci95);
    assert!((925..=970).contains(&covering.count()));
}

#[test]
fn a_batch_is_the_same_on_any_number_of_threads_and_in_parts() {
    let starter = starter().bundle;
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| batch(&starter, "Duel", Seeds::new(12)))
    };
    let whole = on(1);
    assert_eq!(whole, on(5));
    assert_eq!(whole.trials[7..], batch(&starter, "Duel", Seeds { first: Some(7), ..Seeds::new(5) }).trials);
}

#[test]
fn a_scenario_with_no_randomness_runs_once() {
    assert_eq!(batch(&bundle(), "Kill", Seeds::new(1000)).values(0), [10.0]);
}

#[test]
fn a_run_that_did_not_finish_counts_with_a_time_that_is_only_a_bound() {
    let lucky = batch(&bundle(), "Lucky", Seeds::new(200));
    let (summary, finished) = (lucky.reading(0).unwrap(), lucky.tally().finished);
    assert!(summary.count == 200 && (30..70).contains(&finished));
    assert!((summary.mean - (1.0 - 0.5 * finished as f64 / 200.0)).abs() < 1e-12);
    let spread = summary.spread().map(|figure| figure.to_string());
    assert_eq!(spread, ["0.5", "0.5", "at least 1", "at least 1", "at least 1"]);
    let aims = [(0.1, 0.6), (0.6, 2.0), (5.0, 9.0)].map(|target| Aim::of(&Ok(summary), target));
    assert_eq!(aims, [Some(Aim::Above), None, None]);

    let never = batch(&turned("Hit", MAGNITUDE, -1.0), "Kill", Seeds::new(1));
    assert_eq!((never.reading(0), never.reading(1).unwrap().mean), (Err(NoValue::Unfinished(20.0)), 80.0));
    assert_eq!(
        means("Kill", &[Vary::Parameter { name: "gap".into(), values: "1..3".into() }]),
        [Some(10.0), Some(20.0), None]
    );
}

#[test]
fn work_can_be_cancelled_and_is_refused_over_the_limit() {
    let (bundle, progress, name) = (bundle(), Progress::default(), "Blast".into());
    let wide = [Vary::Parameter { name: "mana".into(), values: "1..1000".into() }];
    assert!(Grid::new(&bundle, &name, &wide, Seeds::new(10_001)).unwrap_err().to_string().contains("10 million runs"));
    let grid = Grid::new(&bundle, &name, &wide, Seeds::new(1)).unwrap();
    assert_eq!(grid.run(&bundle, &name, Seeds::new(1), &progress, |_, _| progress.cancel()), Err(Stopped::Cancelled));
    assert!(progress.runs_made() < 1000);
}

#[test]
fn values_are_read_as_people_type_them() {
    for (text, right) in [
        ("1..3", &[1.0, 2.0, 3.0][..]),
        ("0 .. 0.3 : 0.1", &[0.0, 0.1, 0.2, 0.3]),
        ("−1..-3", &[-1.0, -2.0, -3.0]),
        ("5, 1,", &[5.0, 1.0]),
    ] {
        assert_eq!(values(text).unwrap(), right);
    }
    for text in ["", "1..", "1..2:0", "0..1e9", "nan", "0..0.5"] {
        assert!(values(text).is_err(), "{text}");
    }
}

#[test]
fn a_sweep_varies_parameters_roles_and_numbers_inside_formulas() {
    let foes = Vary::Role { name: "foe".into(), actors: vec!["Soft".into(), "Hard".into()] };
    let mana = Vary::Parameter { name: "mana".into(), values: "10,20".into() };
    assert_eq!(means("Blast", &[mana, foes]), [20.0, 10.0, 40.0, 20.0].map(Some));
    let bolt = |field: &str, values: &str| {
        [Vary::Field {
            asset: AssetId::new(Kind::Effect, "Bolt"),
            field: format!("{MAGNITUDE}{field}"),
            values: values.into(),
        }]
    };
    assert_eq!(means("Blast", &bolt("#0", "0.5,2")), [10.0, 40.0].map(Some));
    assert_eq!(means("Blast", &bolt("#2", "2,4")), [10.0, 5.0].map(Some));
    assert_eq!(means("Blast", &bolt("", "-7")), [Some(7.0)]);
}

#[test]
fn a_factor_on_a_live_length_goes_inside_it() {
    let mut bundle = Bundle::from_ron(&PROJECT.replace("Seconds(2)", r#"Seconds("live(source.Mana)")"#)).unwrap();
    Knob::find(&bundle, &AssetId::new(Kind::Effect, "Mend"), "duration#0").unwrap().turn(&mut bundle, 2.0);
    let turned = &bundle.get::<Effect>(&"Mend".into()).unwrap().duration;
    assert_eq!(*turned, Duration::Seconds("live(2 * (source.Mana))".into()));
}

#[test]
fn every_number_of_the_starter_can_be_found_by_its_name_and_turned() {
    let starter = starter().bundle;
    for (knob, value) in
        starter.assets.keys().flat_map(|id| knobs(&starter, id)).filter(|(knob, _)| knob.part != Some(0)).step_by(3)
    {
        assert_eq!(Knob::find(&starter, &knob.asset, &knob.field()).as_ref(), Ok(&knob));
        let mut turned = starter.clone();
        knob.turn(&mut turned, value + 2.0);
        assert_eq!(knob.value(&turned), Some(value + 2.0), "{knob}");
    }
}

#[test]
fn turning_an_inherited_number_leaves_the_parent_alone() {
    let turned = turned("Jab", MAGNITUDE, -25.0);
    assert_eq!(batch(&turned, "Kill", Seeds::new(1)).values(0), [4.0]);
    assert_eq!(knob("Hit", MAGNITUDE).value(&turned), Some(-10.0));
}

#[test]
fn the_solver_recovers_a_known_value_or_says_that_there_is_none() {
    let armor = knob("Bolt", "modifiers[0].magnitude#2");
    assert!(matches!(solved("Blast", "damage", &armor, (0.5, 10.0), 6.25), Solved::At(3.2, _)));
    assert_eq!(solved("Blast", "damage", &armor, (0.5, 10.0), 90.0), Solved::Nowhere);
    let hit = knob("Hit", MAGNITUDE);
    assert!(
        matches!(solved("Kill", "time_to_kill", &hit, (-40.0, -1.0), 8.0), Solved::At(value, _) if (12.5..100.0 / 7.0).contains(&-value))
    );
    assert!(matches!(solved("Kill", "time_to_kill", &hit, (-40.0, -1.0), 7.5), Solved::Jumps(..)));
    let chance = knob("Crit", "modifiers[0].magnitude#2");
    assert!(
        matches!(solved("Swing", "damage", &chance, (0.0, 1.0), 1.6), Solved::At(value, _) if (value - 0.6).abs() < 0.06)
    );
}

#[test]
fn the_solver_gives_no_answer_that_rests_on_unfinished_runs() {
    let hit = knob("Hit", MAGNITUDE);
    // Under 5 a hit, the fight outlasts its 20 s, and may take the 30 s that are asked for.
    assert_eq!(solved("Kill", "time_to_kill", &hit, (-40.0, -1.0), 30.0), Solved::Unknown);
    assert_eq!(solved("Kill", "time_to_kill", &hit, (-40.0, -1.0), 1.0), Solved::Nowhere);
    // Past the last value of the scan that finishes, and short of the first that does not.
    assert!(matches!(solved("Kill", "time_to_kill", &hit, (-40.0, -1.0), 18.0), Solved::At(_, at) if at.mean == 18.0));
    let chance = knob("Crit", "modifiers[0].magnitude#2");
    assert_eq!(solved("Lucky", "time_to_kill", &chance, (0.0, 1.0), 0.75), Solved::Unknown);
}

#[test]
fn a_ranking_does_not_say_that_nothing_moves_a_time_that_is_not_known() {
    let (scenario, metric, progress) = ("Lucky".into(), "time_to_kill".into(), Progress::default());
    let ranking = Gauge::new(&bundle(), &scenario, &metric, Seeds::new(50), &progress).unwrap().influences(|_| {});
    let Ranking { influences, unknown, .. } = ranking.unwrap();
    assert!(unknown > 0 && influences.iter().all(|influence| influence.judgement != Judgement::Noise));
}

#[test]
fn a_metric_that_a_run_lacks_has_no_value_in_its_batch() {
    let shares = Bundle::from_ron(&PROJECT.replacen(r#""100 - foe.Health""#, r#""1 / (foe.Health - 98)""#, 1)).unwrap();
    assert!(matches!(batch(&shares, "Swing", Seeds::new(100)).reading(0), Err(NoValue::NotFinite(10..=40))));
    assert_eq!(batch(&bundle(), "Kill", Seeds { max_work: 5, ..Seeds::new(1) }).reading(1), Err(NoValue::CutShort(1)));
}

#[test]
fn numbers_are_ranked_by_how_far_they_move_a_metric() {
    let (scenario, metric, progress) = ("Swing".into(), "damage".into(), Progress::default());
    let influences = Gauge::new(&bundle(), &scenario, &metric, Seeds::new(400), &progress)
        .unwrap()
        .influences(|_| {})
        .unwrap()
        .influences;
    let ranked: Vec<String> = influences.iter().map(|influence| influence.knob.to_string()).collect();
    assert_eq!(
        ranked,
        [
            "Vitals.attributes[\"Health\"].default",
            "Vitals.attributes[\"Health\"].max",
            "Crit.modifiers[0].magnitude#1",
            "Crit.modifiers[0].magnitude#2"
        ]
    );
    assert!((influences[2].size() - 0.2).abs() < 1e-9);
}

#[test]
fn a_comparison_tells_a_change_from_noise() {
    let compared = |after: Bundle| {
        let all =
            compare(&bundle(), &after, Seeds::new(100), &Answers::default(), &Progress::default(), |_| {}).unwrap();
        all.into_iter().filter(|comparison| !comparison.is_uneventful()).collect::<Vec<_>>()
    };
    assert_eq!(compared(bundle()), []);
    let [kill] = &compared(turned("Hit", MAGNITUDE, -8.0))[..] else { panic!("only Kill moves") };
    assert_eq!((kill.metrics[0].difference.unwrap().mean, kill.metrics[0].judgement), (3.0, Judgement::Moved));
    assert_eq!(kill.metrics[1].judgement, Judgement::Same);
    assert!(kill.remarks()[0].ends_with("no longer holds: it is 13."));
    // The same odds from other rolls.
    let rerolled = Bundle::from_ron(&PROJECT.replace("-1 - chance(0.25)", "-2 + chance(0.75)")).unwrap();
    let swing = compared(rerolled).into_iter().find(|comparison| comparison.scenario.as_str() == "Swing").unwrap();
    assert_eq!(swing.metrics[0].judgement, Judgement::Noise);
}

#[test]
fn a_band_spans_nine_runs_in_ten() {
    let (found, _) = bands(&bundle(), &"Swing".into(), Seeds::new(100), &Progress::default()).unwrap();
    assert_eq!((found.len(), found[0].points.last()), (1, Some(&[10.0, 98.0, 99.0])));
}

fn accounts_of(bundle: &Bundle, scenario: &str) -> (Vec<Account>, Timeline) {
    let recording = Recording::new(bundle, compile(bundle, &scenario.into()).unwrap(), RunOptions::default());
    let timeline = Timeline::whole(&recording);
    (accounts(&recording, &timeline, &"Health".into(), Naming::Own), timeline)
}

#[test]
fn a_breakdown_says_who_did_what() {
    let [hero, foe] = &accounts_of(&bundle(), "Spend").0[..] else { panic!("there are two actors") };
    let cause = |ability: Option<&str>, effect: &str| Cause {
        actor: None,
        ability: ability.map(Into::into),
        effect: Some(effect.into()),
    };
    assert_eq!(hero.damage, [Share { cause: cause(Some("Zap"), "Hit"), amount: 30.0, hits: 3, excess: 0.0 }]);
    assert_eq!(foe.healing, [Share { cause: cause(None, "Mend"), amount: 30.0, hits: 2, excess: 10.0 }]);
    assert_eq!((&hero.casts[..], &hero.starved[..]), (&[("Zap".into(), 3)][..], &[("Mana".into(), 7.0)][..]));
    assert_eq!((&hero.uptimes[..], &foe.uptimes[..]), (&[][..], &[("Mend".into(), 2.0)][..]));
    assert_eq!(hero.rules.iter().map(|(_, count)| *count).collect::<Vec<_>>(), [0, 3]);
}

#[test]
fn the_duels_breakdown_adds_up_to_the_health_that_was_lost() {
    let (accounts, timeline) = accounts_of(&starter().bundle, "Duel");
    let total = |shares: &[Share]| shares.iter().map(|share| share.amount).sum::<f64>();
    let net: f64 = accounts.iter().map(|account| total(&account.damage) - total(&account.healing)).sum();
    let health = timeline.curves.iter().filter(|curve| curve.attribute.as_str() == "Health");
    let lost: f64 = health.map(|curve| curve.points[0].base - curve.last().base).sum();
    assert!(lost > 0.0 && (net - lost).abs() < 1e-6, "{net} is not {lost}");
}
