//! What a quick preview assumes in place of the code that an import could not bring.
//!
//! Assumptions are controls of the [`Setup`], and reach only the bundle that is staged for the run.

mod attribute_effects;
mod pools;
mod stand_in;

use gasworks_core::authoring::*;
use gasworks_project::edit::origin::source_in;
use gasworks_project::likely_health;
use indexmap::{IndexMap, IndexSet};

use super::search::{CALLER_VALUE, Search};
use super::{Setup, Traced};
use crate::report::{listed, rounded};
pub(super) use attribute_effects::is_attribute_effect;
pub use stand_in::{Behaviour, StandIn};

/// Code gives the attributes of such a set their first values and their bounds.
pub fn is_from_unreal(set: &AttributeSet) -> bool {
    source_in(&set.data).is_some_and(|source| source.starts_with('/'))
}

pub(super) fn is_imported(bundle: &TrackedBundle) -> bool {
    bundle.all::<AttributeSet>().any(|(_, set)| is_from_unreal(set))
}

/// These assets, and the effects and calculations that they use in turn. Effects come with all that they inherit.
fn reached(bundle: &TrackedBundle, from: impl IntoIterator<Item = AssetId>) -> IndexMap<AssetId, Asset> {
    let (mut found, mut waiting) = (IndexMap::new(), Vec::from_iter(from));
    while let Some(id) = waiting.pop() {
        let Some((_, id, asset)) = bundle.entry(&id).filter(|(_, id, _)| !found.contains_key(*id)) else { continue };
        let whole = match asset {
            Asset::Effect(effect) => Effect { parent: None, ..bundle.whole_effect(effect) }.into(),
            other => other.clone(),
        };
        let used = whole.references().into_iter().filter_map(|reference| reference.to.asset());
        waiting.extend(used.filter(|id| matches!(id.kind, Kind::Effect | Kind::Calculation)));
        found.insert(id.clone(), whole);
    }
    found
}

fn effect_ids<'e>(effects: impl IntoIterator<Item = &'e EffectName>) -> Vec<AssetId> {
    effects.into_iter().map(|name| AssetId::new(Kind::Effect, name.0.clone())).collect()
}

/// Whether one of these effects writes the attribute's base at once.
pub(super) fn is_set_by(bundle: &TrackedBundle, effects: &[EffectName], attribute: &Name) -> bool {
    let mut wholes = effects.iter().filter_map(|name| Some(bundle.whole_effect(bundle.get(name)?)));
    wholes.any(|effect| {
        effect.duration == Duration::Instant && effect.modifiers.iter().any(|row| row.attribute.matches(attribute))
    })
}

/// Whether the subject changes any attribute's current value.
fn has_curve(run: &Traced) -> bool {
    run.timeline().curves.iter().any(|curve| curve.points.iter().any(|point| point.current != curve.points[0].current))
}

/// A lasting modifier with tag conditions is no part of the plain value: it counts only for some readers (V7).
pub fn is_for_some_readers(effect: &Effect, modifier: &Modifier) -> bool {
    let is_lasting = effect.duration != Duration::Instant && effect.period.is_none();
    is_lasting && !(modifier.source_tags.is_empty() && modifier.target_tags.is_empty())
}

impl Search<'_> {
    /// For a value that no caller has set. Code hands a hit below zero to an effect that adds it straight to health.
    pub(super) fn usual_caller_value(&self, tag: &Tag) -> f64 {
        let Some(effect) = self.bundle.asset(self.subject).and_then(Effect::of) else { return CALLER_VALUE };
        let (health, given) =
            (self.bundle.attributes().map(|(name, _)| name), format!("caller({})", quoted(tag.as_str())));
        let is_a_hit =
            is_imported(self.bundle) && (stand_in::is_damage(&self.subject.name) || stand_in::is_damage(tag));
        let adds_it = |health: AttributeName| {
            let mut rows = self.bundle.whole_effect(effect).modifiers.into_iter();
            rows.any(|row| row.op == Op::Add && row.attribute.matches(&health) && row.magnitude.to_string() == given)
        };
        if is_a_hit && likely_health(health).is_some_and(adds_it) { -CALLER_VALUE } else { CALLER_VALUE }
    }

    /// All that can be told without a run.
    pub(super) fn assume_start(&mut self) {
        if self.choices.attribute_effects.is_none() && is_imported(self.bundle) {
            self.setup.attribute_effects = attribute_effects::suggested(self.bundle, self.subject);
        }
        self.assume_stand_ins();
    }

    /// For the effects that take part so far.
    pub(super) fn assume_stand_ins(&mut self) {
        if self.choices.stand_ins.is_some() {
            return;
        }
        let Setup { cast, attribute_effects, source_effects, target_effects, follow_up, .. } = &self.setup;
        let own = reached(
            self.bundle,
            effect_ids(target_effects.iter().chain(follow_up)).into_iter().chain([self.subject.clone()]),
        );
        let mut starting = effect_ids(attribute_effects.iter().chain(source_effects));
        for actor in cast.source.iter().chain(&cast.target).filter_map(|name| self.bundle.get::<Actor>(name)) {
            starting.extend(effect_ids(&self.bundle.whole_actor(actor).effects));
        }
        let mut stand_ins = stand_in::suggested(self.bundle, self.subject, &own);
        for (name, stand_in) in stand_in::suggested(self.bundle, self.subject, &reached(self.bundle, starting)).iter() {
            if stand_ins.find(name).is_none() {
                stand_ins.push((name.clone(), StandIn { is_for_setup: true, ..stand_in.clone() }));
            }
        }
        self.setup.stand_ins = stand_ins;
    }

    /// The amount that a calculation passes on, if it is a stand-in or is still as one was written in.
    fn passed_amount(&self, id: &AssetId) -> Option<Formula> {
        let calculation = self.bundle.asset(id).and_then(Calculation::of)?;
        match &calculation.actions[..] {
            [] => Some(self.setup.stand_ins.find(&id.name)?.amount.clone()),
            [Action::Modify { magnitude, .. }] if calculation.steps.is_empty() && is_imported(self.bundle) => {
                Some(magnitude.clone())
            }
            _ => None,
        }
    }

    /// A calculation that passes on nothing was to be given its amount by code: as a value from the caller, or else
    /// in the attribute that it reads.
    pub(super) fn feed_idle_calculations(&mut self, run: &Traced) {
        let mut idle = IndexSet::new();
        for event in run.events_that_matter().take(2_000) {
            if let Happening::Wrote { site, magnitude: 0.0, .. } = event.happening {
                idle.insert(&run.recording.names().site(site).asset);
            }
        }
        // A value of 0 that was typed in is meant.
        if self.choices.set_by_caller.is_some() {
            return;
        }
        for id in idle {
            let Some(amount) = self.passed_amount(id) else { continue };
            let (text, reads) = (amount.to_string(), amount.references());
            // So is one that scoped modifiers give, as against a target that their tag conditions spare.
            let callers = reached(self.bundle, [self.subject.clone()]);
            let mut scoped = callers.values().flat_map(|caller| stand_in::executions_of(caller, &id.name)).flatten();
            if scoped.any(|row| reads.iter().any(|read| read.to.name().matches(&row.attribute))) {
                continue;
            }
            let given = reads.iter().find(|read| read.within.contains(&Function::Caller));
            if let Some(Reference { to: Referent::Tag(tag), .. }) = given
                && self.subject.kind != Kind::Ability
            {
                self.setup.set_by_caller.set(tag.clone(), Number(CALLER_VALUE));
            } else if let Some(Reference { to: Referent::Attribute(name), span: Some(span), .. }) = reads.first()
                && self.bundle.attribute(name.key()).is_some_and(|own| own.default.0 == 0.0 && !own.starts_full)
                && !is_set_by(self.bundle, &self.setup.attribute_effects, name)
            {
                let (bases, chosen) = match fold(&text[span.clone()]).contains("source.") {
                    true => (&mut self.setup.source_bases, &self.choices.source_bases),
                    false => (&mut self.setup.target_bases, &self.choices.target_bases),
                };
                if chosen.is_none() {
                    bases.set(name.clone(), Number(CALLER_VALUE));
                }
            }
        }
    }

    /// For an imported effect that would show no curve. `bare` is the setup before any run.
    pub(super) fn assume_more(&mut self, flat: Option<&Traced>, bare: &Setup, seconds_after: f64) -> Option<Traced> {
        let effect = self.bundle.asset(self.subject).and_then(Effect::of)?;
        if flat.is_some_and(has_curve) || !is_imported(self.bundle) {
            return None;
        }
        let (effect, mut tries) = (self.bundle.whole_effect(effect), Vec::new());
        if effect.modifiers.iter().any(|modifier| is_for_some_readers(&effect, modifier)) {
            tries.push(Setup { meets_conditions: true, ..bare.clone() });
        }
        // An attribute effect may hold what the subject changes at a value of its own, or have an error.
        if !bare.attribute_effects.is_empty() {
            let mut plain = tries.last().unwrap_or(bare).clone();
            plain.attribute_effects.clear();
            plain.stand_ins.retain(|(_, stand_in)| !stand_in.is_for_setup);
            tries.push(plain);
        }
        let before = self.setup.clone();
        for setup in tries {
            self.setup = setup;
            self.choices.apply_to(&mut self.setup);
            if let Some(run) = self.complete(seconds_after).filter(|run| flat.is_none() || has_curve(run)) {
                return Some(run);
            }
        }
        self.setup = before;
        None
    }
}

impl Setup {
    /// The attribute effects count only where no actor is chosen, since an actor has effects of its own.
    fn starts_from_attribute_effects(&self) -> bool {
        !self.attribute_effects.is_empty() && (self.cast.source.is_none() || self.cast.target.is_none())
    }

    /// Drops what was chosen for calculations that have been filled in since.
    pub fn drop_needless_stand_ins<'b>(&mut self, find: impl Fn(&Name) -> Option<&'b Calculation>) {
        self.stand_ins.retain(|(name, _)| find(name).is_some_and(StandIn::is_wanted_by));
    }

    /// Whether it runs with anything that the project does not say, and that a scenario cannot hold.
    pub fn changes_assets(&self) -> bool {
        self.meets_conditions || self.stand_ins.iter().any(|(_, stand_in)| stand_in.is_complete())
    }

    /// "both start from GE_Stats", "the target starts with Health 100".
    pub fn assumed_start(&self) -> Vec<String> {
        let mut parts = Vec::new();
        if self.starts_from_attribute_effects() {
            let who = match (&self.cast.source, &self.cast.target) {
                (None, None) => "both start",
                (None, Some(_)) => "the source starts",
                (Some(_), _) => "the target starts",
            };
            parts
                .push(format!("{who} from {}", listed(self.attribute_effects.iter().map(|name| name.as_str()), "and")));
        }
        for (who, bases) in [("target", &self.target_bases), ("source", &self.source_bases)] {
            let values: Vec<String> = bases.iter().map(|(name, base)| format!("{name} {}", rounded(base.0))).collect();
            if !values.is_empty() {
                parts.push(format!("the {who} has {}", listed(values.iter().map(String::as_str), "and")));
            }
        }
        parts
    }

    /// For the scenario that a preview is saved as, which must not pass assumptions off as the project's.
    pub(super) fn assumptions_note(&self, bundle: &TrackedBundle) -> String {
        let (mut kept, mut note) = (self.assumed_start(), Vec::new());
        kept.extend(self.set_by_caller.iter().map(|(tag, value)| format!("{tag} is {}", rounded(value.0))));
        if !kept.is_empty() && is_imported(bundle) {
            note.push(format!("Assumed, and not from Unreal: {}.", kept.join("; ")));
        }
        let complete = self.stand_ins.iter().filter(|(_, stand_in)| stand_in.is_complete());
        let mut lost: Vec<String> = complete.map(|(name, stand_in)| stand_in.words(name)).collect();
        if self.meets_conditions {
            lost.push("the modifiers' tag conditions are met".into());
        }
        if !lost.is_empty() {
            note.push(format!("The preview also assumed what this scenario does not: {}.", lost.join("; ")));
        }
        note.join(" ")
    }
}
