//! Attempts that come a little early, and wait until they can activate (L5).

use crate::asset::NetPolicy;
use crate::formula::Reasons;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::observe::{Cause, Happening};
use crate::sim::store::{Aim, Buffered, Payload};

/// Seconds between tries, where a check reads something that no signal announces.
const UNSTEADY_INTERVAL: f64 = 0.01;

impl Sim<'_> {
    /// A `Press` or an `Activate`. Returns what stands in its way for now.
    #[inline]
    pub fn activate_or_wait(&mut self, actor: ActorId, ability: AbilityId, aim: Aim) -> Reasons {
        match &self.library.abilities[ability].buffer {
            Some(buffer) if self.starts_here(actor, ability) && !self.store.actors[actor].is_gone => {
                let site = self.library.abilities[ability].site;
                self.nested(actor, site, |this| this.attempt_with_buffer(actor, ability, buffer, aim))
            }
            _ => self.activate(actor, ability, aim, &Payload::NOTHING),
        }
    }

    /// Whether an attempt now would be buffered.
    pub(super) fn would_wait(&mut self, actor: ActorId, ability: AbilityId, aim: Aim) -> bool {
        let Some(buffer) = &self.library.abilities[ability].buffer else { return false };
        let waits = |this: &mut Self| {
            let attempt = this.prepare(actor, ability, aim, &Payload::NOTHING);
            Time::wait(this.evaluate(&buffer.seconds, &attempt.context(&Payload::NOTHING))) > Time::ZERO
                && this.clear_to_activate(actor, ability, aim, &Payload::NOTHING).is_err()
        };
        self.starts_here(actor, ability) && self.dry_run(actor, |this| this.quietly(waits))
    }

    #[inline(never)]
    fn attempt_with_buffer(&mut self, actor: ActorId, ability: AbilityId, buffer: &BufferDef, aim: Aim) -> Reasons {
        let reasons = match self.clear_to_activate(actor, ability, aim, &Payload::NOTHING) {
            Ok(attempt) => self.begin(attempt, &Payload::NOTHING),
            Err(reasons) => reasons,
        };
        if reasons.is_empty() {
            return reasons;
        }
        let attempt = self.dry_run(actor, |this| this.prepare(actor, ability, aim, &Payload::NOTHING));
        let until = self.now() + Time::wait(self.evaluate(&buffer.seconds, &attempt.context(&Payload::NOTHING)));
        if until == self.now() || self.store.actors[actor].is_gone {
            self.tell(actor, Happening::Failed { ability, reasons });
            return reasons;
        }
        self.because(actor, Happening::Buffered { ability, reasons, until }, |this| {
            // A client does not predict what has to wait. It shows it when the server has started it (N6).
            if !this.is_a_client() || this.library.abilities[ability].net_policy == NetPolicy::LocalOnly {
                let (age, target) = (this.store.next_age(), attempt.target);
                this.keep_buffered(actor, Buffered { age, ability, target, point: aim.point, until, next_try: until });
            }
        });
        reasons
    }

    fn keep_buffered(&mut self, actor: ActorId, mut buffered: Buffered) {
        let older = self.store.take_buffered(self.library, actor);
        buffered.next_try = self.next_try(&buffered);
        self.keep_cause(Cause::OfAge(buffered.age));
        let timer = self.store.add_buffered(self.library, actor, buffered);
        self.set_timer(timer);
        if let Some(Buffered { age, ability, target, point, .. }) = older {
            self.with_cause(None, |this| {
                this.resume_cause(Cause::OfAge(age));
                this.activate(actor, ability, Aim { target: Some(target), point }, &Payload::NOTHING);
            });
        }
    }

    /// Unless a signal wakes it sooner.
    fn next_try(&self, buffered: &Buffered) -> Time {
        if !self.library.abilities[buffered.ability].buffer.as_ref().is_some_and(|buffer| buffer.is_unsteady) {
            return buffered.until;
        }
        let interval = Time::from_seconds(UNSTEADY_INTERVAL).microseconds();
        let since_latest = Time::from_microseconds(self.now().microseconds() % interval);
        buffered.until.min(self.now() - since_latest + Time::from_microseconds(interval))
    }

    /// Something that its checks read has changed. It is tried after this instant's other timers.
    pub(in crate::sim) fn wake_buffered(&mut self, actor: ActorId) {
        self.try_buffered_at(actor, self.now());
    }

    fn try_buffered_at(&mut self, actor: ActorId, at: Time) {
        if let Some(timer) = self.store.set_next_try(actor, at) {
            self.set_timer(timer);
        }
    }

    pub(in crate::sim) fn retry_buffered(&mut self, actor: ActorId) {
        let Some(&buffered @ Buffered { age, ability, target, point, until, .. }) =
            self.store.actors[actor].buffered.as_deref()
        else {
            return;
        };
        self.resume_cause(Cause::OfAge(age));
        if !self.spend(actor, self.library.abilities[ability].site) {
            self.store.take_buffered(self.library, actor);
            return;
        }
        let could = |this: &mut Self| {
            this.clear_to_activate(actor, ability, Aim { target: Some(target), point }, &Payload::NOTHING).is_ok()
        };
        if self.now() < until && !self.dry_run(actor, |this| this.quietly(could)) {
            return self.try_buffered_at(actor, self.next_try(&buffered));
        }
        self.store.take_buffered(self.library, actor);
        self.activate(actor, ability, Aim { target: Some(target), point }, &Payload::NOTHING);
    }
}
