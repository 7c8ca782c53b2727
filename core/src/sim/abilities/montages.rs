//! Montages, with their notifies and windows (A10).

use super::Visit;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::effects::GameplayEvent;
use crate::sim::ids::WaitId;
use crate::sim::observe::{Cause, Happening};
use crate::sim::store::{Montage, Pace, Progress, Wait};

impl Montage {
    /// When it gets so many of its own seconds in.
    #[inline(always)]
    fn time_of(&self, started: Time, position: f64) -> Time {
        match &self.pace {
            Some(pace) if self.played_to.is_none() => pace.time_of(position),
            _ => started + Time::wait(position / self.rate),
        }
    }
}

impl<'l> Sim<'l> {
    /// Only a live montage can have a rate of 0 or less.
    pub(super) fn play_montage(&mut self, visit: Visit, seconds: f64, rate: f64, is_live: bool) {
        let now = self.now();
        let pace = is_live.then(|| Pace { since: now, position: 0.0, length: seconds, speed: rate.max(0.0) });
        let is_left = self.store.settings.left_to_game.montages && self.asks_game_at(visit, &[seconds, rate], None);
        let (rate, played_to) = (if rate > 0.0 { rate } else { 1.0 }, is_left.then_some(now));
        let mut montage = Montage { rate, end: now, next_mark: 0, played_to, pace };
        montage.end = montage.time_of(now, seconds);
        let Some(wait) = self.add_wait(visit, Progress::Montage(montage), None) else { return };
        let owner = self.store.waits[wait].owner;
        let old = self.store.set_montage(owner, wait);
        self.pass_windows(wait);
        let Some(old) = old else { return self.step() };
        // The old one stops even where its pin is too deep to run, so that there are never two.
        let held @ &Wait { run, flow, .. } = &self.store.waits[old];
        let node = held.definition(self.library);
        self.drop_wait(old);
        self.step();
        self.nested(owner, node.site, |this| this.run_pin(run, &node.other, flow));
        self.flow_finished(run);
    }

    pub(super) fn reach_mark(&mut self, wait: WaitId) {
        let held @ &Wait { owner, flow, .. } = &self.store.waits[wait];
        let node = held.definition(self.library);
        match self.next_mark(wait).1 {
            None => self.resume_flow(wait, false, |this, run| this.run_pin(run, &node.then, flow)),
            Some(Mark::Notify(tag, wires)) => {
                self.pass_mark(wait);
                self.set_montage_alarm(wait, self.next_mark(wait).0);
                self.resume_flow(wait, true, |this, run| {
                    if let Some(tag) = *tag {
                        let (other, sender) =
                            ((flow.target != owner).then_some(flow.target), this.store.runs[run].spec.origin);
                        this.send_event(GameplayEvent { to: owner, tag, value: 0.0, other, sender }, node.site);
                    }
                    this.run_pin(run, wires, flow);
                });
            }
            Some(Mark::Open(_) | Mark::Close(_)) => {
                self.pass_windows(wait);
                self.step();
            }
        }
    }

    /// Opens and closes the windows that are due, and sets the alarm for what comes next.
    fn pass_windows(&mut self, wait: WaitId) {
        let reached = self.montage(wait).and_then(|montage| montage.played_to).unwrap_or(self.now());
        loop {
            match self.next_mark(wait) {
                (at, Some(mark @ (&Mark::Open(tag) | &Mark::Close(tag)))) if at <= reached => {
                    self.pass_mark(wait);
                    self.turn_window(wait, tag, matches!(mark, Mark::Open(_)));
                }
                (at, _) => return self.set_montage_alarm(wait, at),
            }
        }
    }

    fn pass_mark(&mut self, wait: WaitId) {
        if let Progress::Montage(montage) = self.store.progress_mut(wait) {
            montage.next_mark += 1;
        }
    }

    pub(super) fn turn_window(&mut self, wait: WaitId, tag: TagId, is_open: bool) {
        let held = &self.store.waits[wait];
        let (owner, site) = (held.owner, held.definition(self.library).site);
        self.because(owner, Happening::Window { site, tag, is_open }, |this| {
            this.changing_tags(owner, |store, library, listener| {
                store.set_window(library, wait, tag, is_open, listener)
            });
        });
    }

    #[inline(always)]
    pub(super) fn set_montage_alarm(&mut self, wait: WaitId, at: Time) {
        if self.montage(wait).is_some_and(|montage| montage.played_to.is_none()) {
            self.set_alarm(wait, at, self.store.waits[wait].age);
        }
    }

    /// `None` once it is over.
    #[inline]
    fn montage(&self, wait: WaitId) -> Option<&Montage> {
        match &self.store.waits[wait] {
            Wait { progress: Progress::Montage(montage), is_gone: false, .. } => Some(montage),
            _ => None,
        }
    }

    /// The marks that the montage will reach before it ends, each with its time.
    #[inline(always)]
    fn marks_ahead<'m>(
        &self,
        wait: WaitId,
        montage: &'m Montage,
    ) -> impl Iterator<Item = (Time, &'l Mark)> + use<'l, 'm> {
        let (held @ &Wait { started, .. }, &Montage { end, next_mark, .. }) = (&self.store.waits[wait], montage);
        let marks =
            if let Task::Montage { marks, .. } = &held.definition(self.library).task { &marks[..] } else { &[] };
        let timed = marks[next_mark as usize..].iter().map(move |(at, mark)| (montage.time_of(started, *at), mark));
        timed.take_while(move |&(at, _)| at <= end)
    }

    /// When a montage next does something, and what; `None` is its end.
    #[inline(always)]
    pub(super) fn next_mark(&self, wait: WaitId) -> (Time, Option<&'l Mark>) {
        let Some(montage) = self.montage(wait) else { return (Time::NEVER, None) };
        self.marks_ahead(wait, montage).next().map_or((montage.end, None), |(at, mark)| (at, Some(mark)))
    }
}

/// Montages that a game plays.
impl Sim<'_> {
    /// Takes it through each mark up to `until`, or through the notify `last`.
    pub fn play_on(&mut self, wait: WaitId, until: Time, last: Option<TagId>) {
        self.resume_cause(Cause::OfAge(self.store.waits[wait].age));
        while self.montage(wait).is_some()
            && let (at, mark) = self.next_mark(wait)
            && at <= until
        {
            if let Progress::Montage(montage) = self.store.progress_mut(wait) {
                montage.played_to = Some(at);
            }
            self.reach_mark(wait);
            if mark.is_none_or(|mark| mark.is_notify(last)) {
                return;
            }
        }
        if self.montage(wait).is_some()
            && let Progress::Montage(montage) = self.store.progress_mut(wait)
        {
            montage.played_to = montage.played_to.max(Some(until));
        }
    }

    pub fn has_notify_ahead(&self, wait: WaitId, tag: TagId) -> bool {
        self.montage(wait)
            .is_some_and(|montage| self.marks_ahead(wait, montage).any(|(_, mark)| mark.is_notify(Some(tag))))
    }
}
