//! Compiles a formula's tree to instructions, and notes what it reads.

mod arithmetic;
mod counting;
mod lookups;

use std::ops::Range;

use strum::VariantArray;

use super::code::*;
use super::reads::{Reads, add_new};
use super::scope::position;
use super::*;
use crate::asset::nearest;
use crate::formula::*;

impl Compiler<'_> {
    pub(super) fn formula(&mut self, field: &'static str, formula: &Formula) -> Code {
        self.at(field, |this| this.formula_here(formula).0)
    }

    pub(super) fn optional(&mut self, field: &'static str, formula: &Option<Formula>) -> Option<Code> {
        formula.as_ref().map(|formula| self.formula(field, formula))
    }

    /// A formula whose value is kept up to date, and so may read only what steps change.
    pub(super) fn live_formula(&mut self, field: &'static str, formula: &Formula, place: &str) -> (Code, Reads) {
        self.at(field, |this| {
            let (code, reads) = this.formula_here(formula);
            if let Some((term, span)) = &reads.unsteady {
                let message =
                    format!("`{term}` cannot be read in {place}, which follows its inputs and would never settle");
                this.spanning(span, |this| this.error(DiagnosticCode::Misplaced, message));
            }
            (code, reads)
        })
    }

    pub(super) fn formula_here(&mut self, formula: &Formula) -> (Code, Reads) {
        let mut emitter =
            Emitter { compiler: self, instructions: Vec::new(), labels: Vec::new(), reads: Reads::default() };
        let text = match formula {
            Formula::Constant(value) => {
                emitter.emit(Instruction::Constant(*value + 0.0));
                None
            }
            Formula::Text(text) => {
                match parse(text) {
                    Ok(expression) => emitter.expression(&expression),
                    Err(error) => emitter.compiler.syntax_error(error),
                }
                Some(text.clone())
            }
        };
        let Emitter { instructions, labels, reads, .. } = emitter;
        add_new(&mut self.frame.captures, reads.frozen.iter().copied());
        (Code { site: self.site(text), instructions: instructions.into(), labels: labels.into() }, reads)
    }

    pub(super) fn syntax_error(&mut self, error: SyntaxError) {
        self.spanning(&error.span, |this| this.error(DiagnosticCode::BadFormula, error.message));
    }

    fn who(&mut self, word: &Name) -> Who {
        let scope = &self.frame.scope;
        let actors = scope.scenario.as_ref().map_or(&[][..], |scenario| &scenario.actors);
        if let Some(who) = scope.place.who(word).or_else(|| position(actors, word).map(Who::Actor)) {
            return who;
        }
        if matches!(word.key(), "source" | "target" | "self" | "other") {
            self.misplaced(word.as_str());
        } else {
            let known: Vec<Name> =
                scope.place.roles().iter().map(|&role| role.into()).chain(actors.iter().cloned()).collect();
            self.missing(DiagnosticCode::MissingActor, "actor", word, &known);
        }
        Who::Source
    }

    /// A bare name that is neither a variable nor a term.
    fn unknown_name(&mut self, word: &Name) {
        let scope = &self.frame.scope;
        let attribute = self.declared.get(word.key()).zip(scope.place.roles().first());
        let own = scope.names.iter().chain(scope.scenario.iter().flat_map(|scenario| &scenario.parameters));
        let known = own.map(Name::as_str).chain(Term::VARIANTS.iter().map(|term| term.into()));
        let suggestion = match (attribute, word.key().parse::<Function>()) {
            (Some(((_, attribute), who)), _) => Some(format!("{who}.{}", quoted(attribute.as_str()))),
            (None, Ok(function)) => Some(function.usage().to_owned()),
            (None, Err(_)) => nearest(word.as_str(), known).map(str::to_owned),
        };
        self.error_near(DiagnosticCode::UnknownName, format!("nothing here is called `{word}`"), suggestion);
    }
}

struct Emitter<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    instructions: Vec<Instruction>,
    labels: Vec<Option<Range<usize>>>,
    reads: Reads,
}

impl<'a> Emitter<'_, 'a> {
    fn emit(&mut self, instruction: Instruction) -> usize {
        self.instructions.push(instruction);
        self.labels.push(None);
        self.instructions.len() - 1
    }

    /// Points the jump at `from` to the next instruction.
    fn land(&mut self, from: usize) {
        let here = self.instructions.len() as u32;
        if let Instruction::Jump(to) | Instruction::JumpIfZero(to) | Instruction::CallerOr(_, to) =
            &mut self.instructions[from]
        {
            *to = here;
        }
    }

    fn error(&mut self, span: &Range<usize>, code: DiagnosticCode, message: String) {
        self.compiler.spanning(span, |compiler| compiler.error(code, message));
    }

    /// Looks up an argument that the parser made sure is a name.
    fn named<R>(&mut self, argument: &Expression, find: impl FnOnce(&mut Compiler<'a>, &Name) -> R) -> R {
        self.compiler.spanning(&argument.span, |compiler| find(compiler, &argument.word().cloned().unwrap_or_default()))
    }

    fn who(&mut self, argument: &Expression) -> Who {
        self.named(argument, Compiler::who)
    }

    fn tag(&mut self, argument: &Expression) -> TagId {
        self.named(argument, |compiler, name| compiler.tag(&name.clone().into()))
    }
}
