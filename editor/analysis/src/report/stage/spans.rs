//! Two ways of finding what held at a time, without going through the rest of the run.

use std::ops::Range;

use gasworks_core::authoring::Time;

/// A value that holds until the next.
#[derive(Debug)]
pub struct Steps<T>(Vec<(Time, T)>);

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Steps<T> {
    /// In order of time. The last of an instant stands.
    pub fn set(&mut self, time: Time, value: T) {
        self.0.pop_if(|(last, _)| *last == time);
        self.0.push((time, value));
    }

    pub fn at(&self, time: Time) -> Option<T> {
        self.0[..self.0.partition_point(|(since, _)| *since <= time)].last().map(|(_, value)| *value)
    }
}

#[derive(Debug)]
pub struct Span<T> {
    pub since: Time,
    /// `None` if it outlasts the run.
    pub until: Option<Time>,
    pub value: T,
}

/// Stretches of time that may overlap: an interval tree, whose root is the middle of the list.
#[derive(Debug)]
pub struct Spans<T> {
    /// In the order in which they began.
    pub all: Vec<Span<T>>,
    /// For each, the latest end in the part of the list that it is the middle of.
    latest: Vec<Time>,
}

impl<T> Default for Spans<T> {
    fn default() -> Self {
        Self { all: Vec::new(), latest: Vec::new() }
    }
}

fn end_of<T>(span: &Span<T>) -> Time {
    span.until.unwrap_or(Time::from_seconds(f64::MAX))
}

impl<T> Spans<T> {
    /// Returns its place in `all`.
    pub fn push(&mut self, since: Time, until: Option<Time>, value: T) -> usize {
        self.all.push(Span { since, until, value });
        self.all.len() - 1
    }

    /// Once all are in and have their ends, and before any is looked for.
    pub fn seal(&mut self) {
        self.all.retain(|span| span.until.is_none_or(|until| until >= span.since));
        self.latest = vec![Time::ZERO; self.all.len()];
        self.note_latest(0..self.all.len());
    }

    fn note_latest(&mut self, part: Range<usize>) -> Time {
        if part.is_empty() {
            return Time::ZERO;
        }
        let middle = part.start.midpoint(part.end);
        let sides = self.note_latest(part.start..middle).max(self.note_latest(middle + 1..part.end));
        self.latest[middle] = sides.max(end_of(&self.all[middle]));
        self.latest[middle]
    }

    /// Up to `most` of those that have begun by `time` and end after `after`, newest first.
    pub fn between(&self, after: Time, time: Time, most: usize) -> Vec<&Span<T>> {
        let (mut found, mut pending) = (Vec::new(), Vec::new());
        let mut part = 0..self.latest.len();
        while found.len() < most {
            let middle = part.start.midpoint(part.end);
            if part.is_empty() || self.latest[middle] <= after {
                let Some((start, middle)) = pending.pop() else { break };
                let span: &Span<T> = &self.all[middle];
                if end_of(span) > after {
                    found.push(span);
                }
                part = start..middle;
            } else if self.all[middle].since > time {
                part.end = middle;
            } else {
                pending.push((part.start, middle));
                part.start = middle + 1;
            }
        }
        found
    }

    pub fn at(&self, time: Time, most: usize) -> Vec<&Span<T>> {
        self.between(time, time, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_finds_what_a_scan_does() {
        let (time, mut spans) = (|tenths: u32| Time::from_seconds(f64::from(tenths) / 10.0), Spans::default());
        for index in 0..200 {
            let since = index / 3;
            spans.push(time(since), (index % 41 != 0).then(|| time(since + index * index % 17)), index);
        }
        spans.seal();
        for (after, now) in (0..90).flat_map(|now| [(time(now), time(now)), (time(now / 2), time(now))]) {
            let scanned = spans.all.iter().rev().filter(|span| span.since <= now && end_of(span) > after);
            let found = spans.between(after, now, 25);
            assert!(found.iter().map(|span| span.value).eq(scanned.take(25).map(|span| span.value)), "{now:?}");
        }
    }
}
