//! Why each rule of a rotation waits, as of its latest try (R4). Nothing is looked at between tries.

use rustc_hash::FxHashMap;

use super::{Check, Evidence, Holder, HolderKind, Recorder};
use crate::formula::Reason;
use crate::formula::tolerance::is_zero;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::store::{Aim, Payload};
use crate::sim::values::Context;

/// These keep the trace of a large or a very long fight small.
const MOST_ACTORS: usize = 64;
const MOST_WAITS: usize = 10_000;

/// One rule of one actor's rotation, over a run.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleHistory {
    pub actor: ActorId,
    /// Its index in the rotation.
    pub rule: usize,
    pub ability: AbilityId,
    /// In order of time. None overlaps the next.
    pub waits: Vec<RuleWait>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuleWait {
    pub from: Time,
    /// `None` if the run ended first.
    pub until: Option<Time>,
    pub reason: WaitReason,
}

/// The most telling of all that keeps a rule from activating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaitReason {
    NotGranted,
    /// It has a range, and its actor has found no enemy (P9).
    NoTarget,
    Cooldown,
    /// The rule's own condition.
    When,
    Cost(AttributeId),
    Range,
    /// The ability's `condition`.
    Condition,
    TargetTags,
    HasTag(TagId),
    LacksTag(TagId),
    /// By its `blocked_ability_tags`.
    BlockedBy(EffectId),
    /// This ability is running.
    Busy(AbilityId),
    /// It could have activated, but this ability's rule is above it.
    Preempted(AbilityId),
}

/// What the recorder keeps to write the trace's rule histories.
#[derive(Clone, Debug, Default)]
pub(super) struct FollowedRules {
    /// For each actor, the place of its first rule among the histories.
    first_rules: FxHashMap<ActorId, usize>,
    /// By place: when the rule was last preempted, and what that left in its way.
    preemptions: FxHashMap<usize, (Time, Option<WaitReason>)>,
}

impl Recorder {
    fn note_wait(&mut self, place: usize, reason: Option<WaitReason>, now: Time) {
        let preemptions = &mut self.followed_rules.preemptions;
        if let Some(WaitReason::Preempted(_)) = reason {
            preemptions.insert(place, (now, None));
        } else if let Some((since, aftermath)) = preemptions.get_mut(&place) {
            // It stays preempted for as long as what the other ability brought about is in its way.
            if reason.is_some() && (*since == now || *aftermath == reason) {
                *aftermath = reason;
                return;
            }
            preemptions.remove(&place);
        }
        let waits = &mut self.trace.rules[place].waits;
        waits.pop_if(|last| last.from == now);
        if let Some(last) = waits.last_mut()
            && last.until.is_none_or(|until| until == now)
        {
            if Some(last.reason) == reason {
                last.until = None;
                return;
            }
            last.until = Some(now);
        }
        if waits.len() < MOST_WAITS && !self.trace.is_cut_short {
            waits.extend(reason.map(|reason| RuleWait { from: now, until: None, reason }));
        }
    }
}

impl Sim<'_> {
    /// Has a trace keep why the rules of this actor wait.
    pub fn follow_rules(&mut self, actor: ActorId, rules: &[RuleDef]) {
        self.record(|Recorder { trace, followed_rules, .. }| {
            if rules.is_empty() || followed_rules.first_rules.len() >= MOST_ACTORS {
                return;
            }
            followed_rules.first_rules.insert(actor, trace.rules.len());
            for (rule, &RuleDef { ability, .. }) in rules.iter().enumerate() {
                trace.rules.push(RuleHistory { actor, rule, ability, waits: Vec::new() });
            }
        });
    }

    fn first_followed_rule(&self, actor: ActorId) -> Option<usize> {
        self.recorder()?.followed_rules.first_rules.get(&actor).copied()
    }

    /// The rule has been tried, and has activated unless it `failed` on a check.
    #[inline]
    pub(in crate::sim) fn note_rule(
        &mut self,
        actor: ActorId,
        place: usize,
        rule: &RuleDef,
        failed: Option<RuleCheck>,
    ) {
        if self.is_traced() {
            self.record_rule(actor, place, rule, failed);
        }
    }

    #[inline(never)]
    fn record_rule(&mut self, actor: ActorId, place: usize, rule: &RuleDef, failed: Option<RuleCheck>) {
        let Some(first) = self.first_followed_rule(actor) else { return };
        let reason = match failed {
            None => None,
            Some(RuleCheck::Cooldown) if self.store.grant_of(actor, rule.ability).is_some() => {
                Some(WaitReason::Cooldown)
            }
            // A try stops at the first check that fails, which may not be the telling one.
            Some(_) => self.wait_reason(actor, rule),
        };
        let now = self.now();
        self.record(|recorder| recorder.note_wait(first + place, reason, now));
    }

    pub(in crate::sim) fn note_lack_of_target(&mut self, actor: ActorId, place: usize) {
        if let (Some(first), now) = (self.first_followed_rule(actor), self.now()) {
            self.record(|recorder| recorder.note_wait(first + place, Some(WaitReason::NoTarget), now));
        }
    }

    /// The rule at `place` is about to activate, so those under it are not tried as things stand.
    #[inline]
    pub(in crate::sim) fn note_chosen_rule(&mut self, actor: ActorId, place: usize, rules: &[RuleDef]) {
        if self.is_traced() {
            self.record_chosen_rule(actor, place, rules);
        }
    }

    #[inline(never)]
    fn record_chosen_rule(&mut self, actor: ActorId, place: usize, rules: &[RuleDef]) {
        let Some(first) = self.first_followed_rule(actor) else { return };
        let (now, preempted) = (self.now(), WaitReason::Preempted(rules[place].ability));
        for (later, rule) in rules.iter().enumerate().skip(place + 1) {
            let reason = self.wait_reason(actor, rule).unwrap_or(preempted);
            self.record(|recorder| recorder.note_wait(first + later, Some(reason), now));
        }
    }

    /// Its failed check is left with the recorder.
    pub(super) fn check_when(&mut self, actor: ActorId, rule: &RuleDef) -> bool {
        let Some(when) = &rule.when else { return true };
        let (spec, target) = (self.plain_spec(actor), self.store.actors[actor].target.unwrap_or(actor));
        self.check_formula(when, &Context::new(&spec, target), |value| !is_zero(value), None).is_some()
    }

    /// Makes all of the rule's checks. That draws nothing, and counts for no work.
    fn wait_reason(&mut self, actor: ActorId, rule: &RuleDef) -> Option<WaitReason> {
        if self.store.grant_of(actor, rule.ability).is_none() {
            return Some(WaitReason::NotGranted);
        }
        let (limits, is_random) = (self.limits.clone(), self.tally.is_random);
        self.record(|recorder| recorder.skips_samples = true);
        self.dry_run(actor, |this| {
            this.check_when(actor, rule);
            _ = this.clear_to_activate(actor, rule.ability, Aim::NONE, &Payload::NOTHING);
        });
        self.record(|recorder| recorder.skips_samples = false);
        (self.limits, self.tally.is_random) = (limits, is_random);
        let checks = self.record(|recorder| std::mem::take(&mut recorder.unclaimed));
        let ranked = checks.iter().map(|check| ranked_reason(actor, rule.ability, check));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, reason)| reason)
    }
}

/// The most telling first. An actor that is busy with its own doings would choose the rule next but for the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Cooldown,
    Disabled,
    When,
    Unable,
    Busy,
}

fn ranked_reason(actor: ActorId, ability: AbilityId, check: &Check) -> (Rank, WaitReason) {
    let by_holders = |holders: &[Holder]| {
        holders.iter().filter_map(|holder| ranked_holder(actor, holder)).min_by_key(|(rank, _)| *rank)
    };
    match (check.reason, &check.evidence) {
        (None, _) => (Rank::When, WaitReason::When),
        (Some(Reason::Cooldown), _) => (Rank::Cooldown, WaitReason::Cooldown),
        (Some(Reason::TargetTags), _) => (Rank::Unable, WaitReason::TargetTags),
        (_, &Evidence::Short { attribute, .. }) => (Rank::Unable, WaitReason::Cost(attribute)),
        (_, Evidence::TooFar { .. }) => (Rank::Unable, WaitReason::Range),
        (_, Evidence::Held(holders)) => by_holders(holders).unwrap_or((Rank::Busy, WaitReason::Busy(ability))),
        (_, Evidence::Tags { has, lacks, .. }) => {
            let lack = lacks.first().map(|&tag| (Rank::Unable, WaitReason::LacksTag(tag)));
            let reasons = by_holders(has).into_iter().chain(lack);
            reasons.min_by_key(|(rank, _)| *rank).unwrap_or((Rank::Unable, WaitReason::Condition))
        }
        _ => (Rank::Unable, WaitReason::Condition),
    }
}

fn ranked_holder(actor: ActorId, holder: &Holder) -> Option<(Rank, WaitReason)> {
    Some(match holder.kind {
        HolderKind::Ability(ability) => (Rank::Busy, WaitReason::Busy(ability)),
        HolderKind::Window(_) => (Rank::Busy, WaitReason::HasTag(holder.tag?)),
        HolderKind::Loose => (Rank::Disabled, WaitReason::HasTag(holder.tag?)),
        HolderKind::Entry(entry) => (
            if entry.source == actor { Rank::Busy } else { Rank::Disabled },
            holder.tag.map_or(WaitReason::BlockedBy(entry.effect), WaitReason::HasTag),
        ),
    })
}
