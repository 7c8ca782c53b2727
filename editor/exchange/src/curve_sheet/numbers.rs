//! Numbers as spreadsheets write them, with either a point or a comma for decimals.

use super::Flaw;

/// Every digit, so that it reads back as the same number.
pub fn exact(value: f64) -> String {
    if value == 0.0 || (1e-7..1e15).contains(&value.abs()) { (value + 0.0).to_string() } else { format!("{value:e}") }
}

/// As [`exact`], but 1.125 gets a zero at its end, which no number with thousands has.
pub fn unmistakable(value: f64) -> String {
    let text = exact(value);
    if is_ambiguous(&text) { text + "0" } else { text }
}

fn is_ambiguous(text: &str) -> bool {
    matches!(readings(text), (Some(by_point), Some(by_comma)) if by_point != by_comma)
}

/// What a text means if decimals follow a point, and what if they follow a comma.
fn readings(text: &str) -> (Option<f64>, Option<f64>) {
    (reading(text, '.', ','), reading(text, ',', '.'))
}

fn reading(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let text: String = text.trim().chars().map(in_ascii).collect();
    // Moving the point keeps 1.1% at 0.011, which dividing does not.
    let (text, exponent) = text.strip_suffix('%').map_or((text.as_str(), ""), |digits| (digits.trim_end(), "e-2"));
    let (whole, decimals) = text.split_once(decimal).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<&str> = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '’', '\'']).collect();
    let are_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let lead = groups[0].trim_start_matches(['-', '+']);
    let is_grouped_well = (1..=3).contains(&lead.len())
        && !lead.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3 && are_digits(group));
    let plain = format!("{}{}{}{exponent}", groups.concat(), decimals.map_or("", |_| "."), decimals.unwrap_or(""));
    plain.parse().ok().filter(|value: &f64| value.is_finite() && (groups.len() == 1 || is_grouped_well))
}

/// A typeset minus, and the wide digits and signs that East Asian keyboards type.
fn in_ascii(letter: char) -> char {
    match letter {
        '−' => '-',
        '％'..='９' => char::from_u32(u32::from(letter) - 0xfee0).unwrap_or(letter),
        _ => letter,
    }
}

pub fn is_number(text: &str) -> bool {
    readings(text) != (None, None)
}

/// The decimal marks that a block is seen to use, which settle what `1,250` and `1.250` mean in it.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    point: bool,
    comma: bool,
    /// If nothing shows either mark, `1.250` has decimals.
    presumes_point: bool,
}

impl Marks {
    /// For what was typed in the window, which shows decimal points.
    pub const TYPED: Self = Self { point: false, comma: false, presumes_point: true };
    /// For what we wrote ourselves.
    pub const CERTAIN: Self = Self { point: true, comma: false, presumes_point: true };

    pub fn used_in<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        cells.map(readings).fold(Self::default(), |marks, readings| match readings {
            (Some(_), None) => Self { point: true, ..marks },
            (None, Some(_)) => Self { comma: true, ..marks },
            _ => marks,
        })
    }

    pub fn presuming_point(self, presumes_point: bool) -> Self {
        Self { presumes_point, ..self }
    }

    /// A pasted `1.125` that the place it goes to already has shows that the block has decimal points.
    pub fn with_known<'a>(self, mut known_cells: impl Iterator<Item = &'a str>) -> Self {
        self.presuming_point(known_cells.any(is_ambiguous))
    }

    /// For the values of one attribute or curve. Beside `950`, no other column makes 1.25 of `1.250`.
    pub fn among<'a>(self, series: impl Iterator<Item = &'a str>) -> Self {
        let series: Vec<&str> = series.collect();
        let largest_whole =
            series.iter().filter_map(|text| text.parse::<u16>().ok()).filter(|whole| *whole < 1000).max();
        let is_taken_for_decimals =
            |text: &&&str| is_ambiguous(text) && self.read(text).is_ok_and(|value| value.abs() < 1000.0);
        // Nobody types the zero of 1.250, and a format that adds it would have added three to the whole numbers.
        let has_spare_zero = series.iter().filter(is_taken_for_decimals).any(|text| text.ends_with('0'));
        let is_doubtful = match largest_whole {
            Some(100..) => {
                has_spare_zero || !self.shows_one() && series.iter().any(|text| is_taken_for_decimals(&text))
            }
            Some(10..) => has_spare_zero && !Self::used_in(series.iter().copied()).shows_one(),
            _ => false,
        };
        if is_doubtful { Self::default() } else { self }
    }

    fn shows_one(self) -> bool {
        self.point || self.comma
    }

    pub fn read(self, text: &str) -> Result<f64, Flaw> {
        match readings(text) {
            (Some(by_point), Some(by_comma)) if by_point != by_comma => match (self.point, self.comma) {
                (true, false) => Ok(by_point),
                (false, true) => Ok(by_comma),
                (false, false) if self.presumes_point && by_point.abs() < by_comma.abs() => Ok(by_point),
                _ if by_comma.abs() < by_point.abs() => {
                    Err(Flaw::Ambiguous { with_decimals: by_comma, with_thousands: by_point })
                }
                _ => Err(Flaw::Ambiguous { with_decimals: by_point, with_thousands: by_comma }),
            },
            (by_point, by_comma) => by_point.or(by_comma).ok_or(Flaw::NoNumber),
        }
    }
}
