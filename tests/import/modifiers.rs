//! Modifiers as text, from and for Unreal's details panel.

use gasworks_exchange::modifiers::{copy, paste};

use super::*;

fn modifiers(ron: &str) -> Vec<Modifier> {
    Effect::of(&Asset::from_ron(Kind::Effect, &format!("(modifiers: [{ron}])")).unwrap()).unwrap().modifiers.clone()
}

const FROM_UNREAL: &str = r#"((Attribute=(AttributeName="Health",Attribute=/Script/Game.Vitals:Health,AttributeOwner="/Script/CoreUObject.Class'/Script/Game.Vitals'"),
ModifierOp=AddBase,ModifierMagnitude=(MagnitudeCalculationType=AttributeBased,ScalableFloatMagnitude=(Value=3.000000),
AttributeBasedMagnitude=(Coefficient=(Value=0.250000,Curve=(CurveTable=None,RowName=""),RegistryType=""),PreMultiplyAdditiveValue=(Value=2.000000),
PostMultiplyAdditiveValue=(Value=-6.000000),BackingAttribute=(AttributeToCapture=(AttributeName="Vigor",Attribute=,AttributeOwner=Class'"/Script/Game.Vitals"'),bSnapshot=True))),
EvaluationChannelSettings=(),SourceTags=(RequireTags=(GameplayTags=((TagName="Damage.Fire")),ParentTags=),IgnoreTags=(GameplayTags=)),TargetTags=()),
(Attribute=(AttributeName="Health"),ModifierOp=Division,EvaluationChannelSettings=(Channel=Channel2),ModifierMagnitude=(MagnitudeCalculationType=CustomCalculationClass,
CustomMagnitude=(CalculationClassMagnitude="/Script/Engine.BlueprintGeneratedClass'/Game/MMC_Toll.MMC_Toll_C'",Coefficient=(Value=2.000000,Curve=(CurveTable="/Script/Engine.CurveTable'/Game/Fire.Fire'",RowName="Bolt"))))),
(Attribute=(AttributeName=""),ModifierMagnitude=()))"#;

#[test]
fn pasted_modifiers_come_with_all_that_they_refer_to() {
    let pasted = paste(&Project::default(), FROM_UNREAL).unwrap();
    let expected = r#"
        (attribute: "Health", magnitude: "0.25 * (snapshot(source.Vigor) + 2) - 6", source_tags: (require: ["Damage.Fire"])),
        (attribute: "Health", op: DivideAdditive, magnitude: "2 * curve(Fire.Bolt) * calc(MMC_Toll)", channel: 2)"#;
    assert_eq!(pasted.modifiers, modifiers(expected));
    assert_is::<AttributeSet>(&pasted.project, "Vitals", r#"(attributes: {"Health": (), "Vigor": ()})"#);
    assert_eq!(placeholders(&pasted.project), ["Fire", "MMC_Toll"]);
    assert_eq!(pasted.notes.iter().next().unwrap().1, "modifier 3, which names no attribute");

    let one = r#"(Attribute=(AttributeName="Mana"),ModifierMagnitude=(ScalableFloatMagnitude=(Value=10.000000)))"#;
    assert_eq!(paste(&pasted.project, one).unwrap().modifiers, modifiers(r#"(attribute: "Mana", magnitude: 10)"#));
    for (text, flaw) in [
        ("((Attribute=(", "at character 14, a bracket is never closed"),
        ("hello", "there are no modifiers in this text"),
    ] {
        assert_eq!(paste(&pasted.project, text).err().unwrap(), flaw);
    }
}

#[test]
fn what_unreal_can_say_survives_a_copy_and_a_paste() {
    let project = paste(&Project::default(), FROM_UNREAL).unwrap().project;
    for (written, read_back) in [
        ("-1.5 * curve(Fire.Bolt)", ""),
        ("caller(Data.Damage)", ""),
        ("0.25 * (snapshot(bonus(target.Vigor)) + 2) - 6", ""),
        ("curve(Fire.Bolt) * curve(Fire.Bolt, up_to(source.Vigor, 3)) - 2 * curve(Fire.Bolt)", ""),
        ("curve(Fire.Bolt, 2 * (calc(MMC_Toll) - 1) + 5)", ""),
        ("10 - base(source.Vigor) / 4", "-0.25 * base(source.Vigor) + 10"),
        ("-(source.Vigor + 1) * 50%", "-0.5 * (source.Vigor + 1)"),
    ] {
        let with = |magnitude| {
            modifiers(&format!(
                r#"(attribute: "Health", op: Override, channel: 3, magnitude: "{magnitude}", target_tags: (ignore: ["A", "B"]))"#
            ))
        };
        let copied = copy(&project.bundle, &with(written));
        assert!(copied.notes.is_empty(), "{:?}", copied.notes);
        assert_eq!(
            paste(&project, &copied.text).unwrap().modifiers,
            with(if read_back.is_empty() { written } else { read_back })
        );
    }
    let copied = copy(
        &project.bundle,
        &modifiers(r#"(attribute: "Health", magnitude: 5, source_tags: (any: ["A", "B"], query: "!exact(C)"))"#),
    );
    assert!(
        copied.text.starts_with(r#"((Attribute=(AttributeName="Health",Attribute=/Script/Game.Vitals:Health,"#),
        "{}",
        copied.text
    );
    let read_back = r#"(attribute: "Health", magnitude: 5, source_tags: (query: "(A || B) && !exact(C)"))"#;
    assert_eq!(paste(&project, &copied.text).unwrap().modifiers, modifiers(read_back));
}

#[test]
fn a_copy_says_what_unreal_cannot() {
    let rows = r#"(attribute: "Health", magnitude: "source.Vigor * target.Vigor"), (attribute: "Health", magnitude: "2 * caller(A)"),
        (attribute: "Speed", op: AddFinal, magnitude: 1, group: "Slows", channel: 12)"#;
    let copied = copy(&paste(&Project::default(), FROM_UNREAL).unwrap().project.bundle, &modifiers(rows));
    let notes: Vec<&str> = copied.notes.iter().map(|(_, note)| note).collect();
    assert_eq!((copied.count, notes.len()), (1, 6), "{notes:?}");
    for (note, part) in notes.iter().zip([
        "none of Unreal's four",
        "`2 * caller(A)`",
        "its group",
        "channel 9",
        "5.5",
        "`Speed` did not come from Unreal",
    ]) {
        crate::cli::assert_has(note, part);
    }
}
