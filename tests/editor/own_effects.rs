//! An ability is one thing: its own effects are listed, edited, copied, renamed, moved and deleted with it.

use std::process::Command;

use egui::{Key, vec2};
use egui_kittest::kittest::NodeT;
use gasworks_core::authoring::*;
use gasworks_project::refactor::ownership::{Deletion, Duplication, Ownership};
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::{Disk, Document, Example, Folder, Item, Project, starter};
use tempfile::TempDir;

use super::window::{Window, name};

const KIT: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health", defeated: "Dead"),
    tags: {"Tags": (tags: {"Cooldown.Bolt": "", "Cooldown.Global": "", "Dead": ""})},
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Mana": (default: 100)})},
    effects: {
        "BoltCooldown": (duration: Seconds(4), granted_tags: ["Cooldown.Bolt", "Cooldown.Global"]),
        "BoltCost": (modifiers: [(attribute: "Mana", magnitude: -20)]),
        "BoltHit": (
            modifiers: [(attribute: "Health", magnitude: -30)],
            on_application: [ApplyEffect(effect: "Burn"), ApplyEffect(effect: "Singe")],
        ),
        "Burn": (duration: Seconds(2), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: -1)]),
        "Singe": (duration: Seconds(1)),
    },
    abilities: {
        "Bolt": (cost: "BoltCost", cooldown: "BoltCooldown", start: ["pay"], nodes: {
            "pay": Commit(then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "BoltHit")]),
        }),
        "Torch": (start: ["hit"], nodes: {"hit": Do(actions: [ApplyEffect(effect: "Burn")])}),
    },
)"#;

const OWN: [&str; 4] = ["BoltCost", "BoltCooldown", "BoltHit", "Singe"];

fn id(kind: Kind, name: &str) -> AssetId {
    AssetId::new(kind, name)
}

/// [`KIT`], with more assets at the top.
fn kit(more: &[(Kind, &str, &str)]) -> Project {
    let mut project = Project::from(Bundle::from_ron(KIT).unwrap());
    for (kind, name, text) in more {
        project.put(Item::new(*name, Folder::default(), Asset::from_ron(*kind, text).unwrap()));
    }
    project
}

fn own(project: &Project, ability: &str) -> Vec<String> {
    Ownership::of(project).effects(&id(Kind::Ability, ability)).iter().map(|own| own.id.name.to_string()).collect()
}

fn effects(project: &Project) -> Vec<&str> {
    project.bundle.names(Kind::Effect).map(Name::as_str).collect()
}

fn file_under(project: &mut Project, kind: Kind, name: &str, folder: &str) {
    let item = project.item(&id(kind, name)).unwrap();
    project.put(Item { folder: Folder::parse(folder).unwrap(), ..item });
}

fn on_bolt(project: Project) -> Window {
    let mut window = Window::new(Some(Document::unplaced(project)));
    window.open("Bolt");
    window
}

impl Window {
    fn listed_assets(&self) -> Vec<String> {
        let is_row = |name: &String| ["effect ", "ability ", "Group of "].iter().any(|start| name.starts_with(start));
        let rows = self.nodes().filter(|node| node.accesskit_node().role() != egui::accesskit::Role::Label);
        rows.map(|node| name(&node)).filter(is_row).collect()
    }

    fn previewed_asset(&self) -> String {
        self.harness.state().preview().expect("something is previewed").subject.name.to_string()
    }
}

#[test]
fn an_effect_belongs_to_the_one_ability_that_leads_to_it() {
    assert_eq!(own(&kit(&[]), "Bolt"), OWN);
    assert_eq!(own(&kit(&[]), "Torch"), [""; 0]);
    let with = |kind, text| own(&kit(&[(kind, "Other", text)]), "Bolt");
    // Reading an effect, or trying it out, takes nothing from its owner.
    assert_eq!(with(Kind::Scenario, r#"(script: [(do: [ApplyEffect(effect: "BoltHit")])])"#), OWN);
    assert_eq!(
        with(Kind::Effect, r#"(removes: [(effect: "BoltCooldown")], condition: "stacks_of(target, Singe)")"#),
        OWN
    );
    // What is shared shares all that it leads to.
    assert_eq!(with(Kind::Actor, r#"(effects: ["BoltHit"])"#), OWN[..2]);
    assert_eq!(with(Kind::Effect, r#"(parent: "BoltHit")"#), OWN[..2]);
    assert_eq!(with(Kind::Calculation, r#"(actions: [ApplyEffect(effect: "Singe")])"#), OWN[..3]);
    assert_eq!(with(Kind::Ability, r#"(cost: "boltcost")"#), OWN[1..]);

    let looping = r#"(parent: "Base", area: (effect: "BoltHit", radius: 1))"#;
    assert_eq!(own(&kit(&[(Kind::Effect, "Singe", looping), (Kind::Effect, "Base", "()")]), "Bolt"), OWN);
    let stray = r#"(on_application: [ApplyEffect(effect: "B"), ApplyEffect(effect: "Singe")])"#;
    let strays = [(Kind::Effect, "A", stray), (Kind::Effect, "B", r#"(on_application: [ApplyEffect(effect: "A")])"#)];
    assert_eq!(own(&kit(&strays), "Bolt"), OWN[..3]);
}

#[test]
fn one_that_is_filed_elsewhere_under_its_own_name_is_meant_for_anyone() {
    let mut project = kit(&[]);
    for effect in OWN {
        file_under(&mut project, Kind::Effect, effect, "effects");
    }
    assert_eq!(own(&project, "Bolt"), OWN[..3]);
    assert_eq!(own(&starter(), "Fireball"), ["FireballCost", "FireballCooldown", "Fireball"]);
}

#[test]
fn every_ability_of_every_game_can_be_copied_renamed_and_deleted_again() {
    for original in Example::ALL.map(Example::project).into_iter().chain([starter()]) {
        let ownership = Ownership::of(&original);
        for ability in original.ids().filter(|id| id.kind == Kind::Ability) {
            let (mut project, own_effects) = (original.clone(), ownership.effects(ability));
            Duplication::new(&project, ability, own_effects).apply(
                &mut project,
                &"Twin".into(),
                original.folder(ability),
            );
            let twin = Referent::Asset(id(Kind::Ability, "Twin"));
            let renamed = Renaming { with_own: true, ..Renaming::new(twin, "Double") }.apply(&project).unwrap();
            assert_eq!(renamed.left_behind, []);
            let (mut project, double) = (renamed.project, id(Kind::Ability, "Double"));
            assert_eq!(own(&project, "Double").len(), own_effects.len(), "{ability}");
            assert!(own(&project, "Double").iter().all(|effect| effect.starts_with("Double")), "{ability}");
            Deletion::new(&project, &[double], &Ownership::of(&project)).apply(&mut project);
            assert_eq!(project.changed_since(&original), [], "{ability}");
        }
    }
}

#[test]
fn the_list_nests_own_effects_and_groups_a_project_with_no_folders_by_kind() {
    let mut window = Window::new(Some(Document::unplaced(kit(&[]))));
    let rows = |window: &Window| window.listed_assets().join(", ");
    let folded = "Group of abilities, ability Bolt, ability Torch, Group of effects, effect Burn";
    assert!(rows(&window).starts_with(folded), "{}", rows(&window));

    // A search finds what is folded away, and opening that shows it.
    window.open("Singe");
    assert!(
        rows(&window).contains("Bolt, effect BoltCost, effect BoltCooldown, effect BoltHit, effect Singe, ability")
    );
    let bolt = window.rect_of("ability Bolt");
    window.click_at(bolt.left_center() + vec2(24.0, 0.0));
    assert!(rows(&window).starts_with(folded));
    assert_eq!(window.previewed_asset(), "Singe");

    window.nodes().find(|node| name(node) == "ability Bolt").unwrap().focus();
    window.harness.run();
    window.press(Key::ArrowRight);
    window.see("effect BoltCost");
    window.press(Key::ArrowLeft);
    assert!(rows(&window).starts_with(folded));
    window.click("Group of abilities");
    assert!(!window.shows("ability Torch"));
}

#[test]
fn a_folded_row_has_the_marks_of_what_it_hides() {
    let mut window = Window::new(Some(Document::unplaced(kit(&[(Kind::Effect, "Singe", r#"(chance: "1 +")"#)]))));
    let marks = |window: &Window, row: &str| {
        window.nodes().find(|node| name(node) == row).unwrap().accesskit_node().description().unwrap_or_default()
    };
    assert_eq!([marks(&window, "ability Bolt"), marks(&window, "ability Torch")], ["Has errors", ""]);
    window.open("BoltCost");
    window.fill("Magnitude", "-5");
    assert_eq!([marks(&window, "ability Bolt"), marks(&window, "effect BoltCost")], ["", "Has unsaved changes"]);
    window.click("Group of abilities");
    assert_eq!(marks(&window, "Group of abilities"), "Has errors and unsaved changes");
    window.click("Group of effects");
    assert_eq!(marks(&window, "Group of effects"), "");
}

#[test]
fn a_long_name_in_a_narrow_panel_takes_more_of_its_row() {
    let width_for = |attribute: &str| {
        let hit = format!(r#"(modifiers: [(attribute: "{attribute}", magnitude: -30)])"#);
        let mut window = on_bolt(kit(&[(Kind::Effect, "BoltHit", &hit)]));
        window.click("Hit");
        let (picker, next) = (window.rect_of("Attribute"), window.rect_of("Operation"));
        assert!(!picker.intersects(next));
        picker.width()
    };
    assert!(width_for("CriticalStrikeDamage") > width_for("Mana") + 50.0);
}

#[test]
fn several_abilities_are_deleted_with_what_only_they_name() {
    let reset = r#"(on_end: [RemoveEffects(matching: (effect: "BoltCooldown"))])"#;
    let project = kit(&[(Kind::Ability, "Reset", reset)]);
    let left_by = |names: &[&str]| {
        let (mut after, ids) = (project.clone(), Vec::from_iter(names.iter().map(|name| id(Kind::Ability, name))));
        Deletion::new(&project, &ids, &Ownership::of(&project)).apply(&mut after);
        effects(&after).join(" ")
    };
    assert_eq!(left_by(&["Bolt"]), "BoltCooldown Burn");
    assert_eq!(left_by(&["Bolt", "Reset"]), "Burn");
}

#[test]
fn an_own_effect_is_edited_under_its_node_and_in_the_form_without_leaving_the_ability() {
    let mut window = on_bolt(kit(&[]));
    let node = window.rect_of("Node hit");
    window.click_at(node.center_top() + vec2(0.0, 10.0));
    window.fill("Magnitude", "-45");
    assert_eq!(window.effect("BoltHit").modifiers[0].magnitude, Formula::from(-45.0));
    window.see("Open Singe by itself");
    window.scroll_to("Add component");
    window.choose("Add component", "Chance");
    assert!(window.effect("BoltHit").chance.is_some());
    assert_eq!(window.previewed_asset(), "Bolt");
    window.see("Remove Chance");

    window.command("Show as a form");
    window.click("Its cooldown");
    window.click("Remove Cooldown.Global");
    assert_eq!(window.effect("BoltCooldown").granted_tags, ["Cooldown.Bolt".into()]);
    let steps = ["change Granted tags in BoltCooldown", "add Chance in BoltHit", "change Magnitude in BoltHit"];
    assert_eq!(window.undo_all(), steps);
    assert_eq!(window.previewed_asset(), "Bolt");
}

#[test]
fn a_picker_makes_an_own_effect_from_a_template_in_one_step() {
    let mut window = on_bolt(kit(&[]));
    window.open("Torch");
    window.pick("Effect", "new hit");
    assert_eq!(own(window.document().project(), "Torch"), ["TorchHit"]);
    assert_eq!(window.previewed_asset(), "Torch");
    window.click("Effect");
    window.write("scorch");
    window.click("New damage over time");
    assert!(window.effect("TorchScorch").period.is_some());
    window.pick("Effect", "new burst");
    assert_eq!(own(window.document().project(), "Torch"), ["TorchBurst", "TorchBurstHit"]);
    window.see_health(100.0, 80.0);
    assert_eq!(
        window.undo_all(),
        ["TorchBurst", "TorchScorch", "TorchHit"].map(|name| format!("create {name} in Torch"))
    );
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn a_duplicate_has_its_own_effects_and_its_own_cooldown_tag() {
    let mut window = on_bolt(kit(&[(Kind::Effect, "FrostCost", "()")]));
    window.command("Duplicate");
    window.write("Frost");
    window.see("With it: FrostCost2, FrostCooldown, FrostHit, FrostSinge and Cooldown.Frost.");
    window.press(Key::Enter);
    let project = window.document().project().clone();
    assert_eq!(own(&project, "Frost"), ["FrostCost2", "FrostCooldown", "FrostHit", "FrostSinge"]);
    assert_eq!(own(&project, "Bolt"), OWN);
    assert_eq!(window.effect("FrostCooldown").granted_tags, ["Cooldown.Frost".into(), "Cooldown.Global".into()]);
    assert!(project.declared_tags().any(|(tag, ..)| tag.as_str() == "Cooldown.Frost"));
    assert_eq!(window.undo_all(), ["duplicate Bolt"]);
    assert!(!window.document().has_unsaved_work());

    window.open("Bolt");
    window.command("Duplicate");
    window.choose("Copy its own effects too", "Duplicate");
    assert_eq!(window.asset::<Ability>("Bolt2"), window.asset::<Ability>("Bolt"));
}

#[test]
fn a_rename_carries_names_and_files_and_leaves_one_that_would_clash() {
    let folder = TempDir::new().unwrap();
    let has = |file: &str| folder.path().join(file).exists();
    Document::unplaced(kit(&[(Kind::Effect, "ZapCost", "()")])).save_as(folder.path()).unwrap();
    let mut window = Window::on(&folder);
    window.open("BoltHit");
    window.right_click(window.place_of("ability Bolt"));
    window.click("Rename…");
    window.write("Zap");
    window.see("With it: ZapCooldown, ZapHit and Cooldown.Zap.");
    window.see("“BoltCost” keeps its name: the effect “ZapCost” already exists.");
    window.press(Key::Enter);
    assert_eq!(own(window.document().project(), "Zap"), ["BoltCost", "ZapCooldown", "ZapHit", "Singe"]);
    assert_eq!(window.effect("ZapCooldown").granted_tags[0], "Cooldown.Zap".into());
    assert_eq!(window.previewed_asset(), "ZapHit");
    window.ctrl(Key::S);
    assert!(has("ZapHit.effect.ron") && !has("BoltHit.effect.ron"));

    assert_eq!(window.undo_all(), ["rename ability Bolt to Zap"]);
    assert_eq!(window.previewed_asset(), "BoltHit");
    window.ctrl(Key::S);
    assert!(!has("ZapHit.effect.ron") && has("BoltHit.effect.ron"));
    assert_eq!(own(&Disk::open(folder.path()).unwrap().saved, "Bolt"), OWN);
}

#[test]
fn the_command_renames_own_effects_only_when_asked() {
    let folder = TempDir::new().unwrap();
    Document::unplaced(kit(&[])).save_as(folder.path()).unwrap();
    let rename = |words: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gasworks"));
        command.arg("rename").arg(folder.path()).args(words.split(' ')).output().unwrap().status.code()
    };
    let own_of = |ability| own(&Disk::open(folder.path()).unwrap().saved, ability);
    assert_eq!(rename("ability Bolt Zap --with-own"), Some(0));
    assert_eq!(own_of("Zap"), ["ZapCost", "ZapCooldown", "ZapHit", "Singe"]);
    assert_eq!(rename("ability Zap Arc"), Some(0));
    assert_eq!(own_of("Arc"), ["ZapCost", "ZapCooldown", "ZapHit", "Singe"]);
    assert_eq!(rename("effect Singe Char --with-own"), Some(2));
}

#[test]
fn a_move_takes_what_is_beside_the_ability() {
    let mut project = kit(&[]);
    file_under(&mut project, Kind::Effect, "BoltCost", "costs");
    file_under(&mut project, Kind::Ability, "Torch", "tools");
    let mut window = on_bolt(project);
    let folders =
        |window: &Window| OWN.map(|name| window.document().project().folder(&id(Kind::Effect, name)).to_string());
    window.command("Move to folder");
    window.see("With it: BoltCooldown, BoltHit and Singe.");
    window.enter("mage");
    assert_eq!(folders(&window), ["costs", "mage", "mage", "mage"]);
    window.open("Singe");
    window.drag_between(window.place_of("ability Bolt"), window.place_of("tools"));
    assert_eq!(folders(&window), ["costs", "tools", "tools", "tools"]);
    assert_eq!(window.undo_all(), ["move Bolt", "move Bolt"]);
}

#[test]
fn deleting_takes_what_nothing_else_uses() {
    let mut window =
        on_bolt(kit(&[(Kind::Scenario, "Trial", r#"(script: [(do: [ApplyEffect(effect: "BoltHit")])])"#)]));
    window.choose("Edit", "Delete…");
    window.see("With it: BoltCost, BoltCooldown, Cooldown.Bolt and Cooldown.Global.");
    window.see("BoltHit stays, since Trial names it.");
    window.see("Singe stays, since BoltHit names it.");
    window.click("Delete");
    assert_eq!(effects(window.document().project()), ["BoltHit", "Burn", "Singe"]);
    assert_eq!(window.undo_all(), ["delete Bolt"]);

    window.open("Bolt");
    window.choose("Edit", "Delete…");
    window.choose("Delete its own effects too", "Delete");
    assert_eq!(effects(window.document().project()).len(), 5);
}

#[test]
fn a_name_that_may_be_hidden_in_broken_text_is_never_deleted() {
    let reader = r#"(condition: "stacks_of(target, Singe) +", application: (ignore: ["Cooldown.Bolt"]))"#;
    let (mut project, bolt) = (kit(&[(Kind::Effect, "Odd", reader)]), id(Kind::Ability, "Bolt"));
    project.retype(&id(Kind::Ability, "Torch"), r#"(cost: "BoltCost" "#);
    Deletion::new(&project, &[bolt], &Ownership::of(&project)).apply(&mut project);
    assert_eq!(effects(&project), ["BoltCost", "Burn", "Odd", "Singe"]);
    assert!(project.declared_tags().any(|(tag, ..)| tag.as_str() == "Cooldown.Bolt"));
}

#[test]
fn tags_named_after_an_ability_are_copied_unless_something_else_uses_them() {
    let mut project = kit(&[(Kind::Ability, "Parry", r#"(cancel_tags: ["Kind.Bolt"])"#)]);
    project.update("Bolt".into(), |bolt: &mut Ability| bolt.tags = vec!["Ability.Bolt".into(), "Kind.Bolt".into()]);
    project.update("Singe".into(), |singe: &mut Effect| singe.granted_tags = vec!["State.BoltSinge".into()]);
    let mut window = on_bolt(project);
    window.command("Duplicate");
    window.enter("Frost");
    assert_eq!(window.asset::<Ability>("Frost").tags, ["Ability.Frost".into(), "Kind.Bolt".into()]);
    assert_eq!(window.effect("FrostSinge").granted_tags, ["State.FrostSinge".into()]);

    window.right_click(window.place_of("Tab of Frost"));
    window.click("Rename…");
    window.enter("Ice");
    assert_eq!(window.asset::<Ability>("Ice").tags, ["Ability.Ice".into(), "Kind.Bolt".into()]);
    assert_eq!(window.effect("IceSinge").granted_tags, ["State.IceSinge".into()]);
}
