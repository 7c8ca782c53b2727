//! Assets compiled to indices, and the errors that stop that.

mod ability;
mod action;
mod actor;
mod attribute;
mod calculation;
mod compiler;
mod curve;
mod diagnostic;
mod effect;
mod formula;
mod ids;
mod reads;
mod scenario;
mod scope;
mod tags;

use std::sync::Arc;

use indexmap::IndexSet;

pub(crate) use ability::*;
pub(crate) use action::*;
pub(crate) use actor::*;
pub(crate) use attribute::*;
pub(crate) use calculation::*;
use compiler::Compiler;
pub use curve::Curve;
pub use diagnostic::*;
pub(crate) use effect::*;
pub use ids::*;
pub(crate) use reads::Dependency;
pub(crate) use scenario::*;
pub use scope::Place;
pub use tags::Redirects;
pub(crate) use tags::*;

use crate::Error;
use crate::asset::{AssetId, Bundle, FieldPath, Kind, Name, Rules, fold};

/// A bundle's assets, checked and ready to run. Share one between worlds with an [`Arc`].
#[derive(Debug, Default)]
pub struct Library {
    pub(crate) rules: Rules,
    pub(crate) tags: TagTable,
    /// All that any `source_tags` asks about. A spec need keep no others.
    pub(crate) tested_source_tags: TagMask,
    pub(crate) attributes: Ids<AttributeId, AttributeDef>,
    pub(crate) attribute_keys: IndexSet<Box<str>>,
    pub(crate) curves: Ids<CurveId, Curve>,
    pub(crate) calculations: Ids<CalculationId, CalculationDef>,
    pub(crate) effects: Ids<EffectId, EffectDef>,
    pub(crate) effect_ids: IndexSet<AssetId>,
    pub(crate) abilities: Ids<AbilityId, AbilityDef>,
    pub(crate) ability_ids: IndexSet<AssetId>,
    pub(crate) actors: indexmap::IndexMap<AssetId, ActorDef>,
    pub(crate) cues: Vec<(TagId, Name)>,
    pub(crate) counters: Vec<Counter>,
    pub(crate) sites: Ids<SiteId, Site>,
}

/// The field that something in a run came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub asset: AssetId,
    pub path: FieldPath,
    /// The formula there, unless it is a plain number.
    pub text: Option<Arc<str>>,
}

impl Site {
    #[must_use]
    pub fn field(&self, field: impl Into<crate::asset::Segment>) -> Self {
        Self { asset: self.asset.clone(), path: self.path.join(field), text: None }
    }
}

impl Library {
    /// Loads the text of a bundle exported as RON.
    pub fn from_ron(text: &str) -> Result<Self, Error> {
        Self::from_bundle(&Bundle::from_ron(text)?)
    }

    /// Loads the text of a bundle exported as JSON.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::from_bundle(&Bundle::from_json(text)?)
    }

    fn from_bundle(bundle: &Bundle) -> Result<Self, Error> {
        let mut compiler = Compiler::new(bundle);
        compiler.all_but_scenarios();
        compiler.finish().map_err(|errors| Error::Invalid(errors.iter().map(ToString::to_string).collect()))
    }

    /// The attribute with this name, in any letter case.
    pub fn attribute(&self, name: &str) -> Result<AttributeId, Error> {
        let index = self.attribute_keys.get_index_of(fold(name).as_str());
        index.map(AttributeId::at).ok_or_else(|| Error::unknown("attribute", name))
    }

    /// The effect with this name, in any letter case.
    pub fn effect(&self, name: &str) -> Result<EffectId, Error> {
        let index = self.effect_ids.get_index_of(&AssetId::new(Kind::Effect, name));
        index.map(EffectId::at).ok_or_else(|| Error::unknown("effect", name))
    }

    /// The tag with this name, which some asset declares or uses.
    pub fn tag(&self, name: &str) -> Result<TagId, Error> {
        self.tags.find(&name.into()).ok_or_else(|| Error::unknown("tag", name))
    }

    /// The `Cue` asset with this tag, else with its nearest ancestor (C3).
    pub(crate) fn cue_for(&self, tag: TagId) -> Option<&Name> {
        let handler = |tag| self.cues.iter().find(|(handled, _)| *handled == tag).map(|(_, name)| name);
        std::iter::successors(Some(tag), |tag| self.tags.parent(*tag)).find_map(handler)
    }
}

/// Turns the indices in a trace back into names.
#[derive(Clone, Copy)]
pub struct Names<'a>(pub(crate) &'a Library);

impl<'a> Names<'a> {
    pub fn attribute(self, id: AttributeId) -> &'a Name {
        &self.0.attributes[id].name
    }

    pub fn is_meta(self, id: AttributeId) -> bool {
        self.0.attributes[id].meta
    }

    pub fn effect(self, id: EffectId) -> &'a Name {
        &self.0.effect_ids[id.index()].name
    }

    pub fn effect_called(self, id: &AssetId) -> Option<EffectId> {
        self.0.effect_ids.get_index_of(id).map(EffectId::at)
    }

    pub fn ability(self, id: AbilityId) -> &'a Name {
        &self.0.ability_ids[id.index()].name
    }

    /// The effects that an ability applies as its cost and its cooldown.
    pub fn price(self, id: AbilityId) -> [Option<EffectId>; 2] {
        [self.0.abilities[id].cost, self.0.abilities[id].cooldown]
    }

    /// Where an attribute is declared. An attribute that no actor has is not compiled.
    pub fn attribute_site(self, id: AttributeId) -> Option<&'a Site> {
        self.0.attributes[id].site.map(|site| self.site(site))
    }

    pub fn calculation(self, id: CalculationId) -> &'a Name {
        &self.0.calculations[id].name
    }

    pub fn tag(self, id: TagId) -> &'a Name {
        self.0.tags.name(id)
    }

    /// The `Cue` asset that a cue with this tag goes to.
    pub fn cue(self, tag: TagId) -> Option<&'a Name> {
        self.0.cue_for(tag)
    }

    pub fn site(self, id: SiteId) -> &'a Site {
        &self.0.sites[id]
    }
}

/// Every error in a bundle.
pub fn errors(bundle: &Bundle) -> Vec<Diagnostic> {
    let mut compiler = Compiler::new(bundle);
    compiler.all_but_scenarios();
    for (name, scenario) in bundle.all() {
        compiler.scenario(name, scenario);
    }
    compiler.finish().err().unwrap_or_default()
}

/// Compiles a scenario and only what it reaches, so that errors elsewhere do not stop it.
pub(crate) fn compile_scenario(
    bundle: &Bundle,
    name: &Name,
    scenario: &crate::asset::Scenario,
) -> Result<(Library, ScenarioDef), Vec<Diagnostic>> {
    let mut compiler = Compiler::new(bundle);
    let mut scenario = compiler.scenario(name, scenario);
    let library = compiler.finish()?;
    for rule in scenario.actors.iter_mut().flat_map(|(_, actor)| &mut actor.rotation) {
        rule.fails_unseen = library.fails_unseen(rule);
    }
    Ok((library, scenario))
}
