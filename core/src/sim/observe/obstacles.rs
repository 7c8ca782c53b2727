//! Why an effect is refused or an ability cannot activate.

use std::fmt;

use crate::formula::{Reason, Reasons};

/// One reason why an effect is refused or an ability cannot activate, by its name in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// An entry on the target makes it immune.
    Immune,
    /// The target's tags fail the effect's `application`.
    Application,
    /// The target's tags meet the effect's `removal`, or its `until` holds.
    Removal,
    /// The actor lacks the ability.
    NotGranted,
    /// The ability is on cooldown, with no charge left.
    Cooldown,
    /// The actor cannot pay.
    Cost,
    /// A running ability or an entry blocks one of the ability's tags.
    Blocked,
    /// The actor's tags fail the ability's `activation`.
    Tags,
    /// The target's tags fail the ability's `target_tags`.
    TargetTags,
    /// Its `condition` is false.
    Condition,
    /// The roll for the effect's `chance` failed.
    Chance,
    /// The duration came to 0 or less.
    NoDuration,
    /// The stack is full, and refuses more.
    Overflow,
    /// The ability is running already.
    Active,
    /// An entry of the effect's exclusive group is stronger.
    Weaker,
    /// The target is further away than the ability's `range`.
    Range,
}

/// Every [`Obstacle`] that holds. It is empty if nothing is in the way.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Obstacles(pub(crate) Reasons);

impl Obstacles {
    /// Whether nothing is in the way.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether this is one of them.
    pub fn contains(self, obstacle: Obstacle) -> bool {
        self.iter().any(|held| held == obstacle)
    }

    /// Each of them.
    pub fn iter(self) -> impl Iterator<Item = Obstacle> {
        self.0.iter().map(|reason| match reason {
            Reason::Immune => Obstacle::Immune,
            Reason::Application => Obstacle::Application,
            Reason::Removal => Obstacle::Removal,
            Reason::NotGranted => Obstacle::NotGranted,
            Reason::Cooldown => Obstacle::Cooldown,
            Reason::Cost => Obstacle::Cost,
            Reason::Blocked => Obstacle::Blocked,
            Reason::Tags => Obstacle::Tags,
            Reason::TargetTags => Obstacle::TargetTags,
            Reason::Condition => Obstacle::Condition,
            Reason::Chance => Obstacle::Chance,
            Reason::NoDuration => Obstacle::NoDuration,
            Reason::Overflow => Obstacle::Overflow,
            Reason::Active => Obstacle::Active,
            Reason::Weaker => Obstacle::Weaker,
            Reason::Range => Obstacle::Range,
        })
    }
}

impl fmt::Debug for Obstacles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
