//! Actors by the side that they are on, so that a search for enemies need not pass a whole crowd of allies.

use super::{SortedMap, SortedSet};
use crate::library::{ActorId, NameHash};

/// Equal for allies (P1, P12).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SideKey(u64);

impl SideKey {
    /// No actor's. It is for what may touch an actor of any side.
    pub const NEUTRAL: Self = Self(0);

    #[inline]
    pub fn of_team(team: NameHash) -> Self {
        Self(team.0)
    }

    /// Of an actor with no team, and of what it has spawned.
    #[inline]
    pub fn of_serial(serial: u32) -> Self {
        Self(u64::from(serial) + 1)
    }
}

/// The sides that a search takes in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sides {
    All,
    Only(SideKey),
    Except(SideKey),
}

impl Sides {
    #[inline]
    pub fn contains(self, side: SideKey) -> bool {
        match self {
            Self::All => true,
            Self::Only(own) => side == own,
            Self::Except(own) => side != own,
        }
    }

    /// Visits those of a set that are on these sides, and looks at no others. `least` is the first of its type.
    pub(super) fn visit<T: Copy + Ord>(self, set: &SortedSet<(SideKey, T)>, least: T, mut visit: impl FnMut(T)) {
        let mut first = if let Self::Only(own) = self { own } else { SideKey(0) };
        loop {
            let mut ruled_out = None;
            for ((side, member), ()) in set.iter_from((first, least)) {
                if !self.contains(side) {
                    ruled_out = Some(side);
                    break;
                }
                visit(member);
            }
            match (self, ruled_out.and_then(|side| side.0.checked_add(1))) {
                (Self::Except(_), Some(next)) => first = SideKey(next),
                _ => return,
            }
        }
    }
}

/// How many actors are present, and how many of those are not defeated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Headcount {
    pub present: u32,
    pub standing: u32,
}

/// The actors that are present.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Presence {
    /// Each with its place in the order of spawning.
    pub actors: SortedSet<(SideKey, (u32, ActorId))>,
    by_side: SortedMap<SideKey, Headcount>,
    all: Headcount,
}

impl Presence {
    pub fn clear(&mut self) {
        self.actors.clear();
        self.by_side.clear();
        self.all = Headcount::default();
    }

    pub fn change_count(&mut self, side: SideKey, present: i32, standing: i32) {
        let mut of_side = self.by_side.get(side).unwrap_or_default();
        for count in [&mut of_side, &mut self.all] {
            count.present = count.present.wrapping_add_signed(present);
            count.standing = count.standing.wrapping_add_signed(standing);
        }
        self.by_side.set(side, of_side, of_side != Headcount::default());
    }

    #[inline]
    pub fn count(&self, sides: Sides) -> Headcount {
        let of = |side| self.by_side.get(side).unwrap_or_default();
        match sides {
            Sides::All => self.all,
            Sides::Only(side) => of(side),
            Sides::Except(side) => {
                let Headcount { present, standing } = of(side);
                Headcount { present: self.all.present - present, standing: self.all.standing - standing }
            }
        }
    }

    pub fn visit(&self, sides: Sides, mut visit: impl FnMut(ActorId)) {
        sides.visit(&self.actors, (0, crate::library::Id::at(0)), |(_, actor)| visit(actor));
    }
}
