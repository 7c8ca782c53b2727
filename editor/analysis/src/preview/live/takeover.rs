//! Who can be played, and what that changes in a scenario.

use gasworks_core::authoring::*;

use super::{Live, pair, time_of};
use crate::preview::quick::APPLYING_STEP;
use crate::staging::SOURCE;

/// How long a quick preview can be played for.
const QUICK_SECONDS: f64 = 30.0;
/// An actor with no `movement` walks at the first of these attributes that it has, so that slows work on it.
const SPEED_ATTRIBUTES: [&str; 4] = ["MoveSpeed", "MovementSpeed", "WalkSpeed", "Speed"];
/// Or else at so many times its radius a second.
const RADII_A_SECOND: f64 = 7.5;

/// The members of a crowd share one rotation, so none of them can be taken over.
pub fn can_be_played(actor: &Actor) -> bool {
    actor.count == Formula::ONE
}

/// Who is played if nobody is chosen.
pub fn first_player(scenario: &Scenario, is_quick: bool) -> Option<&Name> {
    let fits = |(name, actor): &&(Name, Actor)| can_be_played(actor) && (!is_quick || name.key() == SOURCE);
    scenario.actors.iter().find(fits).map(|(name, _)| name)
}

/// Takes out of a quick preview's scenario what a person would not have written.
pub fn tidy(scenario: &mut Scenario, bundle: &TrackedBundle) {
    scenario.script.retain(|step| !step.r#do.is_empty());
    for step in scenario.script.iter_mut().filter(|step| step.times == Some(Formula::ONE)) {
        (step.every, step.times) = (None, None);
    }
    for (_, actor) in scenario.actors.iter_mut() {
        let parent = bundle.whole_actor(&Actor { parent: actor.parent.clone(), ..Actor::default() });
        if parent.rotation.is_empty() {
            actor.revert(ActorField::Rotation);
        }
        if parent.team.is_none() {
            actor.revert(ActorField::Team);
        }
    }
}

fn speed_for(bundle: &TrackedBundle, whole: &Actor) -> Formula {
    let sets = bundle.sets_of(whole);
    for wanted in SPEED_ATTRIBUTES.map(Name::from) {
        let mut held = sets.iter().flat_map(|(_, set)| set.attributes.iter());
        let Some((name, attribute)) = held.find(|(name, _)| name.matches(&wanted)) else { continue };
        let start = whole.attributes.find(name).map_or(Some(attribute.default.0), Formula::constant);
        // A small one is a factor, or says whose turn comes first.
        if start.is_none_or(|start| start >= whole.radius.0) {
            return format!("self.{name}").as_str().into();
        }
    }
    (RADII_A_SECOND * if whole.radius.0 > 0.0 { whole.radius.0 } else { Actor::default().radius.0 }).into()
}

/// Whether a step does nothing but what a player would do with its source.
fn is_steering(step: &ScriptStep) -> bool {
    let is_input = |action: &Action| {
        matches!(action, Action::Press { .. } | Action::Release { .. } | Action::Activate { .. })
            && action.to_and_when().0 == Some(&Role::Source)
    };
    step.r#do.iter().all(is_input)
}

impl Live {
    /// The scenario that is played, and that is kept. The player takes the place of the actor's rotation, of its
    /// walking, and of the steps that steered it.
    pub fn take_over(&self, bundle: &TrackedBundle, written: &Scenario, is_quick: bool) -> Scenario {
        let mut scenario = written.clone();
        if is_quick {
            // Turns go on, and are the only steps that repeat without end.
            let is_turn = |step: &ScriptStep| step.every.is_some() && step.times.is_none();
            let turns = scenario.script.iter().skip(APPLYING_STEP).take_while(|step| is_turn(step)).count();
            scenario.script.truncate(APPLYING_STEP + turns);
            scenario.duration = Number(QUICK_SECONDS);
            tidy(&mut scenario, bundle);
        }
        scenario.duration.0 += self.overtime;
        let Some(place) = scenario.actors.iter().position(|(name, _)| name.matches(&self.actor)) else {
            return scenario;
        };
        let is_own = |step: &ScriptStep| step.source.as_ref().map_or(place == 0, |source| source.matches(&self.actor));
        scenario.script.retain(|step| !(is_own(step) && is_steering(step)));
        for step in scenario.script.iter_mut().filter(|step| is_own(step)) {
            step.walk = None;
        }

        let (_, actor) = &mut scenario.actors[place];
        let (whole, has_walked) = (bundle.whole_actor(actor), self.steps.iter().any(|step| step.walk.is_some()));
        if !whole.rotation.is_empty() {
            actor.take(ActorField::Rotation, &Actor::default());
        }
        if whole.movement.is_none() && has_walked {
            let movement = Movement { speed: speed_for(bundle, &whole), approach: None, retreat: Formula::default() };
            actor.take(ActorField::Movement, &Actor { movement: Some(movement), ..Actor::default() });
        }
        // What was expected of the fight as it is written does not hold for another.
        if scenario != *written {
            scenario.expect.clear();
            scenario.drop_questions();
        }
        if whole.movement.is_some() || has_walked {
            let (source, walk) = (Some(self.actor.clone()), Some(pair(Vector::ZERO)));
            scenario.script.push(ScriptStep { source, walk, ..ScriptStep::default() });
        }
        for step in self.steps.iter().take_while(|step| time_of(step) <= scenario.duration.0) {
            // Its target may have been deleted since. A summon is called after its asset.
            let is_there = |name: &Name| match numbered(name) {
                Some((stem, _)) => scenario.actors.find(&stem).is_some() || bundle.get::<Actor>(&stem).is_some(),
                None => scenario.actors.find(name).is_some(),
            };
            let target = step.target.clone().filter(is_there);
            scenario.script.push(ScriptStep { target, ..step.clone() });
        }
        scenario
    }
}
