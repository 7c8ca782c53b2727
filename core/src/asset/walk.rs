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

    fn references(&self) -> Vec<Reference> {
        let mut walker = Walker::default();
        self.walk(&mut walker);
        walker.found
    }
}

#[derive(Default)]
pub struct Walker {
    path: FieldPath,
    found: Vec<Reference>,
}

impl Walker {
    pub(super) fn field(&mut self, segment: impl Into<Segment>, value: &impl Walk) {
        self.path.0.push(segment.into());
        value.walk(self);
        self.path.0.pop();
    }

    fn found(&mut self, to: Referent, span: Option<Range<usize>>, within: &[Function]) {
        self.found.push(Reference { path: self.path.clone(), to, span, within: within.to_vec() });
    }

    fn formula(&mut self, text: &str, offset: usize) {
        if let Ok(expression) = crate::formula::parse(text) {
            expression.referents(&mut Vec::new(), &mut |to, span, within| {
                self.found(to, Some(span.start + offset..span.end + offset), within);
            });
        }
    }
}

macro_rules! holds_no_reference {
    ($($type:ty),*) => {$(
        impl Walk for $type {
            fn walk(&self, _: &mut Walker) {}
        }
    )*};
}

holds_no_reference!(bool, u32, u64, i32, String, Name, Number, (Number, Number), EffectField);

macro_rules! names_an_asset {
    ($($type:ty => $kind:ident),*) => {$(
        impl Walk for $type {
            fn walk(&self, walker: &mut Walker) {
                walker.found(Referent::Asset(AssetId::new(Kind::$kind, self.0.clone())), None, &[]);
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
}

impl Walk for AttributeName {
    fn walk(&self, walker: &mut Walker) {
        walker.found(Referent::Attribute(self.clone()), None, &[]);
    }
}

impl Walk for Formula {
    fn walk(&self, walker: &mut Walker) {
        if let Formula::Text(text) = self {
            walker.formula(text, 0);
        }
    }
}

impl Walk for UiText {
    fn walk(&self, walker: &mut Walker) {
        for span in placeholders(&self.0) {
            walker.formula(&self.0[span.clone()], span.start);
        }
    }
}

impl Walk for TagQuery {
    fn walk(&self, walker: &mut Walker) {
        if let Ok(test) = self.parse() {
            test.each_tag(&mut |tag, span| walker.found(Referent::Tag(tag.clone()), Some(span), &[]));
        }
    }
}

impl<T: Walk> Walk for Option<T> {
    fn walk(&self, walker: &mut Walker) {
        if let Some(value) = self {
            value.walk(walker);
        }
    }
}

impl<T: Walk> Walk for Vec<T> {
    fn walk(&self, walker: &mut Walker) {
        for (index, value) in self.iter().enumerate() {
            walker.field(index, value);
        }
    }
}

impl<K: Named + Walk, V: Walk> Walk for Map<K, V> {
    fn walk(&self, walker: &mut Walker) {
        for (key, value) in self.iter() {
            walker.field(key.name(), key);
            walker.field(key.name(), value);
        }
    }
}
