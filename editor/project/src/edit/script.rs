//! Edits to a scenario's cast and script.

use gasworks_core::authoring::*;

use super::operands::{OperandKind, substitute};
use crate::Project;

/// The actor that a step is about: the one its first action goes to.
pub fn receiver<'a>(scenario: &'a Scenario, step: &'a ScriptStep) -> Option<&'a Name> {
    let source = step.source.as_ref().or(scenario.actors.names().next())?;
    let goes_to_source = step.r#do.first().is_none_or(|action| {
        matches!(action, Action::Spawn { .. } | Action::SetTarget { .. })
            || action.to_and_when().0 == Some(&Role::Source)
    });
    let target = step.target.as_ref().or_else(|| scenario.actors.find(source)?.target.as_ref());
    Some(target.filter(|_| !goes_to_source).unwrap_or(source))
}

/// Whether a step's `aim` means anything to this action of it (R8).
pub fn can_be_aimed(action: &Action) -> bool {
    matches!(action, Action::Activate { .. } | Action::Press { .. } | Action::Release { .. })
}

/// An effect comes from whoever aims at the actor. An ability is granted to it, if it has none.
pub fn add_step(project: &mut Project, name: &Name, actor: &Name, asset: &AssetId, time: f64) {
    let held = project
        .bundle
        .get::<Scenario>(name)
        .and_then(|scenario| scenario.actors.find(actor))
        .map(|actor| project.bundle.whole_actor(actor).abilities);
    project.update(name.clone(), |scenario: &mut Scenario| {
        let mut step = ScriptStep { at: time.into(), source: Some(actor.clone()), ..ScriptStep::default() };
        if asset.kind == Kind::Effect {
            let others = || scenario.actors.iter().filter(|(name, _)| !name.matches(actor));
            let foe = others()
                .find(|(_, other)| other.target.as_ref().is_some_and(|target| target.matches(actor)))
                .or(others().next());
            (step.source, step.target) = (Some(foe.map_or(actor, |(name, _)| name).clone()), Some(actor.clone()));
            step.r#do.push(Action::apply(asset.name.clone().into(), None, Map::default()));
        } else {
            let lacks_it = held.iter().flatten().all(|held| !held.ability.matches(&asset.name));
            for (_, actor) in scenario.actors.iter_mut().filter(|(name, _)| lacks_it && name.matches(actor)) {
                actor.abilities.push(ActorAbility {
                    ability: asset.name.clone().into(),
                    level: "level".into(),
                    input: None,
                });
            }
            step.r#do.push(Action::Activate {
                ability: Some(asset.name.clone().into()),
                tag: None,
                to: Role::Source,
                when: None,
            });
        }
        scenario.script.push(step);
    });
}

pub fn add_empty_step(project: &mut Project, name: &Name, actor: &Name, time: f64) {
    let step = ScriptStep { at: time.into(), source: Some(actor.clone()), ..ScriptStep::default() };
    project.update(name.clone(), |scenario: &mut Scenario| scenario.script.push(step));
}

/// Carries an actor's new name into the script, the other actors' targets, the questions and the formulas that name it.
pub fn rename_actor(scenario: &mut Scenario, old: &Name, new: &Name) {
    let steps = scenario.script.iter_mut().flat_map(|step| [&mut step.source, &mut step.target]);
    let named = steps.chain(scenario.actors.iter_mut().map(|(_, actor)| &mut actor.target));
    for name in named.flatten().filter(|name| name.matches(old)) {
        name.clone_from(new);
    }
    for target in scenario.script.iter_mut().filter_map(|step| step.target.as_mut()) {
        if let Some(member) = renumbered(target, old, new) {
            *target = member;
        }
    }
    for vary in scenario.sweeps.iter_mut().flat_map(|(_, sweep)| &mut sweep.vary) {
        if let Vary::Role { name, .. } = vary
            && name.matches(old)
        {
            name.clone_from(new);
        } else if let Vary::Field { asset: AssetId { kind: Kind::Scenario, .. }, field, .. } = vary
            && let Some((before, key, after)) = split_at_key(field, "actors[")
            && old.matches(&key.into())
        {
            *field = format!("{before}\"{new}\"]{after}");
        }
    }
    let searched = scenario.searches.iter_mut().map(|(_, search)| &mut search.role);
    let matched = scenario.matchups.iter_mut().flat_map(|(_, Matchup { roles, .. })| [&mut roles.0, &mut roles.1]);
    for role in searched.chain(matched).filter(|role| role.matches(old)) {
        role.clone_from(new);
    }
    // In a step or an actor, a word such as `target` is a role, whatever the scenario calls its actors.
    let is_role = matches!(old.key(), "source" | "target" | "self");
    visit_numbers(scenario, &mut |path, number| {
        let has_roles = matches!(path.0.first(), Some(Segment::Field("script" | "actors")));
        if let Numeric::Formula(formula) = number
            && !(is_role && has_roles)
        {
            rename_actor_in(formula, old, new);
        }
    });
}

/// A saved sweep's path in three: up to the bracket of `map`, such as `actors[`, the key there, and what follows.
pub(crate) fn split_at_key<'a>(field: &'a str, map: &str) -> Option<(&'a str, &'a str, &'a str)> {
    let (before, rest) = field.split_at(field.to_ascii_lowercase().find(map)? + map.len());
    // The quotes round a key are optional.
    let (key, after) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once("\"]")?,
        None => rest.split_once(']')?,
    };
    Some((before, key.trim_matches(['\'', ' ']), after))
}

/// The scenario's actor that a sweep recasts, or changes a number of.
pub(crate) fn varied_actor(vary: &Vary) -> Option<Name> {
    match vary {
        Vary::Role { name, .. } => Some(name.clone()),
        Vary::Field { asset: AssetId { kind: Kind::Scenario, .. }, field, .. } => {
            Some(split_at_key(field, "actors[")?.1.into())
        }
        _ => None,
    }
}

/// The actor asset that a step's target such as `Wolf#1` is a summon of. The walk does not enter these (P12).
pub(crate) fn summon_aimed_at(scenario: &Scenario, step: &ScriptStep) -> Option<Name> {
    let target = step.target.as_ref().filter(|target| scenario.actors.find(target).is_none())?;
    // Otherwise the numbers are those of a crowd.
    numbered(target).map(|(stem, _)| stem).filter(|stem| scenario.actors.find(stem).is_none())
}

/// `new#3`, if the name is `old#3`.
pub(crate) fn renumbered(name: &Name, old: &Name, new: &Name) -> Option<Name> {
    let (stem, number) = numbered(name)?;
    stem.matches(old).then(|| format!("{new}#{number}").as_str().into())
}

fn rename_actor_in(formula: &mut Formula, old: &Name, new: &Name) {
    let (mut text, mut edits) = (formula.to_string(), Vec::new());
    let Ok(expression) = parse(&text) else { return };
    actor_words(&expression, false, &mut |word, span| match word.as_str().split_once('.') {
        Some((who, attribute)) if fold(who) == old.key() => {
            edits.push((span, format!("{}.{}", quoted(new.as_str()), quoted(attribute))));
        }
        None if word.matches(old) => edits.push((span, quoted(new.as_str()))),
        _ => {}
    });
    for (span, renamed) in edits.into_iter().rev() {
        let written = &text[span.clone()];
        let inner = span.start + written.len() - written.trim_start_matches(['(', ' ']).len()
            ..span.start + written.trim_end_matches([')', ' ']).len();
        text.replace_range(inner, &renamed);
        *formula = text.as_str().into();
    }
}

/// Carries a parameter's new name into the formulas that read it and the sweeps that vary it.
pub fn rename_parameter(scenario: &mut Scenario, old: &Name, new: &Name) {
    for vary in scenario.sweeps.iter_mut().flat_map(|(_, sweep)| &mut sweep.vary) {
        if let Vary::Parameter { name, .. } = vary
            && name.matches(old)
        {
            name.clone_from(new);
        }
    }
    visit_numbers(scenario, &mut |_, number| {
        if let Numeric::Formula(formula) = number {
            substitute(formula, |operand| {
                matches!(operand, OperandKind::Local(name) if name.matches(old)).then(|| quoted(new.as_str()))
            });
        }
    });
}

/// Carries a metric's new name into the sweeps and searches that are about it.
pub fn rename_metric(scenario: &mut Scenario, old: &Name, new: &Name) {
    let swept = scenario.sweeps.iter_mut().map(|(_, sweep)| &mut sweep.metric);
    let searched = scenario.searches.iter_mut().map(|(_, search)| &mut search.metric);
    for metric in swept.chain(searched).flatten().filter(|metric| metric.matches(old)) {
        metric.clone_from(new);
    }
}

/// Visits the words that start with an actor's name, in the order they are written.
fn actor_words(expression: &Expression, is_actor: bool, visit: &mut impl FnMut(&Name, std::ops::Range<usize>)) {
    match &expression.form {
        Form::Word(word) if is_actor || word.as_str().contains('.') => visit(word, expression.span.clone()),
        Form::Number(_) | Form::Word(_) => {}
        Form::Negate(inner) | Form::Not(inner) => actor_words(inner, false, visit),
        Form::Chain(first, rest) => [&**first]
            .into_iter()
            .chain(rest.iter().map(|(_, part)| part))
            .for_each(|part| actor_words(part, false, visit)),
        Form::Call(function, arguments) => {
            for (index, argument) in arguments.iter().enumerate() {
                let parameter = function.parameter(index);
                if matches!(parameter, Parameter::Who | Parameter::Value | Parameter::Attribute | Parameter::Read) {
                    actor_words(argument, parameter == Parameter::Who, visit);
                }
            }
        }
    }
}
