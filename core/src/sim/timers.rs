//! Sets timers and sets them off (T2). The facts say when each thing is due, and the clock is their index.

use std::collections::BTreeSet;

use super::Sim;
use super::clock::{Order, Subject, Time, Timer};
use super::ids::Age;
use super::store::Facts;

/// When the facts have it due, and its age. Its id may be another's by now, or nobody's.
#[inline(always)]
fn due(facts: &Facts, subject: Subject) -> Option<(Time, Age)> {
    match subject {
        Subject::Tick(entry) => facts.entries.get(entry).and_then(|entry| Some((entry.ticks?.due, entry.age))),
        Subject::Expiry(entry) => {
            let timed = facts.entries.get(entry).filter(|entry| !entry.counts_events)?;
            Some((timed.end?, timed.age))
        }
        Subject::Buffered(actor) => facts.actors[actor].buffered.as_ref().map(|kept| (kept.next_try, kept.age)),
        Subject::Tenure(actor) => facts.actors[actor].tenure.as_ref().map(|tenure| (tenure.end, tenure.age)),
        Subject::Place(actor) => Some((facts.actors[actor].alarm, facts.actors[actor].serial.into())),
        Subject::Wait(wait) => facts.waits.get(wait)?.alarm.map(|alarm| (alarm.at, alarm.age)),
        Subject::Application(delayed) => facts.delayed.get(delayed).map(|delayed| (delayed.due, delayed.age)),
        Subject::Projectile(flying) => facts.projectiles.get(flying).and_then(|flying| Some((flying.due?, flying.age))),
    }
}

/// The one that the facts call for, with no chain. What is never due has none.
#[inline(always)]
fn timer_of(facts: &Facts, subject: Subject) -> Option<Timer> {
    let (at, age) = due(facts, subject)?;
    (at != Time::NEVER).then(|| Timer { at, order: Order::new(subject, age), subject, chain: None })
}

#[inline(always)]
fn applies(facts: &Facts, timer: &Timer) -> bool {
    due(facts, timer.subject).is_some_and(|(at, age)| at == timer.at && Order::new(timer.subject, age) == timer.order)
}

fn most_timers(Facts { actors, entries, waits, delayed, projectiles, .. }: &Facts) -> usize {
    3 * actors.len() + 2 * entries.len() + waits.len() + delayed.len() + projectiles.len()
}

/// A crowd's facts do not fit in the processor's cache. Read together, they are fetched side by side, and not one by one
/// as each timer goes off.
#[inline(never)]
fn prefetch(facts: &Facts, subjects: impl Iterator<Item = Subject>) {
    for subject in subjects {
        std::hint::black_box(due(facts, subject));
    }
}

impl Sim<'_> {
    /// For when the facts now have it due.
    #[inline(always)]
    pub(super) fn set_timer(&mut self, subject: Subject) {
        if let Some(timer) = timer_of(&self.store, subject) {
            let chain = (timer.at <= self.now()).then(|| self.limits.chain_to_resume());
            self.clock.set(Timer { chain, ..timer });
        }
    }

    /// All that can have a timer. A client's entries and actors change only as the server says.
    fn subjects(&self) -> Vec<Subject> {
        let Facts { actors, entries, waits, delayed, projectiles, .. } = &*self.store;
        let mut subjects = Vec::with_capacity(most_timers(&self.store));
        if !self.is_a_client() {
            subjects.extend(entries.iter().flat_map(|(entry, _)| [Subject::Tick(entry), Subject::Expiry(entry)]));
            subjects.extend(actors.ids().flat_map(|actor| [Subject::Tenure(actor), Subject::Place(actor)]));
        }
        subjects.extend(waits.iter().map(|(wait, _)| Subject::Wait(wait)));
        subjects.extend(delayed.iter().map(|(delayed, _)| Subject::Application(delayed)));
        subjects.extend(projectiles.iter().map(|(projectile, _)| Subject::Projectile(projectile)));
        subjects.extend(actors.ids().map(Subject::Buffered));
        subjects
    }

    /// After the facts were replaced.
    pub(super) fn rebuild_timers(&mut self, now: Time) {
        self.clock.recycle(now);
        for subject in self.subjects() {
            if let Some(timer) = timer_of(&self.store, subject) {
                self.clock.set(timer);
            }
        }
    }

    pub(super) fn verify_timers(&self) {
        let timers = self.clock.timers().into_iter().filter(|timer| applies(&self.store, timer));
        let timed: BTreeSet<Subject> = timers.map(|timer| timer.subject).collect();
        for subject in self.subjects() {
            let is_due = timer_of(&self.store, subject).is_some();
            assert_eq!(is_due, timed.contains(&subject), "the timer of {subject:?}");
        }
    }

    #[inline(always)]
    pub fn move_clock(&mut self, to: Time) {
        if to > self.now() {
            self.clock.move_to(to);
            self.limits.start_instant();
            if self.clock.needs_sweeping(|| most_timers(&self.store)) {
                self.clock.sweep(&|timer| applies(&self.store, timer));
            }
        }
    }

    /// Runs the first timer of this instant, and says whether there was one.
    #[inline(always)]
    pub fn fire_timer(&mut self) -> bool {
        let is_due = !self.clock.finish_instant();
        if is_due {
            self.fire_due_timer();
        }
        is_due
    }

    #[inline(never)]
    fn fire_due_timer(&mut self) {
        let Some(timer) = self.clock.pop_due() else { return };
        if let Some(next) = self.clock.subjects_to_prefetch() {
            prefetch(&self.store, next);
        }
        if !applies(&self.store, &timer) {
            return;
        }
        self.resume_chain(timer.chain, |this| {
            if this.limits.is_watching() { this.fire_watched(timer.subject) } else { this.fire(timer.subject) }
        });
    }

    #[inline(always)]
    pub(super) fn fire(&mut self, subject: Subject) {
        match subject {
            Subject::Tick(entry) => self.tick(entry),
            Subject::Expiry(entry) => self.run_out(entry),
            Subject::Wait(wait) => self.fire_wait_timer(wait),
            Subject::Application(delayed) => self.apply_delayed(delayed),
            Subject::Projectile(projectile) => self.land_projectile(projectile),
            Subject::Buffered(actor) => self.retry_buffered(actor),
            Subject::Tenure(actor) => self.end_tenure(actor),
            Subject::Place(actor) => self.review_place(actor),
        }
    }

    pub fn advance_to(&mut self, end: Time) {
        loop {
            let next = self.clock.next_time().map_or(end, |next| next.min(end));
            self.move_clock(next);
            while self.fire_timer() {}
            if next == end {
                return;
            }
        }
    }
}
