//! Curves (V11).

use super::*;
use crate::asset::*;
use crate::formula::tolerance;

#[derive(Clone, Debug)]
pub struct Curve {
    interpolation: Interpolation,
    beyond: Beyond,
    keys: Vec<(f64, f64)>,
}

impl Curve {
    /// Fails with the reason if the keys make no curve.
    pub fn new(table: &CurveTable, keys: &[(Number, Number)]) -> Result<Self, &'static str> {
        if keys.is_empty() {
            return Err("this curve has no keys");
        } else if !keys.is_sorted_by(|left, right| left.0 < right.0) {
            return Err("this curve's keys do not ascend");
        }
        let keys = keys.iter().map(|(x, y)| (x.0, y.0)).collect();
        Ok(Self { interpolation: table.interpolation, beyond: table.beyond, keys })
    }

    pub fn at(&self, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        let last = self.keys.len() - 1;
        let after = self.keys.partition_point(|key| key.0 <= x);
        if after == 0 || after > last {
            let end = after.min(last);
            let (end_x, end_y) = self.keys[end];
            let holds = self.beyond == Beyond::Hold || last == 0;
            return if holds { end_y } else { end_y + self.slope(end.min(last - 1)) * (x - end_x) };
        }
        let ((x0, y0), (x1, y1)) = (self.keys[after - 1], self.keys[after]);
        let (width, rise) = (x1 - x0, y1 - y0);
        match self.interpolation {
            Interpolation::Constant if tolerance::equal(x, x1) => y1,
            Interpolation::Constant => y0,
            Interpolation::Linear => y0 + rise * (x - x0) / width,
            Interpolation::Cubic => {
                let t = (x - x0) / width;
                let (start, end) = (self.tangent(after - 1) * width, self.tangent(after) * width);
                y0 + t * (start + t * (3.0 * rise - 2.0 * start - end + t * (start + end - 2.0 * rise)))
            }
        }
    }

    /// Whether it is sure to give a finite value wherever it is read.
    pub(super) fn is_bounded(&self) -> bool {
        let is_moderate = |&(x, y): &(f64, f64)| x.abs() < 1e100 && y.abs() < 1e100;
        self.beyond == Beyond::Hold && self.interpolation != Interpolation::Cubic && self.keys.iter().all(is_moderate)
    }

    /// Of the segment that starts at this key.
    fn slope(&self, key: usize) -> f64 {
        let ((x0, y0), (x1, y1)) = (self.keys[key], self.keys[key + 1]);
        (y1 - y0) / (x1 - x0)
    }

    /// The harmonic mean of the slopes on both sides is at most twice either, which keeps the
    /// cubic monotone.
    fn tangent(&self, key: usize) -> f64 {
        let (before, after) = (self.slope(key.saturating_sub(1)), self.slope(key.min(self.keys.len() - 2)));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    }
}

impl Compiler<'_> {
    pub(super) fn curve_table(&mut self, table: &CurveTable) {
        self.map("curves", &table.curves, |this, row, keys| this.curve_row(table, row, keys));
    }

    fn curve_row(&mut self, table: &CurveTable, row: &Name, keys: &[(Number, Number)]) -> Option<Curve> {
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
