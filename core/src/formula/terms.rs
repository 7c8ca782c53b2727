//! The language's functions and terms, for parsing, checking and completion alike.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::asset::Name;

/// What stands in one place between a function's brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Value,
    Who,
    /// `who.Attribute`.
    Attribute,
    /// Anything that `snapshot` can freeze.
    Read,
    Tag,
    Effect,
    Ability,
    Curve,
    Calculation,
    Team,
    EventKind,
    /// An effect, ability, tag or actor, as the event kind has it.
    Subject,
    Reason,
}

const MANY: usize = usize::MAX;

macro_rules! functions {
    ($($function:ident [$($parameter:ident),*] $least:literal..=$most:tt $usage:literal $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
        #[strum(serialize_all = "snake_case", ascii_case_insensitive)]
        pub enum Function {
            $($function,)*
        }

        impl Function {
            pub fn parameter(self, index: usize) -> Parameter {
                let listed: &[Parameter] = match self { $(Self::$function => &[$(Parameter::$parameter),*],)* };
                listed.get(index).copied().unwrap_or(Parameter::Value)
            }

            /// How many arguments it takes.
            pub fn arity(self) -> std::ops::RangeInclusive<usize> {
                match self { $(Self::$function => $least..=$most,)* }
            }

            pub fn usage(self) -> &'static str {
                match self { $(Self::$function => $usage,)* }
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$function => $help,)* }
            }
        }
    };
}

functions! {
    Base [Attribute] 1..=1 "base(who.Attribute)" "The value before lasting modifiers";
    Bonus [Attribute] 1..=1 "bonus(who.Attribute)" "Current value minus base";
    UpTo [Attribute] 2..=2 "up_to(who.Attribute, channel)" "The unclamped value through that channel";
    HasTag [Who, Tag] 2..=2 "has_tag(who, Tag)" "1 if the actor has the tag or one under it";
    TagCount [Who, Tag] 2..=2 "tag_count(who, Tag)" "How many times the actor has the tag";
    StacksOf [Who, Effect, Who] 2..=3 "stacks_of(who, Effect, [from])" "Total stacks of an effect";
    Remaining [Who, Effect, Who] 2..=3 "remaining(who, Effect, [from])" "Seconds or turns that an effect has left";
    HasAbility [Who, Ability] 2..=2 "has_ability(who, Ability)" "1 if the ability is granted";
    IsActive [Who, Ability] 2..=2 "is_active(who, Ability)" "How many instances are running";
    Cooldown [Who, Ability] 2..=2 "cooldown(who, Ability)" "Seconds or turns until it is off cooldown";
    LevelOf [Who] 1..=1 "level_of(who)" "The actor's level";
    Distance [Who, Who] 2..=2 "distance(who, who)" "Distance between two actors";
    AngleTo [Who, Who] 2..=2 "angle_to(who, who)" "Degrees from the first's facing to the second";
    Snapshot [Read] 1..=1 "snapshot(read)" "The value frozen when the effect is applied";
    Caller [Tag] 1..=2 "caller(Tag, [default])" "A value set by whatever applies the effect";
    EffectTag [Tag] 1..=1 "effect_tag(Tag)" "1 if this effect or its ability has the tag";
    EventTag [Tag] 1..=1 "event_tag(Tag)" "1 if whatever sent the event has the tag";
    Curve [Curve] 1..=2 "curve(Table.Row, [x])" "A curve at this level, or at x";
    Calc [Calculation] 1..=MANY "calc(Name, inputs…)" "A calculation's result";
    Random [] 0..=0 "random()" "A random number from 0 up to 1";
    Chance [] 1..=1 "chance(p)" "1 with probability p";
    Min [] 2..=MANY "min(a, b, …)" "The smallest";
    Max [] 2..=MANY "max(a, b, …)" "The largest";
    Clamp [] 3..=3 "clamp(x, low, high)" "x held between low and high";
    Abs [] 1..=1 "abs(x)" "x without its sign";
    Floor [] 1..=1 "floor(x)" "Rounded down";
    Ceil [] 1..=1 "ceil(x)" "Rounded up";
    Round [] 1..=1 "round(x)" "Rounded to nearest, halves away from zero";
    Sqrt [] 1..=1 "sqrt(x)" "Square root";
    Ln [] 1..=1 "ln(x)" "Natural logarithm";
    Exp [] 1..=1 "exp(x)" "e to the power x";
    Mod [] 2..=2 "mod(x, divisor)" "The remainder, with the divisor's sign";
    Lerp [] 3..=3 "lerp(a, b, t)" "From a at 0 to b at 1";
    If [] 3..=3 "if(condition, then, otherwise)" "One of two values";
    Pick [] 2..=MANY "pick(i, a, b, …)" "The i-th value, counting from 0";
    Count [EventKind, Who, Subject, Reason] 1..=4 "count(Kind, who, Name, [Reason])" "How many such events so far";
    ByLevel [] 1..=MANY "by_level(a, b, …)" "a at level 1, b at level 2, and the last from there on";
    Roll [] 2..=2 "roll(n, sides)" "The sum of n dice, so 2d4 is roll(2, 4)";
    Same [Who, Who] 2..=2 "same(who, who)" "1 if the two are one actor";
    Live [] 1..=1 "live(length)" "A length of time that follows its formula while it runs";
    Dealt [Who] 1..=1 "dealt(who)" "The health that others have lost to the actor";
    Healed [Who] 1..=1 "healed(who)" "The health that anyone has gained from the actor";
    Taken [Who] 1..=1 "taken(who)" "The health that the actor has lost";
    Standing [Team] 1..=1 "standing(Team)" "How many of the team are present and not defeated";
}

impl Function {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it reads what only a scenario keeps count of.
    pub fn needs_scenario(self) -> bool {
        matches!(self, Self::Count | Self::Dealt | Self::Healed | Self::Taken | Self::Standing)
    }

    /// The format that added it.
    pub(crate) fn format(self) -> u32 {
        if (self as usize) < Self::ByLevel as usize { 1 } else { 2 }
    }
}

/// A value that a formula names without brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Term {
    Level,
    Stacks,
    Time,
    Value,
    Index,
    Reply,
    Elapsed,
}

impl Term {
    /// The format that added it.
    pub(crate) fn format(self) -> u32 {
        if self == Self::Elapsed { 2 } else { 1 }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Level => "The level of the effect, ability or actor",
            Self::Stacks => "This effect's stack count",
            Self::Time => "Seconds since the start",
            Self::Value => "The number handed over by the event or hook",
            Self::Index => "The lap of a Repeat or Targets, from 0",
            Self::Reply => "What the last event sent came back with",
            Self::Elapsed => "Seconds since this effect was first applied, or this ability activated",
        }
    }
}

/// Whether the language keeps this name, so that no variable, step or parameter may have it. Later formats
/// keep none, since a project may already use it.
pub fn is_reserved(name: &Name) -> bool {
    let key = name.key();
    key.parse::<Term>().is_ok_and(|term| term.format() == 1)
        || key.parse::<Function>().is_ok_and(|function| function.format() == 1)
        || matches!(key, "source" | "target" | "self" | "other")
}

/// The events that `count` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum EventKind {
    Applied,
    Refused,
    Executed,
    Overflowed,
    Inhibited,
    Expired,
    Removed,
    Activated,
    Failed,
    Committed,
    Ended,
    Cancelled,
    Event,
    CueActive,
    CueExecuted,
    CueRemoved,
    Spawned,
    Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Effect,
    Ability,
    Tag,
    Actor,
}

impl EventKind {
    /// The format that added it.
    pub(crate) fn format(self) -> u32 {
        if self == Self::Spawned { 2 } else { 1 }
    }

    pub fn subject(self) -> Option<Subject> {
        use EventKind::*;
        match self {
            Applied | Refused | Executed | Overflowed | Inhibited | Expired | Removed => Some(Subject::Effect),
            Activated | Failed | Committed | Ended | Cancelled => Some(Subject::Ability),
            Event | CueActive | CueExecuted | CueRemoved => Some(Subject::Tag),
            Spawned => Some(Subject::Actor),
            Fault => None,
        }
    }

    pub fn reasons(self) -> &'static [Reason] {
        use Reason::*;
        match self {
            Self::Refused => &[Immune, Application, Removal, Condition, Chance, NoDuration, Overflow, Weaker],
            Self::Failed => &[NotGranted, Cooldown, Cost, Blocked, Tags, TargetTags, Condition, Active, Range],
            _ => &[],
        }
    }
}

/// Why an effect was refused (E2, S5, E14) or an ability failed (A1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum Reason {
    Immune,
    Application,
    Removal,
    NotGranted,
    Cooldown,
    Cost,
    Blocked,
    Tags,
    TargetTags,
    Condition,
    Chance,
    NoDuration,
    Overflow,
    Active,
    Weaker,
    Range,
}

impl Reason {
    /// The format that added it.
    pub(crate) fn format(self) -> u32 {
        if matches!(self, Self::Weaker | Self::Range) { 2 } else { 1 }
    }
}

/// A set of [`Reason`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reasons(u16);

impl Reasons {
    pub(crate) fn add_if(&mut self, holds: bool, reason: Reason) {
        self.0 |= u16::from(holds) << reason as u16;
    }

    pub fn contains(self, reason: Reason) -> bool {
        self.0 & (1 << reason as u16) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Reason> {
        Reason::VARIANTS.iter().copied().filter(move |reason| self.contains(*reason))
    }
}

impl From<Reason> for Reasons {
    fn from(reason: Reason) -> Self {
        Self(1 << reason as u16)
    }
}
