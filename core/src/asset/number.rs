//! The format's numbers: finite, and written without a needless `.0`.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Number(pub f64);

impl Number {
    pub(crate) fn finite<E: de::Error>(value: f64) -> Result<Self, E> {
        if value.is_finite() { Ok(Self(value)) } else { Err(E::custom("a number cannot be NaN or infinite")) }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            writer.serialize_i64(self.0 as i64)
        } else {
            writer.serialize_f64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        Self::finite(f64::deserialize(reader)?)
    }
}
