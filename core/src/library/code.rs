//! A compiled formula: instructions for a machine with one register and a stack, with every name an index.

use std::ops::Range;

use super::reads::Reads;
use super::{AbilityId, ActorId, AttributeId, CalculationId, CurveId, EffectId, Id, NameHash, SiteId, TagId};
use crate::formula::tolerance::{self, at_most, equal, less};
use crate::formula::{Function, Term};

#[derive(Clone, Debug)]
pub(crate) struct Code {
    pub site: SiteId,
    /// It is a length of time that stands in `live(…)` (L1).
    pub is_live: bool,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    /// Always finite. Arithmetic on plain numbers is folded into one.
    Constant(f64),
    Program(Box<Program>),
}

impl Code {
    #[inline]
    pub fn constant(&self) -> Option<f64> {
        if let Body::Constant(value) = self.body { Some(value) } else { None }
    }

    pub fn instructions(&self) -> &[Instruction] {
        if let Body::Program(program) = &self.body { &program.instructions } else { &[] }
    }

    pub fn reads(&self) -> &Reads {
        static NOTHING: Reads = Reads::NOTHING;
        if let Body::Program(program) = &self.body { &program.reads } else { &NOTHING }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub instructions: Vec<Instruction>,
    /// One for each instruction.
    pub labels: Vec<Label>,
    pub reads: Reads,
    /// The same as the instructions, where they are that simple.
    pub short_form: Option<ShortForm>,
}

/// One or two reads, and perhaps an operation with a number, such as `Health / MaxHealth < 0.3`. Most
/// evaluations are of such.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShortForm {
    pub first: Operand,
    pub second: Option<(Binary, Operand)>,
    pub then: Option<(Binary, f64)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operand {
    Local(u32),
    Attribute(Who, AttributeId),
    /// The formula terms `value`, `level` and `reply`.
    Value,
    Level,
    Reply,
}

impl ShortForm {
    pub fn of(instructions: &[Instruction]) -> Option<Self> {
        let (first, rest) = match *instructions {
            [Instruction::Local(local), ref rest @ ..] => (Operand::Local(local), rest),
            [Instruction::Attribute(who, attribute), ref rest @ ..] => (Operand::Attribute(who, attribute), rest),
            [Instruction::Read(Read::Term(Term::Value)), ref rest @ ..] => (Operand::Value, rest),
            [Instruction::Read(Read::Term(Term::Level)), ref rest @ ..] => (Operand::Level, rest),
            [Instruction::Read(Read::Term(Term::Reply)), ref rest @ ..] => (Operand::Reply, rest),
            _ => return None,
        };
        let (second, rest) = match *rest {
            [Instruction::WithLocal(binary, local), ref rest @ ..] => (Some((binary, Operand::Local(local))), rest),
            [Instruction::WithAttribute(binary, who, attribute), ref rest @ ..] => {
                (Some((binary, Operand::Attribute(who, attribute))), rest)
            }
            _ => (None, rest),
        };
        let then = match *rest {
            [Instruction::Return] => None,
            [Instruction::Negate, Instruction::Return] => Some((Binary::Multiply, -1.0)),
            [Instruction::WithConstant(binary, right), Instruction::Return] => Some((binary, right)),
            [Instruction::ConstantWith(binary @ (Binary::Add | Binary::Multiply), left), Instruction::Return] => {
                Some((binary, left))
            }
            _ => return None,
        };
        Some(Self { first, second, then })
    }
}

/// Where an instruction came from.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub site: SiteId,
    /// Its bytes in the formula, if a trace shows its value as an input.
    pub span: Option<Range<usize>>,
}

impl Program {
    /// One program for all of a calculation's steps, which leaves each in its local.
    pub fn of_steps<'c>(steps: impl IntoIterator<Item = (usize, &'c Code)>) -> Self {
        let mut all = Self::default();
        for (local, code) in steps {
            match &code.body {
                Body::Constant(value) => all.add(Instruction::Constant(*value), code.site),
                Body::Program(program) => {
                    let without_return = ..program.instructions.len() - 1;
                    all.instructions.extend_from_slice(&program.instructions[without_return]);
                    all.labels.extend_from_slice(&program.labels[without_return]);
                }
            }
            all.add(Instruction::Step(local as u32), code.site);
        }
        all
    }

    /// Of one of its own instructions.
    #[inline]
    pub fn label_of(&self, instruction: &Instruction) -> &Label {
        &self.labels[self.instructions.element_offset(instruction).expect("it is one of this program's")]
    }

    fn add(&mut self, instruction: Instruction, site: SiteId) {
        self.instructions.push(instruction);
        self.labels.push(Label { site, span: None });
    }
}

/// An actor by its role, or a scenario's by its place. A number, so that a role can index a context's actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Who(u32);

impl Who {
    pub const SOURCE: Self = Self(0);
    pub const TARGET: Self = Self(1);
    pub const OTHER: Self = Self(2);
    /// The source's owner, or else the source (P12).
    pub const OWNER: Self = Self(3);

    pub fn actor(place: u32) -> Self {
        Self(place + 4)
    }

    /// `roles` are the source, the target and the other actor. `None` if it is none of those.
    #[inline(always)]
    pub fn among(self, roles: &[ActorId; 3]) -> Option<ActorId> {
        roles.get(self.0 as usize).copied()
    }

    pub fn scenario_actor(self) -> Option<ActorId> {
        self.0.checked_sub(4).map(|place| ActorId::at(place as usize))
    }
}

/// Something about one actor that `snapshot` can freeze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Capture {
    pub who: Who,
    pub what: Captured,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Captured {
    Attribute(AttributeId),
    TagCount(TagId),
    Stacks(EffectId, Option<Who>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    Current,
    Base,
    Bonus,
    /// Takes the channel from the register.
    UpTo,
}

/// Each leaves its result in the register. A jump passes over so many instructions.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Instruction {
    Constant(f64),
    /// A calculation's input or step.
    Local(u32),
    /// The current value.
    Attribute(Who, AttributeId),
    HasTag(Who, TagId),
    EffectTag(TagId),
    Read(Read),
    /// Keeps the register on the stack, for `WithPushed`, `Math` or a `calc`.
    Push,
    /// These four have the register on the left, and the next two on the right.
    WithConstant(Binary, f64),
    WithLocal(Binary, u32),
    WithAttribute(Binary, Who, AttributeId),
    /// A share of an attribute, as in `Health < 30% * MaxHealth`.
    WithShare(Binary, Who, AttributeId, f64),
    ConstantWith(Binary, f64),
    WithPushed(Binary),
    Negate,
    Not,
    /// Makes any true value 1.
    Truth,
    /// A function of one number, or of three.
    Math(Function),
    Jump(u32),
    JumpIfZero(u32),
    /// Gives 0 and jumps, if the left side is false.
    And(u32),
    /// Gives 1 and jumps, if the left side is true.
    Or(u32),
    /// Chooses among the next so many instructions, which are jumps.
    Pick(u32),
    /// Gives the value and jumps over the default, if the caller set it.
    CallerOr(TagId, u32),
    /// Does nothing, where branches join, but carry a label.
    Join,
    /// Ends one of a calculation's steps, and stores it in this local.
    Step(u32),
    Return,
}

/// The less common terms, which are evaluated out of line.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Read {
    Term(Term),
    Variable(u32),
    Parameter(u32),
    Count(u32),
    Attribute {
        who: Who,
        attribute: AttributeId,
        aspect: Aspect,
        frozen: bool,
    },
    TagCount {
        who: Who,
        tag: TagId,
        frozen: bool,
    },
    StacksOf {
        who: Who,
        effect: EffectId,
        from: Option<Who>,
        frozen: bool,
    },
    Remaining {
        who: Who,
        effect: EffectId,
        from: Option<Who>,
    },
    HasAbility(Who, AbilityId),
    IsActive(Who, AbilityId),
    Cooldown(Who, AbilityId),
    LevelOf(Who),
    Distance(Who, Who),
    AngleTo(Who, Who),
    Caller(TagId),
    EventTag(TagId),
    Curve(CurveId),
    Calc {
        calculation: CalculationId,
        arguments: u32,
    },
    Random,
    Chance,
    /// Takes the number of dice from the stack, and their sides from the register.
    Roll,
    Same(Who, Who),
    Total(Who, Total),
    Standing(NameHash),
}

/// A sum of changes to the base of the health attribute, which a scenario keeps for each actor.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Total {
    Dealt,
    Healed,
    Taken,
}

/// An operator, or a function of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    Mod,
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self.apply_inline(left, right) {
            Some(value) => value,
            None if self == Self::Power => libm::pow(left, right),
            None => tolerance::modulo(left, right),
        }
    }

    /// `None` for those that need a call, so that a caller without them needs no frame.
    #[inline(always)]
    pub fn apply_inline(self, left: f64, right: f64) -> Option<f64> {
        let truth = |holds| if holds { 1.0 } else { 0.0 };
        Some(match self {
            Self::Equal => truth(equal(left, right)),
            Self::NotEqual => truth(!equal(left, right)),
            Self::Less => truth(less(left, right)),
            Self::LessOrEqual => truth(at_most(left, right)),
            Self::Greater => truth(less(right, left)),
            Self::GreaterOrEqual => truth(at_most(right, left)),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            // Given 0 and -0, `min` and `max` may return either, by platform. Adding zero makes it 0.
            Self::Min => left.min(right) + 0.0,
            Self::Max => left.max(right) + 0.0,
            Self::Power | Self::Mod => return None,
        })
    }
}

/// A function of one number.
pub(crate) fn apply_unary(function: Function, value: f64) -> f64 {
    match function {
        Function::Abs => value.abs(),
        Function::Floor => tolerance::floor(value),
        Function::Ceil => tolerance::ceil(value),
        Function::Round => tolerance::round(value),
        Function::Sqrt => value.sqrt(),
        Function::Ln => libm::log(value),
        Function::Exp => libm::exp(value),
        _ => unreachable!("{function:?} takes more than one number"),
    }
}
