//! Breakdowns over many runs.

use gasworks_analysis::balance::{Breakdown, *};
use gasworks_core::authoring::*;

use super::{CRITS, armoury, assert_near, on_threads};

fn break_down(bundle: &Bundle, scenario: &str, runs: u32) -> Breakdown {
    Breakdown::run(bundle, &scenario.into(), &[], None, Seeds::new(runs), &Progress::default(), None).unwrap()
}

fn scripted(steps: &str) -> (&'static str, String) {
    (r#"metrics: {"damage""#, format!(r#"script: [{steps}], metrics: {{"damage""#))
}

#[test]
fn a_share_has_its_spread_and_an_ability_sums_its_effects() {
    let effects = r#""Cut": (modifiers: [(attribute: "Health", magnitude: -5)]), "Death":"#;
    let (old, new) = scripted(r#"(do: [ApplyEffect(effect: "Cut")])"#);
    let both = (r#"[ApplyEffect(effect: "Hit")]"#, r#"[ApplyEffect(effect: "Hit"), ApplyEffect(effect: "Cut")]"#);
    let found = break_down(&armoury(&[CRITS, (r#""Death":"#, effects), both, (old, &new)]), "Swing", 1000);
    let damage = &found.profiles[0].damage;
    let lines: Vec<_> = damage
        .lines()
        .into_iter()
        .map(|(name, is_part, portion)| (name, is_part, portion.hits, portion.spread))
        .collect();
    // Strike deals 15 of 20, or with a crit 25 of 30.
    let expected = [
        ("Strike".to_owned(), false, 2.0, (15.0 / 20.0, 25.0 / 30.0)),
        ("Hit".to_owned(), true, 1.0, (10.0 / 20.0, 20.0 / 30.0)),
        ("Cut".to_owned(), true, 1.0, (5.0 / 30.0, 5.0 / 20.0)),
        ("Cut".to_owned(), false, 1.0, (5.0 / 30.0, 5.0 / 20.0)),
    ];
    assert_eq!(lines, expected);
    assert_near(damage.total.mean, 22.5, 0.4);
    assert_near(damage.portions[0].share, (damage.total.mean - 5.0) / damage.total.mean, 1e-9);
}

#[test]
fn overkill_and_overhealing_are_what_was_of_no_use() {
    let effects = r#""Mend": (modifiers: [(attribute: "Health", magnitude: 70)]), "Death":"#;
    let (old, new) = scripted(r#"(at: 0.1, every: 0.1, times: 2, source: "foe", do: [ApplyEffect(effect: "Mend")])"#);
    let frail = |floor| {
        let brute = (CRITS.0, r#"(parent: "Brute", target: "foe")"#);
        let changes = [brute, (r#"(parent: "Statue")"#, "()"), ("duration: 0.5", "duration: 3"), ("min: 0, ", floor)];
        break_down(&armoury(&[&changes[..], &[(r#""Death":"#, effects), (old, &new)]].concat()), "Swing", 5)
    };
    // 100 goes to 60, is healed for 40 of 140, and then takes 40 three times.
    let [hero, foe] = &frail("min: 0, ").profiles[..] else { panic!("there are two") };
    assert_eq!((hero.damage.total.mean, hero.damage.excess), (140.0, 20.0));
    assert_eq!((foe.healing.total.mean, foe.healing.excess, foe.healing.portions[0].hits), (40.0, 100.0, 1.0));
    let bottomless = frail("");
    assert_eq!((bottomless.profiles[0].damage.total.mean, bottomless.profiles[0].damage.excess), (160.0, 20.0));
}

#[test]
fn uptimes_and_time_starved_count_the_runs_without_them() {
    let effects =
        r#""Glow": (duration: Seconds(2)), "Fee": (modifiers: [(attribute: "Charm", magnitude: -1)]), "Death":"#;
    let (old, new) = scripted(r#"(do: [ApplyEffect(effect: "Glow", to: Source, when: "chance(0.5)")])"#);
    let changes = [
        (r#""Death":"#, effects),
        (old, &new),
        ("duration: 0.5", "duration: 8"),
        ("(cooldown:", r#"(cost: "Fee", cooldown:"#),
    ];
    let hero = &break_down(&armoury(&changes), "Swing", 1000).profiles[0];
    let ([glow], [starved]) = (&hero.uptimes[..], &hero.starved[..]) else { panic!("there is one of each") };
    assert_near(glow.seconds, 1.0, 0.1);
    assert_eq!((glow.share.p5, glow.share.p95), (0.0, 0.25));
    // Its three Charm are gone at 2 s, and the cooldown at 3 s.
    assert_eq!((starved.seconds, starved.share.mean, hero.casts[0].1.mean), (5.0, 0.625, 3.0));
}

#[test]
fn a_defeat_is_put_down_to_the_last_blow_or_to_what_gave_the_tag() {
    // The Gambler kills at once with a crit. Otherwise the script does, with no blow.
    let gambler = (CRITS.0, r#"(parent: "Gambler", target: "foe")"#);
    let (old, new) = scripted(r#"(at: 0.2, source: "foe", do: [ApplyEffect(effect: "Death")])"#);
    let foe =
        &break_down(&armoury(&[gambler, (r#"(parent: "Statue")"#, "()"), (old, &new)]), "Swing", 1000).profiles[1];
    let mut causes: Vec<_> = foe.defeats.iter().map(|(cause, count)| (cause.words(), *count)).collect();
    causes.sort_by(|one, other| one.0.cmp(&other.0));
    assert_eq!(
        [&causes[0].0, &causes[1].0, &foe.fate],
        ["foe: Death", "hero: Strike › Hit", "defeated in 100% of runs"]
    );
    assert_near(causes[1].1, 0.5, 0.04);
    assert_near(causes[0].1 + causes[1].1, 1.0, 1e-9);
}

#[test]
fn summons_are_one_line_however_many_a_run_has() {
    let (old, new) = scripted(r#"(do: [Spawn(actor: "Brute", count: "1 + chance(0.5)")])"#);
    let found = break_down(&armoury(&[(old, &new)]), "Swing", 400);
    let names: Vec<&str> = found.profiles.iter().map(|profile| profile.actor.as_str()).collect();
    assert_eq!(names, ["hero", "Brute (Heroes)", "foe"]);
    assert_near(found.profiles[1].damage.total.mean, 60.0, 3.0);
    assert_eq!(found.profiles[0].damage.portions[0].cause.words(), "Brute (Heroes): Strike › Hit");
}

#[test]
fn a_breakdown_counts_unfinished_runs_and_is_the_same_on_any_number_of_threads() {
    let bundle =
        armoury(&[(r#""a": (parent: "Fighter""#, r#""a": (parent: "Gambler""#), ("duration: 30", "duration: 0.5")]);
    let [one, several] = [1, 5].map(|threads| on_threads(threads, || break_down(&bundle, "Duel", 200)));
    assert_eq!(one, several);
    assert_near(one.profiles[0].damage.total.mean, 100.0 - 50.0 * one.unfinished as f64 / 200.0, 1e-9);
    assert_near(one.unfinished as f64, 100.0, 20.0);
}
