//! All effects, abilities or actors as rows of cells.

mod column;
mod edit;
mod lengths;
mod scale;
mod write;

use std::cmp::Ordering;

use gasworks_core::authoring::*;
use rayon::prelude::*;

use crate::Project;
pub use column::{Cell, Column};
pub use edit::{Edit, Edited, Value};
pub(crate) use scale::scaled;

/// Modifiers beyond these have no columns.
const MOST_MODIFIERS: usize = 12;
pub const NAME_TITLE: &str = "Name";

pub struct Table {
    pub kind: Kind,
    pub columns: Vec<Column>,
    /// By name.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub id: AssetId,
    pub cells: Vec<Cell>,
}

/// No column means by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sorting {
    pub column: Option<Column>,
    pub is_descending: bool,
}

impl Table {
    pub const KINDS: [Kind; 3] = [Kind::Effect, Kind::Ability, Kind::Actor];

    /// A bundle is one file, and has no folders.
    pub fn of(project: &Project, kind: Kind, has_folders: bool) -> Self {
        let mut columns = columns(&project.bundle, kind);
        columns.extend(has_folders.then_some(Column::Folder));
        Self::with_columns(project, kind, columns)
    }

    fn with_columns(project: &Project, kind: Kind, columns: Vec<Column>) -> Self {
        let ids: Vec<&AssetId> = project.ids().filter(|id| id.kind == kind).collect();
        let rows = ids.par_iter().map(|&id| Row { id: id.clone(), cells: column::cells(project, id, &columns) });
        Self { kind, rows: rows.collect(), columns }
    }

    pub fn position(&self, column: &Column) -> Option<usize> {
        self.columns.iter().position(|held| held == column)
    }

    /// The rows that hold every word of `filter`, in order. Empty cells come last either way.
    pub fn listed(&self, filter: &str, sorting: &Sorting) -> Vec<usize> {
        let filter = fold(filter);
        let holds = |row: &Row, word: &str| {
            row.id.name.key().contains(word) || row.cells.iter().any(|cell| fold(&cell.text).contains(word))
        };
        let is_wanted = |row: &usize| filter.split_whitespace().all(|word| holds(&self.rows[*row], word));
        let column = sorting.column.as_ref().and_then(|column| self.position(column));
        let keyed = (0..self.rows.len()).into_par_iter().filter(is_wanted).map(|index| {
            let (row, cell) = (&self.rows[index], column.map(|column| &self.rows[index].cells[column]));
            let text = cell.map_or_else(|| row.id.name.key().to_owned(), |cell| fold(&cell.text));
            (index, cell.and_then(Cell::number), text)
        });
        let mut rows: Vec<_> = keyed.collect();
        rows.sort_by(|(_, number, text), (_, other_number, other_text)| {
            let order = match (number, other_number) {
                (Some(one), Some(other)) => one.total_cmp(other),
                (None, None) => text.cmp(other_text),
                _ => Ordering::Equal,
            };
            let sort = (text.is_empty(), number.is_none()).cmp(&(other_text.is_empty(), other_number.is_none()));
            sort.then(if sorting.is_descending { order.reverse() } else { order })
        });
        rows.into_iter().map(|(index, ..)| index).collect()
    }
}

fn columns(bundle: &Bundle, kind: Kind) -> Vec<Column> {
    use Column::*;
    match kind {
        Kind::Effect => {
            let most = bundle.all::<Effect>().map(|(_, effect)| effect.modifiers.len()).max().unwrap_or(0);
            let modifier = |index| [Modified(index), Op(index), Magnitude(index)];
            let further = (1..most.min(MOST_MODIFIERS)).flat_map(modifier);
            // Few effects have a second modifier, so those columns do not push the others out of sight.
            let first = [Duration, Period].into_iter().chain(modifier(0));
            first
                .chain([
                    StackLimit,
                    Chance,
                    AssetTags,
                    GrantedTags,
                    While,
                    Until,
                    Group,
                    Strength,
                    AreaEffect,
                    AreaRadius,
                ])
                .chain(further)
                .chain([Parent])
                .collect()
        }
        Kind::Ability => {
            let tags = [Tags, OwnedTags, BlockTags, CancelTags];
            [Cost, CostAttribute, Cooldown, Charges, Range].into_iter().chain(tags).chain([Recharge, Buffer]).collect()
        }
        _ => {
            let mut seen = std::collections::HashSet::new();
            let kept = bundle.attributes().filter(|(name, attribute)| !attribute.meta && seen.insert(name.key()));
            [Parent, Level, Team]
                .into_iter()
                .chain(kept.map(|(name, _)| Attribute(name.clone())))
                .chain([Grows])
                .collect()
        }
    }
}
