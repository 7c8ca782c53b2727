//! Curves keep their names and their shapes on the way to Unreal and back.

use gasworks_exchange::{Exporter, modifiers};
use gasworks_project::ExportFormat;

use super::uasset::Property::{Array, Enum, Key, Object, RichKey, Struct};
use super::uasset::{Property, adding, curve_table, curve_table_in_mode, effect};
use super::*;
use crate::cli::assert_has;

fn project_with(table: &str) -> Project {
    let fields = r#"attribute_sets: {"Vitals": (attributes: {"Health": ()})}"#;
    Bundle::from_ron(&format!(r#"Bundle(format: 1, {fields}, curve_tables: {{"Fire": {table}}})"#)).unwrap().into()
}

fn sheet_of(project: &Project) -> Vec<u8> {
    Exporter::of(project).unwrap().text(ExportFormat::UnrealCurves, false, None).into()
}

fn curve(project: &Project, row: &str) -> Curve {
    let table = asset::<CurveTable>(project, "Fire");
    Curve::new(&table, table.curves.find(&row.into()).unwrap()).unwrap()
}

#[test]
fn straight_lines_through_an_export_follow_every_shape() {
    let curves = r#"curves: {"Bolt": [(1, 10), (5, 12), (20, 200)], "Wall": [(2.5, 4), (7, 1), (9, 30)]}"#;
    for interpolation in ["Constant", "Linear", "Cubic"] {
        for beyond in ["Hold", "Extend"] {
            let project = project_with(&format!("(interpolation: {interpolation}, beyond: {beyond}, {curves})"));
            let sheet = [("Fire.csv", sheet_of(&project))];
            let back = imported(&sheet).project;
            for (row, most_rise) in [("Bolt", 188.0), ("Wall", 29.0)] {
                let (own, theirs) = (curve(&project, row), curve(&back, row));
                for hundredths in -500..4000 {
                    let level = f64::from(hundredths) / 100.0;
                    let allowed =
                        if interpolation == "Cubic" && hundredths % 100 != 0 { most_rise / 1000.0 } else { 1e-9 };
                    let miss = (own.at(level) - theirs.at(level)).abs();
                    assert!(miss <= allowed, "{interpolation}, {beyond}: {row} is {miss} off at {level}");
                }
            }
            assert!(!import_into(&project, &sheet, true).changes);
        }
    }
}

#[test]
fn rows_of_different_shapes_each_keep_their_own() {
    let keys = || ("Keys", Array(vec![Key(1.0, 10.0), Key(5.0, 50.0)]));
    let rows = [
        ("Steps", vec![("InterpMode", Enum("RCIM_Constant")), keys()]),
        ("Line", vec![keys()]),
        ("Ray", vec![keys(), ("PostInfinityExtrap", Enum("RCCE_Linear"))]),
    ];
    let done = imported(&[("Fire.uasset", curve_table(1013, "/Game/Fire", &rows))]);
    for (row, values) in [
        ("Steps", [10.0, 10.0, 10.0, 50.0, 50.0]),
        ("Line", [10.0, 30.0, 47.5, 50.0, 50.0]),
        ("Ray", [10.0, 30.0, 47.5, 50.0, 90.0]),
    ] {
        assert_eq!([-3.0, 3.0, 4.75, 5.0, 9.0].map(|level| curve(&done.project, row).at(level)), values, "{row}");
    }
    assert!(done.files[0].notes.is_empty(), "{}", done.text());
    assert_eq!(curve(&done.project, "Steps").at(4.9999), 10.0);
}

/// Cubic from 1 to 5, where it overshoots, then a step to 9.
fn rich_table(mode: Option<u8>) -> Vec<u8> {
    let key = |mode, time, value, arrive, leave| RichKey { mode, time, value, arrive, leave };
    let keys = vec![key(2, 1.0, 10.0, 7.0, 30.0), key(1, 5.0, 30.0, 0.0, 7.0), key(2, 9.0, 50.0, 7.0, 7.0)];
    let line = vec![key(0, 1.0, 1.0, 0.0, 0.0), key(0, 3.0, 5.0, 0.0, 0.0)];
    let rows = [("Bolt", vec![("Keys", Array(keys))]), ("Line", vec![("Keys", Array(line))])];
    curve_table_in_mode(0, "/Game/Fire", mode, &rows)
}

#[test]
fn rich_curves_keep_their_tangents_with_or_without_a_mode_byte() {
    for mode in [Some(2), None] {
        let done = imported(&[("Fire.uasset", rich_table(mode))]);
        let bolt =
            "[(1, 10, (interpolation: Cubic, leave: 30)), (5, 30, (interpolation: Constant, arrive: 0)), (9, 50)]";
        assert_is::<CurveTable>(
            &done.project,
            "Fire",
            &format!(r#"(curves: {{"Bolt": {bolt}, "Line": [(1, 1), (3, 5)]}})"#),
        );
        assert_eq!([3.0, 8.9].map(|level| curve(&done.project, "Bolt").at(level)), [35.0, 30.0]);
        assert!(done.files[0].notes.is_empty(), "{}", done.text());
    }
}

#[test]
fn an_export_follows_tangents_that_bulge_between_equal_keys() {
    let project =
        project_with(r#"(interpolation: Cubic, curves: {"Bolt": [(0, 10, (leave: 4)), (10, 10, (arrive: -4))]})"#);
    let (own, theirs) =
        (curve(&project, "Bolt"), curve(&imported(&[("Fire.csv", sheet_of(&project))]).project, "Bolt"));
    for level in (0..1000).map(|hundredths| f64::from(hundredths) / 100.0) {
        assert!((own.at(level) - theirs.at(level)).abs() <= 0.01, "at {level}");
    }
    for bundle in [Bundle::from_ron(&project.bundle.to_ron()), Bundle::from_json(&project.bundle.to_json())] {
        assert_eq!(curve(&bundle.unwrap().into(), "Bolt").at(5.0), 20.0);
    }
}

#[test]
fn a_sheet_with_new_numbers_keeps_the_shape_of_a_curve() {
    let project = imported(&[("Fire.uasset", rich_table(Some(2)))]).project;
    let sheet = |bolt: &str| [("Fire.csv", format!("Name,1,3,5,9\nBolt,{bolt}\nLine,1,5,,").into())];
    assert!(!import_into(&project, &sheet("10,,30,50"), true).changes);
    for (bolt, values) in [("20,,60,100", [70.0, 60.0]), ("11,,31,51", [36.0, 31.0])] {
        let renumbered = import_into(&project, &sheet(bolt), true).project;
        assert_eq!([3.0, 8.9].map(|level| curve(&renumbered, "Bolt").at(level)), values);
    }
}

#[test]
fn a_name_with_a_space_is_the_same_curve_here_as_it_is_in_unreal_without() {
    let project = project_with(r#"(curves: {"Fire Wall": [(1, 4)]})"#);
    assert_eq!(sheet_of(&project), b"Name,1\nFire Wall,4\n");

    let handle = vec![("CurveTable", Object("/Game/Fire.Fire")), ("RowName", Property::Name("FireWall"))];
    let float = Struct(vec![("Value", Property::Float(1.0)), ("Curve", Struct(handle))]);
    let hit =
        ("Hit.uasset", effect("/Game/Hit", vec![adding("Health", Struct(vec![("ScalableFloatMagnitude", float)]))]));
    let table = curve_table(1013, "/Game/Fire", &[("FireWall", vec![("Keys", Array(vec![Key(1.0, 5.0)]))])]);
    for (files, value) in [(vec![hit.clone()], 4.0), (vec![hit, ("Fire.uasset", table)], 5.0)] {
        let back = import_into(&project, &files, true).project;
        let modifiers = asset::<Effect>(&back, "Hit").modifiers;
        assert_eq!(modifiers[0].magnitude.to_string(), "curve('Fire.Fire Wall')");
        assert_eq!(curve(&back, "Fire Wall").at(1.0), value);
        assert_has(&modifiers::copy(&back.bundle, &modifiers).text, r#"RowName="FireWall""#);
        assert!(!import_into(&back, &files, true).changes);
    }
    let back = import_into(&project, &[("Fire.csv", "---,1\nFireWall,6".into())], true).project;
    assert_eq!(curve(&back, "Fire Wall").at(1.0), 6.0);
}

#[test]
fn curves_that_unreal_would_drop_are_not_exported() {
    for (names, cause) in [(["Fire Wall", "FireWall"], "keep only the first"), (["A", "None"], "one with no name")] {
        let table = format!(r#"(curves: {{{:?}: [(1, 1)], {:?}: [(1, 2)]}})"#, names[0], names[1]);
        let sandbox = Sandbox::new().with("p/Fire.curves.ron", table);
        for arguments in ["-o Fire.csv", "--format unreal-curves"] {
            assert_has(&sandbox.run(&format!("export p {arguments}"), 1).err, cause);
        }
        assert!(!sandbox.path("Fire.csv").exists());
    }
}

#[test]
fn another_sheet_of_the_same_name_takes_no_curves_away() {
    let project = imported(&[("mage/Damage.csv", "Name,1\nBolt,5".into())]).project;
    let done = import_into(&project, &[("knight/Damage.csv", "Name,1\nSlash,7".into())], false);
    assert_has(&done.text(), "kept: curve table `Damage`");
    assert!(!done.changes);
}
