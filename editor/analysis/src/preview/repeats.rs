//! Uses an asset again where once does not show it: to build up stacks that it counts, or to try its buffer.
//!
//! The pace is read off a run, since a cast, haste or a formula may decide when the next use can come.

use gasworks_core::authoring::*;

use super::search::Search;
use super::{Pressing, Setup, Traced};

/// Of an effect whose stacks are read, and that has no limit.
pub const STACKS: usize = 3;
const MOST_STACKS: f64 = 8.0;
/// An effect comes again after so many times its length, for each bar to be seen apart.
const SPACING: f64 = 1.25;
/// The share of its buffer by which the last press is early.
const EARLY: f64 = 0.75;
/// An ability that is ready again sooner has no wait to show.
const SHORTEST_WAIT: f64 = 0.1;

/// When the first entry of an effect began and ended. `None` if it has none.
fn first_entry(run: &Traced, name: &Name) -> Option<(f64, f64)> {
    let (from, first) = run.events_that_matter().find_map(|event| match event.happening {
        Happening::Applied { effect, entry, .. } if run.recording.names().effect(effect).matches(name) => {
            Some((event.time.seconds(), entry?))
        }
        _ => None,
    })?;
    Some((from, run.end_of(first)))
}

fn first_length(run: &Traced, name: &Name) -> Option<f64> {
    first_entry(run, name).map(|(from, until)| until - from)
}

/// To a hundredth of a second, and never sooner.
fn rounded_up(seconds: f64) -> f64 {
    (seconds * 100.0 - 1e-6).ceil() / 100.0
}

impl Search<'_> {
    fn ability(&self) -> Option<&Ability> {
        self.bundle.asset(self.subject).and_then(Ability::of)
    }

    /// A run in which the subject is used just once.
    fn single_use(&mut self, seconds_after: f64) -> Option<Traced> {
        let once = Setup { applications: 1, ..self.setup.clone() };
        let setup = std::mem::replace(&mut self.setup, once);
        let run = self.complete(seconds_after);
        self.setup = setup;
        run
    }

    /// Seconds from the press until both its run and its cooldown are over.
    fn ready_after(&self, run: &Traced, ability: &Ability) -> Option<f64> {
        let ended = run.recording.trace.events.iter().find(|event| {
            matches!(event.happening, Happening::Ended { ability, .. }
                if run.recording.names().ability(ability).matches(&self.subject.name))
        })?;
        let cooled = ability.cooldown.as_ref().and_then(|cooldown| first_entry(run, cooldown));
        let ready = cooled.map_or(0.0, |(_, until)| until).max(ended.time.seconds());
        ready.is_finite().then(|| ready - self.setup.start())
    }

    /// Those of the `counted` effects that the subject leaves behind itself, and that last until its next use.
    pub fn built_up(&mut self, counted: &[EffectName], seconds_after: f64) -> Vec<EffectName> {
        if counted.is_empty() || self.setup.pressing == Pressing::Held {
            return Vec::new();
        }
        let Some(run) = self.single_use(seconds_after) else { return Vec::new() };
        let wait = self.ability().map_or(0.0, |ability| self.ready_after(&run, ability).unwrap_or(f64::INFINITY));
        counted.iter().filter(|name| first_length(&run, name).is_some_and(|length| length > wait)).cloned().collect()
    }

    /// Enough uses for the last to meet a full stack of each effect that is `built`, or two for a buffer.
    pub fn repeat(&mut self, built: &[EffectName], seconds_after: f64) {
        let full_stack = |name: &EffectName| {
            let stacking = self.bundle.get(name).and_then(|effect| self.bundle.whole_effect(effect).stacking);
            let limit = |stacking: Stacking| stacking.limit.and_then(|limit| limit.constant()).unwrap_or(STACKS as f64);
            stacking.map_or(1.0, limit).clamp(1.0, MOST_STACKS).round() as u32
        };
        let repeats = built.iter().map(full_stack).max();
        match (self.ability().cloned(), repeats) {
            (Some(ability), _) => self.press_again(&ability, repeats, seconds_after),
            (None, Some(repeats)) => self.apply_again(built, repeats, seconds_after),
            (None, None) => {}
        }
        self.choices.apply_to(&mut self.setup);
    }

    fn apply_again(&mut self, built: &[EffectName], repeats: u32, seconds_after: f64) {
        let Some(run) = self.single_use(seconds_after) else { return };
        let forgotten = built.iter().filter_map(|name| first_length(&run, name)).fold(f64::INFINITY, f64::min);
        let apart = first_length(&run, &self.subject.name).map(|length| length * SPACING);
        let gap = apart.filter(|gap| *gap > 0.0 && *gap < forgotten).unwrap_or(self.setup.gap.min(forgotten / 2.0));
        self.setup.gap = rounded_up(gap);
        self.setup.applications = self.setup.applications.max(repeats + 1);
    }

    fn press_again(&mut self, ability: &Ability, repeats: Option<u32>, seconds_after: f64) {
        // A trigger never waits (L5).
        let buffer = ability.buffer.constant().filter(|_| ability.triggers.is_empty()).unwrap_or(0.0).max(0.0);
        if self.setup.pressing != Pressing::Once || (repeats.is_none() && buffer == 0.0) {
            return;
        }
        let Some(ready) = self.single_use(seconds_after).and_then(|run| self.ready_after(&run, ability)) else {
            return;
        };
        if ready < SHORTEST_WAIT && repeats.is_none() {
            return;
        }
        // Each press is earlier than the one before, so they share the buffer.
        let laps = repeats.unwrap_or(1);
        let early = buffer.min(ready) * EARLY / f64::from(laps);
        let gap = if ready < SHORTEST_WAIT { self.setup.gap } else { rounded_up(ready - early) };
        let again = Setup { pressing: Pressing::Spammed, applications: laps + 1, gap, ..self.setup.clone() };
        // A second press that cannot be paid for would show a failure, and not the buffer.
        let fails = |run: Traced| {
            run.events_that_matter()
                .any(|event| matches!(event.happening, Happening::Failed { .. } | Happening::CommitFailed { .. }))
        };
        if repeats.is_some() || !self.trial(&again, seconds_after).is_none_or(fails) {
            self.setup = again;
        }
    }
}
