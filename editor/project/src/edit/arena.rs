//! Teams, walks, areas and spawns: what a project has of them, and what a new one starts as.

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::action_sites::actions;

/// Two actors of the usual size touch at this distance.
const BESIDE: f64 = 80.0;
const FIRST_SPEED: f64 = 300.0;

/// One that stands beside its owner, and not on it.
pub fn first_spawn(actor: ActorName, linked: bool) -> Action {
    let (at, seconds, level, team, when) = Default::default();
    Action::Spawn { actor, at, count: Formula::ONE, spread: BESIDE.into(), seconds, level, team, linked, when }
}

pub fn first_area(effect: EffectName) -> EffectArea {
    EffectArea { effect, radius: 300.0.into(), ..EffectArea::default() }
}

/// The shortest range of its rotation, from which it can use all of it.
fn shortest_range(bundle: &Bundle, rotation: &[RotationRule]) -> Option<f64> {
    let ranges = rotation.iter().filter_map(|rule| bundle.get::<Ability>(&rule.ability)?.range.as_ref()?.constant());
    ranges.reduce(f64::min)
}

/// At its attribute for speed if it has one, so that slows work at once.
pub fn first_movement(bundle: &Bundle, whole: &Actor) -> Movement {
    let is_speed = |(name, attribute): &&(AttributeName, Attribute)| {
        let word = name.key().replace([' ', '_'], "");
        let base = whole.attributes.find(name).map_or(Some(attribute.default.0), Formula::constant);
        // One that is about 1 is a multiplier.
        matches!(word.as_str(), "speed" | "movespeed" | "movementspeed" | "walkspeed")
            && base.is_none_or(|base| base > 10.0)
    };
    let attribute = bundle.sets_of(whole).into_iter().flat_map(|(_, set)| set.attributes.iter()).find(is_speed);
    let speed = match attribute {
        Some((name, _)) => format!("self.{}", quoted(name.as_str())).as_str().into(),
        None => FIRST_SPEED.into(),
    };
    Movement { speed, approach: shortest_range(bundle, &whole.rotation).map(Formula::from), ..Movement::default() }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Team {
    pub name: Name,
    /// Actors of the project and of scenarios, each once.
    pub members: Vec<Name>,
}

#[derive(Default)]
struct Teams(IndexMap<String, Team>);

impl Teams {
    fn add(&mut self, team: Option<&Name>, member: &Name) {
        let Some(team) = team.filter(|team| !team.is_empty()) else { return };
        let first = || Team { name: team.clone(), members: Vec::new() };
        let members = &mut self.0.entry(team.key().to_owned()).or_insert_with(first).members;
        if !members.iter().any(|known| known.matches(member)) {
            members.push(member.clone());
        }
    }

    fn add_spawns(&mut self, asset: &Asset) {
        for (_, action) in actions(asset) {
            if let Action::Spawn { actor, team, .. } = action {
                self.add(team.as_ref(), actor);
            }
        }
    }
}

/// All that the project writes anywhere.
pub fn teams(bundle: &Bundle) -> Vec<Team> {
    let mut teams = Teams::default();
    for (id, asset) in &bundle.assets {
        if let Some(actor) = Actor::of(asset) {
            teams.add(actor.team.as_ref(), &id.name);
        }
        for (name, actor) in Scenario::of(asset).into_iter().flat_map(|scenario| scenario.actors.iter()) {
            teams.add(actor.team.as_ref(), name);
        }
        teams.add_spawns(asset);
    }
    teams.0.into_values().collect()
}

/// Those of a scenario's actors, and those that its script or any ability or effect may spawn.
pub fn teams_of_scenario(bundle: &Bundle, scenario: &AssetId) -> Vec<Team> {
    let mut teams = Teams::default();
    let own = bundle.assets.get(scenario).and_then(Scenario::of);
    for (name, actor) in own.into_iter().flat_map(|own| own.actors.iter()) {
        teams.add(bundle.whole_actor(actor).team.as_ref(), name);
    }
    for (id, asset) in &bundle.assets {
        if id.kind != Kind::Scenario || id == scenario {
            teams.add_spawns(asset);
        }
    }
    teams.0.into_values().collect()
}
