//! The one walk over everything an asset refers to, inside formulas too.

use std::ops::Range;

use super::*;
use crate::formula::{Function, placeholders};

/// What a name refers to.
#[derive(Clone, Debug, PartialEq)]
pub enum Referent {
    Asset(AssetId),
    Attribute(AttributeName),
    Tag(Tag),
    /// `Table.Row`.
    Curve(Name),
}

impl Referent {
    pub fn name(&self) -> &Name {
        match self {
            Self::Asset(AssetId { name, .. })
            | Self::Attribute(AttributeName(name))
            | Self::Tag(Tag(name))
            | Self::Curve(name) => name,
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Asset(id) => id.kind.noun(),
            Self::Attribute(_) => "attribute",
            Self::Tag(_) => "tag",
            Self::Curve(_) => "curve",
        }
    }

    /// The thing of the same sort that has this name.
    #[must_use]
    pub fn called(&self, name: Name) -> Self {
        match self {
            Self::Asset(id) => Self::Asset(AssetId::new(id.kind, name)),
            Self::Attribute(_) => Self::Attribute(name.into()),
            Self::Tag(_) => Self::Tag(name.into()),
            Self::Curve(_) => Self::Curve(name),
        }
    }

    /// Whether both are one thing, however it is spelt.
    pub fn matches(&self, other: &Self) -> bool {
        self.noun() == other.noun() && self.name().matches(other.name())
    }

    /// The asset that has to exist, where the name alone says which.
    pub fn asset(&self) -> Option<AssetId> {
        match self {
            Self::Asset(id) => Some(id.clone()),
            Self::Curve(name) => name.as_str().split('.').next().map(|table| AssetId::new(Kind::CurveTable, table)),
            Self::Attribute(_) | Self::Tag(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub path: FieldPath,
    pub to: Referent,
    /// Its bytes in the field's text, when that is a formula or a query.
    pub span: Option<Range<usize>>,
    /// The functions whose brackets it stands in, outermost first.
    pub within: Vec<Function>,
}

pub trait Walk {
    fn walk(&self, walker: &mut Walker);

    /// Goes where [`Walk::walk`] goes, and replaces names.
    fn rewrite(&mut self, rewriter: &mut Rewriter);

    /// Whether a list that has `other` says nothing more by having this too.
    fn repeats(&self, _other: &Self) -> bool {
        false
    }

    /// Takes in the different value of a key that has been merged into its own, if it can.
    fn absorb(&mut self, _other: &Self) -> bool {
        false
    }

    fn walked(&self) -> Walker {
        let mut walker = Walker::default();
        self.walk(&mut walker);
        walker
    }

    fn references(&self) -> Vec<Reference> {
        self.walked().found
    }
}

#[derive(Default)]
pub struct Walker {
    path: FieldPath,
    pub found: Vec<Reference>,
    /// The text of each field that holds a formula.
    pub formulas: Vec<(FieldPath, std::sync::Arc<str>)>,
    /// The formulas and queries that do not parse, and so hide what they refer to.
    pub unparsed: Vec<(FieldPath, String)>,
    /// The latest format that anything found so far came with, if that is not the first.
    pub(super) format: Option<u32>,
    /// Each bare word that is a term of a later format, unless a variable has that name.
    pub(super) later_terms: Vec<(Name, u32)>,
    /// Some formula names `owner`, which format 2 added, unless a scenario's actor has that name.
    pub(super) names_owner: bool,
}

impl Walker {
    #[inline(never)]
    pub(super) fn field(&mut self, segment: impl Into<Segment>, value: &impl Walk) {
        self.path.0.push(segment.into());
        value.walk(self);
        self.path.0.pop();
    }

    #[inline]
    pub(super) fn needs_format(&mut self, format: u32) {
        if format > 1 {
            self.format = self.format.max(Some(format));
        }
    }

    fn found(&mut self, to: Referent, span: Option<Range<usize>>, within: &[Function]) {
        self.found.push(Reference { path: self.path.clone(), to, span, within: within.to_vec() });
    }

    fn formula(&mut self, text: &str, offset: usize) {
        if let Ok(expression) = crate::formula::parse(text) {
            expression.referents(&mut Vec::new(), &mut |to, span, within| {
                self.found(to, Some(span.start + offset..span.end + offset), within);
            });
            self.names_owner |= expression.names_actor("owner");
            let format = expression.format(&mut self.later_terms);
            self.needs_format(format);
        } else {
            self.unparsed.push((self.path.clone(), text.to_owned()));
        }
    }
}

macro_rules! holds_no_reference {
    ($($type:ty),*) => {$(
        impl Walk for $type {
            fn walk(&self, _: &mut Walker) {}

            fn rewrite(&mut self, _: &mut Rewriter) {}
        }
    )*};
}

holds_no_reference!(bool, u32, u64, i32, Name, (Name, Name));

impl Walk for Number {
    fn walk(&self, _: &mut Walker) {}

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        rewriter.number(Numeric::Plain(&mut self.0));
    }
}

impl Walk for (Number, Number) {
    fn walk(&self, _: &mut Walker) {}

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        self.1.rewrite(rewriter);
    }
}

impl Walk for AssetId {
    fn walk(&self, walker: &mut Walker) {
        walker.found(Referent::Asset(self.clone()), None, &[]);
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        rewriter.name(&Referent::Asset(self.clone()), &mut self.name);
    }
}

impl Walk for String {
    fn walk(&self, _: &mut Walker) {}

    fn rewrite(&mut self, _: &mut Rewriter) {}

    /// A tag keeps its own description, if it has one.
    fn absorb(&mut self, other: &Self) -> bool {
        if self.is_empty() {
            self.clone_from(other);
        }
        true
    }
}

macro_rules! names_an_asset {
    ($($type:ty => $kind:ident),*) => {$(
        impl Walk for $type {
            fn walk(&self, walker: &mut Walker) {
                walker.found(Referent::Asset(AssetId::new(Kind::$kind, self.0.clone())), None, &[]);
            }

            fn rewrite(&mut self, rewriter: &mut Rewriter) {
                rewriter.name(&Referent::Asset(AssetId::new(Kind::$kind, self.0.clone())), &mut self.0);
            }
        }
    )*};
}

names_an_asset!(
    AttributeSetName => AttributeSet,
    CalculationName => Calculation,
    EffectName => Effect,
    AbilityName => Ability,
    ActorName => Actor
);

impl Walk for Tag {
    fn walk(&self, walker: &mut Walker) {
        walker.found(Referent::Tag(self.clone()), None, &[]);
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        rewriter.name(&Referent::Tag(self.clone()), &mut self.0);
    }

    fn repeats(&self, other: &Self) -> bool {
        self.matches(other)
    }
}

impl Walk for AttributeName {
    fn walk(&self, walker: &mut Walker) {
        walker.found(Referent::Attribute(self.clone()), None, &[]);
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        rewriter.name(&Referent::Attribute(self.clone()), &mut self.0);
    }
}

impl Walk for Formula {
    fn walk(&self, walker: &mut Walker) {
        if let Formula::Text(text) = self {
            walker.formulas.push((walker.path.clone(), text.clone()));
            walker.formula(text, 0);
        }
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        rewriter.number(Numeric::Formula(self));
        if let Formula::Text(text) = self
            && let Some(new) = rewriter.text(text, |text| Self::from(text))
        {
            *self = new;
        }
    }
}

impl Walk for UiText {
    fn walk(&self, walker: &mut Walker) {
        for span in placeholders(&self.0) {
            walker.formula(&self.0[span.clone()], span.start);
        }
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        if let Some(new) = rewriter.text(&self.0, |text| Self(text.to_owned())) {
            *self = new;
        }
    }
}

impl Walk for TagQuery {
    fn walk(&self, walker: &mut Walker) {
        if let Ok(test) = self.parse() {
            test.each_tag(&mut |tag, span| walker.found(Referent::Tag(tag.clone()), Some(span), &[]));
        } else {
            walker.unparsed.push((walker.path.clone(), self.0.clone()));
        }
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        if let Some(new) = rewriter.text(&self.0, |text| Self(text.to_owned())) {
            *self = new;
        }
    }
}

impl<T: Walk> Walk for Option<T> {
    fn walk(&self, walker: &mut Walker) {
        if let Some(value) = self {
            value.walk(walker);
        }
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        if let Some(value) = self {
            value.rewrite(rewriter);
        }
    }
}

impl<T: Walk + Clone> Walk for Vec<T> {
    fn walk(&self, walker: &mut Walker) {
        for (index, value) in self.iter().enumerate() {
            walker.field(index, value);
        }
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        rewriter.list(self);
    }
}

impl<K: Named + Walk, V: Walk + PartialEq> Walk for Map<K, V> {
    fn walk(&self, walker: &mut Walker) {
        for (key, value) in self.iter() {
            walker.field(key.name(), key);
            walker.field(key.name(), value);
        }
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        rewriter.map(self);
    }
}
