//! What each actor did in one fight.

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use crate::report::{Recording, Timeline, Topic, tidy};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    pub actor: Name,
    /// What it took from and gave to anyone's pool, by ability and effect, most first.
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

/// Who an event is in the end the doing of, and through what.
#[derive(Clone, Copy, Default)]
struct Credit {
    actor: Option<ActorId>,
    ability: Option<AbilityId>,
    effect: Option<EffectId>,
}

fn credit(recording: &Recording, event: &Event, earlier: &[Credit]) -> Credit {
    let outer = event.cause.map_or_else(Credit::default, |cause| earlier[cause.position()]);
    match event.happening {
        Happening::Scripted { .. } => Credit { actor: Some(event.actor), ..Credit::default() },
        Happening::Activated { ability, .. } => {
            Credit { actor: Some(event.actor), ability: Some(ability), effect: None }
        }
        // An answer, such as thorns, is not the doing of the ability that it answers.
        Happening::Applied { effect, source, .. } => Credit {
            actor: Some(source),
            ability: outer.ability.filter(|_| outer.actor == Some(source)),
            effect: Some(effect),
        },
        Happening::Executed { effect, .. } => Credit { effect: Some(effect), ..outer },
        // Likewise what a handler writes itself, which is its holder's doing.
        Happening::Wrote { .. } | Happening::Calculated { .. } => {
            match event.cause.map(|cause| recording.trace.event(cause)).zip(event.action) {
                Some((heard @ Event { happening: Happening::Event { .. }, .. }, action)) => {
                    let asset = &recording.names().site(action).asset;
                    let effect = recording.names().effect_called(asset);
                    Credit { actor: Some(heard.actor), ability: None, effect }
                }
                _ => outer,
            }
        }
        _ => outer,
    }
}

/// Damage and healing are what `pool` really lost and gained, so overkill and overhealing do not count.
pub fn accounts(recording: &Recording, timeline: &Timeline, pool: &Name) -> Vec<Account> {
    let (names, end, mut credits) = (recording.names(), timeline.end, Vec::new());
    let mut shares: IndexMap<_, (f64, usize)> = IndexMap::new();
    let (mut casts, mut rules): (IndexMap<_, usize>, IndexMap<_, usize>) = Default::default();
    for (index, event) in recording.trace.events.iter().enumerate() {
        let by = credit(recording, event, &credits);
        credits.push(by);
        match event.happening {
            Happening::Wrote { attribute, change, .. }
                if change != 0.0
                    && index >= recording.trace.setup_length
                    && names.attribute(attribute).matches(pool) =>
            {
                let (amount, hits) =
                    shares.entry((by.actor.unwrap_or(event.actor), change > 0.0, by.ability, by.effect)).or_default();
                (*amount, *hits) = (*amount + change.abs(), *hits + 1);
            }
            Happening::Activated { ability, .. } => *casts.entry((event.actor, ability)).or_default() += 1,
            Happening::Rotated { rule, .. } => *rules.entry((event.actor, rule)).or_default() += 1,
            _ => {}
        }
    }
    let account = |id: ActorId| {
        let actor = recording.actor(id);
        let of = |is_healing: bool| {
            let own = shares.iter().filter(|((by, heals, ..), _)| (*by, *heals) == (id, is_healing));
            let mut shares: Vec<Share> = own
                .map(|(&(.., ability, effect), &(amount, hits))| Share {
                    ability: ability.map(|ability| names.ability(ability).clone()),
                    effect: effect.map(|effect| names.effect(effect).clone()),
                    amount,
                    hits,
                })
                .collect();
            shares.sort_by(|one, other| other.amount.total_cmp(&one.amount));
            shares
        };
        let mut stretches: IndexMap<&Name, Vec<(f64, f64)>> = IndexMap::new();
        for lane in timeline.lanes.iter().filter(|lane| lane.actor == *actor && !lane.bars.is_empty()) {
            if let Topic::Effect(effect) = &lane.topic {
                stretches.entry(effect).or_default().extend(
                    lane.bars.iter().filter(|bar| !bar.is_inhibited).map(|bar| (bar.from, bar.until.unwrap_or(end))),
                );
            }
        }
        let mut hungers = IndexMap::<&Name, Vec<(f64, f64)>>::new();
        for starved in recording.trace.starved.iter().filter(|starved| starved.actor == id) {
            let until = starved.until.map_or(end, |until| until.seconds().min(end));
            hungers.entry(names.attribute(starved.attribute)).or_default().push((starved.from.seconds(), until));
        }
        let in_seconds = |stretches: IndexMap<&Name, Vec<(f64, f64)>>| {
            let mut totals: Vec<(Name, f64)> =
                stretches.into_iter().map(|(name, stretches)| (name.clone(), covered(stretches))).collect();
            totals.sort_by(|one, other| other.1.total_cmp(&one.1));
            totals
        };
        let rotation = recording.rotation(id).iter().enumerate();
        Account {
            actor: actor.clone(),
            damage: of(false),
            healing: of(true),
            uptimes: in_seconds(stretches),
            casts: casts
                .iter()
                .filter(|((by, _), _)| *by == id)
                .map(|((_, ability), count)| (names.ability(*ability).clone(), *count))
                .collect(),
            starved: in_seconds(hungers),
            rules: rotation
                .map(|(index, rule)| (rule.clone(), rules.get(&(id, index)).copied().unwrap_or(0)))
                .collect(),
        }
    };
    recording.simulation.actors().map(account).collect()
}

/// The length of all that some stretches cover, which may overlap.
pub fn covered(mut stretches: Vec<(f64, f64)>) -> f64 {
    stretches.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (total, _) = stretches.into_iter().fold((0.0, 0.0_f64), |(total, reached), (from, until)| {
        (total + (until - from.max(reached)).max(0.0), reached.max(until))
    });
    tidy(total)
}
