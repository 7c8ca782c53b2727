//! Keeps the place being compiled, turns names into indices, and collects errors.
//!
//! An effect, an ability or a spawned actor gets its index when it is first named and is compiled later from a queue,
//! so that long chains of references need no recursion. A name that is missing gets index 0: a
//! library with errors never runs.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::ops::Range;

use indexmap::IndexSet;

use super::code::Capture;
use super::scope::Scope;
use super::tracking::Declarations;
use super::*;
use crate::asset::*;
use crate::formula::is_reserved;

pub(super) struct Compiler<'a> {
    pub bundle: &'a TrackedBundle<'a>,
    pub library: Library,
    pub frame: Frame,
    pub errors: Vec<Diagnostic>,
    /// Those in nodes that no wire leads to.
    pub unreachable_errors: Vec<Diagnostic>,
    pub declared: Declarations<'a>,
    pub reached_sets: IndexSet<AssetId>,
    pub curves: HashMap<Box<str>, CurveId>,
    /// Each with what it was compiled from. `None` while the calculation is being compiled.
    pub calculations: HashMap<AssetId, Option<(CalculationId, AccessLog)>>,
    pub calculation_depth: usize,
    pub groups: IndexSet<Box<str>>,
}

/// What belongs to the asset being compiled.
pub(super) struct Frame {
    pub asset: AssetId,
    pub path: FieldPath,
    pub span: Option<Range<usize>>,
    pub scope: Scope,
    /// All that its formulas freeze.
    pub captures: Vec<Capture>,
}

impl Frame {
    fn new(asset: AssetId) -> Self {
        Self { asset, path: FieldPath::default(), span: None, scope: Scope::default(), captures: Vec::new() }
    }
}

impl<'a> Compiler<'a> {
    pub fn new(bundle: &'a TrackedBundle<'a>) -> Self {
        Self::filling(bundle, Library::empty(bundle.rules, TagTable::new(bundle.redirects().clone())))
    }

    pub fn filling(bundle: &'a TrackedBundle<'a>, library: Library) -> Self {
        Self {
            bundle,
            library,
            frame: Frame::new(AssetId::new(Kind::Tags, "")),
            errors: Vec::new(),
            unreachable_errors: Vec::new(),
            declared: Declarations(bundle),
            reached_sets: IndexSet::new(),
            curves: HashMap::new(),
            calculations: HashMap::new(),
            calculation_depth: 0,
            groups: IndexSet::new(),
        }
    }

    pub fn all_but_scenarios(&mut self) {
        for (id, asset) in self.bundle.assets() {
            self.first_pass(id, asset);
        }
    }

    /// Compiles an asset, or queues it. Of a scenario it checks only the name.
    pub fn first_pass(&mut self, id: &AssetId, asset: &Asset) {
        self.within(id.clone(), |this| match asset {
            Asset::Tags(tags) => this.tag_file(tags),
            Asset::AttributeSet(_) => _ = this.reached_sets.insert(id.clone()),
            Asset::CurveTable(table) => this.curve_table(table),
            Asset::Calculation(_) => _ = this.calculation(&id.name),
            Asset::Effect(_) => _ = this.effect(&id.name),
            Asset::Ability(_) => _ = this.ability(&id.name),
            Asset::Cue(cue) => _ = this.at("tag", |this| this.tag(&cue.tag)),
            Asset::Actor(actor) => this.actor_asset(actor),
            Asset::Scenario(_) => {}
        });
    }

    pub fn finish(mut self) -> Result<Library, Vec<Diagnostic>> {
        let (mut sets_done, mut templates_done) = (0, 0);
        loop {
            if let Some(id) = self.reached_sets.get_index(sets_done).cloned() {
                sets_done += 1;
                self.queued(id, Self::attribute_set);
            } else if let Some(id) = self.library.effect_ids.get_index(self.library.effects.len()).cloned() {
                let effect = self.queued(id, Self::effect_def);
                self.library.effects.push(effect);
            } else if let Some(id) = self.library.ability_ids.get_index(self.library.abilities.len()).cloned() {
                let ability = self.queued(id, Self::ability_def);
                self.library.abilities.push(ability);
            } else if let Some(id) = self.library.template_ids.get_index(templates_done).cloned() {
                templates_done += 1;
                if !self.library.actors.contains_key(&NameHash::of(&id.name)) {
                    self.queued(id, Self::actor_asset);
                }
            } else {
                break;
            }
        }
        self.check_bound_chains();
        self.library.defeated = self.bundle.vitals.defeated.as_ref().and_then(|tag| self.library.tags.find(tag));
        for (name, cue) in self.bundle.all::<Cue>() {
            self.library.cues.extend(self.library.tags.find(&cue.tag).map(|tag| (tag, name.clone())));
        }
        if self.errors.is_empty() {
            Ok(self.library)
        } else {
            Err(distinct_errors(self.bundle, &Vec::from_iter(&self.errors)))
        }
    }

    fn queued<T: AssetType, R>(&mut self, id: AssetId, compile: fn(&mut Self, &'a T) -> R) -> R {
        let asset = self.bundle.get(&id.name).expect("only assets that exist are queued");
        self.within(id, |this| compile(this, asset))
    }

    /// Compiles another asset, and comes back to this one.
    pub fn within<R>(&mut self, asset: AssetId, compile: impl FnOnce(&mut Self) -> R) -> R {
        let outer = mem::replace(&mut self.frame, Frame::new(asset));
        if let Some(flaw) = self.frame.asset.name.stored_asset_flaw() {
            self.error(DiagnosticCode::InvalidName, format!("`{}` cannot be a name: {flaw}", self.frame.asset.name));
        }
        if let Some(repeat) = self.bundle.repeat_of(&self.frame.asset) {
            let first = mem::replace(&mut self.frame.asset, repeat.clone());
            self.error(DiagnosticCode::RepeatedName, format!("another {} has this name", repeat.kind.noun()));
            self.frame.asset = first;
        }
        let result = compile(self);
        self.frame = outer;
        result
    }

    pub fn at<R>(&mut self, segment: impl Into<Segment>, compile: impl FnOnce(&mut Self) -> R) -> R {
        self.frame.path.0.push(segment.into());
        let result = compile(self);
        self.frame.path.0.pop();
        result
    }

    pub fn placed<R>(&mut self, place: Place, compile: impl FnOnce(&mut Self) -> R) -> R {
        let outer = mem::replace(&mut self.frame.scope.place, place);
        let result = compile(self);
        self.frame.scope.place = outer;
        result
    }

    pub fn spanning<R>(&mut self, span: &Range<usize>, compile: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.frame.span.replace(span.clone());
        let result = compile(self);
        self.frame.span = outer;
        result
    }

    pub fn list<T, R>(
        &mut self,
        field: &'static str,
        items: &[T],
        mut compile: impl FnMut(&mut Self, &T) -> R,
    ) -> Vec<R> {
        self.at(field, |this| {
            items.iter().enumerate().map(|(index, item)| this.at(index, |this| compile(this, item))).collect()
        })
    }

    /// Compiles each value of a map, whose keys must differ by more than letter case.
    pub fn map<K: Named, V, R>(
        &mut self,
        field: &'static str,
        map: &Map<K, V>,
        mut compile: impl FnMut(&mut Self, &K, &V) -> R,
    ) -> Vec<R> {
        let mut seen = HashSet::new();
        self.at(field, |this| {
            let each = map.iter().map(|(key, value)| {
                this.at(key.name(), |this| {
                    if !seen.insert(key.name().key()) {
                        this.error(DiagnosticCode::RepeatedName, format!("`{}` is used twice here", key.name()));
                    }
                    compile(this, key, value)
                })
            });
            each.collect()
        })
    }

    pub fn error(&mut self, code: DiagnosticCode, message: String) {
        self.error_near(code, message, None);
    }

    pub fn error_near(&mut self, code: DiagnosticCode, message: String, suggestion: Option<String>) {
        let Frame { asset, path, span, .. } = &self.frame;
        self.errors.push(Diagnostic {
            code,
            asset: asset.clone(),
            path: path.clone(),
            span: span.clone(),
            message,
            suggestion,
        });
    }

    pub fn missing<'n>(
        &mut self,
        code: DiagnosticCode,
        noun: &str,
        name: &Name,
        known: impl IntoIterator<Item = &'n Name>,
    ) {
        self.missing_among(code, noun, name, &known.into_iter().cloned().collect());
    }

    /// For a list that may be long, and may be asked about many names.
    pub fn missing_among(&mut self, code: DiagnosticCode, noun: &str, name: &Name, known: &NameList) {
        let message =
            if name.is_empty() { format!("no {noun} is chosen") } else { format!("there is no {noun} `{name}`") };
        self.error_near(code, message, known.nearest(name).map(str::to_owned));
    }

    pub fn misplaced(&mut self, word: &str) {
        self.error(DiagnosticCode::Misplaced, format!("`{word}` has no meaning {}", self.frame.scope.place.describe()));
    }

    pub fn check_name(&mut self, name: &Name) {
        if let Some(flaw) = name.flaw() {
            self.error(DiagnosticCode::InvalidName, format!("`{name}` cannot be a name: {flaw}"));
        }
    }

    /// Checks the name of a variable, step, input or parameter.
    pub fn check_formula_name(&mut self, name: &Name) {
        self.check_name(name);
        if is_reserved(name) {
            self.error(DiagnosticCode::InvalidName, format!("`{name}` cannot be a name: formulas already use it"));
        }
    }

    pub fn site(&mut self, text: Option<Arc<str>>) -> SiteId {
        self.library.sites.push(Site { asset: self.frame.asset.clone(), path: self.frame.path.clone(), text })
    }

    /// The asset's id as the asset itself spells it.
    pub fn find<T: AssetType>(&mut self, name: &Name) -> Option<(&'a AssetId, &'a T)> {
        let id = self.id(T::KIND, name)?;
        self.bundle.find(&id.name)
    }

    /// Unlike [`Self::find`], this depends only on the asset's being there.
    pub fn id(&mut self, kind: Kind, name: &Name) -> Option<&'a AssetId> {
        let found = self.bundle.id(&AssetId::new(kind, name.clone()));
        if found.is_none() {
            self.missing_among(DiagnosticCode::MissingAsset, kind.noun(), name, self.bundle.names(kind));
        }
        found
    }

    pub fn effect(&mut self, name: &Name) -> EffectId {
        EffectId::at(self.id(Kind::Effect, name).map_or(0, |id| self.library.effect_ids.insert_full(id.clone()).0))
    }

    pub fn ability(&mut self, name: &Name) -> AbilityId {
        AbilityId::at(self.id(Kind::Ability, name).map_or(0, |id| self.library.ability_ids.insert_full(id.clone()).0))
    }

    pub fn template(&mut self, name: &Name) -> TemplateId {
        TemplateId::at(self.id(Kind::Actor, name).map_or(0, |id| self.library.template_ids.insert_full(id.clone()).0))
    }

    /// The asset's ancestors, nearest first; none if they cannot all be found.
    pub fn ancestors<T: AssetType + Inherits>(&mut self, asset: &T) -> Vec<(&'a Name, &'a T)> {
        let bundle = self.bundle;
        bundle.ancestors(asset).unwrap_or_else(|error| {
            let looped = |this: &mut Self, message: &str| {
                this.at("parent", |this| this.error(DiagnosticCode::Loop, message.into()))
            };
            match error {
                AncestryError::Missing(name) => {
                    let parent_of = |asset: &T| bundle.find::<T>(asset.parent()?);
                    // It is reported on the ancestor that names it.
                    let eldest = std::iter::successors(parent_of(asset), |(_, ancestor)| parent_of(ancestor)).last();
                    let report = |this: &mut Self| _ = this.at("parent", |this| this.find::<T>(&name));
                    match eldest {
                        Some((id, _)) => self.within(id.clone(), report),
                        None => report(self),
                    }
                }
                AncestryError::Loop => looped(self, "its parents form a loop"),
                AncestryError::TooLong => looped(self, "it has more than 64 ancestors"),
            }
            Vec::new()
        })
    }
}

/// Reports each error once, and an inherited one only on the ancestor that has it.
pub(super) fn distinct_errors(bundle: &TrackedBundle, errors: &[&Diagnostic]) -> Vec<Diagnostic> {
    let gist =
        |asset: &AssetId, error: &Diagnostic| (asset.clone(), error.path.0.first().cloned(), error.message.clone());
    let gists: HashSet<_> = errors.iter().map(|error| gist(&error.asset, error)).collect();
    let is_inherited = |error: &Diagnostic| {
        let effect = bundle.asset(&error.asset).and_then(Effect::of);
        let Some((effect, parent)) = effect.and_then(|effect| Some((effect, effect.parent()?))) else {
            return false;
        };
        // A child's own tags come first in its lists, and its parent's after them.
        let is_own = |field: &EffectField| match (field, &error.path.0[..]) {
            _ if !error.path.starts_with(&FieldPath::of(field.key())) => false,
            (EffectField::AssetTags, [_, Segment::Index(index)]) => *index < effect.asset_tags.len(),
            (EffectField::GrantedTags, [_, Segment::Index(index)]) => *index < effect.granted_tags.len(),
            _ => effect.writes(*field),
        };
        !EffectField::ALL.iter().any(is_own)
            && gists.contains(&gist(&AssetId::new(Kind::Effect, parent.clone()), error))
    };
    let distinct: IndexSet<&Diagnostic> = errors.iter().copied().filter(|error| !is_inherited(error)).collect();
    distinct.into_iter().cloned().collect()
}

/// Orders items so that each comes after those it needs, and otherwise as written.
/// Fails with an item that is in a loop or at the end of a chain over the limit.
pub(super) fn dependency_order(needs: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    fn visit(
        item: usize,
        depth: usize,
        needs: &[Vec<usize>],
        heights: &mut [usize],
        order: &mut Vec<usize>,
    ) -> Result<usize, usize> {
        const IN_PROGRESS: usize = usize::MAX;
        match heights[item] {
            0 if depth < MAX_CHAIN => {}
            0 | IN_PROGRESS => return Err(item),
            height => return Ok(height),
        }
        heights[item] = IN_PROGRESS;
        let mut height = 1;
        for &needed in &needs[item] {
            height = height.max(1 + visit(needed, depth + 1, needs, heights, order)?);
        }
        heights[item] = height;
        order.push(item);
        if height > MAX_CHAIN { Err(item) } else { Ok(height) }
    }

    let (mut heights, mut order) = (vec![0; needs.len()], Vec::new());
    for item in 0..needs.len() {
        visit(item, 0, needs, &mut heights, &mut order)?;
    }
    Ok(order)
}
