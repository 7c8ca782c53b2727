//! What one use of an ability did, read off the trace of one run between an actor and its opponent.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::abilities::{ALLY, HORIZON};
use super::*;
use crate::report::{listed, number, push_words, reason_text, rounded};

#[derive(Default)]
pub(super) struct Usage {
    /// Why it did not activate, or could not commit.
    pub obstacle: Option<String>,
    /// What its first payment took.
    pub cost: IndexMap<Name, f64>,
    /// Its length if it has one, and the event that it counts.
    pub cooldown: Option<(Option<f64>, Option<Tag>)>,
    /// What the ability's `charges` came to, if that was evaluated.
    pub charges: Option<f64>,
    pub damage: Option<f64>,
    /// What it gave to the ally's health, if there is one.
    pub healing: f64,
    /// The ability's range, if it failed for that.
    pub too_far_for: Option<f64>,
    /// What its cost needs, if it failed for having none of that at all.
    pub lacks: Vec<(Name, f64)>,
    /// The effects that it left on anyone.
    pub lasting: IndexSet<Name>,
    pub remarks: IndexSet<String>,
    /// The events on which its effects tick.
    pub ticks_on: Vec<Tag>,
}

struct Reader<'a> {
    simulation: &'a Simulation,
    trace: &'a Trace,
    seed: u64,
    ability: AbilityId,
    owner: ActorId,
    /// The activation and all that follows from it.
    results: Vec<(EventId, &'a Event)>,
}

pub(super) fn read_usage(
    simulation: &Simulation,
    run: &Run,
    trace: &Trace,
    ability: &Name,
    health: Option<&AttributeName>,
) -> Usage {
    let (names, owner) = (simulation.names(), simulation.actors().next());
    let numbered = || (0..).map(EventId::from_position).zip(&trace.events);
    let is_it = |event: &Event, id: AbilityId| Some(event.actor) == owner && names.ability(id).matches(ability);
    let activation = numbered().find_map(|(id, event)| match event.happening {
        Happening::Activated { ability, .. } if is_it(event, ability) => Some((id, ability, event.actor)),
        _ => None,
    });
    let Some((start, ability, owner)) = activation else {
        let failure = numbered().find_map(|(id, event)| match event.happening {
            Happening::Failed { ability, reasons } if is_it(event, ability) => Some((id, reasons)),
            _ => None,
        });
        let Some((failure, reasons)) = failure else {
            return Usage { obstacle: Some("nothing set it off".to_owned()), ..Usage::default() };
        };
        let too_far_for = trace.checks(failure).iter().find_map(|check| match check.evidence {
            Evidence::TooFar { range, .. } => Some(range),
            _ => None,
        });
        let lacks = trace.checks(failure).iter().filter_map(|check| match check.evidence {
            Evidence::Short { attribute, needs, has: 0.0 } => Some((names.attribute(attribute).clone(), needs)),
            _ => None,
        });
        let obstacle = Some(why(simulation, trace, failure, reasons));
        return Usage { obstacle, too_far_for, lacks: lacks.collect(), ..Usage::default() };
    };
    let (mut follows, mut results) = (Vec::with_capacity(trace.events.len()), Vec::new());
    let mut summons = FxHashSet::default();
    for (id, event) in numbered() {
        // A node that an input or an event wakes has that for its cause, and not the activation.
        let is_own_node = matches!(event.happening, Happening::NodeRan { site, .. }
            if event.actor == owner && names.site(site).asset.name.matches(names.ability(ability)));
        let is_result = event.cause.is_some_and(|cause| follows[cause.position()]) || summons.contains(&event.actor);
        follows.push(id == start || is_own_node || is_result);
        if follows[id.position()] {
            if let Happening::Summoned { .. } = event.happening {
                summons.insert(event.actor);
            }
            results.push((id, event));
        }
    }
    let reader = Reader { simulation, trace, seed: run.seed, ability, owner, results };
    let mut usage = Usage::default();
    reader.read_price(&mut usage);
    reader.read_company(&mut usage, health);
    reader.read_damage(&mut usage, health);
    if run.ending == Ending::Limit {
        usage.remarks.insert("so much happens that it is cut short".to_owned());
    }
    if let Some(fault) = FaultReport::all(simulation, run).first() {
        usage.remarks.insert(fault_words(fault, "on the way"));
    }
    usage
}

/// The failed checks of a failure or a refusal, in words.
fn why(simulation: &Simulation, trace: &Trace, event: EventId, reasons: Reasons) -> String {
    let (names, mut parts) = (simulation.names(), IndexSet::new());
    for reason in reasons.iter() {
        let before = parts.len();
        for check in trace.checks(event).iter().filter(|check| check.reason == Some(reason)) {
            match &check.evidence {
                Evidence::Short { attribute, needs, has } => {
                    let attribute = names.attribute(*attribute);
                    parts.insert(format!("it needs {} {attribute} but has {}", number(*needs), number(*has)));
                }
                Evidence::Tags { actor, has, lacks } => {
                    let whose = &trace.roster[*actor].name;
                    let held = has.iter().filter_map(|holder| holder.tag);
                    parts.extend(held.map(|tag| format!("the {whose} has {}", names.tag(tag))));
                    parts.extend(lacks.iter().map(|tag| format!("the {whose} lacks {}", names.tag(*tag))));
                }
                _ => {}
            }
        }
        if parts.len() == before {
            parts.insert(reason_text(reason).to_owned());
        }
    }
    listed(parts, "and")
}

impl Reader<'_> {
    fn own_results(&self) -> impl Iterator<Item = &(EventId, &Event)> {
        self.results.iter().filter(|(_, event)| event.actor == self.owner)
    }

    fn applications(&self, wanted: Option<EffectId>) -> impl Iterator<Item = &(EventId, &Event)> {
        self.own_results().filter(
            move |(_, event)| matches!(event.happening, Happening::Applied { effect, .. } if Some(effect) == wanted),
        )
    }

    fn read_price(&self, usage: &mut Usage) {
        let names = self.simulation.names();
        let commit = self.own_results().find_map(|(id, event)| match event.happening {
            Happening::Committed { ability } if ability == self.ability => Some(None),
            Happening::CommitFailed { ability, reasons } if ability == self.ability => {
                Some(Some(why(self.simulation, self.trace, *id, reasons)))
            }
            _ => None,
        });
        let [cost, cooldown] = names.price(self.ability);
        if commit.is_none() && cost.or(cooldown).is_some() {
            usage.remarks.insert("it never got to its commit".to_owned());
        }
        usage.obstacle = commit.flatten();

        if let Some(&(payment, _)) = self.applications(cost).next() {
            for (_, event) in self.own_results() {
                // Directly, and not by the hook of what it writes.
                let by = event.cause.map(|cause| (cause, self.trace.event(cause)));
                let is_paid = by.is_some_and(|(id, by)| {
                    id == payment || (by.cause == Some(payment) && matches!(by.happening, Happening::Executed { .. }))
                });
                if let (Happening::Wrote { attribute, change, .. }, true) = (&event.happening, is_paid) {
                    *usage.cost.entry(names.attribute(*attribute).clone()).or_default() -= change;
                }
            }
            match self.applications(cost).count() {
                1 if usage.cost.is_empty() => {
                    usage.remarks.extend(cost.map(|cost| format!("its cost is {}", names.effect(cost))));
                }
                1 => {}
                times => _ = usage.remarks.insert(format!("pays {times} times")),
            }
        }
        if let Some((cooldown, (_, applied))) = cooldown.zip(self.applications(cooldown).next()) {
            usage.cooldown = self.cooldown_at(cooldown, applied.time);
        }
        let is_charges = |site: &Site| {
            site.asset == AssetId::new(Kind::Ability, names.ability(self.ability).clone())
                && site.path == FieldPath::of("charges")
        };
        usage.charges = self.trace.samples().find(|(site, _)| is_charges(names.site(*site))).map(|(_, seen)| seen.most);
    }

    /// As it stands at the end of the instant in which it began.
    fn cooldown_at(&self, effect: EffectId, time: Time) -> Option<(Option<f64>, Option<Tag>)> {
        let (names, moment) = (self.simulation.names(), self.simulation.moment(&seeded(self.seed), Pause::At(time)));
        let owner = moment.actors.iter().find(|actor| actor.id == self.owner)?;
        let Some(entry) = owner.entries.iter().rfind(|entry| entry.effect == effect) else {
            // An instant cooldown may leave its tags to what it applies.
            let left = owner.abilities.iter().find(|state| state.ability == self.ability)?.cooldown_left;
            return (left > 0.0).then_some((Some(left), None));
        };
        let event = names.counted_events(effect)[0].map(|tag| names.tag(tag).clone().into());
        Some((entry.events_left.map(f64::from).or(entry.end.map(|end| end.seconds() - time.seconds())), event))
    }

    /// What it spawns, whom it pushes, and what it does for an ally.
    fn read_company(&self, usage: &mut Usage, health: Option<&AttributeName>) {
        let (names, mut summons) = (self.simulation.names(), IndexMap::<&Name, usize>::new());
        for (_, event) in &self.results {
            match event.happening {
                Happening::Summoned { template, .. } => *summons.entry(names.template(template)).or_default() += 1,
                Happening::Pushed { distance, .. } if event.actor != self.owner => {
                    usage.remarks.extend(push_words(distance))
                }
                Happening::Applied { effect, entry, .. } => {
                    if entry.is_some() {
                        usage.lasting.insert(names.effect(effect).clone());
                    }
                    let cause = event.cause.map(|cause| &self.trace.event(cause).happening);
                    if let Some(Happening::Entered { .. }) = cause {
                        usage.remarks.insert(format!("its area gives {}", names.effect(effect)));
                    }
                }
                // In full, though the ally may have less room.
                Happening::Wrote { attribute, op: Op::Add | Op::AddFinal, magnitude, .. }
                    if self.trace.roster[event.actor].name.key() == ALLY
                        && health.is_some_and(|health| names.attribute(attribute).matches(health)) =>
                {
                    usage.healing += magnitude.max(0.0);
                }
                _ => {}
            }
        }
        usage.remarks.extend(summons.into_iter().map(|(actor, count)| format!("spawns {count} × {actor}")));
    }

    fn read_damage(&self, usage: &mut Usage, health: Option<&AttributeName>) {
        let Some(health) = health else { return };
        let names = self.simulation.names();
        let is_health = |attribute: AttributeId| names.attribute(attribute).matches(health);
        let Some(opponent) = self.simulation.actors().nth(1) else { return };
        if !self.simulation.attributes(opponent).iter().any(|attribute| is_health(*attribute)) {
            usage.remarks.insert(format!("the opponent has no {health}"));
            return;
        }
        let distance = self.simulation.scenario().actors[1].1.position.0.0;
        let (mut damage, mut setbacks) = (0.0, IndexSet::new());
        // Whether each of its entries has ticked.
        let mut entries: FxHashMap<EntryNumber, bool> = FxHashMap::default();
        let mut is_running = true;
        for &(id, event) in &self.results {
            match event.happening {
                Happening::Wrote { attribute, op, magnitude, change, .. }
                    if event.actor == opponent && is_health(attribute) =>
                {
                    // In full, though the opponent may have less to lose.
                    let adds = matches!(op, Op::Add | Op::AddFinal);
                    damage += (-if adds { magnitude } else { change }).max(0.0);
                }
                Happening::Changed { attribute, base, .. }
                    if event.actor == opponent && is_health(attribute) && base <= 0.0 =>
                {
                    usage.remarks.insert("it takes all the opponent's health".to_owned());
                }
                Happening::Applied { effect, entry: Some(entry), .. } => {
                    entries.entry(entry).or_default();
                    usage.ticks_on.extend(names.counted_events(effect)[1].map(|tag| names.tag(tag).clone().into()));
                }
                Happening::Executed { entry: Some(entry), .. } if event.actor == opponent => {
                    entries.insert(entry, true);
                }
                Happening::Refused { effect, reasons, .. } if event.actor == opponent => {
                    let why = why(self.simulation, self.trace, id, reasons);
                    setbacks.insert(format!("{} is refused ({why})", names.effect(effect)));
                }
                Happening::Missed { target, .. } if target == opponent => {
                    setbacks.insert(format!("it misses an opponent {} away", rounded(distance)));
                }
                _ => {}
            }
        }
        // Something else may have ended them.
        for event in &self.trace.events {
            match event.happening {
                Happening::Expired { entry, .. } | Happening::Removed { entry, .. } => _ = entries.remove(&entry),
                Happening::Ended { ability, .. } if (ability, event.actor) == (self.ability, self.owner) => {
                    is_running = false
                }
                _ => {}
            }
        }
        let stays = |(_, event): &(EventId, &Event)| {
            matches!(event.happening, Happening::Summoned { .. }) && self.trace.roster[event.actor].despawned.is_none()
        };
        if damage == 0.0 {
            usage.remarks.extend(setbacks);
        } else if is_running || entries.values().any(|has_ticked| *has_ticked) || self.results.iter().any(stays) {
            usage.remarks.insert(format!("it is still going after {HORIZON} s"));
        }
        usage.damage = Some(damage);
    }
}
