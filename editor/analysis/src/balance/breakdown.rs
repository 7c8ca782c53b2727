//! What each actor did in one fight.

use gasworks_core::authoring::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::report::{Recording, Timeline, Topic, credits, rounded, tidy};

/// Of one actor, or of a crowd: then its counts and amounts are sums, and its times are each member's on average.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    pub actor: Name,
    /// Whose account has its damage and healing too.
    pub owner: Option<Name>,
    /// "defeated at 3 s", "12 of 500 stand, Health 4 to 10". It is empty for an actor that stands at the end.
    pub fate: String,
    /// A crowd's.
    pub members: Vec<Account>,
    /// What it and its summons took from and gave to anyone's pool, by ability and effect, most first.
    pub damage: Vec<Share>,
    pub healing: Vec<Share>,
    /// The effects on it, each with the seconds for which it was on.
    pub uptimes: Vec<(Name, f64)>,
    pub casts: Vec<(Name, usize)>,
    /// For each resource, the seconds for which its rotation wanted an ability that it could only not pay for.
    pub starved: Vec<(Name, f64)>,
    /// Each rule of its rotation, with how often it fired.
    pub rules: Vec<(RotationRule, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    /// The summon, or the crowd of them, that did it for this account.
    pub summon: Option<Name>,
    /// The ability that set it off, if one did.
    pub ability: Option<Name>,
    pub effect: Option<Name>,
    pub amount: f64,
    pub hits: usize,
}

/// The project's health if that changes, and else the first attribute that does.
pub fn usual_pool<'a>(recording: &Recording, timeline: &'a Timeline) -> Option<&'a Name> {
    let changing = || timeline.curves.iter().map(|curve| &curve.attribute);
    changing().find(|name| recording.is_health(name)).or(changing().next())
}

/// What a share is of. `summon` is the place among the parties of the summon that did it for its owner.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Source {
    is_healing: bool,
    summon: Option<usize>,
    ability: Option<AbilityId>,
    effect: Option<EffectId>,
}

/// The sums behind an account.
#[derive(Clone, Default)]
struct Ledger {
    shares: Sums<Source, (f64, usize)>,
    casts: Sums<AbilityId, usize>,
    rules: Sums<usize, usize>,
    uptimes: Sums<Name, f64>,
    starved: Sums<Name, f64>,
}

type Sums<K, V> = IndexMap<K, V, FxBuildHasher>;

impl Ledger {
    fn add_share(&mut self, source: Source, (amount, hits): (f64, usize)) {
        let sum = self.shares.entry(source).or_default();
        *sum = (sum.0 + amount, sum.1 + hits);
    }

    /// Of one of a crowd of `size`, at `party`. Times are each member's on average.
    fn add_member(&mut self, member: &Self, party: usize, size: usize) {
        // What a member's own summons did is in already, if they are members too.
        for (source, sum) in member.shares.iter().filter(|(source, _)| source.summon != Some(party)) {
            self.add_share(*source, *sum);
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

    /// It is called after `actor`, and has its rotation.
    fn account(&self, recording: &Recording, actor: ActorId) -> Account {
        let names = recording.names();
        let of = |is_healing: bool| {
            let own = self.shares.iter().filter(|(source, _)| source.is_healing == is_healing);
            let mut shares: Vec<Share> = own
                .map(|(source, &(amount, hits))| Share {
                    summon: source.summon.map(|party| recording.parties()[party].name.clone()),
                    ability: source.ability.map(|ability| names.ability(ability).clone()),
                    effect: source.effect.map(|effect| names.effect(effect).clone()),
                    amount,
                    hits,
                })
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
            members: Vec::new(),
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

/// One for each actor.
fn ledgers(recording: &Recording, timeline: &Timeline, pool: &Name) -> Vec<Ledger> {
    let (names, end) = (recording.names(), timeline.end);
    let mut ledgers = vec![Ledger::default(); recording.trace.roster.members().len()];
    for ((id, event), by) in recording.numbered(0..recording.trace.events.len()).zip(credits(recording)) {
        let own = &mut ledgers[event.actor.position()];
        match event.happening {
            Happening::Wrote { attribute, change, .. }
                if change != 0.0 && names.attribute(attribute).matches(pool) && !recording.is_setup(id) =>
            {
                let source = Source { is_healing: change > 0.0, summon: None, ability: by.ability, effect: by.effect };
                ledgers[by.actor.unwrap_or(event.actor).position()].add_share(source, (change.abs(), 1));
            }
            Happening::Activated { ability, .. } => *own.casts.entry(ability).or_default() += 1,
            Happening::Rotated { rule, .. } => *own.rules.entry(rule).or_default() += 1,
            _ => {}
        }
    }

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
        for (source, sum) in ledgers[actor.position()].shares.clone() {
            let summon = source.summon.or(Some(recording.party_of(actor)));
            ledgers[owner.position()].add_share(Source { summon, ..source }, sum);
        }
    }
    ledgers
}

/// One for each single actor and each crowd, with summons after their owners. Damage and healing are what `pool`
/// really lost and gained, so overkill and overhealing do not count.
pub fn accounts(recording: &Recording, timeline: &Timeline, pool: &Name) -> Vec<Account> {
    let (ledgers, mut crowds) = (ledgers(recording, timeline, pool), timeline.crowds.iter());
    let own = |actor: &ActorId| ledgers[actor.position()].account(recording, *actor);
    // Each with the place of the party that it is listed under.
    let mut accounts: Vec<(usize, Account)> = Vec::new();
    for (place, party) in recording.parties().iter().enumerate() {
        let owner_of = |actor: &ActorId| Some(recording.party_of(recording.member(*actor).owner?));
        let mut owners = party.members.iter().map(owner_of).filter(|owner| *owner != Some(place));
        let owner = owners.next().flatten().filter(|first| owners.all(|owner| owner == Some(*first)));
        let mut account = own(&party.members[0]);
        if party.is_crowd() {
            let mut sum = Ledger::default();
            for member in &party.members {
                sum.add_member(&ledgers[member.position()], place, party.members.len());
            }
            account = Account {
                actor: party.name.clone(),
                owner: owner.map(|owner| recording.parties()[owner].name.clone()),
                fate: crowds.next().map(|crowd| crowd.words(timeline.end)).unwrap_or_default(),
                members: party.members.iter().map(own).collect(),
                ..sum.account(recording, party.members[0])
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
