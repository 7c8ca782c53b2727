//! Unreal's four kinds of magnitude, as shapes of formula: `coefficient * (core + before) + after`.

use std::fmt;

use gasworks_core::authoring::*;
use gasworks_project::edit::ranks::{Ranks, is_plain, negated};

/// Each of its three numbers is a constant or a `by_level`.
#[derive(Clone, Debug, PartialEq)]
pub struct Shaped {
    pub coefficient: Formula,
    pub core: Core,
    pub before: Formula,
    pub after: Formula,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Core {
    Curve(Name),
    Attribute { who: Name, attribute: AttributeName, part: Part, is_snapshot: bool },
    Calculation(CalculationName),
    Caller(Tag),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Current,
    Base,
    Bonus,
}

impl Core {
    /// A scalable float and a set-by-caller value are only ever multiplied.
    pub fn takes_additions(&self) -> bool {
        matches!(self, Self::Attribute { .. } | Self::Calculation(_))
    }

    fn of(expression: &Expression) -> Option<Self> {
        let read = |read: &Expression, part| {
            let (who, attribute) = read.attribute_read()?;
            Some(Self::Attribute { who, attribute: attribute.into(), part, is_snapshot: false })
        };
        let Form::Call(function, arguments) = &expression.form else { return read(expression, Part::Current) };
        let [only] = &arguments[..] else { return None };
        match function {
            Function::Curve => Some(Self::Curve(only.word()?.clone())),
            Function::Calc => Some(Self::Calculation(only.word()?.clone().into())),
            Function::Caller => Some(Self::Caller(only.word()?.clone().into())),
            Function::Base => read(only, Part::Base),
            Function::Bonus => read(only, Part::Bonus),
            Function::Snapshot => match Self::of(only)? {
                Self::Attribute { who, attribute, part, is_snapshot: false } => {
                    Some(Self::Attribute { who, attribute, part, is_snapshot: true })
                }
                _ => None,
            },
            _ => None,
        }
    }
}

fn number(text: &str, expression: &Expression) -> Option<Formula> {
    match &expression.form {
        Form::Number(value) => Some((*value).into()),
        Form::Negate(inner) => number(text, inner).map(|number| negated(&number)),
        _ => Ranks::in_text(text, expression).map(|ranks| ranks.to_string().as_str().into()),
    }
}

/// Splits `x + 2` into `x` and 2, and anything else into itself and 0.
fn without_addition<'e>(text: &str, expression: &'e Expression) -> (&'e Expression, Formula) {
    let Form::Chain(first, rest) = &expression.form else { return (expression, Formula::default()) };
    let added = match &rest[..] {
        [(Operator::Add, added)] => number(text, added),
        [(Operator::Subtract, taken)] => number(text, taken).map(|taken| negated(&taken)),
        _ => None,
    };
    added.map_or((expression, Formula::default()), |added| (first, added))
}

impl Shaped {
    pub fn of(text: &str) -> Option<Self> {
        let expression = parse(text).ok()?;
        let (product, after) = without_addition(text, &expression);
        let (coefficient, sum) = match &product.form {
            Form::Negate(inner) => ((-1.0).into(), &**inner),
            Form::Chain(first, rest) if matches!(rest[..], [(Operator::Multiply, _)]) => {
                (number(text, first)?, &rest[0].1)
            }
            _ => (Formula::ONE, product),
        };
        let (core, before) = without_addition(text, sum);
        let core = Core::of(core)?;
        let has_additions = before != Formula::default() || after != Formula::default();
        (core.takes_additions() || !has_additions).then_some(Self { coefficient, core, before, after })
    }
}

impl fmt::Display for Core {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Curve(name) => write!(f, "curve({})", quoted(name.as_str())),
            Self::Calculation(name) => write!(f, "calc({})", quoted(name.as_str())),
            Self::Caller(tag) => write!(f, "caller({})", quoted(tag.as_str())),
            Self::Attribute { who, attribute, part, is_snapshot } => {
                let read = format!("{}.{}", quoted(who.as_str()), quoted(attribute.as_str()));
                let read = match part {
                    Part::Current => read,
                    Part::Base => format!("base({read})"),
                    Part::Bonus => format!("bonus({read})"),
                };
                if *is_snapshot { write!(f, "snapshot({read})") } else { f.write_str(&read) }
            }
        }
    }
}

impl fmt::Display for Shaped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { coefficient, core, before, after } = self;
        let operand = |number: &Formula| match number {
            Formula::Constant(value) => (value + 0.0).to_string(),
            Formula::Text(text) if is_plain(number) => text.to_string(),
            // What is left of a list whose one cell is a formula.
            Formula::Text(text) => format!("({text})"),
        };
        let plus = |number: &Formula| match number {
            Formula::Constant(0.0) => String::new(),
            Formula::Constant(value) if *value < 0.0 => format!(" - {}", -value),
            _ => format!(" + {}", operand(number)),
        };
        let adds_before = *before != Formula::default();
        // With no coefficient, `(x + 2)` would read back as an addition afterwards.
        if *coefficient != Formula::ONE || adds_before {
            write!(f, "{} * ", operand(coefficient))?;
        }
        if adds_before {
            write!(f, "({core}{}){}", plus(before), plus(after))
        } else {
            write!(f, "{core}{}", plus(after))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_four_kinds_are_recognised_and_written_back() {
        for text in [
            "1.5 * curve(Damage.Fireball)",
            "curve('Damage.Fire Bolt')",
            "0.25 * (snapshot(source.Vigor) + 2) + 6",
            "1 * (bonus(target.'Move Speed') - 2)",
            "-2 * (calc(MaxHealth) + 1) - 5",
            "caller(Data.Damage)",
            "by_level(50%, 0.6) * source.Power + by_level(-80, -120)",
        ] {
            assert_eq!(Shaped::of(text).unwrap().to_string(), text);
        }
        assert_eq!(Shaped::of("-caller(Data.Cost)").unwrap().coefficient, (-1.0).into());
        assert_eq!(Shaped::of("source.A - by_level(1, 2)").unwrap().after, "by_level(-1, -2)".into());
    }

    #[test]
    fn anything_else_is_a_free_formula() {
        for text in [
            "curve(A.B) + 1",
            "curve(A.B, 2)",
            "caller(A, 3)",
            "source.A * source.B",
            "2 * source.A * 3",
            "level",
            "5",
            "2 *",
        ] {
            assert_eq!(Shaped::of(text), None, "{text}");
        }
    }
}
