use super::code::{Code, Who};
use super::scope::position;
use super::*;
use crate::asset::*;
use crate::formula::Formula;

#[derive(Debug)]
pub(crate) struct ActionDef {
    pub site: SiteId,
    pub when: Option<Code>,
    pub to: Who,
    pub operation: Operation,
    /// A cue whose formulas can neither draw nor fault. All that it does is to tell an observer.
    pub only_tells: bool,
}

#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Operation {
    ApplyEffect(ApplicationDef),
    RemoveEffects { matching: QueryDef, stacks: Option<Code>, limit: Option<Code>, order: RemovalOrder },
    AdjustDuration { matching: QueryDef, seconds: Code },
    Modify { attribute: AttributeId, op: Op, magnitude: Code },
    SendEvent { tag: TagId, value: Code },
    PlayCue { tag: TagId, value: Code },
    AddTag(TagId),
    RemoveTag(TagId),
    SetLevel { level: Code, ability: Option<AbilityId> },
    Activate { ability: Option<AbilityId>, tag: Option<TagId> },
    Cancel(Vec<TagId>),
    Press(TagId),
    Release(TagId),
    Calculate(CallDef),
    Set { variable: usize, value: Code },
    Reply(Code),
    RemoveSelf,
    Push { distance: Code, seconds: Code },
    Despawn,
    SetTarget,
    Spawn(Box<SpawnDef>),
}

#[derive(Debug)]
pub(crate) struct SpawnDef {
    pub template: TemplateId,
    /// `None` is the point.
    pub at: Option<Who>,
    pub count: Code,
    pub spread: Code,
    pub seconds: Option<Code>,
    pub level: Option<Code>,
    pub team: Option<Name>,
    pub is_linked: bool,
}

#[derive(Debug)]
pub(crate) struct ApplicationDef {
    pub effect: EffectId,
    pub by: Who,
    pub level: Option<Code>,
    pub set_by_caller: Vec<(TagId, Code)>,
    pub stacks: Code,
    pub delay: Code,
    pub is_linked: bool,
}

#[derive(Debug)]
pub(crate) struct CallDef {
    pub calculation: CalculationId,
    /// Each with its place among the calculation's locals.
    pub inputs: Vec<(usize, Code)>,
    pub scoped: Vec<ScopedDef>,
}

#[derive(Debug)]
pub(crate) struct ScopedDef {
    pub of: Who,
    pub attribute: AttributeId,
    pub op: Op,
    pub magnitude: Code,
    pub source_tags: RequirementDef,
    pub target_tags: RequirementDef,
}

impl Compiler<'_> {
    pub(super) fn actions(&mut self, field: &'static str, actions: &[Action]) -> Vec<ActionDef> {
        self.frame.scope.in_actions = true;
        let compiled = self.list(field, actions, |this, action| {
            let (to, when) = action.to_and_when();
            let (site, to) = (this.site(None), to.map_or(Who::TARGET, |to| this.role("to", *to)));
            let (operation, when) = (this.operation(action), this.optional("when", when));
            let only_tells = matches!(&operation, Operation::PlayCue { value, .. }
                if when.iter().chain([value]).all(|code| code.reads().is_silent()));
            ActionDef { site, when, to, operation, only_tells }
        });
        self.frame.scope.in_actions = false;
        compiled
    }

    pub(super) fn role(&mut self, field: &'static str, role: Role) -> Who {
        if !self.frame.scope.place.has_role(role) {
            self.at(field, |this| this.misplaced(role.into()));
        }
        match role {
            Role::Source => Who::SOURCE,
            Role::Target => Who::TARGET,
            Role::Other => Who::OTHER,
        }
    }

    /// `None` is the point.
    pub(super) fn anchor(&mut self, field: &'static str, anchor: Anchor) -> Option<Who> {
        self.library.uses.points |= anchor == Anchor::Point;
        anchor.role().map(|role| self.role(field, role))
    }

    pub(super) fn set_by_caller(&mut self, values: &Map<Tag, Formula>) -> Vec<(TagId, Code)> {
        self.map("set_by_caller", values, |this, tag, value| (this.tag(tag), this.formula_here(value)))
    }

    fn optional_ability(&mut self, ability: &Option<AbilityName>) -> Option<AbilityId> {
        ability.as_ref().map(|ability| self.at("ability", |this| this.ability(ability)))
    }

    fn operation(&mut self, action: &Action) -> Operation {
        let place = self.frame.scope.place;
        let has_meaning = match action {
            Action::Set { .. } => place.has_variables(),
            Action::Reply { .. } => place.can_reply(),
            Action::RemoveSelf { .. } => place.is_in_effect(),
            _ => true,
        };
        if !has_meaning {
            self.misplaced(action.into());
            return Operation::RemoveSelf;
        }
        match action {
            Action::ApplyEffect { effect, by, level, set_by_caller, stacks, delay, linked, to: _, when: _ } => {
                Operation::ApplyEffect(ApplicationDef {
                    effect: self.at("effect", |this| this.effect(effect)),
                    by: self.role("by", *by),
                    level: self.optional("level", level),
                    set_by_caller: self.set_by_caller(set_by_caller),
                    stacks: self.formula("stacks", stacks),
                    delay: self.formula("delay", delay),
                    is_linked: *linked,
                })
            }
            Action::RemoveEffects { matching, stacks, limit, order, to: _, when: _ } => Operation::RemoveEffects {
                matching: self.at("matching", |this| this.query(matching)),
                stacks: self.optional("stacks", stacks),
                limit: self.optional("limit", limit),
                order: *order,
            },
            Action::AdjustDuration { matching, seconds, to: _, when: _ } => Operation::AdjustDuration {
                matching: self.at("matching", |this| this.query(matching)),
                seconds: self.formula("seconds", seconds),
            },
            Action::Modify { attribute, op, magnitude, to: _, when: _ } => Operation::Modify {
                attribute: self.attribute_at("attribute", attribute),
                op: *op,
                magnitude: self.formula("magnitude", magnitude),
            },
            Action::SendEvent { tag, value, to: _, when: _ } => {
                Operation::SendEvent { tag: self.tag_at("tag", tag), value: self.formula("value", value) }
            }
            Action::PlayCue { tag, value, to: _, when: _ } => {
                Operation::PlayCue { tag: self.tag_at("tag", tag), value: self.formula("value", value) }
            }
            Action::AddTag { tag, to: _, when: _ } => Operation::AddTag(self.tag_at("tag", tag)),
            Action::RemoveTag { tag, to: _, when: _ } => Operation::RemoveTag(self.tag_at("tag", tag)),
            Action::SetLevel { level, ability, to: _, when: _ } => {
                Operation::SetLevel { level: self.formula("level", level), ability: self.optional_ability(ability) }
            }
            Action::Activate { ability, tag, to: _, when: _ } => Operation::Activate {
                ability: self.optional_ability(ability),
                tag: tag.as_ref().map(|tag| self.tag_at("tag", tag)),
            },
            Action::Cancel { tags, to: _, when: _ } => Operation::Cancel(self.tags("tags", tags)),
            Action::Press { input, to: _, when: _ } => Operation::Press(self.tag_at("input", input)),
            Action::Release { input, to: _, when: _ } => Operation::Release(self.tag_at("input", input)),
            Action::Calculate { calculation, inputs, scoped_modifiers, when: _ } => {
                self.calculate(calculation, inputs, scoped_modifiers)
            }
            Action::Set { variable, value, when: _ } => {
                let names = self.frame.scope.names.clone();
                let index = position(&names, variable);
                if index.is_none() {
                    self.at("variable", |this| {
                        this.missing_among(DiagnosticCode::UnknownName, "variable", variable, &names)
                    });
                }
                Operation::Set { variable: index.unwrap_or(0) as usize, value: self.formula("value", value) }
            }
            Action::Reply { value, when: _ } => Operation::Reply(self.formula("value", value)),
            Action::RemoveSelf { when: _ } => Operation::RemoveSelf,
            Action::Push { distance, seconds, to: _, when: _ } => Operation::Push {
                distance: self.formula("distance", distance),
                seconds: self.formula("seconds", seconds),
            },
            Action::Despawn { to: _, when: _ } => Operation::Despawn,
            Action::SetTarget { when: _ } => {
                self.library.uses.set_target = true;
                Operation::SetTarget
            }
            Action::Spawn { actor, at, count, spread, seconds, level, team, linked, when: _ } => {
                Operation::Spawn(Box::new(SpawnDef {
                    template: self.at("actor", |this| this.template(actor)),
                    at: self.anchor("at", *at),
                    count: self.formula("count", count),
                    spread: self.formula("spread", spread),
                    seconds: self.optional("seconds", seconds),
                    level: self.optional("level", level),
                    team: team.clone(),
                    is_linked: *linked,
                }))
            }
        }
    }

    fn calculate(&mut self, name: &Name, inputs: &Map<Name, Formula>, scoped: &[ScopedModifier]) -> Operation {
        let calculation = self.at("calculation", |this| this.calculation(name));
        let known = calculation.map(|id| {
            let called = &self.library.calculations[id];
            self.frame.captures.extend(&called.captures);
            called.inputs.clone()
        });
        let inputs = self.map("inputs", inputs, |this, name, value| {
            let index = known.as_ref().and_then(|known| position(known, name));
            if let (None, Some(known)) = (index, &known) {
                this.missing_among(DiagnosticCode::UnknownName, "input", name, known);
            }
            (index.unwrap_or(0) as usize, this.formula_here(value))
        });
        let scoped = self.list("scoped_modifiers", scoped, |this, modifier| {
            let ScopedModifier { of, attribute, op, magnitude, source_tags, target_tags } = modifier;
            let attribute = this.attribute_at("attribute", attribute);
            this.reaggregate(attribute);
            let of = this.placed(Place::Calculation, |this| this.role("of", *of));
            ScopedDef {
                of,
                attribute,
                op: *op,
                magnitude: this.formula("magnitude", magnitude),
                source_tags: this.source_requirement(source_tags),
                target_tags: this.requirement("target_tags", target_tags),
            }
        });
        Operation::Calculate(CallDef { calculation: calculation.unwrap_or(CalculationId::at(0)), inputs, scoped })
    }
}
