//! Importing over what is there.

use gasworks_exchange::import::Arrival;
use gasworks_project::refactor::rename::Renaming;

use super::effects::burn;
use super::uasset::Property::{Array, Object, Struct};
use super::uasset::*;
use super::*;
use crate::cli::assert_has;

fn hit(amount: f32) -> Vec<u8> {
    let execution = Struct(vec![("CalculationClass", Object("/Script/Game.DamageExec"))]);
    blueprint(
        1013,
        "/Game/Hit",
        "/Script/Game.Attack",
        vec![adding("Health", scalable(amount)), ("Executions", Array(vec![execution]))],
        &[],
    )
}

fn arrivals(imported: &Imported) -> Vec<Arrival> {
    imported.arrivals().map(|(_, arrival)| *arrival).collect()
}

#[test]
fn the_command_line_changes_only_what_changed_and_asks_before_it_loses_an_edit() {
    let sandbox =
        Sandbox::new().with("in/Hit.uasset", hit(-5.0)).with("in/Burn.uasset", burn(0)).with("in/Bad.uasset", "no");
    assert_has(&sandbox.run("import p in --dry-run", 1).out, "nothing was written");
    assert!(!sandbox.path("p/Hit.effect.ron").exists());
    let first = sandbox.run("import p in", 1);
    assert_has(&first.err, "in/Bad.uasset: it is not an Unreal asset");
    assert_has(&first.out, "2 effects added; 1 file not read");
    assert_has(&sandbox.run("check p", 0).err, "this calculation is a placeholder for `/Script/Game.DamageExec`");

    let annotated = format!("// Mine.\n{}", sandbox.read("p/Hit.effect.ron"));
    let sandbox = sandbox.with("p/Hit.effect.ron", &annotated);
    assert_has(&sandbox.run("import p in/Hit.uasset in/Burn.uasset", 0).out, "2 effects unchanged");
    assert_eq!(sandbox.read("p/Hit.effect.ron"), annotated);

    let sandbox = sandbox.with("in/Hit.uasset", hit(-6.0));
    assert_has(&sandbox.run("import p in/Hit.uasset", 0).out, "updated: effect `Hit`");
    let updated = sandbox.read("p/Hit.effect.ron");
    assert!(updated.starts_with("// Mine.") && updated.contains("magnitude: -6"), "{updated}");

    let (edited, filled) =
        (updated.replace("magnitude: -6", "magnitude: -9"), "(actions: [Modify(attribute: \"Health\", magnitude: 1)])");
    let sandbox = sandbox.with("p/Hit.effect.ron", &edited).with("p/Placeholders/DamageExec.calc.ron", filled);
    assert_has(&sandbox.run("import p in/Hit.uasset", 0).out, "kept: effect `Hit`: it was edited here");
    assert_eq!(sandbox.read("p/Hit.effect.ron"), edited);
    assert_has(&sandbox.run("import p in/Hit.uasset nowhere --overwrite", 2).err, "there is no file or folder nowhere");
    assert_eq!(sandbox.read("p/Hit.effect.ron"), edited);
    sandbox.run("import p in/Hit.uasset --overwrite", 0);
    assert_eq!(
        (sandbox.read("p/Hit.effect.ron"), &*sandbox.read("p/Placeholders/DamageExec.calc.ron")),
        (updated, filled)
    );
}

#[test]
fn an_asset_of_the_projects_own_or_a_filled_in_placeholder_is_kept() {
    let mut project = imported(&[("Burn.uasset", burn(1013))]).project;
    project.update("Blast".into(), |effect: &mut Effect| effect.duration = Duration::Infinite);
    project.update("Hit".into(), |effect: &mut Effect| effect.duration = Duration::Infinite);
    assert_eq!(placeholders(&project), ["Fire"]);

    let files = [
        ("Blast.uasset", effect("/Game/Fire/Blast", vec![adding("Health", scalable(1.0))])),
        ("Hit.uasset", effect("/Game/Hit", Vec::new())),
    ];
    let kept = import_into(&project, &files, false);
    assert_eq!((kept.changes, arrivals(&kept)), (false, vec![Arrival::Kept { is_source_new: true }; 2]));
    let overwritten = import_into(&project, &files, true);
    assert_is::<Effect>(&overwritten.project, "Blast", r#"(modifiers: [(attribute: "Health", magnitude: 1)])"#);
    assert_eq!(arrivals(&overwritten), [Arrival::Overwritten; 2]);
}

#[test]
fn a_renamed_asset_is_still_known_by_its_origin() {
    let project = imported(&[("Hit.uasset", hit(-5.0))]).project;
    let what = Referent::Asset(AssetId::new(Kind::Effect, "Hit"));
    let project = Renaming::new(what, "Strike").apply(&project).unwrap().project;
    let again = import_into(&project, &[("Hit.uasset", hit(-7.0))], false).project;
    assert_eq!(asset::<Effect>(&again, "Strike").modifiers[0].magnitude, Formula::Constant(-7.0));
    assert!(!again.contains(&AssetId::new(Kind::Effect, "Hit")));
}

#[test]
fn a_sheet_leaves_alone_what_it_cannot_hold() {
    let sheets = |health: u8| {
        [
            ("Units.csv", format!("Name,Health,Speed\nOgre,{health},3").into()),
            ("Xp.csv", format!("Name,1,2\nXp,1,{health}").into()),
        ]
    };
    let mut project = imported(&sheets(90)).project;
    project.update("Ogre".into(), |actor: &mut Actor| actor.team = Some("Red".into()));
    project.update("Xp".into(), |table: &mut CurveTable| table.interpolation = Interpolation::Cubic);
    assert!(!import_into(&project, &sheets(90), true).changes);

    let project = import_into(&project, &sheets(95), false).project;
    assert_is::<Actor>(&project, "Ogre", r#"(team: "Red", attributes: {"Health": 95, "Speed": 3})"#);
    assert_is::<CurveTable>(&project, "Xp", r#"(interpolation: Cubic, curves: {"Xp": [(1, 1), (2, 95)]})"#);
}

#[test]
fn tags_from_both_sides_are_kept() {
    let file = |rows: &str| [("Tags.csv", format!("Tag,DevComment\n{rows}").into())];
    let mut project = imported(&file("A,theirs\nB,")).project;
    assert_is::<Tags>(&import_into(&project, &file("A,theirs"), false).project, "Tags", r#"(tags: {"A": "theirs"})"#);

    project.describe_tag(&"A".into(), "mine");
    project.describe_tag(&"Mine".into(), "");
    assert!(!import_into(&project, &file("A,theirs\nB,"), false).changes);
    for (overwrites, comment) in [(false, "mine"), (true, "theirs")] {
        let merged = import_into(&project, &file("A,theirs\nB,\nC,"), overwrites).project;
        assert_is::<Tags>(&merged, "Tags", &format!(r#"(tags: {{"A": "{comment}", "B": "", "Mine": "", "C": ""}})"#));
    }
}

#[test]
fn a_project_that_has_assets_keeps_its_rules() {
    let done = import_into(&gasworks_project::starter(), &[("Hit.uasset", hit(-5.0))], false);
    assert_eq!((done.project.bundle.rules, done.sets_rules), (Rules::Standard, false));
}
