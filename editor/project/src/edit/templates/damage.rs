//! Finds how a project deals damage, and has it tell of that in the events that templates listen for.

use std::collections::HashSet;

use gasworks_core::authoring::*;

use super::slots::{declare_beside, free_attribute};
use crate::Project;

/// Before a hit lands. A reply changes it.
pub(super) const INCOMING: &str = "Event.Damage";
/// After it has, to the victim and to the attacker.
pub(super) const LOST: &str = "Event.HealthLost";
pub(super) const DEALT: &str = "Event.DamageDealt";

/// How much a magnitude takes away, if it is plain to see that it takes.
fn loss(magnitude: &Formula) -> Option<Formula> {
    if let Some(constant) = magnitude.constant() {
        return (constant < 0.0).then(|| (-constant).into());
    }
    let text = magnitude.to_string();
    let rest = text.trim_start().strip_prefix('-')?.trim_start();
    let is_a_product = match parse(rest).ok()?.form {
        Form::Chain(_, more) => {
            more.iter().all(|(operator, _)| matches!(operator, Operator::Multiply | Operator::Divide | Operator::Power))
        }
        _ => true,
    };
    is_a_product.then(|| rest.into())
}

/// Whether a meta attribute's hook comes to take from `health`, through any calculations, effects and other hooks.
fn hurts(project: &Project, meta: &Attribute, health: &Name) -> bool {
    let (mut pending, mut seen) = (meta.after_execute.clone(), HashSet::new());
    while let Some(action) = pending.pop() {
        let mut writes = Vec::new();
        match action {
            Action::Modify { attribute, magnitude, to: Role::Target, .. } => writes.push((attribute, magnitude)),
            Action::Calculate { calculation, .. } if seen.insert((Some(Kind::Calculation), calculation.0.clone())) => {
                let called = project.bundle.get::<Calculation>(&calculation);
                pending.extend(called.into_iter().flat_map(|called| called.actions.clone()));
            }
            Action::ApplyEffect { effect, to: Role::Target, .. }
                if seen.insert((Some(Kind::Effect), effect.0.clone())) =>
            {
                let Some(effect) = project.bundle.get(&effect) else { continue };
                let Effect { modifiers, executions, .. } = project.bundle.whole_effect(effect);
                writes.extend(modifiers.into_iter().map(|modifier| (modifier.attribute, modifier.magnitude)));
                pending.extend(executions);
            }
            _ => {}
        }
        for (attribute, magnitude) in writes {
            if attribute.matches(health) && loss(&magnitude).is_some() {
                return true;
            }
            if seen.insert((None, attribute.0.clone())) {
                pending.extend(project.attribute(&attribute).into_iter().flat_map(|next| next.after_execute.clone()));
            }
        }
    }
    false
}

/// The meta attribute at which the project's damage starts.
pub(super) fn suggestion(project: &Project, health: &Name) -> Option<AttributeName> {
    let metas = || project.bundle.attributes().filter(|(_, attribute)| attribute.meta);
    let is_named_so = |name: &AttributeName| name.key().contains("damage");
    let hurting = metas().filter(|(_, attribute)| hurts(project, attribute, health));
    let best = hurting.min_by_key(|(name, _)| (!is_named_so(name), name.key().len()));
    best.or_else(|| metas().find(|(name, _)| is_named_so(name))).map(|(name, _)| name.clone())
}

fn change_hook(project: &mut Project, attribute: &Name, change: impl FnOnce(&mut Vec<Action>)) {
    let found = (project.bundle.all::<AttributeSet>())
        .find_map(|(home, set)| Some((home.clone(), set.attributes.position(attribute)?)));
    if let Some((home, row)) = found {
        project.update(home, |set: &mut AttributeSet| change(&mut set.attributes[row].1.after_execute));
    }
}

pub(super) fn announcing(tag: Tag) -> Action {
    Action::SendEvent { tag, value: "value".into(), to: Role::Target, when: None }
}

pub(super) fn adding(attribute: &AttributeName, magnitude: &str) -> Action {
    Action::Modify {
        attribute: attribute.clone(),
        op: Op::Add,
        magnitude: magnitude.into(),
        to: Role::Target,
        when: None,
    }
}

/// Makes `damage` if need be. With no hook of its own, it gets one that sends `event` and takes the reply from health.
pub(super) fn connect(project: &mut Project, damage: &AttributeName, health: &AttributeName, event: &Tag) {
    let description =
        format!("Add to this to hurt an actor. Shields may lessen each hit, and {health} loses the rest.");
    declare_beside(project, health, damage, Attribute { description, meta: true, ..Attribute::default() });
    if needs_hook(project, damage) {
        change_hook(project, damage, |hook| *hook = vec![announcing(event.clone()), adding(health, "-reply")]);
    }
}

pub(super) fn needs_hook(project: &Project, damage: &Name) -> bool {
    project.attribute(damage).is_none_or(|attribute| attribute.meta && attribute.after_execute.is_empty())
}

/// Whether it has the hook that [`connect`] gives, or is about to.
pub(super) fn only_takes_health(project: &Project, damage: &Name, health: &AttributeName) -> bool {
    let hook = project.attribute(damage).map(|attribute| &attribute.after_execute[..]);
    needs_hook(project, damage)
        || matches!(hook, Some([Action::SendEvent { .. }, last]) if *last == adding(health, "-reply"))
}

fn reads_reply(action: &Action) -> bool {
    let mut reads = false;
    visit_numbers(&mut action.clone(), &mut |_, number| {
        if let Numeric::Formula(formula) = number {
            let text = formula.to_string();
            reads |= tokens(&text).any(|token| matches!(token.kind, TokenKind::Word(word) if fold(&word) == "reply"));
        }
    });
    reads
}

/// The event by which a damage attribute's hook lets listeners change each hit.
pub(super) fn incoming_event(project: &Project, damage: &Name) -> Option<Tag> {
    let hook = &project.attribute(damage)?.after_execute;
    hook.iter().enumerate().find_map(|(row, action)| match action {
        Action::SendEvent { tag, to: Role::Target, .. } if hook[row + 1..].iter().any(reads_reply) => Some(tag.clone()),
        _ => None,
    })
}

/// Has `damage` send `event` before all else. What its hook did moves, unchanged, to a second meta attribute, which
/// is given the reply; so every `value` in it, and in what it calls, is the hit that got through.
pub(super) fn announce_incoming(project: &mut Project, damage: &AttributeName, event: &Tag) {
    let Some(old) = project.attribute(damage).cloned() else { return };
    let taken = free_attribute(project, &format!("{damage}Taken"));
    let description = format!("What is left of {damage} after shields.");
    declare_beside(project, damage, &taken, Attribute { description, ..old });
    change_hook(project, damage, |hook| *hook = vec![announcing(event.clone()), adding(&taken, "reply")]);
}

/// The event by which health's hook tells `whom` of each loss.
pub(super) fn loss_event(project: &Project, health: &Name, whom: Role) -> Option<Tag> {
    project.attribute(health)?.after_execute.iter().find_map(|action| match action {
        Action::SendEvent { tag, .. } if *action == telling_of_loss(tag.clone(), whom) => Some(tag.clone()),
        _ => None,
    })
}

fn telling_of_loss(tag: Tag, whom: Role) -> Action {
    Action::SendEvent { tag, value: "-value".into(), to: whom, when: Some("value < 0 && !same(source, target)".into()) }
}

/// Every way of dealing damage ends in a write to health, so its hook hears them all, with or without a pipeline.
pub(super) fn announce_losses(project: &mut Project, health: &Name, event: &Tag, whom: Role) {
    change_hook(project, health, |hook| hook.push(telling_of_loss(event.clone(), whom)));
}

fn direct_loss(modifier: &Modifier, health: &Name) -> Option<Formula> {
    if modifier.op == Op::Add && modifier.attribute.matches(health) { loss(&modifier.magnitude) } else { None }
}

/// The effects whose own modifiers take from health's base. A cost is no hit.
pub(super) fn direct_hits(project: &Project, health: &Name) -> Vec<Name> {
    let bundle = &project.bundle;
    let costs: HashSet<&str> =
        bundle.all::<Ability>().filter_map(|(_, ability)| Some(ability.cost.as_ref()?.key())).collect();
    let mut hits = Vec::new();
    for (name, effect) in bundle.all::<Effect>() {
        if !costs.contains(name.key()) && effect.modifiers.iter().any(|row| direct_loss(row, health).is_some()) {
            let whole = bundle.whole_effect(effect);
            if whole.duration == Duration::Instant || whole.period.is_some() {
                hits.push(name.clone());
            }
        }
    }
    hits
}

pub(super) fn reroute_direct_hits(project: &mut Project, health: &Name, damage: &AttributeName) {
    for name in direct_hits(project, health) {
        project.update(name, |effect: &mut Effect| {
            for modifier in &mut effect.modifiers {
                if let Some(loss) = direct_loss(modifier, health) {
                    (modifier.attribute, modifier.magnitude) = (damage.clone(), loss);
                }
            }
        });
    }
}
