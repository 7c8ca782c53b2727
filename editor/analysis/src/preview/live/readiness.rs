//! What a slot of the hotbar shows: its cooldown, its charges, and why it cannot be cast.

use gasworks_core::authoring::*;

use super::hotbar::value_of;
use super::{Binding, Slot};
use crate::preview::Inspection;
use crate::report::stage::Body;
use crate::report::{Recording, events_words, reason_text, rounded};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readiness {
    pub cooldown: Option<Cooldown>,
    /// How many are left, of how many, if there can be more than one.
    pub charges: Option<(u32, u32)>,
    /// What else is in the way, such as "needs 30 Mana".
    pub obstacle: Option<String>,
    pub is_running: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cooldown {
    /// "2.5 s", "3 turns".
    pub left: String,
    /// Of the whole, that is left.
    pub share: f64,
}

impl Readiness {
    pub fn is_ready(&self) -> bool {
        self.cooldown.is_none() && self.obstacle.is_none()
    }

    /// `seen` may lag behind `now`, and be of an earlier run than `recording`, which is the slot's.
    pub fn of(
        slot: &Slot,
        recording: &Recording,
        seen: &Inspection,
        now: f64,
        player: &Body,
        at: Option<&Body>,
    ) -> Self {
        let name = recording.actor(player.id);
        let actor = seen.moment.actors.get(player.id.position());
        let Some(actor) = actor.filter(|actor| seen.recording.actor(actor.id) == name) else { return Self::default() };
        let mut each = Vec::new();
        for ability in slot.abilities.iter().map(|id| recording.names().ability(*id)) {
            let state = actor.abilities.iter().find(|state| seen.recording.names().ability(state.ability) == ability);
            each.push(match state {
                Some(state) => Self::of_ability(seen, actor, state, now, at.map(|body| body.id) == actor.target),
                None => Self { obstacle: Some("not granted".into()), ..Self::default() },
            });
        }
        let shown = each.iter().find(|one| one.is_ready()).or(each.first());
        let mut readiness = shown.cloned().unwrap_or_default();
        let distance = at.map_or(0.0, |body| (body.position - player.position).length());
        if player.is_defeated {
            readiness.obstacle = Some("defeated".into());
        } else if !slot.is_aimed && slot.range.is_some_and(|range| distance > range + 1e-6) {
            readiness.obstacle.get_or_insert("out of range".into());
        } else if let Binding::Input(input) = &slot.binding
            && slot.abilities.is_empty()
            && !actor.waiting.iter().any(|site| waits_for(&seen.recording, *site, input))
        {
            readiness.obstacle = Some("not awaited".into());
        }
        readiness
    }

    /// The moment's checks are against the actor's own target, and say nothing about another.
    fn of_ability(seen: &Inspection, actor: &ActorMoment, state: &AbilityState, now: f64, is_at_target: bool) -> Self {
        let (recording, effect) = (&*seen.recording, seen.recording.names().price(state.ability)[1]);
        let ability = recording.bundle.get::<Ability>(recording.names().ability(state.ability));
        let charges = ability.and_then(|ability| value_of(recording, state.ability, "charges", &ability.charges));
        let spent: u32 = actor.entries.iter().filter(|entry| Some(entry.effect) == effect).map(|it| it.stacks).sum();
        let counts = |check: &&Check| match check.reason {
            Some(Reason::Cooldown | Reason::Active | Reason::Range) => false,
            Some(Reason::TargetTags) => is_at_target,
            _ => true,
        };
        Self {
            cooldown: cooldown(seen, state, now),
            charges: charges
                .map(|all| all.round() as u32)
                .filter(|all| *all > 1)
                .map(|all| (all - spent.min(all), all)),
            obstacle: state.checks.iter().find(counts).map(|check| obstacle(recording, check)),
            is_running: state.runs > 0,
        }
    }
}

fn waits_for(recording: &Recording, site: SiteId, input: &Tag) -> bool {
    matches!(recording.node(site), Some(Node::WaitInput { input: Some(awaited), .. }) if awaited.matches(input))
}

fn cooldown(seen: &Inspection, state: &AbilityState, now: f64) -> Option<Cooldown> {
    let (recording, then) = (&*seen.recording, seen.moment.time.seconds());
    let check = state.checks.iter().find(|check| check.reason == Some(Reason::Cooldown))?;
    if state.cooldown_counts_events {
        let effect = recording.names().price(state.ability)[1];
        return Some(Cooldown { left: events_words(recording, effect, state.cooldown_left as u32), share: 1.0 });
    } else if state.cooldown_left <= 0.0 || !state.cooldown_left.is_finite() {
        return Some(Cooldown { left: "on cooldown".into(), share: 1.0 });
    }
    let end = then + state.cooldown_left;
    let holders = if let Evidence::Held(holders) = &check.evidence { &holders[..] } else { &[] };
    let events = holders.iter().filter_map(|holder| recording.trace.events.get(holder.event?.position()));
    let start = events.map(|event| event.time.seconds()).reduce(f64::max).unwrap_or(then);
    let left = end - now.max(then);
    let words = if left < 9.9 { format!("{:.1} s", (left * 10.0).ceil() / 10.0) } else { format!("{} s", left.ceil()) };
    (left > 0.0).then(|| Cooldown { left: words, share: (left / (end - start)).min(1.0) })
}

/// In a word or three.
fn obstacle(recording: &Recording, check: &Check) -> String {
    let names = recording.names();
    let leaf = |tag: TagId| Tag(names.tag(tag).clone()).leaf().to_owned();
    let words = match &check.evidence {
        Evidence::Short { attribute, needs, .. } => {
            Some(format!("needs {} {}", rounded(*needs), names.attribute(*attribute)))
        }
        Evidence::Tags { has, lacks, .. } => {
            let whose = if check.reason == Some(Reason::TargetTags) { "target " } else { "" };
            let held = has.iter().find_map(|holder| match holder.kind {
                HolderKind::Ability(ability) if whose.is_empty() => Some(format!("during {}", names.ability(ability))),
                _ => Some(format!("{whose}has {}", leaf(holder.tag?))),
            });
            held.or_else(|| Some(format!("{whose}lacks {}", leaf(*lacks.first()?))))
        }
        Evidence::Held(holders) => holders.iter().find_map(|holder| match holder.kind {
            HolderKind::Entry(entry) => Some(format!("blocked by {}", names.effect(entry.effect))),
            HolderKind::Ability(ability) => Some(format!("blocked by {}", names.ability(ability))),
            HolderKind::Window(_) | HolderKind::Loose => None,
        }),
        _ => None,
    };
    words.unwrap_or_else(|| {
        let text = check.reason.map_or("blocked", reason_text);
        text.trim_start_matches("it is ").trim_start_matches("its ").trim_start_matches("it ").to_owned()
    })
}
