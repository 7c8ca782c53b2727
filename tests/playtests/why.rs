//! Why, and the stage, in a replay.

use std::collections::BTreeSet;

use gasworks_analysis::report::stage::scene;
use gasworks_analysis::report::why::{Explanation, Question, explain};
use gasworks_analysis::report::{Recording, Topic};
use gasworks_core::authoring::*;

use super::recordings::*;

fn lines(Explanation { answer, title, parts }: Explanation) -> Vec<String> {
    let working = parts.into_iter().flat_map(|part| part.lines).map(|line| line.text);
    [answer.text, title].into_iter().chain(working).collect()
}

/// All that is said of every event, and of every topic of every actor at the start, in the middle and at the end.
fn all_said(recording: &Recording) -> BTreeSet<String> {
    let (mut said, mut moment) = (BTreeSet::new(), recording.moment(Pause::At(recording.start())));
    let mut topics = vec![Topic::Presence, Topic::Target, Topic::Pushes];
    for (id, event) in recording.numbered(0..recording.trace.events.len()) {
        if moment.time != event.time {
            moment = recording.moment(Pause::At(event.time));
        }
        said.extend(lines(explain(recording, &moment, &Question::Event(recording.key(id)))));
        topics.extend(recording.topic(&event.happening).filter(|topic| !topics.contains(topic)));
    }
    for time in [recording.start(), Time::from_seconds(recording.start().seconds() + 1.5), recording.end()] {
        let moment = recording.moment(Pause::At(time));
        assert!(
            scene(recording, time, false).named(&"Lamplighter".into()).is_some() || recording.start() == Time::ZERO
        );
        for actor in recording.actors() {
            for topic in &topics {
                let question = Question::About(recording.actor(actor).clone(), topic.clone());
                said.extend(lines(explain(recording, &moment, &question)));
            }
        }
    }
    let is_false = |line: &&String| ["scenario", "script", "does not happen"].iter().any(|word| line.contains(word));
    assert_eq!(said.iter().find(is_false), None);
    said
}

#[track_caller]
fn assert_says(said: &BTreeSet<String>, wanted: &str) {
    let of_game: Vec<_> = said.iter().filter(|line| line.contains("game") || line.contains("recording")).collect();
    assert!(said.iter().any(|line| line.contains(wanted)), "no {wanted:?} in {of_game:#?}");
}

#[test]
fn the_game_is_said_to_have_done_what_it_did_and_no_more() {
    for bytes in [night(), from_a_save()] {
        let said = all_said(&replayed(&bytes, survivors()).recording);
        let deeds = said.iter().filter_map(|line| line.split_once(" s, the game ")?.1.split(' ').next());
        assert_eq!(deeds.collect::<BTreeSet<_>>(), ["pressed", "released", "spawned"].into());
        assert_says(&said, "starts Flit, as the game pressed Input.Dash for ");
    }
}

#[test]
fn what_a_save_held_is_said_to_be_from_before_the_recording() {
    let said = all_said(&replayed(&from_a_save(), survivors()).recording);
    assert_says(&said, "It was spawned before the recording began, as Spitter");
    assert_says(&said, "At 21 s, Lamplighter has Lamplight: it was applied before the recording began.");
    assert_says(&said, "The recording begins at 21 s, and does not say what led to this");
    assert_says(&said, "The game spawned it at 21 s, as Husk");
}

#[test]
fn each_kind_of_call_has_its_words() {
    assert_says(
        &all_said(&replayed(&with_walls(), survivors()).recording),
        "At 0.5 s, the game told hero to use Flare",
    );
    let said = all_said(&replayed(&meddling(), survivors()).recording);
    for deed in [
        "as the game applied MonsterHit to hero",
        "the game applied LightBoots to hero",
        "the game removed Lamplight from hero",
        "the game set a base value or the level of Husk",
        "the game changed the tags of hero",
        "hero gets LightBoots, by a call from the game",
        "the game took Flit from hero",
        "the game despawned Spitter",
        "The game despawned it at 1 s",
        "The game set hero as its target",
    ] {
        assert_says(&said, deed);
    }
}
