//! Effects with all that they inherit, and which of a family a warning belongs to (E11).

use std::borrow::Cow;
use std::ops::Deref;

use super::*;

/// How many rivals a modifier is compared with, which keeps the lints about pairs linear.
pub const MOST_RIVALS: usize = 16;

pub struct WholeEffect<'p> {
    pub id: &'p AssetId,
    whole: Cow<'p, Effect>,
    /// As they are written: itself, then its parent, and so on.
    pub line: Vec<(&'p Name, &'p Effect)>,
    /// Other assets name it only as their parent, so it need not make sense by itself.
    pub is_template: bool,
}

/// A field of a whole effect, and what is wrong with it.
pub type Finding = (FieldPath, String);

impl Deref for WholeEffect<'_> {
    type Target = Effect;

    fn deref(&self) -> &Effect {
        &self.whole
    }
}

impl<'p> WholeEffect<'p> {
    pub(super) fn all(
        bundle: &'p Bundle,
        references: &IndexMap<&'p AssetId, Vec<Reference>>,
    ) -> IndexMap<&'p str, Self> {
        let (mut parents, mut used) = (HashSet::new(), HashSet::new());
        for Reference { path, to, .. } in references.values().flatten() {
            if let Referent::Asset(id) = to {
                if path.0 == [Segment::Field("parent")] { &mut parents } else { &mut used }.insert(id);
            }
        }
        let whole = |(id, asset): (&'p AssetId, &'p Asset)| {
            let own = Effect::of(asset)?;
            let line = std::iter::once((&id.name, own)).chain(bundle.ancestors(own).ok()?).collect();
            let whole = if own.parent.is_some() { Cow::Owned(bundle.whole_effect(own)) } else { Cow::Borrowed(own) };
            Some((id.name.key(), Self { id, whole, line, is_template: parents.contains(id) && !used.contains(id) }))
        };
        bundle.assets.iter().filter_map(whole).collect()
    }

    pub fn is_lasting(&self) -> bool {
        self.duration != Duration::Instant
    }

    pub fn is_periodic(&self) -> bool {
        self.is_lasting() && self.period.is_some()
    }

    /// Whether its modifiers write base values, as opposed to making current ones (V1).
    pub fn writes_bases(&self) -> bool {
        !self.is_lasting() || self.period.is_some()
    }

    pub fn lasting_modifiers(&self) -> impl Iterator<Item = (usize, &Modifier)> {
        self.modifiers.iter().enumerate().filter(|_| !self.writes_bases())
    }

    /// The effects that its value of a field comes from. Only tags can come from several.
    pub fn writers(&self, field: EffectField) -> Vec<&'p Name> {
        let adds_up = matches!(field, EffectField::AssetTags | EffectField::GrantedTags);
        let mut writers = Vec::new();
        for &(name, own) in &self.line {
            writers.extend(own.writes(field).then_some(name));
            if own.without.contains(&field) || (!adds_up && !writers.is_empty()) {
                break;
            }
        }
        writers
    }
}

pub fn modifier_path(row: usize, field: &'static str) -> FieldPath {
    FieldPath::of("modifiers").join(row).join(field)
}

pub fn is_gated(modifier: &Modifier) -> bool {
    !(modifier.source_tags.is_empty() && modifier.target_tags.is_empty())
}

/// The top-level field that a path in an effect starts with.
pub fn effect_field(path: &FieldPath) -> Option<EffectField> {
    EffectField::ALL.iter().copied().find(|field| path.0.first() == Some(&Segment::Field(field.key())))
}

/// What one lint finds in every effect.
struct Findings<'s, 'p> {
    survey: &'s Survey<'p>,
    /// In the order of the survey's effects.
    found: Vec<Vec<Finding>>,
    /// The findings that some descendant inherits and is not troubled by.
    redeemed: HashSet<(&'p str, FieldPath)>,
}

impl<'s, 'p> Findings<'s, 'p> {
    fn new(survey: &'s Survey<'p>, find: impl Fn(&WholeEffect<'p>) -> Vec<Finding>) -> Self {
        let mut this = Self { survey, found: survey.effects.values().map(find).collect(), redeemed: HashSet::new() };
        let mut redeemed = HashSet::new();
        for heir in survey.effects.values() {
            for (depth, &(ancestor, _)) in heir.line.iter().enumerate().skip(1) {
                for (path, _) in this.of(ancestor).iter().filter(|(path, _)| !this.has(&heir.id.name, path)) {
                    let writers = effect_field(path).map(|field| heir.writers(field)).unwrap_or_default();
                    if heir.line[depth..].iter().any(|(name, _)| writers.contains(name)) {
                        redeemed.insert((ancestor.key(), path.clone()));
                    }
                }
            }
        }
        this.redeemed = redeemed;
        this
    }

    fn of(&self, effect: &Name) -> &[Finding] {
        self.survey.effects.get_index_of(effect.key()).map_or(&[], |index| &self.found[index])
    }

    fn has(&self, effect: &Name, path: &FieldPath) -> bool {
        self.of(effect).iter().any(|(found, _)| found == path)
    }

    /// Each with whether it is redeemed.
    fn each(&self) -> impl Iterator<Item = (&WholeEffect<'p>, &Finding, bool)> {
        self.survey.effects.values().zip(&self.found).flat_map(move |(effect, findings)| {
            let is_redeemed = move |path: &FieldPath| self.redeemed.contains(&(effect.id.name.key(), path.clone()));
            findings.iter().map(move |finding| (effect, finding, is_redeemed(&finding.0)))
        })
    }
}

impl<'p> Survey<'p> {
    /// For fields that do nothing. Warns where one is written, unless an heir has a use for it.
    pub fn dead_fields(&self, find: impl Fn(&WholeEffect<'p>) -> Vec<Finding>) -> Vec<Warning> {
        let findings = Findings::new(self, find);
        let dead = findings.each().filter(|(effect, (path, _), is_redeemed)| {
            !is_redeemed && effect_field(path).is_some_and(|field| effect.line[0].1.writes(field))
        });
        dead.map(|(effect, (path, message), _)| warning(effect.id, path.clone(), message)).collect()
    }

    /// For fields that do harm. Warns once, where one is written, or else in the first heir that it harms.
    pub fn harmful_fields(&self, find: impl Fn(&WholeEffect<'p>) -> Vec<Finding>) -> Vec<Warning> {
        let findings = Findings::new(self, find);
        let (mut warnings, mut warned) = (Vec::new(), HashSet::new());
        for (effect, (path, message), is_redeemed) in findings.each() {
            let inherits_it = |pair: &&[(&Name, &Effect)]| {
                effect_field(path).is_some_and(|field| !pair[0].1.writes(field)) && findings.has(pair[1].0, path)
            };
            let (origin, _) = effect.line[effect.line.windows(2).take_while(inherits_it).count()];
            if !(effect.is_template && is_redeemed) && warned.insert((origin.key(), path)) {
                warnings.push(warning(&AssetId::new(Kind::Effect, origin.clone()), path.clone(), message));
            }
        }
        warnings
    }

    /// Whether two entries can be on together on one actor. They may be of the same effect.
    pub fn can_overlap(&self, one: &WholeEffect, other: &WholeEffect) -> bool {
        let switches_off = |one: &WholeEffect, other: &WholeEffect| {
            self.verdict_with(&other.ongoing, &one.granted_tags) == Some(false)
                || (!other.removal.is_empty() && self.verdict_with(&other.removal, &one.granted_tags) == Some(true))
        };
        let can_follow = |first: &WholeEffect, second: &WholeEffect| {
            self.verdict_with(&second.application, &first.granted_tags) != Some(false)
                && !first.immunity.iter().any(|query| self.may_match(query, second))
                && (first.id == second.id || !second.removes.iter().any(|query| self.may_match(query, first)))
        };
        !switches_off(one, other) && !switches_off(other, one) && (can_follow(one, other) || can_follow(other, one))
    }

    /// As far as the asset decides it (G4).
    fn may_match(&self, query: &Query, effect: &WholeEffect) -> bool {
        !query.is_empty()
            && query.effect.as_ref().is_none_or(|name| name.matches(&effect.id.name))
            && self.passes(&query.asset_tags, &effect.asset_tags)
            && self.passes(&query.owning_tags, &[&effect.asset_tags[..], &effect.granted_tags].concat())
            && query.modifies.as_ref().is_none_or(|name| effect.modifiers.iter().any(|row| row.attribute.matches(name)))
    }
}
