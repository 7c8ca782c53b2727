//! What each actor did in one fight.

use gasworks_core::authoring::*;

/// Of one actor, or of a crowd: then its counts and amounts are sums, and its times are each member's on average.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    pub actor: Name,
    /// Whose account has its damage and healing too.
    pub owner: Option<Name>,
    /// "defeated at 3 s", "12 of 500 stand, Health 4 to 10". It is empty for an actor that stands at the end.
    pub fate: String,
    /// How many it stands for, and how many of those stand at the end.
    pub size: usize,
    pub standing: usize,
    /// A crowd's.
    pub members: Vec<Account>,
    /// What it and its summons took from and gave to anyone's pool, by ability and effect, most first.
    pub damage: Vec<Share>,
    pub healing: Vec<Share>,
    /// The effects on it, each with the seconds for which it was on.
    pub uptimes: Vec<(Name, f64)>,
    pub casts: Vec<(Name, usize)>,
    /// For each resource, the seconds for which its rotation wanted an ability that it could only not pay for.
    pub starved: Vec<(Name, f64)>,
    /// Each rule of its rotation, with how often it fired.
    pub rules: Vec<(RotationRule, usize)>,
    /// What defeated it, and how often.
    pub defeats: Vec<(Cause, usize)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cause {
    /// Of a defeat, who dealt it. Of a share, the summon or the crowd of them that did it for this account.
    pub actor: Option<Name>,
    /// The ability that set it off, if one did.
    pub ability: Option<Name>,
    pub effect: Option<Name>,
}

impl Cause {
    /// "Wolf: Bite › Bleed".
    pub fn words(&self) -> String {
        let name = match (&self.ability, &self.effect) {
            (Some(ability), Some(effect)) if ability != effect => format!("{ability} › {effect}"),
            (Some(name), _) | (_, Some(name)) => name.to_string(),
            (None, None) => "The script".to_owned(),
        };
        self.actor.as_ref().map_or(name.clone(), |actor| format!("{actor}: {name}"))
    }

    pub fn asset(&self) -> Option<AssetId> {
        let effect = self.effect.clone().map(|name| AssetId::new(Kind::Effect, name));
        effect.or(self.ability.clone().map(|name| AssetId::new(Kind::Ability, name)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub cause: Cause,
    pub amount: f64,
    /// Those that changed the pool.
    pub hits: usize,
    /// Overkill or overhealing: what a bound kept out, and what took the pool below 0.
    pub excess: f64,
}
