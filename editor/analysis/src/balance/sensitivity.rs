//! The numbers that move a metric most.

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::{Batch, BatchFault, Change, Gauge, Judgement, Knob, NoValue, Stopped, Summary, knobs};
use crate::report::tidy;

/// How far each number is moved either way, as a share of itself.
pub const NUDGE: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Influence {
    pub knob: Knob,
    pub value: f64,
    /// The change in the metric when the number is lowered and raised, seed by seed, if that is known.
    pub changes: [Option<Summary>; 2],
    pub judgement: Judgement,
}

impl Influence {
    pub fn size(&self) -> f64 {
        self.changes.iter().flatten().map(|change| change.mean.abs()).sum()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// Most first, without those that change nothing.
    pub influences: Vec<Influence>,
    /// How many more numbers have no figure, since runs did not finish or gave the metric no value.
    pub unknown: usize,
    pub faults: Vec<BatchFault>,
}

impl Ranking {
    pub fn add(&mut self, influence: Influence) {
        if influence.size() == 0.0 {
            self.unknown += usize::from(influence.judgement != Judgement::Same);
            return;
        }
        let rank = |influence: &Influence| (influence.judgement == Judgement::Moved, influence.size());
        let place = self.influences.partition_point(|held| rank(held) >= rank(&influence));
        self.influences.insert(place, influence);
    }
}

impl Gauge<'_> {
    /// The numbers worth nudging: those that are written, are not 0, and are not the scenario's own bookkeeping.
    fn candidates(&self) -> Vec<(Knob, f64)> {
        let mut candidates = Vec::new();
        for (id, asset) in &self.bundle.assets {
            let all = knobs(&self.bundle, id);
            let has_literals =
                |knob: &Knob| all.iter().any(|(other, _)| other.path == knob.path && other.part == Some(1));
            let is_tuned = |(knob, value): &&(Knob, f64)| {
                let has =
                    |fields: &[&'static str]| fields.iter().any(|field| knob.path.0.contains(&Segment::Field(field)));
                let is_count = has(&["stacks", "charges", "level", "rate"]) && *value == 1.0;
                let is_factor =
                    knob.part == Some(0) && (has_literals(knob) || has(&["steps", "when", "condition", "min", "max"]));
                let is_inherited = match asset {
                    Asset::Effect(own) => EffectField::ALL
                        .iter()
                        .any(|field| knob.path.0[0] == Segment::Field(field.key()) && !own.writes(*field)),
                    Asset::Actor(own) => {
                        matches!(&knob.path.0[..], [_, Segment::Key(name)] if own.attributes.find(name).is_none())
                    }
                    _ => false,
                };
                let is_bookkeeping = has(&["expect", "metrics", "stop_when", "think", "radius", "position", "cues"])
                    || (id.kind == Kind::Scenario && has(&["duration"]));
                *value != 0.0 && !(is_count || is_factor || is_inherited || is_bookkeeping)
            };
            candidates.extend(all.iter().filter(is_tuned).cloned());
        }
        candidates
    }

    /// `report` is told of each number as it is tried.
    pub fn influences(&self, report: impl Fn(&Influence) + Sync) -> Result<Ranking, Stopped> {
        let candidates = self.candidates();
        self.progress.expect((1 + 2 * candidates.len() as u64) * u64::from(self.seeds.runs));
        let usual = Batch::run(&self.bundle, self.scenario, self.seeds, self.progress)?;
        if let Some(Err(none @ NoValue::NotFinite(_))) = usual.reading_of(self.metric) {
            return Err(Stopped::Refused(format!("`{}` has no value: {}", self.metric, none.cause())));
        }
        let try_one = |(knob, value): (Knob, f64)| {
            // A nudge can make an asset invalid, such as a window that ends before it starts.
            let nudged = [1.0 - NUDGE, 1.0 + NUDGE].map(|factor| self.batch(&knob, tidy(value * factor)).ok());
            self.progress.check()?;
            let changes =
                nudged.each_ref().map(|batch| Some(Change::new(self.metric, [Some(&usual), Some(batch.as_ref()?)])));
            let judgement = changes.iter().flatten().map(|change| change.judgement).max().unwrap_or(Judgement::Same);
            let influence = Influence { knob, value, changes: changes.map(|change| change?.difference), judgement };
            report(&influence);
            Ok((influence, BatchFault::merged(nudged.iter().flatten().flat_map(|batch| &batch.faults))))
        };
        let tried: Vec<_> = candidates.into_par_iter().map(try_one).collect::<Result<_, Stopped>>()?;
        let faults = BatchFault::merged(usual.faults.iter().chain(tried.iter().flat_map(|(_, faults)| faults)));
        let mut ranking = Ranking { faults, ..Ranking::default() };
        for (influence, _) in tried {
            ranking.add(influence);
        }
        Ok(ranking)
    }
}
