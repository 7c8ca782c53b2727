//! The stretches in which a rotation did not use an ability, each with its reason.

use gasworks_core::authoring::*;

use super::{Builder, Key, Lane};
use crate::report::Recording;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaitSpan {
    pub from: f64,
    pub until: f64,
    pub reason: WaitReason,
}

/// The wait that a rule is in at the end of an instant.
fn wait_at(history: &RuleHistory, time: Time) -> Option<RuleWait> {
    let wait = history.waits[..history.waits.partition_point(|wait| wait.from <= time)].last()?;
    wait.until.is_none_or(|until| time < until).then_some(*wait)
}

impl Recording {
    fn rules_for(&self, actor: ActorId, ability: AbilityId) -> impl Iterator<Item = &RuleHistory> {
        self.trace.rules.iter().filter(move |history| (history.actor, history.ability) == (actor, ability))
    }

    /// Of several rules for one ability, one whose `when` holds says most.
    pub fn rule_wait(&self, actor: ActorId, ability: AbilityId, time: Time) -> Option<RuleWait> {
        let waits = self.rules_for(actor, ability).filter_map(|history| wait_at(history, time));
        waits.min_by_key(|wait| wait.reason == WaitReason::When)
    }

    /// "too little Mana", "FrostNova went first".
    pub fn wait_words(&self, reason: WaitReason) -> String {
        let names = self.names();
        match reason {
            WaitReason::NotGranted => "not granted".into(),
            WaitReason::Cooldown => "on cooldown".into(),
            WaitReason::When => "its “when” is false".into(),
            WaitReason::Cost(attribute) => format!("too little {}", names.attribute(attribute)),
            WaitReason::NoTarget => "no target".into(),
            WaitReason::Range => "out of range".into(),
            WaitReason::Condition => "its condition is false".into(),
            WaitReason::TargetTags => "its target's tags forbid it".into(),
            WaitReason::HasTag(tag) => format!("blocked by {}", names.tag(tag)),
            WaitReason::LacksTag(tag) => format!("needs {}", names.tag(tag)),
            WaitReason::BlockedBy(effect) => format!("blocked by {}", names.effect(effect)),
            WaitReason::Busy(ability) => format!("busy with {}", names.ability(ability)),
            WaitReason::Preempted(ability) => format!("{} went first", names.ability(ability)),
        }
    }
}

impl Builder<'_> {
    /// An ability of a rotation has a lane even if it never starts, since that is when one asks why.
    pub(super) fn add_rule_waits(&mut self) {
        let recording = self.recording;
        let mut seen = rustc_hash::FxHashSet::default();
        for &RuleHistory { actor, ability, .. } in &recording.trace.rules {
            if seen.insert((actor, ability)) {
                let lane = self.lane(actor, Key::Ability(ability));
                lane.rule_waits = spans(recording, lane, actor, ability);
                self.shown.insert((actor, Key::Ability(ability)));
            }
        }
    }
}

/// It does not wait while it runs.
fn spans(recording: &Recording, lane: &Lane, actor: ActorId, ability: AbilityId) -> Vec<WaitSpan> {
    let end = recording.member(actor).despawned.unwrap_or(recording.end()).min(recording.end());
    let mut edges = vec![end];
    for wait in recording.rules_for(actor, ability).flat_map(|history| &history.waits) {
        edges.extend([wait.from].into_iter().chain(wait.until));
    }
    for bar in &lane.bars {
        edges.extend([bar.from].into_iter().chain(bar.until).map(Time::from_seconds));
    }
    edges.retain(|edge| *edge <= end);
    edges.sort();
    edges.dedup();
    let mut spans: Vec<WaitSpan> = Vec::new();
    for pair in edges.windows(2) {
        let (from, until) = (pair[0].seconds(), pair[1].seconds());
        let Some(RuleWait { reason, .. }) = recording.rule_wait(actor, ability, pair[0]) else { continue };
        let is_own = [WaitReason::Busy(ability), WaitReason::Preempted(ability)].contains(&reason);
        if is_own || lane.bar_at(from).is_some() {
            continue;
        }
        match spans.last_mut() {
            Some(last) if last.until == from && last.reason == reason => last.until = until,
            _ => spans.push(WaitSpan { from, until, reason }),
        }
    }
    spans
}
