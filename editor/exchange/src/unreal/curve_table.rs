//! Reads a curve table from a `.uasset`.

use std::collections::HashSet;

use gasworks_core::authoring::*;

use super::bytes::{Bytes, Read, Unreadable};
use super::package::Package;
use super::straight_lines;
use super::tree::Value;
use crate::Notes;
use crate::curve_sheet::{self, Keys};

/// In Unreal each curve has a shape of its own.
struct Row {
    name: Name,
    keys: Keys,
    /// From each key to the next.
    between: Vec<Interpolation>,
    /// Before the first key, and after the last.
    ends: [Beyond; 2],
}

pub(super) fn read(package: &Package, bytes: &mut Bytes, notes: &mut Notes) -> Read<CurveTable> {
    package.export_properties(bytes)?;
    let has_guid = bytes.i32()? != 0;
    bytes.skip_if(has_guid, 16)?;
    let (count, _mode) = (bytes.count()?, bytes.u8()?);
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    for _ in 0..count {
        let (name, row) = (Name::from(&*package.name(bytes)?), package.properties(bytes, 0)?);
        let key = |key: &Value| Some((Number(key.get("Time").number()?), Number(key.get("Value").number()?)));
        let keys: Option<Keys> = row.get("Keys").items().iter().map(key).collect();
        let mut keys =
            keys.filter(|_| !row.is_damaged()).ok_or(Unreadable::Damaged("a curve's keys are no numbers"))?;
        if keys.is_empty() || name.as_str().trim().is_empty() || !seen.insert(name.key().to_owned()) {
            notes.left_out(format!("the row `{name}`, which has no keys, or no name of its own"));
            continue;
        }
        curve_sheet::put_in_order(&mut keys);
        rows.push(with_shape(name, keys, &row, notes));
    }
    Ok(table_of(rows))
}

fn with_shape(name: Name, keys: Keys, row: &Value, notes: &mut Notes) -> Row {
    // A rich curve has a mode on each key, and that of the last one means nothing.
    let mode_after = |key: &Value| match key.get("InterpMode").variant().or(row.get("InterpMode").variant()) {
        Some("RCIM_Constant") => Interpolation::Constant,
        Some("RCIM_Cubic") => Interpolation::Cubic,
        _ => Interpolation::Linear,
    };
    let between: Vec<_> = row.get("Keys").items().iter().take(keys.len() - 1).map(mode_after).collect();
    if between.contains(&Interpolation::Cubic) {
        notes.approximated(format!("`{name}` keeps its keys, but not their own tangents"));
    }
    let ends = ["PreInfinityExtrap", "PostInfinityExtrap"].map(|end| match row.get(end).variant() {
        // One key has no shape to speak of.
        _ if between.is_empty() => Beyond::Hold,
        Some("RCCE_Linear") => Beyond::Extend,
        None | Some("RCCE_Constant" | "RCCE_None") => Beyond::Hold,
        Some(other) => {
            notes.approximated(format!("`{name}` holds its value beyond its keys, instead of {other}"));
            Beyond::Hold
        }
    });
    Row { name, keys, between, ends }
}

/// A table here has one shape. Where the rows differ, it is of straight lines, and each row gets the keys that keep
/// its own.
fn table_of(rows: Vec<Row>) -> CurveTable {
    let mut modes = rows.iter().flat_map(|row| &row.between);
    let first = modes.next().copied().unwrap_or(Interpolation::Linear);
    let mut ends = rows.iter().filter(|row| row.keys.len() > 1).flat_map(|row| row.ends);
    let extends = ends.clone().any(|end| end == Beyond::Extend);
    let is_uniform = modes.all(|mode| *mode == first) && (!extends || ends.all(|end| end == Beyond::Extend));
    let keys_of =
        |row: Row| if is_uniform { (row.name, row.keys) } else { (row.name.clone(), as_lines(&row, extends)) };
    CurveTable {
        interpolation: if is_uniform { first } else { Interpolation::Linear },
        beyond: if extends { Beyond::Extend } else { Beyond::Hold },
        curves: rows.into_iter().map(keys_of).collect(),
        ..CurveTable::default()
    }
}

fn as_lines(Row { keys, between, ends, .. }: &Row, table_extends: bool) -> Keys {
    let curve =
        |interpolation, beyond| Curve::new(&CurveTable { interpolation, beyond, ..CurveTable::default() }, keys);
    let mut lines = keys.clone();
    for interpolation in [Interpolation::Constant, Interpolation::Cubic] {
        let Ok(curve) = curve(interpolation, Beyond::Hold) else { continue };
        for start in (0..between.len()).filter(|start| between[*start] == interpolation) {
            let levels = straight_lines::levels_between(&curve, keys, start, interpolation);
            lines.extend(levels.into_iter().map(|level| (Number(level), Number(curve.at(level)))));
        }
    }
    // The table carries on each curve's outermost line, so that has to be the one that the curve goes on in.
    if table_extends && let (Some(first), Some(last)) = (between.first(), between.last()) {
        let outside = [keys[0].0.0 - 1.0, keys[keys.len() - 1].0.0 + 1.0];
        for ((level, end), mode) in outside.into_iter().zip(ends).zip([first, last]) {
            if (*end, *mode) != (Beyond::Extend, Interpolation::Linear)
                && let Ok(curve) = curve(Interpolation::Linear, *end)
            {
                lines.push((Number(level), Number(curve.at(level))));
            }
        }
    }
    lines.retain(|(_, value)| value.0.is_finite());
    curve_sheet::put_in_order(&mut lines);
    lines
}
