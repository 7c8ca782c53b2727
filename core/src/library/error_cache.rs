//! The errors of a bundle that is being edited.
//!
//! Each asset gets a new compiler, so that none of a compiler's caches can hide from its log what it depends on. The
//! errors are then put in the order in which one compiler would have met them.

use std::mem;

use indexmap::IndexSet;

use super::compiler::distinct_errors;
use super::*;
use crate::asset::*;

#[derive(Default)]
pub struct ErrorCache {
    assets: AssetMemos<Compiled>,
    /// Attribute sets are compiled together, since their bounds can form a loop.
    sets: Memo<Vec<Diagnostic>>,
}

#[derive(Default, PartialEq)]
struct Compiled {
    /// From the first pass, over all assets.
    early: Vec<Diagnostic>,
    /// From the body of a scenario, an effect or an ability, which is compiled after that pass.
    late: Vec<Diagnostic>,
    /// The effects and abilities that it queues before the first pass gets to them.
    queued: Vec<AssetId>,
}

impl ErrorCache {
    /// The same as [`errors`]. `diff` is from the bundle of the last call.
    pub fn update(&mut self, bundle: &TrackedBundle, diff: &BundleDiff) -> Vec<Diagnostic> {
        let mut compiler = Compiler::new(bundle);
        self.assets.update(bundle, diff, |_, id, asset| {
            compiler.renew(is_ahead_of_queue(id.kind));
            compiler.alone(id, asset)
        });
        let of_sets = self.sets.update(bundle, diff, || Compiler::new(bundle).all_sets());

        let compiled = self.assets.in_order(bundle);
        let mut errors: Vec<&Diagnostic> = compiled.iter().flat_map(|(_, compiled)| &compiled.early).collect();
        // Where a loop of calculations or bounds is reported depends on where the compiler enters it.
        let is_loop = |error: &Diagnostic| {
            error.code == DiagnosticCode::Loop && matches!(error.asset.kind, Kind::Calculation | Kind::AttributeSet)
        };
        if errors.iter().copied().chain(of_sets).any(is_loop) {
            return errors_of(bundle);
        }
        let queued = compiled.iter().flat_map(|(_, compiled)| &compiled.queued);
        let queue: IndexSet<&AssetId> = queued.chain(compiled.iter().map(|(id, _)| *id)).collect();
        let late = |kind| {
            let of_kind = queue.iter().filter(move |id| id.kind == kind);
            of_kind.filter_map(|id| self.assets.get(id)).flat_map(|compiled| &compiled.late)
        };
        errors.extend(late(Kind::Scenario).chain(of_sets).chain(late(Kind::Effect)).chain(late(Kind::Ability)));
        distinct_errors(bundle, &errors)
    }
}

/// A bundle has its assets in the order of their kinds. These come before effects and abilities, so the order in which
/// they name those is the order of the compiler's queue.
fn is_ahead_of_queue(kind: Kind) -> bool {
    kind < Kind::Effect
}

impl<'a> Compiler<'a> {
    /// The calculations that it has compiled can stay, since each keeps its own log.
    fn renew(&mut self, drops_calculations: bool) {
        let empty = Library::empty(self.bundle.rules, TagTable::default());
        let old = mem::replace(self, Self::filling(self.bundle, empty));
        if drops_calculations {
            self.library.tags = old.library.tags;
        } else {
            (self.library, self.calculations) = (old.library, old.calculations);
        }
    }

    fn alone(&mut self, id: &AssetId, asset: &'a Asset) -> Compiled {
        self.first_pass(id, asset);
        let early = mem::take(&mut self.errors);
        let mut queued = Vec::new();
        if is_ahead_of_queue(id.kind) {
            queued.extend(self.library.effect_ids.iter().chain(&self.library.ability_ids).cloned());
        }
        match asset {
            Asset::Effect(effect) => _ = self.within(id.clone(), |this| this.effect_def(effect)),
            Asset::Ability(ability) => _ = self.within(id.clone(), |this| this.ability_def(ability)),
            Asset::Scenario(scenario) => {
                self.scenario(&id.name, scenario);
                self.check_questions(&id.name, scenario);
            }
            // The first pass compiles these whole.
            Asset::Tags(_) | Asset::CurveTable(_) | Asset::Calculation(_) | Asset::Cue(_) | Asset::Actor(_) => {}
            // See `all_sets`.
            Asset::AttributeSet(_) => {}
        }
        Compiled { early, late: mem::take(&mut self.errors), queued }
    }

    fn all_sets(mut self) -> Vec<Diagnostic> {
        for (name, set) in self.bundle.all::<AttributeSet>() {
            self.within(AssetId::new(Kind::AttributeSet, name.clone()), |this| this.attribute_set(set));
        }
        self.check_bound_chains();
        self.errors
    }
}
