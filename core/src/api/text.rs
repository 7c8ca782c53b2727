//! `ui` texts with their placeholders filled in.

use super::*;
use crate::formula::{placeholders, tolerance};
use crate::library::code::Code;
use crate::sim::store::{Aim, Payload};
use crate::sim::values::Context;

/// To two decimals.
pub(super) fn rounded(value: f64) -> f64 {
    if value.abs() < 1e15 { tolerance::round(value * 100.0) / 100.0 + 0.0 } else { value }
}

impl Sim<'_> {
    fn fill(&mut self, text: &str, formulas: &[Code], context: &Context) -> String {
        let (mut filled, mut from, plain) = (String::new(), 0, |text: &str| text.replace("{{", "{").replace("}}", "}"));
        for (span, formula) in placeholders(text).into_iter().zip(formulas) {
            let rounded = rounded(self.evaluate(formula, context));
            filled += &format!("{}{rounded}", plain(&text[from..span.start - 1]));
            from = span.end + 1;
        }
        filled + &plain(&text[from..])
    }
}

/// # Text for players
///
/// Each gives an asset's `ui` text, with its `{formulas}` as numbers of at most two decimals. None changes a result.
impl World {
    /// The text of an entry as it stands, with its stacks and variables.
    pub fn entry_text(&mut self, entry: EntryHandle) -> Result<String, Error> {
        let (library, entry) = (self.library().clone(), self.store().find_entry(entry)?);
        let held = &self.store().entries[entry];
        let (actor, effect, spec) = (held.target, held.effect, held.spec.clone());
        let text = library.effect_details(library.catalogue[effect])?.text();
        Ok(self.dry_run(actor, |sim| {
            sim.fill(text, &library.effects[effect].placeholders, &sim.entry_context(entry, &spec))
        }))
    }

    /// The text of one stack of an effect, were it applied now.
    pub fn effect_text(
        &mut self,
        effect: EffectKey,
        source: ActorHandle,
        target: ActorHandle,
    ) -> Result<String, Error> {
        let (library, source, target) =
            (self.library().clone(), self.store().find_actor(source)?, self.store().find_actor(target)?);
        let (text, effect) = (library.effect_details(effect)?.text(), library.catalogue.effect(effect)?);
        Ok(self.dry_run(source, |sim| {
            let (definition, mut spec) =
                (&library.effects[effect], sim.make_spec(&sim.plain_spec(source), effect, source, target));
            let context = sim.prepare_alone(&mut spec, effect, target);
            sim.fill(text, &definition.placeholders, &context)
        }))
    }

    /// The text of an ability at the level at which the actor has it, or else at level 1.
    pub fn ability_text(&mut self, actor: ActorHandle, ability: AbilityKey) -> Result<String, Error> {
        let (library, actor) = (self.library().clone(), self.store().find_actor(actor)?);
        let (text, ability) = (library.ability_details(ability)?.text(), library.catalogue.ability(ability)?);
        Ok(self.dry_run(actor, |sim| {
            let attempt = sim.prepare(actor, ability, Aim::NONE, &Payload::NOTHING);
            sim.fill(text, &library.abilities[ability].placeholders, &attempt.context(&Payload::NOTHING))
        }))
    }
}
