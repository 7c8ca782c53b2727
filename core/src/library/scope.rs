//! What a formula or an action can mean in the place where it stands.

use super::code::Who;
use crate::asset::{Name, NameList, Role};
use crate::formula::{Function, Term};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Effect,
    /// An effect's `on_event`.
    Handler,
    /// An effect's `stacking.on_change`.
    StackChange,
    Calculation,
    /// An attribute's `after_execute`.
    Hook,
    /// An attribute's `min` or `max`.
    Bound,
    Ability,
    ActorLevel,
    /// An actor's attributes, ability levels, rotation, target choice and walking.
    Actor,
    Script,
    /// An expectation, a metric or `stop_when`.
    Observer,
}

impl Place {
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Effect | Self::StackChange => "in this part of an effect",
            Self::Handler => "in an event handler",
            Self::Calculation => "in a calculation",
            Self::Hook => "in an attribute's hook",
            Self::Bound => "in a bound",
            Self::Ability => "in an ability",
            Self::ActorLevel => "in an actor's level",
            Self::Actor => "in an actor",
            Self::Script => "in a script",
            Self::Observer => "in an expectation, a metric or stop_when",
        }
    }

    /// The words for actors here.
    pub fn roles(self) -> &'static [&'static str] {
        match self {
            Self::Effect | Self::StackChange | Self::Calculation | Self::Script => &["target", "source", "owner"],
            Self::Handler => &["target", "source", "other", "owner"],
            Self::Hook | Self::Ability | Self::Actor => &["self", "target", "source", "owner"],
            Self::Bound => &["self", "target", "owner"],
            Self::ActorLevel | Self::Observer => &[],
        }
    }

    pub(super) fn who(self, word: &Name) -> Option<Who> {
        self.roles().contains(&word.key()).then(|| match word.key() {
            "source" => Who::SOURCE,
            "other" => Who::OTHER,
            "owner" => Who::OWNER,
            "self" if !matches!(self, Self::Hook | Self::Bound) => Who::SOURCE,
            _ => Who::TARGET,
        })
    }

    pub fn has_role(self, role: Role) -> bool {
        role != Role::Other || self == Self::Handler
    }

    /// Whether the formula belongs to an effect's spec, or may be called from one.
    pub fn is_in_effect(self) -> bool {
        matches!(self, Self::Effect | Self::Handler | Self::StackChange | Self::Calculation)
    }

    pub fn can_reply(self) -> bool {
        matches!(self, Self::Handler | Self::Calculation | Self::Ability)
    }

    pub fn has_variables(self) -> bool {
        matches!(self, Self::Effect | Self::Handler | Self::StackChange | Self::Ability)
    }

    pub fn has_term(self, term: Term, in_actions: bool) -> bool {
        use Place::*;
        match term {
            Term::Level => !matches!(self, ActorLevel | Observer),
            Term::Stacks => self.is_in_effect(),
            Term::Time | Term::Elapsed => true,
            Term::Value => matches!(self, Handler | StackChange | Calculation | Hook | Ability),
            Term::Index => matches!(self, Calculation | Ability),
            Term::Reply => in_actions,
        }
    }

    pub fn has_function(self, function: Function) -> bool {
        match function {
            Function::Caller | Function::EffectTag => self.is_in_effect() || matches!(self, Self::Hook | Self::Ability),
            Function::EventTag => self.can_reply(),
            Function::ByLevel => self.has_term(Term::Level, false),
            _ => true,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub place: Place,
    pub in_actions: bool,
    /// An effect's or ability's variables, or a calculation's inputs and steps.
    pub names: NameList,
    pub scenario: Option<ScenarioNames>,
}

#[derive(Clone, Debug)]
pub(super) struct ScenarioNames {
    pub parameters: NameList,
    pub actors: NameList,
}

pub(super) fn position(names: &NameList, wanted: &Name) -> Option<u32> {
    names.position(wanted).map(|index| index as u32)
}
