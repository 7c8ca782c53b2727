//! The words and functions that read the world, the spec or the library.

use super::*;

impl Emitter<'_, '_> {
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

    /// Emits what a read needs first, and returns the instruction that finishes it.
    pub(super) fn read(&mut self, expression: &Expression, frozen: bool) -> Instruction {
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
}
