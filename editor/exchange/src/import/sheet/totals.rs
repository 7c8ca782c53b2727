//! Finds the rows of a sheet that only sum up the others.

use std::collections::HashMap;

use crate::curve_sheet::headers::is_among;
use crate::curve_sheet::{Marks, Row, is_number};

const SUMS: &str = "total totale totaux totaal totalt subtotal sub-total grandtotal sum σ ∑ summe gesamt insgesamt \
                    gesamtergebnis zwischensumme somme suma soma somma razem итого итог всего сумма 합계 총계 소계 合计 \
                    总计 小计 合計 総計 小計 yhteensä toplam összesen celkem summa jumlah";
/// These are names too, so such a row is a total only if its numbers are the sums.
const SUMS_OR_NAMES: &str = "soma suma somma somme summa";
const MEANS: &str = "average avg mean median ø durchschnitt mittelwert moyenne promedio media média среднее 평균 平均";
/// An actor may well be called one of these.
const OTHERS: &str = "min max minimum maximum lowest highest count all overall";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowsAre {
    /// No actor or level is called `Total`.
    ActorsOrLevels,
    /// A curve may be, so its numbers have to be the sums too.
    Curves,
}

pub(super) fn is_summary_word(text: &str) -> bool {
    is_among(text, SUMS) || is_among(text, MEANS)
}

/// Whether the first text of a row holds such a word.
pub(super) fn may_be_summary(row: &Row) -> bool {
    let label = row.filled().map(|(_, text)| text).find(|text| !is_number(text)).unwrap_or_default();
    is_among(label, OTHERS) || label.split(' ').any(is_summary_word)
}

/// The numbers of some rows, by column.
#[derive(Default)]
struct Group {
    rows: usize,
    columns: HashMap<usize, Figures>,
}

struct Figures {
    sum: f64,
    least: f64,
    most: f64,
    count: f64,
}

impl Group {
    fn add(&mut self, values: &[(usize, f64)]) {
        self.rows += 1;
        for &(column, value) in values {
            let held =
                self.columns.entry(column).or_insert(Figures { sum: 0.0, least: value, most: value, count: 0.0 });
            (held.sum, held.count) = (held.sum + value, held.count + 1.0);
            (held.least, held.most) = (held.least.min(value), held.most.max(value));
        }
    }

    fn gives(&self, values: &[(usize, f64)], fits: fn(&Figures, f64) -> bool) -> bool {
        let is_given =
            |&(column, value): &(usize, f64)| self.columns.get(&column).map_or(value == 0.0, |held| fits(held, value));
        self.rows > 0 && !values.is_empty() && values.iter().all(is_given)
    }
}

fn is_sum(figures: &Figures, value: f64) -> bool {
    (figures.sum - value).abs() <= 1e-9 * value.abs()
}

/// A mean is shown rounded, to as many decimals as it has.
fn is_any_figure(figures: &Figures, value: f64) -> bool {
    let decimals = value.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let rounding = format!("0.5e-{decimals}").parse().unwrap_or(0.0);
    is_sum(figures, value)
        || (figures.sum / figures.count - value).abs() <= rounding
        || [figures.least, figures.most, figures.count].contains(&value)
}

/// What a row is called. A total's word may stand in another column than the names do.
pub(super) fn label(row: &Row, names: usize) -> &str {
    match row.cell(names) {
        "" => row.filled().map(|(_, text)| text).find(|text| !is_number(text)).unwrap_or_default(),
        name => name,
    }
}

/// Says of each row whether it is a total, an average or the like.
pub(super) fn find(rows: &[Row], names: usize, columns: &[usize], marks: Marks, kind: RowsAre) -> Vec<bool> {
    let values_of = |row: &Row| -> Vec<(usize, f64)> {
        columns.iter().filter_map(|&column| Some((column, marks.read(row.cell(column)).ok()?))).collect()
    };
    let is_plain = |row: &Row| {
        let label = label(row, names);
        !row.cell(names).is_empty() && !is_among(label, OTHERS) && !label.split(' ').any(is_summary_word)
    };
    let mut all = Group::default();
    for row in rows.iter().filter(|row| is_plain(row)) {
        all.add(&values_of(row));
    }
    let last_plain = rows.iter().rposition(is_plain).unwrap_or(0);

    let (mut found, mut section) = (Vec::new(), Group::default());
    for (index, row) in rows.iter().enumerate() {
        let (label, values) = (label(row, names), values_of(row));
        let is_summed = all.gives(&values, is_sum) || section.gives(&values, is_sum);
        let is_summary = if kind == RowsAre::Curves {
            let is_mean = is_among(label, MEANS) && index > last_plain && all.gives(&values, is_any_figure);
            all.rows > 1 && (is_mean || is_summed && (is_among(label, SUMS) || row.cell(names).is_empty()))
        } else if is_plain(row) {
            // Numbers alone say nothing: each value of a curve that doubles is the sum of those before it.
            false
        } else if is_among(label, SUMS_OR_NAMES) {
            is_summed
        } else {
            let is_at_the_foot = index > last_plain && all.rows > 1;
            let is_figure = all.gives(&values, is_any_figure) || is_among(label, MEANS);
            is_among(label, SUMS) || is_summed || is_at_the_foot && is_figure
        };
        if is_summary {
            section = Group::default();
        } else {
            section.add(&values);
        }
        found.push(is_summary);
    }
    found
}
