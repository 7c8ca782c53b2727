//! What could stand at the cursor of a half-typed formula.

use std::ops::Range;

use gasworks_core::authoring::*;
use gasworks_project::Project;
use strum::VariantArray;
use widgets::fuzzy;

use crate::reference::Sort;

pub struct Vocabulary<'a> {
    pub project: &'a Project,
    pub place: Place,
    pub in_actions: bool,
    pub variables: &'a [Name],
    /// A scenario's actors.
    pub cast: &'a [Name],
}

#[derive(Clone)]
pub struct Completion {
    /// Bytes of the text, ending at the cursor.
    pub replaced: Range<usize>,
    /// Best first, and never empty.
    pub offers: Vec<Offer>,
}

#[derive(Clone)]
pub struct Offer {
    pub shown: String,
    pub detail: String,
    pub inserted: String,
    /// What the typed word is matched against.
    word: String,
}

fn offer(word: &str, inserted: String, detail: &str) -> Offer {
    Offer { shown: word.to_owned(), detail: detail.to_owned(), inserted, word: word.to_owned() }
}

/// With nothing typed, values are offered only if `is_asked`; names always are.
pub fn complete(
    text: &str,
    cursor: usize,
    is_query: bool,
    is_asked: bool,
    vocabulary: &Vocabulary,
) -> Option<Completion> {
    let mut before: Vec<Token> = tokens(&text[..cursor]).collect();
    let is_word = |token: &mut Token| {
        token.span.end == cursor && matches!(token.kind, TokenKind::Word(_) | TokenKind::UnclosedQuote)
    };
    let replaced = before.pop_if(is_word).map_or(cursor..cursor, |token| token.span);
    if before.last().is_some_and(|last| {
        !matches!(last.kind, TokenKind::Open | TokenKind::Comma | TokenKind::Operator(_) | TokenKind::Not)
    }) {
        return None;
    }
    let word = text[replaced.clone()].replace('\'', "");
    let parameter = if is_query { Parameter::Tag } else { parameter_at(&before) };
    if word.is_empty() && !is_asked && (is_query || parameter == Parameter::Value) {
        return None;
    }
    let offers = fuzzy(&word, vocabulary.offers(parameter, &word), |offer| &offer.word);
    let is_finished =
        offers.iter().any(|offer| offer.inserted == text[replaced.clone()] && !offer.inserted.ends_with('.'));
    (!offers.is_empty() && (is_asked || !is_finished)).then_some(Completion { replaced, offers })
}

/// What the innermost open bracket wants next.
fn parameter_at(before: &[Token]) -> Parameter {
    let mut open: Vec<(Option<Function>, usize)> = Vec::new();
    let mut last_word = None;
    for token in before {
        match &token.kind {
            TokenKind::Open => open.push((last_word.and_then(|word: &String| word.parse().ok()), 0)),
            TokenKind::Close => _ = open.pop(),
            TokenKind::Comma => {
                if let Some((_, index)) = open.last_mut() {
                    *index += 1;
                }
            }
            _ => {}
        }
        last_word = if let TokenKind::Word(word) = &token.kind { Some(word) } else { None };
    }
    open.last().and_then(|(function, index)| Some(function.as_ref()?.parameter(*index))).unwrap_or(Parameter::Value)
}

impl Vocabulary<'_> {
    /// The words for actors here, as formulas write them.
    fn actors(&self) -> Vec<String> {
        self.place
            .roles()
            .iter()
            .map(|role| (*role).to_owned())
            .chain(self.cast.iter().map(|name| quoted(name.as_str())))
            .collect()
    }

    fn offers(&self, parameter: Parameter, word: &str) -> Vec<Offer> {
        let names = |sort: Sort| {
            sort.known(self.project)
                .into_iter()
                .map(|(name, detail)| offer(name.as_str(), quoted(name.as_str()), detail))
                .collect()
        };
        match parameter {
            Parameter::Tag => names(Sort::Tag),
            Parameter::Curve => names(Sort::Curve),
            Parameter::Effect => names(Sort::Asset(Kind::Effect)),
            Parameter::Ability => names(Sort::Asset(Kind::Ability)),
            Parameter::Calculation => names(Sort::Asset(Kind::Calculation)),
            Parameter::Who => self.actors().iter().map(|role| offer(role, role.clone(), "")).collect(),
            Parameter::Attribute | Parameter::Read => self.attributes(),
            Parameter::Value if word.contains('.') => self.attributes(),
            Parameter::Value => self.values(),
            Parameter::EventKind => EventKind::VARIANTS
                .iter()
                .map(|kind| format!("{kind:?}"))
                .map(|kind| offer(&kind, kind.clone(), ""))
                .collect(),
            Parameter::Reason => {
                Reason::VARIANTS.iter().map(<&str>::from).map(|reason| offer(reason, reason.into(), "")).collect()
            }
            Parameter::Subject => [Sort::Asset(Kind::Effect), Sort::Asset(Kind::Ability), Sort::Tag]
                .into_iter()
                .flat_map(|sort| -> Vec<Offer> { names(sort) })
                .collect(),
        }
    }

    fn attributes(&self) -> Vec<Offer> {
        let attributes = Sort::Attribute.known(self.project);
        let actors = self.actors();
        let reads = actors.iter().flat_map(|role| attributes.iter().map(move |attribute| (role, attribute)));
        reads
            .map(|(role, (name, detail))| {
                offer(&format!("{role}.{name}"), format!("{role}.{}", quoted(name.as_str())), detail)
            })
            .collect()
    }

    fn values(&self) -> Vec<Offer> {
        let variables =
            self.variables.iter().map(|name| offer(name.as_str(), quoted(name.as_str()), "A number of this asset"));
        let roles = self.actors().into_iter().map(|role| offer(&role, format!("{role}."), "One of its attributes"));
        let terms = Term::VARIANTS.iter().filter(|term| self.place.has_term(**term, self.in_actions));
        let terms = terms.map(|term| offer(term.into(), <&str>::from(term).to_owned(), term.help()));
        let functions = Function::VARIANTS.iter().filter(|function| {
            self.place.has_function(**function) && (**function != Function::Count || self.place == Place::Observer)
        });
        let functions = functions.map(|function| {
            let brackets = if *function.arity().end() == 0 { "()" } else { "(" };
            Offer {
                shown: function.usage().to_owned(),
                ..offer(function.name(), format!("{}{brackets}", function.name()), function.help())
            }
        });
        variables.chain(roles).chain(terms).chain(functions).chain(self.attributes()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_offer(text: &str) -> Option<String> {
        let bundle = r#"Bundle(format: 1, tags: {"T": (tags: {"State.Two-hand": ""})},
            attribute_sets: {"S": (attributes: {"Health": (), "Move Speed": ()})}, effects: {"Burn": ()})"#;
        let project = Project::from(Bundle::from_ron(bundle).unwrap());
        let vocabulary = Vocabulary {
            project: &project,
            place: Place::Effect,
            in_actions: false,
            variables: &["pool".into()],
            cast: &[],
        };
        let completion = complete(text, text.len(), false, false, &vocabulary)?;
        Some(format!("{}{}", &text[..completion.replaced.start], completion.offers[0].inserted))
    }

    #[test]
    fn what_is_offered_depends_on_where_the_cursor_is() {
        for (typed, completed) in [
            ("2 * tar", "2 * target."),
            ("source.he", "source.Health"),
            ("target.mov", "target.'Move Speed'"),
            ("poo", "pool"),
            ("max(1, stacks_of(target, ", "max(1, stacks_of(target, Burn"),
            ("has_tag(target, two", "has_tag(target, 'State.Two-hand'"),
            ("cla", "clamp("),
        ] {
            assert_eq!(first_offer(typed).as_deref(), Some(completed));
        }
        for finished in ["level", "target.Health", "2 * ", "15", "stacks_of(target, Burn "] {
            assert_eq!(first_offer(finished), None, "{finished}");
        }
    }
}
