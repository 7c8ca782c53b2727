//! Attributes. One that a run only names has an index; its set is compiled when an actor has it.

use super::code::{Code, Who};
use super::compiler::dependency_order;
use super::*;
use crate::asset::*;
use crate::formula::Formula;

#[derive(Debug, Default)]
pub(crate) struct AttributeDef {
    pub name: Name,
    pub site: Option<SiteId>,
    pub default: f64,
    pub min: Option<Code>,
    pub max: Option<Code>,
    pub bounds_read: Vec<Dependency>,
    pub starts_full: bool,
    pub on_max_change: OnMaxChange,
    pub clamp_base: bool,
    pub meta: bool,
    pub after_execute: Vec<ActionDef>,
    /// Some read needs more than its base and current value, so a snapshot copies its modifiers.
    pub is_reaggregated: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn attribute(&mut self, name: &Name) -> AttributeId {
        let Some((_, declared)) = self.declared.get(name.key()) else {
            self.missing_among(DiagnosticCode::MissingAttribute, "attribute", name, self.bundle.attribute_names());
            return AttributeId::at(0);
        };
        let (index, is_new) = self.library.attribute_keys.insert_full(name.key().into());
        if is_new {
            self.library.attributes.push(AttributeDef { name: declared.0.clone(), ..AttributeDef::default() });
        }
        AttributeId::at(index)
    }

    pub(super) fn attribute_at(&mut self, field: &'static str, name: &Name) -> AttributeId {
        self.at(field, |this| this.attribute(name))
    }

    pub(super) fn reaggregate(&mut self, attribute: AttributeId) {
        if self.library.attributes.holds(attribute) {
            self.library.attributes[attribute].is_reaggregated = true;
        }
    }

    pub(super) fn attribute_set(&mut self, set: &'a AttributeSet) {
        let AttributeSet { description: _, allow: _, data: _, attributes } = set;
        self.map("attributes", attributes, |this, name, attribute| {
            this.check_name(name);
            if let Some((first_set, _)) = this.declared.get(name.key())
                && !first_set.matches(&this.frame.asset.name)
            {
                this.error(
                    DiagnosticCode::RepeatedName,
                    format!("the set `{first_set}` already has an attribute `{name}`"),
                );
            }
            let id = this.attribute(name);
            let mut definition = this.attribute_def(name, attribute);
            definition.is_reaggregated = this.library.attributes[id].is_reaggregated;
            this.library.attributes[id] = definition;
        });
    }

    fn attribute_def(&mut self, name: &Name, attribute: &Attribute) -> AttributeDef {
        let Attribute {
            description: _,
            default,
            min,
            max,
            starts_full,
            on_max_change,
            clamp_base,
            meta,
            after_execute,
        } = attribute;
        if *starts_full && max.is_none() {
            self.at("starts_full", |this| {
                this.error(DiagnosticCode::FullWithoutMax, "it starts full, but has no maximum".into())
            });
        }
        let mut bounds_read = Vec::new();
        let mut bound = |this: &mut Self, field, formula: &Formula| {
            let code = this.placed(Place::Bound, |this| this.live_formula(field, formula, "a bound"));
            bounds_read.extend(code.reads().live_and_frozen());
            if code.reads().level {
                bounds_read.push(Dependency::Signal(Who::TARGET, Signal::LEVEL));
            }
            code
        };
        AttributeDef {
            name: name.clone(),
            site: Some(self.site(None)),
            default: default.0,
            min: min.as_ref().map(|min| bound(self, "min", min)),
            max: max.as_ref().map(|max| bound(self, "max", max)),
            bounds_read,
            starts_full: *starts_full,
            on_max_change: *on_max_change,
            clamp_base: *clamp_base,
            meta: *meta,
            after_execute: self.placed(Place::Hook, |this| this.actions("after_execute", after_execute)),
            is_reaggregated: false,
        }
    }

    pub(super) fn check_bound_chains(&mut self) {
        // A missing attribute stands as the first one, which would make loops that are not there.
        let may_be_in_bound = |error: &Diagnostic| {
            error.code == DiagnosticCode::MissingAttribute
                && matches!(error.asset.kind, Kind::AttributeSet | Kind::Calculation)
        };
        if self.errors.iter().any(may_be_in_bound) {
            return;
        }
        let attributes = &self.library.attributes;
        let read_by = |attribute: &AttributeDef| {
            attribute.bounds_read.iter().filter_map(|read| Some(read.attribute()?.index())).collect()
        };
        let Err(index) = dependency_order(&attributes.iter().map(read_by).collect::<Vec<_>>()) else { return };
        let attribute = &attributes[AttributeId::at(index)];
        let message = format!("the bounds of `{}` depend on itself, or on a chain of over 64 others", attribute.name);
        let Some((set, name)) = self.declared.get(attribute.name.key()) else { return };
        self.within(AssetId::new(Kind::AttributeSet, set.clone()), |this| {
            this.at("attributes", |this| this.at(&name.0, |this| this.error(DiagnosticCode::Loop, message)));
        });
    }
}
