//! Curves (V11).

use super::*;
use crate::asset::*;
use crate::formula::tolerance;

#[derive(Clone, Debug)]
pub struct Curve {
    beyond: Beyond,
    keys: Vec<Key>,
}

/// A key with what it leaves to its table, and to its neighbours, filled in.
#[derive(Clone, Copy, Debug)]
struct Key {
    x: f64,
    y: f64,
    interpolation: Interpolation,
    arrive: f64,
    leave: f64,
}

impl Curve {
    /// Fails with the reason if the keys make no curve.
    pub fn new(table: &CurveTable, keys: &[CurveKey]) -> Result<Self, &'static str> {
        if keys.is_empty() {
            return Err("this curve has no keys");
        } else if !keys.is_sorted_by(|left, right| left.level < right.level) {
            return Err("this curve's keys do not ascend");
        }
        let filled = keys.iter().enumerate().map(|(index, key)| {
            let KeyShape { interpolation, arrive, leave } = key.shape;
            let [arrive, leave] =
                [arrive, leave].map(|own| own.map_or_else(|| automatic_tangent(keys, index), |own| own.0));
            Key {
                x: key.level,
                y: key.value,
                interpolation: interpolation.unwrap_or(table.interpolation),
                arrive,
                leave,
            }
        });
        Ok(Self { beyond: table.beyond, keys: filled.collect() })
    }

    pub fn at(&self, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        let last = self.keys.len() - 1;
        let after = self.keys.partition_point(|key| key.x <= x);
        if after == 0 || after > last {
            let end = self.keys[after.min(last)];
            if self.beyond == Beyond::Hold || last == 0 {
                return end.y;
            }
            let [from, to] = [0, 1].map(|step| self.keys[after.min(last - 1) + step]);
            return end.y + (to.y - from.y) / (to.x - from.x) * (x - end.x);
        }
        let (from, to) = (&self.keys[after - 1], &self.keys[after]);
        let (width, rise) = (to.x - from.x, to.y - from.y);
        match from.interpolation {
            Interpolation::Constant if tolerance::equal(x, to.x) => to.y,
            Interpolation::Constant => from.y,
            Interpolation::Linear => from.y + rise * (x - from.x) / width,
            // Unreal's Bézier curve, whose inner points lie a third of the way along each tangent, multiplied out.
            Interpolation::Cubic => {
                let t = (x - from.x) / width;
                let (start, end) = (from.leave * width, to.arrive * width);
                from.y + t * (start + t * (3.0 * rise - 2.0 * start - end + t * (start + end - 2.0 * rise)))
            }
        }
    }

    /// From the key at this index to the next.
    pub fn interpolation_after(&self, key: usize) -> Interpolation {
        self.keys[key].interpolation
    }

    /// The slopes at which a cubic curve arrives at the key at this index, and leaves it.
    pub fn tangents(&self, key: usize) -> [f64; 2] {
        [self.keys[key].arrive, self.keys[key].leave]
    }

    /// Whether it is sure to give a finite value wherever it is read.
    pub(super) fn is_bounded(&self) -> bool {
        let is_tame =
            |key: &Key| key.x.abs() < 1e100 && key.y.abs() < 1e100 && key.interpolation != Interpolation::Cubic;
        self.beyond == Beyond::Hold && self.keys.iter().all(is_tame)
    }
}

/// The harmonic mean of the slopes on both sides is at most twice either, which keeps the cubic monotone.
fn automatic_tangent(keys: &[CurveKey], index: usize) -> f64 {
    let Some(last_start) = keys.len().checked_sub(2) else { return 0.0 };
    let slope =
        |start: usize| (keys[start + 1].value - keys[start].value) / (keys[start + 1].level - keys[start].level);
    let (before, after) = (slope(index.saturating_sub(1)), slope(index.min(last_start)));
    if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
}

impl Compiler<'_> {
    pub(super) fn curve_table(&mut self, table: &CurveTable) {
        self.map("curves", &table.curves, |this, row, keys| this.curve_row(table, row, keys));
    }

    fn curve_row(&mut self, table: &CurveTable, row: &Name, keys: &[CurveKey]) -> Option<Curve> {
        if row.as_str().trim().is_empty() {
            self.error(DiagnosticCode::InvalidName, "this curve has no name".into());
        }
        Curve::new(table, keys).map_err(|flaw| self.error(DiagnosticCode::BadCurve, flaw.into())).ok()
    }

    pub(super) fn curve(&mut self, name: &Name) -> CurveId {
        if let Some(id) = self.curves.get(name.key()) {
            return *id;
        }
        let Some((id, table, row)) = self.bundle.curve(name) else {
            self.missing_among(DiagnosticCode::MissingCurve, "curve", name, self.bundle.curve_names());
            return CurveId::at(0);
        };
        let (row, keys) = &table.curves[row];
        let curve = self
            .within(id.clone(), |this| this.at("curves", |this| this.at(row, |this| this.curve_row(table, row, keys))));
        let id = curve.map_or(CurveId::at(0), |curve| self.library.curves.push(curve));
        self.curves.insert(name.key().into(), id);
        id
    }
}
