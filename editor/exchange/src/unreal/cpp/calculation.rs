//! What a calculation's file shows of it: the attributes that it captures and changes, and the values that it is given.

use indexmap::IndexSet;

use super::Source;
use super::syntax::{Expression, Statement};
use super::tags::Symbols;

const CAPTURE_MACRO: &str = "DEFINE_ATTRIBUTE_CAPTUREDEF";
const CAPTURE: &str = "FGameplayEffectAttributeCaptureDefinition";
const OUTPUT: &str = "FGameplayModifierEvaluatedData";
const SET_BY_CALLER: &str = "GetSetByCallerMagnitude";

#[derive(Default)]
pub struct Facts {
    /// Each with whether it is the target's.
    pub captured: IndexSet<(String, bool)>,
    pub modified: IndexSet<String>,
    pub set_by_caller: IndexSet<String>,
}

impl Facts {
    pub fn is_empty(&self) -> bool {
        self.captured.is_empty() && self.modified.is_empty() && self.set_by_caller.is_empty()
    }
}

pub(super) fn is_clue(statement: &Statement) -> bool {
    match statement {
        Statement::Assign(place, _) => matches!(place.last_name(), "AttributeToCapture" | "AttributeSource"),
        Statement::Evaluate(call) => {
            matches!(call.as_call(), Some((CAPTURE_MACRO | CAPTURE | OUTPUT | SET_BY_CALLER, _)))
        }
        _ => false,
    }
}

/// From `USet::GetHealthAttribute()`, `Statics().HealthProperty` or `GET_MEMBER_NAME_CHECKED(USet, Health)`.
pub(super) fn attribute(expression: &Expression) -> Option<&str> {
    match expression.as_call() {
        Some(("GET_MEMBER_NAME_CHECKED", [_, member])) => Some(member.last_name()),
        Some((getter, [])) => getter.strip_prefix("Get")?.strip_suffix("Attribute"),
        Some((_, arguments)) => arguments.iter().find_map(attribute),
        None if matches!(expression, Expression::Member(..)) => expression.last_name().strip_suffix("Property"),
        None => None,
    }
}

pub fn facts(source: &Source, symbols: &Symbols) -> Facts {
    let (mut facts, is_target) = (Facts::default(), |side: &Expression| side.last_name() == "Target");
    let side_of = |definition: &Expression| {
        source.clues.iter().any(|clue| match clue {
            Statement::Assign(Expression::Member(owner, _), side) => **owner == *definition && is_target(side),
            _ => false,
        })
    };
    for clue in &source.clues {
        match clue {
            Statement::Assign(Expression::Member(definition, _), value) => {
                facts.captured.extend(attribute(value).map(|name| (name.to_owned(), side_of(definition))))
            }
            Statement::Evaluate(call) => match call.as_call() {
                Some((CAPTURE_MACRO, [_, name, side, ..])) => {
                    _ = facts.captured.insert((name.last_name().to_owned(), is_target(side)))
                }
                Some((CAPTURE, [name, side, ..])) => {
                    facts.captured.extend(attribute(name).map(|name| (name.to_owned(), is_target(side))))
                }
                Some((OUTPUT, [name, ..])) => facts.modified.extend(attribute(name).map(String::from)),
                Some((SET_BY_CALLER, [tag, ..])) => facts.set_by_caller.extend(symbols.tag(tag).map(String::from)),
                _ => {}
            },
            _ => {}
        }
    }
    facts
}
