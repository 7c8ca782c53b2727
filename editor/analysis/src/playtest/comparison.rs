//! What would have changed, had a playtest been played on the project's assets.

use gasworks_core::authoring::*;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::figures::{Figure, Figures, figures};
use super::file::PlaytestFile;
use super::renames::Renames;
use crate::report::{AttributeCurve, Recording, Timeline, counted, rounded, signed_with, tidy};

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// One sentence, without its full stop.
    pub answer: String,
    /// In the order of their actors.
    pub differences: Vec<Difference>,
    /// When the curves of the two runs first part.
    pub parts_at: Option<f64>,
    /// How far they were compared, which is short of the recording's end if either run hit a limit.
    pub until: f64,
    /// Sentences on how far the replay can be trusted.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// Or crowd.
    pub actor: Name,
    pub is_crowd: bool,
    pub figure: Figure,
    /// `None` for a defeat that does not happen, or an attribute that it lacks.
    pub played: Option<f64>,
    pub now: Option<f64>,
}

impl Difference {
    pub fn change(&self) -> Option<f64> {
        Some(tidy(self.now? - self.played?))
    }

    /// As played, now, and the change, which is empty if either has no value.
    pub fn words(&self, digits: fn(f64) -> String) -> [String; 3] {
        let (unit, absent) = if self.figure.is_time() { (" s", "never") } else { ("", "none") };
        let value = |value: Option<f64>| value.map_or(absent.to_owned(), |value| digits(value) + unit);
        let change = self.change().map(|change| signed_with(change, digits) + unit);
        [value(self.played), value(self.now), change.unwrap_or_default()]
    }
}

/// Of one party, which one of the runs may lack.
fn differences_of(played: Option<&Figures>, now: Option<&Figures>) -> Vec<Difference> {
    let (both, mut differences) = ([now, played].into_iter().flatten(), Vec::new());
    // Summons may be one in a run and a crowd in the other, and then go by the crowd's name and figures.
    let Some(named) = both.clone().find(|own| own.is_crowd).or(now).or(played) else { return differences };
    let keys: IndexSet<_> = both.clone().flat_map(|own| own.all.keys()).collect();
    for key in keys {
        let Some((figure, _)) = named.all.get(key).or_else(|| both.clone().find_map(|own| own.all.get(key))) else {
            continue;
        };
        let value = |run: Option<&Figures>| run.and_then(|own| Some(own.all.get(key)?.1)).or(figure.when_absent());
        let (played, now) = (value(played), value(now));
        if !played.zip(now).is_some_and(|(played, now)| tolerance::equal(played, now)) {
            let (actor, figure) = (named.party.clone(), figure.clone());
            differences.push(Difference { actor, is_crowd: named.is_crowd, figure, played, now });
        }
    }
    differences.sort_by_key(|difference| difference.figure.rank());
    differences
}

/// A timeline has no curve for what never changes.
fn parting(one: &AttributeCurve, other: Option<&AttributeCurve>) -> Option<f64> {
    let own = one.points.first()?;
    let other_at = |time: f64| other.map_or(own.current, |other| other.at(time).current);
    one.points.iter().map(|point| point.time).find(|&time| !tolerance::equal(one.at(time).current, other_at(time)))
}

fn first_parting(one: &Timeline, other: &Timeline) -> Option<f64> {
    let mut times = Vec::new();
    for (one, other) in [(one, other), (other, one)] {
        let curves: FxHashMap<_, _> =
            other.curves.iter().map(|curve| ((curve.actor.key(), curve.attribute.key()), curve)).collect();
        for curve in &one.curves {
            times.extend(parting(curve, curves.get(&(curve.actor.key(), curve.attribute.key())).copied()));
        }
    }
    times.into_iter().reduce(f64::min)
}

/// A single actor's defeat is the news, if that would have changed.
fn answer(differences: &[Difference], parts_at: Option<f64>) -> String {
    let seconds = |time: f64| format!("{} s", rounded(time));
    if let Some(Difference { actor, played, now, .. }) =
        differences.iter().find(|row| !row.is_crowd && row.figure == Figure::FirstDefeat)
    {
        match (*played, *now) {
            (Some(_), None) => return format!("{actor} would not have been defeated"),
            (None, Some(now)) => return format!("{actor} would have been defeated, at {}", seconds(now)),
            (Some(played), Some(now)) => {
                let way = if now < played { "sooner" } else { "later" };
                return format!("{actor} would have been defeated {} {way}", seconds(tidy((now - played).abs())));
            }
            (None, None) => {}
        }
    }
    match (differences.len(), parts_at) {
        (0, None) => "Nothing would have changed".into(),
        (0, Some(time)) => format!("It would have ended the same, by another course from {} on", seconds(time)),
        (count, _) => format!("{} would have changed", counted(count, "result")),
    }
}

fn notes(playtest: &Playtest, departures: Departures, until: Time) -> Vec<String> {
    let (seconds, mut notes) = (|time: Time| format!("{} s", rounded(time.seconds())), Vec::new());
    if until < playtest.end {
        notes.push(format!("So much happens that the runs are compared only up to {}.", seconds(until)));
    }
    if let count @ 1.. = departures.skipped_calls {
        notes.push(format!(
            "{count} of the game's calls {} skipped, for naming an asset, attribute or tag that is gone.",
            if count == 1 { "was" } else { "were" }
        ));
    }
    if let count @ 1.. = departures.answered_by_stage {
        notes.push(format!(
            "The edits moved actors or changed shapes, so in {} the stage decided who is hit, and not the game. \
             The stage knows no walls, which may explain some of the change.",
            counted(count, "case"),
        ));
    }
    if let Some(time) = playtest.swapped_at {
        notes.push(format!(
            "At {} the game loaded other assets, which the recording lacks. From there, “as played” is not what the player saw.",
            seconds(time)
        ));
    }
    if playtest.is_cut_short {
        notes.push(format!("The recording reached its limit at {}, and the game went on.", seconds(playtest.end)));
    }
    notes
}

impl Comparison {
    /// `replay` is the file's run on the project's assets, `timeline` is all of that, and `ghost` is the file's for it.
    pub fn new(file: &PlaytestFile, replay: &Recording, timeline: &Timeline, ghost: &Timeline) -> Self {
        let (as_played, _) = file.as_played();
        // The last instant of a run that hit a limit is not whole.
        let whole_until = |run: &Recording| match run.is_cut_short() || run.run.ending == Ending::Limit {
            true => Time::from_seconds((run.end().seconds() - 1e-6).max(run.start().seconds())),
            false => run.end(),
        };
        let (until, health) = (whole_until(as_played).min(whole_until(replay)), replay.bundle.vitals.health.as_deref());
        let played = figures(as_played, &Renames::between(as_played, replay), health, until);
        let now = figures(replay, &Renames::default(), health, until);
        let mut differences = Vec::new();
        for party in now.keys().chain(played.keys()).collect::<IndexSet<_>>() {
            differences.extend(differences_of(played.get(party), now.get(party)));
        }
        let parts_at = first_parting(timeline, ghost).filter(|time| *time <= until.seconds());
        let mut answer = answer(&differences, parts_at);
        if until < file.playtest.end {
            answer += &format!(", as far as {} s", rounded(until.seconds()));
        }
        let notes = notes(&file.playtest, replay.run.departures, until);
        Self { answer, differences, parts_at, until: until.seconds(), notes }
    }
}
