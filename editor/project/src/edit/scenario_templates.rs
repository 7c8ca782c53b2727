//! What a new scenario can start from.

use gasworks_core::authoring::*;

use crate::edit::arena::first_movement;
use crate::edit::turns::{counted_tags, opens_turn, turn_noun};
use crate::{Folder, Item, Project};

const HERO: &str = "hero";
const FOE: &str = "foe";
/// Each actor's turn takes a second, and it acts halfway through.
const ROUND_SECONDS: f64 = 2.0;
/// With no defeat to end it, and at most with one.
const FEW_ROUNDS: f64 = 10.0;
const MOST_ROUNDS: f64 = 100.0;
/// Of the project's abilities, for plain actors to take turns with.
const MOST_ABILITIES: usize = 3;
const BLUE: &str = "Blue";
const RED: &str = "Red";
/// At most, of a fight between teams.
const TEAM_SECONDS: f64 = 120.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScenarioTemplate {
    #[default]
    RealTime,
    TakeTurns,
    TwoTeams,
    Horde,
}

impl ScenarioTemplate {
    pub const ALL: [Self; 4] = [Self::RealTime, Self::TakeTurns, Self::TwoTeams, Self::Horde];

    pub fn title(self) -> &'static str {
        match self {
            Self::RealTime => "Real time",
            Self::TakeTurns => "Take turns",
            Self::TwoTeams => "Two teams",
            Self::Horde => "Horde",
        }
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::RealTime => "A hero and a foe, who act whenever they can",
            Self::TakeTurns => "A hero and a foe, who act one after the other",
            Self::TwoTeams => "Three against three, who each walk to the nearest enemy",
            Self::Horde => "A hero in a ring of twenty foes, who close in",
        }
    }

    /// With the project's vitals, it stops at a defeat and measures the fight.
    pub fn build(self, project: &Project) -> Scenario {
        let mut scenario = match self {
            Self::RealTime => in_real_time(&project.bundle),
            Self::TakeTurns => taking_turns(project),
            Self::TwoTeams => return two_teams(&project.bundle),
            Self::Horde => return horde(&project.bundle),
        };
        let vitals = &project.bundle.vitals;
        if let Some((hero, foe)) = is_defeated(vitals, HERO).zip(is_defeated(vitals, FOE)) {
            scenario.stop_when = Some(formula(format!("{hero} || {foe}")));
            if self == Self::RealTime {
                scenario.metrics.push(("time_to_kill".into(), "time".into()));
            }
            if scenario.actors.iter().any(|(_, actor)| !project.bundle.whole_actor(actor).rotation.is_empty()) {
                scenario.duration = Number(MOST_ROUNDS * ROUND_SECONDS);
            }
            scenario.metrics.push(("hero_wins".into(), formula(format!("{foe} && !({hero})"))));
        }
        if vitals.health.is_some() {
            for (name, term) in [("damage_dealt", "dealt"), ("damage_taken", "taken"), ("healing", "healed")] {
                scenario.metrics.push((name.into(), formula(format!("{term}({HERO})"))));
            }
        }
        scenario
    }

    /// Also declares the tags that it sends.
    pub fn add_to(self, project: &mut Project, name: &Name, folder: Folder) {
        let scenario = self.build(project);
        project.put_with_tags(Item::new(name.clone(), folder, scenario));
    }
}

fn formula(text: String) -> Formula {
    text.as_str().into()
}

fn is_defeated(vitals: &Vitals, actor: &str) -> Option<String> {
    if let Some(tag) = &vitals.defeated {
        return Some(format!("has_tag({actor}, {})", quoted(tag.as_str())));
    }
    Some(format!("{actor}.{} <= 0", quoted(vitals.health.as_ref()?.as_str())))
}

fn aiming_at(foe: &str) -> Actor {
    let mut actor = Actor::default();
    actor.take(ActorField::Target, &Actor { target: Some(foe.into()), ..Actor::default() });
    actor
}

/// The hero and the foe: the project's own actors, or else plain ones with some of its abilities.
fn opponents(bundle: &Bundle) -> Map<Name, Actor> {
    let (fighters, mut actors) = (fighters(bundle), Map::default());
    for (place, (name, foe)) in [(HERO, FOE), (FOE, HERO)].into_iter().enumerate() {
        let parent = fighters.get(place).or(fighters.first()).cloned();
        let mut actor = Actor { parent, ..aiming_at(foe) };
        if actor.parent.is_none() {
            actor.abilities = plain_kit(bundle);
        }
        // No team makes them enemies.
        let own = Actor { position: (Number(120.0 * place as f64), Number(0.0)), ..Actor::default() };
        for field in [ActorField::Position, ActorField::Team] {
            actor.take(field, &own);
        }
        actors.push((name.into(), actor));
    }
    actors
}

/// In a project with no actor that can fight, they are left for the designer to arm.
fn in_real_time(bundle: &Bundle) -> Scenario {
    if fighters(bundle).is_empty() {
        let actors = [(HERO.into(), aiming_at(FOE)), (FOE.into(), aiming_at(HERO))].into_iter().collect();
        return Scenario { actors, ..Scenario::default() };
    }
    let mut actors = opponents(bundle);
    for (_, actor) in actors.iter_mut().filter(|(_, actor)| bundle.whole_actor(actor).rotation.is_empty()) {
        let own = Actor { rotation: usual_rotation(bundle, actor), ..Actor::default() };
        if !own.rotation.is_empty() {
            actor.take(ActorField::Rotation, &own);
        }
    }
    Scenario { actors, ..Scenario::default() }
}

/// One that picks its own targets and walks to them. What its parent says of that holds.
fn team_member(bundle: &Bundle, parent: Option<&ActorName>, team: &str, x: f64) -> Actor {
    let mut actor = Actor { parent: parent.cloned(), ..Actor::default() };
    if parent.is_none() {
        actor.abilities = plain_kit(bundle);
    }
    let inherited = bundle.whole_actor(&actor);
    let armed = Actor { rotation: usual_rotation(bundle, &actor), ..inherited.clone() };
    let own = Actor {
        team: Some(team.into()),
        position: (Number(x), Number(0.0)),
        retarget: Some(Retarget::default()),
        movement: Some(first_movement(bundle, &armed)),
        ..armed
    };
    actor.take(ActorField::Team, &own);
    actor.take(ActorField::Position, &own);
    for field in [ActorField::Rotation, ActorField::Retarget, ActorField::Movement] {
        if inherited.is_default(field) && !own.is_default(field) {
            actor.take(field, &own);
        }
    }
    actor
}

/// The hero stands apart from its allies, since one of a crowd cannot be played.
fn two_teams(bundle: &Bundle) -> Scenario {
    let fighters = fighters(bundle);
    let (blue, red) = (fighters.first(), fighters.get(1).or(fighters.first()));
    let crowd = |count: f64, actor| Actor { count: count.into(), spread: 150.0.into(), ..actor };
    let hero = team_member(bundle, blue, BLUE, -300.0);
    let allies = crowd(2.0, team_member(bundle, blue, BLUE, -600.0));
    let foes = crowd(3.0, team_member(bundle, red, RED, 500.0));
    between_teams(bundle, vec![(HERO, hero), ("allies", allies), ("foes", foes)])
}

/// The actor with the most abilities against many of the one with the fewest.
fn horde(bundle: &Bundle) -> Scenario {
    let fighters = fighters(bundle);
    let kit = |name: &&ActorName| bundle.get::<Actor>(name).map(|actor| bundle.whole_actor(actor).abilities.len());
    let hero = team_member(bundle, fighters.iter().rev().max_by_key(kit), BLUE, 0.0);
    let foe = team_member(bundle, fighters.iter().min_by_key(kit), RED, 0.0);
    let foes = Actor { count: "foe_count".into(), spread: 700.0.into(), ..foe };
    let parameters = [("foe_count".into(), Number(20.0))].into_iter().collect();
    Scenario { parameters, ..between_teams(bundle, vec![(HERO, hero), ("foes", foes)]) }
}

/// Only the `defeated` tag tells who still stands.
fn between_teams(bundle: &Bundle, actors: Vec<(&str, Actor)>) -> Scenario {
    let actors = actors.into_iter().map(|(name, actor)| (name.into(), actor)).collect();
    let mut scenario = Scenario { actors, ..Scenario::default() };
    if bundle.vitals.defeated.is_some() {
        scenario.duration = Number(TEAM_SECONDS);
        scenario.stop_when = Some(formula(format!("standing({BLUE}) == 0 || standing({RED}) == 0")));
        scenario.metrics.push(("blue_wins".into(), formula(format!("standing({RED}) == 0 && standing({BLUE}) > 0"))));
        scenario.metrics.push(("length".into(), "time".into()));
    }
    scenario
}

fn taking_turns(project: &Project) -> Scenario {
    let end = Some(project.turn_tag()).filter(|tag| !opens_turn(tag)).unwrap_or("Turn.End".into());
    let start = counted_start(&project.bundle);
    let mut scenario = Scenario {
        description: format!(
            "Each turn takes a second, and ends with {end} to the actor whose turn it was. Halfway through its own \
             turn, and only then, an actor uses each ability of its rotation that is ready."
        ),
        duration: Number(FEW_ROUNDS * ROUND_SECONDS),
        think: Number(0.5),
        metrics: [("turns".into(), formula(format!("count(Event, {HERO}, {})", quoted(end.as_str()))))]
            .into_iter()
            .collect(),
        ..Scenario::default()
    };
    scenario.actors = opponents(&project.bundle);
    for (place, (name, actor)) in scenario.actors.iter_mut().enumerate() {
        let begins = place as f64;
        // Its own rotation replaces its parent's, which would run all the time.
        let rotation = rotation_in_turn(&project.bundle, actor, begins + 0.5);
        actor.take(ActorField::Rotation, &Actor { rotation, ..Actor::default() });
        scenario.script.extend(start.as_ref().map(|start| each_round(name.as_str(), start, begins)));
        scenario.script.push(each_round(name.as_str(), &end, begins + 1.0));
    }
    // Where one turn ends as the next starts, the end comes first (T2).
    scenario.script.sort_by_key(|step| !matches!(&step.r#do[..], [Action::SendEvent { tag, .. }] if *tag == end));
    scenario
}

/// An event such as `Turn.Start`, if an effect lasts or ticks by one.
fn counted_start(bundle: &Bundle) -> Option<Tag> {
    for (_, effect) in bundle.all::<Effect>() {
        if let Some(tag) = counted_tags(effect).find(|tag| opens_turn(tag) && turn_noun(tag) == "turn") {
            return Some(tag.clone());
        }
    }
    None
}

/// The actor assets that have a rotation, and then those that only have abilities.
fn fighters(bundle: &Bundle) -> Vec<ActorName> {
    let mut found = Vec::new();
    for (name, actor) in bundle.all::<Actor>() {
        let whole = bundle.whole_actor(actor);
        if !whole.abilities.is_empty() {
            found.push((whole.rotation.is_empty(), ActorName::from(name.clone())));
        }
    }
    found.sort_by_key(|(is_idle, _)| *is_idle);
    found.into_iter().map(|(_, name)| name).collect()
}

fn plain_kit(bundle: &Bundle) -> Vec<ActorAbility> {
    let chosen = bundle.all::<Ability>().filter(|(_, ability)| ability.triggers.is_empty()).take(MOST_ABILITIES);
    chosen.map(|(name, _)| ActorAbility { ability: name.clone().into(), level: "level".into(), input: None }).collect()
}

/// Its rules, or else one for each ability that has no trigger.
fn usual_rotation(bundle: &Bundle, actor: &Actor) -> Vec<RotationRule> {
    let Actor { mut rotation, abilities, .. } = bundle.whole_actor(actor);
    if rotation.is_empty() {
        for ActorAbility { ability, .. } in abilities {
            if bundle.get::<Ability>(&ability).is_some_and(|ability| ability.triggers.is_empty()) {
                rotation.push(RotationRule { ability, when: None });
            }
        }
    }
    rotation
}

/// Its usual rotation, held to one instant of each round.
fn rotation_in_turn(bundle: &Bundle, actor: &Actor, acts_at: f64) -> Vec<RotationRule> {
    let mut rotation = usual_rotation(bundle, actor);
    let in_turn = format!("mod(time, {ROUND_SECONDS}) == {acts_at}");
    for rule in &mut rotation {
        let own = rule.when.as_ref().map(|when| format!(" && ({when})")).unwrap_or_default();
        rule.when = Some(formula(format!("{in_turn}{own}")));
    }
    rotation
}

fn each_round(actor: &str, tag: &Tag, first: f64) -> ScriptStep {
    ScriptStep {
        at: first.into(),
        every: Some(ROUND_SECONDS.into()),
        source: Some(actor.into()),
        target: Some(actor.into()),
        r#do: vec![Action::SendEvent { tag: tag.clone(), value: Formula::default(), to: Role::Target, when: None }],
        ..ScriptStep::default()
    }
}
