//! What the lines above an exported sheet's header say of its table, such as `Interpolation: Cubic`.

use gasworks_core::authoring::{Beyond, CurveTable, Interpolation, Name};
use strum::VariantArray;

use super::Row;

const TABLE: &str = "Table: ";
const INTERPOLATION: &str = "Interpolation: ";
const BEYOND: &str = "Beyond its keys: ";

#[derive(Default)]
pub struct TableTitles {
    /// If the sheet cannot be called that.
    pub name: Option<String>,
    pub interpolation: Interpolation,
    pub beyond: Beyond,
}

impl TableTitles {
    pub fn of(name: &Name, sheet_name: &str, table: &CurveTable) -> Self {
        let name =
            (name.as_str() != sheet_name || super::sheet_names::says_nothing(sheet_name)).then(|| name.to_string());
        Self { name, interpolation: table.interpolation, beyond: table.beyond }
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.name.iter().map(|name| format!("{TABLE}{name}")));
        if self.interpolation != Interpolation::default() {
            lines.push(format!("{INTERPOLATION}{}", <&str>::from(self.interpolation)));
        }
        if self.beyond != Beyond::default() {
            lines.push(format!("{BEYOND}{}", <&str>::from(self.beyond)));
        }
        lines
    }

    pub fn read(rows: &[Row]) -> Self {
        let titles = || rows.iter().take_while(|row| row.filled().count() == 1).map(|row| row.cell(0));
        let after = |start: &str| titles().find_map(|title| title.strip_prefix(start));
        Self {
            name: after(TABLE).map(String::from),
            interpolation: word(after(INTERPOLATION)),
            beyond: word(after(BEYOND)),
        }
    }
}

fn word<T: VariantArray + Copy + Default + Into<&'static str>>(text: Option<&str>) -> T {
    let is_meant = |word: &T| text.is_some_and(|text| text.eq_ignore_ascii_case((*word).into()));
    T::VARIANTS.iter().copied().find(is_meant).unwrap_or_default()
}
