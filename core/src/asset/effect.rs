use std::collections::HashSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::*;

inheriting! {
    pub struct Effect, EffectField {
        Description description: String = unset(),
        Allow allow: Vec<Name> = unset(),
        Data data: Map<Name, String> = unset(),
        Parent parent: Option<EffectName> = None,
        Without without: Vec<EffectField> = unset(),
        Variables variables: Map<Name, Formula> = unset(),
        Duration duration: Duration = unset(),
        Period period: Option<Period> = None,
        Modifiers modifiers: Vec<Modifier> = unset(),
        Executions executions: Vec<Action> = unset(),
        Stacking stacking: Option<Stacking> = None,
        AssetTags asset_tags: Vec<Tag> = unset(),
        GrantedTags granted_tags: Vec<Tag> = unset(),
        RemovedTags removed_tags: Vec<Tag> = unset(),
        BlockedAbilityTags blocked_ability_tags: Vec<Tag> = unset(),
        Application application: Requirement = unset(),
        Ongoing ongoing: Requirement = unset(),
        Removal removal: Requirement = unset(),
        While r#while: Option<Formula> = None => since 2,
        Until until: Option<Formula> = None => since 2,
        Exclusive exclusive: Option<Exclusive> = None => since 2,
        Area area: Option<EffectArea> = None => since 2,
        Condition condition: Option<Formula> = None,
        Chance chance: Option<Formula> = None,
        Immunity immunity: Vec<Query> = unset(),
        Removes removes: Vec<Query> = unset(),
        OnApplication on_application: Vec<Action> = unset(),
        OnExpiry on_expiry: OnExpiry = unset(),
        OnEvent on_event: Vec<EventHandler> = unset(),
        GrantedAbilities granted_abilities: Vec<GrantedAbility> = unset(),
        Cues cues: Vec<EffectCue> = unset(),
        CuesNeedSuccess cues_need_success: bool = true,
        Ui ui: Ui = unset(),
    }
}

impl Effect {
    /// Whether anything but its own end can switch it off.
    pub fn can_be_inhibited(&self) -> bool {
        !self.ongoing.is_empty() || self.r#while.is_some() || self.exclusive.is_some()
    }

    /// Whether it has a requirement that removes it, and refuses it.
    pub fn has_removal(&self) -> bool {
        !self.removal.is_empty() || self.until.is_some()
    }

    /// This effect with all that it takes from `parent`, which has its own inheritance done (E11).
    #[must_use]
    pub fn inheriting(&self, parent: &Effect) -> Effect {
        use EffectField::{AssetTags, GrantedTags, Parent, RemovedTags, Without};
        let mut whole = self.clone();
        let add = |own: &[Tag], inherited: &[Tag]| -> Vec<Tag> {
            let held: HashSet<&str> = own.iter().map(|tag| tag.key()).collect();
            let is_dropped =
                |tag: &Tag| held.contains(tag.key()) || self.removed_tags.iter().any(|removed| tag.is_under(removed));
            own.iter().chain(inherited.iter().filter(|tag| !is_dropped(tag))).cloned().collect()
        };
        for &field in EffectField::ALL.iter().filter(|field| !self.without.contains(field)) {
            match field {
                Parent | Without | RemovedTags => {}
                AssetTags => whole.asset_tags = add(&self.asset_tags, &parent.asset_tags),
                GrantedTags => whole.granted_tags = add(&self.granted_tags, &parent.granted_tags),
                _ if self.writes(field) => {}
                _ => whole.take(field, parent),
            }
        }
        whole
    }
}

impl Serialize for EffectField {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        writer.serialize_str(self.key())
    }
}

impl<'de> Deserialize<'de> for EffectField {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let key = String::deserialize(reader)?;
        let found = Self::ALL.iter().find(|field| field.key() == key);
        found.copied().ok_or_else(|| de::Error::unknown_field(&key, Self::KEYS))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Duration {
    #[default]
    Instant,
    Infinite,
    Seconds(Formula),
    /// So many events at or under the tag, which is how turns are kept (L3).
    Events {
        tag: Tag,
        count: Formula,
    },
}

impl Duration {
    /// Its seconds, or its count of events.
    pub fn length(&self) -> Option<&Formula> {
        match self {
            Self::Seconds(length) | Self::Events { count: length, .. } => Some(length),
            Self::Instant | Self::Infinite => None,
        }
    }
}

described!(Duration, |definitions| schema::one_of(vec![
    schema::variant("Instant", None),
    schema::variant("Infinite", None),
    schema::variant("Seconds", Some(Formula::schema(definitions))),
    schema::variant("Events", Some(object_schema!(definitions, tag: Tag, count: Formula,))),
]));

impl Walk for Duration {
    fn walk(&self, walker: &mut Walker) {
        match self {
            Self::Instant | Self::Infinite => {}
            Self::Seconds(seconds) => seconds.walk(walker),
            Self::Events { tag, count } => {
                walker.needs_format(2);
                walker.field("tag", tag);
                walker.field("count", count);
            }
        }
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        match self {
            Self::Instant | Self::Infinite => {}
            Self::Seconds(seconds) => seconds.rewrite(rewriter),
            Self::Events { tag, count } => {
                rewriter.field("tag", tag);
                rewriter.field("count", count);
            }
        }
    }
}

record! {
    /// It has one of `seconds` and `on`.
    pub struct Period {
        seconds: Option<Formula> = None,
        on: Option<Tag> = None => since 2,
        partial: bool = false => since 2,
        execute_on_application: bool = true,
        on_uninhibit: OnUninhibit = unset(),
    }
}

impl Period {
    pub fn of_seconds(seconds: Formula) -> Self {
        Self { seconds: Some(seconds), ..Self::default() }
    }
}

record! {
    /// Of a target's entries in one group, only the strongest is on (E14).
    pub struct Exclusive {
        group: Name,
        strength: Formula,
        weaker: Weaker = unset(),
    }
}

record! {
    /// An aura or a zone: those in the circle have `effect` (P11).
    pub struct EffectArea {
        effect: EffectName,
        radius: Formula,
        at: AreaCentre = unset(),
        side: Side = unset(),
        tags: Requirement = unset(),
    }
}

choices! {
    pub enum AreaCentre { Holder, Point }
}

choices! {
    pub enum Weaker { Wait, Refuse }
}

choices! {
    pub enum OnUninhibit { NeverReset, ResetPeriod, ExecuteAndResetPeriod }
}

record! {
    pub struct Modifier {
        attribute: AttributeName,
        op: Op = unset(),
        magnitude: Formula,
        channel: u32 = 0,
        group: Option<Name> = None,
        source_tags: Requirement = unset(),
        target_tags: Requirement = unset(),
    }
}

record! {
    pub struct Stacking {
        by: StackBy = unset(),
        limit: Option<Formula> = None,
        duration: StackDuration = unset(),
        max_duration: Option<Formula> = None,
        period: StackPeriod = unset(),
        expiration: StackExpiration = unset(),
        scale: bool = true,
        suppress_cues: bool = false,
        on_change: Vec<Action> = unset(),
        overflow: Overflow = unset(),
    }
}

choices! {
    pub enum StackBy { Target, Source }
}

choices! {
    pub enum StackDuration { Refresh, Keep, Extend, Longest => since 2, Separate => since 2 }
}

choices! {
    pub enum StackPeriod { Keep, Reset }
}

choices! {
    pub enum StackExpiration { ClearAll, RemoveOne, Refresh }
}

record! {
    pub struct Overflow {
        actions: Vec<Action> = unset(),
        deny: bool = false,
        clear: bool = false,
    }
}

record! {
    pub struct OnExpiry {
        routine: Vec<Action> = unset(),
        premature: Vec<Action> = unset(),
        always: Vec<Action> = unset(),
    }
}

record! {
    pub struct EventHandler {
        tag: Tag,
        priority: i32 = 0,
        actions: Vec<Action> = unset(),
    }
}

record! {
    pub struct GrantedAbility {
        ability: AbilityName,
        level: Formula = Formula::ONE,
        input: Option<Tag> = None,
        removal: AbilityRemoval = unset(),
    }
}

choices! {
    pub enum AbilityRemoval { CancelImmediately, RemoveOnEnd, Keep }
}

record! {
    pub struct EffectCue {
        tag: Tag,
        min_level: Number = unset(),
        max_level: Number = unset(),
        attribute: Option<AttributeName> = None,
    }
}
