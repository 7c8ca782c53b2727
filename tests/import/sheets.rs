//! Tag files and spreadsheets, as people save them, and the exports that they come back from.

use gasworks_exchange::Exporter;
use gasworks_project::ExportFormat;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use crate::cli::assert_has;

#[test]
fn the_typed_samples_give_their_tags_and_curves() {
    let done =
        import_path(&Project::default(), Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/import/typed")), false);
    let tags = r#"(
        tags: {"State.Dazed": "기절; 짧음, (2초)", "Slot.1": "the \"main\" hand's slot", "Weapon.Two-hand": "双手武器"},
        redirects: {"Status.Dazed": "State.Dazed"},
    )"#;
    assert_is::<Tags>(&done.project, "Tags", tags);
    assert_has(&done.text(), "left out: line 8: an empty tag");
    let fire = r#"(curves: {"Bolt": [(1, 10), (2.5, 12.5), (10, 80)], "Fire Wall": [(1, 4), (10, 13)]})"#;
    assert_is::<CurveTable>(&done.project, "Fire", fire);
    assert_is::<CurveTable>(
        &done.project,
        "Constants",
        r#"(curves: {"Base.Speed": [(1, 600)], "Base.Jump": [(1, 420.5)]})"#,
    );
}

/// A sheet with commas and decimal points, as other programs and countries save it.
fn variants(clean: &str) -> Vec<Vec<u8>> {
    let is_decimal = |place: usize| clean[place + 1..].starts_with(|next: char| next.is_ascii_digit());
    let european: String = clean
        .char_indices()
        .map(|(place, letter)| match letter {
            ',' => ';',
            '.' if is_decimal(place) => ',',
            letter => letter,
        })
        .collect();
    let (header, rows) = clean.split_once('\n').unwrap();
    let utf16 = |text: &str| "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let quoted = |line: &str| format!("\"{}\"\n", line.replace(',', "\",\""));
    let texts = [
        format!("sep=;\n{european}"),
        european,
        clean.replace(',', "\t"),
        clean.replace(',', " , "),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        format!("Balance pass 3,,\n\n{header}\n,,\n\n{rows}\n\n,,\n"),
        clean.lines().map(|line| format!(",{line},\n")).collect(),
        clean.lines().map(quoted).collect(),
    ];
    texts.into_iter().map(String::into_bytes).chain([utf16(&clean.replace(',', "\t"))]).collect()
}

#[track_caller]
fn check_sheet<T: AssetType>(clean: &str, json: &str, name: &str, ron: &str) -> Imported {
    for bytes in variants(clean) {
        let shown = String::from_utf8_lossy(&bytes).into_owned();
        let done = imported(&[("Sheet.csv", bytes)]);
        assert!(done.project.contains(&AssetId::new(T::KIND, name)), "{shown}\n{}", done.text());
        assert_is::<T>(&done.project, name, ron);
    }
    assert_is::<T>(&imported(&[("Sheet.JSON", json.into())]).project, name, ron);
    imported(&[("Sheet.CSV", clean.into())])
}

#[test]
fn curves_and_constants_read_alike_however_they_are_saved() {
    let (clean, json) = (
        ",0,2.5,10\nFire.Bolt,1,2.25,3\nWall,4,5\n",
        r#"[{"Name":"Fire.Bolt","10":3,"0":1,"2.5":2.25},{"name":"Wall","0":4,"2.5":"5"}]"#,
    );
    let ron = r#"(curves: {"Fire.Bolt": [(0, 1), (2.5, 2.25), (10, 3)], "Wall": [(0, 4), (2.5, 5)]})"#;
    assert_has(&check_sheet::<CurveTable>(clean, json, "Sheet", ron).text(), "row 3, `Wall`, is short");

    let (clean, json) = ("Stat,VALUE,Notes\nSpeed,0.5,per frame\n", r#"[{"Name":"Speed","Value":0.5}]"#);
    let done = check_sheet::<CurveTable>(clean, json, "Sheet", r#"(curves: {"Speed": [(1, 0.5)]})"#);
    assert_has(&done.text(), "left out: the column `Notes`");
}

#[test]
fn tag_tables_read_alike_however_they_are_saved() {
    let clean = "---,devcomment,TAG\n0,On fire,State.Burning\n1,,Slot.Two-hand\n";
    let json = r#"[{"Name":"0","Tag":"State.Burning","DevComment":"On fire"},{"Name":"1","Tag":"Slot.Two-hand"}]"#;
    check_sheet::<Tags>(clean, json, "Sheet", r#"(tags: {"State.Burning": "On fire", "Slot.Two-hand": ""})"#);
    let one_column = imported(&[("Sheet.csv", b"My tags\nTag\nA.B\nIt's\n".into())]);
    assert_is::<Tags>(&one_column.project, "Sheet", r#"(tags: {"A.B": ""})"#);
    assert_has(&one_column.text(), "row 4: `It's`, since a tag cannot hold quotes");
}

#[test]
fn actors_and_meta_data_read_alike_however_they_are_saved() {
    let clean = "Unit,Health,Move Speed,Icon\nOgre,90.5,3,ogre\nImp,5,,imp\n";
    let json = r#"[{"Name":"Ogre","Health":90.5,"Move Speed":3}]"#;
    let done = check_sheet::<Actor>(clean, json, "Ogre", r#"(attributes: {"Health": 90.5, "Move Speed": 3})"#);
    assert_is::<Actor>(&done.project, "Imp", r#"(attributes: {"Health": 5})"#);
    assert_is::<AttributeSet>(&done.project, "ImportedAttributes", r#"(attributes: {"Health": (), "Move Speed": ()})"#);

    let clean = "---,MinValue,basevalue,MaxValue\nVitals.Health,0,80.5,1\nTurret.Health,0,7,1\n";
    let json = r#"[{"Name":"Vitals.Health","BaseValue":80.5},{"Name":"Turret.Health","BaseValue":7}]"#;
    let done = check_sheet::<Actor>(clean, json, "Sheet", r#"(attributes: {"Health": 80.5, "Turret_Health": 7})"#);
    assert_is::<AttributeSet>(&done.project, "Vitals", r#"(attributes: {"Health": (default: 80.5)})"#);
    assert_has(&done.text(), "left out: `MinValue` and `MaxValue`");
}

#[test]
fn a_sheet_that_cannot_be_read_names_the_cause() {
    let texts: [(&str, &[u8], &str); 8] = [
        ("A.csv", b"Name,1,2\nBolt,5,#REF!", "row 2, column 3: `#REF!` is not a number"),
        ("A.csv", b"Name,1,2\nBolt,5,6\nbolt,1,2", "row 3, column 1: `bolt` is there twice"),
        ("A.csv", b"Name,1,2\nBolt,5,6,7", "row 2, column 4: `7` has no level above it"),
        ("A.csv", b"Name;1;2\nBolt;1,250;6", "`1,250` could have decimals or thousands"),
        ("A.csv", b"Name,Health,Mana\nOgre,5,6\nImp,lots,1", "row 3, column 2: `lots` is not a number"),
        ("A.csv", b"Name,1\nCaf\xe9,5", "line 2: this is not UTF-8 text"),
        ("A.csv", b"N\0,\x001\0\n\0", "not UTF-8 text"),
        ("A.json", b"[{\"Name\": \"Bolt\",}]", "at line 1 column 18"),
    ];
    for (name, bytes, cause) in texts {
        assert_has(imported(&[(name, bytes.into())]).files[0].failure.as_deref().unwrap_or_default(), cause);
    }
    let ini = "+GameplayTagList=(Tag=\"A\"\nrestrictedgameplaytaglist=(bAllow=False,tag=B)\n+GameplayTagRedirects=(OldTagName=X,NewTagName=Y)\n+GameplayTagRedirects=(OldTagName=Y,NewTagName=X)";
    let done = imported(&[("A.ini", ini.into())]);
    assert_is::<Tags>(&done.project, "A", r#"(tags: {"B": ""})"#);
    assert_has(&done.text(), "line 1: after the first `=`, at character 9, a bracket is never closed");
    assert_has(&done.text(), "the redirect of `X`, which leads into a loop");
}

fn exported(project: &Project, format: ExportFormat, file: &str) -> Vec<u8> {
    Exporter::of(project).unwrap().text(format, false, Some(Path::new(file))).into()
}

#[test]
fn any_tags_and_curves_survive_export_and_import() {
    let tags = prop::collection::btree_map("[a-z0-9火=;()-]{1,4}(\\.[a-z] ?[a-z0-9])?", "(?s).{0,12}", 1..6);
    let curves = prop::collection::btree_map("[-=+@'a-z0-9.,;\"火][a-z .]{0,5}", [-1e9..1e9, -1.0..1.0], 1..6);
    let config = Config { cases: 200, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() };
    let survive = TestRunner::new(config).run(&(tags, curves), |(tags, curves)| {
        let mut project = Project::default();
        project.update("Tags".into(), |file: &mut Tags| {
            file.tags = tags.iter().map(|(tag, comment)| (tag.as_str().into(), comment.replace('\0', ""))).collect();
            file.redirects.push(("Old.Name".into(), file.tags[0].0.clone()));
        });
        let keys = |[first, last]: [f64; 2]| vec![CurveKey::new(0.5, first), CurveKey::new(18.0, last)];
        project.update("Fire".into(), |table: &mut CurveTable| {
            table.curves = curves.iter().map(|(name, values)| (name.as_str().into(), keys(*values))).collect()
        });
        let csv = exported(&project, ExportFormat::UnrealCurves, "Fire.csv");
        let cells = csv::Reader::from_reader(&csv[..]).into_records().map(|row| row.unwrap()[0].to_owned());
        prop_assert!(!cells.into_iter().any(|name| name.starts_with(['=', '+', '-', '@'])));
        let back =
            imported(&[("Tags.ini", exported(&project, ExportFormat::UnrealTags, "")), ("Fire.csv", csv)]).project;
        prop_assert_eq!(asset::<Tags>(&back, "Tags"), asset::<Tags>(&project, "Tags"));
        prop_assert_eq!(asset::<CurveTable>(&back, "Fire"), asset::<CurveTable>(&project, "Fire"));
        Ok(())
    });
    survive.unwrap();
}

#[test]
fn a_curve_is_exported_with_a_value_at_every_level() {
    let mut project = Project::default();
    let curve = |keys: &[(f64, f64)]| keys.iter().map(|(x, y)| CurveKey::new(*x, *y)).collect();
    project.update("Fire".into(), |table: &mut CurveTable| {
        table.curves.set("Wall".into(), curve(&[(1.0, 4.0), (10.0, 13.0)]))
    });
    project.update("Ice".into(), |table: &mut CurveTable| table.curves.set("Shard".into(), curve(&[(2.5, 7.0)])));
    assert_eq!(
        exported(&project, ExportFormat::UnrealCurves, "all.csv"),
        b"Name,1,2.5,10\nFire.Wall,4,5.5,13\nIce.Shard,7,7,7\n"
    );
    assert_eq!(exported(&project, ExportFormat::UnrealCurves, "out/fire.csv"), b"Name,1,10\nWall,4,13\n");
}
