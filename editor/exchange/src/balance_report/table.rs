//! A table that sorts by a click on a heading.

use gasworks_analysis::balance::{Figure, Reading, Summary, known_mean, reading_words};
use gasworks_analysis::report::{mean_words, number, percent, rounded, tidy};
use maud::{Markup, html};

#[derive(Clone, Default)]
pub struct Cell {
    text: String,
    /// What it sorts by.
    value: Option<f64>,
    class: &'static str,
    /// How much of it its bar fills, or how strong its colour is, from 0 to 1.
    share: Option<f64>,
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    /// It may wrap.
    pub fn prose(text: impl ToString) -> Self {
        Self { class: "prose", ..Self::text(text) }
    }

    pub fn number(value: Option<f64>, text: impl ToString) -> Self {
        Self { value: value.filter(|value| value.is_finite()), class: "number", ..Self::text(text) }
    }

    pub fn exact(value: f64) -> Self {
        Self::number(Some(value), number(value))
    }

    pub fn rounded(value: f64) -> Self {
        Self::number(Some(value), rounded(value))
    }

    pub fn average(mean: f64) -> Self {
        Self::number(Some(mean), mean_words(mean))
    }

    pub fn share(share: f64) -> Self {
        Self::number(Some(share), percent(share))
    }

    pub fn figure(Figure { value, bound }: Figure) -> Self {
        Self::number(Some(value), format!("{}{}", bound.sign(), rounded(value)))
    }

    pub fn mean(reading: &Reading) -> Self {
        Self::number(known_mean(reading).map(|mean| mean.value), reading_words(reading))
    }

    pub fn change(change: Option<Summary>) -> Self {
        Self::number(change.map(|it| it.mean), change.map(|it| it.signed()).unwrap_or_default())
    }

    pub fn with_bar(self, share: f64) -> Self {
        Self { class: "bar", share: Some(share), ..self }
    }

    /// `class` is "heat", and one that gives its colour.
    pub fn with_heat(self, class: &'static str, strength: f64) -> Self {
        Self { class, share: Some(0.06 + 0.34 * strength.clamp(0.0, 1.0)), ..self }
    }
}

/// Nothing, if it has no rows. A column with nothing in it is left out.
pub fn table<H: AsRef<str>>(headings: &[H], rows: impl IntoIterator<Item = Vec<Cell>>) -> Markup {
    let rows: Vec<Vec<Cell>> = rows.into_iter().collect();
    let columns: Vec<usize> =
        (0..headings.len()).filter(|it| rows.iter().any(|row| !row[*it].text.is_empty())).collect();
    let alignment = |column: usize| match rows[0][column].class {
        "number" => Some("number"),
        class if class.starts_with("heat") => Some("heat"),
        _ => None,
    };
    html! {
        @if !rows.is_empty() {
            div.scroll { table.data {
                thead { tr { @for &column in &columns {
                    th class=[alignment(column)] { button { (headings[column].as_ref()) } }
                } } }
                tbody { @for row in &rows { tr { @for Cell { text, value, class, share } in columns.iter().map(|it| &row[*it]) {
                    td class=[(!class.is_empty()).then_some(class)]
                        data-value=[value.map(tidy)]
                        style=[share.map(|share| format!("--share:{:.1}%", 100.0 * share))] { (text) }
                } } } }
            } }
        }
    }
}
