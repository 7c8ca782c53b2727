//! The pieces that several kinds of asset are made of.

use super::*;

/// The longest chain of parents, steps, calculations, bounds or redirects.
pub const MAX_CHAIN: usize = 64;

record! {
    /// A test of a set of tags (G3).
    pub struct Requirement {
        require: Vec<Tag> = unset(),
        any: Vec<Tag> = unset(),
        ignore: Vec<Tag> = unset(),
        query: Option<TagQuery> = None,
    }
}

impl Requirement {
    pub fn is_empty(&self) -> bool {
        let Self { require, any, ignore, query } = self;
        require.is_empty() && any.is_empty() && ignore.is_empty() && query.as_ref().is_none_or(TagQuery::is_blank)
    }
}

record! {
    /// A test of an effect (G4).
    pub struct Query {
        effect: Option<EffectName> = None,
        from: Option<Role> = None,
        asset_tags: Requirement = unset(),
        owning_tags: Requirement = unset(),
        source_tags: Requirement = unset(),
        modifies: Option<AttributeName> = None,
    }
}

impl Query {
    pub fn is_empty(&self) -> bool {
        let Self { effect, from, asset_tags, owning_tags, source_tags, modifies } = self;
        let no_tags = asset_tags.is_empty() && owning_tags.is_empty() && source_tags.is_empty();
        effect.is_none() && from.is_none() && modifies.is_none() && no_tags
    }
}

choices! {
    /// How a modifier combines with an attribute (V2, V8).
    pub enum Op { Add, MultiplyAdditive, DivideAdditive, MultiplyCompound, AddFinal, Override }
}

impl Op {
    /// The magnitude that changes nothing. An override has none, and gives 0.
    pub fn neutral(self) -> f64 {
        match self {
            Self::Add | Self::AddFinal | Self::Override => 0.0,
            Self::MultiplyAdditive | Self::DivideAdditive | Self::MultiplyCompound => 1.0,
        }
    }
}

choices! {
    pub enum Role { Source, Target, Other }
}

record! {
    /// What a game shows its players.
    pub struct Ui {
        name: String = unset(),
        icon: String = unset(),
        text: UiText = unset(),
    }
}

/// Text that may hold `{formula}` placeholders.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct UiText(pub String);

/// Where a graph's nodes stand on the canvas.
pub type Layout = Map<Name, (Number, Number)>;

record! {
    /// A titled frame behind some of a graph's nodes. Like the layout, it changes nothing that runs.
    pub struct CommentBox {
        text: String = unset(),
        /// Of its top left corner.
        position: (Number, Number),
        size: (Number, Number),
    }
}
