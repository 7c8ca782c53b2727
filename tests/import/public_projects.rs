//! Five public Unreal projects. They are other people's, so these run only where `UNREAL_PROJECTS` names a folder with
//! checkouts of them, under the names below.

use std::fs;
use std::path::PathBuf;

use super::*;

fn folder(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("UNREAL_PROJECTS").unwrap()).join(name)
}

/// It reads whole, has no errors, is not changed by a second import, and runs.
fn project(name: &str, counts: &[(Kind, usize)]) -> Project {
    let done = import_path(&Project::default(), &folder(name), false);
    assert!(export_blockers(&done.project).is_empty() && done.failures() == 0, "{}", done.text());
    assert!(!import_path(&done.project, &folder(name), true).changes);
    for (kind, count) in counts {
        assert_eq!(done.arrivals().filter(|(id, _)| id.kind == *kind).count(), *count, "{kind:?}");
    }
    every_ability_runs(&done.project);
    done.project
}

/// Each is held for a while by an actor with plenty of everything. Only a value that code would set may be missed.
fn every_ability_runs(project: &Project) {
    let plenty: Vec<String> = project.bundle.attributes().map(|(name, _)| format!("\"{name}\": 1000")).collect();
    let mut bundle = project.bundle.clone();
    for (name, ability) in project.bundle.all::<Ability>() {
        let (bases, tags) = (plenty.join(", "), names(&ability.activation.require));
        let scenario = format!(
            r#"(actors: {{"a": (attributes: {{{bases}}}, tags: {tags:?}, abilities: [(ability: "{name}", input: "In")], target: "b"),
                "b": (position: (200, 0))}}, script: [(do: [Press(input: "In")]), (at: 3, do: [Release(input: "In")])],
                expect: [(that: "count(Activated, a, {name})", at_least: 1)])"#
        );
        bundle
            .assets
            .insert(AssetId::new(Kind::Scenario, name.clone()), Asset::from_ron(Kind::Scenario, &scenario).unwrap());
    }
    let output =
        Sandbox::new().with("all.bundle.ron", bundle.to_ron()).command("test all.bundle.ron").output().unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}

fn curve_at(project: &Project, table: &str, row: &str, level: f64) -> f64 {
    let table: CurveTable = asset(project, table);
    Curve::new(&table, table.curves.find(&row.into()).unwrap()).unwrap().at(level)
}

fn names<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

#[test]
#[ignore = "needs UNREAL_PROJECTS"]
fn gas_documentation() {
    let project = project("GASDocumentation", &[(Kind::Effect, 21), (Kind::Ability, 6), (Kind::Cue, 3)]);
    assert_eq!(asset::<AttributeSet>(&project, "GDAttributeSetBase").attributes.len(), 17);
    let meteor: Ability = asset(&project, "GA_Meteor_BP");
    assert_eq!(names(&[meteor.cost.unwrap(), meteor.cooldown.unwrap()]), ["GE_MeteorCost", "GE_MeteorCooldown"]);
    assert_eq!((names(&meteor.cancel_tags), meteor.activation.ignore.len()), (names(&["Ability.AimDownSights"]), 4));
    let dash = Asset::from(asset::<Ability>(&project, "GA_Dash_BP")).to_ron();
    for node in [r#"Commit(then: ["montage", "dash"]"#, r#"Dash(distance: 800, seconds: 0.2, then: ["end"])"#] {
        crate::cli::assert_has(&dash, node);
    }
    let hero: Actor = asset(&project, "BP_HeroCharacter");
    assert_eq!(hero.abilities.iter().filter(|held| held.ability.as_str().starts_with("GA_")).count(), 6);
    assert_eq!(names(&hero.effects), ["GE_HeroAttributes", "GE_HealthRegen", "GE_ManaRegen", "GE_StaminaRegen"]);
}

#[test]
#[ignore = "needs UNREAL_PROJECTS"]
fn gas_shooter() {
    let project = project("GASShooter", &[(Kind::Effect, 39), (Kind::Ability, 20), (Kind::Cue, 7)]);
    assert_eq!(project.bundle.attributes().filter(|(name, _)| name.as_str().ends_with("_RifleReserveAmmo")).count(), 0);
    for effect in ["GE_RifleReload", "GE_Pickup_AmmoRifle"] {
        assert_eq!(asset::<Effect>(&project, effect).modifiers[0].attribute.as_str(), "RifleReserveAmmo");
    }
    let revive: Ability = asset(&project, "GA_Revive");
    assert_eq!(
        (revive.net_policy, names(&revive.activation.require)),
        (NetPolicy::ServerInitiated, names(&["State.KnockedDown"]))
    );
}

#[test]
#[ignore = "needs UNREAL_PROJECTS"]
fn narxim() {
    let project = project("Narxim", &[(Kind::CurveTable, 6), (Kind::Ability, 18)]);
    assert!(asset::<Tags>(&project, "GAS_ExampleNativeTags").tags.find(&"Effect.Type.TurnBased".into()).is_some());
    assert_eq!(project.attribute(&"MaximumHealth".into()).unwrap().default, Number(1.0));
    let punch: Ability = asset(&project, "GA_CRL_Primary_Punch");
    let Some(Node::Montage { seconds, rate, windows, .. }) = punch.nodes.find(&"montage".into()) else { panic!() };
    let times = [seconds, rate]
        .into_iter()
        .filter_map(Formula::constant)
        .chain(windows.iter().flat_map(|it| [it.from.0, it.until.0]));
    assert_eq!(
        times.map(|time| format!("{time:.3}")).collect::<Vec<_>>(),
        ["1.833", "1.200", "0.521", "0.704", "0.932", "1.241"]
    );
}

#[test]
#[ignore = "needs UNREAL_PROJECTS"]
fn action_rpg() {
    let project = project("ActionRPG", &[(Kind::CurveTable, 5), (Kind::Ability, 22)]);
    assert_eq!(curve_at(&project, "StartingStats", "PlayerMaxHealth", 2.0), 1200.0);
    let damage = Asset::from(asset::<Effect>(&project, "GE_DamageBase")).to_ron();
    crate::cli::assert_has(&damage, r#"target_tags: (ignore: ["Status.DamageImmune"])"#);
}

#[test]
#[ignore = "needs UNREAL_PROJECTS"]
fn aura() {
    let project = project("Aura", &[(Kind::Ability, 14)]);
    let bolt = [5.0, 15.0].map(|level| format!("{:.3}", curve_at(&project, "CT_Damage", "Abilities.FireBolt", level)));
    assert_eq!(bolt, ["42.266", "111.416"]);
    assert_eq!(format!("{:.1}", curve_at(&project, "CT_XP_Reward", "Warrior", 5.0)), "5938.7");
    assert_eq!(asset::<Tags>(&project, "DT_PrimaryAttributes").tags.len(), 4);
    let bolt: Ability = asset(&project, "GA_FireBolt");
    assert_eq!((bolt.retrigger, names(&bolt.block_tags)), (true, names(&["Abilities.Fire", "Abilities.Lightning"])));
}

#[test]
#[ignore = "needs UNREAL_PROJECTS"]
fn damaged_abilities_characters_and_sources_never_panic_hang_or_leave_errors() {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder("")).sort_by_file_name().into_iter().flatten() {
        let name = entry.file_name().to_string_lossy();
        let is_asset =
            ["GA_", "GC_", "DT_", "DA_", "AM_", "CT_", "BP_Hero"].iter().any(|start| name.starts_with(start));
        let is_source = ["AttributeSet", "GameplayAbility", "GameplayTags"].iter().any(|word| name.contains(word));
        match entry.path().extension().and_then(|kind| kind.to_str()) {
            Some("uasset") if is_asset => files.push(("A.uasset", fs::read(entry.path()).unwrap())),
            Some("h" | "cpp") if is_source => files.push(("A.cpp", fs::read(entry.path()).unwrap())),
            _ => {}
        }
    }
    super::bad_input::survives_damage(&files, 6000);
}
