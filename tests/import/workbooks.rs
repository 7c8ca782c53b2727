//! `.xlsx` and `.ods` files, as spreadsheets and scripts write them.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Chart, ChartType, ExcelDateTime, Format, Formula, Workbook, Worksheet};
use zip::write::SimpleFileOptions;

use super::*;
use crate::cli::assert_has;

pub const FIRE: &str = "Name,1,2\nBolt,10,20";
const FIRE_RON: &str = r#"(curves: {"Bolt": [(1, 10), (2, 20)]})"#;

/// Commas part the cells, and what reads as a number is one.
fn fill<'w>(workbook: &'w mut Workbook, name: &str, cells: &str) -> &'w mut Worksheet {
    let sheet = workbook.add_worksheet().set_name(name).unwrap();
    for (line, row) in cells.lines().zip(0..) {
        for (text, column) in line.split(',').zip(0..) {
            match text.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, text).unwrap(),
            };
        }
    }
    sheet
}

fn built(build: impl FnOnce(&mut Workbook)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    build(&mut workbook);
    workbook.save_to_buffer().unwrap()
}

pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    built(|workbook| {
        for (name, cells) in sheets {
            fill(workbook, name, cells);
        }
    })
}

fn zipped(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// With each of its parts passed through `change`.
pub fn rewritten(workbook: &[u8], change: impl Fn(String) -> String) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    let names: Vec<String> = zip.file_names().map(|name| name.unwrap().into_owned()).collect();
    let texts = names.iter().map(|name| change(std::io::read_to_string(zip.by_name(name).unwrap()).unwrap()));
    let texts: Vec<String> = texts.collect();
    zipped(&Vec::from_iter(names.iter().zip(&texts).map(|(name, text)| (name.as_str(), text.as_bytes()))))
}

/// The rows of a table. A cell that starts with `<` is its own XML.
fn ods_rows(cells: &str) -> String {
    let cell = |text: &str| match text.parse::<f64>() {
        _ if text.starts_with('<') => text.to_owned(),
        _ if text.is_empty() => "<table:table-cell/>".to_owned(),
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        Err(_) => format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#),
    };
    let row =
        |line: &str| format!("<table:table-row>{}</table:table-row>", String::from_iter(line.split(',').map(cell)));
    cells.lines().map(row).collect()
}

/// Each table has the style of its own name, and `Secret` is hidden.
fn ods(tables: &[(&str, String)]) -> Vec<u8> {
    let table = |(name, rows): &(&str, String)| {
        format!(r#"<table:table table:name="{name}" table:style-name="{name}">{rows}</table:table>"#)
    };
    let style = r#"<style:style style:name="Secret"><style:table-properties table:display="false"/></style:style>"#;
    let content = format!(
        "<office:document-content>{style}{}</office:document-content>",
        String::from_iter(tables.iter().map(table))
    );
    let mime = b"application/vnd.oasis.opendocument.spreadsheet";
    zipped(&[("mimetype", mime), ("META-INF/manifest.xml", b""), ("content.xml", content.as_bytes())])
}

#[test]
fn every_sheet_is_read_as_a_csv_would_be_and_a_bad_one_stops_no_other() {
    let sheets = [
        ("Fire", "Fire spells\n\n,Name,1,2\n,Bolt,10,20"),
        ("Xp", "Level,Needed\n1,0\n2,1.125"),
        ("Units", "Name,Health,Armor\nWolf,80,5\nBear,1250,20\nTotal,1330,25"),
        ("Labels", "Tag,DevComment\nState.Wet,Soaked"),
        ("Broken", "Name,1,2\nBolt,1,lots"),
        ("Changelog", "Version,Change\n1,First\n2,Second"),
        ("Ideas", "Nerf the wolf\nBuff the bear"),
        ("Sheet8", ""),
    ];
    let as_ods = ods(&sheets.map(|(name, cells)| (name, ods_rows(cells))));
    for (file, bytes) in [("Balance.xlsx", xlsx(&sheets)), ("Balance.ods", as_ods.clone()), ("Balance.XLSX", as_ods)] {
        let done =
            imported(&[(file, bytes), ("~$Balance.xlsx", b"lock".into()), (".~lock.Balance.ods#", b"lock".into())]);
        assert_is::<CurveTable>(&done.project, "Fire", FIRE_RON);
        assert_is::<CurveTable>(&done.project, "Xp", r#"(curves: {"Needed": [(1, 0), (2, 1.125)]})"#);
        assert_is::<Actor>(&done.project, "Bear", r#"(attributes: {"Health": 1250, "Armor": 20})"#);
        assert_is::<Tags>(&done.project, "Labels", r#"(tags: {"State.Wet": "Soaked"})"#);
        assert_has(&done.text(), &format!("in/{file}, sheet Broken\n  not read: cell C2: `lots` is not a number"));
        assert_has(&done.text(), "sheet Changelog\n  left out: this sheet, whose name says that it holds notes");
        assert_has(&done.text(), "sheet Ideas\n  left out: this sheet, which has no tags or numbers in it");
        assert_has(&done.summary(), "; 1 sheet not read");
        assert_eq!((done.files.len(), done.failures(), done.passed_over.files), (7, 1, 0));
    }
}

#[test]
fn a_lone_sheet_with_a_default_name_is_named_after_its_file() {
    for name in ["Sheet1", "Tabelle1", "Feuille 1", "Лист1"] {
        assert_is::<CurveTable>(
            &imported(&[("Ice.xlsx", xlsx(&[(name, FIRE), ("Sheet2", "")]))]).project,
            "Ice",
            FIRE_RON,
        );
    }
    let two = imported(&[("Ice.xlsx", xlsx(&[("Sheet1", FIRE), ("Sheet2", FIRE)]))]).project;
    assert_eq!(Vec::from_iter(two.bundle.names(Kind::CurveTable).map(Name::as_str)), ["Sheet1", "Sheet2"]);
}

#[test]
fn formats_formulas_and_merged_cells_give_the_values_that_are_shown() {
    let bytes = built(|workbook| {
        let cells = ",\nName,1,2,3,,Growth,1.1\nBolt,11,,,,Base,11,,,7\nCrit,,,\nWall,,,";
        let sheet = fill(workbook, "Fire", cells);
        sheet.merge_range(0, 0, 0, 3, "Fire spells", &Format::new()).unwrap();
        sheet.write_formula(2, 2, Formula::new("=B3*1.1").set_result("12.100000000000001")).unwrap();
        sheet.write_with_format(3, 1, 0.15, &Format::new().set_num_format("0%")).unwrap();
        sheet.write_with_format(3, 2, 1250, &Format::new().set_num_format("#,##0.00 €")).unwrap();
        sheet.write(3, 3, "1,5").unwrap();
        sheet.merge_range(4, 1, 4, 3, "", &Format::new()).unwrap().write(4, 1, 4).unwrap();
    });
    let done = imported(&[("Balance.xlsx", bytes)]);
    let ron = r#"(curves: {
        "Bolt": [(1, 11), (2, 12.1)], "Crit": [(1, 0.15), (2, 1250), (3, 1.5)], "Wall": [(1, 4), (2, 4), (3, 4)],
    })"#;
    assert_is::<CurveTable>(&done.project, "Fire", ron);
    assert_has(&done.text(), "left out: the column `Growth`, which is beside the table");
    assert_has(&done.text(), "left out: column J, which has no header");

    let merged =
        r#"<table:table-cell table:number-columns-spanned="2" office:value-type="percentage" office:value="0.5"/>"#;
    let blank = r#"<table:table-cell table:formula="of:=&quot;&quot;"><text:p/></table:table-cell>"#;
    let rows = ods_rows(&format!("Name,1,2\nCrit,{merged},<table:covered-table-cell/>\nBolt,3,{blank}"));
    let project = imported(&[("Balance.ods", ods(&[("Fire", rows)]))]).project;
    assert_is::<CurveTable>(&project, "Fire", r#"(curves: {"Crit": [(1, 0.5), (2, 0.5)], "Bolt": [(1, 3)]})"#);
}

#[test]
fn a_cell_that_has_no_number_is_named_with_the_cause() {
    let with =
        |cell: fn(&mut Worksheet)| built(|book| cell(fill(book, "Units", "Name,Health,Armor\nWolf,80,\nBear,90,")));
    let date = |sheet: &mut Worksheet| {
        let day = ExcelDateTime::from_ymd(2026, 3, 1).unwrap();
        sheet.write_with_format(2, 1, &day, &Format::new().set_num_format("d.m")).unwrap();
    };
    let uncalculated = with(|sheet| _ = sheet.write_formula(1, 2, "=B2*2").unwrap());
    let never_stored = r#"<table:table-cell table:formula="of:=2*3"/>"#;
    let truth = r#"<table:table-cell table:formula="of:=TRUE()" office:value-type="float" office:value="1"/>"#;
    let books = [
        (ods(&[("Fire", ods_rows(&format!("Name,1\nBolt,{truth}")))]), "cell B2: `TRUE` is not a number"),
        (with(date), "cell B3: `2026-03-01` is a date"),
        (with(|sheet| _ = sheet.write(2, 1, true).unwrap()), "cell B3: `TRUE` is not a number"),
        (with(|sheet| _ = sheet.write(2, 1, "1.250").unwrap()), "cell B3: `1.250` could have decimals or thousands"),
        (
            with(|sheet| _ = sheet.write_formula(1, 2, Formula::new("=1/0").set_result("#DIV/0!")).unwrap()),
            "cell C2: `#DIV/0!` is not a number: its formula has failed",
        ),
        (
            with(|sheet| _ = sheet.write_formula(2, 0, Formula::new("=Z9").set_result("#REF!")).unwrap()),
            "cell A3: `#REF!`",
        ),
        (
            rewritten(&uncalculated, |xml| xml.replace("</f><v>0</v>", "</f><v/>")),
            "cell C2: `=B2*2` is a formula whose",
        ),
        (uncalculated, "cell C2: `=B2*2` is a formula whose value was never stored"),
        (ods(&[("Fire", ods_rows(&format!("Name,1\nBolt,{never_stored}")))]), "cell B2: `=2*3` is a formula whose"),
    ];
    for (bytes, cause) in books {
        assert_has(&imported(&[("Balance.xlsx", bytes)]).text(), &format!("not read: {cause}"));
    }
}

#[test]
fn hidden_sheets_and_charts_are_left_out() {
    let bytes = built(|workbook| {
        fill(workbook, "Fire", FIRE);
        fill(workbook, "Secret", FIRE).set_hidden(true);
        let mut chart = Chart::new(ChartType::Line);
        chart.add_series().set_values("Fire!$B$2:$C$2");
        workbook.add_chartsheet().set_name("Plot").unwrap().insert_chart(0, 0, &chart).unwrap();
    });
    let done = imported(&[("A.xlsx", bytes), ("B.ods", ods(&[("Secret", ods_rows(FIRE))]))]);
    assert_eq!(done.summary(), "1 curve table added");
    for (sheet, reason) in
        [("xlsx, sheet Secret", "hidden"), ("ods, sheet Secret", "hidden"), ("sheet Plot", "a chart")]
    {
        assert_has(&done.text(), &format!("{sheet}\n  left out: this sheet, which is {reason}"));
    }
}

#[test]
fn a_sheet_that_spans_too_much_is_refused_before_it_is_unrolled() {
    let far = built(|workbook| {
        fill(workbook, "Huge", FIRE).write(1_048_575, 16_383, 1).unwrap();
        fill(workbook, "Fire", FIRE);
    });
    let block = |rows: u32, columns: u32, value: &str| {
        let cell =
            format!(r#"<table:table-cell table:number-columns-repeated="{columns}" {value}/><table:table-cell/>"#);
        format!(r#"<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>"#)
    };
    // LibreOffice ends each sheet with a block of empty cells like this one.
    let fire = ods_rows(FIRE) + &block(1_048_574, 16_383, "");
    let with = |huge: String| ods(&[("Huge", huge), ("Fire", fire.clone())]);
    let books = [
        (far, "cell XFD1048576 is beyond the 100000 rows and 1000 columns"),
        (with(block(1_000_000, 3, r#"office:value="1""#)), "cell C1000000 is beyond"),
        (with(block(99_000, 999, r#"office:value="1""#)), "it is too large"),
        (with(block(900, 900, &format!(r#"office:string-value="{}""#, "x".repeat(9000)))), "it is too large"),
        (with(block(1, 16_000, "").repeat(9000)), "it is too large"),
    ];
    for (bytes, cause) in books {
        let done = imported(&[("Balance.xlsx", bytes)]);
        assert_has(&done.text(), &format!("sheet Huge\n  not read: {cause}"));
        assert_is::<CurveTable>(&done.project, "Fire", FIRE_RON);
    }
}

#[test]
fn a_file_that_is_no_readable_workbook_says_why() {
    let whole = xlsx(&[("Fire", FIRE)]);
    let files = [
        (whole[..whole.len() / 2].to_vec(), "it is cut short or damaged"),
        (FIRE.into(), "it is not a workbook"),
        (Vec::new(), "it is empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".into(), "it has a password"),
        (zipped(&[("encrypted-package", b"?")]), "it has a password"),
        (
            zipped(&[("content.xml", b"?"), ("META-INF/manifest.xml", b"<manifest:encryption-data/>")]),
            "it has a password",
        ),
        (zipped(&[("readme.txt", b"Hello")]), "it is a zip archive, but not a workbook"),
        (zipped(&[("xl/sharedStrings.xml", &vec![b' '; 257 << 20])]), "it unpacks to more than 256 MB"),
    ];
    for (bytes, cause) in files {
        assert_has(&imported(&[("Balance.xlsx", bytes)]).text(), &format!("in/Balance.xlsx\n  not read: {cause}"));
    }
}

#[test]
fn a_damaged_workbook_is_refused_or_read_right() {
    for whole in [xlsx(&[("Fire", FIRE)]), ods(&[("Fire", ods_rows(FIRE))])] {
        for at in (0..whole.len()).step_by(whole.len() / 60) {
            let mut bytes = whole.clone();
            bytes[at] ^= 0x55;
            let done = imported(&[("Balance.xlsx", bytes)]);
            if done.failures() == 0 {
                assert_is::<CurveTable>(&done.project, "Fire", FIRE_RON);
            }
        }
    }
}
