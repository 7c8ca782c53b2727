//! The order of the entries in exclusive groups (E14).

use crate::library::ActorId;

/// By actor and group, then the strongest first, then the one that wins a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RivalKey {
    group: (ActorId, u32),
    weakness: i64,
    pub seniority: i64,
}

impl RivalKey {
    /// `strength` is finite.
    pub fn new(actor: ActorId, group: u32, strength: f64, seniority: i64) -> Self {
        // Without the sign, the bits of numbers are in the order of the numbers.
        let size = strength.abs().to_bits() as i64;
        Self { group: (actor, group), weakness: if strength < 0.0 { size } else { -size }, seniority }
    }

    /// Before all of the group.
    pub fn first(actor: ActorId, group: u32) -> Self {
        Self { group: (actor, group), weakness: i64::MIN, seniority: i64::MIN }
    }

    pub fn next(self) -> Self {
        Self { seniority: self.seniority + 1, ..self }
    }

    /// After all that have this very strength.
    pub fn next_weaker(self) -> Self {
        Self { weakness: self.weakness + 1, seniority: i64::MIN, ..self }
    }

    pub fn is_in_group_of(self, other: Self) -> bool {
        self.group == other.group
    }
}
