//! Points, capsules and straight motion on a plane.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, Mul, Sub};

use super::clock::Time;

/// Shapes this near count as touching, so that rounding does not decide a hit at exactly the reach.
pub(crate) const TOUCHING: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector(pub f64, pub f64);

impl Vector {
    pub const ZERO: Self = Self(0.0, 0.0);

    /// Of length 1, so many radians counter-clockwise from +x.
    pub fn toward(angle: f64) -> Self {
        let (sine, cosine) = libm::sincos(angle);
        Self(cosine, sine)
    }

    pub fn angle(self) -> f64 {
        libm::atan2(self.1, self.0)
    }

    pub fn length(self) -> f64 {
        libm::hypot(self.0, self.1)
    }

    /// Quicker than `length`, and may differ from it in the last digit.
    #[inline]
    pub(crate) fn norm(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The sum of its two parts, which is no less than its length.
    #[inline]
    pub(crate) fn city_blocks(self) -> f64 {
        self.0.abs() + self.1.abs()
    }

    /// Of length 1, unless it has none.
    #[inline]
    pub(crate) fn direction(self) -> Option<Self> {
        let length = self.length();
        (length > 0.0).then(|| Self(self.0 / length, self.1 / length))
    }

    /// So many radians counter-clockwise.
    pub(crate) fn turned(self, angle: f64) -> Self {
        let Self(cosine, sine) = Self::toward(angle);
        Self(self.0 * cosine - self.1 * sine, self.0 * sine + self.1 * cosine)
    }

    /// Of `count` places that stand evenly on a circle round this one, from +x on (R7).
    pub(crate) fn on_ring(self, radius: f64, place: u32, count: u32) -> Self {
        self + Self::toward(TAU * f64::from(place) / f64::from(count)) * radius
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }
}

impl From<(f64, f64)> for Vector {
    fn from((x, y): (f64, f64)) -> Self {
        Self(x, y)
    }
}

impl From<Vector> for [f64; 2] {
    fn from(Vector(x, y): Vector) -> Self {
        [x, y]
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

/// All that is within `radius` of a line. With both ends in one place it is a circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub from: Vector,
    pub to: Vector,
    pub radius: f64,
}

impl Capsule {
    /// From its edge to that of a circle; below zero if they overlap.
    pub(crate) fn gap(&self, centre: Vector, radius: f64) -> f64 {
        let line = self.to - self.from;
        let share = if line == Vector::ZERO { 0.0 } else { (centre - self.from).dot(line) / line.dot(line) };
        let offset = centre - (self.from + line * share.clamp(0.0, 1.0));
        offset.dot(offset).sqrt() - self.radius - radius
    }
}

/// A slice of a circle, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sector {
    /// Of its middle, from +x.
    pub facing: f64,
    pub width: f64,
}

impl Sector {
    /// How far outside it a point at `offset` from its tip lies, in radians. It is 0 for one inside.
    pub(crate) fn excess(self, offset: Vector) -> f64 {
        let aside = (wrap(offset.angle() - self.facing + PI, TAU) - PI).abs() - self.width / 2.0;
        if offset == Vector::ZERO || aside <= 1e-9 { 0.0 } else { aside }
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub low: Vector,
    pub high: Vector,
}

impl Area {
    /// Round all that touches a capsule, with room to spare for rounding.
    pub fn along(from: Vector, to: Vector, radius: f64) -> Self {
        let span = |one: f64, other: f64| {
            let margin = radius + 2.0 * TOUCHING + 1e-9 * (one.abs() + other.abs() + radius);
            if one < other { (one - margin, other + margin) } else { (other - margin, one + margin) }
        };
        let ((left, right), (bottom, top)) = (span(from.0, to.0), span(from.1, to.1));
        Self { low: Vector(left, bottom), high: Vector(right, top) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low.0 <= other.high.0
            && other.low.0 <= self.high.0
            && self.low.1 <= other.high.1
            && other.low.1 <= self.high.1
    }
}

/// At constant speed from one point to another, and then at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub from: Vector,
    pub to: Vector,
    pub since: Time,
    pub until: Time,
}

impl Motion {
    pub(crate) fn still(at: Vector, since: Time) -> Self {
        Self { from: at, to: at, since, until: since }
    }

    pub fn at(&self, time: Time) -> Vector {
        if time >= self.until { self.to } else { self.from + self.velocity() * (time - self.since).seconds() }
    }

    pub(crate) fn velocity(&self) -> Vector {
        let seconds = (self.until - self.since).seconds();
        if seconds > 0.0 { (self.to - self.from) * (1.0 / seconds) } else { Vector::ZERO }
    }

    /// Its place and its velocity.
    #[inline(always)]
    fn state_at(&self, time: Time) -> (Vector, Vector) {
        if time >= self.until { (self.to, Vector::ZERO) } else { (self.at(time), self.velocity()) }
    }

    #[inline]
    pub(crate) fn is_within(&self, reach: f64, other: &Self, time: Time) -> bool {
        (self.at(time) - other.at(time)).norm() <= reach
    }

    /// An instant after `now`, and no later than the first in which [`is_within`](Self::is_within) differs from `is_within`.
    ///
    /// That test decides, so a result does not depend on when this was worked out.
    pub(crate) fn next_crossing(&self, reach: f64, other: &Self, now: Time, is_within: bool) -> Time {
        let mut start = now;
        for end in [self.until.min(other.until), self.until.max(other.until)] {
            if end <= start {
                continue;
            }
            let ((own, own_velocity), (others, others_velocity)) = (self.state_at(start), other.state_at(start));
            let (offset, drift) = (own - others, own_velocity - others_velocity);
            if let Some(seconds) = crossing(offset, drift, reach, is_within)
                && let at = start + Time::from_microseconds((seconds * 1e6) as i64)
                && at <= end
            {
                let has_crossed = at > now && self.is_within(reach, other, at) != is_within;
                return if has_crossed { at } else { at + Time::SHORTEST };
            }
            start = end;
        }
        Time::NEVER
    }

    /// Its straight stretches for so many seconds from `start`: when each begins, for how long, where and how fast.
    pub(crate) fn legs(&self, start: Time, seconds: f64) -> impl Iterator<Item = (f64, f64, Vector, Vector)> {
        let moving = (self.until - start).seconds().max(0.0);
        let on_the_way = (moving > 0.0).then(|| (0.0, moving.min(seconds), self.at(start), self.velocity()));
        on_the_way.into_iter().chain((moving <= seconds).then_some((moving, seconds - moving, self.to, Vector::ZERO)))
    }
}

/// Rust does not fix the results of `to_radians` and `to_degrees`, but does fix that of a product (T3).
pub(crate) fn radians(degrees: f64) -> f64 {
    degrees * (PI / 180.0)
}

pub(crate) fn degrees(radians: f64) -> f64 {
    radians * (180.0 / PI)
}

/// The same as `rem_euclid`, which is a call into the maths library.
#[inline]
pub(crate) fn wrap(angle: f64, turn: f64) -> f64 {
    if (0.0..turn).contains(&angle) { angle } else { angle.rem_euclid(turn) }
}

/// When a point at `offset` that moves by `drift` a second leaves a circle round the origin, or else enters it.
fn crossing(offset: Vector, drift: Vector, radius: f64, leaves: bool) -> Option<f64> {
    let (outside, closing, speed) = (offset.dot(offset) - radius * radius, -offset.dot(drift), drift.dot(drift));
    let root = (closing * closing - speed * outside).sqrt();
    let seconds = match (leaves, closing > 0.0) {
        _ if speed == 0.0 => return None,
        (false, false) => return None,
        (false, true) => outside / (closing + root),
        (true, true) => (closing + root) / speed,
        (true, false) => outside / (closing - root),
    };
    // With no root, it passes the circle by, or is leaving it just now.
    if seconds.is_nan() { leaves.then_some(0.0) } else { Some(seconds.max(0.0)) }
}

/// When a point at `offset` that moves by `drift` a second first comes within `reach` of the origin.
pub(crate) fn first_contact(offset: Vector, drift: Vector, reach: f64) -> Option<f64> {
    let reach = reach + TOUCHING;
    let (outside, closing) = (offset.dot(offset) - reach * reach, -offset.dot(drift));
    let discriminant = closing * closing - drift.dot(drift) * outside;
    if outside <= 0.0 {
        Some(0.0)
    } else {
        (closing > 0.0 && discriminant >= 0.0).then(|| outside / (closing + discriminant.sqrt()))
    }
}
