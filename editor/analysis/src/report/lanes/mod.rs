//! A trace as lanes: what each actor had and did, over time.

mod arena;
mod rule_waits;

use gasworks_core::authoring::*;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::state::competes_by_level;
use super::{Recording, Topic, Viewpoint};
pub use rule_waits::WaitSpan;

/// Entries of one effect that overlap go on lanes of their own, up to this many.
const MOST_SIDE_BY_SIDE: usize = 8;

/// One topic on one actor. Each list is in order of time, and none overlaps itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub actor: Name,
    pub topic: Topic,
    /// Whose trace its events are in.
    pub viewpoint: Viewpoint,
    pub bars: Vec<Bar>,
    /// An ability's cooldown, and the windows of its montages.
    pub cooldowns: Vec<Bar>,
    pub windows: Vec<Bar>,
    /// Its cooldown's stacks are charges that come back in turn (L4).
    pub has_charges: bool,
    /// While a press of an ability waits in its buffer (L5).
    pub waits: Vec<Bar>,
    /// While its actor's rotation does not use the ability (R4).
    pub rule_waits: Vec<WaitSpan>,
    pub marks: Vec<Mark>,
}

/// A stretch in which something stays the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    pub from: f64,
    /// `None` if it outlasts the run.
    pub until: Option<f64>,
    /// An entry's stacks, a tag's count, or an ability's runs.
    pub stacks: u32,
    pub is_inhibited: bool,
    /// Of an entry whose level decides whether it is the strongest (E14).
    pub level: Option<f64>,
    /// Of the events that its entry counts (L3).
    pub events_left: Option<(EffectId, u32)>,
    /// On the lane of an actor's target.
    pub target: Option<ActorId>,
    /// What started it.
    pub event: EventId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub time: f64,
    pub kind: MarkKind,
    pub event: EventId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkKind {
    /// An instant effect's application, an activation that ends at once, or a cue.
    Hit,
    Tick,
    /// The last tick, which counts for a share of one (L2).
    PartTick,
    /// A live length moved an end, a tick or a lap (L1).
    Retiming,
    /// One of an ability's charges is back (L4).
    Charge,
    /// A press starts to wait (L5).
    Wait,
    /// Stacks went with what had linked them (E13).
    Unlinking,
    Overflow,
    /// Before its time, or by being cancelled.
    Removal,
    Refusal,
    Miss,
    Rollback,
    Fault,
}

impl MarkKind {
    /// Something did not happen as it was meant to.
    pub fn is_setback(self) -> bool {
        matches!(self, Self::Refusal | Self::Miss | Self::Rollback)
    }

    pub fn is_alarming(self) -> bool {
        self.is_setback() || self == Self::Fault
    }
}

impl Lane {
    pub fn empty(actor: Name, topic: Topic, viewpoint: Viewpoint) -> Self {
        let (bars, cooldowns, windows, has_charges, waits, rule_waits, marks) = Default::default();
        Self { actor, topic, viewpoint, bars, cooldowns, windows, has_charges, waits, rule_waits, marks }
    }

    /// The bar that it has at the end of an instant.
    pub fn bar_at(&self, time: f64) -> Option<&Bar> {
        let bar = self.bars[..self.bars.partition_point(|bar| bar.from <= time)].last()?;
        bar.until.is_none_or(|until| time < until).then_some(bar)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (&self.actor, &self.topic) == (&other.actor, &other.topic)
    }
}

/// The effect that an event is about, and its entry if it has one.
pub fn effect_of(happening: &Happening) -> Option<(EffectId, Option<EntryNumber>)> {
    match *happening {
        Happening::Applied { effect, entry, .. } | Happening::Executed { effect, entry } => Some((effect, entry)),
        Happening::Refused { effect, .. } => Some((effect, None)),
        Happening::Overflowed { effect, entry }
        | Happening::Inhibited { effect, entry }
        | Happening::Resumed { effect, entry }
        | Happening::StacksDropped { effect, entry, .. }
        | Happening::EndMoved { effect, entry, .. }
        | Happening::Retimed { effect, entry, .. }
        | Happening::PartTick { effect, entry, .. }
        | Happening::CountedDown { effect, entry, .. }
        | Happening::Unlinked { effect, entry, .. }
        | Happening::Expired { effect, entry }
        | Happening::Removed { effect, entry } => Some((effect, Some(entry))),
        _ => None,
    }
}

/// In the order that an actor's lanes stand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Faults,
    Presence,
    Target,
    Ability(AbilityId),
    Pushes,
    Area(EffectId),
    Effect(EffectId, usize),
    Tag(TagId),
    Cue(TagId),
}

struct Builder<'a> {
    recording: &'a Recording,
    viewpoint: Viewpoint,
    lanes: IndexMap<(ActorId, Key), Lane, FxBuildHasher>,
    shown: FxHashSet<(ActorId, Key)>,
    /// Where each entry's bars go: on a lane of its effect, or as an ability's cooldown.
    homes: FxHashMap<EntryNumber, Option<Key>>,
    /// Whether each effect so far competes by its level.
    ranked: FxHashMap<EffectId, bool>,
    abilities: FxHashMap<&'a Name, AbilityId>,
}

/// The lanes that some event touches for which `matters` holds, with all that happens on them.
pub fn lanes(recording: &Recording, viewpoint: Viewpoint, matters: impl Fn(usize) -> bool) -> Vec<Lane> {
    let (lanes, shown, homes, ranked, abilities) = Default::default();
    let mut builder = Builder { recording, viewpoint, lanes, shown, homes, ranked, abilities };
    for (id, event) in (0..).map(EventId::from_position).zip(&recording.trace_of(viewpoint).events) {
        if let Some(key) = builder.take_in(id, event).filter(|_| matters(id.position())) {
            builder.shown.insert((event.actor, key));
        }
    }
    builder.end_bars_of_the_despawned();
    if viewpoint == Viewpoint::Server {
        builder.add_rule_waits();
    }
    let Builder { mut lanes, shown, .. } = builder;
    lanes.retain(|key, _| shown.contains(key));
    lanes.sort_by_cached_key(|(actor, key), _| {
        (
            *actor,
            match key {
                Key::Faults => 0,
                Key::Presence => 1,
                Key::Target => 2,
                Key::Ability(_) => 3,
                Key::Pushes => 4,
                Key::Area(_) => 5,
                Key::Effect(..) => 6,
                Key::Tag(_) => 7,
                Key::Cue(_) => 8,
            },
        )
    });
    lanes.into_values().collect()
}

fn open_bar(bars: &[Bar]) -> Option<Bar> {
    bars.last().filter(|bar| bar.until.is_none()).copied()
}

/// Ends the open bar, and starts another if there are stacks left.
fn go_on(bars: &mut Vec<Bar>, next: Bar) {
    bars.pop_if(|bar| bar.until.is_none() && bar.from == next.from);
    if let Some(last) = bars.last_mut() {
        last.until.get_or_insert(next.from);
    }
    bars.extend((next.stacks > 0).then_some(next));
}

/// Goes on with so many events left. An application does not tell its count, so that follows from the next one.
fn count_down(bars: &mut Vec<Bar>, next: Bar, (effect, left): (EffectId, u32), is_by_event: bool) {
    let Some(open) = bars.last_mut().filter(|bar| bar.until.is_none()) else { return };
    let Bar { stacks, is_inhibited, level, .. } = *open;
    if is_by_event {
        let mut start = next.from;
        for bar in bars.iter_mut().rev() {
            if bar.events_left.is_some() || bar.until.is_some_and(|until| until != start) {
                break;
            }
            (bar.events_left, start) = (Some((effect, left + 1)), bar.from);
        }
    }
    go_on(bars, Bar { stacks, is_inhibited, level, events_left: Some((effect, left)), ..next });
}

impl<'a> Builder<'a> {
    fn cause(&self, event: &Event) -> Option<&'a Happening> {
        Some(&self.recording.trace_of(self.viewpoint).event(event.cause?).happening)
    }

    fn lane(&mut self, actor: ActorId, key: Key) -> &mut Lane {
        let (recording, names, viewpoint) = (self.recording, self.recording.names(), self.viewpoint);
        self.lanes.entry((actor, key)).or_insert_with(|| {
            let topic = match key {
                Key::Faults => Topic::Faults,
                Key::Presence => Topic::Presence,
                Key::Target => Topic::Target,
                Key::Pushes => Topic::Pushes,
                Key::Area(effect) => Topic::Area(names.effect(effect).clone()),
                Key::Ability(ability) => Topic::Ability(names.ability(ability).clone()),
                Key::Effect(effect, _) => Topic::Effect(names.effect(effect).clone()),
                Key::Tag(tag) => Topic::Tag(names.tag(tag).clone()),
                Key::Cue(tag) => Topic::Cue(names.tag(tag).clone()),
            };
            Lane::empty(recording.actor(actor).clone(), topic, viewpoint)
        })
    }

    /// Returns the lane that it went to.
    fn take_in(&mut self, id: EventId, event: &Event) -> Option<Key> {
        let (time, actor) = (event.time.seconds(), event.actor);
        let bar = |stacks| Bar {
            from: time,
            until: None,
            stacks,
            is_inhibited: false,
            level: None,
            events_left: None,
            target: None,
            event: id,
        };
        if let Some(key) = self.take_in_arena(event, bar(1)) {
            return Some(key);
        }
        let count = |bars: &mut Vec<Bar>, change: i32| {
            go_on(bars, bar(open_bar(bars).map_or(0, |open| open.stacks).saturating_add_signed(change)))
        };
        if let Happening::Activated { ability, .. } | Happening::Failed { ability, .. } = event.happening {
            // A client is told no causes, so there any news of the ability ends its wait.
            let is_on_client = self.viewpoint == Viewpoint::Client;
            let waits = &mut self.lane(actor, Key::Ability(ability)).waits;
            if open_bar(waits).is_some_and(|open| is_on_client || Some(open.event) == event.cause) {
                go_on(waits, bar(0));
            }
        }
        let (key, mark) = match event.happening {
            Happening::Buffered { ability, .. } => {
                go_on(&mut self.lane(actor, Key::Ability(ability)).waits, bar(1));
                (Key::Ability(ability), Some(MarkKind::Wait))
            }
            Happening::WaitRetimed { node, .. } => (
                Key::Ability(*self.abilities.get(&self.recording.names().site(node).asset.name)?),
                Some(MarkKind::Retiming),
            ),
            Happening::Activated { ability, .. } => {
                self.abilities.insert(self.recording.names().ability(ability), ability);
                count(&mut self.lane(actor, Key::Ability(ability)).bars, 1);
                (Key::Ability(ability), None)
            }
            Happening::Ended { ability, cancelled } => {
                let lane = self.lane(actor, Key::Ability(ability));
                let at_once = open_bar(&lane.bars).filter(|open| open.from == time);
                lane.marks.extend(at_once.map(|open| Mark { time, kind: MarkKind::Hit, event: open.event }));
                count(&mut lane.bars, -1);
                (Key::Ability(ability), cancelled.then_some(MarkKind::Removal))
            }
            Happening::Failed { ability, .. } | Happening::CommitFailed { ability, .. } => {
                (Key::Ability(ability), Some(MarkKind::Refusal))
            }
            Happening::Missed { site, .. } => (
                Key::Ability(*self.abilities.get(&self.recording.names().site(site).asset.name)?),
                Some(MarkKind::Miss),
            ),
            Happening::RolledBack { ability } if self.viewpoint == Viewpoint::Client => {
                (Key::Ability(ability), Some(MarkKind::Rollback))
            }
            Happening::Window { site, is_open, .. } => {
                let key = Key::Ability(*self.abilities.get(&self.recording.names().site(site).asset.name)?);
                count(&mut self.lane(actor, key).windows, if is_open { 1 } else { -1 });
                (key, None)
            }
            Happening::TagChanged { tag, count } => {
                go_on(&mut self.lane(actor, Key::Tag(tag)).bars, bar(count));
                (Key::Tag(tag), None)
            }
            Happening::Cue { tag, moment: CueMoment::Executed, .. } => (Key::Cue(tag), Some(MarkKind::Hit)),
            Happening::Cue { tag, moment, .. } => {
                go_on(&mut self.lane(actor, Key::Cue(tag)).bars, bar((moment == CueMoment::Active).into()));
                (Key::Cue(tag), None)
            }
            Happening::Fault { .. } => (Key::Faults, Some(MarkKind::Fault)),
            _ => self.take_in_effect(event, bar(0))?,
        };
        self.lane(actor, key).marks.extend(mark.map(|kind| Mark { time, kind, event: id }));
        Some(key)
    }

    /// The ability whose commit applies this as its cost or its cooldown.
    fn payer(&self, event: &Event) -> Option<AbilityId> {
        if let Happening::Committed { ability } = self.cause(event)? { Some(*ability) } else { None }
    }

    /// As against by a restack or an `AdjustDuration`. A client is told no causes, so the server's event has to say.
    fn is_counted_by_event(&self, event: &Event) -> bool {
        let Happening::CountedDown { effect, left, .. } = event.happening else { return false };
        let (server, latency) = (&self.recording.trace, self.recording.client().map_or(0.0, |(_, latency)| *latency));
        let is_same = |told: &Event| {
            told.actor == event.actor
                && matches!(told.happening, Happening::CountedDown { effect: same, left: too, .. } if (same, too) == (effect, left))
        };
        let told = match self.viewpoint {
            Viewpoint::Server => Some(event),
            Viewpoint::Client => {
                let sent = self.recording.instant(event.time - Time::from_seconds(latency));
                sent.map(|(_, told)| told).find(|told| is_same(told))
            }
        };
        told.and_then(|told| told.cause)
            .is_some_and(|cause| matches!(server.event(cause).happening, Happening::Event { .. }))
    }

    fn home(&mut self, event: &Event, effect: EffectId, entry: EntryNumber) -> Option<Key> {
        if !self.homes.contains_key(&entry) {
            let is_free =
                |key: &Key| self.lanes.get(&(event.actor, *key)).is_none_or(|lane| open_bar(&lane.bars).is_none());
            let cooling = self.payer(event).filter(|&ability| self.recording.names().price(ability)[1] == Some(effect));
            let home = cooling
                .map(Key::Ability)
                .or_else(|| (0..MOST_SIDE_BY_SIDE).map(|place| Key::Effect(effect, place)).find(is_free));
            self.homes.insert(entry, home);
        }
        self.homes[&entry]
    }

    fn take_in_effect(&mut self, event: &Event, none: Bar) -> Option<(Key, Option<MarkKind>)> {
        let (effect, entry) = effect_of(&event.happening)?;
        let Some(entry) = entry else {
            return match event.happening {
                Happening::Refused { .. } => Some((Key::Effect(effect, 0), Some(MarkKind::Refusal))),
                Happening::Applied { .. }
                    if self
                        .payer(event)
                        .is_none_or(|ability| self.recording.names().price(ability)[0] != Some(effect)) =>
                {
                    Some((Key::Effect(effect, 0), Some(MarkKind::Hit)))
                }
                _ => None,
            };
        };
        let key = self.home(event, effect, entry)?;
        let (cause, is_recharge) = (self.cause(event), self.recording.recharged_by(effect).is_some());
        let is_by_event = self.is_counted_by_event(event);
        let is_ranked = *self.ranked.entry(effect).or_insert_with(|| competes_by_level(self.recording, effect));
        let lane = self.lane(event.actor, key);
        let is_cooldown = matches!(key, Key::Ability(_));
        match event.happening {
            Happening::Retimed { .. } => return Some((key, Some(MarkKind::Retiming))),
            Happening::CountedDown { left, .. } => {
                let bars = if is_cooldown { &mut lane.cooldowns } else { &mut lane.bars };
                count_down(bars, none, (effect, left), is_by_event);
                return Some((key, None));
            }
            _ => {}
        }
        if is_cooldown {
            lane.has_charges |= is_recharge;
            let held = open_bar(&lane.cooldowns).map_or(0, |open| open.stacks);
            let stacks = match event.happening {
                Happening::Applied { stacks, .. } if stacks > 1 => stacks,
                Happening::Applied { .. } => held + 1,
                Happening::StacksDropped { stacks, .. } => stacks,
                Happening::Expired { .. } | Happening::Removed { .. } => 0,
                _ => return None,
            };
            go_on(&mut lane.cooldowns, Bar { stacks, ..none });
            let is_back = matches!(event.happening, Happening::StacksDropped { .. } | Happening::Expired { .. });
            return Some((key, (is_recharge && is_back).then_some(MarkKind::Charge)));
        }
        let is_unlinked = matches!(cause, Some(Happening::Unlinked { .. }));
        let open = open_bar(&lane.bars).map_or(none, |open| Bar {
            stacks: open.stacks,
            is_inhibited: open.is_inhibited,
            level: open.level,
            events_left: open.events_left,
            ..none
        });
        let (next, mark) = match event.happening {
            Happening::Applied { stacks, level, .. } => {
                (Some(Bar { stacks, level: is_ranked.then_some(level), events_left: None, ..open }), None)
            }
            Happening::StacksDropped { stacks, .. } => {
                (Some(Bar { stacks, ..open }), is_unlinked.then_some(MarkKind::Unlinking))
            }
            Happening::Inhibited { .. } => (Some(Bar { is_inhibited: true, ..open }), None),
            Happening::Resumed { .. } => (Some(Bar { is_inhibited: false, ..open }), None),
            Happening::Expired { .. } => (Some(none), None),
            Happening::Removed { .. } if is_unlinked => (Some(none), Some(MarkKind::Unlinking)),
            Happening::Removed { .. } => (Some(none), Some(MarkKind::Removal)),
            Happening::Executed { .. } if matches!(cause, Some(Happening::PartTick { .. })) => {
                (None, Some(MarkKind::PartTick))
            }
            Happening::Executed { .. } => (None, Some(MarkKind::Tick)),
            // With a limit of one, overflowing is only being applied again.
            Happening::Overflowed { .. } if open.stacks > 1 => (None, Some(MarkKind::Overflow)),
            _ => (None, None),
        };
        if let Some(next) = next {
            go_on(&mut lane.bars, next);
        }
        Some((key, mark))
    }
}
