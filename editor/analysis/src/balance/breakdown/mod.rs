//! What each actor does, over many runs or in one.

mod account;
mod ledger;
mod profile;

use std::sync::Arc;

use gasworks_core::authoring::*;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::{BatchFault, Progress, Seeds, Setting, Stopped, Summary, compile, with_settings};
use crate::report::{Recording, Timeline, counted, mean_words, rounded};
pub use account::*;
pub use ledger::*;
pub use profile::*;

/// Each run is traced, and its accounts are kept.
pub const MOST_BREAKDOWN_RUNS: u32 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Breakdown {
    /// One for each single actor and each crowd, with summons after their owners.
    pub profiles: Vec<Profile>,
    pub pool: Name,
    /// The attributes that change in the first run, any of which can be the pool.
    pub pools: Vec<Name>,
    /// Of the runs, which it also counts.
    pub seconds: Summary,
    pub unfinished: usize,
    pub faults: Vec<BatchFault>,
}

struct FightAccounts {
    accounts: Vec<Account>,
    seconds: f64,
    is_finished: bool,
    faults: Vec<BatchFault>,
}

impl Breakdown {
    /// With no `pool`, it is the usual one. `report` is told what the runs so far come to.
    pub fn run(
        bundle: &Bundle,
        scenario: &Name,
        settings: &[Setting],
        pool: Option<&Name>,
        seeds: Seeds,
        progress: &Progress,
        report: Option<&dyn Fn(Self)>,
    ) -> Result<Self, Stopped> {
        let bundle = with_settings(bundle, scenario, settings);
        let simulation = Arc::new(compile(&bundle, scenario)?);
        let first_seed = seeds.first.unwrap_or(simulation.scenario().seed);
        let record = |index: u32| {
            progress.check()?;
            let seed = Some(first_seed.wrapping_add(index.into()));
            let options = RunOptions { seed, max_work: seeds.max_work, ..RunOptions::default() };
            let recording = Recording::new(&bundle, simulation.clone(), options);
            if recording.run.ending == Ending::Limit || recording.is_cut_short() {
                return Err(Stopped::Refused("so much happens in this fight that it reaches the limit".into()));
            }
            let timeline = Timeline::whole(&recording);
            Ok((recording, timeline))
        };
        let most = seeds.runs.min(MOST_BREAKDOWN_RUNS);
        progress.expect(most.into());
        let leader @ (recording, timeline) = &record(0)?;
        let runs = if recording.run.is_random { most } else { 1 };
        let pools: IndexSet<Name> = timeline.curves.iter().map(|curve| curve.attribute.clone()).collect();
        // Health may change only in later runs.
        let health = if runs > 1 { bundle.vitals.health.as_deref() } else { None };
        let usual = health.or(usual_pool(recording, timeline));
        let pool = pool.filter(|pool| pools.contains(*pool)).or(usual).cloned().unwrap_or_default();
        let read = |(recording, timeline): &(Recording, Timeline)| {
            let accounts = accounts(recording, timeline, &pool, if runs > 1 { Naming::Steady } else { Naming::Own });
            progress.advance();
            FightAccounts {
                accounts,
                seconds: timeline.end,
                is_finished: simulation.is_finish(recording.run.ending),
                faults: BatchFault::of_run(recording.faults(), recording.run.seed, settings),
            }
        };
        let mut fights = vec![read(leader)];
        let summed = |fights: &[FightAccounts]| Self {
            profiles: profiles(&fights.iter().map(|fight| (&fight.accounts[..], fight.seconds)).collect::<Vec<_>>()),
            pool: pool.clone(),
            pools: pools.iter().cloned().collect(),
            seconds: spread_of(fights.iter().map(|fight| fight.seconds)),
            unfinished: fights.iter().filter(|fight| !fight.is_finished).count(),
            faults: BatchFault::merged(fights.iter().flat_map(|fight| &fight.faults)),
        };
        while fights.len() < runs as usize {
            let done = fights.len() as u32;
            let mut until = runs;
            if let Some(report) = report {
                report(summed(&fights));
                until = runs.min(done + (done / 2).max(rayon::current_num_threads() as u32 * 2));
            }
            let more: Vec<_> =
                (done..until).into_par_iter().map(|it| Ok(read(&record(it)?))).collect::<Result<_, Stopped>>()?;
            fights.extend(more);
        }
        Ok(summed(&fights))
    }

    pub fn runs(&self) -> usize {
        self.seconds.count
    }

    /// "a fight of 12 s", "100 fights of 12 s on average, of which 3 did not finish".
    pub fn words(&self) -> String {
        let seconds = if self.runs() > 1 { mean_words(self.seconds.mean) } else { rounded(self.seconds.mean) };
        match (self.runs(), self.unfinished) {
            (1, 0) => format!("a fight of {seconds} s"),
            (1, _) => format!("a fight of {seconds} s that did not finish"),
            (runs, 0) => format!("{} of {seconds} s on average", counted(runs, "fight")),
            (runs, some) => {
                format!("{} of {seconds} s on average, of which {some} did not finish", counted(runs, "fight"))
            }
        }
    }
}
