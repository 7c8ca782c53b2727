//! A map that keeps its written order and refuses a repeated key.

use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Name, Named};

#[derive(Clone, Debug, PartialEq)]
pub struct Map<K, V>(Vec<(K, V)>);

impl<K: Named, V> Map<K, V> {
    pub fn position(&self, name: &Name) -> Option<usize> {
        self.0.iter().position(|(key, _)| key.name().matches(name))
    }

    pub fn find(&self, name: &Name) -> Option<&V> {
        self.position(name).map(|index| &self.0[index].1)
    }

    /// Replaces the value in its place, or adds it at the end.
    pub fn set(&mut self, key: K, value: V) {
        match self.position(key.name()) {
            Some(index) => self.0[index].1 = value,
            None => self.0.push((key, value)),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.0.iter().map(|(key, _)| key.name())
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> Deref for Map<K, V> {
    type Target = Vec<(K, V)>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<K, V> DerefMut for Map<K, V> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<K, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl<K: Serialize, V: Serialize> Serialize for Map<K, V> {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        writer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, K: Named, V: Deserialize<'de>> Deserialize<'de> for Map<K, V> {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Pairs<K, V>(PhantomData<(K, V)>);

        impl<'de, K: Named, V: Deserialize<'de>> de::Visitor<'de> for Pairs<K, V> {
            type Value = Map<K, V>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a map, such as {\"name\": value}")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
                let mut seen = HashSet::new();
                let mut pairs = Vec::new();
                while let Some(key) = access.next_key::<Name>()? {
                    if !seen.insert(key.clone()) {
                        return Err(de::Error::custom(format!("the key \"{key}\" is written twice")));
                    }
                    pairs.push((key.into(), access.next_value()?));
                }
                Ok(Map(pairs))
            }
        }

        reader.deserialize_map(Pairs(PhantomData))
    }
}
