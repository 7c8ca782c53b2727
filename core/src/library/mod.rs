//! Assets compiled to indices, and the errors that stop that.

mod ability;
mod action;
mod actor;
mod agent;
mod attribute;
mod calculation;
#[warn(missing_docs)]
mod catalogue;
pub(crate) mod code;
mod compiler;
mod curve;
mod diagnostic;
mod effect;
mod error_cache;
mod formula;
mod ids;
mod link;
#[warn(missing_docs)]
mod lookup;
mod questions;
mod reads;
mod requirement;
mod rotation;
mod scenario;
mod scope;
mod tags;
mod tracking;

use std::sync::Arc;

use indexmap::IndexSet;

pub use ability::unreachable_errors;
pub(crate) use ability::*;
pub(crate) use action::*;
pub(crate) use actor::*;
pub(crate) use agent::*;
pub(crate) use attribute::*;
pub(crate) use calculation::*;
pub use catalogue::{AbilityKey, AttributeKey, EffectKey, TagKey, fnv};
pub(crate) use catalogue::{Catalogue, HashedName, NameHash};
use compiler::Compiler;
pub use curve::Curve;
pub use diagnostic::*;
pub(crate) use effect::*;
pub use error_cache::ErrorCache;
pub use ids::*;
pub use lookup::Details;
pub(crate) use reads::{Dependency, Signal};
pub(crate) use requirement::*;
pub(crate) use rotation::*;
pub use scenario::numbered;
pub(crate) use scenario::*;
pub use scope::Place;
pub use tags::Redirects;
pub(crate) use tags::*;
pub use tracking::{AccessLog, AssetMemos, BundleDiff, Memo, TrackedBundle};

use crate::asset::{AssetId, Bundle, FieldPath, Name, Rules};

/// A bundle's assets, checked and ready to run. Share one between worlds with an [`Arc`].
#[derive(Debug)]
pub struct Library {
    pub(crate) rules: Rules,
    pub(crate) tags: TagTable,
    /// The median size of its abilities' shapes, for the cells of the grid. It is 0 if none is a plain number.
    pub(crate) typical_reach: f64,
    /// Some ability waits for a gameplay event, or is triggered by one.
    pub(crate) has_abilities_that_hear_events: bool,
    /// Some effect ticks or counts down on gameplay events (L3).
    pub(crate) has_effects_that_count_events: bool,
    /// The health attribute, if a formula reads `dealt`, `healed` or `taken`.
    pub(crate) totalled_health: Option<AttributeId>,
    /// That of the project's `vitals`, if anything can have it (P6).
    pub(crate) defeated: Option<TagId>,
    pub(crate) uses: Uses,
    /// It holds only what one scenario reaches, so that an error in anything else stops nothing.
    pub(crate) is_for_one_scenario: bool,
    pub(crate) attributes: Ids<AttributeId, AttributeDef>,
    pub(crate) attribute_keys: IndexSet<Box<str>>,
    pub(crate) curves: Ids<CurveId, Curve>,
    pub(crate) calculations: Ids<CalculationId, CalculationDef>,
    pub(crate) effects: Ids<EffectId, EffectDef>,
    pub(crate) effect_ids: IndexSet<AssetId>,
    pub(crate) abilities: Ids<AbilityId, AbilityDef>,
    pub(crate) ability_ids: IndexSet<AssetId>,
    pub(crate) actors: std::collections::HashMap<NameHash, ActorDef>,
    pub(crate) template_ids: IndexSet<AssetId>,
    /// Of the actors that grow, by their templates.
    pub(crate) growths: std::collections::HashMap<NameHash, GrowthDef>,
    pub(crate) cues: Vec<(TagId, Name)>,
    pub(crate) counters: IndexSet<Counter>,
    pub(crate) sites: Ids<SiteId, Site>,
    pub(crate) catalogue: Catalogue,
    /// Empty in a scenario's library, since only games need them.
    details: std::collections::HashMap<AssetId, Details>,
    /// The bundle as a game loaded it, for a recording to hold.
    pub(crate) text: Box<str>,
    pub(crate) is_json: bool,
    /// What a scenario's library was compiled from.
    accesses: AccessLog,
}

/// What some asset of a library does, which the rules otherwise need not keep track of.
#[derive(Debug, Default)]
pub(crate) struct Uses {
    pub areas: bool,
    /// Something happens at a spec's point (P7).
    pub points: bool,
    /// A `Targets` node asks whom its flow has had as its target (P8).
    pub fresh_targets: bool,
    pub set_target: bool,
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

/// "effect `Hit`, modifiers[0].magnitude".
impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { asset, path, .. } = self;
        if path.is_empty() { write!(f, "{asset}") } else { write!(f, "{asset}, {path}") }
    }
}

impl Library {
    fn empty(rules: Rules, tags: TagTable) -> Self {
        let (typical_reach, attributes, attribute_keys, curves, calculations, effects, effect_ids) = Default::default();
        let (abilities, ability_ids, actors, cues, counters, sites, catalogue, details) = Default::default();
        Self {
            rules,
            tags,
            typical_reach,
            has_abilities_that_hear_events: false,
            has_effects_that_count_events: false,
            totalled_health: None,
            defeated: None,
            uses: Uses::default(),
            is_for_one_scenario: false,
            template_ids: IndexSet::new(),
            growths: Default::default(),
            attributes,
            attribute_keys,
            curves,
            calculations,
            effects,
            effect_ids,
            abilities,
            ability_ids,
            actors,
            cues,
            counters,
            sites,
            catalogue,
            details,
            text: Box::default(),
            is_json: false,
            accesses: AccessLog::default(),
        }
    }

    pub(crate) fn template_of(&self, name: &Option<HashedName>) -> Option<&ActorDef> {
        self.actors.get(&self.catalogue.template(name.as_ref()?.hash))
    }

    /// `None` for a scenario's own actor.
    pub(crate) fn asset_of(&self, template: &ActorDef) -> Option<&Name> {
        Some(&self.sites[template.site?].asset.name)
    }

    pub(crate) fn template(&self, id: TemplateId) -> &ActorDef {
        &self.actors[&NameHash::of(Names(self).template(id))]
    }

    /// The `Cue` asset with this tag, else with its nearest ancestor (C3).
    pub(crate) fn cue_for(&self, tag: TagId) -> Option<&Name> {
        let handler = |tag| self.cues.iter().find(|(handled, _)| *handled == tag).map(|(_, name)| name);
        self.tags.lineage(tag).find_map(handler)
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

    pub fn template(self, id: TemplateId) -> &'a Name {
        &self.0.template_ids[id.index()].name
    }

    /// Whether an actor that has this tag is defeated.
    pub fn means_defeat(self, tag: TagId) -> bool {
        self.0.defeated.is_some_and(|defeated| self.0.tags.any_under([&tag], defeated))
    }

    /// The tags of the events that count an effect's duration down, and that make it tick (L3).
    pub fn counted_events(self, id: EffectId) -> [Option<TagId>; 2] {
        [self.0.effects[id].counted_event, self.0.effects[id].period.as_ref().and_then(|period| period.on)]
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

    /// What compiling the scenario asked of its bundle.
    pub fn accesses(self) -> &'a AccessLog {
        &self.0.accesses
    }
}

/// Every error in a bundle.
pub fn errors(bundle: &Bundle) -> Vec<Diagnostic> {
    errors_of(&TrackedBundle::for_one_use(bundle))
}

fn errors_of(bundle: &TrackedBundle) -> Vec<Diagnostic> {
    let mut compiler = Compiler::new(bundle);
    compiler.all_but_scenarios();
    for (name, scenario) in bundle.all() {
        compiler.scenario(name, scenario);
        compiler.check_questions(name, scenario);
    }
    compiler.finish().err().unwrap_or_default()
}

/// Compiles a scenario and only what it reaches, so that errors elsewhere do not stop it.
pub(crate) fn compile_scenario(
    bundle: &Bundle,
    name: &Name,
    scenario: &crate::asset::Scenario,
) -> Result<(Library, ScenarioDef), Vec<Diagnostic>> {
    let tracked = TrackedBundle::new(bundle);
    let ((mut scenario, library), accesses) = tracked.track(|| {
        let mut compiler = Compiler::new(&tracked);
        compiler.library.is_for_one_scenario = true;
        (compiler.scenario(name, scenario), compiler.finish())
    });
    let mut library = Library { accesses, ..library? };
    library.link();
    // Only a save needs it, and a run does not stop for two names with one hash.
    library.catalogue = Catalogue::new(&library, bundle, "").unwrap_or_default();
    for ScenarioActor { definition, .. } in &mut scenario.actors {
        definition.rotation.link(&library);
    }
    Ok((library, scenario))
}
