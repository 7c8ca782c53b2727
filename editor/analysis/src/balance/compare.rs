//! Two versions of a project, run on the same seeds.

use gasworks_core::authoring::*;
use gasworks_project::refactor::rename::with_names_of;

use super::{Answers, Batch, BatchFault, Change, Judgement, Progress, Reach, Seeds, Stopped};
use crate::report::{describe_expectation, number};

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub scenario: Name,
    /// Before and after. A side that lacks the scenario, or does not compile, says so.
    pub batches: [Result<Batch, Stopped>; 2],
    pub metrics: Vec<Change>,
    /// Those whose share of passing runs changed.
    pub expectations: Vec<Shift>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shift {
    pub expectation: Expectation,
    /// Before and after: the runs that pass, and all the runs. `None` where there is no such expectation.
    pub passes: [Option<(usize, usize)>; 2],
    /// What its formula comes to now, if there is but one run.
    pub actual: Option<f64>,
}

impl Comparison {
    /// The most telling of all that changed.
    pub fn judgement(&self) -> Judgement {
        let [before, after] = self.faults();
        if !self.other_changes().is_empty() || before.len() != after.len() || self.mended_faults().next().is_some() {
            return Judgement::Moved;
        }
        self.metrics.iter().map(|change| change.judgement).max().unwrap_or(Judgement::Same)
    }

    /// Nothing changed, and no fault fails it.
    pub fn is_uneventful(&self) -> bool {
        self.judgement() == Judgement::Same && !self.has_failed()
    }

    /// Those with something to tell. Those whose metrics moved come first, and mere noise last.
    pub fn worth_telling(all: &[Self]) -> Vec<&Self> {
        let mut told: Vec<_> = all.iter().filter(|comparison| !comparison.is_uneventful()).collect();
        told.sort_by_cached_key(|comparison| {
            (comparison.is_only_noise(), comparison.changed_metrics().next().is_none())
        });
        told
    }

    pub fn is_only_noise(&self) -> bool {
        self.judgement() == Judgement::Noise && !self.has_failed()
    }

    pub fn changed_metrics(&self) -> impl Iterator<Item = &Change> {
        self.metrics.iter().filter(|change| change.judgement != Judgement::Same)
    }

    /// All that changed besides the metrics and the faults, as sentences.
    fn other_changes(&self) -> Vec<String> {
        let share = |(some, all): (usize, usize)| match some {
            _ if some == all => "every run".to_owned(),
            0 => "no run".to_owned(),
            _ => format!("{some} of {all} runs"),
        };
        let first = match &self.batches {
            [Ok(before), Ok(after)] => {
                let [before, after] = [before, after].map(|batch| share((batch.tally().finished, batch.trials.len())));
                (before != after).then(|| format!("It finished in {before}, and now does in {after}."))
            }
            [Err(Stopped::Refused(_)), Ok(_)] => Some("It is new.".into()),
            [_, Err(Stopped::Refused(_))] => Some("It has been removed.".into()),
            [Err(_), Ok(_)] => Some("It runs now, and did not before.".into()),
            [Ok(_), Err(error)] => Some(format!("It no longer runs: {error}.")),
            [Err(_), Err(error)] => Some(format!("It does not run: {error}.")),
        };
        let shift = |Shift { expectation, passes, actual }: &Shift| {
            let words = describe_expectation(expectation);
            if let ([Some((1, 1)), Some((0, 1))], Some(actual)) = (passes, actual) {
                return format!("`{words}` no longer holds: it is {}.", number(*actual));
            }
            match passes.map(|passes| passes.map(share)) {
                [Some(before), Some(after)] => format!("`{words}` held in {before}, and now does in {after}."),
                [None, Some(after)] => format!("`{words}` is new, and holds in {after}."),
                [_, None] => format!("`{words}` is no longer expected."),
            }
        };
        first.into_iter().chain(self.expectations.iter().map(shift)).collect()
    }

    /// Before and after.
    pub fn faults(&self) -> [&[BatchFault]; 2] {
        self.batches.each_ref().map(|batch| batch.as_ref().map_or(&[][..], |batch| &batch.faults))
    }

    /// Whether a fault fails a run of the version after (K6).
    pub fn has_failed(&self) -> bool {
        BatchFault::any_fails(self.faults()[1])
    }

    /// Those of the version before that the version after no longer has.
    fn mended_faults(&self) -> impl Iterator<Item = &BatchFault> {
        let [before, after] = self.faults();
        before.iter().filter(|old| after.iter().all(|new| !new.report.is_like(&old.report)))
    }

    /// All that changed besides the metrics, as sentences.
    pub fn changes(&self) -> Vec<String> {
        let mut changes = self.other_changes();
        changes.extend(self.mended_faults().map(|fault| fault_sentence("had", fault)));
        changes
    }

    /// Those, and the faults of the version after.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self.changes();
        remarks.extend(self.faults()[1].iter().map(|fault| fault_sentence("has", fault)));
        remarks
    }
}

fn fault_sentence(verb: &str, fault: &BatchFault) -> String {
    format!("It {verb} a fault in {}: {} ({}).", fault.report.site, fault.report.fault, fault.when())
}

fn shifts(scenarios: [&Scenario; 2], batches: [&Batch; 2]) -> Vec<Shift> {
    let [before, after] = scenarios.map(|scenario| &scenario.expect);
    let shift = |expectation: &Expectation| {
        let passes = [0, 1].map(|side| {
            let (index, trials) =
                (scenarios[side].expect.iter().position(|held| held == expectation)?, &batches[side].trials);
            Some((trials.iter().filter(|trial| trial.expectations[index].passed).count(), trials.len()))
        });
        let is_same = matches!(passes, [Some(old), Some(new)] if old.0 * new.1 == new.0 * old.1);
        let only = after.iter().position(|held| held == expectation).filter(|_| batches[1].trials.len() == 1);
        let actual = only.and_then(|index| batches[1].trials[0].expectations[index].actual.value());
        (!is_same).then(|| Shift { expectation: expectation.clone(), passes, actual })
    };
    after.iter().chain(before.iter().filter(|old| !after.contains(old))).filter_map(shift).collect()
}

/// Every scenario of either, told to `report` as it is done. Both sides use the seeds and the names of the one after.
pub fn compare(
    before: &Bundle,
    after: &Bundle,
    seeds: Seeds,
    answers: &Answers,
    progress: &Progress,
    report: impl Fn(&Comparison),
) -> Result<Vec<Comparison>, Stopped> {
    let before = &with_names_of(before, after).bundle;
    let gone = before.names(Kind::Scenario).filter(|name| after.get::<Scenario>(name).is_none());
    let names: Vec<&Name> = after.names(Kind::Scenario).chain(gone).collect();
    progress.expect(2 * names.len() as u64 * u64::from(seeds.runs));
    let one = |name: &Name| {
        let seeds = Seeds { first: seeds.first.or(after.get::<Scenario>(name).map(|scenario| scenario.seed)), ..seeds };
        let new = answers.batch(after, name, seeds, progress);
        let is_untouched = new.is_ok() && Reach::new(after, name, []).is_same_in(before);
        let old = if is_untouched {
            progress.skip(seeds.runs.into());
            new.clone()
        } else {
            answers.batch(before, name, seeds, progress)
        };
        progress.check()?;
        let mut names: Vec<Name> = Vec::new();
        for metric in [&new, &old].into_iter().flatten().flat_map(|batch| &batch.metrics) {
            names.extend((!names.iter().any(|held| held.matches(metric))).then(|| metric.clone()));
        }
        let change = |metric: Name| {
            let change = Change::new(&metric, [old.as_ref().ok(), new.as_ref().ok()]);
            // The same assets give the same runs, however long those would have gone on.
            if is_untouched { Change { judgement: Judgement::Same, ..change } } else { change }
        };
        let comparison = Comparison {
            scenario: name.clone(),
            metrics: names.into_iter().map(change).collect(),
            expectations: match (before.get(name), after.get(name), &old, &new) {
                (Some(earlier), Some(later), Ok(old), Ok(new)) => shifts([earlier, later], [old, new]),
                _ => Vec::new(),
            },
            batches: [old, new],
        };
        report(&comparison);
        Ok(comparison)
    };
    names.into_iter().map(one).collect()
}
