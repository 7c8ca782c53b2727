//! Which abilities are blocked or cancelled by what, and which effects are removed or kept off.

use std::collections::HashMap;
use std::sync::Arc;

use gasworks_core::authoring::*;

use super::{Relation, Verb};
use crate::edit::action_sites::actions;
use crate::refactor::tag_uses::lineage;

/// In this order, "and" is the least of its parts, and "or" the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Never,
    /// On the run.
    Depends,
    Always,
}

impl Verdict {
    fn not(self) -> Self {
        match self {
            Self::Never => Self::Always,
            Self::Depends => Self::Depends,
            Self::Always => Self::Never,
        }
    }
}

/// How a rule picks what it acts on.
#[derive(Clone, Debug, PartialEq)]
pub enum Selector {
    Tag(Tag),
    Query(Box<Query>),
}

/// What one entry of one field says, such as a tag of `block_tags`.
#[derive(PartialEq)]
pub struct Claim {
    verb: Verb,
    path: FieldPath,
    selector: Selector,
    /// An action that may never be reached only ever depends.
    at_most: Verdict,
}

/// A claim, with what it matches.
pub struct Rule {
    pub agent: AssetId,
    claim: Claim,
    /// Those that the selector names, redirected.
    pub tags: Vec<Tag>,
    spared: Option<usize>,
    /// By ascending target. Shared by the rules with one selector, or every pair would be kept.
    matches: Arc<[(usize, Verdict)]>,
}

impl Rule {
    /// Each target that it acts on, and whether that is sure.
    pub fn hits(&self) -> impl Iterator<Item = (usize, bool)> {
        self.matches.iter().filter_map(|found| self.hit(*found))
    }

    fn hit(&self, (target, verdict): (usize, Verdict)) -> Option<(usize, bool)> {
        (self.spared != Some(target)).then_some((target, verdict.min(self.claim.at_most) == Verdict::Always))
    }

    pub fn relation(&self, target: &AssetId) -> Relation {
        Relation::written(&self.agent, &self.claim.path, self.claim.verb, Referent::Asset(target.clone()))
    }
}

/// With all that it inherits, and its tags redirected.
pub struct Target {
    pub id: AssetId,
    /// An ability's tags, or an effect's asset tags and then its granted tags.
    tags: Vec<Tag>,
    asset_tag_count: usize,
    modifies: Vec<AttributeName>,
    is_lasting: bool,
}

pub struct Rules {
    pub rules: Vec<Rule>,
    pub targets: Vec<Target>,
}

impl Rules {
    /// What acts on the assets of `kind`, which are abilities or effects. `assets` have all that they inherit.
    pub fn on(kind: Kind, assets: &[(AssetId, Asset)], redirects: &Redirects) -> Self {
        let (targets, by_name, by_tag, known) = Default::default();
        let mut matcher = Matcher { redirects, targets, by_name, by_tag, known };
        for (id, asset) in assets.iter().filter(|(id, _)| id.kind == kind) {
            matcher.add(id, asset);
        }
        let mut rules = Vec::new();
        for (id, asset) in assets.iter().filter(|(id, _)| matches!(id.kind, Kind::Ability | Kind::Effect)) {
            for claim in claims(asset) {
                if matches!(claim.verb, Verb::Blocks | Verb::Cancels) != (kind == Kind::Ability) {
                    continue;
                }
                let (tags, matches) = (matcher.tags_in(&claim.selector), matcher.matches(&claim.selector, claim.verb));
                let spares_itself = matches!(claim.path.0[0], Segment::Field("cancel_tags" | "removes"));
                let spared = if spares_itself { matcher.by_name.get(id.name.key()).copied() } else { None };
                rules.push(Rule { agent: id.clone(), claim, tags, spared, matches });
            }
        }
        Self { rules, targets: matcher.targets }
    }

    /// What a rule does to one target, through those of the target's tags that it names.
    pub fn relation(&self, rule: &Rule, place: usize) -> Option<Relation> {
        let found = rule.matches.binary_search_by_key(&place, |(target, _)| *target).ok()?;
        let ((_, is_sure), target) = (rule.hit(rule.matches[found])?, &self.targets[place]);
        let through = target.tags.iter().filter(|held| rule.tags.iter().any(|tag| held.is_under(tag)));
        Some(Relation { is_sure, through: through.cloned().collect(), ..rule.relation(&target.id) })
    }
}

/// All that an asset says of others (A1, A3, E2, E3).
pub fn claims(asset: &Asset) -> Vec<Claim> {
    let tags = |verb, path: FieldPath, tags: &[Tag]| -> Vec<(Verb, FieldPath, Selector)> {
        tags.iter().enumerate().map(|(index, tag)| (verb, path.join(index), Selector::Tag(tag.clone()))).collect()
    };
    let queries = |verb, field: &'static str, queries: &[Query]| -> Vec<(Verb, FieldPath, Selector)> {
        let claim = |(index, query): (usize, &Query)| {
            (verb, FieldPath::of(field).join(index), Selector::Query(query.clone().into()))
        };
        queries.iter().enumerate().map(claim).collect()
    };
    let mut found = Vec::new();
    if let Some(ability) = Ability::of(asset) {
        found.extend(tags(Verb::Blocks, FieldPath::of("block_tags"), &ability.block_tags));
        found.extend(tags(Verb::Cancels, FieldPath::of("cancel_tags"), &ability.cancel_tags));
    } else if let Some(effect) = Effect::of(asset) {
        found.extend(queries(Verb::Removes, "removes", &effect.removes));
        // An instant effect is never on (E4).
        if effect.duration != Duration::Instant {
            found.extend(tags(Verb::Blocks, FieldPath::of("blocked_ability_tags"), &effect.blocked_ability_tags));
            found.extend(queries(Verb::IsImmuneTo, "immunity", &effect.immunity));
        }
    }
    for (path, action) in actions(asset) {
        match action {
            Action::Cancel { tags: cancelled, .. } => found.extend(tags(Verb::Cancels, path.join("tags"), cancelled)),
            Action::RemoveEffects { matching, .. } => {
                found.push((Verb::Removes, path.join("matching"), Selector::Query(matching.clone().into())))
            }
            _ => {}
        }
    }
    let claim =
        |(verb, path, selector): (_, FieldPath, _)| Claim { verb, at_most: certainty(asset, &path), path, selector };
    found.into_iter().map(claim).collect()
}

/// A field always holds. Of actions, only those that every application runs in full do.
fn certainty(asset: &Asset, path: &FieldPath) -> Verdict {
    let is_certain = match actions(asset).into_iter().find(|(site, _)| path.starts_with(site)) {
        None => true,
        Some((_, Action::RemoveEffects { stacks, limit, .. })) if stacks.is_some() || limit.is_some() => false,
        Some((site, action)) => site.0[0] == Segment::Field("on_application") && action.to_and_when().1.is_none(),
    };
    if is_certain { Verdict::Always } else { Verdict::Depends }
}

struct Matcher<'a> {
    redirects: &'a Redirects,
    targets: Vec<Target>,
    by_name: HashMap<String, usize>,
    /// The targets with a tag at or under each tag.
    by_tag: HashMap<String, Vec<usize>>,
    known: HashMap<String, Arc<[(usize, Verdict)]>>,
}

impl Matcher<'_> {
    fn add(&mut self, id: &AssetId, asset: &Asset) {
        let meant = |tags: &[Tag]| tags.iter().filter_map(|tag| self.redirects.resolve(tag)).collect::<Vec<_>>();
        let (mut tags, granted, modifies, is_lasting) = match asset {
            Asset::Effect(effect) => (
                meant(&effect.asset_tags),
                meant(&effect.granted_tags),
                effect.modifiers.iter().map(|modifier| modifier.attribute.clone()).collect(),
                effect.duration != Duration::Instant,
            ),
            Asset::Ability(ability) => (meant(&ability.tags), Vec::new(), Vec::new(), true),
            _ => return,
        };
        let (index, asset_tag_count) = (self.targets.len(), tags.len());
        tags.extend(granted);
        for tag in tags.iter().flat_map(lineage) {
            self.by_tag.entry(tag.key().to_owned()).or_default().push(index);
        }
        self.by_name.insert(id.name.key().to_owned(), index);
        self.targets.push(Target { id: id.clone(), tags, asset_tag_count, modifies, is_lasting });
    }

    fn tags_in(&self, selector: &Selector) -> Vec<Tag> {
        let references = match selector {
            Selector::Tag(tag) => tag.references(),
            Selector::Query(query) => query.references(),
        };
        let meant = |reference: Reference| match reference.to {
            Referent::Tag(tag) => self.redirects.resolve(&tag),
            _ => None,
        };
        references.into_iter().filter_map(meant).collect()
    }

    fn matches(&mut self, selector: &Selector, verb: Verb) -> Arc<[(usize, Verdict)]> {
        let key = format!("{verb:?} {selector:?}");
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let mut found: Vec<(usize, Verdict)> = match selector {
            Selector::Tag(_) => {
                let tags = self.tags_in(selector);
                tags.iter().flat_map(|tag| self.having(tag)).map(|target| (target, Verdict::Always)).collect()
            }
            Selector::Query(query) if query.is_empty() => Vec::new(),
            Selector::Query(query) => self.answering(query),
        };
        // An instant effect leaves nothing to remove.
        found.retain(|(target, _)| verb != Verb::Removes || self.targets[*target].is_lasting);
        found.sort();
        found.dedup();
        self.known.entry(key).or_insert(found.into()).clone()
    }

    fn having(&self, tag: &Tag) -> Vec<usize> {
        self.by_tag.get(tag.key()).cloned().unwrap_or_default()
    }

    /// The effects that a query can match (G4).
    fn answering(&self, query: &Query) -> Vec<(usize, Verdict)> {
        let Query { effect, from, asset_tags, owning_tags, source_tags, modifies } = query;
        let tests = [asset_tags, owning_tags, source_tags].map(|requirement| as_test(requirement, self.redirects));
        let [Some(asset_tags), Some(owning_tags), Some(source_tags)] = tests else { return Vec::new() };
        let candidates = match effect {
            Some(effect) => self.by_name.get(effect.key()).copied().into_iter().collect(),
            None => {
                let narrowed = self.candidates(&asset_tags).or_else(|| self.candidates(&owning_tags));
                narrowed.unwrap_or_else(|| (0..self.targets.len()).collect())
            }
        };
        let judged = candidates.into_iter().map(|index| {
            let target = &self.targets[index];
            let own = &target.tags[..target.asset_tag_count];
            let is_modified =
                modifies.as_ref().is_none_or(|wanted| target.modifies.iter().any(|it| it.matches(wanted)));
            let verdict = (if is_modified { Verdict::Always } else { Verdict::Never })
                .min(from.map_or(Verdict::Always, |_| Verdict::Depends))
                .min(judge(&asset_tags, own, Verdict::Never))
                .min(judge(&owning_tags, &target.tags, Verdict::Never))
                // Source tags are the effect's own, and whatever its source has (E1).
                .min(judge(&source_tags, own, Verdict::Depends));
            (index, verdict)
        });
        judged.filter(|(_, verdict)| *verdict != Verdict::Never).collect()
    }

    /// The only targets that can pass, where the test needs some tag.
    fn candidates(&self, test: &TagTest) -> Option<Vec<usize>> {
        match test {
            TagTest::Has { tag, .. } => Some(self.having(tag)),
            TagTest::Not(_) => None,
            TagTest::All(parts) => parts.iter().find_map(|part| self.candidates(part)),
            TagTest::Any(parts) => {
                parts.iter().map(|part| self.candidates(part)).collect::<Option<Vec<_>>>().map(|lists| lists.concat())
            }
        }
    }
}

/// A requirement as one test of redirected tags (G3), unless it has an error.
pub fn as_test(requirement: &Requirement, redirects: &Redirects) -> Option<TagTest> {
    let Requirement { require, any, ignore, query } = requirement;
    let has = |tag: &Tag| TagTest::Has { tag: tag.clone(), exact: false, span: 0..0 };
    let mut parts: Vec<TagTest> = require.iter().map(has).collect();
    parts.extend((!any.is_empty()).then(|| TagTest::Any(any.iter().map(has).collect())));
    parts.extend(ignore.iter().map(|tag| TagTest::Not(has(tag).into())));
    if let Some(query) = query.as_ref().filter(|query| !query.is_blank()) {
        parts.push(query.parse().ok()?);
    }
    let mut test = TagTest::All(parts);
    redirect(&mut test, redirects).map(|()| test)
}

fn redirect(test: &mut TagTest, redirects: &Redirects) -> Option<()> {
    match test {
        TagTest::Has { tag, .. } => redirects.resolve(tag).map(|meant| *tag = meant),
        TagTest::Not(inner) => redirect(inner, redirects),
        TagTest::All(parts) | TagTest::Any(parts) => parts.iter_mut().try_for_each(|part| redirect(part, redirects)),
    }
}

/// `otherwise` is the verdict on a tag that is not among `tags`.
pub fn judge(test: &TagTest, tags: &[Tag], otherwise: Verdict) -> Verdict {
    let judge = |part: &TagTest| judge(part, tags, otherwise);
    match test {
        TagTest::Has { tag, exact, span: _ } => {
            let is_held = tags.iter().any(|held| if *exact { held.matches(tag) } else { held.is_under(tag) });
            if is_held { Verdict::Always } else { otherwise }
        }
        TagTest::Not(inner) => judge(inner).not(),
        TagTest::All(parts) => parts.iter().map(judge).min().unwrap_or(Verdict::Always),
        TagTest::Any(parts) => parts.iter().map(judge).max().unwrap_or(Verdict::Never),
    }
}
