//! The observer of a game's world, which keeps events until they are drained.

use std::time::Duration;

use super::events::{Event, EventKind};
use super::{Fault, Happening, Obstacles};
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::handles::{ActorHandle, EntryHandle, TaskHandle};
use crate::sim::store::{EntryNumber, Facts, Progress, Swing, Wait};

#[derive(Clone, Debug, Default)]
pub(crate) struct Outbox {
    queued: Vec<Queued>,
    /// One for each [`CompactKind::Other`].
    others: Vec<EventKind>,
}

#[derive(Clone, Copy, Debug)]
struct Queued {
    time: Time,
    actor: ActorHandle,
    compact: CompactKind,
}

/// The events of a tick are most of all that there are, so they wait in half the room of an [`EventKind`].
#[derive(Clone, Copy, Debug)]
enum CompactKind {
    Executed { effect: EffectKey, entry: Option<EntryNumber> },
    Wrote { attribute: AttributeKey, change: f64 },
    Changed { attribute: AttributeKey, base: f64, current: f64 },
    Other,
}

impl Outbox {
    #[inline]
    pub fn drain(&mut self) -> impl Iterator<Item = Event> {
        // The latest time in both forms, since turning one into the other takes a division.
        let (mut others, mut latest) = (self.others.drain(..), (Time::ZERO, Duration::ZERO));
        self.queued.drain(..).map(move |Queued { time, actor, compact }| {
            if latest.0 != time {
                latest = (time, time.duration());
            }
            let kind = match compact {
                CompactKind::Executed { effect, entry } => {
                    EventKind::Executed { effect, entry: entry.map(|number| EntryHandle { actor, age: number.0 }) }
                }
                CompactKind::Wrote { attribute, change } => EventKind::Wrote { attribute, change },
                CompactKind::Changed { attribute, base, current } => {
                    EventKind::AttributeChanged { attribute, base, current }
                }
                CompactKind::Other => others.next().expect("the two are pushed together"),
            };
            Event { time: latest.1, actor, kind }
        })
    }

    /// Inlined, each caller is left with its own arm.
    #[inline(always)]
    pub(super) fn tell(&mut self, library: &Library, facts: &Facts, time: Time, actor: ActorId, happening: Happening) {
        let keys = &library.catalogue;
        let compact = match happening {
            Happening::Executed { effect, entry } => CompactKind::Executed { effect: keys[effect], entry },
            Happening::Wrote { attribute, change, .. } => CompactKind::Wrote { attribute: keys[attribute], change },
            Happening::Changed { attribute, base, current } => {
                CompactKind::Changed { attribute: keys[attribute], base, current }
            }
            _ => return self.tell_other(library, facts, time, &(actor, happening)),
        };
        self.queued.push(Queued { time, actor: facts.handle(actor), compact });
    }

    #[inline(never)]
    fn tell_other(
        &mut self,
        library: &Library,
        facts: &Facts,
        now: Time,
        &(actor, ref happening): &(ActorId, Happening),
    ) {
        use {EventKind as Kind, Happening as Is};
        let (keys, who) = (&library.catalogue, |actor| facts.handle(actor));
        let held = |number: EntryNumber| EntryHandle { actor: who(actor), age: number.0 };
        let kind = match *happening {
            Is::Applied { effect, entry, source, stacks, .. } => {
                Kind::Applied { effect: keys[effect], source: who(source), entry: entry.map(held), stacks }
            }
            Is::Refused { effect, source, reasons } => {
                Kind::Refused { effect: keys[effect], source: who(source), obstacles: Obstacles(reasons) }
            }
            Is::Inhibited { effect, entry } => {
                Kind::Inhibited { effect: keys[effect], entry: held(entry), is_inhibited: true }
            }
            Is::Resumed { effect, entry } => {
                Kind::Inhibited { effect: keys[effect], entry: held(entry), is_inhibited: false }
            }
            Is::StacksDropped { effect, entry, stacks } => {
                Kind::StacksDropped { effect: keys[effect], entry: held(entry), stacks }
            }
            Is::Expired { effect, entry } => {
                Kind::Removed { effect: keys[effect], entry: held(entry), has_expired: true }
            }
            Is::Removed { effect, entry } => {
                Kind::Removed { effect: keys[effect], entry: held(entry), has_expired: false }
            }
            Is::TagChanged { tag, count } => Kind::TagChanged { tag: keys[tag], count },
            Is::Event { tag, value, other } => Kind::GameplayEvent { tag: keys[tag], value, other: other.map(who) },
            Is::Cue { moment, tag, source, level, magnitude } => {
                Kind::Cue { tag: keys[tag], moment, source: who(source), level, magnitude }
            }
            Is::Granted { ability } => Kind::Granted { ability: keys[ability] },
            Is::Revoked { ability } => Kind::Revoked { ability: keys[ability] },
            Is::Activated { ability, target } => Kind::Activated { ability: keys[ability], target: who(target) },
            Is::Failed { ability, reasons } | Is::CommitFailed { ability, reasons } => {
                Kind::Failed { ability: keys[ability], obstacles: Obstacles(reasons) }
            }
            Is::Committed { ability } => Kind::Committed { ability: keys[ability] },
            Is::Ended { ability, cancelled } => Kind::Ended { ability: keys[ability], was_cancelled: cancelled },
            Is::Summoned { by, template } => {
                let template = Names(library).template(template).as_str().into();
                return self.push_other(now, who(by), Kind::Spawned { template, summon: who(actor) });
            }
            Is::Despawned { .. } => Kind::Despawned,
            Is::TargetSet { target } | Is::Retargeted { target, .. } => Kind::TargetChanged { target: who(target) },
            Is::Pushed { by, distance, seconds } => Kind::Pushed { by: who(by), distance, seconds },
            Is::Entered { effect, entry, holder } | Is::Left { effect, entry, holder, .. } => Kind::AreaCrossed {
                effect: keys[effect],
                entry: EntryHandle { actor: who(holder), age: entry.0 },
                is_inside: matches!(happening, Is::Entered { .. }),
            },
            Is::Fault { fault: fault @ Fault::RanAway, site } => {
                let asset = &library.sites[site].asset;
                Kind::RanAway { name: asset.name.as_str().into(), message: format!("{asset}: {fault}").into() }
            }
            Is::Fault { fault, site } => Kind::Fault { message: format!("{}: {fault}", library.sites[site]).into() },
            Is::Executed { .. } | Is::Wrote { .. } | Is::Changed { .. } => unreachable!("`tell` takes these"),
            Is::Spawned
            | Is::Picked { .. }
            | Is::Scripted { .. }
            | Is::Rotated { .. }
            | Is::Overflowed { .. }
            | Is::EndMoved { .. }
            | Is::Retimed { .. }
            | Is::WaitRetimed { .. }
            | Is::PartTick { .. }
            | Is::CountedDown { .. }
            | Is::Unlinked { .. }
            | Is::Grew { .. }
            | Is::Buffered { .. }
            | Is::Calculated { .. }
            | Is::VariableSet { .. }
            | Is::LevelSet { .. }
            | Is::Input { .. }
            | Is::NodeRan { .. }
            | Is::Hit { .. }
            | Is::Missed { .. }
            | Is::Predicted { .. }
            | Is::Received { .. }
            | Is::RolledBack { .. }
            | Is::Window { .. } => return,
        };
        self.push_other(now, who(actor), kind);
    }

    /// Of a node that has begun to wait, if the game has a part in it.
    pub(super) fn tell_of_wait(&mut self, library: &Library, facts: &Facts, wait: &Wait) {
        if !matches!(wait.progress, Progress::None)
            && let Some(kind) = wait.start(library, facts)
        {
            self.push_other(wait.started, facts.handle(wait.owner), kind);
        }
    }

    pub(super) fn tell_of_rate(&mut self, facts: &Facts, now: Time, wait: &Wait, rate: f64) {
        let actor = facts.handle(wait.owner);
        self.push_other(now, actor, EventKind::MontageRateChanged { task: TaskHandle { actor, age: wait.age }, rate });
    }

    pub(super) fn tell_of_end_of_wait(&mut self, facts: &Facts, now: Time, wait: &Wait) {
        let task = TaskHandle { actor: facts.handle(wait.owner), age: wait.age };
        match wait.progress {
            Progress::Montage(_) => self.push_other(now, task.actor, EventKind::MontageEnded { task }),
            Progress::Swing(Swing { is_left_to_game: true, .. }) | Progress::Dash { .. } => {
                self.push_other(now, task.actor, EventKind::TaskEnded { task });
            }
            _ => {}
        }
    }

    pub(super) fn push_other(&mut self, time: Time, actor: ActorHandle, kind: EventKind) {
        self.queued.push(Queued { time, actor, compact: CompactKind::Other });
        self.others.push(kind);
    }
}
