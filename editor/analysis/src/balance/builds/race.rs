//! Decides which builds get more runs, round by round (B2).
//!
//! Each round looks at every build afresh, so one that was left behind comes back if the leaders change.

use indexmap::IndexMap;

use super::field::Field;

/// A search may take this share of the runs that trying every build in full would, or else those of so many builds.
const ALLOWED_SHARE: u64 = 5;
const ALLOWED_BUILDS: u64 = 200;
const FIRST_SEEDS: std::ops::RangeInclusive<u64> = 3..=16;
const MOST_FINALISTS: usize = 10;
/// So many places are read closely, and so get more runs than they would need to be ruled out.
const CLOSELY_READ: usize = 20;
/// So many pairs are looked into, and told of.
pub(super) const MOST_PAIRS: usize = 12;

/// A build, and how many seeds it is to be known on.
pub(super) type Grant = (usize, u32);

pub(super) struct Race {
    runs: u32,
    /// So many of the best get every run.
    pub finalists: usize,
    /// The seeds that the leaders are known on.
    pub level: u32,
    /// The most seeds for a build that only answers a side question.
    side_seeds: u32,
    /// The most runs that it plans on.
    pub allowance: u64,
    /// Of those, what is not yet spent or set aside for the finalists.
    left: u64,
}

impl Race {
    /// Its `level` is what every build gets at first.
    pub fn new(builds: usize, runs: u32) -> Self {
        let (count, full) = (builds as u64, u64::from(runs));
        let allowance = (count * full / ALLOWED_SHARE).max(ALLOWED_BUILDS * full);
        let first = (allowance / (3 * count)).clamp(*FIRST_SEEDS.start(), *FIRST_SEEDS.end()).min(full);
        let (allowance, finalists) = (allowance.max(2 * count * first), builds.div_ceil(5).min(MOST_FINALISTS));
        Self {
            runs,
            finalists,
            level: first as u32,
            side_seeds: (runs / 8).max(32.min(runs / 2)),
            allowance: allowance.min(count * full),
            left: allowance - count * first - finalists as u64 * (full - first),
        }
    }

    fn raised(&self, seeds: u32) -> u32 {
        if 3 * seeds >= self.runs { self.runs } else { 2 * seeds }
    }

    /// Empty when the race is over.
    pub fn next_round(&mut self, field: &Field) -> Vec<Grant> {
        loop {
            let is_last = self.level == self.runs;
            let grants = self.plan(field);
            if is_last || !grants.is_empty() {
                return grants;
            }
        }
    }

    fn plan(&mut self, field: &Field) -> Vec<Grant> {
        let order = field.order();
        let leaders = field.leaders(&order, self.finalists, self.level);
        let levels = std::iter::successors(Some(self.level), |&it| (it < self.runs).then(|| self.raised(it))).count();
        self.level = self.raised(self.level);
        let Some(&last_leader) = leaders.last() else { return Vec::new() };
        let mut round = Round { field, grants: IndexMap::new(), spent: 0 };
        round.grant(leaders.iter().map(|build| (*build, self.level)), u64::MAX);
        let (promised, share) = (round.spent, self.left / levels.max(2) as u64);

        // A rare stroke of luck shows only in many runs, so each effect's best build goes on even if it trails.
        let (side_seeds, steps) = (self.side_seeds.min(self.level), field.best_by_price(&order));
        let champions = field.champions(&order).into_iter().flatten().flatten();
        let pairs = field.promising_pairs().0.into_iter().take(MOST_PAIRS).flat_map(|pair| pair.builds);
        let read = &order[..order.len().min(CLOSELY_READ)];
        let answering = champions.chain(read.iter().chain(&steps).copied()).chain(pairs);
        round.grant(answering.map(|build| (build, side_seeds)), promised + share / 3);

        round.grant(self.hopefuls(field, &order, self.level, |_| last_leader), promised + share);
        let misplaced = read.iter().enumerate().flat_map(|(place, above)| {
            read[place + 1..].iter().filter_map(|below| field.placed_by_luck([*above, *below]))
        });
        round.grant(misplaced.map(|build| (build, self.raised(field.entrants[build].seeds))), promised + share);
        round.grant(self.hopefuls(field, &order, side_seeds, |_| read[read.len() - 1]), promised + share);
        let price = |build: usize| field.catalogue.builds[build].price;
        if steps.len() > 1 {
            let best_for = |build| steps[steps.partition_point(|step| price(*step) <= price(build)) - 1];
            round.grant(self.hopefuls(field, &order, side_seeds, best_for), promised + share);
        }
        self.left -= round.spent - promised;
        round.grants.into_iter().collect()
    }

    /// The builds with fewer than `most` seeds that could still beat their rival, the likeliest first.
    fn hopefuls(&self, field: &Field, order: &[usize], most: u32, rival: impl Fn(usize) -> usize) -> Vec<Grant> {
        let mut hopefuls = Vec::new();
        for (place, &build) in order.iter().enumerate() {
            if field.entrants[build].seeds < most
                && let Some(lead) = field.lead_over(build, rival(build))
            {
                // Builds that differ only in what does not matter must not crowd out those that do differ.
                let is_twin = place > 0 && field.series(order[place - 1]) == field.series(build);
                hopefuls.push((is_twin, lead, build));
            }
        }
        hopefuls.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)));
        hopefuls.into_iter().map(|(.., build)| (build, self.raised(field.entrants[build].seeds).min(most))).collect()
    }
}

struct Round<'f> {
    field: &'f Field,
    grants: IndexMap<usize, u32>,
    spent: u64,
}

impl Round<'_> {
    /// In their order, until the round would have spent more than `limit`.
    fn grant(&mut self, wanted: impl IntoIterator<Item = Grant>, limit: u64) {
        for (build, seeds) in wanted {
            let held = self.grants.get(&build).copied().unwrap_or(self.field.entrants[build].seeds);
            let cost = u64::from(seeds.saturating_sub(held));
            if self.spent + cost > limit {
                return;
            } else if cost > 0 {
                self.spent += cost;
                self.grants.insert(build, seeds);
            }
        }
    }
}
