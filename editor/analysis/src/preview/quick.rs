//! The scenario that a quick preview's controls stand for.

use std::borrow::Cow;

use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::{Part, parts};
use gasworks_project::free_name;

use super::assumed::{is_for_some_readers, is_set_by};
use super::{Cast, Setup, StandIn, WalkOff};
use crate::staging::{
    ANSWER_DELAY, EVENT_VALUE, SECOND_SOURCE, SOURCE, SPARE_INPUT, TARGET, health_of, idle, join_allies,
};

pub const SCENARIO_NAME: &str = "Quick preview";
/// The script step before this one gives the target its effects.
pub const APPLYING_STEP: usize = 1;

pub struct Stage<'a> {
    pub bundle: &'a TrackedBundle<'a>,
    /// The bundle with what was added to it, which is only for compiling.
    pub staged: Cow<'a, Bundle>,
    pub scenario: Scenario,
    /// The effect that was added to run a calculation.
    pub runner: Option<(Name, Effect)>,
    /// The steps that were added to a calculation, each with the key of the node whose value it takes.
    pub probes: Vec<(Name, String)>,
}

/// A scenario has no `setup`, and is run as it is.
pub fn stage<'a>(
    bundle: &'a TrackedBundle<'a>,
    subject: &AssetId,
    setup: Option<&Setup>,
    is_probed: bool,
) -> Stage<'a> {
    let plain = |scenario| Stage {
        bundle,
        staged: Cow::Borrowed(bundle.unlogged()),
        scenario,
        runner: None,
        probes: Vec::new(),
    };
    let Some(setup) = setup else { return plain(bundle.get(&subject.name).cloned().unwrap_or_default()) };
    let first_actions = [bases_again(bundle, setup), applying(setup, &setup.target_effects)].concat();
    let scenario = Scenario {
        description: setup.assumptions_note(bundle),
        duration: Number(setup.seconds),
        seed: setup.seed.into(),
        actors: actors(bundle, setup),
        script: vec![step(SOURCE, TARGET, 0.0, 1.0, 1, first_actions)],
        ..Scenario::default()
    };
    let mut stage = plain(scenario);
    stage.assume(subject, setup);
    stage.send_turns(setup);
    match bundle.asset(subject) {
        Some(Asset::Ability(ability)) => stage.press(&subject.name, ability, setup),
        Some(Asset::Calculation(calculation)) => {
            let calculation = stage.staged.get(&subject.name).unwrap_or(&**calculation).clone();
            let effect = stage.add_runner(&subject.name, &calculation, setup);
            if is_probed {
                stage.probe(subject, &calculation);
            }
            stage.apply(effect, setup);
        }
        _ => stage.apply(subject.name.clone().into(), setup),
    }
    let (by, to) =
        if (subject.kind == Kind::Ability) != setup.deals_follow_up { (TARGET, SOURCE) } else { (SOURCE, TARGET) };
    let (gap, follow_up) = (Setup::FOLLOW_UP_GAP, applying(setup, setup.follow_up.as_slice()));
    stage.scenario.script.push(step(by, to, setup.start() + gap, gap, Setup::FOLLOW_UP_TIMES, follow_up));
    stage.change_later(setup);
    stage.walk_off(setup);
    stage
}

fn constants<K: Clone>(values: &Map<K, Number>) -> Map<K, Formula> {
    values.iter().map(|(name, value)| (name.clone(), value.0.into())).collect()
}

fn applying(setup: &Setup, effects: &[EffectName]) -> Vec<Action> {
    effects.iter().map(|effect| Action::apply(effect.clone(), None, constants(&setup.set_by_caller))).collect()
}

/// A plain actor's attribute effects are applied after it is given its bases, and would undo them (R2).
fn bases_again(bundle: &TrackedBundle, setup: &Setup) -> Vec<Action> {
    let mut actions = Vec::new();
    let of_source = (Role::Source, &setup.cast.source, &setup.source_bases);
    for (to, actor, bases) in [(Role::Target, &setup.cast.target, &setup.target_bases), of_source] {
        let own = actor.as_ref().and_then(|name| bundle.get(name)).map(|actor| bundle.whole_actor(actor).effects);
        let effects = own.as_ref().unwrap_or(&setup.attribute_effects);
        for (attribute, base) in bases.iter().filter(|(attribute, _)| is_set_by(bundle, effects, attribute)) {
            let (attribute, magnitude) = (attribute.clone(), base.0.into());
            actions.push(Action::Modify { attribute, op: Op::Override, magnitude, to, when: None });
        }
    }
    actions
}

fn step(source: &str, target: &str, at: f64, every: f64, times: u32, actions: Vec<Action>) -> ScriptStep {
    ScriptStep {
        at: at.into(),
        every: Some(every.max(0.001).into()),
        times: Some(f64::from(times).into()),
        source: Some(source.into()),
        target: Some(target.into()),
        r#do: actions,
        ..ScriptStep::default()
    }
}

/// The target comes first, so that it is there for whatever the source starts with.
fn actors(bundle: &TrackedBundle, setup: &Setup) -> Map<Name, Actor> {
    let Cast { source, target, level } = &setup.cast;
    let actor = |parent: &Option<ActorName>, tags: &Vec<Tag>, bases, abilities: &[AbilityName], foe: &str| {
        // Only the subject is on show: nobody picks a fight of their own.
        let idle = idle(bundle, parent.as_ref(), None, Some(foe), 0.0);
        let mut actor = Actor { tags: tags.clone(), attributes: constants(bases), ..idle };
        if parent.is_none() {
            actor.effects.clone_from(&setup.attribute_effects);
        }
        let own = bundle.whole_actor(&actor).abilities;
        for ability in abilities.iter().filter(|ability| !own.iter().any(|held| held.ability.matches(ability))) {
            actor.abilities.push(ActorAbility { ability: ability.clone(), level: "level".into(), input: None });
        }
        actor
    };
    let mut source = actor(source, &setup.source_tags, &setup.source_bases, &setup.source_abilities, TARGET);
    source.effects.extend_from_slice(&setup.source_effects);
    source.take(ActorField::Level, &Actor { level: (*level).into(), ..Actor::default() });
    if setup.bystanders.iter().any(|bystander| bystander.is_ally) {
        join_allies(&mut source);
    }
    let second = setup.second_caster.then(|| (SECOND_SOURCE.into(), source.clone()));
    let target = actor(target, &setup.target_tags, &setup.target_bases, &setup.target_abilities, SOURCE);
    let mut actors: Map<Name, Actor> =
        [(TARGET.into(), target), (SOURCE.into(), source)].into_iter().chain(second).collect();
    for (name, bystander) in setup.bystander_names().into_iter().zip(&setup.bystanders) {
        let mut actor = idle(bundle, setup.cast.target.as_ref(), None, None, 0.0);
        actor.tags.clone_from(&bystander.tags);
        if setup.cast.target.is_none() {
            actor.effects.clone_from(&setup.attribute_effects);
        }
        if let Some((health, base)) = health_of(bundle).zip(bystander.health) {
            actor.attributes.push((health.clone(), base.into()));
        }
        if bystander.is_ally {
            join_allies(&mut actor);
        }
        if let Some(walk) = bystander.walk {
            actor.movement = Some(Movement { speed: walk.distance.into(), ..Movement::default() });
        }
        actors.push((name, actor));
    }
    for (name, actor) in actors.iter_mut() {
        let Vector(x, y) = setup.place_of(name);
        actor.position = (Number(x), Number(y));
    }
    actors
}

impl Stage<'_> {
    /// Changes the staged copies of the assets that the setup makes assumptions about.
    fn assume(&mut self, subject: &AssetId, setup: &Setup) {
        for (name, stand_in) in setup.stand_ins.iter().filter(|(_, stand_in)| stand_in.is_complete()) {
            if let Some((id, placeholder)) = self.bundle.find(name).filter(|(_, own)| StandIn::is_wanted_by(own)) {
                let mut assumed = Calculation::clone(placeholder);
                stand_in.fill_in(&mut assumed);
                self.staged.to_mut().assets.replace(id, assumed.into());
            }
        }
        if setup.meets_conditions
            && let Some(effect) = self.bundle.asset(subject).and_then(Effect::of)
        {
            let (whole, mut assumed) = (self.bundle.whole_effect(effect), effect.clone());
            assumed.take(EffectField::Modifiers, &whole);
            for modifier in assumed.modifiers.iter_mut().filter(|modifier| is_for_some_readers(&whole, modifier)) {
                (modifier.source_tags, modifier.target_tags) = Default::default();
            }
            self.staged.to_mut().assets.replace(subject, assumed.into());
        }
    }

    /// Before the subject's own steps, so that what is done on a whole second is done in the turn that starts there.
    fn send_turns(&mut self, setup: &Setup) {
        let sending =
            |tag: &Tag| Action::SendEvent { tag: tag.clone(), value: Formula::default(), to: Role::Target, when: None };
        for actor in [TARGET, SOURCE].into_iter().filter(|_| !setup.turns.is_empty()) {
            let actions = setup.turns.iter().map(sending).collect();
            let turn = step(actor, actor, Setup::TURN_SECONDS, Setup::TURN_SECONDS, 1, actions);
            self.scenario.script.push(ScriptStep { times: None, ..turn });
        }
    }

    fn change_later(&mut self, setup: &Setup) {
        let of_target = (TARGET, &setup.target_later_bases, &setup.target_later_tags);
        for (actor, bases, tags) in [of_target, (SOURCE, &setup.source_later_bases, &setup.source_later_tags)] {
            let (mut actions, to) = (Vec::new(), Role::Target);
            for (attribute, base) in bases.iter() {
                let (attribute, magnitude) = (attribute.clone(), base.0.into());
                actions.push(Action::Modify { attribute, op: Op::Override, magnitude, to, when: None });
            }
            actions.extend(tags.iter().map(|tag| Action::AddTag { tag: tag.clone(), to, when: None }));
            if !actions.is_empty() {
                self.scenario.script.push(ScriptStep {
                    every: None,
                    times: None,
                    ..step(actor, actor, setup.later, 0.0, 1, actions)
                });
            }
        }
    }

    fn walk_off(&mut self, setup: &Setup) {
        for (name, bystander) in setup.bystander_names().into_iter().zip(&setup.bystanders) {
            let Some(WalkOff { at, .. }) = bystander.walk else { continue };
            for (at, y) in [(at, 1.0), (at + 1.0, 0.0)] {
                let (source, walk) = (Some(name.clone()), Some((Number(0.0), Number(y))));
                self.scenario.script.push(ScriptStep { at: at.into(), source, walk, ..ScriptStep::default() });
            }
        }
    }

    fn apply(&mut self, effect: EffectName, setup: &Setup) {
        let casters =
            [(SOURCE, 0.0)].into_iter().chain(setup.second_caster.then_some((SECOND_SOURCE, setup.gap / 2.0)));
        let at_level = |level: Option<f64>| {
            vec![Action::apply(effect.clone(), level.map(Formula::from), constants(&setup.set_by_caller))]
        };
        let (gap, times) = (setup.gap, setup.applications);
        for (by, delay) in casters {
            let to = if setup.on_source { by } else { TARGET };
            let (first, script) = (setup.start() + delay, &mut self.scenario.script);
            if setup.other_level.is_some() && times > 1 {
                script.push(step(by, to, first, 2.0 * gap, times.div_ceil(2), at_level(None)));
                script.push(step(by, to, first + gap, 2.0 * gap, times / 2, at_level(setup.other_level)));
            } else {
                script.push(step(by, to, first, gap, times, at_level(None)));
            }
        }
    }

    fn press(&mut self, name: &Name, ability: &Ability, setup: &Setup) {
        let (_, source) = &mut self.scenario.actors[1];
        let Actor { effects, abilities, .. } = self.bundle.whole_actor(source);
        // A starting effect's grant comes before the actor's own (R2), and brings its input.
        let effects = effects.iter().filter_map(|effect| Some(self.bundle.whole_effect(self.bundle.get(effect)?)));
        let granted = effects.flat_map(|effect| effect.granted_abilities).map(|grant| (grant.ability, grant.input));
        let mut held = granted.chain(abilities.into_iter().map(|held| (held.ability, held.input)));
        let bound = held.find(|(ability, _)| ability.matches(name));
        let input = bound.and_then(|(_, input)| input).unwrap_or(SPARE_INPUT.into());
        source.abilities.push(ActorAbility {
            ability: name.clone().into(),
            level: "level".into(),
            input: Some(input.clone()),
        });
        let (to, when) = (Role::Source, || None);
        let tap = |input: &Tag| {
            [
                Action::Press { input: input.clone(), to, when: when() },
                Action::Release { input: input.clone(), to, when: when() },
            ]
        };
        let edges = match ability.triggers.first().cloned() {
            None => tap(&input).into(),
            Some(Trigger::Event(tag)) => vec![Action::SendEvent { tag, value: EVENT_VALUE.into(), to, when: when() }],
            Some(Trigger::TagAdded(tag) | Trigger::TagPresent(tag)) => {
                vec![Action::AddTag { tag: tag.clone(), to, when: when() }, Action::RemoveTag { tag, to, when: when() }]
            }
            Some(Trigger::Granted) => Vec::new(),
        };
        let edges = edges.into_iter().map(|edge| vec![edge]).zip([0.0, setup.press_length()]);
        for (actions, delay) in edges.chain(setup.answer.as_ref().map(|answer| (tap(answer).into(), ANSWER_DELAY))) {
            self.scenario.script.push(step(
                SOURCE,
                TARGET,
                setup.start() + delay,
                setup.gap,
                setup.times(Kind::Ability),
                actions,
            ));
        }
    }

    /// An instant effect that asks for the calculation's result, runs its actions, or both.
    fn add_runner(&mut self, name: &Name, calculation: &Calculation, setup: &Setup) -> EffectName {
        let given =
            |(input, default): &(Name, Number)| (input.clone(), setup.inputs.find(input).copied().unwrap_or(*default));
        let inputs: Map<Name, Number> = calculation.inputs.iter().map(given).collect();
        let mut effect = Effect { asset_tags: setup.effect_tags.clone(), ..Effect::default() };
        if calculation.result.is_some() {
            let arguments: String = inputs.iter().map(|(_, value)| format!(", {:?}", value.0)).collect();
            effect
                .variables
                .push(("result".into(), format!("calc({}{arguments})", quoted(name.as_str())).as_str().into()));
        }
        if calculation.result.is_none() || !calculation.actions.is_empty() {
            let calculation = name.clone().into();
            effect.executions.push(Action::Calculate {
                calculation,
                inputs: constants(&inputs),
                scoped_modifiers: Vec::new(),
                when: None,
            });
        }
        let runner = free_name(name.as_str(), |name| self.bundle.get::<Effect>(name).is_some());
        self.staged.to_mut().assets.insert(AssetId::new(Kind::Effect, runner.clone()), effect.clone().into());
        self.runner = Some((runner.clone(), effect));
        runner.into()
    }

    /// Gives each input and read a step of its own, so that it has a value even if nothing uses it.
    fn probe(&mut self, id: &AssetId, calculation: &Calculation) {
        let mut probed = calculation.clone();
        for (index, part) in
            parts(calculation).into_iter().filter(|part| matches!(part, Part::Input(_) | Part::Read(_))).enumerate()
        {
            let step = free_name(&format!("probe_{index}_"), |name| {
                probed.steps.find(name).is_some() || probed.inputs.find(name).is_some()
            });
            probed.steps.extend(part.text().map(|text| (step.clone(), text.as_str().into())));
            self.probes.push((step, part.key()));
        }
        self.staged.to_mut().assets.replace(id, probed.into());
        self.trace_the_result(&id.name);
    }

    /// The trace keeps nothing of what an effect's variable read, so a calculation asks for the result in its stead.
    fn trace_the_result(&mut self, name: &Name) {
        let Some((runner, mut effect)) = self.runner.clone() else { return };
        let Some((_, call)) = effect.variables.pop() else { return };
        let caller = free_name(&format!("{name}Result"), |name| self.bundle.get::<Calculation>(name).is_some());
        let asking = Calculation { steps: [("answer".into(), call)].into_iter().collect(), ..Calculation::default() };
        let (inputs, scoped_modifiers, when) = Default::default();
        effect
            .executions
            .insert(0, Action::Calculate { calculation: caller.clone().into(), inputs, scoped_modifiers, when });
        let assets = &mut self.staged.to_mut().assets;
        assets.insert(AssetId::new(Kind::Calculation, caller), asking.into());
        assets.replace(&AssetId::new(Kind::Effect, runner), effect.into());
    }
}
