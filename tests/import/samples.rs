//! Assets that Unreal itself saved. They are other people's, so these run only where `UNREAL_SAMPLES` names a folder
//! that has them: `GASDocumentation` by Dan Kestranek, and `Narxim` and `Narxim-csv` from Narxim-GAS-Example.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::cli::assert_has;

fn sample(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("UNREAL_SAMPLES").unwrap()).join(name)
}

fn import_sample(name: &str) -> Imported {
    let done = import_path(&Project::default(), &sample(name), false);
    assert!(export_blockers(&done.project).is_empty() && done.failures() == 0, "{}", done.text());
    assert!(!import_path(&done.project, &sample(name), true).changes);
    done
}

fn count(done: &Imported, kind: Kind) -> usize {
    done.arrivals().filter(|(id, _)| id.kind == kind).count()
}

#[test]
#[ignore = "needs UNREAL_SAMPLES"]
fn the_ue4_project_passes_its_scenario() {
    let done = import_sample("GASDocumentation");
    assert_eq!((count(&done, Kind::Effect), asset::<Tags>(&done.project, "DefaultGameplayTags").tags.len()), (21, 32));
    assert_is::<Effect>(&done.project, "GE_MeteorStun", r#"(parent: "GE_StandardStun", duration: Seconds(2))"#);
    assert_eq!(placeholders(&done.project), ["GDDamageExecCalculation"]);

    let sandbox =
        Sandbox::new().with("p/Check.scenario.ron", fs::read(sample("GASDocumentation.scenario.ron")).unwrap());
    assert!(sandbox.command("import p").arg(sample("GASDocumentation")).output().unwrap().status.success());
    assert_has(&sandbox.run("test p", 0).out, "1 passed, 0 failed");
}

#[test]
#[ignore = "needs UNREAL_SAMPLES"]
fn the_ue5_project_has_the_curves_of_its_sheets() {
    let (done, sheets) = (import_sample("Narxim"), import_sample("Narxim-csv"));
    assert_eq!((count(&done, Kind::Effect), count(&done, Kind::CurveTable)), (28, 2));
    assert_eq!(asset::<Tags>(&done.project, "DefaultGameplayTags").tags.len(), 19);
    for table in ["Attributes_Player", "Global"] {
        assert_eq!(asset::<CurveTable>(&done.project, table), asset::<CurveTable>(&sheets.project, table));
    }
}

#[test]
#[ignore = "needs UNREAL_SAMPLES"]
fn damaged_samples_never_panic_hang_or_leave_errors() {
    let files = ["GASDocumentation", "Narxim"].into_iter().flat_map(|folder| fs::read_dir(sample(folder)).unwrap());
    let mut files: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "uasset"));
    files.sort();
    super::bad_input::survives_damage(
        &files.iter().map(|file| ("A.uasset", fs::read(file).unwrap())).collect::<Vec<_>>(),
        3000,
    );
}
