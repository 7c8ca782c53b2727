//! Finds the quick fixes of many problems, without reading an asset again for each.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::*;
use crate::check::old_names::missed_rename;

pub struct Fixes<'p> {
    project: &'p Project,
    pub(super) bundle: TrackedBundle<'p>,
    fields: RefCell<HashMap<AssetId, Rc<Fields>>>,
    whole_effects: RefCell<HashMap<Name, Rc<Effect>>>,
    /// The keys of the effects that have children.
    parents: OnceCell<HashSet<&'p str>>,
}

/// What the walk finds in one asset, by where it finds it.
struct Fields {
    referents: HashMap<(FieldPath, Option<Range<usize>>), Referent>,
    formulas: HashMap<FieldPath, Arc<str>>,
}

impl<'p> Fixes<'p> {
    pub fn new(project: &'p Project) -> Self {
        let (fields, whole_effects, parents) = Default::default();
        Self { project, bundle: TrackedBundle::for_one_use(&project.bundle), fields, whole_effects, parents }
    }

    /// The quick fix, where one is safe.
    pub fn of(&self, problem: &Diagnostic) -> Option<Fix> {
        if let Some(renaming) = missed_rename(self.project, self, problem) {
            let (label, asset) = (format!("Change to {}", renaming.to), problem.asset.clone());
            return Some(Fix::new(label, move |project| _ = renaming.carry_into(project, &[asset])));
        } else if problem.code == DiagnosticCode::MissingAttribute {
            return self.creating_attribute(problem).or_else(|| self.setting_vitals(problem));
        }
        let (.., mend) = LINTS.iter().find(|(code, ..)| *code == problem.code)?;
        if self.project.contains(&problem.asset) { mend.as_ref()?(self, problem) } else { None }
    }

    /// Not for what looks like a slip of the keys, or may be in a file that did not load.
    fn creating_attribute(&self, error: &Diagnostic) -> Option<Fix> {
        let Referent::Attribute(name) = self.referent_at(error)? else { return None };
        let is_new = error.suggestion.is_none() && !self.project.is_partial() && name.flaw().is_none();
        let create = move |project: &mut Project| project.declare_attribute(&name, Attribute::default());
        is_new.then(|| Fix::new("Create the attribute", create))
    }

    /// For `dealt`, `healed` or `taken`, which name no attribute themselves.
    fn setting_vitals(&self, error: &Diagnostic) -> Option<Fix> {
        let vitals = self.project.suggested_vitals();
        let is_unset = self.project.bundle.vitals.health.is_none() && self.referent_at(error).is_none();
        let label = format!("Count {} as health", vitals.health.as_ref().filter(|_| is_unset)?);
        Some(Fix::new(label, move |project| project.bundle.vitals = vitals))
    }

    /// What the name that a problem points at refers to.
    pub fn referent_at(&self, problem: &Diagnostic) -> Option<Referent> {
        self.fields(&problem.asset)?.referents.get(&(problem.path.clone(), problem.span.clone())).cloned()
    }

    pub(super) fn formula_at(&self, problem: &Diagnostic) -> Option<Arc<str>> {
        self.fields(&problem.asset)?.formulas.get(&problem.path).cloned()
    }

    fn fields(&self, id: &AssetId) -> Option<Rc<Fields>> {
        let asset = self.bundle.asset(id)?;
        let walk = || {
            // Backwards, so that of two at one place the first stays.
            let Walker { found, formulas, .. } = asset.walked();
            let referents = found.into_iter().rev().map(|Reference { path, span, to, .. }| ((path, span), to));
            Rc::new(Fields { referents: referents.collect(), formulas: formulas.into_iter().rev().collect() })
        };
        Some(self.fields.borrow_mut().entry(id.clone()).or_insert_with(walk).clone())
    }

    pub(super) fn is_parent(&self, effect: &Name) -> bool {
        let parents = || self.bundle.all::<Effect>().filter_map(|(_, child)| child.parent()).map(Name::key).collect();
        self.parents.get_or_init(parents).contains(effect.key())
    }

    /// `mend` changes the modifier that the warning is about, and returns the label.
    /// Modifiers that were inherited become an override.
    pub(super) fn in_modifier(
        &self,
        warning: &Diagnostic,
        mend: impl FnOnce(&mut Modifier) -> Option<String>,
    ) -> Option<Fix> {
        let [Segment::Field("modifiers"), Segment::Index(row), ..] = warning.path.0[..] else { return None };
        let (name, mut whole_effects) = (&warning.asset.name, self.whole_effects.borrow_mut());
        let own = self.bundle.get(name)?;
        let whole = whole_effects.entry(name.clone()).or_insert_with(|| self.bundle.whole_effect(own).into()).clone();
        let mut modifier = whole.modifiers.get(row)?.clone();
        let label = mend(&mut modifier)?;
        Some(Fix::in_asset(label, warning, move |effect: &mut Effect| {
            let mut whole = Rc::unwrap_or_clone(whole);
            whole.modifiers[row] = modifier;
            effect.take(EffectField::Modifiers, &whole);
        }))
    }
}
