//! Effects, hooks and handlers that set each other off within one instant, with nothing to stop them (T6).

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::*;

/// Something that runs actions, by the key of its name.
#[derive(PartialEq, Eq, Hash)]
enum Stage {
    Effect(String),
    Calculation(String),
    Hook(String),
    Event(String),
}

struct Link<'s> {
    from: usize,
    to: usize,
    /// `None` for a modifier's write, and for an event reaching the handlers of an ancestor.
    action: Option<(AssetId, FieldPath, &'s Action)>,
}

struct Links<'s, 'p> {
    survey: &'s Survey<'p>,
    stages: IndexSet<Stage>,
    links: Vec<Link<'s>>,
}

pub fn check(survey: &Survey) -> Vec<Warning> {
    let links = Links::of(survey);
    let graph: DiGraphMap<usize, ()> = links.iter().map(|link| (link.from, link.to)).collect();
    let groups = kosaraju_scc(&graph).into_iter().enumerate();
    let group_of: HashMap<usize, usize> =
        groups.flat_map(|(group, stages)| stages.into_iter().map(move |stage| (stage, group))).collect();
    let looping = links.iter().filter(|link| group_of[&link.from] == group_of[&link.to]);
    let mut looping: Vec<_> = looping.filter_map(|link| Some((group_of[&link.from], link.action.as_ref()?))).collect();
    // One warning for each loop, at an application if it has any, since hooks and calculations are widely shared.
    looping
        .sort_by_key(|(_, (id, _, action))| (!matches!(action, Action::ApplyEffect { .. }), id.kind != Kind::Effect));
    let (mut groups, mut places) = (HashSet::new(), HashSet::new());
    looping.retain(|(group, (id, path, _))| groups.insert(*group) && places.insert((id, path)));
    let warn = |(_, (id, path, action)): (usize, &(AssetId, FieldPath, &Action))| {
        let what = match action {
            Action::ApplyEffect { effect, .. } => format!("applying `{effect}`"),
            _ => "this action".into(),
        };
        warning(id, path.clone(), format!("{what} can lead straight back here, and nothing ends the loop"))
    };
    looping.into_iter().map(warn).collect()
}

impl<'s, 'p> Links<'s, 'p> {
    fn of(survey: &'s Survey<'p>) -> Vec<Link<'s>> {
        let mut this = Self { survey, stages: IndexSet::new(), links: Vec::new() };
        for effect in survey.effects.values() {
            this.handlers(effect);
            if !can_be_refused(survey, effect) {
                this.application(effect);
            }
        }
        for &(id, ref path, action) in &survey.actions {
            let from = match (id.kind, path.0.get(1)) {
                (Kind::Calculation, _) => Stage::Calculation(id.name.key().into()),
                (Kind::AttributeSet, Some(Segment::Key(attribute))) => Stage::Hook(attribute.key().into()),
                _ => continue,
            };
            this.action(from, id.clone(), path.clone(), action);
        }
        this.links
    }

    fn link(&mut self, from: Stage, to: Stage, action: Option<(AssetId, FieldPath, &'s Action)>) {
        let (from, to) = (self.stages.insert_full(from).0, self.stages.insert_full(to).0);
        self.links.push(Link { from, to, action });
    }

    fn application(&mut self, effect: &'s WholeEffect) {
        let from = || Stage::Effect(effect.id.name.key().into());
        let executes = match &effect.period {
            _ if !effect.is_lasting() => true,
            _ if !effect.ongoing.is_empty() => false,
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

    fn handlers(&mut self, effect: &'s WholeEffect) {
        for (row, handler) in effect.on_event.iter().enumerate().filter(|_| effect.is_lasting()) {
            let is_used_up =
                |action: &Action| matches!(action, Action::RemoveSelf { .. } | Action::RemoveEffects { .. });
            if handler.actions.iter().any(is_used_up) || !effect.ongoing.is_empty() || !effect.removal.is_empty() {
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

    fn action(&mut self, from: Stage, id: AssetId, path: FieldPath, action: &'s Action) {
        let estimate = |formula| Estimate::of(self.survey.bundle, formula);
        let to = match action {
            _ if action.to_and_when().1.is_some() => return,
            Action::ApplyEffect { effect, stacks, delay, .. }
                if estimate(delay).is_some_and(|delay| delay.most <= 0.0)
                    && estimate(stacks).is_some_and(|stacks| stacks.least >= 0.5) =>
            {
                Stage::Effect(effect.key().into())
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
        self.link(from, to, Some((id, path, action)));
    }
}

fn writer(effect: &WholeEffect, field: EffectField) -> AssetId {
    effect.writers(field).first().map_or_else(|| effect.id.clone(), |name| AssetId::new(Kind::Effect, (*name).clone()))
}

/// Any refusal (E2, S5) may be how a loop is meant to end.
fn can_be_refused(survey: &Survey, effect: &Effect) -> bool {
    let may_have_no_time = matches!(&effect.duration, Duration::Seconds(seconds)
        if Estimate::of(survey.bundle, seconds).is_none_or(|seconds| seconds.least <= 0.0));
    let may_overflow = |stacking: &Stacking| stacking.limit.is_some() && stacking.overflow != Overflow::default();
    !(effect.application.is_empty() && effect.removal.is_empty() && effect.immunity.is_empty())
        || effect.condition.is_some()
        || effect.chance.is_some()
        || effect.stacking.as_ref().is_some_and(may_overflow)
        || may_have_no_time
}
