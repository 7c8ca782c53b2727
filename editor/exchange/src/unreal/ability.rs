//! A GameplayAbility's default values, as an ability.

use gasworks_analysis::report::listed;
use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::classes::{Class, Definition};
use super::linker::Linker;
use super::sketch;
use super::tree::Value;

/// The engine's fields that are mapped.
const FIELDS: [&str; 14] = [
    "AbilityTags",
    "CancelAbilitiesWithTag",
    "BlockAbilitiesWithTag",
    "ActivationOwnedTags",
    "ActivationRequiredTags",
    "ActivationBlockedTags",
    "TargetRequiredTags",
    "TargetBlockedTags",
    "CostGameplayEffectClass",
    "CooldownGameplayEffectClass",
    "AbilityTriggers",
    "InstancingPolicy",
    "bRetriggerInstancedAbility",
    "NetExecutionPolicy",
];
/// Each may refuse an activation, or change its price.
const CHECKS_IN_CODE: [&str; 7] = [
    "CanActivateAbility",
    "CheckCost",
    "ApplyCost",
    "CheckCooldown",
    "ApplyCooldown",
    "GetCooldownTags",
    "DoesAbilitySatisfyTagRequirements",
];

pub(super) fn is_engine_field(key: &str) -> bool {
    FIELDS.contains(&key)
}

/// Unreal has no such trigger, so projects add a flag or a policy of their own.
fn field_that_activates_on_grant(values: &Value) -> Option<&str> {
    let is_about_grant =
        |text: &str| ["OnGranted", "OnGiven", "OnSpawn", "WhenGranted"].iter().any(|ending| text.ends_with(ending));
    let says_so = |key: &str, value: &Value| {
        key.contains("Activat") && (is_about_grant(key) && value.flag() == Some(true) || is_about_grant(value.text()))
    };
    values.fields().iter().find(|(key, value)| says_so(key, value)).map(|(key, _)| &**key)
}

impl<'s> Linker<'s> {
    /// With whether its graph is a sketch. A class in code has only what its constructor sets.
    pub fn ability_of(&mut self, class: &'s Class<'s>) -> (Ability, bool) {
        let mut ability = self.ability_fields(class);
        self.note_unread(class, &FIELDS);
        for key in FIELDS.into_iter().filter(|key| class.values().get(key).is_damaged()) {
            self.notes.left_out(format!("a part of `{key}`, which is damaged"));
        }
        if let Some(missing) = self.classes.missing_ancestor(class) {
            let missing = missing.name();
            self.notes.unknown(format!("what it inherits from `{missing}`, which is not among these files"));
        }
        let mut in_code = IndexMap::<&str, Vec<String>>::new();
        for function in CHECKS_IN_CODE {
            if let Some(owner) = self.classes.overriding(class, function) {
                in_code.entry(owner.path.name()).or_default().push(format!("`{function}`"));
            }
        }
        for (owner, functions) in in_code {
            self.notes.left_out(format!("the C++ of `{owner}` for {}", listed(functions, "and")));
        }
        let is_sketch = matches!(class.definition, Definition::Blueprint(_)) && sketch::draw(self, class, &mut ability);
        if !is_sketch {
            sketch::keep_own_values(self, class, &mut ability);
        }
        (ability, is_sketch)
    }

    fn ability_fields(&mut self, class: &Class<'s>) -> Ability {
        let values = class.values();
        let mut requirement = |required: &str, blocked: &str| Requirement {
            require: self.tags(values.get(required)),
            ignore: self.tags(values.get(blocked)),
            ..Requirement::default()
        };
        let activation = requirement("ActivationRequiredTags", "ActivationBlockedTags");
        let target_tags = requirement("TargetRequiredTags", "TargetBlockedTags");
        for key in ["SourceRequiredTags", "SourceBlockedTags"].into_iter().filter(|key| !values.get(key).is_blank()) {
            self.notes.left_out(format!("`{key}`, which Unreal tests on the event that triggers it"));
        }
        let is_jump = self.classes.base(class).is_some_and(|base| base.name() == "GameplayAbility_CharacterJump");
        Ability {
            tags: self.tags(values.get("AbilityTags")),
            cancel_tags: self.tags(values.get("CancelAbilitiesWithTag")),
            block_tags: self.tags(values.get("BlockAbilitiesWithTag")),
            owned_tags: self.tags(values.get("ActivationOwnedTags")),
            activation,
            target_tags,
            cost: values.get("CostGameplayEffectClass").object().map(|path| self.effect(&path)),
            cooldown: values.get("CooldownGameplayEffectClass").object().map(|path| self.effect(&path)),
            triggers: self.triggers(values),
            instancing: match values.get("InstancingPolicy").variant() {
                Some("InstancedPerActor") => Instancing::PerActor,
                Some("NonInstanced") => Instancing::NonInstanced,
                None if is_jump => Instancing::NonInstanced,
                _ => Instancing::PerExecution,
            },
            retrigger: values.get("bRetriggerInstancedAbility").flag() == Some(true),
            net_policy: match values.get("NetExecutionPolicy").variant() {
                Some("LocalOnly") => NetPolicy::LocalOnly,
                Some("ServerInitiated") => NetPolicy::ServerInitiated,
                Some("ServerOnly") => NetPolicy::ServerOnly,
                _ => NetPolicy::LocalPredicted,
            },
            ..Ability::default()
        }
    }

    fn triggers(&mut self, values: &Value) -> Vec<Trigger> {
        let mut triggers = Vec::new();
        for written in values.get("AbilityTriggers").items() {
            let Some(tag) = written.get("TriggerTag").tag_name().and_then(|name| self.tag(name)) else { continue };
            let trigger = match written.get("TriggerSource").variant() {
                Some("OwnedTagAdded") => Trigger::TagAdded(tag),
                Some("OwnedTagPresent") => Trigger::TagPresent(tag),
                _ => Trigger::Event(tag),
            };
            if !triggers.iter().any(|held| trigger.repeats(held)) {
                triggers.push(trigger);
            }
        }
        if let Some(key) = field_that_activates_on_grant(values) {
            self.notes.approximated(format!("the project's own `{key}` is taken for the trigger `Granted`"));
            triggers.push(Trigger::Granted);
        }
        triggers
    }

    /// The input that some values name: by a tag, or by one made of an input number's or action's name.
    pub(super) fn input_in(&mut self, values: &Value) -> Option<Tag> {
        let fields = || values.fields().iter().filter(|(key, _)| key.contains("Input"));
        if let Some(tag) = fields().find_map(|(_, value)| value.tag_name()) {
            return self.tag(tag);
        }
        let name = fields().find_map(|(key, value)| match key.to_ascii_lowercase() {
            key if key.ends_with("inputid") => {
                value.variant().filter(|name| *name != "None" && value.number().is_none()).map(String::from)
            }
            key if key.ends_with("inputaction") => Some(value.object()?.name().trim_start_matches("IA_").to_owned()),
            _ => None,
        });
        self.made_up_tag("Input", &name?)
    }
}
