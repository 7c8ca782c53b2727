//! Tags as indices, redirects, and the tests that requirements and queries compile to.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::*;
use crate::asset::*;
use crate::formula::TagTest;
use crate::formula::code::Who;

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

/// A tag's ancestors always have lower ids than it has.
#[derive(Debug, Default)]
pub(crate) struct TagTable {
    redirects: Redirects,
    names: IndexMap<Box<str>, Tag>,
    parents: Ids<TagId, Option<TagId>>,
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
        self.parents.push(parent)
    }

    pub fn find(&self, tag: &Tag) -> Option<TagId> {
        self.names.get_index_of(self.redirects.resolve(tag)?.key()).map(TagId::at)
    }

    pub fn holds(&self, tag: TagId) -> bool {
        self.parents.holds(tag)
    }

    pub fn name(&self, tag: TagId) -> &Tag {
        &self.names[tag.index()]
    }

    pub fn parent(&self, tag: TagId) -> Option<TagId> {
        self.parents[tag]
    }

    /// Whether `tag` is `ancestor` or one of its descendants (G1).
    #[inline]
    pub fn is_under(&self, mut tag: TagId, ancestor: TagId) -> bool {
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

/// A requirement. The empty one is `All` of nothing.
#[derive(Clone, Debug)]
pub(crate) enum Test {
    Has(TagId),
    HasExactly(TagId),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::All(parts) if parts.is_empty())
    }

    pub fn passes<'a>(&self, table: &TagTable, tags: &(impl Iterator<Item = &'a TagId> + Clone)) -> bool {
        match self {
            Self::Has(tag) => table.any_under(tags.clone(), *tag),
            Self::HasExactly(tag) => tags.clone().any(|held| held == tag),
            Self::Not(inner) => !inner.passes(table, tags),
            Self::All(parts) => parts.iter().all(|part| part.passes(table, tags)),
            Self::Any(parts) => parts.iter().any(|part| part.passes(table, tags)),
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
            let mut parts: Vec<Test> = this.tags("require", require).into_iter().map(Test::Has).collect();
            if !any.is_empty() {
                parts.push(Test::Any(this.tags("any", any).into_iter().map(Test::Has).collect()));
            }
            parts.extend(this.tags("ignore", ignore).into_iter().map(|tag| Test::Not(Test::Has(tag).into())));
            if let Some(query) = query.as_ref().filter(|query| !query.is_blank()) {
                this.at("query", |this| match query.parse() {
                    Ok(test) => parts.push(this.tag_test(&test)),
                    Err(error) => this.syntax_error(error),
                });
            }
            Test::All(parts)
        })
    }

    fn tag_test(&mut self, test: &TagTest) -> Test {
        match test {
            TagTest::Has { tag, exact, span } => {
                let tag = self.spanning(span, |this| this.tag(tag));
                if *exact { Test::HasExactly(tag) } else { Test::Has(tag) }
            }
            TagTest::Not(inner) => Test::Not(self.tag_test(inner).into()),
            TagTest::All(parts) => Test::All(parts.iter().map(|part| self.tag_test(part)).collect()),
            TagTest::Any(parts) => Test::Any(parts.iter().map(|part| self.tag_test(part)).collect()),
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
            source_tags: self.requirement("source_tags", source_tags),
            modifies: modifies.as_ref().map(|attribute| self.attribute_at("modifies", attribute)),
        }
    }
}
