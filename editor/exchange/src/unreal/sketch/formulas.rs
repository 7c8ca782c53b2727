//! A graph's arithmetic and tests, as formulas.

use gasworks_analysis::report::role_noun;
use gasworks_core::authoring::*;

use super::data::{Datum, LONGEST_WAY};
use super::{Site, Sketcher, default_of, is_scalable, variable_name};
use crate::unreal::graph::GraphPin;

/// Longer ones are no help to a reader.
const LONGEST_FORMULA: usize = 400;
/// By the start of a function's name, up to its `_`.
const OPERATORS: [(&str, &str); 12] = [
    ("Add", "+"),
    ("Subtract", "-"),
    ("Multiply", "*"),
    ("Divide", "/"),
    ("Less", "<"),
    ("LessEqual", "<="),
    ("Greater", ">"),
    ("GreaterEqual", ">="),
    ("EqualEqual", "=="),
    ("NotEqual", "!="),
    ("BooleanAND", "&&"),
    ("BooleanOR", "||"),
];
/// With how many arguments each takes, where that is fixed.
const FUNCTIONS: [(&[&str], &str, Option<usize>); 10] = [
    (&["Min", "FMin"], "min", None),
    (&["Max", "FMax"], "max", None),
    (&["Clamp", "FClamp"], "clamp", Some(3)),
    (&["Lerp"], "lerp", Some(3)),
    (&["Abs"], "abs", Some(1)),
    (&["Sqrt"], "sqrt", Some(1)),
    (&["FFloor"], "floor", Some(1)),
    (&["FCeil"], "ceil", Some(1)),
    (&["Round"], "round", Some(1)),
    (&["RandomBoolWithWeight"], "chance", Some(1)),
];
/// A simulation has one world, in which all that is asked for is there.
const ALWAYS: [&str; 9] = [
    "HasAuthority",
    "K2_HasAuthority",
    "IsLocallyControlled",
    "IsLocalPlayerController",
    "IsValid",
    "IsValidClass",
    "IsAbilitySpecHandleValid",
    "DoesImplementInterface",
    "DoesEffectContainerSpecHaveEffects",
];
/// The pins by which an event or a task hands over its number.
const HANDED_OVER: [&str; 4] = ["EventMagnitude", "TimeHeld", "TimeWaited", "bWasCancelled"];

pub(super) fn is_number(pin: &GraphPin) -> bool {
    ["bool", "int", "int64", "float", "double", "real"].contains(&&*pin.category)
}

/// The error is the name of what is only known when the game runs.
pub(super) type Worked<T> = Result<T, String>;

struct Term {
    text: String,
    has_operator: bool,
}

impl Term {
    fn plain(text: impl ToString) -> Self {
        Self { text: text.to_string(), has_operator: false }
    }

    fn operand(&self) -> String {
        if self.has_operator { format!("({})", self.text) } else { self.text.clone() }
    }

    fn joined(terms: Vec<Self>, operator: &str) -> Self {
        let (neutral, deciding) = match operator {
            "&&" => ("1", "0"),
            "||" => ("0", "1"),
            _ => ("", ""),
        };
        if terms.iter().any(|term| term.text == deciding) {
            return Self::plain(deciding);
        }
        let mut terms: Vec<Self> = terms.into_iter().filter(|term| term.text != neutral).collect();
        if terms.len() < 2 {
            return terms.pop().unwrap_or_else(|| Self::plain(neutral));
        }
        let operands: Vec<String> = terms.iter().map(Self::operand).collect();
        Self { text: operands.join(&format!(" {operator} ")), has_operator: true }
    }
}

/// The product of two formulas, worked out if it can be.
pub(super) fn times(one: &Formula, other: &Formula) -> Formula {
    let operand = |formula: &Formula| {
        let (text, mut depth) = (formula.to_string(), 0);
        let has_operator = text.chars().any(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0 && letter == ' '
        });
        Term { text, has_operator }
    };
    match (one.constant(), other.constant()) {
        (Some(one), Some(other)) if (one * other).is_finite() => gasworks_project::words::tidy(one * other).into(),
        (Some(1.0), _) => other.clone(),
        (_, Some(1.0)) => one.clone(),
        _ => Term::joined(vec![operand(one), operand(other)], "*").text.as_str().into(),
    }
}

impl<'s> Sketcher<'_, 's> {
    pub(super) fn formula(&mut self, site: Site, names: &[&str]) -> Worked<Formula> {
        let node = self.node(site);
        let pin = names.iter().find_map(|name| node.input(name)).ok_or_else(|| names[0].to_owned())?;
        let text = self.term(site, pin, 0)?.text;
        Ok(text
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
            .map_or_else(|| text.as_str().into(), Formula::from))
    }

    fn term(&mut self, site: Site, pin: usize, depth: usize) -> Worked<Term> {
        let input = &self.node(site).pins[pin];
        match self.trace(site, pin, depth) {
            Datum::Literal(value) if let Some(number) = value.number().or(value.flag().map(f64::from)) => {
                Ok(Term::plain(number))
            }
            Datum::Literal(value) if is_scalable(value) => Ok(self.scalable(value, "level")),
            Datum::Literal(value) if is_number(input) && value.is_present() && value.is_blank() => Ok(Term::plain(0)),
            Datum::Literal(_) => Err(input.name.to_string()),
            Datum::Output(from, _) if depth >= LONGEST_WAY || self.wires_left == 0 => {
                Err(self.node(from).title().to_owned())
            }
            Datum::Output(from, output) => {
                let term = self.result(from, output, depth + 2)?;
                if term.text.len() <= LONGEST_FORMULA { Ok(term) } else { Err("a long formula".into()) }
            }
        }
    }

    fn scalable(&mut self, float: &crate::unreal::tree::Value, level: &str) -> Term {
        let text = self.linker.scalable(float, 0.0).to_string();
        let has_operator = text.contains(" * ");
        match text.strip_suffix(')').filter(|_| level != "level") {
            Some(open) => Term { text: format!("{open}, {level})"), has_operator },
            None => Term { text, has_operator },
        }
    }

    fn result(&mut self, site: Site, output: usize, depth: usize) -> Worked<Term> {
        let node = self.node(site);
        let (title, pin) = (node.title(), &node.pins[output]);
        let unknown = || title.to_owned();
        let is_given = |pin: &usize| !["self", "ErrorTolerance"].contains(&&*node.pins[*pin].name);
        let arguments: Vec<usize> = node.arguments().filter(is_given).collect();
        let is_arithmetic = arguments.iter().all(|pin| is_number(&node.pins[*pin])) && !arguments.is_empty();
        let all =
            |this: &mut Self| arguments.iter().map(|pin| this.term(site, *pin, depth)).collect::<Worked<Vec<_>>>();
        let stem = title.split('_').next().unwrap_or(title);
        Ok(match title {
            _ if node.class.starts_with("Variable") && self.is_on_self(site) => self.read(title).ok_or_else(unknown)?,
            _ if HANDED_OVER.iter().any(|name| pin.name.ends_with(name)) => Term::plain("value"),
            _ if ALWAYS.contains(&title) || node.class.ends_with("DynamicCast") => Term::plain(1),
            _ if node.class == "BreakStruct" => return Err(pin.name.to_string()),
            "GetAbilityLevel" => Term::plain("level"),
            "RandomFloat" => Term::plain("random()"),
            "Not_PreBool" if let [only] = &all(self)?[..] => match &*only.text {
                "0" => Term::plain(1),
                "1" => Term::plain(0),
                _ => Term::plain(format!("!{}", only.operand())),
            },
            "RandomFloatInRange" if let [low, high] = &all(self)?[..] => {
                Term::plain(format!("lerp({}, {}, random())", low.text, high.text))
            }
            "SelectFloat" | "SelectInt" if let [then, otherwise, test] = &all(self)?[..] => {
                Term::plain(format!("if({}, {}, {})", test.text, then.text, otherwise.text))
            }
            "HasMatchingGameplayTag" => {
                let tag = self.tag(site, &["TagToCheck"]).ok_or_else(unknown)?;
                Term::plain(format!("has_tag({}, {})", role_noun(self.whom(site, &["self"])), quoted(tag.as_str())))
            }
            _ if title.starts_with("GetFloatAttribute") && is_number(pin) && &*pin.category != "bool"
                || title == "GetGameplayAttributeValue" =>
            {
                let attribute = self.literal(site, &["Attribute"]);
                let attribute = self.linker.attribute(attribute).ok_or_else(unknown)?;
                let role = self.whom(site, &["Actor", "AbilitySystem", "AbilitySystemComponent", "self"]);
                let read = format!("{}.{}", role_noun(role), quoted(attribute.as_str()));
                Term::plain(if title.contains("Base") { format!("base({read})") } else { read })
            }
            _ if let ([float, ..], Some(level)) = (&arguments[..], node.input("Level"))
                && let Datum::Literal(float) = self.trace(site, *float, depth)
                && is_scalable(float) =>
            {
                let level = self.term(site, level, depth)?;
                self.scalable(float, &level.text)
            }
            // Whole numbers divide otherwise.
            "Divide_IntInt" => return Err(unknown()),
            _ if is_arithmetic && let Some((_, operator)) = OPERATORS.iter().find(|(name, _)| *name == stem) => {
                Term::joined(all(self)?, operator)
            }
            _ if is_arithmetic
                && let Some((_, function, count)) = FUNCTIONS.iter().find(|(names, ..)| names.contains(&stem))
                && count.map_or(arguments.len() > 1, |count| count == arguments.len()) =>
            {
                let arguments: Vec<String> = all(self)?.into_iter().map(|term| term.text).collect();
                Term::plain(format!("{function}({})", arguments.join(", ")))
            }
            _ => return Err(unknown()),
        })
    }

    fn read(&mut self, variable: &'s str) -> Option<Term> {
        let default = default_of(self.class, variable);
        // A class whose source is missing may have given it any value.
        let is_set = self.setters.contains_key(variable);
        if default.is_none() && !is_set && self.linker.classes.missing_ancestor(self.class).is_some() {
            None
        } else if self.is_tracked(variable) {
            Some(Term::plain(variable_name(variable)))
        } else {
            (!is_set).then(|| Term::plain(default.unwrap_or(0.0)))
        }
    }

    /// Whether a number of Unreal's can be a variable here: each change to it has to be known.
    pub(super) fn is_tracked(&mut self, variable: &'s str) -> bool {
        if let Some(is_known) = self.variables.get(variable) {
            return *is_known;
        } else if !self.has_variables || self.variables.len() >= MAX_CHAIN {
            return false;
        }
        // Taken to be so meanwhile, since a change may read the variable itself.
        self.variables.insert(variable, true);
        let mut is_known = true;
        for (class, node) in self.setters.get(variable).cloned().unwrap_or_default() {
            let setter = self.site(super::Frame { class, caller: None, event: None }, node);
            is_known =
                is_known && self.node(setter).class == "VariableSet" && self.formula(setter, &[variable]).is_ok();
        }
        self.variables.insert(variable, is_known);
        is_known
    }
}
