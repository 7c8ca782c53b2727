//! Keeps what has been worked out for as long as no edit reaches it.

use std::sync::{Mutex, PoisonError};

use gasworks_core::authoring::*;

use super::{Batch, Findings, Progress, Reach, Seeds, Stopped, Study};

/// Of all that is kept, in runs or rows. The answer that was last used longest ago goes first.
const MOST_WEIGHT: usize = 1_000_000;
/// About what an answer's reach weighs.
const LEAST_WEIGHT: usize = 100;
/// Of one question: enough for the saved project, the present one and an undo or two.
const MOST_VERSIONS: usize = 4;

#[derive(Default)]
pub struct Answers {
    batches: Cache<(Name, Seeds), Batch>,
    pub(super) findings: Cache<Study, Findings>,
}

impl Answers {
    /// [`Batch::run`], unless that is known.
    pub fn batch(&self, bundle: &Bundle, scenario: &Name, seeds: Seeds, progress: &Progress) -> Result<Batch, Stopped> {
        let first = seeds.first.or(bundle.get::<Scenario>(scenario).map(|scenario| scenario.seed));
        let question = (scenario.clone(), Seeds { first, ..seeds });
        if let Some(batch) = self.batches.find(&question, bundle) {
            progress.skip(seeds.runs.into());
            return Ok(batch);
        }
        let batch = Batch::run(bundle, scenario, seeds, progress)?;
        self.batches.keep(question, Reach::new(bundle, scenario, []), &batch, batch.trials.len());
        Ok(batch)
    }
}

/// The latest used is last.
pub(super) struct Cache<Q, A>(Mutex<Vec<Kept<Q, A>>>);

struct Kept<Q, A> {
    question: Q,
    reach: Reach,
    answer: A,
    weight: usize,
}

impl<Q, A> Default for Cache<Q, A> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Q: PartialEq, A: Clone> Cache<Q, A> {
    pub fn find(&self, question: &Q, bundle: &Bundle) -> Option<A> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = all.iter().position(|kept| kept.question == *question && kept.reach.is_same_in(bundle))?;
        all[place..].rotate_left(1);
        all.last().map(|kept| kept.answer.clone())
    }

    pub fn keep(&self, question: Q, reach: Reach, answer: &A, weight: usize) {
        if weight > MOST_WEIGHT {
            return;
        }
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let versions: Vec<usize> = (0..all.len()).filter(|place| all[*place].question == question).collect();
        if versions.len() >= MOST_VERSIONS {
            all.remove(versions[0]);
        }
        all.push(Kept { question, reach, answer: answer.clone(), weight: weight.max(LEAST_WEIGHT) });
        let mut total: usize = all.iter().map(|kept| kept.weight).sum();
        while total > MOST_WEIGHT {
            total -= all.remove(0).weight;
        }
    }
}
