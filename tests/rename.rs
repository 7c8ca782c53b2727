//! Renaming, as a function and as a command.

use std::fs;
use std::iter::successors;
use std::path::Path;
use std::process::Command;

use gasworks_core::authoring::{Asset, AssetId, Bundle, Kind, Referent, Run, RunOptions, Scenario, Simulation};
use gasworks_core::authoring::{Tag, Walk, errors};
use gasworks_project::refactor::rename::{Refusal, Renamed, Renaming};
use gasworks_project::refactor::usages::usages;
use gasworks_project::{Disk, Project, starter};
use tempfile::TempDir;

const EVERY_FIELD: &str = include_str!("references.bundle.ron");

fn project(fields: &str) -> Project {
    Bundle::from_ron(&format!("(format: 1, {fields})")).unwrap().into()
}

fn tag(name: &str) -> Referent {
    Referent::Tag(name.into())
}

fn attribute(name: &str) -> Referent {
    Referent::Attribute(name.into())
}

fn effect(name: &str) -> Referent {
    Referent::Asset(AssetId::new(Kind::Effect, name))
}

fn merge(project: &Project, old: &str, new: &str) -> Result<Renamed, Refusal> {
    Renaming { merges: true, ..Renaming::new(tag(old), new) }.apply(project)
}

#[track_caller]
fn check(before: &str, what: Referent, to: &str, after: &str) {
    assert_eq!(Renaming::new(what, to).apply(&project(before)).unwrap().project, project(after));
}

/// Curves come before their tables, and tags before their ancestors.
fn every_name(project: &Project) -> Vec<Referent> {
    let bundle = &project.bundle;
    let named = bundle.assets.values().flat_map(Asset::references);
    let named = named.filter_map(|found| if let Referent::Tag(tag) = found.to { Some(tag) } else { None });
    let mut tags: Vec<Tag> = named.flat_map(|tag| successors(Some(tag), Tag::parent)).collect();
    tags.sort_by(|one, other| other.key().cmp(one.key()));
    tags.dedup_by(|one, other| one.matches(other));
    (bundle.curve_names().map(Referent::Curve).chain(tags.into_iter().map(Referent::Tag)))
        .chain(bundle.attributes().map(|(name, _)| Referent::Attribute(name.clone())))
        .chain(project.ids().cloned().map(Referent::Asset))
        .collect()
}

#[track_caller]
fn results(bundle: &Bundle) -> Vec<Run> {
    assert_eq!(errors(bundle).iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    let run = |(name, scenario)| Simulation::new(bundle, name, scenario).unwrap().run(&RunOptions::default());
    let mut runs: Vec<Run> = bundle.all::<Scenario>().map(run).collect();
    // Renaming a scenario can move it.
    runs.sort_by_cached_key(|run| format!("{run:?}"));
    runs
}

#[test]
fn renaming_each_name_leaves_nothing_dangling_and_every_result_the_same() {
    let project = Project::from(Bundle::from_ron(EVERY_FIELD).unwrap());
    let expected = results(&project.bundle);
    assert!(expected[0].passed());
    for what in every_name(&project) {
        let old = what.name().as_str();
        let (parent, _) = old.rsplit_once('Q').unwrap();
        for leaf in ["Plain", "9 lives-é", "12", "level"] {
            let renaming = Renaming::new(what.clone(), format!("{parent}{leaf}").as_str());
            let renamed = renaming.apply(&project).unwrap_or_else(|refusal| panic!("{renaming:?}: {refusal}")).project;
            assert_eq!(results(&Bundle::from_ron(&renamed.bundle.to_ron()).unwrap()), expected, "{renaming:?}");
        }
    }
}

#[test]
fn renaming_every_name_in_turn_leaves_no_old_one_in_the_text() {
    let mut project = Project::from(Bundle::from_ron(EVERY_FIELD).unwrap());
    while let Some(what) = every_name(&project).into_iter().rfind(|what| what.name().as_str().contains('Q')) {
        let new = what.name().as_str().replace('Q', "Z");
        project = Renaming::new(what, new.as_str()).apply(&project).unwrap().project;
    }
    assert_eq!(project.bundle, Bundle::from_ron(&EVERY_FIELD.replace('Q', "Z")).unwrap());
}

#[test]
fn the_starter_gives_the_same_results_with_every_name_changed() {
    let mut project = starter();
    let expected = results(&project.bundle);
    for what in every_name(&project) {
        let new = format!("{} x", what.name());
        project = Renaming::new(what, new.as_str()).apply(&project).unwrap().project;
    }
    assert_eq!(results(&project.bundle), expected);
}

#[test]
fn a_formula_keeps_all_of_its_text_but_the_name() {
    let with = |name: &str, read: &str| {
        format!(
            r#"attribute_sets: {{"S": (attributes: {{"{name}": ()}})}},
            effects: {{"E": (chance: "( target.{read} )+ +source.{read}*15%  - target.Hp2", ui: (text: "Hp {{self.{read}}}"))}}"#
        )
    };
    check(&with("Hp", "hp"), attribute("Hp"), "Knight's Life", &with("Knight's Life", "'Knight''s Life'"));
    check(&with("Hp", "Hp"), attribute("hp"), "HP", &with("HP", "HP"));
    let refusal = Renaming::new(attribute("Hp"), "a}b").apply(&project(&with("Hp", "Hp"))).unwrap_err();
    assert!(matches!(refusal, Refusal::Unparsable { .. }), "{refusal}");
}

#[test]
fn a_saved_sweep_follows_the_key_that_it_varies() {
    let with = |[attribute, tag, row]: [&str; 3]| {
        format!(
            r#"attribute_sets: {{"S": (attributes: {{"{attribute}": ()}})}},
            curve_tables: {{"T": (curves: {{"{row}": [(1, 1)]}})}},
            abilities: {{"A": (set_by_caller: {{"{tag}.Hit": 1}})}},
            scenarios: {{"F": (sweeps: {{"s": (vary: [
                Field(asset: (kind: AttributeSet, name: "S"), field: "attributes[\"{attribute}\"].default", values: "1"),
                Field(asset: (kind: Ability, name: "A"), field: "set_by_caller[\"{tag}.Hit\"]", values: "1"),
                Field(asset: (kind: CurveTable, name: "T"), field: "curves[\"{row}\"][0][1]", values: "1"),
            ])}})}}"#
        )
    };
    let before = with(["X"; 3]);
    check(&before, attribute("X"), "Y", &with(["Y", "X", "X"]));
    check(&before, tag("X"), "Y", &with(["X", "Y", "X"]));
    check(&before, Referent::Curve("T.X".into()), "T.Y", &with(["X", "X", "Y"]));
}

#[test]
fn a_tag_carries_its_descendants_and_leaves_its_lookalikes() {
    let with = |tags: &str| format!(r#"effects: {{"E": (granted_tags: [{tags}])}}"#);
    let before = with(r#""State.Stun.Hard", "State.Stunned""#);
    check(&before, tag("state.stun"), "Daze", &with(r#""Daze.Hard", "State.Stunned""#));
    check(&before, tag("State"), "State.Bad", &with(r#""State.Bad.Stun.Hard", "State.Bad.Stunned""#));
}

#[test]
fn a_use_that_went_through_a_redirect_still_arrives() {
    let with = |declared: &str, used: &str| {
        format!(
            r#"tags: {{"T": (tags: {{"{declared}": ""}}, redirects: {{"Old": "State"}})}},
            effects: {{"E": (granted_tags: ["{used}"])}}"#
        )
    };
    let before = with("State.Stun", "Old.Stun");
    assert_eq!(usages(&project(&before), &tag("State.Stun")).len(), 2);
    check(&before, tag("State.Stun"), "Daze", &with("Daze", "Daze"));
    let captured = Renaming::new(tag("State.Stun"), "Old.Daze").apply(&project(&before));
    assert_eq!(captured.unwrap_err(), Refusal::Redirected("Old.Daze".into()));
    let alias = Renaming::new(tag("Old.Stun"), "Daze").apply(&project(&before));
    assert_eq!(alias.unwrap_err(), Refusal::Alias("Old.Stun".into(), "State.Stun".into()));
    let merged = merge(&project(&before), "Old", "State").unwrap().project;
    assert_eq!(merged, project(&with("State.Stun", "State.Stun").replace(r#""Old": "State""#, "")));
}

#[test]
fn a_merge_leaves_no_duplicates_and_refuses_two_values() {
    let before = |value: u8| {
        project(&format!(
            r#"tags: {{"T": (tags: {{"A": "first", "A.X": "under", "B": "second", "B.X": ""}})}},
            abilities: {{"Y": (tags: ["A", "C", "b"], triggers: [Event("A"), Event("B"), TagAdded("A")],
                set_by_caller: {{"A": 1, "B": {value}}})}}"#
        ))
    };
    let after = r#"tags: {"T": (tags: {"B": "second", "B.X": "under"})},
        abilities: {"Y": (tags: ["B", "C"], triggers: [Event("B"), TagAdded("B")], set_by_caller: {"B": 1})}"#;
    assert_eq!(merge(&before(1), "A", "B").unwrap().project, project(after));
    let refusal = merge(&before(2), "A", "B").unwrap_err().to_string();
    assert_eq!(refusal, "set_by_caller of ability `Y` would have two different values for `B`");
}

#[test]
fn collisions_and_invalid_names_are_refused_with_the_reason() {
    let project = Project::from(Bundle::from_ron(EVERY_FIELD).unwrap());
    let curve = || Referent::Curve("QTable.QRow".into());
    for (what, to, reason) in [
        (effect("QBurn"), "qward", "the effect `QWard` already exists"),
        (effect("QBurn"), "a/b", "a file name cannot hold"),
        (effect("QBurn"), "QBurn", "it has this name already"),
        (effect("QBrun"), "X", "did you mean `QBurn`?"),
        (attribute("QMax"), "QPower", "already exists"),
        (attribute("QMax"), "A.B", "only tags and curve rows may hold dots"),
        (tag("QData"), "QKind", "the tag `QKind` already exists"),
        (tag("QData"), "A..B", "a segment is empty"),
        (tag("QState"), &["A"; 64].join("."), "more than 64 deep"),
        (curve(), "Other.Row", "starts with `QTable.`"),
        (curve(), "QTable.", "it is empty"),
        (curve(), "QTable.QFire Bolt.II", "already exists"),
    ] {
        let refusal = Renaming::new(what, to).apply(&project).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{to}: {refusal}");
    }
}

#[test]
fn only_a_broken_formula_that_may_hold_the_name_stops_a_rename() {
    let with = |formula: &str| project(&format!(r#"effects: {{"Burn": (chance: "2 +", condition: "{formula} +")}}"#));
    let renaming = Renaming::new(effect("Burn"), "Blaze");
    let refusal = renaming.apply(&with("stacks_of(target, burn)")).unwrap_err();
    assert!(matches!(&refusal, Refusal::MayBeInFormula { path, .. } if path.to_string() == "condition"), "{refusal}");
    assert!(renaming.apply(&with("target.Burning")).is_ok());
}

#[test]
fn a_repeated_asset_that_uses_the_name_stops_a_rename() {
    let project = project(r#"effects: {"Burn": (), "A": (), "a": (parent: "Burn")}"#);
    assert!(matches!(Renaming::new(effect("Burn"), "Blaze").apply(&project), Err(Refusal::InRepeat(_))));
}

/// Standard output, then standard error.
#[track_caller]
fn run(path: &Path, line: &str, status: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gasworks"));
    let done = command.arg("rename").arg(path).args(line.split(' ')).env("NO_COLOR", "1").output().unwrap();
    let text = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
    assert_eq!(done.status.code(), Some(status), "{text}");
    text
}

#[test]
fn the_command_renames_files_unless_one_that_did_not_load_holds_the_name() {
    let folder = TempDir::new().unwrap();
    let file = |name: &str| folder.path().join(name);
    let burn = "// Hot.\n(duration:  Infinite)\n";
    for (name, text) in [
        ("gasworks.ron", "(format: 1)"),
        ("Burn.effect.ron", burn),
        ("Ember.effect.ron", r#"(parent: "Burn")"#),
        ("Bad.effect.ron", r#"(parent: "burn""#),
    ] {
        fs::write(file(name), text).unwrap();
    }
    assert!(run(folder.path(), "effect Burn Blaze", 2).contains("Bad.effect.ron did not load and may use this name"));
    fs::write(file("Bad.effect.ron"), r#"(parent: "Heartburn""#).unwrap();
    let said = run(folder.path(), "effect Burn Blaze --dry-run", 0);
    let changes = "effect `Burn`: Burn → Blaze\neffect `Ember`, parent: Burn → Blaze\n2 changes in 2 assets";
    assert!(said.starts_with(changes), "{said}");
    assert!(file("Burn.effect.ron").exists());

    assert!(run(folder.path(), "effect Burn Bad", 2).contains("did not load"));
    assert!(run(folder.path(), "efect Burn Blaze", 2).contains("curve-table"));
    run(folder.path(), "effect Burn Blaze", 0);
    run(folder.path(), "effect Blaze BLAZE", 0);
    assert!(!file("Burn.effect.ron").exists());
    assert_eq!(fs::read_to_string(file("BLAZE.effect.ron")).unwrap(), burn);
    assert!(fs::read_to_string(file("Ember.effect.ron")).unwrap().contains("\"BLAZE\""));
}

#[test]
fn the_command_merges_in_a_bundle_only_when_asked() {
    let folder = TempDir::new().unwrap();
    let bundle = folder.path().join("a.bundle.ron");
    fs::write(&bundle, r#"(format: 1, effects: {"E": (asset_tags: ["A", "B"])})"#).unwrap();
    assert!(run(&bundle, "tag A B", 2).contains("--merge"));
    assert!(run(&bundle, "effect E F --merge", 2).contains("only tags"));
    run(&bundle, "tag A B --merge", 0);
    let merged = r#"tags: {"Tags": (redirects: {"A": "B"})}, effects: {"E": (asset_tags: ["B"])}"#;
    assert_eq!(Disk::open(&bundle).unwrap().saved, project(merged));
}

#[test]
fn the_command_changes_nothing_in_a_bundles_text_but_the_names_and_their_record() {
    let folder = TempDir::new().unwrap();
    let (bundle, mut expected) = (folder.path().join("a.bundle.ron"), EVERY_FIELD.to_owned());
    fs::write(&bundle, EVERY_FIELD).unwrap();
    for (kind, old, new) in [("effect", "QBurn", "Scorch"), ("attribute", "QPower", "Might"), ("tag", "QState", "Is")] {
        run(&bundle, &format!("{kind} {old} {new}"), 0);
        expected = expected.replace(old, new);
    }
    let text = fs::read_to_string(&bundle).unwrap();
    let recorded = expected.replace(r#""Is.QHot"},"#, r#""Is.QHot", "QState": "Is"},"#);
    assert_eq!(without_record(&text), recorded);
    assert_eq!(Bundle::from_ron(&text).unwrap().renamed.len(), 2);
}

/// A bundle's text, less its `renamed` and the format that this needs.
#[track_caller]
pub fn without_record(text: &str) -> String {
    let (before, rest) = text.split_once("    format: 2,\n    renamed: [\n").unwrap();
    format!("{before}    format: 1,\n{}", rest.split_once("\n    ],\n").unwrap().1)
}
