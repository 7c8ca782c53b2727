//! The clips of a montage, its notifies and its windows.

use gasworks_core::authoring::*;
use gasworks_project::edit::retiming::{Removal, Shift, TimeField, WrittenTime};

use super::clips::Builder;
use super::shifts::SHORTEST;
use super::{Clip, ClipKind, Played, SAME_TIME};
use crate::report::{listed, rounded};

const UNREACHED: &str = "The montage was over before this.";

impl Builder<'_> {
    /// Where a place in a montage falls at an even pace. The trace tells better of those that did something.
    fn estimate(&self, montage: usize, at: f64) -> f64 {
        self.since(self.visits[montage].time + Time::from_seconds(at.max(0.0) / self.rate(montage)))
    }

    /// Which of a montage's notifies sent an event at this time.
    pub fn notify_sent(&self, montage: usize, time: f64) -> Option<usize> {
        let Node::Montage { notifies, .. } = self.node(montage)? else { return None };
        (0..notifies.len()).find(|index| self.time_sent(montage, notifies, *index) == Some(time))
    }

    fn time_sent(&self, montage: usize, notifies: &[Notify], index: usize) -> Option<f64> {
        let (tag, at) = (notifies[index].tag.as_ref()?, notifies[index].at.0);
        let is_earlier = |(place, other): &(usize, &Notify)| {
            other.tag.as_ref().is_some_and(|other| other.matches(tag)) && (other.at.0, *place) < (at, index)
        };
        let mut sent = self.results(montage).filter(|(_, event)| {
            matches!(event.happening, Happening::Event { tag: own, .. } if self.recording.names().tag(own).matches(tag))
        });
        Some(self.since(sent.nth(notifies.iter().enumerate().filter(is_earlier).count())?.1.time))
    }

    /// When a window opened, or closed by itself.
    fn time_turned(&self, montage: usize, windows: &[Window], index: usize, opens: bool) -> Option<f64> {
        let (own, at) = (&windows[index], |window: &Window| if opens { window.from.0 } else { window.until.0 });
        let is_real = |window: &Window| window.from.0.max(0.0) < window.until.0;
        if !is_real(own) {
            return None;
        }
        let is_earlier = |(place, other): &(usize, &Window)| {
            is_real(other) && other.tag.matches(&own.tag) && (at(other), *place) < (at(own), index)
        };
        let mut turned = self.results(montage).filter(|(_, event)| match event.happening {
            Happening::Window { tag, is_open, .. } => {
                is_open == opens && self.recording.names().tag(tag).matches(&own.tag)
            }
            _ => false,
        });
        Some(self.since(turned.nth(windows.iter().enumerate().filter(is_earlier).count())?.1.time))
    }

    pub fn add_montage(&mut self, visit: usize, label: &str, notifies: &[Notify], windows: &[Window]) {
        let mut montage = self.lasting(visit, ClipKind::Montage, label);
        let (node, rate) = (self.name(visit).clone(), self.rate(visit));
        let length = self.visits[visit].span.and_then(|span| span.seconds).unwrap_or(0.0);
        let played = Played { node, from: montage.from, until: montage.until.unwrap_or(montage.from), length, rate };
        if (rate - 1.0).abs() > 1e-3 {
            montage.notes.push(format!("It played at a rate of {}, and drags allow for that.", rounded(rate)));
        }
        self.add_lasting(visit, montage);
        for index in 0..notifies.len() {
            self.push(visit, self.notify(visit, &played, notifies, index));
        }
        for index in 0..windows.len() {
            self.push(visit, self.window(visit, &played, windows, index));
        }
        self.timing.montages.push(played);
    }

    fn notify(&self, visit: usize, played: &Played, notifies: &[Notify], index: usize) -> Clip {
        let Notify { at, tag, then } = &notifies[index];
        let label = tag.as_ref().map_or_else(|| listed(then, "and"), |tag| tag.leaf().to_owned());
        let mut clip = self.clip(visit, ClipKind::Notify, label);
        let ran = self.children(visit).find(|child| child.wire.from.notify() == Some(index));
        let seen = ran.map(|child| self.since(child.time)).or_else(|| self.time_sent(visit, notifies, index));
        (clip.key.index, clip.from) = (index, seen.unwrap_or_else(|| self.estimate(visit, at.0)));
        let is_silent = tag.is_none() && then.is_empty();
        clip.is_reached = seen.is_some() || (is_silent && clip.from <= played.until + SAME_TIME);
        clip.notes.extend(tag.as_ref().map(|tag| format!("Sends {tag}.")));
        clip.notes.extend((!clip.is_reached).then(|| UNREACHED.to_owned()));
        clip.body = self.changing(visit, TimeField::Notify(played.node.clone(), index), 1.0);
        clip.removal = Some(Removal::Notify(played.node.clone(), index));
        clip
    }

    fn window(&self, visit: usize, played: &Played, windows: &[Window], index: usize) -> Clip {
        let Window { from, until, tag } = &windows[index];
        let mut clip = self.clip(visit, ClipKind::Window, tag.as_str());
        let opened = self.time_turned(visit, windows, index, true);
        let due = self.estimate(visit, until.0);
        // The montage's own end closes it too, and then its end as written lies further on.
        let closed = self.time_turned(visit, windows, index, false).filter(|closed| *closed < played.until);
        (clip.key.index, clip.from) = (index, opened.unwrap_or_else(|| self.estimate(visit, from.0)));
        let end = closed.unwrap_or(due.min(played.until)).max(clip.from);
        (clip.until, clip.due) = (Some(end), (closed.is_none() && due > end + SAME_TIME).then_some(due));
        clip.is_reached = opened.is_some();
        clip.notes.push(match opened {
            Some(_) => format!("Its owner has {tag} while it is open."),
            None if from.0.max(0.0) >= until.0 => "It has no length, so it never opens.".into(),
            None => UNREACHED.into(),
        });
        let shift = |field, at: &Number, least: f64, most: f64| {
            let written = WrittenTime::plain(at.0);
            Shift { field, written, gain: played.rate, least: least.min(at.0), most: most.max(at.0) }
        };
        let start = |most| shift(TimeField::WindowStart(played.node.clone(), index), from, 0.0, most);
        let end = |least| shift(TimeField::WindowEnd(played.node.clone(), index), until, least, played.length);
        clip.body = Ok(vec![start(f64::INFINITY), end(0.0)]);
        clip.start = Some(Ok(vec![start(until.0 - SHORTEST)]));
        clip.end = Some(Ok(vec![end(from.0 + SHORTEST)]));
        clip.removal = Some(Removal::Window(played.node.clone(), index));
        clip
    }
}
