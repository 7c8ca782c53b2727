use super::code::Code;
use super::scope::ScenarioNames;
use super::*;
use crate::asset::*;
use crate::formula::{EventKind, Reason};

#[derive(Debug)]
pub(crate) struct ScenarioDef {
    pub think_site: SiteId,
    pub actors: Vec<(Name, ActorDef)>,
    pub stop_when: Option<Code>,
    pub script: Vec<StepDef>,
    pub expect: Vec<Code>,
    pub metrics: Vec<Code>,
}

#[derive(Debug)]
pub(crate) struct StepDef {
    pub site: SiteId,
    pub at: Code,
    pub every: Option<Code>,
    pub times: Option<Code>,
    pub source: Option<ActorId>,
    pub target: Option<ActorId>,
    pub actions: Vec<ActionDef>,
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
}

impl Compiler<'_> {
    pub(super) fn scenario(&mut self, name: &Name, scenario: &Scenario) -> ScenarioDef {
        self.within(AssetId::new(Kind::Scenario, name.clone()), |this| this.scenario_def(scenario))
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
            let mut actor = this.actor(actor);
            if actor.grows {
                // No asset's name has a slash.
                this.name_template(&mut actor, format!("/{name}").as_str().into());
            }
            (name.clone(), actor)
        });
        self.frame.scope.place = Place::Script;
        let script =
            self.list("script", script, |this, ScriptStep { at, every, times, source, target, r#do }| StepDef {
                site: this.site(None),
                at: this.formula("at", at),
                every: this.optional("every", every),
                times: this.optional("times", times),
                source: this.scenario_actor("source", source.as_ref()),
                target: this.scenario_actor("target", target.as_ref()),
                actions: this.actions("do", r#do),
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
