//! Bounds the work that a game's world does as its time passes (T8).
//!
//! Work runs up a debt, which the world's own time pays off, so slicing and the wall clock have no say. Once the debt
//! is high, each item of T2 is put down to an asset. When it is too high, the one that did most is banned for a while.

use super::Sim;
use super::clock::{Subject, Time};
use super::ids::EntryId;
use super::observe::Fault;
use super::store::{Ban, Culprit, Workload};
use crate::library::*;

/// Each actor that the game has spawned adds this to the work of a second, and a tenth of it to the highest debt.
const WORK_PER_ACTOR: u64 = 2_000;
const BAN: Time = Time::from_microseconds(10_000_000);
/// A ban is for those actors alone that did more than one part in so many of its culprit's work, if any did.
const FEW_ACTORS: u64 = 100;

impl Sim<'_> {
    /// The work of a second, and the highest debt.
    #[inline]
    fn allowance(&self) -> Option<(u64, u64)> {
        let (base, more) = (self.store.settings.work_per_second?, WORK_PER_ACTOR * u64::from(self.store.unsummoned()));
        Some((base.saturating_add(more), base.saturating_add(more / 10)))
    }

    /// As a game's `advance` begins. The work of its other calls is its own to limit.
    #[inline]
    pub fn open_account(&mut self) {
        self.limits.set_debt(self.store.workload.debt);
        self.review_account();
    }

    #[inline]
    pub fn close_account(&mut self) {
        let debt = if self.store.settings.work_per_second.is_some() { self.limits.debt() } else { 0 };
        self.store.workload_mut().debt = debt;
        self.limits.watch_from(u64::MAX);
    }

    /// Before the clock moves there.
    #[inline]
    pub fn pay_until(&mut self, then: Time) {
        if self.limits.debt() > 0
            && let Some((per_second, _)) = self.allowance()
        {
            // From the start, so that short steps add up to a long one.
            let earned = |time: Time| time.microseconds() as u128 * u128::from(per_second) / 1_000_000;
            let paid = (earned(then) - earned(self.now())).try_into().unwrap_or(u64::MAX);
            self.limits.set_debt(self.limits.debt().saturating_sub(paid));
        }
        self.store.workload_mut().bans.retain(|ban| ban.until > then);
        self.review_account();
    }

    #[inline]
    fn review_account(&mut self) {
        let high = self.allowance().map_or(u64::MAX, |(_, highest)| highest / 2);
        let Workload { blame, blamed, bans, .. } = self.store.workload_mut();
        if *blamed > 0 && self.limits.debt() < high {
            blame.clear();
            *blamed = 0;
        }
        self.limits.watch_from(if bans.is_empty() { high } else { 0 });
    }

    /// For an actor's own decisions.
    pub(super) fn own_doing(&self, actor: ActorId) -> Culprit {
        Culprit::Actor(self.store.actors[actor].template.as_ref().map(|name| name.hash).unwrap_or_default())
    }

    /// With the actor that holds it.
    fn culprit_of(&self, subject: Subject) -> (Culprit, ActorId) {
        let store = &self.store;
        let of_entry = |entry| (Culprit::Effect(store.entries[entry].effect), store.entries[entry].target);
        match subject {
            Subject::Tick(entry) | Subject::Expiry(entry) => of_entry(entry),
            Subject::Wait(wait) => (Culprit::Ability(store.waits[wait].ability), store.waits[wait].owner),
            Subject::Application(id) => (Culprit::Effect(store.delayed[id].effect), store.delayed[id].target),
            Subject::Projectile(id) => {
                (Culprit::Ability(store.projectiles[id].ability), store.projectiles[id].spec.source)
            }
            Subject::Buffered(actor) => {
                let kept = store.actors[actor].buffered.as_ref();
                (kept.map_or(self.own_doing(actor), |kept| Culprit::Ability(kept.ability)), actor)
            }
            Subject::Place(actor) => self.area_to_cross(actor).map_or((self.own_doing(actor), actor), of_entry),
            Subject::Tenure(actor) => (self.own_doing(actor), actor),
        }
    }

    pub(super) fn is_banned(&self, culprit: Culprit, actor: ActorId) -> bool {
        let serial = self.store.actors[actor].serial;
        let is_for_it = |ban: &Ban| ban.actors.is_empty() || ban.actors.binary_search(&serial).is_ok();
        self.store.workload.bans.iter().any(|ban| ban.culprit == culprit && is_for_it(ban))
    }

    /// Such an area closes when it would take somebody in.
    #[inline]
    pub(super) fn is_area_banned(&self, entry: EntryId) -> bool {
        let held = &self.store.entries[entry];
        self.limits.is_watching() && self.is_banned(Culprit::Effect(held.effect), held.target)
    }

    /// In the place of a timer's usual work, while the debt is high or something is banned.
    #[cold]
    pub(super) fn fire_watched(&mut self, subject: Subject) {
        let ((culprit, actor), before) = (self.culprit_of(subject), self.limits.debt() - 1);
        if self.is_banned(culprit, actor) {
            self.discard(subject);
            return self.limits.set_debt(before);
        }
        self.fire(subject);
        self.blame(culprit, actor, before);
    }

    /// Ends what a timer is for, without the actions of its end, which could start it again.
    fn discard(&mut self, subject: Subject) {
        match subject {
            Subject::Tick(entry) | Subject::Expiry(entry) => self.discard_entry(entry),
            Subject::Wait(wait) => self.discard_run(self.store.waits[wait].run),
            Subject::Application(delayed) => _ = self.store.take_delayed(delayed),
            Subject::Projectile(projectile) => self.end_flight(projectile),
            Subject::Buffered(actor) => _ = self.store.take_buffered(self.library, actor),
            Subject::Tenure(actor) => {
                for run in self.store.runs_on(actor).collect::<Vec<_>>() {
                    self.discard_run(run);
                }
                self.end_tenure(actor);
            }
            Subject::Place(actor) => self.review_place(actor),
        }
    }

    /// Puts the work since the debt was `before` down to an asset on this actor.
    #[cold]
    pub(super) fn blame(&mut self, culprit: Culprit, actor: ActorId, before: u64) {
        let (Some((_, highest)), debt) = (self.allowance(), self.limits.debt()) else { return };
        if before < highest / 2 || debt <= before {
            return;
        }
        let key = (culprit, self.store.actors[actor].serial);
        let Workload { blame, blamed, .. } = self.store.workload_mut();
        blame.insert(key, blame.get(key).unwrap_or(0) + debt - before);
        *blamed += debt - before;
        if debt > highest && *blamed >= highest / 2 {
            self.ban_the_worst(actor);
        }
    }

    /// The fault is told on the actor that did most, or on `latest` if that one has gone.
    fn ban_the_worst(&mut self, latest: ActorId) {
        let shares: Vec<((Culprit, u32), u64)> = self.store.workload.blame.iter().collect();
        let sum = |shares: &[((Culprit, u32), u64)]| shares.iter().map(|(_, work)| work).sum::<u64>();
        let Some(worst) = shares.chunk_by(|one, other| one.0.0 == other.0.0).max_by_key(|own| sum(own)) else { return };
        let (culprit, total, until) = (worst[0].0.0, sum(worst), self.now() + BAN);
        // What runs away again while it is banned has spread.
        let is_first = self.store.workload.bans.iter().all(|ban| ban.culprit != culprit);
        let guilty = worst.iter().filter(|(_, work)| is_first && work * FEW_ACTORS > total);
        let actors = guilty.map(|((_, serial), _)| *serial).collect();

        let Workload { blame, blamed, bans, .. } = self.store.workload_mut();
        for &(key, _) in worst {
            blame.remove(key);
        }
        *blamed -= total;
        bans.push(Ban { culprit, until, actors });
        self.limits.set_debt(self.limits.debt().saturating_sub(total));
        self.limits.watch_from(0);
        // Or it would depend on their skips when swings are stopped.
        self.stop_skipping_tests();

        let busiest = worst.iter().max_by_key(|(_, work)| *work).map(|((_, serial), _)| *serial);
        let actors = &self.store.actors;
        let actor = actors.ids().find(|&actor| Some(actors[actor].serial) == busiest && !actors[actor].is_gone);
        let site = match culprit {
            Culprit::Effect(effect) => Some(self.library.effects[effect].site),
            Culprit::Ability(ability) => Some(self.library.abilities[ability].site),
            Culprit::Actor(template) => self.library.actors.get(&template).and_then(|template| template.site),
        };
        if let Some(site) = site {
            self.fault(actor.unwrap_or(latest), Fault::RanAway, site);
        }
    }
}
