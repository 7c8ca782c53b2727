//! Two versions of a project, run on the same seeds.

use gasworks_core::authoring::*;

use super::{Batch, Progress, Seeds, Stopped, Summary, reached};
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
    pub fn is_same(&self) -> bool {
        self.remarks().is_empty() && self.metrics.iter().all(|change| change.judgement() == Judgement::Same)
    }

    /// Those with something to tell. Those whose metrics moved come first, and mere noise last.
    pub fn worth_telling(all: &[Self]) -> Vec<&Self> {
        let mut changed: Vec<_> = all.iter().filter(|comparison| !comparison.is_same()).collect();
        changed.sort_by_cached_key(|comparison| {
            (comparison.is_only_noise(), comparison.changed_metrics().next().is_none())
        });
        changed
    }

    pub fn is_only_noise(&self) -> bool {
        self.remarks().is_empty() && self.metrics.iter().all(|change| change.judgement() != Judgement::Moved)
    }

    pub fn changed_metrics(&self) -> impl Iterator<Item = &Change> {
        self.metrics.iter().filter(|change| change.judgement() != Judgement::Same)
    }

    /// All that changed besides the metrics, as sentences.
    pub fn remarks(&self) -> Vec<String> {
        let share = |(some, all): (usize, usize)| match some {
            _ if some == all => "every run".to_owned(),
            0 => "no run".to_owned(),
            _ => format!("{some} of {all} runs"),
        };
        let first = match &self.batches {
            [Ok(before), Ok(after)] => {
                let [before, after] =
                    [before, after].map(|batch| share((batch.finished().count(), batch.trials.len())));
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
        let actual = only.and_then(|index| batches[1].trials[0].expectations[index].actual);
        (!is_same).then(|| Shift { expectation: expectation.clone(), passes, actual })
    };
    after.iter().chain(before.iter().filter(|old| !after.contains(old))).filter_map(shift).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub metric: Name,
    pub before: Option<Summary>,
    pub after: Option<Summary>,
    /// After less before, seed by seed, where both runs finished.
    pub difference: Option<Summary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Same,
    /// The 95% interval of the difference takes in 0.
    Noise,
    Moved,
}

impl Change {
    pub fn judgement(&self) -> Judgement {
        match self.difference {
            _ if self.before == self.after
                && self.difference.is_none_or(|difference| difference.min == 0.0 && difference.max == 0.0) =>
            {
                Judgement::Same
            }
            Some(difference) if difference.is_noise() => Judgement::Noise,
            _ => Judgement::Moved,
        }
    }
}

/// A metric's row, in words.
pub struct Figures {
    pub before: String,
    pub after: String,
    pub change: String,
    /// The change as a share of the value before, or that it is only noise.
    pub note: String,
}

impl Figures {
    pub fn of(comparison: &Comparison, change: &Change) -> Self {
        let [before, after] = [(change.before, 0), (change.after, 1)].map(|(summary, side)| match summary {
            Some(summary) => summary.to_string(),
            None if comparison.batches[side].as_ref().is_ok_and(|batch| batch.metric(&change.metric).is_some()) => {
                "did not finish".to_owned()
            }
            None => "none".to_owned(),
        });
        let share = change.difference.zip(change.before).map(|(difference, old)| difference.mean / old.mean.abs());
        let note = match share {
            _ if change.judgement() == Judgement::Noise => "only noise".to_owned(),
            Some(share) if (0.0005..100.0).contains(&share.abs()) => format!("{:+.1}%", share * 100.0),
            _ => String::new(),
        };
        let signed = change.difference.map(|by| format!("{}{by}", if by.mean > 0.0 { "+" } else { "" }));
        Self { before, after, change: signed.unwrap_or_default(), note }
    }
}

/// Seed by seed. A batch with no randomness has its one run for every seed.
pub fn paired(before: &Batch, after: &Batch, metric: &Name) -> Option<Summary> {
    let (old, new, runs) = (before.metric(metric)?, after.metric(metric)?, before.trials.len().max(after.trials.len()));
    let pairs = before
        .trials
        .iter()
        .cycle()
        .zip(after.trials.iter().cycle())
        .take(runs)
        .filter(|(one, other)| one.is_finished && other.is_finished);
    Summary::of(&pairs.map(|(one, other)| other.metrics[new] - one.metrics[old]).collect::<Vec<_>>())
}

/// Every scenario of either, told to `report` as it is done. Both sides use the seeds of the one after.
pub fn compare(
    before: &Bundle,
    after: &Bundle,
    seeds: Seeds,
    progress: &Progress,
    report: impl Fn(&Comparison),
) -> Result<Vec<Comparison>, Stopped> {
    let gone = before.names(Kind::Scenario).filter(|name| after.get::<Scenario>(name).is_none());
    let names: Vec<&Name> = after.names(Kind::Scenario).chain(gone).collect();
    progress.expect(2 * names.len() as u64 * u64::from(seeds.runs));
    let redirects = |bundle: &'_ Bundle| {
        bundle.all::<Tags>().flat_map(|(_, file)| file.redirects.iter().cloned()).collect::<Vec<_>>()
    };
    let has_same_rules = before.rules == after.rules
        && redirects(before) == redirects(after)
        && before.names(Kind::AttributeSet).eq(after.names(Kind::AttributeSet));
    let one = |name: &Name| {
        let seeds = Seeds { first: seeds.first.or(after.get::<Scenario>(name).map(|scenario| scenario.seed)), ..seeds };
        let new = Batch::run(after, name, seeds, progress);
        let is_same = |id: &AssetId| before.assets.get(id) == after.assets.get(id);
        let old = if has_same_rules
            && new.is_ok()
            && reached(after, [AssetId::new(Kind::Scenario, name.clone())]).iter().all(is_same)
        {
            progress.advance(seeds.runs.into());
            new.clone()
        } else {
            Batch::run(before, name, seeds, progress)
        };
        progress.check()?;
        let mut names: Vec<Name> = Vec::new();
        for metric in [&new, &old].into_iter().flatten().flat_map(|batch| &batch.metrics) {
            names.extend((!names.iter().any(|held| held.matches(metric))).then(|| metric.clone()));
        }
        let summary = |batch: &Result<Batch, _>, metric: &Name| {
            batch.as_ref().ok().and_then(|batch| batch.summary(batch.metric(metric)?))
        };
        let change = |metric: Name| Change {
            before: summary(&old, &metric),
            after: summary(&new, &metric),
            difference: old.as_ref().ok().zip(new.as_ref().ok()).and_then(|(old, new)| paired(old, new, &metric)),
            metric,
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
