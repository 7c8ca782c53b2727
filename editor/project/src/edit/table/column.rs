//! A table's columns, and what each shows of an asset.

use gasworks_core::authoring::*;

use super::lengths::{duration_cell, period_cell};
use super::scale::scaled;
use crate::Project;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Folder,
    Parent,
    Duration,
    Period,
    /// The attribute of the modifier with this index.
    Modified(usize),
    Op(usize),
    Magnitude(usize),
    StackLimit,
    Chance,
    AssetTags,
    GrantedTags,
    While,
    Until,
    /// Its exclusive group, and its strength there.
    Group,
    Strength,
    /// The effect that its area gives.
    AreaEffect,
    AreaRadius,
    Cost,
    CostAttribute,
    Cooldown,
    Charges,
    Range,
    Recharge,
    Buffer,
    Tags,
    OwnedTags,
    BlockTags,
    CancelTags,
    Level,
    Team,
    Grows,
    Attribute(AttributeName),
}

impl Column {
    /// Unique within a table, since a paste goes by it.
    pub fn title(&self) -> String {
        let title = match self {
            Self::Modified(index) => return format!("Attribute {}", index + 1),
            Self::Op(index) => return format!("Op {}", index + 1),
            Self::Magnitude(index) => return format!("Magnitude {}", index + 1),
            Self::Attribute(name)
                if matches!(name.key(), "name" | "folder" | "parent" | "level" | "team" | "grows") =>
            {
                return format!("{name} (attribute)");
            }
            Self::Attribute(name) => name.as_str(),
            Self::Folder => "Folder",
            Self::Parent => "Parent",
            Self::Duration => "Duration",
            Self::Period => "Period",
            Self::StackLimit => "Stack limit",
            Self::Chance => "Chance",
            Self::AssetTags => "Asset tags",
            Self::GrantedTags => "Granted tags",
            Self::While => "While",
            Self::Until => "Until",
            Self::Group => "Exclusive group",
            Self::Strength => "Strength",
            Self::AreaEffect => "Area gives",
            Self::AreaRadius => "Area radius",
            Self::Range => "Range",
            Self::Recharge => "Recharge",
            Self::Buffer => "Buffer",
            Self::Grows => "Grows",
            Self::Cost => "Cost",
            Self::CostAttribute => "Paid in",
            Self::Cooldown => "Cooldown",
            Self::Charges => "Charges",
            Self::Tags => "Tags",
            Self::OwnedTags => "Owned tags",
            Self::BlockTags => "Blocks",
            Self::CancelTags => "Cancels",
            Self::Level => "Level",
            Self::Team => "Team",
        };
        title.to_owned()
    }

    /// Whether it holds numbers and formulas.
    pub fn is_numeric(&self) -> bool {
        use Column::*;
        matches!(self, Duration | Period | Magnitude(_) | StackLimit | Chance | While | Until | Strength)
            || matches!(self, AreaRadius | Cost | Cooldown | Charges | Range | Buffer | Level | Attribute(_))
    }

    pub(super) fn effect_field(&self) -> Option<EffectField> {
        Some(match self {
            Self::Duration => EffectField::Duration,
            Self::Period => EffectField::Period,
            Self::Modified(_) | Self::Op(_) | Self::Magnitude(_) => EffectField::Modifiers,
            Self::StackLimit => EffectField::Stacking,
            Self::Chance => EffectField::Chance,
            Self::While => EffectField::While,
            Self::Until => EffectField::Until,
            Self::Group | Self::Strength => EffectField::Exclusive,
            Self::AreaEffect | Self::AreaRadius => EffectField::Area,
            Self::AssetTags => EffectField::AssetTags,
            Self::GrantedTags => EffectField::GrantedTags,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// Unless the text is a word, such as `Infinite`.
    pub formula: Option<Formula>,
    /// From a parent, or an attribute's default.
    pub is_inherited: bool,
}

impl Cell {
    pub fn number(&self) -> Option<f64> {
        self.formula.as_ref()?.constant()
    }

    pub(super) fn words(text: Option<impl ToString>) -> Self {
        Self { text: text.map(|text| text.to_string()).unwrap_or_default(), ..Self::default() }
    }

    pub(super) fn of(formula: Option<&Formula>) -> Self {
        // Adding zero turns −0 into 0.
        let formula = formula.map(|formula| formula.constant().map_or(formula.clone(), |value| (value + 0.0).into()));
        Self { formula: formula.clone(), ..Self::words(formula) }
    }

    fn tags(tags: &[Tag]) -> Self {
        Self::words(Some(tags.iter().map(|tag| tag.as_str()).collect::<Vec<_>>().join(", ")))
    }

    fn inherited_if(self, is_inherited: bool) -> Self {
        Self { is_inherited, ..self }
    }
}

pub(super) fn cells(project: &Project, id: &AssetId, columns: &[Column]) -> Vec<Cell> {
    let bundle = &project.bundle;
    let each = |cell: &dyn Fn(&Column) -> Cell| {
        let any = |column: &Column| match column {
            Column::Folder => Cell::words(Some(project.folder(id))),
            _ => cell(column),
        };
        columns.iter().map(any).collect()
    };
    match bundle.assets.get(id) {
        Some(Asset::Effect(own)) => {
            let whole = bundle.whole_effect(own);
            each(&|column| effect_cell(own, &whole, column))
        }
        Some(Asset::Ability(ability)) => each(&|column| ability_cell(bundle, ability, column)),
        Some(Asset::Actor(own)) => {
            let whole = bundle.whole_actor(own);
            each(&|column| actor_cell(bundle, own, &whole, column))
        }
        _ => each(&|_| Cell::default()),
    }
}

fn effect_cell(own: &Effect, whole: &Effect, column: &Column) -> Cell {
    let modifier = |index: &usize| whole.modifiers.get(*index);
    let cell = match column {
        Column::Parent => Cell::words(own.parent.as_ref()),
        Column::Duration => duration_cell(&whole.duration),
        Column::Period => period_cell(whole.period.as_ref()),
        Column::Modified(index) => Cell::words(modifier(index).map(|modifier| &modifier.attribute)),
        Column::Op(index) => Cell::words(modifier(index).map(|modifier| <&str>::from(modifier.op))),
        Column::Magnitude(index) => Cell::of(modifier(index).map(|modifier| &modifier.magnitude)),
        Column::StackLimit => Cell::of(whole.stacking.as_ref().and_then(|stacking| stacking.limit.as_ref())),
        Column::Chance => Cell::of(whole.chance.as_ref()),
        Column::While => Cell::of(whole.r#while.as_ref()),
        Column::Until => Cell::of(whole.until.as_ref()),
        Column::Group => Cell::words(whole.exclusive.as_ref().map(|exclusive| &exclusive.group)),
        Column::Strength => Cell::of(whole.exclusive.as_ref().map(|exclusive| &exclusive.strength)),
        Column::AreaEffect => Cell::words(whole.area.as_ref().map(|area| &area.effect)),
        Column::AreaRadius => Cell::of(whole.area.as_ref().map(|area| &area.radius)),
        Column::AssetTags => Cell::tags(&whole.asset_tags),
        Column::GrantedTags => Cell::tags(&whole.granted_tags),
        _ => Cell::default(),
    };
    let is_left_to_parent = |field| !own.writes(field) && !own.without.contains(&field);
    cell.inherited_if(own.parent.is_some() && column.effect_field().is_some_and(is_left_to_parent))
}

/// The one modifier of a cost effect, if that is all it does.
pub(super) fn payment(cost: &Effect) -> Option<&Modifier> {
    if let [only @ Modifier { op: Op::Add, .. }] = &cost.modifiers[..] { Some(only) } else { None }
}

fn ability_cell(bundle: &Bundle, ability: &Ability, column: &Column) -> Cell {
    let through = |name: &Option<EffectName>, field: EffectField, cell: &dyn Fn(&Effect, &Effect) -> Option<Cell>| {
        let Some(name) = name else { return Cell::default() };
        let shown = bundle.get::<Effect>(name).and_then(|own| {
            Some(cell(own, &bundle.whole_effect(own))?.inherited_if(own.parent.is_some() && !own.writes(field)))
        });
        shown.unwrap_or_else(|| Cell::words(Some(format!("see {name}"))))
    };
    match column {
        Column::Cost => through(&ability.cost, EffectField::Modifiers, &|_, cost| {
            Some(Cell::of(Some(&scaled(&payment(cost)?.magnitude, -1.0).ok()?)))
        }),
        Column::CostAttribute => through(&ability.cost, EffectField::Modifiers, &|_, cost| {
            Some(Cell::words(payment(cost).map(|it| &it.attribute)))
        }),
        Column::Cooldown => through(&ability.cooldown, EffectField::Duration, &|own, whole| {
            Some(effect_cell(own, whole, &Column::Duration))
        }),
        Column::Charges => Cell::of(Some(&ability.charges)),
        Column::Range => Cell::of(ability.range.as_ref()),
        Column::Recharge => Cell::words((ability.recharge == Recharge::InTurn).then_some("in turn")),
        Column::Buffer => Cell::of(Some(&ability.buffer).filter(|buffer| **buffer != Formula::default())),
        Column::Tags => Cell::tags(&ability.tags),
        Column::OwnedTags => Cell::tags(&ability.owned_tags),
        Column::BlockTags => Cell::tags(&ability.block_tags),
        Column::CancelTags => Cell::tags(&ability.cancel_tags),
        _ => Cell::default(),
    }
}

/// An attribute, if it is in one of the actor's sets.
pub(super) fn attribute_of<'a>(bundle: &'a Bundle, whole: &Actor, name: &Name) -> Option<&'a Attribute> {
    bundle.sets_of(whole).into_iter().find_map(|(_, set)| set.attributes.find(name))
}

fn actor_cell(bundle: &Bundle, own: &Actor, whole: &Actor, column: &Column) -> Cell {
    let inherits = |field| own.parent.is_some() && !own.writes(field);
    match column {
        Column::Parent => Cell::words(own.parent.as_ref()),
        Column::Level => Cell::of(Some(&whole.level)).inherited_if(inherits(ActorField::Level)),
        Column::Team => Cell::words(whole.team.as_ref()).inherited_if(inherits(ActorField::Team)),
        Column::Grows => Cell::words(whole.grows.then_some("yes")).inherited_if(inherits(ActorField::Grows)),
        Column::Attribute(name) => {
            let cell = match (whole.attributes.find(name), attribute_of(bundle, whole, name)) {
                (None, Some(attribute)) if attribute.starts_full => Cell::words(Some("full")),
                (None, Some(attribute)) => Cell::of(Some(&attribute.default.0.into())),
                (written, _) => Cell::of(written),
            };
            cell.inherited_if(own.attributes.find(name).is_none())
        }
        _ => Cell::default(),
    }
}
