//! Finds the field that decides when a node runs, or how long it takes.

use gasworks_core::authoring::*;
use gasworks_project::edit::retiming::{Shift, TimeField, Wire, WrittenTime};

use super::clips::Builder;
use super::{Grip, SAME_TIME};
use crate::report::capitalised;

/// In seconds, of a length that means nothing at 0.
pub(super) const SHORTEST: f64 = 0.01;
/// In seconds. It keeps a slip of the keys from writing what no run could show.
const LONGEST: f64 = 1e6;

/// A field whose time passed on the way to a node.
#[derive(Clone, PartialEq)]
pub(super) struct Lead {
    /// The visit of the node that has the field.
    holder: usize,
    field: TimeField,
    /// More than once for a repeat's later laps.
    times: f64,
}

impl Builder<'_> {
    /// Nearest first, as far back as the start, or as something from outside such as a press.
    pub fn leads(&self, mut index: usize) -> Vec<Lead> {
        let mut leads = Vec::new();
        while index > 0 {
            let visit = &self.visits[index];
            let (mut holder, pin) = (visit.parent, &visit.wire.from);
            let name = self.name(holder).clone();
            let mut passed = |holder, field, times| leads.push(Lead { holder, field, times });
            match self.node(holder) {
                Some(Node::Montage { .. }) if pin.is("interrupted") => break,
                Some(Node::Montage { .. }) if let Some(notify) = pin.notify() => {
                    passed(holder, TimeField::Notify(name, notify), 1.0);
                }
                Some(Node::Montage { .. } | Node::Delay { .. } | Node::Dash { .. } | Node::WeaponTrace { .. })
                    if pin.is("then") =>
                {
                    passed(holder, TimeField::Length(name), 1.0);
                }
                Some(Node::Montage { .. } | Node::Delay { .. } | Node::Dash { .. } | Node::WeaponTrace { .. }) => {}
                Some(Node::Repeat { .. }) => {
                    let laps = self.laps(holder).iter().filter(|lap| **lap < self.time(index) - SAME_TIME).count();
                    if laps > 0 {
                        passed(holder, TimeField::Interval(name), laps as f64);
                    }
                }
                _ if pin.is("timed_out") => passed(holder, TimeField::Timeout(name), 1.0),
                // It was waiting, and something woke it.
                _ if self.visits[holder].span.is_some() => {
                    let Some(waker) = visit.waker else { break };
                    if let Some(notify) = self.notify_sent(waker, self.time(index)) {
                        passed(waker, TimeField::Notify(self.name(waker).clone(), notify), 1.0);
                    } else if self.visits[waker].time != visit.time {
                        break;
                    }
                    holder = waker;
                }
                _ => {}
            }
            index = holder;
        }
        leads
    }

    /// The wire into a visit, or into the `Targets` that runs it for each.
    pub fn entrance(&self, mut index: usize) -> &Wire {
        while self.is_run_for_targets(index) {
            index = self.visits[index].parent;
        }
        &self.visits[index].wire
    }

    pub fn is_run_for_targets(&self, index: usize) -> bool {
        let visit = &self.visits[index];
        visit.wire.from.is("each") && matches!(self.node(visit.parent), Some(Node::Targets { .. }))
    }

    /// Moves a visit by the last wait before it.
    pub fn moving(&self, index: usize) -> Grip {
        if index == 0 {
            return Err("It has no nodes, so it commits as it is activated.".into());
        }
        let Some(Lead { holder, field, times }) = self.leads(index).into_iter().next() else {
            let field = TimeField::NewDelay(self.entrance(index).clone());
            return Ok(vec![Shift { field, written: WrittenTime::plain(0.0), gain: 1.0, least: 0.0, most: LONGEST }]);
        };
        self.changing(holder, field, times)
    }

    /// Moves what comes after a field of this visit's node has passed so many times.
    pub fn changing(&self, holder: usize, field: TimeField, times: f64) -> Grip {
        let span = self.visits[holder].span;
        let (length, level) = span.map_or((0.0, 1.0), |span| (span.seconds.unwrap_or(0.0), span.level));
        let (value, least, most) = match (&field, self.node(holder)) {
            (TimeField::Notify(_, index), Some(Node::Montage { notifies, .. })) => {
                let at = notifies[*index].at.0.max(0.0);
                (at, 0.0, length.max(at))
            }
            // A notify that is left beyond the end would never fire.
            (TimeField::Length(_), Some(Node::Montage { notifies, .. })) => {
                let reached = notifies.iter().map(|notify| notify.at.0).filter(|at| *at <= length + SAME_TIME);
                (length, reached.fold(0.0, f64::max), LONGEST)
            }
            (TimeField::Length(_), Some(Node::Delay { .. })) => (length, 0.0, LONGEST),
            _ => (length, SHORTEST, LONGEST),
        };
        // In a loop, the same field has passed in each earlier round too.
        let before: f64 = self.leads(holder).iter().filter(|lead| lead.field == field).map(|lead| lead.times).sum();
        let shift = self.shift(field, value, level, self.rate(holder) / (times + before))?;
        Ok(vec![Shift { least: shift.least.max(least), most, ..shift }])
    }

    pub fn shift(&self, field: TimeField, value: f64, level: f64, gain: f64) -> Result<Shift, String> {
        let formula = field.read(&self.recording.bundle, &self.uses.ability).unwrap_or_default();
        let Some(written) = WrittenTime::of(formula.clone(), value, level) else {
            let place = if matches!(field, TimeField::Duration(_)) { "that effect" } else { "Details" };
            return Err(format!("{} is the formula {formula}. Change it in {place}.", capitalised(&field.words())));
        };
        let least = if written.is_scaled() { SHORTEST } else { 0.0 };
        Ok(Shift { field, written, gain, least, most: LONGEST })
    }
}

/// Moves a clip's start and leaves its end: what comes before grows by what the clip loses.
pub(super) fn trimming(body: &Grip, end: &Grip) -> Option<Grip> {
    let ([before], [own]) = (&body.as_ref().ok()?[..], &end.as_ref().ok()?[..]) else { return None };
    (before.field != own.field).then(|| Ok(vec![before.clone(), Shift { gain: -own.gain, ..own.clone() }]))
}
