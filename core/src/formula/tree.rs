//! A parsed formula.

use std::ops::Range;

use super::{EventKind, Function, Parameter, Reason, Subject, Term};
use crate::asset::{AssetId, Kind, Name, Referent};

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub form: Form,
    /// Bytes of the formula's text, brackets included.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Number(f64),
    /// A term, a variable, `who.Attribute`, or the name that a function takes.
    Word(Name),
    Negate(Box<Expression>),
    Not(Box<Expression>),
    /// Operands of one precedence, left to right. Kept flat so that a long sum is not deep.
    Chain(Box<Expression>, Vec<(Operator, Expression)>),
    Call(Function, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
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
}

impl Operator {
    pub(super) const LONGEST_FIRST: [Self; 13] = [
        Self::Or,
        Self::And,
        Self::Equal,
        Self::NotEqual,
        Self::LessOrEqual,
        Self::GreaterOrEqual,
        Self::Less,
        Self::Greater,
        Self::Add,
        Self::Subtract,
        Self::Multiply,
        Self::Divide,
        Self::Power,
    ];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Power => "^",
        }
    }

    /// Higher binds tighter. Unary operators stand between `*` and `^`.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 0,
            Self::And => 1,
            Self::Equal | Self::NotEqual | Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 2,
            Self::Add | Self::Subtract => 3,
            Self::Multiply | Self::Divide => 4,
            Self::Power => 6,
        }
    }

    /// Whether it gives 1 or 0.
    pub(crate) fn is_test(self) -> bool {
        self.precedence() <= Self::Equal.precedence()
    }
}

type Found<'a> = dyn FnMut(Referent, Range<usize>, &[Function]) + 'a;

impl Expression {
    pub fn word(&self) -> Option<&Name> {
        if let Form::Word(word) = &self.form { Some(word) } else { None }
    }

    /// The two halves of `who.Attribute`.
    pub fn attribute_read(&self) -> Option<(Name, Name)> {
        self.word()?.as_str().split_once('.').map(|(who, attribute)| (who.into(), attribute.into()))
    }

    /// The attribute of `target.Health`.
    pub fn target_read(&self) -> Option<Name> {
        let (who, attribute) = self.attribute_read()?;
        (who.key() == "target" && !attribute.is_empty()).then_some(attribute)
    }

    /// The names without a dot that stand for a value: steps, inputs, variables and bare terms.
    pub fn plain_names<'a>(&'a self, names: &mut Vec<&'a Name>) {
        match &self.form {
            Form::Word(word) if !word.as_str().contains('.') => names.push(word),
            _ => self.operands().for_each(|operand| operand.plain_names(names)),
        }
    }

    /// The parts that are values themselves, and not names that a function takes.
    fn operands(&self) -> Box<dyn Iterator<Item = &Expression> + '_> {
        match &self.form {
            Form::Number(_) | Form::Word(_) => Box::new(std::iter::empty()),
            Form::Negate(operand) | Form::Not(operand) => Box::new(std::iter::once(&**operand)),
            Form::Chain(first, rest) => {
                Box::new(std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)))
            }
            Form::Call(function, arguments) => {
                let is_value = |index| {
                    matches!(function.parameter(index), Parameter::Value | Parameter::Read | Parameter::Attribute)
                };
                Box::new(
                    arguments
                        .iter()
                        .enumerate()
                        .filter(move |(index, _)| is_value(*index))
                        .map(|(_, argument)| argument),
                )
            }
        }
    }

    /// The format that its functions need. Adds to `terms` its bare words that would need more than the first.
    pub(crate) fn format(&self, terms: &mut Vec<(Name, u32)>) -> u32 {
        let mut format = 1;
        match &self.form {
            Form::Word(word) => {
                if let Ok(term) = word.key().parse::<Term>()
                    && term.format() > 1
                {
                    terms.push((word.clone(), term.format()));
                }
            }
            Form::Call(Function::Count, arguments) => {
                let reason = arguments.get(3).and_then(|reason| reason.word()?.as_str().parse::<Reason>().ok());
                let kind = arguments[0].word().and_then(|kind| kind.as_str().parse::<EventKind>().ok());
                format = reason.map_or(1, Reason::format).max(kind.map_or(1, EventKind::format));
            }
            Form::Call(function, _) => format = function.format(),
            _ => {}
        }
        if !matches!(self.form, Form::Number(_) | Form::Word(_)) {
            for operand in self.operands() {
                format = format.max(operand.format(terms));
            }
        }
        format
    }

    /// Whether it has this word where an actor goes.
    pub fn names_actor(&self, word: &str) -> bool {
        let mut is_named = self.attribute_read().is_some_and(|(who, _)| who.key() == word);
        if let Form::Call(function, arguments) = &self.form {
            for (index, argument) in arguments.iter().enumerate() {
                is_named |=
                    function.parameter(index) == Parameter::Who && argument.word().is_some_and(|who| who.key() == word);
            }
        }
        is_named || (self.word().is_none() && self.operands().any(|operand| operand.names_actor(word)))
    }

    pub(crate) fn referents(&self, within: &mut Vec<Function>, found: &mut Found) {
        if let Some((_, attribute)) = self.attribute_read() {
            found(Referent::Attribute(attribute.into()), self.span.clone(), within);
        }
        let outer = within.len();
        if let Form::Call(function, arguments) = &self.form {
            within.push(*function);
            for (index, argument) in arguments.iter().enumerate() {
                if let Some(referent) =
                    argument.word().and_then(|name| named(function.parameter(index), name, arguments))
                {
                    found(referent, argument.span.clone(), within);
                }
            }
        }
        self.operands().for_each(|operand| operand.referents(within, found));
        within.truncate(outer);
    }
}

fn named(parameter: Parameter, name: &Name, arguments: &[Expression]) -> Option<Referent> {
    let asset = |kind| Some(Referent::Asset(AssetId::new(kind, name.clone())));
    let subject = match parameter {
        Parameter::Curve => return Some(Referent::Curve(name.clone())),
        Parameter::Calculation => return asset(Kind::Calculation),
        Parameter::Tag => Subject::Tag,
        Parameter::Effect => Subject::Effect,
        Parameter::Ability => Subject::Ability,
        Parameter::Subject => arguments[0].word()?.as_str().parse::<EventKind>().ok()?.subject()?,
        _ => return None,
    };
    match subject {
        Subject::Tag => Some(Referent::Tag(name.clone().into())),
        Subject::Effect => asset(Kind::Effect),
        Subject::Ability => asset(Kind::Ability),
        Subject::Actor => asset(Kind::Actor),
    }
}
