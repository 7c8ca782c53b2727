//! Projects on disk, their history and their warnings.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use gasworks_core::authoring::{Asset, AssetId, Bundle, Calculation, DiagnosticCode, Effect, Kind, Number};
use gasworks_project::{Document, Folder, Item, Overwrite, Problem, Project, SaveError, problems};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

const BURN: &str = "// Hot.\n(description:   \"burn\")";
const CHILL: &str = "// Cold.\n(description:   \"chill\")";

/// A project with the effects `Burn` and `Chill`, and these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let usual = [("gasworks.ron", "(format: 1) // Mine."), ("Burn.effect.ron", BURN), ("Chill.effect.ron", CHILL)];
    for (file, text) in usual.iter().chain(files) {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn open(path: impl AsRef<Path>) -> Document {
    Document::open(path.as_ref()).unwrap()
}

fn files(folder: &TempDir) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let paths = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    paths.map(|path| (path.strip_prefix(folder).unwrap().to_owned(), fs::read(&path).unwrap())).collect()
}

fn read(folder: &TempDir, file: &str) -> String {
    fs::read_to_string(folder.path().join(file)).unwrap()
}

fn effect(name: &str) -> AssetId {
    AssetId::new(Kind::Effect, name)
}

fn describe(name: &str, text: &str) -> impl FnOnce(&mut Project) {
    move |project| project.update(name.into(), |effect: &mut Effect| effect.description = text.into())
}

fn description(document: &Document, name: &str) -> String {
    document.project().bundle.assets[&effect(name)].description().to_owned()
}

/// Gives an effect another name or folder, if there is one called `from`.
fn relocate(from: &str, folder: &str, to: &str) -> impl FnOnce(&mut Project) {
    move |project| {
        let Some(item) = project.item(&effect(from)) else { return };
        project.remove(&effect(from));
        project.put(Item { name: to.into(), folder: Folder::parse(folder).unwrap(), ..item });
    }
}

#[track_caller]
fn save(document: &mut Document) {
    let errors = document.save(Overwrite::Never);
    assert!(errors.is_empty() && !document.has_unsaved_work(), "{errors:?}");
}

#[track_caller]
fn fail_to_save(document: &mut Document, overwrite: Overwrite) -> SaveError {
    let mut errors = document.save(overwrite);
    assert!(errors.len() == 1 && document.has_unsaved_work(), "{errors:?}");
    errors.remove(0)
}

#[test]
fn a_save_touches_only_changed_files() {
    let folder = folder(&[]);
    let (mut expected, mut document) = (files(&folder), open(&folder));
    document.step("Edit", describe("Burn", "hotter"));
    document.step("Edit", describe("Chill", "colder"));
    document.step("Edit", describe("Chill", "chill"));
    assert_eq!(Vec::from_iter(document.unsaved_assets()), [&effect("Burn")]);
    save(&mut document);
    expected.insert("Burn.effect.ron".into(), BURN.replace("burn", "hotter").into());
    assert_eq!(files(&folder), expected);
}

#[test]
fn a_save_keeps_a_files_line_endings_and_spelling() {
    let folder = folder(&[("Zap.Effect.RON", "\u{feff}(\r\n)\r\n")]);
    let mut document = open(&folder);
    document.step("Edit", describe("zap", "z"));
    save(&mut document);
    assert_eq!(read(&folder, "Zap.Effect.RON"), "\u{feff}(\r\n    description: \"z\",\r\n)\r\n");
    assert_eq!(files(&folder).len(), 4);
}

#[test]
fn a_move_keeps_the_text() {
    let folder = folder(&[]);
    let mut document = open(&folder);
    document.step("Move", relocate("Burn", "mage/fire", "Burn"));
    document.step("Respell", relocate("Chill", "", "CHILL"));
    save(&mut document);
    assert_eq!(read(&folder, "mage/fire/Burn.effect.ron"), BURN);
    assert_eq!(read(&folder, "CHILL.effect.ron"), CHILL);
    assert_eq!(files(&folder).len(), 3);
}

#[test]
fn a_deletion_waits_for_the_save_and_can_be_undone_after_it() {
    let folder = folder(&[]);
    let mut document = open(&folder);
    document.step("Delete", |project| project.remove(&effect("Burn")));
    assert_eq!(read(&folder, "Burn.effect.ron"), BURN);
    save(&mut document);
    assert!(!folder.path().join("Burn.effect.ron").exists());
    document.undo();
    save(&mut document);
    assert_eq!(description(&open(&folder), "Burn"), "burn");
}

#[test]
fn a_broken_file_is_listed_with_its_place_and_never_overwritten() {
    let folder = folder(&[("Zap.effect.ron", "(\n  duraton: Infinite)"), ("gasworks.ron", "(format: 1")]);
    let (before, mut document) = (files(&folder), open(&folder));
    let [Problem::File(_), Problem::File(broken)] = &problems(document.project())[..] else { panic!() };
    assert_eq!((&*broken.file, broken.error.line, broken.error.column), (Path::new("Zap.effect.ron"), 2, 3));
    assert_eq!(description(&document, "Burn"), "burn");
    assert_eq!(document.project().free_name(Kind::Effect, "zap").as_str(), "zap2");

    document.step("Add", describe("Zap", "new"));
    document.step("Name", |project| project.bundle.name = "Other".into());
    let errors = document.save(Overwrite::OutsideChanges);
    assert!(matches!(errors[..], [SaveError::InTheWay(_), SaveError::InTheWay(_)]), "{errors:?}");
    assert_eq!(files(&folder), before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_respelling_never_replaces_a_file_that_differs_only_in_case() {
    let folder = folder(&[("burn.effect.ron", "// Another.\n()")]);
    let (before, mut document) = (files(&folder), open(&folder));
    assert_eq!(problems(document.project())[0].code(), DiagnosticCode::RepeatedName);
    document.step("Respell", relocate("Burn", "", "burn"));
    assert!(matches!(fail_to_save(&mut document, Overwrite::Never), SaveError::InTheWay(_)));
    assert_eq!(files(&folder), before);
}

#[test]
fn a_failed_save_says_why_and_keeps_the_work_and_every_old_file() {
    // A file where a folder has to be stops root too, which permissions do not.
    let folder = folder(&[("mage", "")]);
    let mut document = open(&folder);
    document.step("Rename", relocate("Burn", "mage", "Scorch"));
    document.step("Edit", describe("Chill", "colder"));
    assert!(fail_to_save(&mut document, Overwrite::Never).to_string().contains("Scorch.effect.ron: "));
    assert_eq!(read(&folder, "Burn.effect.ron"), BURN);
    assert_eq!(read(&folder, "Chill.effect.ron"), CHILL);

    fs::remove_file(folder.path().join("mage")).unwrap();
    save(&mut document);
    assert_eq!(open(&folder).project(), document.project());
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = folder(&[]);
    let path = folder.path().join("Burn.effect.ron");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let mut document = open(&folder);
    document.step("Edit", describe("Burn", "hotter"));
    assert!(fail_to_save(&mut document, Overwrite::Never).to_string().ends_with("the file is read-only"));
    assert_eq!(read(&folder, "Burn.effect.ron"), BURN);
}

#[test]
fn what_would_not_load_again_is_not_saved() {
    let folder = folder(&[("a.bundle.ron", "(format: 1)")]);
    let before = files(&folder);
    for mut document in [open(&folder), open(folder.path().join("a.bundle.ron"))] {
        let repeat = |calculation: &mut Calculation| calculation.inputs.resize(2, ("x".into(), Number(1.0)));
        document.step("Edit", |project| project.update("Sum".into(), repeat));
        assert!(fail_to_save(&mut document, Overwrite::Never).to_string().contains("written twice"));
    }
    assert_eq!(files(&folder), before);
}

#[test]
fn an_outside_change_is_replaced_only_on_request() {
    for theirs in [&b"(description: \"theirs\")"[..], b"(description: \"caf\xe9\")"] {
        let folder = folder(&[]);
        let (path, mut document) = (folder.path().join("Burn.effect.ron"), open(&folder));
        fs::write(&path, theirs).unwrap();
        document.step("Delete", |project| project.remove(&effect("Burn")));
        assert!(matches!(fail_to_save(&mut document, Overwrite::Never), SaveError::ChangedOutside(_)));
        document.step("Add", describe("Burn", "mine"));
        assert!(matches!(fail_to_save(&mut document, Overwrite::Never), SaveError::ChangedOutside(_)));
        assert_eq!(fs::read(&path).unwrap(), theirs);
        assert!(document.save(Overwrite::OutsideChanges).is_empty());
        assert_eq!(description(&open(&folder), "Burn"), "mine");
    }
}

#[test]
fn hidden_folders_and_other_files_are_ignored() {
    let document = open(folder(&[(".git/Old.effect.ron", "("), ("notes.ron", "("), ("Burn.effect.ron.bak", "(")]));
    assert_eq!(Vec::from_iter(document.project().ids()), [&effect("Burn"), &effect("Chill")]);
    assert_eq!(problems(document.project()), []);
}

#[test]
fn a_bundle_opens_and_saves_in_its_own_format() {
    let bundles = [
        ("a.bundle.ron", r#"(format: 1, effects: {"Zap": ()})"#),
        ("a.bundle.json", r#"{"format": 1, "effects": {"Zap": {}}}"#),
    ];
    let folder = folder(&bundles);
    for (file, _) in bundles {
        let mut document = open(folder.path().join(file));
        document.step("Edit", describe("Zap", "z"));
        save(&mut document);
        document.step("Respell", relocate("Zap", "", "ZAP"));
        save(&mut document);
        let reopened = open(folder.path().join(file));
        assert_eq!(description(&reopened, "Zap"), "z");
        assert_eq!(reopened.project().ids().next().unwrap().name.as_str(), "ZAP");
    }
}

#[test]
fn save_as_writes_nothing_if_an_asset_could_have_no_file() {
    for (effects, reason) in [(r#""A": (), "a/b": ()"#, "cannot name a file"), (r#""A": (), "a": ()"#, "also called")] {
        let (folder, mut document) = (TempDir::new().unwrap(), Document::unplaced(bundle(effects, "")));
        assert!(document.save_as(folder.path()).unwrap_err().to_string().contains(reason));
        assert!(files(&folder).is_empty());
    }
}

#[test]
fn a_gesture_is_one_named_step_that_restores_only_what_it_changed() {
    let mut document = open(folder(&[]));
    document.step("Edit Chill", describe("Chill", "colder"));
    for text in ["h", "ho", "hot"] {
        document.edit("Type", describe("Burn", text));
    }
    assert_eq!(document.undo_label(), Some("Type"));
    assert_eq!(document.undo(), [effect("Burn")]);
    assert_eq!([description(&document, "Burn"), description(&document, "Chill")], ["burn", "colder"]);
    assert_eq!((document.undo_label(), document.redo_label()), (Some("Edit Chill"), Some("Type")));
    document.step("Edit again", describe("Chill", "coldest"));
    assert_eq!(document.redo_label(), None);
}

#[test]
fn a_gesture_that_changes_nothing_is_no_step() {
    let mut document = open(folder(&[]));
    document.step("Edit", describe("Burn", "hotter"));
    document.undo();
    document.edit("Drag", describe("Burn", "burn"));
    assert_eq!((document.undo_label(), document.redo_label()), (None, Some("Edit")));
    assert_eq!(document.redo(), [effect("Burn")]);
}

fn bundle(effects: &str, more: &str) -> Project {
    let sets = r#"attribute_sets: {"Stats": (attributes: {"Power": (), "Speed": ()})}"#;
    Bundle::from_ron(&format!("(format: 1, {sets}, effects: {{{effects}}}, {more})")).unwrap().into()
}

/// Each problem's code, asset and field.
fn found(effects: &str, more: &str) -> Vec<String> {
    let line = |problem: &Problem| {
        let diagnostic = problem.diagnostic().unwrap();
        format!("{} {} {}", diagnostic.code, diagnostic.asset.name, diagnostic.path)
    };
    problems(&bundle(effects, more)).iter().map(line).collect()
}

const NOTHING: [&str; 0] = [];

#[test]
fn a_tag_is_undeclared_unless_it_a_descendant_or_its_redirect_is_declared() {
    let tags = r#"tags: {"Tags": (tags: {"State.Stun": ""}, redirects: {"Old": "State.Stun"})}"#;
    assert_eq!(found(r#""A": (asset_tags: ["state.stun", "State", "Old"])"#, tags), NOTHING);
    let slip = r#""A": (asset_tags: ["State", "State.Stnu"])"#;
    assert_eq!(found(slip, tags), ["undeclared-tag A asset_tags[1]"]);
    assert_eq!(problems(&bundle(slip, tags))[0].help().unwrap(), "did you mean `State.Stun`?");
}

#[test]
fn a_live_loop_needs_a_lasting_modifier_that_follows_a_current_value() {
    let effect = |name: &str, duration: &str, attribute: &str, formula: &str| {
        format!(r#""{name}": (duration: {duration}, modifiers: [(attribute: "{attribute}", magnitude: "{formula}")]),"#)
    };
    let warning = |name| format!("live-loop {name} modifiers[0].magnitude");
    assert_eq!(found(&effect("A", "Infinite", "Power", "target.Power"), ""), [warning("A")]);
    let both = effect("A", "Infinite", "Power", "target.Speed") + &effect("B", "Infinite", "Speed", "target.Power");
    assert_eq!(found(&both, ""), [warning("A"), warning("B")]);

    assert_eq!(found(&effect("A", "Instant", "Power", "target.Power"), ""), NOTHING);
    for formula in ["base(target.Power)", "snapshot(target.Power)", "target.Speed"] {
        assert_eq!(found(&effect("A", "Infinite", "Power", formula), ""), NOTHING);
    }
}

#[test]
fn only_a_stand_in_calculation_is_a_placeholder() {
    let calculations = r#"calculations: {"Done": (result: 1), "Later": (result: 1, placeholder: true)}"#;
    assert_eq!(found("", calculations), ["placeholder Later placeholder"]);
}

#[test]
fn allow_silences_that_warning_in_that_asset_and_never_an_error() {
    let effects = r#"
        "A": (asset_tags: ["X"], allow: ["undeclared-tag"]),
        "B": (asset_tags: ["X"], allow: ["live-loop"]),
        "C": (parent: "Nope", allow: ["missing-asset"])"#;
    assert_eq!(
        found(effects, ""),
        ["missing-asset C parent", "undeclared-tag B asset_tags[0]", "unknown-allow C allow[0]"]
    );
}

#[derive(Clone, Debug)]
enum Edit {
    Describe(&'static str, String),
    Relocate(&'static str, &'static str, &'static str),
    Add(Kind, &'static str),
    Remove(&'static str),
    NameProject(String),
    Save,
}

fn edit() -> impl Strategy<Value = Edit> {
    let name = || prop::sample::select(&["Burn", "BURN", "Chill", "Éclair", "용사"][..]);
    prop_oneof![
        (name(), "(?s).{0,6}").prop_map(|(name, text)| Edit::Describe(name, text)),
        (name(), prop::sample::select(&["", "a", "a/b"][..]), name()).prop_map(|(a, b, c)| Edit::Relocate(a, b, c)),
        (prop::sample::select(Kind::ALL), name()).prop_map(|(kind, name)| Edit::Add(kind, name)),
        name().prop_map(Edit::Remove),
        "(?s).{0,6}".prop_map(Edit::NameProject),
        Just(Edit::Save),
    ]
}

/// Unlike the project itself, this compares order and spelling too.
fn state(document: &Document) -> (String, Vec<Item>) {
    let project = document.project();
    let items = project.ids().filter_map(|id| project.item(id));
    (project.bundle.name.clone(), items.map(|item| Item { source: Some(item.text().into()), ..item }).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_edits_undo_redo_and_read_back(edits in prop::collection::vec(edit(), 1..12)) {
        let folder = folder(&[]);
        let mut document = open(&folder);
        let original = state(&document);
        for edit in edits {
            match edit {
                Edit::Describe(name, text) => document.step("Edit", describe(name, &text)),
                Edit::Relocate(from, folder, to) => document.step("Move", relocate(from, folder, to)),
                Edit::Add(kind, name) => {
                    document.step("Add", |project| project.put(Item::new(name, Folder::default(), Asset::blank(kind))))
                }
                Edit::Remove(name) => document.step("Delete", |project| project.remove(&effect(name))),
                Edit::NameProject(name) => document.step("Name", |project| project.bundle.name = name),
                Edit::Save => save(&mut document),
            }
        }
        let edited = state(&document);
        while document.undo_label().is_some() {
            document.undo();
        }
        prop_assert_eq!(state(&document), original);
        while document.redo_label().is_some() {
            document.redo();
        }
        prop_assert_eq!(&state(&document), &edited);
        save(&mut document);
        prop_assert_eq!(state(&open(&folder)), edited);
    }
}
