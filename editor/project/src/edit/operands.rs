//! The operands of a formula: the parts that are pins of its node.

use std::ops::Range;

use gasworks_core::authoring::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    /// Bytes of the formula.
    pub span: Range<usize>,
    pub kind: OperandKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum OperandKind {
    /// As it is written: 15 for `15%`.
    Literal { value: f64, is_percent: bool },
    /// A step or an input.
    Local(Name),
    /// Something from outside, such as an attribute, with its text in a standard spacing.
    Read(String),
}

/// In the order they are written. A formula that does not parse has none.
pub fn operands(text: &str) -> Vec<Operand> {
    let mut found = Vec::new();
    parse(text).iter().for_each(|expression| collect(text, expression, &mut found));
    found
}

/// The span without the brackets round it.
fn bare(text: &str, span: &Range<usize>) -> Range<usize> {
    let (mut span, inner) =
        (span.clone(), |span: &Range<usize>| text[span.clone()].strip_prefix('(')?.strip_suffix(')'));
    while let Some(inner) = inner(&span) {
        let start = span.start + 1 + inner.len() - inner.trim_start().len();
        span = start..start + inner.trim().len();
    }
    span
}

fn is_local(name: &Name) -> bool {
    !name.as_str().contains('.') && name.key().parse::<Term>().is_err()
}

fn is_read(function: Function, expression: &Expression) -> bool {
    let mut names = Vec::new();
    expression.plain_names(&mut names);
    function.parameter(0) != Parameter::Value && function != Function::Calc && names.into_iter().all(is_reserved)
}

fn collect(text: &str, expression: &Expression, found: &mut Vec<Operand>) {
    let span = bare(text, &expression.span);
    let written = text.get(span.clone()).unwrap_or_default();
    let literal = || {
        let digits = written.replace(char::is_whitespace, "");
        Some(OperandKind::Literal {
            value: digits.trim_end_matches('%').parse().ok()?,
            is_percent: digits.ends_with('%'),
        })
    };
    let kind = match &expression.form {
        Form::Number(_) => literal(),
        Form::Word(name) if is_local(name) => Some(OperandKind::Local(name.clone())),
        Form::Word(_) => Some(OperandKind::Read(read_text(written))),
        Form::Call(function, _) if is_read(*function, expression) => Some(OperandKind::Read(read_text(written))),
        Form::Negate(_) if literal().is_some() => literal(),
        Form::Negate(inner) | Form::Not(inner) => return collect(text, inner, found),
        Form::Chain(first, rest) => {
            return [&**first]
                .into_iter()
                .chain(rest.iter().map(|(_, operand)| operand))
                .for_each(|part| collect(text, part, found));
        }
        Form::Call(function, arguments) => {
            let values =
                arguments.iter().enumerate().filter(|(index, _)| function.parameter(*index) == Parameter::Value);
            return values.for_each(|(_, argument)| collect(text, argument, found));
        }
    };
    found.extend(kind.map(|kind| Operand { span, kind }));
}

pub fn read_text(written: &str) -> String {
    tokens(written).map(|token| if token.kind == TokenKind::Comma { ", " } else { &written[token.span] }).collect()
}

/// The formula with one operand replaced.
pub fn replaced(text: &str, span: &Range<usize>, new: &str) -> Formula {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    // -2 ^ 2 is -4.
    let needs_brackets = new.starts_with('-') && after.trim_start().starts_with('^');
    let whole = if needs_brackets { format!("{before}({new}){after}") } else { format!("{before}{new}{after}") };
    whole.parse().ok().filter(|value: &f64| value.is_finite()).map_or_else(|| whole.as_str().into(), Formula::Constant)
}

/// Replaces each operand for which `new` gives text.
pub fn substitute(formula: &mut Formula, new: impl Fn(&OperandKind) -> Option<String>) {
    for Operand { span, kind } in operands(&formula.to_string()).into_iter().rev() {
        if let Some(new) = new(&kind) {
            *formula = replaced(&formula.to_string(), &span, &new);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(text: &str) -> Vec<&str> {
        operands(text).into_iter().map(|operand| &text[operand.span]).collect()
    }

    #[test]
    fn operands_are_the_leaves_that_hold_values() {
        assert_eq!(written("raw * 100 / (100 + max(target.Armor, -5))"), ["raw", "100", "100", "target.Armor", "-5"]);
        assert_eq!(written("if(chance(30%), caller(Data.X, 2), (level))"), ["30%", "caller(Data.X, 2)", "level"]);
        assert_eq!(written("curve(A.B, rank) + calc(C, snapshot(source.P))"), ["rank", "snapshot(source.P)"]);
        assert_eq!(written("1 +"), [""; 0]);
    }

    #[test]
    fn replacing_an_operand_keeps_the_meaning_of_the_rest() {
        assert_eq!(replaced("2 ^ x", &(0..1), "-3"), "(-3) ^ x".into());
        assert_eq!(replaced("raw", &(0..3), "4"), Formula::Constant(4.0));
    }
}
