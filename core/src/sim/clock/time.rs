//! Instants, in whole microseconds (T1).

use std::ops::{Add, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    pub const ZERO: Self = Self(0);
    pub(crate) const SHORTEST: Self = Self(1);
    /// Where times saturate. Nothing set for it ever happens.
    pub(crate) const NEVER: Self = Self(i64::MAX);

    #[inline]
    pub fn from_seconds(seconds: f64) -> Self {
        // The same as `round`, which is a call into the maths library on most processors.
        let exact = seconds * 1e6;
        Self((exact + 0.5_f64.next_down().copysign(exact)) as i64)
    }

    pub(crate) const fn from_microseconds(microseconds: i64) -> Self {
        Self(microseconds)
    }

    pub(crate) fn microseconds(self) -> i64 {
        self.0
    }

    /// A wait below zero is zero (T7).
    #[inline]
    pub(crate) fn wait(seconds: f64) -> Self {
        Self::from_seconds(if seconds > 0.0 { seconds } else { 0.0 })
    }

    pub(crate) fn from_duration(duration: std::time::Duration) -> Self {
        Self(((duration.as_nanos() + 500) / 1000).try_into().unwrap_or(i64::MAX))
    }

    /// Below zero is zero.
    #[inline]
    pub(crate) fn duration(self) -> std::time::Duration {
        std::time::Duration::from_micros(self.0.max(0) as u64)
    }

    #[inline]
    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e6
    }

    /// This instant, with the time that is left until it multiplied. What was still to come stays so.
    pub(crate) fn stretched(self, now: Self, factor: f64) -> Self {
        if self <= now { self } else { now + Self::from_seconds((self - now).seconds() * factor).max(Self::SHORTEST) }
    }

    /// The k-th of a series that starts here. Each is rounded alone, so that none drifts.
    #[inline]
    pub(crate) fn lap(self, k: u64, interval: f64) -> Self {
        self + Self::from_seconds(k as i64 as f64 * interval)
    }
}

impl Add for Time {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}
