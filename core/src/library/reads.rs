//! What a formula reads, so that live values can follow it and specs can freeze it.

use std::hash::Hash;
use std::ops::Range;

use super::code::{Capture, Captured, Who};
use super::{AbilityId, AttributeId, EffectId, Id, Library, TagId};

/// Something that happens on an actor, and that can be watched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Signal(u32);

impl Signal {
    pub const ANY_TAG: Self = Self::of(0, 0);
    pub const LEVEL: Self = Self::of(0, 1);
    /// Its motion or its facing.
    pub const PLACE: Self = Self::of(0, 2);
    /// A variable of one of its abilities.
    pub const VARIABLES: Self = Self::of(0, 3);
    /// Something that blocks abilities came or went.
    pub const BLOCKS: Self = Self::of(0, 4);
    /// One of its abilities ended, or one of its entries' timers ran out (R4).
    pub const PROMPT: Self = Self::of(0, 5);
    /// An effect is about to be applied to it, which an immunity may refuse.
    pub const APPLICATION: Self = Self::of(0, 6);
    /// It is about to activate an ability, which an entry or a run may block.
    pub const ACTIVATION: Self = Self::of(0, 7);
    /// A projectile is to touch it first, and so has to be aimed again if it moves.
    pub const CONTACT: Self = Self::of(0, 8);
    /// The level, the input or the charges of one of its abilities. No live value reads these.
    pub const GRANT_TERMS: Self = Self::of(0, 9);

    /// What it has dealt, healed or taken.
    pub const TOTALS: Self = Self::of(0, 10);

    /// It has to choose how to walk: its target or its steering changed, or a dash or a push ended (P10).
    pub const WALK: Self = Self::of(0, 11);
    /// How many of some team stand. It is signalled on a scenario's first actor.
    pub const STANDING: Self = Self::of(0, 12);
    /// It has another target.
    pub const TARGET: Self = Self::of(0, 13);

    const fn of(kind: u32, id: usize) -> Self {
        Self((id as u32) << 3 | kind)
    }

    /// The attribute has settled.
    #[inline]
    pub fn attribute(attribute: AttributeId) -> Self {
        Self::of(1, attribute.index())
    }

    /// The count of this tag or of one under it.
    #[inline]
    pub fn tag(tag: TagId) -> Self {
        Self::of(2, tag.index())
    }

    /// An entry of the effect came or went, or its stacks or its source changed.
    #[inline]
    pub fn entries(effect: EffectId) -> Self {
        Self::of(3, effect.index())
    }

    /// It was granted or revoked, or a run of it began or ended.
    #[inline]
    pub fn ability(ability: AbilityId) -> Self {
        Self::of(4, ability.index())
    }

    /// A gameplay event at or under this tag.
    #[inline]
    pub fn event(tag: TagId) -> Self {
        Self::of(5, tag.index())
    }

    /// One of a scenario's counters, all of which are signalled on its first actor.
    pub fn count(counter: usize) -> Self {
        Self::of(6, counter)
    }

    /// Never sent. The entry that is on in this exclusive group is listed under it.
    pub fn group(group: u32) -> Self {
        Self::of(7, group as usize)
    }

    /// Its hash, of which any low bits will do.
    #[inline]
    pub fn bucket_hash(self) -> u32 {
        self.0.wrapping_mul(0x9e37_79b1).swap_bytes()
    }
}

/// Something that a live value has to follow (V4).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dependency {
    Current(Who, AttributeId),
    Base(Who, AttributeId),
    Signal(Who, Signal),
}

impl Dependency {
    pub fn attribute(self) -> Option<AttributeId> {
        match self {
            Self::Current(_, attribute) | Self::Base(_, attribute) => Some(attribute),
            Self::Signal(..) => None,
        }
    }

    pub fn signal(self) -> (Who, Signal) {
        match self {
            Self::Current(who, attribute) | Self::Base(who, attribute) => (who, Signal::attribute(attribute)),
            Self::Signal(who, signal) => (who, signal),
        }
    }
}

/// The same read, when it is not frozen.
impl From<Capture> for Dependency {
    fn from(Capture { who, what }: Capture) -> Self {
        match what {
            Captured::Attribute(attribute) => Self::Current(who, attribute),
            Captured::TagCount(tag) => Self::Signal(who, Signal::tag(tag)),
            Captured::Stacks(effect, _) => Self::Signal(who, Signal::entries(effect)),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reads {
    pub live: Vec<Dependency>,
    pub frozen: Vec<Capture>,
    /// The `cooldown(…)` terms. Their signals depend on the ability, so `signals` looks them up after linking.
    pub cooldowns: Vec<(Who, AbilityId)>,
    pub variables: bool,
    /// The term `level`.
    pub level: bool,
    pub draws: bool,
    /// False only if it is sure never to fault (T5).
    pub may_fault: bool,
    /// The first term that changes with no step to announce it, and where the formula has it.
    pub unsteady: Option<(&'static str, Range<usize>)>,
}

impl Library {
    /// The signals after which the ability's cooldown may have begun or ended (A5).
    pub(super) fn cooldown_signals(&self, ability: AbilityId) -> impl Iterator<Item = Signal> {
        self.abilities[ability].cooldown.into_iter().flat_map(|cooldown| {
            let tags = self.effects[cooldown].granted_tags.iter().map(|&tag| Signal::tag(tag));
            tags.chain([Signal::entries(cooldown), Signal::GRANT_TERMS])
        })
    }
}

/// Keeps the first of each.
pub(super) fn remove_repeats<T: Copy + Eq + Hash>(list: &mut Vec<T>) {
    if list.len() > 1 {
        let mut seen = rustc_hash::FxHashSet::default();
        list.retain(|item| seen.insert(*item));
    }
}

impl Reads {
    pub const NOTHING: Self = Self {
        live: Vec::new(),
        frozen: Vec::new(),
        cooldowns: Vec::new(),
        variables: false,
        level: false,
        draws: false,
        may_fault: false,
        unsteady: None,
    };

    /// Outside an effect, a snapshot is a plain read (V6).
    pub fn live_and_frozen(&self) -> impl Iterator<Item = Dependency> {
        self.live.iter().copied().chain(self.frozen.iter().map(|&capture| capture.into()))
    }

    pub fn any_attribute(&self) -> bool {
        self.live_and_frozen().any(|read| read.attribute().is_some())
    }

    /// What an attribute reads as can depend on the tags of its reader (V7).
    pub fn depends_on_reader(&self, library: &Library) -> bool {
        self.live_and_frozen().filter_map(Dependency::attribute).any(|read| library.attributes[read].is_reaggregated)
    }

    /// Every signal after which a formula that is not an effect's may have another value, but for its `level`.
    pub fn signals(&self, library: &Library) -> impl Iterator<Item = (Who, Signal)> {
        let depends_on_reader = self.depends_on_reader(library);
        let others = [
            depends_on_reader.then_some((Who::SOURCE, Signal::ANY_TAG)),
            depends_on_reader.then_some((Who::TARGET, Signal::ANY_TAG)),
            self.variables.then_some((Who::SOURCE, Signal::VARIABLES)),
        ];
        let cooldowns = self
            .cooldowns
            .iter()
            .flat_map(|&(who, ability)| library.cooldown_signals(ability).map(move |signal| (who, signal)));
        self.live_and_frozen().map(Dependency::signal).chain(others.into_iter().flatten()).chain(cooldowns)
    }

    /// The same for a formula of an entry, but for what the entry itself holds.
    pub(super) fn entry_signals(&self, library: &Library) -> impl Iterator<Item = (Who, Signal)> {
        let of_reader = self.depends_on_reader(library).then_some((Who::TARGET, Signal::ANY_TAG));
        self.live.iter().map(|read| read.signal()).chain(of_reader)
    }

    /// Whether it reads the level of its spec or of an actor.
    pub(super) fn any_level(&self) -> bool {
        self.level || self.live.iter().any(|read| matches!(read, Dependency::Signal(_, Signal::LEVEL)))
    }

    /// The same with its `level`, for a formula in which that is its source actor's.
    pub fn signals_with_level(&self, library: &Library) -> impl Iterator<Item = (Who, Signal)> {
        self.signals(library).chain(self.level.then_some((Who::SOURCE, Signal::LEVEL)))
    }

    /// Whether nothing in the world could tell that it was evaluated.
    pub fn is_silent(&self) -> bool {
        !self.draws && !self.may_fault
    }

    /// Takes in what a calculation reads, as if it stood at `span`.
    pub(super) fn absorb(&mut self, other: &Reads, span: &Range<usize>) {
        self.live.extend_from_slice(&other.live);
        self.frozen.extend_from_slice(&other.frozen);
        self.cooldowns.extend_from_slice(&other.cooldowns);
        self.level |= other.level;
        self.draws |= other.draws;
        if let Some((term, _)) = other.unsteady {
            self.unsteady.get_or_insert((term, span.clone()));
        }
    }

    pub(super) fn remove_repeats(&mut self) {
        remove_repeats(&mut self.live);
        remove_repeats(&mut self.frozen);
        remove_repeats(&mut self.cooldowns);
    }
}
