//! What an actor's accounts come to over many runs. A run in which something did not happen counts as 0.

use std::hash::Hash;

use gasworks_core::authoring::*;
use indexmap::{IndexMap, IndexSet};

use super::{Account, Cause, Share};
use crate::balance::Summary;
use crate::report::{mean_words, percent};

/// Of one actor, or of a crowd: then its counts and amounts are sums, and its times are each member's on average.
/// Each figure is that of a run, on average.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub actor: Name,
    pub owner: Option<Name>,
    pub is_crowd: bool,
    /// "defeated in 40% of runs". It is empty for an actor that always stands at the end.
    pub fate: String,
    /// A crowd's, if there is but one run.
    pub members: Vec<Profile>,
    pub damage: Amounts,
    pub healing: Amounts,
    pub uptimes: Vec<Uptime>,
    pub starved: Vec<Uptime>,
    pub casts: Vec<(Name, Summary)>,
    pub rules: Vec<(RotationRule, Summary)>,
    /// How often each thing defeated it, most first.
    pub defeats: Vec<(Cause, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Amounts {
    pub total: Summary,
    /// The overkill or the overhealing, which is not in the total.
    pub excess: f64,
    /// Most first.
    pub portions: Vec<Portion>,
}

/// What one ability did, or one effect that no ability set off.
#[derive(Clone, Debug, PartialEq)]
pub struct Portion {
    /// Its `actor` is the summon that did it, if one did.
    pub cause: Cause,
    pub amount: Summary,
    pub hits: f64,
    pub excess: f64,
    /// Of the total over all runs.
    pub share: f64,
    /// The 5th and 95th percentiles of its share in a run.
    pub spread: (f64, f64),
    /// An ability's effects, if it has several.
    pub parts: Vec<Portion>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Uptime {
    pub name: Name,
    pub seconds: f64,
    /// Of each run's length.
    pub share: Summary,
}

/// An account in each run that has it, and the run's length.
type Runs<'a> = [(Option<&'a Account>, f64)];

/// With no values, that of one 0.
pub(super) fn spread_of(values: impl Iterator<Item = f64>) -> Summary {
    Summary::of(&values.collect::<Vec<_>>()).unwrap_or(Summary::ZERO)
}

/// `fights` has each run's accounts and its length.
pub(super) fn profiles(fights: &[(&[Account], f64)]) -> Vec<Profile> {
    let mut by_actor: IndexMap<&Name, Vec<(Option<&Account>, f64)>> = IndexMap::new();
    for (run, (accounts, _)) in fights.iter().enumerate() {
        for account in *accounts {
            let absent = || fights.iter().map(|(_, seconds)| (None, *seconds)).collect();
            by_actor.entry(&account.actor).or_insert_with(absent)[run].0 = Some(account);
        }
    }
    by_actor.values().filter_map(|runs| Profile::of(runs)).collect()
}

/// For each key, its value in each run.
fn by_key<'a, K: Hash + Eq, I: Iterator<Item = (K, f64)>>(
    runs: &Runs<'a>,
    entries: impl Fn(&'a Account) -> I,
) -> IndexMap<K, Vec<f64>> {
    let mut values = IndexMap::new();
    for (run, (account, _)) in runs.iter().enumerate() {
        for (key, value) in account.iter().flat_map(|account| entries(account)) {
            values.entry(key).or_insert_with(|| vec![0.0; runs.len()])[run] += value;
        }
    }
    values
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl Profile {
    fn of(runs: &Runs) -> Option<Self> {
        let present = || runs.iter().filter_map(|(account, _)| *account);
        let first = present().next()?;
        let casts = by_key(runs, |it| it.casts.iter().map(|(ability, count)| (ability, *count as f64)));
        let rules = by_key(runs, |it| it.rules.iter().map(|(_, count)| *count as f64).enumerate());
        let defeats = by_key(runs, |it| it.defeats.iter().map(|(cause, count)| (cause, *count as f64)));
        let mut defeats: Vec<_> = defeats.into_iter().map(|(cause, counts)| (cause.clone(), mean(&counts))).collect();
        defeats.sort_by(|one, other| other.1.total_cmp(&one.1));
        let is_crowd = present().any(|account| account.size > 1);
        let per_run = |count: fn(&Account) -> usize| present().map(count).sum::<usize>() as f64 / runs.len() as f64;
        let fate = match per_run(|account| usize::from(!account.defeats.is_empty())) {
            _ if runs.len() == 1 => first.fate.clone(),
            _ if is_crowd => {
                format!("{} of {} stand", mean_words(per_run(|it| it.standing)), mean_words(per_run(|it| it.size)))
            }
            0.0 => String::new(),
            share => format!("defeated in {} of runs", percent(share)),
        };
        let counted = |counts: Vec<f64>| spread_of(counts.into_iter());
        Some(Self {
            actor: first.actor.clone(),
            owner: first.owner.clone(),
            is_crowd,
            fate,
            members: first.members.iter().filter_map(|member| Self::of(&[(Some(member), runs[0].1)])).collect(),
            damage: Amounts::of(runs, |account| &account.damage),
            healing: Amounts::of(runs, |account| &account.healing),
            uptimes: uptimes(runs, |account| &account.uptimes),
            starved: uptimes(runs, |account| &account.starved),
            casts: casts.into_iter().map(|(ability, counts)| (ability.clone(), counted(counts))).collect(),
            rules: first
                .rules
                .iter()
                .zip(rules)
                .map(|((rule, _), (_, counts))| (rule.clone(), counted(counts)))
                .collect(),
            defeats,
        })
    }
}

fn uptimes(runs: &Runs, times: fn(&Account) -> &[(Name, f64)]) -> Vec<Uptime> {
    let mut uptimes = Vec::new();
    for (name, seconds) in by_key(runs, |account| times(account).iter().map(|(name, seconds)| (name, *seconds))) {
        let shares = seconds.iter().zip(runs).map(|(on, (_, length))| if *length > 0.0 { on / length } else { 0.0 });
        uptimes.push(Uptime { name: name.clone(), seconds: mean(&seconds), share: spread_of(shares) });
    }
    uptimes.retain(|uptime| uptime.seconds > 0.0);
    uptimes.sort_by(|one, other| other.seconds.total_cmp(&one.seconds));
    uptimes
}

impl Amounts {
    fn of(runs: &Runs, shares: fn(&Account) -> &[Share]) -> Self {
        let by_run: Vec<&[Share]> = runs.iter().map(|(account, _)| account.map_or(&[][..], shares)).collect();
        let sums = |is_counted: &dyn Fn(&Cause) -> bool, figure: fn(&Share) -> f64| -> Vec<f64> {
            let sum =
                |run: &&[Share]| run.iter().filter(|share| is_counted(&share.cause)).map(figure).sum::<f64>() + 0.0;
            by_run.iter().map(sum).collect()
        };
        let totals = sums(&|_| true, |share| share.amount);
        let portion = |cause: &Cause, is_counted: &dyn Fn(&Cause) -> bool| {
            let amounts = sums(is_counted, |share| share.amount);
            let shares = amounts.iter().zip(&totals).filter(|(_, total)| **total > 0.0);
            let Summary { p5, p95, .. } = spread_of(shares.map(|(amount, total)| amount / total));
            Portion {
                cause: cause.clone(),
                hits: mean(&sums(is_counted, |share| share.hits as f64)),
                excess: mean(&sums(is_counted, |share| share.excess)),
                share: if mean(&totals) > 0.0 { mean(&amounts) / mean(&totals) } else { 0.0 },
                spread: (p5, p95),
                amount: spread_of(amounts.into_iter()),
                parts: Vec::new(),
            }
        };
        let most_first = |portions: &mut Vec<Portion>| {
            portions.sort_by(|one, other| other.amount.mean.total_cmp(&one.amount.mean));
        };
        let mut abilities: IndexMap<Cause, IndexSet<&Cause>> = IndexMap::new();
        for Share { cause, .. } in by_run.iter().copied().flatten() {
            let effect = if cause.ability.is_some() { None } else { cause.effect.clone() };
            abilities.entry(Cause { effect, ..cause.clone() }).or_default().insert(cause);
        }
        let mut portions = Vec::new();
        for (ability, causes) in &abilities {
            let mut parts: Vec<Portion> = causes.iter().map(|own| portion(own, &|cause| cause == *own)).collect();
            if parts.len() == 1 {
                portions.append(&mut parts);
            } else {
                most_first(&mut parts);
                portions.push(Portion { parts, ..portion(ability, &|cause| causes.contains(cause)) });
            }
        }
        most_first(&mut portions);
        Self {
            excess: mean(&sums(&|_| true, |share| share.excess)),
            total: spread_of(totals.iter().copied()),
            portions,
        }
    }

    /// Each portion, followed by its parts, with its name and whether it is a part.
    pub fn lines(&self) -> Vec<(String, bool, &Portion)> {
        let mut lines = Vec::new();
        for portion in &self.portions {
            lines.push((portion.cause.words(), false, portion));
            let name = |part: &Portion| part.cause.effect.as_ref().map_or("Its own actions".into(), Name::to_string);
            lines.extend(portion.parts.iter().map(|part| (name(part), true, part)));
        }
        lines
    }
}

/// "20% to 31%", or nothing if the two read the same.
pub fn share_range((low, high): (f64, f64)) -> String {
    let (low, high) = (percent(low), percent(high));
    if low == high { String::new() } else { format!("{low} to {high}") }
}
