//! Text to tree.

use std::ops::Range;

use strum::VariantArray;

use super::*;
use crate::asset::{MAX_CHAIN, nearest};

const MAX_CHARACTERS: usize = 10_000;
const UNARY: u8 = 5;

pub fn parse(text: &str) -> Result<Expression, SyntaxError> {
    let mut cursor = Cursor::new(text)?;
    let expression = cursor.chain(0)?;
    cursor.finish()?;
    Ok(expression)
}

/// Steps through tokens, for formulas and tag queries.
pub(super) struct Cursor<'a> {
    pub text: &'a str,
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Result<Self, SyntaxError> {
        if text.len() > MAX_CHARACTERS && text.chars().count() > MAX_CHARACTERS {
            return Err(SyntaxError::new("it is longer than the limit of 10,000 characters", 0..0));
        }
        Ok(Self { text, tokens: tokens(text).collect(), next: 0, depth: 0 })
    }

    pub fn peek(&self) -> Option<&TokenKind> {
        self.tokens.get(self.next).map(|token| &token.kind)
    }

    /// The next token's span, or the end of the text.
    pub fn span(&self) -> Range<usize> {
        self.tokens.get(self.next).map_or(self.text.len()..self.text.len(), |token| token.span.clone())
    }

    pub fn advance(&mut self) {
        self.next += 1;
    }

    pub fn eat(&mut self, kind: &TokenKind) -> bool {
        let is_next = self.peek() == Some(kind);
        self.next += usize::from(is_next);
        is_next
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.next - 1].span.end
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T, SyntaxError>) -> Result<T, SyntaxError> {
        if self.depth == MAX_CHAIN {
            return Err(SyntaxError::new("it is nested deeper than the limit of 64", self.span()));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    pub fn close(&mut self) -> Result<(), SyntaxError> {
        if self.eat(&TokenKind::Close) { Ok(()) } else { Err(self.unexpected("`)`")) }
    }

    pub fn finish(&self) -> Result<(), SyntaxError> {
        if self.peek().is_none() { Ok(()) } else { Err(self.unexpected("an operator")) }
    }

    pub fn unexpected(&self, wanted: &str) -> SyntaxError {
        let span = self.span();
        let is_digit = |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit());
        let message = match self.peek() {
            None if self.tokens.is_empty() => "it is empty".to_owned(),
            None => format!("expected {wanted} at the end"),
            Some(TokenKind::UnclosedQuote) => "this quote is never closed".to_owned(),
            Some(TokenKind::Unknown('=')) => "compare with `==`, not `=`".to_owned(),
            Some(TokenKind::Unknown('"')) => "a name goes in single quotes".to_owned(),
            Some(TokenKind::Percent) => "`%` only follows a number; for a remainder, use mod(x, divisor)".to_owned(),
            Some(TokenKind::Comma) if is_digit(&self.text[span.end..]) => {
                "decimals are written with a point, as in 1.5, not with a comma".to_owned()
            }
            Some(_) => format!("expected {wanted}, found `{}`", &self.text[span.clone()]),
        };
        SyntaxError::new(message, span)
    }

    fn chain(&mut self, precedence: u8) -> Result<Expression, SyntaxError> {
        if precedence == UNARY {
            return self.unary();
        }
        let first = self.chain(precedence + 1)?;
        let mut rest = Vec::new();
        while let Some(&TokenKind::Operator(operator)) = self.peek()
            && operator.precedence() == precedence
        {
            self.advance();
            rest.push((operator, self.chain(precedence + 1)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(Expression { span: self.since(first.span.start), form: Form::Chain(first.into(), rest) })
    }

    fn unary(&mut self) -> Result<Expression, SyntaxError> {
        let start = self.span().start;
        let form = if self.eat(&TokenKind::Operator(Operator::Subtract)) {
            Form::Negate(self.nested(Self::unary)?.into())
        } else if self.eat(&TokenKind::Not) {
            Form::Not(self.nested(Self::unary)?.into())
        } else if self.eat(&TokenKind::Operator(Operator::Add)) {
            self.nested(Self::unary)?.form
        } else {
            let base = self.atom()?;
            if !self.eat(&TokenKind::Operator(Operator::Power)) {
                return Ok(base);
            }
            Form::Chain(base.into(), vec![(Operator::Power, self.nested(Self::unary)?)])
        };
        Ok(Expression { form, span: self.since(start) })
    }

    fn atom(&mut self) -> Result<Expression, SyntaxError> {
        let span = self.span();
        let form = match self.peek().cloned() {
            Some(TokenKind::Number(value)) if !value.is_finite() => {
                return Err(SyntaxError::new("this number is too large", span));
            }
            Some(TokenKind::Number(value)) => {
                self.advance();
                Form::Number(if self.eat(&TokenKind::Percent) { value / 100.0 } else { value })
            }
            Some(TokenKind::Word(word)) => {
                self.advance();
                if self.eat(&TokenKind::Open) {
                    self.call(&word, span.clone())?
                } else {
                    Form::Word(word.as_str().into())
                }
            }
            Some(TokenKind::Open) => {
                self.advance();
                let inner = self.nested(|cursor| cursor.chain(0))?;
                self.close()?;
                inner.form
            }
            _ => return Err(self.unexpected("a number or a name")),
        };
        Ok(Expression { form, span: self.since(span.start) })
    }

    fn call(&mut self, name: &str, name_span: Range<usize>) -> Result<Form, SyntaxError> {
        let Ok(function) = name.parse::<Function>() else {
            let near = nearest(name, Function::VARIANTS.iter().map(|function| function.name()));
            let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            return Err(SyntaxError::new(format!("there is no function `{name}`{hint}"), name_span));
        };
        let mut arguments = Vec::new();
        if self.peek() != Some(&TokenKind::Close) {
            loop {
                arguments.push(match function.parameter(arguments.len()) {
                    Parameter::Value | Parameter::Read => self.nested(|cursor| cursor.chain(0))?,
                    _ => self.name()?,
                });
                if !self.eat(&TokenKind::Comma) {
                    break;
                }
            }
        }
        self.close()?;
        if !function.arity().contains(&arguments.len()) {
            return Err(SyntaxError::new(format!("write it as {}", function.usage()), self.since(name_span.start)));
        }
        Ok(Form::Call(function, arguments))
    }

    /// Where a name is wanted, one that looks like a number is a name too.
    fn name(&mut self) -> Result<Expression, SyntaxError> {
        let span = self.span();
        let name = match self.peek() {
            Some(TokenKind::Word(word)) => word.as_str().into(),
            Some(TokenKind::Number(_)) => self.text[span.clone()].into(),
            _ => return Err(self.unexpected("a name")),
        };
        self.advance();
        if matches!(self.peek(), Some(TokenKind::Word(_) | TokenKind::Operator(Operator::Subtract))) {
            return Err(SyntaxError::new(
                "a name with a space or a hyphen goes in single quotes",
                span.start..self.span().end,
            ));
        }
        Ok(Expression { form: Form::Word(name), span })
    }
}
