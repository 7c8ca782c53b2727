//! A rotation's rules, with all that could change the outcome of trying each (R4).

use indexmap::IndexMap;

use super::code::{Code, Who};
use super::*;
use crate::formula::tolerance::whole;

/// So that a bit for each check of each rule, and four for the actor as a whole, fit in a word.
pub(crate) const RULES_PER_GROUP: usize = 12;

#[derive(Debug, Default)]
pub(crate) struct RotationDef {
    pub rules: Vec<RuleDef>,
    /// For each group of rules: each signal, with the bits of the checks that read it. `Source` is the
    /// actor, and `Target` its target.
    pub signals: Vec<Vec<(Who, Signal, u64)>>,
}

#[derive(Debug)]
pub(crate) struct RuleDef {
    pub ability: AbilityId,
    pub when: Option<Code>,
    /// Its `when` can neither draw nor fault, so checks that evaluate no formula may go before it.
    pub checks_early: bool,
    /// Tags tested before `when`: each with whether it has to be held, and the check that fails otherwise.
    pub early_tags: Vec<(TagId, bool, RuleCheck)>,
    /// The same of a cooldown that goes by its stacks, with the ability's charges.
    pub early_cooldown: Option<(EffectId, u32)>,
}

/// What a rule can fail on, and then waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RuleCheck {
    Grant,
    Cooldown,
    /// The ability's `activation`.
    Tags,
    When,
    /// Any of them, or of the rest of A1.
    Any,
}

impl RuleCheck {
    /// Of the rule at this place in its group.
    #[inline]
    pub fn bit(self, rule: usize) -> u64 {
        1 << (self as usize * RULES_PER_GROUP + rule)
    }

    /// `When` and `Any` of a whole group: those that evaluate formulas, and so may come out otherwise with another target.
    pub const LATE: u64 = ((1 << (2 * RULES_PER_GROUP)) - 1) << (Self::When as usize * RULES_PER_GROUP);

    /// A bit for each rule that has one of its checks' bits in `checks`.
    #[inline]
    pub fn rules_in(checks: u64) -> u64 {
        let rules = (0..=Self::Any as usize).fold(0, |rules, check| rules | checks >> (check * RULES_PER_GROUP));
        rules % (1 << RULES_PER_GROUP)
    }
}

impl RotationDef {
    /// Once the whole library is compiled.
    pub(super) fn link(&mut self, library: &Library) {
        for rules in self.rules.chunks_mut(RULES_PER_GROUP) {
            let mut signals = IndexMap::<(Who, Signal), u64>::new();
            for (place, rule) in rules.iter_mut().enumerate() {
                rule.find_early_checks(library);
                rule.list_signals(library, &mut |who, signal, check| {
                    *signals.entry((who, signal)).or_default() |= check.bit(place) | RuleCheck::Any.bit(place);
                });
            }
            self.signals.push(signals.into_iter().map(|((who, signal), bits)| (who, signal, bits)).collect());
        }
    }
}

impl RuleDef {
    pub(super) fn new(ability: AbilityId, when: Option<Code>) -> Self {
        let checks_early = when.as_ref().is_none_or(|when| when.reads().is_silent());
        Self { ability, when, checks_early, early_tags: Vec::new(), early_cooldown: None }
    }

    /// Those of the cooldown come first, since they tend to last longest.
    fn find_early_checks(&mut self, library: &Library) {
        let ability = &library.abilities[self.ability];
        // A cost is only looked at, so it cannot fault. An attempt may update the `charges` that `cooldown(…)` goes by.
        let attempt_is_silent = attempt_formulas(ability).all(|code| code.reads().is_silent())
            && cost_formulas(library, ability).all(|code| !code.reads().draws)
            && ability.charges.constant().is_some();
        if !attempt_is_silent {
            return;
        }
        if let Some((cooldown, charges)) = ability.cooldown.zip(ability.charges.constant()) {
            let charges = whole(charges).max(1);
            match library.effects[cooldown].cooldown_tags(charges) {
                Some(tags) => self.early_tags.extend(tags.iter().map(|&tag| (tag, false, RuleCheck::Cooldown))),
                None => self.early_cooldown = Some((cooldown, charges)),
            }
        }
        let plain = ability.activation.plain.iter();
        self.early_tags.extend(plain.map(|&(tag, is_required)| (tag, is_required, RuleCheck::Tags)));
    }

    fn list_signals(&self, library: &Library, add: &mut dyn FnMut(Who, Signal, RuleCheck)) {
        if let Some(when) = &self.when {
            for (who, signal) in when.reads().signals_with_level(library) {
                add(who, signal, RuleCheck::When);
            }
        }
        library.list_attempt_signals(self.ability, add);
    }
}

impl Library {
    /// Each signal after which one of an ability's checks may come out otherwise (A1).
    pub(super) fn list_attempt_signals(&self, id: AbilityId, add: &mut dyn FnMut(Who, Signal, RuleCheck)) {
        let (library, ability) = (self, &self.abilities[id]);
        add(Who::SOURCE, Signal::ability(id), RuleCheck::Grant);
        for signal in library.cooldown_signals(id) {
            add(Who::SOURCE, signal, RuleCheck::Cooldown);
        }
        for &tag in &ability.activation.mentions {
            add(Who::SOURCE, Signal::tag(tag), RuleCheck::Tags);
        }
        for &tag in &ability.target_tags.mentions {
            add(Who::TARGET, Signal::tag(tag), RuleCheck::Any);
        }
        if ability.range.is_some() {
            add(Who::SOURCE, Signal::PLACE, RuleCheck::Any);
            add(Who::TARGET, Signal::PLACE, RuleCheck::Any);
        }
        add(Who::SOURCE, Signal::BLOCKS, RuleCheck::Any);
        add(Who::SOURCE, Signal::GRANT_TERMS, RuleCheck::Any);
        for (who, signal) in attempt_formulas(ability).flat_map(|code| code.reads().signals(library)) {
            add(who, signal, RuleCheck::Any);
        }
        // A cost's target is its source.
        for (who, signal) in cost_formulas(library, ability).flat_map(|code| code.reads().signals(library)) {
            add(if who == Who::TARGET { Who::SOURCE } else { who }, signal, RuleCheck::Any);
        }
        for modifier in ability.cost.iter().flat_map(|&cost| &library.effects[cost].modifiers) {
            add(Who::SOURCE, Signal::attribute(modifier.attribute), RuleCheck::Any);
            if modifier.is_gated() {
                add(Who::SOURCE, Signal::ANY_TAG, RuleCheck::Any);
            }
        }
    }
}

/// Those that are evaluated at each attempt to activate it.
pub(super) fn attempt_formulas(ability: &AbilityDef) -> impl Iterator<Item = &Code> {
    ability
        .set_by_caller
        .iter()
        .map(|(_, value)| value)
        .chain(&ability.condition)
        .chain(&ability.range)
        .chain([&ability.charges])
}

pub(super) fn cost_formulas<'l>(
    library: &'l Library,
    ability: &AbilityDef,
) -> impl Iterator<Item = &'l Code> + use<'l> {
    let cost = ability.cost.map(|cost| &library.effects[cost]).into_iter();
    cost.flat_map(|cost| cost.variables.iter().chain(cost.modifiers.iter().map(|modifier| &modifier.magnitude)))
}
