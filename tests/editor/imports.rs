//! Importing by menu and by dropping, and modifiers to and from Unreal.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, OutputCommand};
use gasworks_core::authoring::{Effect, Formula};

use super::window::{Window, unplaced};
use crate::cli::Sandbox;
use crate::import::uasset::Property::{Enum, Int};
use crate::import::uasset::{adding, effect, scalable};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn drop_on(window: &mut Window, path: PathBuf) {
    window.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    window.harness.run();
}

fn unreal_project() -> Sandbox {
    let stacks = [
        ("DurationPolicy", Enum("E::Infinite")),
        ("StackingType", Enum("E::AggregateByTarget")),
        ("StackLimitCount", Int(4)),
    ];
    Sandbox::new()
        .with(
            "Content/Hero/Plate.uasset",
            effect("/Game/Hero/Plate", [&stacks[..], &[adding("Plating", scalable(10.0))]].concat()),
        )
        .with("Content/Torn.uasset", &effect("/Game/Torn", Vec::new())[..150])
        .with("Config/DefaultGameplayTags.ini", "+GameplayTagList=(Tag=\"State.Plated\",DevComment=\"\")")
}

#[test]
fn dropped_folders_are_reported_first_and_come_in_as_one_step() {
    for document in [Some(unplaced("Bundle(format: 1)")), None] {
        let (sources, mut window) = (unreal_project(), Window::new(document));
        let before = window.document().project().clone();
        drop_on(&mut window, sources.path("Content"));
        drop_on(&mut window, sources.path("Config"));
        window.see("1 effect and 1 tag file added; 1 file not read");
        window.see("Not read: it is truncated");
        window.see("Created: the attribute “Plating”");
        assert_eq!(*window.document().project(), before);

        window.click("Import");
        window.see("Curve of target.Plating: 0 → 40");
        assert_eq!(window.undo_all(), ["import 3 assets"]);
        assert_eq!(*window.document().project(), before);
    }
}

#[test]
fn an_edited_asset_is_overwritten_only_when_that_is_ticked() {
    let (sources, mut window) = (unreal_project(), Window::small());
    let import = |window: &mut Window| {
        window.ctrl(Key::I);
        window.enter(sources.path("Content/Hero").to_str().unwrap());
    };
    import(&mut window);
    window.click("Import");
    window.fill("Magnitude", "25");

    import(&mut window);
    window.see("It was edited here, and the source has not changed.");
    window.see("This would change nothing.");
    window.click("Overwrite Plate");
    window.click("Import");
    assert_eq!(window.effect("Plate").modifiers[0].magnitude, Formula::Constant(10.0));

    drop_on(&mut window, sources.path("duel.bundle.ron"));
    window.see("Save your changes?");
}

#[test]
fn modifiers_are_pasted_into_the_form_and_copied_back() {
    let mut window = Window::small();
    window.open("Ember");
    window.paste(r#"((Attribute=(AttributeName="Mana"),ModifierOp=AddBase,ModifierMagnitude=(ScalableFloatMagnitude=(Value=10.000000))))"#);
    window.harness.run();
    window.see("Created: the attribute “Mana”");
    window.click("Add");
    let attributes = |effect: &Effect| effect.modifiers.iter().map(|row| row.attribute.to_string()).collect::<Vec<_>>();
    assert_eq!(attributes(window.effect("Ember")), ["Health", "Mana"]);

    window.click("Copy for Unreal, or paste from it");
    window.click_without_rest("Copy modifiers for Unreal");
    let is_copy =
        |command: &OutputCommand| matches!(command, OutputCommand::CopyText(text) if text.contains("Value=-10"));
    assert!(window.harness.output().platform_output.commands.iter().any(is_copy));
    window.harness.run();
    window.see("the attribute “Health” did not come from Unreal");
    window.click("Close");
    assert_eq!(window.undo_all(), ["paste 1 modifier in Ember"]);
}

#[test]
fn a_whole_project_leaves_a_list_whose_lines_lead_to_their_assets() {
    let files = crate::import::whole_project::game();
    let sources =
        files.iter().fold(Sandbox::new(), |sandbox, (name, bytes)| sandbox.with(&format!("Game/{name}"), bytes));
    let mut window = Window::new(Some(unplaced("Bundle(format: 1)")));
    drop_on(&mut window, sources.path("Game"));
    window.see("5 things left to do by hand, in 4 assets");
    window.click("Open ability `Bolt`");
    window.see("Comment box Not mapped: ShakeCamera");
    window.see("A sketch of its Blueprint: see to 1 comment, and accept it.");

    window.click("Tab of To do");
    window.click("Accept the sketch in Bolt");
    window.click("Mark as done in Hero");
    window.see("3 things left to do by hand, in 2 assets");
    window.click("A placeholder: import the real asset, or fill it in");
    window.see("A placeholder: import the real asset, or fill it in.");
    assert_eq!(window.undo_all()[..2], ["mark as done in Hero", "accept the sketch in Bolt"]);
}

#[test]
fn an_imported_set_offers_to_bound_and_fill_its_pools() {
    let files = crate::import::code::vitals(80);
    let sources =
        files.iter().fold(Sandbox::new(), |sandbox, (name, bytes)| sandbox.with(&format!("Game/{name}"), bytes));
    let mut window = Window::new(Some(unplaced("Bundle(format: 1)")));
    drop_on(&mut window, sources.path("Game"));
    window.click("Open attribute set `Vitals`");
    window.see("Not known: how code bounds and fills “Health”.");
    window.click("Bound and fill them");
    assert!(window.document().project().attribute(&"Health".into()).unwrap().starts_full);
    window.see("Left out: its C++ for “PostGameplayEffectExecute”");
    assert_eq!(window.undo_all()[0], "bound and fill the pools of Vitals");
}
