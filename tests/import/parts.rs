//! Importing a part of an Unreal project, or the whole of it after changes here, takes nothing away.

use gasworks_exchange::import::Arrival;
use gasworks_project::edit::{pools, to_do};
use gasworks_project::refactor::rename::Renaming;

use super::code::vitals;
use super::uasset::{Property::*, *};
use super::whole_project::game;
use super::*;
use crate::cli::assert_has;

fn game_with_code() -> Vec<(&'static str, Vec<u8>)> {
    let tag = |name: &str| format!("UE_DEFINE_GAMEPLAY_TAG({name}, \"Native.{name}\")").into_bytes();
    let abilities = vec![("Abilities", Array(vec![Object("/Game/Bolt.Bolt_C")]))];
    let imp = ("Content/Imp.uasset", blueprint(1013, "/Game/Imp", "/Script/Engine.Character", abilities, &[]));
    [game(), vitals(80), vec![imp], vec![("Source/Game/One.cpp", tag("One")), ("Source/Game/Two.cpp", tag("Two"))]]
        .concat()
}

fn on_disk(files: Files) -> Sandbox {
    files.iter().fold(Sandbox::new(), |sandbox, (name, bytes)| sandbox.with(&format!("in/{name}"), bytes))
}

#[test]
fn no_file_or_folder_of_a_project_changes_what_the_whole_gave() {
    let files = game_with_code();
    let sandbox = on_disk(&files);
    let project = import_path(&Project::default(), &sandbox.path("in"), false).project;
    for part in files.iter().map(|(name, _)| *name).chain(["Content", "Source", "Source/Game", "Plugins/Extra"]) {
        let again = import_path(&project, &sandbox.path(&format!("in/{part}")), false);
        let is_calm = again.arrivals().all(|(_, arrival)| *arrival == Arrival::Unchanged);
        assert!(!again.changes && is_calm, "{part}\n{}", again.text());
    }
}

#[test]
fn one_ability_finds_its_montage_in_the_project_round_it() {
    let sandbox = on_disk(&game());
    let [whole, alone] = ["in", "in/Content/Bolt.uasset"]
        .map(|part| import_path(&Project::default(), &sandbox.path(part), false).project);
    assert_eq!(asset::<Ability>(&alone, "Bolt"), asset::<Ability>(&whole, "Bolt"));
    assert_eq!(placeholders(&alone), ["Hit", "Price", "Bolt"]);
    assert_eq!(alone.bundle.names(Kind::Actor).count(), 0);
}

#[test]
fn a_file_that_is_taken_out_of_its_project_replaces_nothing_with_less() {
    let files = game_with_code();
    let project = imported(&files).project;
    let mut withheld = Vec::new();
    for file in files.iter().filter(|(name, _)| !name.ends_with(".ini")) {
        let again = import_into(&project, std::slice::from_ref(file), false);
        assert!(!again.changes, "{}", again.text());
        withheld
            .extend(again.arrivals().filter(|(_, arrival)| *arrival == Arrival::Withheld).map(|(id, _)| id.clone()));
    }
    let names: Vec<&str> = withheld.iter().map(|id| id.name.as_str()).collect();
    assert_eq!(names, ["Hero", "Bolt", "Vitals", "Imp"]);

    let bolt: Vec<_> = files.iter().filter(|(name, _)| name.ends_with("Bolt.uasset")).cloned().collect();
    assert_has(&import_into(&project, &bolt, false).text(), "kept: ability `Bolt`: it was made from more than these");
    let overwritten = import_into(&project, &bolt, true);
    assert_eq!(overwritten.arrivals().next().unwrap().1, Arrival::Overwritten);
    assert_eq!(asset::<Ability>(&overwritten.project, "Bolt"), asset::<Ability>(&imported(&bolt).project, "Bolt"));
}

#[test]
fn a_montage_that_is_cut_short_is_an_error_and_its_ability_stays() {
    let mut files = game();
    let project = imported(&files).project;
    files.iter_mut().filter(|(name, _)| name.ends_with("Cast.uasset")).for_each(|(_, bytes)| _ = bytes.pop());
    let again = import_into(&project, &files, false);
    assert_eq!((again.changes, again.failures()), (false, 1), "{}", again.text());
    files.retain(|(name, _)| !name.ends_with("Bolt.uasset"));
    assert_eq!(imported(&files).failures(), 1);
}

#[test]
fn a_renamed_attribute_or_tag_does_not_come_back() {
    let rename = |project: Project, what: Referent, to: &str| Renaming::new(what, to).apply(&project).unwrap().project;
    let mut project = imported(&game_with_code()).project;
    for (old, new) in [("Mana", "Power"), ("Power", "Energy"), ("MaxHealth", "Vigour")] {
        project = rename(project, Referent::Attribute(old.into()), new);
    }
    project = rename(project, Referent::Tag("State.Casting".into()), "State.Busy");
    project.update("ImportedTags".into(), |file: &mut gasworks_core::authoring::Tags| {
        file.redirects.set("State.Casting".into(), "State.Busy".into())
    });
    let again = import_into(&project, &game_with_code(), false);
    assert!(!again.changes && again.arrivals().all(|(_, arrival)| *arrival == Arrival::Unchanged), "{}", again.text());

    let newer = [vitals(90), vec![("Content/Sip.uasset", effect("/Game/Sip", vec![adding("Mana", scalable(3.0))]))]];
    let project = import_into(&project, &newer.concat(), false).project;
    assert_is::<Effect>(&project, "Sip", r#"(modifiers: [(attribute: "Energy", magnitude: 3)])"#);
    assert_eq!(project.attribute(&"Vigour".into()).unwrap().default, Number(90.0));
    assert!(project.attribute(&"Mana".into()).is_none());
}

#[test]
fn pools_are_bounded_only_when_that_is_asked_for() {
    let mut project = imported(&vitals(80)).project;
    let set = project.item(&AssetId::new(Kind::AttributeSet, "Vitals")).unwrap().asset;
    assert_eq!(to_do::tasks(&set)[0], "not known: how code bounds and fills `Health`");
    assert_eq!(project.attribute(&"Health".into()).unwrap().max, None);
    pools::bound_and_fill(&mut project, &"Vitals".into());
    let health = project.attribute(&"Health".into()).unwrap();
    assert_eq!((&health.min, &health.max), (&Some(0.0.into()), &Some("self.MaxHealth".into())));
    assert!(health.starts_full && !project.attribute(&"Mana".into()).unwrap().starts_full);
    assert!(!import_into(&project, &vitals(80), false).changes);
}

#[test]
fn a_character_that_names_one_of_a_data_assets_sets_says_so() {
    let set = Struct(vec![("StartupAbilities", Array(vec![Object("/Game/Bolt.Bolt_C")]))]);
    let kits = vec![("Kits", Pairs(vec![(Enum("ERole::Mage"), set)]))];
    let mage = vec![("Role", Enum("ERole::Mage")), ("DefaultAttributes", Object("/Game/Stats.Stats_C"))];
    let files = [
        ("Content/Roles.uasset", object(1013, "/Game/Roles", "/Script/Game.Roles", kits, &[])),
        ("Content/Witch.uasset", blueprint(1013, "/Game/Witch", "/Script/Engine.Character", mage, &[])),
    ];
    let done = imported(&[game(), files.into()].concat());
    assert_has(&done.text(), "not known: whether code gives it what `Roles_Mage` has, as its `Role` suggests");
}
