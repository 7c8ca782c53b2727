//! A GameplayEffect's properties, as an effect.

use gasworks_analysis::report::listed;
use gasworks_core::authoring::*;

use super::classes::Class;
use super::components::{CUSTOM, PLAYER_TEXT};
use super::linker::Linker;
use super::magnitude::{channel, role};
use super::tree::{CLEARED, Value};
use super::written_magnitude::Writer;
use crate::Notes;

/// What the editor or the engine keeps for itself.
const BOOKKEEPING: [&str; 4] =
    ["DataVersion", "UberGraphFrame", "EditorStatusText", "bOnApplicationCopyDataFromOriginalSpec"];

/// What an effect starts from.
#[derive(Clone, Default)]
pub struct Parent {
    pub name: Option<EffectName>,
    /// With its own inheritance done.
    pub whole: Effect,
    /// It or an ancestor, if that is a placeholder, which says nothing of the class that it stands in for.
    pub missing: Option<Name>,
}

/// The properties, and which of them have been looked at.
struct Fields<'v> {
    all: &'v Value,
    asked: Vec<&'static str>,
}

impl<'v> Fields<'v> {
    fn get(&mut self, key: &'static str) -> Option<&'v Value> {
        self.asked.push(key);
        self.all.given(key)
    }

    fn flag(&mut self, key: &'static str, flag: &mut bool) {
        *flag = self.get(key).and_then(Value::flag).unwrap_or(*flag);
    }

    /// `variants` are the starts of Unreal's names.
    fn choice<T: Copy>(&mut self, key: &'static str, choice: &mut T, variants: &[(&str, T)], notes: &mut Notes) {
        let Some(name) = self.get(key).and_then(Value::variant) else { return };
        match variants.iter().find(|(start, _)| name.starts_with(start)) {
            Some((_, variant)) => *choice = *variant,
            None => notes.left_out(format!("`{key}`, whose value `{name}` is unknown")),
        }
    }
}

impl Linker<'_> {
    /// The effect writes only what differs from `parent`.
    pub fn effect_of(&mut self, class: &Class, parent: &Parent) -> Effect {
        let properties = class.values();
        let (mut whole, mut fields) = (parent.whole.clone(), Fields { all: properties, asked: BOOKKEEPING.into() });
        self.timing(&mut fields, &mut whole);
        self.stacking(&mut fields, &mut whole.stacking);
        self.changes(&mut fields, &mut whole);
        self.conditions(&mut fields, &mut whole);
        self.consequences(&mut fields, &mut whole);
        self.presentation(&mut fields, &mut whole);
        for (key, tags) in [
            ("InheritableGameplayEffectTags", &mut whole.asset_tags),
            ("InheritableOwnedTagsContainer", &mut whole.granted_tags),
            ("InheritableBlockedAbilityTagsContainer", &mut whole.blocked_ability_tags),
        ] {
            if let Some(container) = fields.get(key) {
                self.inherit_tags(container, parent, tags);
            }
        }

        let is_asked = |key: &str| fields.asked.iter().any(|asked| asked.eq_ignore_ascii_case(key));
        let (known, unknown): (Vec<_>, Vec<_>) = properties.fields().iter().partition(|(key, _)| is_asked(key));
        for (key, _) in known.iter().filter(|(key, value)| value.is_damaged() && !BOOKKEEPING.contains(&&**key)) {
            self.notes.left_out(format!("a part of `{key}`, which is damaged"));
        }
        if !unknown.is_empty() {
            let names = listed(unknown.iter().map(|(key, _)| format!("`{key}`")), "and");
            self.notes.left_out(format!("{names}, which Gasworks has no field for"));
        }
        self.note_unread(class, &[&fields.asked[..], &["GEComponents"]].concat());
        if let Some(missing) = &parent.missing {
            self.note_unknown(properties, missing);
        }
        let mut child = difference(&whole, parent);
        // Its placeholder parent may yet be given a duration.
        if parent.missing.is_some() && properties.get("DurationPolicy").variant() == Some("Instant") {
            child.take(EffectField::Duration, &whole);
        }
        child
    }

    /// What it sets that counts or not by what its missing ancestor sets.
    fn note_unknown(&mut self, properties: &Value, missing: &Name) {
        if !properties.get("DurationPolicy").is_present() {
            let length = properties.given("DurationMagnitude").map(|length| self.magnitude(length));
            let length = length.map(|length| format!("; if it is timed, it lasts `{length}`")).unwrap_or_default();
            self.notes.unknown(format!("whether it is instant, timed or infinite, which `{missing}` decides{length}"));
        }
        let options = properties.fields().iter().filter(|(key, _)| key.starts_with("Stack"));
        let options =
            listed(options.map(|(key, value)| format!("`{key}` {}", value.variant().unwrap_or_default())), "and");
        if !properties.get("StackingType").is_present() && !options.is_empty() {
            self.notes.unknown(format!("whether it stacks, which `{missing}` decides; if it does, it has {options}"));
        }
    }

    /// A child may change one member of its parent's magnitude.
    fn over_formula(&self, written: &Value, inherited: Option<&Formula>, member: Option<&str>) -> Value {
        let mut writer = Writer { bundle: &self.project.bundle, notes: Notes::default() };
        let inherited = inherited.and_then(|formula| writer.magnitude(formula)).unwrap_or_default();
        written.over(member.map_or(&inherited, |member| inherited.get(member)))
    }

    fn timing(&mut self, fields: &mut Fields, effect: &mut Effect) {
        let old = if let Duration::Seconds(seconds) = &effect.duration { Some(seconds.clone()) } else { None };
        let (policy, written) =
            (fields.get("DurationPolicy").and_then(Value::variant), fields.get("DurationMagnitude"));
        match policy {
            Some("Instant") => effect.duration = Duration::Instant,
            Some("Infinite") => effect.duration = Duration::Infinite,
            _ if policy.is_some() || old.is_some() => {
                let written = written.map(|written| self.over_formula(written, old.as_ref(), None));
                let seconds = written.map(|written| self.magnitude(&written)).or(old).unwrap_or_default();
                // That is how Unreal writes "for ever" within itself.
                effect.duration =
                    if seconds.constant() == Some(-1.0) { Duration::Infinite } else { Duration::Seconds(seconds) };
            }
            _ => {}
        }

        let mut period = effect.period.take().unwrap_or_default();
        if let Some(written) = fields.get("Period") {
            let written =
                self.over_formula(written, Some(&period.seconds.unwrap_or_default()), Some("ScalableFloatMagnitude"));
            (period.seconds, period.on) = (Some(self.scalable(&written, 0.0)), None);
        }
        fields.flag("bExecutePeriodicEffectOnApplication", &mut period.execute_on_application);
        let policies = [
            ("Never", OnUninhibit::NeverReset),
            ("Reset", OnUninhibit::ResetPeriod),
            ("Execute", OnUninhibit::ExecuteAndResetPeriod),
        ];
        fields.choice("PeriodicInhibitionPolicy", &mut period.on_uninhibit, &policies, &mut self.notes);
        let is_positive = |seconds: &Formula| seconds.constant().is_none_or(|seconds| seconds > 0.0);
        effect.period =
            Some(period).filter(|period| period.on.is_some() || period.seconds.as_ref().is_some_and(is_positive));
    }

    fn stacking(&mut self, fields: &mut Fields, held: &mut Option<Stacking>) {
        let mut by = held.as_ref().map(|stacking| stacking.by);
        let mut stacking = held.take().unwrap_or(Stacking { period: StackPeriod::Reset, ..Stacking::default() });
        let notes = &mut self.notes;
        if let Some(kind) = fields.get("StackingType") {
            let kinds = [("AggregateByTarget", StackBy::Target), ("AggregateBySource", StackBy::Source)];
            by = kinds.into_iter().find(|(name, _)| kind.variant() == Some(name)).map(|(_, by)| by);
        }
        let durations =
            [("Refresh", StackDuration::Refresh), ("Never", StackDuration::Keep), ("Extend", StackDuration::Extend)];
        fields.choice("StackDurationRefreshPolicy", &mut stacking.duration, &durations, notes);
        let periods = [("Reset", StackPeriod::Reset), ("Never", StackPeriod::Keep)];
        fields.choice("StackPeriodResetPolicy", &mut stacking.period, &periods, notes);
        let expirations = [
            ("Clear", StackExpiration::ClearAll),
            ("Remove", StackExpiration::RemoveOne),
            ("Refresh", StackExpiration::Refresh),
        ];
        fields.choice("StackExpirationPolicy", &mut stacking.expiration, &expirations, notes);
        fields.flag("bDenyOverflowApplication", &mut stacking.overflow.deny);
        fields.flag("bClearStackOnOverflow", &mut stacking.overflow.clear);
        fields.flag("bSuppressStackingCues", &mut stacking.suppress_cues);
        fields.flag("bFactorInStackCount", &mut stacking.scale);
        if let Some(limit) = fields.get("StackLimitCount") {
            stacking.limit = limit.number().filter(|limit| *limit > 0.0).map(Formula::from);
        }
        if let Some(longest) = fields.get("MaxDurationMagnitude") {
            stacking.max_duration =
                Some(self.magnitude(longest)).filter(|longest| longest.constant().is_none_or(|seconds| seconds > 0.0));
        }
        if let Some(classes) = fields.get("OverflowEffects") {
            stacking.overflow.actions = self.applying(classes);
        }
        *held = by.map(|by| Stacking { by, ..stacking });
    }

    fn changes(&mut self, fields: &mut Fields, effect: &mut Effect) {
        if let Some(modifiers) = fields.get("Modifiers") {
            effect.modifiers = self.modifiers(modifiers.items());
        }
        if let Some(executions) = fields.get("Executions") {
            effect.executions = executions.items().iter().flat_map(|execution| self.execution(execution)).collect();
        }
    }

    fn execution(&mut self, execution: &Value) -> Vec<Action> {
        let applied = self.applying(execution.get("ConditionalGameplayEffects"));
        let Some(class) = execution.get("CalculationClass").object() else { return applied };
        let calculation = self.calculation(&class, None);
        if !applied.is_empty() {
            self.notes
                .approximated(format!("the effects after `{calculation}` always apply; in Unreal its code decides"));
        }
        if !execution.get("PassedInTags").is_blank() {
            self.notes.left_out(format!("the tags that are passed in to `{calculation}`"));
        }
        let scoped = execution.get("CalculationModifiers").items().iter();
        let scoped_modifiers = scoped.filter_map(|scoped| self.scoped_modifier(scoped, &calculation)).collect();
        let calculate = Action::Calculate { calculation, inputs: Map::default(), scoped_modifiers, when: None };
        [calculate].into_iter().chain(applied).collect()
    }

    fn scoped_modifier(&mut self, written: &Value, calculation: &CalculationName) -> Option<ScopedModifier> {
        let capture = written.get("CapturedAttribute");
        let is_captured = written.get("AggregatorType").variant() != Some("Transient");
        let Some(attribute) = is_captured.then(|| self.attribute(capture.get("AttributeToCapture"))).flatten() else {
            let name = written.get("TransientAggregatorIdentifier").get("TagName").text();
            self.notes
                .left_out(format!("a modifier on `{name}`, which is a temporary of `{calculation}` and no attribute"));
            return None;
        };
        if channel(written.get("EvaluationChannelSettings").get("Channel")) != 0 {
            self.notes.approximated(format!("the modifier on `{attribute}` for `{calculation}` is in channel 0"));
        }
        let (op, magnitude) = (self.operation(written)?, self.magnitude(written.get("ModifierMagnitude")));
        let [source_tags, target_tags] = ["SourceTags", "TargetTags"].map(|key| self.requirement(written.get(key)));
        Some(ScopedModifier { of: role(capture), attribute, op, magnitude, source_tags, target_tags })
    }

    /// From a list of effect classes, or of those with the tags that their source needs.
    fn applying(&mut self, list: &Value) -> Vec<Action> {
        let apply = |item: &Value| {
            let effect = self.effect(&item.object().or(item.get("EffectClass").object())?);
            let needed = self.tags(item.get("RequiredSourceTags"));
            let tests: Vec<_> = needed.iter().map(|tag| format!("has_tag(source, {})", quoted(tag.as_str()))).collect();
            let mut action = Action::apply(effect, None, Map::default());
            *action.to_and_when_mut().1 = (!tests.is_empty()).then(|| tests.join(" && ").as_str().into());
            Some(action)
        };
        list.items().iter().filter_map(apply).collect()
    }

    fn conditions(&mut self, fields: &mut Fields, effect: &mut Effect) {
        for (key, requirement) in [
            ("ApplicationTagRequirements", &mut effect.application),
            ("OngoingTagRequirements", &mut effect.ongoing),
            ("RemovalTagRequirements", &mut effect.removal),
        ] {
            if let Some(written) = fields.get(key) {
                self.update_requirement(written, requirement);
            }
        }
        if let Some(chance) = fields.get("ChanceToApplyToTarget") {
            effect.chance =
                Some(self.scalable(chance, 1.0)).filter(|chance| chance.constant().is_none_or(|chance| chance < 1.0));
        }
        if let Some(classes) = fields.get("ApplicationRequirements") {
            let classes = classes.items().iter().filter_map(Value::object);
            let calls: Vec<_> = classes
                .map(|class| format!("calc({})", quoted(self.calculation(&class, Some(1.0)).as_str())))
                .collect();
            effect.condition = (!calls.is_empty()).then(|| calls.join(" && ").as_str().into());
        }

        let tags = fields.get("GrantedApplicationImmunityTags").map(|tags| self.requirement(tags));
        let by_tags = tags.map(|source_tags| Query { source_tags, ..Query::default() });
        self.queries(
            fields.get("ImmunityQueries"),
            by_tags,
            fields.get("GrantedApplicationImmunityQuery"),
            &mut effect.immunity,
        );
        let by_tags = fields.get("RemoveGameplayEffectsWithTags").map(|container| {
            let any = self.tags(container.given("CombinedTags").unwrap_or(container.get("Added")));
            Query { owning_tags: Requirement { any, ..Requirement::default() }, ..Query::default() }
        });
        self.queries(
            fields.get("RemoveGameplayEffectQueries"),
            by_tags,
            fields.get("RemoveGameplayEffectQuery"),
            &mut effect.removes,
        );
    }

    /// A component has a `list`. Before components, there was one query by tags and one of any kind.
    fn queries(&mut self, list: Option<&Value>, by_tags: Option<Query>, old: Option<&Value>, queries: &mut Vec<Query>) {
        if let Some(list) = list {
            *queries = list.items().iter().filter_map(|query| self.effect_query(query)).collect();
        } else if by_tags.is_some() || old.is_some() {
            let old = old.and_then(|query| self.effect_query(query));
            *queries = by_tags.into_iter().filter(|query| !query.is_empty()).chain(old).collect();
        }
    }

    fn consequences(&mut self, fields: &mut Fields, effect: &mut Effect) {
        let (mut code, mut applied): (Vec<_>, Vec<_>) =
            effect.on_application.drain(..).partition(|action| matches!(action, Action::Calculate { .. }));
        for (key, actions) in [
            ("ConditionalGameplayEffects", &mut applied),
            ("RoutineExpirationEffectClasses", &mut effect.on_expiry.routine),
            ("PrematureExpirationEffectClasses", &mut effect.on_expiry.premature),
            ("OnCompleteAlways", &mut effect.on_expiry.always),
        ] {
            if let Some(list) = fields.get(key) {
                *actions = self.applying(list);
            }
        }
        if let Some(classes) = fields.get(CUSTOM) {
            let calculate = |class| {
                let calculation = self.calculation(&class, None);
                self.notes.approximated(format!(
                    "the component `{calculation}` is code; its placeholder runs on application"
                ));
                Action::Calculate { calculation, inputs: Map::default(), scoped_modifiers: Vec::new(), when: None }
            };
            code = classes.items().iter().filter_map(Value::object).map(calculate).collect();
        }
        effect.on_application = [applied, code].concat();
        if let Some(grants) = fields.get("GrantedAbilities") {
            effect.granted_abilities = grants.items().iter().filter_map(|grant| self.granted_ability(grant)).collect();
        }
    }

    fn granted_ability(&mut self, grant: &Value) -> Option<GrantedAbility> {
        let ability = self.ability(&grant.get("Ability").object()?);
        if grant.get("InputID").number().is_some_and(|input| input >= 0.0) {
            self.notes.left_out(format!("the input number of `{ability}`; inputs are tags here"));
        }
        let removal = match grant.get("RemovalPolicy").variant() {
            Some("RemoveAbilityOnEnd") => AbilityRemoval::RemoveOnEnd,
            Some("DoNothing") => AbilityRemoval::Keep,
            _ => AbilityRemoval::CancelImmediately,
        };
        Some(GrantedAbility {
            ability,
            level: self.scalable(grant.get("LevelScalableFloat"), 1.0),
            input: None,
            removal,
        })
    }

    fn presentation(&mut self, fields: &mut Fields, effect: &mut Effect) {
        if let Some(cues) = fields.get("GameplayCues") {
            effect.cues.clear();
            for cue in cues.items() {
                let [min_level, max_level] =
                    ["MinLevel", "MaxLevel"].map(|key| Number(cue.get(key).number().unwrap_or(0.0)));
                let (tags, attribute) =
                    (self.tags(cue.get("GameplayCueTags")), self.attribute(cue.get("MagnitudeAttribute")));
                effect.cues.extend(tags.into_iter().map(|tag| EffectCue {
                    tag,
                    min_level,
                    max_level,
                    attribute: attribute.clone(),
                }));
            }
        }
        fields.flag("bRequireModifierSuccessToTriggerCues", &mut effect.cues_need_success);
        let Some(text) = fields.get(PLAYER_TEXT) else { return };
        if let Some(title) = text.given("Title") {
            effect.ui.name = title.text().to_owned();
        }
        if let Some(description) = text.given("Description").map(Value::text) {
            effect.ui.text = UiText(description.replace('{', "{{").replace('}', "}}"));
        }
    }

    /// Unreal works `CombinedTags` out again on loading, so they count only where the parent is not known.
    fn inherit_tags(&mut self, container: &Value, parent: &Parent, tags: &mut Vec<Tag>) {
        let removed = self.tags(container.get("Removed"));
        tags.retain(|tag| *container != CLEARED && !removed.iter().any(|removed| tag.is_under(removed)));
        let combined = if parent.missing.is_some() { container.get("CombinedTags") } else { &CLEARED };
        for tag in [self.tags(combined), self.tags(container.get("Added"))].concat() {
            if !tags.iter().any(|held| held.matches(&tag)) {
                tags.push(tag);
            }
        }
    }
}

/// The child of `parent` that comes to `whole` (E11).
fn difference(whole: &Effect, parent: &Parent) -> Effect {
    use EffectField::{AssetTags, GrantedTags, RemovedTags, Without};
    let mut child = Effect { parent: parent.name.clone(), ..Effect::default() };
    let only = |field, of: &Effect| {
        let mut only = Effect::default();
        only.take(field, of);
        only
    };
    for &field in EffectField::ALL {
        let is_merged = matches!(field, EffectField::Parent | Without | AssetTags | GrantedTags | RemovedTags);
        if !is_merged && only(field, whole) != only(field, &parent.whole) {
            child.take(field, whole);
        }
    }
    let beyond = |tags: &[Tag], others: &[Tag]| -> Vec<Tag> {
        tags.iter().filter(|tag| !others.iter().any(|other| other.matches(tag))).cloned().collect()
    };
    child.removed_tags = beyond(&parent.whole.asset_tags, &whole.asset_tags);
    child.removed_tags.extend(beyond(&beyond(&parent.whole.granted_tags, &whole.granted_tags), &child.removed_tags));
    let inherited = child.inheriting(&parent.whole);
    child.asset_tags = beyond(&whole.asset_tags, &inherited.asset_tags);
    child.granted_tags = beyond(&whole.granted_tags, &inherited.granted_tags);
    child
}
