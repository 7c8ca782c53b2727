//! What the runs so far say of each build.

use gasworks_core::authoring::*;

use super::catalogue::Catalogue;
use crate::balance::{BatchFault, Series, Summary, difference, known_mean, shared_seeds};
use crate::report::tidy;

/// Times the 95% interval, for a gap that chance is unlikely to leave among a thousand builds or pairs.
const BEYOND_CHANCE: f64 = 1.6;

/// One build's runs.
#[derive(Clone, Default)]
pub(super) struct Entrant {
    pub series: Series,
    /// How many seeds it is known on. With no randomness that is all of them.
    pub seeds: u32,
    /// Its mean, with the sign that makes more better. `None` until it has run, and once it is out.
    pub score: Option<f64>,
    /// A fault failed one of its runs (K6).
    pub has_failed: bool,
}

pub(super) struct Field {
    pub catalogue: Catalogue,
    /// One for each build.
    pub entrants: Vec<Entrant>,
    /// 1 if the highest is best, and -1 if the lowest is.
    pub sign: f64,
    pub faults: Vec<BatchFault>,
}

/// Two effects, by the builds that have nothing, each of them alone, and both.
pub(super) struct PairTrial {
    pub builds: [usize; 4],
    /// What both add, less what each adds alone, seed by seed.
    pub extra: Summary,
}

impl PairTrial {
    pub fn is_sure(&self) -> bool {
        self.extra.mean.abs() > BEYOND_CHANCE * self.extra.ci95
    }
}

impl Field {
    pub fn new(catalogue: Catalogue, best: Best) -> Self {
        let (entrants, sign) =
            (vec![Entrant::default(); catalogue.builds.len()], if best == Best::Highest { 1.0 } else { -1.0 });
        Self { catalogue, entrants, sign, faults: Vec::new() }
    }

    /// Takes in a build's next runs, after which it is known on so many seeds.
    pub fn add(&mut self, build: usize, series: Series, faults: &[BatchFault], seeds: u32) {
        let entrant = &mut self.entrants[build];
        entrant.series.extend(series);
        (entrant.seeds, entrant.has_failed) = (seeds, BatchFault::any_fails(faults));
        let mean = if entrant.has_failed { None } else { known_mean(&entrant.series.reading()) };
        entrant.score = mean.map(|mean| tidy(self.sign * mean.value));
        for fault in faults {
            fault.add_to(&mut self.faults);
        }
    }

    pub fn score(&self, build: usize) -> f64 {
        self.entrants[build].score.unwrap_or(f64::NEG_INFINITY)
    }

    pub fn series(&self, build: usize) -> &Series {
        &self.entrants[build].series
    }

    /// Those that are in the race, by their means.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.entrants.len()).filter(|it| self.entrants[*it].score.is_some()).collect();
        order.sort_by(|one, other| self.score(*other).total_cmp(&self.score(*one)));
        order
    }

    /// The best `count` of those that are known on the most seeds, counted up to `seeds`.
    pub fn leaders(&self, order: &[usize], count: usize, seeds: u32) -> Vec<usize> {
        let mut leaders = order.to_vec();
        leaders.sort_by_key(|build| std::cmp::Reverse(self.entrants[*build].seeds.min(seeds)));
        leaders.truncate(count);
        leaders
    }

    /// By how much it is ahead of a rival on the seeds that both have, unless it is behind by more than chance.
    pub fn lead_over(&self, build: usize, rival: usize) -> Option<f64> {
        let Summary { mean, ci95, .. } = Summary::of(&self.series(build).differences(self.series(rival)))?;
        // Its mean may be ahead only by the luck of its seeds, and would then stand too high in the table.
        let could_be_ahead = self.sign * mean + BEYOND_CHANCE * ci95 >= 0.0 || self.score(build) >= self.score(rival);
        could_be_ahead.then_some(self.sign * mean)
    }

    /// Of two in the order of their means, the one with fewer runs, if their shared seeds do not bear that order out.
    pub fn placed_by_luck(&self, pair @ [above, below]: [usize; 2]) -> Option<usize> {
        let lead = self.sign * self.series(above).differences(self.series(below)).iter().sum::<f64>();
        let [fewer, more] = if self.entrants[above].seeds < self.entrants[below].seeds { pair } else { [below, above] };
        (lead <= 0.0 && self.entrants[fewer].seeds < self.entrants[more].seeds).then_some(fewer)
    }

    /// For each offer, the first build in `order` that has it, and the first that lacks it.
    pub fn champions(&self, order: &[usize]) -> Vec<[Option<usize>; 2]> {
        let mut champions = vec![[None; 2]; self.catalogue.offers.len()];
        for &build in order {
            for &effect in &self.catalogue.builds[build].effects {
                champions[effect as usize][0].get_or_insert(build);
            }
        }
        for (champion, effect) in champions.iter_mut().zip(0..) {
            champion[1] = order.iter().copied().find(|it| !self.catalogue.builds[*it].effects.contains(&effect));
        }
        champions
    }

    /// The builds that come before all cheaper ones in `order`, the cheapest first.
    pub fn best_by_price(&self, order: &[usize]) -> Vec<usize> {
        let (mut steps, mut cheapest) = (Vec::new(), f64::INFINITY);
        for &build in order {
            let price = self.catalogue.builds[build].price;
            if price < cheapest {
                cheapest = price;
                steps.push(build);
            }
        }
        steps.reverse();
        steps
    }

    /// The pairs that seem to be worth more together than apart, most first, and how many cannot be judged.
    pub fn promising_pairs(&self) -> (Vec<PairTrial>, usize) {
        let builds = &self.catalogue.builds;
        let (mut bare, mut alone) = (None, vec![None; self.catalogue.offers.len()]);
        for (place, build) in builds.iter().enumerate() {
            match *build.effects {
                [] => bare = Some(place),
                [effect] => alone[effect as usize] = Some(place),
                _ => {}
            }
        }
        let (mut pairs, mut unknown) = (Vec::new(), 0);
        for (both, build) in builds.iter().enumerate() {
            let [one, other] = *build.effects else { continue };
            let tried = || self.pair_trial([bare?, alone[one as usize]?, alone[other as usize]?, both]);
            match tried() {
                Some(pair) if self.sign * pair.extra.mean > pair.extra.ci95 => pairs.push(pair),
                Some(_) => {}
                None => unknown += 1,
            }
        }
        pairs.sort_by(|one, other| other.extra.mean.abs().total_cmp(&one.extra.mean.abs()));
        (pairs, unknown)
    }

    fn pair_trial(&self, builds: [usize; 4]) -> Option<PairTrial> {
        let all @ [bare, one, other, both] = builds.map(|build| self.series(build));
        let runs = shared_seeds(all);
        let is_unsound = |it: &Series| it.is_one_roll() || it.is_censored_within(runs);
        if builds.iter().any(|it| self.entrants[*it].score.is_none()) || all.into_iter().any(is_unsound) {
            return None;
        }
        let extra = |seed: usize| difference(both.at(seed) + bare.at(seed), one.at(seed) + other.at(seed));
        Some(PairTrial { builds, extra: Summary::of(&(0..runs).map(extra).collect::<Vec<_>>())? })
    }
}
