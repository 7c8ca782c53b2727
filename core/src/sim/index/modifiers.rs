//! The lasting modifiers on one attribute of one actor.

use std::collections::VecDeque;

use crate::asset::Op;
use crate::library::{EffectId, Library, ModifierDef};
use crate::sim::ids::{Age, EntryId};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Modifier {
    pub entry: EntryId,
    pub age: Age,
    pub effect: EffectId,
    pub row: u32,
    pub channel: u32,
    pub op: Op,
    /// It has a group or tag conditions, so it may not count.
    pub is_conditional: bool,
    /// Its magnitude follows other values.
    pub is_live: bool,
    /// Scaled by stacks. `None` until it is evaluated.
    pub magnitude: Option<f64>,
}

impl Modifier {
    pub fn new(library: &Library, entry: EntryId, age: Age, effect: EffectId, row: u32) -> Self {
        let definition = &library.effects[effect].modifiers[row as usize];
        let is_conditional = definition.is_gated() || definition.group.is_some();
        let (channel, op, is_live) = (definition.channel, definition.op, !definition.follows.is_empty());
        Self { entry, age, effect, row, channel, op, is_conditional, is_live, magnitude: None }
    }

    #[inline]
    pub fn definition<'l>(&self, library: &'l Library) -> &'l ModifierDef {
        &library.effects[self.effect].modifiers[self.row as usize]
    }

    fn order(&self) -> (u32, Age, u32) {
        (self.channel, self.age, self.row)
    }

    #[inline]
    pub(super) fn is_plain_addition(&self) -> bool {
        self.op == Op::Add && self.channel == 0 && !self.is_conditional
    }

    /// What it adds, in 1024ths, if it is a plain addition of so round a number that sums of such are exact.
    #[inline]
    fn exact_addition(&self) -> Option<i32> {
        let scaled = self.magnitude? * 1024.0;
        (self.is_plain_addition() && f64::from(scaled as i32) == scaled).then_some(scaled as i32)
    }
}

impl PartialEq for Modifier {
    fn eq(&self, other: &Self) -> bool {
        let bits = |modifier: &Self| modifier.magnitude.map(f64::to_bits);
        (self.entry, self.effect, self.order(), bits(self)) == (other.entry, other.effect, other.order(), bits(other))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Modifiers {
    /// By channel, then by their entry's age, then by row. The oldest are the likeliest to go.
    list: VecDeque<Modifier>,
    /// Of the whole list, but left at zero while there is only one, which is then looked at itself.
    totals: Totals,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Totals {
    unevaluated: u32,
    /// The sum of the exact additions in 1024ths, and how many modifiers are anything else.
    exact_sum: i64,
    inexact: u32,
}

impl Totals {
    fn add(&mut self, modifier: &Modifier, sign: i32) {
        if modifier.magnitude.is_none() {
            self.unevaluated = self.unevaluated.wrapping_add_signed(sign);
        }
        match modifier.exact_addition() {
            Some(addition) => self.exact_sum += i64::from(addition) * i64::from(sign),
            None => self.inexact = self.inexact.wrapping_add_signed(sign),
        }
    }
}

impl Modifiers {
    #[inline]
    pub fn list(&self) -> &VecDeque<Modifier> {
        &self.list
    }

    #[inline]
    pub fn unevaluated(&self) -> usize {
        if self.list.len() == 1 { self.list[0].magnitude.is_none().into() } else { self.totals.unevaluated as usize }
    }

    /// What they all add, if no order of adding could give another number. So thousands of small buffs
    /// come and go without a pass over the rest.
    #[inline]
    pub fn exact_sum(&self) -> Option<f64> {
        if self.list.len() == 1 {
            return if self.list[0].is_plain_addition() { self.list[0].magnitude } else { None };
        }
        (self.totals.inexact == 0).then_some(self.totals.exact_sum as f64 / 1024.0)
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.totals = Totals::default();
    }

    fn place_of(&self, modifier: &Modifier) -> usize {
        self.list.partition_point(|held| held.order() < modifier.order())
    }

    pub fn insert(&mut self, modifier: Modifier) {
        if self.list.len() == 1 {
            self.totals.add(&self.list[0], 1);
        }
        if !self.list.is_empty() {
            self.totals.add(&modifier, 1);
        }
        self.list.insert(self.place_of(&modifier), modifier);
    }

    /// Takes out the same row of the same entry, if that is there.
    pub fn remove(&mut self, modifier: &Modifier) {
        let place = self.place_of(modifier);
        if self.list.get(place).is_some_and(|held| held.order() == modifier.order())
            && let Some(removed) = self.list.remove(place)
        {
            if self.list.len() > 1 { self.totals.add(&removed, -1) } else { self.totals = Totals::default() }
        }
    }

    /// Returns the modifier's entry and row.
    #[inline(always)]
    pub fn set_magnitude(&mut self, place: usize, magnitude: f64) -> (EntryId, u32) {
        let is_totalled = self.list.len() > 1;
        let held = &mut self.list[place];
        if is_totalled {
            self.totals.add(held, -1);
            self.totals.add(&Modifier { magnitude: Some(magnitude), ..*held }, 1);
        }
        held.magnitude = Some(magnitude);
        (held.entry, held.row)
    }
}
