//! Finds the effects with which an Unreal project gives a character its attributes.

use std::cmp::Reverse;
use std::collections::HashSet;

use gasworks_core::authoring::*;

use super::reached;

/// In the name of an effect that sets a character up.
const SETUP_WORDS: [&str; 5] = ["attribute", "stats", "default", "init", "startup"];
const PLAYER_WORDS: [&str; 2] = ["hero", "player"];
/// In the name of one that is less likely to be the player's.
const OTHER_WORDS: [&str; 7] = ["enemy", "minion", "boss", "npc", "test", "debug", "cheat"];

fn mentions(name: &Name, words: &[&str]) -> bool {
    words.iter().any(|word| name.key().contains(word))
}

/// Whether it only sets several attributes for good. `effect` has its inheritance done.
pub fn is_attribute_effect(name: &Name, effect: &Effect) -> bool {
    let Effect { duration, period, modifiers, executions, application, ongoing, chance, stacking, .. } = effect;
    let is_plain = period.is_none() && executions.is_empty() && chance.is_none() && stacking.is_none();
    if !is_plain || modifiers.len() < 2 || !application.is_empty() || !ongoing.is_empty() {
        return false;
    }
    match duration {
        Duration::Instant => mentions(name, &SETUP_WORDS) || modifiers.iter().all(|row| row.op == Op::Override),
        Duration::Infinite => mentions(name, &SETUP_WORDS),
        Duration::Seconds(_) | Duration::Events { .. } => false,
    }
}

struct Candidate<'b> {
    name: &'b Name,
    sets: HashSet<String>,
    reads: HashSet<String>,
}

impl<'b> Candidate<'b> {
    fn of(name: &'b Name, effect: &Effect) -> Option<Self> {
        if !is_attribute_effect(name, effect) {
            return None;
        }
        let mut reads = HashSet::new();
        for read in effect.modifiers.iter().flat_map(|row| row.magnitude.references()) {
            match read.to {
                // Its values come from code, as when a saved game is loaded.
                _ if read.within.contains(&Function::Caller) => return None,
                Referent::Attribute(attribute) => _ = reads.insert(attribute.key().to_owned()),
                _ => {}
            }
        }
        Some(Self { name, sets: attributes_set_by(effect), reads })
    }
}

fn attributes_set_by(effect: &Effect) -> HashSet<String> {
    effect.modifiers.iter().map(|row| row.attribute.key().to_owned()).collect()
}

/// The likeliest to be the player's, and then others that set no attribute a second time, in an order that works.
pub(super) fn suggested(bundle: &TrackedBundle, subject: &AssetId) -> Vec<EffectName> {
    let is_about_attributes = |(id, asset): (&AssetId, &Asset)| {
        id.kind == Kind::Calculation || asset.references().iter().any(|used| matches!(used.to, Referent::Attribute(_)))
    };
    if !reached(bundle, [subject.clone()]).iter().any(is_about_attributes) {
        return Vec::new();
    }
    let mut candidates: Vec<Candidate> =
        bundle.all::<Effect>().filter_map(|(name, effect)| Candidate::of(name, &bundle.whole_effect(effect))).collect();
    let mut starters = Vec::new();
    for (name, actor) in bundle.all::<Actor>() {
        starters.extend(bundle.whole_actor(actor).effects.into_iter().map(|effect| (effect, name)));
    }
    candidates.sort_by_cached_key(|Candidate { name, sets, .. }| {
        let owners = || starters.iter().filter(|(effect, _)| effect.matches(name)).map(|(_, actor)| *actor);
        let is_players = owners().chain([*name]).any(|name| mentions(name, &PLAYER_WORDS));
        let rank = (!is_players, mentions(name, &OTHER_WORDS), owners().next().is_none());
        (rank, Reverse(sets.len()), name.as_str().len(), name.key().to_owned())
    });

    // An attribute effect that is previewed takes the place of those like it.
    let own = bundle.asset(subject).and_then(Effect::of).map(|effect| bundle.whole_effect(effect));
    let own = own.filter(|effect| is_attribute_effect(&subject.name, effect));
    let replaced = own.as_ref().map(attributes_set_by).unwrap_or_default();
    let (mut taken, mut chosen) = (replaced.clone(), Vec::new());
    for candidate in candidates {
        if candidate.sets.is_disjoint(&taken) && candidate.reads.is_disjoint(&replaced) {
            taken.extend(candidate.sets.iter().cloned());
            chosen.push(candidate);
        }
    }
    in_order(chosen)
}

/// Each after those that set what it reads.
fn in_order(mut left: Vec<Candidate>) -> Vec<EffectName> {
    let mut ordered = Vec::new();
    while !left.is_empty() {
        let is_ready =
            |one: &Candidate| left.iter().all(|other| other.name == one.name || one.reads.is_disjoint(&other.sets));
        let next = left.iter().position(is_ready).unwrap_or(0);
        ordered.push(left.remove(next).name.clone().into());
    }
    ordered
}
