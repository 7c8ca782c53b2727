//! Gives a time a new value by changing one number of its formula, and leaves the rest as it was written.

use std::ops::Range;

use gasworks_core::authoring::*;

use crate::edit::ranks::cell_text;

/// The step of the times that are written, in seconds.
pub(super) const FINEST: f64 = 1e-4;

/// Down, so that a game that steps by frames does not find frame 1 of 60, as 0.0167, in its second.
pub(super) fn as_written(seconds: f64) -> f64 {
    // A trace's times are rounded to microseconds, which must not cost a whole step.
    (seconds / FINEST + 0.05).floor() / FINEST.recip().round() + 0.0
}

/// How a number bears on the formula that it is in.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Whole,
    Factor,
    Term,
}

#[derive(Clone, Debug, PartialEq)]
struct Literal {
    span: Range<usize>,
    number: f64,
    part: Part,
    /// From 1, if it is in a cell of `by_level`.
    rank: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WrittenTime {
    pub formula: Formula,
    /// What it came to in the run.
    pub value: f64,
    /// `None` if the formula is a plain number.
    literal: Option<Literal>,
}

impl WrittenTime {
    /// `None` if no one number of it decides its value.
    pub fn of(formula: Formula, value: f64, level: f64) -> Option<Self> {
        let literal = match &formula {
            Formula::Constant(_) => None,
            Formula::Text(text) => Some(find(&parse(text).ok()?, Part::Whole, value, level)?),
        };
        Some(Self { formula, value, literal })
    }

    pub fn plain(value: f64) -> Self {
        Self { formula: value.into(), value, literal: None }
    }

    /// At 0 it would forget the rest of its formula, and could not be dragged back.
    pub fn is_scaled(&self) -> bool {
        self.literal.as_ref().is_some_and(|literal| literal.part == Part::Factor)
    }

    /// Which number changes, where that is not plain: "at rank 2", "by the 1 in 1 / source.Haste".
    pub fn caveat(&self) -> Option<String> {
        let literal = self.literal.as_ref()?;
        Some(match literal.rank {
            Some(rank) => format!("at rank {rank}"),
            None => format!("by the {} in {}", cell_text(literal.number), self.formula),
        })
    }

    pub fn changed_to(&self, value: f64) -> Formula {
        let Some(Literal { span, number, part, .. }) = &self.literal else { return as_written(value).into() };
        let number = match part {
            Part::Whole => as_written(value),
            Part::Term => as_written(number + value - self.value),
            // Five digits, since a factor may be of any size.
            Part::Factor => format!("{:.4e}", number * value / self.value).parse().unwrap_or(*number),
        };
        let mut text = self.formula.to_string();
        text.replace_range(span.clone(), &cell_text(number));
        text.as_str().into()
    }
}

fn find(expression: &Expression, part: Part, value: f64, level: f64) -> Option<Literal> {
    let literal = |number| Some(Literal { span: expression.span.clone(), number, part, rank: None });
    match &expression.form {
        Form::Number(_) if part == Part::Factor && value <= 0.0 => None,
        Form::Number(number) => literal(*number),
        // As a term is left that was dragged below 0.
        Form::Negate(inner) => match inner.form {
            Form::Number(number) if part != Part::Factor => literal(-number),
            _ => None,
        },
        Form::Call(Function::Live, inner) => find(inner.first()?, part, value, level),
        Form::Call(Function::ByLevel, cells) => {
            let rank = (level as usize).clamp(1, cells.len().max(1));
            Some(Literal { rank: Some(rank), ..find(cells.get(rank - 1)?, part, value, level)? })
        }
        // The trace does not say which was taken, so it has to be the only one with that value.
        Form::Call(Function::Pick | Function::If, arguments) if part == Part::Whole => {
            let mut taken = None;
            for choice in arguments.get(1..)? {
                let Form::Number(number) = choice.form else { return None };
                if (number - value).abs() < FINEST / 2.0 && taken.replace(choice).is_some() {
                    return None;
                }
            }
            find(taken?, part, value, level)
        }
        Form::Chain(first, rest) => {
            let (inner, keeps) = match (rest.first()?.0, part) {
                (Operator::Multiply | Operator::Divide, Part::Whole | Part::Factor) => {
                    (Part::Factor, Operator::Multiply)
                }
                (Operator::Add | Operator::Subtract, Part::Whole | Part::Term) => (Part::Term, Operator::Add),
                _ => return None,
            };
            let others = rest.iter().filter(|(operator, _)| *operator == keeps).map(|(_, operand)| operand);
            let found = [&**first].into_iter().chain(others).filter_map(|operand| find(operand, inner, value, level));
            // A rank's own cell goes before a number that all ranks share.
            found.min_by_key(|literal| literal.rank.is_none())
        }
        _ => None,
    }
}
