//! Comparing and rounding numbers without the noise of binary fractions, so that ten tenths are one (K1).

const ABSOLUTE: f64 = 1e-9;
const RELATIVE: f64 = 1e-13;

#[inline(always)]
pub fn equal(one: f64, other: f64) -> bool {
    let gap = (one - other).abs();
    // Most pairs are far apart, which takes less to tell.
    if gap > ABSOLUTE + 2.0 * RELATIVE * one.abs() {
        return false;
    }
    one == other || gap <= ABSOLUTE || (gap <= RELATIVE * one.abs().max(other.abs()) && gap.is_finite())
}

#[inline(always)]
pub fn less(one: f64, other: f64) -> bool {
    one < other && !equal(one, other)
}

#[inline(always)]
pub fn at_most(one: f64, other: f64) -> bool {
    one < other || equal(one, other)
}

/// The same as `f64::is_finite`, without moving the number to an integer register.
#[inline]
pub(crate) fn is_finite(value: f64) -> bool {
    !(value * 0.0).is_nan()
}

/// Zero is also what counts as false.
#[inline]
pub fn is_zero(value: f64) -> bool {
    value.abs() <= ABSOLUTE
}

/// A margin that is finer than equality itself is taken to the letter, so 0 asks for the very number.
pub fn is_within(value: f64, wanted: f64, margin: f64) -> bool {
    if margin <= ABSOLUTE {
        return (value - wanted).abs() <= margin;
    }
    at_most(wanted - margin, value) && at_most(value, wanted + margin)
}

/// The boundary if the value equals it, and otherwise the value.
#[inline]
fn snapped(value: f64, boundary: f64) -> f64 {
    if equal(value, boundary) { boundary } else { value }
}

pub fn floor(value: f64) -> f64 {
    snapped(value, value.round()).floor()
}

pub fn ceil(value: f64) -> f64 {
    snapped(value, value.round()).ceil()
}

/// Halves go away from zero.
pub fn round(value: f64) -> f64 {
    snapped(value, (value * 2.0).round() / 2.0).round()
}

/// With the divisor's sign.
pub fn modulo(value: f64, divisor: f64) -> f64 {
    let remainder = value % divisor;
    if equal(value, (value / divisor).round() * divisor) && remainder.is_finite() {
        0.0
    } else if remainder != 0.0 && (remainder < 0.0) != (divisor < 0.0) {
        remainder + divisor
    } else {
        remainder
    }
}

/// A count rounds to nearest, and below 1 is none (T7).
#[inline]
pub(crate) fn whole(count: f64) -> u32 {
    let truncated = count as u32;
    if f64::from(truncated) == count { truncated } else { round(count) as u32 }
}
