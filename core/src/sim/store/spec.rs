//! Specs, and what they carry from when they were made.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Trail, Values};
use crate::library::code::Capture;
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::geometry::Vector;
use crate::sim::index::Modifier;

type CallerValues = SmallVec<[(TagId, f64); 2]>;

/// An effect with a source, a level and set-by-caller values. Abilities, scripts and actors act
/// through one too, with no effect.
#[derive(Clone, Debug)]
pub(crate) struct Spec {
    pub origin: Origin,
    pub source: ActorId,
    pub level: f64,
    /// When its entry was made or its ability activated, for `elapsed`. Otherwise [`Time::NEVER`].
    pub since: Time,
    /// Where it was aimed (P7).
    pub point: Point,
    /// Shared with all that it was handed down to.
    pub set_by_caller: Option<Arc<CallerValues>>,
    /// With no effect, this is a projectile's spec, and these are from its launch (P5).
    pub frozen: Option<Arc<Frozen>>,
}

/// A place, or none. Specs are copied often, and this takes two thirds of the room of an `Option`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point(Vector);

impl Point {
    pub const NONE: Self = Self(Vector(f64::NAN, 0.0));

    #[inline]
    pub fn get(self) -> Option<Vector> {
        (!self.0.0.is_nan()).then_some(self.0)
    }
}

impl From<Vector> for Point {
    fn from(place: Vector) -> Self {
        Self(place)
    }
}

impl From<Option<(f64, f64)>> for Point {
    fn from(place: Option<(f64, f64)>) -> Self {
        place.map_or(Self::NONE, |place| Self(place.into()))
    }
}

impl PartialEq for Point {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

/// What an attempt is given to aim at. What it is not given, it takes from its actor (A3, P7).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    pub target: Option<ActorId>,
    pub point: Point,
}

impl Aim {
    pub const NONE: Self = Self::at(None);

    pub const fn at(target: Option<ActorId>) -> Self {
        Self { target, point: Point::NONE }
    }
}

/// The effect, and the ability that set it off, whose tags `effect_tag` and `event_tag` read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Origin {
    pub effect: Option<EffectId>,
    pub ability: Option<AbilityId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Frozen {
    /// Only those that some requirement may ask about (E1).
    pub source_tags: Vec<TagId>,
    pub snapshots: Vec<Snapshot>,
}

/// What `snapshot` froze (V6). A count is a value with no bounds.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub capture: Capture,
    pub values: Values,
    /// Only of an attribute whose value depends on its reader.
    pub modifiers: Vec<Modifier>,
}

impl Snapshot {
    /// One that was taken before a library swap may have kept no modifiers, and then its current value has them all.
    pub fn base_for_modifiers(&self) -> f64 {
        let Values { base, current, .. } = self.values;
        if self.modifiers.is_empty() && current != self.values.clamp(base) { current } else { base }
    }
}

impl Spec {
    #[inline]
    pub fn new(source: ActorId, level: f64) -> Self {
        Self {
            origin: Origin::default(),
            source,
            level,
            since: Time::NEVER,
            point: Point::NONE,
            set_by_caller: None,
            frozen: None,
        }
    }

    #[inline]
    pub fn of_ability(source: ActorId, level: f64, ability: AbilityId) -> Self {
        Self { origin: Origin { effect: None, ability: Some(ability) }, ..Self::new(source, level) }
    }

    pub fn caller_values(&self) -> &[(TagId, f64)] {
        self.set_by_caller.as_deref().map_or(&[], |values| values)
    }

    pub fn caller_value(&self, tag: TagId) -> Option<f64> {
        self.caller_values().iter().find(|(set, _)| *set == tag).map(|(_, value)| *value)
    }

    pub fn set_caller_value(&mut self, tag: TagId, value: f64) {
        let Some(values) = &mut self.set_by_caller else {
            self.set_by_caller = Some(Arc::new(SmallVec::from_buf_and_len([(tag, value); 2], 1)));
            return;
        };
        let values = Arc::make_mut(values);
        values.retain(|(set, _)| *set != tag);
        values.push((tag, value));
    }

    pub fn source_tags(&self) -> &[TagId] {
        self.frozen.as_ref().map_or(&[], |frozen| &frozen.source_tags)
    }

    pub fn snapshots(&self) -> &[Snapshot] {
        self.frozen.as_ref().map_or(&[], |frozen| &frozen.snapshots)
    }

    pub fn frozen_mut(&mut self) -> &mut Frozen {
        Arc::make_mut(self.frozen.get_or_insert_default())
    }
}

impl Origin {
    pub fn tags(self, library: &Library) -> impl Iterator<Item = &TagId> {
        let of_effect = self.effect.map_or(&[][..], |effect| &library.effects[effect].asset_tags);
        of_effect.iter().chain(self.ability.map_or(&[][..], |ability| &library.abilities[ability].tags))
    }

    #[inline(always)]
    pub fn has_tag(&self, library: &Library, tag: TagId) -> bool {
        self.effect.is_some_and(|effect| library.tags.any_under(&library.effects[effect].asset_tags, tag))
            || self.ability.is_some_and(|ability| library.tags.any_under(&library.abilities[ability].tags, tag))
    }
}

/// What an event, a hook or a waiting node hands over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Payload {
    pub value: f64,
    pub index: f64,
    pub sender: Origin,
    /// The event is still being delivered, so `Reply` reaches its sender.
    pub can_reply: bool,
    /// The spec's point was given, and is what the owner turns to in place of its target (R8).
    pub is_aimed: bool,
}

impl Payload {
    pub const NOTHING: Self = Self::of(0.0);

    pub const fn of(value: f64) -> Self {
        Self { value, index: 0.0, sender: Origin { effect: None, ability: None }, can_reply: false, is_aimed: false }
    }
}

/// What travels along a wire.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flow {
    pub target: ActorId,
    /// Its earlier targets, if the library has a use for them.
    pub trail: Option<Trail>,
    pub payload: Payload,
}

impl Flow {
    pub fn with_value(self, value: f64) -> Self {
        Self { payload: Payload { value, ..self.payload }, ..self }
    }

    pub fn on_lap(self, lap: usize) -> Self {
        Self { payload: Payload { index: lap as f64, ..self.payload }, ..self }
    }

    /// For when it goes on after the event that began it has been delivered.
    pub fn for_later(self) -> Self {
        Self { payload: Payload { can_reply: false, ..self.payload }, ..self }
    }
}
