//! Numbers that change with a rank: `by_level(…)` as a row of cells, and an ability's table of them.

mod by_level_alone;
mod labels;
mod table;

use gasworks_core::authoring::*;

use crate::words::tidy;
pub use by_level_alone::at_levels;
pub use table::{RankGroup, RankList, RankRow, RankTable};

/// A longer list is edited as text.
pub const MOST_RANKS: usize = 100;

/// The cells of a `by_level`, each as it is written. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranks(pub Vec<String>);

impl Ranks {
    /// If the formula is one list and nothing else.
    pub fn of(formula: &Formula) -> Option<Self> {
        let Formula::Text(text) = formula else { return None };
        // Forms ask this of every formula in every frame, and few have to be parsed for it.
        if !text.trim_start_matches(['-', '(', ' ']).get(..3)?.eq_ignore_ascii_case("by_") {
            return None;
        }
        Self::in_text(text, &parse(text).ok()?)
    }

    /// If this part of a formula is a list. A minus sign before it goes into its cells.
    pub fn in_text(text: &str, expression: &Expression) -> Option<Self> {
        match &expression.form {
            Form::Call(Function::ByLevel, cells) if cells.len() <= MOST_RANKS => {
                Some(Self(cells.iter().map(|cell| text[cell.span.clone()].to_owned()).collect()))
            }
            Form::Negate(inner) => Self::in_text(text, inner).map(|ranks| ranks.negated()),
            _ => None,
        }
    }

    pub fn of_numbers(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self(numbers.into_iter().map(cell_text).collect())
    }

    /// A list of one is no list.
    pub fn formula(&self) -> Formula {
        match &self.0[..] {
            [only] => cell_number(only).map_or_else(|| only.as_str().into(), Formula::Constant),
            _ => self.to_string().as_str().into(),
        }
    }

    /// `None` for a cell that is a formula.
    pub fn numbers(&self) -> Vec<Option<f64>> {
        self.0.iter().map(|cell| cell_number(cell)).collect()
    }

    #[must_use]
    pub fn negated(&self) -> Self {
        Self(self.0.iter().map(|cell| negated_text(cell)).collect())
    }

    /// The cell at an index, or the last, which holds from there on.
    pub fn at(&self, index: usize) -> &str {
        &self.0[index.min(self.0.len() - 1)]
    }

    /// The ranks between its end and `index` keep the value that they had.
    pub fn set(&mut self, index: usize, cell: String) {
        if index >= self.0.len() {
            self.0.resize(index + 1, self.at(index).to_owned());
        }
        self.0[index] = cell;
    }

    /// Adds a rank after `index`: halfway to the next, or at the end one more step like the last.
    pub fn insert_after(&mut self, index: usize) {
        let numbers = self.numbers();
        let guess =
            match (index.checked_sub(1).and_then(|before| numbers[before]), numbers[index], numbers.get(index + 1)) {
                (_, Some(own), Some(Some(next))) => Some((own + next) / 2.0),
                (Some(before), Some(own), None) => Some(own + (own - before)),
                _ => None,
            };
        // A cooldown that has been falling stops short of 0.
        let keeps_sign = |guess: &f64| numbers[index].is_some_and(|own| own * guess > 0.0 || index + 1 < numbers.len());
        let cell = guess.filter(|guess| guess.is_finite() && keeps_sign(guess)).map(|guess| cell_text(tidy(guess)));
        self.0.insert(index + 1, cell.unwrap_or_else(|| self.0[index].clone()));
    }
}

impl std::fmt::Display for Ranks {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "by_level({})", self.0.join(", "))
    }
}

pub fn cell_text(value: f64) -> String {
    (value + 0.0).to_string()
}

pub fn cell_number(cell: &str) -> Option<f64> {
    match parse(cell).ok()?.form {
        Form::Number(value) => Some(value),
        Form::Negate(inner) => {
            if let Form::Number(value) = inner.form {
                Some(0.0 - value)
            } else {
                None
            }
        }
        _ => None,
    }
}

/// Doing it twice gives the text back.
fn negated_text(cell: &str) -> String {
    match parse(cell).map(|expression| expression.form) {
        Ok(Form::Number(0.0)) => cell.to_owned(),
        Ok(Form::Negate(inner)) => {
            let inner = &cell[inner.span];
            let bare = inner.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
            bare.filter(|bare| parse(bare).is_ok()).unwrap_or(inner).to_owned()
        }
        Ok(Form::Chain(..)) => format!("-({cell})"),
        _ => format!("-{cell}"),
    }
}

/// Whether it is a number, or one list and nothing else.
pub fn is_plain(formula: &Formula) -> bool {
    formula.constant().is_some() || Ranks::of(formula).is_some()
}

/// With the other sign, as a cost is shown. A list stays a list.
pub fn negated(formula: &Formula) -> Formula {
    match (formula, Ranks::of(formula)) {
        (Formula::Constant(value), _) => (0.0 - value).into(),
        (_, Some(ranks)) => ranks.negated().formula(),
        (Formula::Text(text), None) => negated_text(text).as_str().into(),
    }
}

/// How many ranks a new list in this asset gets: as many as those that it plays with have, or else three.
pub fn usual_rank_count(bundle: &Bundle, id: &AssetId) -> usize {
    let applies_it = |ability: &Ability| ability.references().iter().any(|used| used.to.asset().as_ref() == Some(id));
    let users = bundle
        .all::<Ability>()
        .filter(|(name, ability)| if id.kind == Kind::Ability { name.matches(&id.name) } else { applies_it(ability) });
    let of_users = users.take(8).filter_map(|(name, _)| RankTable::of(bundle, name).longest_list());
    let formulas = bundle.assets.get(id).map(|asset| asset.walked().formulas).unwrap_or_default();
    let own = formulas.iter().flat_map(|(_, text)| lists_in(text)).map(|(_, ranks)| ranks.0.len());
    own.chain(of_users).max().filter(|count| *count > 1).unwrap_or(3)
}

/// Each outermost list of a formula, with its bytes.
fn lists_in(text: &str) -> Vec<(std::ops::Range<usize>, Ranks)> {
    let Ok(whole) = parse(text) else { return Vec::new() };
    let (mut lists, mut pending) = (Vec::new(), vec![&whole]);
    while let Some(expression) = pending.pop() {
        match Ranks::in_text(text, expression) {
            Some(ranks) => lists.push((expression.span.clone(), ranks)),
            None => pending.extend(values_in(expression).into_iter().rev()),
        }
    }
    lists
}

/// The parts of an expression that are values, and not names that a function takes.
fn values_in(expression: &Expression) -> Vec<&Expression> {
    match &expression.form {
        Form::Number(_) | Form::Word(_) => Vec::new(),
        Form::Negate(inner) | Form::Not(inner) => vec![inner],
        Form::Chain(first, rest) => [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect(),
        Form::Call(function, arguments) => {
            let values =
                arguments.iter().enumerate().filter(|(index, _)| function.parameter(*index) == Parameter::Value);
            values.map(|(_, argument)| argument).collect()
        }
    }
}

#[cfg(test)]
mod tests;
