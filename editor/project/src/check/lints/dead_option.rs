//! An option that the rest of its asset leaves nothing to do (L2, L4, E13, R6, R8, P13).

use super::*;
use crate::edit::script::can_be_aimed;

pub const CHECKS: &[Check] = &[
    Check::DeadFields(find_part_tick),
    Check::DeadFields(find_links_of_instant),
    Check::Assets(check_links),
    Check::Assets(check_recharge),
    Check::Assets(check_growth),
    Check::Assets(check_fans),
    Check::Assets(check_steps),
];

fn because(reason: &str) -> String {
    format!("this does nothing, because {reason}")
}

fn find_part_tick(_: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let reason = match (&effect.period, &effect.duration) {
        (Some(Period { partial: true, on: Some(_), .. }), _) => "an event has no parts",
        (Some(Period { partial: true, .. }), Duration::Infinite) => "the effect never runs out",
        _ => return Vec::new(),
    };
    vec![(FieldPath::of("period").join("partial"), because(reason))]
}

fn is_linked(action: &Action) -> bool {
    matches!(action, Action::ApplyEffect { linked: true, .. } | Action::Spawn { linked: true, .. })
}

fn find_links_of_instant(_: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (field, actions) in [("executions", &effect.executions), ("on_application", &effect.on_application)] {
        for (path, action) in listed(&[field.into()], actions) {
            if is_linked(action) && !effect.is_lasting() {
                findings.push((path.join("linked"), because("an instant effect leaves nothing to be linked to")));
            }
        }
    }
    findings
}

fn check_links(_: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let is_projectile = |name: &Name| {
        matches!(
            subject.written::<Ability>().and_then(|ability| ability.nodes.find(name)),
            Some(Node::Projectile { .. })
        )
    };
    let mut warnings = Vec::new();
    for (path, _) in subject.actions.iter().filter(|(_, action)| is_linked(action)) {
        let reason = match &path.0[..] {
            [Segment::Field("on_expiry"), ..] => "the effect has ended by then",
            [Segment::Field("on_end"), ..] => "the ability has ended by then",
            [Segment::Field("nodes"), Segment::Key(node), ..] if is_projectile(node) => {
                "a projectile outlives its ability"
            }
            [Segment::Field("attributes" | "script"), ..] => "it is no effect's or ability's action",
            _ => continue,
        };
        warnings.push(warning(subject.id, path.join("linked"), because(reason)));
    }
    warnings
}

fn check_recharge(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let reason = match subject.written::<Ability>() {
        Some(ability) if ability.recharge != Recharge::InTurn => return Vec::new(),
        Some(Ability { cooldown: None, .. }) => "the ability has no cooldown",
        Some(ability) if Estimate::of(survey.bundle, &ability.charges).is_some_and(|charges| charges.most < 1.5) => {
            "the ability has only one charge"
        }
        _ => return Vec::new(),
    };
    vec![warning(subject.id, FieldPath::of("recharge"), because(reason))]
}

/// The actors that some actor names as its parent. Those may be the ones with something to grow.
static PARENTS: Index = Index::set(|_, subject, parents| {
    for Reference { path, to, .. } in subject.references() {
        if let Referent::Asset(AssetId { kind: Kind::Actor, name }) = to
            && path.0.last() == Some(&Segment::Field("parent"))
        {
            parents.insert(name.key());
        }
    }
});

fn check_growth(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let Some(actor) = subject.written::<Actor>().filter(|actor| actor.grows) else { return Vec::new() };
    let whole = survey.bundle.whole_actor(actor);
    let mut formulas =
        whole.attributes.iter().map(|(_, base)| base).chain(whole.abilities.iter().map(|held| &held.level));
    if survey.has(&PARENTS, subject.id.name.key())
        || formulas.any(|formula| Estimate::exact(survey.bundle, formula).is_none())
    {
        return Vec::new();
    }
    vec![warning(
        subject.id,
        FieldPath::of("grows"),
        because("none of its attributes or abilities depends on its level"),
    )]
}

fn check_fans(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (name, node) in subject.written::<Ability>().into_iter().flat_map(|ability| ability.nodes.iter()) {
        let Node::Projectile { count, spread, overlap, .. } = node else { continue };
        for (field, is_set) in [("spread", *spread != Formula::default()), ("overlap", !overlap)] {
            if is_set && Estimate::of(survey.bundle, count).is_some_and(|count| count.most < 1.5) {
                let path = FieldPath::of("nodes").join(name).join(field);
                warnings.push(warning(subject.id, path, because("there is only one projectile")));
            }
        }
    }
    warnings
}

fn check_steps(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let Some(scenario) = subject.written::<Scenario>() else { return Vec::new() };
    // A fight that was played has hundreds of steps, and one mistake.
    let (mut warnings, mut walkers) = (Vec::new(), HashSet::new());
    for (path, step) in listed(&["script".into()], &scenario.script) {
        if step.aim.is_some() && !step.r#do.iter().any(can_be_aimed) {
            warnings.push(warning(subject.id, path.join("aim"), because("the step starts no ability")));
        }
        if step.walk.is_some()
            && let Some(name) = step.source.as_ref().or(scenario.actors.names().next())
            && walkers.insert(name.key())
            && scenario.actors.find(name).is_some_and(|actor| survey.bundle.whole_actor(actor).movement.is_none())
        {
            let reason = format!("`{name}` has no `movement`, and so no speed");
            warnings.push(warning(subject.id, path.join("walk"), because(&reason)));
        }
    }
    warnings
}

pub fn fix(_: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    const LABEL: &str = "Reset the option";
    match &warning.path.0[..] {
        [Segment::Field("nodes"), Segment::Key(name), Segment::Field(_)] => {
            let name = name.clone();
            return Some(Fix::in_asset(LABEL, warning, move |ability: &mut Ability| {
                if let Some(index) = ability.nodes.position(&name)
                    && let Node::Projectile { spread, overlap, .. } = &mut ability.nodes[index].1
                {
                    (*spread, *overlap) = (Formula::default(), true);
                }
            }));
        }
        &[Segment::Field("script"), Segment::Index(row), Segment::Field("aim")] => {
            return Some(Fix::in_asset(LABEL, warning, move |scenario: &mut Scenario| {
                if let Some(step) = scenario.script.get_mut(row) {
                    step.aim = None;
                }
            }));
        }
        _ => {}
    }
    Some(match warning.path.0.last()? {
        Segment::Field("partial") => Fix::in_asset(LABEL, warning, |effect: &mut Effect| {
            if let Some(period) = &mut effect.period {
                period.partial = false;
            }
        }),
        Segment::Field("recharge") => {
            Fix::in_asset(LABEL, warning, |ability: &mut Ability| ability.recharge = Recharge::Together)
        }
        Segment::Field("grows") => Fix::in_asset(LABEL, warning, |actor: &mut Actor| actor.revert(ActorField::Grows)),
        _ => return None,
    })
}
