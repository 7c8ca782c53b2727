//! Montages, with their notifies and windows (A10).

use smallvec::SmallVec;

use super::arena::{InstanceKey, WaitKey};
use super::flows::Flow;
use super::timers::Alarm;
use super::waits::{Wait, Waiting};
use super::*;
use crate::library::*;

impl<'a> Engine<'a> {
    pub(super) fn play_montage(&mut self, instance: InstanceKey, node: u32, flow: Flow, seconds: f64, rate: f64) {
        let end = self.state.now + Time::wait(seconds / rate);
        let waiting = Waiting::Montage {
            rate,
            end,
            next_mark: 0,
            open: SmallVec::new(),
            played_to: self.state.game_plays_montages.then_some(self.state.now),
        };
        let Some(key) = self.add_wait(instance, node, flow, waiting, None) else { return };
        let owner = self.state.waits[key].owner;
        let old = self.state.actors[owner].montage.replace(key);
        self.pass_windows(key);
        let Some(old) = old else { return self.step() };
        // The old one stops even where its pin is too deep to run, so that there are never two (A10).
        let Wait { instance, node, flow, .. } = self.state.waits[old];
        let node = self.node(instance, node);
        self.drop_wait(old);
        self.step();
        self.nested(owner, node.site, |this| this.run_pin(instance, &node.other, flow));
        self.flow_finished(instance);
    }

    pub(super) fn montage_timer(&mut self, key: WaitKey) {
        let Wait { owner, instance, node, flow, .. } = self.state.waits[key];
        let node = self.node(instance, node);
        match self.next_mark(key) {
            (_, None) => self.go_on(key, false, |this, instance| this.run_pin(instance, &node.then, flow)),
            (_, Some(Mark::Notify(tag, pin))) => {
                self.pass_mark(key, None);
                self.set_montage_timer(key);
                self.go_on(key, true, |this, instance| {
                    if let Some(tag) = *tag {
                        let (other, sender) = (
                            Some(flow.target).filter(|target| *target != owner),
                            this.state.instances[instance].spec.origin,
                        );
                        this.send_event(owner, tag, 0.0, other, sender, node.site);
                    }
                    this.run_pin(instance, pin, flow);
                });
            }
            (_, Some(Mark::Open(_) | Mark::Close(_))) => {
                self.pass_windows(key);
                self.step();
            }
        }
    }

    /// Opens and closes the windows that are due, and sets the timer for what comes next.
    fn pass_windows(&mut self, key: WaitKey) {
        while let (at, Some(mark @ (Mark::Open(_) | Mark::Close(_)))) = self.next_mark(key)
            && at <= self.played_to(key).unwrap_or(self.state.now)
        {
            self.pass_mark(key, Some(mark));
        }
        self.set_montage_timer(key);
    }

    fn pass_mark(&mut self, key: WaitKey, window: Option<&Mark>) {
        let Wait { owner, waiting: Waiting::Montage { next_mark, open, .. }, .. } = &mut self.state.waits[key] else {
            return;
        };
        *next_mark += 1;
        let (owner, tag, opens) = match window {
            Some(&Mark::Open(tag)) => (*owner, tag, true),
            Some(&Mark::Close(tag)) => (*owner, tag, false),
            _ => return,
        };
        match open.iter().position(|held| *held == tag).filter(|_| !opens) {
            Some(index) => _ = open.remove(index),
            None => open.push(tag),
        }
        self.turn_window(owner, self.site_of(&self.state.waits[key]), tag, opens);
    }

    fn set_montage_timer(&mut self, key: WaitKey) {
        if self.played_to(key).is_none() {
            self.set_timer(self.next_mark(key).0, self.state.waits[key].age, Alarm::Wait(key));
        }
    }

    /// `None` for a montage that plays by itself, or is over.
    pub(super) fn played_to(&self, key: WaitKey) -> Option<Time> {
        if let Waiting::Montage { played_to, .. } = self.state.waits.get(key)?.waiting { played_to } else { None }
    }

    /// Takes a montage that a game plays through each mark up to `until`, or through the notify `last`.
    pub(super) fn play_on(&mut self, key: WaitKey, until: Time, last: Option<TagId>) {
        while self.played_to(key).is_some()
            && let (at, mark) = self.next_mark(key)
            && at <= until
        {
            if let Waiting::Montage { played_to, .. } = &mut self.state.waits[key].waiting {
                *played_to = Some(at);
            }
            self.montage_timer(key);
            if mark.is_none_or(|mark| mark.is_notify(last)) {
                break;
            }
        }
    }

    pub(super) fn has_notify_ahead(&self, key: WaitKey, tag: TagId) -> bool {
        let wait = &self.state.waits[key];
        let (Waiting::Montage { next_mark, .. }, Task::Montage { marks, .. }) =
            (&wait.waiting, &self.node(wait.instance, wait.node).task)
        else {
            return false;
        };
        marks[*next_mark..].iter().any(|(_, mark)| mark.is_notify(Some(tag)))
    }

    /// When a montage next does something, and what; `None` is its end.
    fn next_mark(&self, key: WaitKey) -> (Time, Option<&'a Mark>) {
        let wait = &self.state.waits[key];
        let (Waiting::Montage { rate, end, next_mark, .. }, Task::Montage { marks, .. }) =
            (&wait.waiting, &self.node(wait.instance, wait.node).task)
        else {
            return (Time::NEVER, None);
        };
        let next = marks.get(*next_mark).map(|(at, mark)| (wait.started + Time::wait(at / rate), Some(mark)));
        next.filter(|(at, _)| at <= end).unwrap_or((*end, None))
    }
}
