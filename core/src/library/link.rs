//! Works out what can only be known once every asset is compiled. A library runs only after this.

use super::code::Who;
use super::reads::remove_repeats;
use super::*;

impl Library {
    pub(super) fn link(&mut self) {
        self.tags.deciding_presence.extend(self.defeated);
        self.tags.link();
        for effect in self.effects.ids() {
            self.effects[effect].is_constant_write = self.is_constant_write(&self.effects[effect]);
            self.link_effect(effect);
            for row in 0..self.effects[effect].lasting_modifiers().len() {
                if self.effects[effect].modifiers[row].magnitude.reads().depends_on_reader(self) {
                    let follows = &mut self.effects[effect].modifiers[row].follows;
                    follows.push(Dependency::Signal(Who::TARGET, Signal::ANY_TAG));
                }
            }
        }
        for ability in self.abilities.ids() {
            self.link_ability(ability);
        }
        let mut actors = std::mem::take(&mut self.actors);
        for actor in actors.values_mut() {
            actor.rotation.link(self);
        }
        self.actors = actors;
        self.has_effects_that_count_events = self.effects.iter().any(|effect| effect.counted_events().next().is_some());
        self.typical_reach = self.median_reach();
        self.has_abilities_that_hear_events = self.abilities.iter().any(|ability| {
            ability.triggers.iter().any(|trigger| matches!(trigger, TriggerDef::Event(_)))
                || ability.nodes.iter().any(|node| matches!(node.task, Task::WaitEvent { .. }))
        });
    }

    fn link_effect(&mut self, id: EffectId) {
        let effect = &self.effects[id];
        let tags = effect.ongoing.mentions.iter().chain(&effect.removal.mentions);
        let mut follows: Vec<_> = tags.map(|&tag| (Who::TARGET, Signal::tag(tag))).collect();
        for code in effect.live_formulas() {
            follows.extend(code.reads().entry_signals(self));
        }
        if let (Some(_), Some(defeated)) = (&effect.area, self.defeated) {
            follows.push((Who::TARGET, Signal::tag(defeated)));
        }
        remove_repeats(&mut follows);
        let effect = &mut self.effects[id];
        effect.has_extras = effect.needs_extras();
        effect.is_watchful = effect.has_extras || !follows.is_empty();
        effect.follows = follows;
    }

    fn charges_follow(&self, ability: &AbilityDef) -> Vec<Signal> {
        let reads = ability.charges.reads();
        let is_owners = reads.unsteady.is_none() && reads.signals(self).all(|(who, _)| who == Who::SOURCE);
        if !is_owners || ability.cooldown.is_none() {
            return Vec::new();
        }
        reads.signals(self).map(|(_, signal)| signal).chain(reads.level.then_some(Signal::GRANT_TERMS)).collect()
    }

    fn link_ability(&mut self, id: AbilityId) {
        if let AbilityDef { recharges_in_turn: true, cooldown: Some(cooldown), .. } = self.abilities[id]
            && !self.effects[cooldown].is_instant
        {
            (self.effects[cooldown].may_recharge_in_turn, self.effects[cooldown].has_extras) = (true, true);
        }
        self.abilities[id].charges_follow = self.charges_follow(&self.abilities[id]);
        for node in 0..self.abilities[id].nodes.len() {
            let formulas = self.abilities[id].nodes[node].task.live_formulas();
            self.abilities[id].nodes[node].follows = formulas.flat_map(|code| code.reads().signals(self)).collect();
        }
        if let Some(mut buffer) = self.abilities[id].buffer.take() {
            self.list_attempt_signals(id, &mut |who, signal, _| buffer.signals.push((who, signal)));
            let ability = &self.abilities[id];
            buffer.is_unsteady = attempt_formulas(ability)
                .chain(cost_formulas(self, ability))
                .any(|code| code.reads().unsteady.is_some())
                || ability.range.is_some();
            self.abilities[id].buffer = Some(buffer);
        }
    }

    fn is_constant_write(&self, effect: &EffectDef) -> bool {
        let ([modifier], [], []) = (&effect.modifiers[..], &effect.executions[..], &effect.cues[..]) else {
            return false;
        };
        modifier.magnitude.constant().is_some()
            && !modifier.is_gated()
            && self.attributes[modifier.attribute].after_execute.is_empty()
            && self.totalled_health != Some(modifier.attribute)
    }

    fn median_reach(&self) -> f64 {
        let mut reaches = Vec::new();
        for node in self.abilities.iter().flat_map(|ability| &ability.nodes) {
            let reach = match &node.task {
                Task::Targets(targets) => match &targets.shape {
                    ShapeDef::Circle { radius, .. } | ShapeDef::Cone { radius, .. } => radius,
                    ShapeDef::Sweep { length, .. } => length,
                    ShapeDef::Everyone => continue,
                },
                Task::WeaponTrace { reach, .. } => reach,
                _ => continue,
            };
            reaches.extend(reach.constant());
        }
        reaches.sort_by(f64::total_cmp);
        reaches.get(reaches.len() / 2).copied().unwrap_or(0.0)
    }
}
