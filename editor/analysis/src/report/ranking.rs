//! What an `order_by` goes by, in words: "lowest Health share, 31%".

use gasworks_core::authoring::*;

use super::{amount, number, rounded};

/// What a formula measures of a candidate.
enum Measure {
    Attribute(Name),
    /// Of its maximum.
    Share(Name),
    Missing(Name),
    Distance,
    Stacks(Name),
    TimeLeft(Name),
    Chance,
}

/// Why a candidate came in this place, from 0. `value` is what `order_by` gave for it; with none, it is the distance.
pub fn ranking_words(order_by: Option<&Site>, place: u32, value: f64) -> String {
    let nth = if place == 0 { String::new() } else { format!("{} ", ordinal(place + 1)) };
    let known = match order_by.map(|site| site.text.as_deref()) {
        None => Some((Measure::Distance, false)),
        Some(None) => return format!("the {nth}nearest, as all tie"),
        Some(Some(text)) => parse(text).ok().as_ref().and_then(measure),
    };
    let Some((measure, is_negated)) = known else {
        let formula = Formula::from(order_by.and_then(|site| site.text.as_deref()).unwrap_or_default());
        return format!("{nth}lowest {}, {}", amount(&formula), rounded(value));
    };
    let value = if is_negated { -value } else { value };
    let end = |low: &'static str, high: &'static str| if is_negated { high } else { low };
    match measure {
        Measure::Attribute(name) => format!("{nth}{} {name}, {}", end("lowest", "highest"), rounded(value)),
        Measure::Share(name) => {
            format!("{nth}{} {name} share, {}%", end("lowest", "highest"), number((value * 100.0).round()))
        }
        Measure::Missing(name) => format!("{nth}{} {name} missing, {}", end("least", "most"), rounded(value)),
        Measure::Distance => format!("the {nth}{}, {} away", end("nearest", "farthest"), rounded(value)),
        Measure::Stacks(name) => format!("{nth}{} stacks of {name}, {}", end("fewest", "most"), rounded(value)),
        Measure::TimeLeft(name) => format!("{nth}{} left of {name}, {}", end("least", "most"), rounded(value)),
        Measure::Chance => "at random".to_owned(),
    }
}

/// "2nd", "11th".
fn ordinal(count: u32) -> String {
    let ending = match (count % 100, count % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{count}{ending}")
}

/// With whether the formula is its negative, so that the highest goes first.
fn measure(expression: &Expression) -> Option<(Measure, bool)> {
    let negated = |(measure, is_negated): (Measure, bool)| (measure, !is_negated);
    let is_word = |expression: &Expression, key: &str| expression.word().is_some_and(|word| word.key() == key);
    let plain = match &expression.form {
        Form::Negate(inner) => return measure(inner).map(negated),
        Form::Word(_) => Measure::Attribute(of_candidate(expression)?),
        Form::Chain(first, rest) => {
            let [(operator, second)] = &rest[..] else { return None };
            // A minus binds tighter than a division.
            let (first, is_negated) = match &first.form {
                Form::Negate(inner) if *operator == Operator::Divide => (&**inner, true),
                _ => (&**first, false),
            };
            let (one, other) = (of_candidate(first)?, of_candidate(second)?);
            return match operator {
                Operator::Divide if is_maximum_of(&other, &one) => Some((Measure::Share(one), is_negated)),
                Operator::Subtract if is_maximum_of(&other, &one) => Some((Measure::Missing(one), true)),
                Operator::Subtract if is_maximum_of(&one, &other) => Some((Measure::Missing(other), false)),
                _ => None,
            };
        }
        Form::Call(Function::Random, _) => Measure::Chance,
        Form::Call(Function::Distance, both) => {
            let has = |key: &str| both.iter().any(|who| is_word(who, key));
            if !has("target") || !(has("self") || has("source")) {
                return None;
            }
            Measure::Distance
        }
        Form::Call(function @ (Function::StacksOf | Function::Remaining), arguments) => {
            let [who, effect, ..] = &arguments[..] else { return None };
            if !is_word(who, "target") {
                return None;
            }
            let effect = effect.word()?.clone();
            if *function == Function::StacksOf { Measure::Stacks(effect) } else { Measure::TimeLeft(effect) }
        }
        _ => return None,
    };
    Some((plain, false))
}

/// The attribute of `target.Health`.
fn of_candidate(expression: &Expression) -> Option<Name> {
    let (who, attribute) = expression.attribute_read()?;
    (who.key() == "target").then_some(attribute)
}

/// Going by their names, such as `MaxHealth` and `Health`.
fn is_maximum_of(maximum: &Name, pool: &Name) -> bool {
    maximum.key().contains("max") && maximum.key().contains(pool.key()) && !maximum.matches(pool)
}
