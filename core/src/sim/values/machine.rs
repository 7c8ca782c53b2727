//! Runs compiled formulas.

use std::cell::Cell;

use rand_core::Rng;
use rand_pcg::Pcg64;
use smallvec::SmallVec;

use super::{Context, whole};
use crate::formula::Function;
use crate::formula::tolerance::{self, is_finite, is_zero};
use crate::library::code::*;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::observe::Fault;

/// Calculations that each call the next twice double the work at every link.
const MAX_CALLS: u32 = 100_000;

const MAX_DICE: u32 = 10_000;

/// So many count as one unit of work (T6).
const DICE_PER_UNIT: u32 = 16;

/// A calculation's inputs and steps, while it runs.
pub(in crate::sim) type Locals = SmallVec<[f64; 16]>;

#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Machine {
    stack: Vec<f64>,
    /// `calc` calls in the formula being evaluated.
    calls: u32,
    /// While something only looks (T3), the copy of an actor's dice that it draws from.
    dry_run_rng: Option<Pcg64>,
    has_dry_run_faulted: bool,
    /// A formula has drawn, faulted or read the clock, so it need not come out the same again.
    is_impure: bool,
}

/// An instruction of a program. Its site is looked up only for a fault.
#[derive(Clone, Copy)]
pub(super) struct Position<'p>(&'p Program, &'p Instruction);

impl Position<'_> {
    #[cold]
    #[inline(never)]
    pub fn site(self) -> SiteId {
        self.0.label_of(self.1).site
    }
}

impl Machine {
    /// Says whether the fault counts, which it does not for one who only looks.
    pub fn note_fault(&mut self) -> bool {
        self.is_impure = true;
        self.has_dry_run_faulted |= self.dry_run_rng.is_some();
        self.dry_run_rng.is_none()
    }

    #[inline]
    fn pop(&mut self) -> f64 {
        self.stack.pop().expect("compiled code pushes before it pops")
    }
}

/// The value of a [`ShortForm`], unless it needs a call or is not finite.
#[inline(always)]
pub(super) fn short_arithmetic(first: f64, second: Option<(Binary, f64)>, then: Option<(Binary, f64)>) -> Option<f64> {
    let mut value = first;
    if let Some((binary, right)) = second {
        value = binary.apply_inline(value, right)?;
    }
    if let Some((binary, right)) = then {
        value = binary.apply_inline(value, right)?;
    }
    is_finite(value).then_some(value + 0.0)
}

impl Sim<'_> {
    /// A formula's value, which is always finite (T5).
    #[inline(always)]
    pub fn evaluate(&mut self, code: &Code, context: &Context) -> f64 {
        match code.body {
            Body::Constant(value) => {
                if self.is_traced() {
                    self.sample(code.site, value);
                }
                value
            }
            Body::Program(ref program) if self.is_traced() => self.enter::<true>(program, context),
            Body::Program(ref program) => self.enter::<false>(program, context),
        }
    }

    #[inline(always)]
    pub fn holds(&mut self, condition: Option<&Code>, context: &Context) -> bool {
        condition.is_none_or(|condition| !is_zero(self.evaluate(condition, context)))
    }

    pub fn count_or_all(&mut self, count: &Option<Code>, context: &Context) -> u32 {
        count.as_ref().map_or(u32::MAX, |count| whole(self.evaluate(count, context)))
    }

    /// Looks without drawing a random number or recording a fault (T3).
    #[inline]
    pub fn dry_run<R>(&mut self, as_actor: ActorId, dry_run: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.scratch.machine.dry_run_rng.replace(self.store.actors[as_actor].rng.clone());
        self.scratch.machine.has_dry_run_faulted = false;
        let result = dry_run(self);
        self.scratch.machine.dry_run_rng = outer;
        result
    }

    pub(in crate::sim) fn is_dry_run(&self) -> bool {
        self.scratch.machine.dry_run_rng.is_some()
    }

    /// Looks at a formula's value. It has none if it, or a calculation that it calls, would fault (K6).
    pub fn measure(&mut self, formula: &Code, context: &Context) -> Option<f64> {
        let value = self.dry_run(context.spec.source, |this| this.evaluate(formula, context));
        (!self.scratch.machine.has_dry_run_faulted).then_some(value)
    }

    /// Something was read that changes with no signal.
    pub(in crate::sim) fn note_clock_read(&mut self) {
        self.scratch.machine.is_impure = true;
    }

    /// Also says whether its formulas will come out the same for as long as nothing that they read changes.
    #[inline]
    pub(in crate::sim) fn with_purity_check<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> (R, bool) {
        self.scratch.machine.is_impure = false;
        let result = run(self);
        (result, !self.scratch.machine.is_impure)
    }

    /// This and `run` are compiled twice, so that with no trace there is not even a test for one.
    #[inline(never)]
    fn enter<const TRACED: bool>(&mut self, program: &Program, context: &Context) -> f64 {
        if let Some(form) = &program.short_form
            && let Some(value) = self.run_short_form::<TRACED>(form, &program.labels, context)
        {
            return value;
        }
        self.scratch.machine.calls = 0;
        self.run::<TRACED>(program, context)
    }

    /// `None`, with nothing told, if it takes more than plain values and plain arithmetic.
    #[inline(always)]
    fn run_short_form<const TRACED: bool>(
        &mut self,
        form: &ShortForm,
        labels: &[Label],
        context: &Context,
    ) -> Option<f64> {
        let read = |operand| match operand {
            Operand::Local(local) => Some(context.locals[local as usize].get()),
            Operand::Attribute(who, attribute) => self.plain_value(context, who, attribute),
            Operand::Value => Some(context.payload.value),
            Operand::Level => Some(context.spec.level),
            Operand::Reply => Some(self.scratch.reply),
        };
        let first = read(form.first)?;
        let second = match form.second {
            Some((binary, operand)) => Some((binary, read(operand)?)),
            None => None,
        };
        let value = short_arithmetic(first, second, form.then)?;
        if TRACED {
            self.note_input(&labels[0], first);
            if let Some((_, second)) = second {
                self.note_input(&labels[1], second);
            }
            self.sample(labels[0].site, value);
        }
        Some(value)
    }

    #[inline(always)]
    fn run_program(&mut self, program: &Program, context: &Context) -> f64 {
        if self.is_traced() { self.run::<true>(program, context) } else { self.run::<false>(program, context) }
    }

    #[inline(always)]
    fn plain_value(&self, context: &Context, who: Who, attribute: AttributeId) -> Option<f64> {
        self.store.plain_value(self.store.slot(self.actor_in(context, who), attribute))
    }

    #[inline(never)]
    fn run<const TRACED: bool>(&mut self, program: &Program, context: &Context) -> f64 {
        let (mut rest, mut register) = (program.instructions.iter(), 0.0);
        while let Some(instruction) = rest.next() {
            let at = Position(program, instruction);
            // A value that was read, which a trace may show as an input.
            macro_rules! input {
                ($value:expr) => {{
                    let value: f64 = $value;
                    if TRACED {
                        self.note_input(program.label_of(instruction), value);
                    }
                    value
                }};
            }
            macro_rules! attribute {
                ($who:expr, $attribute:expr) => {
                    input!(match self.plain_value(context, $who, $attribute) {
                        Some(value) => value,
                        None => self.read_current($who, $attribute, context, at),
                    })
                };
            }
            macro_rules! skip {
                ($count:expr) => {
                    rest = rest.as_slice()[$count as usize..].iter()
                };
            }

            match *instruction {
                Instruction::Constant(value) => register = value,
                Instruction::Local(index) => register = input!(context.locals[index as usize].get()),
                Instruction::Attribute(who, attribute) => register = attribute!(who, attribute),
                Instruction::HasTag(who, tag) => {
                    register = input!(self.has_tag(self.actor_in(context, who), tag).into())
                }
                Instruction::EffectTag(tag) => register = input!(context.spec.origin.has_tag(self.library, tag).into()),
                Instruction::Read(ref read) => register = input!(self.read(read, register, context, at)),
                Instruction::Push => self.scratch.machine.stack.push(register),
                Instruction::WithConstant(binary, right) => register = binary.apply(register, right),
                Instruction::WithLocal(binary, index) => {
                    register = binary.apply(register, input!(context.locals[index as usize].get()))
                }
                Instruction::WithAttribute(binary, who, attribute) => {
                    register = binary.apply(register, attribute!(who, attribute));
                }
                Instruction::WithShare(binary, who, attribute, share) => {
                    register = binary.apply(register, share * attribute!(who, attribute));
                }
                Instruction::ConstantWith(binary, left) => register = binary.apply(left, register),
                Instruction::WithPushed(binary) => register = binary.apply(self.scratch.machine.pop(), register),
                Instruction::Negate => register = -register,
                Instruction::Not => register = is_zero(register).into(),
                Instruction::Truth => register = input!((!is_zero(register)).into()),
                Instruction::Math(function) => register = self.math(function, register),
                Instruction::Jump(count) => skip!(count),
                Instruction::JumpIfZero(count) if is_zero(register) => skip!(count),
                Instruction::And(count) if is_zero(register) => {
                    register = 0.0;
                    skip!(count);
                }
                Instruction::Or(count) if !is_zero(register) => {
                    register = 1.0;
                    skip!(count);
                }
                Instruction::JumpIfZero(_) | Instruction::And(_) | Instruction::Or(_) => {}
                Instruction::Pick(choices) => skip!((tolerance::floor(register) as u32).min(choices - 1)),
                Instruction::CallerOr(tag, count) => {
                    if let Some(value) = context.spec.caller_value(tag) {
                        register = value;
                        skip!(count);
                    }
                }
                Instruction::Join => register = input!(register),
                Instruction::Step(index) => {
                    let value = self.result::<TRACED>(register, context, at);
                    context.locals[index as usize].set(value);
                    if TRACED {
                        self.note_step(program.label_of(instruction).site, value);
                    }
                }
                Instruction::Return => return self.result::<TRACED>(register, context, at),
            }
        }
        register
    }

    #[inline(always)]
    fn result<const TRACED: bool>(&mut self, register: f64, context: &Context, at: Position) -> f64 {
        // Adding zero turns -0 into 0.
        let mut value = register + 0.0;
        if !is_finite(value) {
            self.fault(context.target(), Fault::NotFinite, at.site());
            value = 0.0;
        }
        if TRACED {
            self.sample(at.0.label_of(at.1).site, value);
        }
        value
    }

    /// What an observer could not work out has no value, and is not shown as 0 (K6).
    #[inline(never)]
    pub(super) fn sample(&mut self, site: SiteId, value: f64) {
        let is_void = self.scratch.machine.has_dry_run_faulted && self.is_dry_run();
        if !is_void && !self.scratch.settling.is_put_off() {
            self.note_sample(site, value);
        }
    }

    #[inline(never)]
    fn math(&mut self, function: Function, last: f64) -> f64 {
        let machine = &mut self.scratch.machine;
        match function {
            Function::Clamp => {
                let low = machine.pop();
                machine.pop().max(low).min(last) + 0.0
            }
            Function::Lerp => {
                let (to, from) = (machine.pop(), machine.pop());
                from + (to - from) * last
            }
            _ => apply_unary(function, last),
        }
    }
}

/// Dice (T3).
impl Sim<'_> {
    /// The draw for a chance, which is made even when the outcome is certain.
    pub(in crate::sim) fn roll(&mut self, chance: f64, actor: ActorId) -> f64 {
        self.tally.is_random |= chance > 0.0 && chance < 1.0;
        self.scratch.machine.is_impure = true;
        let rng = self.scratch.machine.dry_run_rng.as_mut().unwrap_or(self.store.rng(actor));
        // Uniform in [0, 1), from the top 53 bits.
        (rng.next_u64() >> 11) as i64 as f64 / (1_u64 << 53) as f64
    }

    /// `roll(n, sides)`, whose n is on the stack.
    pub(super) fn roll_dice(&mut self, sides: f64, context: &Context, at: Position) -> f64 {
        let count = whole(self.scratch.machine.pop());
        if count > MAX_DICE {
            self.fault(context.target(), Fault::TooManyDice, at.site());
            return 0.0;
        } else if !self.is_dry_run() {
            self.limits.add_work((count / DICE_PER_UNIT) as usize);
        }
        let (chance, mut sum) = (if sides == 0.0 || sides == 1.0 { 1.0 } else { 0.5 }, 0.0);
        for _ in 0..count {
            sum += 1.0 + (self.roll(chance, context.spec.source) * sides).floor();
        }
        sum
    }
}

/// Calculations.
impl Sim<'_> {
    /// `calc(…)`, whose arguments are on the stack.
    pub(super) fn call(&mut self, calculation: &CalculationDef, arguments: usize, context: &Context) -> f64 {
        let (mut locals, stack) = (Locals::from_slice(&calculation.locals), &mut self.scratch.machine.stack);
        for local in locals[..arguments].iter_mut().rev() {
            *local = stack.pop().expect("its arguments were pushed");
        }
        self.scratch.machine.calls += 1;
        if !self.is_dry_run() {
            self.limits.add_work(1);
        }
        let mut value = f64::NAN;
        if let Some(result) = &calculation.result
            && self.scratch.machine.calls <= MAX_CALLS
        {
            let context = Context { locals: Cell::from_mut(&mut locals[..]).as_slice_of_cells(), ..*context };
            self.run_program(&calculation.steps, &context);
            value = match &result.body {
                Body::Constant(_) => self.evaluate(result, &context),
                // The calls so far still count.
                Body::Program(program) => self.run_program(program, &context),
            };
        }
        if self.scratch.machine.calls > MAX_CALLS { f64::NAN } else { value }
    }

    #[inline]
    pub(in crate::sim) fn evaluate_steps(&mut self, calculation: &CalculationDef, context: &Context) {
        if !calculation.steps.instructions.is_empty() {
            self.scratch.machine.calls = 0;
            self.run_program(&calculation.steps, context);
        }
    }
}
