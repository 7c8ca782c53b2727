//! Several sheets about the same actors.

use gasworks_exchange::import::Arrival;
use gasworks_project::refactor::rename::Renaming;

use super::*;
use crate::cli::assert_has;

const DEFENCE: &str = include_str!("faults/Defence.csv");
const OFFENCE: &str = include_str!("faults/Offence.csv");

fn with(project: &Project, sheets: &[(&str, &str)]) -> Imported {
    let files: Vec<_> = sheets.iter().map(|(name, text)| (*name, text.as_bytes().to_vec())).collect();
    import_into(project, &files, false)
}

fn both() -> Project {
    with(&Project::default(), &[("Defence.csv", DEFENCE), ("Offence.csv", OFFENCE)]).project
}

#[track_caller]
fn assert_values(project: &Project, name: &str, values: &str) {
    assert_is::<Actor>(project, name, &format!("(attributes: {{{values}}})"));
}

#[test]
fn a_second_sheet_adds_to_the_same_actors_in_one_import_or_in_two() {
    let first = with(&Project::default(), &[("Defence.csv", DEFENCE)]).project;
    for project in [with(&first, &[("Offence.csv", OFFENCE)]).project, both()] {
        assert_eq!((project.bundle.names(Kind::Actor).count(), project.bundle.rules), (2, Rules::Standard));
        assert_values(&project, "Wolf", r#""Health": 80, "Armor": 5, "Power": 12, "Crit": 0.1"#);
        assert_values(&project, "Bear", r#""Health": 240, "Armor": 20, "Power": 30, "Crit": 0.05"#);
        for sheet in [("Defence.csv", DEFENCE), ("Offence.csv", OFFENCE)] {
            assert!(!with(&project, &[sheet]).changes);
        }
    }
}

#[test]
fn each_sheet_changes_only_its_own_columns_and_no_edit() {
    let mut project = both();
    project.update("Wolf".into(), |wolf: &mut Actor| wolf.attributes.set("Health".into(), 99.0.into()));
    let what = Referent::Asset(AssetId::new(Kind::Actor, "Bear"));
    let project = Renaming::new(what, "Grizzly").apply(&project).unwrap().project;

    let sheets = [("Defence.csv", "Name,Health\nWolf,85\nBear,250"), ("Speed.csv", "Name,Speed\nBear,3")];
    let done = with(&project, &sheets);
    assert_has(&done.text(), "left out: 85 for the `Health` of `Wolf`, since the project has 99");
    assert_has(&done.text(), "left out: the `Armor` of `Wolf`, which the sheet no longer gives");
    assert_values(&done.project, "Wolf", r#""Health": 99, "Power": 12, "Crit": 0.1"#);
    assert_values(&done.project, "Grizzly", r#""Health": 250, "Power": 30, "Crit": 0.05, "Speed": 3"#);
    assert!(!with(&done.project, &sheets).changes);

    let forced = import_into(&done.project, &[("Defence.csv", sheets[0].1.into())], true).project;
    assert_values(&forced, "Wolf", r#""Health": 85, "Power": 12, "Crit": 0.1"#);
}

#[test]
fn sheets_that_disagree_do_not_take_turns() {
    let tuning = ("Tuning.csv", "Name,Health\nWolf,90");
    let health = |done: &Imported| asset::<Actor>(&done.project, "Wolf").attributes[0].1.constant();
    let together = with(&both(), &[("Defence.csv", DEFENCE), tuning]);
    assert_has(&together.text(), "90 for the `Health` of `Wolf`, since in/Defence.csv has 80");
    assert_eq!(health(&together), Some(80.0));

    let later = with(&both(), &[tuning]);
    assert_eq!(health(&later), Some(90.0));
    assert!(!with(&later.project, &[("Defence.csv", DEFENCE), tuning]).changes);
    assert!(!with(&later.project, &[("Defence.csv", DEFENCE)]).changes);
    let tougher = with(&later.project, &[("Defence.csv", &DEFENCE.replace("80,5", "80,6"))]);
    assert_eq!((health(&tougher), tougher.arrivals().next().unwrap().1), (Some(90.0), Arrival::Updated));
}

#[test]
fn another_sheet_under_the_same_name_takes_nothing_away() {
    let mut project = Project::default();
    for sheet in [DEFENCE, OFFENCE, DEFENCE] {
        project = with(&project, &[("Sheet1.csv", sheet)]).project;
    }
    assert_values(&project, "Wolf", r#""Health": 80, "Armor": 5, "Power": 12, "Crit": 0.1"#);
}

#[test]
fn a_column_can_move_to_another_sheet() {
    let sheets = [("Defence.csv", "Name,Health,Armor,Crit\nWolf,80,5,0.2"), ("Offence.csv", "Name,Power\nWolf,12")];
    assert_values(&with(&both(), &sheets).project, "Wolf", r#""Health": 80, "Armor": 5, "Power": 12, "Crit": 0.2"#);
}

#[test]
fn an_actor_that_has_only_a_checksum_still_follows_its_sheet() {
    let mut project = with(&Project::default(), &[("Defence.csv", DEFENCE)]).project;
    let wolf: Asset = asset::<Actor>(&project, "Wolf").into();
    let stamped = origin::stamped(wolf.clone(), "in/Defence.csv: Wolf", origin::checksum(&wolf));
    project.set(&AssetId::new(Kind::Actor, "Wolf"), stamped);
    assert!(!with(&project, &[("Defence.csv", DEFENCE)]).changes);

    let project = with(&project, &[("Offence.csv", OFFENCE)]).project;
    let done = with(&project, &[("Defence.csv", &DEFENCE.replace("80", "81"))]);
    assert_eq!(done.arrivals().next().unwrap().1, Arrival::Updated);
    assert_values(&done.project, "Wolf", r#""Health": 81, "Armor": 5, "Power": 12, "Crit": 0.1"#);
}

#[test]
fn only_the_first_effects_from_unreal_set_the_rules() {
    let sheets = [("Defence.csv", DEFENCE), ("Xp.csv", "Name,1,2\nXp,0,5"), ("Tags.csv", "Tag,DevComment\nA,b")];
    let project = with(&Project::default(), &sheets).project;
    assert_eq!(project.bundle.rules, Rules::Standard);
    let done = import_into(&project, &[("Hit.uasset", uasset::effect("/Game/Hit", Vec::new()))], false);
    assert_eq!((done.project.bundle.rules, done.sets_rules), (Rules::Unreal, true));
}

#[test]
fn an_actor_of_the_projects_own_gains_the_sets_it_needs_and_keeps_what_it_inherits() {
    let own = r#"Bundle(format: 1, attribute_sets: {"Vitals": (attributes: {"Health": ()})}, actors: {
        "Beast": (data: {"loot": "hide"}, attribute_sets: ["Vitals"]), "Wolf": (parent: "Beast"),
    })"#;
    let done = with(&Bundle::from_ron(own).unwrap().into(), &[("Defence.csv", DEFENCE), ("Offence.csv", OFFENCE)]);
    assert_eq!(done.summary(), "1 actor added; 1 actor updated");
    assert_has(&done.text(), "updated: actor `Bear`\n  created: the attributes `Power` and `Crit`");
    let bundle = &done.project.bundle;
    let wolf = bundle.whole_actor(bundle.get(&"Wolf".into()).unwrap());
    assert_eq!(wolf.attribute_sets, Some(vec!["Vitals".into(), "ImportedAttributes".into()]));
    assert_eq!((wolf.attributes.len(), wolf.data.find(&"loot".into()).map(String::as_str)), (4, Some("hide")));
}
