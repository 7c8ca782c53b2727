//! What a client does of an ability's actions before the server has (N3).

use smallvec::SmallVec;

use super::*;
use crate::asset::Op;
use crate::sim::effects::{ApplyResult, Stacks};
use crate::sim::observe::{CueMoment, Happening};
use crate::sim::store::Spec;
use crate::sim::values::aggregate::written;

#[derive(Clone, Debug, Default)]
pub(crate) struct Predicting {
    /// The player is asking for something, which is when a predicted ability may start.
    pub is_asking: bool,
    /// The world is being rebuilt, or a run is being undone, and nothing new comes of that.
    pub is_rebuilding: bool,
    /// What abilities have done since it was last collected.
    pub made: Vec<(AbilityId, Predicted)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Predicted {
    Entry {
        spec: Spec,
        effect: EffectId,
        stacks: u32,
    },
    /// Of an instant effect, or of `Modify`.
    Writes {
        effect: Option<EffectId>,
        writes: Vec<(AttributeId, Op, f64)>,
    },
    Tag(TagId),
}

impl Sim<'_> {
    #[inline]
    pub(in crate::sim) fn is_rebuilding(&self) -> bool {
        self.side.as_ref().is_some_and(|side| side.predicting.as_ref().is_some_and(|client| client.is_rebuilding))
    }

    /// The predicted ability behind a spec, if what it does to `target` is predicted.
    fn predictor(&self, spec: &Spec, target: ActorId) -> Option<AbilityId> {
        let is_own = self.side.as_ref().is_some_and(|side| side.link.actor == target) && !self.is_rebuilding();
        spec.origin
            .ability
            .filter(|&ability| is_own && self.library.abilities[ability].net_policy == NetPolicy::LocalPredicted)
    }

    /// Only an ability's own actions run on a client, and of those only what concerns its owner.
    pub(super) fn is_run_on_client(&mut self, action: &ActionDef, context: &Context) -> bool {
        let to = context.actor(action.to);
        let (is_own, predictor) = (to == context.spec.source, self.predictor(context.spec, to));
        match (&action.operation, predictor) {
            _ if context.spec.origin.effect.is_some() || self.is_rebuilding() => false,
            (Operation::Set { .. } | Operation::Reply(_), _) => true,
            (Operation::ApplyEffect(ApplicationDef { delay, .. }), _) => {
                predictor.is_some() && delay.constant().is_some_and(|delay| delay <= 0.0)
            }
            (&Operation::AddTag(tag), Some(ability)) => {
                self.predict(ability, to, Predicted::Tag(tag));
                false
            }
            (Operation::Modify { attribute, op, magnitude }, Some(ability)) => {
                let writes = vec![(*attribute, *op, self.evaluate(magnitude, context))];
                self.predict(ability, to, Predicted::Writes { effect: None, writes });
                false
            }
            (
                Operation::PlayCue { .. }
                | Operation::SendEvent { .. }
                | Operation::Activate { .. }
                | Operation::Cancel(_)
                | Operation::Press(_)
                | Operation::Release(_),
                _,
            ) => is_own,
            _ => false,
        }
    }

    /// What an application comes to on a client. One that rolls for its chance waits for the server.
    #[cold]
    pub(in crate::sim) fn apply_on_client(
        &mut self,
        mut spec: Spec,
        effect: EffectId,
        target: ActorId,
        stacks: u32,
    ) -> ApplyResult {
        let definition = &self.library.effects[effect];
        let (Some(ability), None) = (self.predictor(&spec, target), &definition.chance) else {
            return ApplyResult::Dropped;
        };
        let context = self.prepare_alone(&mut spec, effect, target);
        let strength = self.strength(definition, &context);
        if !self.refusals(definition, strength, &context).is_empty() {
            return ApplyResult::Dropped;
        } else if !definition.is_instant {
            self.predict(ability, target, Predicted::Entry { spec, effect, stacks });
            return ApplyResult::Dropped;
        }
        let mut evaluated = SmallVec::new();
        self.evaluate_modifiers(definition, &Context { is_executing: true, ..context }, &mut evaluated);
        let writes: Vec<_> = evaluated.iter().map(|write| (write.attribute, write.op, write.magnitude)).collect();
        self.tell(
            target,
            Happening::Applied { effect, entry: None, source: spec.source, level: spec.level, stacks: 1 },
        );
        // Whether an execution's cues play is for the server to find out.
        if definition.plays_execution_cues(!writes.is_empty()) {
            for cue in &definition.cues {
                let magnitude = writes.iter().filter(|write| cue.attribute == Some(write.0)).map(|write| write.2).sum();
                self.fire_cue(cue, CueMoment::Executed, &spec, target, magnitude);
            }
        }
        self.predict(ability, target, Predicted::Writes { effect: Some(effect), writes });
        ApplyResult::Executed
    }

    fn predict(&mut self, ability: AbilityId, actor: ActorId, predicted: Predicted) {
        if self.apply_prediction(actor, &predicted)
            && let Some(client) = self.side.as_mut().and_then(|side| side.predicting.as_mut())
        {
            client.made.push((ability, predicted));
        }
    }

    /// Says whether it landed.
    pub fn apply_prediction(&mut self, actor: ActorId, predicted: &Predicted) -> bool {
        self.limits.add_work(1);
        match *predicted {
            Predicted::Entry { ref spec, effect, stacks } => {
                return !matches!(
                    self.apply_spec(spec, effect, actor, Stacks::unlinked(stacks)),
                    ApplyResult::Refused(_)
                );
            }
            Predicted::Tag(tag) => self.change_loose_tag(actor, tag, true),
            Predicted::Writes { ref writes, .. } => {
                for &(attribute, op, magnitude) in writes {
                    let values = self.store.values_of(actor, attribute);
                    let base = written(op, values.base, magnitude);
                    if values.is_present && !self.library.attributes[attribute].meta && base.is_finite() {
                        self.set_base(actor, attribute, base);
                        self.step();
                    }
                }
            }
        }
        true
    }
}
