//! The `live(…)` round a length of time that follows its formula while it runs (L1).

use gasworks_core::authoring::*;

const OPENING: &str = "live(";

/// What stands between the brackets, and at which byte it starts. It need not parse, since it may be half typed.
pub fn inside_live(formula: &Formula) -> Option<(Formula, usize)> {
    let Formula::Text(text) = formula else { return None };
    let trimmed = text.trim();
    if !trimmed.get(..OPENING.len())?.eq_ignore_ascii_case(OPENING) {
        return None;
    }
    let inner = trimmed[OPENING.len()..].strip_suffix(')')?;
    // In `live(a) + (b)` the two ends are no pair.
    if parse(text).is_ok_and(|whole| !matches!(whole.form, Form::Call(Function::Live, _))) {
        return None;
    }
    let constant = inner.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let start = text.len() - text.trim_start().len() + OPENING.len();
    Some((constant.map_or_else(|| inner.into(), Formula::Constant), start))
}

/// The formula of a length, whether it is live or not.
pub fn without_live(formula: &Formula) -> Formula {
    inside_live(formula).map_or_else(|| formula.clone(), |(inner, _)| inner)
}

pub fn made_live(formula: &Formula) -> Formula {
    format!("{OPENING}{formula})").as_str().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_wrapped_comes_back_even_if_it_is_half_typed() {
        for inner in [Formula::from(2.5), "1 / (1 + source.Haste)".into(), "max(1, ".into(), "2)".into(), "".into()] {
            assert_eq!(inside_live(&made_live(&inner)), Some((inner, 5)));
        }
        assert_eq!(inside_live(&" Live(x) ".into()), Some(("x".into(), 6)));
    }

    #[test]
    fn only_the_whole_of_a_formula_counts() {
        for text in ["live(a) + (b)", "2 * live(a)", "lively(a)", "live(a", "живой(1)"] {
            assert_eq!(inside_live(&text.into()), None, "{text}");
        }
    }
}
