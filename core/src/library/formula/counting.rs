//! `count`, `dealt`, `healed` and `taken`, which only a scenario can ask for.

use super::*;

impl Emitter<'_, '_> {
    pub(super) fn total(
        &mut self,
        total: Total,
        function: Function,
        who: &Expression,
        span: &Range<usize>,
    ) -> (Instruction, Known) {
        let who = self.who(who);
        if let Some(health) = &self.compiler.bundle.vitals.health {
            let health = self.compiler.spanning(span, |compiler| compiler.attribute(health));
            self.compiler.library.totalled_health = Some(health);
        } else {
            let name = function.name();
            let message =
                format!("`{name}` counts health, and the project's `vitals` do not say which attribute that is");
            self.error(span, DiagnosticCode::MissingAttribute, message);
        }
        self.reads.live.push(Dependency::Signal(who, Signal::TOTALS));
        (Instruction::Read(Read::Total(who, total)), Known::Nothing)
    }

    pub(super) fn count(&mut self, arguments: &[Expression], span: &Range<usize>) -> Option<Counter> {
        fn choice<T: Copy + Into<&'static str>>(
            compiler: &mut Compiler,
            noun: &str,
            word: &Name,
            choices: &[T],
        ) -> Option<T> {
            let names: NameList = choices.iter().map(|&choice| choice.into().into()).collect();
            let found = position(&names, word).map(|index| choices[index as usize]);
            if found.is_none() {
                compiler.missing_among(DiagnosticCode::UnknownName, noun, word, &names);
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
        let who = self.named(who, |compiler, word| compiler.placed(Place::Observer, |compiler| compiler.who(word)));
        let actor = who.scenario_actor()?;
        let topic = match subject {
            Subject::Effect => Topic::Effect(self.named(name, Compiler::effect)),
            Subject::Ability => Topic::Ability(self.named(name, Compiler::ability)),
            Subject::Tag => Topic::Tag(self.tag(name)),
            Subject::Actor => Topic::Actor(self.named(name, Compiler::template)),
        };
        let reason = match arguments.get(3) {
            Some(reason) => {
                Some(self.named(reason, |compiler, word| choice(compiler, "such reason as", word, kind.reasons()))?)
            }
            None => None,
        };
        Some(Counter { kind, about: Some((actor, topic)), reason })
    }
}
