//! From Unreal 5.3, much of an effect is in components, and the old fields only mirror them.
//! This puts each component's values in the place of its mirrors, so that one mapping serves both.

use gasworks_analysis::report::listed;

use super::tree::{CLEARED, ObjectPath, Value};
use crate::Notes;

/// The classes of a project's own components.
pub const CUSTOM: &str = "CustomComponents";
pub const PLAYER_TEXT: &str = "PlayerText";

/// Each of the engine's components, with its properties and the fields that they go to.
const ENGINE: [(&str, &[(&str, &str)]); 10] = [
    ("AssetTags", &[("InheritableAssetTags", "InheritableGameplayEffectTags")]),
    ("TargetTags", &[("InheritableGrantedTagsContainer", "InheritableOwnedTagsContainer")]),
    ("BlockAbilityTags", &[same("InheritableBlockedAbilityTagsContainer")]),
    (
        "TargetTagRequirements",
        &[same("ApplicationTagRequirements"), same("OngoingTagRequirements"), same("RemovalTagRequirements")],
    ),
    (
        "AdditionalEffects",
        &[
            ("OnApplicationGameplayEffects", "ConditionalGameplayEffects"),
            ("OnCompleteNormal", "RoutineExpirationEffectClasses"),
            ("OnCompletePrematurely", "PrematureExpirationEffectClasses"),
            same("OnCompleteAlways"),
        ],
    ),
    ("ChanceToApply", &[same("ChanceToApplyToTarget")]),
    ("Immunity", &[same("ImmunityQueries")]),
    ("RemoveOther", &[same("RemoveGameplayEffectQueries")]),
    ("Abilities", &[("GrantAbilityConfigs", "GrantedAbilities")]),
    ("CustomCanApply", &[same("ApplicationRequirements")]),
];
/// Here the parent's set-by-caller values always reach a child effect.
const MEANINGLESS: [&str; 2] = ["EditorFriendlyName", "bOnApplicationCopyDataFromOriginalSpec"];

const fn same(name: &'static str) -> (&'static str, &'static str) {
    (name, name)
}

pub struct Component {
    pub class: ObjectPath,
    /// Whether what it leaves out is as in the parent's component, and not at its default.
    pub is_inherited: bool,
    pub properties: Value,
}

impl Component {
    fn is(&self, kind: &str) -> bool {
        self.class.0 == format!("/Script/GameplayAbilities.{kind}GameplayEffectComponent")
    }

    fn report_others(&self, is_taken: impl Fn(&str) -> bool, notes: &mut Notes) {
        let others =
            self.properties.fields().iter().filter(|(key, _)| !is_taken(key) && !MEANINGLESS.contains(&&**key));
        let others: Vec<String> = others.map(|(key, _)| format!("`{key}`")).collect();
        if !others.is_empty() {
            notes.left_out(format!("{} of the component `{}`", listed(others, "and"), self.class.name()));
        }
    }
}

pub fn fold_into(effect: &mut Value, components: &[Component], notes: &mut Notes) {
    let has_components = effect.get("GEComponents").is_present();
    for (kind, moves) in ENGINE.into_iter().filter(|_| has_components) {
        let of_kind: Vec<&Component> = components.iter().filter(|component| component.is(kind)).collect();
        for (property, field) in moves {
            let values = of_kind.iter().map(|component| match component.properties.get(property) {
                own if component.is_inherited => own.over(effect.get(field)),
                // Tags that a parent in code gives are only in the mirror.
                Value::Absent if field.starts_with("Inheritable") => effect.get(field).clone(),
                own => own.whole(),
            });
            let joined = values.collect::<Vec<_>>().into_iter().reduce(|first, next| match (&first, &next) {
                _ if next.is_blank() => first,
                _ if first.is_blank() => next,
                (Value::List(first), Value::List(next)) => Value::List([&first[..], next].concat()),
                _ => {
                    notes.left_out(format!("`{property}` of a second `{kind}` component"));
                    first
                }
            });
            effect.set(field, joined.unwrap_or_else(|| CLEARED.clone()));
        }
        let is_moved = |key: &str| moves.iter().any(|(property, _)| property.eq_ignore_ascii_case(key));
        of_kind.iter().for_each(|component| component.report_others(is_moved, notes));
    }

    let mut custom = Vec::new();
    for component in components.iter().filter(|component| !ENGINE.iter().any(|(kind, _)| component.is(kind))) {
        let is_text = |key: &str| matches!(component.properties.get(key), Value::Text(_));
        if component.class.name().contains("UIData") {
            let taken = ["Title", "DisplayName", "Name", "Description"].map(|key| Some(key).filter(|key| is_text(key)));
            let text = |keys: &[Option<&str>]| {
                keys.iter().flatten().next().map(|key| component.properties.get(key).clone()).unwrap_or_default()
            };
            effect.set(PLAYER_TEXT, Value::of([("Title", text(&taken[..3])), ("Description", text(&taken[3..]))]));
            component.report_others(|key| taken.contains(&Some(key)), notes);
        } else {
            custom.push(Value::written(&component.class.0));
            component.report_others(|_| false, notes);
        }
    }
    effect.set(CUSTOM, if has_components { Value::List(custom) } else { Value::Absent });
    ["GEComponents", "UIData"].into_iter().for_each(|key| effect.set(key, Value::Absent));
}
