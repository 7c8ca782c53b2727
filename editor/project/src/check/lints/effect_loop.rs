//! Effects, hooks, handlers, areas and spawns that set each other off within one instant, with nothing to stop them (T6).

use std::sync::Arc;

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::*;

pub const CHECKS: &[Check] =
    &[Check::Project(|survey| survey.ask(&LOOPS, WHOLE_PROJECT).map(Arc::unwrap_or_clone).unwrap_or_default())];

static LOOPS: Index<Link, Vec<Warning>> = Index { entries: links, summary: loops };

/// Something that runs actions, by the key of its name.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Stage {
    Effect(String),
    Calculation(String),
    Hook(String),
    Event(String),
    /// One that has just been spawned.
    Actor(String),
}

#[derive(Clone, PartialEq)]
struct Link {
    from: Stage,
    to: Stage,
    /// `None` for a modifier's write, and for an event reaching the handlers of an ancestor.
    action: Option<ActionSite>,
}

#[derive(Clone, PartialEq)]
struct ActionSite {
    id: AssetId,
    path: FieldPath,
    brings: Brought,
}

/// What an action brings about. A loop's warning is at the first of these that it has, since hooks and calculations
/// are widely shared.
#[derive(Clone, PartialEq)]
enum Brought {
    Actor(ActorName),
    Effect(EffectName),
    Other,
}

/// The actors that some action spawns.
static SPAWNED: Index = Index::set(|_, subject, spawned| {
    for (_, action) in &subject.actions {
        if let Action::Spawn { actor, .. } = action {
            spawned.insert(actor.key());
        }
    }
});

/// One warning for each loop.
fn loops(links: &[(AssetId, Link)]) -> Vec<Warning> {
    let mut stages = IndexSet::new();
    let edges: Vec<(usize, usize)> =
        links.iter().map(|(_, link)| (stages.insert_full(&link.from).0, stages.insert_full(&link.to).0)).collect();
    let mut group_of = vec![0; stages.len()];
    for (group, stages) in kosaraju_scc(&DiGraphMap::<usize, ()>::from_edges(&edges)).into_iter().enumerate() {
        for stage in stages {
            group_of[stage] = group;
        }
    }
    let mut looping = Vec::new();
    for ((_, link), (from, to)) in links.iter().zip(edges) {
        if let Some(site) = &link.action
            && group_of[from] == group_of[to]
        {
            looping.push((group_of[from], site));
        }
    }
    looping.sort_by_key(|(_, site)| {
        (!matches!(site.brings, Brought::Actor(_)), site.brings == Brought::Other, site.id.kind != Kind::Effect)
    });
    let (mut groups, mut places) = (HashSet::new(), HashSet::new());
    looping.retain(|&(group, site)| groups.insert(group) && places.insert((&site.id, &site.path)));
    let warn = |(_, ActionSite { id, path, brings }): (usize, &ActionSite)| {
        let what = match brings {
            Brought::Actor(actor) => format!("spawning `{actor}`"),
            Brought::Effect(effect) => format!("applying `{effect}`"),
            Brought::Other => "this action".to_owned(),
        };
        warning(id, path.clone(), format!("{what} can lead straight back here, and nothing ends the loop"))
    };
    looping.into_iter().map(warn).collect()
}

fn links(survey: &Survey, subject: &Surveyed, entries: &mut Entries<Link>) {
    let (id, mut links) = (subject.id, Links { survey, entries });
    if let Some(effect) = &subject.effect {
        links.handlers(effect);
        links.ticks_on_events(effect);
        if !can_be_refused(survey, effect) {
            links.application(effect);
            links.area(effect);
        }
    }
    if let Some(actor) = subject.written::<Actor>()
        && survey.has(&SPAWNED, id.name.key())
    {
        links.arrival(&id.name, &survey.bundle.whole_actor(actor));
    }
    for (path, action) in &subject.actions {
        let from = match (id.kind, path.0.get(1)) {
            (Kind::Calculation, _) => Stage::Calculation(id.name.key().into()),
            (Kind::AttributeSet, Some(Segment::Key(attribute))) => Stage::Hook(attribute.key().into()),
            _ => continue,
        };
        links.action(from, id.clone(), path.clone(), action);
    }
}

struct Links<'s, 'p> {
    survey: &'s Survey<'p>,
    entries: &'s mut Entries<Link>,
}

impl Links<'_, '_> {
    fn link(&mut self, from: Stage, to: Stage, action: Option<ActionSite>) {
        self.entries.add(WHOLE_PROJECT, Link { from, to, action });
    }

    fn application(&mut self, effect: &WholeEffect) {
        let from = || Stage::Effect(effect.id.name.key().into());
        let executes = match &effect.period {
            _ if !effect.is_lasting() => true,
            _ if effect.can_be_inhibited() => false,
            None => self.survey.bundle.rules == Rules::Standard,
            Some(period) => {
                let restarts = effect.stacking.as_ref().is_none_or(|stacking| stacking.period == StackPeriod::Reset);
                period.execute_on_application && restarts
            }
        };
        for modifier in effect.modifiers.iter().filter(|row| executes && effect.writes_bases() && !is_gated(row)) {
            self.link(from(), Stage::Hook(modifier.attribute.key().into()), None);
        }
        let executions = if executes { &effect.executions[..] } else { &[] };
        for (field, actions) in
            [(EffectField::Executions, executions), (EffectField::OnApplication, &effect.on_application)]
        {
            for (path, action) in listed(&[field.key().into()], actions) {
                self.action(from(), writer(effect, field), path, action);
            }
        }
    }

    /// An effect that stacks makes no second entry, and so no second area (P11).
    fn area(&mut self, effect: &WholeEffect) {
        let Some(EffectArea { effect: gift, tags, .. }) = &effect.area else { return };
        if effect.is_lasting() && effect.stacking.is_none() && !effect.can_be_inhibited() && tags.is_empty() {
            let (id, path) = (writer(effect, EffectField::Area), FieldPath::of("area").join("effect"));
            let site = ActionSite { id, path, brings: Brought::Effect(gift.clone()) };
            self.link(Stage::Effect(effect.id.name.key().into()), Stage::Effect(gift.key().into()), Some(site));
        }
    }

    /// What an actor is sure to do in the instant in which it is spawned (P12). Its cooldowns are all ready then.
    fn arrival(&mut self, name: &Name, whole: &Actor) {
        let from = || Stage::Actor(name.key().into());
        for effect in &whole.effects {
            self.link(from(), Stage::Effect(effect.key().into()), None);
        }
        let first_rule = whole.rotation.first().filter(|rule| rule.when.is_none());
        for ActorAbility { ability: name, .. } in &whole.abilities {
            let Some(ability) = self.survey.bundle.get::<Ability>(name) else { continue };
            let is_tried = ability.triggers.contains(&Trigger::Granted)
                || first_rule.is_some_and(|rule| rule.ability.matches(name));
            if is_tried && !can_fail(ability) {
                for (path, action) in first_actions(ability) {
                    self.action(from(), AssetId::new(Kind::Ability, name.0.clone()), path, action);
                }
            }
        }
    }

    /// A tick comes before the count goes down, so a duration in turns does not end such a loop (L3).
    fn ticks_on_events(&mut self, effect: &WholeEffect) {
        let Some(Period { on: Some(tag), .. }) = &effect.period else { return };
        let is_used_up = effect.executions.iter().any(takes_away) || effect.can_be_inhibited() || effect.has_removal();
        if !effect.is_lasting() || is_used_up {
            return;
        }
        for (path, action) in listed(&["executions".into()], &effect.executions) {
            if action.to_and_when().0 == Some(&Role::Target) {
                let from = Stage::Event(self.survey.tag(tag).key().into());
                self.action(from, writer(effect, EffectField::Executions), path, action);
            }
        }
    }

    fn handlers(&mut self, effect: &WholeEffect) {
        for (row, handler) in effect.on_event.iter().enumerate().filter(|_| effect.is_lasting()) {
            if handler.actions.iter().any(takes_away) || effect.can_be_inhibited() || effect.has_removal() {
                continue;
            }
            for (path, action) in listed(&["on_event".into(), row.into(), "actions".into()], &handler.actions) {
                // What is passed on to the source, as a bodyguard's share is, goes one way.
                if matches!(action.to_and_when().0, Some(Role::Target | Role::Other)) {
                    let from = Stage::Event(self.survey.tag(&handler.tag).key().into());
                    self.action(from, writer(effect, EffectField::OnEvent), path, action);
                }
            }
        }
    }

    fn action(&mut self, from: Stage, id: AssetId, path: FieldPath, action: &Action) {
        let estimate = |formula| Estimate::of(self.survey.bundle, formula);
        let to = match action {
            _ if action.to_and_when().1.is_some() => return,
            Action::ApplyEffect { effect, stacks, delay, .. }
                if estimate(delay).is_some_and(|delay| delay.most <= 0.0)
                    && estimate(stacks).is_some_and(|stacks| stacks.least >= 0.5) =>
            {
                Stage::Effect(effect.key().into())
            }
            Action::Spawn { actor, count, .. } if estimate(count).is_some_and(|count| count.least >= 1.0) => {
                Stage::Actor(actor.key().into())
            }
            Action::Calculate { calculation, .. } => Stage::Calculation(calculation.key().into()),
            Action::Modify { attribute, .. } => Stage::Hook(attribute.key().into()),
            Action::SendEvent { tag, .. } => {
                let tag = self.survey.tag(tag);
                for ancestor in lineage(&tag).skip(1) {
                    self.link(Stage::Event(tag.key().into()), Stage::Event(ancestor.into()), None);
                }
                Stage::Event(tag.key().into())
            }
            _ => return,
        };
        let brings = match action {
            Action::Spawn { actor, .. } => Brought::Actor(actor.clone()),
            Action::ApplyEffect { effect, .. } => Brought::Effect(effect.clone()),
            _ => Brought::Other,
        };
        self.link(from, to, Some(ActionSite { id, path, brings }));
    }
}

fn can_fail(ability: &Ability) -> bool {
    !(ability.activation.is_empty() && ability.target_tags.is_empty())
        || ability.condition.is_some()
        || ability.cost.is_some()
        || ability.range.is_some()
}

/// Those that it comes to before any wait or branch.
fn first_actions(ability: &Ability) -> Vec<(FieldPath, &Action)> {
    let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::new(), Vec::from_iter(&ability.start));
    while let Some(name) = pending.pop() {
        let Some(index) = ability.nodes.position(name).filter(|index| seen.insert(*index)) else { continue };
        match &ability.nodes[index] {
            (_, Node::Commit { then, .. }) => pending.extend(then),
            (name, Node::Do { actions, then }) => {
                found.extend(listed(&["nodes".into(), name.into(), "actions".into()], actions));
                pending.extend(then);
            }
            _ => {}
        }
    }
    found
}

fn takes_away(action: &Action) -> bool {
    matches!(action, Action::RemoveSelf { .. } | Action::RemoveEffects { .. })
}

fn writer(effect: &WholeEffect, field: EffectField) -> AssetId {
    effect.writers(field).first().map_or_else(|| effect.id.clone(), |name| AssetId::new(Kind::Effect, (*name).clone()))
}

/// Any refusal (E2, S5) may be how a loop is meant to end.
fn can_be_refused(survey: &Survey, effect: &Effect) -> bool {
    let may_have_no_time = effect
        .duration
        .length()
        .is_some_and(|length| Estimate::of(survey.bundle, length).is_none_or(|length| length.least <= 0.0));
    let may_overflow = |stacking: &Stacking| stacking.limit.is_some() && stacking.overflow != Overflow::default();
    !(effect.application.is_empty() && effect.immunity.is_empty())
        || effect.has_removal()
        || effect.exclusive.as_ref().is_some_and(|exclusive| exclusive.weaker == Weaker::Refuse)
        || effect.condition.is_some()
        || effect.chance.is_some()
        || effect.stacking.as_ref().is_some_and(may_overflow)
        || may_have_no_time
}
