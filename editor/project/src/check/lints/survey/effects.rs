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
}

/// A field of a whole effect, and what is wrong with it.
pub type Finding = (FieldPath, String);
pub type Find = fn(&Survey, &WholeEffect) -> Vec<Finding>;

impl Deref for WholeEffect<'_> {
    type Target = Effect;

    fn deref(&self) -> &Effect {
        &self.whole
    }
}

impl<'p> WholeEffect<'p> {
    /// `None` if its ancestry is broken.
    pub(super) fn new(bundle: &TrackedBundle<'p>, id: &'p AssetId, own: &'p Effect) -> Option<Self> {
        let line = std::iter::once((&id.name, own)).chain(bundle.ancestors(own).ok()?).collect();
        let whole = if own.parent.is_some() { Cow::Owned(bundle.whole_effect(own)) } else { Cow::Borrowed(own) };
        Some(Self { id, whole, line })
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

/// Names the attribute and the channel that a modifier works in.
pub fn channel_key(modifier: &Modifier) -> String {
    format!("{} {}", modifier.channel, modifier.attribute.key())
}

pub fn is_gated(modifier: &Modifier) -> bool {
    !(modifier.source_tags.is_empty() && modifier.target_tags.is_empty())
}

/// The top-level field that a path in an effect starts with.
pub fn effect_field(path: &FieldPath) -> Option<EffectField> {
    EffectField::ALL.iter().copied().find(|field| path.0.first() == Some(&Segment::Field(field.key())))
}

/// The effects that some effect names as its parent.
static PARENTS: Index = Index::set(|_, subject, parents| {
    if let Some(parent) = subject.written::<Effect>().and_then(Effect::parent) {
        parents.insert(parent.key());
    }
});

/// The effects that are named as anything but a parent.
static USED: Index = Index::set(|_, subject, used| {
    for Reference { path, to, .. } in subject.references() {
        if let Referent::Asset(AssetId { kind: Kind::Effect, name }) = to
            && path.0 != [Segment::Field("parent")]
        {
            used.insert(name.key());
        }
    }
});

static COSTS: Index = Index::set(|_, subject, costs| {
    if let Some(cost) = subject.written::<Ability>().and_then(|ability| ability.cost.as_ref()) {
        costs.insert(cost.key());
    }
});

/// The descendants of each effect.
static HEIRS: Index<(), Vec<Name>> = Index {
    entries: |_, subject, heirs| {
        for (ancestor, _) in subject.effect.iter().flat_map(|effect| &effect.line[1..]) {
            heirs.insert(ancestor.key());
        }
    },
    summary: |heirs| heirs.iter().map(|(id, ())| id.name.clone()).collect(),
};

impl<'p> Survey<'p> {
    /// Other assets name it only as their parent, so it need not make sense by itself.
    pub fn is_template(&self, effect: &WholeEffect) -> bool {
        self.has(&PARENTS, effect.id.name.key()) && !self.has(&USED, effect.id.name.key())
    }

    /// Whether some ability names it as its cost.
    pub fn is_cost(&self, effect: &WholeEffect) -> bool {
        self.has(&COSTS, effect.id.name.key())
    }

    pub fn heirs(&self, effect: &WholeEffect) -> impl Iterator<Item = &WholeEffect<'p>> {
        let names = self.ask(&HEIRS, effect.id.name.key()).unwrap_or_default();
        (0..names.len()).filter_map(move |heir| self.effect(&names[heir]))
    }

    /// Warns where such a field is written, unless an heir has a use for it.
    pub(in crate::check::lints) fn dead_fields(&self, effect: &WholeEffect, find: Find) -> Vec<Warning> {
        let (_, own) = effect.line[0];
        let mut findings = find(self, effect);
        findings.retain(|(path, _)| effect_field(path).is_some_and(|field| own.writes(field)));
        self.drop_redeemed(&mut findings, effect, find);
        findings.into_iter().map(|(path, message)| warning(effect.id, path, message)).collect()
    }

    /// Warns where such a field is written, or else in the first heir that it harms.
    pub(in crate::check::lints) fn harmful_fields(&self, effect: &WholeEffect, find: Find) -> Vec<Warning> {
        let mut findings = find(self, effect);
        if findings.is_empty() {
            return Vec::new();
        } else if self.is_template(effect) {
            self.drop_redeemed(&mut findings, effect, find);
        }
        let in_line: Vec<OnceCell<_>> = effect.line.iter().map(|_| OnceCell::new()).collect();
        let harms = |depth: usize, path: &FieldPath| {
            let paths = || self.effect(effect.line[depth].0).map(|ancestor| self.paths_found(ancestor, find));
            in_line[depth].get_or_init(paths).as_ref().is_some_and(|paths| paths.contains(path))
        };
        let warn = |(path, message): Finding| {
            let inherits_it = |&depth: &usize| {
                effect_field(&path).is_some_and(|field| !effect.line[depth].1.writes(field)) && harms(depth + 1, &path)
            };
            let (origin, _) = effect.line[(0..effect.line.len() - 1).take_while(inherits_it).count()];
            warning(&AssetId::new(Kind::Effect, origin.clone()), path, message)
        };
        findings.into_iter().map(warn).collect()
    }

    /// Drops the findings in fields that some heir inherits and is not troubled by.
    fn drop_redeemed(&self, findings: &mut Vec<Finding>, effect: &WholeEffect, find: Find) {
        if findings.is_empty() {
            return;
        }
        for heir in self.heirs(effect) {
            let troubled = self.paths_found(heir, find);
            let is_inherited = |path: &FieldPath| {
                let writers = effect_field(path).map(|field| heir.writers(field)).unwrap_or_default();
                effect.line.iter().any(|(name, _)| writers.contains(name))
            };
            findings.retain(|(path, _)| troubled.contains(path) || !is_inherited(path));
            if findings.is_empty() {
                return;
            }
        }
    }

    fn paths_found(&self, effect: &WholeEffect, find: Find) -> HashSet<FieldPath> {
        find(self, effect).into_iter().map(|(path, _)| path).collect()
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
        let groups = one.exclusive.as_ref().zip(other.exclusive.as_ref());
        // Two conditions may well be opposites, as with a bonus by day and one by night.
        let conditions = one.r#while.as_ref().zip(other.r#while.as_ref());
        groups.is_none_or(|(one, other)| !one.group.matches(&other.group))
            && conditions.is_none_or(|(one, other)| one == other)
            && !switches_off(one, other)
            && !switches_off(other, one)
            && (can_follow(one, other) || can_follow(other, one))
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
