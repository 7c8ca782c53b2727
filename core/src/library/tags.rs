//! Tags as indices, redirects, and the tests that requirements and queries compile to.

use std::collections::HashMap;

use indexmap::IndexMap;

use serde::{Deserialize, Serialize};

use super::code::Who;
use super::*;
use crate::asset::*;
use crate::formula::TagTest;

/// Every redirect of a project (G5).
#[derive(Clone, Debug, Default)]
pub struct Redirects(HashMap<Box<str>, Tag>);

impl Redirects {
    pub fn of(bundle: &Bundle) -> Self {
        let redirects = bundle.all::<Tags>().flat_map(|(_, file)| file.redirects.iter());
        Self(redirects.map(|(from, to)| (from.key().into(), to.clone())).collect())
    }

    /// What `tag` stands for; `None` if its redirects loop or chain more than 64 times.
    pub fn resolve(&self, tag: &Tag) -> Option<Tag> {
        let mut tag = tag.clone();
        for _ in 0..=MAX_CHAIN {
            match self.follow(&tag) {
                Some(next) => tag = next,
                None => return Some(tag),
            }
        }
        None
    }

    fn follow(&self, tag: &Tag) -> Option<Tag> {
        let mut prefixes = std::iter::successors(Some(tag.key()), |key| key.rsplit_once('.').map(|(parent, _)| parent));
        let (from, to) = prefixes.find_map(|prefix| Some((prefix, self.0.get(prefix)?)))?;
        let rest = tag.as_str().split('.').skip(from.split('.').count());
        (!tag.is_under(to))
            .then(|| std::iter::once(to.as_str()).chain(rest).collect::<Vec<_>>().join(".").as_str().into())
    }
}

/// A summary of some tags, in which each shares its bit with every 64th. It can only rule a tag
/// out, but that answers most questions, and its size does not grow with the project.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TagMask(u64);

impl TagMask {
    #[inline]
    pub fn of(tag: TagId) -> Self {
        Self(1 << (tag.index() % 64))
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn may_meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// A tag's ancestors always have lower ids than it has.
#[derive(Debug, Default)]
pub(crate) struct TagTable {
    redirects: Redirects,
    names: IndexMap<Box<str>, Tag>,
    parents: Ids<TagId, Option<TagId>>,
    /// Each tag with its ancestors.
    lineages: Ids<TagId, TagMask>,
}

impl TagTable {
    pub(super) fn new(redirects: Redirects) -> Self {
        Self { redirects, ..Self::default() }
    }

    fn intern(&mut self, tag: &Tag) -> TagId {
        if let Some(index) = self.names.get_index_of(tag.key()) {
            return TagId::at(index);
        }
        let parent = tag.parent().map(|parent| self.intern(&parent));
        self.names.insert(tag.key().into(), tag.clone());
        let id = self.parents.push(parent);
        self.lineages.push(TagMask::of(id).with(self.mask(&parent)))
    }

    pub fn find(&self, tag: &Tag) -> Option<TagId> {
        self.names.get_index_of(self.redirects.resolve(tag)?.key()).map(TagId::at)
    }

    pub fn names(&self) -> impl Iterator<Item = &Tag> {
        self.names.values()
    }

    pub fn name(&self, tag: TagId) -> &Tag {
        &self.names[tag.index()]
    }

    pub fn parent(&self, tag: TagId) -> Option<TagId> {
        self.parents[tag]
    }

    /// Of these tags and their ancestors.
    #[inline]
    pub fn mask<'a>(&self, tags: impl IntoIterator<Item = &'a TagId>) -> TagMask {
        tags.into_iter().fold(TagMask::default(), |mask, &tag| mask.with(self.lineages[tag]))
    }

    /// Whether `tag` is `ancestor` or one of its descendants (G1).
    #[inline]
    pub fn is_under(&self, mut tag: TagId, ancestor: TagId) -> bool {
        if !self.lineages[tag].may_meet(TagMask::of(ancestor)) {
            return false;
        }
        while tag > ancestor {
            match self.parents[tag] {
                Some(parent) => tag = parent,
                None => return false,
            }
        }
        tag == ancestor
    }

    #[inline]
    pub fn any_under<'a>(&self, tags: impl IntoIterator<Item = &'a TagId>, ancestor: TagId) -> bool {
        tags.into_iter().any(|tag| self.is_under(*tag, ancestor))
    }
}

/// A requirement.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    /// The empty requirement is `All` of nothing.
    pub clause: Clause,
    pub mentions: TagMask,
    /// The outcome for whoever has none of the tags that it mentions.
    passes_without: bool,
}

impl Test {
    fn new(clause: Clause, table: &TagTable) -> Self {
        Self { mentions: clause.mentions(), passes_without: clause.passes(table, &std::iter::empty()), clause }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(&self.clause, Clause::All(parts) if parts.is_empty())
    }

    #[inline]
    pub fn passes<'a>(&self, table: &TagTable, tags: &(impl Iterator<Item = &'a TagId> + Clone)) -> bool {
        self.is_empty() || self.clause.passes(table, tags)
    }

    /// The outcome for any tags within `held`, if that is enough to tell.
    #[inline]
    pub fn outcome_within(&self, held: TagMask) -> Option<bool> {
        (!self.mentions.may_meet(held)).then_some(self.passes_without)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    Has(TagId),
    HasExactly(TagId),
    Not(Box<Clause>),
    All(Vec<Clause>),
    Any(Vec<Clause>),
}

impl Clause {
    pub fn passes<'a>(&self, table: &TagTable, tags: &(impl Iterator<Item = &'a TagId> + Clone)) -> bool {
        match self {
            Self::Has(tag) => table.any_under(tags.clone(), *tag),
            Self::HasExactly(tag) => tags.clone().any(|held| held == tag),
            Self::Not(inner) => !inner.passes(table, tags),
            Self::All(parts) => parts.iter().all(|part| part.passes(table, tags)),
            Self::Any(parts) => parts.iter().any(|part| part.passes(table, tags)),
        }
    }

    fn mentions(&self) -> TagMask {
        match self {
            Self::Has(tag) | Self::HasExactly(tag) => TagMask::of(*tag),
            Self::Not(inner) => inner.mentions(),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().map(Self::mentions).fold(TagMask::default(), TagMask::with)
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct QueryDef {
    pub is_empty: bool,
    pub effect: Option<EffectId>,
    pub from: Option<Who>,
    pub asset_tags: Test,
    pub owning_tags: Test,
    pub source_tags: Test,
    pub modifies: Option<AttributeId>,
}

impl Compiler<'_> {
    pub(super) fn tag(&mut self, tag: &Tag) -> TagId {
        let resolved = self.library.tags.redirects.resolve(tag);
        if tag.is_empty() {
            self.error(DiagnosticCode::InvalidName, "no tag is chosen".into());
        } else if let Some(flaw) = tag.flaw() {
            self.error(DiagnosticCode::InvalidName, format!("`{tag}` cannot be a tag: {flaw}"));
        } else if let Some(resolved) = resolved {
            let Some(flaw) = resolved.flaw() else { return self.library.tags.intern(&resolved) };
            let message = format!("`{tag}` is redirected to `{resolved}`, which cannot be a tag: {flaw}");
            self.error(DiagnosticCode::InvalidName, message);
        } else {
            self.error(DiagnosticCode::Loop, format!("the redirects of `{tag}` form a loop, or a chain over 64"));
        }
        TagId::at(0)
    }

    pub(super) fn tag_at(&mut self, field: &'static str, tag: &Tag) -> TagId {
        self.at(field, |this| this.tag(tag))
    }

    pub(super) fn tags(&mut self, field: &'static str, tags: &[Tag]) -> Vec<TagId> {
        self.list(field, tags, Self::tag)
    }

    pub(super) fn tag_file(&mut self, file: &Tags) {
        let Tags { description: _, allow: _, data: _, tags, redirects } = file;
        self.map("tags", tags, |this, tag, _| this.tag(tag));
        self.map("redirects", redirects, |this, from, _| this.tag(from));
    }

    pub(super) fn requirement(&mut self, field: &'static str, requirement: &Requirement) -> Test {
        let Requirement { require, any, ignore, query } = requirement;
        self.at(field, |this| {
            let mut parts: Vec<Clause> = this.tags("require", require).into_iter().map(Clause::Has).collect();
            if !any.is_empty() {
                parts.push(Clause::Any(this.tags("any", any).into_iter().map(Clause::Has).collect()));
            }
            parts.extend(this.tags("ignore", ignore).into_iter().map(|tag| Clause::Not(Clause::Has(tag).into())));
            if let Some(query) = query.as_ref().filter(|query| !query.is_blank()) {
                this.at("query", |this| match query.parse() {
                    Ok(test) => parts.push(this.tag_test(&test)),
                    Err(error) => this.syntax_error(error),
                });
            }
            Test::new(Clause::All(parts), &this.library.tags)
        })
    }

    /// A requirement on a spec's source tags (E1).
    pub(super) fn source_requirement(&mut self, requirement: &Requirement) -> Test {
        let test = self.requirement("source_tags", requirement);
        self.library.tested_source_tags = self.library.tested_source_tags.with(test.mentions);
        test
    }

    fn tag_test(&mut self, test: &TagTest) -> Clause {
        match test {
            TagTest::Has { tag, exact, span } => {
                let tag = self.spanning(span, |this| this.tag(tag));
                if *exact { Clause::HasExactly(tag) } else { Clause::Has(tag) }
            }
            TagTest::Not(inner) => Clause::Not(self.tag_test(inner).into()),
            TagTest::All(parts) => Clause::All(parts.iter().map(|part| self.tag_test(part)).collect()),
            TagTest::Any(parts) => Clause::Any(parts.iter().map(|part| self.tag_test(part)).collect()),
        }
    }

    pub(super) fn query(&mut self, query: &Query) -> QueryDef {
        let Query { effect, from, asset_tags, owning_tags, source_tags, modifies } = query;
        QueryDef {
            is_empty: query.is_empty(),
            effect: effect.as_ref().map(|effect| self.at("effect", |this| this.effect(effect))),
            from: from.map(|role| self.role("from", role)),
            asset_tags: self.requirement("asset_tags", asset_tags),
            owning_tags: self.requirement("owning_tags", owning_tags),
            source_tags: self.source_requirement(source_tags),
            modifies: modifies.as_ref().map(|attribute| self.attribute_at("modifies", attribute)),
        }
    }
}
