//! Sheets as designers lay them out: each is read rightly, or refused with the place that is unclear.

use super::*;
use crate::cli::assert_has;

/// Its actors and curves on one line each, or why it was not read.
fn read(sheet: &str) -> Result<String, String> {
    let done = imported(&[("Sheet.csv", sheet.into())]);
    if let Some(failure) = done.files.iter().find_map(|file| file.failure.clone()) {
        return Err(failure);
    }
    let mut lines = Vec::new();
    for (name, actor) in done.project.bundle.all::<Actor>() {
        let values: Vec<_> = actor.attributes.iter().map(|(name, value)| format!("{name}={value}")).collect();
        lines.push(format!("{name}: {}", values.join(" ")));
    }
    for (name, keys) in done.project.bundle.all::<CurveTable>().flat_map(|(_, table)| table.curves.iter()) {
        let keys: Vec<_> = keys.iter().map(|key| format!("{}={}", key.level, key.value)).collect();
        lines.push(format!("{name}: {}", keys.join(" ")));
    }
    Ok(lines.join("\n"))
}

#[track_caller]
fn assert_all_give(sheets: &[&str], expected: &str) {
    for sheet in sheets {
        assert_eq!(read(sheet).as_deref(), Ok(expected), "{sheet}");
    }
}

#[track_caller]
fn assert_refused(sheet: &str, cause: &str) {
    assert_has(&read(sheet).expect_err(sheet), cause);
}

const BEASTS: &str = "Bear: Health=240 Power=30\nWolf: Health=80 Power=12";
const SPELLS: &str = "Bolt: 1=10 2=14 3=19\nWall: 1=4 2=6 3=9";

#[test]
fn actors_go_by_their_names_and_ids_are_no_attributes() {
    let sheets = [
        include_str!("faults/IdFirst.csv"),
        "#,Monster,Health,Power\n1,Wolf,80,12\n2,Bear,240,30",
        ",Name,Health,Power\n0,Wolf,80,12\n1,Bear,240,30",
        "Key,Unit Name,Health,Power\nu_01,Wolf,80,12\nu_02,Bear,240,30",
        "No.,Kind,Tierart,Health,Power\n1,Beast,Wolf,80,12\n2,Beast,Bear,240,30",
        "Type,Name,EnemyID,Health,Power\nSmall,Wolf,7,80,12\nLarge,Bear,8,240,30",
        "Health,Power,Name\n80,12,Wolf\n240,30,Bear",
        "---,Name,Health,Power\nWolf,Grey wolf,80,12\nBear,Cave bear,240,30",
        "Stat,Wolf,Bear\nHealth,80,240\nPower,12,30",
        "Saved,2 May\n,Defence,\nName,Health,Power,\n,hp,points,\nWolf,80,12,check this\nBear,240,30,",
    ];
    assert_all_give(&sheets, BEASTS);
    assert_all_give(&["ID,Name,1,2,3\n7,Bolt,10,14,19\n8,Wall,4,6,9"], SPELLS);
    assert_all_give(&["ID,Acid,Power\n101,5,6"], "101: Acid=5 Power=6");
}

#[test]
fn rows_and_columns_that_sum_up_are_passed_over() {
    let totals = include_str!("faults/Totals.csv");
    assert_has(&imported(&[("A.csv", totals.into())]).text(), "left out: row 4, `Total`, which sums up the others");
    let feet = [
        "Total,320,42",
        "TOTALS:,999,1",
        "Grand Total,320,42",
        "Summe,320,42",
        "합계,320,42",
        "Beasts total,320,42",
        ",320,42",
        "Sum,320,42\nAverage,160,21\nMin,80,12\nMax,240,30\nCount,2,2",
    ];
    for foot in feet {
        assert_all_give(&[&totals.replace("Total,320,42", foot)], BEASTS);
    }
    let others = [
        "ID,Name,Health,Power\n1,Wolf,80,12\n2,Bear,240,30\nTotal,,320,42",
        "Name,Health,Power,Total\nTotal,320,42,362\nWolf,80,12,92\nSubtotal,80,12,92\nBear,240,30,270",
    ];
    assert_all_give(&others, BEASTS);
    let curves = [
        "Name,1,2,3,Total\nBolt,10,14,19,43\nWall,4,6,9,19\nTotal,14,20,28,62",
        "Level,Bolt,Wall\n1,10,4\n2,14,6\n3,19,9\nTotal,43,19",
    ];
    assert_all_give(&curves, SPELLS);
    assert_all_give(&["Name,A,B\nX,1,2\nY,3,4\nZ,5,6\nYhteensä,9,12"], "X: A=1 B=2\nY: A=3 B=4\nZ: A=5 B=6");
}

#[test]
fn a_row_that_only_looks_like_a_total_stays() {
    for (sheet, rows) in [
        ("Name,A,B\nSmall,10,1\nMedium,20,2\nLarge,30,3", 3),
        ("Name,Health,Power\nRat,50,5\nWolf,100,10\nBear,150,15\nDragon,300,30", 4),
        ("Name,A,B\nSoma,7,1\nWolf,10,1\nBear,20,2\nSuma,4,4", 4),
        ("Name,A,B\nWeak,10,1\nAverage,20,2\nStrong,30,3", 3),
        ("Name,A,B\nWolf,10,1\nBear,20,2\nMax,15,7\nTotal Eclipse,9,9", 4),
        ("Name,1,2\nGain,1,2\nLoss,1,1\nTotal,5,9", 3),
        ("Stat,Value\nWalk,300\nRun,600\nMax,600", 3),
    ] {
        assert_eq!(read(sheet).unwrap().lines().count(), rows, "{sheet}");
    }
}

#[test]
fn levels_go_across_or_down_and_are_never_made_of_a_curve() {
    let sheets = [
        include_str!("faults/LevelsDown.csv"),
        "Damage by level\n\nLvl;Bolt;Notes;Wall\n3;19;;9\n1;10;weak;4\n2;14;;6",
        ",Bolt,Wall\nLevel 1,10,4\nLevel 2,14,6\nLevel 3,19,9",
        "Bolt,Wall,Level\n10,4,1\n14,6,2\n19,9,3",
        "Level,Bolt,Wall\n-,hp,hp\n１,１０,4\n2,14,6\n3,19,9",
        "Spell,1,2,3\nBolt,10,14,19\nWall,4,6,9",
    ];
    assert_all_give(&sheets, SPELLS);
    assert_all_give(&["Details,Values\nStat,Value\nSpeed,600"], "Speed: 1=600");
    assert_all_give(&["Level,A,B\n1,1,2\n2,1,2\n3,2,4\n4,4,8"], "A: 1=1 2=1 3=2 4=4\nB: 1=2 2=2 3=4 4=8");
    assert_refused("Name,1,2\nBolt,10,14\n\nName,5,10\nWall,4,6", "row 4, column 1: `Name` is there twice");
    assert_all_give(&["Level,Xp\n1,0\n2,50"], "Xp: 1=0 2=50");
    for sheet in [
        include_str!("faults/NoHeader.csv"),
        "Bolt,1,1.2,1.5\nWall,4,6,9",
        "Bolt,0,10,20\nWall,4,6,9",
        "Bolt,1\nWall,4",
    ] {
        assert_refused(sheet, "row 1, column 1: `Bolt` looks like a curve, and needs a row of levels above it");
    }
    assert_refused("Wave,Bolt,Wall\n1,10,4\n2,14,6", "`Wave` is over numbers; write `Level` there");
    assert_refused("Level,Bolt\n1,10\n\n2,lots", "row 4, column 2: `lots` is not a number");
}

#[test]
fn thousands_are_never_taken_for_decimals() {
    let both = "could have decimals or thousands; write it as 1.25 or as 1250";
    assert_refused(include_str!("faults/Thousands.csv"), &format!("row 3, column 2: `1.250` {both}"));
    for sheet in [
        "Name\tHealth\tGold\nDrake\t1.250\t3",
        "Name,Health,Gold\nDrake,\"1,250\",3",
        "Name,Health,Gold\nWolf,950,1\nDrake,1.250,3",
        "Name;Health;Crit\nWolf;950;0.5\nDrake;1.250;1",
        "Name,Health,Gold\nWolf,80,12\nDrake,1.250,30\nTitan,12.000,95",
        "Name;Health;Speed\nWolf;950;1,5\nDrake;1,250;2,5",
        "Name,1,2\nXp,950,1.250",
        "Stat,Value\nWolf,950\nDrake,1.250",
    ] {
        assert_refused(sheet, both);
    }
    assert_refused("Name,Health,Gold\nWolf,950,\nDrake,1,250,", "row 3, column 3: `250` may be the thousands");
    assert_refused("Name,Health,Gold\nWolf,950,12\nDrake,1.255,30", "`1.255` could have decimals or thousands");
    assert_all_give(&["Name,1,2,3\nRate,10,12.5,15.250"], "Rate: 1=10 2=12.5 3=15.25");
    let settled = [
        "Name;Health;Crit\nDrake;1.250;0,5",
        "Name,Health,Crit\nDrake,\"1,250\",0.5",
        "Name;Health;Crit\nDrake;1 250;0,5",
        "Name;Health;Crit\nDrake;1'250;0.5",
    ];
    assert_all_give(&settled, "Drake: Health=1250 Crit=0.5");
    assert_all_give(&["Name,Health,Speed\nWolf,950,1.125"], "Wolf: Health=950 Speed=1.125");
}

#[test]
fn an_abbreviation_is_no_set() {
    assert_all_give(&[include_str!("faults/Abbreviated.csv")], "Wolf: Max Health=80 Move Speed=420");
    let sheet = "Name,Min.Dmg.,Max.Dmg.,Armour. Pen,H.P.,Vitals.Max. Mana\nWolf,1,2,3,4,5";
    assert_all_give(&[sheet], "Wolf: Min Dmg=1 Max Dmg=2 Armour Pen=3 H P=4 Max Mana=5");
    let project = imported(&[("A.csv", sheet.into())]).project;
    assert_eq!(
        Vec::from_iter(project.bundle.names(Kind::AttributeSet).map(Name::as_str)),
        ["ImportedAttributes", "Vitals"]
    );
    assert_refused("Name,Max. Health,Max Health\nWolf,1,2", "`Max Health` is there twice");

    let done = import_into(&gasworks_project::starter(), &[("A.csv", "Actor,Max. Health\nWolf,80".into())], false);
    assert_is::<Actor>(&done.project, "Wolf", r#"(attributes: {"MaxHealth": 80})"#);
}

#[test]
fn a_quote_that_is_left_open_swallows_no_rows() {
    let open = include_str!("faults/OpenQuote.csv");
    for sheet in [open, &open.replace("charges", "\"charges\""), &open.replace(',', ";").replace('0', "0,5")] {
        assert_refused(sheet, "line 2: a quote opens a cell and is never closed");
    }
    assert_refused(&format!("{open}\""), "row 2, column 3: `hunts in packs` has whole rows inside it");
    assert_all_give(
        &["Name,Health,Power,Notes\nWolf,80,12,\"hunts\nin \"\"packs\"\"\"\nBear,240,30,6\" claws"],
        BEASTS,
    );
}
