//! What could stand at the cursor of a half-typed formula.

use std::ops::Range;

use gasworks_core::authoring::*;
use gasworks_project::Project;
use gasworks_project::edit::arena::{teams, teams_of_scenario};
use gasworks_project::words::listed;
use strum::VariantArray;
use widgets::fuzzy;

use crate::live::Liveness;
use crate::reference::Sort;
use crate::shorthand::dice;

pub struct Vocabulary<'a> {
    pub project: &'a Project,
    pub asset: &'a AssetId,
    pub place: Place,
    pub in_actions: bool,
    pub liveness: Liveness,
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

fn call(function: Function) -> Offer {
    let brackets = if *function.arity().end() == 0 { "()" } else { "(" };
    let inserted = format!("{}{brackets}", function.name());
    Offer { shown: function.usage().to_owned(), ..offer(function.name(), inserted, function.help()) }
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
    let (parameter, counted) = if is_query { (Parameter::Tag, None) } else { parameter_at(&before) };
    if word.is_empty() && !is_asked && (is_query || parameter == Parameter::Value) {
        return None;
    }
    let mut offers = vocabulary.offers(parameter, counted, &word);
    if parameter == Parameter::Value {
        // `live` has to be the whole of its formula.
        if vocabulary.liveness == Liveness::OnRequest && before.is_empty() {
            offers.push(call(Function::Live));
        }
        if let Some(roll) = dice(&word).filter(|_| vocabulary.has_function(Function::Roll)) {
            offers.push(Offer { shown: roll.clone(), ..offer(&word, roll, Function::Roll.help()) });
        }
    }
    let offers = fuzzy(&word, offers, |offer| &offer.word);
    let is_finished =
        offers.iter().any(|offer| offer.inserted == text[replaced.clone()] && !offer.inserted.ends_with('.'));
    (!offers.is_empty() && (is_asked || !is_finished)).then_some(Completion { replaced, offers })
}

/// An open bracket, and how far its arguments have got.
struct Call {
    function: Option<Function>,
    argument: usize,
    /// Its first argument, if that is a kind of event.
    counted: Option<EventKind>,
}

/// What the innermost open bracket wants next, and the kind of event that it is about.
fn parameter_at(before: &[Token]) -> (Parameter, Option<EventKind>) {
    let mut open: Vec<Call> = Vec::new();
    let mut last_word: Option<&String> = None;
    for token in before {
        match (&token.kind, open.last_mut()) {
            (TokenKind::Open, _) => {
                open.push(Call { function: last_word.and_then(|word| word.parse().ok()), argument: 0, counted: None })
            }
            (TokenKind::Close, _) => _ = open.pop(),
            (TokenKind::Comma, Some(call)) => call.argument += 1,
            (TokenKind::Word(word), Some(call)) if call.argument == 0 => call.counted = word.parse().ok(),
            _ => {}
        }
        last_word = if let TokenKind::Word(word) = &token.kind { Some(word) } else { None };
    }
    match open.last() {
        Some(Call { function: Some(function), argument, counted }) => (function.parameter(*argument), *counted),
        _ => (Parameter::Value, None),
    }
}

impl Vocabulary<'_> {
    /// The words for actors here, as formulas write them.
    fn actors(&self) -> Vec<String> {
        self.place
            .roles()
            .iter()
            .filter(|role| !self.cast.iter().any(|name| name.key() == **role))
            .map(|role| (*role).to_owned())
            .chain(self.cast.iter().map(|name| quoted(name.as_str())))
            .collect()
    }

    /// `counted` is the first argument of the `count` that the cursor is in.
    fn offers(&self, parameter: Parameter, counted: Option<EventKind>, word: &str) -> Vec<Offer> {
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
                let reasons = counted.map_or(Reason::VARIANTS, EventKind::reasons);
                reasons.iter().map(<&str>::from).map(|reason| offer(reason, reason.into(), "")).collect()
            }
            Parameter::Subject => match counted.and_then(EventKind::subject) {
                Some(Subject::Effect) => names(Sort::Asset(Kind::Effect)),
                Some(Subject::Ability) => names(Sort::Asset(Kind::Ability)),
                Some(Subject::Actor) => names(Sort::Asset(Kind::Actor)),
                Some(Subject::Tag) => names(Sort::Tag),
                None => Vec::new(),
            },
            Parameter::Team => self.teams(),
        }
    }

    fn teams(&self) -> Vec<Offer> {
        let bundle = &self.project.bundle;
        // A formula to plot belongs to no asset.
        let teams =
            if self.project.contains(self.asset) { teams_of_scenario(bundle, self.asset) } else { teams(bundle) };
        let offered =
            |name: &Name, members: &[Name]| offer(name.as_str(), quoted(name.as_str()), &listed(members, "and"));
        teams.iter().map(|team| offered(&team.name, &team.members)).collect()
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

    fn has_term(&self, term: Term) -> bool {
        let is_barred = self.liveness == Liveness::Live && matches!(term, Term::Time | Term::Elapsed);
        self.place.has_term(term, self.in_actions) && !is_barred
    }

    fn has_function(&self, function: Function) -> bool {
        use Function::*;
        let has_meaning = match function {
            Live => false,
            Count | Standing => self.place == Place::Observer,
            Dealt | Healed | Taken => self.place == Place::Observer && self.project.bundle.vitals.health.is_some(),
            Remaining | Cooldown | Distance | AngleTo | Random | Chance | Roll => self.liveness != Liveness::Live,
            _ => true,
        };
        has_meaning && self.place.has_function(function)
    }

    fn values(&self) -> Vec<Offer> {
        let variables =
            self.variables.iter().map(|name| offer(name.as_str(), quoted(name.as_str()), "A number of this asset"));
        let roles = self.actors().into_iter().map(|role| offer(&role, format!("{role}."), "One of its attributes"));
        let terms = Term::VARIANTS.iter().filter(|term| self.has_term(**term));
        let terms = terms.map(|term| offer(term.into(), <&str>::from(term).to_owned(), term.help()));
        let functions = Function::VARIANTS.iter().copied().filter(|function| self.has_function(*function)).map(call);
        variables.chain(roles).chain(terms).chain(functions).chain(self.attributes()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_offer(text: &str) -> Option<String> {
        first_offer_in(text, Place::Effect, Liveness::Once)
    }

    fn first_offer_in(text: &str, place: Place, liveness: Liveness) -> Option<String> {
        let bundle = r#"Bundle(format: 2, vitals: (health: "Health"), tags: {"T": (tags: {"State.Two-hand": ""})},
            attribute_sets: {"S": (attributes: {"Health": (), "Move Speed": ()})}, effects: {"Burn": ()},
            actors: {"Wolf": (team: "Wild"), "Rat": (team: "Vermin")},
            scenarios: {"Raid": (actors: {"a": (parent: "Rat")}, script: [(do: [Spawn(actor: "Wolf", team: "The Pack")])])})"#;
        let project = Project::from(Bundle::from_ron(bundle).unwrap());
        let vocabulary = Vocabulary {
            project: &project,
            asset: &AssetId::new(Kind::Scenario, "Raid"),
            place,
            in_actions: false,
            liveness,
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
            ("1 + 2d4", "1 + roll(2, 4)"),
        ] {
            assert_eq!(first_offer(typed).as_deref(), Some(completed));
        }
        for finished in ["level", "target.Health", "2 * ", "15", "stacks_of(target, Burn "] {
            assert_eq!(first_offer(finished), None, "{finished}");
        }
    }

    #[test]
    fn a_scenario_is_offered_its_teams_and_what_a_count_is_of() {
        let offered = |typed| first_offer_in(typed, Place::Observer, Liveness::Once);
        for (typed, completed) in [
            ("stand", "standing("),
            ("standing(", "standing(Vermin"),
            ("standing(pa", "standing('The Pack'"),
            ("count(Spa", "count(Spawned"),
            ("count(Spawned, a, w", "count(Spawned, a, Wolf"),
            ("count(Applied, a, ", "count(Applied, a, Burn"),
            ("count(Failed, a, Cast, ra", "count(Failed, a, Cast, Range"),
        ] {
            assert_eq!(offered(typed).as_deref(), Some(completed));
        }
        assert_eq!(offered("standing(Wil"), None);
        assert_eq!(first_offer("own").as_deref(), Some("owner."));
    }

    #[test]
    fn a_term_is_offered_only_where_it_has_meaning() {
        use Liveness::*;
        for (typed, completed, has_it, lacks_it) in [
            ("liv", "live(", (Place::Effect, OnRequest), (Place::Effect, Once)),
            ("elaps", "elapsed", (Place::Ability, Once), (Place::Ability, Live)),
            ("rol", "roll(", (Place::Effect, Once), (Place::Effect, Live)),
            ("by_l", "by_level(", (Place::Actor, Once), (Place::ActorLevel, Once)),
            ("deal", "dealt(", (Place::Observer, Once), (Place::Effect, Once)),
        ] {
            assert_eq!(first_offer_in(typed, has_it.0, has_it.1).as_deref(), Some(completed));
            assert_ne!(first_offer_in(typed, lacks_it.0, lacks_it.1).as_deref(), Some(completed));
        }
        assert_ne!(first_offer_in("2 * liv", Place::Effect, OnRequest).as_deref(), Some("2 * live("));
    }
}
