//! Native tags, and the variables that code knows tags by.

use std::collections::HashMap;

use super::syntax::Expression;

pub const ADD_NATIVE: &str = "AddNativeGameplayTag";
pub const REQUEST: &str = "RequestGameplayTag";

#[derive(Clone)]
pub struct NativeTag {
    pub name: String,
    /// The variable that holds it, with its namespaces.
    symbol: Option<String>,
    /// `None` where code only uses a tag that is declared elsewhere.
    pub comment: Option<String>,
}

/// The tag that a call declares. A file that adds native tags may do so through a function of its own.
pub(super) fn declared(call: &Expression, scope: &str, adds_native_tags: bool) -> Option<NativeTag> {
    let (function, arguments) = call.as_call()?;
    let is_wrapper =
        adds_native_tags && function.contains("Tag") && (function.contains("Add") || function.contains("Register"));
    let (symbol, texts) = match arguments {
        [Expression::Name(symbol), texts @ ..] if function.contains("DEFINE_GAMEPLAY_TAG") => {
            (Some(format!("{scope}{symbol}")), texts)
        }
        [symbol, texts @ ..] if is_wrapper && symbol.text().is_none() => (Some(symbol.last_name().to_owned()), texts),
        texts if function == ADD_NATIVE => (None, texts),
        _ => return None,
    };
    let comment = texts.get(1).and_then(Expression::text).unwrap_or_default();
    Some(NativeTag { name: texts.first()?.text()?.to_owned(), symbol, comment: Some(comment.to_owned()) })
}

pub(super) fn assigned(symbol: &str, value: &Expression) -> Option<NativeTag> {
    let (_, arguments) = value.as_call().filter(|(function, _)| [ADD_NATIVE, REQUEST].contains(function))?;
    Some(NativeTag { name: arguments.first()?.text()?.to_owned(), symbol: Some(symbol.to_owned()), comment: None })
}

/// By the last part of each symbol: the whole of it, and its tag.
#[derive(Default)]
pub struct Symbols(HashMap<String, Vec<(String, String)>>);

impl Symbols {
    pub fn add(&mut self, tag: &NativeTag) {
        let Some(symbol) = &tag.symbol else { return };
        let last = symbol.rsplit("::").next().unwrap_or(symbol);
        self.0.entry(last.to_owned()).or_default().push((symbol.clone(), tag.name.clone()));
    }

    /// `None` too if several tags fit the name equally well.
    pub(super) fn tag<'a>(&'a self, expression: &'a Expression) -> Option<&'a str> {
        let expression = match (expression.as_call(), expression) {
            (Some((REQUEST, [name, ..])), _) => return name.text(),
            (Some(("GetTag", [])), Expression::Call(function, _)) if let Expression::Member(tag, _) = &**function => {
                tag
            }
            // A function that only gives a tag is known as a variable is.
            (Some((_, [])), Expression::Call(function, _)) => function,
            _ => expression,
        };
        let written = if let Expression::Name(name) = expression { name } else { expression.last_name() };
        let shared = |symbol: &str| {
            symbol.rsplit("::").zip(written.rsplit("::")).take_while(|(one, other)| one == other).count()
        };
        let candidates = self.0.get(expression.last_name())?;
        let most = candidates.iter().map(|(symbol, _)| shared(symbol)).max()?;
        let mut best = candidates.iter().filter(|(symbol, _)| shared(symbol) == most).map(|(_, tag)| tag.as_str());
        let first = best.next()?;
        best.all(|other| other == first).then_some(first)
    }
}
