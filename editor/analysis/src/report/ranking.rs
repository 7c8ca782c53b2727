//! What an `order_by` goes by, in words: "lowest Health share, 31%".

use std::ops::Range;

use gasworks_core::authoring::*;

use super::{number, rounded};

/// What a formula measures of a candidate.
enum Measure {
    Attribute(Name),
    /// Of its maximum.
    Share(Name),
    Missing(Name),
    Distance,
    Stacks(Name),
    /// That it gave to the one who chooses, as a taunt does.
    StacksGiven(Name),
    TimeLeft(Name),
    Chance,
}

/// A formula longer than this is not quoted.
const LONGEST_QUOTE: usize = 48;

/// Why a candidate came in this place, from 0. `value` is what `order_by` gave for it, and `reads` are the bytes of
/// that formula that were read. With no `order_by`, `value` is the distance.
pub fn ranking_words(order_by: Option<&Site>, reads: &[Range<usize>], place: u32, value: f64) -> String {
    let nth = if place == 0 { String::new() } else { format!("{} ", ordinal(place + 1)) };
    let (measure, is_negated) = match order_by.map(|site| site.text.as_deref()) {
        None => (Measure::Distance, false),
        Some(None) => return format!("the {nth}nearest, as all tie"),
        Some(Some(text)) => {
            let whole = parse(text).ok();
            let branch = whole.as_ref().map(|whole| branch_taken(whole, reads));
            let Some(known) = branch.and_then(measure) else {
                let quote = branch.and_then(|branch| text.get(branch.span.clone())).unwrap_or(text);
                let quote = if quote.len() > LONGEST_QUOTE { "order by" } else { quote };
                return format!("{nth}lowest “{quote}”, {}", rounded(value));
            };
            known
        }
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
        Measure::StacksGiven(name) => {
            format!("gave it the {nth}{} stacks of {name}, {}", end("fewest", "most"), rounded(value))
        }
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

/// The branch of an `if` that something was read in, and otherwise the whole.
fn branch_taken<'a>(expression: &'a Expression, reads: &[Range<usize>]) -> &'a Expression {
    let Form::Call(Function::If, arguments) = &expression.form else { return expression };
    let was_read = |branch: &&Expression| reads.iter().any(|read| branch.span.contains(&read.start));
    arguments.iter().skip(1).find(was_read).map_or(expression, |branch| branch_taken(branch, reads))
}

/// With whether the formula is its negative, so that the highest goes first.
fn measure(expression: &Expression) -> Option<(Measure, bool)> {
    let negated = |(measure, is_negated): (Measure, bool)| (measure, !is_negated);
    let is_word = |expression: &Expression, key: &str| expression.word().is_some_and(|word| word.key() == key);
    let plain = match &expression.form {
        Form::Negate(inner) => return measure(inner).map(negated),
        Form::Word(_) => Measure::Attribute(expression.target_read()?),
        Form::Chain(first, rest) => {
            let [(operator, second)] = &rest[..] else { return None };
            // A minus binds tighter than a division.
            let (first, is_negated) = match &first.form {
                Form::Negate(inner) if *operator == Operator::Divide => (&**inner, true),
                _ => (&**first, false),
            };
            let (one, other) = (first.target_read()?, second.target_read()?);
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
            let [who, effect, from @ ..] = &arguments[..] else { return None };
            let (effect, counts_stacks) = (effect.word()?.clone(), *function == Function::StacksOf);
            let is_own = is_word(who, "self") || is_word(who, "source");
            match from {
                _ if is_word(who, "target") && counts_stacks => Measure::Stacks(effect),
                _ if is_word(who, "target") => Measure::TimeLeft(effect),
                [giver] if is_own && counts_stacks && is_word(giver, "target") => Measure::StacksGiven(effect),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some((plain, false))
}

/// Going by their names, such as `MaxHealth` and `Health`.
fn is_maximum_of(maximum: &Name, pool: &Name) -> bool {
    maximum.key().contains("max") && maximum.key().contains(pool.key()) && !maximum.matches(pool)
}
