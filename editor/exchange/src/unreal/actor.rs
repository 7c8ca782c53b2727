//! A character or an ability set, as an actor. Projects name these fields freely, so this goes by what they refer to.

use gasworks_core::authoring::*;

use super::blueprint::CAPSULE;
use super::classes::Family;
use super::linker::Linker;
use super::tree::{ABSENT, ObjectPath, Value};

/// In the name of a field whose effects are there from the start, and in that of one whose effects come later.
const AT_START: [&str; 10] =
    ["start", "default", "init", "passive", "attribute", "stats", "stateffect", "base", "grant", "innate"];
const LATER: [&str; 11] =
    ["death", "dead", "die", "kill", "knock", "reviv", "respawn", "damage", "onhit", "levelup", "cooldown"];

#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Character,
    AbilitySet,
    /// Such as a weapon, which is an actor here only if it lists abilities.
    Other,
}

impl Holder {
    /// How many data assets deep its abilities may be.
    fn reach(self) -> usize {
        match self {
            Self::Character => 2,
            Self::AbilitySet => 1,
            Self::Other => 0,
        }
    }
}

fn has_any(fields: &str, words: &[&str]) -> bool {
    let fields = fields.to_ascii_lowercase();
    words.iter().any(|word| fields.contains(word))
}

/// A value, the names of the fields that lead to it, and the struct that it is a member of or its key in a map.
#[derive(Clone)]
struct Found<'v> {
    value: &'v Value,
    fields: String,
    holder: &'v Value,
    is_listed: bool,
}

/// A data asset may hold a set for each value of an enum, such as a character class, beside what they share.
pub fn variants(values: &Value) -> Vec<(Option<&Value>, Value)> {
    let is_by_enum = |map: &Value| {
        let is_variant = |(key, value): &(Value, Value)| key.text().contains("::") && !value.fields().is_empty();
        !map.entries().is_empty() && map.entries().iter().all(is_variant)
    };
    let Some((key, map)) = values.fields().iter().find(|(_, map)| is_by_enum(map)) else {
        return vec![(None, values.clone())];
    };
    let with = |entry: &Value| {
        let mut own = values.clone();
        own.set(key, entry.clone());
        own
    };
    map.entries().iter().take(MAX_CHAIN).map(|(name, entry)| (Some(name), with(entry))).collect()
}

impl<'s> Linker<'s> {
    /// `None` if it has nothing to give.
    pub fn actor_of(&mut self, values: &Value, holder: Holder) -> Option<Actor> {
        let found = self.leaves(values, holder);
        let is_of = |found: &Found, family| {
            let path = found.value.object().filter(|path| path.0.starts_with('/'));
            path.is_some_and(|path| match self.family_of(&path) {
                None if self.classes.get(&path).is_none() => family_by_field(found) == Some(family),
                known => known == Some(family),
            })
        };
        let is_at_start =
            |found: &Found| !has_any(&found.fields, &LATER) && (found.is_listed || has_any(&found.fields, &AT_START));
        let abilities: Vec<&Found> = found.iter().filter(|found| is_of(found, Family::Ability)).collect();
        let (effects, later): (Vec<&Found>, Vec<&Found>) =
            found.iter().filter(|found| is_of(found, Family::Effect)).partition(|found| is_at_start(found));
        let has_bases = found.iter().any(|found| found.value.entries().iter().any(is_base));
        let gives = match holder {
            Holder::Other => abilities.iter().any(|found| found.is_listed),
            _ => has_bases || !abilities.is_empty() || !effects.is_empty(),
        };
        if !gives {
            return None;
        }

        let mut actor = Actor::default();
        for found in abilities {
            let Some(granted) = self.granted(found) else { continue };
            if !actor.abilities.iter().any(|held| held.ability.matches(&granted.ability)) {
                actor.abilities.push(granted);
            }
        }
        for (path, found) in later.iter().filter_map(|found| found.value.object().zip(Some(found))) {
            self.notes.left_out(format!("`{}`, its `{}`, which code applies at some time", path.name(), found.fields));
        }
        actor.effects = self.starting_effects(&effects);
        for found in &found {
            self.take_bases_and_tags(found, &mut actor);
        }
        if let Some(level) = ["CharacterLevel", "Level"].iter().find_map(|key| values.get(key).number()) {
            actor.level = level.into();
        }
        if let Some(radius) = values.get(CAPSULE).get("CapsuleRadius").number().filter(|radius| *radius > 0.0) {
            actor.radius = Number(radius);
        }
        Some(actor)
    }

    /// Every value in `values` but the structs and lists, and those of the data assets that it refers to.
    fn leaves<'v>(&mut self, values: &'v Value, holder: Holder) -> Vec<Found<'v>>
    where
        's: 'v,
    {
        let (mut leaves, mut opened) = (Vec::new(), Vec::new());
        let mut pending = vec![(Found { value: values, fields: String::new(), holder: values, is_listed: false }, 0)];
        while let Some((found, depth)) = pending.pop() {
            let (start, listed) =
                (pending.len(), |value, holder| Found { value, holder, is_listed: true, ..found.clone() });
            for (key, value) in found.value.fields() {
                let fields = if found.fields.is_empty() { key.to_string() } else { format!("{}.{key}", found.fields) };
                pending.push((Found { value, fields, holder: found.value, is_listed: found.is_listed }, depth));
            }
            pending.extend(found.value.items().iter().map(|item| (listed(item, &ABSENT), depth)));
            for (key, value) in found.value.entries() {
                pending.extend([(listed(key, value), depth), (listed(value, key), depth)]);
            }
            if let Some(path) = found.value.object().filter(|path| depth < holder.reach() && !opened.contains(path))
                && let Some(set) = self.object(&path).filter(|set| variants(set)[0].0.is_none())
            {
                opened.push(path);
                pending.push((Found { value: set, fields: String::new(), holder: set, is_listed: false }, depth + 1));
            }
            pending[start..].reverse();
            if found.value.fields().is_empty() {
                leaves.push(found);
            }
        }
        leaves
    }

    fn granted(&mut self, found: &Found) -> Option<ActorAbility> {
        let path = found.value.object()?;
        // A grant's own struct may give a level and an input, and its key in a map an input.
        let beside = if found.is_listed { found.holder } else { &ABSENT };
        let level = ["AbilityLevel", "Level"].iter().find_map(|key| beside.get(key).number());
        let is_input = beside.tag_name().unwrap_or(beside.text()).contains("Input");
        let input = self.input_in(&if is_input { Value::of([("InputID", beside.clone())]) } else { beside.clone() });
        let input = input.or_else(|| {
            let own = self.defaults(&path);
            self.input_in(own)
        });
        Some(ActorAbility { ability: self.ability(&path), level: level.map_or(Formula::ONE, Formula::from), input })
    }

    /// Code decides their order in Unreal. Here, those that read attributes follow those that set them.
    fn starting_effects(&mut self, found: &[&Found]) -> Vec<EffectName> {
        let mut ranked: Vec<(u8, EffectName)> = Vec::new();
        for (path, found) in found.iter().filter_map(|found| found.value.object().zip(Some(found))) {
            let name = self.effect(&path);
            let bundle = &self.project.bundle;
            let effect = bundle.get::<Effect>(&name).map(|effect| bundle.whole_effect(effect)).unwrap_or_default();
            let reads =
                |term: &str| effect.modifiers.iter().any(|modifier| modifier.magnitude.to_string().contains(term));
            if reads("caller(") {
                self.notes.left_out(format!("`{name}`, its `{}`, whose values are set by a caller", found.fields));
            } else if !ranked.iter().any(|(_, held)| held.matches(&name)) {
                let rank = match (["source.", "target.", "calc("].into_iter().any(reads), &effect.duration) {
                    _ if effect.period.is_some() || effect.modifiers.is_empty() => 3,
                    (false, _) => 0,
                    (true, Duration::Instant) => 2,
                    (true, _) => 1,
                };
                ranked.push((rank, name));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, name)| name).collect()
    }

    fn take_bases_and_tags(&mut self, found: &Found, actor: &mut Actor) {
        for (key, written) in found.value.entries().iter().filter(|entry| is_base(entry)) {
            let Some(attribute) = self.attribute(key) else { continue };
            // A number, a scalable float, or a project's struct round one.
            let float = std::iter::successors(Some(written), |float| {
                float.given("Value").filter(|inner| !inner.fields().is_empty())
            });
            let float = float.last().unwrap_or(written);
            actor.attributes.set(attribute, float.number().map_or_else(|| self.scalable(float, 0.0), Formula::from));
        }
        let is_own_tags =
            has_any(&found.fields, &["start", "init", "owned", "loose"]) && found.fields.ends_with("Tags");
        if is_own_tags && matches!(found.value, Value::List(_)) {
            for tag in self.tags(found.value) {
                if !actor.tags.iter().any(|held| held.matches(&tag)) {
                    actor.tags.push(tag);
                }
            }
        }
    }
}

fn is_base((key, value): &(Value, Value)) -> bool {
    key.get("AttributeName").name().is_some() && (value.number().is_some() || value.get("Value").is_present())
}

/// For a class that is not among the files, the name of its field has to tell.
fn family_by_field(found: &Found) -> Option<Family> {
    let text = found.value.text();
    let is_class = text.ends_with("_C") || ObjectPath::parse(text).is_code() && found.is_listed;
    let ends_with = |endings: &[&str]| is_class && endings.iter().any(|ending| found.fields.ends_with(ending));
    if ends_with(&["Abilities", "Ability", "AbilityClass"]) {
        Some(Family::Ability)
    } else {
        ends_with(&["GameplayEffects", "GameplayEffect", "StartupEffects", "DefaultAttributes"])
            .then_some(Family::Effect)
    }
}
