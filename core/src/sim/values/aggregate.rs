//! The arithmetic of modifiers (V2, V3, V5, V8).

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Scoped;
use crate::asset::{Op, Rules};
use crate::formula::tolerance::{is_zero, less};
use crate::library::{Library, ModifierDef};
use crate::sim::index::Modifier;
use crate::sim::observe::Fate;

/// The unclamped value from the modifiers that `counts` lets in, with `scoped` in channel 0.
///
/// `witness` sees each channel's sums, the value that it starts from, and its result.
#[inline]
pub(crate) fn aggregate<'m>(
    library: &Library,
    base: f64,
    mut modifiers: impl Iterator<Item = &'m Modifier>,
    counts: impl Fn(&Modifier) -> bool,
    mut scoped: impl Iterator<Item = &'m Scoped>,
    mut witness: impl FnMut(&Channel, f64, f64),
) -> f64 {
    let (mut value, mut next, mut number, mut place) = (base, modifiers.next(), 0, 0);
    loop {
        let mut channel = Channel::new(library.rules, number);
        while let Some(modifier) = next.filter(|modifier| modifier.channel == number) {
            if let Some(magnitude) = modifier.magnitude
                && counts(modifier)
            {
                let group = if modifier.is_conditional { modifier.definition(library).group } else { None };
                channel.offer(place, modifier.op, group, magnitude);
            }
            (next, place) = (modifiers.next(), place + 1);
        }
        for scoped in scoped.by_ref() {
            channel.add(usize::MAX, scoped.op, scoped.magnitude);
        }
        let result = channel.apply(value);
        witness(&channel, value, result);
        let Some(modifier) = next else { return result };
        (value, number) = (result, modifier.channel);
    }
}

/// For each op and group, the place and the magnitude of its strongest modifier.
type Strongest = IndexMap<(Op, u32), (usize, f64), FxBuildHasher>;

/// A modifier's place is its index among the attribute's.
pub(crate) struct Channel {
    rules: Rules,
    pub number: u32,
    pub add: f64,
    pub multiply: f64,
    pub divide: f64,
    pub compound: f64,
    pub add_final: f64,
    replacement: Option<(usize, f64)>,
    strongest: Option<Box<Strongest>>,
}

impl Channel {
    #[inline]
    fn new(rules: Rules, number: u32) -> Self {
        let (replacement, strongest) = (None, None);
        Self {
            rules,
            number,
            add: 0.0,
            multiply: 1.0,
            divide: 1.0,
            compound: 1.0,
            add_final: 0.0,
            replacement,
            strongest,
        }
    }

    #[inline]
    fn offer(&mut self, place: usize, op: Op, group: Option<u32>, magnitude: f64) {
        match group {
            Some(group) if op != Op::Override => self.keep_strongest(place, op, group, magnitude),
            _ => self.add(place, op, magnitude),
        }
    }

    #[inline(never)]
    fn keep_strongest(&mut self, place: usize, op: Op, group: u32, magnitude: f64) {
        let strength = |magnitude: f64| (magnitude - op.neutral()).abs();
        let held = self.strongest.get_or_insert_default().entry((op, group)).or_insert((place, magnitude));
        if less(strength(held.1), strength(magnitude)) {
            *held = (place, magnitude);
        }
    }

    /// Of a modifier that was offered.
    pub fn fate(&self, place: usize, modifier: &ModifierDef) -> Fate {
        let strongest = modifier.group.and_then(|group| self.strongest.as_ref()?.get(&(modifier.op, group)));
        match (self.replacement, strongest) {
            (Some((winner, _)), _) if winner != place => Fate::Overridden,
            (None, Some(&(winner, _))) if winner != place => Fate::Weaker,
            _ => Fate::Counts,
        }
    }

    #[inline(always)]
    fn add(&mut self, place: usize, op: Op, magnitude: f64) {
        match op {
            Op::Add => self.add += magnitude,
            Op::MultiplyAdditive => self.multiply += magnitude - 1.0,
            Op::DivideAdditive => self.divide += magnitude - 1.0,
            Op::MultiplyCompound => self.compound *= magnitude,
            Op::AddFinal => self.add_final += magnitude,
            Op::Override if self.rules == Rules::Unreal => _ = self.replacement.get_or_insert((place, magnitude)),
            Op::Override => self.replacement = Some((place, magnitude)),
        }
    }

    #[inline]
    fn apply(&mut self, base: f64) -> f64 {
        if let Some(strongest) = self.strongest.take() {
            for (&(op, _), &(place, magnitude)) in strongest.iter() {
                self.add(place, op, magnitude);
            }
            self.strongest = Some(strongest);
        }
        self.divide = if self.divide.abs() <= 1e-8 { 1.0 } else { self.divide };
        let summed = (base + self.add) * self.multiply / self.divide * self.compound + self.add_final;
        self.replacement.map_or(summed, |(_, magnitude)| magnitude)
    }
}

/// A magnitude for so many stacks (V5).
#[inline]
pub(crate) fn scaled(op: Op, magnitude: f64, stacks: u32) -> f64 {
    let count = f64::from(stacks);
    match op {
        _ if stacks == 1 => magnitude,
        Op::Add | Op::AddFinal => magnitude * count,
        Op::MultiplyAdditive | Op::DivideAdditive => 1.0 + (magnitude - 1.0) * count,
        Op::MultiplyCompound => libm::pow(magnitude, count),
        Op::Override => magnitude,
    }
}

/// A base after one write (V8).
#[inline]
pub fn written(op: Op, base: f64, magnitude: f64) -> f64 {
    match op {
        Op::Add | Op::AddFinal => base + magnitude,
        Op::MultiplyAdditive | Op::MultiplyCompound => base * magnitude,
        Op::DivideAdditive if is_zero(magnitude) => base,
        Op::DivideAdditive => base / magnitude,
        Op::Override => magnitude,
    }
}
