//! What would have changed.

use gasworks_analysis::playtest::{Comparison, Figure};
use gasworks_core::authoring::*;
use gasworks_project::Project;

use super::recordings::*;

fn with_magnitude(effect: &str, magnitude: &str) -> Project {
    let mut project = survivors();
    project.update(effect.into(), |effect: &mut Effect| effect.modifiers[0].magnitude = magnitude.into());
    project
}

fn compared(bytes: &[u8], project: Project) -> Comparison {
    replayed(bytes, project).comparison.unwrap()
}

#[track_caller]
fn figure(comparison: &Comparison, actor: &str, figure: Figure) -> (Option<f64>, Option<f64>) {
    let row = comparison.differences.iter().find(|row| row.actor.as_str() == actor && row.figure == figure);
    row.map(|row| (row.played, row.now)).unwrap_or_else(|| panic!("no {figure:?} of {actor} in {comparison:#?}"))
}

/// With the record that a rename leaves.
fn renamed(project: &Project) -> Project {
    let renames = [
        (RenameKind::Attribute, "MoveSpeed", "Pace"),
        (RenameKind::Attribute, "Health", "Life"),
        (RenameKind::Asset(Kind::Actor), "Moth", "Gnat"),
        (RenameKind::Asset(Kind::Actor), "Husk", "Shell"),
        (RenameKind::Asset(Kind::Ability), "SparkFan", "Sparks"),
    ];
    let mut project = project.clone();
    for (kind, from, to) in renames {
        let renaming = gasworks_project::refactor::rename::Renaming::new(kind.called(from.into()), to);
        project = renaming.apply(&project).unwrap().project;
    }
    project.bundle.renamed = renames.map(|(kind, from, to)| Rename { kind, from: from.into(), to: to.into() }).into();
    project
}

#[test]
fn on_the_assets_that_it_was_played_on_nothing_changes() {
    for bytes in [night(), from_a_save(), with_walls()] {
        let preview = previewed(&opened(&bytes), survivors());
        let Comparison { answer, differences, parts_at, notes, .. } = preview.outcome.unwrap().comparison.unwrap();
        assert_eq!((&*answer, differences, parts_at, notes), ("Nothing would have changed", vec![], None, vec![]));
        assert_eq!(preview.ghost, None);
    }
}

#[test]
fn an_edit_changes_the_figures_and_the_ghost_is_the_run_as_played() {
    let file = opened(&night());
    let played = previewed(&file, survivors()).outcome.unwrap().timeline;
    let preview = previewed(&file, with_magnitude("MonsterHit", "1000"));
    assert_eq!(preview.ghost.unwrap().curves, played.curves);

    let comparison = preview.outcome.unwrap().comparison.unwrap();
    let health = played.curve(&"hero".into(), &"Health".into()).unwrap();
    let first_bite = health.points.windows(2).find(|pair| pair[1].current < pair[0].current).unwrap()[1].time;
    assert_eq!(figure(&comparison, "hero", Figure::FirstDefeat), (None, Some(first_bite)));
    assert_eq!(figure(&comparison, "hero", Figure::Value("Health".into())), (Some(health.last().current), Some(0.0)));
    assert_eq!(comparison.parts_at, Some(first_bite));
    assert!(comparison.answer.starts_with("hero would have been defeated, at "), "{}", comparison.answer);
    for (actor, fewer) in [("Moth", Figure::Defeats), ("hero", Figure::Uses("SparkFan".into()))] {
        let (played, now) = figure(&comparison, actor, fewer);
        assert!(now < played, "{actor}: {played:?}, {now:?}");
    }
}

#[test]
fn the_games_answers_hold_until_a_shape_is_another() {
    let comparison = compared(&with_walls(), with_magnitude("FlareHit", "20"));
    let (played, now) = figure(&comparison, "open", Figure::DamageTaken);
    assert_eq!(now.unwrap() - played.unwrap(), 15.0);
    assert_eq!(figure(&comparison, "hero", Figure::DamageDealt), (played, now));
    assert!(comparison.differences.iter().all(|row| row.actor.as_str() != "sheltered") && comparison.notes.is_empty());

    let wider = survivors().bundle.to_ron().replace("radius: 240", "radius: 400");
    let comparison = compared(&with_walls(), Bundle::from_ron(&wider).unwrap().into());
    assert_eq!(figure(&comparison, "sheltered", Figure::DamageTaken), (Some(0.0), Some(5.0)));
    assert!(comparison.notes[0].contains("the stage decided who is hit"), "{:?}", comparison.notes);
}

#[test]
fn what_was_renamed_is_compared_with_itself() {
    for bytes in [night(), from_a_save()] {
        assert_eq!(compared(&bytes, renamed(&survivors())).answer, "Nothing would have changed");
    }
    let edited = with_magnitude("MonsterHit", "1000");
    let preview = previewed(&opened(&night()), renamed(&edited));
    let (plain, other) = (compared(&night(), edited), preview.outcome.unwrap().comparison.unwrap());
    assert_eq!(plain.differences.len(), other.differences.len());
    assert_eq!(
        figure(&plain, "Moth", Figure::Mean("Health".into())),
        figure(&other, "Gnat", Figure::Mean("Life".into()))
    );
    let ghost = preview.ghost.unwrap();
    assert!(ghost.curve(&"hero".into(), &"Life".into()).is_some() && ghost.crowd(&"Gnat".into()).is_some());
}

#[test]
fn calls_that_name_what_is_gone_and_a_swap_are_noted() {
    let without_husks = Bundle::from_ron(&survivors().bundle.to_ron().replace("Husk", "Shell")).unwrap();
    let comparison = compared(&night(), without_husks.into());
    assert_eq!(figure(&comparison, "Husk", Figure::Spawned), (Some(1.0), Some(0.0)));
    assert!(comparison.notes[0].starts_with("1 of the game's calls was skipped"), "{:?}", comparison.notes);
    assert!(compared(&meddling(), survivors()).notes[0].starts_with("At 2 s the game loaded other assets"));
}

#[test]
fn a_replay_from_a_save_starts_there_and_its_crowd_counts_those_that_have_come() {
    let timeline = replayed(&from_a_save(), survivors()).timeline;
    assert_eq!((timeline.start, timeline.end), (21.0, 27.0));
    let moths = timeline.crowd(&"Moth".into()).unwrap();
    assert_eq!(moths.at(23.0).arrived, moths.at(22.9).arrived + 6);
    // Nobody's first values are a change from 0.
    assert!(timeline.curves.iter().all(|curve| curve.attribute.as_str() != "Health" || curve.points[0].current > 0.0));
}
