//! Compiles a formula's tree to instructions, and notes what it reads.

use std::ops::Range;

use strum::VariantArray;

use super::reads::{Reads, add_new};
use super::scope::position;
use super::*;
use crate::asset::nearest;
use crate::formula::code::*;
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

    fn follow(&mut self, dependency: Dependency) {
        add_new(&mut self.reads.live, [dependency]);
    }

    fn followed(&mut self, argument: &Expression) -> Who {
        let who = self.who(argument);
        self.follow(Dependency::State(who));
        who
    }

    /// Notes a read that may be frozen, and says whether it is. Only a spec's two actors can be.
    fn freeze(&mut self, wanted: bool, capture: Capture, live: Dependency) -> bool {
        let frozen = wanted && matches!(capture.who, Who::Source | Who::Target);
        if frozen {
            add_new(&mut self.reads.frozen, [capture])
        } else {
            self.follow(live)
        }
        frozen
    }

    fn expression(&mut self, expression: &Expression) {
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

    /// Emits what a read needs first, and returns the instruction that finishes it.
    fn read(&mut self, expression: &Expression, frozen: bool) -> Instruction {
        let span = &expression.span;
        match &expression.form {
            Form::Word(word) if word.as_str().contains('.') => self.attribute(expression, Aspect::Current, frozen),
            Form::Call(Function::Base, arguments) => self.attribute(&arguments[0], Aspect::Base, frozen),
            Form::Call(Function::Bonus, arguments) => self.attribute(&arguments[0], Aspect::Bonus, frozen),
            Form::Call(Function::UpTo, arguments) => {
                self.expression(&arguments[1]);
                self.attribute(&arguments[0], Aspect::UpTo, frozen)
            }
            Form::Call(function @ (Function::HasTag | Function::TagCount), arguments) => {
                let (who, tag) = (self.who(&arguments[0]), self.tag(&arguments[1]));
                let frozen =
                    self.freeze(frozen, Capture { who, what: Captured::TagCount(tag) }, Dependency::State(who));
                let count = Instruction::TagCount { who, tag, frozen };
                if *function == Function::TagCount {
                    return count;
                }
                self.emit(count);
                Instruction::Truth
            }
            Form::Call(Function::StacksOf, arguments) => {
                let (who, effect, from) = self.entries(arguments);
                let frozen =
                    self.freeze(frozen, Capture { who, what: Captured::Stacks(effect, from) }, Dependency::State(who));
                Instruction::StacksOf { who, effect, from, frozen }
            }
            Form::Word(word) if !frozen => self.name(word, span),
            Form::Call(function, arguments) if !frozen => self.call(*function, arguments, span),
            _ => {
                let message = "snapshot takes one attribute read, has_tag, tag_count or stacks_of".into();
                self.error(span, DiagnosticCode::BadFormula, message);
                Instruction::Join
            }
        }
    }

    fn attribute(&mut self, read: &Expression, aspect: Aspect, frozen: bool) -> Instruction {
        let Some((who, name)) = read.attribute_read() else {
            self.error(&read.span, DiagnosticCode::BadFormula, "say whose attribute it is, as in target.Health".into());
            return Instruction::Join;
        };
        let (who, attribute) =
            self.compiler.spanning(&read.span, |compiler| (compiler.who(&who), compiler.attribute(&name)));
        if aspect == Aspect::UpTo {
            self.compiler.reaggregate(attribute);
        }
        let live =
            if aspect == Aspect::Base { Dependency::Base(who, attribute) } else { Dependency::Current(who, attribute) };
        let frozen = self.freeze(frozen, Capture { who, what: Captured::Attribute(attribute) }, live);
        Instruction::Attribute { who, attribute, aspect, frozen }
    }

    fn entries(&mut self, arguments: &[Expression]) -> (Who, EffectId, Option<Who>) {
        (
            self.who(&arguments[0]),
            self.named(&arguments[1], Compiler::effect),
            arguments.get(2).map(|from| self.who(from)),
        )
    }

    fn name(&mut self, word: &Name, span: &Range<usize>) -> Instruction {
        let scope = &self.compiler.frame.scope;
        if let Some(index) = position(&scope.names, word) {
            self.reads.variables = true;
            return if scope.place == Place::Calculation {
                Instruction::Local(index)
            } else {
                Instruction::Variable(index)
            };
        }
        if let Some(index) = scope.scenario.as_ref().and_then(|scenario| position(&scenario.parameters, word)) {
            return Instruction::Parameter(index);
        }
        match word.key().parse::<Term>() {
            Ok(term) => self.term(term, span),
            Err(_) => {
                self.compiler.spanning(span, |compiler| compiler.unknown_name(word));
                Instruction::Join
            }
        }
    }

    fn term(&mut self, term: Term, span: &Range<usize>) -> Instruction {
        let scope = &self.compiler.frame.scope;
        let place = scope.place;
        if !place.has_term(term, scope.in_actions) {
            self.compiler.spanning(span, |compiler| compiler.misplaced(term.into()));
        }
        if term == Term::Time {
            self.reads.unsteady.get_or_insert(("time", span.clone()));
        }
        Instruction::Term(term)
    }

    fn call(&mut self, function: Function, arguments: &[Expression], span: &Range<usize>) -> Instruction {
        use Function::*;
        let scope = &self.compiler.frame.scope;
        if !scope.place.has_function(function) || (function == Count && scope.scenario.is_none()) {
            self.compiler.spanning(span, |compiler| compiler.misplaced(function.name()));
            return Instruction::Join;
        }
        if matches!(function, Remaining | Cooldown | Distance | AngleTo | Random | Chance) {
            self.reads.unsteady.get_or_insert((function.name(), span.clone()));
        }
        match function {
            Snapshot => self.read(&arguments[0], true),
            Remaining => {
                let (who, effect, from) = self.entries(arguments);
                Instruction::Remaining { who, effect, from }
            }
            HasAbility => {
                Instruction::HasAbility(self.followed(&arguments[0]), self.named(&arguments[1], Compiler::ability))
            }
            IsActive => {
                Instruction::IsActive(self.followed(&arguments[0]), self.named(&arguments[1], Compiler::ability))
            }
            Cooldown => Instruction::Cooldown(self.who(&arguments[0]), self.named(&arguments[1], Compiler::ability)),
            LevelOf => Instruction::LevelOf(self.followed(&arguments[0])),
            Distance => Instruction::Distance(self.who(&arguments[0]), self.who(&arguments[1])),
            AngleTo => Instruction::AngleTo(self.who(&arguments[0]), self.who(&arguments[1])),
            EffectTag => Instruction::EffectTag(self.tag(&arguments[0])),
            EventTag => Instruction::EventTag(self.tag(&arguments[0])),
            Caller => {
                let tag = self.tag(&arguments[0]);
                let Some(default) = arguments.get(1) else { return Instruction::Caller(tag) };
                let skip = self.emit(Instruction::CallerOr(tag, 0));
                self.expression(default);
                self.land(skip);
                Instruction::Join
            }
            Curve => {
                match arguments.get(1) {
                    Some(x) => self.expression(x),
                    None => {
                        let level = self.term(Term::Level, span);
                        self.emit(level);
                    }
                }
                Instruction::Curve(self.named(&arguments[0], Compiler::curve))
            }
            Calc => self.calc(&arguments[0], &arguments[1..], span),
            Chance => {
                self.expression(&arguments[0]);
                Instruction::Chance
            }
            Random => Instruction::Random,
            Count => self.count(arguments, span).map_or(Instruction::Join, |counter| {
                let counters = &mut self.compiler.library.counters;
                add_new(counters, [counter]);
                Instruction::Count(counters.iter().position(|known| *known == counter).unwrap_or_default() as u32)
            }),
            _ => unreachable!("`read` and `arithmetic` take the other functions"),
        }
    }

    fn calc(&mut self, name: &Expression, arguments: &[Expression], span: &Range<usize>) -> Instruction {
        arguments.iter().for_each(|argument| self.expression(argument));
        let Some(calculation) = self.named(name, Compiler::calculation) else { return Instruction::Join };
        let called = &self.compiler.library.calculations[calculation];
        self.reads.absorb(&called.reads, span);
        let (name, inputs) = (&called.name, called.defaults.len());
        if called.result.is_none() {
            let message = format!("the calculation `{name}` has no result");
            self.error(span, DiagnosticCode::NoResult, message);
        } else if arguments.len() > inputs {
            let message = format!("`{name}` has {inputs} inputs, but is given {}", arguments.len());
            self.error(span, DiagnosticCode::BadFormula, message);
        }
        Instruction::Calc { calculation, arguments: arguments.len() as u32 }
    }

    fn count(&mut self, arguments: &[Expression], span: &Range<usize>) -> Option<Counter> {
        fn choice<T: Copy + Into<&'static str>>(
            compiler: &mut Compiler,
            noun: &str,
            word: &Name,
            choices: &[T],
        ) -> Option<T> {
            let names: Vec<Name> = choices.iter().map(|&choice| choice.into().into()).collect();
            let found = position(&names, word).map(|index| choices[index as usize]);
            if found.is_none() {
                compiler.missing(DiagnosticCode::UnknownName, noun, word, &names);
            }
            found
        }

        let kind =
            self.named(&arguments[0], |compiler, word| choice(compiler, "kind of event", word, EventKind::VARIANTS))?;
        let (subject, who, name) = match (kind.subject(), arguments) {
            (None, [_]) => return Some(Counter { kind, about: None, reason: None }),
            (Some(subject), [_, who, name, ..]) => (subject, who, name),
            _ => {
                self.error(
                    span,
                    DiagnosticCode::BadFormula,
                    "write it as count(Kind, who, Name), or count(Fault)".into(),
                );
                return None;
            }
        };
        let Who::Actor(actor) =
            self.named(who, |compiler, word| compiler.placed(Place::Observer, |compiler| compiler.who(word)))
        else {
            return None;
        };
        let topic = match subject {
            Subject::Effect => Topic::Effect(self.named(name, Compiler::effect)),
            Subject::Ability => Topic::Ability(self.named(name, Compiler::ability)),
            Subject::Tag => Topic::Tag(self.tag(name)),
        };
        let reason = match arguments.get(3) {
            Some(reason) => {
                Some(self.named(reason, |compiler, word| choice(compiler, "such reason as", word, kind.reasons()))?)
            }
            None => None,
        };
        Some(Counter { kind, about: Some((ActorId::at(actor as usize), topic)), reason })
    }
}
