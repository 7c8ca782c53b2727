//! Who beats whom: each pair of actors, from both sides (B3).

use std::sync::Arc;

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::batch::each_run;
use super::{BatchFault, MOST_RUNS, Progress, Seeds, Setting, Stopped, Summary, compile, lookup, pared, with_settings};
use crate::report::{listed, percent};

/// Their grid has a million cells.
const MOST_ACTORS: usize = 1000;
/// On fewer, chance gives one of two equals every win more often than once in twenty, and the interval is then 0.
const FEWEST_SEEDS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FightResult {
    Win,
    Loss,
    Draw,
    /// It reached the limit of work, and so has no end to judge.
    CutShort,
}

impl FightResult {
    fn for_the_other(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Loss => Self::Win,
            Self::Draw | Self::CutShort => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fight {
    pub seed: u64,
    /// Which of the two roles the actor has.
    pub side: usize,
    /// For the actor.
    pub result: FightResult,
    pub seconds: f64,
    pub is_finished: bool,
    is_random: bool,
}

/// One actor in the first role against one in the second.
#[derive(Debug, PartialEq)]
struct Seating {
    /// With no randomness there is one, which stands for every seed.
    fights: Vec<Fight>,
    faults: Vec<BatchFault>,
}

/// How an actor did against an opponent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    /// Two for each seed.
    pub runs: usize,
    pub wins: usize,
    pub losses: usize,
    pub draws: usize,
    pub unfinished: usize,
    pub cut_short: usize,
    /// Of its wins, those in the first role.
    pub wins_as_first: usize,
    /// Over the seeds, each with both of its fights. `None` if a run was cut short.
    pub win_rate: Option<Summary>,
    /// A fault failed one of its runs (K6).
    pub has_failed: bool,
    /// Its dice were rolled on too few seeds for a verdict.
    is_scant: bool,
}

impl Record {
    /// One that a verdict can rest on.
    fn sound_rate(&self) -> Option<Summary> {
        if self.has_failed || self.is_scant { None } else { self.win_rate }
    }

    /// "63% ± 7".
    pub fn rate_words(&self) -> String {
        match self.win_rate {
            None => "no value".into(),
            Some(rate) if rate.ci95 < 0.0005 => percent(rate.mean),
            Some(rate) if rate.ci95 < 0.0095 => format!("{:.1}% ± {:.1}", 100.0 * rate.mean, 100.0 * rate.ci95),
            Some(rate) => format!("{} ± {:.0}", percent(rate.mean), 100.0 * rate.ci95),
        }
    }

    /// The same, where only words can tell of a fault.
    pub fn rate_and_fault_words(&self) -> String {
        self.rate_words() + if self.has_failed { " (fault)" } else { "" }
    }

    pub fn is_clear_win(&self) -> bool {
        self.sound_rate().is_some_and(|rate| tolerance::less(0.5, rate.mean - rate.ci95))
    }

    pub fn is_clear_loss(&self) -> bool {
        self.sound_rate().is_some_and(|rate| tolerance::less(rate.mean + rate.ci95, 0.5))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Matchups {
    pub roles: [Name; 2],
    pub actors: Vec<ActorName>,
    pub first_seed: u64,
    pub seeds: usize,
    /// These two have a row for each actor, and `None` for a pair that has not been played yet.
    seatings: Vec<Option<Arc<Seating>>>,
    records: Vec<Option<Record>>,
}

/// Of all the fights that have been played.
pub struct Totals {
    pub runs: usize,
    pub unfinished: usize,
    pub cut_short: usize,
}

/// Two actors by their places, with the first in the first role and then in the second.
pub struct PlayedPair([usize; 2], [Arc<Seating>; 2]);

impl Matchups {
    /// With nothing played.
    pub fn new(bundle: &Bundle, scenario: &Name, matchup: &Matchup, seeds: Seeds) -> Result<Self, Stopped> {
        let own = lookup::scenario(bundle, scenario)?;
        let roles =
            [lookup::key("role", &matchup.roles.0, &own.actors)?, lookup::key("role", &matchup.roles.1, &own.actors)?];
        let found = matchup.actors.iter().map(|actor| lookup::asset(bundle, Kind::Actor, actor));
        let actors: indexmap::IndexSet<Name> = found.collect::<Result<_, _>>()?;
        let cells = actors.len().pow(2);
        let refusal = if roles[0] == roles[1] {
            format!("a matchup needs two roles, and has `{}` twice", roles[0])
        } else if bundle.vitals.defeated.is_none() {
            "nobody can win, since the project's `vitals` name no `defeated` tag".into()
        } else if actors.is_empty() {
            "the matchup has no actors".into()
        } else if actors.len() > MOST_ACTORS {
            "that is over the limit of 1,000 actors in a matchup".into()
        } else if cells as u64 * u64::from(seeds.runs) > MOST_RUNS {
            format!("{cells} pairings of {} runs are over the limit of 10 million runs", seeds.runs)
        } else {
            return Ok(Self {
                roles,
                actors: actors.into_iter().map(Into::into).collect(),
                first_seed: seeds.first.unwrap_or(own.seed),
                seeds: seeds.runs.max(1) as usize,
                seatings: vec![None; cells],
                records: vec![None; cells],
            });
        };
        Err(Stopped::Refused(refusal))
    }

    /// `report` is told of each pair as it is done, in no order.
    pub fn play(
        mut self,
        bundle: &Bundle,
        scenario: &Name,
        seeds: Seeds,
        progress: &Progress,
        report: impl Fn(&PlayedPair) + Sync,
    ) -> Result<Self, Stopped> {
        progress.expect(self.records.len() as u64 * u64::from(seeds.runs));
        let bundle = pared(bundle, scenario, self.actors.iter().map(|name| AssetId::new(Kind::Actor, name.0.clone())));
        let play = |[actor, opponent]: [usize; 2]| {
            let seat = |pair| self.seat(&bundle, scenario, pair, seeds, progress).map(Arc::new);
            let first = seat([actor, opponent])?;
            // Against itself, one fight is both sides.
            let second = if actor == opponent { first.clone() } else { seat([opponent, actor])? };
            let played = PlayedPair([actor, opponent], [first, second]);
            report(&played);
            Ok(played)
        };
        let count = self.actors.len();
        let pairs: Vec<_> = (0..count).flat_map(|actor| (actor..count).map(move |other| [actor, other])).collect();
        let played: Vec<_> = pairs.into_par_iter().map(play).collect::<Result<_, Stopped>>()?;
        for pair in &played {
            self.add(pair);
        }
        Ok(self)
    }

    fn seat(
        &self,
        bundle: &Bundle,
        scenario: &Name,
        pair: [usize; 2],
        seeds: Seeds,
        progress: &Progress,
    ) -> Result<Seating, Stopped> {
        let settings = self.settings(pair, 0);
        let simulation = compile(&with_settings(bundle, scenario, &settings), scenario)?;
        let places = self.roles.each_ref().map(|role| simulation.scenario().actors.position(role).unwrap_or(0));
        let judge = |run: Run| {
            let result = match places.map(|place| run.standing[place]) {
                _ if run.ending == Ending::Limit => FightResult::CutShort,
                [true, false] => FightResult::Win,
                [false, true] => FightResult::Loss,
                _ => FightResult::Draw,
            };
            let is_finished = simulation.is_finish(run.ending);
            Fight { seed: run.seed, side: 0, result, seconds: run.end.seconds(), is_finished, is_random: run.is_random }
        };
        let (fights, faults) = each_run(&simulation, seeds, 0, progress, judge)?;
        Ok(Seating { fights, faults: BatchFault::under(faults, &settings) })
    }

    pub fn add(&mut self, PlayedPair([actor, opponent], seatings): &PlayedPair) {
        let pairs = [[*actor, *opponent], [*opponent, *actor]];
        for (pair, seating) in pairs.into_iter().zip(seatings) {
            let cell = self.cell(pair);
            self.seatings[cell] = Some(seating.clone());
        }
        let has_failed = seatings.iter().any(|seating| BatchFault::any_fails(&seating.faults));
        for pair in pairs {
            let cell = self.cell(pair);
            self.records[cell] = Some(self.tallied(pair, has_failed));
        }
    }

    fn tallied(&self, pair: [usize; 2], has_failed: bool) -> Record {
        let fights: Vec<Fight> = (0..2 * self.seeds).filter_map(|place| self.fight(pair, place)).collect();
        let count = |result| fights.iter().filter(|fight| fight.result == result).count();
        let (runs, wins, draws) = (fights.len(), count(FightResult::Win), count(FightResult::Draw));
        let points = |fight: &Fight| match fight.result {
            FightResult::Win => 1.0,
            FightResult::Draw => 0.5,
            FightResult::Loss | FightResult::CutShort => 0.0,
        };
        // The two fights of a seed share their dice, so they are one sample.
        let scores: Vec<f64> = fights.chunks(2).map(|both| both.iter().map(points).sum::<f64>() / 2.0).collect();
        let mean = (wins as f64 + draws as f64 / 2.0) / runs as f64;
        let cut_short = count(FightResult::CutShort);
        Record {
            runs,
            wins,
            losses: count(FightResult::Loss),
            draws,
            unfinished: fights.iter().filter(|fight| !fight.is_finished).count() - cut_short,
            cut_short,
            wins_as_first: fights.iter().filter(|fight| fight.side == 0 && fight.result == FightResult::Win).count(),
            win_rate: if cut_short > 0 { None } else { Summary::of(&scores).map(|rate| Summary { mean, ..rate }) },
            has_failed,
            is_scant: self.seeds < FEWEST_SEEDS && fights.iter().any(|fight| fight.is_random),
        }
    }

    fn cell(&self, [actor, opponent]: [usize; 2]) -> usize {
        actor * self.actors.len() + opponent
    }

    /// Each actor with each opponent, by their places.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.actors.len();
        (0..count * count).map(move |cell| [cell / count, cell % count])
    }

    pub fn record(&self, pair: [usize; 2]) -> Option<&Record> {
        self.records[self.cell(pair)].as_ref()
    }

    /// Of a record's runs, which go seed by seed, with the actor in the first role and then in the second.
    pub fn fight(&self, [actor, opponent]: [usize; 2], place: usize) -> Option<Fight> {
        let (index, side) = (place / 2, place % 2);
        let fights = &self.seatings[self.cell([[actor, opponent], [opponent, actor]][side])].as_ref()?.fights;
        let fight = fights[index % fights.len()];
        let result = if side == 0 { fight.result } else { fight.result.for_the_other() };
        Some(Fight { seed: self.first_seed.wrapping_add(index as u64), side, result, ..fight })
    }

    /// What puts the actor in one role and the opponent in the other.
    pub fn settings(&self, pair: [usize; 2], side: usize) -> Vec<Setting> {
        let fill = |role: usize| Setting::Rival(self.roles[role].clone(), self.actors[pair[role ^ side]].clone());
        vec![fill(0), fill(1)]
    }

    fn against_others(&self, actor: usize) -> Option<Vec<&Record>> {
        let others = (0..self.actors.len()).filter(|other| *other != actor);
        others.map(|other| self.record([actor, other])).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
    }

    /// Its mean win rate against the others.
    pub fn overall(&self, actor: usize) -> Option<f64> {
        let records = self.against_others(actor)?;
        let total: Option<f64> = records.iter().map(|record| Some(record.sound_rate()?.mean)).sum();
        Some(total? / records.len() as f64)
    }

    pub fn beats_all(&self) -> Option<&ActorName> {
        let beats_all = |actor| self.against_others(actor).is_some_and(|all| all.iter().all(|it| it.is_clear_win()));
        (0..self.actors.len()).find(|actor| beats_all(*actor)).map(|actor| &self.actors[actor])
    }

    /// Those that are surely ahead of nobody, and behind someone.
    pub fn beat_none(&self) -> Vec<&ActorName> {
        let is_not_ahead = |record: &&Record| record.sound_rate().is_some_and(|rate| rate.mean + rate.ci95 <= 0.5);
        let beats_none = |actor: &usize| {
            self.against_others(*actor)
                .is_some_and(|all| all.iter().all(is_not_ahead) && all.iter().any(|it| it.is_clear_loss()))
        };
        (0..self.actors.len()).filter(beats_none).map(|actor| &self.actors[actor]).collect()
    }

    /// What a designer should know first, as sentences.
    pub fn verdicts(&self) -> Vec<String> {
        let mut verdicts: Vec<String> =
            self.beats_all().iter().map(|actor| format!("{actor} beats all others.")).collect();
        match &self.beat_none()[..] {
            [] => {}
            [only] => verdicts.push(format!("{only} beats none.")),
            several => verdicts.push(format!("{} beat none.", listed(several, "and"))),
        }
        let is_whole = (0..self.actors.len()).all(|actor| self.overall(actor).is_some());
        if verdicts.is_empty() && is_whole {
            verdicts.push("No actor clearly beats all others, or none.".into());
        }
        let Totals { runs, unfinished, .. } = self.totals();
        if unfinished > 0 {
            verdicts.push(format!("{unfinished} of {runs} fights did not finish, and count as they stood at the end."));
        }
        verdicts
    }

    pub fn totals(&self) -> Totals {
        // Each fight is in two records, or twice in one.
        let sum = |count: fn(&Record) -> usize| self.records.iter().flatten().map(count).sum::<usize>() / 2;
        Totals { runs: sum(|it| it.runs), unfinished: sum(|it| it.unfinished), cut_short: sum(|it| it.cut_short) }
    }

    pub fn faults(&self) -> Vec<BatchFault> {
        BatchFault::merged(self.seatings.iter().flatten().flat_map(|seating| &seating.faults))
    }
}
