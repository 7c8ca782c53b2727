//! What a caller says of a table's columns and cells.

use egui::{Align, Color32};

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// What it sorts by, and what a tooltip and a copy give in full.
    pub number: Option<f64>,
    /// What a copy gives instead.
    pub copied: Option<String>,
    /// The text that typing starts from, if it can be typed in.
    pub editable: Option<String>,
    /// For a screen reader, where "Column of Row" will not do.
    pub name: Option<String>,
    /// It is not written anywhere, but such as "inherited". It is then in subdued italics.
    pub implied: Option<&'static str>,
    pub help: Option<String>,
    pub color: Option<Color32>,
    pub icon: Option<(&'static str, Color32)>,
    /// A bar behind it, as a share of its width.
    pub bar: Option<(f64, Color32)>,
    pub depth: usize,
    /// `None` for a row with nothing under it.
    pub is_open: Option<bool>,
    pub is_link: bool,
    pub is_strong: bool,
    /// A first cell that takes the whole row, as a title or a remark. A copy leaves it out.
    pub spans_row: bool,
    /// The caller draws a control in its place.
    pub is_field: bool,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// `text` has the digits that matter.
    pub fn number(value: f64, text: impl Into<String>) -> Self {
        Self { number: value.is_finite().then_some(value), ..Self::text(text) }
    }

    pub fn count(count: usize) -> Self {
        Self::number(count as f64, count.to_string())
    }

    /// A dash, which copies as an empty cell.
    pub fn none() -> Self {
        Self { copied: Some(String::new()), ..Self::text("—") }
    }

    pub fn link(text: impl Into<String>) -> Self {
        Self { is_link: true, ..Self::text(text) }
    }

    pub fn title(text: impl Into<String>) -> Self {
        Self { spans_row: true, is_strong: true, ..Self::text(text) }
    }

    pub fn field(text: impl Into<String>) -> Self {
        Self { is_field: true, ..Self::text(text) }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color: Some(color), ..self }
    }

    pub fn icon(self, icon: (&'static str, Color32)) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// To the 15 digits that a spreadsheet keeps, which leaves out the noise of binary fractions.
    pub(super) fn digits(&self) -> Option<String> {
        let value = self.number?;
        let value = format!("{value:.14e}").parse().ok().filter(|short: &f64| short.is_finite()).unwrap_or(value) + 0.0;
        Some(if value == 0.0 || (1e-7..1e15).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") })
    }
}

#[derive(Clone)]
pub struct Column {
    pub heading: Cell,
    pub(super) align: Align,
    /// `None` fits its cells.
    pub(super) width: Option<f32>,
    pub(super) is_filling: bool,
}

impl Column {
    pub fn text(title: impl Into<String>) -> Self {
        Self { heading: Cell::text(title), align: Align::Min, width: None, is_filling: false }
    }

    pub fn number(title: impl Into<String>) -> Self {
        Self { align: Align::Max, ..Self::text(title) }
    }

    pub fn centred(title: impl Into<String>) -> Self {
        Self { align: Align::Center, ..Self::text(title) }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Takes the room that the others leave, and is the first to give way.
    pub fn filling(self) -> Self {
        Self { is_filling: true, ..self }
    }

    /// It is in a copy of whole rows, but not on the screen. The first column cannot be.
    pub fn hidden(self) -> Self {
        self.width(0.0)
    }
}
