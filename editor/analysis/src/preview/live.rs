//! Playing an actor by hand. Each press becomes a script step, and the whole is run again.

use gasworks_core::authoring::*;

use super::quick::APPLYING_STEP;

/// How long a quick preview can be played for.
const QUICK_SECONDS: f64 = 30.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Live {
    pub actor: Name,
    pub steps: Vec<ScriptStep>,
    pub held: Vec<Tag>,
}

/// The inputs that an actor's abilities are on or wait for, each with the abilities' names.
pub fn inputs_of(bundle: &Bundle, actor: &Actor) -> Map<Tag, Vec<Name>> {
    let (abilities, mut inputs) = (bundle.whole_actor(actor).abilities, Map::<Tag, Vec<Name>>::default());
    for ActorAbility { ability, input, .. } in &abilities {
        input.iter().for_each(|input| {
            inputs.set(input.clone(), inputs.find(input).into_iter().flatten().chain([&ability.0]).cloned().collect())
        });
    }
    for ability in abilities.iter().filter_map(|held| bundle.get::<Ability>(&held.ability)) {
        for (_, node) in super::companions::wired_part(ability).nodes.iter() {
            if let Node::WaitInput { input: Some(input), .. } = node {
                inputs.set(input.clone(), inputs.find(input).cloned().unwrap_or_default());
            }
        }
    }
    inputs
}

impl Live {
    pub fn new(actor: Name) -> Self {
        Self { actor, steps: Vec::new(), held: Vec::new() }
    }

    /// It lands on the next hundredth of a second, so that what has been seen stays as it was.
    pub fn set(&mut self, input: &Tag, is_down: bool, time: f64) {
        if self.held.contains(input) != is_down {
            self.held.retain(|held| held != input);
            self.held.extend(is_down.then(|| input.clone()));
            let (input, to, when) = (input.clone(), Role::Source, None);
            let action = if is_down { Action::Press { input, to, when } } else { Action::Release { input, to, when } };
            let at = ((time * 100.0).floor() + 1.0) / 100.0;
            self.steps.push(ScriptStep {
                at: at.into(),
                source: Some(self.actor.clone()),
                r#do: vec![action],
                ..ScriptStep::default()
            });
        }
    }

    /// The player takes the place of the actor's rotation, and of a quick preview's own presses.
    pub fn take_over(&self, bundle: &TrackedBundle, scenario: &mut Scenario, is_quick: bool) {
        if is_quick {
            // Turns go on, and are the only steps that repeat without end.
            let is_turn = |step: &ScriptStep| step.every.is_some() && step.times.is_none();
            let turns = scenario.script.iter().skip(APPLYING_STEP).take_while(|step| is_turn(step)).count();
            scenario.script.truncate(APPLYING_STEP + turns);
            scenario.duration = Number(QUICK_SECONDS);
        }
        for (_, actor) in scenario.actors.iter_mut().filter(|(name, _)| name.matches(&self.actor)) {
            if !bundle.whole_actor(actor).rotation.is_empty() {
                actor.take(ActorField::Rotation, &Actor::default());
            }
        }
        scenario.script.extend(self.steps.iter().cloned());
    }
}
