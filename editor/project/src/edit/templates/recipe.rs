//! The templates for effects and abilities. Each is a small bundle in `templates/`.
//!
//! In such a file, `This` stands for the new asset's name, in its companions and its tags too, and each attribute
//! stands for a [`Slot`]. A text puts such a name in braces. Assets with other names serve only the preview.

use std::sync::LazyLock;

use gasworks_core::authoring::*;
use strum::VariantArray;

use super::Slot;

/// In the order in which they are offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Recipe {
    Hit,
    DamageOverTime,
    CarryOver,
    DamageInTurns,
    Execute,
    SavingThrow,
    Burst,
    Proc,
    Thorns,
    Heal,
    Shield,
    Lifesteal,
    RankedBuff,
    Haste,
    LowHealth,
    Aura,
    Stun,
    Slow,
    StackingDebuff,
    Immunity,
    Cleanse,
    Instant,
    CastTime,
    Charges,
    OnOneself,
    Cone,
    Fan,
    BouncingShot,
    GroundFire,
    Summon,
    Channel,
    HoldToCharge,
    Combo,
    Toggle,
    Passive,
    Reaction,
}

pub(super) const THIS: &str = "This";

impl Recipe {
    /// Its title, a name for a new asset, and its file.
    fn row(self) -> (&'static str, &'static str, &'static str) {
        macro_rules! row {
            ($title:literal, $name:literal, $file:literal) => {
                ($title, $name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $file, ".ron")))
            };
        }
        match self {
            Self::Hit => row!("Hit", "Hit", "effects/hit"),
            Self::DamageOverTime => row!("Damage over time", "DamageOverTime", "effects/damage_over_time"),
            Self::CarryOver => row!("Damage over time with carry-over", "Rot", "effects/carry_over"),
            Self::DamageInTurns => row!("Damage for three turns", "Venom", "effects/damage_in_turns"),
            Self::Execute => row!("Execute", "Finisher", "effects/execute"),
            Self::SavingThrow => row!("Saving throw", "Thunderclap", "effects/saving_throw"),
            Self::Burst => row!("Burst", "Burst", "effects/burst"),
            Self::Proc => row!("Proc with its own cooldown", "Spark", "effects/proc"),
            Self::Thorns => row!("Thorns", "Spikes", "effects/thorns"),
            Self::Heal => row!("Heal", "Restore", "effects/heal"),
            Self::Shield => row!("Shield", "Ward", "effects/shield"),
            Self::Lifesteal => row!("Lifesteal", "Lifesteal", "effects/lifesteal"),
            Self::RankedBuff => row!("Buff with ranks", "Rally", "effects/ranked_buff"),
            Self::Haste => row!("Haste", "Quicken", "effects/haste"),
            Self::LowHealth => row!("Passive at low health", "Desperation", "effects/low_health"),
            Self::Aura => row!("Aura", "Aura", "effects/aura"),
            Self::Stun => row!("Stun with diminishing returns", "Daze", "effects/stun"),
            Self::Slow => row!("Strongest-only slow", "Hobble", "effects/slow"),
            Self::StackingDebuff => row!("Stacking debuff", "Mire", "effects/stacking_debuff"),
            Self::Immunity => row!("Immunity", "Immunity", "effects/immunity"),
            Self::Cleanse => row!("Cleanse", "Purify", "effects/cleanse"),
            Self::Instant => row!("Instant", "Strike", "abilities/instant"),
            Self::CastTime => row!("Cast time", "Bolt", "abilities/cast_time"),
            Self::Charges => row!("Charges", "Throw", "abilities/charges"),
            Self::OnOneself => row!("On oneself", "Bandage", "abilities/on_oneself"),
            Self::Cone => row!("Cone", "Breath", "abilities/cone"),
            Self::Fan => row!("Fan of shots", "Scatter", "abilities/fan"),
            Self::BouncingShot => row!("Bouncing shot", "Ricochet", "abilities/bouncing_shot"),
            Self::GroundFire => row!("Fire on the ground", "Blaze", "abilities/ground_fire"),
            Self::Summon => row!("Summon", "Summon", "abilities/summon"),
            Self::Channel => row!("Channel", "Beam", "abilities/channel"),
            Self::HoldToCharge => row!("Hold to charge", "ChargedShot", "abilities/hold_to_charge"),
            Self::Combo => row!("Combo", "Flurry", "abilities/combo"),
            Self::Toggle => row!("Toggle", "Stance", "abilities/toggle"),
            Self::Passive => row!("Passive", "Recovery", "abilities/passive"),
            Self::Reaction => row!("Reaction", "Riposte", "abilities/reaction"),
        }
    }

    pub(super) fn title(self) -> &'static str {
        self.row().0
    }

    pub(super) fn name(self) -> &'static str {
        self.row().1
    }

    /// The heading that it is the first under.
    pub(super) fn heading(self) -> Option<&'static str> {
        match self {
            Self::Hit => Some("Damage"),
            Self::Heal => Some("Healing and buffs"),
            Self::Stun => Some("Control"),
            Self::Instant => Some("One press"),
            Self::Cone => Some("Areas, shots and summons"),
            Self::Channel => Some("Held or pressed again"),
            Self::Passive => Some("By itself"),
            _ => None,
        }
    }

    pub(super) fn bundle(self) -> &'static Bundle {
        static READ: LazyLock<Vec<Bundle>> = LazyLock::new(|| {
            let read = |recipe: &Recipe| Bundle::from_ron(recipe.row().2).expect("every template is tested");
            Recipe::VARIANTS.iter().map(read).collect()
        });
        &READ[self as usize]
    }

    pub(super) fn kind(self) -> Kind {
        if self.bundle().get::<Ability>(&THIS.into()).is_some() { Kind::Ability } else { Kind::Effect }
    }

    /// The assets that go into the project.
    pub(super) fn own_assets(self) -> impl Iterator<Item = (&'static AssetId, &'static Asset)> {
        self.bundle().assets.iter().filter(|(id, _)| id.name.as_str().starts_with(THIS))
    }

    fn referents(self) -> impl Iterator<Item = Referent> {
        self.own_assets().flat_map(|(_, asset)| asset.references()).map(|reference| reference.to)
    }

    pub(super) fn uses_tag(self, tag: &str) -> bool {
        self.referents().any(|referent| matches!(referent, Referent::Tag(used) if used.as_str() == tag))
    }

    /// The attributes that it asks for.
    pub(super) fn slots(self) -> Vec<Slot> {
        let mut slots = Vec::new();
        for referent in self.referents() {
            if let Referent::Attribute(attribute) = referent {
                slots.extend(Slot::standing_in_as(attribute.as_str()));
            }
        }
        if self.uses_tag(super::damage::INCOMING) {
            slots.push(Slot::Damage);
        }
        if slots.contains(&Slot::Damage) || self.uses_tag(super::damage::LOST) {
            slots.push(Slot::Health);
        }
        slots.sort();
        slots.dedup();
        slots
    }
}
