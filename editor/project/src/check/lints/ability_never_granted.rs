//! A rule of a rotation whose ability its actor never has. A rotation records no failures, so nothing else tells (R4).

use std::collections::BTreeSet;

use super::*;

pub const CHECKS: &[Check] = &[Check::Assets(check)];

/// The abilities that lasting effects grant.
static BY_EFFECTS: Index = Index::set(|_, subject, granted| {
    if let Some(effect) = &subject.effect
        && effect.is_lasting()
    {
        for grant in &effect.granted_abilities {
            granted.insert(grant.ability.key());
        }
    }
});

/// For each `Actor` asset, the abilities of those who inherit its rotation.
static OF_HEIRS: Index<String, HashSet<String>> = Index {
    entries: |survey, subject, abilities| {
        for Placed { actor, ancestors, held, .. } in actors(survey, subject) {
            if !actor.writes(ActorField::Rotation)
                && let Some((writer, _)) = ancestors.iter().find(|(_, actor)| actor.writes(ActorField::Rotation))
            {
                for ability in held {
                    abilities.add(writer.key(), ability.to_owned());
                }
            }
        }
    },
    summary: |abilities| abilities.iter().map(|(_, ability)| ability.clone()).collect(),
};

fn check(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    if survey.is_partial {
        return Vec::new();
    }
    let (id, mut warnings) = (subject.id, Vec::new());
    let heir_has = |ability: &str| {
        id.kind == Kind::Actor && survey.ask(&OF_HEIRS, id.name.key()).is_some_and(|held| held.contains(ability))
    };
    for Placed { path, actor, held, .. } in actors(survey, subject) {
        for (row, RotationRule { ability, .. }) in actor.rotation.iter().enumerate() {
            let key = ability.key();
            let is_granted = held.contains(key) || survey.has(&BY_EFFECTS, key) || heir_has(key);
            // One that does not exist is an error.
            if !is_granted && survey.bundle.get::<Ability>(ability).is_some() {
                let message = format!("nothing grants this actor `{ability}`, so the rule never acts");
                warnings.push(warning(id, path.join("rotation").join(row).join("ability"), message));
            }
        }
    }
    warnings
}

/// An `Actor` asset, or an actor of a scenario.
struct Placed<'a> {
    path: FieldPath,
    actor: &'a Actor,
    ancestors: Vec<(&'a Name, &'a Actor)>,
    /// The keys of its abilities, and of its ancestors'.
    held: BTreeSet<&'a str>,
}

/// Without those whose ancestry is broken, which is an error.
fn actors<'a>(survey: &'a Survey, subject: &'a Surveyed) -> Vec<Placed<'a>> {
    let place = |path, actor: &'a Actor| {
        let ancestors = survey.bundle.ancestors(actor).ok()?;
        let line = ancestors.iter().map(|(_, ancestor)| *ancestor).chain([actor]);
        let held = line.flat_map(|actor| &actor.abilities).map(|held| held.ability.key()).collect();
        Some(Placed { path, actor, ancestors, held })
    };
    subject.actors().into_iter().filter_map(|(path, actor)| place(path, actor)).collect()
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let Referent::Asset(ability) = fixes.referent_at(warning)? else { return None };
    let grant = move |actor: &mut Actor| {
        if !actor.abilities.iter().any(|held| held.ability.matches(&ability.name)) {
            actor.abilities.push(ActorAbility { ability: ability.name.into(), ..ActorAbility::default() });
        }
    };
    Some(Fix::in_actor("Grant the ability", warning, grant))
}
