//! A project's tables as an `.xlsx`, the way back from it, and links from the command line.

use std::fs;

use gasworks_exchange::Exporter;
use gasworks_exchange::import::{Arrival, LinkedSheets};
use gasworks_project::edit::sheet_links::Link;
use gasworks_project::refactor::ownership::Duplication;
use gasworks_project::{Disk, Document, Example, ExportFormat, resolved, starter};

use super::workbooks::{FIRE, rewritten, xlsx};
use super::*;
use crate::cli::assert_has;

const GAME: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})},
    curve_tables: {"Fire": (curves: {"Bolt": [(1, 10), (2, 777)]})},
    effects: {"Burn": (modifiers: [(attribute: "Health", magnitude: -555)]), "Ember": (parent: "Burn")},
    actors: {"Wolf": (attributes: {"Health": 333})},
)"#;

fn game() -> Project {
    Bundle::from_ron(GAME).unwrap().into()
}

fn exported(project: &Project) -> Vec<u8> {
    Exporter::of(project).unwrap().bytes(ExportFormat::Workbook, false, None).unwrap()
}

/// As if the first cell with that number had been typed over.
fn retyped(workbook: &[u8], old: &str, new: &str) -> Vec<u8> {
    rewritten(workbook, |xml| xml.replacen(&format!("<v>{old}</v>"), &format!("<v>{new}</v>"), 1))
}

#[test]
fn what_is_written_imports_back_unchanged() {
    for project in Example::ALL.map(Example::project).into_iter().chain([starter(), game()]) {
        let bytes = exported(&project);
        assert_eq!(bytes, exported(&project));
        let done = import_into(&project, &[("Game.xlsx", bytes.clone())], false);
        assert!(!done.changes && done.files.iter().all(|file| file.notes.is_empty()), "{}", done.text());
        assert!(done.failures() == 0 && done.arrivals().all(|(_, arrival)| *arrival == Arrival::Unchanged));

        let fresh = imported(&[("Game.xlsx", bytes)]);
        assert_eq!(fresh.failures(), 0, "{}", fresh.text());
        for (name, table) in project.bundle.all::<CurveTable>() {
            assert_eq!(asset::<CurveTable>(&fresh.project, name.as_str()).curves, table.curves);
        }
    }
}

#[test]
fn any_table_gets_a_legal_sheet_and_its_text_is_never_a_formula() {
    let long = "A table whose name is longer than a sheet's may be";
    let names = ["Effects", "History", "Notes", "Sheet1", "Fire [old]", long, &format!("{long} too")];
    let mut project = game();
    for name in names {
        project.update(name.into(), |table: &mut CurveTable| {
            (table.interpolation, table.beyond) = (Interpolation::Cubic, Beyond::Extend);
            for (curve, value) in [("=SUM(A1)", 0.1 + 0.2), ("Name", 1.125), ("12", -1e-9), ("'@x", 1e21)] {
                table.curves.set(curve.into(), vec![CurveKey::new(0.5, value), CurveKey::new(value.abs() + 1.0, 3.0)]);
            }
        });
    }
    let bytes = exported(&project);
    rewritten(&bytes, |xml| {
        assert!(!xml.contains("<f>") && xml.contains("<sheetData>") == xml.contains(r#"state="frozen""#));
        xml
    });
    let back = imported(&[("Game.xlsx", bytes)]).project;
    for name in names {
        assert_eq!(asset::<CurveTable>(&back, name), asset::<CurveTable>(&project, name));
    }
    assert_is::<Actor>(&back, "Wolf", r#"(attribute_sets: ["ImportedAttributes"], attributes: {"Health": 333})"#);
}

#[test]
fn an_edited_export_replaces_the_projects_own_numbers_only_when_told_to() {
    let edited = [("Game.xlsx", retyped(&retyped(&exported(&game()), "-555", "-7"), "333", "90"))];
    let kept = import_into(&game(), &edited, false);
    assert!(!kept.changes);
    assert_has(&kept.text(), "`-7` for the `Magnitude 1` of `Burn`, since the project has `-555`");
    let project = import_into(&game(), &edited, true).project;
    assert_is::<Effect>(&project, "Burn", r#"(modifiers: [(attribute: "Health", magnitude: -7)])"#);
    assert_is::<Effect>(&project, "Ember", r#"(parent: "Burn")"#);
    assert_is::<Actor>(&project, "Wolf", r#"(attributes: {"Health": 90})"#);

    let unfit = rewritten(&edited[0].1, |xml| xml.replace("<t>Add</t>", "<t>Plus</t>"));
    let done = import_into(&game(), &[("Game.xlsx", unfit)], true);
    assert_has(&done.text(), "sheet Effects\n  not read: cell E2: an op is one of");
    assert_eq!(asset::<Effect>(&done.project, "Burn"), asset::<Effect>(&game(), "Burn"));
}

#[test]
fn only_an_export_that_nobody_has_saved_since_is_replaced() {
    let sandbox = Sandbox::new().with("game.ron", GAME).with("mine.xlsx", xlsx(&[("Fire", FIRE)]));
    sandbox.run("export game.ron -o out.xlsx", 0);
    let sandbox = sandbox.with("game.ron", GAME.replace("777", "778"));
    sandbox.run("export game.ron -o out.xlsx", 0);
    let edited = retyped(&fs::read(sandbox.path("out.xlsx")).unwrap(), "778", "1");
    let sandbox = sandbox.with("out.xlsx", edited);
    for (file, reason) in
        [("out.xlsx", "saved by another program since"), ("mine.xlsx", "not an earlier `xlsx` export")]
    {
        let before = fs::read(sandbox.path(file)).unwrap();
        assert_has(&sandbox.run(&format!("export game.ron -o {file}"), 2).err, reason);
        assert_eq!(fs::read(sandbox.path(file)).unwrap(), before);
        sandbox.run(&format!("export game.ron -o {file} --force"), 0);
        assert_ne!(fs::read(sandbox.path(file)).unwrap(), before);
    }
}

#[test]
fn an_export_that_is_linked_is_followed_cell_by_cell() {
    let sandbox = Sandbox::new();
    Disk::create(&sandbox.path("game"), &game()).unwrap();
    sandbox.run("export game -o Game.xlsx", 0);
    assert_has(&sandbox.run("import game Game.xlsx --link", 0).out, "3 sheets linked");
    let (mut project, folder) = (Disk::open(&sandbox.path("game")).unwrap().saved, resolved(&sandbox.path("game")));
    let bundle = |project: &Project| Exporter::of(project).unwrap().text(ExportFormat::Ron, false, None);
    assert_eq!(bundle(&project), bundle(&game()));

    project.update("Wolf".into(), |wolf: &mut Actor| wolf.attributes.set("Health".into(), 50.0.into()));
    let mut states = Default::default();
    for (old, new) in [("777", "30"), ("-555", "-7"), ("-7", "-8"), ("333", "90")] {
        let file = sandbox.path("Game.xlsx");
        fs::write(&file, retyped(&fs::read(&file).unwrap(), old, new)).unwrap();
        (project, states) = LinkedSheets::read(&Link::all(&project), Some(&folder)).follow(&project, None);
    }
    assert_is::<CurveTable>(&project, "Fire", r#"(curves: {"Bolt": [(1, 10), (2, 30)]})"#);
    assert_is::<Effect>(&project, "Burn", r#"(modifiers: [(attribute: "Health", magnitude: -8)])"#);
    assert_is::<Effect>(&project, "Ember", r#"(parent: "Burn")"#);
    assert_is::<Actor>(&project, "Wolf", r#"(attributes: {"Health": 50})"#);
    assert_eq!(Vec::from_iter(states.differences.into_values()), [Arrival::Kept { is_source_new: true }]);
}

#[test]
fn a_linked_table_is_followed_under_a_new_name_and_its_copy_is_not() {
    let sandbox = Sandbox::new().with("Fire.csv", FIRE);
    sandbox.run("import p Fire.csv --link", 0);
    sandbox.run("rename p curve-table Fire Flame", 0);
    let (mut project, flame) = (Disk::open(&sandbox.path("p")).unwrap().saved, AssetId::new(Kind::CurveTable, "Flame"));
    Duplication::new(&project, &flame, &[]).apply(&mut project, &"Copy".into(), &Default::default());

    let sandbox = sandbox.with("Fire.csv", FIRE.replace("20", "25"));
    let (followed, _) = LinkedSheets::read(&Link::all(&project), Some(&sandbox.path("p"))).follow(&project, None);
    assert_eq!(Vec::from_iter(followed.changed_since(&project)), [flame]);
}

#[test]
fn a_link_is_relative_outlives_another_import_and_moves_with_the_project() {
    let sandbox = Sandbox::new().with("sheets/Fire.csv", FIRE);
    sandbox.run("import p sheets/Fire.csv --link", 0);
    let sandbox = sandbox.with("sheets/Fire.csv", FIRE.replace("20", "25"));
    assert_has(&sandbox.run("import p sheets", 0).out, "1 curve table updated\n1 sheet linked");
    assert!(!sandbox.run("export p", 0).out.contains("sheets"));

    let mut document = Document::open(&sandbox.path("p")).unwrap();
    let paths = |document: &Document| Vec::from_iter(Link::all(document.saved()).into_iter().map(|link| link.path));
    assert_eq!(paths(&document), ["../sheets/Fire.csv"]);
    document.save_as(&sandbox.path("deeper/copy")).unwrap();
    assert_eq!(paths(&document), ["../../sheets/Fire.csv"]);
    assert!(!document.has_unsaved_work());
}
