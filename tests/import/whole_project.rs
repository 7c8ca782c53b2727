//! An Unreal project's root: what is looked at, characters, cues and tables, and the list of what is left to do.

use gasworks_project::edit::to_do;

use super::abilities::bolt_files;
use super::uasset::{Property::*, *};
use super::*;
use crate::cli::assert_has;

const POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n";

fn hero() -> Vec<u8> {
    let fields = vec![
        ("Regeneration", Array(vec![Object("/Game/Old.Old_C")])),
        ("DeathEffect", Object("/Game/Price.Price_C")),
        ("DefaultAttributes", Object("/Game/Stats.Stats_C")),
        ("Kit", Object("/Game/Kit.Kit")),
        ("CharacterLevel", Int(3)),
        ("Bases", Pairs(vec![(attribute("/Script/Game.Vitals", "Mana"), Struct(vec![("Value", float(12.0))]))])),
    ];
    blueprint(1013, "/Game/Hero", "/Script/Engine.Character", fields, &[])
}

/// Each path is from the project's root.
pub fn game() -> Vec<(&'static str, Vec<u8>)> {
    let grant =
        Struct(vec![("Ability", Object("/Game/Bolt.Bolt_C")), ("AbilityLevel", Int(2)), ("InputTag", tag("Input.Q"))]);
    let kit = object(1013, "/Game/Kit", "/Script/Game.AbilitySet", vec![("Granted", Array(vec![grant]))], &[]);
    let regrow = vec![("DurationPolicy", Enum("E::Infinite")), ("Period", float(1.0)), adding("Mana", scalable(1.0))];
    let cue = |path, class, name| {
        blueprint(1013, path, class, vec![("GameplayCueTag", tag(name)), ("Sound", Object("/Game/Bang.Bang"))], &[])
    };
    let tags = [("One", vec![("Tag", Name("From.Table")), ("DevComment", Str("A row"))])];
    let bases = [("Vitals.Health", vec![("BaseValue", Float(75.0)), ("MaxValue", Float(1.0))])];
    let volume = vec![("EffectsToApply", Array(vec![Object("/Game/Hit.Hit_C")]))];
    let orphan = blueprint(
        1013,
        "/Game/Orphan",
        "/Game/Lost.Lost_C",
        vec![("DurationMagnitude", scalable(5.0)), ("StackLimitCount", Int(3))],
        &[],
    );
    let files = [
        ("Game.uproject", b"{}".to_vec()),
        (
            "Config/DefaultGameplayTags.ini",
            b"+GameplayTagTableList=/Game/Tags.Tags\n+GameplayTagList=(Tag=\"A\")".to_vec(),
        ),
        ("Plugins/Extra/Extra.uplugin", b"{}".to_vec()),
        ("Plugins/Extra/Config/DefaultGameplayTags.ini", b"+GameplayTagList=(Tag=\"B\")".to_vec()),
        ("Plugins/Extra/Content/Stats.uasset", effect("/Game/Stats", vec![adding("Health", scalable(25.0))])),
        ("Content/Hero.uasset", hero()),
        ("Content/Kit.uasset", kit),
        ("Content/Old.uasset", redirector("/Game/Old", "/Game/Regrow.Regrow")),
        ("Content/Regrow.uasset", effect("/Game/Regrow", regrow)),
        ("Content/Orphan.uasset", orphan),
        ("Content/Volume.uasset", blueprint(1013, "/Game/Volume", "/Script/Engine.Actor", volume, &[])),
        (
            "Content/Bang.uasset",
            cue("/Game/Boom", "/Script/GameplayAbilities.GameplayCueNotify_Static", "GameplayCue.Boom"),
        ),
        (
            "Content/Hum.uasset",
            cue("/Game/Hum", "/Script/GameplayAbilities.GameplayCueNotify_Actor", "GameplayCue.Hum"),
        ),
        ("Content/Tags.uasset", data_table(0, "/Game/Tags", "/Script/GameplayTags.GameplayTagTableRow", &tags)),
        (
            "Content/Bases.uasset",
            data_table(1017, "/Game/Bases", "/Script/GameplayAbilities.AttributeMetaData", &bases),
        ),
    ];
    let own = bolt_files(1013).into_iter().map(|(name, bytes)| (&*format!("Content/{name}").leak(), bytes));
    files.into_iter().chain(own).collect()
}

#[test]
fn characters_sets_cues_and_tables_come_in() {
    let done = imported(&game());
    let (project, bolt) = (&done.project, r#"abilities: [(ability: "Bolt", level: 2, input: "Input.Q")]"#);
    assert_is::<Actor>(
        project,
        "Hero",
        &format!(r#"(level: 3, attributes: {{"Mana": 12}}, effects: ["Stats", "Regrow"], {bolt})"#),
    );
    assert_is::<Actor>(project, "Kit", &format!("({bolt})"));
    assert_is::<Actor>(project, "Bases", r#"(attributes: {"Health": 75})"#);
    assert_eq!(project.bundle.names(Kind::Actor).count(), 3);
    assert_eq!(project.attribute(&"Health".into()).unwrap().default, Number(75.0));
    assert_is::<Cue>(project, "Boom", r#"(tag: "GameplayCue.Boom", data: {"Sound": "/Game/Bang"})"#);
    assert_eq!(asset::<Cue>(project, "Hum").kind, CueKind::Looping);
    assert_is::<gasworks_core::authoring::Tags>(project, "Tags", r#"(tags: {"From.Table": "A row"})"#);
    for tag in ["A", "B"] {
        assert!(project.declared_tags().any(|(declared, ..)| declared.as_str() == tag), "{tag}");
    }
    assert_eq!(project.folder(&AssetId::new(Kind::Effect, "Stats")).0, ["Extra"]);
    assert!(!done.text().contains("data table") && !import_into(project, &game(), false).changes);
}

#[test]
fn a_projects_other_files_are_passed_over_in_one_line() {
    let mut old_mesh = object(0, "/Game/Rock", "/Script/Engine.StaticMesh", Vec::new(), &[]);
    let cut_mesh = old_mesh[..old_mesh.len() - 3].to_vec();
    old_mesh.splice(12..16, 400_i32.to_le_bytes());
    let others = [
        ("Content/Rock.uasset", old_mesh),
        ("Content/Cut.uasset", cut_mesh),
        ("Content/Tree.uasset", POINTER.to_vec()),
        ("Content/Localization/Game/Game.csv", b"Key,Words,Lines\nHello,1,2\nBye,3,4".to_vec()),
        ("Content/Items.csv", b"Name,Price,Weight\nSword,10,3\nShield,8,5".to_vec()),
        ("Content/Prices.csv", b"Name,Value\nSword,10\nShield,8".to_vec()),
        ("Content/Lines.csv", b"Key,Text\n\"never closed,1\n2,3".to_vec()),
        ("Docs/Levels.csv", b"Name,1,2\nXp,10,20".to_vec()),
    ];
    let (plain, mut files) = (imported(&game()), [game(), others.into()].concat());
    let done = imported(&files);
    assert!(done.project == plain.project && done.failures() == 0, "{}", done.text());
    assert_has(&done.summary(), "3 sheets about other things and the folders `Localization` and `Docs` passed over");

    files.push(("Content/Levels.csv", b"Name,1,2\nXp,10,20".to_vec()));
    assert!(imported(&files).project.contains(&AssetId::new(Kind::CurveTable, "Levels")));
}

#[test]
fn a_file_that_cannot_be_read_is_an_error_if_it_is_missed() {
    let mut old_effect = effect("/Game/Aged", Vec::new());
    old_effect.splice(12..16, 400_i32.to_le_bytes());
    let mut files = game();
    files.retain(|(name, _)| !["Content/Cast.uasset", "Content/Price.uasset"].contains(name));
    files.extend(
        ["Content/Cast.uasset", "Content/GE_Unused.uasset", "Content/Price.uasset"]
            .map(|name| (name, POINTER.to_vec())),
    );
    files.extend([("Content/Aged.uasset", old_effect), ("Content/Stub.uasset", hero()[..60].to_vec())]);
    let done = imported(&files);
    let failed: Vec<_> = done
        .files
        .iter()
        .filter(|file| file.failure.is_some())
        .map(|file| file.file.trim_start_matches("in/Content/"))
        .collect();
    assert_eq!(failed, ["Aged.uasset", "Cast.uasset", "GE_Unused.uasset", "Price.uasset", "Stub.uasset"]);
}

#[test]
fn the_file_that_opens_a_project_stands_for_it() {
    let sandbox =
        game().iter().fold(Sandbox::new(), |sandbox, (name, bytes)| sandbox.with(&format!("in/{name}"), bytes));
    assert!(
        import_path(&Project::default(), &sandbox.path("in/Game.uproject"), false).project == imported(&game()).project
    );
}

#[test]
fn what_a_missing_parent_decides_is_listed_and_not_guessed() {
    let done = imported(&game());
    assert_is::<Effect>(&done.project, "Orphan", r#"(parent: "Lost")"#);
    assert_has(
        &done.text(),
        "not known: whether it is instant, timed or infinite, which `Lost` decides; if it is timed, it lasts `5`",
    );
    assert_has(
        &done.text(),
        "not known: whether it stacks, which `Lost` decides; if it does, it has `StackLimitCount` 3",
    );

    let parent = effect("/Game/Lost", vec![("DurationPolicy", Enum("E::HasDuration"))]);
    let found = import_into(&done.project, &[game(), vec![("Content/Lost.uasset", parent)]].concat(), false);
    assert_is::<Effect>(&found.project, "Orphan", r#"(parent: "Lost", duration: Seconds(5))"#);
    assert!(!found.text().contains("not known"));
}

#[test]
fn what_is_left_to_do_is_most_used_first_and_stays_done() {
    let listed = |project: &Project| {
        to_do::list(project).iter().map(|item| format!("{} {}", item.id.name, item.dependents)).collect::<Vec<_>>()
    };
    let mut project = imported(&game()).project;
    assert_eq!(listed(&project), ["Bolt 2", "Lost 1", "Orphan 0", "Hero 0"]);

    let hero = project.bundle.assets.get_mut(&AssetId::new(Kind::Actor, "Hero")).unwrap();
    to_do::tick_off(hero, "left out: `Price`, its `DeathEffect`, which code applies at some time");
    project.update("Bolt".into(), |bolt: &mut Ability| bolt.comment_boxes.clear());
    project.update("Lost".into(), |lost: &mut Effect| lost.duration = Duration::Infinite);
    assert_eq!(listed(&project), ["Bolt 2", "Orphan 0"]);
    let again = import_into(&project, &game(), false);
    assert!(!again.changes, "{}", again.text());
}

#[test]
fn a_task_that_many_share_is_listed_once() {
    let base = b"UCLASS() class UBase : public UGameplayAbility { bool CheckCost() const override; };".to_vec();
    let child = |name: &'static str| {
        (name, blueprint(1013, &format!("/Game/{}", &name[..1]), "/Script/Game.Base", Vec::new(), &[]))
    };
    let keyed = Pairs(vec![(Enum("EInputID::Fire"), Object("/Game/B.B_C"))]);
    let hero = blueprint(1013, "/Game/Hero", "/Script/Engine.Character", vec![("ByInput", keyed)], &[]);
    let files = ["A.uasset", "B.uasset", "C.uasset", "D.uasset"].map(child);
    let done = imported(&[&files[..], &[("Base.h", base), ("Hero.uasset", hero)]].concat());
    assert_has(
        &done.text(),
        "A.ability.ron and 3 others (used by 1)\n  left out: the C++ of `Base` for `CheckCost`\n\n",
    );
    assert_eq!(done.text().matches("CheckCost").count(), 1);
    assert_is::<Actor>(&done.project, "Hero", r#"(abilities: [(ability: "B", input: "Input.Fire")])"#);
}
