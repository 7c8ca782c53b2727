//! Operators, branches, and the functions of their arguments alone.

use super::*;

impl Emitter<'_, '_> {
    pub(super) fn expression(&mut self, expression: &Expression) {
        match &expression.form {
            Form::Number(value) => _ = self.emit(Instruction::Constant(*value)),
            Form::Negate(operand) => {
                self.expression(operand);
                self.emit(Instruction::Negate);
            }
            Form::Not(operand) => {
                self.expression(operand);
                self.emit(Instruction::Not);
            }
            Form::Chain(first, rest) => {
                self.expression(first);
                rest.iter().for_each(|(operator, operand)| self.operator(*operator, operand));
            }
            Form::Call(function, arguments) if self.arithmetic(*function, arguments) => {}
            Form::Word(_) | Form::Call(..) => {
                let instruction = self.read(expression, false);
                let index = self.emit(instruction);
                self.labels[index] = Some(expression.span.clone());
            }
        }
    }

    fn operator(&mut self, operator: Operator, operand: &Expression) {
        let truth = |this: &mut Self| {
            this.expression(operand);
            this.emit(Instruction::Truth);
        };
        match operator {
            Operator::And => self.branch(truth, |this| _ = this.emit(Instruction::Constant(0.0))),
            Operator::Or => self.branch(|this| _ = this.emit(Instruction::Constant(1.0)), truth),
            _ => {
                self.expression(operand);
                self.emit(Instruction::Binary(operator));
            }
        }
    }

    fn branch(&mut self, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let skip_then = self.emit(Instruction::JumpIfZero(0));
        then(self);
        let skip_otherwise = self.emit(Instruction::Jump(0));
        self.land(skip_then);
        otherwise(self);
        self.land(skip_otherwise);
    }

    /// Compiles a function of its arguments alone. Says whether it was one.
    fn arithmetic(&mut self, function: Function, arguments: &[Expression]) -> bool {
        use Function::*;
        match function {
            Min | Max => {
                self.expression(&arguments[0]);
                for argument in &arguments[1..] {
                    self.expression(argument);
                    self.emit(Instruction::Math(function));
                }
            }
            Clamp | Abs | Floor | Ceil | Round | Sqrt | Ln | Exp | Mod | Lerp => {
                arguments.iter().for_each(|argument| self.expression(argument));
                self.emit(Instruction::Math(function));
            }
            If => {
                self.expression(&arguments[0]);
                self.branch(|this| this.expression(&arguments[1]), |this| this.expression(&arguments[2]));
            }
            Pick => {
                self.expression(&arguments[0]);
                self.emit(Instruction::Pick(arguments.len() as u32 - 1));
                let starts: Vec<usize> = arguments[1..].iter().map(|_| self.emit(Instruction::Jump(0))).collect();
                let mut ends = Vec::new();
                for (start, argument) in starts.into_iter().zip(&arguments[1..]) {
                    self.land(start);
                    self.expression(argument);
                    ends.push(self.emit(Instruction::Jump(0)));
                }
                ends.into_iter().for_each(|end| self.land(end));
            }
            _ => return false,
        }
        true
    }
}
