//! Operators, branches, and the functions of their arguments alone. Arithmetic on plain numbers is folded.

use super::*;
use crate::formula::tolerance::is_zero;

/// What is known of an expression's value before it runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Known {
    /// No instruction has been emitted for it.
    Constant(f64),
    ZeroOrOne,
    Finite,
    Nothing,
}

impl Known {
    pub fn is_finite(self) -> bool {
        if let Self::Constant(value) = self { value.is_finite() } else { self != Self::Nothing }
    }

    /// Of a value that is one of two.
    fn or(self, other: Self) -> Self {
        if self.is_finite() && other.is_finite() { Self::Finite } else { Self::Nothing }
    }
}

impl Emitter<'_, '_> {
    /// Leaves the value in the register, a constant too.
    pub(super) fn load(&mut self, expression: &Expression) -> Known {
        let known = self.expression(expression);
        self.emit_if_constant(known);
        known
    }

    pub(super) fn emit_if_constant(&mut self, known: Known) {
        if let Known::Constant(value) = known {
            self.emit(Instruction::Constant(value));
        }
    }

    pub(super) fn expression(&mut self, expression: &Expression) -> Known {
        match &expression.form {
            Form::Number(value) => Known::Constant(*value),
            Form::Negate(operand) => match self.expression(operand) {
                Known::Constant(value) => Known::Constant(-value),
                known => {
                    self.emit(Instruction::Negate);
                    known.or(Known::Finite)
                }
            },
            Form::Not(operand) => match self.expression(operand) {
                Known::Constant(value) => Known::Constant(is_zero(value).into()),
                _ => {
                    self.emit(Instruction::Not);
                    Known::ZeroOrOne
                }
            },
            Form::Chain(first, rest) => {
                let mut left = self.expression(first);
                for (operator, operand) in rest {
                    left = self.operator(left, *operator, operand);
                }
                left
            }
            Form::Call(function, arguments) if let Some(known) = self.arithmetic(*function, arguments) => known,
            Form::Word(_) | Form::Call(..) => {
                let (instruction, known) = self.read(expression, false);
                let index = self.emit(instruction);
                self.spans[index] = Some(expression.span.clone());
                known
            }
        }
    }

    fn operator(&mut self, left: Known, operator: Operator, operand: &Expression) -> Known {
        let binary = match operator {
            Operator::And => return self.short_circuit(left, Instruction::And(0), operand),
            Operator::Or => return self.short_circuit(left, Instruction::Or(0), operand),
            Operator::Equal => Binary::Equal,
            Operator::NotEqual => Binary::NotEqual,
            Operator::Less => Binary::Less,
            Operator::LessOrEqual => Binary::LessOrEqual,
            Operator::Greater => Binary::Greater,
            Operator::GreaterOrEqual => Binary::GreaterOrEqual,
            Operator::Add => Binary::Add,
            Operator::Subtract => Binary::Subtract,
            Operator::Multiply => Binary::Multiply,
            Operator::Divide => Binary::Divide,
            Operator::Power => Binary::Power,
        };
        match self.binary(left, binary, operand) {
            Known::Nothing if operator.is_test() => Known::ZeroOrOne,
            known => known,
        }
    }

    fn short_circuit(&mut self, left: Known, jump: Instruction, operand: &Expression) -> Known {
        self.emit_if_constant(left);
        let jump = self.emit(jump);
        if self.load(operand) != Known::ZeroOrOne {
            self.emit(Instruction::Truth);
        }
        self.land(jump);
        Known::ZeroOrOne
    }

    /// A constant, a local or an attribute is an operand of the instruction itself, and needs no stack.
    fn binary(&mut self, left: Known, binary: Binary, operand: &Expression) -> Known {
        if let Known::Constant(left) = left {
            if let Known::Constant(right) = self.expression(operand) {
                return Known::Constant(binary.apply(left, right));
            }
            self.emit(Instruction::ConstantWith(binary, left));
            return Known::Nothing;
        }
        let push = self.emit(Instruction::Push);
        let right = self.expression(operand);
        let fused = match (right, &self.instructions[push + 1..]) {
            (Known::Constant(right), _) => Instruction::WithConstant(binary, right),
            (_, &[Instruction::Local(local)]) => Instruction::WithLocal(binary, local),
            (_, &[Instruction::Attribute(who, attribute)]) => Instruction::WithAttribute(binary, who, attribute),
            (
                _,
                &[
                    Instruction::Attribute(who, attribute),
                    Instruction::ConstantWith(Binary::Multiply, share)
                    | Instruction::WithConstant(Binary::Multiply, share),
                ],
            ) => Instruction::WithShare(binary, who, attribute, share),
            _ => {
                self.emit(Instruction::WithPushed(binary));
                return Known::Nothing;
            }
        };
        self.instructions.truncate(push);
        self.instructions.push(fused);
        self.spans.remove(push);
        self.spans.resize(push + 1, None);
        Known::Nothing
    }

    /// Compiles a function of its arguments alone, if it is one.
    fn arithmetic(&mut self, function: Function, arguments: &[Expression]) -> Option<Known> {
        use Function::*;
        Some(match function {
            Min => self.fold(Binary::Min, arguments),
            Max => self.fold(Binary::Max, arguments),
            Mod => self.fold(Binary::Mod, arguments),
            Abs | Floor | Ceil | Round | Sqrt | Ln | Exp => match self.expression(&arguments[0]) {
                Known::Constant(value) => Known::Constant(apply_unary(function, value)),
                _ => {
                    self.emit(Instruction::Math(function));
                    Known::Nothing
                }
            },
            Clamp | Lerp => {
                self.push_all(&arguments[..2]);
                self.load(&arguments[2]);
                self.emit(Instruction::Math(function));
                Known::Nothing
            }
            If => {
                self.load(&arguments[0]);
                let skip_then = self.emit(Instruction::JumpIfZero(0));
                let then = self.load(&arguments[1]);
                let skip_otherwise = self.emit(Instruction::Jump(0));
                self.land(skip_then);
                let otherwise = self.load(&arguments[2]);
                self.land(skip_otherwise);
                then.or(otherwise)
            }
            Pick => {
                self.load(&arguments[0]);
                self.pick(&arguments[1..])
            }
            _ => return None,
        })
    }

    fn fold(&mut self, binary: Binary, arguments: &[Expression]) -> Known {
        let mut left = self.expression(&arguments[0]);
        for argument in &arguments[1..] {
            left = self.binary(left, binary, argument);
        }
        left
    }

    pub(super) fn push_all(&mut self, arguments: &[Expression]) {
        for argument in arguments {
            self.load(argument);
            self.emit(Instruction::Push);
        }
    }

    /// The index is in the register.
    pub(super) fn pick(&mut self, choices: &[Expression]) -> Known {
        self.emit(Instruction::Pick(choices.len() as u32));
        let starts: Vec<usize> = choices.iter().map(|_| self.emit(Instruction::Jump(0))).collect();
        let (mut ends, mut known) = (Vec::new(), Known::Finite);
        for (start, choice) in starts.into_iter().zip(choices) {
            self.land(start);
            known = known.or(self.load(choice));
            ends.push(self.emit(Instruction::Jump(0)));
        }
        for end in ends {
            self.land(end);
        }
        known
    }
}
