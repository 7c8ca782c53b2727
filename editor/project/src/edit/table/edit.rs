//! Many cells changed at once.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;

use super::column::{Cell, cells};
use super::scale::scaled;
use super::{Column, Table, write};
use crate::{Item, Project};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    /// The cell as it was before any of the edits, times this.
    Times(f64),
    Inherited,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub row: usize,
    pub column: usize,
    pub value: Value,
}

pub struct Edited {
    /// To be put into the project.
    pub items: Vec<Item>,
    /// The index of each edit that was not made, with the reason.
    pub skipped: Vec<(usize, String)>,
    /// How many of the edited rows changed.
    pub changed: usize,
    /// How many other rows did, since they inherit or share what was edited.
    pub followers: usize,
}

impl Table {
    /// `project` is the one that the table was made of.
    pub fn edit(&self, project: &Project, edits: &[Edit]) -> Edited {
        let mut skipped = HashMap::new();
        let mut after = self.attempt(project, edits, &mut skipped);
        let faults = self.faults(&after, edits, &skipped);
        if !faults.is_empty() {
            skipped.extend(faults);
            after = self.attempt(project, edits, &mut skipped);
        }
        let made = edits.iter().enumerate().filter(|(index, _)| !skipped.contains_key(index));
        let edited: HashSet<usize> = made.map(|(_, edit)| edit.row).collect();
        let now = Self::with_columns(&after, self.kind, self.columns.clone());
        let differing = (0..self.rows.len()).filter(|row| self.rows[*row].cells != now.rows[*row].cells);
        let (changed, followers): (Vec<_>, Vec<_>) = differing.partition(|row| edited.contains(row));
        let mut skipped: Vec<_> = skipped.into_iter().collect();
        skipped.sort();
        let items = after.changed_since(project).iter().filter_map(|id| after.item(id)).collect();
        Edited { items, skipped, changed: changed.len(), followers: followers.len() }
    }

    /// Parents go first, and a cell that has come to hold its value is left alone. So a child that is edited
    /// along with its parent goes on inheriting, and an effect that two abilities share is scaled once.
    fn attempt(&self, project: &Project, edits: &[Edit], skipped: &mut HashMap<usize, String>) -> Project {
        let mut order: Vec<usize> = (0..edits.len()).filter(|index| !skipped.contains_key(index)).collect();
        order.sort_by_cached_key(|&index| {
            let Edit { row, column, .. } = edits[index];
            (self.columns[column] != Column::Parent, line(&project.bundle, &self.rows[row].id).len(), column)
        });
        let (mut after, mut claimed) = (project.clone(), HashMap::new());
        for index in order {
            if let Err(reason) = self.make(&mut after, &edits[index], &mut claimed) {
                skipped.insert(index, reason);
            }
        }
        after
    }

    /// `claimed` has what has been written to each column of each asset.
    fn make(
        &self,
        project: &mut Project,
        edit: &Edit,
        claimed: &mut HashMap<(AssetId, usize), String>,
    ) -> Result<(), String> {
        let (row, column) = (&self.rows[edit.row], &self.columns[edit.column]);
        let holder = holder(&project.bundle, &row.id, column);
        if project.draft_of(&holder).is_some() {
            return Err(format!("the text of `{}` has an error; mend it or discard that typing first", holder.name));
        }
        let text = match &edit.value {
            Value::Inherited => return write::revert(project, &row.id, column),
            Value::Text(text) => text.trim().to_owned(),
            Value::Times(factor) => {
                let formula = row.cells[edit.column].formula.as_ref().ok_or("it has no number there")?;
                Cell::of(Some(&scaled(formula, *factor)?)).text
            }
        };
        if !text.is_empty() && *claimed.entry((holder.clone(), edit.column)).or_insert_with(|| text.clone()) != text {
            return Err(format!("another row gives `{}`, which they share, a different value", holder.name));
        }
        let is_there = cells(project, &row.id, std::slice::from_ref(column))[0].text.trim() == text;
        if is_there { Ok(()) } else { write::write(project, &row.id, column, &text) }
    }

    /// What the compiler says against the formulas that were typed, such as an unknown name.
    fn faults(&self, after: &Project, edits: &[Edit], skipped: &HashMap<usize, String>) -> Vec<(usize, String)> {
        let typed = edits.iter().enumerate().filter(|(index, edit)| {
            let is_formula = matches!(&edit.value, Value::Text(text) if !text.parse().is_ok_and(f64::is_finite));
            is_formula && self.columns[edit.column].is_numeric() && !skipped.contains_key(index)
        });
        let sites = typed.map(|(index, edit)| {
            let column = &self.columns[edit.column];
            (index, holder(&after.bundle, &self.rows[edit.row].id, column), formula_path(column))
        });
        let sites: Vec<_> = sites.collect();
        if sites.is_empty() {
            return Vec::new();
        }
        // Compiling all of a large project would be felt, and what is missing from this part is told at other fields.
        let edited: HashSet<AssetId> = sites.iter().flat_map(|(_, id, _)| line(&after.bundle, id)).collect();
        let named = edited.iter().filter_map(|id| after.bundle.assets.get(id)).flat_map(Walk::references);
        let named: HashSet<AssetId> = named.filter_map(|reference| reference.to.asset()).collect();
        let mut part = after.bundle.clone();
        part.assets.retain(|id, _| id.kind == Kind::AttributeSet || edited.contains(id) || named.contains(id));
        let mut by_asset: HashMap<AssetId, Vec<Diagnostic>> = HashMap::new();
        errors(&part).into_iter().for_each(|error| by_asset.entry(error.asset.clone()).or_default().push(error));
        let fault = |(index, id, path): (usize, AssetId, FieldPath)| {
            let error = by_asset.get(&id)?.iter().find(|error| error.path.starts_with(&path))?;
            let near = error.suggestion.as_ref().map(|near| format!("; did you mean `{near}`?"));
            Some((index, format!("{}{}", error.message, near.unwrap_or_default())))
        };
        sites.into_iter().filter_map(fault).collect()
    }
}

/// The asset and its ancestors.
fn line(bundle: &Bundle, id: &AssetId) -> Vec<AssetId> {
    fn names<T: AssetType + Inherits>(bundle: &Bundle, asset: &T) -> Vec<Name> {
        bundle.ancestors(asset).unwrap_or_default().into_iter().map(|(name, _)| name.clone()).collect()
    }
    let ancestors = match bundle.assets.get(id) {
        Some(Asset::Effect(effect)) => names(bundle, &**effect),
        Some(Asset::Actor(actor)) => names(bundle, &**actor),
        _ => Vec::new(),
    };
    ancestors.into_iter().map(|name| AssetId::new(id.kind, name)).chain([id.clone()]).collect()
}

/// The asset that a cell is kept in: an ability's cost and cooldown are effects.
fn holder(bundle: &Bundle, id: &AssetId, column: &Column) -> AssetId {
    let effect = bundle.assets.get(id).and_then(Ability::of).and_then(|ability| match column {
        Column::Cost | Column::CostAttribute => ability.cost.as_ref(),
        Column::Cooldown => ability.cooldown.as_ref(),
        _ => None,
    });
    effect.map_or_else(|| id.clone(), |effect| AssetId::new(Kind::Effect, effect.0.clone()))
}

/// Where a numeric column's formula stands in its holder.
fn formula_path(column: &Column) -> FieldPath {
    match column {
        Column::Duration | Column::Cooldown => FieldPath::of("duration"),
        Column::Period => FieldPath::of("period").join("seconds"),
        Column::Magnitude(index) => FieldPath::of("modifiers").join(*index).join("magnitude"),
        Column::Cost => formula_path(&Column::Magnitude(0)),
        Column::StackLimit => FieldPath::of("stacking").join("limit"),
        Column::Chance => FieldPath::of("chance"),
        Column::While => FieldPath::of("while"),
        Column::Until => FieldPath::of("until"),
        Column::Strength => FieldPath::of("exclusive").join("strength"),
        Column::AreaRadius => FieldPath::of("area").join("radius"),
        Column::Range => FieldPath::of("range"),
        Column::Buffer => FieldPath::of("buffer"),
        Column::Charges => FieldPath::of("charges"),
        Column::Level => FieldPath::of("level"),
        Column::Attribute(name) => FieldPath::of("attributes").join(&name.0),
        _ => FieldPath::default(),
    }
}
