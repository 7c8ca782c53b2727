//! Why an ability does or does not start at a moment, and what its actor's rotation makes of it.

use gasworks_core::authoring::*;

use super::answer::sentence;
use super::clauses::{brief, joined, quotation};
use super::{Explainer, Line, Tone, seconds};
use crate::report::Topic;

/// Whether a check failed only because its actor is using another ability, or has just used one.
fn is_of_being_busy(actor: ActorId, check: &Check) -> bool {
    let (Evidence::Held(holders) | Evidence::Tags { has: holders, .. }) = &check.evidence else { return false };
    let is_own = |holder: &Holder| match &holder.kind {
        HolderKind::Ability(_) | HolderKind::Window(_) => true,
        HolderKind::Entry(entry) => entry.source == actor,
        HolderKind::Loose => false,
    };
    matches!(check.reason, Some(Reason::Tags | Reason::Blocked)) && !holders.is_empty() && holders.iter().all(is_own)
}

impl Explainer<'_> {
    /// Those of an actor's rules that name this ability, each with its place.
    fn rules<'m>(&self, actor: &'m ActorMoment, name: &Name) -> Vec<(usize, &'m RuleState)> {
        actor.rules.iter().enumerate().filter(|(_, rule)| self.names.ability(rule.ability).matches(name)).collect()
    }

    fn at_rule(&self, actor: ActorId, rule: usize, text: String) -> Line {
        let find = |actor: &Actor| (rule < actor.rotation.len()).then(|| FieldPath::of("rotation").join(rule));
        Line { field: self.recording.actor_field(actor, find), ..Line::new(text) }
    }

    /// One wait goes on through a start that ends it and begins it again in one instant.
    fn latest_start(&self, actor: ActorId, ability: AbilityId) -> Time {
        let topic = Topic::Ability(self.names.ability(ability).clone());
        let latest = self.latest(actor, &topic, |happening| matches!(happening, Happening::Activated { .. }));
        latest.map_or(Time::ZERO, |(_, start)| start.time)
    }

    pub(super) fn answer_ability(&self, actor: &ActorMoment, topic: &Topic, name: &Name) -> Line {
        let (who, now) = (self.recording.actor(actor.id), self.moment.time);
        let opening = format!("At {}, {who}", brief(now));
        let state = actor.abilities.iter().find(|held| self.names.ability(held.ability).matches(name));
        let latest = self.latest(actor.id, topic, |happening| matches!(happening, Happening::Activated { .. }));
        match (latest, state) {
            (Some((id, _)), Some(state)) if state.runs > 0 && self.recording.is_restored(id) => {
                return Line::new(format!("{opening} is using {name}: it started before the recording began"));
            }
            (Some((id, start)), _) if start.time == now => return self.answer_event(id),
            (Some((_, start)), Some(state)) if state.runs > 0 => {
                let statement = format!("{opening} is using {name}: it started at {}", brief(start.time));
                return sentence(statement, ", ", self.origin(start));
            }
            _ => {}
        }
        let Some(state) = state else {
            let field = self.recording.actor_field(actor.id, |_| Some(FieldPath::of("abilities")));
            return Line { field, ..Line::new(format!("{opening} cannot start {name}, because it is not granted")) };
        };
        let rules = self.rules(actor, name);
        if !rules.is_empty() && !self.recording.member(actor.id).is_standing(now) {
            return Line::new(format!("{opening} does not start {name}, because {who} is defeated"));
        }
        if let Some(because) = self.holdup(actor, state, &rules) {
            let is_able = state.checks.iter().all(|check| is_of_being_busy(actor.id, check));
            let verb = if is_able && !rules.is_empty() { "does not" } else { "cannot" };
            return sentence(format!("{opening} {verb} start {name}"), ", because ", Some(because));
        }
        let statement = format!("{opening} could start {name}");
        match rules.iter().find(|(_, rule)| rule.failed_when.is_none()) {
            // How often that is, is the game's to set.
            Some(&(rule, _)) if self.recording.is_replay() => {
                self.at_rule(actor.id, rule, format!("{statement}, but its rotation is tried only when it next thinks"))
            }
            Some(&(rule, _)) => {
                let think = self.recording.simulation.scenario().think.0;
                let text = format!("{statement}, but its rotation is tried only every {think} s");
                self.at_rule(actor.id, rule, text)
            }
            None if actor.rules.is_empty() => Line::new(format!("{statement}: nothing is in its way")),
            None => Line {
                field: self
                    .recording
                    .actor_field(actor.id, |actor| (!actor.rotation.is_empty()).then(|| FieldPath::of("rotation"))),
                ..Line::new(format!("{statement}, but no rule of its rotation names it"))
            },
        }
    }

    /// What keeps it from starting, the most telling first.
    fn holdup(&self, actor: &ActorMoment, state: &AbilityState, rules: &[(usize, &RuleState)]) -> Option<Line> {
        let now = self.moment.time;
        let (busy, others): (Vec<&Check>, Vec<&Check>) =
            state.checks.iter().partition(|check| is_of_being_busy(actor.id, check));
        let mut clauses: Vec<Line> = others.into_iter().map(|check| self.clause(actor.id, check, now)).collect();
        if rules.iter().all(|(_, rule)| rule.failed_when.is_some())
            && let Some(check) = rules.first().and_then(|(_, rule)| rule.failed_when.as_ref())
        {
            let text = format!("its rule's “when” is false{}", quotation(&check.site));
            let is_cooling = state.obstacles.contains(Reason::Cooldown);
            clauses.insert(usize::from(is_cooling).min(clauses.len()), Line::new(text).at(&check.site));
        }
        if let Some(RuleWait { from, reason: WaitReason::Preempted(first), .. }) =
            self.recording.rule_wait(actor.id, state.ability, now)
            && let Some(&(rule, _)) = rules.first()
            && first != state.ability
        {
            let (from, first) = (self.latest_start(actor.id, first).max(from), self.names.ability(first));
            let text = format!("{first} is above it in the rotation and went first at {}", brief(from));
            clauses.insert(0, self.at_rule(actor.id, rule, text));
        }
        if let Some(RuleWait { reason: WaitReason::NoTarget, .. }) =
            self.recording.rule_wait(actor.id, state.ability, now)
            && let Some(&(rule, _)) = rules.first()
        {
            clauses.insert(0, self.at_rule(actor.id, rule, "it has found no enemy to use it on".to_owned()));
        }
        if clauses.is_empty() {
            clauses.extend(busy.into_iter().take(1).map(|check| self.clause(actor.id, check, now)));
        }
        joined(clauses)
    }

    /// The working: each of its rules, how long it has waited, and when it next starts.
    pub(super) fn rotation_lines(&self, actor: &ActorMoment, name: &Name) -> Vec<Line> {
        let (rules, mut lines) = (self.rules(actor, name), Vec::new());
        let Some(&(_, &RuleState { ability, .. })) = rules.first() else { return lines };
        for (place, rule) in rules {
            let title = format!("Rule {} of {}", place + 1, actor.rules.len());
            let Some(Check { site, evidence, .. }) = &rule.failed_when else {
                lines.push(self.at_rule(actor.id, place, format!("{title} holds")));
                continue;
            };
            lines.push(Line { tone: Tone::Obstacle, ..Line::new(format!("{title}: its “when” is false")) }.at(site));
            if let Evidence::Formula { inputs, .. } = evidence {
                lines.extend(self.workings(inputs));
            }
        }
        if let Some(wait) = self.recording.rule_wait(actor.id, ability, self.moment.time)
            && wait.reason != WaitReason::Busy(ability)
        {
            let since = self.latest_start(actor.id, ability).max(wait.from);
            lines.push(Line::new(format!("Since {}: {}", seconds(since), self.recording.wait_words(wait.reason))));
        }
        let count = self.recording.trace.events.len();
        let next = self.recording.numbered(self.moment.events.min(count)..count).find(|(_, event)| {
            event.actor == actor.id
                && matches!(event.happening, Happening::Activated { ability: own, .. } if own == ability)
        });
        if let Some((id, event)) = next {
            lines.push(Line { event: Some(id), ..Line::new(format!("It next starts at {}", seconds(event.time))) });
        }
        lines
    }
}
