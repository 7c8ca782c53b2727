//! The words and functions that read the world, the spec or the library. Each notes what it reads.

use super::*;

/// Stands where there is an error, so it never runs.
const BROKEN: (Instruction, Known) = (Instruction::Join, Known::Nothing);

fn finite(read: Read) -> (Instruction, Known) {
    (Instruction::Read(read), Known::Finite)
}

impl Emitter<'_, '_> {
    fn follow(&mut self, who: Who, signal: Signal) {
        self.reads.live.push(Dependency::Signal(who, signal));
    }

    /// Notes a read that may be frozen, and says whether it is. A scenario's actors cannot be.
    fn freeze(&mut self, wanted: bool, capture: Capture) -> bool {
        let frozen = wanted && matches!(capture.who, Who::SOURCE | Who::TARGET | Who::OWNER);
        if frozen {
            self.reads.frozen.push(capture);
        } else {
            self.reads.live.push(capture.into());
        }
        frozen
    }

    /// Emits what a read needs first, and returns the instruction that finishes it.
    pub(super) fn read(&mut self, expression: &Expression, frozen: bool) -> (Instruction, Known) {
        let span = &expression.span;
        match &expression.form {
            Form::Word(word) if word.as_str().contains('.') => self.attribute(expression, Aspect::Current, frozen),
            Form::Call(Function::Base, arguments) => self.attribute(&arguments[0], Aspect::Base, frozen),
            Form::Call(Function::Bonus, arguments) => self.attribute(&arguments[0], Aspect::Bonus, frozen),
            Form::Call(Function::UpTo, arguments) => {
                self.load(&arguments[1]);
                self.attribute(&arguments[0], Aspect::UpTo, frozen)
            }
            Form::Call(function @ (Function::HasTag | Function::TagCount), arguments) => {
                let (who, tag) = (self.who(&arguments[0]), self.tag(&arguments[1]));
                let frozen = self.freeze(frozen, Capture { who, what: Captured::TagCount(tag) });
                if *function == Function::TagCount {
                    return finite(Read::TagCount { who, tag, frozen });
                } else if !frozen {
                    return (Instruction::HasTag(who, tag), Known::ZeroOrOne);
                }
                self.emit(Instruction::Read(Read::TagCount { who, tag, frozen }));
                (Instruction::Truth, Known::ZeroOrOne)
            }
            Form::Call(Function::StacksOf, arguments) => {
                let (who, effect, from) = self.entries(arguments);
                let frozen = self.freeze(frozen, Capture { who, what: Captured::Stacks(effect, from) });
                finite(Read::StacksOf { who, effect, from, frozen })
            }
            Form::Word(word) if !frozen => self.name(word, span),
            Form::Call(function, arguments) if !frozen => self.call(*function, arguments, span),
            _ => {
                let message = "snapshot takes one attribute read, has_tag, tag_count or stacks_of".into();
                self.error(span, DiagnosticCode::BadFormula, message);
                BROKEN
            }
        }
    }

    fn attribute(&mut self, read: &Expression, aspect: Aspect, frozen: bool) -> (Instruction, Known) {
        let Some((who, name)) = read.attribute_read() else {
            self.error(&read.span, DiagnosticCode::BadFormula, "say whose attribute it is, as in target.Health".into());
            return BROKEN;
        };
        let (who, attribute) =
            self.compiler.spanning(&read.span, |compiler| (compiler.who(&who), compiler.attribute(&name)));
        if aspect == Aspect::UpTo {
            self.compiler.reaggregate(attribute);
        }
        if aspect == Aspect::Base && !frozen {
            self.reads.live.push(Dependency::Base(who, attribute));
            return finite(Read::Attribute { who, attribute, aspect, frozen });
        }
        let frozen = self.freeze(frozen, Capture { who, what: Captured::Attribute(attribute) });
        match aspect {
            Aspect::Current if !frozen => (Instruction::Attribute(who, attribute), Known::Finite),
            _ => (Instruction::Read(Read::Attribute { who, attribute, aspect, frozen }), Known::Nothing),
        }
    }

    fn entries(&mut self, arguments: &[Expression]) -> (Who, EffectId, Option<Who>) {
        (
            self.who(&arguments[0]),
            self.named(&arguments[1], Compiler::effect),
            arguments.get(2).map(|from| self.who(from)),
        )
    }

    fn name(&mut self, word: &Name, span: &Range<usize>) -> (Instruction, Known) {
        let scope = &self.compiler.frame.scope;
        if let Some(index) = position(&scope.names, word) {
            if scope.place == Place::Calculation {
                return (Instruction::Local(index), Known::Nothing);
            }
            self.reads.variables = true;
            return finite(Read::Variable(index));
        }
        if let Some(index) = scope.scenario.as_ref().and_then(|scenario| position(&scenario.parameters, word)) {
            return (Instruction::Read(Read::Parameter(index)), Known::Nothing);
        }
        let Ok(term) = word.key().parse::<Term>() else {
            self.compiler.spanning(span, |compiler| compiler.unknown_name(word));
            return BROKEN;
        };
        self.term(term, span)
    }

    fn term(&mut self, term: Term, span: &Range<usize>) -> (Instruction, Known) {
        let scope = &self.compiler.frame.scope;
        if !scope.place.has_term(term, scope.in_actions) {
            self.compiler.spanning(span, |compiler| compiler.misplaced(term.into()));
        }
        if matches!(term, Term::Time | Term::Elapsed) {
            self.reads.unsteady.get_or_insert((term.into(), span.clone()));
        }
        self.reads.level |= term == Term::Level;
        // A change that is handed over is a difference, which can overflow.
        (Instruction::Read(Read::Term(term)), if term == Term::Value { Known::Nothing } else { Known::Finite })
    }

    fn call(&mut self, function: Function, arguments: &[Expression], span: &Range<usize>) -> (Instruction, Known) {
        use Function::*;
        let scope = &self.compiler.frame.scope;
        if !scope.place.has_function(function) || (function.needs_scenario() && scope.scenario.is_none()) {
            self.compiler.spanning(span, |compiler| compiler.misplaced(function.name()));
            return BROKEN;
        }
        if matches!(function, Remaining | Cooldown | Distance | AngleTo | Random | Chance | Roll) {
            self.reads.unsteady.get_or_insert((function.name(), span.clone()));
        }
        self.reads.draws |= matches!(function, Random | Chance | Roll);
        match function {
            Snapshot => self.read(&arguments[0], true),
            Remaining => {
                let (who, effect, from) = self.entries(arguments);
                self.follow(who, Signal::entries(effect));
                finite(Read::Remaining { who, effect, from })
            }
            HasAbility | IsActive | Cooldown => {
                let (who, ability) = (self.who(&arguments[0]), self.named(&arguments[1], Compiler::ability));
                self.follow(who, Signal::ability(ability));
                self.reads.cooldowns.extend((function == Cooldown).then_some((who, ability)));
                finite(match function {
                    HasAbility => Read::HasAbility(who, ability),
                    IsActive => Read::IsActive(who, ability),
                    _ => Read::Cooldown(who, ability),
                })
            }
            LevelOf => {
                let who = self.who(&arguments[0]);
                self.follow(who, Signal::LEVEL);
                finite(Read::LevelOf(who))
            }
            Distance | AngleTo => {
                let (from, to) = (self.who(&arguments[0]), self.who(&arguments[1]));
                self.follow(from, Signal::PLACE);
                self.follow(to, Signal::PLACE);
                let read = if function == Distance { Read::Distance(from, to) } else { Read::AngleTo(from, to) };
                (Instruction::Read(read), Known::Nothing)
            }
            EffectTag => (Instruction::EffectTag(self.tag(&arguments[0])), Known::ZeroOrOne),
            EventTag => (Instruction::Read(Read::EventTag(self.tag(&arguments[0]))), Known::ZeroOrOne),
            Caller => self.caller(arguments),
            Curve => self.curve(arguments, span),
            Calc => self.calc(&arguments[0], &arguments[1..], span),
            Chance => {
                self.load(&arguments[0]);
                (Instruction::Read(Read::Chance), Known::ZeroOrOne)
            }
            Random => finite(Read::Random),
            Count => {
                let Some(counter) = self.count(arguments, span) else { return BROKEN };
                let (index, _) = self.compiler.library.counters.insert_full(counter);
                self.follow(Who::actor(0), Signal::count(index));
                finite(Read::Count(index as u32))
            }
            ByLevel => {
                let (level, _) = self.term(Term::Level, span);
                self.emit(level);
                self.emit(Instruction::WithConstant(Binary::Subtract, 1.0));
                (Instruction::Join, self.pick(arguments))
            }
            Roll => {
                self.push_all(&arguments[..1]);
                self.load(&arguments[1]);
                self.reads.may_fault = true;
                (Instruction::Read(Read::Roll), Known::Nothing)
            }
            Same => (Instruction::Read(Read::Same(self.who(&arguments[0]), self.who(&arguments[1]))), Known::ZeroOrOne),
            Live => {
                let message = "`live` goes round the whole of a duration in seconds, a period, a delay, a repeat's \
                               interval, or a montage's length or rate";
                self.error(span, DiagnosticCode::Misplaced, message.into());
                BROKEN
            }
            Standing => {
                self.follow(Who::actor(0), Signal::STANDING);
                finite(Read::Standing(self.named(&arguments[0], |_, team| NameHash::of(team))))
            }
            Dealt => self.total(Total::Dealt, function, &arguments[0], span),
            Healed => self.total(Total::Healed, function, &arguments[0], span),
            Taken => self.total(Total::Taken, function, &arguments[0], span),
            _ => unreachable!("`read` and `arithmetic` take the other functions"),
        }
    }

    fn caller(&mut self, arguments: &[Expression]) -> (Instruction, Known) {
        let tag = self.tag(&arguments[0]);
        let Some(default) = arguments.get(1) else {
            self.reads.may_fault = true;
            return finite(Read::Caller(tag));
        };
        let skip = self.emit(Instruction::CallerOr(tag, 0));
        self.load(default);
        self.land(skip);
        (Instruction::Join, Known::Nothing)
    }

    fn curve(&mut self, arguments: &[Expression], span: &Range<usize>) -> (Instruction, Known) {
        let x = match arguments.get(1) {
            Some(x) => self.load(x),
            None => {
                let (level, known) = self.term(Term::Level, span);
                self.emit(level);
                known
            }
        };
        let curve = self.named(&arguments[0], Compiler::curve);
        let is_bounded = self.compiler.library.curves.get(curve.index()).is_some_and(Curve::is_bounded);
        (
            Instruction::Read(Read::Curve(curve)),
            if is_bounded && x.is_finite() { Known::Finite } else { Known::Nothing },
        )
    }

    fn calc(&mut self, name: &Expression, arguments: &[Expression], span: &Range<usize>) -> (Instruction, Known) {
        self.push_all(arguments);
        let Some(calculation) = self.named(name, Compiler::calculation) else { return BROKEN };
        let called = &self.compiler.library.calculations[calculation];
        self.reads.absorb(&called.reads, span);
        let (name, inputs) = (&called.name, called.inputs.len());
        if called.result.is_none() {
            let message = format!("the calculation `{name}` has no result");
            self.error(span, DiagnosticCode::NoResult, message);
        } else if arguments.len() > inputs {
            let message = format!("`{name}` has {inputs} inputs, but is given {}", arguments.len());
            self.error(span, DiagnosticCode::BadFormula, message);
        }
        // Too many calls give NaN (T6).
        self.reads.may_fault = true;
        (Instruction::Read(Read::Calc { calculation, arguments: arguments.len() as u32 }), Known::Nothing)
    }
}
