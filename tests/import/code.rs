//! What comes from a project's C++: attribute sets, native tags, and what constructors set.

use gasworks_exchange::import::Arrival;
use gasworks_project::edit::origin::CodeFacts;

use super::graphs::ability;
use super::uasset::{Property::*, *};
use super::*;
use crate::cli::assert_has;

const VITALS: &str = r#"
#pragma once
#define ACCESSORS(Class, Name) \
    GAMEPLAYATTRIBUTE_PROPERTY_GETTER(Class, Name)
DECLARE_MULTICAST_DELEGATE_OneParam(FOnEmpty, AActor*)

UCLASS(BlueprintType, meta = (Tip = "a ) in quotes"))
class GAME_API UVitals : public UAttributeSet
{
    GENERATED_BODY()
public:
    UVitals();
    virtual void PostGameplayEffectExecute(const FGameplayEffectModCallbackData& Data) override;

    /** What is left,
      * of MaxHealth. */
    UPROPERTY(BlueprintReadOnly,
              ReplicatedUsing = OnRep_Health)
    FGameplayAttributeData Health; // not about the next
    ACCESSORS(UVitals, Health)
    FGameplayAttributeData MaxHealth;
    FGameplayAttributeData Mana;
    FGameplayAttributeData Speed = 600.f;
    FGameplayAttributeData Armor{2};
    FGameplayAttributeData Luck;
    // FGameplayAttributeData Gone;
#if 0
    FGameplayAttributeData Never;
#endif
    UFUNCTION()
    void OnRep_Health(const FGameplayAttributeData& Old);
};
"#;

pub fn vitals(most_health: u32) -> Vec<(&'static str, Vec<u8>)> {
    let body = format!(
        "static constexpr float Plenty = 2 * 20.f;\nUVitals::UVitals()\n  : MaxHealth({most_health}.f)\n{{\n  \
         InitHealth(GetMaxHealth());\n  Mana = Plenty;\n  Luck.SetBaseValue(FMath::Rand());\n}}"
    );
    vec![("Source/Game/Vitals.h", VITALS.into()), ("Source/Game/Vitals.cpp", body.into())]
}

pub const ALL_IN_ONE: &str = r#"
#define ADD(Name, Text) Tags.Name = Manager.AddNativeGameplayTag(FName("Added." #Name), FString(Text))
namespace Tags { namespace Spell {
    UE_DEFINE_GAMEPLAY_TAG_COMMENT(Fire, "Spell.Fire", "Burns, \"a lot\"")
} namespace Hit {
    UE_DEFINE_GAMEPLAY_TAG(Fire,
        "Hit.Fire");
}}
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Dead, TEXT("State.Dead"));
FGameplayTag UStatics::GetAimTag() { return FGameplayTag::RequestGameplayTag("Aim"); }
void FTags::Start()
{
    Tags.Stun = UGameplayTagsManager::Get().AddNativeGameplayTag(
        FName("State.Stun"),
        FString("Cannot " "act")
    );
    ADD(Slow, "By a macro");
    AddTag(Root, "State.Root", "By a helper");
}

UCLASS(Abstract)
class GAME_API UBase : public UGameplayAbility
{
    GENERATED_BODY()
    UBase(const FObjectInitializer& Initializer) : Super(Initializer)
    {
        InstancingPolicy = EGameplayAbilityInstancingPolicy::InstancedPerActor;
        ActivationBlockedTags.AddTag(TAG_Dead);
        ActivationBlockedTags.AddTag(FTags::Get().Stun);
        CancelAbilitiesWithTag.AddTag(UStatics::GetAimTag());
        ActivationOwnedTags.AddTag(FGameplayTag::RequestGameplayTag(FName("State.Busy")));
    }
};
UCLASS()
class UFlare : public UBase { GENERATED_BODY() UFlare(); float Range = 900; };
UFlare::UFlare()
{
    FGameplayTagContainer Own(Tags::Spell::Fire);
#if UE_VERSION_NEWER_THAN(5, 4, 0)
    SetAssetTags(Own);
#else
    AbilityTags.AddTag(TAG_Dead);
#endif
    ActivationOwnedTags.RemoveTag(FGameplayTag::RequestGameplayTag("State.Busy"));
    FAbilityTriggerData Trigger;
    Trigger.TriggerTag = Hit::Fire;
    Trigger.TriggerSource = EGameplayAbilityTriggerSource::OwnedTagAdded;
    AbilityTriggers.Add(Trigger);
    CooldownGameplayEffectClass = URest::StaticClass();
    if (GIsHardMode) { BlockAbilitiesWithTag.AddTag(TAG_Dead); }
}
UCLASS()
class URest : public UGameplayEffect { GENERATED_BODY() URest(); };
URest::URest()
{
    DurationPolicy = EGameplayEffectDurationType::HasDuration;
    DurationMagnitude = FGameplayEffectModifierMagnitude(FScalableFloat(4.f));
    InheritableOwnedTagsContainer.AddTag(Tags::Spell::Fire);
    FGameplayModifierInfo Slower;
    Slower.Attribute = UVitals::GetSpeedAttribute();
    Slower.ModifierOp = EGameplayModOp::Multiplicitive;
    Slower.ModifierMagnitude = FScalableFloat(.5f);
    Modifiers.Add(Slower);
}
"#;

fn defaults(project: &Project) -> Vec<(String, f64)> {
    let set: AttributeSet = asset(project, "Vitals");
    set.attributes.iter().map(|(name, attribute)| (name.to_string(), attribute.default.0)).collect()
}

fn named(pairs: &[(&str, f64)]) -> Vec<(String, f64)> {
    pairs.iter().map(|(name, value)| ((*name).to_owned(), *value)).collect()
}

#[test]
fn an_attribute_set_has_its_defaults_however_the_file_was_saved() {
    let as_saved: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| [b"\xEF\xBB\xBF// caf\xE9\r\n", text.replace('\n', "\r\n").as_bytes()].concat(),
        |text| [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
    ];
    for save in as_saved {
        let files: Vec<_> =
            vitals(80).into_iter().map(|(name, text)| (name, save(str::from_utf8(&text).unwrap()))).collect();
        let done = imported(&files);
        let expected =
            [("Health", 80.0), ("MaxHealth", 80.0), ("Mana", 40.0), ("Speed", 600.0), ("Armor", 2.0), ("Luck", 0.0)];
        assert_eq!(defaults(&done.project), named(&expected));
        let set: AttributeSet = asset(&done.project, "Vitals");
        assert_eq!(
            [&set.attributes[0].1.description, &set.attributes[1].1.description],
            ["What is left, of MaxHealth.", ""]
        );
        assert_has(&done.text(), "not known: what the constructor of `Vitals` does to `Luck`, on line");
        assert_has(&done.text(), "left out: its C++ for `PostGameplayEffectExecute`");
    }
}

#[test]
fn importing_a_set_again_keeps_what_was_done_to_it() {
    let mut project = imported(&vitals(80)).project;
    project.update("Vitals".into(), |set: &mut AttributeSet| {
        (set.attributes[0].1.max, set.attributes[1].1.default) = (Some("self.MaxHealth".into()), Number(55.0));
        set.attributes.truncate(2);
    });
    assert!(!import_into(&project, &vitals(80), false).changes);
    let kept = import_into(&project, &vitals(90), false);
    assert_eq!(kept.arrivals().next().unwrap().1, Arrival::Kept { is_source_new: true });
    assert_eq!(defaults(&kept.project), named(&[("Health", 90.0), ("MaxHealth", 55.0)]));
    let overwritten = import_into(&kept.project, &vitals(90), true).project;
    assert_eq!(defaults(&overwritten), named(&[("Health", 90.0), ("MaxHealth", 90.0)]));
    assert!(asset::<AttributeSet>(&overwritten, "Vitals").attributes[0].1.max.is_some());
}

#[test]
fn native_tags_are_declared_in_any_of_the_usual_ways() {
    let project = imported(&[("Source/Game/All.cpp", ALL_IN_ONE.into())]).project;
    let tags = r#"(tags: {"Spell.Fire": "Burns, \"a lot\"", "Hit.Fire": "", "State.Dead": "", "State.Stun": "Cannot act",
        "Added.Slow": "By a macro", "State.Root": "By a helper"})"#;
    assert_is::<gasworks_core::authoring::Tags>(&project, "GameNativeTags", tags);

    let files = [
        ("Source/Game/Public/TagNames.h", b"#define DEBUFF \"Debuff\"".to_vec()),
        ("Source/Game/Private/T.cpp", b"#include \"TagNames.h\"\nUE_DEFINE_GAMEPLAY_TAG(A, DEBUFF \".Burn\")\nUE_DEFINE_GAMEPLAY_TAG(B, LOST \".X\")".to_vec()),
    ];
    assert_is::<gasworks_core::authoring::Tags>(
        &imported(&files).project,
        "GameNativeTags",
        r#"(tags: {"Debuff.Burn": ""})"#,
    );
}

#[test]
fn constructors_set_what_a_blueprint_does_not() {
    let child =
        ability(1013, "/Game/Child", "/Script/Game.Base", vec![("ActivationOwnedTags", Tags(&["State.Own"]))], "");
    let done = imported(&[("Source/Game/All.cpp", ALL_IN_ONE.into()), ("Child.uasset", child)]);
    let (project, blocked) =
        (&done.project, r#"cancel_tags: ["Aim"], activation: (ignore: ["State.Dead", "State.Stun"])"#);
    assert_is::<Ability>(project, "Child", &format!(r#"(owned_tags: ["State.Own"], {blocked})"#));
    let flare = format!(
        r#"(tags: ["Spell.Fire"], {blocked}, cooldown: "Rest", triggers: [TagAdded("Hit.Fire")], variables: {{"Range": 900}})"#
    );
    assert_is::<Ability>(project, "Flare", &flare);
    let rest = r#"(duration: Seconds(4), modifiers: [(attribute: "Speed", op: MultiplyAdditive, magnitude: 0.5)], granted_tags: ["Spell.Fire"])"#;
    assert_is::<Effect>(project, "Rest", rest);
    assert_eq!((placeholders(project), project.bundle.names(Kind::Ability).count()), (vec!["Flare".to_owned()], 2));
    let line = ALL_IN_ONE.lines().position(|line| line.contains("GIsHardMode")).unwrap() + 1;
    let task = format!("not known: what the constructor of `Flare` does to `BlockAbilitiesWithTag`, on line {line}");
    assert_eq!(done.to_do[0].tasks, [task]);
}

#[test]
fn an_attribute_is_split_only_if_two_sets_declare_it() {
    let changing = |path, field: Option<&'static str>, owner| {
        let mut attribute = vec![("AttributeName", Str("Health")), ("AttributeOwner", Object(owner))];
        attribute.extend(field.map(|field| ("Attribute", Object(field))));
        effect(
            path,
            vec![(
                "Modifiers",
                Array(vec![Struct(vec![("Attribute", Struct(attribute)), ("ModifierMagnitude", scalable(1.0))])]),
            )],
        )
    };
    let mut files = vec![
        ("A.uasset", changing("/Game/A", None, "/Script/Game.Stale")),
        ("B.uasset", changing("/Game/B", Some("/Script/Game.Vitals:Health"), "/Script/Game.Staler")),
        ("C.uasset", changing("/Game/C", Some("/Script/Game.Old:Life"), "/Script/Game.Old")),
        (
            "Config/DefaultEngine.ini",
            br#"+ClassRedirects=(OldName="/Script/Game.Old",NewName="/Script/Game.Vitals")
            +PropertyRedirects=(OldName="/Script/Game.Vitals.Life",NewName="/Script/Game.Vitals.Health")"#
                .to_vec(),
        ),
    ];
    let changed = |project: &Project| {
        ["A", "B", "C"].map(|name| asset::<Effect>(project, name).modifiers[0].attribute.to_string())
    };
    let project = imported(&files).project;
    assert_eq!((changed(&project), defaults(&project).len()), (["Health"; 3].map(String::from), 1));

    files.extend(vitals(1));
    files.push((
        "Source/Game/A.h",
        b"UCLASS() class UWall : public UAttributeSet { FGameplayAttributeData Health; };".into(),
    ));
    let project = imported(&files).project;
    assert_eq!(changed(&project), ["Health", "Vitals_Health", "Vitals_Health"]);
    assert!(!import_into(&project, &files, false).changes);
}

#[test]
fn a_placeholder_knows_what_its_code_reads_and_writes() {
    let code = r#"UCLASS() class UHarm : public UGameplayEffectExecutionCalculation { GENERATED_BODY() };
        struct FStatics { FStatics() {
            DEFINE_ATTRIBUTE_CAPTUREDEF(UVitals, Armor, Target, false);
            LuckDef.AttributeToCapture = UVitals::GetLuckAttribute();
        } };
        void UHarm::Execute_Implementation() const {
            float Hit = Spec.GetSetByCallerMagnitude(FGameplayTag::RequestGameplayTag("Data.Hit"), false);
            const FGameplayModifierEvaluatedData Change(UVitals::GetHealthAttribute(), EGameplayModOp::Additive, Hit);
        }"#;
    let execution = Struct(vec![("CalculationClass", Object("/Script/Game.Harm"))]);
    let files = [
        ("Source/Game/Harm.cpp", code.into()),
        ("Hit.uasset", effect("/Game/Hit", vec![("Executions", Array(vec![execution]))])),
    ];
    // An earlier import without the source has left a placeholder that knows nothing.
    let project = import_into(&imported(&files[1..]).project, &files, false).project;
    let facts = CodeFacts::of(project.bundle.assets.get(&AssetId::new(Kind::Calculation, "Harm")).unwrap());
    let captured = vec![(Role::Target, "Armor".into()), (Role::Source, "Luck".into())];
    assert_eq!(facts, CodeFacts { captured, modified: vec!["Health".into()], set_by_caller: vec!["Data.Hit".into()] });
}

#[test]
fn code_that_is_no_code_ends_in_little_time_and_room() {
    let doubling =
        (1..40).map(|n| format!("#define TAG{n} TAG{m} TAG{m} TAG{m} TAG{m}\n", m = n - 1)).collect::<String>();
    for text in [
        "(".repeat(100_000),
        format!("void f() {{ x = {}1{}; }}", "g(".repeat(5_000), ")".repeat(5_000)),
        "namespace a {".repeat(5_000),
        "FOO_BAR( ".repeat(20_000),
        format!("{doubling}TAG39"),
        format!("class UA : public UGameplayAbility {{ UA() {{ {} }} }};", "X.Y = X; X.Z = X; L.Add(L);".repeat(500)),
    ] {
        let done = imported(&[("A.cpp", format!("// UCLASS\n{text}").into()), ("Source/Game/Vitals.h", VITALS.into())]);
        assert_eq!(defaults(&done.project).len(), 6);
    }
}

#[test]
fn a_blueprint_set_declares_only_the_attributes_that_it_does_not_inherit() {
    let data = |value| Struct(vec![("BaseValue", Float(value)), ("CurrentValue", Float(value))]);
    let set =
        blueprint(1013, "/Game/Moods", "/Script/Game.Vitals", vec![("Mana", data(1.0)), ("Rage", data(7.0))], &[]);
    let project = imported(&[vitals(80), vec![("Moods.uasset", set)]].concat()).project;
    assert_is::<AttributeSet>(&project, "Moods", r#"(attributes: {"Rage": (default: 7)})"#);
}
