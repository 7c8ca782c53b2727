//! Works out what can only be known once every asset is compiled. A library runs only after this.

use super::code::Who;
use super::*;

impl Library {
    pub(super) fn link(&mut self) {
        self.tags.link();
        for effect in self.effects.ids() {
            self.effects[effect].is_constant_write = self.is_constant_write(&self.effects[effect]);
            for row in 0..self.effects[effect].lasting_modifiers().len() {
                if self.effects[effect].modifiers[row].magnitude.reads().depends_on_reader(self) {
                    let follows = &mut self.effects[effect].modifiers[row].follows;
                    follows.push(Dependency::Signal(Who::TARGET, Signal::ANY_TAG));
                }
            }
        }
        self.typical_reach = self.median_reach();
        self.has_abilities_that_hear_events = self.abilities.iter().any(|ability| {
            ability.triggers.iter().any(|trigger| matches!(trigger, TriggerDef::Event(_)))
                || ability.nodes.iter().any(|node| matches!(node.task, Task::WaitEvent { .. }))
        });
    }

    fn is_constant_write(&self, effect: &EffectDef) -> bool {
        let ([modifier], [], []) = (&effect.modifiers[..], &effect.executions[..], &effect.cues[..]) else {
            return false;
        };
        modifier.magnitude.constant().is_some()
            && !modifier.is_gated()
            && self.attributes[modifier.attribute].after_execute.is_empty()
    }

    fn median_reach(&self) -> f64 {
        let mut reaches = Vec::new();
        for node in self.abilities.iter().flat_map(|ability| &ability.nodes) {
            if let Task::Targets { shape: ShapeDef::Circle { radius: reach, .. }, .. }
            | Task::Targets { shape: ShapeDef::Sweep { length: reach, .. }, .. }
            | Task::WeaponTrace { reach, .. } = &node.task
            {
                reaches.extend(reach.constant());
            }
        }
        reaches.sort_by(f64::total_cmp);
        reaches.get(reaches.len() / 2).copied().unwrap_or(0.0)
    }
}
