//! Compiles a formula's tree to instructions, and notes what it reads.

mod arithmetic;
mod counting;
mod lookups;

use std::ops::Range;

use strum::VariantArray;

use self::arithmetic::Known;
use super::code::*;
use super::reads::Reads;
use super::scope::position;
use super::*;
use crate::asset::{NameList, nearest};
use crate::formula::*;

impl Compiler<'_> {
    pub(super) fn formula(&mut self, field: &'static str, formula: &Formula) -> Code {
        self.at(field, |this| this.formula_here(formula))
    }

    pub(super) fn optional(&mut self, field: &'static str, formula: &Option<Formula>) -> Option<Code> {
        formula.as_ref().map(|formula| self.formula(field, formula))
    }

    /// A formula whose value is kept up to date, and so may read only what steps change.
    pub(super) fn live_formula(&mut self, field: &'static str, formula: &Formula, place: &str) -> Code {
        self.at(field, |this| {
            let code = this.formula_here(formula);
            this.check_steady(&code, place);
            code
        })
    }

    /// A length of time, which may stand in `live(…)` (L1).
    pub(super) fn length(&mut self, field: &'static str, formula: &Formula) -> Code {
        self.at(field, |this| {
            let code = this.compile_formula(formula, true);
            if code.is_live {
                this.check_steady(&code, "live(…)");
            }
            code
        })
    }

    fn check_steady(&mut self, code: &Code, place: &str) {
        if let Some((term, span)) = &code.reads().unsteady {
            let message =
                format!("`{term}` cannot be read in {place}, which follows its inputs and would never settle");
            self.spanning(span, |this| this.error(DiagnosticCode::Misplaced, message));
        }
    }

    pub(super) fn formula_here(&mut self, formula: &Formula) -> Code {
        self.compile_formula(formula, false)
    }

    fn compile_formula(&mut self, formula: &Formula, may_be_live: bool) -> Code {
        let mut is_live = false;
        let mut emitter =
            Emitter { compiler: self, instructions: Vec::new(), spans: Vec::new(), reads: Reads::default() };
        let (known, text) = match formula {
            Formula::Constant(value) => (Known::Constant(*value), None),
            Formula::Text(text) => match parse(text) {
                Ok(Expression { form: Form::Call(Function::Live, length), .. }) if may_be_live => {
                    is_live = true;
                    (emitter.expression(&length[0]), Some(text.clone()))
                }
                Ok(expression) => (emitter.expression(&expression), Some(text.clone())),
                Err(error) => {
                    emitter.compiler.syntax_error(error);
                    (Known::Nothing, Some(text.clone()))
                }
            },
        };
        if let Known::Constant(value) = known
            && value.is_finite()
        {
            return Code { site: self.site(text), is_live, body: Body::Constant(value + 0.0) };
        }
        emitter.emit_if_constant(known);
        emitter.emit(Instruction::Return);
        let Emitter { instructions, spans, mut reads, .. } = emitter;
        reads.may_fault |= !known.is_finite();
        reads.remove_repeats();
        self.frame.captures.extend(&reads.frozen);
        let site = self.site(text);
        let labels = spans.into_iter().map(|span| Label { site, span }).collect();
        Code {
            site,
            is_live,
            body: Body::Program(
                Program { short_form: ShortForm::of(&instructions), instructions, labels, reads }.into(),
            ),
        }
    }

    /// All that the asset's formulas freeze.
    pub(super) fn take_captures(&mut self) -> Vec<Capture> {
        let mut captures = std::mem::take(&mut self.frame.captures);
        super::reads::remove_repeats(&mut captures);
        captures
    }

    pub(super) fn syntax_error(&mut self, error: SyntaxError) {
        self.spanning(&error.span, |this| this.error(DiagnosticCode::BadFormula, error.message));
    }

    fn who(&mut self, word: &Name) -> Who {
        let scope = &self.frame.scope;
        let actors = scope.scenario.as_ref().map(|scenario| &scenario.actors);
        let named = actors.and_then(|actors| position(actors, word)).map(Who::actor);
        match (scope.place.who(word), named) {
            (Some(Who::OWNER) | None, Some(who)) | (Some(who), _) => return who,
            (None, None) => {}
        }
        if matches!(word.key(), "source" | "target" | "self" | "other" | "owner") {
            self.misplaced(word.as_str());
        } else {
            let known: Vec<Name> = scope
                .place
                .roles()
                .iter()
                .map(|&role| role.into())
                .chain(actors.into_iter().flat_map(|actors| actors.iter().cloned()))
                .collect();
            self.missing(DiagnosticCode::MissingActor, "actor", word, &known);
        }
        Who::SOURCE
    }

    /// A bare name that is neither a variable nor a term.
    fn unknown_name(&mut self, word: &Name) {
        let scope = &self.frame.scope;
        let attribute = self.declared.get(word.key()).zip(scope.place.roles().first());
        let parameters = scope.scenario.as_ref().and_then(|scenario| scenario.parameters.nearest(word));
        let mut known: Vec<&str> = scope.names.nearest(word).into_iter().chain(parameters).collect();
        known.extend(Term::VARIANTS.iter().map(|term| -> &str { term.into() }));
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
    /// For each instruction, the span of its label.
    spans: Vec<Option<Range<usize>>>,
    reads: Reads,
}

impl<'a> Emitter<'_, 'a> {
    fn emit(&mut self, instruction: Instruction) -> usize {
        self.instructions.push(instruction);
        self.spans.push(None);
        self.instructions.len() - 1
    }

    /// Points the jump at `from` to the next instruction.
    fn land(&mut self, from: usize) {
        use Instruction::{And, CallerOr, Jump, JumpIfZero, Or};
        let between = (self.instructions.len() - from - 1) as u32;
        if let Jump(skip) | JumpIfZero(skip) | And(skip) | Or(skip) | CallerOr(_, skip) = &mut self.instructions[from] {
            *skip = between;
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
