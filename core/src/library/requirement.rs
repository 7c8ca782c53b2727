//! The tests that requirements and queries compile to (G3, G4).

use super::code::Who;
use super::reads::remove_repeats;
use super::*;
use crate::asset::*;
use crate::formula::TagTest;

/// What a requirement is tested against.
pub(crate) trait TagSet {
    /// The tag or one under it.
    fn has(&self, tag: TagId) -> bool;
    fn has_exactly(&self, tag: TagId) -> bool;
}

/// Tags from a list.
pub(crate) struct Listed<'t, I>(pub &'t TagTable, pub I);

impl<'i, I: IntoIterator<Item = &'i TagId> + Clone> TagSet for Listed<'_, I> {
    fn has(&self, tag: TagId) -> bool {
        self.0.any_under(self.1.clone(), tag)
    }

    fn has_exactly(&self, tag: TagId) -> bool {
        self.1.clone().into_iter().any(|held| *held == tag)
    }
}

/// The tags of both.
impl<A: TagSet, B: TagSet> TagSet for (A, B) {
    fn has(&self, tag: TagId) -> bool {
        self.0.has(tag) || self.1.has(tag)
    }

    fn has_exactly(&self, tag: TagId) -> bool {
        self.0.has_exactly(tag) || self.1.has_exactly(tag)
    }
}

/// A requirement.
#[derive(Clone, Debug)]
pub(crate) struct RequirementDef {
    /// All have to pass.
    pub clauses: Vec<Clause>,
    /// Those of them that are one tag, with whether it is required or ignored. Most requirements have no others.
    pub(super) plain: Vec<(TagId, bool)>,
    pub mentions: Vec<TagId>,
}

impl RequirementDef {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    #[inline(always)]
    pub fn passes(&self, tags: &impl TagSet) -> bool {
        self.passes_if_plain(tags).unwrap_or_else(|| self.clauses.iter().all(|clause| clause.passes(tags)))
    }

    /// Whether it asks for the tag, or for one under it, rather than against.
    pub fn asks_for(&self, table: &TagTable, tag: TagId) -> bool {
        self.clauses.iter().any(|clause| clause.asks(true, &|own| table.any_under([&own], tag)))
    }

    /// `None` if it takes more than its plain clauses to tell.
    #[inline(always)]
    pub fn passes_if_plain(&self, tags: &impl TagSet) -> Option<bool> {
        if self.plain.iter().any(|&(tag, is_required)| tags.has(tag) != is_required) {
            return Some(false);
        }
        (self.plain.len() == self.clauses.len()).then_some(true)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    Has(TagId),
    Lacks(TagId),
    HasExactly(TagId),
    Not(Box<Clause>),
    All(Vec<Clause>),
    Any(Vec<Clause>),
}

impl Clause {
    pub fn passes(&self, tags: &dyn TagSet) -> bool {
        match self {
            Self::Has(tag) => tags.has(*tag),
            Self::Lacks(tag) => !tags.has(*tag),
            Self::HasExactly(tag) => tags.has_exactly(*tag),
            Self::Not(inner) => !inner.passes(tags),
            Self::All(parts) => parts.iter().all(|part| part.passes(tags)),
            Self::Any(parts) => parts.iter().any(|part| part.passes(tags)),
        }
    }

    /// Whether it would rather that some such tag were held, or with `is_held` false, that it were not.
    fn asks(&self, is_held: bool, is_such: &dyn Fn(TagId) -> bool) -> bool {
        match self {
            Self::Has(tag) | Self::HasExactly(tag) => is_held && is_such(*tag),
            Self::Lacks(tag) => !is_held && is_such(*tag),
            Self::Not(inner) => inner.asks(!is_held, is_such),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|part| part.asks(is_held, is_such)),
        }
    }

    fn add_mentions(&self, mentions: &mut Vec<TagId>) {
        match self {
            Self::Has(tag) | Self::Lacks(tag) | Self::HasExactly(tag) => mentions.push(*tag),
            Self::Not(inner) => inner.add_mentions(mentions),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.add_mentions(mentions);
                }
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct QueryDef {
    pub is_empty: bool,
    pub effect: Option<EffectId>,
    pub from: Option<Who>,
    pub asset_tags: RequirementDef,
    pub owning_tags: RequirementDef,
    pub source_tags: RequirementDef,
    pub modifies: Option<AttributeId>,
}

impl Compiler<'_> {
    pub(super) fn requirement(&mut self, field: &'static str, requirement: &Requirement) -> RequirementDef {
        let Requirement { require, any, ignore, query } = requirement;
        self.at(field, |this| {
            let mut clauses: Vec<Clause> = this.tags("require", require).into_iter().map(Clause::Has).collect();
            if !any.is_empty() {
                clauses.push(Clause::Any(this.tags("any", any).into_iter().map(Clause::Has).collect()));
            }
            clauses.extend(this.tags("ignore", ignore).into_iter().map(Clause::Lacks));
            if let Some(query) = query.as_ref().filter(|query| !query.is_blank()) {
                this.at("query", |this| match query.parse() {
                    Ok(test) => clauses.push(this.tag_test(&test)),
                    Err(error) => this.syntax_error(error),
                });
            }
            let mut mentions = Vec::new();
            for clause in &clauses {
                clause.add_mentions(&mut mentions);
            }
            remove_repeats(&mut mentions);
            let plain = clauses.iter().filter_map(|clause| match *clause {
                Clause::Has(tag) => Some((tag, true)),
                Clause::Lacks(tag) => Some((tag, false)),
                _ => None,
            });
            RequirementDef { plain: plain.collect(), clauses, mentions }
        })
    }

    /// A requirement on a spec's source tags (E1).
    pub(super) fn source_requirement(&mut self, requirement: &Requirement) -> RequirementDef {
        let test = self.requirement("source_tags", requirement);
        self.library.tags.asked_of_sources.extend(&test.mentions);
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
