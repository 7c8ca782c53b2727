use super::code::Code;
use super::scope::ScenarioNames;
use super::*;
use crate::asset::*;
use crate::formula::{EventKind, Formula, Reason};

#[derive(Debug)]
pub(crate) struct ScenarioDef {
    pub think_site: SiteId,
    pub actors: Vec<ScenarioActor>,
    pub stop_when: Option<Code>,
    pub script: Vec<StepDef>,
    pub expect: Vec<Code>,
    pub metrics: Vec<Code>,
}

impl ScenarioDef {
    /// A replay's.
    pub fn empty() -> Self {
        let (actors, stop_when, script, expect, metrics) = Default::default();
        Self { think_site: SiteId::at(0), actors, stop_when, script, expect, metrics }
    }
}

#[derive(Debug)]
pub(crate) struct ScenarioActor {
    pub name: Name,
    pub definition: ActorDef,
    /// Its `count` and its `spread`, if it writes either (R7).
    pub crowd: Option<(Code, Code)>,
}

#[derive(Debug)]
pub(crate) struct StepDef {
    pub site: SiteId,
    pub at: Code,
    pub every: Option<Code>,
    pub times: Option<Code>,
    pub source: Option<ActorId>,
    pub target: Option<StepTarget>,
    pub walk: Option<(f64, f64)>,
    pub aim: Option<(f64, f64)>,
    pub actions: Vec<ActionDef>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum StepTarget {
    Written(ActorId),
    /// One of a crowd, or a summon, which may not be there.
    Numbered(NameHash, u32),
}

/// `Wolf` and 3, of `Wolf#3`.
pub fn numbered(name: &Name) -> Option<(Name, u32)> {
    let (stem, number) = name.as_str().rsplit_once('#')?;
    Some((stem.into(), number.parse().ok()?))
}

/// The events that one `count(…)` asks about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Counter {
    pub kind: EventKind,
    pub about: Option<(ActorId, Topic)>,
    pub reason: Option<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Effect(EffectId),
    Ability(AbilityId),
    Tag(TagId),
    Actor(TemplateId),
}

impl Compiler<'_> {
    pub(super) fn scenario(&mut self, name: &Name, scenario: &Scenario) -> ScenarioDef {
        self.within(AssetId::new(Kind::Scenario, name.clone()), |this| this.scenario_def(scenario))
    }

    fn step_target(&mut self, name: &Name, scenario: &Scenario) -> Option<StepTarget> {
        if let Some((stem, number)) = numbered(name)
            && scenario.actors.find(name).is_none()
            && (scenario.actors.find(&stem).is_some()
                || self.bundle.id(&AssetId::new(Kind::Actor, stem.clone())).is_some())
        {
            return Some(StepTarget::Numbered(NameHash::of(&stem), number));
        }
        self.scenario_actor("target", Some(name)).map(StepTarget::Written)
    }

    /// It is evaluated before there is any actor.
    fn crowd_formula(&mut self, field: &'static str, formula: &Formula) -> Code {
        let code = self.formula(field, formula);
        let reads = code.reads();
        if reads.live_and_frozen().next().is_some() || reads.level || reads.unsteady.is_some() {
            let message = format!("a crowd's `{field}` can read only the scenario's parameters");
            self.at(field, |this| this.error(DiagnosticCode::Misplaced, message));
        }
        code
    }

    fn scenario_def(&mut self, scenario: &Scenario) -> ScenarioDef {
        let Scenario {
            description: _,
            allow: _,
            data: _,
            duration: _,
            seed: _,
            think: _,
            sweeps: _,
            searches: _,
            matchups: _,
            stop_when,
            parameters,
            actors,
            script,
            expect,
            metrics,
        } = scenario;
        self.frame.scope.scenario = Some(ScenarioNames {
            parameters: parameters.names().cloned().collect(),
            actors: actors.names().cloned().collect(),
        });
        if actors.is_empty() {
            self.at("actors", |this| this.error(DiagnosticCode::NoActor, "a scenario needs at least one actor".into()));
        }
        self.map("parameters", parameters, |this, name, _| this.check_formula_name(name));
        let actors = self.map("actors", actors, |this, name, actor| {
            this.check_name(name);
            let mut definition = this.actor(actor);
            if definition.grows {
                // No asset's name has a slash.
                this.name_template(&mut definition, format!("/{name}").as_str().into());
            }
            let is_crowd = !actor.is_default(ActorField::Count) || !actor.is_default(ActorField::Spread);
            let crowd = is_crowd
                .then(|| (this.crowd_formula("count", &actor.count), this.crowd_formula("spread", &actor.spread)));
            ScenarioActor { name: name.clone(), definition, crowd }
        });
        self.frame.scope.place = Place::Script;
        let script =
            self.list("script", script, |this, ScriptStep { at, every, times, source, target, walk, aim, r#do }| {
                StepDef {
                    site: this.site(None),
                    at: this.formula("at", at),
                    every: this.optional("every", every),
                    times: this.optional("times", times),
                    source: this.scenario_actor("source", source.as_ref()),
                    target: target.as_ref().and_then(|target| this.step_target(target, scenario)),
                    walk: walk.map(|(x, y)| (x.0, y.0)),
                    aim: aim.map(|(x, y)| (x.0, y.0)),
                    actions: this.actions("do", r#do),
                }
            });
        self.frame.scope.place = Place::Observer;
        ScenarioDef {
            think_site: self.at("think", |this| this.site(None)),
            actors,
            script,
            stop_when: stop_when.as_ref().map(|condition| self.live_formula("stop_when", condition, "stop_when")),
            expect: self.list("expect", expect, |this, expectation| this.formula("that", &expectation.that)),
            metrics: self.map("metrics", metrics, |this, name, metric| {
                this.check_name(name);
                this.formula_here(metric)
            }),
        }
    }
}
