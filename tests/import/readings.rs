//! Choosing how a sheet is read, and what the project remembers of that.

use gasworks_exchange::import::{CellRole, Choice, Holds};

use super::workbooks::{FIRE, xlsx};
use super::*;
use crate::cli::assert_has;

fn scanned(project: &Project, sandbox: &Sandbox) -> Scan {
    let mut scan = Scan::of(&[sandbox.path("in")], &Progress::default());
    scan.recall(project, None);
    scan
}

fn read(project: &Project, file: &str, bytes: impl AsRef<[u8]>, choices: &[(usize, Choice)]) -> Imported {
    let mut scan = scanned(project, &Sandbox::new().with(&format!("in/{file}"), bytes));
    for (sheet, choice) in choices {
        scan.choose(*sheet, *choice);
    }
    import(project, &scan, &|_| false)
}

fn chosen(text: &str, choices: &[Choice]) -> Project {
    read(&Project::default(), "S.csv", text, &Vec::from_iter(choices.iter().map(|choice| (0, *choice)))).project
}

#[test]
fn a_sheet_that_is_refused_or_misread_takes_the_reading_that_is_chosen() {
    let curves: [(&str, &[Choice], &str); 8] = [
        ("Bolt,10,14\nWall,3,4", &[Choice::Header(1)], r#""Wall": [(10, 3), (14, 4)]"#),
        ("Wave,Gold\n1,5\n2,8", &[Choice::Holds(Holds::Curves)], r#""Gold": [(1, 5), (2, 8)]"#),
        ("Unit,Health\nWolf,80", &[Choice::Holds(Holds::Constants)], r#""Wolf": [(1, 80)]"#),
        ("Name,1\nBolt,5\n\nName,3\nBolt,7", &[Choice::End(4)], r#""Bolt": [(1, 5)]"#),
        ("Name,1\nBolt,5\n\nName,3\nBolt,7", &[Choice::Header(4)], r#""Bolt": [(3, 7)]"#),
        ("Name,Code,1\nBig bolt,Bolt,5", &[Choice::Names(1)], r#""Bolt": [(1, 5)]"#),
        ("Name,1,2\nBolt,5,tbd", &[Choice::Column { column: 2, is_read: false }], r#""Bolt": [(1, 5)]"#),
        (
            "Name,1\nA,1\nB,2\nTotal,3",
            &[Choice::Row { row: 4, is_read: true }],
            r#""A": [(1, 1)], "B": [(1, 2)], "Total": [(1, 3)]"#,
        ),
    ];
    for (text, choices, ron) in curves {
        assert_is::<CurveTable>(&chosen(text, choices), "S", &format!("(curves: {{{ron}}})"));
    }
    let turned = chosen("What,Wolf,Bear\nHealth,80,240", &[Choice::NamesAcross(true)]);
    assert_is::<Actor>(&turned, "Bear", r#"(attributes: {"Health": 240})"#);
    let records = r#"[{"Name":"1","Gold":5},{"Name":"2","Gold":8}]"#;
    let down = read(&Project::default(), "S.json", records, &[(0, Choice::Holds(Holds::Curves))]).project;
    assert_is::<CurveTable>(&down, "S", r#"(curves: {"Gold": [(1, 5), (2, 8)]})"#);
    let list = chosen("State.Wet\nState.Dry", &[Choice::Holds(Holds::Tags)]);
    assert_is::<Tags>(&list, "S", r#"(tags: {"State.Wet": "", "State.Dry": ""})"#);
}

#[test]
fn the_outline_shows_how_far_a_refused_sheet_was_read() {
    let sandbox = Sandbox::new().with("in/S.csv", "Spells\nName,Note,1,2\nBolt,fast,5,tbd");
    let scan = scanned(&Project::default(), &sandbox);
    let outline = scan.sheets().next().unwrap().sheet.outline();
    let roles = [(1, 0), (2, 2), (3, 0), (3, 1), (3, 2)].map(|(row, column)| outline.role(row, column));
    assert_eq!(roles, [CellRole::LeftOut, CellRole::Header, CellRole::Name, CellRole::LeftOut, CellRole::Value]);
    assert_eq!((outline.holds, outline.fault), (Some(Holds::Curves), Some((3, 3))));
}

#[test]
fn a_reading_is_remembered_and_follows_its_rows_and_columns() {
    let book = |units: &str| xlsx(&[("Units", units), ("Scratch", FIRE)]);
    let choices = [
        (0, Choice::Row { row: 3, is_read: false }),
        (0, Choice::Column { column: 2, is_read: false }),
        (1, Choice::Holds(Holds::Nothing)),
    ];
    let first = read(&Project::default(), "B.xlsx", book("Name,Health,Dps\nWolf,80,9\nDummy,1,0"), &choices).project;

    let later = book("Pass 2\nName,Armor,Health,Dps\nBear,20,240,5\nWolf,5,85,9\nDummy,0,1,0");
    let done = read(&first, "B.xlsx", &later, &[]);
    assert_eq!(done.summary(), "1 actor added; 1 actor updated");
    assert_is::<Actor>(&done.project, "Wolf", r#"(attributes: {"Health": 85, "Armor": 5})"#);
    assert_has(&done.text(), "sheet Scratch\n  left out: this sheet, as chosen");
    assert!(!read(&done.project, "B.xlsx", &later, &[]).changes);

    let forgotten = read(&done.project, "B.xlsx", &later, &[(0, Choice::Automatic), (1, Choice::Automatic)]).project;
    assert!(forgotten.contains(&AssetId::new(Kind::Actor, "Dummy")));
    assert!(!forgotten.bundle.to_ron().contains("sheet_reading"));
}
