use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::*;

record! {
    pub struct CurveTable {
        description: String = unset(),
        allow: Vec<Name> = unset(),
        data: Map<Name, String> = unset(),
        /// After each key that has none of its own.
        interpolation: Interpolation = unset(),
        beyond: Beyond = unset(),
        curves: Map<Name, Vec<CurveKey>> = unset(),
    }
}

choices! {
    pub enum Interpolation { Linear, Constant, Cubic }
}

choices! {
    /// What a curve does outside its keys.
    pub enum Beyond { Hold, Extend }
}

/// Written `(level, value)`, or `(level, value, shape)` if it has a shape of its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CurveKey {
    pub level: f64,
    pub value: f64,
    pub shape: KeyShape,
}

record! {
    /// How a curve runs beside one key (V11). A tangent is a slope, in value per level; with none it is automatic.
    pub struct KeyShape {
        /// From this key to the next.
        interpolation: Option<Interpolation> = None => since 2,
        arrive: Option<Number> = None => since 2,
        leave: Option<Number> = None => since 2,
    }
}

impl CurveKey {
    pub fn new(level: f64, value: f64) -> Self {
        Self { level, value, shape: KeyShape::default() }
    }
}

impl Serialize for CurveKey {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        let (level, value) = (Number(self.level), Number(self.value));
        if self.shape == KeyShape::default() {
            (level, value).serialize(writer)
        } else {
            (level, value, &self.shape).serialize(writer)
        }
    }
}

impl<'de> Deserialize<'de> for CurveKey {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Parts;

        impl<'de> de::Visitor<'de> for Parts {
            type Value = CurveKey;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a level and a value, such as (1, 10)")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, mut parts: A) -> Result<CurveKey, A::Error> {
                let Number(level) = parts.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
                let Number(value) = parts.next_element()?.ok_or_else(|| de::Error::invalid_length(1, &self))?;
                Ok(CurveKey { level, value, shape: parts.next_element()?.unwrap_or_default() })
            }
        }

        reader.deserialize_tuple(3, Parts)
    }
}

described!(CurveKey, |definitions| serde_json::json!({
    "type": "array",
    "prefixItems": [Number::schema(definitions), Number::schema(definitions)],
    "items": KeyShape::schema(definitions),
    "minItems": 2,
    "maxItems": 3,
}));

impl Walk for CurveKey {
    fn walk(&self, walker: &mut Walker) {
        self.shape.walk(walker);
    }

    /// The value is the key's one number that a sweep can turn.
    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        rewriter.number(Numeric::Plain(&mut self.value));
    }
}
