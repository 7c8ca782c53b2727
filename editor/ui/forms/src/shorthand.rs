//! What designers write in place of a formula: `80 / 120 / 160`, a spreadsheet's row, `2d4`.

use gasworks_core::authoring::{Name, TokenKind, tokens};
use gasworks_project::edit::ranks::MOST_RANKS;

#[derive(Clone, Copy, PartialEq)]
pub enum Slashes {
    Separate,
    /// `1 / 3` is a third, so only three or more numbers are a row.
    MayDivide,
}

/// A value for each rank. If those that they replace, `held`, are all negative, numbers without a sign are too.
pub fn row_of_numbers(text: &str, slashes: Slashes, held: &[Option<f64>]) -> Option<Vec<f64>> {
    let text = text.trim();
    let separator = ["\t", "\n", ";", "/", ", "].into_iter().find(|separator| text.contains(separator))?;
    if separator != "\n" && text.contains('\n') {
        return None;
    }
    let mut cells: Vec<&str> = text.split(separator).map(str::trim).collect();
    if separator == "\t" {
        let labels = cells.iter().take_while(|cell| !cell.starts_with(|first: char| "0123456789+-−.".contains(first)));
        cells.drain(..labels.count());
    }
    let fewest = if separator == "/" && slashes == Slashes::MayDivide { 3 } else { 2 };
    if !(fewest..=MOST_RANKS).contains(&cells.len()) {
        return None;
    }
    // In "10 / 15 / 20%" the unit is that of all.
    let is_percent = cells.iter().position(|cell| cell.ends_with('%')) == Some(cells.len() - 1) && separator == "/";
    let is_unsigned = !cells.iter().any(|cell| cell.starts_with(['+', '-', '−']));
    let is_negative = || held.iter().flatten();
    let is_negative = is_negative().all(|held| *held <= 0.0) && is_negative().any(|held| *held < 0.0);
    let read = |cell: &&str| {
        let number = widgets::parse_number(cell.strip_suffix('s').unwrap_or(cell))?;
        let number = if is_percent && !cell.ends_with('%') { number / 100.0 } else { number };
        Some(if is_unsigned && is_negative { -number } else { number })
    };
    cells.iter().map(read).collect()
}

/// `roll(2, 4)` for `2d4`.
pub fn dice(word: &str) -> Option<String> {
    let (count, sides) = word.split_once(['d', 'D'])?;
    Some(format!("roll({}, {})", count.parse::<u32>().ok()?, sides.parse::<u32>().ok()?))
}

/// The formula with its dice written as calls, except where a variable has such a name.
pub fn with_dice(text: &str, variables: &[Name]) -> String {
    let (mut written, mut done) = (String::new(), 0);
    for token in tokens(text) {
        let word = &text[token.span.clone()];
        if let TokenKind::Word(_) = token.kind
            && let Some(call) = dice(word)
            && !variables.iter().any(|name| name.matches(&word.into()))
        {
            written += &text[done..token.span.start];
            written += &call;
            done = token.span.end;
        }
    }
    written + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_read_as_documents_and_spreadsheets_write_them() {
        for (text, row) in [
            ("80 / 120 / 160", &[80.0, 120.0, 160.0][..]),
            ("Damage\tFire\t80\t1,5\r\n", &[80.0, 1.5]),
            ("8\r\n7\r\n", &[8.0, 7.0]),
            ("10/25/50%", &[0.1, 0.25, 0.5]),
            ("8 / 7 / 6 s", &[8.0, 7.0, 6.0]),
            ("1, −2", &[1.0, -2.0]),
        ] {
            assert_eq!(row_of_numbers(text, Slashes::MayDivide, &[]).as_deref(), Some(row), "{text}");
        }
        for text in ["1 / 3", "5", "1,5", "8 / 2 / level", "1\t\t3", "1\t2\n3\t4", "max(1, 2)", "a\tb", ""] {
            assert_eq!(row_of_numbers(text, Slashes::MayDivide, &[]), None, "{text}");
        }
        assert_eq!(row_of_numbers("1 / 3", Slashes::Separate, &[]), Some(vec![1.0, 3.0]));
    }

    #[test]
    fn damage_stays_negative_unless_a_sign_says_otherwise() {
        let over = |text, held: f64| row_of_numbers(text, Slashes::Separate, &[Some(held), None]).unwrap();
        assert_eq!(over("80 / 120", -10.0), [-80.0, -120.0]);
        assert_eq!(over("+80 / 120", -10.0), [80.0, 120.0]);
        assert_eq!(over("80 / 120", 0.0), [80.0, 120.0]);
    }

    #[test]
    fn dice_become_rolls() {
        assert_eq!(
            with_dice("-2d4 - 1D6 * d8 + 3d6 + '1d2'", &["3d6".into()]),
            "-roll(2, 4) - roll(1, 6) * d8 + 3d6 + '1d2'"
        );
    }
}
