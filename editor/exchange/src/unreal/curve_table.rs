//! Reads a curve table from a `.uasset`.

use std::collections::HashSet;

use gasworks_core::authoring::*;

use super::bytes::{Bytes, Read, Unreadable};
use super::package::Package;
use super::tree::Value;
use crate::Notes;
use crate::curve_sheet::{self, Keys};

/// In Unreal each curve has a shape of its own.
struct Row {
    name: Name,
    /// Each with its interpolation, and the tangents that count.
    keys: Keys,
    /// Before the first key, and after the last.
    ends: [Beyond; 2],
}

pub(super) fn read(package: &Package, bytes: &mut Bytes, notes: &mut Notes) -> Read<CurveTable> {
    package.export_properties(bytes)?;
    let has_guid = bytes.i32()? != 0;
    bytes.skip_if(has_guid, 16)?;
    let count = bytes.count()?;
    // Tables from before simple curves have no mode byte. Read the right way, the rows end with the data.
    let (mut after_mode, mut without_mode) = (Bytes(bytes.0.get(1..).unwrap_or_default()), Bytes(bytes.0));
    let mut written = written_rows(package, &mut after_mode, count);
    if (written.is_err() || !after_mode.0.is_empty())
        && let Ok(old) = written_rows(package, &mut without_mode, count)
        && without_mode.0.is_empty()
    {
        written = Ok(old);
    }
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    for (name, row) in written? {
        let keys: Option<Keys> = row.get("Keys").items().iter().map(|key| rich_key(key, &row)).collect();
        let (Some(mut keys), false) = (keys, row.is_damaged()) else {
            return Err(Unreadable::Damaged("a curve's keys are no numbers"));
        };
        if keys.is_empty() || name.as_str().trim().is_empty() || !seen.insert(name.key().to_owned()) {
            notes.left_out(format!("the row `{name}`, which has no keys, or no name of its own"));
            continue;
        }
        curve_sheet::put_in_order(&mut keys);
        drop_unused_shapes(&mut keys);
        let is_weighted = |key: &Value| key.get("TangentWeightMode").number().is_some_and(|mode| mode != 0.0);
        if keys.iter().any(is_cubic) && row.get("Keys").items().iter().any(is_weighted) {
            notes.approximated(format!("`{name}` keeps the slopes of its tangents, but not their weights"));
        }
        // One key has no shape to speak of.
        let ends = if keys.len() == 1 { [Beyond::Hold; 2] } else { ends_of(&name, &row, notes) };
        rows.push(Row { name, keys, ends });
    }
    Ok(table_of(rows))
}

fn written_rows(package: &Package, bytes: &mut Bytes, count: usize) -> Read<Vec<(Name, Value)>> {
    (0..count).map(|_| Ok((Name::from(&*package.name(bytes)?), package.properties(bytes, 0)?))).collect()
}

/// A rich curve has a mode on each key, and a simple one has one for all.
fn rich_key(key: &Value, row: &Value) -> Option<CurveKey> {
    let interpolation = match key.get("InterpMode").variant().or(row.get("InterpMode").variant()) {
        Some("RCIM_Constant") => Interpolation::Constant,
        Some("RCIM_Cubic") => Interpolation::Cubic,
        _ => Interpolation::Linear,
    };
    let [arrive, leave] = ["ArriveTangent", "LeaveTangent"].map(|side| key.get(side).number().map(Number));
    let shape = KeyShape { interpolation: Some(interpolation), arrive, leave };
    Some(CurveKey { level: key.get("Time").number()?, value: key.get("Value").number()?, shape })
}

fn is_cubic(key: &CurveKey) -> bool {
    key.shape.interpolation == Some(Interpolation::Cubic)
}

/// Nothing follows the last key, and a tangent counts only on the side of a cubic stretch.
fn drop_unused_shapes(keys: &mut Keys) {
    if let Some(last) = keys.last_mut() {
        last.shape.interpolation = None;
    }
    let mut follows_cubic = false;
    for key in keys {
        if !follows_cubic {
            key.shape.arrive = None;
        }
        follows_cubic = is_cubic(key);
        if !follows_cubic {
            key.shape.leave = None;
        }
    }
}

fn ends_of(name: &Name, row: &Value, notes: &mut Notes) -> [Beyond; 2] {
    ["PreInfinityExtrap", "PostInfinityExtrap"].map(|end| match row.get(end).variant() {
        Some("RCCE_Linear") => Beyond::Extend,
        None | Some("RCCE_Constant" | "RCCE_None") => Beyond::Hold,
        Some(other) => {
            notes.approximated(format!("`{name}` holds its value beyond its keys, instead of {other}"));
            Beyond::Hold
        }
    })
}

/// The commonest interpolation becomes the table's, and only keys that differ keep their own.
fn table_of(rows: Vec<Row>) -> CurveTable {
    let modes = || rows.iter().flat_map(|row| &row.keys).filter_map(|key| key.shape.interpolation);
    let interpolation = [Interpolation::Cubic, Interpolation::Constant, Interpolation::Linear]
        .into_iter()
        .max_by_key(|mode| modes().filter(|other| other == mode).count())
        .unwrap_or_default();
    let extends = rows.iter().any(|row| row.ends.contains(&Beyond::Extend));
    let beyond = if extends { Beyond::Extend } else { Beyond::Hold };
    let mut table = CurveTable { interpolation, beyond, ..CurveTable::default() };
    for Row { name, mut keys, ends } in rows {
        if extends && keys.len() > 1 {
            flatten_held_ends(&mut keys, ends);
        }
        for key in &mut keys {
            key.shape.interpolation.take_if(|own| *own == interpolation);
        }
        table.curves.push((name, keys));
    }
    table
}

/// A table extends all of its curves or none, so an end that holds gets one more key of the same value.
fn flatten_held_ends(keys: &mut Keys, [before, after]: [Beyond; 2]) {
    let last = keys.len() - 1;
    if after == Beyond::Hold {
        keys[last].shape.interpolation = Some(Interpolation::Linear);
        keys.push(CurveKey::new(keys[last].level + 1.0, keys[last].value));
    }
    if before == Beyond::Hold {
        let shape = KeyShape { interpolation: Some(Interpolation::Linear), ..KeyShape::default() };
        keys.push(CurveKey { level: keys[0].level - 1.0, value: keys[0].value, shape });
    }
    curve_sheet::put_in_order(keys);
}
