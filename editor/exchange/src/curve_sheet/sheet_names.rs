//! What the name of a workbook's sheet says of it.

use super::headers::is_among;

/// What spreadsheets call a new sheet, before its number.
const DEFAULT: &str = "sheet worksheet tabelle tabellenblatt feuil feuille hoja foglio planilha folha página blad ark \
                       arkusz list munka sayfa taul лист аркуш シート 工作表 시트";
const NOTES: &str = "note readme changelog history info about help legend instruction comment todo notizen hinweise";

pub fn is_default(name: &str) -> bool {
    is_among(name.trim_end_matches(|letter: char| letter.is_ascii_digit()), DEFAULT)
}

pub fn is_for_notes(name: &str) -> bool {
    is_among(name, NOTES)
}

/// Whether a table of this name would not come back from a sheet that is only called that.
pub(super) fn says_nothing(name: &str) -> bool {
    is_default(name) || is_for_notes(name)
}
