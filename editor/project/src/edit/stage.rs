//! The edits that the stage makes: who is in a scenario, where and on which side, and how far things reach.

use std::collections::{HashMap, HashSet};
use std::f64::consts::PI;

use gasworks_core::authoring::*;

use super::script::{rename_actor, varied_actor};
use super::table::scaled;
use crate::words::counted;
use crate::{Project, free_name};

/// The names of new teams, which the stage draws in these colours.
const TEAMS: [&str; 4] = ["Blue", "Red", "Green", "Yellow"];
/// Of a crowd whose spread follows its count.
const WIDEST_SPREAD: f64 = 1000.0;

pub fn position(actor: &Actor) -> Vector {
    Vector(actor.position.0.0, actor.position.1.0)
}

pub fn coordinates(Vector(x, y): Vector) -> (Number, Number) {
    // Adding zero turns −0 into 0.
    (Number(x + 0.0), Number(y + 0.0))
}

/// A scenario's actors, each with all that it inherits.
fn whole_actors(bundle: &Bundle, scenario: &Scenario) -> Vec<(Name, Actor)> {
    scenario.actors.iter().map(|(name, actor)| (name.clone(), bundle.whole_actor(actor))).collect()
}

fn nearest<'a>(actors: impl Iterator<Item = &'a (Name, Actor)>, place: Vector) -> Option<&'a (Name, Actor)> {
    let distance = |actor: &Actor| (position(actor) - place).length();
    actors.min_by(|(_, one), (_, other)| distance(one).total_cmp(&distance(other)))
}

fn is_on(actor: &Actor, team: Option<&Name>) -> bool {
    actor.team.as_ref().zip(team).is_some_and(|(own, team)| own.matches(team))
}

fn nearest_enemy(others: &[(Name, Actor)], name: &Name, actor: &Actor) -> Option<Name> {
    let enemies = others.iter().filter(|(other, held)| !other.matches(name) && !is_on(held, actor.team.as_ref()));
    nearest(enemies, position(actor)).map(|(name, _)| name.clone())
}

/// In the order in which they first appear.
fn teams(bundle: &Bundle, scenario: &Scenario) -> Vec<Name> {
    let (mut teams, mut seen) = (Vec::new(), HashSet::new());
    for (_, actor) in scenario.actors.iter() {
        teams.extend(bundle.whole_actor(actor).team.filter(|team| seen.insert(team.key().to_owned())));
    }
    teams
}

/// Why a scenario's actor cannot be called this.
pub fn name_obstacle(scenario: &Scenario, name: &Name) -> Option<String> {
    if let Some(flaw) = name.flaw().or(is_reserved(name).then_some("formulas already use it")) {
        return Some(format!("This cannot be a name: {flaw}."));
    } else if name.as_str().contains('#') {
        return Some("This cannot be a name: # numbers the members of a crowd.".to_owned());
    }
    scenario.actors.find(name).map(|_| "Another actor has this name.".to_owned())
}

/// `FireImp` gives `fire_imp`, which a formula can name without quotes.
fn snake_case(asset: &Name) -> String {
    let (mut name, mut was_small) = (String::new(), false);
    for letter in asset.as_str().chars() {
        if (letter.is_uppercase() && was_small) || !letter.is_alphanumeric() {
            name.push('_');
        }
        if letter.is_alphanumeric() {
            name.extend(letter.to_lowercase());
        }
        was_small = letter.is_lowercase();
    }
    let words: Vec<&str> = name.split('_').filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "actor".to_owned() } else { words.join("_") }
}

/// That of its kind if they are all on one, or else of its nearest neighbour, or else a new one to fight the rest.
fn team_for(bundle: &Bundle, scenario: &Scenario, others: &[(Name, Actor)], parent: &Name, place: Vector) -> Name {
    let teamed = || others.iter().filter(|(_, other)| other.team.is_some());
    let is_kin = |other: &Actor| other.parent.as_ref().is_some_and(|own| own.matches(parent));
    let kin: Vec<&Actor> = teamed().map(|(_, other)| other).filter(|other| is_kin(other)).collect();
    if let Some(team) = kin.first().and_then(|first| first.team.as_ref())
        && kin.iter().all(|other| is_on(other, Some(team)))
    {
        return team.clone();
    }
    let teams = teams(bundle, scenario);
    if teams.len() > 1
        && let Some(team) = nearest(teamed(), place).and_then(|(_, neighbour)| neighbour.team.clone())
    {
        return team;
    }
    let first = usize::from(teams.is_empty() && !others.is_empty());
    let mut names = TEAMS[first..].iter().map(|&team| Name::from(team));
    names.find(|name| !teams.iter().any(|team| team.matches(name))).unwrap_or_default()
}

/// What an actor asset becomes when it is put down at `place`.
pub fn newcomer(bundle: &Bundle, scenario: &Scenario, parent: &Name, place: Vector) -> (Name, Actor) {
    let name = free_name(&snake_case(parent), |name| name_obstacle(scenario, name).is_some());
    let others = whole_actors(bundle, scenario);
    let mut actor = Actor { parent: Some(parent.clone().into()), ..Actor::default() };
    actor.take(ActorField::Position, &Actor { position: coordinates(place), ..Actor::default() });
    if bundle.whole_actor(&actor).team.is_none() {
        actor.team = Some(team_for(bundle, scenario, &others, parent, place));
    }
    let whole = bundle.whole_actor(&actor);
    if whole.retarget.is_none() {
        actor.target = nearest_enemy(&others, &name, &whole);
    }
    (name, actor)
}

/// An actor that is added from a list, and so to no particular place. One with no `parent` is a plain actor.
pub fn recruit(bundle: &Bundle, scenario: &Scenario, parent: Option<&Name>) -> (Name, Actor) {
    let others = whole_actors(bundle, scenario);
    let place = free_place(&others);
    if let Some(parent) = parent {
        return newcomer(bundle, scenario, parent, place);
    }
    let name = free_name("actor", |name| name_obstacle(scenario, name).is_some());
    let mut actor = Actor { position: coordinates(place), ..Actor::default() };
    actor.target = nearest_enemy(&others, &name, &actor);
    (name, actor)
}

/// The first place to the right of the origin that has room for an actor of the usual size.
fn free_place(others: &[(Name, Actor)]) -> Vector {
    const STEP: f64 = 120.0;
    let is_free = |place: &Vector| {
        others.iter().all(|(_, other)| (position(other) - *place).length() >= other.radius.0 + STEP / 2.0)
    };
    (0..100).map(|step| Vector(f64::from(step) * STEP, 0.0)).find(is_free).unwrap_or_default()
}

/// Enemies that would fight, but have nobody to aim at, turn to it.
pub fn add_actor(project: &mut Project, scenario: &Name, name: Name, actor: Actor) {
    let Some(written) = project.bundle.get::<Scenario>(scenario) else { return };
    let team = project.bundle.whole_actor(&actor).team;
    let mut idle = Vec::new();
    for (other, whole) in whole_actors(&project.bundle, written) {
        let would_fight = !whole.rotation.is_empty() || whole.movement.is_some();
        let has_nobody = whole.target.is_none() && whole.retarget.is_none();
        // Its steps go to itself for as long as it has no target (R3).
        let is_scripted = || written.script.iter().any(|step| source_of(written, step) == Some(other.key()));
        if would_fight && has_nobody && !is_on(&whole, team.as_ref()) && !is_scripted() {
            idle.push(other);
        }
    }
    set_target(project, scenario, &idle, Some(&name));
    project.update(scenario.clone(), |scenario: &mut Scenario| scenario.actors.push((name, actor)));
}

fn source_of<'a>(scenario: &'a Scenario, step: &'a ScriptStep) -> Option<&'a str> {
    step.source.as_ref().or(scenario.actors.names().next()).map(Name::key)
}

fn change_each(project: &mut Project, scenario: &Name, names: &[Name], mut change: impl FnMut(&Name, &mut Actor)) {
    let names: HashSet<&str> = names.iter().map(Name::key).collect();
    project.update(scenario.clone(), |scenario: &mut Scenario| {
        for (name, actor) in scenario.actors.iter_mut().filter(|(name, _)| names.contains(name.key())) {
            change(name, actor);
        }
    });
}

pub fn move_actors(project: &mut Project, scenario: &Name, places: &[(Name, Vector)]) {
    let names: Vec<Name> = places.iter().map(|(name, _)| name.clone()).collect();
    let places: HashMap<&str, Vector> = places.iter().map(|(name, place)| (name.key(), *place)).collect();
    change_each(project, scenario, &names, |name, actor| {
        actor.take(ActorField::Position, &Actor { position: coordinates(places[name.key()]), ..Actor::default() });
    });
}

pub fn set_team(project: &mut Project, scenario: &Name, names: &[Name], team: Option<&Name>) {
    let wanted = Actor { team: team.cloned(), ..Actor::default() };
    change_each(project, scenario, names, |_, actor| actor.take(ActorField::Team, &wanted));
}

/// If the target is one of them, it keeps its own.
pub fn set_target(project: &mut Project, scenario: &Name, names: &[Name], target: Option<&Name>) {
    change_each(project, scenario, names, |name, actor| match target {
        None => actor.revert(ActorField::Target),
        Some(target) if target.matches(name) => {}
        Some(target) => actor.target = Some(target.clone()),
    });
}

pub fn rename(project: &mut Project, scenario: &Name, old: &Name, new: &Name) {
    project.update(scenario.clone(), |scenario: &mut Scenario| {
        let Some(index) = scenario.actors.position(old) else { return };
        scenario.actors[index].0 = new.clone();
        rename_actor(scenario, old, new);
    });
}

/// Copies under new names, a step aside. Those that aimed at each other do so as copies too.
pub fn copies(bundle: &Bundle, scenario: &Scenario, names: &[Name]) -> Vec<(Name, Actor)> {
    let mut taken: HashSet<String> = scenario.actors.names().map(|name| name.key().to_owned()).collect();
    let (mut copies, mut new_names) = (Vec::new(), HashMap::new());
    let originals: Vec<(&Name, &Actor)> =
        names.iter().filter_map(|name| Some((name, scenario.actors.find(name)?))).collect();
    let step = originals.iter().map(|(_, actor)| 2.5 * bundle.whole_actor(actor).radius.0).fold(20.0, f64::max);
    for (name, actor) in originals {
        let (mut copy, new_name) = (actor.clone(), free_name(name.as_str(), |name| taken.contains(name.key())));
        let place = position(&bundle.whole_actor(actor)) - Vector(0.0, step);
        copy.take(ActorField::Position, &Actor { position: coordinates(place), ..Actor::default() });
        taken.insert(new_name.key().to_owned());
        new_names.insert(name.key(), new_name.clone());
        copies.push((new_name, copy));
    }
    for target in copies.iter_mut().filter_map(|(_, copy)| copy.target.as_mut()) {
        if let Some(new_name) = new_names.get(target.key()) {
            target.clone_from(new_name);
        }
    }
    copies
}

/// The scenario without these actors, and in words what else had to go because it named them.
/// Whoever aimed at one turns to its nearest enemy.
pub fn without(bundle: &Bundle, scenario: &Scenario, names: &[Name]) -> (Scenario, Vec<String>) {
    let gone: HashSet<&str> = names.iter().map(Name::key).collect();
    let is_gone = |name: &Name| gone.contains(name.key());
    let is_of_gone_crowd = |name: &Name| numbered(name).is_some_and(|(crowd, _)| is_gone(&crowd));
    let names_one = |formula: &Formula| {
        parse(&formula.to_string()).is_ok_and(|expression| gone.iter().any(|name| expression.names_actor(name)))
    };
    let mut left = scenario.clone();
    left.actors.retain(|(name, _)| !is_gone(name));
    left.script.retain_mut(|step| {
        let mut is_about_one = source_of(scenario, step).is_some_and(|source| gone.contains(source))
            || step.target.as_ref().is_some_and(|target| is_gone(target) || is_of_gone_crowd(target));
        visit_numbers(step, &mut |_, number| {
            is_about_one |= matches!(number, Numeric::Formula(formula) if names_one(formula));
        });
        !is_about_one
    });
    left.expect.retain(|expected| !names_one(&expected.that));
    left.metrics.retain(|(_, metric)| !names_one(metric));
    left.stop_when.take_if(|condition| names_one(condition));
    let is_lost = |metric: &Name| scenario.metrics.find(metric).is_some_and(names_one);
    left.searches.retain(|(_, search)| !is_gone(&search.role) && !search.metric.as_ref().is_some_and(is_lost));
    left.matchups.retain(|(_, Matchup { roles, .. })| !is_gone(&roles.0) && !is_gone(&roles.1));
    left.sweeps.retain(|(_, sweep)| {
        !sweep.metric.as_ref().is_some_and(is_lost)
            && !sweep.vary.iter().filter_map(varied_actor).any(|actor| is_gone(&actor))
    });
    let wholes = whole_actors(bundle, &left);
    for ((name, actor), (_, whole)) in left.actors.iter_mut().zip(&wholes) {
        if actor.target.as_ref().is_some_and(is_gone) {
            actor.revert(ActorField::Target);
            actor.target = nearest_enemy(&wholes, name, whole);
        }
    }
    let mut losses = Vec::new();
    for (lost, noun) in [
        (scenario.script.len() - left.script.len(), "script step"),
        (scenario.expect.len() - left.expect.len(), "expectation"),
        (scenario.metrics.len() - left.metrics.len(), "metric"),
        (scenario.sweeps.len() - left.sweeps.len(), "sweep"),
        (scenario.searches.len() - left.searches.len(), "search"),
        (scenario.matchups.len() - left.matchups.len(), "matchup"),
    ] {
        if lost > 0 {
            losses.push(counted(lost, noun));
        }
    }
    if left.stop_when != scenario.stop_when {
        losses.push("the condition to stop".to_owned());
    }
    (left, losses)
}

/// Room for so many to stand side by side on a circle (R7).
fn roomy_spread(count: f64, radius: f64) -> f64 {
    let spread = (1.2 * count * radius / PI).max(2.0 * radius).min(WIDEST_SPREAD);
    if count < 2.0 { 0.0 } else { (spread / 10.0).ceil() * 10.0 }
}

/// The spread follows the count, until it has been given a number of its own.
pub fn set_count(project: &mut Project, scenario: &Name, name: &Name, count: f64) {
    let Some(actor) = project.bundle.get::<Scenario>(scenario).and_then(|held| held.actors.find(name)) else { return };
    let Number(radius) = project.bundle.whole_actor(actor).radius;
    change_each(project, scenario, std::slice::from_ref(name), |_, actor| {
        if actor.count.constant().is_some_and(|old| actor.spread == roomy_spread(old, radius).into()) {
            actor.spread = roomy_spread(count, radius).into();
        }
        actor.count = count.into();
    });
}

/// A formula that came to `from`, made to come to about `to`. Nothing can scale one that came to 0.
pub fn resized(formula: &Formula, from: f64, to: f64) -> Option<Formula> {
    if formula.constant().is_some() {
        return Some(to.into());
    }
    // Whole percents keep its numbers short.
    let factor = (to / from * 100.0).round().max(1.0) / 100.0;
    if from == 0.0 { None } else { scaled(formula, factor).ok() }
}

/// Makes a weapon trace swing through so many degrees, round the same middle and the same way.
pub fn set_swing(project: &mut Project, ability: &Name, node: &Name, degrees: f64) {
    project.update(ability.clone(), |ability: &mut Ability| {
        for (_, node) in ability.nodes.iter_mut().filter(|(name, _)| name.matches(node)) {
            if let Node::WeaponTrace { from: Number(first), until: Number(last), .. } = node {
                let (middle, half) = (first.midpoint(*last), (degrees / 2.0).copysign(*last - *first));
                (*first, *last) = (middle - half, middle + half);
            }
        }
    });
}

/// Writes the number or the formula at a path of an asset.
pub fn set_formula(project: &mut Project, id: &AssetId, path: &FieldPath, formula: &Formula) {
    let Some(mut asset) = project.bundle.assets.get(id).cloned() else { return };
    // An `approach` that is unset has no number to visit.
    let walker = match (&mut asset, &path.0[..]) {
        (Asset::Actor(actor), [_, Segment::Field("approach")]) => Some(std::sync::Arc::make_mut(actor)),
        (Asset::Scenario(scenario), [_, Segment::Key(name), _, Segment::Field("approach")]) => {
            let mut actors = std::sync::Arc::make_mut(scenario).actors.iter_mut();
            actors.find(|(own, _)| own.matches(name)).map(|(_, actor)| actor)
        }
        _ => None,
    };
    if let Some(movement) = walker.and_then(|actor| actor.movement.as_mut()) {
        movement.approach.get_or_insert_default();
    }
    visit_numbers(&mut asset, &mut |visited, number| match number {
        _ if visited != path => {}
        Numeric::Formula(held) => held.clone_from(formula),
        Numeric::Plain(held) => *held = formula.constant().unwrap_or(*held),
    });
    project.set(id, asset);
}
