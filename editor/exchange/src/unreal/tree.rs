//! Unreal's properties as a tree.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// Not written, which means "as the parent".
    #[default]
    Absent,
    /// A number, a flag, a name or the path of an object, as the details panel would write it.
    Text(Arc<str>),
    /// An empty one stands for anything that is cleared.
    List(Vec<Value>),
    Struct {
        fields: Vec<(Arc<str>, Value)>,
        /// Whether what it leaves out is cleared, instead of being the parent's.
        is_whole: bool,
    },
    /// Or a set, whose values are absent.
    Map {
        /// The parent's keys that it does not have.
        removed: Vec<Value>,
        entries: Vec<(Value, Value)>,
    },
    /// An export of the same package, by its place.
    Subobject(usize),
    /// Of a type that is of no use here.
    Opaque,
    Damaged,
}

/// No map that abilities use is so large, and one that is replaces its parent's.
const MOST_COMPARISONS: usize = 1 << 20;

pub static ABSENT: Value = Value::Absent;
pub static CLEARED: Value = Value::List(Vec::new());

impl Value {
    pub fn of<'k>(fields: impl IntoIterator<Item = (&'k str, Value)>) -> Self {
        let present = fields.into_iter().filter(|(_, value)| value.is_present());
        Self::Struct { fields: present.map(|(key, value)| (key.into(), value)).collect(), is_whole: false }
    }

    pub fn written(text: impl ToString) -> Self {
        Self::Text(text.to_string().into())
    }

    pub fn is_present(&self) -> bool {
        *self != Self::Absent
    }

    pub fn fields(&self) -> &[(Arc<str>, Value)] {
        if let Self::Struct { fields, .. } = self { fields } else { &[] }
    }

    pub fn get(&self, key: &str) -> &Value {
        let found = self.fields().iter().find(|(held, _)| held.eq_ignore_ascii_case(key));
        match (found, self) {
            (Some((_, value)), _) => value,
            (None, Self::Struct { is_whole: true, .. } | Self::List(_)) => &CLEARED,
            _ => &ABSENT,
        }
    }

    /// The field, unless it is as the parent's.
    pub fn given(&self, key: &str) -> Option<&Value> {
        Some(self.get(key)).filter(|value| value.is_present())
    }

    pub fn set(&mut self, key: &str, value: Value) {
        let Self::Struct { fields, .. } = self else { return };
        match fields.iter().position(|(held, _)| held.eq_ignore_ascii_case(key)) {
            Some(place) if value.is_present() => fields[place].1 = value,
            Some(place) => _ = fields.remove(place),
            None if value.is_present() => fields.push((key.into(), value)),
            None => {}
        }
    }

    pub fn entries(&self) -> &[(Value, Value)] {
        if let Self::Map { entries, .. } = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// Every text in it, however deep.
    pub fn texts(&self) -> Vec<&str> {
        let entries = self.entries().iter().flat_map(|(key, value)| [key, value]);
        let parts = self.items().iter().chain(self.fields().iter().map(|(_, value)| value)).chain(entries);
        self.name().into_iter().chain(parts.flat_map(Self::texts)).collect()
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn name(&self) -> Option<&str> {
        Some(self.text()).filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("None"))
    }

    /// The `Infinite` of `EGameplayEffectDurationType::Infinite`.
    pub fn variant(&self) -> Option<&str> {
        self.name()?.rsplit("::").next()
    }

    pub fn number(&self) -> Option<f64> {
        self.text().parse().ok().filter(|number: &f64| number.is_finite()).map(|number| number + 0.0)
    }

    pub fn flag(&self) -> Option<bool> {
        self.text().to_ascii_lowercase().parse().ok()
    }

    pub fn object(&self) -> Option<ObjectPath> {
        self.name().map(ObjectPath::parse)
    }

    /// The name of a single tag.
    pub fn tag_name(&self) -> Option<&str> {
        self.get("TagName").name()
    }

    /// The names in a tag container, a list of tags, or one tag.
    pub fn tag_names(&self) -> impl Iterator<Item = &str> {
        let tags = if let Self::Struct { .. } = self { self.get("GameplayTags") } else { self };
        tags.items().iter().filter_map(|tag| tag.name().or_else(|| tag.tag_name())).chain(self.tag_name())
    }

    /// Whether it holds nothing but zeros, empty lists and `None`.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Absent => true,
            Self::Text(_) => self.name().is_none() || self.number() == Some(0.0) || self.flag() == Some(false),
            Self::List(items) => items.is_empty(),
            Self::Map { entries, .. } => entries.is_empty(),
            Self::Struct { fields, .. } => fields.iter().all(|(_, value)| value.is_blank()),
            Self::Subobject(_) | Self::Opaque | Self::Damaged => false,
        }
    }

    pub fn is_damaged(&self) -> bool {
        *self == Self::Damaged
            || self.items().iter().any(Self::is_damaged)
            || self.fields().iter().any(|(_, value)| value.is_damaged())
    }

    /// This, with what it leaves out taken from `parent`, down to single members of structs.
    #[must_use]
    pub fn over(&self, parent: &Value) -> Value {
        match (self, parent) {
            (Self::Absent, _) => parent.clone(),
            (Self::Struct { fields, is_whole: false }, Self::Struct { .. }) => {
                let mut merged = parent.clone();
                fields.iter().for_each(|(key, value)| merged.set(key, value.over(parent.get(key))));
                merged
            }
            (Self::Map { removed, entries }, Self::Map { entries: inherited, .. })
                if (removed.len() + entries.len()) * inherited.len() <= MOST_COMPARISONS =>
            {
                let mut merged: Vec<_> = inherited.iter().filter(|(key, _)| !removed.contains(key)).cloned().collect();
                for (key, value) in entries {
                    match merged.iter_mut().take(inherited.len()).find(|(held, _)| held == key) {
                        Some((_, held)) => *held = value.over(held),
                        None => merged.push((key.clone(), value.clone())),
                    }
                }
                Self::Map { removed: Vec::new(), entries: merged }
            }
            _ => self.clone(),
        }
    }

    /// This, with nothing left to a parent.
    #[must_use]
    pub fn whole(&self) -> Value {
        match self {
            Self::Absent => CLEARED.clone(),
            Self::Struct { fields, .. } => Self::Struct { fields: fields.clone(), is_whole: true },
            _ => self.clone(),
        }
    }
}

/// An asset, such as `/Game/Effects/GE_Burn`, or a class in code, such as `/Script/Game.DamageExecution`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ObjectPath(pub String);

impl ObjectPath {
    /// Takes `Class'"/Game/A.A_C"'` and `/Script/Game.Set:Health` too.
    pub fn parse(text: &str) -> Self {
        let path = text.trim_end_matches('\'').rsplit('\'').next().unwrap_or(text).trim_matches('"');
        let end = if path.starts_with("/Script/") { ':' } else { '.' };
        Self(path.split(end).next().unwrap_or(path).to_owned())
    }

    pub fn name(&self) -> &str {
        self.0.rsplit(['/', '.']).next().unwrap_or_default()
    }

    pub fn is_code(&self) -> bool {
        self.0.starts_with("/Script/")
    }

    /// The folders under `/Game`, or under a plugin's root with its name first.
    pub fn folders(&self) -> Vec<&str> {
        let path = self.0.strip_prefix("/Game/").unwrap_or(&self.0);
        let folders = path.rsplit_once('/').filter(|_| !self.is_code()).map_or("", |(folders, _)| folders);
        folders.split('/').filter(|folder| !folder.is_empty()).collect()
    }

    /// As Unreal refers to the object. That of a Blueprint's class has the `suffix` `_C`.
    pub fn reference(&self, suffix: &str) -> String {
        if self.is_code() { self.0.clone() } else { format!("{}.{}{suffix}", self.0, self.name()) }
    }
}
