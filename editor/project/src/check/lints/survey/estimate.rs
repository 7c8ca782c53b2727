//! What a formula can come to, where numbers, curves and calculations alone decide that.

use super::*;

/// Parts of formulas looked at for one estimate. It also ends loops of steps and calculations.
const MOST_WORK: u32 = 200;
const LEVELS: Estimate = Estimate { least: 1.0, most: 1000.0 };

#[derive(Clone, Copy)]
pub struct Estimate {
    pub least: f64,
    pub most: f64,
}

impl Estimate {
    pub fn of(bundle: &TrackedBundle, formula: &Formula) -> Option<Self> {
        Estimator { bundle, work: 0 }.formula(formula, None)
    }

    /// The one value that it can have.
    pub fn exact(bundle: &TrackedBundle, formula: &Formula) -> Option<f64> {
        Self::of(bundle, formula).filter(|estimate| estimate.least == estimate.most).map(|estimate| estimate.least)
    }

    fn around(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let around = values.into_iter().map(|value| Self { least: value, most: value });
        around
            .reduce(|one, other| Self { least: one.least.min(other.least), most: one.most.max(other.most) })
            .filter(|estimate| estimate.least.is_finite() && estimate.most.is_finite())
    }

    fn combined(self, operator: Operator, other: Self) -> Option<Self> {
        let apply: fn(f64, f64) -> f64 = match operator {
            Operator::Add => |left, right| left + right,
            Operator::Subtract => |left, right| left - right,
            Operator::Multiply => |left, right| left * right,
            Operator::Divide if other.least > 0.0 || other.most < 0.0 => |left, right| left / right,
            _ => return None,
        };
        Self::around([self.least, self.most].map(|left| [apply(left, other.least), apply(left, other.most)]).concat())
    }
}

struct Estimator<'b> {
    bundle: &'b TrackedBundle<'b>,
    work: u32,
}

/// The calculation that a formula is in, and its arguments.
type Call<'c> = Option<(&'c Calculation, &'c [Option<Estimate>])>;

impl Estimator<'_> {
    fn formula(&mut self, formula: &Formula, call: Call) -> Option<Estimate> {
        match formula {
            Formula::Constant(value) => Estimate::around([*value]),
            Formula::Text(text) => self.expression(&parse(text).ok()?, call),
        }
    }

    fn expression(&mut self, expression: &Expression, call: Call) -> Option<Estimate> {
        self.work += 1;
        match &expression.form {
            _ if self.work > MOST_WORK => None,
            Form::Number(value) => Estimate::around([*value]),
            Form::Word(word) if word.key().parse() == Ok(Term::Level) => Some(LEVELS),
            Form::Word(word) => {
                let (calculation, arguments) = call?;
                match calculation.inputs.position(word) {
                    Some(input) => *arguments.get(input).unwrap_or(&Estimate::around([calculation.inputs[input].1.0])),
                    None => self.formula(calculation.steps.find(word)?, call),
                }
            }
            Form::Negate(operand) => {
                self.expression(operand, call).map(|Estimate { least, most }| Estimate { least: -most, most: -least })
            }
            Form::Chain(first, rest) => {
                let first = self.expression(first, call)?;
                rest.iter()
                    .try_fold(first, |left, (operator, right)| left.combined(*operator, self.expression(right, call)?))
            }
            Form::Call(Function::Curve, arguments) => {
                let (_, table, row) = self.bundle.curve(arguments.first()?.word()?)?;
                let (_, keys) = &table.curves[row];
                let curve = Curve::new(table, keys).ok()?;
                // Only at the level is it known how far it may be extended.
                let is_bounded = table.beyond == Beyond::Hold || arguments.len() == 1;
                let ends = [curve.at(LEVELS.least), curve.at(LEVELS.most)];
                let mut values: Vec<f64> = keys.iter().map(|key| key.value).chain(ends).collect();
                // A cubic stretch stays between its Bézier points, which automatic tangents keep between its keys (V11).
                for pair in keys.windows(2) {
                    let third = (pair[1].level - pair[0].level) / 3.0;
                    values.extend(pair[0].shape.leave.map(|slope| pair[0].value + slope.0 * third));
                    values.extend(pair[1].shape.arrive.map(|slope| pair[1].value - slope.0 * third));
                }
                Estimate::around(values).filter(|_| is_bounded)
            }
            Form::Call(Function::Calc, arguments) => {
                let (name, arguments) = arguments.split_first()?;
                let calculation = self.bundle.get::<Calculation>(name.word()?)?;
                let arguments: Vec<_> = arguments.iter().map(|argument| self.expression(argument, call)).collect();
                self.formula(calculation.result.as_ref()?, Some((calculation, &arguments)))
            }
            Form::Call(Function::Live, length) => self.expression(length.first()?, call),
            Form::Call(Function::ByLevel, ranks) => {
                let ranks: Option<Vec<_>> = ranks.iter().map(|rank| self.expression(rank, call)).collect();
                Estimate::around(ranks?.into_iter().flat_map(|rank| [rank.least, rank.most]))
            }
            Form::Call(Function::Roll, dice) => {
                let [count, sides] = [dice.first()?, dice.last()?].map(|number| self.expression(number, call));
                let (count, sides) =
                    count.zip(sides).filter(|(count, sides)| count.least >= 0.0 && sides.least >= 1.0)?;
                Estimate::around([count.least.round(), count.most.round() * sides.most.ceil()])
            }
            Form::Not(_) | Form::Call(..) => None,
        }
    }
}
