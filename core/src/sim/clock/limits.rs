//! Counts the work and the depth of chains (T6).

use std::num::NonZeroU32;

const MAX_CHAIN_WORK: u64 = 1_000_000;

/// A chain that has set a timer for its own instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ChainId(NonZeroU32);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Nesting {
    /// Applications, activations, events, hooks and reactions.
    Rules,
    /// Calculations nest inside each of those levels, and all of it shares one stack.
    Calculations,
    /// What goes because its maker has gone, which may be a maker too (E13).
    Links,
}

/// With how long it takes, in sixteenths of a unit of work.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Chore {
    /// An entry or a modifier that is passed in a list.
    Glance = 1,
    /// A formula, a value that settles, or a body that a search tests.
    Evaluation = 4,
    /// Working out when an actor will cross the edge of an area.
    Crossing = 16,
    /// Taking an actor into an area.
    Gift = 128,
    Summon = 512,
}

#[derive(Clone, Debug)]
pub(crate) struct Limits {
    /// Over the whole run.
    work: u64,
    /// A game's debt is `work` less this (T8).
    paid: u64,
    /// The debt from which each item of work is looked at. The greatest number while no game's time passes.
    watched_debt: u64,
    chain: Chain,
    running: Option<ChainId>,
    /// This instant's chains that timers will go on with.
    suspended: Vec<Chain>,
    /// By [`Nesting`].
    depths: [u32; 3],
}

#[derive(Clone, Copy, Debug, Default)]
struct Chain {
    /// While it runs, the `work` past which it is dropped. While it is suspended, how much it has left.
    allowance: i64,
    has_faulted: bool,
    is_dropped: bool,
}

impl Chain {
    const NEW: Self = Self { allowance: MAX_CHAIN_WORK as i64, has_faulted: false, is_dropped: false };
}

impl Default for Limits {
    fn default() -> Self {
        let (chain, suspended) = (Chain::default(), Vec::new());
        Self { work: 0, paid: 0, watched_debt: u64::MAX, chain, running: None, suspended, depths: [0; 3] }
    }
}

impl Limits {
    pub fn reset(&mut self) {
        self.start_instant();
        (self.work, self.paid, self.depths) = (0, 0, [0; 3]);
    }

    #[inline]
    pub fn start_instant(&mut self) {
        self.suspended.clear();
    }

    #[inline]
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Between chains.
    pub fn reset_work(&mut self) {
        (self.work, self.paid) = (0, 0);
    }

    #[inline]
    pub fn add_work(&mut self, units: usize) {
        self.work += units as u64;
    }

    /// For work that grows with the world, which T6 counts lightly or not at all. It weighs on a game alone (T8).
    #[inline(always)]
    pub fn bill(&mut self, count: usize, chore: Chore) {
        let units = count * chore as usize / 16;
        if units > 0 && self.is_billing() {
            self.paid = self.paid.wrapping_sub(units as u64);
            self.chain.allowance -= units as i64;
        }
    }

    #[inline(always)]
    pub fn is_billing(&self) -> bool {
        self.watched_debt != u64::MAX
    }

    #[inline(always)]
    pub fn debt(&self) -> u64 {
        self.work.wrapping_sub(self.paid)
    }

    #[inline(always)]
    pub fn set_debt(&mut self, debt: u64) {
        self.paid = self.work.wrapping_sub(debt);
    }

    #[inline]
    pub fn watch_from(&mut self, debt: u64) {
        self.watched_debt = debt;
    }

    #[inline(always)]
    pub fn is_watching(&self) -> bool {
        self.debt() >= self.watched_debt
    }

    /// Counts as one unit for the run, and none for the chain.
    #[inline]
    pub fn begin_chain(&mut self, resumed: Option<ChainId>) {
        self.work += 1;
        self.running = resumed;
        let Chain { allowance, has_faulted, is_dropped } =
            resumed.map_or(Chain::NEW, |id| self.suspended[id.0.get() as usize - 1]);
        self.chain = Chain { allowance: allowance + self.work as i64, has_faulted, is_dropped };
    }

    #[inline]
    pub fn end_chain(&mut self) {
        if let Some(id) = self.running.take() {
            let left = self.chain.allowance - self.work as i64;
            self.suspended[id.0.get() as usize - 1] = Chain { allowance: left, ..self.chain };
        }
    }

    /// Names the running chain, for a timer that is set for this same instant.
    pub fn chain_to_resume(&mut self) -> ChainId {
        *self.running.get_or_insert_with(|| {
            self.suspended.push(Chain::NEW);
            ChainId(NonZeroU32::MIN.saturating_add(self.suspended.len() as u32 - 1))
        })
    }

    /// False once the chain has done too much, and is being dropped.
    #[inline]
    pub fn spend(&mut self) -> bool {
        self.work += 1;
        let is_allowed = self.work as i64 <= self.chain.allowance;
        if !is_allowed {
            self.chain.is_dropped = true;
        }
        is_allowed
    }

    #[inline]
    pub fn is_chain_dropped(&self) -> bool {
        self.chain.is_dropped
    }

    /// True the first time in each chain.
    pub fn claim_fault(&mut self) -> bool {
        !std::mem::replace(&mut self.chain.has_faulted, true)
    }

    /// False if that would be too deep.
    #[inline]
    pub fn enter(&mut self, nesting: Nesting) -> bool {
        let most = match nesting {
            Nesting::Rules => 64,
            Nesting::Calculations => 128,
            Nesting::Links => 16,
        };
        let depth = &mut self.depths[nesting as usize];
        let is_allowed = *depth < most;
        *depth += u32::from(is_allowed);
        is_allowed
    }

    pub fn is_within(&self, nesting: Nesting) -> bool {
        self.depths[nesting as usize] > 0
    }

    #[inline]
    pub fn leave(&mut self, nesting: Nesting) {
        self.depths[nesting as usize] -= 1;
    }
}
