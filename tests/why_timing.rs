//! The lanes, sentences and explanations of lengths of time and of conditions, over their conformance scenarios.

use gasworks_analysis::report::why::{Explanation, Question, Tone, explain};
use gasworks_analysis::report::*;
use gasworks_core::authoring::*;

use crate::why::lines;

const BUNDLES: [&str; 2] =
    [include_str!("conformance/lengths.bundle.ron"), include_str!("conformance/conditions.bundle.ron")];

pub fn record_in(bundle: &Bundle, name: &Name, client: Option<&str>) -> Recording {
    let options = RunOptions { client: client.map(|name| (name.into(), 0.1)), ..RunOptions::default() };
    Recording::new(bundle, Simulation::new(bundle, name, bundle.get(name).unwrap()).unwrap(), options)
}

fn record_with(scenario: &str, client: Option<&str>) -> Recording {
    let mut bundles = BUNDLES.into_iter().map(|text| Bundle::from_ron(text).unwrap());
    let bundle = bundles.find(|bundle| bundle.get::<Scenario>(&scenario.into()).is_some()).unwrap();
    record_in(&bundle, &scenario.into(), client)
}

fn record(scenario: &str) -> Recording {
    record_with(scenario, None)
}

pub fn logged(recording: &Recording) -> Vec<(EventId, String)> {
    let line = |id: EventId| (id, format!("{} {}", recording.trace.event(id).time.seconds(), recording.describe(id)));
    log(recording, &Filter::hiding(&[])).into_iter().map(line).collect()
}

/// Why, of the first event that the log has in these words after its time.
#[track_caller]
pub fn why(recording: &Recording, wanted: &str) -> Explanation {
    let log = logged(recording);
    let (id, _) = log.iter().find(|(_, line)| line == wanted).unwrap_or_else(|| panic!("no “{wanted}” in {log:#?}"));
    explain(recording, &recording.moment(Pause::After(*id)), &Question::Event(recording.key(*id)))
}

#[track_caller]
pub fn because(recording: &Recording, wanted: &str) -> Vec<String> {
    lines(&why(recording, wanted), "Because")
}

fn about(recording: &Recording, seconds: f64, topic: Topic) -> Explanation {
    explain(recording, &recording.moment(Pause::At(Time::from_seconds(seconds))), &Question::About("a".into(), topic))
}

fn lane_in(timeline: Timeline, name: &str) -> Lane {
    timeline.lanes.into_iter().find(|lane| lane.topic.name() == name).unwrap()
}

fn lane(recording: &Recording, name: &str) -> Lane {
    lane_in(Timeline::whole(recording), name)
}

fn times(lane: &Lane, kind: MarkKind) -> Vec<f64> {
    lane.marks.iter().filter(|mark| mark.kind == kind).map(|mark| mark.time).collect()
}

fn stretches(bars: &[Bar]) -> Vec<(f64, Option<f64>, u32)> {
    bars.iter().map(|bar| (bar.from, bar.until, bar.events_left.map_or(bar.stacks, |(_, left)| left))).collect()
}

#[test]
fn a_moved_tick_names_the_input_and_what_changed_it() {
    let recording = record("ALivePeriodKeepsItsShare");
    assert_eq!(
        because(&recording, "5 Rot ticks"),
        [
            "Haste moved this tick from 6 s to 5 s <Rot period.seconds>",
            "at 4 s, a's Haste went from 1 to 2, after: Rush applied by a <ALivePeriodKeepsItsShare script[1].do[0]>",
            "seconds = live(3 / source.Haste [2]) <Rot period.seconds>",
        ]
    );
    assert_eq!(
        because(&recording, "4 Rot's next tick moves from 6 s to 5 s")[0],
        "Haste moved the next tick from 6 s to 5 s <Rot period.seconds>"
    );
    assert_eq!(
        because(&recording, "6.5 Rot ticks")[0],
        "Its period follows Haste, which last changed at 4 s <Rot period.seconds>"
    );
    assert!(why(&recording, "3 Rot ticks").parts.iter().all(|part| part.title != "Because"));
    let chain = lines(&why(&recording, "5 Health is 980"), "How it came about");
    assert!(chain.iter().any(|line| line.starts_with("Haste moved this tick")), "{chain:#?}");
    assert_eq!(times(&lane(&recording, "Rot"), MarkKind::Retiming), [4.0]);
}

#[test]
fn a_moved_end_has_each_of_its_moves() {
    let recording = record("ALiveCooldownSpeedsUpAndSlowsDown");
    let moves: Vec<_> =
        because(&recording, "8 BoltCooldown expires").into_iter().filter(|line| line.contains("moved")).collect();
    assert_eq!(
        moves,
        [
            "Haste moved this end from 10 s to 6 s <BoltCooldown duration>",
            "Haste moved this end from 6 s to 8 s <BoltCooldown duration>"
        ]
    );
    assert_eq!(times(&lane(&recording, "Bolt"), MarkKind::Retiming), [2.0, 4.0]);
}

#[test]
fn laps_and_notifies_say_what_moved_them() {
    let laps = record("LapsFollowTheirInterval");
    assert!(because(&laps, "1.5 Channel runs its node hit")[0].starts_with("Haste moved this lap from 2 s to 1.5 s"));
    assert!(because(&laps, "2.5 Channel runs its node hit")[0].starts_with("Its interval follows Haste"));
    let swing = because(&record("ASwingFollowsItsRate"), "0.75 Swing runs its node hit");
    assert!(
        swing[0].starts_with("Haste moved the end of its montage, and this with it, from 2 s to 1.25 s"),
        "{swing:#?}"
    );
    let held = record("ARateOfZeroHoldsASwing");
    assert!(because(&held, "0.5 Swing's node play is held")[0].starts_with("Haste held it at 0.5 s"));
    assert!(because(&held, "1.5 Swing's node play goes on, and ends at 3 s")[0].starts_with("Haste let it go on"));
}

#[test]
fn a_part_tick_says_its_share() {
    let recording = record("TheLastTickIsPartial");
    let answer = because(&recording, "12 FullRot ticks: two thirds of a tick");
    assert!(answer[0].ends_with("two thirds of a tick: its adds count ×0.6667 <FullRot period.partial>"), "{answer:?}");
    let lane = lane(&recording, "FullRot");
    assert_eq!((times(&lane, MarkKind::PartTick), times(&lane, MarkKind::Tick).len()), (vec![12.0], 6));
}

#[test]
fn turns_are_counted_down() {
    let recording = record("TurnsTickAndThenCountDown");
    assert_eq!(
        stretches(&lane(&recording, "Poison").bars),
        [(0.0, Some(1.0), 3), (1.0, Some(2.0), 2), (2.0, Some(3.0), 1)]
    );
    assert_eq!(
        because(&recording, "1 Poison has 2 turns left"),
        ["It counts each Turn.End that reaches a, and has 2 turns left <Poison duration>"]
    );
    assert_eq!(because(&recording, "2 Poison ticks"), ["It ticks each turn, and a heard Turn.End <Poison period.on>"]);
    assert!(
        lines(&about(&recording, 2.0, Topic::Effect("Poison".into())), "Entries")[0]
            .starts_with("Poison from a, 1 turn left")
    );
    let turns: Vec<_> = turns(&recording).iter().map(|turn| (turn.from, turn.until, turn.title())).collect();
    assert_eq!((turns.len(), &turns[1]), (5, &(1.0, 2.0, "Turn 2".to_owned())));
    assert_eq!(gasworks_analysis::report::turns(&record("ALivePeriodKeepsItsShare")), []);

    let state = lines(&about(&record("ACooldownInTurns"), 0.0, Topic::Ability("Bash".into())), "State");
    assert!(state[0].starts_with("1 turn of cooldown,"), "{state:?}");
}

#[test]
fn charges_are_seen_to_come_back() {
    let recording = record("ChargesComeBackInTurn");
    assert_eq!(times(&lane(&recording, "Blink"), MarkKind::Charge), [9.0, 15.0, 21.0]);
    assert!(because(&recording, "9 Recharge drops to ×2: a charge of Blink is back")[0].ends_with("<Blink recharge>"));
    let state = |seconds| lines(&about(&recording, seconds, Topic::Ability("Blink".into())), "State").remove(0);
    assert!(state(5.0).starts_with("4 s of cooldown, 3 charges to come back,"), "{}", state(5.0));
    assert!(state(16.0).starts_with("Ready, 1 charge to come back,"), "{}", state(16.0));
}

#[test]
fn a_buffered_press_says_why_it_waited_and_how_that_ended() {
    let recording = record("AnEarlyPressWaits");
    assert_eq!(stretches(&lane(&recording, "Jab").waits), [(0.5, Some(0.9), 1), (1.2, Some(1.5), 1)]);
    assert_eq!(
        because(&recording, "1.2 Jab waits, until 1.6 s at most: Cooldown")[..2],
        [
            "It could not start, so it waited, and started at 1.5 s <Jab buffer>",
            "Cooldown: it is on cooldown (Jab) <Jab cooldown>"
        ]
    );
    assert_eq!(
        because(&recording, "0.9 Jab fails: Cooldown, after waiting 0.4 s")[0],
        "It was tried at 0.5 s, and waited 0.4 s, which is all of its buffer <Jab buffer>"
    );
    assert!(
        because(&recording, "1.5 Jab activates, aiming at a, after waiting 0.3 s")[0].contains("until it could start")
    );
    let state = lines(&about(&recording, 1.3, Topic::Ability("Jab".into())), "State");
    assert!(state[0].contains("a press waits for up to 0.3 s more"), "{state:?}");
    let replaced = because(&record("TheNewestPressWins"), "1.3 Jab fails: Cooldown, and gives way to a newer attempt");
    assert!(replaced[0].contains("until a newer attempt took its place"), "{replaced:?}");
}

#[test]
fn while_and_until_show_what_they_read() {
    let recording = record("WhileFollowsAnAttribute");
    assert_eq!(
        because(&recording, "2 Desperate is inhibited: its “while” is false")[..2],
        [
            "Inhibited: its “while” is false (Desperate) <Desperate while>",
            "while = target.Health [500] < 50% * target.MaxHealth [1000] <Desperate while>"
        ]
    );
    assert!(because(&recording, "1 Desperate resumes")[0].starts_with("Its “while” holds"));
    let recording = record("UntilFollowsTheSource");
    let reads = "until = has_tag(source, State.Dead) [yes] <Blessing until>";
    for event in ["2 Blessing is removed: its “until” holds", "3 Blessing refused: Removal"] {
        assert_eq!(because(&recording, event)[..2], ["Removal: its “until” holds (Blessing) <Blessing until>", reads]);
    }
}

#[test]
fn an_entry_that_is_off_shows_what_its_while_reads_now() {
    let text = r#"Bundle(format: 2, attribute_sets: {"Stats": (attributes: {"Health": (default: 100)})},
        effects: {"Low": (duration: Infinite, while: "target.Health < 30")},
        scenarios: {"Hurt": (actors: {"a": (effects: ["Low"])}, script: [(at: 1, do: [Modify(attribute: "Health", magnitude: -41)])])})"#;
    let recording = record_in(&Bundle::from_ron(text).unwrap(), &"Hurt".into(), None);
    let entries = lines(&about(&recording, 2.0, Topic::Effect("Low".into())), "Entries");
    assert_eq!(entries[2], "while = target.Health [59] < 30 <Low while>");
}

#[test]
fn what_was_linked_names_its_maker() {
    let recording = record("LinkedStacksGoWithTheirEntry");
    assert!(because(&recording, "3 Focus drops to ×3: 2 went with Stance")[0].starts_with("2 stacks went with Stance"));
    assert_eq!(times(&lane(&recording, "Focus"), MarkKind::Unlinking), [3.0, 4.0]);
    let answer = because(&record("ALinkedEffectGoesWithItsAbility"), "2 Focus is removed: it went with Aim");
    assert!(answer[0].starts_with("It went with Aim"), "{answer:?}");
}

#[test]
fn the_weaker_of_a_group_names_the_stronger() {
    let recording = record("OnlyTheStrongestIsOn");
    let answer = because(&recording, "1.5 Ignite is inhibited: another Ignite is stronger");
    assert!(answer[0].starts_with("Inhibited: another Ignite is stronger"), "{answer:?}");
    assert!(answer[2].starts_with("that has a strength of 30, and this of 10"), "{answer:?}");
    assert!(because(&recording, "3.5 Ignite resumes")[0].starts_with("It is now the strongest of the group Ignite"));
    let ranks = record("AWeakerRankIsRefused");
    assert!(because(&ranks, "2 Insight is removed")[0].starts_with("A new Insight is at least as strong"));
    let refusal = why(&ranks, "1 Insight refused: Weaker");
    assert_eq!(refusal.parts[0].lines[0].reason, Some(Reason::Weaker));
    assert!(lines(&refusal, "Because")[0].starts_with("Weaker: Insight at level 2 is stronger"));
    let value =
        lines(&about(&record("ARankTakesOverInOneStep"), 2.0, Topic::Attribute("MaxHealth".into())), "Its value");
    assert!(
        value.iter().any(|line| line.ends_with("inhibited: Vigour at level 3 is stronger <Vigour exclusive>")),
        "{value:#?}"
    );
}

#[test]
fn a_restack_says_what_became_of_the_end() {
    let longest = because(&record("AShortStunLeavesALongOne"), "1 Daze applied by a");
    assert_eq!(longest, ["It keeps the later of the two ends <Daze stacking.duration>"]);
    let recording = record("EachStackHasItsOwnEnd");
    assert!(because(&recording, "3 Cut applied by a, now ×3")[0].starts_with("It is at its limit, so this replaces"));
    assert!(because(&recording, "5 Cut drops to ×2")[0].starts_with("Each application's stacks have their own end"));
}

#[test]
fn growth_is_part_of_the_base() {
    let recording = record("AnActorGrows");
    let value = lines(&about(&recording, 1.0, Topic::Attribute("Might".into())), "Its value");
    assert_eq!(value[1], "+40 of that came with its levels <Hero attributes[\"Might\"]>");
    assert!(because(&recording, "1 MaxHealth +400 with its level")[0].contains("500 + 100 * level"));
    let chain = lines(&why(&recording, "1 MaxHealth is 1000"), "How it came about");
    assert!(chain.last().unwrap().starts_with("a: MaxHealth +400 with its level"), "{chain:#?}");
    let growths: Vec<_> = milestones(&recording).iter().map(|milestone| (milestone.time, milestone.kind)).collect();
    assert_eq!(growths, [(1.0, MilestoneKind::Growth)]);
}

#[test]
fn too_many_dice_are_a_fault_at_their_field() {
    let text = r#"Bundle(format: 2, attribute_sets: {"S": (attributes: {"Health": ()})},
        effects: {"Hail": (modifiers: [(attribute: "Health", magnitude: "roll(20000, 6)")])},
        scenarios: {"S": (actors: {"a": ()}, script: [(do: [ApplyEffect(effect: "Hail")])])})"#;
    let recording = record_in(&Bundle::from_ron(text).unwrap(), &"S".into(), None);
    assert_eq!(times(&lane(&recording, "Faults"), MarkKind::Fault), [0.0]);
    let last = lines(&about(&recording, 0.0, Topic::Faults), "Latest").pop().unwrap();
    assert!(last.contains("dice") && last.ends_with("<Hail modifiers[0].magnitude>"), "{last}");
}

#[test]
fn a_client_sees_charges_countdowns_and_inhibitions() {
    let on_client = |scenario, name| lane_in(Timeline::of_client(&record_with(scenario, Some("a"))).unwrap(), name);
    assert_eq!(times(&on_client("ChargesComeBackInTurn", "Blink"), MarkKind::Charge), [9.2, 15.2, 21.2]);
    let bars = on_client("WhileFollowsAnAttribute", "Desperate").bars;
    let switches: Vec<_> = bars.iter().map(|bar| (bar.from, bar.is_inhibited)).collect();
    assert_eq!(switches, [(0.0, true), (1.1, false), (2.1, true)]);
    // It waits on the client until the server's answer is back.
    assert_eq!(stretches(&on_client("AnEarlyPressWaits", "Jab").waits), [(0.5, Some(1.1), 1), (1.2, Some(1.7), 1)]);
    // The server's starts at 0.1 s, gains 2 s from the haste, and takes 0.1 s to be heard of.
    assert_eq!(stretches(&on_client("ALiveCooldownSpeedsUpAndSlowsDown", "Bolt").cooldowns), [(0.0, Some(8.2), 1)]);
    let poison = on_client("TurnsTickAndThenCountDown", "Poison");
    assert_eq!(stretches(&poison.bars), [(0.0, Some(1.1), 3), (1.1, Some(2.1), 2), (2.1, Some(3.1), 1)]);
}

#[test]
fn every_event_has_an_answer_and_every_value_adds_up() {
    for bundle in BUNDLES.map(|text| Bundle::from_ron(text).unwrap()) {
        for name in bundle.names(Kind::Scenario) {
            let recording = record_in(&bundle, name, None);
            let moment = recording.moment(Pause::At(recording.end()));
            for (id, _) in logged(&recording) {
                let answer = explain(&recording, &moment, &Question::Event(recording.key(id)));
                assert!(answer.title.contains(&recording.describe(id)), "{name}: {answer:#?}");
            }
            for held in &moment.actors[0].attributes {
                let topic = Topic::Attribute(recording.names().attribute(held.attribute).clone());
                let rows = &about(&recording, recording.end().seconds(), topic).parts[0].lines;
                let sum: f64 = rows.iter().filter(|row| row.tone != Tone::Total).filter_map(|row| row.amount).sum();
                assert!((sum - held.current).abs() < 1e-6, "{name}: {rows:#?}");
            }
        }
    }
}
