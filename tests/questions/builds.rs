//! B1 and B2.

use gasworks_analysis::balance::*;
use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::{CRITS, armoury, assert_near, on_threads};

fn try_search(bundle: &Bundle, seeds: Seeds) -> Result<Standings, Stopped> {
    let search = &bundle.get::<Scenario>(&"Swing".into()).unwrap().searches[0].1;
    search_builds(bundle, &"Swing".into(), search, seeds, usize::MAX, &Progress::default(), None)
}

fn search(bundle: &Bundle) -> Standings {
    try_search(bundle, Seeds::new(1000)).unwrap()
}

fn mean(build: &RankedBuild) -> f64 {
    build.reading.unwrap().mean
}

fn means(builds: &[RankedBuild]) -> Vec<(String, f64)> {
    builds.iter().map(|build| (build.words(), mean(build))).collect()
}

fn named<const N: usize>(builds: [(&str, f64); N]) -> Vec<(String, f64)> {
    builds.map(|(words, mean)| (words.to_owned(), mean)).into()
}

const SLOTS: &str =
    r#"{"hand": (effects: ["Sword", "Dagger"]), "charms": (effects: ["Rage", "Ring", "Curse"], pick: 2)}"#;

#[test]
fn every_build_within_the_budget_is_ranked_once() {
    let found = search(&armoury(&[]));
    // Three hands by seven sets of charms, less Sword with Rage and Ring, which costs 6.
    assert_eq!((found.count, found.runs, found.tied), (20, 20, Some(0)));
    let best = [
        ("Sword + Rage", 30.0),
        ("Sword + Rage + Curse", 28.0),
        ("Dagger + Rage + Ring", 22.0),
        ("Dagger + Rage", 21.0),
    ];
    assert_eq!(means(&found.builds[..4]), named(best));
    assert_eq!((found.builds[0].price, found.builds[19].words()), (5.0, "Curse".into()));
    let lowest = search(&armoury(&[("budget: 5", "budget: 5, best: Lowest")]));
    assert_eq!(means(&lowest.builds[..2]), named([("Curse", 8.0), ("Ring + Curse", 9.0)]));
}

#[test]
fn the_top_builds_say_what_is_always_and_never_taken() {
    let found = search(&armoury(&[("budget: 5", "budget: 4")]));
    // The top four of 18: Dagger + Rage + Ring 22, Dagger + Rage 21, Sword + Ring 21 and Sword 20.
    let counts: Vec<_> =
        found.choices.iter().map(|it| (it.effect.as_str(), it.in_top, it.edge.unwrap().mean)).collect();
    assert_eq!(
        counts,
        [("Dagger", 2, 1.0), ("Rage", 2, 1.0), ("Ring", 2, 1.0), ("Sword", 2, -1.0), ("Curse", 0, -3.0)]
    );
    assert_eq!(found.remarks(), ["In none of the top 4 builds: Curse."]);
    assert_eq!(
        search(&armoury(&[("magnitude: 1.5", "magnitude: 3")])).remarks(),
        ["In all of the top 4 builds: Rage."]
    );
}

#[test]
fn no_effect_is_in_every_top_build_by_a_tie_break() {
    // Of nine builds two are finalists, but the second is level with Dagger + Rage.
    let slots = r#"{"hand": (effects: ["Sword", "Dagger"]), "charm": (effects: ["Rage", "Ring"])}"#;
    let found = search(&armoury(&[(SLOTS, slots)]));
    assert_eq!((found.top, found.always_and_never()[0].len()), (3, 0));
}

#[test]
fn the_best_at_each_price_beats_all_that_cost_less() {
    let found = search(&armoury(&[]));
    let steps: Vec<_> = found.by_price.iter().map(|build| (build.price, mean(build))).collect();
    assert_eq!(steps, [(0.0, 10.0), (1.0, 14.0), (2.0, 15.0), (3.0, 21.0), (4.0, 22.0), (5.0, 30.0)]);
}

#[test]
fn only_pairs_that_multiply_are_worth_more_together() {
    let figures = |found: Standings| -> Vec<_> {
        found.pairs.iter().map(|it| (build_words(&it.effects), it.alone, it.together, it.extra.mean)).collect()
    };
    let expected =
        [("Sword + Rage".to_owned(), [10.0, 5.0], 20.0, 5.0), ("Dagger + Rage".to_owned(), [4.0, 5.0], 11.0, 2.0)];
    assert_eq!(figures(search(&armoury(&[]))), expected);
    // A crit doubles each of those figures in a quarter of the runs.
    let random = search(&armoury(&[CRITS]));
    assert_eq!(random.pairs.len(), 2);
    assert_near(random.pairs[0].extra.mean, 6.25, 2.0 * random.pairs[0].extra.ci95);
}

#[test]
fn an_effect_in_two_slots_is_taken_once_and_a_set_counts_once() {
    let rings = r#"{"left": (effects: ["Sword", "Dagger", "Ring"]), "right": (effects: ["Sword", "Sword", "Rage"])}"#;
    let found = search(&armoury(&[(SLOTS, rings), ("budget: 5,", "")]));
    // Nothing, four alone, and every pair but Dagger + Ring, which both need the left slot.
    assert_eq!(found.count, 10);
    let both = found.builds.iter().find(|build| mean(build) == 24.0).unwrap();
    assert_eq!(both.slots, [vec![EffectName::from("Dagger")], vec!["Sword".into()]]);
}

#[test]
fn a_price_below_zero_pays_for_more() {
    let found = search(&armoury(&[(r#""Ring": 1}"#, r#""Ring": 1, "Curse": -3}"#), ("budget: 5", "budget: 2")]));
    assert_eq!(means(&found.builds[..1]), named([("Sword + Rage + Curse", 28.0)]));
    assert!(found.builds.iter().all(|build| build.price <= 2.0));
}

#[test]
fn effects_follow_the_roles_own_in_the_order_written() {
    let set = |value| format!(r#"(modifiers: [(attribute: "Power", op: Override, magnitude: {value})])"#);
    let effects = format!(r#""Own": {}, "One": {}, "Two": {}, "Death":"#, set(50), set(1), set(2));
    let own = r#"(parent: "Fighter", target: "foe", effects: ["Own"])"#;
    let slots = r#"{"all": (effects: ["Two", "One"], pick: 2)}"#;
    let found = search(&armoury(&[(r#""Death":"#, &effects), (CRITS.0, own), (SLOTS, slots)]));
    assert_eq!(means(&found.builds), named([("nothing", 50.0), ("Two", 2.0), ("One", 1.0), ("Two + One", 1.0)]));
}

#[test]
fn an_effect_of_a_build_may_grant_an_ability() {
    let tome = r#""Tome": (duration: Infinite, granted_abilities: [(ability: "Strike")]), "Death":"#;
    let unarmed = (CRITS.0, r#"(target: "foe", rotation: [(ability: "Strike")])"#);
    let found = search(&armoury(&[
        (r#""Death":"#, tome),
        unarmed,
        (SLOTS, r#"{"all": (effects: ["Tome", "Sword"], pick: 2)}"#),
    ]));
    assert_eq!(means(&found.builds), named([("Tome + Sword", 20.0), ("Tome", 10.0), ("nothing", 0.0), ("Sword", 0.0)]));
}

#[test]
fn a_removed_actor_takes_the_questions_about_it_along() {
    let bundle = armoury(&[]);
    let losses = |scenario: &str, actor: &str| {
        gasworks_project::edit::stage::without(&bundle, bundle.get(&scenario.into()).unwrap(), &[actor.into()]).1
    };
    assert_eq!(losses("Swing", "hero"), ["1 metric", "1 search"]);
    assert_eq!(losses("Swing", "foe"), [""; 0]);
    assert_eq!(losses("Duel", "a"), ["1 matchup", "the condition to stop"]);
}

#[test]
fn a_build_is_tied_only_if_its_seed_by_seed_gap_could_be_zero() {
    // Their means overlap widely, but on each seed Ring is ahead by 1 or 2.
    let found =
        search(&armoury(&[CRITS, (SLOTS, r#"{"one": (effects: ["Ring", "Rest"])}"#), ("cooldown: \"Rest\", ", "")]));
    let [best, second, ..] = &found.builds[..] else { panic!("there are three") };
    assert_eq!((best.words().as_str(), best.runs, best.is_tied, second.is_tied), ("Ring", 1000, true, false));

    let idle = r#""Idle": (duration: Infinite), "Death":"#;
    let found = search(&armoury(&[CRITS, (r#""Death":"#, idle), (SLOTS, r#"{"one": (effects: ["Idle", "Curse"])}"#)]));
    let rows: Vec<_> = found.builds.iter().map(|build| (build.words(), build.is_tied, build.runs == 1000)).collect();
    assert_eq!(rows, [("nothing".into(), true, true), ("Idle".into(), true, true), ("Curse".into(), false, false)]);
    // 10 × (1 + 0.25), whose deviation is 10 × √(0.25 × 0.75).
    let summary = found.builds[0].reading.unwrap();
    assert_near(summary.mean, 12.5, 0.5);
    assert_near(summary.ci95, 1.962 * 10.0 * 0.1875_f64.sqrt() / 1000_f64.sqrt(), 0.015);
}

#[test]
fn one_roll_tells_no_build_from_another() {
    let found = try_search(&armoury(&[CRITS]), Seeds::new(1)).unwrap();
    assert_eq!((found.tied, found.pairs.len(), found.remarks()), (Some(19), 0, vec![]));
}

#[test]
fn the_first_places_are_in_the_order_of_their_shared_seeds() {
    // Every build's hit is its Power times the same dice, so on any seeds the order is that of a search with none.
    let powers = |found: &Standings| -> Vec<f64> {
        let exact = means(&search(&armoury(&[])).builds);
        found.builds.iter().map(|build| exact.iter().find(|(words, _)| *words == build.words()).unwrap().1).collect()
    };
    for first in (0..10).map(|place| Some(place * 200)) {
        let found = try_search(&armoury(&[CRITS]), Seeds { first, ..Seeds::new(200) }).unwrap();
        assert!(powers(&found).is_sorted_by(|one, other| one >= other), "from {first:?}: {:?}", powers(&found));
    }
}

#[test]
fn an_effect_that_pays_rarely_but_most_is_found() {
    let lottery = r#""Lottery": (modifiers: [(attribute: "Power", magnitude: "1000 * chance(0.04)")]), "Death":"#;
    let bundle =
        armoury(&[CRITS, (r#""Death":"#, lottery), (r#"["Sword", "Dagger"]"#, r#"["Sword", "Dagger", "Lottery"]"#)]);
    for first in (0..8).map(|place| Some(place * 1000)) {
        let found = try_search(&bundle, Seeds { first, ..Seeds::new(1000) }).unwrap();
        assert_eq!(found.builds[0].words(), "Lottery + Rage + Ring", "from seed {first:?}");
    }
}

/// Three slots of nine effects, each with its own mean and its own noise, under a noise that all share.
fn thousand_builds() -> Bundle {
    let effect = |place: usize| {
        let (mean, noise) = ((place * 7 % 11) as f64 / 2.0 + place as f64 / 50.0, place * 5 % 9);
        format!(
            r#""E{place}": (modifiers: [(attribute: "Power", magnitude: "{mean} + {noise} * (2 * random() - 1)")]), "#
        )
    };
    let slot = |slot: usize| {
        let names: Vec<String> = (0..9).map(|place| format!("E{}", 9 * slot + place)).collect();
        format!(r#""s{slot}": (effects: {names:?}), "#)
    };
    let effects = (0..27).map(effect).collect::<String>() + r#""Death":"#;
    let slots = format!("{{{}}}", (0..3).map(slot).collect::<String>());
    let bare = (CRITS.0, "()");
    armoury(&[(r#""Death":"#, &effects), (SLOTS, &slots), bare, ("dealt(hero)", "hero.Power * (0.5 + random())")])
}

#[test]
fn of_a_thousand_builds_the_best_is_found_in_a_fifth_of_the_runs() {
    const RUNS: usize = 100;
    const STARTS: usize = 12;
    const APART: usize = 25;
    let (bundle, scenario) = (thousand_builds(), "Swing".into());
    let searches: Vec<Standings> = (0..STARTS)
        .map(|start| {
            try_search(&bundle, Seeds { first: Some((start * APART) as u64), ..Seeds::new(RUNS as u32) }).unwrap()
        })
        .collect();
    let in_full = |build: &RankedBuild| {
        let (settings, seeds) = ([searches[0].setting(build)], Seeds::new((RUNS + STARTS * APART) as u32));
        (build.words(), Batch::run_with(&bundle, &scenario, &settings, seeds, &Progress::default()).unwrap().values(0))
    };
    let all: Vec<(String, Vec<f64>)> = searches[0].builds.par_iter().map(in_full).collect();
    assert_eq!(all.len(), 1000);
    for (start, found) in searches.iter().enumerate() {
        let full_mean = |values: &[f64]| values[start * APART..][..RUNS].iter().sum::<f64>() / RUNS as f64;
        let (best, values) = all.iter().max_by(|one, other| full_mean(&one.1).total_cmp(&full_mean(&other.1))).unwrap();
        assert_eq!(&found.builds[0].words(), best, "from seed {}", start * APART);
        assert_near(mean(&found.builds[0]), full_mean(values), 1e-9);
        assert!(found.runs <= 1000 * RUNS / 5, "{} runs", found.runs);
        assert_eq!(found.runs, found.builds.iter().map(|build| build.runs).sum::<usize>());
    }
}

#[test]
fn builds_that_are_all_alike_stay_within_the_fifth() {
    let mut bundle = thousand_builds();
    let id = AssetId::new(Kind::Scenario, "Swing");
    let mut scenario = bundle.get::<Scenario>(&id.name).unwrap().clone();
    scenario.metrics[0].1 = "random()".into();
    bundle.assets.replace(&id, scenario.into());
    let found = try_search(&bundle, Seeds::new(50)).unwrap();
    assert!(found.runs <= 1000 * 50 / 5 && found.builds[0].runs == 50, "{} runs", found.runs);
}

#[test]
fn a_search_is_the_same_on_any_number_of_threads() {
    let bundle = thousand_builds();
    let [one, several] = [1, 5].map(|threads| on_threads(threads, || try_search(&bundle, Seeds::new(40))));
    assert_eq!(one, several);
}

#[test]
fn a_build_with_a_fault_cannot_win() {
    let broken = r#"magnitude: 10), (attribute: "Charm", magnitude: "1 / (target.MaxHealth - 100)")])"#;
    let found = search(&armoury(&[("magnitude: 10)])", broken)]));
    assert_eq!((found.builds[0].words().as_str(), found.unranked), ("Dagger + Rage + Ring", 6));
    assert!(found.builds[14..].iter().all(|build| build.has_failed && !build.is_tied));
    assert_eq!((found.faults.len(), found.faults[0].runs), (1, 6));
}

#[test]
fn no_build_is_called_best_on_times_that_are_only_bounds() {
    let timed = |duration: &str, best: &str| {
        let until = format!(r#"duration: {duration}, stop_when: "dealt(hero) >= 60","#);
        search(&armoury(&[("duration: 0.5,", &until), (r#""dealt(hero)"}"#, r#""time"}"#), ("budget: 5", best)]))
    };
    // Sword + Rage has dealt 60 at 1 s, and the builds under 20 Power have not by 2.5 s.
    let quickest = timed("2.5", "budget: 5, best: Lowest");
    assert_eq!((means(&quickest.builds[..1]), quickest.tied), (named([("Sword + Rage", 1.0)]), Some(0)));
    assert_eq!(quickest.builds[19].reading, Err(NoValue::Unfinished(2.5)));
    assert_eq!(quickest.by_price.iter().map(|build| build.price).collect::<Vec<_>>(), [3.0, 5.0]);
    assert!(quickest.pairs.is_empty() && quickest.unknown_pairs > 0);
    // Where longer is better, the 14 that did not finish are surely the top builds, in no known order.
    for (unknown, top) in [(timed("0.5", "budget: 5, best: Lowest"), 0), (timed("2.5", "budget: 5"), 14)] {
        assert_eq!((unknown.tied, unknown.top, unknown.by_price.len()), (None, top, 0));
        assert!(unknown.headline().starts_with("The best build is not known"));
    }
}

#[test]
fn more_than_a_million_builds_are_refused_before_any_run() {
    let names: Vec<String> = (0..21).map(|place| format!("E{place}")).collect();
    let effects: String = names.iter().map(|name| format!(r#""{name}": (), "#)).chain([r#""Death":"#.into()]).collect();
    let slots = format!(r#"{{"all": (effects: {names:?}, pick: 21)}}"#);
    let refusal = try_search(&armoury(&[(r#""Death":"#, &effects), (SLOTS, &slots)]), Seeds::new(10)).unwrap_err();
    assert!(refusal.to_string().contains("limit of a million builds"), "{refusal}");
}

#[test]
fn a_wrong_name_is_an_error_of_the_project_that_stops_no_run() {
    let changes = [
        (r#"role: "hero""#, r#"role: "heroe", metric: "damag""#),
        (r#""Dagger"]"#, r#""Dager"]"#),
        (r#""Giant"])"#, r#""Gian"])"#),
    ];
    let bundle = armoury(&changes);
    let found: Vec<_> =
        errors(&bundle).iter().map(|error| (error.path.to_string(), error.suggestion.clone().unwrap())).collect();
    let expected = [
        (r#"searches["gear"].role"#, "hero"),
        (r#"searches["gear"].slots["hand"].effects[1]"#, "Dagger"),
        (r#"searches["gear"].metric"#, "damage"),
        (r#"matchups["all"].actors[2]"#, "Giant"),
    ];
    assert_eq!(found, expected.map(|(path, near)| (path.to_owned(), near.to_owned())));
    assert!(compile(&bundle, &"Swing".into()).is_ok());
    assert_eq!(
        try_search(&bundle, Seeds::new(1)).unwrap_err().to_string(),
        "there is no role `heroe`; did you mean `hero`?"
    );
}
