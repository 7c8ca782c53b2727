//! What each property of a `.uasset` becomes.

use super::uasset::Property::{Array, Bool, Byte, Enum, Float, Int, Key, Object, Struct, Tags, Text};
use super::uasset::*;
use super::*;
use crate::cli::assert_has;

fn added(tags: &'static [&'static str]) -> Property {
    Struct(vec![("CombinedTags", Tags(tags)), ("Added", Tags(tags))])
}

fn on_curve(value: f32, row: &'static str) -> Property {
    let handle = vec![("CurveTable", Object("/Game/Data/Fire.Fire")), ("RowName", Property::Name(row))];
    Struct(vec![("Value", Float(value)), ("Curve", Struct(handle))])
}

fn tag_query(tags: &[&'static str], tokens: &[u8]) -> Property {
    let dictionary = tags.iter().map(|tag| Struct(vec![("TagName", Property::Name(tag))])).collect();
    Struct(vec![
        ("TagDictionary", Array(dictionary)),
        ("QueryTokenStream", Array(tokens.iter().copied().map(Byte).collect())),
    ])
}

pub fn burn(v5: i32) -> Vec<u8> {
    let cue = vec![("GameplayCueTags", Tags(&["Cue.Fire", "Cue.연기"])), ("MaxLevel", Float(5.0))];
    let fields = vec![
        ("DurationPolicy", Enum("EGameplayEffectDurationType::HasDuration")),
        ("DurationMagnitude", scalable(4.0)),
        ("Period", float(0.05)),
        ("bExecutePeriodicEffectOnApplication", Bool(false)),
        ("PeriodicInhibitionPolicy", Enum("EGameplayEffectPeriodInhibitionRemovedPolicy::ResetPeriod")),
        adding("Health", Struct(vec![("ScalableFloatMagnitude", on_curve(-1.1, "Burn tick"))])),
        ("ChanceToApplyToTarget", float(0.25)),
        ("StackingType", Enum("EGameplayEffectStackingType::AggregateBySource")),
        ("StackLimitCount", Int(3)),
        ("bDenyOverflowApplication", Bool(true)),
        ("OverflowEffects", Array(vec![Object("/Game/Fire/Blast.Blast_C")])),
        ("GameplayCues", Array(vec![Struct(cue)])),
        ("InheritableOwnedTagsContainer", added(&["State.Burning"])),
        ("OngoingTagRequirements", Struct(vec![("IgnoreTags", Tags(&["State.Wet"]))])),
        ("RemoveGameplayEffectsWithTags", added(&["State.Frozen"])),
        ("GrantedApplicationImmunityTags", Struct(vec![("RequireTags", Tags(&["Damage.Ice"]))])),
    ];
    blueprint(v5, "/Game/Fire/Burn", ENGINE_EFFECT, fields, &[])
}

pub fn fire_table(v5: i32) -> Vec<u8> {
    let keys = ("Keys", Array(vec![Key(1.0, 0.05), Key(2.5, 12.5)]));
    let beyond = ["PreInfinityExtrap", "PostInfinityExtrap"].map(|end| (end, Enum("RCCE_Linear")));
    let row = [vec![("InterpMode", Enum("RCIM_Constant")), keys], beyond.into()].concat();
    curve_table(v5, "/Game/Data/Fire", &[("Burn tick", row), ("Empty", Vec::new())])
}

#[test]
fn every_version_gives_the_same_assets_whatever_the_files_are_called() {
    for v5 in VERSIONS {
        let done = imported(&[("one.uasset", burn(v5)), ("two.bin", fire_table(v5)), ("notes.md", b"hello".into())]);
        assert_is::<Effect>(
            &done.project,
            "Burn",
            r#"(
                duration: Seconds(4),
                period: (seconds: 0.05, execute_on_application: false, on_uninhibit: ResetPeriod),
                modifiers: [(attribute: "Health", magnitude: "-1.1 * curve('Fire.Burn tick')")],
                stacking: (by: Source, limit: 3, period: Reset, overflow: (actions: [ApplyEffect(effect: "Blast")], deny: true)),
                granted_tags: ["State.Burning"],
                ongoing: (ignore: ["State.Wet"]),
                chance: 0.25,
                immunity: [(source_tags: (require: ["Damage.Ice"]))],
                removes: [(owning_tags: (any: ["State.Frozen"]))],
                cues: [(tag: "Cue.Fire", max_level: 5), (tag: "Cue.연기", max_level: 5)],
            )"#,
        );
        let table = r#"(interpolation: Constant, beyond: Extend, curves: {"Burn tick": [(1, 0.05), (2.5, 12.5)]})"#;
        assert_is::<CurveTable>(&done.project, "Fire", table);
        assert_is::<AttributeSet>(&done.project, "Vitals", r#"(attributes: {"Health": ()})"#);
        assert_eq!(done.project.folder(&AssetId::new(Kind::Effect, "Burn")).to_string(), "Fire");
        assert_eq!((placeholders(&done.project), done.passed_over.files), (vec!["Blast".to_owned()], 1));
        assert_eq!(done.project.bundle.rules, Rules::Unreal);
        assert_has(&done.text(), "left out: the row `Empty`");
    }
}

#[test]
fn a_component_is_taken_instead_of_its_mirror_and_code_gets_a_placeholder() {
    let query = tag_query(&["A", "B", "C"], &[0, 1, 5, 2, 1, 2, 0, 1, 3, 1, 2]);
    let conditional = vec![("EffectClass", Object("/Game/Hit.Hit_C")), ("RequiredSourceTags", Tags(&["A", "B"]))];
    let grant = vec![("Ability", Object("/Game/GA_Dash.GA_Dash_C")), ("RemovalPolicy", Enum("E::DoNothing"))];
    let components = [
        ("AssetTags", vec![("InheritableAssetTags", added(&["New"]))]),
        ("TargetTagRequirements", vec![("ApplicationTagRequirements", Struct(vec![("TagQuery", query)]))]),
        ("AdditionalEffects", vec![("OnApplicationGameplayEffects", Array(vec![Struct(conditional.clone())]))]),
        ("AdditionalEffects", vec![("OnCompleteAlways", Array(vec![Object("/Game/Hit.Hit_C")]))]),
        (
            "Immunity",
            vec![(
                "ImmunityQueries",
                Array(vec![Struct(vec![("EffectTagQuery", tag_query(&["A"], &[0, 1, 7, 1, 0]))])]),
            )],
        ),
        ("Abilities", vec![("GrantAbilityConfigs", Array(vec![Struct(grant)]))]),
        ("CustomCanApply", vec![("ApplicationRequirements", Array(vec![Object("/Script/Game.IsAlive")]))]),
        (
            "/Script/Game.BuffUIData",
            vec![("Title", Text("Haste")), ("Description", Text("{0}% faster")), ("Glow", Int(2))],
        ),
        ("/Script/Game.TurnBased", vec![("Turns", Int(3))]),
    ];
    let mirrors = vec![
        ("InheritableGameplayEffectTags", added(&["Stale"])),
        ("InheritableOwnedTagsContainer", added(&["Stale"])),
        ("OngoingTagRequirements", Struct(vec![("RequireTags", Tags(&["Stale"]))])),
        ("ConditionalGameplayEffects", Array(vec![Struct(conditional)])),
        ("Rarity", Int(4)),
    ];
    let done = imported(&[("Haste.uasset", blueprint(1017, "/Game/Haste", "/Script/Game.Buff", mirrors, &components))]);
    assert_is::<Effect>(
        &done.project,
        "Haste",
        r#"(
            parent: "Buff",
            asset_tags: ["New"],
            application: (query: "(A || B) && !C"),
            condition: "calc(IsAlive)",
            immunity: [(asset_tags: (query: "exact(A)"))],
            on_application: [
                ApplyEffect(effect: "Hit", when: "has_tag(source, A) && has_tag(source, B)"),
                Calculate(calculation: "TurnBased"),
            ],
            on_expiry: (always: [ApplyEffect(effect: "Hit")]),
            granted_abilities: [(ability: "GA_Dash", removal: Keep)],
            ui: (name: "Haste", text: "{{0}}% faster"),
        )"#,
    );
    assert_eq!(placeholders(&done.project), ["IsAlive", "TurnBased", "Buff", "Hit", "GA_Dash"]);
    for told in ["`Glow` of the component", "`Turns` of the component", "`Rarity`", "the tags `New`, `A`, `B` and `C`"]
    {
        assert_has(&done.text(), told);
    }
}

#[test]
fn an_execution_keeps_its_scoped_modifiers() {
    let capture = vec![
        ("AttributeToCapture", attribute("/Script/Game.Vitals", "Damage")),
        ("AttributeSource", Enum("E::Target")),
    ];
    let scoped = vec![
        ("CapturedAttribute", Struct(capture)),
        ("ModifierOp", Enum("E::Multiplicitive")),
        ("ModifierMagnitude", scalable(2.0)),
    ];
    let temporary = vec![("AggregatorType", Enum("E::Transient"))];
    let execution = vec![
        ("CalculationClass", Object("/Script/Game.DamageExec")),
        ("CalculationModifiers", Array(vec![Struct(scoped), Struct(temporary)])),
    ];
    let done = imported(&[("Hit.uasset", effect("/Game/Hit", vec![("Executions", Array(vec![Struct(execution)]))]))]);
    let scoped = r#"(of: Target, attribute: "Damage", op: MultiplyAdditive, magnitude: 2)"#;
    assert_is::<Effect>(
        &done.project,
        "Hit",
        &format!(r#"(executions: [Calculate(calculation: "DamageExec", scoped_modifiers: [{scoped}])])"#),
    );
    assert_has(&done.text(), "a temporary of `DamageExec`");
}

fn stun() -> Vec<u8> {
    effect(
        "/Game/Stun",
        vec![
            ("DurationPolicy", Enum("E::HasDuration")),
            ("DurationMagnitude", Struct(vec![("ScalableFloatMagnitude", on_curve(2.0, "Burn tick"))])),
            ("StackingType", Enum("E::AggregateByTarget")),
            ("StackLimitCount", Int(2)),
            ("InheritableGameplayEffectTags", added(&["State.Stun"])),
            ("InheritableOwnedTagsContainer", added(&["State.Stun", "State.Slow"])),
            (
                "ApplicationTagRequirements",
                Struct(vec![("RequireTags", Tags(&["Alive"])), ("IgnoreTags", Tags(&["Boss"]))]),
            ),
        ],
    )
}

#[test]
fn a_child_changes_single_members_of_its_parent_whether_or_not_they_come_together() {
    let changes = vec![
        ("DurationMagnitude", scalable(3.0)),
        ("StackLimitCount", Int(0)),
        (
            "InheritableOwnedTagsContainer",
            Struct(vec![("Added", Tags(&["State.Dazed"])), ("Removed", Tags(&["State.Stun"]))]),
        ),
        ("ApplicationTagRequirements", Struct(vec![("IgnoreTags", Tags(&[]))])),
    ];
    let children = [
        ("A.uasset", blueprint(0, "/Game/Daze", "/Game/Stun.Stun_C", changes, &[])),
        ("B.uasset", blueprint(0, "/Game/Plain", "/Game/Daze.Daze_C", Vec::new(), &[])),
        ("C.uasset", blueprint(0, "/Game/Door", "/Script/Engine.Actor", vec![("Period", Float(1.0))], &[])),
    ];
    let parents = [("Stun.uasset", stun()), ("Fire.uasset", fire_table(1013))];
    let together = imported(&[&children[..], &parents].concat());
    let daze = r#"(
        parent: "Stun",
        duration: Seconds("3 * curve('Fire.Burn tick')"),
        stacking: (period: Reset),
        asset_tags: ["State.Stun"],
        granted_tags: ["State.Dazed"],
        removed_tags: ["State.Stun"],
        application: (require: ["Alive"]),
    )"#;
    for done in [import_into(&imported(&parents).project, &children, false), together] {
        assert_is::<Effect>(&done.project, "Daze", daze);
        assert_is::<Effect>(&done.project, "Plain", r#"(parent: "Daze")"#);
        assert_eq!((done.project.bundle.names(Kind::Effect).count(), done.passed_over.files), (3, 1));
    }

    let alone = imported(&children[..1]);
    assert_eq!(asset::<Effect>(&alone.project, "Daze").duration, Duration::Instant);
    assert_has(&alone.text(), "which `Stun` decides; if it is timed, it lasts `3`");
    assert_eq!(placeholders(&import_into(&alone.project, &parents, false).project), [""; 0]);
}

#[test]
fn a_missing_table_leaves_magnitudes_as_they_are_until_it_comes() {
    let first = imported(&[("Burn.uasset", burn(1013))]);
    assert_is::<CurveTable>(&first.project, "Fire", r#"(curves: {"Burn tick": [(1, 1)]})"#);
    assert_eq!(placeholders(&first.project), ["Fire", "Blast"]);

    let second = import_into(&first.project, &[("Fire.csv", b"Name,1\nBurn tick,7".into())], false);
    assert_is::<CurveTable>(&second.project, "Fire", r#"(curves: {"Burn tick": [(1, 7)]})"#);
    assert_eq!(placeholders(&second.project), ["Blast"]);

    let without_row = imported(&[("Burn.uasset", burn(1013)), ("Fire.csv", b"Name,1\nOther,7".into())]);
    assert_eq!(asset::<Effect>(&without_row.project, "Burn").modifiers[0].magnitude, Formula::Constant(-1.1));
    assert_has(&without_row.text(), "the curve `Burn tick`, which is not in the table `Fire`");
}

#[test]
fn the_later_of_two_with_one_name_gets_its_folder_or_its_set() {
    let modifier =
        vec![("Attribute", attribute("/Script/Game.Turret", "Health")), ("ModifierMagnitude", scalable(2.0))];
    let files = [
        ("Content/Hero/Heal.uasset", effect("/Game/Hero/Heal", vec![adding("Health", scalable(1.0))])),
        ("Content/Tower/Heal.uasset", effect("/Game/Tower/Heal", vec![("Modifiers", Array(vec![Struct(modifier)]))])),
        ("Content/Tower/More.uasset", blueprint(1013, "/Game/Tower/More", "/Game/Tower/Heal.Heal_C", Vec::new(), &[])),
        ("Saved/Autosaves/Heal.uasset", effect("/Game/Hero/Heal", Vec::new())),
    ];
    let done = imported(&files);
    assert_is::<Effect>(&done.project, "Tower_Heal", r#"(modifiers: [(attribute: "Turret_Health", magnitude: 2)])"#);
    assert_is::<Effect>(&done.project, "More", r#"(parent: "Tower_Heal")"#);
    assert_eq!(done.project.folder(&AssetId::new(Kind::Effect, "Heal")).to_string(), "Hero");
    assert_has(&done.text(), "renamed: effect `Heal` is `Tower_Heal` here");
    assert_has(&done.text(), "renamed: the attribute `Health` of `Turret` is `Turret_Health` here");
    assert!(
        !import_into(&done.project, &files, false).changes && !import_into(&done.project, &files[1..2], false).changes
    );
}

#[test]
fn parents_in_a_loop_are_left_out() {
    let timed = || vec![("DurationPolicy", Enum("E::Infinite"))];
    let files = [
        ("A.uasset", blueprint(0, "/Game/A", "/Game/B.B_C", timed(), &[])),
        ("B.uasset", blueprint(0, "/Game/B", "/Game/A.A_C", timed(), &[])),
    ];
    assert_has(&imported(&files).text(), "its parent `B`, since its ancestors form a loop");
}
