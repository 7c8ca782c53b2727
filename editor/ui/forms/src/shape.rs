//! Unreal's four kinds of magnitude, as shapes of formula: `coefficient * (core + before) + after`.

use std::fmt;

use gasworks_core::authoring::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Shaped {
    pub coefficient: f64,
    pub core: Core,
    pub before: f64,
    pub after: f64,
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

fn constant(expression: &Expression) -> Option<f64> {
    match &expression.form {
        Form::Number(value) => Some(*value),
        Form::Negate(inner) => constant(inner).map(|value| -value),
        _ => None,
    }
}

/// Splits `x + 2` into `x` and 2, and anything else into itself and 0.
fn without_addition(expression: &Expression) -> (&Expression, f64) {
    let Form::Chain(first, rest) = &expression.form else { return (expression, 0.0) };
    let added = match &rest[..] {
        [(Operator::Add, added)] => constant(added),
        [(Operator::Subtract, taken)] => constant(taken).map(|taken| -taken),
        _ => None,
    };
    added.map_or((expression, 0.0), |added| (first, added))
}

impl Shaped {
    pub fn of(text: &str) -> Option<Self> {
        let expression = parse(text).ok()?;
        let (product, after) = without_addition(&expression);
        let (coefficient, sum) = match &product.form {
            Form::Negate(inner) => (-1.0, &**inner),
            Form::Chain(first, rest) if matches!(rest[..], [(Operator::Multiply, _)]) => (constant(first)?, &rest[0].1),
            _ => (1.0, product),
        };
        let (core, before) = without_addition(sum);
        let core = Core::of(core)?;
        (core.takes_additions() || (before == 0.0 && after == 0.0)).then_some(Self { coefficient, core, before, after })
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
        let plus = |value: f64| {
            if value == 0.0 {
                String::new()
            } else {
                format!(" {} {}", if value < 0.0 { '-' } else { '+' }, value.abs())
            }
        };
        // With no coefficient, `(x + 2)` would read back as an addition afterwards.
        if *coefficient != 1.0 || *before != 0.0 {
            write!(f, "{} * ", coefficient + 0.0)?;
        }
        if *before == 0.0 {
            write!(f, "{core}{}", plus(*after))
        } else {
            write!(f, "({core}{}){}", plus(*before), plus(*after))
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
        ] {
            assert_eq!(Shaped::of(text).unwrap().to_string(), text);
        }
        assert_eq!(Shaped::of("-caller(Data.Cost)").unwrap().coefficient, -1.0);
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
