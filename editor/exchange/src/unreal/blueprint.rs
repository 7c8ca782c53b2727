//! Reads a Blueprint class: its parent, its default values, and its graph if it may be an ability.

use std::io;

use super::bytes::{Read, Unreadable};
use super::classes::Family;
use super::components::{self, Component};
use super::graph::Graph;
use super::package::{Export, Package};
use super::tree::{ObjectPath, Value};
use super::uasset::OpenAsset;
use crate::Notes;

/// No other class has properties by these names.
const EFFECT_FIELDS: [&str; 8] = [
    "DurationPolicy",
    "DurationMagnitude",
    "GEComponents",
    "InheritableGameplayEffectTags",
    "InheritableOwnedTagsContainer",
    "OngoingTagRequirements",
    "StackLimitCount",
    "bExecutePeriodicEffectOnApplication",
];
const ABILITY_FIELDS: [&str; 9] = [
    "AbilityTriggers",
    "ActivationBlockedTags",
    "ActivationOwnedTags",
    "ActivationRequiredTags",
    "CancelAbilitiesWithTag",
    "CooldownGameplayEffectClass",
    "CostGameplayEffectClass",
    "InstancingPolicy",
    "NetExecutionPolicy",
];
/// Only an ability's graph can have these.
const ABILITY_NODES: [&str; 6] = [
    "K2_ActivateAbility",
    "K2_ActivateAbilityFromEvent",
    "K2_OnEndAbility",
    "K2_CommitAbility",
    "K2Node_LatentAbilityCall",
    "GameplayAbilityBlueprint",
];

/// The components that matter. Their values join the class's own, as a struct of this name.
pub const PROJECTILE_MOVEMENT: &str = "ProjectileMovementComponent";
pub const CAPSULE: &str = "CapsuleComponent";
const ABILITY_SYSTEM: &str = "AbilitySystemComponent";

#[derive(Clone)]
pub struct Blueprint {
    pub path: ObjectPath,
    pub parent: Option<ObjectPath>,
    /// With those of an effect's components, under the names that they had before there were components.
    pub properties: Value,
    /// What its own contents show it to be. One that changes little of its parent is known only by its relatives.
    pub family: Option<Family>,
    /// Or why it cannot be read.
    pub graph: Result<Graph, String>,
}

/// `None` for one that cannot be read, and has nothing to do with abilities.
pub(super) fn read(
    asset: &OpenAsset<impl io::Read + io::Seek>,
    class: &Export,
    notes: &mut Notes,
) -> Read<Option<Blueprint>> {
    let package = &asset.package;
    let defaults = format!("Default__{}", class.name);
    let defaults = package.exports.iter().find(|export| *export.name == defaults);
    let defaults = defaults.ok_or(Unreadable::Damaged("its values are missing"));
    let mut properties = match defaults.and_then(|defaults| asset.properties(defaults)) {
        Err(_) if !package.is_about_abilities() => return Ok(None),
        properties => properties?,
    };
    let family = family_shown(package, &properties);

    let mut parts = Vec::new();
    for part in properties.get("GEComponents").items().iter().chain([properties.get("UIData")]) {
        if let Value::Subobject(index) = part {
            let export = &package.exports[*index];
            parts.push(Component {
                class: package.object(export.class)?.object().unwrap_or_default(),
                is_inherited: export.template.0 != 0 && !package.name_of(export.template).starts_with("Default__"),
                properties: asset.properties(export)?,
            });
        }
    }
    components::fold_into(&mut properties, &parts, notes);
    for part in [PROJECTILE_MOVEMENT, CAPSULE, ABILITY_SYSTEM] {
        let export = package.exports.iter().find(|export| package.name_of(export.class).ends_with(part));
        if let Some(Ok(values)) = export.map(|export| asset.properties(export)) {
            properties.set(part, values);
        }
    }

    let may_be_ability = family == Some(Family::Ability) || package.mentions("GameplayAbility");
    let graph =
        if may_be_ability { Graph::read(asset).map_err(|error| error.to_string()) } else { Ok(Graph::default()) };
    let parent = package.object(class.parent)?.object();
    Ok(Some(Blueprint { path: package.path.clone(), parent, properties, family, graph }))
}

fn family_shown(package: &Package, properties: &Value) -> Option<Family> {
    let has = |key: &&str| properties.get(key).is_present();
    let lists = |key: &str, member: &str| properties.get(key).items().iter().any(|item| item.get(member).is_present());
    if EFFECT_FIELDS.iter().any(has)
        || has(&"DataVersion") && package.mentions("GameplayEffectVersion")
        || lists("Modifiers", "ModifierMagnitude")
        || lists("Executions", "CalculationClass")
        || lists("GameplayCues", "GameplayCueTags")
    {
        Some(Family::Effect)
    } else if ABILITY_FIELDS.iter().any(has) || ABILITY_NODES.iter().any(|name| package.mentions(name)) {
        Some(Family::Ability)
    } else if has(&"GameplayCueTag") && has(&"GameplayCueName") {
        Some(Family::Cue)
    } else if has(&"CharacterMovement") && has(&CAPSULE) {
        Some(Family::Character)
    } else {
        None
    }
}
