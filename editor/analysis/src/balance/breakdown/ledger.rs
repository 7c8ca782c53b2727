//! Sums a fight's trace up into accounts.

use gasworks_core::authoring::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Account, Cause, Share};
use crate::report::{Credit, Party, Recording, Timeline, Topic, credits, rounded, tidy};

/// What the accounts of summons are called.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// As on the timeline.
    Own,
    /// The same in every run, however many there are of them. A crowd's members are left out.
    Steady,
}

/// The project's health if that changes, and else the first attribute that does.
pub fn usual_pool<'a>(recording: &Recording, timeline: &'a Timeline) -> Option<&'a Name> {
    let changing = || timeline.curves.iter().map(|curve| &curve.attribute);
    changing().find(|name| recording.is_health(name)).or(changing().next())
}

/// A [`Cause`], with its actor's place among the parties.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Source {
    party: Option<usize>,
    ability: Option<AbilityId>,
    effect: Option<EffectId>,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    amount: f64,
    hits: usize,
    excess: f64,
}

/// The sums behind an account.
#[derive(Clone, Default)]
struct Ledger {
    /// By whether it is healing, and its source.
    shares: Sums<(bool, Source), Sum>,
    casts: Sums<AbilityId, usize>,
    rules: Sums<usize, usize>,
    uptimes: Sums<Name, f64>,
    starved: Sums<Name, f64>,
    defeats: Sums<Source, usize>,
}

type Sums<K, V> = IndexMap<K, V, FxBuildHasher>;

impl Ledger {
    fn add_share(&mut self, key: (bool, Source), Sum { amount, hits, excess }: Sum) {
        let sum = self.shares.entry(key).or_default();
        *sum = Sum { amount: sum.amount + amount, hits: sum.hits + hits, excess: sum.excess + excess };
    }

    /// Of one of a crowd of `size`, at `party`. Times are each member's on average.
    fn add_member(&mut self, member: &Self, party: usize, size: usize) {
        // What a member's own summons did is in already, if they are members too.
        for (key, sum) in member.shares.iter().filter(|((_, source), _)| source.party != Some(party)) {
            self.add_share(*key, *sum);
        }
        for (source, count) in &member.defeats {
            *self.defeats.entry(*source).or_default() += count;
        }
        for (ability, count) in &member.casts {
            *self.casts.entry(*ability).or_default() += count;
        }
        for (rule, count) in &member.rules {
            *self.rules.entry(*rule).or_default() += count;
        }
        for (sums, own) in [(&mut self.uptimes, &member.uptimes), (&mut self.starved, &member.starved)] {
            for (name, seconds) in own {
                *sums.entry(name.clone()).or_default() += seconds / size as f64;
            }
        }
    }

    /// It is called after `actor`, and has its rotation. `parties` are their names.
    fn account(&self, recording: &Recording, parties: &[&Name], actor: ActorId) -> Account {
        let names = recording.names();
        let cause = |source: &Source| Cause {
            actor: source.party.map(|party| parties[party].clone()),
            ability: source.ability.map(|ability| names.ability(ability).clone()),
            effect: source.effect.map(|effect| names.effect(effect).clone()),
        };
        let of = |is_healing: bool| {
            let own = self.shares.iter().filter(|(key, _)| key.0 == is_healing);
            let mut shares: Vec<Share> = own
                .map(|(key, &Sum { amount, hits, excess })| Share { cause: cause(&key.1), amount, hits, excess })
                .collect();
            shares.sort_by(|one, other| other.amount.total_cmp(&one.amount));
            shares
        };
        let longest_first = |sums: &Sums<Name, f64>| {
            let mut times: Vec<(Name, f64)> = sums.iter().map(|(name, time)| (name.clone(), tidy(*time))).collect();
            times.sort_by(|one, other| other.1.total_cmp(&one.1));
            times
        };
        let (member, rotation) = (recording.member(actor), recording.rotation(actor).iter().enumerate());
        Account {
            actor: member.name.clone(),
            owner: member.owner.map(|owner| recording.actor(owner).clone()),
            fate: fate_words(member, recording.end()),
            size: 1,
            standing: member.is_standing(recording.end()).into(),
            members: Vec::new(),
            defeats: self.defeats.iter().map(|(source, count)| (cause(source), *count)).collect(),
            damage: of(false),
            healing: of(true),
            uptimes: longest_first(&self.uptimes),
            casts: self.casts.iter().map(|(ability, count)| (names.ability(*ability).clone(), *count)).collect(),
            starved: longest_first(&self.starved),
            rules: rotation.map(|(index, rule)| (rule.clone(), self.rules.get(&index).copied().unwrap_or(0))).collect(),
        }
    }
}

fn fate_words(member: &Member, end: Time) -> String {
    match (member.defeats.last(), member.despawned) {
        _ if member.is_standing(end) => String::new(),
        (Some(time), _) if member.defeats.len() % 2 == 1 => format!("defeated at {} s", rounded(time.seconds())),
        (_, despawned) => format!("despawned at {} s", rounded(despawned.unwrap_or(end).seconds())),
    }
}

/// Whether a write to a base heals, and what it comes to. `None` if it neither does nor tries anything.
fn write_sum(before: f64, op: Op, magnitude: f64, change: f64) -> Option<(bool, Sum)> {
    let wanted = written(op, before, magnitude) - before;
    let is_healing = if change == 0.0 { wanted > 0.0 } else { change > 0.0 };
    let of_use = if is_healing { change } else { (-change).min(before.max(0.0)) };
    let excess = if tolerance::less(of_use, wanted.abs()) { wanted.abs() - of_use } else { 0.0 };
    let sum = Sum { amount: change.abs(), hits: (change != 0.0).into(), excess };
    (change != 0.0 || excess > 0.0).then_some((is_healing, sum))
}

/// One for each actor, with what its events come to.
fn ledgers_of_events(recording: &Recording, pool: &Name) -> Vec<Ledger> {
    let (names, count) = (recording.names(), recording.trace.roster.members().len());
    let (mut ledgers, mut bases) = (vec![Ledger::default(); count], vec![0.0; count]);
    // For each actor: what last hurt it and when, and how many of its defeats have been put down to something.
    let (mut blows, mut judged) = (vec![None::<(Time, Credit)>; count], vec![0; count]);
    for ((id, event), by) in recording.numbered(0..recording.trace.events.len()).zip(credits(recording)) {
        let place = event.actor.position();
        let own = &mut ledgers[place];
        match event.happening {
            Happening::Changed { attribute, base, .. } if names.attribute(attribute).matches(pool) => {
                bases[place] = base
            }
            Happening::Wrote { attribute, op, magnitude, change, .. } if !recording.is_setup(id) => {
                if change < 0.0 && recording.is_health(names.attribute(attribute)) {
                    blows[place] = Some((event.time, by));
                }
                if names.attribute(attribute).matches(pool)
                    && let Some((is_healing, sum)) = write_sum(bases[place], op, magnitude, change)
                {
                    let source = Source { party: None, ability: by.ability, effect: by.effect };
                    ledgers[by.actor.unwrap_or(event.actor).position()].add_share((is_healing, source), sum);
                }
            }
            Happening::TagChanged { tag, count: 1.. }
                if recording.member(event.actor).defeats.get(2 * judged[place]) == Some(&event.time)
                    && names.means_defeat(tag) =>
            {
                // With no blow in that instant, it is whatever gave the tag.
                let by = blows[place].filter(|(time, _)| *time == event.time).map_or(by, |(_, blow)| blow);
                let party = by.actor.map(|actor| recording.party_of(actor));
                *own.defeats.entry(Source { party, ability: by.ability, effect: by.effect }).or_default() += 1;
                judged[place] += 1;
            }
            Happening::Activated { ability, .. } => *own.casts.entry(ability).or_default() += 1,
            Happening::Rotated { rule, .. } => *own.rules.entry(rule).or_default() += 1,
            _ => {}
        }
    }
    ledgers
}

/// One for each actor.
fn ledgers(recording: &Recording, timeline: &Timeline, pool: &Name) -> Vec<Ledger> {
    let (names, end, mut ledgers) = (recording.names(), timeline.end, ledgers_of_events(recording, pool));
    let mut stretches: Sums<(ActorId, &Name), Vec<(f64, f64)>> = Sums::default();
    for lane in timeline.lanes.iter().filter(|lane| !lane.bars.is_empty()) {
        if let (Topic::Effect(effect), Some(actor)) = (&lane.topic, recording.actor_called(&lane.actor)) {
            let on = lane.bars.iter().filter(|bar| !bar.is_inhibited);
            stretches.entry((actor, effect)).or_default().extend(on.map(|bar| (bar.from, bar.until.unwrap_or(end))));
        }
    }
    for ((actor, effect), stretches) in stretches.drain(..) {
        ledgers[actor.position()].uptimes.insert(effect.clone(), covered(stretches));
    }
    for Starvation { actor, attribute, from, until } in &recording.trace.starved {
        let until = until.or(recording.member(*actor).despawned).map_or(end, |until| until.seconds().min(end));
        stretches.entry((*actor, names.attribute(*attribute))).or_default().push((from.seconds(), until));
    }
    for ((actor, attribute), stretches) in stretches {
        ledgers[actor.position()].starved.insert(attribute.clone(), covered(stretches));
    }

    // An owner comes before its summons, so going backwards hands on what those got from theirs.
    for actor in recording.actors().collect::<Vec<_>>().into_iter().rev() {
        let Some(owner) = recording.member(actor).owner else { continue };
        for ((is_healing, source), sum) in ledgers[actor.position()].shares.clone() {
            let party = source.party.or(Some(recording.party_of(actor)));
            ledgers[owner.position()].add_share((is_healing, Source { party, ..source }), sum);
        }
    }
    ledgers
}

/// One for each single actor and each crowd, with summons after their owners. Damage and healing are what `pool`
/// really lost and gained, as in `dealt`.
pub fn accounts<'r>(recording: &'r Recording, timeline: &Timeline, pool: &Name, naming: Naming) -> Vec<Account> {
    let name = |party: &'r Party| if naming == Naming::Own { &party.name } else { &party.steady_name };
    let names: Vec<&Name> = recording.parties().iter().map(name).collect();
    let (ledgers, mut crowds) = (ledgers(recording, timeline, pool), timeline.crowds.iter());
    let own = |actor: &ActorId| ledgers[actor.position()].account(recording, &names, *actor);
    // Each with the place of the party that it is listed under.
    let mut accounts: Vec<(usize, Account)> = Vec::new();
    for (place, party) in recording.parties().iter().enumerate() {
        let owner_of = |actor: &ActorId| Some(recording.party_of(recording.member(*actor).owner?));
        let mut owners = party.members.iter().map(owner_of).filter(|owner| *owner != Some(place));
        let owner = owners.next().flatten().filter(|first| owners.all(|owner| owner == Some(*first)));
        let mut account = Account { actor: names[place].clone(), ..own(&party.members[0]) };
        if party.is_crowd() {
            let mut sum = Ledger::default();
            for member in &party.members {
                sum.add_member(&ledgers[member.position()], place, party.members.len());
            }
            account = Account {
                actor: account.actor,
                owner: owner.map(|owner| names[owner].clone()),
                size: party.members.len(),
                standing: party.members.iter().filter(|it| recording.member(**it).is_standing(recording.end())).count(),
                fate: crowds.next().map(|crowd| crowd.words(timeline.end)).unwrap_or_default(),
                members: if naming == Naming::Own { party.members.iter().map(own).collect() } else { Vec::new() },
                ..sum.account(recording, &names, party.members[0])
            };
        }
        accounts.push((owner.map_or(place, |owner| accounts[owner].0), account));
    }
    accounts.sort_by_key(|(under, _)| *under);
    accounts.into_iter().map(|(_, account)| account).collect()
}

/// The length of all that some stretches cover, which may overlap.
pub fn covered(mut stretches: Vec<(f64, f64)>) -> f64 {
    stretches.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (total, _) = stretches.into_iter().fold((0.0, 0.0_f64), |(total, reached), (from, until)| {
        (total + (until - from.max(reached)).max(0.0), reached.max(until))
    });
    tidy(total)
}
