//! Delays, repeats and montages whose lengths follow their formulas (L1).

use crate::formula::tolerance::equal;
use crate::library::code::Code;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::WaitId;
use crate::sim::observe::Happening;
use crate::sim::store::{Montage, Pace, Progress, Wait};
use crate::sim::values::Context;

impl Pace {
    /// When it gets to a place, if it goes on like this.
    pub(super) fn time_of(&self, position: f64) -> Time {
        if position <= self.position {
            self.since
        } else if self.speed > 0.0 {
            self.since + Time::wait((position - self.position) / self.speed)
        } else {
            Time::NEVER
        }
    }
}

impl Sim<'_> {
    /// Says whether the wait is one that can have a live length. It makes no step.
    pub(in crate::sim) fn retime_wait(&mut self, wait: WaitId) -> bool {
        let held @ &Wait { run, flow, is_gone: false, .. } = &self.store.waits[wait] else { return false };
        let (task, progress) = (&held.definition(self.library).task, &held.progress);
        if !matches!(task, Task::Delay(_) | Task::Repeat { .. } | Task::Montage { .. }) {
            return false;
        }
        let spec = self.store.runs[run].spec.clone();
        let context = self.flow_context(run, &spec, &flow);
        match (task, progress) {
            (Task::Delay(length), &Progress::Live(old)) if length.is_live => {
                if let Some((seconds, _)) = self.stretch_alarm(wait, length, old, &context) {
                    *self.store.progress_mut(wait) = Progress::Live(seconds);
                }
            }
            (Task::Repeat { every: length, .. }, &Progress::Laps { every, next, times }) if length.is_live => {
                if let Some((every, due)) = self.stretch_alarm(wait, length, every, &context) {
                    *self.store.progress_mut(wait) = Progress::Laps { every, next, times };
                    self.store.set_wait_start(wait, due - Time::ZERO.lap(next.into(), every));
                }
            }
            (Task::Montage { seconds, rate, .. }, &Progress::Montage(montage)) => {
                self.change_pace(wait, montage, [seconds, rate], &context);
            }
            _ => {}
        }
        true
    }

    /// Returns the new length and the new time of the alarm, if they have changed.
    fn stretch_alarm(&mut self, wait: WaitId, length: &Code, old: f64, context: &Context) -> Option<(f64, Time)> {
        let held @ &Wait { owner, alarm: Some(alarm), .. } = &self.store.waits[wait] else { return None };
        let node = held.definition(self.library).site;
        let (seconds, inputs) = self.new_length(length, old, context)?;
        let to = alarm.at.stretched(self.now(), seconds / old);
        self.set_alarm(wait, to, alarm.age);
        self.tell(owner, Happening::WaitRetimed { node, from: alarm.at, to, inputs });
        Some((seconds, to))
    }

    fn change_pace(&mut self, wait: WaitId, mut montage: Montage, [seconds, rate]: [&Code; 2], context: &Context) {
        let Some(pace) = montage.pace else { return };
        let (speed, inputs) = self.with_inputs(|this| {
            let mut speed = if rate.is_live { this.evaluate(rate, context).max(0.0) } else { montage.rate };
            if seconds.is_live {
                let length = this.evaluate(seconds, context);
                speed *= pace.length / this.interval(length, context.spec.source, seconds.site);
            }
            speed.min(f64::MAX)
        });
        if equal(speed, pace.speed) {
            return self.forget_inputs(inputs);
        }
        let (held, now) = (&self.store.waits[wait], self.now());
        let (owner, node) = (held.owner, held.definition(self.library));
        let mut position = pace.position + (now - pace.since).seconds() * pace.speed;
        // What is due in this instant stays so, whatever the rounding.
        let marks = if let Task::Montage { marks, .. } = &node.task { &marks[..] } else { &[] };
        for at in marks.iter().skip(montage.next_mark as usize).map(|(at, _)| *at).chain([pace.length]) {
            if pace.time_of(at) <= now {
                position = position.max(at);
            }
        }
        let (pace, from) = (Pace { since: now, position, speed, ..pace }, montage.end);
        montage.pace = Some(pace);
        // A game that plays it goes by its own animation, and is only told.
        if montage.played_to.is_none() {
            montage.end = pace.time_of(pace.length);
        }
        *self.store.progress_mut(wait) = Progress::Montage(montage);
        self.set_montage_alarm(wait, self.next_mark(wait).0);
        self.tell_of_rate(wait, speed);
        self.tell(owner, Happening::WaitRetimed { node: node.site, from, to: montage.end, inputs });
    }
}
