//! Finds what to change halfway through a quick preview, so that a `while`, an `until` or a live length shows.

use gasworks_core::authoring::*;
use gasworks_project::edit::live::inside_live;
use indexmap::IndexSet;

use super::search::{Search, telling_base};
use super::{Setup, Traced};
use crate::report::{effect_of, starting_values, tidy};
use crate::staging::{SOURCE, TARGET};

/// Each takes a run to try.
const MOST_CHANGES: usize = 48;

/// Something about one of the two actors that a formula reads.
#[derive(Clone)]
enum Change {
    Base(Role, AttributeName, f64),
    Tag(Role, Tag),
}

impl Change {
    fn make_later(self, setup: &mut Setup) {
        match self {
            Self::Base(Role::Source, name, base) => setup.source_later_bases.set(name, Number(base)),
            Self::Base(_, name, base) => setup.target_later_bases.set(name, Number(base)),
            Self::Tag(Role::Source, tag) => setup.source_later_tags.push(tag),
            Self::Tag(_, tag) => setup.target_later_tags.push(tag),
        }
    }

    fn make_at_start(self, setup: &mut Setup) {
        match self {
            Self::Base(Role::Source, name, base) => setup.source_bases.set(name, Number(base)),
            Self::Base(_, name, base) => setup.target_bases.set(name, Number(base)),
            Self::Tag(Role::Source, tag) => setup.source_tags.push(tag),
            Self::Tag(_, tag) => setup.target_tags.push(tag),
        }
    }
}

/// Whether a formula switched or retimed something after the start.
fn has_followed(run: &Traced, later: f64) -> bool {
    let trace = &run.recording.trace;
    run.recording.instant(Time::from_seconds(later)).any(|(id, event)| match event.happening {
        Happening::Retimed { .. } | Happening::WaitRetimed { .. } | Happening::Resumed { .. } => true,
        Happening::Inhibited { .. } | Happening::Removed { .. } => {
            trace.checks(id).iter().any(|check| matches!(check.evidence, Evidence::Formula { .. }))
        }
        _ => false,
    })
}

fn is_refused_by_until(run: &Traced) -> bool {
    let is_until =
        |check: &Check| check.reason == Some(Reason::Removal) && matches!(check.evidence, Evidence::Formula { .. });
    let mut events = run.recording.numbered(0..run.recording.trace.events.len());
    events.any(|(id, event)| {
        matches!(event.happening, Happening::Refused { .. }) && run.recording.trace.checks(id).iter().any(is_until)
    })
}

/// A third of the way to the first end that a live length decides, on a tenth of a second.
fn telling_time(run: &Traced, start: f64) -> f64 {
    let ends = run.events_that_matter().filter(|event| {
        matches!(event.happening, Happening::Expired { .. } | Happening::Ended { .. }) && event.time.seconds() > start
    });
    let Some(end) = ends.map(|event| event.time.seconds()).next() else { return start + Setup::LATER };
    start + (((end - start) / 3.0 * 10.0).round() / 10.0).max(0.1).min((end - start) / 2.0)
}

impl Search<'_> {
    /// Keeps the first change that something follows. `run` is of the setup as it stands.
    pub fn find_change(&mut self, run: &Traced, seconds_after: f64) {
        if self.choices.has_later_changes() {
            return;
        }
        let mut changes = self.telling_changes(run);
        let mut time = telling_time(run, self.setup.start());
        if is_refused_by_until(run) {
            let Some(landed) =
                self.first_that(&changes, Change::make_at_start, seconds_after, |run| !is_refused_by_until(run))
            else {
                return;
            };
            (changes, time) = (self.telling_changes(&landed), telling_time(&landed, self.setup.start()));
        }
        if !changes.is_empty() {
            let later = self.choices.later.unwrap_or(time);
            self.setup.later = later;
            self.first_that(&changes, Change::make_later, seconds_after, |run| has_followed(run, later));
        }
    }

    fn first_that(
        &mut self,
        changes: &[Change],
        make: fn(Change, &mut Setup),
        seconds_after: f64,
        works: impl Fn(&Traced) -> bool,
    ) -> Option<Traced> {
        for change in changes {
            let mut setup = self.setup.clone();
            make(change.clone(), &mut setup);
            self.choices.apply_to(&mut setup);
            if let Some(run) = self.trial(&setup, seconds_after).filter(&works) {
                self.setup = setup;
                return Some(run);
            }
        }
        None
    }

    /// Those formulas of the subject, and of the effects that it brings, that are kept up to date.
    fn followed_formulas(&self, run: &Traced) -> Vec<Formula> {
        let names = run.recording.names();
        let effects: IndexSet<_> =
            run.events_that_matter().filter_map(|event| Some(effect_of(&event.happening)?.0)).collect();
        let (mut conditions, mut lengths) = (Vec::new(), Vec::new());
        for effect in effects.into_iter().filter_map(|effect| self.bundle.get::<Effect>(names.effect(effect))) {
            let Effect { r#while, until, duration, period, .. } = self.bundle.whole_effect(effect);
            conditions.extend(r#while.into_iter().chain(until));
            lengths.extend(period.and_then(|period| period.seconds));
            if let Duration::Seconds(seconds) = duration {
                lengths.push(seconds);
            }
        }
        for (_, node) in
            self.bundle.asset(self.subject).and_then(Ability::of).into_iter().flat_map(|own| own.nodes.iter())
        {
            match node {
                Node::Delay { seconds, .. } => lengths.push(seconds.clone()),
                Node::Montage { seconds, rate, .. } => lengths.extend([seconds.clone(), rate.clone()]),
                Node::Repeat { every, .. } => lengths.push(every.clone()),
                _ => {}
            }
        }
        lengths.retain(|length| inside_live(length).is_some());
        [conditions, lengths].concat()
    }

    /// The likeliest first.
    fn telling_changes(&self, run: &Traced) -> Vec<Change> {
        let mut reads = Vec::new();
        for formula in self.followed_formulas(run) {
            for Reference { to, .. } in formula.references() {
                match to.asset().filter(|id| id.kind == Kind::Calculation).and_then(|id| self.bundle.asset(&id)) {
                    Some(calculation) => reads.extend(calculation.references().into_iter().map(|read| read.to)),
                    None => reads.push(to),
                }
            }
        }
        if reads.is_empty() {
            return Vec::new();
        }
        let (simulation, trace) = (&run.recording.simulation, &run.recording.trace);
        let start = starting_values(&run.recording, trace, trace.setup_length);
        let mut changes = Vec::new();
        for read in reads {
            for (role, actor) in [(Role::Target, TARGET), (Role::Source, SOURCE)] {
                match &read {
                    Referent::Tag(tag) => changes.push(Change::Tag(role, tag.clone())),
                    Referent::Attribute(name) => {
                        let held = start.iter().find(|((holder, attribute), _)| {
                            run.recording.actor(*holder).key() == actor
                                && simulation.names().attribute(*attribute).matches(name)
                        });
                        let bases = held.map(|(_, point)| self.telling_bases(name, point.base)).unwrap_or_default();
                        changes.extend(bases.into_iter().map(|base| Change::Base(role, name.clone(), base)));
                    }
                    Referent::Asset(_) | Referent::Curve(_) => {}
                }
            }
        }
        changes.truncate(MOST_CHANGES);
        changes
    }

    /// A pool runs low, and anything else doubles. The rest are for thresholds that those do not cross.
    fn telling_bases(&self, name: &AttributeName, base: f64) -> Vec<f64> {
        if base == 0.0 {
            let telling = telling_base(self.bundle, name, 1.0).map(|(_, base)| base.0);
            return telling.into_iter().chain([1.0, 100.0, -1.0]).collect();
        }
        let is_pool = self.bundle.attribute(name.key()).is_some_and(|attribute| attribute.starts_full);
        let factors = if is_pool { [0.2, 0.05, 0.0, 5.0, 20.0] } else { [2.0, 0.2, 0.05, 0.0, 10.0] };
        factors.map(|factor| tidy(base * factor)).into()
    }
}
