//! A sheet's reading in the import dialog, and sheets that stay linked.

use std::fs;

use egui::Key;
use gasworks_core::authoring::{Actor, CurveTable};

use super::window::Window;
use crate::cli::Sandbox;
use crate::import::workbooks::xlsx;

fn balance(bolt: &str, wolf: &str) -> Vec<u8> {
    xlsx(&[("Fire", &format!("Name,1,2\nBolt,10,{bolt}")), ("Units", &format!("Name,Health,Armor\nWolf,{wolf}"))])
}

/// As spreadsheets save: a lock beside the file, and a new file renamed over it.
fn save(sandbox: &Sandbox, bytes: Vec<u8>) {
    fs::write(sandbox.path("~$Balance.xlsx"), "lock").unwrap();
    fs::write(sandbox.path("A1B2.tmp"), bytes).unwrap();
    fs::rename(sandbox.path("A1B2.tmp"), sandbox.path("Balance.xlsx")).unwrap();
}

impl Window {
    fn read_to_import(&mut self, sandbox: &Sandbox) {
        self.ctrl(Key::I);
        self.enter(sandbox.path("Balance.xlsx").to_str().unwrap());
    }

    fn bolt(&self) -> f64 {
        self.asset::<CurveTable>("Fire").curves[0].1.last().unwrap().value
    }

    fn wolf(&self) -> Vec<f64> {
        self.asset::<Actor>("Wolf").attributes.iter().filter_map(|(_, value)| value.constant()).collect()
    }
}

fn linked() -> Sandbox {
    let sandbox = Sandbox::new().with("Balance.xlsx", balance("20", "80,5"));
    sandbox.run("import p Balance.xlsx --link", 0);
    sandbox
}

#[test]
fn a_refused_sheet_is_mended_in_the_dialog_and_its_link_keeps_that_reading() {
    let book = |bolt: &str| {
        xlsx(&[("Fire", &format!("Name,1,2\nWall,4,tbd\nBolt,10,{bolt}")), ("Waves", "Name,Gold,Xp\nA,1,2")])
    };
    let sandbox = Sandbox::new().with("Balance.xlsx", book("20"));
    let mut window = Window::on(sandbox.path("p"));
    window.read_to_import(&sandbox);
    for text in ["Cell C2: “tbd” is not a number", "B1, header", "A3, name", "B3, value", "C2, refused"] {
        window.see(text);
    }
    window.click("Skip row 2");
    window.see("Gives the curve table “Fire”, with 1 curve");
    window.see("A2, left out");
    window.click("Keep linked");
    window.click("Sheet Waves");
    window.see("Gives the actor “A”");
    window.choose("Read as", "Skip");
    window.see("1 curve table added.");
    window.click("Import");
    window.see("Follows Fire in Balance.xlsx");

    save(&sandbox, book("35"));
    window.wait_until(|window| window.bolt() == 35.0);
    window.click("Show how Fire in Balance.xlsx is read");
    window.see("A2, left out");
    window.see("This would change nothing.");
    window.click("Cancel");
    assert_eq!(window.undo_all(), ["update from Balance.xlsx", "import 1 asset"]);
}

#[test]
fn the_dialog_reads_a_file_again_when_it_is_saved() {
    let sandbox = Sandbox::new().with("Balance.xlsx", balance("tbd", "80,5"));
    let mut window = Window::on(sandbox.path("p"));
    window.read_to_import(&sandbox);
    window.click("Sheet Units");
    window.choose("Read as", "Skip");
    save(&sandbox, balance("20", "80,5"));
    window.wait_until(|window| window.shows("1 curve table added."));
}

#[test]
fn a_save_is_one_step_that_stays_undone_and_opening_catches_up() {
    let sandbox = linked();
    let mut window = Window::on(sandbox.path("p"));
    assert!(!window.document().has_unsaved_work());
    save(&sandbox, balance("30", "90,5"));
    window.wait_until(|window| window.bolt() == 30.0);
    assert_eq!(window.wolf(), [90.0, 5.0]);
    window.open("Fire");
    assert_eq!(window.undo_all(), ["update from Balance.xlsx"]);
    window.see("Behind Fire in Balance.xlsx");
    assert_eq!(window.bolt(), 20.0);

    let reopened = Window::on(sandbox.path("p"));
    assert_eq!(reopened.bolt(), 30.0);
    reopened.see("Updated Fire and Wolf from Balance.xlsx");
}

#[test]
fn an_edit_here_stays_until_the_sheets_value_is_asked_for() {
    let sandbox = linked();
    let mut window = Window::on(sandbox.path("p"));
    window.open("Wolf");
    window.fill("Health", "70");
    window.see("Edited here, unlike Units in Balance.xlsx");
    save(&sandbox, balance("20", "95,6"));
    window.wait_until(|window| window.shows("Changed both here and in Units in Balance.xlsx"));
    assert_eq!(window.wolf(), [70.0, 6.0]);
    window.click("Replace the numbers here by those of Units in Balance.xlsx");
    assert_eq!(window.wolf(), [95.0, 6.0]);
    window.see("Follows Units in Balance.xlsx");
}

#[test]
fn a_sheet_that_cannot_be_read_is_noted_and_a_link_can_be_ended() {
    let sandbox = linked();
    let mut window = Window::on(sandbox.path("p"));
    window.open("Fire");
    save(&sandbox, balance("soon", "80,5"));
    window.wait_until(|window| window.shows("Cell C2: “soon” is not a number"));
    fs::remove_file(sandbox.path("Balance.xlsx")).unwrap();
    window.wait_until(|window| window.shows("There is no file ../Balance.xlsx"));
    assert!(!window.document().has_unsaved_work());

    window.click("End the link to Fire in Balance.xlsx");
    save(&sandbox, balance("40", "85,5"));
    window.wait_until(|window| window.wolf() == [85.0, 5.0]);
    assert!(window.bolt() == 20.0 && !window.shows("Fire in Balance.xlsx"));
}

#[test]
fn the_tables_are_saved_as_a_workbook() {
    let sandbox = linked();
    let mut window = Window::on(sandbox.path("p"));
    window.command("Tables");
    window.click("Workbook…");
    window.enter("Tuning");
    assert!(sandbox.run("import p p/Tuning.xlsx --dry-run", 0).out.contains("1 actor and 1 curve table unchanged"));
}

#[test]
fn a_table_of_abilities_says_how_many_it_gives() {
    let bundle = r#"Bundle(format: 2, abilities: {"Bolt": (), "Dash": ()})"#;
    let sandbox = Sandbox::new().with("p.bundle.ron", bundle);
    sandbox.run("export p.bundle.ron -o Balance.xlsx", 0);
    let mut window = Window::on(sandbox.path("p.bundle.ron"));
    window.read_to_import(&sandbox);
    window.see("Gives 2 abilities: Bolt and Dash");
}
