//! B3, and the order of actors in a sweep.

use gasworks_analysis::balance::*;
use gasworks_core::authoring::*;

use super::{armoury, assert_near, on_threads};

const ACTORS: &str = r#"["Fighter", "Brute", "Giant"]"#;

fn try_play(bundle: &Bundle, seeds: Seeds) -> Result<Matchups, Stopped> {
    let (name, progress) = ("Duel".into(), Progress::default());
    let matchup = &bundle.get::<Scenario>(&name).unwrap().matchups[0].1;
    Matchups::new(bundle, &name, matchup, seeds)?.play(bundle, &name, seeds, &progress, |_| {})
}

fn play(changes: &[(&str, &str)], runs: u32) -> Matchups {
    try_play(&armoury(changes), Seeds::new(runs)).unwrap()
}

fn rates(played: &Matchups) -> Vec<f64> {
    played.pairs().map(|pair| played.record(pair).unwrap().win_rate.unwrap().mean).collect()
}

#[test]
fn each_pair_is_played_from_both_sides() {
    // They need 10, 3 and 2 hits.
    let played = play(&[], 10);
    assert_eq!(rates(&played), [0.5, 0.0, 0.0, 1.0, 0.5, 0.0, 1.0, 1.0, 0.5]);
    let Record { runs, wins, losses, draws, wins_as_first, win_rate, .. } = *played.record([1, 1]).unwrap();
    assert_eq!((runs, wins, losses, draws, wins_as_first, win_rate.unwrap().ci95), (20, 10, 10, 0, 10, 0.0));
    assert_eq!(played.verdicts(), ["Giant beats all others.", "Fighter beats none."]);
    assert_eq!([0, 1, 2].map(|actor| played.overall(actor).unwrap()), [0.0, 0.5, 1.0]);
}

#[test]
fn a_win_rate_and_its_interval_are_those_of_the_dice() {
    // Each kills in two hits, but the Gambler in one if it crits. So it always wins first, and second in half.
    let played = play(&[(ACTORS, r#"["Gambler", "Giant"]"#)], 2000);
    let [mirror, ahead, behind] = [[0, 0], [0, 1], [1, 0]].map(|pair| played.record(pair).unwrap().win_rate.unwrap());
    assert_eq!((mirror.mean, mirror.ci95), (0.5, 0.0));
    assert_near(ahead.mean, 0.75, 0.015);
    assert_near(ahead.ci95, 1.961 * 0.25 / 2000_f64.sqrt(), 0.0002);
    assert_near(ahead.mean + behind.mean, 1.0, 1e-12);
    assert_eq!(played.record([0, 1]).unwrap().wins_as_first, 2000);
}

#[test]
fn each_listed_fight_can_be_run_again() {
    let bundle = armoury(&[(ACTORS, r#"["Gambler", "Giant"]"#)]);
    let played = try_play(&bundle, Seeds { first: Some(7), ..Seeds::new(6) }).unwrap();
    for fight in (0..12).map(|place| played.fight([0, 1], place).unwrap()) {
        let variation =
            Variation { scenario: "Duel".into(), seed: fight.seed, settings: played.settings([0, 1], fight.side) };
        let run = compile(&variation.of(&bundle), &variation.scenario).unwrap().run(&RunOptions::default());
        assert_eq!((run.standing[fight.side], run.end.seconds()), (fight.result == FightResult::Win, fight.seconds));
    }
}

#[test]
fn an_unfinished_fight_is_a_draw_and_counts_half() {
    let played = play(&[("duration: 30", "duration: 1.5")], 5);
    assert_eq!(rates(&played), [0.5, 0.5, 0.0, 0.5, 0.5, 0.0, 1.0, 1.0, 0.5]);
    assert_eq!(played.record([0, 1]).map(|record| (record.draws, record.unfinished)), Some((10, 10)));
    let unfinished = "20 of 45 fights did not finish, and count as they stood at the end.";
    assert_eq!(played.verdicts(), ["Giant beats all others.", "Fighter and Brute beat none.", unfinished]);
}

#[test]
fn a_role_keeps_its_team_and_a_crowd_stands_while_one_of_it_does() {
    let changes = [
        (r#""has_tag(a, Dead) || has_tag(b, Dead)""#, r#""standing(Heroes) == 0 || standing(Rivals) == 0""#),
        (r#""a": (parent: "Fighter", target: "b")"#, r#""a": (parent: "Fighter", count: 3, retarget: ())"#),
        (r#"team: "Rivals", target: "a")"#, r#"team: "Rivals", retarget: ())"#),
        (r#""Giant": (parent: "Fighter","#, r#""Giant": (parent: "Fighter", team: "Rivals","#),
        (ACTORS, r#"["Fighter", "Giant"]"#),
    ];
    // Three Fighters have dealt 30, 30, 20 and 20 by 3 s, and lost only the first.
    let played = play(&changes, 1);
    let results = [0, 1].map(|place| played.fight([0, 1], place).map(|fight| (fight.result, fight.seconds)));
    assert_eq!(results, [Some((FightResult::Win, 3.0)), Some((FightResult::Loss, 0.0))]);
}

#[test]
fn no_verdict_rests_on_a_fault_or_on_a_run_at_its_limit() {
    let played = play(&[(r#"{"Power": 60}"#, r#"{"Power": 60, "Charm": "1 / (level - 1)"}"#)], 3);
    assert!(played.record([2, 0]).unwrap().has_failed && !played.record([1, 0]).unwrap().has_failed);
    assert_eq!((played.verdicts(), played.faults().len()), (vec![], 1));
    let cut = try_play(&armoury(&[]), Seeds { max_work: 5, ..Seeds::new(3) }).unwrap();
    assert_eq!((cut.record([2, 0]).unwrap().win_rate, cut.totals().cut_short, cut.verdicts()), (None, 27, vec![]));
}

#[test]
fn no_verdict_rests_on_a_few_rolls() {
    let lucky = [(ACTORS, r#"["Gambler", "Fighter"]"#)];
    assert_eq!([5, 6].map(|seeds| play(&lucky, seeds).beats_all().is_some()), [false, true]);
    assert!(play(&[], 1).beats_all().is_some());
}

#[test]
fn a_matchup_that_nobody_could_win_is_refused() {
    let refusal =
        |changes: &[(&str, &str)], runs| try_play(&armoury(changes), Seeds::new(runs)).unwrap_err().to_string();
    assert!(refusal(&[(r#", defeated: "Dead""#, "")], 1).contains("no `defeated` tag"));
    assert!(refusal(&[(r#"("a", "b")"#, r#"("a", "A")"#)], 1).contains("has `a` twice"));
    assert!(refusal(&[], 2_000_000).contains("limit of 10 million runs"));
}

#[test]
fn a_matchup_is_the_same_on_any_number_of_threads() {
    let [one, several] =
        [1, 5].map(|threads| on_threads(threads, || play(&[(ACTORS, r#"["Gambler", "Giant", "Brute"]"#)], 50)));
    assert_eq!(one, several);
}

#[test]
fn a_sweep_says_where_the_order_of_the_actors_decides_it() {
    let (bundle, name, seeds) = (armoury(&[]), "Duel".into(), Seeds::new(20));
    let vary = [Vary::Role { name: "b".into(), actors: vec!["Fighter".into(), "Brute".into()] }];
    let cells = Grid::new(&bundle, &name, &vary, seeds)
        .unwrap()
        .run(&bundle, &name, seeds, &Progress::default(), |_, _| {})
        .unwrap();
    let effects = || cells.iter().flat_map(|cell| &cell.order_effects);
    let sentence = "The order of the actors decides a_wins with b Fighter: 1 as listed, 0 in reverse.";
    assert_eq!(OrderEffect::sentence(effects(), &"a_wins".into()).as_deref(), Some(sentence));
    assert_eq!(effects().count(), 1);
}

#[test]
fn the_order_is_said_to_decide_a_fight_with_dice_on_the_figures_of_its_own_runs() {
    // The Gambler always wins if it acts first, and otherwise with a crit.
    let bundle = armoury(&[
        (r#""a": (parent: "Fighter""#, r#""a": (parent: "Gambler""#),
        (r#""b": (parent: "Fighter""#, r#""b": (parent: "Giant""#),
    ]);
    let (name, seeds) = ("Duel".into(), Seeds::new(100));
    let cells = Grid::new(&bundle, &name, &[], seeds)
        .unwrap()
        .run(&bundle, &name, seeds, &Progress::default(), |_, _| {})
        .unwrap();
    let [OrderEffect { listed, reversed, .. }] = cells[0].order_effects[..] else { panic!("only a_wins moves") };
    let crits = 1.0 - cells[0].readings[1].unwrap().mean;
    assert_near(listed, 1.0, 1e-9);
    assert_near(reversed, crits, 1e-9);
}
