//! Imported effects have something to show, with no click.

use std::sync::Arc;

use gasworks_analysis::preview::{Behaviour, Choices, Preview, Request, preview};

use super::*;

/// As an import leaves a project whose damage and whose full health are in code.
pub const IMPORTED: &str = r#"Bundle(
    format: 2,
    name: "Imported",
    rules: Unreal,
    tags: {"Tags": (tags: {"Data.Damage": "", "Fire": ""})},
    attribute_sets: {"Set": (data: {"imported_from": "/Script/Game.Set"}, attributes: {
        "Health": (), "MaxHealth": (default: 1), "Mana": (), "MaxMana": (), "Vigor": (), "Wit": (),
        "Armor": (), "Damage": (), "Chill": (), "Resistance": (),
    })},
    calculations: {
        "DamageExec": (placeholder: true),
        "FrostExec": (placeholder: true),
        "MysteryExec": (placeholder: true),
        "MendExec": (placeholder: true, data: {"code_modifies": "Health", "code_set_by_caller": "Data.Heal"}),
        "TypedDamageExec": (placeholder: true, data: {"code_set_by_caller": "Damage.Fire, Damage.Ice"}),
        "MMC_MaxMana": (placeholder: true, result: 0),
    },
    effects: {
        "Derived": (modifiers: [
            (attribute: "MaxHealth", op: Override, magnitude: "target.Vigor * 10"),
            (attribute: "Armor", op: Override, magnitude: "target.Vigor"),
            (attribute: "MaxMana", op: Override, magnitude: "calc(MMC_MaxMana)"),
        ]),
        "EnemyStats": (modifiers: [(attribute: "Vigor", op: Override, magnitude: 3), (attribute: "Wit", op: Override, magnitude: 1)]),
        "HeroStats": (modifiers: [(attribute: "Vigor", op: Override, magnitude: 15), (attribute: "Wit", op: Override, magnitude: 4)]),
        "Burn": (executions: [Calculate(calculation: "DamageExec", scoped_modifiers: [(of: Target, attribute: "Damage", magnitude: 25)])]),
        "Smite": (executions: [Calculate(calculation: "DamageExec", scoped_modifiers: [
            (of: Target, attribute: "Damage", magnitude: 40, target_tags: (require: ["Undead"], ignore: ["Immune"])),
        ])]),
        "BurnAgain": (parent: "Burn"),
        "Shot": (executions: [Calculate(calculation: "DamageExec")]),
        "Frost": (executions: [Calculate(calculation: "FrostExec", scoped_modifiers: [
            (of: Target, attribute: "Armor", magnitude: -5), (of: Target, attribute: "Chill", magnitude: 3),
        ])]),
        "Mend": (executions: [Calculate(calculation: "MendExec")]),
        "Typed": (executions: [Calculate(calculation: "TypedDamageExec")]),
        "Hail": (on_application: [ApplyEffect(effect: "Typed", set_by_caller: {"Damage.Fire": 1, "Damage.Ice": 7})]),
        "Mystery": (executions: [Calculate(calculation: "MysteryExec")]),
        "Claw": (modifiers: [(attribute: "Health", magnitude: "caller(Data.Damage)")]),
        "Cost": (modifiers: [(attribute: "Mana", magnitude: -30)]),
        "Plate": (duration: Seconds(2), modifiers: [(attribute: "Armor", magnitude: "target.Wit")]),
        "Ward": (duration: Seconds(2), modifiers: [(attribute: "Resistance", magnitude: 50, source_tags: (require: ["Fire"]))]),
    },
)"#;

fn project() -> Arc<Project> {
    Arc::new(Bundle::from_ron(IMPORTED).unwrap().into())
}

fn preview_of(project: &Arc<Project>, effect: &str) -> Preview {
    preview(&Request::new(project.clone(), AssetId::new(Kind::Effect, effect)))
}

/// "target.Health 100 → 75", for each curve that moves.
fn moves(preview: &Preview) -> Vec<String> {
    let mut moves = Vec::new();
    for curve in preview.outcome.iter().flat_map(|outcome| &outcome.timeline.curves) {
        let first = curve.points[0].current;
        if let Some(next) = curve.points.iter().find(|point| point.current != first) {
            moves.push(format!("{}.{} {first} → {}", curve.actor, curve.attribute, next.current));
        }
    }
    moves
}

#[test]
fn what_code_would_do_is_assumed() {
    let project = project();
    for (effect, expected) in [
        ("Burn", "target.Health 150 → 125"),
        ("BurnAgain", "target.Health 150 → 125"),
        ("Smite", "target.Health 150 → 110"),
        ("Shot", "target.Health 150 → 130"),
        ("Frost", "target.Chill 0 → 3"),
        ("Mend", "target.Health 30 → 50"),
        ("Hail", "target.Health 150 → 142"),
        ("Mystery", ""),
        ("Claw", "target.Health 150 → 130"),
        ("Cost", "target.Mana 100 → 70"),
        ("Plate", "target.Armor 15 → 19"),
        ("Ward", "target.Resistance 0 → 50"),
        ("EnemyStats", "target.Vigor 0 → 3, target.Wit 0 → 1"),
    ] {
        assert_eq!(moves(&preview_of(&project, effect)).join(", "), expected, "{effect}");
    }
}

#[test]
fn each_assumption_gives_way_to_a_choice() {
    let (project, id) = (project(), AssetId::new(Kind::Effect, "Burn"));
    let with = |effect: &str, choices| {
        moves(&preview(&Request { choices, ..Request::new(project.clone(), AssetId::new(Kind::Effect, effect)) }))
    };
    let attribute_effects = Some(vec!["EnemyStats".into(), "Derived".into()]);
    assert_eq!(with("Burn", Choices { attribute_effects, ..Choices::default() }), ["target.Health 30 → 5"]);
    let target_bases = Some([("Armor".into(), Number(1.0))].into_iter().collect());
    assert_eq!(with("Plate", Choices { target_bases, ..Choices::default() }), ["target.Armor 1 → 5"]);
    assert_eq!(with("Ward", Choices { meets_conditions: Some(false), ..Choices::default() }), [""; 0]);
    let target_tags = Some(vec!["Undead".into(), "Immune".into()]);
    assert_eq!(with("Smite", Choices { target_tags, ..Choices::default() }), [""; 0]);
    let mut stand_ins = preview(&Request::new(project.clone(), id)).setup.unwrap().stand_ins;
    stand_ins[0].1.behaviour = Behaviour::Nothing;
    assert_eq!(with("Burn", Choices { stand_ins: Some(stand_ins), ..Choices::default() }), [""; 0]);
}

#[test]
fn the_scenario_of_a_preview_says_what_was_assumed() {
    assert_eq!(
        preview_of(&project(), "Burn").outcome.unwrap().scenario.description,
        "Assumed, and not from Unreal: both start from HeroStats and Derived; the target has Health 150. \
         The preview also assumed what this scenario does not: DamageExec takes target.Damage from Health; \
         MMC_MaxMana gives 100."
    );
}

#[test]
fn a_project_that_is_not_from_unreal_starts_from_its_defaults() {
    let project = Bundle::from_ron(&IMPORTED.replace("imported_from", "note")).unwrap().into();
    assert_eq!(moves(&preview_of(&Arc::new(project), "Cost")), ["target.Mana 0 → -30"]);
}

/// Each folder in `UNREAL_PROJECTS` is the root of a project. `--nocapture` shows what each effect previews.
#[test]
#[ignore = "needs other people's Unreal projects"]
fn nine_in_ten_effects_that_change_an_attribute_preview_a_curve() {
    let folder = std::env::var_os("UNREAL_PROJECTS").expect("UNREAL_PROJECTS names a folder of Unreal projects");
    let mut roots: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    roots.sort();
    let (mut all_moving, mut all_changing) = (0, 0);
    for root in roots.iter().filter(|root| root.is_dir()) {
        let project = Arc::new(import_path(&Project::default(), root, false).project);
        let (mut moving, mut changing) = (0, 0);
        for (name, effect) in project.bundle.all::<Effect>() {
            let Effect { modifiers, executions, .. } = project.bundle.whole_effect(effect);
            if modifiers.is_empty() && executions.is_empty() {
                continue;
            }
            let moves = moves(&preview_of(&project, name.as_str()));
            println!("  {name}: {}", if moves.is_empty() { "FLAT".into() } else { moves.join(", ") });
            (moving, changing) = (moving + usize::from(!moves.is_empty()), changing + 1);
        }
        println!("{}: {moving} of {changing}", root.display());
        (all_moving, all_changing) = (all_moving + moving, all_changing + changing);
    }
    assert!(all_changing > 0 && 10 * all_moving >= 9 * all_changing, "{all_moving} of {all_changing}");
}
