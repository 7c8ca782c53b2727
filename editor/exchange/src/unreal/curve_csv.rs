//! Curve tables as the CSV that Unreal imports.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use gasworks_core::authoring::*;
use gasworks_project::edit::origin::Origin;
use gasworks_project::resolved;

use super::{row_name, straight_lines};
use crate::curve_sheet::{self, Curves, Keys, Marks};

/// Unreal holds a curve's value beyond its keys. One that goes on gets keys this many times its own length away.
const REACH: f64 = 100.0;

/// The table that `file` is named after, or else all of them.
fn tables_for<'b>(bundle: &'b Bundle, file: Option<&Path>) -> Vec<(&'b Name, &'b CurveTable)> {
    let stem = file.and_then(Path::file_stem).map(|stem| Name::from(&*stem.to_string_lossy())).unwrap_or_default();
    let is_one_named = bundle.get::<CurveTable>(&stem).is_some();
    bundle.all::<CurveTable>().filter(|(name, _)| !is_one_named || name.matches(&stem)).collect()
}

/// The rows that make a curve, each under its table's name if there are several.
fn rows<'t>(tables: &[(&Name, &'t CurveTable)]) -> Vec<(Name, &'t CurveTable, &'t Keys, Curve)> {
    let mut rows = Vec::new();
    for &(table_name, table) in tables {
        for (row, keys) in table.curves.iter() {
            let Ok(curve) = Curve::new(table, keys) else { continue };
            let name = if tables.len() > 1 { format!("{table_name}.{row}").as_str().into() } else { row.clone() };
            rows.push((name, table, keys, curve));
        }
    }
    rows
}

/// The file has no interpolation and no empty cells. So every curve gets a value at every level that any of them
/// needs, for straight lines to follow it.
pub fn filled(tables: &[(&Name, &CurveTable)]) -> Curves {
    let (rows, mut levels) = (rows(tables), Vec::new());
    for (_, table, keys, curve) in &rows {
        levels.extend(keys.iter().map(|key| key.level));
        for start in 0..keys.len() - 1 {
            levels.extend(straight_lines::levels_between(curve, keys, start));
        }
        if table.beyond == Beyond::Extend {
            let (first, last) = (keys[0].level, keys[keys.len() - 1].level);
            let far = [first - REACH * (last - first), last + REACH * (last - first)];
            levels.extend(far.into_iter().filter(|level| curve.at(*level).is_finite()));
        }
    }
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    let mut filled = Curves::default();
    for (name, _, keys, curve) in rows {
        let key = |(&level, own): (&f64, Option<f64>)| CurveKey::new(level, own.unwrap_or_else(|| curve.at(level)));
        filled.push((name, levels.iter().zip(curve_sheet::keys_at(keys, &levels)).map(key).collect()));
    }
    filled
}

pub fn write(bundle: &Bundle, file: Option<&Path>) -> Result<String, csv::Error> {
    curve_sheet::write_with(&filled(&tables_for(bundle, file)), "Name", b',')
}

/// Why Unreal would drop one of the rows, if it would.
pub fn lost_row(bundle: &Bundle, file: Option<&Path>) -> Option<String> {
    let mut seen = HashMap::new();
    for (name, ..) in rows(&tables_for(bundle, file)) {
        let there = row_name::in_unreal(name.as_str());
        if there.is_empty() || there.key() == "none" {
            return Some(format!("Unreal would take the curve `{name}` for one with no name; rename it"));
        } else if let Some(other) = seen.insert(there.key().to_owned(), name.clone()) {
            return Some(format!(
                "Unreal would call both `{other}` and `{name}` `{there}`, and keep only the first; rename one"
            ));
        }
    }
    None
}

/// Its curves, if `text` is laid out just as an export: with no title, remark, empty cell or spelling of a person's.
pub fn earlier_export(text: &str) -> Option<Curves> {
    if text == "Name\n" {
        return Some(Curves::default());
    }
    let rows = curve_sheet::split_at(text, b',', usize::MAX).ok()?;
    let (header, rows) = rows.split_first()?;
    let curves = curve_sheet::curves(header, rows, 0, Marks::CERTAIN).ok()?;
    let is_full = curves.iter().all(|(_, keys)| keys.len() + 1 == header.cells.len());
    (is_full && curve_sheet::write_with(&curves, "Name", b',').ok()? == text).then_some(curves)
}

/// A designer's own sheet can be laid out as an export is. It is known by a curve that the project does not have,
/// or by having been imported.
pub fn objection(old: &Curves, bundle: &Bundle, file: &Path) -> Option<String> {
    // It may have been imported through a link, or by its real place.
    let paths = [std::path::absolute(file).unwrap_or_default(), resolved(file)];
    for (id, asset) in bundle.assets.iter().filter(|(id, _)| id.kind == Kind::CurveTable) {
        if Origin::of(asset).is_some_and(|origin| paths.iter().any(|path| path.ends_with(origin.source))) {
            return Some(format!("it is the sheet that the {id} was imported from"));
        }
    }
    let mut names = HashSet::new();
    for (table_name, table) in bundle.all::<CurveTable>() {
        names.extend(table.curves.names().flat_map(|row| [row.key().to_owned(), fold(&format!("{table_name}.{row}"))]));
    }
    // A curve that was renamed is known by its values. All rows of an export have the same levels.
    let (_, first_keys) = old.first()?;
    let bits = |value: f64| (value + 0.0).to_bits();
    let values = LazyCell::new(|| -> HashSet<Vec<u64>> {
        let values = |curve: &Curve| first_keys.iter().map(|key| bits(curve.at(key.level))).collect();
        rows(&Vec::from_iter(bundle.all())).iter().map(|(.., curve)| values(curve)).collect()
    });
    let is_known = |name: &Name, keys: &Keys| {
        names.contains(name.key()) || values.contains(&Vec::from_iter(keys.iter().map(|key| bits(key.value))))
    };
    let (name, _) = old.iter().find(|(name, keys)| !is_known(name, keys))?;
    Some(format!("it holds the curve `{name}`, which the project does not"))
}
