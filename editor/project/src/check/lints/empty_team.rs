//! A `standing(Team)` of a team that nobody is on. It is always 0, so a scenario may stop at once.

use std::collections::BTreeSet;

use super::*;

pub const CHECKS: &[Check] = &[Check::Assets(check)];

/// The teams that abilities, effects, calculations and hooks spawn. Any scenario may come to have those.
static SPAWNED: Index = Index::set(|_, subject, teams| {
    if subject.id.kind != Kind::Scenario {
        for team in spawned_teams(subject) {
            teams.insert(team.key());
        }
    }
});

fn spawned_teams(subject: &Surveyed) -> Vec<Name> {
    let teams = subject.actions.iter().filter_map(|(_, action)| match action {
        Action::Spawn { team, .. } => team.clone(),
        _ => None,
    });
    teams.collect()
}

/// Those of its actors, of the assets that its sweeps put in their places, and of what its script spawns.
fn own_teams(survey: &Survey, subject: &Surveyed, scenario: &Scenario) -> Vec<Name> {
    let mut teams = spawned_teams(subject);
    teams.extend(scenario.actors.iter().filter_map(|(_, actor)| survey.bundle.whole_actor(actor).team));
    for vary in scenario.sweeps.iter().flat_map(|(_, sweep)| &sweep.vary) {
        if let Vary::Role { actors, .. } = vary {
            teams.extend(actors.iter().filter_map(|name| survey.bundle.whole_actor(survey.bundle.get(name)?).team));
        }
    }
    teams
}

fn check(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let Some(scenario) = subject.written::<Scenario>().filter(|_| !survey.is_partial) else { return Vec::new() };
    let teams = std::cell::LazyCell::new(|| own_teams(survey, subject, scenario));
    let mut warnings = Vec::new();
    for (path, text) in subject.formulas() {
        for argument in first_arguments(text, Function::Standing) {
            let Some(team) = argument.word() else { continue };
            if teams.iter().any(|known| known.matches(team)) || survey.has(&SPAWNED, team.key()) {
                continue;
            }
            let known: BTreeSet<&str> = teams.iter().map(Name::as_str).collect();
            let suggestion = nearest(team.as_str(), known).map(str::to_owned);
            let message = format!("nobody is on the team `{team}`, so this is always 0");
            let span = Some(argument.span.clone());
            warnings.push(Warning { span, suggestion, ..warning(subject.id, path.clone(), message) });
        }
    }
    warnings
}
