//! Multiplies a number or a formula, and leaves it as a person would write it.

use gasworks_core::authoring::*;

use crate::edit::live::{inside_live, made_live};

/// Ranks are each scaled, a product has a coefficient scaled, and anything else gets one.
pub fn scaled(formula: &Formula, factor: f64) -> Result<Formula, String> {
    if let Some((length, _)) = inside_live(formula) {
        return Ok(made_live(&scaled(&length, factor)?));
    }
    let text = match formula {
        _ if factor == 1.0 => return Ok(formula.clone()),
        // Exact, so that a cost reads back with every digit.
        Formula::Constant(value) if factor == -1.0 => return Ok((0.0 - value).into()),
        Formula::Constant(value) => return product(*value, factor).map(Formula::from),
        Formula::Text(text) => text.trim(),
    };
    let expression = parse(text).map_err(|_| "its formula has an error")?;
    if let Some(ranks) = ranks(&expression).filter(|_| factor > 0.0) {
        let mut text = text.to_owned();
        for (span, value) in ranks.into_iter().rev() {
            text.replace_range(span.clone(), &scaled_number(&text[span], value, factor)?);
        }
        return Ok(text.as_str().into());
    }
    let (factors, is_tight) = match &expression.form {
        Form::Chain(first, rest) => match rest.first().map(|(operator, _)| operator) {
            Some(Operator::Multiply | Operator::Divide) => {
                let multiplied = rest.iter().filter(|(operator, _)| *operator == Operator::Multiply);
                ([&**first].into_iter().chain(multiplied.map(|(_, operand)| operand)).collect(), true)
            }
            // Its first operand starts later than the text only if all of it is in brackets.
            operator => (Vec::new(), operator == Some(&Operator::Power) || first.span.start > 0),
        },
        _ => (vec![&expression], true),
    };
    let text = match factors.into_iter().find_map(|operand| Some((operand.span.clone(), constant(operand)?))) {
        Some((span, value)) => {
            let number = scaled_number(&text[span.clone()], value, factor)?;
            format!("{}{number}{}", &text[..span.start], &text[span.end..])
        }
        None if !is_tight => format!("{factor} * ({text})"),
        None => {
            text.strip_prefix('-').map_or(format!("{factor} * {text}"), |rest| format!("{} * {rest}", 0.0 - factor))
        }
    };
    let text = text.strip_prefix("-1 * ").map(|rest| format!("-{rest}")).unwrap_or(text);
    Ok(text.strip_prefix("1 * ").unwrap_or(&text).into())
}

/// The numbers of a `by_level` that is the whole of a formula but for its sign, and has only numbers.
fn ranks(expression: &Expression) -> Option<Vec<(std::ops::Range<usize>, f64)>> {
    match &expression.form {
        Form::Negate(inner) => ranks(inner),
        Form::Call(Function::ByLevel, ranks) => {
            ranks.iter().map(|rank| Some((rank.span.clone(), constant(rank)?))).collect()
        }
        _ => None,
    }
}

/// A percentage stays one.
fn scaled_number(written: &str, value: f64, factor: f64) -> Result<String, String> {
    if written.ends_with('%') {
        return Ok(format!("{}%", product(value * 100.0, factor)?));
    }
    Ok(product(value, factor)?.to_string())
}

fn constant(expression: &Expression) -> Option<f64> {
    match &expression.form {
        Form::Number(value) => Some(*value),
        Form::Negate(inner) => constant(inner).map(|value| -value),
        _ => None,
    }
}

/// To the 15 digits that a float is sure of, so that 35 × 0.92 is 32.2.
fn product(value: f64, factor: f64) -> Result<f64, String> {
    let rounded = format!("{:.14e}", value * factor).parse::<f64>().ok().filter(|product| product.is_finite());
    rounded.map(|product| product + 0.0).ok_or_else(|| "the result is too large".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_keeps_its_shape() {
        for (text, factor, result) in [
            ("35 * curve(Fire.Burn)", 0.92, "32.2 * curve(Fire.Burn)"),
            ("source.Power / 2 * -0.1", 3.0, "source.Power / 2 * -0.3"),
            ("source.Power / 2", 0.92, "0.92 * source.Power / 2"),
            ("7% * (a - b)", 1.1, "7.7% * (a - b)"),
            ("2 * level + 5", 0.5, "0.5 * (2 * level + 5)"),
            ("0.5 * (2 * level + 5)", 4.0, "2 * (2 * level + 5)"),
            ("0.5 * level", 2.0, "level"),
            ("-level ^ 2", 2.0, "-2 * level ^ 2"),
            ("2 ^ level", 2.0, "2 * 2 ^ level"),
            ("(a + b)", 2.0, "2 * (a + b)"),
            ("(a) + (b)", 2.0, "2 * ((a) + (b))"),
            ("-by_level(80, 120, 5%)", 1.1, "-by_level(88, 132, 5.5%)"),
            ("by_level(1, a)", 2.0, "2 * by_level(1, a)"),
            ("live(3 / source.Haste)", 0.5, "live(1.5 / source.Haste)"),
            ("-a + b", -1.0, "-(-a + b)"),
            ("-caller(Data.Cost)", -1.0, "caller(Data.Cost)"),
            ("caller(Data.Cost)", -1.0, "-caller(Data.Cost)"),
        ] {
            assert_eq!(scaled(&text.into(), factor), Ok(result.into()));
        }
        assert!(scaled(&"2 *".into(), 2.0).is_err() && scaled(&1e308.into(), 10.0).is_err());
    }

    #[test]
    fn a_number_gets_no_noise() {
        for (hundredths, percent) in (1..2000).zip((1..200).cycle()) {
            let exact: f64 = format!("{}e-4", hundredths * percent).parse().unwrap();
            assert_eq!(product(f64::from(hundredths) / 100.0, f64::from(percent) / 100.0), Ok(exact));
        }
    }
}
