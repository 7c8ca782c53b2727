//! A rule of a rotation whose ability its actor never has. A rotation records no failures, so nothing else tells (R4).

use super::*;

pub fn check(survey: &Survey) -> Vec<Warning> {
    if survey.is_partial() {
        return Vec::new();
    }
    let lasting = survey.effects.values().filter(|effect| effect.is_lasting());
    let by_effects: HashSet<&str> =
        lasting.flat_map(|effect| &effect.granted_abilities).map(|grant| grant.ability.key()).collect();
    let actors = actors(survey);
    // By the key of each `Actor` asset, the abilities of those who inherit its rotation.
    let mut of_heirs: HashSet<(&str, &str)> = HashSet::new();
    for Placed { line, .. } in actors.iter().filter(|placed| !placed.actor.writes(ActorField::Rotation)) {
        if let Some((Some(writer), _)) = line.iter().find(|(_, actor)| actor.writes(ActorField::Rotation)) {
            of_heirs.extend(held(line).map(|ability| (writer.key(), ability)));
        }
    }
    let mut warnings = Vec::new();
    for Placed { id, path, actor, line } in &actors {
        for (row, RotationRule { ability, .. }) in actor.rotation.iter().enumerate() {
            let is_granted = held(line).any(|held| held == ability.key())
                || by_effects.contains(ability.key())
                || (id.kind == Kind::Actor && of_heirs.contains(&(id.name.key(), ability.key())));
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
struct Placed<'p> {
    id: &'p AssetId,
    path: FieldPath,
    actor: &'p Actor,
    /// Itself, then its ancestors with their names.
    line: Vec<(Option<&'p Name>, &'p Actor)>,
}

/// Without those whose ancestry is broken, which is an error.
fn actors<'p>(survey: &Survey<'p>) -> Vec<Placed<'p>> {
    let mut all: Vec<_> = survey.all::<Actor>().map(|(id, actor)| (id, FieldPath::default(), actor)).collect();
    for (id, scenario) in survey.all::<Scenario>() {
        all.extend(scenario.actors.iter().map(|(name, actor)| (id, FieldPath::of("actors").join(name), actor)));
    }
    let placed = all.into_iter().filter_map(|(id, path, actor)| {
        let ancestors = survey.bundle.ancestors(actor).ok()?.into_iter().map(|(name, ancestor)| (Some(name), ancestor));
        Some(Placed { id, path, actor, line: std::iter::once((None, actor)).chain(ancestors).collect() })
    });
    placed.collect()
}

fn held<'p>(line: &[(Option<&Name>, &'p Actor)]) -> impl Iterator<Item = &'p str> {
    line.iter().flat_map(|(_, actor)| &actor.abilities).map(|held| held.ability.key())
}

pub fn fix(project: &Project, warning: &Diagnostic) -> Option<Fix> {
    let Referent::Asset(ability) = fix::referent_at(project, warning)? else { return None };
    let grant = move |actor: &mut Actor| {
        if !actor.abilities.iter().any(|held| held.ability.matches(&ability.name)) {
            actor.abilities.push(ActorAbility { ability: ability.name.into(), ..ActorAbility::default() });
        }
    };
    let label = "Grant the ability";
    let [_, Segment::Key(name), ..] = &warning.path.0[..] else { return Some(Fix::in_asset(label, warning, grant)) };
    let name = name.clone();
    Some(Fix::in_asset(label, warning, move |scenario: &mut Scenario| {
        if let Some(index) = scenario.actors.position(&name) {
            grant(&mut scenario.actors[index].1);
        }
    }))
}
