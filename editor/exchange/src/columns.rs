//! Tables for a terminal.

use unicode_width::UnicodeWidthStr;

/// Each column is as wide as its widest cell.
pub fn aligned(indent: &str, rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        format!("{indent}{}\n", padded.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

/// On one line, and with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
