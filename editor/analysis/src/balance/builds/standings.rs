//! What a search has found: the builds in order, and what they say of each effect, price and pair.

use gasworks_core::authoring::*;

use super::field::Field;
use super::race::{MOST_PAIRS, Race};
use crate::balance::*;
use crate::report::{counted, listed};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standings {
    pub role: Name,
    pub metric: Name,
    pub best: Best,
    pub slots: Vec<Name>,
    pub first_seed: u64,
    /// How many builds there are, and how many runs they have had in all.
    pub count: usize,
    pub runs: usize,
    pub is_final: bool,
    /// As many as were asked for, the best first. Those that have failed or have no value come last.
    pub builds: Vec<RankedBuild>,
    /// How many others are tied with the best. `None` if which is best hangs on runs that did not finish (K7).
    pub tied: Option<usize>,
    /// How many are the top builds: the finalists, and any as well known that is level with one. 0 if that is not known.
    pub top: usize,
    /// Those in the most top builds first.
    pub choices: Vec<Choice>,
    /// Each is better than all that cost less. It is empty if nothing has a price.
    pub by_price: Vec<RankedBuild>,
    pub pairs: Vec<Synergy>,
    /// Pairs of which nothing is known, since a run with neither, one or both failed or did not finish.
    pub unknown_pairs: usize,
    /// Builds that are out, for a fault or for having no value.
    pub unranked: usize,
    /// Runs that reached the limit of work.
    pub cut_short: usize,
    pub faults: Vec<BatchFault>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RankedBuild {
    /// From 1.
    pub rank: usize,
    pub slots: Vec<Vec<EffectName>>,
    pub price: f64,
    pub runs: usize,
    pub reading: Reading,
    pub has_failed: bool,
    /// Its metric less the best build's, seed by seed.
    pub gap: Option<Summary>,
    /// The interval of that gap takes in 0, as the best build's own does (B2).
    pub is_tied: bool,
    /// That of its median run.
    pub typical_seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub effect: EffectName,
    pub price: f64,
    /// How many of the top builds have it.
    pub in_top: usize,
    /// The best build that has it.
    pub champion: Option<RankedBuild>,
    /// That build's metric less that of the best without it, seed by seed.
    pub edge: Option<Summary>,
}

/// Two effects that are worth more together than apart. Each figure is a change from having neither.
#[derive(Clone, Debug, PartialEq)]
pub struct Synergy {
    pub effects: [EffectName; 2],
    pub alone: [f64; 2],
    pub together: f64,
    /// Together, less each alone.
    pub extra: Summary,
    pub build: RankedBuild,
}

impl RankedBuild {
    pub fn effects(&self) -> Vec<EffectName> {
        self.slots.concat()
    }

    pub fn words(&self) -> String {
        build_words(&self.effects())
    }

    /// A word for the last column of a table, or none.
    pub fn standing(&self) -> &'static str {
        match (self.has_failed, self.is_tied) {
            (true, _) => "fault",
            (false, true) if self.rank > 1 => "tied",
            (false, _) => "",
        }
    }

    /// Why its mean cannot be taken as it stands.
    pub fn caution(&self) -> Option<String> {
        match self.reading {
            _ if self.has_failed => Some("fault".into()),
            Ok(summary) if summary.bound == Bound::Exact => None,
            Ok(_) => Some("at least".into()),
            Err(none) => Some(none.to_string()),
        }
    }
}

impl Standings {
    /// `self` has what was asked, and gains what the field says. `shown` is the most builds to list.
    pub(super) fn of(&self, field: &Field, race: &Race, shown: usize) -> Self {
        let by_mean = field.order();
        let finalists = field.leaders(&by_mean, race.finalists, race.level);
        let order: Vec<usize> =
            finalists.iter().chain(by_mean.iter().filter(|it| !finalists.contains(it))).copied().collect();
        let has_run = |build: &usize| field.entrants[*build].seeds > 0;
        let out: Vec<usize> =
            (0..field.entrants.len()).filter(has_run).filter(|it| field.entrants[*it].score.is_none()).collect();
        let mut ranks = vec![0; field.entrants.len()];
        for (build, rank) in order.iter().chain(&out).zip(1..) {
            ranks[*build] = rank;
        }
        let table = Table { field, first_seed: self.first_seed, order: &order, ranks };

        let tied = order.iter().filter(|build| table.is_tied(**build)).count();
        // Which of two equals is a finalist is no verdict.
        let is_level = |build: usize| finalists.last().is_some_and(|last| !table.can_tell_apart(build, *last));
        let is_top = |build: &&usize| {
            field.entrants[**build].seeds >= race.level && (table.is_tied(**build) || is_level(**build))
        };
        let top: Vec<usize> = finalists.iter().chain(order[finalists.len()..].iter().filter(is_top)).copied().collect();
        let top = if table.surely_lead(&top) { top } else { Vec::new() };
        let (pairs, unknown_pairs) = table.synergies();
        Self {
            count: field.entrants.len(),
            runs: field.entrants.iter().map(|entrant| entrant.series.values.len()).sum(),
            builds: order.iter().chain(&out).take(shown).map(|build| table.row(*build)).collect(),
            tied: (!order.is_empty() && table.surely_lead(&order[..1])).then(|| tied - 1),
            top: top.len(),
            choices: table.choices(&top),
            by_price: table.by_price(),
            pairs,
            unknown_pairs,
            unranked: out.len(),
            cut_short: out.iter().map(|build| field.series(*build).cut_short).sum(),
            faults: field.faults.clone(),
            ..self.clone()
        }
    }

    pub fn setting(&self, build: &RankedBuild) -> Setting {
        Setting::Build(self.role.clone(), build.effects())
    }

    pub fn has_prices(&self) -> bool {
        self.choices.iter().any(|choice| choice.price != 0.0)
    }

    /// The effects that every top build has, and those that none has.
    pub fn always_and_never(&self) -> [Vec<&EffectName>; 2] {
        [self.top, 0].map(|count| {
            let found = self.choices.iter().filter(|choice| self.top > 0 && choice.in_top == count);
            found.map(|choice| &choice.effect).collect()
        })
    }

    /// The answer, in a sentence or two.
    pub fn headline(&self) -> String {
        let best = if self.is_final { "Best" } else { "Best so far" };
        match (self.builds.first(), self.tied) {
            (Some(build), Some(tied)) => {
                let tied =
                    if tied == 0 { String::new() } else { format!(" It is tied with {}.", counted(tied, "other")) };
                let mean = match (build.reading, known_mean(&build.reading)) {
                    (Err(_), Some(least)) => least.to_string(),
                    (reading, _) => reading_words(&reading),
                };
                format!("{best}: {}, with {} {mean}.{tied}", build.words(), self.metric)
            }
            (Some(first), None) if known_mean(&first.reading).is_some() && !first.has_failed => {
                "The best build is not known, since runs did not finish. Give the scenario a longer duration.".into()
            }
            _ => "No build can be ranked.".into(),
        }
    }

    /// What else a designer should know, as sentences.
    pub fn remarks(&self) -> Vec<String> {
        let (mut remarks, [always, never]) = (Vec::new(), self.always_and_never());
        let top = if self.top == 1 { "the top build".to_owned() } else { format!("the top {} builds", self.top) };
        let words = if self.top == 1 { ["In", "Not in"] } else { ["In all of", "In none of"] };
        for (words, effects) in words.into_iter().zip([always, never]) {
            if !effects.is_empty() {
                remarks.push(format!("{words} {top}: {}.", listed(effects, "and")));
            }
        }
        if self.unranked > 0 {
            remarks.push(format!("{} had a fault or no value, and cannot win.", counted(self.unranked, "build")));
        }
        remarks
    }

    /// Why there are no pairs, or not all.
    pub fn pairs_remark(&self) -> Option<String> {
        if self.unknown_pairs > 0 {
            let pairs = counted(self.unknown_pairs, "pair");
            return Some(format!(
                "{pairs} cannot be judged, since the runs with so few effects are too few, failed or did not finish."
            ));
        }
        self.pairs.is_empty().then(|| "No two effects are clearly worth more together than apart.".into())
    }
}

struct Table<'a> {
    field: &'a Field,
    first_seed: u64,
    /// Of those that are in the race.
    order: &'a [usize],
    ranks: Vec<usize>,
}

impl Table<'_> {
    fn is_censored(&self, build: usize) -> bool {
        !self.field.series(build).censored.is_empty()
    }

    /// Whether these stay ahead of the rest whatever the true times of unfinished runs are (K7).
    fn surely_lead(&self, leaders: &[usize]) -> bool {
        let censored = leaders.iter().filter(|build| self.is_censored(**build)).count();
        if self.field.sign < 0.0 {
            censored == 0 || self.order.len() == 1
        } else {
            censored == self.order.iter().filter(|build| self.is_censored(**build)).count()
        }
    }

    fn gap(&self, build: usize) -> Option<Summary> {
        self.field.entrants[build].score?;
        self.field.series(build).minus(self.field.series(self.order[0]))
    }

    fn is_tied(&self, build: usize) -> bool {
        self.field.entrants[build].score.is_some() && !self.can_tell_apart(build, self.order[0])
    }

    fn can_tell_apart(&self, one: usize, other: usize) -> bool {
        self.field.series(one).judged_against(self.field.series(other)) == Judgement::Moved
    }

    fn row(&self, build: usize) -> RankedBuild {
        let (entrant, catalogue) = (&self.field.entrants[build], &self.field.catalogue);
        let reading = entrant.series.reading();
        let typical = reading.ok().and_then(|summary| entrant.series.nearest(summary.p50)).unwrap_or(0);
        RankedBuild {
            rank: self.ranks[build],
            slots: catalogue.by_slot(build),
            price: catalogue.builds[build].price,
            runs: entrant.series.values.len(),
            reading,
            has_failed: entrant.has_failed,
            gap: self.gap(build),
            is_tied: self.is_tied(build),
            typical_seed: self.first_seed.wrapping_add(typical as u64),
        }
    }

    fn choices(&self, top: &[usize]) -> Vec<Choice> {
        let (catalogue, mut choices) = (&self.field.catalogue, Vec::new());
        for ((offer, [with, without]), effect) in catalogue.offers.iter().zip(self.field.champions(self.order)).zip(0..)
        {
            choices.push(Choice {
                effect: offer.effect.clone(),
                price: offer.price,
                in_top: top.iter().filter(|build| catalogue.builds[**build].effects.contains(&effect)).count(),
                champion: with.map(|build| self.row(build)),
                edge: with
                    .zip(without)
                    .and_then(|(with, without)| self.field.series(with).minus(self.field.series(without))),
            });
        }
        choices.sort_by_key(|it| (std::cmp::Reverse(it.in_top), it.champion.as_ref().map_or(usize::MAX, |it| it.rank)));
        choices
    }

    fn by_price(&self) -> Vec<RankedBuild> {
        let catalogue = &self.field.catalogue;
        if catalogue.offers.iter().all(|offer| offer.price == 0.0) {
            return Vec::new();
        }
        // An unfinished time may be any higher: so it may be the worst, or where more is better, beat all that cost more.
        let censored = self.order.iter().filter(|build| self.field.sign > 0.0 && self.is_censored(**build));
        let limit = censored.map(|build| catalogue.builds[*build].price).fold(f64::INFINITY, f64::min);
        let steps = self.field.best_by_price(self.order).into_iter();
        let sure = steps.filter(|build| !self.is_censored(*build) && catalogue.builds[*build].price < limit);
        sure.map(|build| self.row(build)).collect()
    }

    fn synergies(&self) -> (Vec<Synergy>, usize) {
        let (catalogue, (pairs, unknown)) = (&self.field.catalogue, self.field.promising_pairs());
        let mut synergies = Vec::new();
        for pair in pairs.iter().filter(|pair| pair.is_sure()).take(MOST_PAIRS) {
            let [bare, one, other, both] = pair.builds;
            let gain = |build: usize| {
                let gains = (0..pair.extra.count)
                    .map(|seed| self.field.series(build).at(seed) - self.field.series(bare).at(seed));
                gains.sum::<f64>() / pair.extra.count as f64
            };
            let effect = |build: usize| catalogue.offers[catalogue.builds[build].effects[0] as usize].effect.clone();
            synergies.push(Synergy {
                effects: [one, other].map(effect),
                alone: [one, other].map(gain),
                together: gain(both),
                extra: pair.extra,
                build: self.row(both),
            });
        }
        (synergies, unknown)
    }
}
